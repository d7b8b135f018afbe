#' Calcium traces, field potentials and EEG, with their trials
#'
#' `signal_trials()` makes a recording from signals that were sampled at regular
#' times, as [spike_trials()] does from spikes. Each channel, or each imaged
#' neuron, is a *unit*. Its response in a window of time is the mean of its
#' samples there.
#'
#' You can pass the recording to [bbmi_scan()], [mi_test()], [mi_decode()] and
#' the other decoders, [mi_pairs()], [mi_choice()], [mi_timing()],
#' [mi_transfer()] and [mi_feature_transfer()]. To analyse a rhythm, first take
#' its power or phase with [signal_band()].
#'
#' @section The two forms:
#' If your data are already cut into trials, `x` is an array of trials by
#' samples by channels. For one channel, it may be a matrix of trials by
#' samples.
#'
#' If your data are one continuous session, `x` is a matrix or data frame of
#' samples by channels, and `trials` must have the column `onset`. The onsets
#' are in seconds, on the same clock as the samples. A matrix of doubles is not
#' copied, so a long session takes no more memory.
#'
#' In a session, each trial lasts for `span`, or from its `t_start` to its
#' `t_stop`. If you give neither, columns such as `start_time` and `stop_time`,
#' or `duration`, are used. Failing those, a trial runs to the next onset, but
#' for no longer than the median time between onsets.
#'
#' `x` may also be [FieldTrip's raw data][infobound-fieldtrip], from
#' [read_mat()].
#'
#' @section Uneven and missing samples:
#' If every time in `time` lies within a quarter of a sample of an even spacing,
#' the samples are taken as evenly spaced. Otherwise, as when frames were
#' dropped, the times are used as they are.
#'
#' `NA` marks a sample that is missing, and nothing is filled in. A trial takes
#' part in a window only if it has a sample there and none of its samples there
#' is `NA`. So scattered missing samples can cost a long window many of its
#' trials. If the same frames are missing in every channel, you can remove them
#' from `x` and `time`. A window's response is then the mean of the samples that
#' remain.
#'
#' @section Scale and offset:
#' No measure of information changes if a channel is multiplied by a constant,
#' or has a constant added to it. So raw fluorescence gives the same results as
#' its ratio to a fixed baseline, and the unit of a voltage does not matter.
#'
#' @param x A numeric array, matrix or data frame; see "The two forms".
#' @param trials A data frame with a row for each trial and its labels, as for
#'   [spike_trials()], or a vector of the trials' stimuli.
#' @param sample_rate Number of samples a second. Give this or `time`.
#' @param start Number: the time of the first sample in seconds, with
#'   `sample_rate`. For an array it is measured from the onset.
#' @param time Increasing numbers: the time of every sample, in seconds.
#' @param span Two numbers: the time to use of each trial, in seconds from its
#'   onset. A trial that the samples do not cover keeps what it has.
#' @param units A vector of the channels' names, or a data frame with a `unit`
#'   column and anything else known of each. By default, the names in `x`.
#' @return An object of class `signal_trials`: a plain list that can be kept
#'   with [saveRDS()]. Its data frames `units` and `trials` are yours to read,
#'   and label columns may be added to `trials`. It can be
#'   [subset][subset.spike_trials] and [realigned][realign] as spikes can.
#' @seealso [signal_values()], [signal_band()], [plot.signal_trials()], and
#'   `vignette("signals", package = "infobound")`.
#' @examples
#' # Three channels, of which the first tells the cue from 0.1 s on.
#' set.seed(1)
#' cue <- rep(c("left", "right"), 30)
#' volts <- array(rnorm(60 * 40 * 3), c(60, 40, 3))
#' volts[cue == "left", 21:40, 1] <- volts[cue == "left", 21:40, 1] + 1.5
#' x <- signal_trials(volts, cue, sample_rate = 100, start = -0.1)
#' x
#' summary(bbmi_scan(x, width = 0.05, permutations = 199))
#' @export
signal_trials <- function(x, trials, sample_rate = NULL, start = 0, time = NULL,
                          span = NULL, units = NULL) {
  call <- environment()
  check_given(x)
  if (is_fieldtrip(x)) {
    timed <- !is.null(sample_rate) || !missing(start) || !is.null(time)
    return(fieldtrip_trials(x, trials, timed, span, units, call))
  }
  check_given(trials)
  span <- if (!is.null(span)) check_interval(span)
  trials <- signal_trial_table(trials, span, call)
  by_trial <- length(dim(x)) == 3 || !"onset" %in% names(trials)
  timed <- if (!by_trial) onsets_from_limits(trials, list(per_second = 1), call)
  trials <- timed$trials %||% trials
  values <- check_samples(x, by_trial, nrow(trials), call)
  if (!is.null(time) && !missing(start)) {
    abort_infobound(
      "{.arg start} goes with {.arg sample_rate}, not {.arg time}."
    )
  }
  signal <- sample_clock(
    dim(values)[1 + by_trial], sample_rate, start, time, call
  )
  n <- nrow(trials)
  signal <- c(signal, list(
    values = values, stride = if (by_trial) n else 1L, period = 0,
    measure = "value", first = (seq_len(n) - 1) * by_trial,
    zero = if (by_trial) numeric(n) else as.double(trials$onset)
  ))
  timing <- list(span = "samples", resolution = 1, doubtful = FALSE)
  if (numbered_column %in% names(trials)) timing$numbered <- TRUE
  spans <- signal_spans(signal, trials, span, by_trial, call)
  new_signal_trials(
    signal_units(values, by_trial, units, call),
    stored_trials(trials, spans, list(per_second = 1)), signal, timing,
    as.character(c(timed$notes, describe_limits(spans))), call
  )
}

