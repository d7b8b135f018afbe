#' A plan for relabelling the trials of a session
#'
#' Plans with the same `group` and `seed` agree on the trials that they share,
#' so units recorded together keep their correlation.
#'
#' @param group Integer vector over the session's trials. Labels move only
#'   within a group.
#' @param trials Integer vector: those in use, in order of time.
#' @param shift Flag: circular shifts, in place of shuffles?
#' @param label Integer vector over `trials`, from 1. If given, shifts also
#'   reorder its runs where these are evenly spread, as in a fixed cycle.
#' @param seed Number from `draw_seed()`.
#' @noRd
shuffle_plan <- function(group, trials = seq_along(group), shift = FALSE,
                         label = integer(), seed = draw_seed()) {
  # By appearance, so that the groups' names do not steer the random numbers.
  list(
    group = match(group, unique(group)), trials = trials, shift = shift,
    label = label, seed = seed
  )
}

#' One unit's plan, which agrees with those of its session
#'
#' @param design A design.
#' @param rows,timeline Integer vectors: the unit's rows, and its session's from
#'   `session_timeline()`.
#' @param groups_of Function that gives the groups of the session's rows.
#' @param ... The other arguments of `shuffle_plan()`.
#' @noRd
session_plan <- function(design, rows, timeline, groups_of, ...) {
  place <- match(design$real[rows], design$real[timeline])
  shuffle_plan(groups_of(replace(timeline, place, rows)), place, ...)
}

#' Some of a plan's relabellings
#'
#' @param plan List from `shuffle_plan()`.
#' @param count,first Whole numbers: how many, and the number of the first.
#'   Number 0 is the observed order.
#' @return A matrix with a column for each: `labels[column]` are the new labels.
#' @noRd
draw_shuffles <- function(plan, count, first = 0) {
  run_core(
    function(control) cpp_shuffles(plan, first, count, control), "Shuffling"
  )
}

#' P-values for any statistic that grows with the effect
#'
#' @param statistics Matrix of relabellings by windows in order of time, with
#'   the observed order in its first row. A window that is `NA` there has no
#'   p-value, and ends a cluster.
#' @param correction String: `"max"` or `"cluster"`.
#' @return A list of `p_value` and `p_adjusted`, by window.
#' @noRd
permutation_p <- function(statistics, correction = "max") {
  p <- cpp_p_values(statistics, correction)
  lapply(p, function(values) replace(values, is.na(values), NA))
}

#' P-values that are adjusted over all tests together
#'
#' @param statistics Numeric vector: those observed, perhaps with `NA`.
#' @param largest Numeric vector: by relabelling, the largest of any test.
#' @noRd
p_against_largest <- function(statistics, largest) {
  # Equal statistics can differ by rounding, and must still count as ties.
  least <- statistics - 1e-9 * pmax(1, abs(statistics))
  below <- findInterval(least, sort(largest), left.open = TRUE)
  (length(largest) - below) / length(largest)
}

#' Lower p-values to 1 over their Bayes factors, where that is less
#'
#' @param p,log_bf Numeric vectors, perhaps with `NA`.
#' @param tests Number: how many tests the p-values are adjusted for.
#' @noRd
within_bayes_factor <- function(p, log_bf, tests = 1) {
  most <- pmax(tests * exp(-log_bf), .Machine$double.xmin)
  ifelse((most < p) %in% TRUE, most, p)
}

#' The final p-values of a table that has a series of tests for each unit
#'
#' @param cells Data frame with `p_value`, `p_adjusted` and `log_bf`.
#' @param series Integer vector by row, from 1.
#' @param fdr Flag: also adjust over the series?
#' @param capped Flag: does the Bayes factor test the same hypothesis?
#' @noRd
with_final_p <- function(cells, series, fdr, capped = TRUE) {
  if (capped) {
    tests <- tabulate(series[!is.na(cells$p_value)], max(series))[series]
    cells$p_value <- within_bayes_factor(cells$p_value, cells$log_bf)
    cells$p_adjusted <- within_bayes_factor(
      cells$p_adjusted, cells$log_bf, tests
    )
  }
  if (fdr) cells$p_adjusted <- adjust_over_units(cells$p_adjusted, series)
  cells
}

#' Adjust p-values that hold over each unit's windows for the number of units
#'
#' A window is significant at rate q if its p-value is at most q times the share
#' of units that Benjamini and Hochberg's rule selects at q.
#'
#' @param p Numeric vector, perhaps with `NA`.
#' @param unit Vector of the same length.
#' @noRd
adjust_over_units <- function(p, unit) {
  known <- !is.na(p)
  least <- vapply(split(p[known], as.character(unit[known])), min, 0)
  selected_at <- sort(stats::p.adjust(least, "BH"))
  share <- seq_along(least) / length(least)
  # Over the ranks, `selected_at` rises and p / share falls: the least of their
  # larger is where they cross.
  crossed <- findInterval(p, selected_at * share)
  pmin(p / c(0, share)[crossed + 1], c(selected_at, Inf)[crossed + 1])
}

#' A seed for each session, drawn only if there are permutations
#'
#' @param design A design.
#' @param permutations Whole number.
#' @noRd
session_seeds <- function(design, permutations) {
  sessions <- max(design$session)
  if (permutations > 0) draw_seed(sessions) else numeric(sessions)
}
