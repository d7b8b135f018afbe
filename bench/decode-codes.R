# The decoder's accuracy: measured stimuli against Poisson naive Bayes, and the
# choice between the linear and kernel decoders.
# From the repository's root: Rscript bench/decode-codes.R [runs]
library(infobound)
source("bench/accuracy-tables.R")
source("bench/decode-cases.R")
options(infobound.threads = 1, cli.progress_show_after = Inf)
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 10)[1])

#' Print a row for each case, which summarises its runs
#'
#' @param cases Named list of functions that simulate.
#' @param measure Function of a case, which gives a numeric vector.
#' @param summarise Function of a matrix of those by runs.
#' @param times Whole number of runs.
report <- function(cases, measure, summarise, times = runs) {
  rows <- lapply(cases, function(simulate) {
    summarise(sapply(1000 + seq_len(times), function(seed) {
      set.seed(seed)
      case <- simulate()
      measure(case)
    }))
  })
  rows <- data.frame(Case = names(cases), do.call(rbind, rows))
  writeLines(c(markdown_table(rows), "")) # nolint: object_usage_linter.
}

report(list(
  "Heading, 30 units, 300 trials" = \() heading(300),
  "Heading, 30 units, 2,000 trials" = \() heading(2000),
  "Heading that turns slowly, low rates" = \() heading(3500, 30, 1, turn = 20),
  "Heading with a shared gain" = \() heading(600, gain = 0.5),
  "Track, 40 units" = \() track(2000),
  "Track with waits at its ends" = \() track(2000, waits = TRUE),
  "Track, bursts of 3" = \() track(1000, burst = 3),
  "Arena, 60 units" = \() arena(1500)
), function(case) {
  y <- if (is.null(case$period)) continuous(case$y) else circular(case$y)
  fit <- mi_decode(case$x, y)
  bins <- if (ncol(y) == 1) c(12, 24, 36, 60, 100) else c(8, 12, 20)
  c(fit$estimate, fit$error, vapply(bins, function(own) {
    naive_bayes_error(case, fit$trials$fold, own) # nolint
  }, 0))
}, function(found) {
  means <- rowMeans(found)
  best <- 2 + which.min(means[-(1:2)])
  round(c(
    Bits = means[1], Error = means[2], Bayes = means[best],
    Wins = sum(found[2, ] <= found[best, ])
  ), 2)
})

report(list(
  "One pair at 0.9 or -0.9, alone" = \() correlated(400, 2),
  "The same among 20 units" = \() correlated(400, 20),
  "The same among 60 units" = \() correlated(400, 60),
  "The same among 100 units" = \() correlated(400, 100),
  "The same, where 10 others always correlate" =
    \() correlated(400, 100, steady = 10),
  "Ten pairs at 0.4 or -0.4" = \() correlated(400, 20, 10, 0.4),
  "A pair of Poisson units among 10" = \() correlated(400, 10, 1, 0.95, TRUE),
  "The same among 100" = \() correlated(400, 100, 1, 0.95, TRUE),
  "Rates: 5 units, 30 trials" = \() rate_code(30, 5, 2, 0.3),
  "Rates: 20 units, 80 trials, strong" = \() rate_code(80, 20, 4, 0.5),
  "Rates: 50 units, shared gain" = \() rate_code(400, 50, 8, 0.15, gain = 0.2),
  "Rates: 3 of 100 units tuned" = \() rate_code(200, 100, 4, 0.5, tuned = 3),
  "No code: 10 units, 60 trials" = \() rate_code(60, 10, 2, 0)
), function(case) {
  vapply(c(Linear = "linear", Auto = "auto", Kernel = "kernel"), function(own) {
    set.seed(1)
    mi_decode(case$x, case$y, decoder = own)$estimate
  }, 0)
}, \(found) round(rowMeans(found), 3), 2 * runs)
