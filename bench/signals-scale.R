# Run from the repository's root: Rscript bench/signals-scale.R
# Reads, scans and decodes an hour of imaging at 30 Hz. Each job has a process
# of its own, so that its peak memory is its own (Linux).
source(file.path("bench", "timing.R"))
source(file.path("tests", "testthat", "helper-spike-files.R"))
source(file.path("tests", "testthat", "helper-signal-files.R"))
frames <- 108000
set.seed(1)
# The trials tile the hour, so every frame is read.
trials <- data.frame(onset = 3 * 0:1199 + 1, stimulus = sample(4, 1200, TRUE))
shown <- c(outer(rep(0:1, c(30, 60)), trials$stimulus))

write_session <- function(units) {
  folder <- tempfile()
  dir.create(folder)
  path <- function(name) file.path(folder, name)
  utils::write.csv(trials, path("trials.csv"), row.names = FALSE)
  write_npy_matrix(matrix(1, units, 2), path("iscell.npy"))
  header <- npy_bytes(numeric(), "<f4", sprintf("(%d, %d)", units, frames))
  npy <- lapply(path(c("F.npy", "Fneu.npy")), file, "wb")
  nwb <- hdf5r::H5File$new(path("session.nwb"), "w")
  on.exit(list(lapply(npy, close), nwb$close_all()))
  lapply(npy, writeBin, object = header)
  add_group(nwb, "acquisition/F", rois = 1:units - 1L, starting_time = 0)
  set_attributes(nwb, "acquisition/F/starting_time", rate = 30)
  data <- nwb$create_dataset(
    "acquisition/F/data", dtype = hdf5r::h5types$H5T_IEEE_F32LE,
    dims = c(units, frames), chunk_dims = c(20, 3000), gzip_level = 1
  )
  for (block in split(1:units, (1:units - 1) %/% 20)) {
    own <- outer(shown, block %% 4 + 1, `==`) + stats::rnorm(frames * 20, 99, 9)
    writeBin(c(own), npy[[1]], 4, "little")
    writeBin(stats::rnorm(frames * 20, 50), npy[[2]], 4, "little")
    data[block, ] <- t(own)
  }
  folder
}

# Seconds of processor time for each step, and the peak memory in GB so far.
measure <- function(read, folder) {
  script <- tempfile()
  writeLines(deparse(bquote({
    library(infobound)
    options(infobound.threads = 1, cli.progress_show_after = Inf)
    setwd(.(folder))
    step <- function(code) {
      seconds <- sum(system.time(code, FALSE)[c("user.self", "sys.self")])
      peak <- grep("VmHWM", readLines("/proc/self/status"), value = TRUE)
      cat(seconds, as.numeric(gsub("[^0-9]", "", peak)) * 1024 / 1e9, "")
    }
    step(x <- .(read))
    step(bbmi_scan(x, width = 1))
    step(mi_decode(x, "stimulus", c(0, 2)))
  })), script)
  output <- system2(file.path(R.home("bin"), "Rscript"), script, stdout = TRUE)
  stats::setNames(scan(text = output, quiet = TRUE), paste0(
    rep(c("read", "scan", "decode"), each = 2), c("_s", "_gb")
  ))
}

readers <- alist(
  suite2p = read_suite2p(".", "trials.csv", c(-1, 2), 30),
  NWB = read_nwb_signals("session.nwb", trials = "trials.csv", span = c(-1, 2))
)
describe_machine()
print(do.call(rbind, lapply(c(100, 1000), function(units) {
  folder <- write_session(units)
  on.exit(unlink(folder, recursive = TRUE))
  figures <- data.frame(units, t(vapply(readers, measure, numeric(6), folder)))
  figures$times_float32 <- figures$decode_gb / (4e-9 * units * frames)
  cbind(format = names(readers), figures)
})), digits = 3, row.names = FALSE)
