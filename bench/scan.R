# The speed of bbmi_scan(), and its checks on a large recording.
# Run from the repository's root: Rscript bench/scan.R SPIKES TRIALS
# The two files are read by read_spikes(), and have the label `stimulus` and
# times from -0.5 to 0.5 s.
library(infobound)
source("bench/timing.R")
describe_machine()
paths <- commandArgs(trailingOnly = TRUE)
recording <- read_spikes(paths[1], paths[2])
set.seed(1)

#' Scan in 50 ms windows every 10 ms
#'
#' @param x A `spike_trials` object.
#' @param permutations,threads Whole numbers.
#' @param ... Further arguments to `bbmi_scan()`.
scan <- function(x, permutations, threads = 1, ...) {
  bbmi_scan(
    x,
    width = 0.05, step = 0.01, permutations = permutations, threads = threads,
    ...
  )
}

# The loop that a lab would write, on the same units and windows. It is timed
# with the binning inside the loop, and with it done once for each window.
some <- recording[round(seq(1, nrow(recording$units), length.out = 16))]
cells <- unlist(recursive = FALSE, lapply(seq(-0.5, 0.4, 0.1), function(start) {
  counts <- spike_counts(some, start + c(0, 0.05))
  split(counts, counts$unit, drop = TRUE)
}))
binned <- lapply(cells, function(cell) infotheo::discretize(cell$count))
seconds <- time_in_turn(
  loop = function() {
    for (cell in cells) {
      infotheo::mutinformation(
        infotheo::discretize(cell$count), sample(cell$stimulus)
      )
    }
  },
  hoisted = function() {
    for (k in seq_along(cells)) {
      infotheo::mutinformation(binned[[k]], sample(cells[[k]]$stimulus))
    }
  },
  one = function() scan(some, 1000), two = function() scan(some, 1000, 2)
)
each <- 1e6 * seconds / rep(c(length(cells), 16 * 96 * 1000), each = 2)
cat(sprintf(
  "A permutation of one window: %.2f us, estimates included\n%s%s%s",
  each[["one"]],
  sprintf("R loop: %.0f us, ratio %.0f\n", each[1], each[1] / each[3]),
  sprintf("Binned once: %.0f us, ratio %.0f\n", each[2], each[2] / each[3]),
  sprintf("Two threads against one: %.2f\n", each[["one"]] / each[["two"]])
))

#' The median CPU seconds of three runs
#'
#' @param job Function of no arguments.
cpu_seconds <- function(job) {
  stats::median(replicate(3, sum(system.time(job())[1:2])))
}

cat("The whole recording: CPU seconds on one thread, and shares found at 5%\n")
whole <- scan(recording, 1000)
found <- function(p) mean(p <= 0.05, na.rm = TRUE)
after <- whole$start >= 0.08
print(digits = 3, c(
  seconds = cpu_seconds(function() scan(recording, 1000)),
  before_stimulus = found(whole$p_value[whole$end <= 0]),
  after_80_ms = found(whole$p_value[after]),
  adjusted = found(whole$p_adjusted[after])
))

cat("64 channels, 300 samples and 200 trials: CPU seconds on one thread\n")
signals <- vapply(c(two_stimuli = 2, four_stimuli = 4), function(stimuli) {
  y <- factor(sample(rep(seq_len(stimuli), 200 / stimuli)))
  values <- array(rnorm(200 * 300 * 64), c(200, 300, 64))
  values[, 101:150, ] <- values[, 101:150, ] + 0.5 * (y == 1)
  x <- signal_trials(values, data.frame(stimulus = y), sample_rate = 100)
  cpu_seconds(function() bbmi_scan(x, permutations = 1000, threads = 1))
}, 0)
print(signals, digits = 3)

#' A Gaussian copula's information about two equal classes, for every column
#' under every permutation, from one matrix product
#'
#' @param values Numeric matrix of trials by cells.
#' @param y Vector of -1 and 1.
copula_by_product <- function(values, y) {
  n <- length(y)
  scores <- scale(qnorm(apply(values, 2, rank) / (n + 1)))
  labels <- cbind(y, replicate(1000, sample(y)))
  bits <- -log2(1 - crossprod(labels, scores)^2 / (n * (n - 1))) / 2
  largest <- apply(bits, 1, max)
  cbind(bits[1, ], vapply(bits[1, ], function(own) mean(largest >= own), 0))
}
values <- matrix(rnorm(200 * 300 * 64), 200)
copula <- cpu_seconds(function() copula_by_product(values, rep(c(-1, 1), 100)))
cat(sprintf(
  "The copula: %.2f s, and the scan takes %.1f times as long\n",
  copula, signals[["two_stimuli"]] / copula
))

#' Seconds, and the rise in peak memory, of a scan of simulated units (Linux)
#'
#' @param units,rate,permutations Numbers; the rate is in spikes/s.
growth <- function(units, rate, permutations) {
  spikes <- units * 420 * rate
  x <- spike_trials(
    data.frame(
      unit = sample(units, spikes, TRUE), trial = sample(420, spikes, TRUE),
      time = runif(spikes, -0.5, 0.5)
    ),
    data.frame(trial = 1:420, stimulus = 1:7, t_start = -0.5, t_stop = 0.5)
  )
  # A new process, so that earlier peaks do not hide this one.
  measured <- callr::r(function(x, permutations) {
    megabytes <- function(field) {
      line <- grep(field, readLines("/proc/self/status"), value = TRUE)
      as.numeric(gsub("[^0-9]", "", line)) / 1024
    }
    infobound::bbmi_scan(x[1], width = 0.5)
    before <- megabytes("VmRSS")
    seconds <- system.time(infobound::bbmi_scan(
      x,
      width = 0.05, step = 0.01, permutations = permutations, threads = 1
    ))[["elapsed"]]
    c(seconds = seconds, extra_mb = megabytes("VmHWM") - before)
  }, list(x, permutations))
  data.frame(
    units, rate, permutations,
    input_mb = as.numeric(object.size(x)) / 2^20, t(measured)
  )
}
print(digits = 2, row.names = FALSE, rbind(
  growth(10, 10, 1000), growth(100, 10, 1000), growth(10, 100, 1000),
  growth(10, 10, 10000)
))
