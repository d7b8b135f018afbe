#' Decode each fold with a decoder made from the others
#'
#' @param features Numeric matrix of the plan's trials by any features. A trial
#'   with a missing value is left out. Pass the square roots of counts.
#' @param plan List from `plan_decoding()`, whose `session` has an element for
#'   each feature.
#' @param control List from `run_core()`.
#' @param tests List of matrices like `features`, on which to test.
#' @param probabilities Flag: keep those of the first test?
#' @return A list, in nats: matrices of trials by tests of the `information`
#'   and `guess`, which are `NA` if not tested; each test's `ceiling`, and
#'   `worst`, the least that a trial could have scored; and `tuning`, a matrix
#'   with a row for each fold. Its column `inner` is the information shown
#'   within the training set, by which a fold may choose among sets of features.
#'   A measured stimulus adds the matrix `error`, and for the first test's own
#'   trials the values `located` and the `blind_error` of a guess without them.
#' @noRd
cross_decode <- function(features, plan, control, tests = list(features),
                         probabilities = FALSE) {
  stopifnot(
    length(plan$session) == ncol(features), length(plan$y) == nrow(features)
  )
  decoded <- cpp_cross_validate(features, tests, plan, probabilities, control)
  settings <- c("shrinkage", "select", "gain", "lapse", "kernel", "inner")
  decoded$tuning <- matrix(
    decoded$tuning,
    ncol = length(settings), byrow = TRUE, dimnames = list(NULL, settings)
  )
  decoded
}

#' The bound of each test, and what its interval needs
#'
#' @param decoded List from `cross_decode()`.
#' @param base Number: the base of the logarithm.
#' @inheritParams cross_decode
#' @return A list of vectors by test.
#' @noRd
score_decoding <- function(decoded, plan, base) {
  information <- from_nats(decoded$information, base)
  score <- c(held_out_mean(information, plan$group), list(
    worst = from_nats(decoded$worst, base),
    ceiling = from_nats(decoded$ceiling, base),
    n = as.integer(colSums(!is.na(information)))
  ))
  score[[success_name(plan)]] <- if (is.null(plan$grid)) {
    colMeans(decoded$guess == as.integer(plan$y), na.rm = TRUE)
  } else {
    apply(decoded$error, 2, stats::median, na.rm = TRUE)
  }
  score
}

#' The name of the figure that says how good the guesses were
#'
#' @param plan A plan or a fit.
#' @noRd
success_name <- function(plan) {
  if (is.null(plan[["grid"]])) "accuracy" else "error"
}

#' The mean of trials' scores, with its standard error over groups of them
#'
#' @param scores Numeric matrix with trials in rows, perhaps with `NA`.
#' @param group Integer vector over the trials.
#' @return A list of `estimate`, `sd` and `df`, by column.
#' @noRd
held_out_mean <- function(scores, group) {
  estimate <- colMeans(scores, na.rm = TRUE)
  sizes <- rowsum(1 * !is.na(scores), group)
  totals <- rowsum(scores, group, na.rm = TRUE) -
    sizes * rep(estimate, each = nrow(sizes))
  groups <- colSums(sizes > 0)
  list(
    estimate = estimate,
    sd = sqrt(colSums(totals^2) * groups / (groups - 1)) / colSums(sizes),
    df = groups - 1
  )
}

#' The interval of the bound, which cannot pass the stimulus's entropy
#'
#' @param score List from `score_decoding()`, perhaps with `drift_p` from
#'   `unheld_p()`.
#' @param level Number between 0 and 1.
#' @return A list of `conf_low` and `conf_high`.
#' @noRd
decoder_interval <- function(score, level) {
  quantile <- stats::qt((1 + level) / 2, pmax(score$df, 1))
  mistake <- (score$estimate - score$worst) / (score$n + 1)
  clip_interval(
    score$estimate - mistake - quantile * sqrt(score$sd^2 + mistake^2),
    score$estimate + quantile * score$sd, Inf, score$ceiling,
    score$drift_p %||% 0, level
  )
}

#' A decoder's probability of each stimulus, for each trial
#'
#' @param decoder List from `cpp_fit_decoder()`.
#' @param stratum Integer vector over the trials, perhaps with `NA`.
#' @inheritParams cross_decode
#' @inheritParams run_core
#' @noRd
decoder_probabilities <- function(decoder, features,
                                  stratum = rep(1L, nrow(features)),
                                  call = caller_env()) {
  stratum[!stats::complete.cases(features)] <- NA
  run_core(function(control) {
    probabilities <- matrix(NA_real_, nrow(features), NROW(decoder$prior))
    for (own in split(seq_along(stratum), stratum)) {
      probabilities[own, ] <- cpp_decode(
        decoder, features[own, , drop = FALSE], stratum[own[1]], control
      )
    }
    probabilities
  }, "Decoding", call = call)
}
