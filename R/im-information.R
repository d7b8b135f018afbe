#' The information that an encoder really carries
#'
#' Suppose that one of the points is picked at random, and sent through a fit's
#' encoder. This function gives the mutual information between the response and
#' which point it was. No decoder is involved, so this is the quantity that a
#' fit's `bound` is a bound on. For the fit's own points it is already stored as
#' `information`.
#'
#' To learn about the source of the points, give new ones as `newdata`. The
#' result cannot pass the log of their number, which is its `ceiling`. If it is
#' near that ceiling, the source's information may be much higher, and you need
#' more points.
#'
#' For a small population the result is exact, since it is summed over every
#' possible response. That is done for up to 22 binary units, or for Poisson
#' units with up to 4 million likely combinations of counts. Points times those
#' combinations must be at most 1e11, and points times the responses of all the
#' single units at most 1e8. Otherwise the result is estimated from sampled
#' responses. The estimate has no bias, and takes time in proportion to points
#' times `draws`.
#'
#' @inheritParams im_evaluate
#' @param fit A fit from [im_linear()], [im_kernel()] or [im_population()].
#' @param power Positive number, for linear and kernel encoders: first rescale
#'   the weights so that the variances of the outputs on these points, before
#'   their own noise, sum to this. Encoders with the same noise can then be
#'   compared fairly.
#' @return A data frame with one row: the `information`, its standard error `se`
#'   from sampling responses, its `ceiling`, the `method` (`"exact"` or
#'   `"sampled"`), `n`, `base` and `unit`.
#' @export
#' @examples
#' set.seed(1)
#' fit <- im_population(iris[1:4], 4)
#' c(bound = fit$bound, information = fit$information)
#' im_information(fit, iris[1:50, 1:4])
im_information <- function(fit, newdata = NULL, ..., power = NULL,
                           draws = 8192,
                           threads = getOption("infobound.threads", 2)) {
  check_dots_empty(...)
  fit <- check_im_fit(fit, c("im_linear", "im_kernel", "im_population"))
  run <- im_run(threads)
  draws <- check_im_draws(draws, fit)
  gaussian <- fit$family == "gaussian"
  refuse_im_unused(power, gaussian, "linear and kernel encoders")
  power <- check_im_scale(power)
  x <- im_newdata(fit, newdata)
  drive <- im_encode(fit, x, run)$drive
  if (!is.null(power)) {
    factor <- im_power_factor(fit, drive, power)
    drive <- factor * drive
    fit$W <- factor * fit$W
  }
  found <- im_measure(fit, drive, run, draws)
  amounts <- c(found[c("information", "se")], ceiling = log(nrow(x)))
  im_row(fit, x, amounts, found["method"])
}

#' The `information` in nats, its `se`, and the `method`
#'
#' @inheritParams im_respond
#' @param draws Whole number.
#' @noRd
im_measure <- function(fit, drive, run, draws = im_draws) {
  found <- im_core(
    run, cpp_im_information, fit, drive, draws,
    .label = "Measuring information"
  )
  found$information <- max(found$information, 0) # rounding can pass zero
  found
}

#' Add the information about the fit's own points, in nats
#'
#' @inheritParams im_respond
#' @noRd
im_add_information <- function(fit, drive, run) {
  found <- im_measure(fit, drive, run)
  fit[c("information", "information_se")] <- found[c("information", "se")]
  fit
}

#' The factor that gives codes a total variance, unless they are constant
#'
#' @inheritParams im_respond
#' @param power Number.
#' @noRd
im_power_factor <- function(fit, drive, power) {
  present <- sum(im_variances(drive), (fit$input_noise_sd * fit$W)^2)
  if (present > 0) sqrt(power / present) else 1
}
