test_that("a line of spaces or tabs is a blank row, wherever it is", {
  read <- function(lines, ...) {
    read_delimited(spike_text_file(lines, ...), "time", list(), "spikes", NULL)
  }
  clean <- c("unit,time", "caf\u00e9,0.1", "\"b c\",0.2")
  for (sep in c(",", "\t", " ")) {
    for (blank in c("  ", "\t", " \t\t\t")) {
      for (after in 0:3) {
        lines <- append(chartr(",", sep, clean), blank, after)
        expect_identical(read(lines, eol = "\r\n", bom = TRUE), read(clean))
      }
    }
  }
  long <- c("unit,time", paste0("a,", 1:1000))
  for (after in c(1, 5, 50, 150, 500, 1000)) {
    expect_identical(read(append(long, " ", after)), read(long))
  }
})

session <- data.frame(unit = c(2L, 10L, 2L), time = c(3.25, 1.5, 1.125))
onsets <- data.frame(onset = c(1, 3))
read_session <- function(path, ...) read_spikes(path, onsets, c(0, 1), ...)

test_that("tables are read as R and NumPy write them", {
  expected <- spike_trials(session, onsets, c(0, 1))
  path <- withr::local_tempfile()
  writers <- list(
    utils::write.table, utils::write.csv, utils::write.csv2,
    function(...) utils::write.table(..., sep = "\t", quote = FALSE),
    function(...) utils::write.table(..., sep = ",")
  )
  for (write in writers) {
    write(session[c(3, 1, 2), ], path)
    expect_identical(suppressMessages(read_session(path)), expected)
    write(session["time"], path)
    x <- suppressMessages(read_session(path))
    expect_equal(as.data.frame(x)$time, c(0.125, 0.5, 0.25))
  }
  for (sep in c(" ", ",")) {
    rows <- sprintf("%.18e%s%.18e", session$unit, sep, session$time)
    path <- spike_text_file(c(paste0("# unit", sep, "time"), rows))
    expect_identical(read_session(path), expected)
  }
  for (eol in c("\r", "\r\r\n")) {
    lines <- c("Day 1", "", "unit,time", do.call(paste, c(session, sep = ",")))
    expect_identical(read_session(spike_text_file(lines, eol)), expected)
  }
})

test_that("one column may have decimal commas", {
  path <- spike_text_file(c("\"time\"", "1,5", "3,25", "3"))
  for (dec in list(NULL, ",")) {
    x <- read_session(path, dec = dec)
    expect_equal(as.data.frame(x)$time, c(0.5, 0, 0.25))
  }
  expect_refusal(read_session(path, dec = "."), "not a plain number")
})

test_that("ids that change their form late in a file stay apart", {
  for (late in list(c("1.1", "1.10"), c("01", "001"))) {
    rows <- paste0(c(rep("1", 3e4), late, rep("1", 1e4)), ",1.5")
    path <- spike_text_file(c("unit,time", rows))
    x <- read_session(path, keep_silence = TRUE)
    expect_setequal(x$units$unit, c("1", late))
  }
})

test_that("a BIDS events file gives onsets, spans and missing labels", {
  events <- spike_text_file(c(
    "onset\tduration\ttrial_type\tcontrast", "1\t1\tface\t5", "3\t1\tn/a\tn/a"
  ))
  x <- as_spike_trials(session, events, columns = c(stimulus = "trial_type"))
  expect_identical(x$trials$stimulus, c("face", NA))
  expect_identical(x$trials$contrast, c(5L, NA))
  expect_equal(spike_counts(x, c(0, 1))$count, c(1, 1, 1, 0))
})

test_that("a label of two words in every row does not pass for row names", {
  trials <- data.frame(trial = 1:2, stimulus = c("red face", "blue car"))
  spikes <- data.frame(trial = 1:2, time = 1:2 / 8, unit = c("ch 1", "ch 2"))
  paths <- vapply(list(spikes, trials), function(table) {
    rows <- do.call(paste, c(rbind(names(table), table), sep = "\t"))
    spike_text_file(rows, frame = testthat::teardown_env())
  }, "")
  expect_identical(
    read_spikes(paths[1], paths[2], 0:1), spike_trials(spikes, trials, 0:1)
  )
})

test_that("a header with spaces may stand over any separator, as from NumPy", {
  expected <- spike_trials(session, onsets, c(0, 1))
  for (sep in c(",", "\t", ";")) {
    rows <- c("# unit time", do.call(paste, c(session, sep = sep)))
    expect_identical(read_session(spike_text_file(rows)), expected)
  }
  rows <- c("unit time", chartr(".", ",", do.call(paste, session)))
  expect_identical(read_session(spike_text_file(rows)), expected)
})

test_that("a file is read after an earlier fread() was cut short", {
  path <- spike_text_file(c("unit,time", do.call(paste, c(session, sep = ","))))
  expected <- read_session(path)
  ragged <- c("a,b", rep("1,2", 3), "1,2,3,4", "1,2")
  tryCatch(data.table::fread(text = ragged), warning = identity)
  expect_identical(read_session(path), expected)
})
