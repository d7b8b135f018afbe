#' Linear decoders for CDMA
#'
#' Builds a decoder that gives user `i` the probability
#' `plogis(a[i] + W[i, ] %*% r)` of having sent a 1. See [cdma_bound()] for the
#' channel.
#'
#' @details
#' The decoders differ in how they treat *interference*, which is the part of
#' the other users' signals that leaks into a user's weighted sum.
#' * `"optimal"` has the greatest bound of all linear decoders. A quasi-Newton
#'   search (L-BFGS) finds it from the `"mmse"` decoder, to about 1e-10 nats or
#'   better. Each user's bound is concave in their weights, so there are no
#'   local optima.
#' * `"constrained"` has the greatest bound among decoders that cancel all
#'   interference, so that `W %*% G` is diagonal. A formula gives it, and its
#'   bound is never negative.
#' * `"decorrelator"` is that of Barber and Agakov (2003): `W` is the inverse of
#'   `G` divided by `sigma^2`, and `a` is `-1 / (2 sigma^2)`. It makes the same
#'   decisions as `"constrained"`, but its confidence is right only for
#'   orthonormal codes. So its bound can be negative, and it is the only decoder
#'   whose bound changes if `G` and `sigma` are put in other units.
#' * `"matched"` weights the signal by each user's own code, and makes no
#'   attempt to cancel interference.
#' * `"mmse"` (minimum mean squared error) balances interference against noise.
#'   Its weights are the rows of
#'   `solve(crossprod(G) + 4 * sigma^2 * diag(ncol(G)), t(G))`.
#'
#' For the last two, each user's weights are scaled, and their offset is set, to
#' give the true log odds if the interference were normally distributed.
#'
#' `"constrained"` and `"decorrelator"` exist only if the codes are linearly
#' independent, and so need at least as many chips as users; with more, they use
#' the pseudo-inverse. A code counts as dependent when less than 1e-12 of its
#' length is outside the span of the others. The other decoders exist for any
#' codes. A user whose code is all zeros is left out of every decoder, and gets
#' probability 1/2 and 0 bits.
#'
#' @inheritParams cdma_bound
#' @param method The kind of decoder; see Details.
#' @param maxit The most L-BFGS steps for each user, for `"optimal"`.
#' @return A list of class `cdma_decoder`:
#' * `a`, `W`: the offsets, and the weights (users by chips).
#' * `method`, `G`, `sigma`: what it was built from.
#' * `converged`: `FALSE`, with a warning, if the search stopped early for any
#'   user. The bound of such a decoder is still a lower bound.
#' * `iterations`: the steps taken for each user.
#'
#' See [cdma-methods] for its methods.
#' @inherit cdma_bound references
#' @family CDMA
#' @examples
#' set.seed(1)
#' G <- cdma_codes(6, n_chips = 8, type = "gaussian")
#' decoder <- cdma_decoder(G, sigma = 0.2)
#' decoder
#' tidy(decoder)
#'
#' sent <- cdma_simulate(G, sigma = 0.2, n = 1000)
#' mean(predict(decoder, sent$r) != sent$s)
#' @export
cdma_decoder <- function(G, sigma,
                         method = c(
                           "optimal", "constrained", "decorrelator", "matched",
                           "mmse"
                         ),
                         maxit = 1000,
                         threads = getOption("infobound.threads", 2)) {
  G <- cdma_check_codes(G)
  sigma <- cdma_check_sigma(sigma)
  method <- check_choice(method)
  maxit <- check_count(maxit)
  threads <- check_threads(threads)
  cdma_build_decoder(G, sigma, method, threads, environment(), maxit)
}

#' Build a named decoder from checked arguments
#'
#' @param method String: one of `CDMA_LINEAR`.
#' @param maxit Whole number of steps allowed.
#' @inheritParams cdma_transmit
#' @noRd
cdma_build_decoder <- function(G, sigma, method, threads, call, maxit = 1000) {
  active <- cdma_active(G)
  decoder <- new_cdma_decoder(numeric(ncol(G)), 0 * t(G), method, G, sigma)
  if (!any(active)) {
    return(decoder)
  }
  codes <- G[, active, drop = FALSE]
  found <- if (method %in% c("constrained", "decorrelator")) {
    inverse <- cdma_inverse(G, active, method, threads, call)
    noise <- if (method == "constrained") rowSums(inverse^2) else 1
    gain <- 1 / (sigma^2 * noise)
    list(a = -gain / 2, W = gain * inverse)
  } else {
    run_core(function(control) {
      switch(method,
        matched = cpp_cdma_matched(codes, sigma, control),
        mmse = cpp_cdma_improved_mmse(codes, sigma, 0, control),
        optimal = cpp_cdma_improved_mmse(codes, sigma, maxit, control)
      )
    }, "Building the decoder", threads, call)
  }
  decoder$a[active] <- found$a
  decoder$W[active, ] <- found$W
  decoder$iterations[active] <- found$iterations %||% 0L
  decoder$converged <- all(found$converged)
  if (!decoder$converged) {
    warn_infobound(c(
      "The search did not converge for {sum(!found$converged)} user{?s}.",
      i = "The bound is valid, but may not be the greatest. Raise {.arg maxit}
           in {.fn cdma_decoder}."
    ))
  }
  decoder
}

