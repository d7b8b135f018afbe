#' Compare CDMA decoders over noise levels
#'
#' Which decoder is best for these codes, and at what noise? This function
#' tabulates each decoder's lower bound on the information, and the share of
#' bits that it gets wrong. A higher bound and a lower error rate are better.
#' [cdma_bound()] describes the channel, and [cdma_decode()] the decoders.
#'
#' @details
#' The linear decoders are scored exactly, by [cdma_bound()] and
#' [cdma_error_rate()], so their standard errors are 0. The methods
#' `"mean_field"`, `"mpm"` and `"map"` are scored on the same `n` simulated
#' transmissions at each noise level. Their error rates, and the standard errors
#' of those, are unreliable below about `1 / n`.
#'
#' `"mpm"` uses the exact posterior probability of each bit, so its bound is the
#' sum of the information about each user. `"map"` uses that of the whole
#' pattern of bits, so its bound is the joint information. See
#' [cdma_information()].
#'
#' @inheritParams cdma_information
#' @param sigma Standard deviations of the noise: up to 1,000 of them.
#' @param methods Names of methods of [cdma_decode()]. By default, all that
#'   exist for `G`; printing the result says which were left out, and why.
#' @return A data frame of class `cdma_comparison`, with a row for each noise
#'   level and method: `sigma`, `method`, `bound`, `bound_se`, `error_rate` (the
#'   mean over users) and `error_rate_se`. The attribute `base` records the
#'   unit. `tidy()` gives a plain data frame; `summary()` has a row for each
#'   noise level and a column of bounds for each method; `glance()` gives the
#'   table's extent. `plot()` draws the bounds and error rates, and returns `x`
#'   invisibly. Very negative bounds are drawn on a log scale below zero. The
#'   axis of error rates stops at 1e-6, or at one error in all the bits sampled.
#' @family CDMA
#' @examples
#' set.seed(1)
#' G <- cdma_codes(6, type = "gaussian")
#' comparison <- cdma_compare(G, sigma = c(0.1, 0.2, 0.4, 0.8), n = 1000)
#' summary(comparison)
#' plot(comparison)
#' @order 1
#' @export
cdma_compare <- function(G, sigma, methods = NULL, n = 5000, base = 2,
                         threads = getOption("infobound.threads", 2)) {
  call <- environment()
  G <- cdma_check_codes(G)
  check_given(sigma)
  if (!(is.numeric(sigma) && length(sigma) >= 1 && length(sigma) <= 1000)) {
    abort_argument(sigma, "from 1 to 1,000 numbers above 0", "sigma", call)
  }
  sigma <- vapply(as.vector(sigma), cdma_check_sigma, 0, call = call)
  base <- check_base(base)
  threads <- check_threads(threads)
  if (!is.null(methods)) {
    methods <- check_choice(methods, CDMA_METHODS, several = TRUE)
  }
  is_sampled <- is.null(methods) || !all(methods %in% CDMA_LINEAR)
  n <- cdma_check_n(n, if (is_sampled) ncol(G) else 0, min = 2)
  plan <- cdma_plan_methods(G, methods, threads, call)

  rows <- vector("list", length(sigma))
  cli::cli_progress_bar("Noise levels", total = length(sigma))
  for (i in seq_along(sigma)) {
    rows[[i]] <- cdma_score_methods(G, sigma[i], plan$methods, n, threads, call)
    cli::cli_progress_update()
  }
  scores <- unname(do.call(rbind, rows))
  structure(
    data.frame(
      sigma = rep(sigma, each = length(plan$methods)), method = plan$methods,
      bound = from_nats(scores[, 1], base),
      bound_se = from_nats(scores[, 2], base),
      error_rate = scores[, 3], error_rate_se = scores[, 4]
    ),
    class = c("cdma_comparison", "data.frame"),
    base = base, n = n, n_users = ncol(G), notes = plan$notes,
    format_version = current_format
  )
}

#' The `methods` to compare, and `notes` on those that the default leaves out
#'
#' @param methods Character vector, or `NULL` for all that exist.
#' @inheritParams cdma_transmit
#' @noRd
cdma_plan_methods <- function(G, methods, threads, call) {
  inverting <- c("constrained", "decorrelator")
  active <- cdma_active(G)
  if (!is.null(methods)) {
    if (any(methods %in% CDMA_EXACT)) {
      cdma_check_enumerable(G, call)
    }
    if (any(methods %in% inverting)) {
      cdma_inverse(G, active, intersect(methods, inverting)[1], threads, call)
    }
    return(list(methods = methods, notes = character()))
  }
  obstacle <- cdma_try_inverse(G, active, threads, call)$obstacle
  too_many <- ncol(G) > CDMA_MAX_EXACT_USERS
  absent <- c(if (!is.null(obstacle)) inverting, if (too_many) CDMA_EXACT)
  list(methods = setdiff(CDMA_METHODS, absent), notes = c(
    sprintf("Left out constrained and decorrelator, because %s.", obstacle),
    if (too_many) {
      sprintf(
        "Left out mpm and map, which are limited to %d users.",
        CDMA_MAX_EXACT_USERS
      )
    }
  ))
}

#' Score methods at one noise level
#'
#' @param methods Character vector.
#' @inheritParams cdma_transmit
#' @return A matrix with a row for each method: the bound in nats, its standard
#'   error, the error rate and its standard error.
#' @noRd
cdma_score_methods <- function(G, sigma, methods, n, threads, call) {
  if (!all(methods %in% CDMA_LINEAR)) {
    sent <- cdma_sample_channel(G, sigma, n, threads, call)
  }
  if (any(methods %in% CDMA_EXACT)) {
    exact <- cdma_posterior(sent$r, sent$G, sent$sigma, threads, call)
  }
  sampled <- function(nats, errors) {
    rate <- rowMeans(errors)
    c(mean(nats), cdma_se(nats), mean(rate), cdma_se(rate))
  }
  # The posterior chance of an error is less noisy than the error itself.
  chance_wrong <- function(bits) cdma_doubt(bits, exact$logit)
  score <- function(method) {
    if (method %in% CDMA_LINEAR) {
      decoder <- cdma_build_decoder(G, sigma, method, threads, call)
      nats <- cdma_bound(G, sigma, decoder, exp(1), threads = threads)$bound
      c(nats, 0, mean(cdma_error_rate(G, sigma, decoder, threads)), 0)
    } else if (method == "mean_field") {
      logit <- cdma_mean_field(sent$r, sent$G, sent$sigma, threads, call)
      log_q <- stats::plogis((2 * sent$s - 1) * logit, log.p = TRUE)
      sampled(rowSums(log(2) + log_q), (logit > 0) != sent$s)
    } else if (method == "mpm") {
      nats <- rowSums(cdma_bit_information(exact$logit))
      sampled(nats, chance_wrong(exact$logit > 0))
    } else {
      sampled(cdma_word_information(exact), chance_wrong(exact$best))
    }
  }
  t(vapply(methods, score, numeric(4)))
}
