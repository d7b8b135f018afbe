max_tuning_windows <- 2e6
min_tuning_windows <- 20

#' Check the tracking, and cut it into windows
#'
#' @param drop Flag: the user's `na.rm`.
#' @param frames Number: the usual time between a trace's samples, or 0.
#' @inheritParams tracked_variable
#' @inheritParams mi_tuning
#' @return A list of `spans`, `windows`, the stretches that were `filmed`, the
#'   variable's `measures` by window, their `periods`, all `columns` with
#'   their `column_periods`, and what to record `about` them.
#' @noRd
read_tracking <- function(samples, variable, width, max_gap, drop, frames,
                          call) {
  width <- check_number(width, 0, open = TRUE, null_ok = TRUE, call = call)
  max_gap <- check_number(max_gap, 0, open = TRUE, null_ok = TRUE, call = call)
  drop <- check_flag(drop, "na.rm", call)
  time <- timed_columns(samples, "time", "samples", call)$time
  check_one_clock(time, call)
  read <- tracked_variable(variable, samples, call)
  given <- read$condition
  lost <- Reduce(`|`, lapply(c(read$measures, given$coded), is.na))
  if (!drop && any(lost)) {
    abort_infobound(c(
      "{.arg variable} is missing in {format_count(sum(lost))} of the samples,
       first in row {which.max(lost)}.",
      i = "Pass {.code na.rm = TRUE} to leave out that time and its spikes."
    ), call = call)
  }
  spans <- tracked_spans(time, !lost, max_gap)
  width <- width %||% default_tuning_width(read, spans, frames)
  windows <- tracked_windows(spans, width, call)
  measures <- lapply(read$measures, `[`, windows$row)
  fixed <- names(measures)[vapply(measures, \(v) all(v == v[1]), NA)]
  if (length(fixed) > 0) {
    abort_infobound("{.code {fixed}} never change{?s/}.", call = call)
  }
  units <- attr(samples, "unit", exact = TRUE)
  c(tracked_columns(read, windows$row, call), list(
    spans = spans, windows = windows, measures = measures,
    periods = read$periods, filmed = filmed_stretches(time, spans),
    about = list(
      variable = names(measures), periods = read$periods,
      variable_units = as.character(units[names(measures)])[seq(measures)],
      condition = names(given$coded), width = width, max_gap = spans$max_gap,
      n_windows = length(windows$row),
      seconds_left_out = max(
        max(spans$end, time) - min(spans$start, time) -
          length(windows$row) * width, 0
      ),
      n_dropped = sum(lost)
    )
  ))
}

#' The `start` and `end` of each stretch of samples, missing or not
#'
#' @inheritParams tracked_spans
#' @inheritParams tracked_windows
#' @noRd
filmed_stretches <- function(time, spans) {
  time <- sort(time)
  is_gap <- diff(time) > spans$max_gap
  list(
    start = time[c(TRUE, is_gap)] - spans$interval / 2,
    end = time[c(is_gap, TRUE)] + spans$interval / 2
  )
}

#' One of the user's tables, with its times checked
#'
#' @param table Data frame.
#' @param roles Character vector: the columns to find, in any letter case.
#' @param arg String: the argument's name.
#' @param call Environment of the user's call.
#' @return A data frame of those of `roles` that it has.
#' @noRd
timed_columns <- function(table, roles, arg, call) {
  check_class(table, "data.frame", "a data frame", arg, call)
  own <- as.list(table)[fold_name(names(table)) %in% roles]
  own <- standard_table(
    structure(own, class = "data.frame", row.names = seq_len(nrow(table))),
    character(), arg, call
  )
  absent <- setdiff(roles, names(own))
  if (length(absent) > 0) {
    abort_infobound(c(
      "{.arg {arg}} has no column {.field {absent}}.",
      i = "Its columns are: {.val {first_few(names(table), 10)}}."
    ), call = call)
  }
  own$time <- check_time_column(own, "time", arg, call)
  own
}

#' Refuse times that cannot be those of one tracker on one clock
#'
#' Trackers do give the odd frame its neighbour's time.
#'
#' @param time Numeric vector.
#' @param call Environment of the user's call.
#' @noRd
check_one_clock <- function(time, call) {
  if (length(time) < 2) {
    abort_infobound("{.arg samples} needs at least 2 rows.", call = call)
  }
  repeated <- duplicated(time)
  if (mean(repeated) > if (is.unsorted(time)) 0 else 0.1) {
    abort_infobound(c(
      "{format_count(sum(repeated))} of the times in {.arg samples} repeat,
       first in row {which.max(repeated)}.",
      i = "Give one session of one animal, with times that are not rounded."
    ), call = call)
  }
}

