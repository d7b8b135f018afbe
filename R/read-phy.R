#' Read a Phy, Kilosort or ALF folder
#'
#' Makes a recording from the folder that a spike sorter wrote. Each of the
#' sorter's clusters becomes a unit, and its spikes are cut into trials at the
#' onsets that you give. By default, clusters that are labelled as noise are
#' left out, and a message says how many.
#'
#' @section Phy and Kilosort:
#' The spikes' times come from `spike_times.npy`. Their clusters come from
#' `spike_clusters.npy` or, if nobody has curated the sorting, from
#' `spike_templates.npy`. The sampling rate comes from `params.py`, which is
#' read as text and never run.
#'
#' Two spikes with the same cluster and time are an artefact of sorting. Only
#' one is kept, and `print()` says how many copies were dropped.
#'
#' @section What is known of each cluster:
#' Each table in the folder, such as `cluster_group.tsv`, adds its columns to
#' `x$units`, with their names in lower case. The column `group` has the label
#' that the curator gave. Where there is none it has Kilosort's label, or else
#' `"unsorted"`. If the folder has both kinds of label, they are also given
#' apart, as `curated` and `kslabel`. A cluster that is listed but has no
#' spikes, as happens after merging, does not become a unit.
#'
#' @section ALF:
#' ALF is the International Brain Laboratory's way of naming files. Times come
#' from `spikes.times.npy`, in seconds, and clusters from `spikes.clusters.npy`.
#' The clusters' `channels`, `depths` and `amps` become columns of `x$units`.
#' File names may have a prefix or extra parts, as in
#' `_phy_spikes.times.9198edcd.npy`.
#'
#' A *revision* is a subfolder of newer files, with a name such as
#' `#2024-05-06#`. Each file is taken from the newest revision that has it. But
#' columns that describe the clusters are left out if they are older than the
#' clusters themselves, whose numbers may have changed.
#'
#' @param dir Path of the folder.
#' @param trials A data frame, or the path of a delimited file, with a row for
#'   each trial: its `onset` on the recording's clock, its labels, and anything
#'   else that [spike_trials()] takes.
#' @param groups The labels of the clusters to keep, such as `"good"`. By
#'   default, all but `"noise"`.
#' @param time_unit The unit of the times in `trials`: `"s"`, `"ms"`, `"us"` or
#'   `"samples"`. `NULL` means seconds, but refuses onsets that look like
#'   something else.
#' @param sample_rate Samples per second, instead of the rate in `params.py`.
#' @param revision String: the newest ALF revision to read, such as
#'   `"2024-05-06"`, or `""` for the files outside any revision.
#' @param timescale String: the clock of ALF times that are not on the
#'   session's, such as `"ephysClock"` for `spikes.times_ephysClock.npy`. The
#'   onsets must be on that clock too.
#' @inheritParams spike_trials
#' @return A [spike_trials] object. Units are named by their cluster id, or by
#'   `si_unit_id` if SpikeInterface exported them and all still have one.
#' @examples
#' # A small folder, as a sorter would write it
#' folder <- tempfile()
#' dir.create(folder)
#' save_npy <- function(values, name) {
#'   header <- sprintf(
#'     "{'descr': '<i4', 'fortran_order': False, 'shape': (%d,)}",
#'     length(values)
#'   )
#'   writeBin(c(
#'     as.raw(0x93), charToRaw("NUMPY"), as.raw(c(1, 0, 118, 0)),
#'     charToRaw(sprintf("%-117s\n", header)),
#'     writeBin(as.integer(values), raw(), endian = "little")
#'   ), file.path(folder, name))
#' }
#' save_npy(c(33000, 36000, 61528, 64000), "spike_times.npy")
#' save_npy(c(0, 7, 0, 0), "spike_clusters.npy")
#' writeLines("sample_rate = 30000.", file.path(folder, "params.py"))
#' writeLines(
#'   c("cluster_id\tgroup", "0\tgood", "7\tnoise"),
#'   file.path(folder, "cluster_group.tsv")
#' )
#'
#' trials <- data.frame(onset = c(1, 2), stimulus = c("face", "car"))
#' read_phy(folder, trials, span = c(-0.2, 0.5))
#' @export
read_phy <- function(dir, trials, span = NULL, groups = NULL, time_unit = NULL,
                     sample_rate = NULL, columns = NULL, keep_silence = FALSE,
                     revision = NULL, timescale = NULL) {
  call <- environment()
  if (!dir.exists(check_string(dir))) {
    abort_infobound("{.arg dir} must be a folder; {.val {dir}} is not.")
  }
  in_samples <- identical(time_unit, "samples")
  rate <- if (in_samples) phy_rate(dir, sample_rate, call)
  clock <- spike_clock(time_unit, rate, keep_silence, call)
  columns <- check_columns(columns, call)
  trials <- as_trial_table(trials, clock, call, list(columns = columns))
  check_class(trials, "data.frame", "a data frame or the path of a file")
  check_columns_found(columns, names(trials), call)
  trials <- standard_table(trials, columns, "trials", call)
  if (is.null(trial_limits(trials, clock)$start)) {
    require_column(trials, "onset", "trials", call)
  }
  read <- read_phy_units(dir, groups, sample_rate, revision, timescale, call)
  onsets <- trials[["onset"]]
  onsets <- if (is.numeric(onsets)) onsets * read$rate / clock$per_second
  check_clock_runs_on(read$restarts, onsets, call)
  read$spikes$time <- read$spikes$time / (read$rate / clock$per_second)
  build_spike_trials(
    read$spikes, trials, span, clock, read$units, call,
    notes = read$notes
  )
}

