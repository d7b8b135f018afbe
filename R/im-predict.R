#' Encode, transmit and decode points
#'
#' `predict()` gives the codes of points, or their reconstructions. `simulate()`
#' draws noisy responses, and `im_decode()` reconstructs points from responses.
#'
#' A reconstruction is the mean of the decoder `q(x|y)`. For a kernel fit with
#' `target = "features"`, it is of the features. An angle is reconstructed as
#' the direction of the decoder's mean. ICA has no noise: its codes are
#' the sources `W x + b`, and it has nothing to sample.
#'
#' @param object,fit A fit from [im_linear()], [im_kernel()], [im_population()]
#'   or [im_ica()].
#' @inheritParams im_evaluate
#' @param type String: the `"code"`, which is the mean response; the
#'   `"reconstruction"` from it; or, for a fit with a `target`, the probability
#'   of each `"label"`.
#' @param n_samples Whole number, up to a million: average over this many noisy
#'   responses to each point, rather than take the mean response.
#' @param nsim Whole number of responses to each point. The result may hold at
#'   most 2e7 values.
#' @param seed Whole number for [set.seed()], after which the random stream is
#'   restored; or `NULL` to use the stream as it is.
#' @param responses Numeric matrix, points by outputs; or an array from
#'   `simulate()`, whose reconstructions are averaged. A logistic unit's
#'   response is from -1 to 1: give spikes of 0 and 1 as `2 * spikes - 1`.
#' @param ... Must be empty.
#' @return `predict()` and `im_decode()` return a matrix with a row for each
#'   point. `simulate()` returns an array of points by outputs by `nsim`.
#' @export
#' @examples
#' set.seed(1)
#' fit <- im_population(iris[1:4], 5)
#' flowers <- iris[c(1, 51, 101), 1:4]
#' predict(fit, flowers)
#' predict(fit, flowers, "reconstruction", n_samples = 50)
#'
#' responses <- simulate(fit, newdata = flowers)
#' responses[, , 1]
#' im_decode(fit, responses)
predict.im_fit <- function(object, newdata = NULL,
                           type = c("code", "reconstruction", "label"), ...,
                           n_samples = NULL) {
  check_dots_empty(...)
  type <- check_choice(type)
  noisy <- !inherits(object, "im_ica")
  refuse_im_unused(n_samples, noisy, "noisy encoders, and ICA has no noise")
  n_samples <- check_count(n_samples, max = 1e6, null_ok = TRUE)
  if (type == "label" && is.null(object$labels)) {
    abort_infobound("This fit has no labels: give {.fn im_linear} a target.")
  }
  object <- migrate(object)
  run <- im_run()
  x <- im_newdata(object, newdata)
  codes <- drive <- im_encode(object, x, run)$drive
  dimnames(codes) <- dimnames(drive) <- list(rownames(x), rownames(object$W))
  # The mixture decoder is not linear, so each response needs decoding.
  decodes_each <- !is.null(object$experts) && !is.null(n_samples)
  if (type == "reconstruction" && decodes_each) {
    responses <- im_draw(object, drive, run, n_samples, arg = "n_samples")
    return(im_decode(object, responses))
  }
  codes[] <- if (is.null(n_samples)) {
    im_respond(object, drive, run)
  } else {
    im_draw(object, drive, run, averaged = n_samples)
  }
  switch(type,
    code = codes,
    reconstruction = im_as_given(object, im_reconstruct(object, codes, run)),
    label = exp(im_label_logs(object, codes, run))
  )
}

