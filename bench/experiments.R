# The default estimate with drift, conditions, measured stimuli and pairs.
# Run from the repository's root: Rscript bench/experiments.R
library(infobound)
source("bench/accuracy-tables.R")
options(infobound.threads = 1)

#' The information in independent Poisson counts, in bits
#'
#' @param ... Numeric vectors: each count's mean, by equally likely stimulus.
poisson_bits <- function(...) {
  p <- apply(cbind(...), 1, function(means) {
    Reduce(outer, lapply(means, dpois, x = 0:70))
  })
  sum(p * log2(p / rowMeans(p)), na.rm = TRUE) / ncol(p)
}

#' One row of the table
#'
#' @param case String.
#' @param truth Number, in bits.
#' @param sets Whole number of data sets.
#' @param fit Function of no arguments that simulates and fits one.
measure <- function(case, truth, sets, fit) {
  withr::local_seed(1)
  fits <- do.call(rbind, replicate(sets, glance(fit()), simplify = FALSE))
  held <- fits$conf_low <= truth + 1e-6 & truth - 1e-6 <= fits$conf_high
  # nolint start: object_usage_linter.
  data.frame(
    Case = case, Sets = sets, Truth = bits(truth),
    Mean = bits(mean(fits$estimate)),
    RMSE = bits(sqrt(mean((fits$estimate - truth)^2))),
    Coverage = percent(mean(held), 0),
    "BF > 10" = percent(mean(fits$log_bf > log(10)), 0), check.names = FALSE
  )
  # nolint end
}

#' A fit to 240 trials of stimuli in runs, whose log rate wanders
#'
#' @param run,stimuli Whole numbers.
#' @param wander Function that gives the 240 changes of the log rate.
#' @param rate Numeric vector: the mean count by stimulus.
in_runs <- function(run, wander, rate = rep(8, stimuli), stimuli = 4) {
  y <- rep_len(rep(seq_len(stimuli), each = run), 240)
  function() bbmi(rpois(240, rate[y] * exp(wander())), y, time = 1:240)
}
drift <- function(size) function() size * arima.sim(list(ar = 0.98), 240)

#' A fit to 500 untuned trials in order of time
#'
#' @param response,stimulus Functions of no arguments that draw them.
in_time <- function(response, stimulus) {
  function() bbmi(response(), stimulus(), time = 1:500)
}
fading <- function() rpois(500, seq(30, 3, length.out = 500))
mirrored <- function() rep(c("a", "b", "b", "a"), each = 125)
wandering <- function() c(arima.sim(list(ar = 0.98), 500))
gliding <- function() {
  c(stats::filter(rnorm(660), dnorm(-80:80, sd = 20)))[80 + 1:500]
}
drifting <- function() rpois(500, 5 * exp(0.1 * wandering()))
bursting <- function() {
  rpois(500, 0.1 + stats::filter(8 * rbinom(500, 1, 0.02), 0.8, "recursive"))
}
bleaching <- function() rnorm(500, exp(-(1:500) / 250), 0.03)

#' A fit given a label, of whose levels only the first few are informative
#'
#' @param levels,informative,repeats Whole numbers.
#' @param rate Numeric vector: the mean counts there. Elsewhere they are 5.
in_strata <- function(levels, informative, repeats, rate) {
  trials <- expand.grid(s = seq_along(rate), k = 1:repeats, z = 1:levels)
  trials$mean <- ifelse(trials$z <= informative, rate[trials$s], 5)
  function() bbmi(rpois(length(mean), mean) ~ factor(s) | factor(z), trials)
}

#' A fit given a measure that changes nothing
#'
#' @param rate Numeric vector: the mean count by stimulus.
#' @param z Function that draws the measure for a number of trials.
#' @param trials Whole number.
given_noise <- function(rate, z, trials) {
  design <- data.frame(s = rep_len(seq_along(rate), trials))
  function() bbmi(rpois(trials, rate[s]) ~ s | z(trials), design)
}

#' A fit given two measures, whose sharp peak drives both stimulus and count
#'
#' @param trials Whole number.
given_peak <- function(trials) {
  function() {
    given <- data.frame(u = rnorm(trials), v = rnorm(trials))
    peak <- 2 - sqrt(2 * rowSums(given^2))
    given$s <- peak + rnorm(trials) > 0
    given$count <- rpois(trials, 20 * exp(0.3 * peak))
    bbmi(count ~ s | u + v, given)
  }
}

