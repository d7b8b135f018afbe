# Every measure starts from one reading of the experiment, a design: a list with
#   columns    over all rows: `stimulus`, a factor or with any `stimulus2` a
#              measure; any `condition`, a factor; any `covariate` and
#              `covariate2`, which are measured conditions; and for vectors,
#              `response`, `response2` and so on;
#   shown      the user's name for each column;
#   periods    for each measured column, its period, or 0 if it is no angle;
#   readings   for each plain number, whether it was read as measured;
#   variables  the name of each role that was given;
#   labels     a factor for each further role, such as `by` or `groups`;
#   rows       by unit, its rows that have no missing value, in order of time;
#   real       by row, its trial's place in time, which units recorded together
#              share;
#   session    by unit, a number that units recorded together share;
#   clock      what gave the order: "time", "onset", "trial" or "rows";
#   one_run    by unit: does each stimulus lie in a single run?
#   timed      by unit: is drift to be allowed for?
#   independent  is the order known to mean nothing?
#   missing    by row: does it lack a value?
#   x          for a recording, itself, with its silences decided.

#' Read a recording, and the roles that a call gives its labels
#'
#' @param x Any object, which must be a recording.
#' @param roles Named list of quosures or values, as for `parts_of_trials()`:
#'   `stimulus`, `condition` and any others.
#' @param optional Character vector: the roles that may be `NULL`.
#' @inheritParams new_design
#' @noRd
read_design <- function(x, roles, na_rm, independent, labelled = character(),
                        optional = setdiff(names(roles), "stimulus"),
                        call = caller_env()) {
  x <- check_recording(x, "x", call)
  parts <- Filter(length, Map(function(role, arg) {
    parts_of_trials(x, role, arg %in% optional, arg, call)
  }, roles, names(roles)))
  analysed <- lapply(parts, attr, "columns")
  clash <- vapply(analysed, \(own) any(own %in% analysed$stimulus), NA)
  clash <- setdiff(names(parts)[clash], "stimulus")
  if (length(clash) > 0) {
    abort_infobound(
      "{.arg {clash}} must differ from {.arg stimulus}.",
      call = call
    )
  }
  x <- decide_silence(x, analysed$stimulus, call)
  session <- unit_sessions(x)
  design <- new_design(
    parts, recording_clock(x, analysed$stimulus), na_rm, independent, labelled,
    list(
      rows = unit_rows(x), session = session, real = real_trials(x, session),
      ids = x$trials$trial, sample = function() sample_of_responses(x)
    ), call
  )
  c(design, list(x = x))
}

#' The same reading of vectors, which are one unit's trials
#'
#' @inheritParams new_design
#' @noRd
design_of_vectors <- function(parts, clock, na_rm, independent, labelled,
                              call) {
  flat <- split_each(
    c(do.call(c, unname(parts)), clock[names(clock) == "time"])
  )
  check_lengths(flat, names(flat), call)
  responses <- split_each(parts$response)
  rows <- seq_along(flat[[1]])
  sample <- function() {
    Map(function(values, shown) {
      list(rows = rows, values = as.double(as_response(values, shown, call)))
    }, responses, names(responses))
  }
  new_design(
    parts, clock, na_rm, independent, labelled,
    list(rows = list(rows), session = 1L, real = rows, sample = sample), call
  )
}

#' Code the labels, leave out what is missing, and put the trials in order
#'
#' @param parts By role, a named list of the user's objects.
#' @param clock List from `recording_clock()` or `data_clock()`.
#' @param na_rm Flag: may trials with missing values be left out?
#' @param independent Flag: did the user say that trials are independent?
#' @param labelled Character vector: the roles whose plain numbers are labels.
#' @param units List: by unit its `rows` and `session`; by row the `real` trial
#'   and perhaps its id, in `ids`; and a function that gives a `sample` of
#'   responses, as `sample_of_responses()` does.
#' @param call Environment of the user's call.
#' @noRd
new_design <- function(parts, clock, na_rm, independent, labelled, units,
                       call) {
  na_rm <- check_flag(na_rm, "na.rm", call)
  independent <- check_flag(independent, "independent", call)
  design <- code_roles(parts, labelled, units, call)
  used <- c(design$columns, design$labels)
  shown <- c(design$shown, design$variables[names(design$labels)])
  missing <- find_missing(used, shown, na_rm, call, units$ids) |
    logical(length(units$real))
  clock <- complete_clock(clock, missing)
  design$clock <- clock_name(clock)
  needed <- names(clock) == design$clock & !independent | names(clock) == "time"
  design$missing <- missing |
    find_missing(clock[needed], design$clock, na_rm, call, units$ids)
  check_some_complete(design$missing, call)

  design$real <- places_in_time(clock, units$real, design$columns)
  in_time <- function(rows) {
    rows <- rows[!design$missing[rows]]
    if (is.unsorted(design$real[rows])) rows[order(design$real[rows])] else rows
  }
  design$rows <- map_distinct(units$rows, in_time)
  design$one_run <- unlist(map_distinct(design$rows, function(rows) {
    lies_in_single_runs(design, rows)
  }))
  unclocked <- design$clock == "rows"
  independent <- independent || unclocked && is_sorted_by_response(design)
  if (!independent && anyDuplicated(clock$time) > 0) {
    warn_if_ties_hide_runs(design, clock$time)
  }
  design$timed <- !independent & !(unclocked & design$one_run)
  design[c("session", "independent")] <- list(units$session, independent)
  design
}

