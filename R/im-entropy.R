#' Estimate the differential entropy of a source, in nats
#'
#' It is the sum of the inputs' own entropies, less their dependence.
#'
#' @param x Numeric matrix of points.
#' @param run List from `im_run()`.
#' @return Number; `NA` if the points are too few, or seem to have no density.
#' @noRd
im_source_entropy <- function(x, run) {
  some <- utils::head(im_shuffled(nrow(x), 0), 5000)
  # With fewer points than weights, an unmixing finds structure in anything,
  # and without one the entropy of mixed sources is many bits too high.
  enough <- length(some) >= max(20, ncol(x)^2 + 1)
  if (!enough || is.null(im_source_prior(x, run))) {
    return(NA_real_)
  }
  for (j in seq_len(ncol(x))) x[, j] <- im_unround(x[, j], j)
  given <- im_entropy_in_frame(x, run)
  prior <- if (ncol(x) > 1) im_source_prior(x, run)
  if (is.null(prior)) {
    return(given)
  }
  white <- im_whiten(prior, x, run)
  turn <- im_unmixing(im_shift(white[some, ]), run)
  # The turn has as many free angles as there are correlations.
  change <- prior$whitener$log_det / 2 - determinant(turn)$modulus[[1]] +
    im_chance_dependence(x)
  # Skewed inputs are simplest as they are, and mixed ones once unmixed. Any
  # frame misses some dependence, so the lower entropy is the nearer.
  min(given, im_entropy_in_frame(im_affine(white, turn, run), run) + change)
}

#' Spread equal values over the interval that would round to them
#'
#' @param values Numeric vector that varies.
#' @inheritParams im_shuffled
#' @noRd
im_unround <- function(values, stream) {
  rising <- order(values, cpp_uniforms(length(values), stream))
  runs <- rle(values[rising])
  half <- diff(runs$values) / 2
  below <- c(half[1], half) * (runs$lengths > 1)
  above <- c(half, half[length(half)]) * (runs$lengths > 1)
  run <- rep(seq_along(runs$values), runs$lengths)
  share <- (sequence(runs$lengths) - 0.5) / runs$lengths[run]
  values[rising] <- (runs$values - below)[run] + share * (below + above)[run]
  values
}

#' The dependence that chance correlations lend to normal inputs, in nats
#'
#' @inheritParams im_source_entropy
#' @noRd
im_chance_dependence <- function(x) {
  n <- nrow(x)
  sum(digamma((n - 1) / 2) - digamma((n - seq_len(ncol(x))) / 2)) / 2
}

#' The entropy of points, from the columns that they are given in
#'
#' @inheritParams im_source_entropy
#' @noRd
im_entropy_in_frame <- function(x, run) {
  own <- sum(apply(x, 2, im_spacing_entropy))
  if (ncol(x) == 1) own else own - im_dependence(x, run)
}

#' The entropy of one input, from the spacings of its sorted values
#'
#' @param values Numeric vector.
#' @noRd
im_spacing_entropy <- function(values) {
  n <- length(values)
  sorted <- sort(values)
  # Windows shrink towards the tails, where the density changes fastest.
  at <- seq_len(n)
  reach <- ceiling(pmin(n^0.4, at / 4, (n + 1 - at) / 4))
  low <- pmax(at - reach, 1)
  high <- pmin(at + reach, n)
  spacings <- pmax(sorted[high] - sorted[low], .Machine$double.xmin)
  mean(log(spacings) - digamma(high - low)) + digamma(n + 1)
}

#' What the inputs say about one another, in nats
#'
#' The correlation of their normal scores gives a part in closed form. The rest
#' is how much closer the decorrelated scores lie to their neighbours than they
#' do with each column shuffled (Kozachenko and Leonenko's estimator).
#'
#' @inheritParams im_source_entropy
#' @noRd
im_dependence <- function(x, run) {
  n <- nrow(x)
  normal <- stats::qnorm((seq_len(n) - 0.5) / n)
  scores <- apply(x, 2, function(values) replace(normal, order(values), normal))
  prior <- im_source_prior(scores, run)
  if (is.null(prior)) {
    # Inputs in the same order may lie on a curve, or only near one.
    return(NA_real_)
  }
  linear <- (sum(log(im_variances(scores))) - prior$whitener$log_det) / 2 -
    im_chance_dependence(x)
  some <- scores[utils::head(im_shuffled(n, 0), 2000), , drop = FALSE]
  white <- im_whiten(prior, some, run)
  apart <- vapply(seq_len(ncol(x)), function(j) {
    white[im_shuffled(nrow(white), ncol(x) + j), j]
  }, numeric(nrow(white)))
  log_reach <- function(points) {
    near <- im_core(run, cpp_im_neighbours, points, min(4, nrow(points) - 1))
    ncol(x) * mean(log(near))
  }
  # Points on a grid lie further apart than chance would put them.
  linear + max(log_reach(apart) - log_reach(white), 0)
}
