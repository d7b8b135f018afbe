# A fit's `posterior` is that of the information given dependence, in the fit's
# unit: a mixture of gamma distributions, or draws.

#' A mixture of gamma distributions, each given by its moments
#'
#' @param parts List of `weight`, `mean` and `variance`, in nats.
#' @param base Number: the base of the logarithm.
#' @noRd
mixture_posterior <- function(parts, base) {
  structure(list(
    weight = parts$weight, mean = from_nats(parts$mean, base),
    sd = from_nats(sqrt(parts$variance), base)
  ), class = "mixture_posterior")
}

#' A posterior that is known by its draws
#'
#' @param draws Numeric vector, perhaps empty.
#' @noRd
drawn_posterior <- function(draws) {
  structure(list(draws = draws), class = "drawn_posterior")
}

#' Quantiles of a posterior; `NA` if it has no draws
#'
#' @param posterior A posterior.
#' @param p Numeric vector of probabilities.
#' @noRd
posterior_quantiles <- function(posterior, p) {
  UseMethod("posterior_quantiles")
}

#' @export
posterior_quantiles.mixture_posterior <- function(posterior, p) {
  cpp_mixture_quantiles(posterior, p)
}

#' @export
posterior_quantiles.drawn_posterior <- function(posterior, p) {
  stats::quantile(posterior$draws, p, names = FALSE)
}

#' The probability of each amount or less
#'
#' @param posterior A posterior.
#' @param amounts Numeric vector.
#' @noRd
posterior_below <- function(posterior, amounts) {
  UseMethod("posterior_below")
}

#' @export
posterior_below.mixture_posterior <- function(posterior, amounts) {
  cpp_mixture_below(posterior, amounts)
}

#' @export
posterior_below.drawn_posterior <- function(posterior, amounts) {
  stats::ecdf(posterior$draws)(amounts)
}

#' The posterior probability of independence; 0 under the Dirichlet prior
#'
#' @param fit List with the `log_odds` of dependence.
#' @noRd
chance_of_none <- function(fit) {
  if (is.na(fit$log_odds)) 0 else stats::plogis(-fit$log_odds)
}

#' The interval of a mass at zero mixed with a posterior
#'
#' Only the lower end counts that mass, as in `src/information/mixture.h`.
#'
#' @param posterior A posterior.
#' @param at_zero Number: the mass at zero.
#' @param level Number: the probability in the interval.
#' @noRd
mixture_interval <- function(posterior, at_zero, level) {
  tail <- (1 - level) / 2
  above_zero <- tail > at_zero
  lower <- if (above_zero) (tail - at_zero) / (1 - at_zero) else 0
  posterior_quantiles(posterior, c(lower, (1 + level) / 2)) * c(above_zero, 1)
}
