#' Is there information in the population, and does it differ?
#'
#' A scan from [bbmi_scan()] tests each unit by itself. `mi_test()` asks about
#' the population, window by window. Do the units carry information on the
#' whole? Or, if the scan has a `by`, does the information differ between its
#' levels? The evidence lies in how well the units or sessions agree, so one
#' well-tuned unit cannot make a population significant.
#'
#' The result has a row for each window. `estimate` is the mean information, or
#' the difference between the levels. A window is significant if its
#' `p_adjusted`, which allows for the number of windows, is at most your level.
#'
#' @section Is there information?:
#' In each window, a unit's statistic is ranked among those of its own
#' permutations. The rank becomes a normal score, which is about 0 for a unit
#' with no information. The scores are averaged within each level of `over`, and
#' a t statistic measures how far those averages lie above 0. It is compared
#' with the same t statistic for each of the scan's first 1,000 permutations.
#' The units of a session had the same permutations, so the test allows for
#' their correlation. It also allows for any drift that the scan allowed for.
#'
#' @section Does it differ?:
#' To tell whether a difference could be chance, the test exchanges the levels
#' of `by` at random among *draws*. The draws are the things that the levels
#' were assigned to in the experiment, and the test finds them from how `by`
#' varies:
#'
#' | `by` | The draws |
#' |---|---|
#' | Is constant within each session | Sessions |
#' | Changes in blocks within a session | Blocks, with all the session's units |
#' | Changes from trial to trial | Units, each with every level |
#' | Groups the units of a session | Units, within their sessions |
#'
#' If the sessions differ in this, the test follows the majority, and a message
#' says how many units it then had to leave out. Neighbouring blocks of a level
#' are joined, so that it has at most six in each session. Two levels are
#' compared by a two-sided t statistic, which is paired if the draws come in
#' pairs. More levels are compared by Welch's statistic for several means. The
#' test makes as many exchanges as the scan had permutations, up to 10,000, and
#' they follow [set.seed()].
#'
#' A few draws can be exchanged in only a few ways, so they cannot give a small
#' p-value. With four sessions against four, the smallest is 1/35. A message
#' tells you if 0.05 is out of reach, and if a level has only one draw there is
#' no p-value. More units in the same sessions or blocks cannot help, because
#' they all share whatever else changed between those sessions or blocks.
#'
#' When the draws are units, those that were recorded together may share their
#' noise, so that their estimates err in the same direction. The test measures
#' that correlation on the trials, and widens the standard error to match.
#'
#' To test one level of `by` alone, or to compare only some of the levels, pass
#' only their rows of the scan.
#'
#' @param scan A scan from [bbmi_scan()] with permutations, or some of its rows.
#' @param over String: the scan's column whose levels are independent draws,
#'   such as `"unit"` or `"session"`. `NULL` means the units or, for a
#'   difference, the draws of the table above.
#' @param correction String: `"max"` or `"cluster"`, as in [bbmi_scan()]. By
#'   default, the scan's.
#' @return A data frame of class `mi_test`, with a row for each window:
#' * `start` and `end`: the window.
#' * `estimate`: the mean of the units' own estimates, or that of the second
#'   level less that of the first. With more than two levels, it is the
#'   `highest` level's less the `lowest`'s.
#' * `sd`: its standard error. Its confidence interval runs from `conf_low` to
#'   `conf_high`. For the mean of the pooled estimates, with an interval that
#'   also allows for bias, use [scan_mean()].
#' * `null`: what `estimate` would read if there were no information, or no
#'   difference.
#' * `statistic`, `p_value`, and `p_adjusted`, which is corrected over windows.
#' * `n`: the number of draws that were used.
#'
#' It has the methods of [infobound_table].
#' @examples
#' set.seed(1)
#' scan <- bbmi_scan(it_cortex, width = 0.1, permutations = 200)
#' tested <- mi_test(scan)
#' summary(tested)
#' plot(tested)
#'
#' two <- subset(it_cortex, position != "middle")
#' mi_test(bbmi_scan(two, width = 0.25, by = "position", permutations = 200))
#' @export
mi_test <- function(scan, over = NULL, correction = NULL) {
  call <- environment()
  scan <- migrate(check_class(scan, "bbmi_scan", "a scan from bbmi_scan()"))
  about <- open_table(scan)$about
  if (about$permutations == 0) {
    abort_infobound("{.arg scan} has no permutations: set {.arg permutations}.")
  }
  if (!is.null(check_string(over, null_ok = TRUE))) {
    about$over <- check_choice(over, setdiff(names(scan), about$by))
  }
  about$correction <- check_choice(
    correction %||% about$correction, c("max", "cluster"),
    arg = "correction"
  )
  windows <- unique(plain_table(scan)[c("start", "end")])
  windows <- windows[order(windows$end, windows$start), ]
  if (anyNA(scan$estimate)) scan <- scan[!is.na(scan$estimate), ]
  cells <- test_cells(scan, windows, about, call)
  about$levels <- levels(cells$side)
  differs <- length(about$levels) > 1
  result <- if (differs) {
    test_difference(cells, min(about$permutations, 1e4), about, call)
  } else {
    test_information(cells, about, call)
  }
  about$permutations <- nrow(result$statistics) - 1L
  about$own <- NULL
  for (name in c("paired", "over", "least_p", "unpaired")) {
    about[[name]] <- result[[name]]
  }
  p <- permutation_p(
    if (differs) abs(result$statistics) else result$statistics, about$correction
  )
  for (line in describe_draws(about)) {
    cli::cli_inform("{line}", class = "infobound_message")
  }
  rows <- data.frame(
    windows, result[c("estimate", "sd")],
    interval_columns(
      result$estimate, result$sd, about$level, result$df,
      least = if (differs) -scan_ceiling(about) else 0,
      most = scan_ceiling(about)
    ),
    null = result$null, statistic = result$statistics[1, ],
    lapply(p, pmax, about$least_p %||% 0), n = result$n, row.names = NULL
  )
  for (end in intersect(c("highest", "lowest"), names(result))) {
    rows[[end]] <- about$levels[result[[end]]]
  }
  new_table(rows, "mi_test", about, c("start", "end"))
}

