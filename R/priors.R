#' Priors for Bayesian binning
#'
#' @description
#' A prior says what kinds of relation or distribution are thought likely before
#' the data are seen. Pass one of these as the `prior` of [bbmi()],
#' [bbmi_scan()] or [bb_density()]. Each function's default suits most data.
#'
#' * `prior_adaptive()` is the default for estimates of information. It asks how
#'   the probability of each stimulus changes with the response. That may be in
#'   steps between bins of responses, or along one of several smooth shapes, and
#'   the estimate averages over all of them. It gives a probability of 1/2 to
#'   there being no information at all, so it also yields a Bayes factor. It
#'   takes the number of trials of each stimulus as fixed by the experimenter.
#'   Its results depend only on the order of the responses, so taking their
#'   logarithms, for example, changes nothing.
#' * `prior_dirichlet()` is the model of Endres and Foldiak (2005), and the
#'   default of [bb_density()]. It divides the responses into bins, and takes
#'   every number of bins as equally likely. The probabilities of the bins, or
#'   of the pairs of a bin and a stimulus, have a Dirichlet distribution. Each
#'   bin's probability is spread evenly over its values.
#' * `prior_fixed()` is for [bb_density()] only. It takes the probability of
#'   each bin as known, and infers where the boundaries lie. With four bins of
#'   1/4 each, for example, the boundaries are the quartiles.
#'
#' @details
#' The Dirichlet distribution has one parameter, `theta`. A small `theta`
#' expects a few bins to hold nearly all the probability, and a large one
#' expects all bins to hold about the same.
#'
#' When trials are few, a fixed `theta` reports information where there is none.
#' With `theta = 1` and 8 trials of each of 8 stimuli, it reports about 0.36
#' bits. So by default `theta` is averaged over the powers of two from 1/64 to
#' 64, each weighted by how well it explains the data.
#'
#' Even so, `prior_dirichlet()` reads high when the information is weak, and its
#' interval can then lie wholly above the truth. In one simulation with a true
#' value of 0.018 bits, its mean estimate was 0.080 bits, and none of its 20
#' intervals held the truth. Use it to reproduce the published method, and use
#' `prior_adaptive()` for amounts that you will report.
#'
#' `vignette("methods", package = "infobound")` has the formulas.
#'
#' @param theta Numeric vector of up to 64 values from 1e-10 to 1e10, equally
#'   likely beforehand, or `NULL` for `2^(-6:6)`.
#' @param p Numeric vector of the bins' probabilities, in order, summing to 1.
#'   `NULL` means any number of equally probable bins.
#' @return A list of class `bb_prior`.
#' @references Endres D, Foldiak P (2005). Bayesian bin distribution inference
#'   and mutual information. *IEEE Transactions on Information Theory* 51,
#'   3766-3779.
#' @examples
#' neuron <- subset(it_counts, unit == "bp1001spk_04A")
#' bbmi(count ~ stimulus, neuron, prior = prior_dirichlet())
#' bb_density(neuron$count, prior = prior_fixed(c(0.25, 0.5, 0.25)))
#' @name priors
NULL

#' @rdname priors
#' @export
prior_adaptive <- function() {
  new_prior("adaptive", "adaptive")
}

#' @rdname priors
#' @export
prior_dirichlet <- function(theta = NULL) {
  if (is.null(theta)) {
    label <- "Dirichlet, theta averaged"
    return(new_prior("dirichlet", label, theta = 2^(-6:6)))
  }
  if (!(is_numbers_within(theta, 1e-10, 1e10) && length(theta) <= 64)) {
    wanted <- "NULL, or up to 64 numbers from 1e-10 to 1e10"
    abort_argument(theta, wanted, "theta", environment())
  }
  label <- paste("Dirichlet, theta =", toString(signif(theta, 4), width = 40))
  new_prior("dirichlet", label, theta = as.double(theta))
}

#' @rdname priors
#' @export
prior_fixed <- function(p = NULL) {
  if (is.null(p)) {
    return(new_prior("fixed", "equally probable bins"))
  }
  if (!is_numbers_within(p, 1e-100, 1)) {
    abort_argument(p, "NULL, or positive probabilities", "p", environment())
  }
  if (abs(sum(p) - 1) > 1e-8) {
    abort_infobound("{.arg p} must sum to 1, not {sum(p)}.")
  }
  label <- paste("bins of probability", toString(signif(p, 3), width = 40))
  new_prior("fixed", label, p = as.double(p) / sum(p))
}

#' @export
print.bb_prior <- function(x, ...) {
  cat("Binning prior: ", x$label, "\n", sep = "")
  invisible(x)
}

#' Build a prior
#'
#' @param kind String by which functions tell priors apart.
#' @param label String that results print.
#' @param ... Named numeric parameters.
#' @noRd
new_prior <- function(kind, label, ...) {
  structure(list(kind = kind, label = label, ...), class = "bb_prior")
}

#' Is this one or more numbers, all within a range?
#'
#' @param x Any object.
#' @param min,max Numbers: the closed range.
#' @noRd
is_numbers_within <- function(x, min, max) {
  is.numeric(x) && length(x) > 0 && !anyNA(x) && min(x) >= min && max(x) <= max
}

#' Check that a prior is of a kind that the caller can use
#'
#' @param prior Any object.
#' @param kinds Character vector of the kinds allowed.
#' @param call Environment of the user's call.
#' @noRd
check_prior <- function(prior, kinds, call = caller_env()) {
  wanted <- function() paste0("prior_", kinds, "()", collapse = " or ")
  check_class(prior, "bb_prior", wanted(), call = call)
  if (!prior$kind %in% kinds) {
    abort_infobound(
      "{.arg prior} must be {wanted()} here, not prior_{prior$kind}().",
      call = call
    )
  }
  prior
}

#' Check a limit on the number of bins
#'
#' @param max_bins Whole number, or `NULL` for a limit that grows as needed.
#' @param prior A `bb_prior`. The adaptive one needs two bins to show anything.
#' @param call Environment of the user's call.
#' @noRd
check_max_bins <- function(max_bins, prior, call = caller_env()) {
  least <- if (prior$kind == "adaptive") 2 else 1
  check_count(max_bins, min = least, null_ok = TRUE, call = call)
}
