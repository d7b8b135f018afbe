#' Information-maximising fits: their numbers and methods
#'
#' [im_linear()], [im_kernel()] and [im_population()] each find an *encoder*,
#' which turns a point `x` (a row of the data) into a noisy response `y`. They
#' also fit a *decoder* `q(x|y)`, which is a guess at the distribution of the
#' point, given the response. Each fit has four numbers that are easily
#' confused. This page says what they are, and which to report.
#'
#' @section Which number to report:
#' * To say how much an encoder tells about the source of your data, report
#'   `information` from [im_evaluate()] or [im_information()], on points that
#'   were not used in the fit. Give the number of points too, since the
#'   information cannot pass its logarithm.
#' * For a fit with a `target` in [im_linear()], report `bound`. It is a
#'   cross-validated lower bound on the information about the label.
#' * Never report `energy` or `gain` as an amount of information.
#'
#' @section The four numbers:
#' **`information`** is the mutual information between the response and which of
#' the fit's points was sent, when each is equally likely. It depends on the
#' encoder alone, and it is the figure that `print()` gives first. Its standard
#' error, `information_se`, comes from sampling responses, and is 0 if the sum
#' over responses was exact. The encoder was tuned to these very points, so it
#' may say more about them than about new ones.
#'
#' **`bound`** is the part of that information that the fit's decoder recovers.
#' It is a true lower bound on `information`, and equals it if the decoder is
#' perfect. It is called the point bound, because the decoder is made to choose
#' among the data points. Before it chooses, its probabilities are raised to the
#' power `beta` that makes the bound highest.
#'
#' The bound cannot pass its `ceiling`, which is the log of the number of
#' points, or of `batch_size` if that is less. A bound near its ceiling says
#' only that there is at least that much information. For a few binary units the
#' bound is summed over all responses. Otherwise the field `sampled` is `TRUE`,
#' and the standard error is `bound_se`. The sampled responses are the same in
#' every call, and do not depend on [set.seed()].
#'
#' **`energy`** is the mean log density that the decoder gives to the point that
#' was sent, `E log q(x|y)`. Most fits maximise it, because the information is
#' at least `H(x) + energy`, where `H(x)` is the entropy of the source. But that
#' entropy is unknown for real data, and the log of the number of points cannot
#' stand in for it. The energy alone changes with the units of `x`, so use it
#' only to compare fits to the same data.
#'
#' **`gain`** is the energy above baseline. The baseline is the energy of
#' `q0(x)`, the best density of the decoder's form that ignores the response.
#' Subtracting it removes the dependence on a common unit of `x`. But `gain` is
#' **not a lower bound** on the information, and can be far above it, unless the
#' source really has the distribution `q0`. In general it may lie on either
#' side. For two decoders of [im_linear()], the mixture and the full one with no
#' ridge, it is never below `information`.
#'
#' @section Other fields:
#' * `W`, `b` and `center` describe the encoder. `W` has a row for each output
#'   and a column for each input. The *drive* of the outputs, which is what they
#'   receive before any noise or nonlinearity, is `W (x - center) + b`.
#' * `U`, with a row for each input and a column for each output, is the best
#'   linear decoder. A mixture decoder also has `experts`, one for each of its
#'   Gaussians. Each has its `weight`, the `mean` and `covariance` of its
#'   responses, and its own `U` and `offset`.
#' * `p_correct` and `batch_size` are as in [im_evaluate()].
#' * `traced` names the quantity that the search maximised. `trace` holds its
#'   value at the start and after each of the `iterations` of the best run, and
#'   `optima` holds its final value in every run.
#' * `converged` and `method` say how the search went. An encoder that was
#'   evaluated as given has method `"none"`, and has not converged.
#' * `periods`, if `x` has angles: the period of each column, or 0. Each angle
#'   is two columns of the stored `x`, and of `W` unless the units are bells.
#' * `x`, `n`, `n_dropped`, `base`, and the settings used, such as `noise_sd`
#'   and `ridge`.
#'
#' @param x,object A fit.
#' @param ... Must be empty, except for `print()`, which ignores it.
#' @return `print()` returns its argument invisibly.
#'
#' `tidy()` returns a data frame with a row for each `output`: the `norm` of its
#' weights, its `bias`, the `mean` and `signal_variance` over points of its mean
#' response, and its mean `noise_variance` (for ICA, its excess `kurtosis`).
#' Neurons with one input also have their `threshold`, where the drive is zero,
#' or their `preferred` input and `width`.
#'
#' `glance()` returns a data frame of one row, with the fit's main numbers and
#' `explained`, the share of variance that decoding the mean response recovers.
#'
#' `summary()` returns a list that prints the fit, its outputs, its decoder's
#' bound, gain and energy, and any kernels or objectives that were compared.
#' @seealso [predict.im_fit()], [plot.im_fit()]
#' @name im_fit
#' @examples
#' fit <- im_linear(iris[1:4], 2)
#' summary(fit)
#' tidy(fit)
#' glance(fit)
NULL

