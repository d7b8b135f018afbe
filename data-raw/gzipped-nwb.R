# Writes the small NWB file whose bytes test-read-nwb-tables.R changes, to stand
# for a compression that hdf5r cannot write. HDF5 2 lays those bytes out in
# another way, so this needs an earlier version.
stopifnot(startsWith(hdf5r::h5version(FALSE), "1."))
file <- hdf5r::H5File$new("tests/testthat/fixtures/gzipped.nwb", "w")
trials <- file$create_group("intervals")$create_group("trials")
units <- file$create_group("units")
add <- function(group, name, values, level = NULL) {
  chunk <- if (!is.null(level)) length(values)
  group$create_dataset(name, values, chunk_dims = chunk, gzip_level = level)
  invisible()
}
add(trials, "id", 0:1)
add(trials, "start_time", c(0, 2))
add(trials, "stop_time", c(1, 3))
add(units, "id", 0:1)
add(units, "spike_times_index", c(2L, 4L))
add(units, "spike_times", c(0.1, 2.2, 0.3, 2.4), level = 8)
add(units, "snr", c(1.5, 2), level = 9)
file$close_all()
