# The simulated settings of bench/choice.R, whose truth is known exactly.

#' A unit, and an animal that chooses between two sides
#'
#' @param rates Numeric vector: the mean count for each stimulus.
#' @param read Number: the log odds of a choice for each sd of the count.
#' @param other Numeric vector by stimulus: the log odds from other units.
#' @param size Number: a negative binomial's, which is `Inf` for Poisson counts.
#' @return An array of probabilities, by stimulus, count and choice.
cell <- function(rates, read, other = 0, size = Inf) {
  counts <- 0:80
  p <- proportions(outer(rates, counts, \(mu, k) dnbinom(k, size, mu = mu)))
  centred <- counts - mean(rates)
  spread <- sqrt(sum(colSums(p) * centred^2))
  second <- plogis(outer(other + 0 * rates, read * centred / spread, "+"))
  array(c(p * (1 - second), p * second), c(dim(p), 2))
}

ramp <- function(n) seq(-1, 1, length.out = n)
cells <- list(
  "Read alone" = cell(c(3, 7), 2.5),
  "Read with others" = cell(c(4, 7), 1, 1.2 * ramp(2)),
  "Not read" = cell(c(3, 7), 0, 1.5 * ramp(2)),
  "Untuned, drives the choice" = cell(c(5, 5), 2),
  "Four stimuli" = cell(c(2, 4, 6, 9), 1.5, ramp(4)),
  "Weakly tuned" = cell(c(4.5, 5.5), 1, ramp(2)),
  "Eight stimuli, some with no errors" = cell(
    5 * exp(0.6 * ramp(8)), 0.7, 6 * ramp(8)
  ),
  "Sparse" = cell(c(0.2, 1), 1, ramp(2)),
  "Bursty" = cell(c(3, 9), 1.5, ramp(2), size = 2),
  "Tuned to another feature" = cell(c(3, 7, 3, 7), 0, c(-2, -2, 2, 2))
)

#' The intersection information of a table, in bits
#'
#' @param p Array by stimulus, response and choice.
intersection <- function(p) {
  two <- function(margins) apply(p, margins, sum) / sum(p)
  shared <- function(...) {
    infobound:::run_core(function(control) {
      infobound:::cpp_redundancy(list(...), "broja", 1e-4, control)
    }, "")
  }
  min(shared(two(1:2), two(c(1, 3))), shared(two(3:2), two(c(3, 1)))) / log(2)
}

#' Trials of a setting, with each stimulus equally often
#'
#' @param p Array from `cell()`.
#' @param n Whole number.
trials_of <- function(p, n) {
  stimulus <- sample(rep_len(seq_len(nrow(p)), n))
  drawn <- vapply(stimulus, \(s) sample(2 * ncol(p), 1, prob = p[s, , ]), 0L)
  data.frame(
    stimulus,
    count = (drawn - 1) %% ncol(p), choice = (drawn - 1) %/% ncol(p)
  )
}

#' Those trials as a recording, with the counts in its first 0.1 s
#'
#' @param trials Data frame from `trials_of()`.
as_recording <- function(trials) {
  trials$trial <- seq_len(nrow(trials))
  spikes <- data.frame(trial = rep(trials$trial, trials$count))
  spikes$time <- runif(nrow(spikes), 0, 0.1)
  spike_trials(spikes, trials[names(trials) != "count"], span = c(0, 0.1))
}

#' The usual estimate: three equally filled bins, less the mean of shuffles
#'
#' @inheritParams as_recording
three_bins <- function(trials) {
  edges <- quantile(trials$count, 1:2 / 3)
  bin <- findInterval(trials$count, edges, left.open = TRUE)
  of <- \(bin) intersection(unclass(table(trials$stimulus, bin, trials$choice)))
  of(bin) - mean(replicate(10, of(sample(bin))))
}
