# The simulations of bench/transfer.R. Each gives the units `a` and `b` and
# perhaps others, the `truth` from a to b at a lag of two bins.
# nolint start: object_usage_linter.

trials <- 200
bins <- 60
stimulus <- rep_len(1:4, trials)

#' Units whose link is one of `linked_units()`
#'
#' @param change,... Its probabilities.
linked <- function(change, ...) {
  list(
    units = linked_units(trials, bins, change, ...),
    truth = linked_bits(change, ...)
  )
}

#' Two Poisson units with no link
#'
#' @param rate Their mean counts, recycled to trials by bins.
#' @param shape Function that changes each unit's counts.
unlinked <- function(rate, shape = identity) {
  counts <- \(k) shape(matrix(rpois(trials * bins, rate), trials))
  list(units = lapply(c(a = 1, b = 2), counts), truth = 0)
}

#' Signals, whose truth is that of a long regression
#'
#' @param draw Function of a number of trials that gives `a` and `b`.
normal <- function(draw) {
  long <- lapply(draw(3000), \(own) \(lag) c(own[, 4:bins - lag]))
  rest <- \(own) lm.fit(cbind(1, long$b(1)), own)$residuals
  shared <- cor(rest(long$a(2)), rest(long$b(0)))
  truth <- -log2(1 - shared^2) / 2
  function() list(units = draw(trials), truth = truth, signals = TRUE)
}

#' A signal that follows another
#'
#' @param memory,slope Numbers: the source's autocorrelation, and its effect.
driven <- function(memory, slope) {
  normal(function(n) {
    a <- smooth_noise(n, bins, memory)
    b <- slope * delayed(a, 2) + rnorm(n * bins)
    for (t in 2:bins) b[, t] <- b[, t] + 0.6 * b[, t - 1]
    list(a = a, b = b)
  })
}

#' A signal that is a curve of a white one, plus noise of variance 1
#'
#' @param curve Function.
curved <- function(curve) {
  x <- seq(-5, 5, 0.02)
  joint <- dnorm(x) * dnorm(outer(curve(x), seq(-10, 35, 0.05), `-`))
  joint <- pmax(joint / sum(joint), 1e-100)
  truth <- table_bits(joint)
  function() {
    a <- matrix(rnorm(trials * bins), trials)
    units <- list(a = a, b = curve(delayed(a, 2)) + rnorm(trials * bins))
    list(units = units, truth = truth, signals = TRUE)
  }
}

#' Two units that follow one rhythm, at phases 54 degrees apart
#'
#' @param period Number of bins.
out_of_phase <- function(period) {
  phase <- outer(runif(trials, 0, 2), 2 * 1:bins / period, `+`)
  own <- \(shift) unlinked(0.2 * (1 + 0.6 * cospi(phase + shift)))$units$a
  list(units = lapply(c(a = 0.3, b = 0), own), truth = 0)
}

gain <- function() exp(0.5 * pmin(rnorm(trials), 2.5))
course <- matrix(exp(2 * exp(-(1:bins - 20)^2 / 60)), trials, bins, TRUE)
slow <- function(memory) exp(0.6 * smooth_noise(trials, bins, memory))
bursts <- function(first) first + delayed(first, 1) + delayed(first, 2)
jittered <- function(spread) {
  late <- outer(rnorm(trials, 25, spread), 1:bins, `-`)
  0.05 + exp(-(late / spread)^2 / 2)
}
as_signals <- function(case) c(case, signals = TRUE)

