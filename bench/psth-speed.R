# CPU time of bb_psth() and bb_latency(), on one thread.
# Usage: Rscript bench/psth-speed.R [LONGEST_SECONDS]
library(infobound)
source("bench/timing.R")
cells <- new.env()
source("bench/psth-cells.R", cells)
options(infobound.threads = 1, cli.progress_show_after = Inf)
arguments <- commandArgs(trailingOnly = TRUE)
describe_machine()

cases <- data.frame(
  shape = c(rep("step", 3), "flat", "step", "waves", "step"),
  seconds = rep(c(1, 3, 15), c(3, 3, 1)), trials = c(60, 10000, rep(60, 5)),
  step = rep(c(0.01, 0.001), c(2, 5))
)
cases <- cases[cases$seconds <= as.numeric(c(arguments, Inf)[1]), ]

#' The CPU milliseconds of both calls
#'
#' @param case Data frame: one row of `cases`.
time_calls <- function(case) {
  rate <- switch(case$shape,
    flat = cells$steady(20),
    step = cells$changed(cells$steady(10), 0.1, 0.4, 50),
    waves = function(t) 20 + 15 * sin(6 * t) * (t > 0)
  )
  withr::local_seed(1)
  x <- cells$simulate_cell(case$trials, rate, c(0, case$seconds) - 0.5)
  fit <- bb_psth(x, step = case$step)
  1000 * time_in_turn( # nolint: object_usage_linter.
    psth = function() bb_psth(x, step = case$step),
    latency = function() bb_latency(fit),
    rounds = 3, cpu = TRUE
  )
}

milliseconds <- sapply(split(cases, seq_len(nrow(cases))), time_calls)
print(cbind(cases, t(milliseconds)), digits = 2, row.names = FALSE)
