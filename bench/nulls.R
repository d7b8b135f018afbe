# False alarms of every test under every kind of null.
# From the repository's root: Rscript bench/nulls.R [runs] [pattern of tests]
library(infobound)
source("bench/accuracy-tables.R")
source("bench/nulls-cases.R")
options(infobound.threads = 1, cli.progress_show_after = Inf)
given <- commandArgs(trailingOnly = TRUE)
runs <- as.integer(c(given, 100)[1])
if (length(given) > 1) tests <- tests[grep(given[2], names(tests))]

#' One run's share of false alarms in each test
#'
#' It is `NA` for a test that refuses the data or gives no p-value.
#'
#' @param seed Whole number.
#' @param null List from `null_of()`.
alarms <- function(seed, null) {
  set.seed(seed)
  suppressWarnings(suppressMessages({
    # nolint start: object_usage_linter.
    plain <- experiment(null)
    tuned <- experiment(null, 0.4)
    vapply(tests, function(test) {
      raised <- tryCatch(test(plain, tuned), infobound_error = \(error) NA)
      if (all(is.na(raised))) NA else mean(raised %in% TRUE)
    }, 0)
    # nolint end
  }))
}

found <- lapply(nulls, function(null) {
  do.call(rbind, parallel::mclapply(seq_len(runs), alarms, null, mc.cores = 2))
})
shares <- do.call(rbind, lapply(found, colSums, na.rm = TRUE)) / runs
declined <- do.call(rbind, lapply(found, function(each) colSums(is.na(each))))
# Bold marks a share above 10% by more than two standard errors.
too_many <- shares > 0.1 + 2 * sqrt(0.1 * 0.9 / runs)
shown <- ifelse(
  too_many, sprintf("**%.0f**", 100 * shares), round(100 * shares)
)
# A dash marks a test that never answered, which is no proof of its level.
shown[declined == runs] <- "-"
writeLines(markdown_table(
  data.frame(Null = names(nulls), shown, check.names = FALSE)
))
at <- which(declined > 0, arr.ind = TRUE)
writeLines(sprintf(
  "No answer in %d runs: %s, under %s",
  declined[at], names(tests)[at[, 2]], names(nulls)[at[, 1]]
))
