#' Read an NWB file
#'
#' Makes a recording from a Neurodata Without Borders 2 file. It reads the
#' spikes in the file's table of units, and cuts them into the file's trials. It
#' needs the package hdf5r. Print the result to see which column was taken as
#' time zero, and whether anything was left out.
#'
#' @section What counts as recorded:
#' By default, a trial is recorded from its `start_time` to its `stop_time`. If
#' you pass `span`, that is used instead. But some files hold only the spikes
#' within their trials, and then the time outside a trial still counts as not
#' recorded.
#'
#' A unit counts as recorded only within its `obs_intervals`, which say when it
#' was observed. It does not count during the file's `invalid_times`, or during
#' a dropout (see [spike_trials()]).
#'
#' @section Labels and other columns:
#' Every column with one plain value in each row is read. Those of the trials
#' become labels, and those of the units become columns of `x$units`. `print()`
#' names the columns that could not be read.
#'
#' A column that points into a list of values gives those values. One that
#' points into another table gives that table's columns, with names such as
#' `electrodes_location`. A row's tags are joined by commas. A column whose name
#' has another meaning in [spike_trials()], such as `unit`, gets the prefix
#' `nwb_`.
#'
#' @section Clocks and precision:
#' Spikes and trials must share one clock that runs through the session, so it
#' is an error if all trials start at the same time. If a unit's spike times go
#' back and start again, you get a warning, or an error if the trials show that
#' its clock was reset.
#'
#' Some files store times in single precision, which is coarse: after an hour,
#' the possible times are 0.24 ms apart. The error grows through the session, so
#' it could tell early trials from late ones. To prevent that, a unit's spikes
#' get one common latency if they lie within that error of each other and apart
#' from its other spikes. `print()` gives the precision.
#'
#' @param path Path of the file.
#' @param onset The name of the trials' column that holds time zero. By default
#'   `"onset"`, or else the one column named like `stim_on_time` or
#'   `stimulus_onset`, or else `"start_time"`. If several could be meant, you
#'   must choose. `print()` says which was used. Its times must lie in their
#'   trials, either on the file's clock or measured from each trial's start.
#' @param trials The trials to use instead of the file's trials table: the name
#'   of another table in its `intervals`, or a data frame or the path of a
#'   delimited file, with times on the file's clock.
#' @param span Two numbers: the time to keep around every onset, in seconds.
#' @param unit_name The name of the units' column that names them. By default
#'   `"unit_name"` or `"id"`, whichever first tells them apart, or else the row.
#' @param na.rm `TRUE` to leave out trials that lack an onset, a start or a
#'   stop, such as aborted ones. Otherwise a missing time that is needed is an
#'   error.
#' @param time_unit The unit of the file's times, if it breaks the standard and
#'   they are not in seconds: `"ms"`, `"us"` or `"samples"`. `NULL` refuses
#'   times that look so; `"s"` does not.
#' @param units_table The name or path of the units table. By default the main
#'   one, `"units"`, or else the only one.
#' @param invalid_times String: which units lose an interval that the file lists
#'   in `invalid_times`. With `"tagged"`, it is the units of the probe, shank or
#'   electrode group that the interval's tags name, or all units if the tags
#'   name none. With `"all"` every unit loses it, and with `"none"` no unit
#'   does.
#' @inheritParams spike_trials
#' @return A [spike_trials] object.
#' @seealso [read_spike_times()] and [read_nwb_series()] for a file without
#'   trials.
#' @examples
#' if (requireNamespace("hdf5r", quietly = TRUE)) {
#'   # A file with just the parts that are read
#'   path <- tempfile(fileext = ".nwb")
#'   file <- hdf5r::H5File$new(path, "w")
#'   units <- file$create_group("units")
#'   units[["id"]] <- 0:1
#'   units[["spike_times"]] <- c(1.1, 1.2, 3.15, 3.3)
#'   units[["spike_times_index"]] <- c(3L, 4L)
#'   trials <- file$create_group("intervals")$create_group("trials")
#'   trials[["id"]] <- 0:1
#'   trials[["start_time"]] <- c(0.5, 2.5)
#'   trials[["stop_time"]] <- c(1.5, 3.5)
#'   trials[["stim_on_time"]] <- c(1, 3)
#'   trials[["stimulus"]] <- c("face", "car")
#'   file$close_all()
#'
#'   read_nwb(path, onset = "stim_on_time")
#' }
#' @export
read_nwb <- function(path, onset = NULL, trials = NULL, span = NULL,
                     unit_name = NULL,
                     na.rm = FALSE, # nolint: object_name_linter.
                     time_unit = NULL, sample_rate = NULL, units_table = NULL,
                     invalid_times = c("tagged", "all", "none"),
                     keep_silence = FALSE) {
  call <- environment()
  check_file(path, "path", call)
  check_string(onset, null_ok = TRUE)
  check_flag(na.rm)
  invalid <- check_nwb_choices(units_table, unit_name, invalid_times, call)
  clock <- spike_clock(time_unit, sample_rate, keep_silence, call)
  force(trials)
  read <- with_hdf5(path, function(file) {
    c(
      read_nwb_units(file, units_table, unit_name, invalid, call),
      list(trials = read_nwb_trials(file, trials, clock, call))
    )
  }, "an NWB file", call)
  timed <- allow_for_precision(
    time_nwb_trials(read$trials$table, onset, span, na.rm, call),
    c(if (read$single) "spike_times", read$trials$single), clock
  )
  check_clock_runs_on(read$restarts, timed$trials$onset, call)
  x <- build_spike_trials(
    read$spikes, timed$trials, span, timed$clock, read$units, call,
    observed = lapply(read$observed, `/`, clock$per_second),
    notes = c(timed$notes, read$trials$notes, read$notes)
  )
  x$trials[c("start_time", "stop_time")] <- NULL
  x
}

#' Check the arguments that choose units, and return `invalid_times`
#'
#' @inheritParams read_nwb_units
#' @noRd
check_nwb_choices <- function(units_table, unit_name, invalid_times, call) {
  check_string(units_table, null_ok = TRUE, call = call)
  check_string(unit_name, null_ok = TRUE, call = call)
  check_choice(invalid_times, c("tagged", "all", "none"), call = call)
}