#' Bring a fit up to date, with the information that old fits did not store
#'
#' @param fit A fit.
#' @param call Environment of the user's call.
#' @noRd
im_complete <- function(fit, call = caller_env()) {
  fit <- migrate(fit, call)
  if (is.null(fit[["information"]]) && !inherits(fit, "im_ica")) {
    found <- im_information(fit)
    fit[c("information", "information_se")] <- found[c("information", "se")]
  }
  fit
}

#' @rdname im_fit
#' @export
summary.im_fit <- function(object, ...) {
  check_dots_empty(...)
  outputs <- tidy(object)
  # The mean of centred codes is rounding error, which would clutter the table.
  outputs$mean[outputs$mean^2 < 1e-20 * outputs$signal_variance] <- 0
  row <- glance(object)
  decoder <- intersect(c("bound", "bound_se", "gain", "energy"), names(row))
  amounts <- list2DF(lapply(row[decoder], format_amount))
  tables <- list(
    outputs, if (length(decoder) > 0) amounts, row["explained"],
    object$selection
  )
  compared <- if (inherits(object, "im_kernel")) "Kernels" else "Objectives"
  names(tables) <- c(
    "Outputs",
    paste0(
      information_label(object$base, "Decoder"),
      "; neither gain nor energy is a lower bound (see ?im_fit)"
    ),
    "Share of the variance that decoding the mean response recovers",
    information_label(object$base, paste(compared, "compared"))
  )
  do.call(new_summary, c(list(object), tables))
}

#' @rdname im_fit
#' @export
tidy.im_fit <- function(x, ...) {
  check_dots_empty(...)
  x <- migrate(x)
  run <- im_run()
  drive <- im_encode(x, x$x, run)$drive
  codes <- im_respond(x, drive, run)
  outputs <- data.frame(
    output = rownames(x$W), norm = sqrt(rowSums(x$W^2)), bias = x$b,
    mean = colMeans(codes), signal_variance = im_variances(codes),
    row.names = NULL
  )
  if (inherits(x, "im_ica")) {
    outputs$kurtosis <- im_kurtosis(drive)
  } else {
    outputs$noise_variance <- colMeans(im_respond(x, drive, run, "variance"))
  }
  if (ncol(x$x) == 1 && identical(x$tuning, "monotone")) {
    outputs$threshold <- unname(x$center - x$b / x$W[, 1])
  } else if (ncol(x$W) == 1 && identical(x$tuning, "bell")) {
    outputs[c("preferred", "width")] <- list(c(x$preferred), 1 / c(x$W))
  }
  outputs
}

#' @rdname im_fit
#' @export
glance.im_fit <- function(x, ...) {
  check_dots_empty(...)
  x <- im_complete(x)
  run <- im_run()
  encoded <- im_encode(x, x$x, run)
  target <- encoded$target
  errors <- target - im_reconstruct(x, im_respond(x, encoded$drive, run), run)
  shown <- c(
    "information", "information_se", "bound", "bound_se", "ceiling", "gain",
    "energy", "objective"
  )
  im_row(x, x$x, list(), c(
    unclass(x)[intersect(shown, names(x))],
    list(
      explained = 1 - sum(errors^2) / sum(im_shift(target)^2),
      n_inputs = ncol(x$x), n_outputs = nrow(x$W)
    ),
    unclass(x)[c("method", "iterations", "converged", "n_dropped")]
  ))
}
