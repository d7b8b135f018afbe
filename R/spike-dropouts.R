#' Mark as lost the stretches without spikes that cannot be silence
#'
#' The test itself is in `src/recording/dropouts.h`. A question may still excuse
#' a stretch: see `decide_silence()`.
#'
#' @param x A `spike_trials` object.
#' @param session `NULL` for spikes that came in trials. Otherwise a list:
#'   `times`, each unit's sorted times in seconds on the session's clock, and
#'   `limits`, as from `session_spans()`.
#' @param call Environment of the user's call.
#' @noRd
mark_dropouts <- function(x, session, call) {
  found <- vector("list", length(x$spikes))
  for (units in units_by_timeline(x)) {
    rows <- x$spikes[[units[1]]]$rows %||% seq_len(x$n_trials)
    trials <- list2DF(lapply(x$trials, `[`, rows))
    found[units] <- if (is.null(session)) {
      laid <- laid_apart(x$spikes[units], trials)
      lost_of_trials(laid, excusing_codes(trials), call)
    } else {
      lost_of_time(
        x$spikes[units], trials, session$times[units],
        session$limits[rows, , drop = FALSE], x$timing$resolution, call
      )
    }
  }
  marked <- which(vapply(found, \(own) length(own$lost$trial) > 0, NA))
  for (index in marked) x$spikes[[index]]$lost <- found[[index]]$lost
  if (length(marked) > 0) {
    warn_infobound(c(
      "{length(marked)} unit{?s} {?has/have} stretches without spikes that are
       impossible at the rates seen elsewhere. They count as not recorded,
       unless the label that you analyse explains them.",
      x = "{describe_unrecorded(x, marked)}",
      i = "If the silence is real, pass {.code keep_silence = TRUE}."
    ))
    x$notes <- c(
      x$notes, "Stretches too long to be silence count as not recorded."
    )
  }
  x$notes <- c(
    x$notes, describe_states(x, vapply(found, `[[`, NA, "states")),
    describe_silent_label(x), describe_short_label(x)
  )
  x
}

#' A recording as one question sees it
#'
#' A silence that the analysed label explains is a response, and so is one that
#' a label added since explains. A column that is analysed limits no trial.
#'
#' @param analysed Character vector: the labels that the question is about.
#' @inheritParams mark_dropouts
#' @noRd
decide_silence <- function(x, analysed = NULL, call = caller_env()) {
  if (any(x$timing$open$columns %in% analysed)) x <- with_open_spans(x)
  marked <- vapply(x$spikes, \(entry) !is.null(entry$lost), NA)
  for (units in if (any(marked)) units_by_timeline(x)) {
    if (!any(marked[units])) next
    rows <- x$spikes[[units[1]]]$rows %||% seq_len(x$n_trials)
    trials <- list2DF(lapply(x$trials, `[`, rows))
    codes <- excusing_codes(trials, analysed)
    if (length(codes) == 0) next
    # The other units are needed too, to tell whether all stopped together.
    laid <- laid_apart(x$spikes[units], trials)
    asked <- marked[units]
    # Only a silence that these trials alone show can be explained by them.
    x$spikes[units[asked]] <- Map(
      function(entry, plain, given) {
        trials_in <- function(found) {
          own <- entry$lost$trial %in% found$lost$trial
          tabulate(entry$lost$stretch[own], max(entry$lost$stretch, 1))
        }
        # The trials at its ends may stay unexplained, if the silence lags.
        excused <- which(trials_in(given) < trials_in(plain) / 2)
        without_stretches(entry, excused)
      },
      x$spikes[units[asked]], lost_of_trials(laid, list(), call, asked),
      lost_of_trials(laid, codes, call, asked)
    )
  }
  x
}

#' A unit's stored entry, with some of its lost stretches taken as recorded
#'
#' @param entry List: the entry.
#' @param stretches Integer vector.
#' @noRd
without_stretches <- function(entry, stretches) {
  kept <- !entry$lost$stretch %in% stretches
  entry$lost <- if (any(kept)) lapply(entry$lost, `[`, kept)
  entry
}

#' The positions of the units that have the very same trials, set by set
#'
#' @inheritParams mark_dropouts
#' @noRd
units_by_timeline <- function(x) {
  timing <- x$trials[setdiff(names(x$trials), c("unit", label_names(x$trials)))]
  keys <- vapply(x$spikes, function(entry) {
    rlang::hash(lapply(timing, `[`, entry$rows))
  }, "")
  split(seq_along(keys), paste(unit_sessions(x), keys))
}

