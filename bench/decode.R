# The speed of the decoder, against NeuroDecodeR and as its input grows.
# Run from the repository's root: Rscript bench/decode.R SPIKES TRIALS [LIBRARY]
# The files are as for bench/scan.R. LIBRARY holds another version.
library(infobound)
source("bench/timing.R")
describe_machine()
paths <- commandArgs(trailingOnly = TRUE)
recording <- read_spikes(paths[1], paths[2])
options(infobound.threads = 1, cli.progress_show_after = Inf)
set.seed(1)

#' The least processor time of a job, in seconds, and its result
#'
#' @param job Function of no arguments.
#' @param rounds Whole number of timings.
timed <- function(job, rounds = 3) {
  result <- NULL
  seconds <- replicate(rounds, sum(system.time(result <<- job())[1:2]))
  list(seconds = min(seconds), result = result)
}

# NeuroDecodeR is handed its counts; infobound's time includes making them.
starts <- seq(-500, 400, 50)
counts <- lapply(starts, \(at) spike_counts(recording, (at + c(0, 100)) / 1000))
binned <- data.frame(
  siteID = match(counts[[1]]$unit, unique(counts[[1]]$unit)),
  labels.stimulus = counts[[1]]$stimulus
)
windows <- paste0("time.", starts, "_", starts + 100)
binned[windows] <- lapply(counts, `[[`, "count")
class(binned) <- c("binned_data", "data.frame")

#' One resampling by NeuroDecodeR's usual pipeline, and its accuracy by window
#'
#' @param folds Whole number.
#' @param generalise Flag: test every window's classifier in every window?
peer <- function(folds, generalise) {
  fewest <- min(table(binned$siteID, binned$labels.stimulus))
  trials <- suppressMessages(NeuroDecodeR::ds_basic(
    binned, "stimulus", folds,
    num_label_repeats_per_cv_split = fewest %/% folds
  ))
  validator <- NeuroDecodeR::cv_standard(
    datasource = trials, classifier = NeuroDecodeR::cl_max_correlation(),
    feature_preprocessors = list(NeuroDecodeR::fp_zscore()),
    result_metrics = list(
      NeuroDecodeR::rm_main_results(include_norm_rank_results = FALSE)
    ),
    num_resample_runs = 1, run_TCD = generalise, num_parallel_cores = 0
  )
  capture.output(results <- NeuroDecodeR::run_decoding(validator))
  results <- results$rm_main_results
  results <- results[results$train_time == results$test_time, ]
  results$zero_one_loss[match(windows, results$test_time)]
}

# NeuroDecodeR draws each unit's trials by itself, as if it was recorded alone.
alone <- recording
alone$trials$session <- alone$units$session <- NULL
print(digits = 3, row.names = FALSE, do.call(rbind, lapply(0:1 > 0, \(all) {
  ours <- function(x) {
    scan <- mi_decode_scan(
      x,
      width = 0.1, step = 0.05, generalise = all, decoder = "linear"
    )
    if (all) scan$accuracy[scan$train_end == scan$end] else scan$accuracy
  }
  runs <- list(
    peer = timed(\() peer(10, all), 1), alone = timed(\() ours(alone)),
    sessions = timed(\() ours(recording))
  )
  seconds <- vapply(runs, `[[`, 0, "seconds")
  data.frame(
    decoder = names(runs), generalise = all, seconds,
    ratio = seconds[1] / seconds,
    accuracy = vapply(runs, \(run) mean(run$result[starts >= 100]), 0)
  )
})))

# What the default choice of decoder adds to that.
print(digits = 3, sapply(c(linear = "linear", auto = "auto"), function(own) {
  run <- timed(function() {
    set.seed(1)
    mi_decode_scan(recording, width = 0.1, step = 0.05, decoder = own)
  }, 2)
  c(seconds = run$seconds, bits = mean(run$result$estimate[starts >= 100]))
}))

#' Seconds, bits and the rise in peak memory of a decoding (Linux)
#'
#' @param units,trials Whole numbers.
#' @param library String: where infobound is, or `NULL`.
growth <- function(units, trials, library = NULL) {
  # A new process, so that earlier peaks do not hide this one.
  measured <- callr::r(function(units, trials) {
    megabytes <- function(field) {
      line <- grep(field, readLines("/proc/self/status"), value = TRUE)
      as.numeric(gsub("[^0-9]", "", line)) / 1024
    }
    options(infobound.threads = 1)
    set.seed(1)
    y <- rep_len(1:8, trials)
    gain <- rnorm(trials, sd = 0.2)
    x <- replicate(units, rpois(trials, 3 * exp(rnorm(8, sd = 0.05)[y] + gain)))
    infobound::mi_decode(x[1:80, 1:2], y[1:80])
    before <- megabytes("VmRSS")
    seconds <- sum(system.time(fit <- infobound::mi_decode(x, y))[1:2])
    c(seconds = seconds, bits = fit$estimate, mb = megabytes("VmHWM") - before)
  }, list(units, trials), libpath = c(library, .libPaths()))
  data.frame(units, trials, release = !is.null(library), t(measured))
}
print(digits = 3, row.names = FALSE, rbind(
  if (!is.na(paths[3])) growth(500, 2000, paths[3]),
  growth(500, 400), growth(5000, 400), growth(500, 2000), growth(5000, 2000),
  growth(500, 20000)
))
