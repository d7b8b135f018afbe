#' The information bound of a linear CDMA decoder
#'
#' How much of what several users sent over one channel does a linear decoder
#' recover? This function gives a lower bound on that information, for each user
#' and in total. Each user sends one bit, so a `bound` near the number of users
#' means that decoding is almost perfect.
#'
#' In code division multiple access (CDMA), each user has a *code*, which is a
#' column of `G`. The entries of a code are called *chips*. Each user multiplies
#' their code by their bit, which is 0 or 1 with equal chance. The receiver gets
#' `r`, the sum over users with noise. With the bits in `s`, that is
#' `G %*% s + rnorm(nrow(G), sd = sigma)`.
#'
#' A linear decoder gives user `i` the probability `plogis(a[i] + W[i, ] %*% r)`
#' of having sent a 1. Take the log of the probability that it gives to the true
#' bit, average it, and add one bit. The result is a lower bound on the
#' information that `r` carries about that user. The sum over users is a lower
#' bound on the information about all the bits, which [cdma_information()]
#' estimates.
#'
#' The bound rewards honest probabilities as well as right decisions. A decoder
#' that is confidently wrong has a negative bound, which is reported as it is.
#'
#' @section Method:
#' The average over all patterns of bits and all noise is computed, not sampled,
#' so the bound has no standard error. A user's *logit* is
#' `a[i] + W[i, ] %*% r`. The Fourier transform of its distribution has a simple
#' formula, and the average is a sum of that transform at some frequencies,
#' called *nodes*.
#'
#' The time is in proportion to `users^2 * (chips + nodes)`, and about 100 nodes
#' are typical. As the noise falls, their number grows as `1 / sigma`. Once a
#' user's errors are rarer than the computer's rounding error, that user needs
#' no nodes at all. The absolute error for each user is about 1e-16 times the
#' range of their logit.
#'
#' @section Limits:
#' `G` may have up to 2,000 users and 10 million entries. `sigma`, and the size
#' of each code that is not zero, must be from 1e-30 to 1e30.
#'
#' A user's sum has at most 131,072 nodes. More would be needed only if the
#' weights were huge, left the other users' signals uncancelled, and met almost
#' no noise. In that case, with up to 20 users, every pattern of bits is summed
#' instead. With more users, just enough noise is added to keep within the
#' limit. The result is then still a lower bound, and a warning says by how much
#' it may be too low. In such a case the gradient uses the added noise, whatever
#' the number of users.
#'
#' @param G The codes: a numeric matrix, chips by users, such as one from
#'   [cdma_codes()]. It need not be square or of full rank. Column names, if
#'   any, label the users.
#' @param sigma Standard deviation of the noise at each chip.
#' @param decoder One of:
#' * the name of a method of [cdma_decoder()];
#' * a result of [cdma_decoder()], which may have been built for other codes or
#'   noise of the same shape, to measure the cost of the mismatch;
#' * `list(a =, W =)`, with offsets and weights (users by chips);
#' * `list(a =, b =)`, for the decoder with `W %*% G` equal to `diag(b)`, as in
#'   equation 12 of Barber and Agakov (2003).
#' @param base Base of the logarithm: 2 for bits, `exp(1)` for nats.
#' @param gradient Whether to return the gradient of the bound too.
#' @param threads Number of threads. Results do not depend on it.
#' @return A list of class `cdma_bound`:
#' * `bound`: the lower bound on the information.
#' * `per_user`: each user's part of it.
#' * `ceiling`: the information sent, which is one bit for each user.
#' * `decoder`: the decoder, as a `cdma_decoder`.
#' * `gradient`: if asked for, a list of the derivatives of `bound` in `a` and
#'   `W`.
#' * `G`, `sigma`, `base`: as given.
#'
#' See [cdma-methods] for its methods.
#' @references Barber, D. and Agakov, F. (2003). The IM algorithm: a variational
#'   approach to information maximization. *Advances in Neural Information
#'   Processing Systems* 16.
#' @family CDMA
#' @examples
#' set.seed(1)
#' G <- cdma_codes(10)
#' cdma_bound(G, sigma = 0.5)
#' cdma_bound(G, sigma = 0.5, decoder = "decorrelator")$bound
#'
#' # A decoder of your own, which is exact for orthogonal codes
#' own <- list(a = -colSums(G^2) / (2 * 0.5^2), W = t(G) / 0.5^2)
#' cdma_bound(G, sigma = 0.5, decoder = own)$per_user
#' @export
cdma_bound <- function(G, sigma, decoder = "optimal", base = 2,
                       gradient = FALSE,
                       threads = getOption("infobound.threads", 2)) {
  call <- environment()
  G <- cdma_check_codes(G)
  sigma <- cdma_check_sigma(sigma)
  base <- check_base(base)
  gradient <- check_flag(gradient)
  threads <- check_threads(threads)
  decoder <- as_cdma_decoder(decoder, G, sigma, threads, "decoder", call)
  found <- run_core(function(control) {
    cpp_cdma_bound(G, sigma, decoder$a, decoder$W, gradient, control)
  }, "Computing the bound", threads, call)
  if (any(found$shortfall > 0)) {
    warn_infobound(c(
      "The bound may be too low, by at most
       {signif(from_nats(sum(found$shortfall), base), 2)} {unit_name(base)}.",
      i = "The weights of {.arg decoder} are too large to resolve; see Limits in
           {.code ?cdma_bound}."
    ))
  }
  per_user <- stats::setNames(from_nats(found$nats, base), colnames(G))
  result <- list(
    bound = sum(per_user), per_user = per_user, decoder = decoder,
    ceiling = cdma_ceiling(ncol(G), base), G = G, sigma = sigma, base = base,
    format_version = current_format
  )
  if (gradient) {
    result$gradient <- lapply(found$gradient, from_nats, base)
  }
  structure(result, class = "cdma_bound")
}

