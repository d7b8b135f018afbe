# A clock is a list of vectors over the rows. The first that it has of `time`,
# `onset` and `trial` gives the order of the trials, and the others break ties.
# `session` and `stratum` tell apart rows whose clocks may start again.
clock_names <- c("time", "onset", "trial")

#' The clock of a recording
#'
#' @param x A checked recording.
#' @param analysed Character vector: columns that have no role, because the
#'   information is about them.
#' @noRd
recording_clock <- function(x, analysed = NULL) {
  clock <- clock_columns(x$trials, analysed)
  if (isTRUE(x$timing$numbered)) clock$trial <- NULL
  clock
}

#' The clock of vectors, or of a formula's data
#'
#' @param time The user's `time`.
#' @param given List from `parts_of_input()`, or `NULL`.
#' @param call Environment of the user's call.
#' @noRd
data_clock <- function(time, given, call) {
  if (!is.null(time)) {
    if (!is_clock(time)) {
      abort_argument(time, "numbers that order the trials", "time", call)
    }
    return(list(time = as.double(time)))
  }
  data <- given$data
  if (!is.data.frame(data) || nrow(data) != NROW(given$parts$response[[1]])) {
    return(list())
  }
  analysed <- lapply(given$terms[c("response", "stimulus")], all.vars)
  # Each session, or each level of a condition, may have a clock of its own.
  strata <- Filter(\(part) !is.double(part) || is_labelling(part), Filter(
    \(part) is.atomic(part) && length(part) == nrow(data), given$parts$condition
  ))
  clock <- without_repeats(clock_columns(data, unlist(analysed)), strata)
  if (!is.null(clock$trial) && !keeps_apart(clock)) clock$onset <- NULL
  clock
}

#' A clock without the columns whose values repeat within sessions and strata
#'
#' @param strata List of vectors over the rows.
#' @inheritParams keeps_apart
#' @noRd
without_repeats <- function(clock, strata) {
  for (name in intersect(c("onset", "trial"), names(clock))) {
    known <- !is.na(clock[[name]])
    if (anyDuplicated(clock[[name]][known]) == 0) next
    repeats <- function(keys) {
      keys <- c(clock[names(clock) %in% c(name, "session")], keys)
      anyDuplicated(row_codes(lapply(keys, `[`, known))) > 0
    }
    if (repeats(strata)) {
      clock[[name]] <- NULL
    } else if (repeats(list())) {
      clock$stratum <- row_codes(strata)
    }
  }
  clock
}

#' Are onsets further apart than random times would be?
#'
#' Trials take time, so their onsets on a session's clock never crowd together.
#' Onsets that are times within the trials do.
#'
#' @param clock A clock.
#' @noRd
keeps_apart <- function(clock) {
  if (is.null(clock$onset)) {
    return(FALSE)
  }
  keys <- clock[names(clock) %in% c("session", "stratum")]
  group <- row_codes(c(list(integer(length(clock$onset))), keys))
  gaps <- unlist(lapply(split(as.double(clock$onset), group), function(own) {
    diff(sort(own))
  }))
  # A random gap passes k times the median with a chance of 2^-k.
  length(gaps) > 0 &&
    length(gaps) * min(gaps) > -log2(false_alarm) * stats::median(gaps)
}

#' A clock without the columns that lack some trials, if another has them all
#'
#' @param missing Logical vector over the rows: those left out already.
#' @inheritParams keeps_apart
#' @noRd
complete_clock <- function(clock, missing) {
  times <- intersect(clock_names, names(clock))
  lacking <- times[vapply(clock[times], \(own) anyNA(own[!missing]), NA)]
  if (length(lacking) == length(times)) lacking <- lacking[-1]
  clock[!names(clock) %in% lacking]
}

#' Warn if the rows hold an order that ties in `time` throw away
#'
#' @param design A design, so far.
#' @param time Numeric vector over the rows.
#' @noRd
warn_if_ties_hide_runs <- function(design, time) {
  rows <- which(!design$missing)
  rows <- rows[order(time[rows])]
  tie <- row_codes(list(time[rows]))
  cell <- row_codes(list(tie, shuffled_cells(design)[rows]))
  by_chance <- sum((tabulate(cell)[cell] - 1) / tabulate(tie)[tie])
  repeats <- length(cell) - count_runs(cell)
  pairs <- length(tie) - max(tie)
  chance <- stats::pbinom(repeats - 1, pairs, by_chance / max(pairs, 1), FALSE)
  if (chance < false_alarm) {
    warn_infobound(c(
      "Trials with the same {.arg time} were taken in random order, but their
       rows come in runs of a stimulus.",
      i = "If they were recorded so, drift can pass for information. Give each
           trial its own {.arg time}."
    ))
  }
}

