# mi_pairs() on simulations with known answers.
#   Rscript bench/pairs.R pairs [repeats]
#   Rscript bench/pairs.R it DATA_FOLDER
library(infobound)
source("tests/testthat/helper-pairs.R")
options(infobound.threads = 1, width = 120, cli.progress_show_after = Inf)
arguments <- commandArgs(TRUE)
repeats <- if (arguments[1] != "it") as.integer(c(arguments[-1], 30)[1])
set.seed(2)

#' Information in bits by a Gaussian copula, with its correction for bias
#'
#' @param counts List of numeric vectors.
#' @param y Integer vector of stimuli.
copula_bits <- function(counts, y) {
  scores <- vapply(counts, function(own) {
    qnorm(rank(own, ties.method = "random") / (length(y) + 1))
  }, as.double(y))
  entropy <- function(rows) {
    n <- length(rows)
    squares <- (n - 1) * cov(scores[rows, ])
    (log(det(squares)) - sum(digamma((n - 1:2) / 2))) / 2
  }
  within <- vapply(split(seq_along(y), y), entropy, 0)
  (entropy(seq_along(y)) - sum(proportions(table(y)) * within)) / log(2)
}

#' Errors of the joint information and of synergy
#'
#' @param model List from `poisson_pair()`.
#' @param y Integer vector of stimuli.
pair_errors <- function(model, y) {
  draws <- replicate(repeats, model$draw(y), simplify = FALSE)
  units <- unlist(draws, recursive = FALSE)
  names(units) <- paste0("u", seq_along(units))
  fit <- mi_pairs(
    binned_recording(units, y), "stimulus", c(0, 1),
    matrix(names(units), ncol = 2, byrow = TRUE)
  )
  truth <- model$truth[["joint"]]
  off <- fit$synergy - sum(model$truth * c(-1, -1, 1))
  rms <- function(values) sqrt(mean(values^2))
  data.frame(
    truth,
    bias = mean(fit$joint) - truth, rmse = rms(fit$joint - truth),
    copula = rms(vapply(draws, copula_bits, 0, y) - truth),
    synergy_rmse = rms(off), synergy_sd = rms(fit$synergy_sd),
    covered = mean(abs(off) <= qnorm(0.975) * fit$synergy_sd + 1e-9)
  )
}

if (arguments[1] == "pairs") {
  models <- list(
    untuned = poisson_pair(rep(5, 4), rep(2, 4)),
    one_tuned = poisson_pair(c(1, 3, 5, 9), rep(4, 4)),
    alike = poisson_pair(c(2, 4, 7, 11), c(1, 2, 5, 8)),
    crossed = poisson_pair(c(3, 3, 9, 9), c(1, 6, 1, 6)),
    sparse = poisson_pair(c(0.1, 0.3, 0.8, 2), c(1, 0.1, 0.4, 1.5)),
    correlated = poisson_pair(1:4, c(5, 3, 2, 1), rep(4, 4))
  )
  cells <- expand.grid(trials = c(20, 80), model = names(models))
  errors <- do.call(rbind, Map(function(model, trials) {
    pair_errors(models[[model]], sample(rep(1:4, trials)))
  }, cells$model, cells$trials))
  print(cbind(cells, round(errors, 3)))
  print(round(colMeans(errors), 3))
}

if (arguments[1] == "it") {
  files <- paste0("it_objects_", c("spikes", "trials"), ".csv.gz")
  files <- file.path(arguments[2], files)
  x <- read_spikes(files[1], files[2])
  units <- head(x$units$unit, 20)
  print(system.time(pairs <- mi_pairs(x, "stimulus", c(0.1, 0.35), units)))
  print(pairs)
  print(summary(pairs))
}
cat("CPU seconds:", proc.time()[["user.self"]], "\n")