#' The information sent: one bit for each user
#'
#' @param n_users Whole number.
#' @param base Number: the base of the logarithm.
#' @noRd
cdma_ceiling <- function(n_users, base) {
  from_nats(n_users * log(2), base)
}

#' The bit error rates of a linear CDMA decoder
#'
#' The probability that each user's bit is decoded wrongly, averaged over all
#' bit patterns and all noise without sampling.
#'
#' @details
#' The absolute error is about 1e-15, so smaller rates cannot be told from zero.
#' There is one exception. If more than 20 other users interfere with a user,
#' and the noise is less than about 1e-4 of that interference, the exact sum
#' would take too long. Noise is then added up to that level, and a warning says
#' by how much the rates may be off.
#'
#' @inheritParams cdma_bound
#' @return A numeric vector with one rate for each user.
#' @family CDMA
#' @examples
#' set.seed(1)
#' G <- cdma_codes(4, n_chips = 6, type = "gaussian")
#' cdma_error_rate(G, sigma = 0.2, "mmse")
#' cdma_error_rate(G, sigma = 0.2, "matched")
#' @export
cdma_error_rate <- function(G, sigma, decoder = "optimal",
                            threads = getOption("infobound.threads", 2)) {
  call <- environment()
  G <- cdma_check_codes(G)
  sigma <- cdma_check_sigma(sigma)
  threads <- check_threads(threads)
  decoder <- as_cdma_decoder(decoder, G, sigma, threads, "decoder", call)
  found <- run_core(function(control) {
    cpp_cdma_error_rate(G, sigma, decoder$a, decoder$W, control)
  }, "Computing error rates", threads, call)
  if (max(found$margin) > 1e-12) {
    warn_infobound(c(
      "The error rates may be off, by at most {signif(max(found$margin), 2)}.",
      i = "The noise is too small beside the interference to resolve; see
           {.code ?cdma_error_rate}."
    ))
  }
  stats::setNames(found$rate, colnames(G))
}
