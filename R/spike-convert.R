#' Make a recording from lists, rasters or data frames
#'
#' Builds a [spike_trials] object from spikes that are already in R, such as
#' those of a MATLAB file from [read_mat()].
#'
#' @section Lists:
#' A list of numeric vectors is one unit, with a vector of spike times for each
#' trial. A list of such lists is several units, and its names are their names.
#' Vectors that are padded to one length with a number, such as 0, are an error.
#'
#' If `trials` has an `onset` column, a list of numeric vectors is read
#' differently. Each vector is then one unit, with its times on the session's
#' clock. If there happen to be as many vectors as trials, pass `units` to say
#' which you mean.
#'
#' MATLAB's cell arrays, from [read_mat()], are read as such lists. One with two
#' dimensions holds units by trials, or trials by units if only that fits
#' `trials`.
#'
#' @section Rasters:
#' A raster is a matrix of spike counts with a row for each trial and a column
#' for each time bin (or a sparse matrix, or a data frame of just those), or an
#' array of trials by bins by units. Spikes are placed at the centres of their
#' bins, so choose windows made of whole bins. `NA` at either end of a row marks
#' time that was not recorded. Rasters may hold up to 50 million spikes.
#'
#' If you pass `bin_width` with a list, each element is one unit's raster. The
#' list may instead hold a matrix for each trial, with a row for each unit and a
#' column for each bin. It is read so when it has as many elements as there are
#' trials, and its matrices do not have a row for each trial. Such trials may
#' differ in length. Their matrices are transposed if that is the only way to
#' fit `units`, or to give every trial the same number of units.
#'
#' @section Data frames:
#' A data frame with a row for each spike goes to [spike_trials()], and needs
#' `trials`, since it cannot show the trials that had no spike. One with a row
#' for each trial is complete in itself. Its times are in a list column `time`,
#' or in numbered columns such as `spike1` and `spike2`, padded with `NA`.
#'
#' @param x A list, matrix, array or data frame.
#' @param trials The table of trials, as for [spike_trials()], or the path of a
#'   delimited file of it, or just a vector of stimuli. For lists and rasters
#'   its rows are in the order of their trials, unless those are named by the
#'   table's trial ids.
#' @param bin_width,start A raster's bin width, and the time from the onset at
#'   which its first bin starts, in `time_unit`.
#' @param units A vector of the units' names, in order, if `x` does not hold
#'   them, or a data frame with a `unit` column and anything else known of each.
#'   Its rows are matched by name if `x` has any of their names.
#' @param ... For a data frame, further arguments to [spike_trials()].
#' @inheritParams spike_trials
#' @return A [spike_trials] object.
#' @examples
#' times <- list(c(110, 250), numeric(), 180)
#' as_spike_trials(
#'   times, c("face", "car", "face"),
#'   span = c(0, 0.5), time_unit = "ms"
#' )
#'
#' # A MATLAB file with a raster in 1 ms bins, and a label for each trial
#' if (requireNamespace("R.matlab", quietly = TRUE)) {
#'   path <- tempfile(fileext = ".mat")
#'   R.matlab::writeMat(
#'     path,
#'     raster = matrix(rbinom(20 * 600, 1, 0.02), 20), direction = rep(0:1, 10)
#'   )
#'   file <- read_mat(path)
#'   as_spike_trials(
#'     file$raster, file$direction,
#'     bin_width = 0.001, start = -0.1
#'   )
#' }
#' @export
as_spike_trials <- function(x, ...) {
  check_given(x)
  if (is.list(x) && is.array(x)) {
    return(as_spike_trials.list(x, ...))
  }
  UseMethod("as_spike_trials")
}

#' @export
as_spike_trials.default <- function(x, ...) {
  if (is_sparse(x)) {
    return(as_spike_trials(as.matrix(x), ...))
  }
  wanted <- "a list of spike times, a raster matrix or a data frame"
  abort_argument(x, wanted, "x", environment())
}

