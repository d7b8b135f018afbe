#' Evaluate a fit on held-out data
#'
#' How much does an encoder tell about points that it was not fitted to? This
#' function applies a fit's encoder and decoder, unchanged, to other points.
#'
#' **Report `information`.** If the points played no part in the fit, it is on
#' average at most the information about the source that they came from, and it
#' comes closer as points are added. `bound` is lower, and shows how much of
#' that information the fit's own decoder recovers. For a fit with a `target`,
#' there is no `information`: report `bound`, which is then about the label.
#'
#' @param fit A fit from [im_linear()], [im_kernel()], [im_population()] or
#'   [im_ica()].
#' @param newdata Points in the form of the fit's `x`. If both have column
#'   names, columns are matched by name. `NULL` means the fit's own data.
#' @param target For a fit with a `target`: the label of each row of `newdata`.
#' @param entropy Number: the differential entropy of the source, in the fit's
#'   unit (bits by default). Give it only if it is known, as it is for simulated
#'   data.
#' @param draws Whole number: at least this many noisy responses are drawn in
#'   all. They are the same in every call, and do not depend on [set.seed()].
#'   Draws times outputs may be at most 2e7.
#' @inheritParams im_linear
#'
#' @return A data frame with one row. [im_fit] explains the terms more fully.
#' * `information` is what the responses say about which of the points was sent,
#'   as from [im_information()]. It cannot pass the log of the number of points,
#'   so use many. `information_se` is its standard error from sampling
#'   responses.
#' * `energy` is the decoder's mean log density, and `gain` is that energy above
#'   baseline. Neither is an amount of information.
#' * `bound` is the decoder's lower bound on `information`. It can be negative
#'   if the decoder suits the new points badly. `bound_se` is its standard
#'   error, from sampling both points and responses.
#' * `batch_size` is the number of points among which the decoder chose at once.
#'   Its log is the `ceiling`, the most that the bound could be.
#' * `p_correct` is the chance that a point drawn from the decoder, among those
#'   of its batch, is the one that was sent. It is at least
#'   `base^(bound - ceiling)`.
#' * `entropy_bound` is there if `entropy` is given. It is `entropy + energy`,
#'   the lower bound of Barber and Agakov (2003). A fit does too well on the
#'   points that it was trained on, so this is `NA` if any of those are among
#'   the points. The exception is an encoder that was given as a list with
#'   `maxit = 0`, and is evaluated on its own data. Only its decoder was
#'   trained, and that is cross-validated.
#' * `n`, `base` and `unit` give the number of points and the unit of the
#'   amounts.
#'
#' For a fit with a `target`, the `ceiling` is the entropy of the label, and
#' `accuracy`, the share of labels decoded correctly, replaces `batch_size` and
#' `p_correct`. For [im_ica()] there is only the `objective`, with `n`, `base`
#' and `unit`.
#' @export
#' @examples
#' train <- seq(1, 150, by = 2)
#' fit <- im_linear(iris[train, 1:4], 2)
#' im_evaluate(fit, iris[-train, 1:4])
im_evaluate <- function(fit, newdata = NULL, ..., target = NULL,
                        entropy = NULL, batch_size = 1024, draws = 8192,
                        threads = getOption("infobound.threads", 2)) {
  check_dots_empty(...)
  fit <- check_im_fit(fit)
  run <- c(im_run(threads), batch_size = check_im_batch(batch_size))
  entropy <- check_number(entropy, null_ok = TRUE)
  draws <- check_im_draws(draws, fit)
  ica <- inherits(fit, "im_ica")
  labelled <- !is.null(fit$labels)
  decodes_input <- is.null(fit$periods) &&
    !any(ica, labelled, identical(fit$target, "features"))
  refuse_im_unused(entropy, decodes_input, "decoders of an input with no angle")
  refuse_im_unused(target, labelled, "fits that have a target")
  x <- im_newdata(fit, newdata)
  encoded <- im_encode(fit, x, run)
  drive <- encoded$drive
  if (ica) {
    return(im_row(fit, x, list(objective = im_ica_objective(fit, drive, run))))
  }
  amounts <- im_energy(fit, encoded, run)
  if (labelled) {
    target <- target %||% if (is.null(newdata)) fit$labels
    found <- im_evaluate_labels(fit, drive, target, draws, run)
    return(im_row(fit, x, c(amounts, found$amounts), found["accuracy"]))
  }

  found <- im_measure(fit, drive, run, draws)
  amounts <- c(
    information = found$information, information_se = found$se, amounts
  )
  point <- im_point_bound(fit, encoded, run, fit$beta, draws)
  se <- point$point_se
  if (im_can_enumerate(fit, drive)) {
    point <- im_point_bound(fit, encoded, run, fit$beta, enumerate = TRUE)
  }
  if (fit$score == "channel" && point$batch_size == nrow(x)) {
    point$bound <- found$information
  }
  amounts[c("bound", "bound_se", "ceiling")] <- list(
    point$bound, se, point$ceiling
  )
  others <- point[c("batch_size", "p_correct")]
  if (!is.null(entropy)) {
    energy <- im_unseen_energy(fit, encoded, amounts$energy, run)
    others$entropy_bound <- entropy + from_nats(energy, fit$base)
  }
  im_row(fit, x, amounts, others)
}

