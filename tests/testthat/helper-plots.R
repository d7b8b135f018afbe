# The lines of a plot's PDF, one of which has bytes that are not UTF-8.
pdf_lines <- function(code, ...) {
  path <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(path, code, compress = FALSE, useKerning = FALSE, ...)
  iconv(readLines(path, warn = FALSE), "latin1", "UTF-8")
}

# The text that a plot writes, such as its axis labels.
plotted_text <- function(code) {
  shown <- grep("\\) Tj$", pdf_lines(code), value = TRUE)
  gsub("\\\\(.)", "\\1", sub("^[^(]*\\((.*)\\) Tj$", "\\1", shown))
}

expect_contains_text <- function(code, wanted) {
  testthat::expect_identical(setdiff(wanted, plotted_text(code)), character())
}

# What a plot draws, from the device's display list: by kind, a list of the
# numeric arguments of each call. Points and lines are both `plotXY`.
drawn <- function(code, width = 7, height = 7) {
  withr::local_pdf(NULL, width = width, height = height)
  grDevices::dev.control("enable")
  force(code)
  calls <- lapply(grDevices::recordPlot()[[1]], \(entry) as.list(entry[[2]]))
  calls <- Filter(function(call) is.list(call[[1]]), calls)
  kinds <- vapply(calls, \(call) sub("^C_", "", paste0(call[[1]]$name, "")), "")
  split(lapply(calls, function(call) {
    if (is.list(call[-1][1][[1]])) c(call[[2]][1:2], call[-(1:2)]) else call[-1]
  }), kinds)
}

# Some call of this kind has these first arguments; `NULL` stands for any.
expect_drawn <- function(drawing, kind, ...) {
  wanted <- list(...)
  stopifnot(length(unlist(wanted)) > 0)
  agrees <- function(given, wanted) {
    is.null(wanted) || (is.numeric(given) && isTRUE(all.equal(
      as.vector(given), as.vector(unname(wanted)),
      tolerance = 1e-10
    )))
  }
  found <- vapply(drawing[[kind]], function(call) {
    all(mapply(agrees, call[seq_along(wanted)], wanted))
  }, NA)
  testthat::expect(any(found), paste("No", kind, "has those coordinates."))
}

expect_band <- function(drawing, x, low, high) {
  expect_drawn(drawing, "polygon", c(x, rev(x)), c(low, rev(high)))
}

# The colours of a heat map's cells are within one step of these values.
expect_heat <- function(drawing, values, range, panel = 1) {
  colour <- drawing$image[[panel]][[3]]
  testthat::expect_identical(as.vector(is.na(colour)), as.vector(is.na(values)))
  share <- (pmax(values, range[1]) - range[1]) / diff(range)
  error <- abs(as.vector(colour) / 63 - as.vector(share))
  testthat::expect_lt(max(error, na.rm = TRUE), 1 / 63)
}