#' `lapply()`, which runs once if all the elements are the same
#'
#' @param items List.
#' @param f Function.
#' @noRd
map_distinct <- function(items, f) {
  if (all(vapply(items, identical, NA, items[[1]]))) {
    return(rep(list(f(items[[1]])), length(items)))
  }
  lapply(items, f)
}

#' The columns that one argument names, as a named list
#'
#' @param x A checked recording.
#' @param role Names of labels; a one-sided formula; or a quosure of either, or
#'   of a call such as `continuous(position)`.
#' @param null_ok Flag: is `NULL` allowed, and returned?
#' @param arg String: the argument's name.
#' @param call Environment of the user's call.
#' @return The list has the attribute `columns`: the names of those used.
#' @noRd
parts_of_trials <- function(x, role, null_ok, arg, call) {
  role <- unquoted_role(role)
  if (is.null(role) && null_ok) {
    return(NULL)
  }
  if (rlang::is_formula(role, lhs = FALSE)) {
    term <- rlang::f_rhs(role)
    env <- rlang::f_env(role) %||% baseenv()
    parts <- evaluate_terms(list(stimulus = term), x$trials, env, call)$stimulus
    flat <- c(list(`x$trials` = x$trials$trial), split_each(parts))
    check_lengths(flat, names(flat), call)
    used <- intersect(all.vars(term), names(x$trials))
  } else {
    if (!is.character(role) || length(role) == 0 || anyNA(role)) {
      abort_argument(role, "the names of labels", arg, call)
    }
    used <- unique(
      vapply(role, resolve_label, "", x = x, arg = arg, call = call)
    )
    parts <- as.list(x$trials)[used]
  }
  structure(parts, columns = used)
}

#' A role's value, unless it is a term to be read among the trials' columns
#'
#' @inheritParams parts_of_trials
#' @noRd
unquoted_role <- function(role) {
  if (!rlang::is_quosure(role) ||
    rlang::quo_is_call(role, c("continuous", "circular", "factor"))) {
    return(role)
  }
  bare <- rlang::quo_is_symbol(role) && !rlang::quo_is_missing(role) &&
    !exists(rlang::as_name(role), rlang::quo_get_env(role))
  if (bare) rlang::as_name(role) else rlang::eval_tidy(role)
}

#' Which rows have a missing value? An error unless they may be dropped.
#'
#' @param columns List of vectors of one length.
#' @param shown Character vector of their names in messages.
#' @param ids Vector of the rows' trial ids, or `NULL` for their numbers.
#' @param count Numeric vector of the trials in each row, or `NULL` for one.
#' @inheritParams new_design
#' @noRd
find_missing <- function(columns, shown, na_rm, call, ids = NULL,
                         count = NULL) {
  absent <- lapply(columns, is.na)
  culprit <- Position(any, absent)
  if (!na_rm && !is.na(culprit)) {
    rows <- which(absent[[culprit]]) # nolint: object_usage_linter.
    abort_infobound(c(
      "{.arg {shown[culprit]}} is missing (NA or NaN) in
       {if (is.null(count)) length(rows) else sum(count[rows])} trial{?s}.",
      i = if (is.null(count)) {
        "The first is trial {first_few(ids[rows[1]] %||% rows[1])}."
      },
      i = "Use {.code na.rm = TRUE} to drop trials with missing values."
    ), call = call)
  }
  Reduce(`|`, absent, FALSE)
}