field <- function(x) 1 + 20 * exp(-(x - 0.5)^2 / 0.02)
in_field <- function(digits) {
  function() {
    position <- runif(500)
    bbmi(rpois(500, field(position)), round(position, digits))
  }
}
tuned <- c(4, 6, 8, 10)
steep <- c(1, 4, 8, 14)
graded <- c(2, 5, 10, 20)
seven <- rep(1:7, 60)
both <- function(k) outer(dpois(0:50 - k, 7), dpois(0:50 - k, 7)) * dpois(k, 3)
shared <- Reduce(`+`, lapply(0:25, both))

writeLines(markdown_table(rbind(
  measure("Drift, runs of 20", 0, 200, in_runs(20, drift(0.06))),
  measure("Drift, runs of 60", 0, 200, in_runs(60, drift(0.06))),
  measure("Half the drift, runs of 60", 0, 200, in_runs(60, drift(0.03))),
  measure(
    "Drift, 8 stimuli in runs of 30", 0, 200,
    in_runs(30, drift(0.06), stimuli = 8)
  ),
  measure(
    "Random walk, runs of 60", 0, 200,
    in_runs(60, function() cumsum(rnorm(240, 0, 0.04)))
  ),
  measure(
    "Steady and tuned, runs of 60", poisson_bits(tuned), 200,
    in_runs(60, function() 0, tuned)
  ),
  measure(
    "The same, interleaved", poisson_bits(tuned), 200,
    in_runs(1, function() 0, tuned)
  ),
  measure(
    "1 informative level of 10, 10 repeats", poisson_bits(steep) / 10, 40,
    in_strata(10, 1, 10, steep)
  ),
  measure(
    "20 informative levels, 5 repeats", poisson_bits(tuned), 40,
    in_strata(20, 20, 5, tuned)
  ),
  measure(
    "50 levels of 2 by 2, counts 4 and 8", poisson_bits(c(4, 8)), 40,
    in_strata(50, 50, 2, c(4, 8))
  ),
  measure("The same, a perfect code", 1, 10, in_strata(50, 50, 2, c(2, 40))),
  measure("20 silent levels, 5 repeats", 0, 40, in_strata(20, 0, 5, tuned)),
  measure(
    "Given an irrelevant count, 64 trials", poisson_bits(graded), 100,
    given_noise(graded, function(n) rpois(n, 20), 64)
  ),
  measure(
    "Given an irrelevant time, 400 trials", poisson_bits(c(3, 12)), 40,
    given_noise(c(3, 12), function(n) round(rnorm(n, 0.4, 0.1), 2), 400)
  ),
  measure("Given a peaked confound, 60 trials", 0, 200, given_peak(60)),
  measure("The same, 150 trials", 0, 200, given_peak(150)),
  measure(
    "Counts of 10 that share 3, given 7 stimuli",
    sum(shared * log2(shared / outer(rowSums(shared), colSums(shared)))), 30,
    function() {
      common <- rpois(420, 3)
      bbmi(common + rpois(420, 7) ~ I(common + rpois(420, 7)) | seven)
    }
  ),
  measure(
    "Place field, 500 trials", poisson_bits(field(ppoints(1000))), 40,
    in_field(15)
  ),
  measure(
    "The same, to 3 decimals", poisson_bits(field(ppoints(1000))), 40,
    in_field(3)
  ),
  measure("Pair, 160 trials", poisson_bits(steep, rev(tuned)), 100, function() {
    s <- rep(1:4, 40)
    bbmi(cbind(rpois(160, steep[s]), rpois(160, rev(tuned)[s])), s)
  }),
  measure("Fading counts, order ABBA", 0, 200, in_time(fading, mirrored)),
  measure("Drift, gliding stimulus", 0, 40, in_time(drifting, gliding)),
  measure("Bursts, gliding stimulus", 0, 40, in_time(bursting, gliding)),
  measure("Bleaching, gliding stimulus", 0, 40, in_time(bleaching, gliding))
)))
