# mi_pairs() on simulations with known answers, and its speed.
#   Rscript bench/pairs.R accuracy [repeats]
#   Rscript bench/pairs.R speed [LIBRARY_OF_ANOTHER_VERSION]
#   Rscript bench/pairs.R it DATA_FOLDER
library(infobound)
source("bench/accuracy-tables.R")
helpers <- new.env(parent = asNamespace("infobound"))
for (name in c("pairs", "redundancy")) {
  sys.source(paste0("tests/testthat/helper-", name, ".R"), helpers)
}
options(infobound.threads = 1, width = 120, cli.progress_show_after = Inf)
arguments <- commandArgs(TRUE)
set.seed(3)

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

#' Each amount's RMSE and, in brackets, the percentage that its interval covers
#'
#' @param model List from `poisson_pair()`.
#' @param y Integer vector of stimuli.
#' @param repeats Whole number of data sets.
pair_errors <- function(model, y, repeats) {
  draws <- replicate(repeats, model$draw(y), simplify = FALSE)
  units <- unlist(draws, recursive = FALSE)
  names(units) <- paste0("u", seq_along(units))
  fit <- mi_pairs(
    helpers$binned_recording(units, y), "stimulus", c(0, 1),
    matrix(names(units), ncol = 2, byrow = TRUE)
  )
  truth <- helpers$pair_truth(model)
  terms <- setdiff(names(truth), c("first", "second", "shuffled", "unique2"))
  off <- sweep(as.matrix(fit[terms]), 2, truth[terms])
  ends <- lapply(c("conf_low", "conf_high"), function(end) {
    columns <- sub("^joint_", "", paste0(terms, "_", end))
    sweep(as.matrix(fit[columns]), 2, truth[terms])
  })
  # The truths of the decomposition are themselves only this exact.
  held <- ends[[1]] <= 1e-4 & ends[[2]] >= -1e-4
  copula <- vapply(draws, copula_bits, 0, y) - truth[["joint"]]
  rbind(
    rmse = sqrt(colMeans(cbind(copula, off)^2)),
    covered = c(NA, 100 * colMeans(held))
  )
}

#' A session of Poisson units, half of them tuned, that share a gain by trial
#'
#' @param units,trials,stimuli Whole numbers.
#' @param run Whole number: above 1, the stimuli come in runs this long, and the
#'   units drift. With 0, the stimulus is measured and never repeats.
session <- function(units, trials, stimuli, run) {
  y <- rep_len(rep(seq_len(stimuli), each = max(run, 1)), trials)
  if (run == 1) y <- sample(y)
  if (run == 0) y <- runif(trials, 0, stimuli)
  gain <- rgamma(trials, 20, 20)
  counts <- lapply(seq_len(units), function(unit) {
    depth <- unit %% 2 * runif(1, 0.1, 1)
    tuning <- depth * cos(2 * pi * (y / stimuli + runif(1)))
    drift <- (run > 1) * cumsum(rnorm(trials, 0, 0.5 / sqrt(trials)))
    rpois(trials, gain * exp(rnorm(1, 1.5) + tuning + drift))
  })
  names(counts) <- paste0("u", seq_len(units))
  helpers$binned_recording(counts, if (run > 0) factor(y) else y)
}

sessions <- data.frame(
  units = c(200, 40, 30, 14, 22, 6), trials = c(200, 1000, 400, 600, 400, 400),
  stimuli = c(2, 8, 4, 20, 8, 8), run = c(1, 1, 1, 1, 10, 0)
)

#' CPU milliseconds a pair, for one of the `sessions`
#'
#' @param k Whole number: its row.
#' @param most Whole number: time this many pairs at random, and not all.
time_session <- function(k, most = NULL) {
  set.seed(k)
  x <- do.call(session, sessions[k, ])
  pairs <- t(combn(x$units$unit, 2))
  if (!is.null(most)) pairs <- head(pairs[sample(nrow(pairs)), ], most)
  time <- system.time(mi_pairs(x, "stimulus", 0:1, if (!is.null(most)) pairs))
  1000 * sum(time[1:2]) / nrow(pairs)
}

if (arguments[1] == "accuracy") {
  repeats <- as.integer(c(arguments[-1], 100)[1])
  models <- with(helpers, list(
    "Untuned" = poisson_pair(rep(5, 4), rep(2, 4)),
    "One tuned" = poisson_pair(c(1, 3, 5, 9), rep(4, 4)),
    "Tuned alike" = poisson_pair(c(2, 4, 7, 11), c(1, 2, 5, 8)),
    "Weak, alike" = poisson_pair(c(3, 4, 5, 6.5), c(4.5, 6, 7, 9)),
    "Crossed" = poisson_pair(c(3, 3, 9, 9), c(1, 6, 1, 6)),
    "Sparse" = poisson_pair(c(0.1, 0.3, 0.8, 2), c(1, 0.1, 0.4, 1.5)),
    "Correlated" = poisson_pair(1:4, c(5, 3, 2, 1), rep(4, 4)),
    "Correlated, alike" = poisson_pair(c(1, 2, 4, 8), c(1, 3, 5, 7), rep(4, 4)),
    "Correlation alone" = poisson_pair(6:3 * 2 - 5.5, 6:3 * 2 - 5.5, 0:3 * 2)
  ))
  settings <- expand.grid(Trials = c(20, 80), Pair = names(models))
  errors <- Map(function(model, trials) {
    pair_errors(models[[model]], sample(rep(1:4, trials)), repeats)
  }, settings$Pair, settings$Trials)
  errors <- c(errors, list(Reduce(`+`, errors) / length(errors)))
  shown <- t(vapply(errors, function(own) {
    sub(" (NA)", "", sprintf("%.3f (%.0f)", own[1, ], own[2, ]), fixed = TRUE)
  }, colnames(errors[[1]])))
  colnames(shown) <- colnames(errors[[1]])
  writeLines(markdown_table(data.frame(
    Pair = c(paste(settings$Pair), "Mean"), Trials = c(settings$Trials, ""),
    shown
  )))
}

# Another version is timed on a sample of the pairs, in a process of its own.
if (arguments[1] == "sample") cat(time_session(as.integer(arguments[2]), 150))
if (arguments[1] == "speed") {
  for (k in seq_len(nrow(sessions))) {
    row <- data.frame(sessions[k, ], ms = time_session(k))
    if (length(arguments) > 1) {
      row$other <- as.numeric(system2(
        file.path(R.home("bin"), "Rscript"), c("bench/pairs.R", "sample", k),
        stdout = TRUE, env = paste0("R_LIBS=", shQuote(arguments[2]))
      ))
      row$ratio <- row$other / row$ms
    }
    print(row, digits = 3)
  }
}

if (arguments[1] == "it") {
  files <- paste0("it_objects_", c("spikes", "trials"), ".csv.gz")
  files <- file.path(arguments[2], files)
  x <- read_spikes(files[1], files[2])
  print(system.time(pairs <- mi_pairs(x, "stimulus", c(0.1, 0.35))))
  print(pairs)
  print(summary(pairs))
}
