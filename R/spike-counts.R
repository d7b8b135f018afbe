#' Spike counts or first-spike latencies in a window
#'
#' Counts each unit's spikes in one window of time, in every trial. It can give
#' the time of the first spike instead. The result is a plain table, which you
#' can pass to [bbmi()] or use with any other R function.
#'
#' A spike exactly at the start of the window is counted, and one exactly at its
#' end is not. A trial in which a unit did not fire has a count of 0. A trial in
#' which the unit was not recorded through the whole window is left out. It is
#' an error if no trial covers the window. The result may have up to 50 million
#' rows.
#'
#' @param x A [spike_trials] object.
#' @param window Two numbers: the window's start and end, in seconds from the
#'   onset.
#' @param response String: `"count"` or `"latency"`. The latency is the time of
#'   the first spike in the window, in seconds from the onset. If there is no
#'   spike it is `Inf`, which ranks after every other latency.
#' @param format String: `"long"` for a data frame, or `"matrix"`.
#' @param stimulus The labels that you will analyse, given as in [bbmi_scan()],
#'   or `NULL`. This matters only if a long silence was marked as not recorded.
#'   If these labels explain the silence, it counts as zero spikes, even where
#'   each label comes in a single block of trials. See "Dropouts" in
#'   [spike_trials()].
#' @return By default, a data frame with a row for each unit and trial. Its
#'   columns are `unit`, `trial`, the labels, any `onset`, the columns of
#'   `x$units`, and `count` or `latency`. A column of `x$units` whose name is
#'   already taken gets the prefix `unit_`.
#'
#'   With `format = "matrix"`, a matrix with a row for each trial and a
#'   column for each unit. It has `NA` where a unit was not recorded, so units
#'   that were recorded apart have separate rows. Its attribute `trials` is a
#'   data frame of each row's labels and any onset.
#' @examples
#' counts <- spike_counts(it_cortex, c(0.1, 0.35))
#' head(counts)
#' with(counts, tapply(count, list(unit, stimulus), mean))
#'
#' head(spike_counts(it_cortex, c(0.05, 0.35), response = "latency"))
#' head(spike_counts(it_cortex, c(0.1, 0.35), format = "matrix"))
#' @export
spike_counts <- function(x, window, response = c("count", "latency"),
                         format = c("long", "matrix"), stimulus = NULL) {
  x <- check_spike_trials(x)
  analysed <- parts_of_trials(
    x, rlang::enquo(stimulus), TRUE, "stimulus", environment()
  )
  x <- decide_silence(x, attr(analysed, "columns"))
  edges <- spike_window(x, window)
  response <- check_choice(response)
  format <- check_choice(format)
  tabulate_responses(x, edges, response, format)
}

#' Every unit's response in one window, as a data frame or a matrix
#'
#' @param x A checked recording.
#' @param edges List from `spike_window()`.
#' @param response String: the response, and the name of its column.
#' @param call Environment of the user's call.
#' @inheritParams spike_counts
#' @noRd
tabulate_responses <- function(x, edges, response, format,
                               call = caller_env()) {
  labels <- c(label_names(x$trials), intersect("onset", names(x$trials)))
  if (response %in% labels && format == "long") {
    abort_infobound(c(
      "The trials already have a label called {.val {response}}.",
      i = "Rename that column of {.code x$trials}."
    ), call = call)
  }
  check_response_size(x, call = call)
  shown <- list(count = as.integer, latency = from_ns, value = identity)
  parts <- Map(function(index, rows) {
    values <- c(unit_responses(x, index, rows, edges, response_rule(response)))
    known <- !is.na(values)
    list(rows = rows[known], values = shown[[response]](values[known]))
  }, seq_len(nrow(x$units)), unit_rows(x))
  rows <- lapply(parts, `[[`, "rows")
  unit <- rep.int(seq_along(rows), lengths(rows))
  values <- unlist(lapply(parts, `[[`, "values"))
  if (format == "matrix") {
    return(response_table(x, unit, unlist(rows), values, call))
  }
  own <- x$units[-1]
  if (has_session(x$trials)) {
    own <- own[fold_name(names(own)) != "session"]
  }
  taken <- names(own) %in% c("trial", labels, response)
  names(own)[taken] <- paste0("unit_", names(own)[taken])
  list2DF(c(
    list(unit = x$units$unit[unit]),
    lapply(x$trials[c("trial", labels)], `[`, unlist(rows)),
    lapply(own, `[`, unit), stats::setNames(list(values), response)
  ))
}

#' Responses as a matrix of trials by units
#'
#' @param x A checked `spike_trials` object.
#' @param unit,row,values Vectors: each response's unit, row of `x$trials` and
#'   value.
#' @param call Environment of the user's call.
#' @noRd
response_table <- function(x, unit, row, values, call = caller_env()) {
  real <- real_trials(x)
  first <- which(!duplicated(real))
  check_response_size(x, as.double(length(first)) * nrow(x$units), call)
  kept <- setdiff(names(x$trials), c("unit", "t_start", "t_stop"))
  trials <- x$trials[first, kept, drop = FALSE]
  row.names(trials) <- NULL
  table <- matrix(
    values[NA_integer_], length(first), nrow(x$units),
    dimnames = list(trial = id_text(trials$trial), unit = x$units$unit)
  )
  table[cbind(match(real[row], real[first]), unit)] <- values
  structure(table, trials = trials)
}

#' The number of trials of each unit
#'
#' @param x A checked `spike_trials` object.
#' @noRd
trials_per_unit <- function(x) {
  lengths(unit_rows(x))
}

#' Refuse a table of responses that would be too large
#'
#' @param x A checked `spike_trials` object.
#' @param size Number of responses.
#' @param call Environment of the user's call.
#' @noRd
check_response_size <- function(x, size = sum(as.double(trials_per_unit(x))),
                                call = caller_env()) {
  if (size > 5e7) {
    abort_infobound(c(
      "There are {format_count(size)} pairs of unit and trial; the limit is 50
       million.",
      i = "Take some units at a time, as in {.code x[1:100]}."
    ), call = call)
  }
}