#' Where each row of a scan goes in a test
#'
#' @param scan A `bbmi_scan` with no missing estimate.
#' @param windows Data frame of `start` and `end`, in order.
#' @param about List of settings, with `over`.
#' @param call Environment of the user's call.
#' @return A list of the `scan` and, by row, the factors `window`, `draw` (the
#'   level of `over`) and `side` (that of `by`).
#' @noRd
test_cells <- function(scan, windows, about, call) {
  over <- about$over %||% "unit"
  draw <- as_labels(scan[[over]], "over", call)
  if (anyNA(draw) || length(unique(draw)) < 2) {
    abort_infobound(
      "{.val {over}} must be known for every row of {.arg scan}, and take at
       least 2 values.",
      call = call
    )
  }
  side <- if (is.null(about$by)) rep("", nrow(scan)) else scan[[about$by]]
  side <- droplevels(as_labels(side, "by", call))
  list(
    scan = scan, draw = droplevels(draw), side = side,
    window = factor(
      match_rows(plain_table(scan)[names(windows)], windows),
      seq_len(nrow(windows))
    )
  )
}

#' `match()` for the rows of data frames
#'
#' @param rows,known Data frames with the same columns.
#' @noRd
match_rows <- function(rows, known) {
  codes <- row_codes(data.table::rbindlist(list(rows, known)))
  match(codes[seq_len(nrow(rows))], codes[nrow(rows) + seq_len(nrow(known))])
}

#' What tells a scan's rows from one another, and from those of other scans
#'
#' @param scan A `bbmi_scan`.
#' @noRd
rank_keys <- function(scan) {
  plain_table(scan)[c(attr(scan, "layout")$key, "log_bf", "p_value")]
}

#' What a scan kept for its tests, with the `column` there of each of its rows
#'
#' @inheritParams test_cells
#' @noRd
kept_shuffles <- function(scan, call) {
  kept <- attr(scan, "shuffles")
  column <- if (is.null(kept)) NA else match_rows(rank_keys(scan), kept$rows)
  if (anyNA(column)) {
    abort_infobound(c(
      "{.arg scan} does not hold the permutations of all its rows.",
      i = "Make it in one call of {.fn bbmi_scan}, with this version."
    ), call = call)
  }
  c(kept, list(column = column))
}

#' The means of a column: a matrix of the levels of `over` by windows
#'
#' @param cells List from `test_cells()`.
#' @param values Numeric vector, by row of the scan.
#' @noRd
draw_means <- function(cells, values) {
  by <- list(cells$draw, cells$window)
  unname(tapply(values, by, sum) / unclass(table(by)))
}

#' Weighted sums that give means and their squared standard errors
#'
#' @param values Numeric matrix of draws by windows, perhaps with `NA`.
#' @param weights Matrix of permutations by draws: 1, or 0 to leave out.
#' @return A list of matrices of permutations by windows.
#' @noRd
weighted_moments <- function(values, weights = t(rep(1, nrow(values)))) {
  n <- weights %*% !is.na(values)
  values[is.na(values)] <- 0
  mean <- weights %*% values / n
  spread <- pmax(weights %*% values^2 / n - mean^2, 0)
  list(
    mean = replace(mean, n == 0, NA), n = n,
    error = replace(spread / (n - 1), n < 2, NA)
  )
}

#' The statistics of information against none
#'
#' @inheritParams draw_means
#' @inheritParams test_cells
#' @noRd
test_information <- function(cells, about, call) {
  scan <- cells$scan
  kept <- kept_shuffles(scan, call)
  column <- kept$column
  scores <- stats::qnorm((1:255 - 0.5) / 255)
  shuffles <- nrow(kept$ranks)
  statistics <- vapply(split(seq_along(column), cells$window), function(own) {
    draw <- as.integer(cells$draw[own])
    n <- length(unique(draw))
    if (n < 2) {
      return(rep(NA_real_, shuffles))
    }
    z <- scores[as.integer(t(kept$ranks[, column[own]])) + 1L]
    z <- rowsum(matrix(z, length(own)), draw) / c(rowsum(1 + 0 * draw, draw))
    z <- z - rowMeans(z)
    centre <- colMeans(z)
    variance <- (colSums(z^2) - n * centre^2) / (n - 1)
    # A few levels can agree by luck, which must not pass for precision.
    centre / sqrt(pmax(variance, mean(variance), 1e-12) / n)
  }, numeric(shuffles))
  observed <- weighted_moments(draw_means(cells, scan$estimate))
  list(
    statistics = statistics,
    estimate = c(observed$mean), sd = sqrt(c(observed$error)),
    null = c(weighted_moments(draw_means(cells, scan$null))$mean),
    n = as.integer(observed$n), df = c(observed$n) - 1,
    over = about$over %||% "unit"
  )
}
