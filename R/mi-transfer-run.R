transfer_columns <- c(
  "estimate", "sd", "log_bf", "correlation", "n", "n_effective", "p_value",
  "p_adjusted", "null"
)
fewest_in_block <- 4
# A job holds all its sources in memory, with about this many counts together.
# A signal's bin takes as much as three.
transfer_job_bins <- 1.8e7

#' Measure transfer in all pairs, here or on the user's future plan
#'
#' A job has some sources of one session, with all their targets.
#'
#' @param design A design.
#' @param pairs Integer matrix from `pairs_together()`.
#' @param given Integer vector: positions of units.
#' @param settings List from `transfer_settings()`.
#' @inheritParams run_core
#' @return A list of `values`, a matrix with a column for each pair, and each
#'   pair's `blocks`.
#' @noRd
measure_transfer <- function(design, pairs, given, settings, threads,
                             call = caller_env()) {
  seeds <- draw_seed(max(design$session))
  labels <- design_cells(design, "stimulus", 12)
  windows <- coarse_windows(settings)
  blocks <- integer(length(design$rows))
  for (unit in unique(pairs[, 2])) {
    blocks[unit] <- steady_blocks(design, unit, windows, labels)
  }
  shared <- list(given = given, seeds = seeds, labels = labels, blocks = blocks)
  jobs <- transfer_batches(design, pairs, given, settings, call)
  done <- run_jobs(
    jobs, cpp_transfer, settings = settings,
    prepare = \(job) transfer_job(design, pairs, job, shared),
    label = "Estimating transfer", threads = threads, call = call
  )
  place <- order(unlist(lapply(jobs, `[[`, "tasks")))
  list(
    values = matrix(unlist(done), ncol = nrow(pairs))[, place, drop = FALSE],
    blocks = blocks[pairs[, 2]]
  )
}

#' Split the pairs into jobs
#'
#' @inheritParams measure_transfer
#' @return A list with, for each job, its session's `timeline`, and its `tasks`:
#'   a list of the rows of `pairs` that share a target and its conditions.
#' @noRd
transfer_batches <- function(design, pairs, given, settings, call) {
  sessions <- split(seq_len(nrow(pairs)), design$session[pairs[, 1]])
  unlist(lapply(unname(sessions), function(own) {
    known <- given[design$session[given] == design$session[pairs[own[1], 1]]]
    units <- sort(union(pairs[own, ], known))
    check_same_stimuli(design, units, call)
    timeline <- session_timeline(design, design$rows[units])
    bins <- length(timeline) * as.double(length(settings$bins$start))
    if (!settings$counts) bins <- 3 * bins
    check_transfer_size(length(timeline), length(known), settings, call)
    # A source is no condition of itself, so a given one has tasks of its own.
    apart <- ifelse(pairs[own, 1] %in% given, pairs[own, 1], 0L)
    task <- row_codes(list(pairs[own, 2], apart))
    sources <- unique(pairs[own, 1])
    batches <- batch_jobs(rep(bins, length(sources)), transfer_job_bins, call)
    batch <- rep(seq_along(batches), lengths(batches))
    by_batch <- split(seq_along(own), batch[match(pairs[own, 1], sources)])
    lapply(unname(by_batch), function(chosen) {
      tasks <- split(own[chosen], task[chosen])
      list(timeline = timeline, tasks = unname(tasks))
    })
  }), recursive = FALSE)
}

#' Refuse a session whose bins would not fit in memory
#'
#' @param trials,given Whole numbers: its trials, and its units that are given.
#' @inheritParams measure_transfer
#' @noRd
check_transfer_size <- function(trials, given, settings, call) {
  bins <- as.double(trials) * length(settings$bins$start)
  check_size(
    bins - trials * settings$first, 5e6, "The bins of a session's trials",
    "Use wider bins or a shorter window.", call
  )
  check_size(
    given * settings$first, 500, "The past of the given units in one bin",
    "Give fewer units, or use shorter lags or wider bins.", call
  )
  check_size(
    bins * (given * settings$first + min(settings$history, 60)), 3e7,
    "The pasts that are given",
    "Give fewer units, or use a shorter history, lags or window.", call
  )
}

#' All that the core needs for one job
#'
#' @param job List from `transfer_batches()`.
#' @param shared List of the `given` units, each session's `seeds`, each row's
#'   `labels` and each target's `blocks`.
#' @inheritParams measure_transfer
#' @noRd
transfer_job <- function(design, pairs, job, shared) {
  units <- unique(c(pairs[unlist(job$tasks), ]))
  session <- design$session[units[1]]
  given <- shared$given[design$session[shared$given] == session]
  units <- union(units, given)
  stimulus <- shared$labels[job$timeline]
  blocks <- unique(shared$blocks[units])
  plans <- lapply(blocks, function(own) {
    shuffle_plan(in_blocks(stimulus, own), seed = shared$seeds[session])
  })
  list(
    stimulus = match(stimulus, unique(stimulus)),
    units = lapply(units, function(unit) {
      rows <- design$rows[[unit]]
      list(
        source = unit_source(design$x, unit, rows),
        places = match(design$real[rows], design$real[job$timeline])
      )
    }),
    tasks = lapply(job$tasks, function(own) {
      target <- pairs[own[1], 2]
      list(
        target = match(target, units), sources = match(pairs[own, 1], units),
        given = match(setdiff(given, pairs[own[1], ]), units),
        plan = plans[[match(shared$blocks[target], blocks)]]
      )
    })
  )
}

#' A few windows that together cover the target's bins
#'
#' @inheritParams measure_transfer
#' @noRd
coarse_windows <- function(settings) {
  bins <- lapply(settings$bins, `[`, -seq_len(settings$first))
  first <- spread_over(length(bins$start) + 1, max_sampled_windows)
  list(
    start = bins$start[first[-length(first)]], end = bins$end[first[-1] - 1]
  )
}

#' Number the blocks of consecutive trials of each stimulus
#'
#' @param y Integer vector: the stimuli in order of time.
#' @param blocks Whole number: how many for each, if it has the trials.
#' @noRd
in_blocks <- function(y, blocks) {
  trials <- tabulate(y)[y]
  own <- pmax(pmin(blocks, trials %/% fewest_in_block), 1)
  block <- ((data.table::rowid(y) - 1) * own) %/% trials
  row_codes(list(y, block))
}

#' The fewest blocks within which a unit's rate does not wander
#'
#' @param unit Whole number: its position.
#' @param windows List of `start` and `end`, in whole ns.
#' @param labels Integer vector by row: the stimuli.
#' @inheritParams measure_transfer
#' @noRd
steady_blocks <- function(design, unit, windows, labels) {
  rows <- design$rows[[unit]]
  y <- labels[rows]
  rate <- mean_over_windows(unit_responses(design$x, unit, rows, windows))
  most <- max(max(tabulate(y)) %/% fewest_in_block, 1)
  blocks <- 1
  while (blocks < most &&
    each_wanders(design, list(rate), in_blocks(y, blocks))) {
    blocks <- min(2 * blocks, most)
  }
  as.integer(blocks)
}