#' Refuse input with no complete trial
#'
#' @param missing Logical vector over the rows.
#' @inheritParams new_design
#' @noRd
check_some_complete <- function(missing, call) {
  if (all(missing)) {
    abort_infobound(
      paste0("There are no ", if (any(missing)) "complete ", "trials."),
      call = call
    )
  }
}

#' Some rows' labels, as the core's estimators take them
#'
#' @param design A design.
#' @param rows Integer vector, in order of time.
#' @param timed Flag: is drift to be allowed for?
#' @param cells Integer vector from `design_cells()`, or `NULL`.
#' @noRd
design_sample <- function(design, rows, timed, cells = NULL) {
  core_sample(
    lapply(design$columns, `[`, rows), design$periods, cells[rows], timed,
    length(rows)
  )
}

#' What a result keeps of its design
#'
#' @param design A design.
#' @param windows List of `start` and `end`, in whole ns: those of a recording
#'   that were analysed.
#' @param drift List from `judge_drift()`, if the measure has one for all its
#'   responses.
#' @inheritParams new_design
#' @noRd
design_notes <- function(design, windows = NULL, drift = NULL,
                         call = caller_env()) {
  single <- design$one_run & !design$independent
  runs <- if (design$clock == "rows") "sorted" else "single"
  if (any(single)) {
    warn_if_runs_wander(design, drift %||% population_drift(
      design, which(single), design$rows[single],
      overall_responses(design, which(single), design$rows[single], windows),
      call
    ))
  }
  notes <- list(runs = if (any(single)) runs else "several")
  if (is.null(design[["x"]])) {
    return(notes)
  }
  c(notes, list(
    recording = TRUE, readings = design$readings[design$readings],
    left_out = count_left_out(design, windows)
  ))
}

#' Notes that hold for the units of two results
#'
#' @param notes,other Lists from `design_notes()`, or `NULL`.
#' @noRd
joined_notes <- function(notes, other) {
  if (identical(notes$runs, "several")) notes$runs <- other$runs
  if (!is.null(notes$left_out)) {
    notes$left_out <- pmax(notes$left_out, other$left_out)
  }
  if (!is.null(notes$ceiling)) {
    notes$ceiling <- max(notes$ceiling, other$ceiling %||% Inf)
  }
  notes
}

#' The most trials that a unit lost, for each reason
#'
#' @inheritParams design_notes
#' @noRd
count_left_out <- function(design, windows) {
  x <- design$x
  missing <- vapply(unit_rows(x), \(rows) sum(design$missing[rows]), 0L)
  partly <- which(has_gaps(x))
  # Units that lost nothing of their own differ only by their trials' spans.
  units <- c(partly, setdiff(which(!duplicated(design$rows)), partly))
  lacking <- vapply(units, function(index) {
    rows <- design$rows[[index]]
    covered <- windows_recorded(x, index, rows, windows)
    possible <- windows_recorded(x, index, rows, windows, lost = FALSE)
    c(sum(covered < possible), sum(possible < length(windows$start)))
  }, integer(2))
  c(
    missing = max(missing), silent = max(lacking[1, ]),
    unrecorded = max(lacking[2, ])
  )
}

#' What a design assumed and left out, as lines of a report
#'
#' @param notes List from `design_notes()`, or `NULL`.
#' @noRd
describe_design <- function(notes) {
  reasons <- c(
    missing = "with a missing label",
    silent = "in silences that were taken as lost (see keep_silence)",
    unrecorded = "not recorded through a whole window"
  )
  lost <- notes$left_out[notes$left_out > 0]
  c(
    switch(notes$runs %||% "several",
      sorted = c(
        "Each stimulus lies in one run and there is no clock, so the rows were",
        "taken as sorted, and the trials as independent."
      ),
      single = c(
        "Each stimulus came in one run, which a slow drift could mimic, so",
        "the evidence is much weaker than it would otherwise be."
      )
    ),
    sprintf(
      "Left out of a unit: up to %s %s.",
      vapply(lost, count_of, "", "trial"), reasons[names(lost)]
    ),
    reading_notes(notes$readings)
  )
}

#' The names that some roles were given, as a list with `NULL` for the others
#'
#' @param design A design.
#' @param roles Character vector.
#' @noRd
role_names <- function(design, roles) {
  stats::setNames(as.list(design$variables)[roles], roles)
}
