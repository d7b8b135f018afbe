#' Check responses, and return them as a matrix of trials by units
#'
#' @param x Any object.
#' @param arg String: the argument's name.
#' @param call Environment of the user's call.
#' @noRd
response_matrix <- function(x, arg, call) {
  if (length(dim(x)) > 2) {
    abort_argument(x, "a matrix of trials by units", arg, call)
  }
  check_decoder_size(NROW(x), NCOL(x), call)
  layout <- "with trials in rows and units in columns"
  check_matrix(x, layout, Inf, 1e100, missing_ok = TRUE, arg, call)
}

#' Refuse a population that is too large
#'
#' @param trials,units Whole numbers.
#' @param call Environment of the user's call.
#' @noRd
check_decoder_size <- function(trials, units, call) {
  if (as.double(trials) * units > 1e7) {
    abort_infobound(c(
      "{format_count(trials)} trials by {format_count(units)} units is more than
       the limit of 10 million responses.",
      i = "Use fewer units or trials."
    ), call = call)
  }
}

#' The stimulus of every row, as a factor of the values that are in use
#'
#' @inheritParams stimulus_grid
#' @return A list of that factor, `y`; or for a measured stimulus, the list of
#'   `stimulus_grid()`.
#' @noRd
decoded_stimuli <- function(design, rows, call) {
  y <- design$columns$stimulus
  if (is.double(y)) {
    return(stimulus_grid(design, rows, call))
  }
  levels <- levels(y)[tabulate(y[unlist(rows, FALSE, FALSE)], nlevels(y)) > 0]
  if (length(levels) < 2 || length(levels) > 200) {
    abort_infobound(c(
      "{.arg stimulus} must take 2 to 200 values, not {length(levels)}.",
      i = if (length(levels) > 200) measured_hint
    ), call = call)
  }
  codes <- match(levels(y), levels)[y]
  list(y = structure(codes, levels = levels, class = "factor"))
}

measured_hint <-
  "Mark a measured stimulus with {.fn continuous} or {.fn circular}."

# Anscombe's square root of x + 3/8 evens out the variance of counts.
root_offset <- 3 / 8

#' A plan's features in each of some windows: a list of matrices
#'
#' @param x A checked recording.
#' @param plan List from `plan_decoding()`.
#' @param windows List of `start` and `end`, in whole ns.
#' @noRd
plan_features_in <- function(x, plan, windows) {
  responses <- population_responses(x, windows, plan$sources, plan$units)
  lapply(seq_along(windows$start), function(k) {
    response_features(
      matrix(responses[, , k], length(plan$y)), response_kind(x)
    )
  })
}
