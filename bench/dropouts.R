# How often the readers mark trials as not recorded, in simulated units that
# were and were not lost. Run from the repository's root.
library(infobound)
source(file.path("tests", "testthat", "helper-spike-files.R"))
set.seed(1)

steady <- function(rate, from = 0, to = 0) {
  function(time, ...) rate * (time < from | time >= to)
}
wandering <- function(time, ...) {
  keep <- exp(-0.02 / 50)
  steps <- stats::rnorm(length(time), 0, sqrt(1 - keep^2))
  5 * exp(2 * stats::filter(steps, keep, "recursive", init = stats::rnorm(1)))
}
switching <- function(dwell) {
  function(time, ...) 40 * cumsum(stats::runif(time) < 0.02 / dwell) %% 2
}
scattered <- function(rate) function(time, ...) rate * (time + 1) %/% 2 %% 2

settings <- list(
  "Steady, 20 spikes/s" = steady(20),
  "Sparse, 0.05 spikes/s" = steady(0.05),
  "Log rate wanders, sd 2" = wandering,
  "Silenced by one stimulus" = function(time, shown, on) 80 * (shown != 2),
  "On and off for 3 s" = switching(3),
  "On and off for 10 s" = switching(10),
  "On and off for 30 s" = switching(30),
  "Lost: last 100 trials, 20 spikes/s" = steady(20, 200.5, Inf),
  "Lost: last 100 trials, 0.5 spikes/s" = steady(0.5, 200.5, Inf),
  "Lost: 25 trials, 5 spikes/s" = steady(5, 110.5, 160.5),
  "Lost: every other trial, 40 spikes/s" = scattered(40),
  "Lost: every other trial, 10 spikes/s" = scattered(10)
)
results <- vapply(settings, function(rate) {
  lost <- replicate(50, {
    stimulus <- sample(rep(1:4, 50))
    spikes <- session_spikes(stimulus, rate)
    vapply(c(FALSE, TRUE), function(by_trial) {
      x <- suppressWarnings(suppressMessages(
        session_recording(spikes, stimulus, by_trial)
      ))
      200 - nrow(spike_counts(x, c(0, 1)))
    }, 0)
  })
  c(marked = rowMeans(lost > 0), trials = rowMeans(lost))
}, numeric(4))
print(t(results), digits = 3)
