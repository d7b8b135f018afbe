#' Mark a stimulus or a condition as measured
#'
#' A measured quantity, unlike a label, has an order, and responses to nearby
#' values tend to be alike. Use these in the formula of [bbmi()], as its `y`,
#' or as the `stimulus` or `condition` of a scan.
#'
#' Only the order of a `continuous()` quantity counts, so its unit does not
#' matter. A `circular()` one is an angle, whose ends meet. A response may be
#' `circular()` too. [mi_tuning()] also uses the distances between values.
#'
#' @section Plain numbers:
#' Factors, text and logicals are labels. So is a plain number with at most 10
#' values, some of which repeat. A number whose values never repeat is
#' continuous.
#'
#' Any other could be either: the numbers of images, or positions that were
#' rounded. The responses then decide. Both readings are fitted, and one is
#' taken if the evidence favours it by 10 to 1. Failing that, the number is
#' labels if every value repeats. A measure of a recording decides once, from a
#' sample of its units.
#'
#' `print()` says which reading was taken. To choose, write `factor(x)` or
#' `continuous(x)`.
#'
#' @param x,y Numeric vectors, with a value for each trial. Give `y` too for a
#'   quantity of two dimensions, such as a position. `x` may also be a matrix
#'   that holds both.
#' @param period Number: a full turn, such as 360, `2 * pi`, or 180 for an
#'   orientation.
#' @return A matrix of class `measured`, with a column for each dimension.
#'   Missing values stay `NA`, for `na.rm` to deal with.
#' @examples
#' set.seed(1)
#' trials <- data.frame(position = runif(300), direction = runif(300, 0, 360))
#' rate <- 1 + 10 * exp(-(trials$position - 0.5)^2 / 0.02)
#' trials$count <- rpois(300, rate)
#' bbmi(count ~ continuous(position), trials)
#' bbmi(count ~ circular(direction, period = 360), trials)
#' @export
continuous <- function(x, y = NULL) {
  check_given(x)
  shown <- c(deparse1(substitute(x)), deparse1(substitute(y)))
  columns <- split_matrix(x, shown[1])
  if (!is.null(y)) columns <- c(columns, split_matrix(y, shown[2]))
  new_measured(columns, 0)
}

#' @rdname continuous
#' @export
circular <- function(x, period = 360) {
  check_given(x)
  unstated <- missing(period)
  period <- check_number(period, 0, open = TRUE)
  angles <- new_measured(split_matrix(x, deparse1(substitute(x))), period)
  reach <- max(abs(angles), 0, na.rm = TRUE)
  if (reach / period > 1e9) {
    abort_infobound("An angle of {reach} is infinite, or over 1e9 turns.")
  }
  if (unstated && reach > 0 && reach <= 2 * pi + 1e-6) {
    abort_infobound(c(
      "The angles reach only {signif(reach, 3)}, so they may be in radians.",
      i = "State {.arg period}: {.code 2 * pi} for radians, 360 for degrees."
    ))
  }
  warn_if_degrees(reach, period)
  angles[!is.na(angles)] <- angles[!is.na(angles)] %% period
  angles
}

#' Warn of angles that look like degrees, though the period is in radians
#'
#' @param reach Number: the largest size of an angle.
#' @inheritParams continuous
#' @noRd
warn_if_degrees <- function(reach, period) {
  if (period <= 2 * pi + 0.01 && period >= 3.14 && reach > 45 && reach <= 360) {
    warn_infobound(c(
      "The angles reach {signif(reach, 3)}, so they may be in degrees, but
       {.arg period} is {signif(period, 3)}.",
      i = "Give {.code period = 360} for degrees. If they are radians that run
           on, wrap them first with {.code %%}."
    ))
  }
}

#' The columns of a vector or matrix, as a named list
#'
#' @param x Any object.
#' @param shown String: its name.
#' @noRd
split_matrix <- function(x, shown) {
  if (!is.matrix(x) || !is.atomic(x) || ncol(x) == 0) {
    return(stats::setNames(list(x), shown))
  }
  columns <- lapply(seq_len(ncol(x)), function(k) unname(x[, k]))
  labels <- colnames(x) %||% character(ncol(x))
  if (ncol(x) > 1) shown <- paste0(shown, "[, ", seq_along(columns), "]")
  stats::setNames(columns, ifelse(labels == "", shown, labels))
}

#' Check the columns of a measured quantity, and bind them
#'
#' @param columns Named list.
#' @param period Number: 0, or the period of an angle.
#' @param call Environment of the user's call.
#' @noRd
new_measured <- function(columns, period, call = caller_env()) {
  check_lengths(columns, names(columns), call)
  for (k in seq_along(columns)) {
    values <- columns[[k]]
    timed <- inherits(values, c("difftime", "Date", "POSIXct"))
    if (!is.numeric(values) && !is.ordered(values) && !timed) {
      abort_argument(values, "numeric", names(columns)[k], call)
    }
  }
  values <- do.call(cbind, lapply(columns, as.double))
  values[is.nan(values)] <- NA
  structure(values, period = period, class = c("measured", "matrix", "array"))
}

#' @export
`[.measured` <- function(x, i, j, ..., drop = TRUE) {
  # Rows of a measure stay one, as when it is a column of trials.
  part <- NextMethod(drop = drop && !missing(j))
  if (!missing(j) || !is.matrix(part)) {
    return(part)
  }
  structure(part, period = attr(x, "period"), class = class(x))
}
