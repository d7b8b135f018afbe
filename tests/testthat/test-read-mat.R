times <- list(c(0.11, 0.25), numeric(), 0.18)
sides <- c("left", "up", "left")
single <- as_spike_trials(times, sides, c(0, 1))
both <- as_spike_trials(list(times, rev(times)), sides, c(0, 1))
raster <- rbind(c(1, 0, 1, 0), 0, c(0, 2, 0, 0))
binned <- as_spike_trials(raster, sides, 0.01)

test_that("cell arrays are read, bare or as R.matlab wraps them", {
  skip_if_not_installed("R.matlab")
  grid <- rbind(times, rev(times), deparse.level = 0)
  path <- mat5_file(list(
    cell = times, grid = grid, tall = t(grid), lab = cbind(as.list(sides))
  ))
  for (file in list(R.matlab::readMat(path), read_mat(path))) {
    expect_identical(as_spike_trials(file$cell, file$lab, c(0, 1)), single)
    expect_identical(as_spike_trials(file$grid, file$lab, c(0, 1)), both)
    expect_identical(as_spike_trials(file$tall, file$lab, c(0, 1)), both)
  }
  expect_refusal(as_spike_trials(grid[, 1:2]), "which\\s+dimension")
  R.matlab::writeMat(path, day = list(raster = raster, bin_width = 0.01))
  expect_equal(read_mat(path)$day$raster, raster)
  expect_refusal(read_mat(spike_text_file("time")), "not a MATLAB file")
})

test_that("sparse rasters are read", {
  skip_if_not_installed("Matrix")
  sparse <- Matrix::Matrix(raster, sparse = TRUE)
  expect_identical(as_spike_trials(sparse, sides, 0.01), binned)
  listed <- as_spike_trials(list(sparse), sides, bin_width = 0.01)
  expect_identical(listed, binned)
})

test_that("numbers keep their values, however they are stored", {
  skip_if_not_installed("R.matlab")
  limits <- list(
    i1 = c(-128, 127), u1 = c(0, 255), i2 = c(-2^15, 2^15 - 1),
    u2 = c(0, 2^16 - 1), i4 = c(-2^31, 2^31 - 1), u4 = c(2e9, 2.5e9, 4e9),
    i8 = c(-5e9, 2e9, 2.5e9, 4e9, 5e9), u8 = c(2.5e9, 5e9, 2^53 - 1),
    f4 = c(-0.5, 2^40), f8 = c(pi, 1e300)
  )
  for (endian in c("little", "big")) {
    for (compress in c(FALSE, TRUE)) {
      # MATLAB also stores doubles as integers, if they are whole.
      for (class in list(NULL, "f8")) {
        stored <- Map(mat_numbers, limits, names(limits), list(class))
        nested <- list(cells = c(list(numeric()), unname(stored)))
        file <- read_mat(mat5_file(
          c(stored, nested, list(struct = mat_struct(lapply(stored, list)))),
          endian, compress
        ))
        for (read in list(file[1:10], file$cells[-1], file$struct)) {
          expect_identical(unname(lapply(read, as.double)), unname(limits))
        }
      }
    }
  }
})

test_that("a session in microseconds gains no spikes from after its trials", {
  skip_if_not_installed("R.matlab")
  file <- read_mat(mat5_file(list(
    ts = list(mat_numbers(1:3000 * 2e6 + 1e5, "u8")), onset = 1:179 * 1e7
  )))
  x <- as_spike_trials(
    file$ts, data.frame(onset = c(file$onset)), c(0, 5),
    time_unit = "us"
  )
  expect_equal(spike_counts(x, c(0, 5))$count, rep(3, 179))
})

test_that("a struct array keeps its dimensions, even if it is empty", {
  skip_if_not_installed("R.matlab")
  grid <- rbind(times, rev(times), deparse.level = 0)
  file <- read_mat(mat5_file(list(
    d = mat_struct(list(t = grid), 2:3), none = list(), raster = diag(3),
    cfg = mat_struct(list(a = list()), c(0, 0))
  )))
  expect_identical(as_spike_trials(file$d$t, sides, c(0, 1)), both)
  expect_identical(
    file[-1], list(none = list(), raster = diag(3), cfg = list())
  )
})

test_that("what cannot be read is named, and the rest is kept", {
  skip_if_not_installed("R.matlab")
  path <- mat5_file(list(
    info = mat_object("table"), raster = diag(3),
    day = mat_struct(list(who = list(mat_object("string")), rate = list(5))),
    cell = list(0.1, mat_numbers(2^60, "i8")), mat_numbers(1:9, "u1")
  ), compress = TRUE)
  withr::local_options(cli.condition_width = Inf)
  expect_warning(
    file <- read_mat(path),
    "info (table), day.who (string), and cell{2} (integers of 2^53",
    fixed = TRUE, class = "infobound_warning"
  )
  expect_identical(file, list(
    raster = diag(3), day = list(rate = matrix(5)),
    cell = array(list(matrix(0.1), NA), 1:2)
  ))
  expect_refusal(as_spike_trials(file$cell), "element 2")
})

