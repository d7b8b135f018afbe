skip_if_not_installed("hdf5r")

units <- list(
  id = 0:1, spike_times = c(1.25, 3.25, 5.25, 1.5, 3.5, 5.5),
  spike_times_index = c(3L, 6L)
)
trials <- list(id = 0:2, start_time = c(1, 3, 5), stop_time = c(2, 4, 6))

test_that("a column that points into another gives what it points to", {
  codes <- c(2L, 0L, 1L)
  path <- nwb_file(
    c(units, list(electrodes = c(0L, 1L, 2L), electrodes_index = 2:3)),
    trials = c(trials, list(
      contrast = codes, levels = c(100, 25, 50), word = codes, image = codes
    ))
  )
  x <- read_nwb(edit_hdf5(path, function(file) {
    table <- "intervals/trials/"
    set_attributes(
      file, paste0(table, "contrast"),
      elements = "/intervals/trials/levels"
    )
    set_attributes(file, paste0(table, "word"), vocabulary = c("a", "b", "c"))
    add_group(file, "images", id = 7:9, title = c("cat", "dog", "owl"))
    set_attributes(file, paste0(table, "image"), table = "/images")
    add_group(file, "sites", id = 4:6, area = c("V1", "V1", "MT"), z = 1:3)
    set_attributes(file, "units/electrodes", table = "/sites")
  }))
  expect_identical(x$trials[label_names(x$trials)], data.frame(
    contrast = c(50, 100, 25), image = c("owl", "cat", "dog"),
    word = c("c", "a", "b")
  ))
  expect_identical(x$units$electrodes_area, c("V1", "MT"))
})

test_that("an index is known by its type and target, not its name", {
  names(units)[3] <- "ends"
  path <- nwb_file(units, trials = c(trials, list(
    stimulus = c("a", "b", "a"), stimulus_index = c(1L, 2L, 3L)
  )))
  x <- read_nwb(edit_hdf5(path, function(file) {
    name <- "intervals/trials/stimulus_index"
    set_attributes(file, name, neurodata_type = "VectorData")
    set_attributes(file, "units/ends", target = "/units/spike_times")
  }))
  expect_identical(label_names(x$trials), c("stimulus", "stimulus_index"))
  expect_equal(summary(x)$spikes, c(3, 3))
})

test_that("a column with an unknown compression is left out and named", {
  # Two columns have gzip, whose number is changed here to that of LZF.
  with_lzf <- function(column) {
    saved <- test_path("fixtures", "gzipped.nwb")
    bytes <- readBin(saved, "raw", file.size(saved))
    level <- as.raw(c(0, c(spike_times = 8, snr = 9)[[column]]))
    at <- grepRaw(c(charToRaw("deflate"), level), bytes, fixed = TRUE)
    path <- withr::local_tempfile(.local_envir = parent.frame())
    writeBin(replace(bytes, at - 8:7, as.raw(c(0, 125))), path)
    path
  }
  expect_output(print(read_nwb(with_lzf("snr"))), "units not read: snr")
  expect_refusal(read_nwb(with_lzf("spike_times")), "LZF")
})

test_that("units with one id are named by row", {
  path <- nwb_file(replace(units, "id", list(c(1L, 1L))), trials = trials)
  expect_message(x <- read_nwb(path), "named by row")
  expect_identical(x$units$unit, c("1", "2"))
  expect_refusal(read_nwb(path, unit_name = "id"), "duplicate unit")
})

test_that("units are found in a processing module, and chosen among several", {
  expected <- read_nwb(nwb_file(units, trials = trials))
  path <- nwb_file(NULL, trials = trials)
  add <- function(name, units) {
    edit_hdf5(path, function(file) do.call(add_group, c(file, name, units)))
  }
  expect_identical(read_nwb(add("processing/ecephys/units", units)), expected)
  add("processing/ecephys/curated", replace(units, "id", list(8:9)))
  expect_refusal(read_nwb(path), "Choose `units_table`")
  expect_equal(read_nwb(path, units_table = "curated")$units$id, 8:9)
  expect_refusal(read_nwb(path, units_table = "other"), "called \"other\"")
  expect_message(read_nwb(add("units", units)), "ecephys/curated")
})

test_that("invalid times belong to the probe that their tags name", {
  recorded <- function(tags, ..., probe = list(probe = c("probeA", "probeB"))) {
    path <- nwb_file(c(units, probe), trials = trials, invalid_times = list(
      id = 0L, start_time = 0, stop_time = 4.5, tags = tags,
      tags_index = length(tags)
    ))
    edit_hdf5(path, function(file) {
      add_group(file, "general/extracellular_ephys/probeC")
      add_group(
        file, "general/extracellular_ephys/electrodes",
        id = 8:9, probe_id = c(123L, 124L)
      )
    })
    summary(read_nwb(path, ...))$trials
  }
  tags <- c("EcephysProbe", "123", "probeB")
  expect_equal(recorded(tags), c(3, 1))
  expect_equal(recorded(tags, invalid_times = "all"), c(1, 1))
  expect_equal(recorded(tags, invalid_times = "none"), c(3, 3))
  expect_equal(recorded(tags, probe = list(peak_channel_id = 9:8)), c(3, 1))
  expect_equal(recorded(tags, probe = NULL), c(1, 1))
  expect_equal(recorded(c("EcephysSession", "all_probes")), c(1, 1))
  expect_equal(recorded("probeC"), c(3, 3))
})
