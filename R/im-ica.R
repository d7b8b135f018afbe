#' Infomax independent component analysis
#'
#' Suppose that each column of your data is a different weighted sum of some
#' independent sources, as when several electrodes pick up the same few signals.
#' Independent component analysis (ICA) finds the weights `W` that recover the
#' sources. [predict()][predict.im_fit] then gives the sources, and the columns
#' of `U` say how strongly each one enters each input. The order, sign and scale
#' of the true sources cannot be known, and two Gaussian sources cannot be
#' separated by any method.
#'
#' The fit's `objective` is not an amount of information, and changes with the
#' units of `x`. Use it only to compare fits to the same data.
#'
#' @section Method:
#' This is the method of Bell and Sejnowski (1995). It maximises the information
#' that the outputs `y = plogis(W x + b)` carry about `x`, with as many outputs
#' as inputs. As the noise on the outputs vanishes, that information becomes a
#' constant plus the mean of `log |det W| + sum(log(y) + log(1 - y))`. This mean
#' is the `objective`. It is highest when the outputs are independent and evenly
#' spread.
#'
#' The logistic function `plogis()` separates only sources whose tails are
#' heavier than a Gaussian's. So the search starts with the fixed-point rule of
#' FastICA, which finds sources with heavy or light tails. For a source with
#' clearly light tails, such as a sine wave, the logistic function is then
#' replaced by the distribution function of an equal mixture of `N(-2, 4)` and
#' `N(2, 4)`. This is called extended infomax (Lee, Girolami and Sejnowski,
#' 1999).
#'
#' With fewer components than inputs, the data are first reduced to their
#' leading principal components, and the determinant is taken there.
#'
#' @inheritParams im_linear
#' @param n_components Whole number of sources, up to 500. The default is the
#'   rank of the data, so constant and redundant columns do no harm.
#' @param tails String: `"heavy"` keeps the logistic function for all outputs,
#'   and `"auto"` chooses for each. If `init` is a list that is evaluated as
#'   given, `"auto"` gives each output the function with the higher objective.
#' @param restarts Whole number of starts, of which the best is kept. `init` is
#'   the first. By default there is one.
#' @param tol Number: stop when five iterations raise the objective by less than
#'   this share of its value on whitened data.
#' @param method String: `"auto"` or `"lbfgs"`, which are the same. There is no
#'   decoder to alternate with.
#'
#' @return A list of class `im_ica` and `im_fit`, with the unmixing matrix `W`,
#'   the biases `b`, the mixing matrix `U`, the `objective`, its `trace`, and
#'   `converged`. Sources are in order of the variance that they explain, and
#'   `light` marks the light-tailed ones. There is no `information` and no
#'   `bound`.
#'   [predict()][predict.im_fit] gives the sources `W x + b`.
#' @references Bell, A. J. and Sejnowski, T. J. (1995). An
#'   information-maximization approach to blind separation and blind
#'   deconvolution. *Neural Computation* 7(6).
#'
#'   Lee, T.-W., Girolami, M. and Sejnowski, T. J. (1999). Independent component
#'   analysis using an extended infomax algorithm for mixed subgaussian and
#'   supergaussian sources. *Neural Computation* 11(2).
#' @family encoders
#' @export
#' @examples
#' set.seed(1)
#' sources <- matrix(rexp(2000) - rexp(2000), ncol = 2)
#' mixing <- rbind(c(1, 0.6), c(0.4, 1))
#' fit <- im_ica(sources %*% t(mixing))
#' round(fit$W %*% mixing, 2) # nearly a scaled permutation
im_ica <- function(x, ..., n_components = NULL, tails = c("auto", "heavy"),
                   center = TRUE, init = NULL, restarts = NULL, maxit = 2000,
                   tol = 1e-10,
                   method = c("auto", "lbfgs", "alternate"), shape = NULL,
                   base = 2,
                   na.rm = FALSE, # nolint: object_name_linter.
                   threads = getOption("infobound.threads", 2)) {
  check_dots_empty(...)
  method <- check_choice(method)
  tails <- check_choice(tails)
  settings <- im_settings(method, restarts, maxit, tol, threads)
  refuse_im_alternation(settings, "ICA")
  fit <- new_im_data(x, center, shape, base, na.rm)
  mean_input <- im_means(fit$x) - fit$center
  centred <- im_shift(fit$x)
  space <- im_ica_space(centred, n_components, fit, settings)
  k <- ncol(space$white)
  light <- if (inherits(init, "im_ica") && tails == "auto") init$light
  init <- check_im_init(init, k, fit)
  fit$light <- light %||% logical(k)

  if (im_takes_as_given(init, settings)) {
    fit <- im_add_given(fit, init)
    if (tails == "auto") {
      fit$light <- light %||% im_likelier_tails(fit, settings)
    }
  } else {
    start <- if (!is.null(init)) {
      t(cbind(init$W %*% space$colouring, init$b + init$W %*% mean_input))
    }
    fit$search <- im_searched(im_core(
      settings, cpp_im_ica, space$white, start, fit$light, tails == "auto",
      settings$restarts %||% 1, draw_seed(), settings,
      .label = "Separating sources"
    ), settings)
    fit[c("W", "b", "light")] <- im_ica_sources(fit$search, space)
    fit$b <- fit$b - drop(fit$W %*% mean_input)
  }
  im_finish_ica(fit, space, settings)
}

