#' Describe, draw or tabulate a recording of signals
#'
#' `plot()` draws each channel's mean over the trials of each label, with its
#' standard error. For phases it draws how well the trials agree, from 0 to 1:
#' the length of their mean direction.
#'
#' @param x,object A [signal_trials] object.
#' @param unit Vector of up to 12 units to draw. `NULL` means the first four.
#' @param by String: the label whose values get a curve each, or `NULL`.
#' @param window Two numbers: the time to draw, in seconds from the onset.
#' @param row.names,optional Not used.
#' @param ... For `plot()`, graphical arguments.
#' @return `print()` and `plot()` return `x`, invisibly. `summary()` and
#'   `tidy()` return a row for each unit: the columns of `x$units`, then the
#'   `mean` and `sd` of its samples in the trials, and the share of them that
#'   are `missing`. `glance()` returns one row. `as.data.frame()` returns a row
#'   for each sample in each trial, up to 50 million: `unit`, `trial`, `time`
#'   from the onset and `value`.
#' @examples
#' set.seed(1)
#' waves <- outer(rep(1:2, 20), sin(1:50 / 8)) + rnorm(2000)
#' x <- signal_trials(waves, rep(c("dim", "bright"), 20), sample_rate = 100)
#' plot(x)
#' summary(x)
#' head(as.data.frame(x))
#' @export
plot.signal_trials <- function(x, unit = NULL, by = "stimulus", window = NULL,
                               ...) {
  x <- check_recording(x)
  units <- units_to_draw(x, unit)
  if (missing(by) && !by %in% names(x$trials)) by <- NULL
  by <- resolve_label(x, by, null_ok = TRUE)
  group <- raster_groups(
    list(rows = seq_len(x$n_trials), trials = x$trials), by
  )
  ends <- window %||% c(min(x$trials$t_start), max(x$trials$t_stop))
  # No more windows than a screen can show.
  width <- x$signal$interval *
    ceiling(diff(check_interval(ends, "window")) / x$signal$interval / 1000)
  windows <- spike_windows(x, width, window = window)
  time <- from_ns(windows$start) + (width - x$signal$interval) / 2
  colours <- plot_colours(nlevels(group))
  angles <- x$signal$period > 0
  amount <- if (angles) {
    "Agreement in phase"
  } else {
    paste("Mean", x$signal$measure)
  }
  layout <- grDevices::n2mfrow(length(units))
  local_panels(layout[1], layout[2])
  for (index in units) {
    values <- unit_responses(x, index, seq_len(x$n_trials), windows)
    courses <- lapply(split(seq_along(group), group), function(rows) {
      data.frame(time, mean_course(values[rows, , drop = FALSE], angles))
    })
    key <- if (!is.null(by)) series_key(paste(levels(group)), colours)
    heights <- Filter(is.finite, unlist(lapply(courses, `[`, -1)))
    empty <- length(heights) == 0
    open_plot(list(
      x = range(time), y = if (any(angles, empty)) 0:1 else range(heights),
      key = if (index == units[1]) key else if (!is.null(key)) key_entry(" "),
      key_panels = if (index == units[1]) layout[2],
      xlab = "Time from onset (s)", ylab = amount,
      main = paste0(x$units$unit[index], if (empty) " (no samples)")
    ), ...)
    if (min(time) < 0) graphics::abline(v = 0, lty = 3, col = "grey40")
    Map(draw_course, courses, colours)
  }
  invisible(x)
}

#' The mean over trials with its standard error, or the agreement of angles
#'
#' @param values Numeric matrix of trials by windows, perhaps with `NA`.
#' @param angles Flag: are they radians?
#' @noRd
mean_course <- function(values, angles) {
  if (angles) values <- exp(1i * values)
  mean <- colMeans(values, na.rm = TRUE)
  n <- colSums(!is.na(values))
  squares <- colSums(Mod(sweep(values, 2, mean))^2, na.rm = TRUE)
  error <- sqrt(squares / pmax(n - 1, 1) / n / (1 + angles))
  if (angles) mean <- Mod(mean)
  limits <- if (angles) 0:1 else c(-Inf, Inf)
  list(
    estimate = mean, low = pmax(mean - error, limits[1]),
    high = pmin(mean + error, limits[2])
  )
}

#' @rdname plot.signal_trials
#' @export
print.signal_trials <- function(x, ...) {
  whole <- glance(x)
  at <- if (any(x$signal$gaps)) samples_in_trials(x, times = FALSE)$at
  gaps <- x$units$unit[Filter(function(index) {
    anyNA(channel_values(x$signal, index)[at])
  }, which(x$signal$gaps))]
  print_report(
    paste0(
      "Signals of ", count_of(whole$units, "unit"), ", ",
      count_of(whole$trials, "trial"), ", ", signif(whole$sample_rate, 6),
      " samples/s"
    ),
    paste0("Units: ", toString(first_few(x$units$unit, 4))),
    describe_span(x, whole),
    if (length(gaps) > 0) {
      paste0("Some samples are missing in ", toString(first_few(gaps, 4)), ".")
    },
    describe_labels(x), encodeString(x$notes)
  )
  invisible(x)
}

