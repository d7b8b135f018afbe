# What pooling gains in bbmi_scan(), and what it costs. See pooling.md.
# Run from the repository's root:
#   Rscript bench/pooling.R simulated [runs]
#   Rscript bench/pooling.R speed
#   Rscript bench/pooling.R recorded file.rds label trials,... start,end ...
library(infobound)
source("bench/accuracy-tables.R")
options(infobound.threads = 1, cli.progress_show_after = Inf)
arguments <- commandArgs(TRUE)
rms <- function(errors) sqrt(mean(errors^2))

#' The information in a Poisson count, in bits
#'
#' @param means Numeric vector, by stimulus.
#' @param shares Numeric vector: each stimulus's share of the trials.
#' @param gains Numeric vector: equally likely factors of the means.
count_bits <- function(means, shares, gains) {
  counts <- 0:qpois(1 - 1e-9, max(means) * max(gains))
  p <- vapply(means, function(mean) {
    rowMeans(outer(counts, mean * gains, dpois))
  }, 0 * counts)
  p <- pmax(p, 1e-200)
  sum(t(p * log2(p / c(p %*% shares))) * shares)
}

#' A recording of Poisson units, with each one's true information
#'
#' @param depth Numeric vector by unit: the sd of its log rate over stimuli.
#' @param repeats Integer vector by stimulus.
#' @param gain Number: the sd of the log of a gain that all units share.
#' @param kept Numeric vector by unit: the share of the trials that it has.
#' @param means Numeric vector or `NULL`: the first unit's mean counts.
#' @param run Whole number or `NULL`: the length of each run of a stimulus.
#' @param drift Number: the size of each unit's wandering log rate.
population <- function(depth, repeats = rep(10, 6), gain = 0, kept = 1,
                       means = NULL, run = NULL, drift = 0) {
  stimulus <- sample(rep(seq_along(repeats), repeats))
  if (!is.null(run)) {
    stimulus <- rep_len(rep(seq_along(repeats), each = run), sum(repeats))
  }
  gains <- if (gain > 0) exp(gain * qnorm(ppoints(15))) else 1
  rates <- lapply(depth, function(own) {
    exp(rnorm(1, log(4), 0.7) + rnorm(length(repeats), 0, own))
  })
  if (!is.null(means)) rates[[1]] <- means
  shared <- gains[sample.int(length(gains), length(stimulus), TRUE)]
  turn <- ave(stimulus, stimulus, FUN = seq_along) / repeats[stimulus]
  trials <- do.call(rbind, Map(function(unit, own, share) {
    wander <- exp(drift * c(arima.sim(list(ar = 0.98), length(stimulus))))
    data.frame(
      unit,
      session = 1, trial = seq_along(stimulus), stimulus,
      count = rpois(length(stimulus), own[stimulus] * shared * wander)
    )[turn <= share + 1e-9, ]
  }, seq_along(rates), rates, kept))
  spikes <- trials[rep(seq_len(nrow(trials)), trials$count), 1:3]
  spikes$time <- runif(nrow(spikes))
  list(
    x = spike_trials(spikes, trials[1:4], span = c(0, 1), keep_silence = TRUE),
    truth = vapply(rates, count_bits, 0, repeats / sum(repeats), gains)
  )
}

tuned <- function(some, units = 60) rep(c(0.4, 0), c(some, units - some))
graded <- function(units = 60) exp(rnorm(units, log(0.25), 0.7)) |> pmin(1.2)
# These carry 0.33 bits.
lone_means <- 5 * exp(0.1977 * seq(-2.5, 2.5))
populations <- list(
  "None tuned" = \() population(tuned(0)),
  "One tuned" = \() population(tuned(0), means = lone_means),
  "A few tuned" = \() population(tuned(5)),
  "Half tuned" = \() population(tuned(30)),
  "All tuned" = \() population(tuned(60)),
  "Graded" = \() population(graded()),
  "Shared gain, none tuned" = \() population(tuned(0), gain = 0.4),
  "Shared gain, graded" = \() population(graded(), gain = 0.4),
  "Two stimuli" = \() population(graded(), c(15, 15)),
  "Unequal stimuli" = \() population(graded(), c(3, 5, 8, 14, 30)),
  "Unequal units" = \() population(
    graded(), rep(30, 6), 0, 2:21 %x% c(1, 1, 1) / 21
  ),
  "In runs, graded" = \() population(graded(), rep(30, 4), run = 10),
  "In runs, drifting, none tuned" = \() {
    population(tuned(0), rep(30, 4), run = 10, drift = 0.06)
  },
  "One run each, graded" = \() population(graded(), rep(30, 4), run = 30),
  "One run each, drifting, none tuned" = \() {
    population(tuned(0), rep(30, 4), run = 30, drift = 0.06)
  },
  "All strongly tuned" = \() population(rep(1.5, 60), rep(5, 4)),
  "2 units, one tuned" = \() population(tuned(1, 2)),
  "2 units, both tuned" = \() population(tuned(2, 2)),
  "2 units, graded" = \() population(graded(2)),
  "4 units, one tuned" = \() population(tuned(1, 4)),
  "4 units, graded" = \() population(graded(4)),
  "400 units, graded" = \() population(graded(400))
)

