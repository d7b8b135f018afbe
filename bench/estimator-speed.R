# The speed of the default estimator, alone and in a scan of latencies.
# Run from the repository's root: Rscript bench/estimator-speed.R
library(infobound)
source("bench/timing.R")
source("bench/accuracy-settings.R")
options(infobound.threads = 1)
describe_machine()

milliseconds <- sapply(neuron_settings(), function(setting) {
  sets <- lapply(1:20, draw_data_set, setting = setting)
  50 * time_in_turn(
    bbmi = function() for (set in sets) bbmi(set$x, set$y),
    mpmi = function() {
      suppressWarnings(for (set in sets) mpmi::mmi.pw(set$x, set$y))
    },
    rounds = 3, at_least = 0.05, cpu = TRUE
  )
})
means <- rowMeans(milliseconds)
cat(sprintf(
  "45 settings: %.2f ms against mpmi's %.2f, ratio %.2f (median %.2f)\n\n",
  means[1], means[2], means[1] / means[2],
  median(milliseconds[1, ] / milliseconds[2, ])
))

#' Milliseconds for each unit and window of a scan of latencies
#'
#' Units fire at 20 spikes/s, and add three spikes at a latency that depends on
#' the stimulus.
#'
#' @param permutations,stimuli Whole numbers.
#' @param tick Number: the clock's resolution, in seconds.
time_scan <- function(permutations, stimuli, tick) {
  set.seed(1)
  trials <- data.frame(
    trial = 1:2000, stimulus = factor(sample(rep_len(seq_len(stimuli), 2000))),
    t_start = -0.5, t_stop = 0.5
  )
  spikes <- do.call(rbind, lapply(1:6, function(unit) {
    steady <- rep(1:2000, rpois(2000, 20))
    evoked <- rep(1:2000, rpois(2000, 3))
    onset <- 0.05 + 0.08 * as.integer(trials$stimulus[evoked]) / stimuli
    time <- c(runif(steady, -0.5, 0.5), onset + rexp(onset, 1 / 0.03))
    data.frame(unit, trial = c(steady, evoked), time = time %/% tick * tick)
  }))
  spikes <- unique(spikes[abs(spikes$time) < 0.5, ])
  x <- spike_trials(spikes, trials)
  scan <- function() {
    bbmi_scan(x, width = 0.1, response = "latency", permutations = permutations)
  }
  min(replicate(3, sum(system.time(scan())[1:2]))) * 1000 / 60
}

cases <- data.frame(
  stimuli = c(2, 8, 8, 32, 8), tick = c(1, 1, 30, 1, 1) / 30000,
  permutations = c(0, 0, 0, 0, 200)
)
cases$milliseconds <- do.call(mapply, c(time_scan, cases))
print(cases, digits = 3)
