# Choice and feature transfer compare trials that have the same stimulus. For a
# measured stimulus, those are the trials in a narrow range of it.

#' Refuse a stimulus whose trials cannot be compared with like ones
#'
#' @param design A design.
#' @param call Environment of the user's call.
#' @noRd
check_comparable <- function(design, call) {
  stimulus <- design$columns$stimulus[!design$missing]
  if (!is.null(design$columns[["stimulus2"]])) {
    abort_infobound(c(
      "A measured {.arg stimulus} may have only one dimension here, because each
       trial is compared with others that had almost the same stimulus.",
      i = "Use the one quantity that matters, or {.fn factor} for values that
           repeat."
    ), call = call)
  }
  if (!is.factor(stimulus)) {
    return(invisible())
  }
  stimuli <- length(unique(stimulus))
  if (stimuli > 100) {
    abort_infobound(c(
      "{.arg stimulus} has {format_count(stimuli)} values, and the limit is
       100.",
      i = "If they measure something, use {.fn continuous}."
    ), call = call)
  }
  check_design(stimulus, NULL, FALSE, call)
}

#' Number some trials' stimuli, or ranges of a measured one
#'
#' The ranges are cut on these trials alone, since sessions may differ in them.
#' By default they are coarse enough to be the rows of a table.
#'
#' @param design A design.
#' @param rows Integer vector.
#' @param ranges Number: about how many.
#' @return An integer vector by trial. Stimuli are numbered as they appear, so
#'   that their names do not steer any random numbers.
#' @noRd
alike_stimuli <- function(design, rows, ranges = min(length(rows) / 10, 8)) {
  stimulus <- design$columns$stimulus[rows]
  codes <- if (is.factor(stimulus) || length(rows) == 0) {
    as.integer(stimulus)
  } else {
    measure_cells(list(stimulus), ranges)
  }
  match(codes, unique(codes))
}
