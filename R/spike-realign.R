#' Move time zero to another event
#'
#' Measures every spike or sample, and each trial's recorded span, from an event
#' that comes at a different time in each trial, such as a movement or a reward.
#'
#' The labels are not changed, so you can still analyse a reaction time. Labels
#' that hold the times of other events are not changed either. To align the
#' result to a second event, first subtract the first event's time from that
#' label.
#'
#' @param x A [spike_trials] or [signal_trials] object.
#' @param to String: the column of `x$trials` that holds the event's time, in
#'   seconds from the present onset.
#' @param span Two numbers: the time to keep, in seconds from the event. Trials
#'   that were not recorded through all of it keep what they have. `NULL` keeps
#'   everything.
#' @return A recording of the same kind.
#' @examples
#' # The neuron fires just before each movement.
#' set.seed(1)
#' movement <- runif(40, 0.3, 0.7)
#' trains <- lapply(movement, function(at) at - runif(5, 0, 0.05))
#' x <- as_spike_trials(trains, data.frame(movement), span = c(0, 1))
#' moved <- realign(x, "movement", span = c(-0.2, 0.2))
#' moved
#' plot(moved)
#' @export
realign <- function(x, to, span = NULL) {
  call <- environment()
  x <- check_recording(x)
  check_given(to)
  to <- resolve_label(x, to)
  span <- if (!is.null(span)) check_interval(span)
  shift <- to_ns(event_times(x, to, call), x$timing$resolution)
  x <- with_time_after(x, to)
  moved <- function(spans) {
    lapply(spans, \(end) from_ns(within_span(to_ns(end) - shift, span)))
  }
  ends <- moved(x$trials[c("t_start", "t_stop")])
  if (!is.null(span) && all(ends$t_start == ends$t_stop)) {
    abort_uncovered(span, call)
  }
  if (!is.null(x$timing$open)) x$timing$open$spans <- moved(x$timing$open$spans)
  x <- shift_recording(x, shift, span)
  x$trials[names(ends)] <- ends
  if ("onset" %in% names(x$trials)) {
    x$trials$onset <- x$trials$onset + from_ns(shift)
  }
  notes <- x$notes[!startsWith(x$notes, "Time zero is ")]
  x$notes <- c(notes, paste0("Time zero is ", to, "."))
  x
}

#' Measure a recording's spikes or samples from a new zero
#'
#' @param shift Numeric vector: each trial's new zero, in ns from its old one.
#' @inheritParams realign
#' @noRd
shift_recording <- function(x, shift, span) {
  UseMethod("shift_recording")
}

#' @export
shift_recording.spike_trials <- function(x, shift, span) { # nolint
  x$spikes <- Map(function(entry, rows) {
    map_timed(entry, \(own) shifted_within(own, shift[rows[own$trial]], span))
  }, x$spikes, unit_rows(x))
  x
}

#' Check a column of events, and return it in seconds
#'
#' @param call Environment of the user's call.
#' @inheritParams realign
#' @noRd
event_times <- function(x, to, call) {
  times <- x$trials[[to]]
  if (inherits(times, "difftime")) times <- as.double(times, units = "secs")
  if (!is.numeric(times) || NCOL(times) > 1) {
    abort_argument(times, "the name of a column of times", "to", call)
  }
  absent <- !is.finite(times)
  if (any(absent)) {
    abort_infobound(c(
      "{.field {to}} has no time in {sum(absent)} trial{?s}:
       {.val {first_few(x$trials$trial[absent])}}.",
      i = "Leave them out with {.fn subset}."
    ), call = call)
  }
  start <- x$trials$t_start
  stop <- x$trials$t_stop
  far <- pmax(start - times, times - stop) > stop - start
  if (mean(far) > 0.5) {
    k <- which.max(far) # nolint: object_usage_linter.
    abort_infobound(c(
      "{.field {to}} is far outside most trials: it is {signif(times[k], 6)} in
       one that was recorded in {format_interval(start[k], stop[k])}.",
      i = "It must be in seconds from the present onset, whatever
           {.arg time_unit} was. From a time on the session's clock, subtract
           {.code x$trials$onset}."
    ), call = call)
  }
  check_reach(times, call)
  as.double(times)
}

#' A recording whose trials do not end at an event, if spikes come after it
#'
#' @inheritParams realign
#' @noRd
with_time_after <- function(x, to) {
  if (!any(x$timing$open$columns == to)) {
    return(x)
  }
  open <- with_open_spans(x)
  later <- unlist(Map(function(entry, rows) {
    any(entry$time >= to_ns(x$trials$t_stop)[rows[entry$trial]])
  }, open$spikes, unit_rows(x)))
  if (any(later)) open else x
}

#' Spikes or intervals, measured from a new zero and cut to a span
#'
#' @param part List of `trial`, and of `time` or `start` and `end`, in ns.
#' @param shift Numeric vector, in ns.
#' @inheritParams realign
#' @noRd
shifted_within <- function(part, shift, span) {
  times <- intersect(c("time", "start", "end"), names(part))
  part[times] <- lapply(part[times], `-`, shift)
  if (is.null(span)) {
    return(part)
  }
  if ("time" %in% times) {
    kept <- part$time >= to_ns(span[1]) & part$time < to_ns(span[2])
  } else {
    part[times] <- lapply(part[times], within_span, span)
    kept <- part$end > part$start
  }
  lapply(part, `[`, kept)
}

#' Move times that lie outside a span to its ends
#'
#' @param ns Numeric vector.
#' @inheritParams realign
#' @noRd
within_span <- function(ns, span) {
  if (is.null(span)) ns else pmin(pmax(ns, to_ns(span[1])), to_ns(span[2]))
}