#' Put the parts of a recording of signals together
#'
#' Users keep these objects for good; see `migrate()`. One has the fields of
#' `new_spike_trials()`, with `signal` in place of `spikes`. That is a list of:
#'
#' * `values`: doubles, with each channel's samples together;
#' * `clock`: the increasing times of a trial's or the session's samples, and
#'   `interval`, the usual time between them;
#' * by trial, `first` and `zero`, and `stride`: sample j of a trial is a
#'   channel's value `first + (j - 1) * stride + 1`, taken `clock[j] - zero`
#'   after the onset;
#' * `measure`, a word for the values, and their `period` if they are angles;
#' * `gaps`: by channel, is any sample missing?
#'
#' @param units,trials,signal,timing,notes As above.
#' @param call Environment of the user's call.
#' @noRd
new_signal_trials <- function(units, trials, signal, timing,
                              notes = character(), call = caller_env()) {
  size <- length(signal$values) / nrow(units)
  # Sums find the odd values with no copy of a large matrix.
  sums <- .colSums(signal$values, size, nrow(units))
  signal$gaps <- is.na(sums)
  if (any(signal$gaps)) sums <- .colSums(signal$values, size, nrow(units), TRUE)
  infinite <- !is.finite(sums)
  if (any(infinite)) {
    abort_infobound(c(
      "The channel {.val {units$unit[infinite][1]}} has infinite samples.",
      i = "Mark what was not measured as {.code NA}."
    ), call = call)
  }
  x <- new_spike_trials(units, trials, NULL, timing, notes)
  structure(
    c(unclass(x)[names(x) != "spikes"], list(signal = signal)),
    class = "signal_trials"
  )
}

#' Check the trials of a signal
#'
#' @inheritParams signal_trials
#' @inheritParams new_signal_trials
#' @noRd
signal_trial_table <- function(trials, span, call) {
  trials <- listed_trial_table(trials, list(per_second = 1), call)
  if (is.null(trials) || "unit" %in% names(trials)) {
    abort_infobound(
      "{.arg trials} needs one row for each trial, which all channels share, and
       so no column {.field unit}.",
      call = call
    )
  }
  check_trial_ids(check_trial_table(trials, span, call), call)
}

#' Check the samples, and return them as doubles
#'
#' @param by_trial Flag: are they cut into trials?
#' @param n Whole number of trials.
#' @inheritParams signal_trial_table
#' @noRd
check_samples <- function(x, by_trial, n, call) {
  if (is.data.frame(x)) x <- join_numeric_columns(x, "numbers", "x", call)
  if (all(is.numeric(x), length(dim(x)) < 2, !by_trial)) x <- matrix(x)
  if (!all(is.numeric(x), length(dim(x)) %in% 2:3, length(x) > 0)) {
    abort_argument(x, "a numeric array or matrix of samples", "x", call)
  }
  check_layout(x, by_trial, n, call)
  if (!is.double(x)) storage.mode(x) <- "double"
  x
}

