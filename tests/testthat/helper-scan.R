# Poisson units on [-0.2, 0.4) s. From 0.1 s the rate depends on the stimulus.
simulated_recording <- function(gains, repeats = 12, stimuli = 3, rate = 15,
                                t_stop = 0.4) {
  trials <- data.frame(
    trial = seq_len(stimuli * repeats), stimulus = seq_len(stimuli),
    half = rep(1:2, each = stimuli * repeats / 2), t_start = -0.2,
    t_stop = t_stop
  )
  spikes <- do.call(rbind, lapply(seq_along(gains), function(unit) {
    early <- stats::rpois(nrow(trials), rate * 0.3)
    driven <- rate + gains[unit] * trials$stimulus
    late <- stats::rpois(nrow(trials), driven * 0.3)
    starts <- rep(c(-0.2, 0.1), c(sum(early), sum(late)))
    data.frame(
      unit = paste0("u", unit),
      trial = c(rep(trials$trial, early), rep(trials$trial, late)),
      time = stats::runif(length(starts), starts, starts + 0.3)
    )
  }))
  spike_trials(spikes[spikes$time < trials$t_stop[spikes$trial], ], trials)
}

# One unit with the given counts, a column for each 0.1 s window.
recording_of_counts <- function(counts, ..., t_stop = 0.1 * NCOL(counts)) {
  counts <- as.matrix(counts)
  trials <- data.frame(
    trial = seq_len(nrow(counts)), ..., t_start = 0, t_stop = t_stop
  )
  spikes <- data.frame(
    unit = "u", trial = rep(c(row(counts)), counts),
    time = rep(c(col(counts)) - 1, counts) / 10 + sequence(c(counts)) / 1e4
  )
  spike_trials(spikes, trials)
}

# A column of counts for each unit, all in [0, 0.1) s.
recording_of_units <- function(counts, ..., units = NULL) {
  spikes <- data.frame(
    unit = rep(c(col(counts)), counts), trial = rep(c(row(counts)), counts),
    time = sequence(c(counts)) / 1e4
  )
  trials <- data.frame(trial = seq_len(nrow(counts)), ...)
  spike_trials(spikes, trials, span = c(0, 0.1), units = units)
}

# Trials by units, whose log rates wander and are tuned by the given amounts.
drifting_counts <- function(units, stimulus, drift = 0.06, tuning = 0) {
  n <- length(stimulus)
  replicate(units, {
    gain <- if (drift > 0) drifting(n, drift) else 1
    preference <- sample(seq(-1.5, 1.5, length.out = max(stimulus)))
    stats::rpois(n, 8 * gain * exp(tuning * preference[stimulus]))
  })
}

in_runs <- function(length) rep_len(rep(1:4, each = length), 240)

# A share of rejections is within three standard errors of the level.
expect_level <- function(rejected, level = 0.05) {
  error <- sqrt(level * (1 - level) / length(rejected))
  testthat::expect_lte(mean(rejected), level + 3 * error)
}

scan_by_hand <- function(x, scan, formula, response = "count", ...) {
  rows <- lapply(seq_len(nrow(scan)), function(k) {
    trials <- spike_counts(x, c(scan$start[k], scan$end[k]), response)
    fit <- bbmi(formula, trials[trials$unit == scan$unit[k], ], draws = 0, ...)
    unlist(fit[c("estimate", "sd", "log_bf", "n")])
  })
  do.call(rbind, rows)
}

scan_statistic <- function(counts, labels, stratum = 0 * counts) {
  run_core(function(control) {
    cpp_scan_statistic(counts, labels - 1, stratum, control)
  }, "")
}

# The statistics of each window (columns) for every distinct order of two
# labels (rows), the observed order first.
every_relabelling <- function(counts, stimulus, blocks = rep(1, nrow(counts))) {
  chosen <- utils::combn(length(stimulus), sum(stimulus == 2), simplify = FALSE)
  orders <- lapply(chosen, function(at) 1 + seq_along(stimulus) %in% at)
  allowed <- vapply(orders, function(y) {
    all(rowsum(y, blocks) == rowsum(stimulus, blocks))
  }, NA)
  orders <- orders[allowed]
  orders <- orders[order(!vapply(orders, function(y) all(y == stimulus), NA))]
  apply(counts, 2, scan_statistic, do.call(cbind, orders))
}

# Sampled p-values are within four standard errors of the exact ones.
expect_p_values <- function(sampled, exact, permutations) {
  allowed <- 4 * sqrt(exact * (1 - exact) / permutations) + 1 / permutations
  testthat::expect_lte(max(abs(sampled - exact) / allowed), 1)
}

decoded_data <- function(x, window, folds = 10, groups = NULL) {
  roles <- list(stimulus = rlang::quo("stimulus"), groups = groups)
  decoding_data(x, roles, window, FALSE, FALSE, decoding_settings(folds))
}

# A recording whose trials were given no ids, so that theirs are no clock.
as_numbered <- function(x) {
  x$timing$numbered <- TRUE
  x
}