#' The sampling rate that the user gave, or else that of the folder
#'
#' @inheritParams read_phy_units
#' @noRd
phy_rate <- function(dir, sample_rate, call) {
  check_number(sample_rate, 1e-3, 1e12, null_ok = TRUE, call = call) %||%
    read_phy_rate(file.path(dir, "params.py"), call)
}

#' Read the clusters of a folder, with their spikes
#'
#' @param call Environment of the user's call.
#' @inheritParams read_phy
#' @return A list: the data frames `units` and `spikes`, the `rate` of the
#'   spikes' clock in ticks per second, its `restarts`, and `notes`.
#' @noRd
read_phy_units <- function(dir, groups, sample_rate, revision, timescale,
                           call) {
  files <- sorting_files(dir, revision, timescale, call)
  in_samples <- basename(files$times) == "spike_times.npy"
  rate <- if (in_samples) phy_rate(dir, sample_rate, call) else 1
  time <- read_phy_vector(files$times, in_samples, call)
  cluster <- read_phy_vector(files$clusters, TRUE, call)
  if (length(time) != length(cluster) || length(time) == 0) {
    abort_infobound(c(
      "{.file {dir}} has {length(time)} spike time{?s}, and clusters for
       {length(cluster)}.",
      i = "Both files must come from one sorting that found spikes."
    ), call = call)
  }
  # Integers are looked up, which is far quicker than hashing doubles.
  if (cpp_all_within(cluster, .Machine$integer.max)) {
    cluster <- as.integer(cluster)
  }
  ids <- sorted_ids(cluster)
  units <- read_phy_clusters(files, as.double(ids), call)
  keep <- choose_phy_groups(units$group, groups, call)
  by_unit <- split_by_index(match_spike_ids(cluster, ids), length(ids))[keep]
  times <- lapply(cpp_split(time, by_unit), function(own) {
    if (is.unsorted(own, strictly = TRUE)) unique(own) else own
  })
  copies <- sum(lengths(by_unit)) - sum(lengths(times))
  notes <- c(
    files$notes,
    if (!all(keep)) {
      paste0(
        "Left out ", sum(!keep), " of ", length(ids), " clusters, labelled ",
        toString(first_few(unique(units$group[!keep]))), "."
      )
    },
    if (copies > 0) {
      paste(
        "Dropped", count_of(copies, "duplicate spike"),
        "with the same cluster and time as another."
      )
    }
  )
  lapply(notes, inform_reader)
  units <- unit_table(units[keep, , drop = FALSE], NULL, NULL, call)
  list(
    units = units, rate = rate, notes = as.character(notes),
    restarts = clock_restarts(times, units$unit),
    spikes = list2DF(list(
      unit = rep.int(factor(units$unit, units$unit), lengths(times)),
      time = unlist(times)
    ))
  )
}

#' The files that hold a sorting
#'
#' @inheritParams read_phy_units
#' @return A list of the paths of the spikes' `times` and `clusters`, the paths
#'   of any `columns` of the clusters, by name, and `notes`.
#' @noRd
sorting_files <- function(dir, revision, timescale, call) {
  phy <- function(names) {
    utils::head(Filter(file.exists, file.path(dir, names)), 1)
  }
  in_samples <- is.null(revision) && is.null(timescale) &&
    length(phy("spike_times.npy")) > 0
  named <- alf_files(dir, if (in_samples) "" else revision, call)
  times <- if (!in_samples) alf_times(named, timescale, call)
  files <- alf_clusters(named, call)
  revisions <- setdiff(c(times$revision, files$revision), "")
  files$notes <- c(sprintf("Read the revision %s.", revisions), files$notes)
  files$times <- if (in_samples) phy("spike_times.npy") else times$path
  if (all(files$revision == "")) {
    # Phy saves a curation under its own name, even among ALF's files.
    files$clusters <- utils::head(c(
      phy("spike_clusters.npy"), files$clusters, phy("spike_templates.npy")
    ), 1)
  }
  absent <- if (length(files$times) == 0) {
    c("spike_times.npy", "spikes.times.npy")
  } else if (length(files$clusters) == 0) {
    c("spike_clusters.npy", "spike_templates.npy", "spikes.clusters.npy")
  }
  if (!is.null(absent)) {
    abort_infobound(c(
      "{.file {dir}} has no {.or {.file {absent}}}.",
      i = "Pass the folder that holds one sorter's output."
    ), call = call)
  }
  files
}

#' Read finite numbers from a NumPy file
#'
#' @param path String.
#' @param whole Flag: must they be whole?
#' @inheritParams read_phy_units
#' @noRd
read_phy_vector <- function(path, whole, call) {
  values <- read_npy(path, call)
  finite <- cpp_all_within(values, .Machine$double.xmax)
  if (finite && (!whole || cpp_all_whole(values))) {
    return(values)
  }
  valid <- is.finite(values) & (!whole | values == floor(values))
  bad <- values[which.min(valid)] # nolint: object_usage_linter.
  abort_infobound(c(
    "{.file {path}} must hold {if (whole) 'whole' else 'finite'} numbers, not
     {bad}.",
    i = "Times in seconds belong in {.file spikes.times.npy}."
  ), call = call)
}
