#' Read calcium traces from suite2p
#'
#' Reads the fluorescence of the neurons that suite2p found, and keeps the
#' frames that lie in trials. It subtracts the neuropil, which is the glow of
#' the tissue around each neuron.
#'
#' A unit's trace is its row of `F.npy`, less `neuropil` times its row of
#' `Fneu.npy`. Only the regions that `iscell.npy` marks as cells are read, and a
#' message says how many were left out. The frame rate must be given, because
#' suite2p keeps it in a Python pickle, which can run code and is never opened.
#'
#' If `dir` holds the folders `plane0`, `plane1` and so on, all are read. To use
#' the cells that you chose in suite2p's combined view, pass the folder
#' `combined` itself. All planes are given the same times, although a microscope
#' may visit them in turn within a frame.
#'
#' Frames that a plane lacks at the end of the session are missing. So are the
#' zeros at the end of a row of `F.npy`, with which suite2p pads such a plane.
#'
#' @section A session without trials:
#' Pass `trials = data.frame(onset = 0)` and no `span`, which makes the whole
#' session one trial. `as.data.frame()` of the result is then the table of
#' traces that [mi_tuning()] takes.
#'
#' @param dir String: the path of one plane's folder, of `combined`, of the
#'   folder `suite2p` that holds them, or of the folder above that.
#' @param trials A data frame, or the path of a delimited file, with a row for
#'   each trial: its `onset` in seconds, and its labels.
#' @param sample_rate Number of frames a second in each plane, which suite2p
#'   calls `fs`. The first frame is then at time zero. Give this or `time`.
#' @param neuropil Number from 0 to 2: how much of the neuropil's fluorescence
#'   to subtract. The default is suite2p's. With 0, `Fneu.npy` is not needed.
#' @param time Increasing numbers: the time of every frame, in seconds on the
#'   clock of the onsets.
#' @inheritParams signal_trials
#' @return A [signal_trials] object. `x$units` has each unit's `roi`, counted
#'   from 0 as in suite2p, and the classifier's `probability` that it is a cell.
#'   Units are named by `roi`. If there are several planes, they also have a
#'   `plane`, and names such as `"plane1_12"`.
#' @seealso [read_nwb_signals()]
#' @examples
#' # A small folder of three regions and 200 frames, as suite2p would write it
#' folder <- tempfile()
#' dir.create(folder)
#' save_npy <- function(values, name) {
#'   header <- sprintf(
#'     "{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d)}",
#'     nrow(values), ncol(values)
#'   )
#'   writeBin(c(
#'     as.raw(0x93), charToRaw("NUMPY"), as.raw(c(1, 0, 118, 0)),
#'     charToRaw(sprintf("%-117s\n", header)),
#'     writeBin(c(t(values)), raw(), size = 4, endian = "little")
#'   ), file.path(folder, name))
#' }
#' set.seed(1)
#' save_npy(matrix(rnorm(600, 100), 3), "F.npy")
#' save_npy(matrix(rnorm(600, 50), 3), "Fneu.npy")
#' save_npy(cbind(c(1, 0, 1), c(0.9, 0.1, 0.8)), "iscell.npy")
#'
#' trials <- data.frame(onset = 1:8 * 2, stimulus = c("left", "right"))
#' read_suite2p(folder, trials, span = c(-0.5, 1), sample_rate = 10)
#'
#' # The whole session, for tuning to a tracked variable
#' session <- read_suite2p(folder, data.frame(onset = 0), sample_rate = 10)
#' track <- data.frame(time = 0:199 / 10, place = rep(1:4, each = 5))
#' mi_tuning(as.data.frame(session), track, ~place)
#' @export
read_suite2p <- function(dir, trials, span = NULL, sample_rate = NULL,
                         neuropil = 0.7, time = NULL) {
  call <- environment()
  if (!dir.exists(check_string(dir))) {
    abort_infobound("{.arg dir} must be a folder; {.val {dir}} is not.")
  }
  neuropil <- check_number(neuropil, 0, 2)
  trials <- listed_trial_table(trials, list(per_second = 1), call)
  check_has_onsets(trials, call)
  folders <- suite2p_folders(dir, call)
  planes <- lapply(folders, describe_suite2p_plane, neuropil > 0, call)
  frames <- max(vapply(planes, function(plane) plane$own$shape[2], 0))
  clock <- sample_clock(frames, sample_rate, 0, time, call)
  cells <- suite2p_cells(planes, call)
  check_combined_agrees(folders, planes, call)
  notes <- c(cells$notes, if (neuropil > 0) {
    paste("Subtracted", neuropil, "times the neuropil.")
  })
  read_session_signals(clock, trials, span, cells$units, function(rows) {
    read_suite2p_traces(planes, rows, neuropil)
  }, notes, call)
}

#' The folders to read, in the order of their planes
#'
#' @param call Environment of the user's call.
#' @inheritParams read_suite2p
#' @noRd
suite2p_folders <- function(dir, call) {
  has_traces <- function(folders) file.exists(file.path(folders, "F.npy"))
  for (root in c(dir, file.path(dir, "suite2p"))) {
    names <- list.files(root, "^plane[0-9]+$")
    planes <- file.path(root, names[order(as.numeric(substring(names, 6)))])
    for (folders in list(root, planes, file.path(root, "combined"))) {
      found <- has_traces(folders)
      if (!any(found)) next
      if (!all(found)) {
        warn_infobound(
          "Left out {.file {basename(folders[!found])}}, with no {.file F.npy}."
        )
      }
      return(folders[found])
    }
  }
  abort_infobound(c(
    "{.file {dir}} has no {.file F.npy}, and no plane's folder that has one.",
    i = "Pass the folder {.file suite2p}, or one such as {.file plane0}."
  ), call = call)
}

