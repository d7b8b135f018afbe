#' What a fit's weights multiply: the points, or their kernel features
#'
#' @param fit A fit.
#' @param x Numeric matrix of points.
#' @param run List from `im_run()`.
#' @noRd
im_inputs <- function(fit, x, run) {
  if (is.null(fit$features)) x else im_features(fit$features, x, run)
}

#' The drive of each output at each point
#'
#' @param inputs Numeric matrix from `im_inputs()`.
#' @inheritParams im_inputs
#' @noRd
im_drive <- function(fit, inputs, run) {
  if (identical(fit$tuning, "bell")) {
    return(im_core(
      run, cpp_im_bells, im_variables(fit, inputs), im_bells(fit), fit$periods
    ))
  }
  if (identical(fit$tuning, "steps")) {
    return(unname(t(fit$W + fit$b)[im_step_of(fit, inputs), , drop = FALSE]))
  }
  centre <- if (is.null(fit$features)) fit$center
  im_affine(inputs, t(fit$W), run, centre, fit$b)
}

#' A fit's bells as the core reads them, with a column for each
#'
#' @inheritParams im_inputs
#' @noRd
im_bells <- function(fit) {
  t(cbind(fit$W, fit$preferred, fit$b))
}

#' The bin of stepped tuning curves in which each point lies
#'
#' @inheritParams im_inputs
#' @noRd
im_step_of <- function(fit, x) {
  findInterval(im_variables(fit, x), fit$edges) + 1
}

#' A matrix with no rows, and a column for each of a unit's weights
#'
#' @inheritParams im_inputs
#' @noRd
im_weight_columns <- function(fit) {
  if (!is.null(fit$features)) {
    return(matrix(0, 0, length(fit$features$mean)))
  }
  none <- fit$x[0, , drop = FALSE]
  switch(fit$tuning %||% "none",
    steps = matrix(0, 0, length(fit$edges) + 1),
    bell = im_variables(fit, none),
    none
  )
}

#' Encode points
#'
#' @inheritParams im_inputs
#' @param inputs Numeric matrix from `im_inputs()`, if it is at hand.
#' @return List: the `drive`, and the `target` that the decoder reconstructs.
#' @noRd
im_encode <- function(fit, x, run, inputs = im_inputs(fit, x, run)) {
  drive <- im_drive(fit, inputs, run)
  if (identical(fit$family, "poisson")) {
    if (im_respond(fit, matrix(max(drive)), run) > 1e9) {
      abort_infobound(c(
        "Row {which.max(apply(drive, 1, max))} of the data gives a Poisson unit
         a mean count above 1e9.",
        i = "Check that the data and the weights are in the same units."
      ), call = run$call)
    }
  }
  list(
    drive = drive, target = if (identical(fit$target, "features")) inputs else x
  )
}

#' The moments of the outputs at each point
#'
#' @param drive Numeric matrix.
#' @param what String: `"mean"`, `"variance"` or, for neurons, the `"fisher"`
#'   information about the drive.
#' @inheritParams im_inputs
#' @noRd
im_respond <- function(fit, drive, run, what = "mean") {
  if (is.null(fit$family)) {
    return(drive) # ICA has no noise
  }
  im_core(run, cpp_im_respond, fit, drive, what)
}

#' Draw responses: an array of points by outputs by `n`
#'
#' @inheritParams im_respond
#' @param n Whole number.
#' @param averaged Whole number of responses of which each is the mean.
#' @param seed Whole number.
#' @param arg String: the argument that set `n`.
#' @noRd
im_draw <- function(fit, drive, run, n = 1, averaged = 1, seed = draw_seed(),
                    arg = "nsim") {
  check_size(
    as.double(n) * length(drive), im_limits$codes,
    "The responses", paste0("Lower `", arg, "`."), run$call
  )
  responses <- im_core(run, cpp_im_draw, fit, drive, n, averaged, seed)
  dim(responses) <- c(dim(drive), n)
  dimnames(responses) <- list(rownames(drive), rownames(fit$W), NULL)
  responses
}
