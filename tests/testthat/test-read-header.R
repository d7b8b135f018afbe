session <- data.frame(unit = c(2L, 10L, 2L), time = c(3.25, 1.5, 1.125))
onsets <- data.frame(onset = c(1, 3), label = c("stimulus", "trial"))
expected <- spike_trials(session, onsets, c(0, 1))
as_lines <- function(table, sep) {
  c(paste(names(table), collapse = sep), do.call(paste, c(table, sep = sep)))
}
read <- function(spikes, trials, ...) {
  # nolint start: object_usage_linter. It cannot see the helpers.
  read_spikes(spike_text_file(spikes), spike_text_file(trials), c(0, 1), ...)
  # nolint end
}

test_that("no title is taken for the header, whatever the separator", {
  titles <- list(
    "Monkey A, day 2", "Trial list", c("Spike time and onset", "Day 2"),
    "Time_", c("Trial_5", "Time_12:30", ""), rep("note", 60), "5\" screen"
  )
  for (sep in c(",", ";", "\t", "|", " ")) {
    for (title in titles) {
      title <- gsub("_", sep, title)
      titled <- function(table) c(title, as_lines(table, sep))
      x <- read(titled(session), titled(onsets))
      expect_identical(x, expected, label = title[1])
    }
  }
})

test_that("`sep` and `skip` settle what the header cannot", {
  spikes <- as_lines(session, ":")
  trials <- as_lines(onsets, ",")
  expect_refusal(read(spikes, trials), "`sep`")
  expect_identical(read(spikes, trials, sep = c(spikes = ":")), expected)
  expect_identical(read(spikes, as_lines(onsets, ":"), sep = ":"), expected)
  spikes <- as_lines(session, ",")
  long <- c(rep("note", 150), trials)
  expect_refusal(read(spikes, long), "`skip`")
  expect_identical(read(spikes, long, skip = c(trials = 150)), expected)
  expect_identical(
    read(c("unit,time,trial", spikes), c("a", trials), skip = 1), expected
  )
  path <- spike_text_file(c("Unit 4", "0.1:0.2", "0.3"))
  x <- read_spikes(path, span = 0:1, sep = ":", skip = 1)
  expect_equal(spike_counts(x, 0:1)$count, 2:1)
  expect_refusal(read(spikes, trials, sep = ",,"), "sep")
  expect_refusal(read(spikes, trials, skip = c(spokes = 1, trials = 1)), "skip")
})

test_that("units that differ only in case get the warning that labels get", {
  spikes <- c("unit,time", "ALPHA,1.5", "alpha,3.5")
  expect_warning(
    x <- read(spikes, as_lines(onsets, ",")), "\"ALPHA\" and \"alpha\"",
    class = "infobound_warning"
  )
  expect_identical(x$units$unit, c("ALPHA", "alpha"))
})

test_that("a lone name may have spaces, and its labels may name a role", {
  spikes <- c("Spike time", session$time)
  x <- read(spikes, c("Onset", 1, 3), columns = c(time = "Spike time"))
  expect_equal(spike_counts(x, 0:1)$count, 2:1)
  for (labels in list(c("trial 1", "trial 2"), c("stimulus A", "stimulus B"))) {
    x <- read(c("0.1 0.2", "0.3"), c("stimulus", labels))
    expect_identical(x$trials$stimulus, labels)
  }
})

test_that("a separator at the end of each row is not a sign of row names", {
  for (sep in c(",", ";", "\t")) {
    trials <- paste0(c("onset", 1:2), sep, c("angle", 30, 20), c("", sep, sep))
    x <- read(as_lines(session, sep), trials)
    expect_equal(x$trials[c("onset", "angle")], list2DF(list(
      onset = 1:2, angle = c(30, 20)
    )))
  }
})

test_that("a lone column may have row names", {
  for (sep in c(" ", "\t", ";")) {
    for (quote in c(TRUE, FALSE)) {
      trials <- utils::capture.output(
        utils::write.table(onsets["onset"], sep = sep, quote = quote)
      )
      said <- capture_messages(x <- read(as_lines(session, ","), trials))
      expect_equal(x$trials$onset, c(1, 3))
      expect_length(said, if (quote) 0 else 1)
    }
  }
  angles <- c("0 deg", "45 deg")
  x <- read(c("0.1 0.2", "0.3"), c("stimulus", angles))
  expect_identical(x$trials$stimulus, angles)
})

test_that("a quote that is never closed does not swallow the rows below it", {
  spikes <- c("time,unit", paste0(1:300 / 100, ",a"))
  trials <- c("onset,label", "0,a", "1,b", "2,a")
  expect_refusal(read(spikes, sub("b$", "\"b", trials)), "never\\s+closed")
  for (row in c(20, 250)) {
    broken <- replace(spikes, row, "0.5,\"a")
    expect_refusal(read(broken, trials), "never\\s+closed")
  }
  x <- read(spikes, c(trials[1:3], "2,\"a", "b\""))
  expect_identical(x$trials$label, c("a", "b", "a\nb"))
})

