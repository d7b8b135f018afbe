# Between two conditions, 6 parts each allow a p-value of 0.002. Every part
# costs one more estimate.
max_scan_parts <- 6

#' The series of a scan: each unit's trials at each level of `by`
#'
#' @param design A design.
#' @param about List of checked settings.
#' @param windows List from `spike_windows()`.
#' @param call Environment of the user's call.
#' @return The list of `scan_codes()`, with each session's `timeline`. By series
#'   it has the `unit` (a position), `session`, `rows` (in order of time),
#'   `level` (a code) and its `value`, `pool` and `team`.
#' @noRd
scan_series <- function(design, about, windows, call = caller_env()) {
  series <- scan_codes(design, about, call)
  rows <- design$rows
  unit <- seq_along(rows)
  series$timelines <- lapply(
    split(rows, design$session), session_timeline,
    design = design
  )
  if (is.null(design$labels$by)) {
    value <- if (is.null(about$by)) 0 * unit else design$x$units[[about$by]]
  } else {
    rows <- lapply(rows, function(own) split(own, series$by[own]))
    unit <- rep(unit, lengths(rows))
    rows <- unname(unlist(rows, recursive = FALSE))
    value <- design$x$trials[[about$by]][vapply(rows, `[`, 0L, 1)]
  }
  labels <- as_labels(value, "by", call)
  series[c("unit", "session", "rows", "level", "value")] <- list(
    unit, design$session[unit], rows, as.integer(labels),
    value[match(labels, labels)]
  )
  series$pool <- series_pools(design$x, series, about$pool)
  series$team <- scan_teams(series, about)
  if (about$match_trials) {
    series$rows <- matched_rows(design, series, windows, call)
  }
  if (about$permutations > 0) series$part <- parts_in_time(design, series, call)
  series
}

#' Number the sets of series whose shared noise is measured, with 0 for the rest
#'
#' @param series List from `scan_series()`, so far.
#' @inheritParams scan_series
#' @noRd
scan_teams <- function(series, about) {
  together <- row_codes(series[c("session", "level")])
  compared <- about$permutations > 0 && !is.null(about$by)
  wanted <- tabulate(together)[together] > 1 &
    (compared || !isFALSE(about$pool))
  wanted * row_codes(list(together, series$pool %||% together))
}

#' Number every trial's stimulus, stratum, level and group for shuffling
#'
#' @inheritParams scan_series
#' @noRd
scan_codes <- function(design, about, call) {
  stimulus <- shuffled_cells(design)
  stratum <- design_cells(design, "condition", 12)
  group <- row_codes(c(list(stratum), design$labels))
  used <- !design$missing
  own <- list(stimulus = stimulus[used], group = group[used])
  check_design(own$stimulus, if (any(stratum > 1)) stratum[used], FALSE, call)
  if (any(own$stimulus > 1) && constant_within(own$stimulus, own$group)) {
    abort_infobound(c(
      "Stimuli never vary within
       {.val {c(about$condition, about$blocks, about$by)}}, so there is nothing
       to compare.",
      i = "With one stimulus to a block, tuning cannot be told from drift."
    ), call = call)
  }
  list(
    stimulus = stimulus, stratum = stratum, group = group,
    by = as.integer(design$labels$by),
    measured_condition = !is.null(design$columns$covariate)
  )
}

#' Number each level's blocks within its session, if `by` changes in blocks
#'
#' Neighbouring blocks of a level are joined where there are many.
#'
#' @param series List from `scan_series()`, so far.
#' @inheritParams scan_series
#' @return An integer vector over the real trials, or `NULL`.
#' @noRd
parts_in_time <- function(design, series, call) {
  timelines <- Filter(function(rows) {
    length(series$by) > 0 && length(unique(series$by[rows])) > 1
  }, series$timelines)
  log_bf <- vapply(timelines, function(rows) {
    levels <- list(stimulus = design$labels$by[rows])
    sample <- core_sample(levels, timed = TRUE, n = length(rows))
    judge_drift(sample, list(), call)$slow_log_bf
  }, 0)
  if (design$independent || sum(log_bf) < log(100)) {
    return(NULL)
  }
  part <- rep(1L, max(design$real))
  for (rows in timelines) {
    runs <- number_runs(series$by[rows])
    part[design$real[rows]] <- as.integer(
      ((runs$number - 1) * pmin(runs$of, max_scan_parts)) %/% runs$of + 1
    )
  }
  part
}

