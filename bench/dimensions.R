# im_dimensions() and mi_capacity() against known truths, and their speed, on
# one thread. Run from the package's root:
#
#   Rscript bench/dimensions.R [neurons] [hidden] [speed] [capacity]
library(infobound)
source("bench/timing.R")
source("bench/calls-peers.R")
source("tests/testthat/helper-im-dimensions.R")

parts <- commandArgs(trailingOnly = TRUE)
if (length(parts) == 0) parts <- c("neurons", "hidden", "speed", "capacity")
options(infobound.threads = 1, cli.progress_show_after = Inf, width = 120)
describe_machine()
core <- asNamespace("infobound")

#' Fit a model neuron, and compare with its truth and the classical filters
#'
#' @param stimulus,cell Strings: their kinds.
fit_cell <- function(stimulus, cell) {
  x <- im_model_stimuli(stimulus, 20000, 64)
  model <- im_model_cell(cell, x)
  counts <- rpois(nrow(x), model$rate)
  k <- ncol(model$filters)
  fit <- im_dimensions(x, counts, k)
  classical <- oracle_spike_triggered(x, counts, k)
  c(
    overlap = im_overlap(t(fit$W), model$filters),
    mean = if (k == 1) im_overlap(classical$mean, model$filters) else NA,
    covariance = im_overlap(classical$covariance, model$filters),
    estimate = fit$estimate, truth = oracle_poisson_information(model$rate)
  )
}

#' The estimate's share of the information, for a filter that is hard to see
#'
#' @param tuning Function that gives the mean count at each projection.
#' @param d Whole number of inputs.
share_found <- function(tuning, d) {
  x <- im_model_stimuli("white", 6000, d)
  rate <- tuning(x[, 1])
  im_dimensions(x, rpois(6000, rate))$estimate /
    oracle_poisson_information(rate)
}

#' Race one search against optim(), from the same start to a like value
#'
#' @param cell String: its kind.
#' @param n Whole number of samples.
race_search <- function(cell, n) {
  x <- im_model_stimuli("lognormal", n, 64)
  model <- im_model_cell(cell, x)
  counts <- rpois(n, model$rate)
  k <- ncol(model$filters)
  run <- core$im_run()
  stimuli <- core$im_stimuli(core$im_white_space(x, k, run), counts)
  classical <- oracle_spike_triggered(stimuli$white, counts, k)
  start <- qr.Q(qr(classical[[k]]))
  ridge <- 32 / n
  value <- numeric()
  last <- list()
  at <- function(free) {
    if (!identical(free, last$free)) {
      found <- oracle_im_projection(stimuli, matrix(free, 64), 12, ridge)
      last <<- c(found, list(free = free))
    }
    last
  }
  seconds <- time_in_turn(
    optim = function() {
      value["optim"] <<- optim(
        c(start), \(free) at(free)$value, \(free) at(free)$gradient,
        method = "L-BFGS-B",
        control = list(fnscale = -1, factr = 0.02 / n / .Machine$double.eps)
      )$value
    },
    search = function() {
      found <- core$im_core(
        run, core$cpp_im_project, stimuli, start, 12, ridge, 200
      )
      value["search"] <<- max(found$trace)
    },
    call = function() im_dimensions(x, counts, k),
    rounds = if (n > 20000) 1 else 3, cpu = TRUE
  )
  c(n = n, seconds, speedup = seconds[[1]] / seconds[[2]], nats = value)
}

#' The errors of mi_capacity() for one model neuron
#'
#' @param rates Numeric vector: the mean count for each stimulus.
#' @param trials Whole numbers: the trials of each stimulus.
#' @param size Number: that of negative binomial counts; by default, Poisson.
try_channel <- function(rates, trials = 20, size = 1e8) {
  chances <- outer(0:150, rates, \(y, mu) dnbinom(y, size, mu = mu))
  truth <- plain_capacity(chances)
  shown <- factor(rep(seq_along(rates), rep_len(trials, length(rates))))
  runs <- replicate(100, {
    stimulus <- sample(shown)
    counts <- rnbinom(length(stimulus), size, mu = rates[stimulus])
    fit <- mi_capacity(bbmi(counts, stimulus))
    c(
      fit$estimate, fit$sd, plain_capacity(table(counts, stimulus)),
      fit$conf_int[1] <= truth + 1e-9 && truth <= fit$conf_int[2] + 1e-9
    )
  })
  c(
    truth = truth, mean = mean(runs[1, ]),
    rmse = sqrt(mean((runs[1, ] - truth)^2)), sd = mean(runs[2, ]),
    covered = mean(runs[4, ]), plug_in = mean(runs[3, ])
  )
}

if ("neurons" %in% parts) {
  set.seed(1)
  grid <- expand.grid(
    stimulus = c("white", "lognormal", "mixed"),
    cell = c("simple", "complex", "untuned"), stringsAsFactors = FALSE
  )
  print(cbind(grid, round(t(mapply(function(stimulus, cell) {
    rowMeans(replicate(3, fit_cell(stimulus, cell)))
  }, grid$stimulus, grid$cell, USE.NAMES = FALSE)), 4)))
}

if ("hidden" %in% parts) {
  set.seed(4)
  tunings <- list(
    peaks = \(z) 3 * exp(-(abs(z) - 1.03)^2 / 0.1), wave = \(z) 1 + cos(3 * z)
  )
  print(round(sapply(c(`8` = 8, `16` = 16, `32` = 32), function(d) {
    vapply(tunings, \(tuning) mean(replicate(5, share_found(tuning, d))), 0)
  }), 2))
}

if ("speed" %in% parts) {
  set.seed(2)
  cells <- rep(c("simple", "complex"), 2)
  print(t(mapply(race_search, cells, rep(c(2e4, 2e5), each = 2))), digits = 5)
}

if ("capacity" %in% parts) {
  set.seed(3)
  print(round(rbind(
    untuned = try_channel(rep(5, 8)),
    weak = try_channel(seq(4, 6, length.out = 8)),
    ramp = try_channel(seq(3, 8, length.out = 8)),
    steep = try_channel(seq(1, 20, length.out = 8)),
    bell = try_channel(1 + 15 * exp(-(1:8 - 4)^2 / 2)),
    one_of_eight = try_channel(c(rep(2, 7), 10)),
    two = try_channel(c(2, 6)),
    sparse_24 = try_channel(0.3 + 8 * (1:24 / 24)^6),
    sparse_16 = try_channel(0.5 + 12 * (1:16 / 16)^8, 40),
    bursty = try_channel(0.5 + 10 * (1:12 / 12)^3, 25, size = 1.5),
    rare = try_channel(c(1, 2, 7), c(120, 60, 15)),
    quiet = try_channel(c(0.1, 0.2, 0.2, 0.4, 1.2), 40)
  ), 3))
}