#' Check one of suite2p's matrices, and return it as `describe_npy()` does
#'
#' @param folder,name Strings: its folder and its file.
#' @inheritParams suite2p_folders
#' @noRd
describe_suite2p_file <- function(folder, name, call) {
  path <- file.path(folder, name)
  if (!file.exists(path)) {
    abort_infobound("{.file {folder}} has no {.file {name}}.", call = call)
  }
  npy <- describe_npy(path, "Copy the folder again from suite2p.", call)
  if (length(npy$shape) != 2 || npy$shape[2] < 2) {
    npy$refuse("must have a row for each region, and two columns or more")
  }
  npy
}

#' A folder's `iscell.npy`, as a matrix of the verdicts and their probabilities
#'
#' @inheritParams describe_suite2p_file
#' @noRd
read_iscell <- function(folder, call) {
  npy <- describe_suite2p_file(folder, "iscell.npy", call)
  values <- matrix(
    read_npy_values(npy), npy$shape[1], npy$shape[2], byrow = !npy$by_column
  )
  if (ncol(values) != 2 || !all(values[, 1] %in% 0:1)) {
    npy$refuse("must have two columns, with 0 or 1 in the first")
  }
  values
}

#' Check that a plane's files belong together
#'
#' @param corrected Flag: is the neuropil needed?
#' @inheritParams describe_suite2p_file
#' @return A list: its `name`, the files of the regions' `own` fluorescence and
#'   of any `neuropil`, the `iscell` matrix, and the rows that are `cells`.
#' @noRd
describe_suite2p_plane <- function(folder, corrected, call) {
  own <- describe_suite2p_file(folder, "F.npy", call)
  neuropil <- if (corrected) describe_suite2p_file(folder, "Fneu.npy", call)
  iscell <- read_iscell(folder, call)
  if (corrected && !identical(own$shape, neuropil$shape)) {
    neuropil$refuse("does not have the regions and frames of F.npy")
  }
  if (nrow(iscell) != own$shape[1]) {
    own$refuse(paste0(
      "has ", count_of(own$shape[1], "region"), ", but iscell.npy has ",
      nrow(iscell)
    ))
  }
  list(
    name = basename(folder), own = own, neuropil = neuropil, iscell = iscell,
    cells = which(iscell[, 1] == 1)
  )
}

#' The table of the planes' cells, as a list of `units` and `notes`
#'
#' @param planes List of lists from `describe_suite2p_plane()`.
#' @inheritParams suite2p_folders
#' @noRd
suite2p_cells <- function(planes, call) {
  regions <- do.call(rbind, lapply(planes, function(plane) {
    roi <- seq_len(nrow(plane$iscell)) - 1L
    data.frame(
      unit = sprintf("%s_%d", plane$name, roi),
      plane = rep(plane$name, length(roi)), roi = roi,
      probability = plane$iscell[, 2], cell = plane$iscell[, 1] == 1
    )
  }))
  if (!any(regions$cell)) {
    abort_infobound(c(
      "{.file iscell.npy} marks no region as a cell, among {nrow(regions)}.",
      i = "Choose the cells in suite2p."
    ), call = call)
  }
  units <- regions[regions$cell, names(regions) != "cell"]
  if (length(planes) == 1) units[c("unit", "plane")] <- list(units$roi, NULL)
  list(units = units, notes = if (!all(regions$cell)) {
    inform_reader(paste(
      "Left out", sum(!regions$cell), "of", nrow(regions),
      "regions, which are not marked as cells."
    ))
  })
}

#' Warn if the cells were chosen anew in the planes, or in their combined view
#'
#' @param folders Character vector from `suite2p_folders()`.
#' @inheritParams suite2p_cells
#' @noRd
check_combined_agrees <- function(folders, planes, call) {
  combined <- file.path(dirname(folders[1]), "combined")
  if (length(planes) < 2 || !file.exists(file.path(combined, "iscell.npy"))) {
    return()
  }
  chosen <- unlist(lapply(planes, function(plane) plane$iscell[, 1]))
  if (!identical(chosen, read_iscell(combined, call)[, 1])) {
    warn_infobound(c(
      "Read the planes' own cells, which are not those of {.file combined}.",
      i = "If you chose the cells in the combined view, pass
           {.file {combined}}."
    ))
  }
}

#' Read some frames of every cell, as a list of `values` and `notes`
#'
#' @param rows Integer vector: the frames.
#' @inheritParams suite2p_cells
#' @inheritParams read_suite2p
#' @noRd
read_suite2p_traces <- function(planes, rows, neuropil) {
  n <- sum(lengths(lapply(planes, `[[`, "cells")))
  values <- matrix(NA_real_, length(rows), n)
  column <- 0
  padded <- 0
  for (plane in planes) {
    own <- npy_row_reader(plane$own)
    around <- if (neuropil > 0) npy_row_reader(plane$neuropil)
    for (cell in plane$cells) {
      trace <- own(cell)
      if (trace[length(trace)] %in% 0) {
        is.na(trace) <- seq_along(trace) > max(which(trace != 0), 0)
        padded <- padded + 1
      }
      if (neuropil > 0) trace <- trace - neuropil * around(cell)
      column <- column + 1
      values[, column] <- trace[rows]
    }
  }
  list(values = values, notes = if (padded > 0) {
    paste("Zeros at the end of", count_of(padded, "trace"), "are missing.")
  })
}