#' Lay trials apart on a made-up clock, in their order of time
#'
#' @param entries List of the stored entries of units with the same trials.
#' @param trials Data frame of those trials.
#' @return A list: the `trials` with their onsets on that clock, their `spans`,
#'   and each unit's spike `times` and `observed` intervals.
#' @noRd
laid_apart <- function(entries, trials) {
  ends <- vapply(entries, function(entry) {
    c(min(entry$time, 0), max(entry$time, 0))
  }, c(0, 0))
  stride <- 2 * diff(range(from_ns(ends), trials$t_start, trials$t_stop))
  recorded <- lapply(entries, \(entry) entry_intervals(entry, trials, 1))
  trials$onset <- onset <- trial_places(trials) * stride
  on_clock <- function(ns, trial) onset[trial] + from_ns(ns)
  limits <- function(own) lapply(own[c("start", "end")], on_clock, own$trial)
  joined <- function(own) do.call(join_intervals, limits(own))
  whole <- recorded_intervals(trials, NULL)
  always <- joined(whole)
  list(
    trials = trials, spans = limits(whole),
    times = lapply(entries, \(own) in_order(on_clock(own$time, own$trial))),
    observed = lapply(recorded, function(own) {
      if (identical(own, whole)) always else joined(own)
    })
  )
}

#' What was lost of spikes that came in trials
#'
#' @param laid List from `laid_apart()`.
#' @param codes List from `excusing_codes()`.
#' @param asked Logical vector: the units whose results are wanted.
#' @inheritParams mark_dropouts
#' @return By unit, a list of what was `lost`, as it is stored, and the flag
#'   `states`: were there silences too many to be losses?
#' @noRd
lost_of_trials <- function(laid, codes, call, asked = TRUE) {
  found <- find_dropouts(
    laid$times, laid$observed, laid$trials, laid$spans$start, laid$spans$end,
    codes,
    continuous = FALSE, call
  )
  lapply(found[asked], function(own) {
    list(lost = lost_pieces(own$lost, laid$trials, 1), states = own$states)
  })
}

#' The places in time of some trials
#'
#' @inheritParams laid_apart
#' @noRd
trial_places <- function(trials) {
  places_in_time(clock_columns(trials, NULL), seq_len(nrow(trials)))
}

#' The parts of trials that some stretches of a clock take, as they are stored
#'
#' @param stretches Matrix of starts and ends, in seconds.
#' @inheritParams recorded_intervals
#' @noRd
lost_pieces <- function(stretches, trials, resolution) {
  stretches <- stretches[stretches[, 2] > stretches[, 1], , drop = FALSE]
  if (nrow(stretches) == 0) {
    return(list(
      trial = integer(), start = numeric(), end = numeric(), stretch = integer()
    ))
  }
  stretches <- join_intervals(stretches[, 1], stretches[, 2])
  pieces <- recorded_intervals(trials, stretches, resolution)
  middle <- trials$onset[pieces$trial] + from_ns(pieces$start + pieces$end) / 2
  c(pieces, list(stretch = findInterval(middle, stretches[, 1])))
}

#' What was lost of spikes on a session clock
#'
#' @param times List of each unit's sorted times, in seconds.
#' @param limits `NULL`, or a matrix of each trial's stated start and stop.
#' @inheritParams laid_apart
#' @inheritParams recorded_intervals
#' @noRd
lost_of_time <- function(entries, trials, times, limits, resolution, call) {
  # Each trial's share of the clock runs on to the next, so that spikes between
  # trials count too. Where spans overlap, time goes with the latest onset.
  sorted <- trials[order(trials$onset), , drop = FALSE]
  onset <- sorted$onset
  start <- onset + sorted$t_start
  stop <- onset + sorted$t_stop
  from <- cummax(pmax(start, pmin(onset, c(-Inf, utils::head(stop, -1)))))
  to <- pmin(
    c(from[-1], Inf), pmax(stop, from + (onset_interval(onset) %||% 0))
  )
  to[length(to)] <- max(stop)
  unsaved <- unsaved_time(times, limits, cbind(start, stop))
  observed <- lapply(entries, function(entry) {
    valid_intervals(entry$observed %||% cbind(-Inf, Inf), unsaved)
  })
  found <- find_dropouts(
    times, observed, sorted, from, to, excusing_codes(sorted), TRUE, call
  )
  if (!is.null(unsaved)) {
    unsaved <- lost_pieces(unsaved, trials, resolution)
    unsaved$stretch[] <- 0L
  }
  lapply(found, function(own) {
    lost <- lost_pieces(
      spare_neighbours(own$lost, start, stop), trials, resolution
    )
    if (!is.null(unsaved)) lost <- Map(c, lost, unsaved)
    list(lost = lost, states = own$states)
  })
}