#' Check that rows are trials, or that columns are channels
#'
#' @inheritParams check_samples
#' @noRd
check_layout <- function(x, by_trial, n, call) {
  if (!by_trial && "time" %in% fold_name(colnames(x))) {
    abort_infobound(c(
      "{.arg x} has a column of times, which would be taken as a channel.",
      i = "Take it out of {.arg x}, and pass it as {.arg time}."
    ), call = call)
  }
  if (by_trial && nrow(x) != n) {
    abort_infobound(c(
      "{.arg x} has {nrow(x)} row{?s}, but there {?is/are} {n} trial{?s}.",
      i = if (n %in% dim(x)) {
        "It must be trials by samples by channels: see {.fn aperm} and {.fn t}."
      },
      i = if (is.matrix(x)) {
        "For a session's samples by channels, give {.arg trials} an
         {.field onset}."
      }
    ), call = call)
  }
}

#' The `clock` of some samples, and their usual `interval`
#'
#' @param n Whole number of samples.
#' @inheritParams signal_trial_table
#' @inheritParams signal_trials
#' @noRd
sample_clock <- function(n, sample_rate, start, time, call) {
  if (is.null(time) == is.null(sample_rate)) {
    abort_infobound("Give one of {.arg sample_rate} and {.arg time}.", call)
  }
  if (is.null(time)) {
    rate <- check_number(sample_rate, 1e-6, 1e7, call = call)
    start <- check_number(start, -1e10, 1e10, call = call)
    return(list(clock = start + (seq_len(n) - 1) / rate, interval = 1 / rate))
  }
  rising <- all(is.numeric(time), length(time) == n, n > 1) &&
    all(is.finite(time)) && !is.unsorted(time, strictly = TRUE)
  if (!rising) {
    wanted <- paste("an increasing time for each of the", n, "samples")
    abort_argument(time, wanted, "time", call)
  }
  time <- as.double(time)
  even <- seq(time[1], time[n], length.out = n)
  interval <- (time[n] - time[1]) / (n - 1)
  if (max(abs(time - even)) < interval / 4) {
    return(list(clock = even, interval = interval))
  }
  list(clock = time, interval = stats::median(diff(time)))
}

#' The trials' spans, cut to the time that the samples cover
#'
#' @param signal List, as in `new_signal_trials()`.
#' @inheritParams check_samples
#' @inheritParams signal_trials
#' @noRd
signal_spans <- function(signal, trials, span, by_trial, call) {
  reach <- signal$clock[c(1, length(signal$clock))] + c(0, signal$interval)
  seconds <- list(per_second = 1)
  if (!by_trial) check_limits_from_onset(trials, call)
  wanted <- stated_spans(trials, span, seconds)
  if (!by_trial && all(trial_limits(trials, seconds)$valid %||% FALSE)) {
    wanted <- session_spans(NULL, NULL, trials, span, seconds, call)
  }
  if (is.null(wanted)) {
    wanted <- list(t_start = -Inf, t_stop = Inf)
    if (!by_trial) {
      wanted <- list(t_start = 0, t_stop = to_next_onset(trials$onset))
    }
  }
  start <- pmax(wanted$t_start, reach[1] - signal$zero)
  stop <- pmin(wanted$t_stop, reach[2] - signal$zero)
  outside <- stop <= start
  if (any(outside)) {
    abort_infobound(c(
      "The samples run from {signif(reach[1], 6)} to {signif(reach[2], 6)} s,
       and miss {sum(outside)} trial{?s}:
       {.val {first_few(trials$trial[outside])}}.",
      i = "Onsets and times must be in seconds, on one clock. Leave out trials
           that were not recorded.",
      i = if (isTRUE(ncol(signal$values) > length(signal$clock)) && !by_trial) {
        "{.arg x} must be samples by channels: see {.fn t}."
      }
    ), call = call)
  }
  check_reach(c(start, stop), call)
  list(
    t_start = from_ns(to_ns(start)), t_stop = from_ns(to_ns(stop)),
    columns = wanted$columns
  )
}

#' The table of a signal's channels
#'
#' @param values Array from `check_samples()`.
#' @inheritParams check_samples
#' @inheritParams signal_trials
#' @noRd
signal_units <- function(values, by_trial, units, call) {
  along <- 2 + by_trial
  n <- c(dim(values), 1)[along]
  units <- units %||% c(dimnames(values), list(NULL, NULL, NULL))[[along]] %||%
    seq_len(n)
  if (NROW(units) != n) {
    abort_argument(
      units, paste("the", count_of(n, "channel"), "of x"), "units", call
    )
  }
  unit_table(units, list(), list(), call)
}
