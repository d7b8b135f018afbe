# Simulated populations for the decoder's benchmarks. Each gives a list of the
# responses `x`, the stimulus `y`, and perhaps its `period`.

#' Poisson counts with the shape of their means
#'
#' @param means Numeric matrix.
counts_of <- function(means) matrix(rpois(length(means), means), nrow(means))

#' A normal process with an exponential memory, and an sd of 1
#'
#' @param n,memory Numbers of steps.
wander <- function(n, memory) {
  kept <- exp(-1 / memory)
  noise <- rnorm(n, 0, sqrt(1 - kept^2))
  c(stats::filter(noise, kept, "recursive", init = rnorm(1)))
}

#' Units with von Mises tuning to heading
#'
#' @param n,units Whole numbers.
#' @param peak Number: the typical count at the preferred heading.
#' @param turn Number: the sd of a step in degrees, or `Inf` for no order.
#' @param gain Number: the sd of a log gain that the units share.
heading <- function(n, units = 30, peak = 4, turn = Inf, gain = 0) {
  y <- if (turn < Inf) cumsum(rnorm(n, 0, turn)) %% 360 else runif(n, 0, 360)
  means <- replicate(units, {
    along <- cospi((y - runif(1, 0, 360)) / 180)
    peak * runif(1, 0.5, 1.5) * (0.05 + exp(runif(1, 2, 6) * (along - 1)))
  })
  list(x = counts_of(means * exp(rnorm(n, 0, gain))), y = y, period = 360)
}

#' Place cells on a track of 200 cm, run to and fro at a changing speed
#'
#' @param waits Flag: does the animal wait at the ends for half the time?
#' @param burst Whole number of spikes in each event.
#' @inheritParams heading
track <- function(n, units = 40, peak = 3, waits = FALSE, burst = 1) {
  phase <- cumsum(0.012 * exp(0.4 * wander(n, 20))) %% 1
  y <- 200 * abs(2 * phase - 1)
  if (waits) y <- pmin(pmax(2 * y - 100, 0), 200) + rnorm(n, 0, 0.5)
  means <- replicate(units, {
    field <- exp(-(y - runif(1, 0, 200))^2 / (2 * runif(1, 6, 15)^2))
    peak * runif(1, 0.5, 1.5) * (0.02 + field)
  })
  list(x = burst * counts_of(means / burst), y = y)
}

#' Place cells in a square arena of 100 cm
#'
#' @inheritParams heading
arena <- function(n, units = 60, peak = 3) {
  y <- replicate(2, 100 * abs((cumsum(0.05 * wander(n, 8)) %% 2) - 1))
  means <- replicate(units, {
    peak * (0.02 + exp(-colSums((t(y) - runif(2, 0, 100))^2) / (2 * 12^2)))
  })
  list(x = counts_of(means), y = y)
}

#' Two stimuli that differ only in the sign of the correlation within pairs
#'
#' @param pairs Whole number of pairs that have it; other units are noise.
#' @param rho Number: its size.
#' @param counts Flag: Poisson counts whose log rates are so correlated?
#' @param steady Whole number of other units that always correlate at 0.9.
#' @inheritParams heading
correlated <- function(n, units, pairs = 1, rho = 0.9, counts = FALSE,
                       steady = 0) {
  y <- sample(rep_len(1:2, n))
  x <- matrix(rnorm(n * units), n)
  second <- 2 * seq_len(pairs)
  x[, second] <- c(rho, -rho)[y] * x[, second - 1] +
    sqrt(1 - rho^2) * x[, second]
  if (steady > 0) {
    group <- 2 * pairs + seq_len(steady)
    x[, group] <- sqrt(0.1) * x[, group] + sqrt(0.9) * rnorm(n)
  }
  list(x = if (counts) counts_of(20 * exp(0.6 * x)) else x, y = y)
}

#' Poisson units whose rates depend on the stimulus
#'
#' @param stimuli,tuned Whole numbers: the stimuli, and the units that care.
#' @param tuning Number: the sd of their log rates between stimuli.
#' @inheritParams heading
rate_code <- function(n, units, stimuli, tuning, tuned = units, gain = 0) {
  y <- sample(rep_len(seq_len(stimuli), n))
  effects <- matrix(rnorm(stimuli * units, 0, tuning), stimuli)
  effects[, -seq_len(tuned)] <- 0
  list(x = counts_of(3 * exp(effects[y, ] + rnorm(n, 0, gain))), y = y)
}

#' The median error of a Poisson naive Bayes decoder, on the given folds
#'
#' @param case List of a measured stimulus.
#' @param fold Integer vector by trial.
#' @param bins Whole number of equal bins along each dimension.
naive_bayes_error <- function(case, fold, bins) {
  y <- cbind(case$y)
  period <- c(case$period, 0)[1]
  centres <- apply(y, 2, function(own) {
    ends <- if (period > 0) c(0, period) else range(own)
    width <- diff(ends) / bins
    ends[1] + width * (pmin((own - ends[1]) %/% width, bins - 1) + 0.5)
  })
  cell <- as.integer(interaction(as.data.frame(centres), drop = TRUE))
  guess <- integer(nrow(y))
  for (own in split(seq_along(fold), fold)) {
    sizes <- c(rowsum(rep(1, nrow(y))[-own], cell[-own]))
    rates <- (rowsum(case$x[-own, ], cell[-own]) + 0.1) / sizes
    scores <- log(rates) %*% t(case$x[own, ]) - rowSums(rates) + log(sizes)
    guess[own] <- as.integer(rownames(rates))[max.col(t(scores), "first")]
  }
  steps <- abs(centres[match(guess, cell), , drop = FALSE] - y)
  if (period > 0) steps <- pmin(steps, period - steps)
  median(sqrt(rowSums(steps^2)))
}

#' Counts as a recording, with one window of 0.1 s for each matrix
#'
#' @param windows List of matrices of trials by units.
#' @param y Vector: the stimulus.
recording_of <- function(windows, y) {
  counts <- aperm(simplify2array(windows), c(1, 3, 2))
  infobound::as_spike_trials(
    counts, data.frame(stimulus = y),
    bin_width = 0.1, keep_silence = TRUE
  )
}