#' Whiten the data within the subspace that ICA works in
#'
#' @param centred Centred numeric matrix.
#' @param n_components Whole number, or `NULL` for the rank.
#' @param data List from `new_im_data()`.
#' @param run List from `im_run()`.
#' @return List: the `white` data, the `whitening` and `colouring` matrices
#'   (inputs by components), and the log volume that colouring gives a unit
#'   cube, `log_volume`.
#' @noRd
im_ica_space <- function(centred, n_components, data, run) {
  call <- run$call
  sd <- sqrt(im_variances(centred))
  most <- min(sum(sd > 0), data$n - 1)
  if (is.null(n_components) && most > im_limits$outputs) {
    abort_infobound(c(
      "ICA finds at most {im_limits$outputs} sources; {.arg x} may have
       {most}.",
      i = "Set {.arg n_components}."
    ), call = call)
  }
  k <- check_im_outputs(
    n_components %||% most, data, most,
    arg = "n_components", call = call
  )
  # Unless the user wants principal components, units must not decide the rank.
  scale <- if (k == most) ifelse(sd > 0, sd, 1) else rep(1, length(sd))
  axes <- im_axes(im_stretch(centred, 1 / scale), k, run)
  real <- axes$values > 1e-13 * axes$values[1]
  if (!is.null(n_components)) {
    check_im_outputs(n_components, data, sum(real), call = call)
  }
  size <- sqrt(axes$values[real])
  vectors <- axes$vectors[, real, drop = FALSE]
  colouring <- im_stretch(scale * vectors, size)
  # Large rows go first, or rounding would swamp inputs in small units.
  triangle <- qr(colouring[order(-sd), , drop = FALSE], LAPACK = TRUE)$qr
  list(
    white = im_stretch(axes$scores[, real, drop = FALSE], 1 / size),
    whitening = im_stretch(vectors / scale, 1 / size), colouring = colouring,
    log_volume = sum(log(abs(diag(triangle))))
  )
}

#' A search's `W`, `b` and `light`, in a repeatable order and sign
#'
#' @param search List from the core.
#' @param space List from `im_ica_space()`.
#' @noRd
im_ica_sources <- function(search, space) {
  weights <- search$weights
  filters <- weights[-nrow(weights), , drop = FALSE]
  mixing <- space$colouring %*% t(solve(filters))
  signs <- im_peak_signs(mixing)
  ranked <- order(colSums(mixing^2) * colSums(filters^2), decreasing = TRUE)
  unmixing <- signs * t(space$whitening %*% filters)
  list(
    unmixing[ranked, , drop = FALSE],
    (signs * weights[nrow(weights), ])[ranked], search$light[ranked]
  )
}

#' Complete an ICA fit that has its encoder
#'
#' @inheritParams im_add_trace
#' @inheritParams im_ica_sources
#' @noRd
im_finish_ica <- function(fit, space, settings) {
  unmixing <- fit$W %*% space$colouring
  if (rcond(unmixing) < 1e-14) {
    abort_infobound(
      "{.arg init$W} is singular, so the encoder has no inverse.",
      call = settings$call
    )
  }
  fit$U <- space$colouring %*% solve(unmixing)
  fit$log_det <- determinant(unmixing)$modulus[[1]] - space$log_volume
  drive <- im_encode(fit, fit$x, settings)$drive
  fit$readout <- list(mean = im_means(fit$x), code_mean = colMeans(drive))
  objective <- im_ica_objective(fit, drive, settings)
  fit$objective <- from_nats(objective, fit$base)
  fit$traced <- "objective"
  fit <- im_add_trace(fit, objective, -space$log_volume, settings)
  structure(im_add_names(fit), class = c("im_ica", "im_fit"))
}

#' The mean log Jacobian of an ICA fit, in nats
#'
#' @inheritParams im_respond
#' @noRd
im_ica_objective <- function(fit, drive, run) {
  fit$log_det + im_core(run, cpp_im_log_slope, drive, fit$light)
}

#' Which outputs of an encoder have a higher objective with light tails?
#'
#' @inheritParams im_respond
#' @noRd
im_likelier_tails <- function(fit, run) {
  apply(im_drive(fit, fit$x, run), 2, function(drive) {
    slope <- function(light) im_core(run, cpp_im_log_slope, drive, light)
    slope(TRUE) > slope(FALSE)
  })
}

#' The excess kurtosis of each column
#'
#' @param x Numeric matrix.
#' @noRd
im_kurtosis <- function(x) {
  squares <- im_shift(x)^2
  colMeans(squares^2) / colMeans(squares)^2 - 3
}
