#' Place spikes that name their trial
#'
#' @param spikes,trials Checked data frames.
#' @param by_unit List: each unit's rows of `spikes`.
#' @param rows List: each unit's rows of `trials`, `NULL` standing for all.
#' @param sessions Integer vector from `unit_sessions()`.
#' @param span Two numbers or `NULL`.
#' @param clock List from `spike_clock()`.
#' @param call Environment of the user's call.
#' @return A list: the `spans`, and the stored `spikes` and `timing`.
#' @noRd
align_by_trial <- function(spikes, trials, by_unit, rows, sessions, span, clock,
                           call) {
  located <- locate_trials(spikes, trials, by_unit, rows, call)
  check_no_stray_row(trials, tabulate(located$row, nrow(trials)) > 0, call)
  check_timed_from_onset(spikes$time, located$row, trials, clock, call)
  seconds <- spikes$time
  if (clock$per_second != 1) {
    seconds <- seconds / clock$per_second
  }
  check_reach(seconds, call)
  sessions <- lapply(split(seq_along(rows), sessions), function(units) {
    list(spikes = by_unit[units], rows = unlist(rows[units]))
  })
  spans <- aligned_spans(
    seconds, located$row, sessions, trials, span, clock, call
  )
  check_reach(c(spans$t_start, spans$t_stop), call)
  lasts <- spans$t_stop - spans$t_start
  recorded <- vapply(rows, function(own) sum(lasts[own %||% TRUE]), 0)
  doubtful <- check_firing_rates(
    lengths(by_unit), recorded, max(lasts), clock, call
  )
  # Activity too dense to doubt by its rate may still be in whole milliseconds.
  doubtful <- doubtful || !clock$stated && max(lasts) >= long_trial &&
    cpp_all_whole(seconds * 2)
  if (spans$source != "spikes") {
    check_spans_fit(seconds, located$row, spans, clock, call)
  }
  entries <- Map(function(trial, seconds, rows) {
    sorted <- cpp_sort_by_trial(trial, seconds, rounding_offset)
    unit_entry(rows, sorted$trial, sorted$time)
  }, cpp_split(located$position, by_unit), cpp_split(seconds, by_unit), rows)
  list(
    spans = spans, spikes = entries,
    timing = list(span = spans$source, resolution = 1, doubtful = doubtful)
  )
}

#' Check spike times against the spans that the user stated
#'
#' @param seconds,row Vectors: each spike's time and row of the trials table.
#' @param spans List from `trial_spans()`.
#' @inheritParams align_by_trial
#' @noRd
check_spans_fit <- function(seconds, row, spans, clock, call) {
  # Both are measured from the onset, so both cover it.
  check_same_clock(
    c(min(seconds, 0), max(seconds, 0)), range(spans$t_start, spans$t_stop, 0),
    0, c(length(seconds), Inf), clock, call
  )
  outside <- outside_spans(seconds, row, spans$t_start, spans$t_stop)
  if (length(outside) > 0) {
    warn_infobound(c(
      "{length(outside)} spike{?s} lie{?s/} outside the trial's recorded span,
       and will be in no window.",
      i = "The first is row {outside[1]} of {.arg spikes}."
    ))
  }
}

#' The positions of the spikes that lie outside their trial's span
#'
#' @param start,stop Numeric vectors with an element for each trial, in seconds.
#' @inheritParams check_spans_fit
#' @noRd
outside_spans <- function(seconds, row, start, stop) {
  if (min(seconds, Inf) >= max(start) && max(seconds, -Inf) <= min(stop)) {
    return(integer())
  }
  near <- which(seconds < max(start) | seconds > min(stop))
  seconds <- seconds[near]
  near[seconds < start[row[near]] - 1e-9 | seconds > stop[row[near]] + 1e-9]
}

#' Find each spike's row of the trials table, and its place among its unit's
#'
#' @inheritParams align_by_trial
#' @noRd
locate_trials <- function(spikes, trials, by_unit, rows, call) {
  row <- position <- match_spike_ids(spikes$trial, trials$trial)
  if ("unit" %in% names(trials)) {
    first_row <- match_ids(trials$trial, trials$trial)
    for (index in seq_along(rows)) {
      own <- by_unit[[index]]
      position[own] <- match(row[own], first_row[rows[[index]]])
      row[own] <- rows[[index]][position[own]]
    }
  }
  if (anyNA(row)) {
    lost <- which(is.na(row)) # nolint: object_usage_linter.
    abort_infobound(c(
      "Some spikes name a trial that is not in {.arg trials}:
       {.val {first_few(unique(spikes$trial[lost]))}}.",
      x = "The first is row {lost[1]} of {.arg spikes}, from unit
           {.val {first_few(spikes$unit[lost[1]])}}.",
      i = "Add the trials, or remove their spikes."
    ), call = call)
  }
  list(row = row, position = position)
}

