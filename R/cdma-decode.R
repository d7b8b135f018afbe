#' Decode received CDMA signals
#'
#' Which bits did the users send? This function gives a decision and a
#' probability for each bit of each received signal. [cdma_bound()] describes
#' the channel. The bits of all the users in one transmission are called a
#' *word*.
#'
#' @details
#' * The linear decoders are described in [cdma_decoder()].
#' * `"mean_field"` starts every probability at 1/2. It then updates each user
#'   in turn, after subtracting the signal expected from the others. It stops
#'   when no probability moves by 1e-12 or, with a warning, after 10,000 sweeps.
#'   It does well on nearly orthogonal codes, but on correlated codes it can
#'   settle confidently on the wrong word.
#' * `"mpm"` (maximum posterior marginal) takes the more probable value of each
#'   bit under the exact posterior, and so gets the fewest bits wrong.
#' * `"map"` (maximum a posteriori) takes the most probable word, and so gets
#'   the fewest words wrong.
#'
#' `"mpm"` and `"map"` give the same, exact, probabilities. They sum over the
#' possible words, so they are limited to 24 users, and at high noise each
#' further user doubles the time. Words that together hold less than 1e-17 of
#' the posterior are skipped, so log odds beyond about 30 are approximate and
#' may be infinite. Because `r` has rounding error, both methods take `sigma` to
#' be at least 1e-12 of the length of the longest code.
#'
#' @param r The received signals: a numeric matrix with a row for each
#'   transmission and a column for each chip, or a vector for one transmission.
#'   Its rows times the larger of the numbers of users and chips may be up to 20
#'   million.
#' @param method `"optimal"`, `"constrained"`, `"decorrelator"`, `"matched"`,
#'   `"mmse"`, `"mean_field"`, `"mpm"` or `"map"`; or a linear decoder in any
#'   form that [cdma_bound()] takes.
#' @inheritParams cdma_bound
#' @return A list of class `cdma_decoding`. The first three fields are matrices,
#'   transmissions by users.
#' * `bits`: the decisions, 0 or 1. An exact tie gives 0.
#' * `probability`: the probability that each bit is 1.
#' * `logit`: its log odds, which keep their digits near 0 and 1.
#' * `word_probability`: for `"map"`, the posterior probability of each row of
#'   `bits`.
#' * `method`, `sigma`: as given.
#'
#' See [cdma-methods] for its methods.
#' @family CDMA
#' @examples
#' set.seed(1)
#' G <- cdma_codes(8, type = "gaussian")
#' sent <- cdma_simulate(G, sigma = 0.2, n = 500)
#' exact <- cdma_decode(sent$r, G, sigma = 0.2, method = "mpm")
#' exact
#' mean(exact$bits != sent$s)
#' mean(cdma_decode(sent$r, G, sigma = 0.2, "mean_field")$bits != sent$s)
#' @export
cdma_decode <- function(r, G, sigma, method = "optimal",
                        threads = getOption("infobound.threads", 2)) {
  call <- environment()
  G <- cdma_check_codes(G)
  sigma <- cdma_check_sigma(sigma)
  r <- cdma_check_received(r, G)
  threads <- check_threads(threads)
  if (is.character(method)) {
    method <- check_choice(method, CDMA_METHODS)
  }
  if (identical(method, "mean_field")) {
    found <- list(logit = cdma_mean_field(r, G, sigma, threads, call))
  } else if (is.character(method) && method %in% CDMA_EXACT) {
    cdma_check_enumerable(G)
    found <- cdma_posterior(r, G, sigma, threads, call)
  } else {
    decoder <- as_cdma_decoder(method, G, sigma, threads, "method", call)
    method <- decoder$method
    found <- list(logit = cdma_linear_logits(r, decoder, threads, call))
  }
  logit <- cdma_label_logits(found$logit, r, G)
  result <- list(
    bits = (logit > 0) + 0L, probability = stats::plogis(logit), logit = logit,
    method = method, sigma = sigma, format_version = current_format
  )
  if (method == "map") {
    result$bits[] <- as.integer(found$best)
    result$word_probability <- found$best_probability
  }
  structure(result, class = "cdma_decoding")
}

#' Name the rows and columns of logits after the transmissions and users
#'
#' @param logit Numeric matrix, transmissions by users.
#' @inheritParams cdma_mean_field
#' @noRd
cdma_label_logits <- function(logit, r, G) {
  rownames(logit) <- rownames(r)
  colnames(logit) <- colnames(G)
  logit
}

#' The logits of a linear decoder
#'
#' @param decoder A `cdma_decoder`.
#' @inheritParams cdma_mean_field
#' @noRd
cdma_linear_logits <- function(r, decoder, threads, call) {
  cdma_multiply(r, t(decoder$W), threads, call) +
    rep(unname(decoder$a), each = nrow(r))
}

#' The logits of mean field
#'
#' @param r Numeric matrix, transmissions by chips.
#' @param max_sweeps Whole number of sweeps allowed.
#' @inheritParams cdma_transmit
#' @noRd
cdma_mean_field <- function(r, G, sigma, threads, call, max_sweeps = 10000) {
  found <- run_core(
    function(control) cpp_cdma_mean_field(G, sigma, r, max_sweeps, control),
    "Mean field", threads, call
  )
  if (found$unsettled > 0) {
    warn_infobound(c(
      "Mean field had not settled for {found$unsettled} transmission{?s} after
       {format_count(max_sweeps)} sweeps.",
      i = "The probabilities are those of the last sweep."
    ))
  }
  found$logit
}

#' The exact posterior: `logit`, `best`, `best_probability` and `entropy`
#'
#' @inheritParams cdma_mean_field
#' @noRd
cdma_posterior <- function(r, G, sigma, threads, call) {
  sigma <- cdma_resolved_sigma(G, sigma)
  found <- run_core(
    function(control) cpp_cdma_posterior(G, sigma, r, control),
    "Enumerating", threads, call
  )
  # Rounding must not break the tie of a user who sends nothing.
  found$logit[, !cdma_active(G)] <- 0
  found
}

#' A noise level that is well above the rounding error of the signal
#'
#' Below it, rounding would tell apart words whose signals are the same.
#'
#' @inheritParams cdma_transmit
#' @noRd
cdma_resolved_sigma <- function(G, sigma) {
  max(sigma, 1e-12 * sqrt(colSums(G^2)))
}

#' The chance that each decision is wrong, if the log odds are right
#'
#' @param bits,logit Matrices of one shape: decisions, and log odds of a 1.
#' @noRd
cdma_doubt <- function(bits, logit) {
  stats::plogis((1 - 2 * bits) * logit)
}
