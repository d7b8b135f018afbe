# Writers for the files that the readers are tested on. They share no code with
# the readers.

spike_text_file <- function(lines, eol = "\n", bom = FALSE, encoding = "UTF-8",
                            frame = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".csv", .local_envir = frame)
  text <- enc2utf8(paste0(lines, eol, collapse = ""))
  bytes <- iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]]
  writeBin(c(if (bom) as.raw(c(0xef, 0xbb, 0xbf)), bytes), path)
  path
}

integer_bytes <- function(values, size, endian) {
  powers <- 256^(if (endian == "big") (size - 1):0 else 0:(size - 1))
  as.raw(outer(powers, values, function(p, v) floor(v / p) %% 256))
}

npy_bytes <- function(values, type = "<u8", shape = NULL, version = 1) {
  shape <- if (is.null(shape)) sprintf("(%d,)", length(values)) else shape
  header <- sprintf(
    "{'descr': '%s', 'fortran_order': False, 'shape': %s, }\n", type, shape
  )
  size <- as.integer(substr(type, 3, 3))
  endian <- if (startsWith(type, ">")) "big" else "little"
  data <- if (grepl("f", type)) {
    writeBin(as.double(values), raw(), size, endian)
  } else {
    integer_bytes(values, size, endian)
  }
  c(
    as.raw(0x93), charToRaw("NUMPY"), as.raw(c(version, 0)),
    writeBin(nchar(header), raw(), if (version == 1) 2 else 4, "little"),
    charToRaw(header), data
  )
}

phy_folder <- function(samples = c(33000, 36000, 39000, 61528, 64000),
                       clusters = c(0, 7, 12, 0, 3),
                       labels = c("0\tgood", "7\tnoise", "3\tmua", "5\tgood"),
                       frame = parent.frame()) {
  dir <- withr::local_tempdir(.local_envir = frame)
  shape <- sprintf("(%d, 1)", length(samples))
  writeBin(npy_bytes(samples, "<u8", shape), file.path(dir, "spike_times.npy"))
  writeBin(npy_bytes(clusters, "<i4"), file.path(dir, "spike_clusters.npy"))
  writeLines("sample_rate = 30000.", file.path(dir, "params.py"))
  writeLines(
    c("cluster_id\tgroup", labels), file.path(dir, "cluster_group.tsv")
  )
  dir
}

# Each argument is a table, as a list of columns; NULL leaves it out.
nwb_file <- function(units, ..., frame = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".nwb", .local_envir = frame)
  file <- hdf5r::H5File$new(path, "w")
  on.exit(file$close_all())
  write_table <- function(parent, name, columns) {
    group <- parent$create_group(name)
    for (column in names(columns)) {
      group[[column]] <- columns[[column]]
    }
  }
  if (!is.null(units)) write_table(file, "units", units)
  tables <- list(...)
  if (length(tables) > 0) {
    Map(
      write_table, list(file$create_group("intervals")), names(tables), tables
    )
  }
  path
}

one_unit <- function(time, trial = 1, trials = data.frame(trial = 1), ...) {
  spike_trials(data.frame(trial = trial, time = time), trials, ...)
}

# A unit's counts: trials by windows.
window_counts <- function(x, ..., unit = 1) {
  windows <- spike_windows(x, ...)
  counts <- unit_responses(x, unit, unit_rows(x)[[unit]], windows)
  `storage.mode<-`(counts, "integer")
}

# Poisson spikes on a session clock, for trials that start at 1, 3, 5, ... s.
# Each rate is a function of the time, the stimulus, and whether it is showing.
session_spikes <- function(stimulus, ..., step = 0.02) {
  time <- seq(0, 2 * length(stimulus) + 1, step)
  shown <- stimulus[pmin(length(stimulus), pmax(1, (time + 1) %/% 2))]
  rates <- list(...)
  do.call(rbind, lapply(seq_along(rates), function(unit) {
    rate <- rates[[unit]](time, shown, (time - 1) %% 2 < 1)
    fired <- rep(time, stats::rpois(length(time), step * rate))
    data.frame(
      unit = rep(unit, length(fired)),
      time = fired + stats::runif(length(fired), 0, step)
    )
  }))
}

# The recording of such spikes, as they are or after cutting them into trials.
session_recording <- function(spikes, stimulus, by_trial = FALSE,
                              span = c(0, 1), ...) {
  trial <- seq_along(stimulus)
  trials <- data.frame(trial, stimulus, onset = 2 * trial - 1)
  if (by_trial) {
    spikes$trial <- findInterval(spikes$time, trials$onset + span[1])
    spikes$time <- spikes$time - (2 * spikes$trial - 1)
    spikes <- spikes[spikes$trial > 0 & spikes$time < span[2], ]
    trials$onset <- NULL
  }
  spike_trials(spikes, trials, span, ...)
}

# Changes an HDF5 file: `edit` is a function of the open file.
edit_hdf5 <- function(path, edit) {
  file <- hdf5r::H5File$new(path, "r+")
  on.exit(file$close_all())
  edit(file)
  path
}

# Sets attributes; a value such as "/units/id" becomes a reference.
set_attributes <- function(file, name, ...) {
  values <- list(...)
  for (attribute in names(values)) {
    value <- values[[attribute]]
    if (is.character(value) && startsWith(value[1], "/")) {
      value <- file$create_reference(value)
    }
    file[[name]]$create_attr(attribute, value)
  }
}

add_group <- function(file, name, ...) {
  parts <- strsplit(name, "/")[[1]]
  for (path in Reduce(file.path, parts, accumulate = TRUE)) {
    if (!file$exists(path)) file$create_group(path)
  }
  datasets <- list(...)
  for (dataset in names(datasets)) {
    file[[file.path(name, dataset)]] <- datasets[[dataset]]
  }
}
