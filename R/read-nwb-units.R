#' Read the units of an open NWB file, with their spikes
#'
#' @param file An `H5File`.
#' @param call Environment of the user's call.
#' @inheritParams read_nwb
#' @return A list: the data frames `units` and `spikes`; `observed`, a matrix of
#'   intervals for each unit, or `NULL`; the flag `single` for spike times in
#'   single precision; the clock's `restarts`; and `notes`. Times are as the
#'   file has them.
#' @noRd
read_nwb_units <- function(file, units_table, unit_name, invalid_times, call) {
  found <- hdf5_find(
    file, c("units", "processing", "analysis", "acquisition"),
    function(names) all(c("id", "spike_times") %in% names)
  )
  main <- if (is.null(units_table) && "units" %in% found) "units"
  name <- choose_nwb_object(
    found, units_table %||% main, "units table with spike times", "units_table",
    call
  )
  read <- read_nwb_table(file, name, c("spike_times", "obs_intervals"))
  named <- name_nwb_units(with_electrodes(read$table, file), unit_name, call)
  units <- named$units
  spikes <- read_nwb_ragged(file, name, "spike_times", nrow(units), 1, call)
  others <- if (!is.null(main) && length(found) > 1) {
    inform_reader(paste0(
      "Read the main units table; `units_table` can choose ",
      toString(setdiff(found, main)), "."
    ))
  }
  list(
    units = units,
    spikes = list2DF(list(
      unit = rep.int(factor(units$unit, units$unit), spikes$sizes),
      time = spikes$values
    )),
    restarts = clock_restarts(Map(function(before, size) {
      spikes$values[before + seq_len(size)]
    }, cumsum(spikes$sizes) - spikes$sizes, spikes$sizes), units$unit),
    observed = read_nwb_observed(file, name, units, invalid_times, call),
    single = length(single_precision(file, name, "spike_times")) > 0,
    notes = c(others, named$notes, describe_skipped(read$skipped, "units"))
  )
}

#' A note that names the columns that were not read, if there are any
#'
#' @param skipped Character vector.
#' @param table String: `"units"` or `"trials"`.
#' @noRd
describe_skipped <- function(skipped, table) {
  if (length(skipped) > 0) {
    paste0("Columns of the ", table, " not read: ", toString(skipped), ".")
  }
}

#' Name the units by the first column that tells them apart, or else by row
#'
#' @param table Data frame.
#' @inheritParams read_nwb_units
#' @return A list of `units` and `notes`.
#' @noRd
name_nwb_units <- function(table, unit_name, call) {
  names <- if (is.null(unit_name)) {
    Find(
      function(ids) !anyDuplicated(ids) && !any(ids %in% c(NA, "")),
      table[intersect(c("unit_name", "id"), names(table))]
    )
  } else {
    table[[nwb_column(table, unit_name, "unit_name", call)]]
  }
  notes <- if (is.null(names)) {
    inform_reader("The file's unit ids repeat, so units are named by row.")
  }
  table <- claim_column(table, "unit", names %||% seq_len(nrow(table)))
  list(units = unit_table(table, NULL, NULL, call), notes = notes)
}

#' Add each unit's electrode group, if only its peak channel's id is given
#'
#' The Allen Institute's files link units to their probes in this way.
#'
#' @inheritParams name_nwb_units
#' @inheritParams read_nwb_units
#' @noRd
with_electrodes <- function(table, file) {
  name <- "general/extracellular_ephys/electrodes"
  if ("peak_channel_id" %in% names(table) && "id" %in% hdf5_names(file, name)) {
    electrodes <- read_nwb_table(file, name)$table
    row <- match(table$peak_channel_id, electrodes$id)
    wanted <- c("group", "group_name", "probe_id", "location")
    for (column in intersect(wanted, names(electrodes))) {
      table[[paste0("electrode_", column)]] <- electrodes[[column]][row]
    }
  }
  table
}

#' Read when each unit was observed, and its time was valid
#'
#' @param name String: the path of the units table.
#' @param units Data frame.
#' @inheritParams read_nwb_units
#' @noRd
read_nwb_observed <- function(file, name, units, invalid_times, call) {
  n <- nrow(units)
  invalid <- read_nwb_invalid(file, units, invalid_times, call)
  observed <- if ("obs_intervals" %in% hdf5_names(file, name)) {
    read <- read_nwb_ragged(file, name, "obs_intervals", n, 2, call)
    intervals <- matrix(read$values, ncol = 2, byrow = TRUE)
    lapply(split_by_index(rep(seq_len(n), read$sizes), n), function(rows) {
      intervals[rows, , drop = FALSE]
    })
  }
  if (!is.null(observed) || !is.null(invalid)) {
    Map(
      valid_intervals, observed %||% rep(list(cbind(-Inf, Inf)), n),
      invalid %||% list(NULL)
    )
  }
}

#' Each unit's matrix of invalid intervals, or `NULL` if the file has none
#'
#' @inheritParams read_nwb_observed
#' @inheritParams read_nwb_units
#' @noRd
read_nwb_invalid <- function(file, units, invalid_times, call) {
  name <- "intervals/invalid_times"
  if (invalid_times == "none" || is.null(hdf5_names(file, name))) {
    return()
  }
  table <- read_nwb_table(file, name)$table
  ends <- c("start_time", "stop_time")
  intervals <- do.call(cbind, lapply(ends, function(end) {
    require_column(table, end, "invalid_times", call)
    check_time_column(table, end, "invalid_times", call)
  }))
  words <- "probe|shank|device|electrodes?group|^groupname$"
  placed <- grepl(words, fold_name(names(units)))
  places <- do.call(cbind, lapply(units[placed], id_text))
  probes <- c(places, hdf5_names(file, "general/extracellular_ephys"))
  tags <- strsplit(as.character(table[["tags"]] %||% character()), ", ")
  applies <- matrix(TRUE, nrow(units), nrow(intervals))
  for (k in if (invalid_times == "tagged" && any(placed)) seq_along(tags)) {
    named <- intersect(fold_name(stats::na.omit(tags[[k]])), fold_name(probes))
    if (length(named) > 0) {
      own <- array(fold_name(places) %in% named, dim(places))
      applies[, k] <- rowSums(own) > 0 | rowSums(!is.na(places)) == 0
    }
  }
  lapply(seq_len(nrow(units)), function(unit) {
    intervals[applies[unit, ], , drop = FALSE]
  })
}
