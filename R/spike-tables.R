#' The column names that have a meaning of their own
#' @noRd
spike_columns <- c(
  "unit", "trial", "time", "onset", "t_start", "t_stop", "stimulus"
)

#' Check the user's map from standard column names to their own
#'
#' @param columns Named character vector or `NULL`.
#' @param call Environment of the user's call.
#' @noRd
check_columns <- function(columns, call) {
  if (is.null(columns)) {
    return(character())
  }
  roles <- c(spike_columns, "session", "ignore")
  valid <- is.character(columns) && !anyNA(columns) &&
    all(rlang::names2(columns) %in% roles)
  if (!valid) {
    abort_infobound(c(
      "{.arg columns} must be a character vector with names among
       {.val {roles}}.",
      i = "For example, {.code c(unit = \"cluster_id\")}."
    ), call = call)
  }
  columns
}

#' Refuse a map of column names that matched nothing
#'
#' @param present Character vector: the tables' own names.
#' @inheritParams check_columns
#' @noRd
check_columns_found <- function(columns, present, call) {
  absent <- columns[!fold_name(columns) %in% fold_name(present)]
  if (length(absent) > 0) {
    abort_infobound(
      "{.arg columns} names {.val {absent}}, which no table has.",
      call = call
    )
  }
}

#' A plain data frame with the standard column names
#'
#' @param table Data frame.
#' @param columns Named character vector from `check_columns()`.
#' @param arg String: the table's name.
#' @param call Environment of the user's call.
#' @noRd
standard_table <- function(table, columns, arg, call) {
  size <- nrow(table)
  table <- as.list(table)
  role <- names(columns) %||% character()
  ignored <- fold_name(rlang::names2(table)) %in%
    fold_name(columns[role == "ignore"])
  table <- table[!ignored]
  joined <- role %in% intersect(role[duplicated(role)], c("unit", "trial"))
  for (name in unique(role[joined])) {
    table <- join_columns(table, name, columns[role == name])
  }
  columns <- columns[role != "ignore" & !joined]
  given <- rlang::names2(table)
  known <- match(fold_name(given), fold_name(c(columns, spike_columns)))
  names <- ifelse(is.na(known), given, c(names(columns), spike_columns)[known])
  if (anyDuplicated(names) || !all(nzchar(names))) {
    abort_infobound(c(
      "Each column of {.arg {arg}} needs a name of its own.",
      x = "{.val {names[duplicated(names) | names == '']}} {?is/are} repeated or
           empty."
    ), call = call)
  }
  plain <- vapply(table, function(v) is_plain_vector(v) && NCOL(v) == 1, NA)
  if (!all(plain)) {
    abort_infobound(c(
      "In {.arg {arg}}, {.val {names[!plain]}} must hold one value in each
       row: a number, flag or text.",
      i = "For lists of spike times, use {.fn as_spike_trials}."
    ), call = call)
  }
  values <- lapply(table, function(v) {
    in_one_form(unname(if (is.array(v)) c(v) else v))
  })
  list2DF(stats::setNames(values, names), size)
}

#' Make one column of ids from several, if the table has them all
#'
#' @param table List of columns.
#' @param name String: the new column's name.
#' @param parts Character vector: the names of its parts.
#' @noRd
join_columns <- function(table, name, parts) {
  found <- match(fold_name(parts), fold_name(names(table)))
  if (anyNA(found) || !all(vapply(table[found], is_plain_vector, NA))) {
    return(table)
  }
  ids <- join_ids(lapply(table[found], in_one_form))
  c(table[fold_name(names(table)) != name], stats::setNames(list(ids), name))
}

#' Refuse a table that lacks a column
#'
#' @param table Data frame.
#' @param name,arg Strings: the column's name and the table's.
#' @param call Environment of the user's call.
#' @noRd
require_column <- function(table, name, arg, call) {
  if (!name %in% names(table)) {
    abort_infobound(c(
      "{.arg {arg}} has no column {.field {name}}.",
      i = "Its columns are: {.val {first_few(names(table), 10)}}.",
      i = "If it has another name, pass {.code columns = c({name} = \"...\")}."
    ), call = call)
  }
}

#' Refuse missing identifiers in a column
#'
#' @inheritParams require_column
#' @noRd
check_id_column <- function(table, name, arg, call) {
  ids <- table[[name]]
  if (anyNA(ids) || is.character(ids) && !all(nzchar(ids))) {
    abort_infobound(c(
      "{.field {name}} is missing in row {which.max(is.na(ids) | ids == '')} of
       {.arg {arg}}.",
      i = "Fill it in or remove the row."
    ), call = call)
  }
}