#' Make a `cdma_decoder`
#'
#' @param a,W Numeric vector of offsets and matrix of weights.
#' @inheritParams cdma_build_decoder
#' @noRd
new_cdma_decoder <- function(a, W, method, G, sigma) {
  names(a) <- colnames(G)
  if (!identical(dimnames(W), rev(dimnames(G)))) { # spares a copy
    dimnames(W) <- rev(dimnames(G))
  }
  structure(
    list(
      a = a, W = W, method = method, G = G, sigma = sigma, converged = TRUE,
      iterations = integer(ncol(G)), format_version = current_format
    ),
    class = "cdma_decoder"
  )
}

#' Which users have a code that is not all zeros?
#'
#' @param G Numeric matrix of codes.
#' @noRd
cdma_active <- function(G) {
  unname(colSums(G != 0) > 0)
}

#' The left inverse of the active codes, or the reason that there is none
#'
#' @param active Logical vector: the users to include.
#' @param method String: the decoder that needs the inverse.
#' @inheritParams cdma_transmit
#' @noRd
cdma_inverse <- function(G, active, method, threads, call) {
  found <- cdma_try_inverse(G, active, threads, call)
  if (!is.null(found$obstacle)) {
    abort_infobound(c(
      "The {method} decoder does not exist, because {found$obstacle}.",
      x = "It must cancel all interference, which needs linearly independent
           codes in {.arg G}.",
      i = "Use {.val optimal}, {.val mmse} or {.val matched}."
    ), call = call)
  }
  found$inverse
}

#' A list with either the `inverse` or an `obstacle`, in words
#'
#' @inheritParams cdma_inverse
#' @noRd
cdma_try_inverse <- function(G, active, threads, call) {
  if (sum(active) > nrow(G)) {
    return(list(obstacle = sprintf(
      "G is overloaded, with more users (%d) than chips (%d)",
      sum(active), nrow(G)
    )))
  }
  found <- run_core(
    function(control) cpp_cdma_inverse(G[, active, drop = FALSE], control),
    "Inverting the codes", threads, call
  )
  if (found$dependent == 0) {
    return(found["inverse"])
  }
  list(obstacle = sprintf(
    "G is singular: the code of user %d is a combination of the others",
    which(active)[found$dependent]
  ))
}

#' Turn a name, a `cdma_decoder` or a list of weights into a `cdma_decoder`
#'
#' @param decoder Any object: what the user gave.
#' @param arg String: the argument's name.
#' @inheritParams cdma_transmit
#' @noRd
as_cdma_decoder <- function(decoder, G, sigma, threads, arg, call) {
  if (is.character(decoder)) {
    method <- check_choice(decoder, CDMA_LINEAR, arg = arg, call = call)
    return(cdma_build_decoder(G, sigma, method, threads, call))
  }
  given <- if (is.list(decoder)) rlang::names2(decoder)
  holds <- function(fields) length(given) == 2 && all(fields %in% given)
  is_built <- inherits(decoder, "cdma_decoder") && "method" %in% given
  if (!(is_built || holds(c("a", "W")) || holds(c("a", "b")))) {
    abort_argument(decoder, paste(
      "a method's name, a result of cdma_decoder(), list(a =, W =) or",
      "list(a =, b =)"
    ), arg, call)
  }
  a <- cdma_check_per_user(decoder[["a"]], G, paste0(arg, "$a"), call)
  W <- if (holds(c("a", "b"))) {
    b <- cdma_check_per_user(decoder[["b"]], G, paste0(arg, "$b"), call)
    b * cdma_inverse(G, rep(TRUE, ncol(G)), "constrained", threads, call)
  } else {
    cdma_check_weights(decoder[["W"]], G, paste0(arg, "$W"), call)
  }
  if (!is_built) {
    return(new_cdma_decoder(a, W, "custom", G, sigma))
  }
  decoder$a[] <- a
  decoder$W <- W
  decoder
}

#' Check a decoder's weights against the codes
#'
#' @param W Any object: the user's weights.
#' @inheritParams as_cdma_decoder
#' @noRd
cdma_check_weights <- function(W, G, arg, call) {
  W <- cdma_check_matrix(
    W, "users by chips", CDMA_MAX_CODE_ENTRIES, 1e150, arg, call
  )
  if (!identical(dim(W), rev(dim(G)))) {
    abort_infobound(
      "{.arg {arg}} must be users by chips, {ncol(G)} by {nrow(G)}, not
       {nrow(W)} by {ncol(W)}.",
      call = call
    )
  }
  W
}
