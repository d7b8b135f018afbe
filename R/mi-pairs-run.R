# What the core gives for each pair and window: each amount with each suffix,
# and then the columns.
pair_amounts <- c(
  "first", "second", "joint", "shuffled", "synergy", "noise_effect",
  "noise_dependent", "redundant", "unique1", "unique2", "complementary"
)
pair_suffixes <- c("", "_sd", "_conf_low", "_conf_high")
pair_columns <- c("log_bf", "n_effective", "noise_p", "n")

#' Measure pairs of units in windows, here or on the user's future plan
#'
#' @param design A design.
#' @param pairs Integer matrix of units' positions, with a row for each pair.
#' @param windows List of `start` and `end`, in whole ns.
#' @param about List of checked settings.
#' @inheritParams run_core
#' @return A data frame in nats, with each pair's windows in turn.
#' @noRd
run_pairs <- function(design, pairs, windows, about, threads,
                      call = caller_env()) {
  # The finer the cells of a measured stimulus, the more of its effect stays.
  groups <- design_cells(design, "stimulus", 4)
  check_design(groups[!design$missing], NULL, FALSE, call)
  shared <- list(
    groups = groups, labels = shuffled_cells(design),
    seeds = draw_seed(max(design$session)), windows = windows
  )
  session <- design$session[pairs[, 1]]
  timed <- design$timed[pairs[, 1]] & design$timed[pairs[, 2]]
  # A job fits each of its units once, so it is split only among workers.
  batches <- batch_jobs(rep(1, nrow(pairs)), Inf, call)
  batch <- rep(seq_along(batches), lengths(batches))
  jobs <- split(seq_len(nrow(pairs)), row_codes(list(session, timed, batch)))
  done <- run_jobs(
    jobs, cpp_pairs,
    c(about[c("redundancy", "permutations", "level")], list(windows = windows)),
    prepare = function(chosen) {
      pair_job(design, pairs[chosen, , drop = FALSE], shared, call)
    },
    label = "Estimating pairs", threads = threads, call = call
  )
  in_turn <- order(rep(unlist(jobs), each = length(windows$start)))
  values <- as.data.frame(do.call(rbind, done)[in_turn, , drop = FALSE])
  amounts <- paste0(rep(pair_amounts, each = 4), pair_suffixes)
  stats::setNames(values, c(amounts, pair_columns))
}

#' Some pairs of one session, as the core takes them
#'
#' @param shared List of the `windows`, each session's `seeds` and, by row, the
#'   `labels` to decode and the `groups` within which to shuffle.
#' @inheritParams run_pairs
#' @noRd
pair_job <- function(design, pairs, shared, call) {
  units <- unique(c(pairs))
  rows <- design$rows[units]
  timeline <- session_timeline(design, rows)
  places <- lapply(rows, \(own) match(design$real[own], design$real[timeline]))
  check_same_stimuli(design, units, call)
  wanders <- units_wander(design, units, shared)
  list(
    design = design_sample(
      design, timeline, all(design$timed[pairs]), shared$labels
    ),
    plan = shuffle_plan(
      shared$groups[timeline],
      seed = shared$seeds[design$session[units[1]]]
    ),
    units = lapply(seq_along(units), function(k) {
      list(
        source = unit_source(design$x, units[k], rows[[k]]),
        places = places[[k]], wanders = wanders[k]
      )
    }),
    first = match(pairs[, 1], units), second = match(pairs[, 2], units)
  )
}

#' Does each of two or more units wander within stimuli, over its own trials?
#'
#' @inheritParams check_same_stimuli
#' @inheritParams pair_job
#' @noRd
units_wander <- function(design, units, shared) {
  rows <- design$rows[units]
  responses <- overall_responses(design, units, rows, shared$windows)
  groups <- lapply(rows, \(own) shared$groups[own])
  # Neighbours with the same design share its model.
  alike <- cumsum(c(1, !mapply(identical, groups[-1], groups[-length(units)])))
  unsplit(lapply(split(seq_along(units), alike), function(own) {
    each_wanders(design, responses[own], groups[[own[1]]])
  }), alike)
}