test_that("ids that look like dates stay as written", {
  days <- c("2024-10-11", "2024-10-12")
  spikes <- c("unit,time", paste0(days, ",1.5"))
  expect_identical(read(spikes, as_lines(onsets, ","))$units$unit, days)
})

test_that("compression is known by a file's contents, not its name", {
  for (open in list(gzfile, bzfile, xzfile)) {
    path <- withr::local_tempfile(fileext = ".csv")
    connection <- open(path, "w")
    writeLines(as_lines(session, ","), connection)
    close(connection)
    expect_identical(read_spikes(path, onsets, c(0, 1)), expected)
  }
})

test_that("a column with no heading is dropped only if it can be row names", {
  trials <- as_lines(onsets, ",")
  # The unit's heading is missing, and the times are whole and distinct.
  short <- c("time", "1125\t2", "1500\t10", "3250\t2")
  expect_refusal(read(short, trials), "lacks\\s+a\\s+heading")
  late <- c("time", paste0(c(1:150, 1:150), "\t", 1:300 / 100))
  expect_refusal(read(late, trials), "lacks\\s+a\\s+heading")

  unheaded <- c(",time", as_lines(session, ",")[-1])
  expect_refusal(read(unheaded, trials), "column_1")
  expect_identical(
    read(unheaded, trials, columns = c(unit = "column_1")), expected
  )
  for (names in list(c(7, 2, 40), c(0, 1, 0), c("a", "b", "c"))) {
    named <- paste0(c("", names), ",", as_lines(session, ","))
    expect_identical(read(named, trials), expected)
  }
  some_rows <- paste0(c("", paste0(c(2, 7, 40), "\t")), as_lines(session, "\t"))
  expect_identical(suppressMessages(read(some_rows, trials)), expected)
})

test_that("some rows of a table are read as R writes them without quotes", {
  withr::local_seed(1)
  written <- function(table, ...) {
    utils::capture.output(utils::write.table(table, quote = FALSE, ...))
  }
  expect_read <- function(spikes, trials, ...) {
    plain <- lapply(list(spikes, trials), written, row.names = FALSE)
    for (sep in c(" ", "\t", ";")) {
      named <- lapply(list(spikes, trials), written, sep = sep)
      expect_identical(
        suppressMessages(read(named[[1]], named[[2]], ...)),
        read(plain[[1]], plain[[2]], ...)
      )
    }
  }
  trials <- data.frame(trial = 1:30, side = 1:2, onset = 1:30 * 2000)
  spikes <- data.frame(
    time = sample(0:99, 900, TRUE) * 10, unit = 1:3,
    trial = rep(1:30, each = 30)
  )
  for (kept in list(c(2, 5, 6, 9, 14, 21, 30), c(28, 3, 17, 11))) {
    some <- spikes[spikes$trial %in% kept, ]
    for (columns in list(1:3, 3:1)) {
      expect_read(some[columns], trials[kept, 1:2], time_unit = "ms")
    }
    one <- some[some$unit == 2, ]
    expect_read(transform(one, time = time / 1000), trials[kept, 2:1])
    session <- transform(one, time = time + 2000 * trial, trial = NULL)
    expect_read(session, trials[kept, 3:2], time_unit = "ms")
    expect_read(session[1], trials[kept, 3, drop = FALSE], time_unit = "ms")
  }
})

test_that("a last column with no heading does not pass for row names", {
  spikes <- as_lines(session, ",")
  for (trials in list(
    c("onset", "10\t1", "30\t2", "50\t1", "70\t2"),
    c("trial\tonset", "10\t1.5\t7", "30\t3.5\t8"),
    # Trials count up, as row names do.
    c("trial,onset", "1,0.5,1.5", "2,2.5,3.5"),
    c("trial;onset", "10;0,5;1,5", "30;2,5;3,5")
  )) {
    expect_refusal(read(spikes, trials), "lacks\\s+a\\s+heading")
  }
  # These could be some rows of one column, or onsets and offsets.
  expect_message(
    x <- read(spikes, c("onset", "2\t1", "5\t3")), "as\\s+row\\s+names",
    class = "infobound_message"
  )
  expect_equal(x$trials$onset, c(1, 3))
})

test_that("tables that pandas joined and sorted keep no row names", {
  spikes <- data.frame(unit = rep(1:2, 4:3), time = 1 + c(1:4, 1:3 + 0.5) / 8)
  sorted <- order(spikes$time)
  lines <- function(first) {
    paste0(c("", first[sorted]), ",", as_lines(spikes[sorted, ], ","))
  }
  trials <- as_lines(onsets, ",")
  expect_identical(
    read(lines(c(0:3, 0:2)), trials), read(as_lines(spikes, ","), trials)
  )
  expect_refusal(read(lines(c(0, 0, 1, 1, 0, 0, 1)), trials), "column_1")
})