#' Check a column of times, and return it as doubles
#'
#' @inheritParams require_column
#' @noRd
check_time_column <- function(table, name, arg, call) {
  times <- table[[name]]
  if (!is.numeric(times) && !all(is.na(times))) {
    abort_infobound(
      "{.field {name}} in {.arg {arg}} must be numbers, not {describe(times)}.",
      call = call
    )
  }
  times <- as.double(times)
  if (cpp_all_within(times, .Machine$double.xmax)) {
    return(times)
  }
  bad <- which.min(is.finite(times)) # nolint: object_usage_linter.
  abort_infobound(c(
    "{.field {name}} is {times[bad]} in row {bad} of {.arg {arg}}.",
    i = "Times must be finite: correct it or remove the row.",
    i = if (name == "time") "A trial with no spike needs no row here."
  ), call = call)
}

#' Check the table of spikes
#'
#' @param spikes,trials Data frames from `standard_table()`.
#' @param call Environment of the user's call.
#' @noRd
check_spike_table <- function(spikes, trials, call) {
  require_column(spikes, "time", "spikes", call)
  if (!"trial" %in% names(spikes) && !"onset" %in% names(trials)) {
    abort_infobound(c(
      "Nothing ties the spikes to the trials.",
      i = "Give {.arg spikes} a {.field trial} column or, for times on a session
           clock, give {.arg trials} an {.field onset} column.",
      i = "If either has another name, pass it in {.arg columns}."
    ), call = call)
  }
  if ("trial" %in% names(spikes)) {
    require_column(trials, "trial", "trials", call)
  }
  if ("unit" %in% names(trials)) {
    require_column(spikes, "unit", "spikes", call)
  }
  check_id_column(spikes, "unit", "spikes", call)
  check_id_column(spikes, "trial", "spikes", call)
  spikes$time <- check_time_column(spikes, "time", "spikes", call)
  spikes
}

#' Check the table of trials
#'
#' @param span Two numbers or `NULL`.
#' @inheritParams check_spike_table
#' @noRd
check_trial_table <- function(trials, span, call) {
  if (nrow(trials) == 0) {
    abort_infobound("{.arg trials} has no rows.", call = call)
  }
  check_id_column(trials, "unit", "trials", call)
  check_id_column(trials, "trial", "trials", call)
  for (name in intersect(c("onset", "t_start", "t_stop"), names(trials))) {
    trials[[name]] <- check_time_column(trials, name, "trials", call)
  }
  if (any(c("t_start", "t_stop") %in% names(trials))) {
    check_trial_spans(trials, span, call)
  }
  if ("unit" %in% names(trials)) {
    trials$unit <- id_text(trials$unit)
  }
  trials
}

#' Number the trials unless they have ids, and refuse ids that repeat
#'
#' @inheritParams check_spike_table
#' @noRd
check_trial_ids <- function(trials, call) {
  trials <- number_trials(trials)
  unit <- trials[["unit"]] %||% integer(nrow(trials))
  repeated <- which(data.table::rowid(unit, id_text(trials$trial)) > 1)
  if (length(repeated) > 0) {
    abort_infobound(c(
      "{.arg trials} has duplicate trial ids:
       {.val {first_few(unique(trials$trial[repeated]))}}.",
      x = "The first repeat is in row {repeated[1]}.",
      i = "Give each trial its own id, or add a {.field unit} or
           {.field session} column to both tables if units were recorded apart."
    ), call = call)
  }
  trials
}

#' Refuse a row of totals, or of units of measurement, among the trials
#'
#' Such a row says what it is, or has no spike and a word where the others have
#' numbers.
#'
#' @param fired Logical vector: does a spike name each row? `NULL` if spikes do
#'   not name their trials.
#' @inheritParams check_spike_table
#' @noRd
check_no_stray_row <- function(trials, fired, call) {
  ids <- id_text(trials$trial)
  last <- nrow(trials)
  words <- unlist(lapply(Filter(is.character, trials), function(values) {
    setdiff(values[last], values[-last])
  }))
  numbered <- grepl("[0-9]", ids)
  total <- seq_len(last) == last & any(is_total(words))
  total[!numbered] <- total[!numbered] | is_total(ids[!numbered])
  odd <- !numbered & mean(numbered) > 0.5 & !is.null(fired)
  # An average face is a stimulus, if spikes name its trial.
  odd[last] <- odd[last] || any(fold_name(words) %in% c("mean", "average"))
  stray <- which(total | odd & !(fired %||% FALSE))[1]
  if (!is.na(stray)) {
    abort_infobound(c(
      "Row {stray} of {.arg trials} does not look like a trial:
       {.val {first_few(vapply(trials[stray, , drop = FALSE], id_text, ''))}}.",
      i = "Remove rows of totals or of units. If it is a trial, number it like
           the others."
    ), call = call)
  }
}

