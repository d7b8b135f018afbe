#' Spike times, trials and labels in one object
#'
#' `spike_trials()` joins a table of spikes to a table of trials. The result is
#' a *recording*, which is what the package's analyses take. Print it to check
#' how many units and trials it has, and which times were recorded.
#'
#' A recording keeps two things apart. A trial in which a unit did not fire
#' counts as zero spikes. A trial in which the unit was not recorded does not
#' count at all. Terms such as *unit*, *onset* and *label* are explained in
#' [infobound-glossary].
#'
#' @section The two tables:
#' `spikes` has a row for each spike, in any order. Its columns are `unit`,
#' `trial` and `time`, which is measured from the trial's onset. You may leave
#' out `unit` if there is only one. If your table has a row for each trial
#' instead, see [as_spike_trials()].
#'
#' `trials` has a row for every trial, including those with no spike. It has the
#' column `trial`, and any number of labels, such as `stimulus`. It may also
#' have these columns:
#'
#' * `onset` is each trial's time zero on the *session's clock*, the clock that
#'   runs through the whole experiment. Give it when your spike times are on
#'   that clock too, and leave out the `trial` column of `spikes`. A spike then
#'   belongs to every trial that was being recorded at its time, and spikes
#'   between trials are not kept.
#' * `t_start` and `t_stop` say when the recording of each trial began and
#'   ended, measured from its onset.
#' * `unit` is for units that were recorded at different times. Each unit then
#'   has its own rows of trials.
#' * `session` says which of those units were recorded together.
#'
#' The analyses take the order of the trials in time from `onset`, or else from
#' `trial`; see [infobound-experiment].
#'
#' Column names may differ from these in letter case and separators, so
#' `T start` is read as `t_start`. Text is stored in Unicode's composed form, so
#' a name with an accent is one name however it was encoded. A spreadsheet's row
#' of totals, or of units of measurement, is an error.
#'
#' @section Units and sessions:
#' A table of spikes cannot show a unit that never fired. To keep such a unit,
#' list it in `units` or in the `unit` column of `trials`. If neither is given,
#' every level of a factor `spikes$unit` is kept.
#'
#' `spikes` may have further columns. One that has a single value for each unit,
#' such as a depth, is kept in `x$units`. Measurements of each spike, such as
#' its amplitude, are passed over, and so are copies of the trials' labels. Any
#' other column might tell neurons apart, as `channel` does when units are
#' numbered within each channel. It is an error until you say in `columns` what
#' it is.
#'
#' If `spikes` or `units` has a `session` column, each unit gets only the trials
#' of its own session, and the ids of units and trials may start again in each
#' session. Where units of different sessions share a name, the session is put
#' before every name, as in `day1_3`. Units that have their own trials and no
#' `session` count as recorded apart, however alike their labels are.
#'
#' @section The recorded span:
#' A trial's *span* is the time around its onset that was recorded. An analysis
#' uses a trial only for the windows that lie wholly within its span. The span
#' comes from the first of these that applies, and `print()` says which:
#'
#' 1. The columns `t_start` and `t_stop`, or the argument `span`.
#' 2. Columns with names such as `start_time` and `stop_time`, or `duration`. On
#'    the session's clock, the start also serves as the onset if there is no
#'    other.
#' 3. For spikes on the session's clock, the time from each onset to the next,
#'    but no longer than the median of those times. Time before an onset may
#'    hold the response to the previous trial, so pass `span` if you want a
#'    baseline.
#' 4. The earliest and latest spikes. The span is widened to round numbers, but
#'    only by time that could have been empty by chance.
#'
#' Columns such as `duration` need care, because they may describe the stimulus
#' and not the recording. If they say that trials differ in length, but spikes
#' lie outside them, you must pass `span`. If the spikes do stop at these
#' limits, `span` does not reach beyond them. While you analyse such a column as
#' the stimulus, it limits nothing.
#'
#' @section Dropouts:
#' A *dropout* is a stretch of time in which a unit was lost, as when an
#' electrode moves. Counting it as zero spikes would give wrong results. So a
#' stretch without spikes is marked as not recorded if, at the rates seen
#' elsewhere, its chance is below one in a million. Each unit is tested alone,
#' and all the units of a session are tested together. A warning names the
#' trials that were marked, and so does `print()`.
#'
#' The test allows for a rate that depends on the time in the trial and on the
#' labels, and for bursts and slow drift. So a unit that fires rarely, or that a
#' stimulus suppresses, keeps its zeros. The test cannot find a loss of fewer
#' than about 25 spikes.
#'
#' The test expects a loss to be a few long stretches: up to two for one unit,
#' and up to four for a whole recording. Silences that keep coming back are
#' taken as real states of the neuron or the network, unless one is far longer
#' than the rest, and a message says so. If you know that scattered trials were
#' not recorded, remove them yourself.
#'
#' Each analysis judges the marked stretches again, with the labels that the
#' trials have by then. A silence counts as zero spikes if the label being
#' analysed explains it. It also does if it is explained by any label that
#' returns to its earlier values, such as a light that goes on and off. A label
#' that only counts up, such as the number of a block, could explain any
#' dropout, so it is used only when it is the label being analysed. To take
#' every silence as real, pass `keep_silence = TRUE`.
#'
#' @section Precision and limits:
#' Times from the onset and the edges of windows are rounded to 1 ns, so that
#' rounding error neither separates equal latencies nor moves a spike across an
#' edge. A session's clock in seconds that passes about 26 days, such as Unix
#' time, is less precise than that. Times are then rounded to the power of ten
#' that the clock does hold, and `print()` says so.
#'
#' Times must lie within 1,000,000 s of their onset. Where trials overlap, a
#' spike is copied into each of them. The copies may number 50 million, or ten
#' times the spikes if that is more.
#'
#' @param spikes,trials Data frames; see "The two tables".
#' @param span Two numbers: the start and end of every trial's recorded span.
#'   They are in seconds from the onset, whatever `time_unit` is.
#' @param time_unit String: the unit of `time`, `onset`, `t_start` and `t_stop`.
#'   It is `"s"`, `"ms"`, `"us"` or `"samples"`. `NULL` means seconds, but
#'   refuses times that look like milliseconds or samples. The main sign of
#'   those is that trials last 20 s or more and no unit reaches 0.5 spikes/s.
#'   With fewer than 20 spikes, a wrong unit may go unnoticed.
#' @param sample_rate Number of samples a second, for `time_unit = "samples"`.
#' @param units A vector of every unit's name, in the order that you want. Or a
#'   data frame with a `unit` column, and anything else that is known of each
#'   unit.
#' @param columns A named character vector for tables whose columns have other
#'   names, such as `c(unit = "cluster_id", time = "t")`. Several columns may
#'   make one id, as in `c(unit = "channel", unit = "unit")`. To leave a column
#'   out, pass `c(ignore = "depth")`.
#' @param keep_silence `TRUE` to take every stretch without spikes as real
#'   silence. See "Dropouts" in [spike_trials()].
#' @return An object of class `spike_trials`. It is a plain list that can be
#'   kept with [saveRDS()]. You may read its data frames `units` and `trials`,
#'   whose times are in seconds, and add columns of labels to `trials`. To get
#'   the spikes back, use [as.data.frame()].
#' @seealso [read_spikes()], [spike_counts()], [subset.spike_trials()],
#'   [realign()] and [plot.spike_trials()].
#' @examples
#' spikes <- data.frame(
#'   unit = c("a", "a", "a", "b"),
#'   trial = c(1, 1, 3, 2),
#'   time = c(0.11, 0.25, 0.18, 0.4)
#' )
#' trials <- data.frame(trial = 1:3, stimulus = c("face", "car", "face"))
#' x <- spike_trials(spikes, trials, span = c(0, 0.5))
#' x
#' spike_counts(x, c(0.1, 0.3))
#'
#' # Milliseconds on the session's clock
#' spike_trials(
#'   data.frame(unit = "a", time = c(1110, 1250, 5180)),
#'   data.frame(onset = c(1000, 5000), stimulus = c("face", "car")),
#'   span = c(-0.2, 0.5), time_unit = "ms"
#' )
#' @export
spike_trials <- function(spikes, trials, span = NULL, time_unit = NULL,
                         sample_rate = NULL, units = NULL, columns = NULL,
                         keep_silence = FALSE) {
  call <- environment()
  check_class(spikes, "data.frame", "a data frame")
  check_class(trials, "data.frame", "a data frame")
  columns <- check_columns(columns, call)
  check_columns_found(columns, c(names(spikes), names(trials)), call)
  clock <- spike_clock(time_unit, sample_rate, keep_silence, call)
  from_tables(spikes, trials, span, clock, units, columns, call)
}