#' @rdname plot.signal_trials
#' @export
summary.signal_trials <- function(object, ...) {
  check_dots_empty(...)
  object <- check_recording(object)
  at <- samples_in_trials(object, times = FALSE)$at
  cbind(object$units, t(vapply(seq_len(nrow(object$units)), function(index) {
    values <- channel_values(object$signal, index)[at]
    if (anyNA(values)) values <- values[!is.na(values)]
    c(
      mean = mean(values), sd = stats::sd(values),
      missing = (length(at) - length(values)) / length(at)
    )
  }, numeric(3))))
}

#' @rdname plot.signal_trials
#' @export
tidy.signal_trials <- function(x, ...) {
  summary(x, ...)
}

#' @rdname plot.signal_trials
#' @export
glance.signal_trials <- function(x, ...) {
  check_dots_empty(...)
  x <- check_recording(x)
  data.frame(
    units = nrow(x$units), trials = x$n_trials,
    sample_rate = 1 / x$signal$interval,
    t_start = min(x$trials$t_start), t_stop = max(x$trials$t_stop)
  )
}

# nolint start: object_name_linter. The generic names these arguments.
#' @rdname plot.signal_trials
#' @export
as.data.frame.signal_trials <- function(x, row.names = NULL, optional = FALSE,
                                        ...) {
  # nolint end
  x <- check_recording(x)
  samples <- samples_in_trials(x)
  n <- nrow(x$units)
  check_size(
    n * as.double(length(samples$at)), 5e7, "The samples in the trials",
    "Take some units at a time.", environment()
  )
  data.frame(
    unit = rep(x$units$unit, each = length(samples$at)),
    trial = rep(x$trials$trial[samples$row], n), time = rep(samples$time, n),
    value = unlist(lapply(seq_len(n), function(index) {
      channel_values(x$signal, index)[samples$at]
    }))
  )
}

#' The samples that lie within the trials' spans
#'
#' @param x A checked `signal_trials` object.
#' @param times Flag: is their `time` needed?
#' @return A list of each one's `row` of the trials, its `time` from the onset,
#'   and where it is `at` among a channel's values.
#' @noRd
samples_in_trials <- function(x, times = TRUE) {
  signal <- x$signal
  before <- lapply(x$trials[c("t_start", "t_stop")], function(end) {
    findInterval(signal$zero + end - edge_slack(signal), signal$clock)
  })
  n <- before$t_stop - before$t_start
  row <- rep(seq_along(n), n)
  sample <- sequence(n, before$t_start + 1L)
  list(
    row = row, time = if (times) signal$clock[sample] - signal$zero[row],
    at = signal$first[row] + (sample - 1) * signal$stride + 1
  )
}

#' Seconds by which rounding may put a sample before an edge that it stands on
#'
#' @param signal List, as in `new_signal_trials()`.
#' @noRd
edge_slack <- function(signal) {
  signal$interval / 1000
}

#' The number of values of each channel
#'
#' @inheritParams edge_slack
#' @noRd
channel_size <- function(signal) {
  as.double(length(signal$clock)) * signal$stride
}

#' All the values of one channel
#'
#' @param index Whole number: its position.
#' @inheritParams edge_slack
#' @noRd
channel_values <- function(signal, index) {
  size <- channel_size(signal)
  .subset(signal$values, ((index - 1) * size + 1):(index * size))
}

#' @export
select_recording.signal_trials <- function(x, units, keep) { # nolint
  signal <- x$signal
  if (!identical(units, seq_len(nrow(x$units)))) {
    size <- channel_size(signal)
    signal$values <- vapply(
      units, channel_values, numeric(size), signal = signal
    )
  }
  signal[c("first", "zero")] <- lapply(signal[c("first", "zero")], `[`, keep)
  new_signal_trials(
    x$units[units, , drop = FALSE], droplevels(x$trials[keep, , drop = FALSE]),
    signal, x$timing, x$notes
  )
}

#' @export
shift_recording.signal_trials <- function(x, shift, span) { # nolint
  x$signal$zero <- x$signal$zero + from_ns(shift)
  x
}

#' The mean of each signal in a window
#'
#' Averages each unit's samples in one window of time, in every trial, as
#' [spike_counts()] counts spikes. The result is a plain table, which you can
#' pass to [bbmi()].
#'
#' A sample exactly at the start of the window is used, and one exactly at its
#' end is not. A trial is left out if it has no sample in the window, or a
#' missing one. Phases are averaged as directions on a circle, so pass them to
#' [bbmi()] as `circular(value, 2 * pi)`.
#'
#' @param x A [signal_trials] object.
#' @inheritParams spike_counts
#' @return A data frame or a matrix, as from [spike_counts()], with `value` in
#'   place of `count`.
#' @examples
#' set.seed(1)
#' waves <- outer(rep(1:2, 20), sin(1:50 / 8)) + rnorm(2000)
#' x <- signal_trials(waves, rep(c("dim", "bright"), 20), sample_rate = 100)
#' bbmi(value ~ stimulus, signal_values(x, c(0.1, 0.15)))
#' @export
signal_values <- function(x, window, format = c("long", "matrix")) {
  x <- check_signal_trials(x)
  edges <- spike_window(x, window)
  format <- check_choice(format)
  tabulate_responses(x, edges, "value", format)
}

#' Check a recording of signals, and return it
#'
#' @inheritParams check_recording
#' @noRd
check_signal_trials <- function(x, arg = caller_arg(x), call = caller_env()) {
  check_class(x, "signal_trials", "a recording from signal_trials()", arg, call)
  check_recording(x, arg, call)
}