#' Do these words mark a spreadsheet's row of totals?
#'
#' @param words Character vector.
#' @noRd
is_total <- function(words) {
  grepl("^((grand|sub)?totals?|sum):?$", fold_name(words))
}

#' Check the columns `t_start` and `t_stop`
#'
#' @inheritParams check_trial_table
#' @noRd
check_trial_spans <- function(trials, span, call) {
  require_column(trials, "t_start", "trials", call)
  require_column(trials, "t_stop", "trials", call)
  if (!is.null(span)) {
    abort_infobound(
      "Give {.arg span} or the columns {.field t_start} and {.field t_stop}, not
       both.",
      call = call
    )
  }
  backwards <- which(trials$t_stop <= trials$t_start)
  if (length(backwards) > 0) {
    abort_infobound(
      "{.field t_stop} is not after {.field t_start} in row {backwards[1]} of
       {.arg trials}.",
      call = call
    )
  }
}

#' The table of units
#'
#' @param units Vector, data frame or `NULL`, as for `spike_trials()`.
#' @inheritParams check_spike_table
#' @noRd
unit_table <- function(units, spikes, trials, call) {
  if (is.null(units)) {
    units <- if ("unit" %in% names(trials)) {
      unique(trials$unit)
    } else {
      levels(spikes$unit) %||% sorted_ids(spikes$unit)
    }
  }
  if (is.atomic(units)) {
    units <- list2DF(list(unit = units))
  }
  check_class(units, "data.frame", "a vector or a data frame", call = call)
  units <- standard_table(units, character(), "units", call)
  require_column(units, "unit", "units", call)
  check_id_column(units, "unit", "units", call)
  units$unit <- id_text(units$unit)
  if (nrow(units) == 0) {
    abort_infobound(c(
      "There are no spikes and no units.",
      i = "Name silent units in {.arg units}."
    ), call = call)
  }
  repeated <- unique(units$unit[duplicated(units$unit)])
  if (length(repeated) > 0) {
    abort_infobound(c(
      "There are duplicate unit ids: {.val {first_few(repeated)}}.",
      i = "Give each unit its own."
    ), call = call)
  }
  units[union("unit", names(units))]
}

#' The position of each row's unit among the units
#'
#' @param ids Atomic vector: a table's `unit` column.
#' @param units Character vector of all the units.
#' @inheritParams require_column
#' @noRd
match_units <- function(ids, units, arg, call) {
  index <- match_spike_ids(ids, units)
  if (anyNA(index)) {
    abort_infobound(c(
      "{.arg {arg}} has units that are not listed:
       {.val {first_few(unique(ids[is.na(index)]))}}.",
      i = "List them in {.arg units} or the {.field unit} column of
           {.arg trials}, or remove their rows."
    ), call = call)
  }
  index
}

#' As `match_ids()`, but millions of small integers are looked up, not hashed
#'
#' @param ids,known Atomic vectors.
#' @noRd
match_spike_ids <- function(ids, known) {
  plain <- is.integer(ids) && !is.object(ids) && length(ids) > 0
  ends <- if (plain) c(min(ids), max(ids)) else NA
  if (anyNA(ends) || ends[1] < 0 || ends[2] > length(ids) / 10) {
    return(match_ids(ids, known))
  }
  if (ends[1] == 0) {
    return(match_ids(0:ends[2], known)[ids + 1L])
  }
  match_ids(seq_len(ends[2]), known)[ids]
}

#' Each unit's rows of the trials table, `NULL` standing for all
#'
#' @param units Character vector of all the units.
#' @inheritParams check_spike_table
#' @noRd
trial_rows_by_unit <- function(trials, units, call) {
  if (!"unit" %in% names(trials)) {
    return(vector("list", length(units)))
  }
  index <- match_units(trials$unit, units, "trials", call)
  rows <- split_by_index(index, length(units))
  if (any(lengths(rows) == 0)) {
    abort_infobound(c(
      "Some units have no row in {.arg trials}:
       {.val {first_few(units[lengths(rows) == 0])}}.",
      i = "Add their trials or remove them from {.arg units}."
    ), call = call)
  }
  rows
}
