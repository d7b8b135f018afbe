# mi_transfer() on simulations with known answers. From the repository's root:
#   Rscript bench/transfer.R [runs] [pattern of cases]
library(infobound)
source("bench/accuracy-tables.R")
source("tests/testthat/helper-pairs.R")
source("tests/testthat/helper-transfer.R")
options(infobound.threads = 1, cli.progress_show_after = Inf)
given <- commandArgs(trailingOnly = TRUE)
runs <- as.integer(c(given, 40)[1])
set.seed(2)
source("bench/transfer-cases.R")
if (length(given) > 1) cases <- cases[grep(given[2], names(cases))]

#' One run of a case
#'
#' @param case List from one of `cases`.
run_case <- function(case) {
  # nolint start: object_usage_linter.
  record <- if (is.null(case$signals)) counts_recording else samples_recording
  x <- record(case$units, stimulus)
  # nolint end
  fit <- mi_transfer(x, NULL, NULL, 0.01, 1:3 / 100, permutations = 99)
  found <- fit$p_value <= 0.05
  c(
    truth = case$truth, estimate = fit$estimate[2],
    error = (fit$estimate[2] - case$truth)^2, sd = fit$sd[2],
    covered = fit$conf_low[2] <= case$truth && case$truth <= fit$conf_high[2],
    found = found[2], beside = mean(found[c(1, 3)]), back = mean(found[4:6])
  )
}

means <- t(vapply(cases, function(draw) {
  rowMeans(replicate(runs, run_case(draw())))
}, double(8)))
means[, "error"] <- sqrt(means[, "error"])
table <- data.frame(
  names(cases), array(sprintf("%.4f", means[, 1:4]), c(length(cases), 4)),
  round(100 * means[, 5:8, drop = FALSE])
)
names(table) <- c(
  "Units", "Truth", "Estimate", "RMSE", "`sd`", "Covered", "Found",
  "Other lags", "Backwards"
)
writeLines(markdown_table(table))