cases <- list(
  "Link" = \() linked(0.15),
  "Weak link" = \() linked(0.04),
  "Link, sparse units" = \() linked(0.4, 0.03, 0.02),
  "Inhibition" = \() linked(-0.15),
  "Sign flips with the stimulus" = \() linked(c(0.15, -0.15)),
  "One stimulus of four" = \() linked(c(0.25, 0, 0, 0)),
  "Link, sharp responses" = \() {
    rate <- 0.04 * course
    list(
      units = linked_units(trials, bins, 0.2, rate[, c(3:bins, 1:2)], rate),
      truth = linked_bits(0.2, rate[, -1:-3], rate[, -1:-3])
    )
  },
  "Link, gain shared by trial" = \() {
    shared <- 0.12 * gain()
    linked(0.15, shared, shared)
  },
  "Inhibition, the same" = \() {
    shared <- 0.2 * gain()
    linked(-0.6 * shared, shared, shared)
  },
  "Link, up and down states" = \() {
    shared <- 0.02 + 0.2 * up_states(trials, bins)
    list(
      units = linked_units(trials, bins, 0.2, shared, shared),
      truth = linked_bits(0.2, delayed(shared, 2)[, -1:-2], shared[, -1:-2])
    )
  },
  "Link over four lags" = \() {
    a <- bernoulli_bins(matrix(0.2, trials, bins))
    b <- 0.1 + 0.1 * Reduce(`+`, lapply(2:5, delayed, bins = a))
    list(
      units = list(a = a, b = bernoulli_bins(b)),
      truth = linked_bits(0.1, 0.2, 0.16)
    )
  },
  "Signals, white source" = driven(0, 1),
  "Signals, smooth source" = driven(0.9, 0.5),
  "Signals, very smooth source" = driven(0.98, 0.5),
  "Signals, linked both ways" = normal(function(n) {
    a <- matrix(rnorm(n * bins), n)
    b <- matrix(rnorm(n * bins), n)
    for (t in 3:bins) {
      a[, t] <- a[, t] + 0.5 * a[, t - 1] + 0.3 * b[, t - 2]
      b[, t] <- b[, t] + 0.5 * b[, t - 1] + 0.3 * a[, t - 2]
    }
    list(a = a, b = b)
  }),
  "Steady" = \() unlinked(0.15),
  "Sparse" = \() unlinked(0.015),
  "Sharp responses" = \() unlinked(0.05 * course * stimulus),
  "Shared drift" = \() unlinked(0.3 + 0.2 * sin(1:trials / 15)),
  "Gain shared by trial" = \() unlinked(0.15 * gain()),
  "The same, a weak gain" = \() unlinked(0.15 * gain()^0.45),
  "The same, 3 spikes a bin" = \() unlinked(3 * gain()),
  "The same, sharp responses" = \() unlinked(0.1 * gain() * course),
  "The same, one stimulus" = \() unlinked(0.3 * gain()^(stimulus == 1)),
  "The same, bursts" = \() unlinked(0.05 * gain(), bursts),
  "Up and down states" = \() unlinked(0.4 * up_states(trials, bins)),
  "Rate shared over 20 bins" = \() unlinked(0.3 * slow(0.95)),
  "Rate shared over 5 bins" = \() unlinked(0.3 * slow(0.8)),
  "Shared rhythm of 16 bins" = \() {
    phase <- outer(runif(trials, 0, 2), 1:bins / 8, `+`)
    unlinked(0.2 * (1 + 0.6 * cospi(phase)))
  },
  "Rhythm of 25 bins, phases apart" = \() out_of_phase(25),
  "Shared latency, response of sd 3 bins" = \() unlinked(jittered(3)),
  "The same, of sd 1.5 bins" = \() unlinked(jittered(1.5)),
  "Signals, each smooth" = \() {
    own <- \(k) smooth_noise(trials, bins, 0.9)
    list(units = lapply(c(a = 1, b = 2), own), truth = 0, signals = TRUE)
  },
  "Signals, shared slow input" = \() {
    shared <- smooth_noise(trials, bins, 0.95)
    own <- \(k) shared + rnorm(trials * bins)
    list(units = lapply(c(a = 1, b = 2), own), truth = 0, signals = TRUE)
  },
  "Calcium, shared gain" = \() {
    as_signals(unlinked(0.1 * gain(), function(counts) {
      for (t in 2:bins) counts[, t] <- counts[, t] + 0.9 * counts[, t - 1]
      counts + rnorm(length(counts), 0, 0.2)
    }))
  },
  "Rhythm of 8 bins, phases apart" = \() out_of_phase(8),
  "Curved: a threshold" = curved(\(a) 2 * pmax(a, 0)),
  "Curved: a square" = curved(\(a) a^2),
  "Curved: a sine" = curved(\(a) 2 * sin(3 * a))
)
# nolint end
