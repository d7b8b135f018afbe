#' Print, tabulate and apply the most informative dimensions
#'
#' `predict()` projects stimuli on the filters. `plot()` draws the filters, and
#' the nonlinearity, which is how the response depends on the held-out
#' projections.
#'
#' With one component, the nonlinearity is the mean response in bins of the
#' projection, with its standard error; for labels it is the share of each. With
#' more, an ordered response is a map over the first two projections, and labels
#' are a scatter plot. Filters are images if the stimulus has a `shape`, or has
#' lags and several columns.
#'
#' @param x,object A result of [im_dimensions()].
#' @param newdata Stimuli in the form of the fit's `x`, with no missing value.
#' @param which Character vector: the panels to draw.
#' @param ... For `plot()`, graphical arguments such as `main`. `print()`
#'   ignores them, and otherwise they must be empty.
#' @return `predict()` gives a matrix with a row for each row of `newdata`, and
#'   a column for each component. With `lags`, rows whose window is not whole
#'   are `NA`.
#'
#'   `tidy()` gives a data frame with the `weight` of each `component` on each
#'   `input`, at each `lag` if there are lags. `glance()` gives one row that
#'   describes the fit, and `summary()` a list that also prints the settings
#'   tried. `print()` and `plot()` return their argument invisibly.
#' @examples
#' fit <- im_dimensions(iris[1:4], iris$Species)
#' summary(fit)
#' tidy(fit)
#' predict(fit, iris[c(1, 51, 101), 1:4])
#' plot(fit)
#' @name im_dimensions-methods
NULL

#' @rdname im_dimensions-methods
#' @export
print.im_dimensions <- function(x, ...) {
  migrate(x)
  print_report(
    paste(
      "Information in the response about",
      count_of(nrow(x$W), "held-out projection"), "of the stimulus"
    ),
    im_describe_estimate(x),
    if (im_may_be_noise(x)) {
      "There is no clear evidence of dependence, so the filters may be noise."
    } else if (!is.na(x$per_spike)) {
      paste0("That is ", im_amount(x$per_spike, x), " a spike.")
    },
    paste0(
      "Data: ", count_of(x$n, "response"), " to ", count_of(ncol(x$W), "input"),
      if (!is.null(x$lags)) paste(", at lags", min(x$lags), "to", max(x$lags)),
      if (x$n_dropped > 0) {
        paste0(" (", format_count(x$n_dropped), " dropped as missing)")
      }
    ),
    if (!x$converged) "The search did NOT converge."
  )
  invisible(x)
}

#' Is the evidence of dependence too weak for what was maximised to mean much?
#'
#' @param fit List with `log_bf`.
#' @noRd
im_may_be_noise <- function(fit) {
  isTRUE(fit$log_bf < log(3))
}

#' A line with an estimate and its uncertainty
#'
#' @param fit List with `estimate`, `sd`, `conf_int`, `level` and `base`.
#' @noRd
im_describe_estimate <- function(fit) {
  paste0(
    im_amount(fit$estimate, fit), " (",
    if (!anyNA(fit$conf_int)) {
      ends <- paste(format_amount(fit$conf_int), collapse = " to ")
      paste0(interval_label(fit$level), " ", ends, ", ")
    },
    "sd ", format_amount(fit$sd), ")"
  )
}

#' A row with an estimate and its uncertainty, for `glance()`
#'
#' @inheritParams im_describe_estimate
#' @param fields Character vector: further fields of the fit.
#' @param ... Further columns.
#' @noRd
im_estimate_row <- function(fit, fields, ...) {
  data.frame(
    estimate = fit$estimate, sd = fit$sd, conf_low = fit$conf_int[1],
    conf_high = fit$conf_int[2], unclass(fit)[fields], ...,
    unclass(fit)[c("log_bf", "n", "n_dropped", "base")]
  )
}

#' @rdname im_dimensions-methods
#' @export
summary.im_dimensions <- function(object, ...) {
  check_dots_empty(...)
  tables <- list(migrate(object)$selection)
  names(tables) <- information_label(object$base, "Settings compared")
  do.call(new_summary, c(list(object), tables))
}

#' @rdname im_dimensions-methods
#' @export
tidy.im_dimensions <- function(x, ...) {
  check_dots_empty(...)
  x <- migrate(x)
  columns <- list(
    input = im_input_names(x$x), lag = x$lags, component = rownames(x$W)
  )
  weights <- expand.grid(
    columns[lengths(columns) > 0],
    KEEP.OUT.ATTRS = FALSE, stringsAsFactors = FALSE
  )
  cbind(weights[union("component", names(weights))], weight = c(t(x$W)))
}

#' @rdname im_dimensions-methods
#' @export
glance.im_dimensions <- function(x, ...) {
  check_dots_empty(...)
  im_estimate_row(
    migrate(x), c("per_spike", "converged"),
    n_components = nrow(x$W), n_inputs = ncol(x$W)
  )
}

#' @rdname im_dimensions-methods
#' @export
predict.im_dimensions <- function(object, newdata, ...) {
  check_dots_empty(...)
  check_given(newdata)
  fit <- migrate(object)
  run <- im_run()
  x <- im_conform(fit, newdata, run$call)
  rows <- im_window_rows(fit$lags, nrow(x))
  projections <- matrix(NA_real_, nrow(x), nrow(fit$W))
  dimnames(projections) <- list(rownames(x), rownames(fit$W))
  for (chunk in if (length(rows) > 0) index_runs(length(rows), 1e4)) {
    windows <- im_windows(fit, x, rows[chunk])
    projections[rows[chunk], ] <- im_affine(windows, t(fit$W), run, fit$center)
  }
  projections
}