#' An energy that no training on the same points has flattered, or `NA`
#'
#' @param energy Number: that of the frozen decoder, in nats.
#' @inheritParams im_add_gaussian_decoder
#' @noRd
im_unseen_energy <- function(fit, encoded, energy, run) {
  x <- encoded$target
  refits <- isTRUE(fit$untrained) && fit$decoder != "mixture" &&
    identical(unname(x), unname(fit$x)) && sum(!duplicated(x)) >= 10
  if (!refits) {
    return(if (im_all_new(fit, x, "entropy_bound")) energy else NA_real_)
  }
  run$ridge <- if (fit$ridge > 0) fit$ridge
  folds <- split(seq_len(fit$n), seq_len(fit$n) %% 10)
  sum(vapply(folds, function(rows) {
    kept <- lapply(encoded, function(part) part[-rows, , drop = FALSE])
    held <- lapply(encoded, function(part) part[rows, , drop = FALSE])
    prior <- im_prior(kept$target, fit$decoder, run)
    refitted <- im_add_gaussian_decoder(fit, kept, prior, run)
    length(rows) * im_energy(refitted, held, run)$energy
  }, 0)) / fit$n
}

#' Are all the points new to a fit? If not, say that a figure is withheld
#'
#' @param fit A fit.
#' @param x Numeric matrix of points.
#' @param column String: the figure's name.
#' @noRd
im_all_new <- function(fit, x, column) {
  factors <- sqrt(1 + seq_len(ncol(x)))
  key <- function(points) rowSums(im_stretch(points, factors))
  twins <- fit$x[match(key(x), key(fit$x)), , drop = FALSE]
  seen <- sum(rowSums(x != twins) == 0, na.rm = TRUE)
  if (seen > 0) {
    cli::cli_inform(c(
      "{.field {column}} is NA: it holds only for new points, and the fit was
       trained on {format_count(seen)} of these.",
      i = "Give other points as {.arg newdata}."
    ), class = "infobound_message")
  }
  seen == 0
}

#' Check a number of sampled responses
#'
#' @param draws Whole number.
#' @param fit A fit.
#' @param call Environment of the user's call.
#' @noRd
check_im_draws <- function(draws, fit, call = caller_env()) {
  check_count(draws, max = im_limits$codes %/% nrow(fit$W), call = call)
}

#' A result of one row, which records its unit
#'
#' @param fit A fit.
#' @param x Numeric matrix of the points evaluated.
#' @param amounts Named list of amounts of information, in nats.
#' @param others Named list of further columns.
#' @noRd
im_row <- function(fit, x, amounts, others = list()) {
  as.data.frame(c(
    lapply(amounts, from_nats, fit$base), others,
    list(n = nrow(x), base = fit$base, unit = unit_name(fit$base))
  ))
}