#' Cut spikes on a session clock into trials
#'
#' @inheritParams align_by_trial
#' @return As `align_by_trial()`, with the `session` for `mark_dropouts()`.
#' @noRd
align_to_onsets <- function(spikes, trials, by_unit, rows, sessions, span,
                            clock, call) {
  check_no_stray_row(trials, NULL, call)
  rate <- clock$per_second
  times <- lapply(cpp_split(spikes$time, by_unit), in_order)
  check_distinct_starts(trials$onset, trials[["unit"]], call)
  check_session_times(times, trials$onset, clock, call)
  spans <- session_spans(times, rows, trials, span, clock, call)
  check_reach(c(spans$t_start, spans$t_stop), call)
  error <- clock_error(times, trials$onset, rate, call)
  resolution <- 10^max(0, ceiling(log10(error * 1e9)))
  start <- to_ns(spans$t_start, resolution)
  stop <- to_ns(spans$t_stop, resolution)

  # Candidates are found with a margin; rounded times then decide.
  margin <- 2 * from_ns(resolution)
  from <- trials$onset + (spans$t_start - margin) * rate
  to <- trials$onset + (spans$t_stop + margin) * rate
  edges <- cbind(trials$onset, from, to, start, stop)
  deep <- max(rank(from) - findInterval(from, sort(to), left.open = TRUE)) > 5
  edges <- lapply(rows, function(own) {
    if (is.null(own)) edges else edges[own, , drop = FALSE]
  })
  # Only trials that overlap deeply can make too many copies of the spikes.
  if (deep) {
    copies <- sum(unlist(Map(cpp_count_in_trials, times, edges)))
    check_spike_copies(copies, nrow(spikes), call)
  }
  check_trials_apart(edges[[1]][, "from"], edges[[1]][, "to"], call)

  entries <- Map(function(times, edges, rows) {
    cut <- cpp_cut_into_trials(
      times, edges, rate, error + clock$error, resolution, rounding_offset
    )
    unit_entry(rows, cut$trial, cut$time)
  }, times, edges, rows)
  if (nrow(spikes) > 0 && all(vapply(entries, \(own) !length(own$time), NA))) {
    abort_time_unit(sprintf(
      "Of %s spikes, 0 fall in a trial.", format_count(nrow(spikes))
    ), call)
  }
  if (resolution > 1) {
    spans[c("t_start", "t_stop")] <- list(from_ns(start), from_ns(stop))
  }
  if (rate != 1) {
    times <- lapply(times, `/`, rate)
  }
  list(
    spans = spans, spikes = entries,
    session = list(times = times, limits = spans$limits),
    timing = list(
      span = spans$source, resolution = resolution, doubtful = FALSE
    )
  )
}

#' Times in order, which they often are already
#'
#' @param times Numeric vector.
#' @noRd
in_order <- function(times) {
  if (is.unsorted(times)) sort(times) else times
}

#' Check that a session's spikes and onsets can be in the unit assumed
#'
#' @param times List of each unit's sorted times, and
#' @param onsets numeric vector, both in ticks of `clock`.
#' @inheritParams align_by_trial
#' @noRd
check_session_times <- function(times, onsets, clock, call) {
  n <- lengths(times)
  if (sum(n) < enough_events) {
    return()
  }
  spikes <- vapply(times[n > 0], \(own) own[c(1, length(own))], c(0, 0))
  spikes <- range(spikes) / clock$per_second
  onsets <- unique(onsets) / clock$per_second
  if (length(onsets) > 1) {
    ends <- range(onsets) + c(0, onset_interval(onsets))
    check_same_clock(
      spikes, ends, min(spikes, ends), c(sum(n), length(onsets)), clock, call
    )
  }
  lasting <- diff(range(spikes, onsets))
  check_firing_rates(n, lasting, lasting / length(onsets), clock, call)
}

#' Refuse a session in which far too many spikes fall in trials
#'
#' @param found Number of spikes in trials, counted once for each trial.
#' @param n Number of spikes.
#' @inheritParams align_by_trial
#' @noRd
check_spike_copies <- function(found, n, call) {
  if (found > max(5e7, 10 * n)) {
    abort_time_unit(sprintf(
      "The trials overlap so much that %s spikes would become %s.",
      format_count(n), format_count(found)
    ), call)
  }
}

#' Refuse trials that all hold one moment, and so mostly the same spikes
#'
#' @param from,to Numeric vectors: the trials' ends on the session's clock.
#' @inheritParams align_by_trial
#' @noRd
check_trials_apart <- function(from, to, call) {
  if (length(from) >= several_trials && max(from) < min(to)) {
    abort_infobound(c(
      "All {length(from)} trials overlap, so they would share the same spikes.",
      i = "Check that the onsets are on the session's clock, and {.arg span} in
           seconds.",
      i = own_clock_advice
    ), call = call)
  }
}

#' How far rounding error can separate two equal latencies, in seconds
#'
#' @param times,onsets A list of numeric vectors, and one such, in ticks.
#' @param rate Number of ticks per second.
#' @param call Environment of the user's call.
#' @noRd
clock_error <- function(times, onsets, rate, call) {
  largest <- max(abs(onsets))
  exact <- largest < 2^53 && cpp_all_whole(onsets) &&
    all(vapply(times, cpp_all_whole, NA))
  error <- if (exact) 0 else 2 * .Machine$double.eps * largest / rate
  if (error > 1e-5) {
    abort_time_unit(sprintf(
      "An onset of %g s is too large to time spikes from.", largest / rate
    ), call)
  }
  error
}