test_that("a damaged file is refused", {
  skip_if_not_installed("R.matlab")
  path <- mat5_file(list(a = 1, b = sqrt(1:500)), compress = TRUE)
  writeBin(utils::head(readBin(path, "raw", 1e5), -9), path)
  expect_refusal(read_mat(path), "ends within a variable")
  path <- mat5_file(list(b = sqrt(1:500)), compress = TRUE)
  bytes <- utils::head(readBin(path, "raw", 1e5), -900)
  bytes[133:136] <- writeBin(length(bytes) - 136L, raw(), endian = "little")
  writeBin(bytes, path)
  expect_refusal(read_mat(path), "damaged")
})

test_that("version 7.3 is read through hdf5r", {
  skip_if_not_installed("hdf5r")
  read <- read_mat(mat73_file(function(file) {
    add_group(file, "#refs#", a = rbind(times[[1]]), b = c(0L, 0L), c = 0.18)
    set_attributes(file, "#refs#/b", MATLAB_empty = 1L, MATLAB_class = "double")
    for (side in unique(sides)) {
      file[[file.path("#refs#", side)]] <- rbind(utf8ToInt(side))
      set_attributes(file, file.path("#refs#", side), MATLAB_class = "char")
    }
    add_cells(file, "cell", c("a", "b", "c"), c(1, 3))
    add_cells(file, "grid", c("a", "c", "b", "b", "c", "a"), 2:3)
    add_cells(file, "lab", sides, c(3, 1))
    add_cells(file, "many", rep(c("a", "b"), 100), c(2, 100))
    add_group(file, "day", raster = raster)
    add_group(file, "#refs#/s", rate = 5)
    add_cells(file, "structs", c("s", "s"), 1:2)
    add_group(file, "thin", data = c(1, 2, 1), ir = c(0, 2, 0), jc = c(0:3, 3))
    set_attributes(file, "thin", MATLAB_sparse = 3L)
  }))
  expect_identical(as_spike_trials(read$cell, read$lab, c(0, 1)), single)
  expect_identical(as_spike_trials(read$grid, read$lab, c(0, 1)), both)
  expect_identical(lengths(read$many), matrix(c(2L, 0L), 2, 100))
  expect_identical(read$day$raster, raster)
  expect_equal(c(read$structs[[2]]$rate), 5)
  expect_identical(read$thin, raster)
})

test_that("version 7.3 keeps wide integers, and names what it cannot read", {
  skip_if_not_installed("hdf5r")
  values <- list(uint32 = 4e9, int64 = -5e9, uint64 = 2^60, int16 = -2^15)
  path <- mat73_file(function(file) {
    for (class in names(values)) {
      type <- hdf5r::h5types[[paste0("H5T_NATIVE_", toupper(class))]]
      file$create_dataset(class, values[[class]], type)
      set_attributes(file, class, MATLAB_class = class)
    }
    add_group(file, "day", info = 1:6, z = data.frame(real = 1, imag = 2))
    set_attributes(
      file, "day/info",
      MATLAB_class = "table", MATLAB_object_decode = 3L
    )
  })
  withr::local_options(cli.condition_width = Inf)
  expect_warning(
    read <- read_mat(path), "day.info .table.*day.z .complex.*uint64 .integers"
  )
  expect_identical(lapply(read[names(values)[-3]], c), values[-3])
  expect_length(unlist(read), 3)
})

test_that("an array that is larger than its values is refused at once", {
  skip_if_not_installed("R.matlab")
  for (value in list(c(0.1, 0.2), list(1, 2), mat_struct(list(a = list(1))))) {
    path <- mat5_file(list(x = value))
    bytes <- readBin(path, "raw", file.size(path))
    # The third byte of the first dimension.
    writeBin(replace(bytes, 163, as.raw(16)), path)
    expect_refusal(read_mat(path), "fewer\\s+values")
  }
})

test_that("a cell array that holds itself is refused", {
  skip_if_not_installed("hdf5r")
  path <- mat73_file(function(file) {
    add_group(file, "#refs#/s", rate = 5)
    add_cells(file, "#refs#/s/inner", c("s", "s"), 1:2)
    add_cells(file, "outer", c("s", "s"), 1:2)
  })
  expect_refusal(read_mat(path), "holds itself")
})