#' The time that each tracked sample stands for
#'
#' It reaches half way to each neighbour, or half the usual interval into a gap.
#' A tracked clock runs only during these spans.
#'
#' @param time Numeric vector.
#' @param tracked Logical vector: has the sample a value?
#' @param max_gap Number or `NULL`.
#' @return A list: the usual `interval`, `max_gap`, and for each span its `row`,
#'   `start`, `end`, start on the tracked `clock`, and unbroken `stretch`.
#' @noRd
tracked_spans <- function(time, tracked, max_gap) {
  row <- order(time)
  time <- time[row]
  steps <- diff(time)
  interval <- stats::median(steps)
  max_gap <- max_gap %||% max(0.25, 3 * interval)
  middle <- time[-1] - steps / 2
  is_gap <- steps > max_gap
  start <- ifelse(c(TRUE, is_gap), time - interval / 2, c(NA, middle))
  end <- ifelse(c(is_gap, TRUE), time + interval / 2, c(middle, NA))
  kept <- tracked[row]
  start <- pmax(start, c(-Inf, middle))[kept]
  end <- pmin(end, c(middle, Inf))[kept]
  list(
    interval = interval, max_gap = max_gap, row = row[kept], start = start,
    end = end, clock = c(0, cumsum(end - start)),
    stretch = cumsum(diff(c(-Inf, time[kept])) > max_gap)
  )
}

#' Cut each stretch of tracking into windows of equal tracked time
#'
#' @param spans List from `tracked_spans()`.
#' @param width Number of seconds.
#' @param call Environment of the user's call.
#' @return A list with, for each window: `from` and `to` on the tracked clock,
#'   `start` and `end` on the session's, and the `row` sampled at its middle.
#' @noRd
tracked_windows <- function(spans, width, call) {
  first <- which(!duplicated(spans$stretch))
  edges <- spans$clock[c(first, length(spans$clock))]
  # Rounding must not cost a stretch its last window.
  each <- floor(diff(edges) / width + 1e-4)
  if (sum(each) < min_tuning_windows || sum(each) > max_tuning_windows) {
    abort_infobound(c(
      "The tracked time holds {format_count(sum(each))} windows of {width} s;
       there must be {min_tuning_windows} to
       {format_count(max_tuning_windows)}.",
      i = "Check that times are in seconds, and check {.arg width} and
           {.arg max_gap}."
    ), call = call)
  }
  origin <- rep(edges[seq_along(each)], each)
  from <- origin + (sequence(each) - 1) * width
  to <- origin + sequence(each) * width
  span_at <- function(clock) findInterval(clock, spans$clock, all.inside = TRUE)
  time_at <- function(clock) {
    span <- span_at(clock)
    spans$start[span] + clock - spans$clock[span]
  }
  list(
    from = from, to = to, start = time_at(from + 1e-3 * width),
    end = time_at(to - 1e-3 * width),
    row = spans$row[span_at((from + to) / 2)]
  )
}

#' The interval that holds each time, or `NA`
#'
#' @param time Numeric vector.
#' @param start,end Numeric vectors: intervals in order, which do not overlap.
#' @noRd
holding_interval <- function(time, start, end) {
  index <- findInterval(time, start)
  index[!(time < c(-Inf, end)[index + 1]) %in% TRUE] <- NA
  index
}

#' The window of each spike, or `NA`
#'
#' @param time Numeric vector.
#' @param windows List from `tracked_windows()`.
#' @inheritParams tracked_windows
#' @noRd
spike_window_index <- function(time, spans, windows) {
  span <- holding_interval(time, spans$start, spans$end)
  clock <- spans$clock[span] + (time - spans$start[span])
  holding_interval(clock, windows$from, windows$to)
}

#' Which windows lie wholly within a unit's observed intervals?
#'
#' @param observed List of `start` and `end`, or `NULL` for always.
#' @inheritParams spike_window_index
#' @noRd
observed_windows <- function(observed, windows) {
  if (is.null(observed)) {
    return(rep(TRUE, length(windows$start)))
  }
  sorted <- order(observed$start)
  reach <- c(-Inf, cummax(observed$end[sorted]))
  windows$end <= reach[findInterval(windows$start, observed$start[sorted]) + 1]
}
