# The model neurons and the hard cases of the accuracy benchmark. A neuron is a
# list of `p`, a matrix of P(response | stimulus) with a column for each
# stimulus, and `draw`, a function that gives a response to each stimulus given.

#' A neuron with whole-number responses
#'
#' @param top Whole number: the greatest response. The least is 0.
#' @param weight Function of the responses and of one stimulus's parameters.
#' @param ... Vectors of parameters, with an element for each stimulus.
counting_neuron <- function(top, weight, ...) {
  p <- proportions(mapply(function(...) weight(0:top, ...), ...), 2)
  below <- apply(p, 2, cumsum)
  draw <- function(stimulus) {
    uniform <- runif(length(stimulus))
    x <- numeric(length(stimulus))
    for (one in unique(stimulus)) {
      x[stimulus == one] <- findInterval(uniform[stimulus == one], below[, one])
    }
    x
  }
  list(p = p, draw = draw)
}

#' A neuron with real responses, which never tie
#'
#' Its information is summed over 40,000 slices, which are finest near 0.
#'
#' @param cdf,random Functions in the manner of `pnorm()` and `rnorm()`.
#' @inheritParams counting_neuron
real_neuron <- function(cdf, random, ...) {
  edges <- c(-Inf, sinh(seq(-10, 10, length.out = 39999)), Inf)
  parameters <- data.frame(...)
  list(
    p = mapply(function(...) pmax(diff(cdf(edges, ...)), 0), ...),
    draw = function(stimulus) {
      chosen <- parameters[stimulus, , drop = FALSE]
      do.call(random, c(length(stimulus), chosen))
    }
  )
}

#' A neuron with Poisson counts
#'
#' @param rate Numeric vector: the mean count for each stimulus.
poisson_neuron <- function(rate) {
  counting_neuron(qpois(1e-12, max(rate), lower.tail = FALSE), dpois, rate)
}

#' Mean counts on a von Mises tuning curve
#'
#' @param stimuli Whole number of directions, spread evenly round the circle.
#' @param floor,gain,sharpness Numbers: the curve's shape.
tuning_curve <- function(stimuli, floor = 2, gain = 14, sharpness = 2) {
  floor + gain * exp(sharpness * (cos(2 * pi * (1:stimuli - 1) / stimuli) - 1))
}

#' The settings of one neuron: one for each design
#'
#' The limit is the standard error of the mean, over one data set, of the true
#' log ratio p(x | y) / p(x).
#'
#' @param name String.
#' @param neuron A neuron.
#' @param designs Vector or list: the trials of every stimulus, or of each.
#' @param data_sets Whole number of data sets to draw for each setting.
settings_of <- function(name, neuron, designs, data_sets = 100) {
  p <- neuron$p
  lapply(designs, function(design) {
    trials <- rep_len(design, ncol(p))
    share <- trials / sum(trials)
    ratio <- ifelse(p > 1e-300, log2(p / as.vector(p %*% share)), 0)
    specific <- colSums(p * ratio)
    spread <- pmax(colSums(p * ratio^2) - specific^2, 0)
    list(
      neuron = name, trials = trials, n = sum(trials), draw = neuron$draw,
      data_sets = data_sets, truth = round(sum(share * specific), 10),
      limit = sqrt(sum(share * spread) / sum(trials)),
      ceiling = -sum(share * log2(share))
    )
  })
}

#' The 15 model neurons on which the default prior was chosen
model_neurons <- function() {
  two_peaks <- function(x, gap, sd) {
    proportions(dnorm(x, 49 - gap, sd)) + proportions(dnorm(x, 49 + gap, sd))
  }
  widths <- c(10, 25, 5, 30, 12, 18)
  steps <- list(
    c(0.01312086, 0.39800351, 0.07630702, 0.21215556, 0.12407384, 0.17633921),
    c(0.28334442, 0.21992616, 0.01354003, 0.13497358, 0.10674327, 0.24147253),
    c(0.00667102, 0.30551249, 0.04930740, 0.39938043, 0.14156284, 0.09756582),
    c(0.17178257, 0.55593626, 0.00930614, 0.09352825, 0.05930024, 0.11014655)
  )
  list(
    null2 = poisson_neuron(rep(6, 2)),
    null8 = poisson_neuron(rep(6, 8)),
    nullnb8 = counting_neuron(120, dnbinom, size = 2, mu = rep(12, 8)),
    weak2 = poisson_neuron(c(5, 7)),
    strong2 = poisson_neuron(c(3, 12)),
    weak8 = poisson_neuron(seq(4, 8, length.out = 8)),
    tuned8 = poisson_neuron(tuning_curve(8)),
    sparse8 = poisson_neuron(c(10, rep(1.5, 7))),
    lowrate8 = poisson_neuron(seq(0.2, 2, length.out = 8)),
    nb8 = counting_neuron(120, dnbinom, size = 3, mu = seq(4, 25, 3)),
    var2 = counting_neuron(99, dnorm, 49, c(5, 15)),
    lat4 = counting_neuron(99, dnorm, seq(34, 64, 10), 8),
    sharp8 = counting_neuron(99, dnorm, seq(14, 84, 10), 3),
    bimodal2 = counting_neuron(99, two_peaks, c(25, 0), c(7, 12)),
    steps4 = counting_neuron(99, function(x, p) rep(p / widths, widths), steps)
  )
}

#' The 45 settings of the model neurons
neuron_settings <- function() {
  neurons <- model_neurons()
  settings <- Map(settings_of, names(neurons), neurons, list(c(8, 20, 60)), 300)
  unlist(settings, recursive = FALSE, use.names = FALSE)
}

#' Untied responses, very few trials and sparse firing, informative or not
hard_settings <- function() {
  normal <- function(means) real_neuron(pnorm, rnorm, mean = means)
  c(
    settings_of("untied_null", normal(rep(0, 8)), c(4, 20)),
    settings_of("untied", normal(0:7 / 2), c(4, 20)),
    settings_of("few_null", poisson_neuron(rep(6, 8)), 2:4),
    settings_of("few", poisson_neuron(tuning_curve(8)), 2:4),
    settings_of("sparse_null", poisson_neuron(rep(0.1, 16)), c(8, 20)),
    settings_of("sparse", poisson_neuron(c(3, rep(0.1, 15))), c(8, 20))
  )
}

#' Draw one data set of a setting, in a random order of trials
#'
#' @param setting One element from `settings_of()`.
#' @param index Whole number: which data set. It is a part of the seed.
draw_data_set <- function(setting, index) {
  key <- utf8ToInt(paste(setting$neuron, setting$n, index))
  set.seed(Reduce(function(hash, code) (hash * 131 + code) %% (2^31 - 1), key))
  y <- sample(rep(seq_along(setting$trials), setting$trials))
  list(x = setting$draw(y), y = y)
}