#' Each series' rows, thinned at random until the levels are alike in trials
#'
#' A unit that has several levels keeps, of each stimulus, the fewest trials
#' that any of them has. One that has a single level is paired, by its rank in
#' trials, with a unit of every other level.
#'
#' @inheritParams parts_in_time
#' @inheritParams scan_series
#' @noRd
matched_rows <- function(design, series, windows, call) {
  if (max(series$level) == 1) {
    return(series$rows)
  }
  rows <- Map(function(index, own) {
    own[windows_recorded(design$x, index, own, windows) > 0]
  }, series$unit, series$rows)
  kind <- row_codes(series[c("stratum", "stimulus")])
  has <- do.call(rbind, lapply(rows, \(own) tabulate(kind[own], max(kind))))
  keeps <- has
  for (own in split(seq_along(rows), series$unit)) {
    fewest <- apply(has[own, , drop = FALSE], 2, min)
    keeps[own, ] <- rep(fewest, each = length(own))
  }
  single <- which(tabulate(series$unit)[series$unit] == 1)
  by_trials <- order(lengths(rows))
  for (own in split(single, series$level[single])) {
    place <- (rank(lengths(rows)[own], ties.method = "first") - 0.5) /
      length(own)
    for (other in setdiff(series$level, series$level[own])) {
      peers <- by_trials[series$level[by_trials] == other]
      keeps[own, ] <- pmin(
        keeps[own, ], has[peers[ceiling(place * length(peers))], ]
      )
    }
  }
  if (all(keeps == 0)) {
    abort_infobound(c(
      "The levels of {.arg by} share no stimulus, so their trials cannot be
       matched.",
      i = "Pass {.code match_trials = FALSE} to use them all."
    ), call = call)
  }
  if (all(keeps == has)) {
    return(rows)
  }
  # Units recorded together keep the same trials.
  priority <- stats::runif(max(design$real))[design$real]
  lapply(seq_along(rows), function(k) {
    own <- rows[[k]]
    mixed <- own[order(priority[own])]
    own[own %in% mixed[data.table::rowid(kind[mixed]) <= keeps[k, kind[mixed]]]]
  })
}

#' Find `by` among the trials' labels or the units' columns
#'
#' @param x A checked recording.
#' @param by String or `NULL`.
#' @inheritParams scan_series
#' @noRd
resolve_by <- function(x, by, call = caller_env()) {
  check_string(by, null_ok = TRUE, call = call)
  own <- setdiff(names(x$units), c("unit", label_names(x$trials)))
  if (!isTRUE(by %in% own)) {
    by <- resolve_label(x, by, null_ok = TRUE, call = call)
  } else {
    check_known_for_units(x, x$units[[by]], by, call)
  }
  if (isTRUE(by %in% c("start", "end", scan_columns, pooled_columns))) {
    abort_infobound(
      "A scan has its own column {.val {by}}, so rename the one in {.arg by}.",
      call = call
    )
  }
  by
}

#' Refuse a column that is missing for a unit
#'
#' @param values Vector by unit.
#' @param name String.
#' @inheritParams resolve_by
#' @noRd
check_known_for_units <- function(x, values, name, call) {
  if (anyNA(values)) {
    abort_infobound(c(
      "{.val {name}} is missing for the unit
       {.val {x$units$unit[is.na(values)][1]}}.",
      i = "Leave out such units with {.fn subset}."
    ), call = call)
  }
}
