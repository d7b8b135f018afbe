# CPU time of mi_transfer() for a pair, on one thread, in a simulated session of
# 400 units. From the repository's root:
#   Rscript bench/transfer-speed.R [library of another version]
# The other version runs on a few pairs, in the same run.
given <- commandArgs(trailingOnly = TRUE)
is_other <- length(given) == 2
library(infobound, lib.loc = if (is_other) given[1])
options(infobound.threads = 1, cli.progress_show_after = Inf)

#' Units with lognormal rates and a gain that they share, under 8 stimuli
#'
#' @param units,trials Whole numbers.
#' @param seconds Number: the length of a trial.
session <- function(units, trials, seconds) {
  set.seed(1)
  gain <- exp(0.3 * rnorm(trials))
  rates <- exp(rnorm(400, log(5), 0.8))[seq_len(units)]
  spikes <- data.table::rbindlist(lapply(seq_len(units), function(unit) {
    trial <- rep(seq_len(trials), rpois(trials, rates[unit] * seconds * gain))
    list(unit = unit, trial = trial, time = runif(length(trial), 0, seconds))
  }))
  spike_trials(
    spikes, data.frame(trial = seq_len(trials), stimulus = factor(1:8)),
    span = c(0, seconds), keep_silence = TRUE
  )
}

#' Print the time that a pair takes
#'
#' @param name String.
#' @param x A recording.
#' @param from,to Vectors of units, or `NULL`.
#' @param ... Passed to `mi_transfer()`.
report <- function(name, x, from, to, ...) {
  force(x)
  time <- sum(system.time(fit <- mi_transfer(x, from, to, 0.01, ...))[1:2])
  pairs <- nrow(summary(fit))
  cat(sprintf(
    "%s, %s: %d pairs in %.1f s, %.2f ms each; %.1f%% have p <= 0.05\n",
    if (is_other) "Other" else "This", name, pairs, time, 1000 * time / pairs,
    100 * mean(fit$p_value <= 0.05)
  ))
}

some <- \(many, few) seq_len(if (is_other) few else many)
short <- session(400, 240, 0.4)
report("240 trials", short, some(400, 8), some(10, 8), permutations = 199)
report(
  "240 trials, 5 lags", short, some(100, 4), some(5, 4),
  lag = 1:5 / 100, permutations = 999
)
report(
  "an hour", session(48, 3600, 1), some(48, 4), some(10, 4),
  permutations = 199
)
if (length(given) == 1) {
  system2("Rscript", c("bench/transfer-speed.R", shQuote(given), "other"))
}
