#' Describe a recording, or get its spikes back
#'
#' Read what a recording prints: it says where its span came from, and what was
#' left out.
#'
#' @param x,object A [spike_trials] object.
#' @param row.names,optional,... Not used.
#' @return `print()` returns `x`, invisibly. `summary()` and `tidy()` return a
#'   data frame with a row for each unit: the columns of `x$units`, then the
#'   `trials` in which it was recorded, its `spikes` in them, the number of
#'   `silent_trials`, and its mean `rate` in spikes/s. `glance()` returns one
#'   row: `units`, `trials`, `spikes`, and the recorded span as `t_start` and
#'   `t_stop`. `as.data.frame()` returns a row for each spike: `unit`, `trial`,
#'   and `time` in seconds from the onset.
#' @examples
#' it_cortex
#' summary(it_cortex)
#' head(as.data.frame(it_cortex))
#' @export
print.spike_trials <- function(x, ...) {
  whole <- glance(x)
  own <- unique(range(trials_per_unit(x)))
  silent <- sum(spikes_per_unit(x) == 0)
  trials <- paste(
    paste(format_count(own), collapse = " to "),
    if (max(own) == 1) "trial" else "trials"
  )
  print_report(
    paste0(
      "Recording of ", count_of(whole$units, "unit"), ", ", trials,
      if ("unit" %in% names(x$trials)) " each", ", ",
      count_of(whole$spikes, "spike")
    ),
    paste0(
      "Units: ", toString(first_few(x$units$unit, 4)),
      if (silent > 0) paste0(" (", format_count(silent), " silent)")
    ),
    describe_span(decide_silence(x), whole),
    describe_labels(x),
    encodeString(x$notes)
  )
  invisible(x)
}

#' A line for each label of a recording
#'
#' @param x A checked recording.
#' @noRd
describe_labels <- function(x) {
  vapply(label_names(x$trials), function(name) {
    values <- x$trials[[name]]
    values <- sorted_ids(if (is_measured(values)) values[, 1] else values)
    paste0(
      "Label ", encodeString(name), " (", count_of(length(values), "value"),
      "): ", toString(first_few(values, 7))
    )
  }, "")
}

#' The number of spikes of each unit
#'
#' @param x A checked `spike_trials` object.
#' @noRd
spikes_per_unit <- function(x) {
  lengths(lapply(x$spikes, `[[`, "time"))
}

#' Lines that say what was recorded, and how that is known
#'
#' @param x A checked `spike_trials` object.
#' @param whole Data frame from `glance()`.
#' @noRd
describe_span <- function(x, whole) {
  source <- c(
    trials = "from the trials table", argument = "as given",
    spikes = "inferred from the spikes", onsets = "from each onset to the next",
    samples = "within the samples"
  )
  ragged <- to_ns(max(x$trials$t_start)) > to_ns(whole$t_start) ||
    to_ns(min(x$trials$t_stop)) < to_ns(whole$t_stop)
  c(
    paste0(
      "Span: ", format_interval(whole$t_start, whole$t_stop), ", ",
      source[[x$timing$span]], if (ragged) "; some trials are shorter"
    ),
    describe_unrecorded(x, which(partly_recorded(x))),
    if (x$timing$resolution > 1) {
      paste(
        "Times are rounded to", format_count(x$timing$resolution),
        "ns, the precision of the session's clock."
      )
    },
    if (x$timing$doubtful) {
      "The trials are very long. If times are not in seconds, set `time_unit`."
    }
  )
}

#' A line that says which units were not recorded through which trials
#'
#' @param units Integer vector: the positions of the units to look at.
#' @inheritParams describe_span
#' @noRd
describe_unrecorded <- function(x, units) {
  lost <- lapply(units, function(index) {
    data <- unit_data(x, index)
    recorded <- data$recorded
    whole <- recorded$start <= to_ns(data$trials$t_start)[recorded$trial] &
      recorded$end >= to_ns(data$trials$t_stop)[recorded$trial]
    place <- setdiff(seq_along(data$rows), recorded$trial[whole])
    if (length(place) > 0) describe_runs(data$trials$trial, place)
  })
  names <- x$units$unit[units[lengths(lost) > 0]]
  lost <- unlist(lost)
  sets <- split(names, factor(lost, unique(lost)))
  lines <- unlist(Map(function(names, trials) {
    who <- if (length(names) == nrow(x$units) && length(names) > 1) {
      "all units"
    } else {
      paste(
        if (length(names) == 1) "unit" else "units",
        toString(first_few(names, 3))
      )
    }
    paste(who, "in", trials)
  }, sets, names(sets)))
  if (length(lines) > 0) {
    more <- length(names) - length(unlist(utils::head(sets, 2)))
    paste0(
      "Wholly or partly not recorded: ",
      paste(utils::head(lines, 2), collapse = "; "),
      if (more > 0) paste("; and", count_of(more, "other unit")), "."
    )
  }
}

#' Some trials in words, such as "12 trials (3, 10 to 20)"
#'
#' @param ids Vector of every trial's id.
#' @param place Increasing integer vector: positions among them.
#' @noRd
describe_runs <- function(ids, place) {
  first <- place[c(TRUE, diff(place) > 1)]
  last <- place[c(diff(place) > 1, TRUE)]
  runs <- id_text(ids[first])
  runs[last > first] <- paste(runs, "to", id_text(ids[last]))[last > first]
  paste0(
    count_of(length(place), "trial"), " (", toString(first_few(runs, 3)), ")"
  )
}

#' @rdname print.spike_trials
#' @export
summary.spike_trials <- function(object, ...) {
  check_dots_empty(...)
  object <- decide_silence(check_spike_trials(object))
  totals <- vapply(seq_along(object$spikes), function(index) {
    entry <- object$spikes[[index]]
    recorded <- unit_intervals(object, index)
    counts <- cpp_count_in_intervals(
      entry$trial, entry$time, recorded$trial, recorded$start, recorded$end
    )
    trials <- sum(tabulate(recorded$trial) > 0)
    c(
      trials = trials, spikes = sum(counts),
      silent_trials = trials - sum(tabulate(recorded$trial[counts > 0]) > 0),
      rate = sum(counts) / from_ns(sum(recorded$end - recorded$start))
    )
  }, numeric(4))
  cbind(object$units, t(totals))
}

#' @rdname print.spike_trials
#' @export
tidy.spike_trials <- function(x, ...) {
  summary(x, ...)
}

#' @rdname print.spike_trials
#' @export
glance.spike_trials <- function(x, ...) {
  check_dots_empty(...)
  check_spike_trials(x)
  data.frame(
    units = nrow(x$units), trials = x$n_trials,
    spikes = sum(as.double(spikes_per_unit(x))),
    t_start = min(x$trials$t_start), t_stop = max(x$trials$t_stop)
  )
}

# nolint start: object_name_linter. The generic names these arguments.
#' @rdname print.spike_trials
#' @export
as.data.frame.spike_trials <- function(x, row.names = NULL, optional = FALSE,
                                       ...) {
  # nolint end
  check_spike_trials(x)
  rows <- lapply(x$spikes, function(entry) {
    if (is.null(entry$rows)) entry$trial else entry$rows[entry$trial]
  })
  data.frame(
    unit = rep.int(x$units$unit, lengths(rows)),
    trial = x$trials$trial[unlist(rows)],
    time = from_ns(unlist(lapply(x$spikes, `[[`, "time")))
  )
}