#' Put the parts of a recording together
#'
#' Users keep these objects for good; see `migrate()`. One is a list of:
#'
#' * `format_version`: an integer.
#' * `units`: data frame; `unit` (character), then anything known of each.
#' * `trials`: data frame; `unit` (character, only for units recorded apart),
#'   `trial`, the labels, `onset` (if known), `t_start` and `t_stop` (seconds).
#' * `n_trials`: its number of rows, which shows if they have been edited.
#' * `spikes`: for each unit, a list of `rows` (its rows of `trials`, or `NULL`
#'   for all), `trial` (each spike's position among those rows), `time` (whole
#'   ns; sorted by trial, then time) and `observed` (`NULL`, or a two-column
#'   matrix of sorted, separate intervals in seconds on the session's clock).
#'   Format 2 may have `recorded`, as in `unit_data()`. Since format 3, a unit
#'   may have `lost`: the `trial`, `start`, `end` and `stretch` of each piece of
#'   a dropout, where stretch 0 is time that a file did not save. And it may
#'   have `open`: its `trial` and `time` within the open spans.
#' * `timing`: list of `span` (`"trials"`, `"argument"`, `"spikes"` or
#'   `"onsets"`: where it came from), `resolution` (ns) and `doubtful` (were the
#'   times taken for seconds although they look like something finer?). Since
#'   format 3 it may have `numbered` (`TRUE` if the trials' ids only count the
#'   rows) and `open`, from `add_open_spans()`.
#' * `notes`: character vector; what a reader chose or left out.
#'
#' @param units,trials,spikes,timing,notes As above.
#' @noRd
new_spike_trials <- function(units, trials, spikes, timing,
                             notes = character()) {
  row.names(units) <- NULL
  row.names(trials) <- NULL
  structure(
    list(
      format_version = current_format, units = units, trials = trials,
      n_trials = nrow(trials), spikes = unname(spikes), timing = timing,
      notes = notes
    ),
    class = "spike_trials"
  )
}