#' Leave whole the trials that a dropout touches only by a usual interval
#'
#' @param lost Matrix from `find_dropouts()`: each runs from spike to spike.
#' @param start,stop Numeric vectors: the trials' spans on the session's clock.
#' @noRd
spare_neighbours <- function(lost, start, stop) {
  if (nrow(lost) == 0) {
    return(lost)
  }
  usual <- stats::qexp(0.99, lost[, 3])
  stops <- c(sort(stop), Inf)
  starts <- c(-Inf, sort(start))
  after <- stops[findInterval(lost[, 1], stops[-length(stops)]) + 1]
  before <- starts[findInterval(lost[, 2], starts[-1]) + 1]
  # The spike that a dropout begins with was itself recorded.
  cbind(
    ifelse(after - lost[, 1] < usual, after, lost[, 1]) + 2e-9,
    ifelse(lost[, 2] - before < usual, before, lost[, 2])
  )
}

#' The time between trials, if a file holds only the spikes within them
#'
#' @param spans Matrix of each trial's span on the session's clock.
#' @inheritParams lost_of_time
#' @return A matrix of intervals, or `NULL`.
#' @noRd
unsaved_time <- function(times, limits, spans) {
  if (is.null(limits)) {
    return()
  }
  saved <- join_intervals(limits[, 1], limits[, 2] + 1e-9)
  for (own in times) {
    if (any(findInterval(own, t(saved)) %% 2 == 0)) {
      return()
    }
  }
  both <- rbind(limits, spans)
  wanted <- join_intervals(both[, 1], both[, 2])
  share <- sum(saved %*% c(-1, 1)) / sum(wanted %*% c(-1, 1))
  if (share^sum(lengths(times)) < false_alarm) interval_gaps(saved)
}

#' The chance below which a stretch without spikes is not silence
#' @noRd
false_alarm <- 1e-6

#' For each unit, a matrix of the start, end and rate of what was `lost`, and
#' the flag `states`
#'
#' @param observed List of each unit's matrix of intervals.
#' @param from,to Numeric vectors: the trials' separate shares of the clock.
#' @param continuous Flag: did the spikes come on that clock?
#' @inheritParams lost_of_time
#' @inheritParams lost_of_trials
#' @noRd
find_dropouts <- function(times, observed, trials, from, to, codes, continuous,
                          call) {
  sorted <- order(from)
  found <- run_core(function(control) {
    cpp_find_dropouts(
      times, observed, c(from[sorted], to[sorted]), trials$onset[sorted],
      (if (continuous) trials$onset + trials$t_stop else to)[sorted],
      lapply(codes, `[`, sorted), continuous, false_alarm, control
    )
  }, "Looking for dropouts", call = call)
  lapply(found, function(own) {
    own <- matrix(own, ncol = 4, byrow = TRUE)
    list(lost = own[own[, 4] == 1, , drop = FALSE], states = any(own[, 4] == 0))
  })
}

#' The labels that might explain a silence, and their combination
#'
#' A label that never returns to a value only tells the time, and would explain
#' any dropout. So it counts only if it is being analysed. One whose values do
#' not repeat would too, unless it is a measurement, which is grouped by rank.
#'
#' @param trials Data frame.
#' @inheritParams decide_silence
#' @return A list of integer vectors over the trials, numbered from 0.
#' @noRd
excusing_codes <- function(trials, analysed = NULL) {
  n <- nrow(trials)
  sorted <- order(trial_places(trials))
  labels <- split_each(as.list(trials[label_names(trials)]))
  labels <- lapply(Filter(is_plain_vector, labels), function(values) {
    if (is_plain_number(values)) without_rounding_errors(values) else values
  })
  codes <- lapply(labels, \(values) row_codes(list(values)))
  measured <- vapply(labels, is.numeric, NA) & vapply(codes, max, 0L) > n / 2
  codes[measured] <- lapply(labels[measured], function(values) {
    row_codes(list(ceiling(rank(values, "keep") / sqrt(n))))
  })
  excuses <- function(code, asked) {
    max(code) > 1 && max(code) <= n / 2 &&
      (asked || count_runs(code[sorted]) > max(code))
  }
  asked <- names(codes) %in% analysed
  kept <- as.logical(Map(excuses, codes, asked))
  joint <- if (sum(kept & !measured) > 1) row_codes(codes[kept & !measured])
  codes <- c(codes[kept], if (excuses(joint %||% 1L, any(asked))) list(joint))
  unique(lapply(unname(codes), `-`, 1L))
}