#' The columns of a table that could order its trials
#'
#' @param table Data frame.
#' @inheritParams recording_clock
#' @noRd
clock_columns <- function(table, analysed) {
  roles <- c("onset", "trial", "session")
  found <- match(roles, fold_name(names(table)))
  found[names(table)[found] %in% analysed] <- NA
  columns <- `names<-`(.subset(table, found), roles)[!is.na(found)]
  usable <- vapply(columns, \(own) is_clock(own) && !all(is.na(own)), NA) |
    names(columns) == "session" & vapply(columns, is_plain_vector, NA)
  columns[usable]
}

#' Could these values be times?
#'
#' @param values Any object.
#' @noRd
is_clock <- function(values) {
  timed <- inherits(values, c("difftime", "Date", "POSIXct"))
  (is.numeric(values) || timed) && NCOL(values) == 1
}

#' What gives the order of the trials
#'
#' @param clock A clock.
#' @noRd
clock_name <- function(clock) {
  c(intersect(clock_names, names(clock)), "rows")[1]
}

#' Number the real trials in order of time
#'
#' @param clock A clock.
#' @param real Integer vector over the rows, equal where they are one trial.
#' @param columns List of vectors over the rows: all else that is known of them.
#' @noRd
places_in_time <- function(clock, real, columns = list()) {
  keys <- lapply(clock[intersect(clock_names, names(clock))], as.double)
  if (length(keys) == 0) {
    return(match(real, unique(real)))
  }
  if (!is.null(clock$time) && anyDuplicated(keys$time) > 0) {
    # Neither the rows' order nor their labels may break a tie.
    keys$tie[order(row_codes(c(keys, columns)))] <-
      cpp_uniforms(length(real), 0)
  }
  keys <- c(clock["stratum"], list(session_order(clock, keys[[1]])), keys)
  sorted <- do.call(order, c(unname(Filter(length, keys)), method = "radix"))
  match(real, unique(real[sorted]))
}

#' The order of the sessions by row, or `NULL` if they share one clock
#'
#' @param times Numeric vector over the rows.
#' @inheritParams places_in_time
#' @noRd
session_order <- function(clock, times) {
  if (is.null(clock$session)) {
    return(NULL)
  }
  session <- row_codes(list(clock$session))
  if (count_runs(session[order(times, session)]) == max(session)) {
    return(NULL)
  }
  first <- tapply(as.double(clock$trial %||% session), session, min)
  rank(first, ties.method = "first")[session]
}

#' The number of runs of equal values
#'
#' @param codes Integer vector.
#' @noRd
count_runs <- function(codes) {
  sum(codes[-1] != codes[-length(codes)]) + (length(codes) > 0)
}

#' Number each label's runs
#'
#' @param y Factor or integer vector from 1, in order of time.
#' @return A list by trial: `y`, its run's `number`, and `of` how many.
#' @noRd
number_runs <- function(y) {
  runs <- rle(as.integer(y))
  list(
    y = y, number = rep(data.table::rowid(runs$values), runs$lengths),
    of = tabulate(runs$values)[y]
  )
}

#' Does each stimulus, or each value of one of its parts, lie in a single run?
#'
#' @param design A design, so far.
#' @param rows Integer vector, in order of time.
#' @noRd
lies_in_single_runs <- function(design, rows) {
  stratum <- 0L
  if (!is.null(design$columns$condition)) {
    rows <- rows[order(design$columns$condition[rows])]
    stratum <- as.integer(design$columns$condition)[rows]
  }
  any(vapply(design$stimulus_parts, function(part) {
    if (!is.factor(part)) {
      return(is_monotone(part[rows], stratum))
    }
    cell <- as.double(stratum) * nlevels(part) + as.integer(part)[rows]
    runs <- count_runs(cell)
    runs > count_runs(stratum) && runs == length(unique(cell))
  }, NA))
}

#' Do some values vary, and only rise or only fall within their strata?
#'
#' @param values Numeric vector.
#' @param stratum Integer vector in which equal values lie together, or one
#'   number.
#' @noRd
is_monotone <- function(values, stratum = 0L) {
  n <- length(values)
  same <- if (length(stratum) > 1) stratum[-1] == stratum[-n] else TRUE
  xor(any(same & values[-1] > values[-n]), any(same & values[-1] < values[-n]))
}

#' Were the rows sorted by a response, so that their order cannot be time?
#'
#' @param design A design with no clock, so far.
#' @noRd
is_sorted_by_response <- function(design) {
  rows <- design$rows[[1]]
  responses <- design$columns[grep("^response", names(design$columns))]
  stimulus <- design$columns$stimulus
  # They may have been sorted by stimulus first.
  run <- if (design$one_run[1] && is.factor(stimulus)) {
    as.integer(stimulus)[rows]
  } else {
    0L
  }
  any(vapply(Filter(is.numeric, responses), function(values) {
    values <- values[rows]
    # A few spikes can fall in order by chance.
    is_monotone(values, run) && log(false_alarm) > sum(
      lfactorial(tabulate(row_codes(list(values, run + 0L * rows)))),
      -lfactorial(tabulate(run + 1L + 0L * rows))
    )
  }, NA))
}