#' @rdname predict.im_fit
#' @importFrom stats predict simulate
#' @export
simulate.im_fit <- function(object, nsim = 1, seed = NULL, newdata = NULL,
                            ...) {
  check_dots_empty(...)
  if (inherits(object, "im_ica")) {
    abort_infobound(c(
      "ICA has no noise, so there is nothing to simulate.",
      i = "Use {.fn predict} for the sources."
    ))
  }
  nsim <- check_count(nsim)
  seed <- check_count(seed, min = -.Machine$integer.max, null_ok = TRUE)
  object <- migrate(object)
  run <- im_run()
  x <- im_newdata(object, newdata)
  drive <- im_encode(object, x, run)$drive
  rownames(drive) <- rownames(x)
  if (!is.null(seed)) {
    if (is.null(globalenv()$.Random.seed)) stats::runif(1)
    stream <- list(.Random.seed = globalenv()$.Random.seed)
    on.exit(list2env(stream, globalenv()))
    set.seed(seed)
  }
  im_draw(object, drive, run, nsim)
}

#' @rdname predict.im_fit
#' @export
im_decode <- function(fit, responses) {
  fit <- check_im_fit(fit)
  run <- im_run()
  check_given(responses)
  k <- nrow(fit$W)
  if (is.numeric(responses) && is.null(dim(responses)) && k > 1) {
    responses <- t(responses)
  }
  flat <- as_im_points(responses, "responses", environment())
  if (NCOL(responses) != k) {
    abort_infobound(
      "{.arg responses} has {NCOL(responses)} column{?s}; the fit has {k}
       output{?s}."
    )
  }
  check_im_responses(flat, is.logical(responses), fit)
  rownames(flat) <- rownames(responses)
  samples <- index_runs(ncol(flat), k)
  if (setequal(colnames(responses), rownames(fit$W))) {
    samples <- lapply(samples, `[`, match(rownames(fit$W), colnames(responses)))
  }
  sample <- function(i) flat[, samples[[i]], drop = FALSE]
  if (is.null(fit$experts)) {
    # A linear decoder needs only the mean response.
    total <- Reduce(\(sum, i) sum + sample(i), seq_along(samples), 0)
    mean <- total / length(samples)
    return(im_as_given(fit, im_reconstruct(fit, mean, run)))
  }
  total <- 0
  for (i in cli::cli_progress_along(samples, "Decoding")) {
    total <- total + im_reconstruct(fit, sample(i), run)
  }
  im_as_given(fit, total / length(samples))
}

#' Reconstructions in the form of the user's data, with angles as angles
#'
#' @param fit A fit.
#' @param points Numeric matrix from `im_reconstruct()`.
#' @noRd
im_as_given <- function(fit, points) {
  if (identical(fit$target, "features")) points else im_variables(fit, points)
}

#' Refuse responses that a fit's units cannot give
#'
#' @param responses Numeric matrix.
#' @param logical Flag: were they given as `TRUE` and `FALSE`?
#' @param fit A fit.
#' @param call Environment of the user's call.
#' @noRd
check_im_responses <- function(responses, logical, fit, call = caller_env()) {
  ranges <- list(logistic = c(-1, 1), poisson = c(0, Inf))
  allowed <- ranges[[fit$family %||% "none"]]
  if (is.null(allowed)) {
    return(invisible())
  }
  outside <- responses[responses < allowed[1] | responses > allowed[2]]
  if (length(outside) > 0 || (logical && allowed[1] < 0)) {
    abort_infobound(c(
      "{.arg responses} of {fit$family} units must be numbers from {allowed[1]}
       to {allowed[2]}, not {c(outside, 'TRUE and FALSE')[1]}.",
      i = "Give them as {.fn simulate} does."
    ), call = call)
  }
}

#' The mean of the decoder at each response
#'
#' @param fit A fit.
#' @param responses Numeric matrix.
#' @param run List from `im_run()`.
#' @noRd
im_reconstruct <- function(fit, responses, run) {
  check_size(
    as.double(nrow(responses)) * nrow(fit$U), im_limits$values,
    "The reconstructions", "Pass fewer rows at a time.", run$call
  )
  points <- if (is.null(fit$experts)) {
    im_affine(responses, t(fit$U), run, fit$readout$code_mean, fit$readout$mean)
  } else {
    im_mixture_mean(fit, responses, run)
  }
  dimnames(points) <- list(rownames(responses), rownames(fit$U))
  points
}