#' Check a recording of spikes, and return it
#'
#' @inheritParams check_recording
#' @noRd
check_spike_trials <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (inherits(x, "signal_trials")) {
    abort_infobound(c(
      "This needs spikes, but {.arg {arg}} holds sampled signals.",
      i = "Signals go to {.fn bbmi_scan}, {.fn signal_values}, and the
           other functions that {.fn signal_trials} lists in its help."
    ), call = call)
  }
  check_recording(x, arg, call)
}

#' Is this a recording of either kind?
#'
#' @inheritParams check_recording
#' @noRd
is_recording <- function(x) {
  inherits(x, c("spike_trials", "signal_trials"))
}

#' Check a recording of either kind, and return it
#'
#' @param x Any object.
#' @param arg String: the argument's name.
#' @param call Environment of the user's call.
#' @noRd
check_recording <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_class(
    x, c("spike_trials", "signal_trials"),
    "a recording from spike_trials() or a reader", arg, call
  )
  # Earlier formats are parts of the current one, so this changes nothing.
  x <- if (is.list(x)) migrate(x, call) else list()
  intact <- is.data.frame(x$trials) && is.data.frame(x$units) &&
    all(c("trial", "t_start", "t_stop") %in% names(x$trials)) &&
    identical(attr(x$trials, "row.names"), seq_len(x$n_trials)) &&
    identical(
      attr(x$units, "row.names"), seq_along(x$spikes %||% x$signal$gaps)
    )
  if (!intact) {
    abort_infobound(c(
      "The tables in {.arg {arg}} no longer match its
       {if (is.null(x$signal)) 'spikes' else 'samples'}.",
      i = "Choose units and trials with {.fn subset}, not by editing them."
    ), call = call)
  }
  x
}

#' One unit's entry in the stored layout
#'
#' @param rows Integer vector or `NULL`: the unit's rows of the trials table.
#' @param trial,time Integer and double vectors, sorted: each spike's
#'   position among those rows, and its time in whole ns.
#' @noRd
unit_entry <- function(rows, trial, time) {
  list(rows = rows, trial = trial, time = time, observed = NULL)
}

#' The positions that hold each of the indices 1 to n
#'
#' @param index Integer vector with values from 1 to `n`.
#' @param n Whole number.
#' @noRd
split_by_index <- function(index, n) {
  cpp_positions(index, n)
}

#' The names of the label columns of a trials table
#'
#' @param trials Data frame.
#' @noRd
label_names <- function(trials) {
  roles <- c("unit", "trial", "onset", "t_start", "t_stop", numbered_column)
  setdiff(names(trials), roles)
}

# While a recording is built, this column marks trials that were numbered by
# their rows, which is no clock.
numbered_column <- ".numbered"
