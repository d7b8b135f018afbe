#' The true information in a CDMA channel
#'
#' How much could the best possible decoder recover? This function estimates two
#' amounts, against which to judge [cdma_bound()]. `joint` is the information
#' that the received signal carries about all the bits together, and is at most
#' one bit for each user. `marginal` is the sum of what it carries about each
#' bit alone.
#'
#' No decoder that gives each bit its own separate probability, linear or not,
#' can have a bound above `marginal`. `joint` can be greater, because the signal
#' may also show how the bits go together, such as that exactly one of two users
#' sent a 1.
#'
#' @details
#' Transmissions are simulated. For each, the posterior probability of every
#' pattern of bits is computed, as in [cdma_decode()], so the limit is 24 users.
#' Each estimate is the entropy of the bits, less the mean entropy that remains
#' in the posterior. The estimates have no bias, and are less noisy than the
#' mean log probability of the bits that were sent.
#'
#' If the noise is so low that only a few of the `n` transmissions are in any
#' doubt, the standard errors are themselves unreliable. Raise `n` in that case.
#'
#' @inheritParams cdma_bound
#' @param n Number of transmissions to simulate: at least 2 and, times the
#'   number of users, at most 20 million. The result follows [set.seed()].
#' @return A list of class `cdma_information`:
#' * `joint`, `joint_se`: the information about all the bits, and its standard
#'   error.
#' * `marginal`, `marginal_se`: the sum of the users' informations, and its
#'   standard error.
#' * `per_user`, `per_user_se`: the same for each user.
#' * `ceiling`: the information sent, which is one bit for each user.
#' * `G`, `sigma`, `n`, `base`: as given.
#'
#' See [cdma-methods] for its methods.
#' @family CDMA
#' @examples
#' set.seed(1)
#' G <- cdma_codes(8, type = "gaussian")
#' cdma_information(G, sigma = 0.25, n = 2000)
#' cdma_bound(G, sigma = 0.25)$bound
#' @export
cdma_information <- function(G, sigma, n = 10000, base = 2,
                             threads = getOption("infobound.threads", 2)) {
  call <- environment()
  G <- cdma_check_codes(G)
  cdma_check_enumerable(G)
  sigma <- cdma_check_sigma(sigma)
  n <- cdma_check_n(n, ncol(G), min = 2)
  base <- check_base(base)
  threads <- check_threads(threads)
  sent <- cdma_sample_channel(G, sigma, n, threads, call)
  found <- cdma_posterior(sent$r, sent$G, sent$sigma, threads, call)
  gains <- from_nats(cdma_bit_information(found$logit), base)
  joint <- from_nats(cdma_word_information(found), base)
  marginal <- rowSums(gains)
  by_user <- function(f) {
    values <- vapply(seq_len(ncol(G)), function(user) f(gains[, user]), 0)
    stats::setNames(values, colnames(G))
  }
  structure(
    list(
      joint = mean(joint), joint_se = cdma_se(joint),
      marginal = mean(marginal), marginal_se = cdma_se(marginal),
      per_user = by_user(mean), per_user_se = by_user(cdma_se),
      ceiling = cdma_ceiling(ncol(G), base), G = G, sigma = sigma, n = n,
      base = base, format_version = current_format
    ),
    class = "cdma_information"
  )
}

#' Simulate an equivalent channel that has no more chips than users
#'
#' Noise outside the span of the codes bears on no decision.
#'
#' @inheritParams cdma_transmit
#' @return A list of the bits `s`, the signals `r`, and the `G` and `sigma` to
#'   decode them with.
#' @noRd
cdma_sample_channel <- function(G, sigma, n, threads, call) {
  reduced <- cdma_span(G, call)$coordinates
  if (nrow(reduced) == 0) {
    reduced <- matrix(0, 1, ncol(G))
  }
  sigma <- cdma_resolved_sigma(reduced, sigma)
  sent <- cdma_transmit(reduced, sigma, n, threads, call)
  c(sent, list(G = reduced, sigma = sigma))
}

#' The fall in a bit's entropy, in nats, from the prior to the posterior
#'
#' @param logit Numeric matrix of log odds, which may be infinite.
#' @noRd
cdma_bit_information <- function(logit) {
  size <- pmin(abs(logit), 700)
  pmax(-log1p(expm1(-size) / 2) - size * stats::plogis(-size), 0)
}

#' The same for each whole word
#'
#' @param posterior List from `cdma_posterior()`.
#' @noRd
cdma_word_information <- function(posterior) {
  pmax(ncol(posterior$logit) * log(2) - posterior$entropy, 0)
}

#' The standard error of a mean
#'
#' @param x Numeric vector of independent draws.
#' @noRd
cdma_se <- function(x) {
  stats::sd(x) / sqrt(length(x))
}
