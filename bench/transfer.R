# mi_transfer() on simulations with known answers.
#   Rscript bench/transfer.R transfer [repeats]
library(infobound)
source("tests/testthat/helper-pairs.R")
options(infobound.threads = 1, width = 120, cli.progress_show_after = Inf)
arguments <- commandArgs(TRUE)
repeats <- if (arguments[1] != "it") as.integer(c(arguments[-1], 30)[1])
set.seed(2)

if (arguments[1] == "transfer") {
  y <- rep(1:3, 30)
  poisson_units <- function(rate) {
    lapply(c(a = 1, b = 2), \(k) array(rpois(3600, rate()), c(90, 40)))
  }
  cases <- list(
    connected = \() connected_units(90, 40, 2),
    sparse_connected = \() connected_units(90, 40, 2, 0.03, 0.02, 0.4),
    shared_stimulus = \() stimulus_driven_units(y),
    shared_drift = \() poisson_units(\() 0.3 + 0.2 * sin(1:90 / 15)),
    own_gains = \() poisson_units(\() rgamma(90, 2, 6))
  )
  truth <- c(connection_bits(), connection_bits(0.03, 0.02, 0.4), 0, 0, 0)
  found <- do.call(rbind, lapply(cases, function(draw) {
    rowMeans(replicate(repeats, {
      fit <- mi_transfer(
        binned_recording(draw(), y, 0.01), "a", "b", 0.01, 1:3 / 100,
        permutations = 99
      )
      c(
        estimate = fit$estimate[2], sd = fit$sd[2],
        right_lag = summary(fit)$lag == 0.02,
        rejected = min(fit$p_adjusted) <= 0.05,
        by_bayes_factor = max(fit$log_bf) > log(3 / 0.05)
      )
    }))
  }))
  print(round(cbind(truth, found), 4))
}