#' One row of the table of simulated populations
#'
#' @param name String.
#' @param runs Whole number: how many of 60 units. Smaller ones get more.
simulated_row <- function(name, runs) {
  withr::local_seed(1)
  units <- length(populations[[name]]()$truth)
  runs <- ceiling(runs * sqrt(60 / units))
  rows <- do.call(rbind, lapply(seq_len(runs), function(run) {
    made <- populations[[name]]()
    scan <- suppressWarnings(bbmi_scan(made$x, width = 1))
    band <- scan_mean(scan)
    data.frame(
      tidy(scan),
      truth = made$truth[as.integer(scan$unit)],
      band = band$conf_low <= mean(made$truth) + 1e-9 &
        mean(made$truth) <= band$conf_high
    )
  }))
  errors <- c(rms(rows$estimate - rows$truth), rms(rows$pooled - rows$truth))
  held <- rows$pooled_low <= rows$truth + 1e-9 &
    rows$truth - 1e-9 <= rows$pooled_high
  if (name == "One tuned") {
    print(colMeans(rows[rows$unit == 1, c("truth", "estimate", "pooled")]))
  }
  # nolint start: object_usage_linter.
  data.frame(
    Population = name, Runs = runs, Alone = bits(errors[1]),
    Pooled = bits(errors[2]), Ratio = sprintf("%.2f", errors[2] / errors[1]),
    Bias = bits(mean(rows$pooled - rows$truth)),
    Units = percent(mean(held), 0), Mean = percent(mean(rows$band), 0)
  )
  # nolint end
}

#' Errors on a few trials of a recording, against the estimate from the rest
#'
#' The information depends on how often each stimulus comes, so both parts keep
#' the recording's proportions.
#'
#' @param x A `spike_trials` object.
#' @param label String.
#' @param repeats Whole number: the trials of a stimulus, on average.
#' @param windows List of pairs of numbers.
#' @return An array of methods by windows, of mean squares and of means.
recorded_errors <- function(x, label, repeats, windows) {
  trials <- x$trials
  luck <- runif(max(trials$trial))[trials$trial]
  unit <- if (is.null(trials[["unit"]])) 0 * luck else trials$unit
  kept <- repeats * length(unique(trials[[label]])) *
    ave(luck, unit, trials[[label]], FUN = length) /
    ave(luck, unit, FUN = length)
  x$trials$few <- ave(luck, unit, trials[[label]], FUN = rank) <= round(kept)
  few <- subset(x, few)
  rest <- subset(x, !few)
  vapply(windows, function(window) {
    scan <- function(x, ...) {
      bbmi_scan(x, label, diff(window), window = window, ...)
    }
    own <- scan(few)
    counts <- spike_counts(few, window)
    copula <- vapply(split(
      counts, counts$unit
    )[as.character(own$unit)], \(one) {
      if (!anyDuplicated(one[[label]])) {
        return(NA_real_)
      }
      mi_classic(one$count, factor(one[[label]]), "gaussian_copula")$estimate
    }, 0)
    found <- cbind(own$estimate, pmax(copula, 0), own$pooled)
    truth <- scan(rest, pool = FALSE)$estimate
    colMeans(cbind((found - truth)^2, found, truth), na.rm = TRUE)
  }, numeric(7))
}

#' The table for a recording, over three draws of trials
#'
#' @inheritParams recorded_errors
recorded_table <- function(x, label, repeats, windows) {
  withr::local_seed(1)
  do.call(rbind, lapply(repeats, function(own) {
    draws <- replicate(3, recorded_errors(x, label, own, windows))
    means <- t(rowMeans(draws, dims = 2))
    data.frame(
      Window = vapply(windows, paste, "", collapse = " to "), Trials = own,
      Alone = sqrt(means[, 1]), Copula = sqrt(means[, 2]),
      Pooled = sqrt(means[, 3]), "Mean alone" = means[, 4],
      "Mean pooled" = means[, 6], "Mean of rest" = means[, 7],
      check.names = FALSE
    )
  }))
}

#' The time of a scan with pooling over its time without
#'
#' @param ... Arguments of `bbmi_scan()`.
pooling_cost <- function(...) {
  timed <- \(pool) sum(system.time(bbmi_scan(..., pool = pool))[1:2])
  seconds <- replicate(7, c(timed(TRUE), timed(FALSE)))
  median(seconds[1, ] / seconds[2, ])
}

if (arguments[1] == "simulated") {
  runs <- as.numeric(c(arguments[-1], 100)[1])
  print(do.call(rbind, lapply(names(populations), simulated_row, runs)))
} else if (arguments[1] == "recorded") {
  numbers <- lapply(strsplit(arguments[-(1:3)], ","), as.numeric)
  table <- recorded_table(
    readRDS(arguments[2]), arguments[3], numbers[[1]], numbers[-1]
  )
  print(table[order(table$Window), ], digits = 2)
  print(colMeans(table[3:5]))
} else {
  withr::local_seed(1)
  counts <- \(...) as_spike_trials(
    array(rpois(prod(...), 0.5), c(...)), sample(rep_len(1:4, ..1)),
    bin_width = 0.05
  )
  waves <- array(rnorm(200 * 50 * 32), c(200, 50, 32))
  print(round(digits = 2, c(
    "it_cortex, 46 windows" = pooling_cost(it_cortex, width = 0.1, step = 0.02),
    "400 units, 1 window" = pooling_cost(counts(200, 20, 400), width = 1),
    "100 units, 20 windows" = pooling_cost(counts(60, 20, 100), width = 0.05),
    "2 units, 500 windows" = pooling_cost(counts(60, 500, 2), width = 0.05),
    "32 channels, 2 stimuli" = pooling_cost(
      signal_trials(waves, sample(rep(1:2, 100)), sample_rate = 100)
    )
  )))
}
