#' A recording from a list of rasters, one for each unit
#'
#' @param bin_width,start Numbers, in ticks of `clock`.
#' @inheritParams listed_units
#' @inheritParams build_spike_trials
#' @noRd
from_rasters <- function(x, trials, bin_width, start, clock, units, call) {
  bin_width <- check_number(bin_width, 1e-8 * clock$per_second, call = call)
  start <- check_number(start, call = call)
  table <- listed_units(x, units, trials, call)
  units <- table$unit
  if (any(c("t_start", "t_stop") %in% names(trials))) {
    abort_infobound(c(
      "A raster sets its own span, so {.arg trials} may not have
       {.field t_start} or {.field t_stop}.",
      i = "Put {.code NA} in the bins that were not recorded."
    ), call = call)
  }
  filled <- Map(filled_bins, x, units, list(call))
  total <- sum(vapply(filled, function(own) sum(own$count), 0))
  if (total > 5e7) {
    abort_infobound(
      "The rasters hold {format_count(total)} spikes; the limit is 50 million.",
      call = call
    )
  }
  listed <- listed_trial_rows(
    vapply(x, nrow, 0L), lapply(x, rownames), units, trials,
    "A raster has trials in rows; `t()` transposes it.", call
  )
  trials <- listed$trials
  spikes <- data.table::rbindlist(Map(function(own, rows) {
    place <- rep(own$place, own$count) - 1L
    list(
      trial = trials$trial[rows[place %% length(rows) + 1L]],
      time = start + (place %/% length(rows) + 0.5) * bin_width
    )
  }, unname(filled), listed$rows), idcol = "unit")
  spikes <- as.list(spikes)
  spikes$unit <- structure(spikes$unit, levels = units, class = "factor")

  edges <- Map(recorded_bins, x, units, list(call))
  rows <- unlist(listed$rows)
  if (!"unit" %in% names(trials) && length(unique(edges)) > 1) {
    # Units that differ in what was recorded each need their own rows.
    trials <- trials[rows, , drop = FALSE]
    trials$unit <- rep(units, lengths(listed$rows))
    rows <- seq_along(rows)
    if (!has_session(trials)) {
      table <- in_one_session(table)
    }
  }
  edges <- start + bin_width * do.call(rbind, edges)
  edges <- edges[match(seq_len(nrow(trials)), rows), , drop = FALSE]
  trials$t_start <- edges[, 1]
  trials$t_stop <- edges[, 2]
  build_spike_trials(
    list2DF(spikes), trials[!is.na(trials$t_start), , drop = FALSE],
    NULL, clock, table, call
  )
}

#' The rasters of an array of trials by bins by units
#'
#' @param x Array.
#' @inheritParams listed_units
#' @noRd
array_rasters <- function(x, trials, units, call) {
  # Units that were recorded apart each have their own rows of the trials.
  unit <- trials[["unit"]]
  n_trials <- if (is.null(unit)) nrow(trials) else sum(unit == unit[1])
  sizes <- c(n_trials %||% NA, NA, if (is.null(units)) NA else NROW(units))
  orders <- list(1:3, c(1, 3, 2), c(2, 1, 3), c(2, 3, 1), c(3, 1, 2), 3:1)
  fits <- vapply(orders, \(k) all(dim(x)[k] == sizes, na.rm = TRUE), NA)
  if (!fits[1] && any(fits)) {
    abort_infobound(c(
      "{.arg x} must be trials by bins by units, but its size,
       {paste(dim(x), collapse = ' by ')}, fits {.arg trials} and {.arg units}
       only in another order.",
      i = "Pass {.or {.code {paste0('aperm(x, ', orders[fits], ')')}}}."
    ), call = call)
  }
  asplit(x, 3)
}

#' A raster for each unit, from a list that may have a matrix for each trial
#'
#' @param x List.
#' @inheritParams listed_units
#' @noRd
rasters_by_unit <- function(x, trials, units, call) {
  if (!all(vapply(x, is.matrix, NA)) || "unit" %in% names(trials)) {
    return(x)
  }
  dims <- vapply(x, dim, integer(2))
  n_units <- if (!is.null(units)) NROW(units)
  of_units <- all(dims[1, ] == nrow(trials), length(x) == n_units)
  # Which of the dimensions could be the units?
  steady <- apply(dims, 1, \(sizes) all(sizes == (n_units %||% sizes[1])))
  of_trials <- all(length(x) == nrow(trials), any(steady))
  if (all(of_units, of_trials, length(x) > 1, !is.null(trials))) {
    inform_reader(paste(
      "Each matrix was read as one unit's trials. If it is one trial's units,",
      "pass an array of trials by bins by units."
    ))
  }
  if (of_units || !of_trials) {
    return(x)
  }
  trial_rasters(if (steady[1]) x else lapply(x, t), call)
}

#' A raster for each unit, from a matrix of units by bins for each trial
#'
#' @inheritParams rasters_by_unit
#' @noRd
trial_rasters <- function(x, call) {
  if (length(unique(lapply(x, rownames))) > 1) {
    abort_infobound(
      "Each trial's matrix must have the same units, in the same order.",
      call = call
    )
  }
  bins <- max(vapply(x, ncol, 0L))
  inform_reader(paste0(
    "Each matrix was read as one trial of ", count_of(nrow(x[[1]]), "unit"),
    ", with up to ", count_of(bins, "bin"), "."
  ))
  whole <- array(
    NA, c(length(x), bins, nrow(x[[1]])), list(names(x), NULL, rownames(x[[1]]))
  )
  for (k in seq_along(x)) {
    whole[k, seq_len(ncol(x[[k]])), ] <- t(x[[k]])
  }
  asplit(whole, 3)
}

#' Check a raster, and return the `place` and `count` of each bin with spikes
#'
#' @param raster Any object.
#' @param unit String: the unit's name.
#' @param call Environment of the user's call.
#' @noRd
filled_bins <- function(raster, unit, call) {
  numbers <- is.numeric(raster) || is.logical(raster)
  if (!is.matrix(raster) || !numbers || length(raster) == 0) {
    abort_argument(raster, "a numeric matrix for each unit", "x", call)
  }
  place <- which(raster != 0L, useNames = FALSE)
  count <- as.double(raster[place])
  bad <- place[count < 0 | count != round(count) | is.infinite(count)][1]
  if (!is.na(bad)) {
    abort_infobound(c(
      "A raster holds counts of spikes, but that of unit {.val {unit}} has
       {raster[bad]} in row {(bad - 1) %% nrow(raster) + 1}.",
      i = "Pass spike times as a list, with a vector for each trial.",
      i = "Rates, fluorescence and voltages are traces and not spikes: pass
           them to {.fn signal_trials}."
    ), call = call)
  }
  list(place = place, count = count)
}

#' How many bins lie before the start, and the end, of each row's recorded part
#'
#' @inheritParams filled_bins
#' @return A matrix of two columns, `NA` for a row that was not recorded.
#' @noRd
recorded_bins <- function(raster, unit, call) {
  if (!anyNA(raster)) {
    return(cbind(numeric(nrow(raster)), ncol(raster)))
  }
  known <- unname(!is.na(raster))
  edges <- cbind(max.col(known, "first") - 1, max.col(known, "last"))
  edges[rowSums(known) == 0, ] <- NA
  broken <- which(edges[, 2] - edges[, 1] != rowSums(known))
  if (length(broken) > 0) {
    abort_infobound(c(
      "Row {broken[1]} of the raster of unit {.val {unit}} has {.code NA}
       between recorded bins.",
      i = "Only the start or the end of a trial can be unrecorded."
    ), call = call)
  }
  edges
}
