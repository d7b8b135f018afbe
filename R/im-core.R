#' What a user's call passes down to the core
#'
#' @param threads Whole number.
#' @param call Environment of the user's call.
#' @noRd
im_run <- function(threads = getOption("infobound.threads", 2),
                   call = caller_env()) {
  list(threads = check_threads(threads, call), call = call)
}

#' Call a function of the core
#'
#' @param .run List from `im_run()`, perhaps with more settings.
#' @param .fun Function whose last argument is the control list.
#' @param ... Its other arguments.
#' @param .label String for the progress bar.
#' @noRd
im_core <- function(.run, .fun, ..., .label = "Computing") {
  list(...) # their own errors are not the core's
  work <- function(control) .fun(..., control)
  run_core(work, .label, .run$threads, .run$call)
}

#' Map points by `(x - from) weights + to`
#'
#' @param x,weights Matrices of doubles.
#' @param run List from `im_run()`.
#' @param from,to Numeric vectors, or `NULL` for zeros.
#' @noRd
im_affine <- function(x, weights, run, from = NULL, to = NULL) {
  im_core(run, cpp_im_affine, x, from, weights, to)
}

#' Leading principal axes, with the points' scores and their mean squares
#'
#' @param k Whole number, at most the shorter side of `x`; 0 for all the axes
#'   that are not null.
#' @inheritParams im_affine
#' @return List: `vectors`, `scores` and `values`.
#' @noRd
im_axes <- function(x, k, run) {
  im_core(run, cpp_im_axes, x, k)
}

#' Column means that are exact for constant columns
#'
#' @param x Matrix of doubles.
#' @noRd
im_means <- function(x) {
  stats::setNames(cpp_im_columns(x)$mean, colnames(x))
}

#' Column variances, with the number of rows as divisor
#'
#' @param x Matrix of doubles.
#' @noRd
im_variances <- function(x) {
  cpp_im_columns(x)$variance
}

#' Subtract a number from each column
#'
#' @param x Matrix of doubles.
#' @param by Numeric vector; by default the means.
#' @noRd
im_shift <- function(x, by = im_means(x)) {
  x - rep.int(by, rep.int(nrow(x), length(by)))
}

#' Multiply each column by a number
#'
#' @param x Numeric matrix.
#' @param by Numeric vector.
#' @noRd
im_stretch <- function(x, by) {
  x * rep.int(by, rep.int(nrow(x), length(by)))
}

#' The sign of the largest entry of each column
#'
#' @param x Numeric matrix.
#' @noRd
im_peak_signs <- function(x) {
  ifelse(x[cbind(max.col(t(abs(x)), "first"), seq_len(ncol(x)))] < 0, -1, 1)
}

#' `1:n` in an order that is random, but the same in every call
#'
#' @param n,stream Whole numbers; the second names the order.
#' @noRd
im_shuffled <- function(n, stream) {
  order(cpp_uniforms(n, stream))
}

#' Up to `most` of `1:n`, evenly spaced
#'
#' @param n,most Whole numbers.
#' @noRd
im_spaced <- function(n, most) {
  round(seq(1, n, length.out = min(n, most)))
}