#' Is this a matrix from the package Matrix, as MATLAB's sparse ones become?
#'
#' @param x Any object.
#' @noRd
is_sparse <- function(x) {
  isS4(x) && inherits(x, "Matrix")
}

#' @export
as_spike_trials.spike_trials <- function(x, ...) {
  check_dots_empty(...)
  check_spike_trials(x)
}

#' @rdname as_spike_trials
#' @export
as_spike_trials.data.frame <- function(x, trials = NULL, ...) {
  call <- environment()
  if ("bin_width" %in% names(list(...))) {
    return(as_spike_trials(unname(as.matrix(x)), trials, ...))
  }
  unknown <- setdiff(rlang::names2(list(...)), names(formals(spike_trials)))
  if (length(unknown) > 0) {
    abort_infobound("Unknown or unnamed argument{?s}: {.val {unknown}}.")
  }
  build <- function(span = NULL, time_unit = NULL, sample_rate = NULL,
                    units = NULL, columns = NULL, keep_silence = FALSE) {
    columns <- check_columns(columns, call)
    clock <- spike_clock(time_unit, sample_rate, keep_silence, call)
    trials <- as_trial_table(trials, clock, call, list(columns = columns))
    check_columns_found(columns, c(names(x), names(trials)), call)
    from_tables(x, trials, span, clock, units, columns, call)
  }
  build(...)
}

#' @rdname as_spike_trials
#' @export
as_spike_trials.list <- function(x, trials = NULL, span = NULL,
                                 time_unit = NULL, sample_rate = NULL,
                                 units = NULL, bin_width = NULL, start = 0,
                                 keep_silence = FALSE, ...) {
  call <- environment()
  check_dots_empty(...)
  clock <- spike_clock(time_unit, sample_rate, keep_silence, call)
  if (length(x) == 0) {
    abort_argument(
      x, "a list with an element for each trial or unit", "x", call
    )
  }
  trials <- listed_trial_table(trials, clock, call)
  if (!is.null(bin_width) && is.null(span)) {
    x <- lapply(unwrap_cells(x), function(raster) {
      if (is_sparse(raster)) as.matrix(raster) else raster
    })
    x <- rasters_by_unit(x, trials, units, call)
    return(from_rasters(x, trials, bin_width, start, clock, units, call))
  }
  if (!is.null(bin_width) || !missing(start)) {
    abort_infobound(
      "Give {.arg bin_width} and {.arg start} for rasters, or {.arg span} for
       spike times."
    )
  }
  from_time_lists(x, trials, span, clock, units, call)
}

#' @rdname as_spike_trials
#' @export
as_spike_trials.array <- function(x, trials = NULL, bin_width, start = 0,
                                  time_unit = NULL, sample_rate = NULL,
                                  units = NULL, keep_silence = FALSE, ...) {
  call <- environment()
  if (!length(dim(x)) %in% 2:3 || length(x) == 0) {
    abort_argument(x, "a raster of counts, or a list", "x", call)
  }
  check_dots_empty(...)
  check_given(bin_width)
  clock <- spike_clock(time_unit, sample_rate, keep_silence, call)
  trials <- listed_trial_table(trials, clock, call)
  x <- if (is.matrix(x)) list(x) else array_rasters(x, trials, units, call)
  from_rasters(x, trials, bin_width, start, clock, units, call)
}

#' A standard table of trials from a data frame, a file or a vector of stimuli
#'
#' @inheritParams as_trial_table
#' @noRd
listed_trial_table <- function(trials, clock, call) {
  trials <- as_trial_table(trials, clock, call)
  if (!is.null(trials)) standard_table(trials, character(), "trials", call)
}

#' Number each unit's trials, unless they have ids
#'
#' @param trials Data frame.
#' @noRd
number_trials <- function(trials) {
  unit <- id_text(trials[["unit"]] %||% integer(nrow(trials)))
  if (is.null(trials[["trial"]])) {
    trials$trial <- data.table::rowid(unit)
    trials[[numbered_column]] <- rep(TRUE, nrow(trials))
  }
  trials
}
