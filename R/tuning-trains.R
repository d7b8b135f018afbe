#' The usual time between the samples of a trace
#'
#' @inheritParams read_tracking
#' @inheritParams mi_tuning
#' @noRd
frame_interval <- function(spikes, call) {
  trace <- timed_columns(spikes, c("unit", "time"), "spikes", call)
  onset_interval(trace$time[trace$unit %in% trace$unit[1]]) %||% 0
}

#' Warn of evenly timed "spikes" that have numbers beside them
#'
#' @inheritParams frame_interval
#' @noRd
check_not_sampled <- function(spikes, call) {
  own <- timed_columns(spikes, c("unit", "time"), "spikes", call)
  steps <- diff(sort(own$time[own$unit %in% own$unit[1]]))
  usual <- stats::median(steps)
  others <- names(spikes)[
    vapply(spikes, is.numeric, NA) & !fold_name(names(spikes)) %in% names(own)
  ]
  if (length(others) > 0 && length(steps) >= min_tuning_windows &&
    mean(abs(steps - usual) < usual / 10) > 0.9) {
    warn_infobound(c(
      "The times in {.arg spikes} are evenly spaced, but each row was taken as
       one spike, and {.field {others}} {?was/were} not used.",
      i = "For a trace, name the column of its samples {.field value}."
    ))
  }
}

#' A trace's values, checked
#'
#' @inheritParams frame_interval
#' @noRd
trace_values <- function(spikes, call) {
  values <- spikes[[match("value", fold_name(names(spikes)))]]
  if (!is.numeric(values) || any(is.infinite(values))) {
    abort_argument(values, "finite numbers or NA", "spikes$value", call)
  }
  as.double(values)
}

#' For each unit by name, its spikes' or samples' `time`s, their `window`s at no
#' lag, any `value`s, and when it was `observed`
#'
#' @param track List from `read_tracking()`.
#' @param about List: whether the rows are a `trace`, and the `lags`.
#' @inheritParams read_tracking
#' @inheritParams mi_tuning
#' @noRd
tracked_trains <- function(spikes, track, about, call) {
  trace <- about$trace
  values <- if (trace) trace_values(spikes, call)
  observed <- observed_intervals(spikes, call)
  if (!trace) check_not_sampled(spikes, call)
  spikes <- timed_columns(spikes, c("unit", "time"), "spikes", call)
  check_id_column(spikes, "unit", "spikes", call)
  units <- id_text(levels(spikes$unit) %||% sorted_ids(spikes$unit))
  if (length(units) == 0 || length(units) > 1e4) {
    abort_infobound(
      "{.arg spikes} must have 1 to 10,000 units, not
       {format_count(length(units))}.",
      call = call
    )
  }
  check_lags_in_track(about$lags, length(units), track, call)
  window <- spike_window_index(spikes$time, track$spans, track$windows)
  watched <- observed_windows(observed, track$windows)
  # Where a trace has no samples it is missing, and never silent.
  if (trace) watched <- tabulate(window, length(watched)) > 0
  check_shared_clock(spikes$time, window, watched, track$windows, trace, call)
  rows <- split_by_index(match_ids(spikes$unit, units), length(units))
  stats::setNames(Map(function(unit, own) {
    list(
      time = spikes$time[own], window = window[own], value = values[own],
      observed = if (unit %in% observed$unit) {
        lapply(observed[c("start", "end")], `[`, observed$unit == unit)
      }
    )
  }, units, rows), units)
}

#' Refuse lags that give too many fits, or leave too little time
#'
#' @param lags Numeric vector of seconds.
#' @param n_units Whole number.
#' @inheritParams tracked_trains
#' @noRd
check_lags_in_track <- function(lags, n_units, track, call) {
  if (n_units * length(lags) > 1e4) {
    abort_infobound(
      "{format_count(n_units)} units at {length(lags)} lags are over the limit
       of 10,000 fits.",
      call = call
    )
  }
  for (lag in range(lags)) {
    if (sum(lagged_windows(track, lag)) < min_tuning_windows) {
      abort_infobound(c(
        "A {.arg lag} of {lag} s leaves fewer than {min_tuning_windows}
         windows.",
        i = "Lags are in seconds."
      ), call = call)
    }
  }
}

#' Which windows, when moved by a lag, are still within the recording?
#'
#' Spikes may not have been recorded where the tracking has no samples.
#'
#' @param lag Number of seconds.
#' @inheritParams tracked_trains
#' @inheritParams observed_windows
#' @noRd
lagged_windows <- function(track, lag, observed = NULL) {
  inside <- function(spans) {
    moved <- if (!is.null(spans)) lapply(spans, `-`, lag)
    observed_windows(moved, track$windows)
  }
  inside(observed) & inside(if (lag != 0) track$filmed)
}

#' A unit's `responses` by window, and how many of its rows they use
#'
#' @param train List from `tracked_trains()`, for one unit.
#' @param kept Whole numbers: the windows to give.
#' @inheritParams lagged_windows
#' @noRd
tracked_responses <- function(train, track, lag, kept) {
  window <- train$window
  if (lag != 0) {
    window <- spike_window_index(train$time - lag, track$spans, track$windows)
  }
  rows <- responses <- tabulate(window, length(track$windows$row))
  if (!is.null(train$value)) {
    inside <- !is.na(window)
    sums <- replace(
      NA * rows, rows > 0, rowsum(train$value[inside], window[inside])
    )
    responses <- sums / rows
    known <- !is.na(responses)
    responses[known] <- merge_rounding_errors(responses[known])$response
  }
  responses <- responses[kept]
  used <- sum(rows[kept][!is.na(responses)])
  list(
    responses = responses, n_spikes = used,
    n_left_out = length(train$time) - used
  )
}

#' Stop or warn where spikes and tracking seem to be on different clocks
#'
#' @param time Numeric vector: the times of all spikes.
#' @param window Whole numbers: their windows, or `NA`.
#' @param watched Logical vector: the windows in which some unit was observed.
#' @param trace Flag: are the times those of a trace's samples?
#' @inheritParams spike_window_index
#' @inheritParams tracked_windows
#' @noRd
check_shared_clock <- function(time, window, watched, windows, trace, call) {
  if (length(time) == 0) {
    return(invisible())
  }
  event <- if (trace) "value" else "spike"
  ranges <- c(
    i = paste(
      if (trace) "Values" else "Spikes",
      "run from {signif(min(time), 6)} to {signif(max(time), 6)} s, and
       tracking from {round(min(windows$start), 2)} to
       {round(max(windows$end), 2)} s."
    ),
    i = paste0(
      "Both must be in seconds on one clock.",
      if (!trace) " Remove any samples from when spikes were not recorded."
    )
  )
  fired <- which(tabulate(window, length(watched))[watched] > 0)
  if (all(is.na(window))) {
    abort_infobound(
      c(paste("No", event, "is in the tracked time."), ranges),
      call = call
    )
  }
  silent <- diff(c(0, fired, sum(watched)))
  ends <- c(1, length(silent))
  # A few spikes say nothing of when the recording ran.
  usual <- max(silent[-ends], 1, if (length(time) < 100) Inf)
  if (mean(is.na(window)) > 0.99) {
    warn_infobound(
      c("Over 99% of {event}s are not in the tracked time.", ranges)
    )
  } else if (max(silent[ends]) > max(10 * usual, sum(watched) / 20)) {
    warn_infobound(c(
      "No unit fires at one end of the tracking, which counts as silence.",
      ranges
    ))
  }
}
