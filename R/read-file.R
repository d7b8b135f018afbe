#' Check the path of a file
#'
#' @param path Any object.
#' @param arg String: the argument that named the file.
#' @param call Environment of the user's call.
#' @noRd
check_file <- function(path, arg, call) {
  check_string(path, arg = arg, call = call)
  if (!utils::file_test("-f", path) || file.access(path, 4) != 0) {
    abort_infobound(
      "{.arg {arg}} must be a file that can be read; {.val {path}} is not.",
      call = call
    )
  }
}

#' The format that a file's first bytes declare, or else `"text"`
#'
#' @param path String.
#' @noRd
file_format <- function(path) {
  marks <- list(
    mat73 = charToRaw("MATLAB 7.3 MAT"), mat = charToRaw("MATLAB 5.0 MAT"),
    hdf5 = c(0x89, 0x48, 0x44, 0x46), npy = c(0x93, 0x4e, 0x55, 0x4d),
    xlsx = c(0x50, 0x4b, 0x03, 0x04), xls = c(0xd0, 0xcf, 0x11, 0xe0),
    utf16 = c(0xff, 0xfe), utf16 = c(0xfe, 0xff)
  )
  first <- readBin(path, "raw", 128)
  found <- vapply(marks, function(mark) {
    identical(first[seq_along(mark)], as.raw(mark))
  }, NA)
  # MATLAB's opening words vary, but its header ends with the version.
  versions <- c("0001494d" = "mat", "01004d49" = "mat", "0002494d" = "mat73")
  version <- versions[names(versions) == paste(first[125:128], collapse = "")]
  c(unname(version), names(marks)[found], "text")[1]
}

#' Refuse a file that is no table, saying what it is and how to read it
#'
#' @param format String from `file_format()`.
#' @inheritParams check_file
#' @noRd
abort_other_format <- function(path, format, call) {
  abort_infobound(switch(format,
    mat = c(
      "{.file {path}} is a MATLAB file.",
      i = "Open it with {.fn read_mat}, which uses {.pkg R.matlab}, and pass its
           cell array or raster to {.fn as_spike_trials}."
    ),
    mat73 = c(
      "{.file {path}} is a MATLAB 7.3 file.",
      i = "Open it with {.fn read_mat}, which uses {.pkg hdf5r}, and pass its
           cell array or raster to {.fn as_spike_trials}."
    ),
    hdf5 = c(
      "{.file {path}} is an HDF5 file.",
      i = "If it is NWB, use {.fn read_nwb}; otherwise open it with
           {.pkg hdf5r}."
    ),
    npy = c(
      "{.file {path}} is a NumPy array.",
      i = "If a sorter wrote it, pass its folder to {.fn read_phy}."
    ),
    utf16 = c("{.file {path}} is UTF-16 text.", i = "Save it as UTF-8.")
  ), call = call)
}

#' Evaluate a library's call, and refuse the file if it warns or fails
#'
#' @param code Expression.
#' @param as String: what the file was to be read as.
#' @param hint String or `NULL`.
#' @param harmless String or `NULL`: words of a warning that is no fault.
#' @inheritParams check_file
#' @noRd
read_or_refuse <- function(code, path, as, hint, call, harmless = NULL) {
  # fread() only warns when it drops rows, and must be left to finish.
  faults <- character()
  note <- function(fault) faults <<- c(faults, conditionMessage(fault))
  value <- withCallingHandlers(
    tryCatch(code, error = function(error) {
      if (inherits(error, "infobound_error")) stop(error) else note(error)
    }),
    warning = function(fault) {
      note(fault)
      invokeRestart("muffleWarning")
    }
  )
  if (!is.null(harmless)) {
    faults <- faults[!grepl(harmless, faults, fixed = TRUE)]
  }
  if (length(faults) > 0) {
    abort_infobound(c(
      "{.file {path}} cannot be read as {as}.",
      x = "{substr(encodeString(faults[1]), 1, 300)}",
      i = if (!is.null(hint)) "{hint}"
    ), call = call)
  }
  value
}

#' How many rows are searched for a header
#' @noRd
header_rows <- 100

#' The lines of a text file, with any carriage returns at their ends
#'
#' @param whole Flag. If not, just those in which to look for the header.
#' @inheritParams read_delimited
#' @noRd
read_text_lines <- function(path, style, whole, call) {
  bytes <- read_sound_bytes(path, whole, call)
  end <- if (length(grepRaw("\n", bytes, fixed = TRUE)) > 0) "\n" else "\r"
  ends <- if (!whole) grepRaw(end, bytes, fixed = TRUE, all = TRUE)
  wanted <- sum(style$skip, header_rows)
  if (length(ends) >= wanted || length(ends) > 0 && length(bytes) == 2^20) {
    bytes <- bytes[seq_len(ends[min(length(ends), wanted)])]
  }
  lines <- strsplit(rawToChar(bytes), end, fixed = TRUE, useBytes = TRUE)[[1]]
  lines <- as_utf8(lines, style, path, call)
  sub("^(\ufeff|\u00ef\u00bb\u00bf)", "", lines, perl = TRUE)
}

#' The bytes of a text file, which is refused if it is damaged anywhere
#'
#' @inheritParams read_text_lines
#' @noRd
read_sound_bytes <- function(path, whole, call) {
  marked <- marked_copy(path)
  connection <- if (is.null(marked)) file(path, "rb") else gzfile(marked, "rb")
  on.exit(list(close(connection), unlink(marked)))
  read <- function(n) {
    hint <- "It is damaged: copy it again."
    read_or_refuse(readBin(connection, "raw", n), path, "text", hint, call)
  }
  ended <- is.null(marked)
  chunks <- list()
  passed <- 0
  repeat {
    chunk <- read(2^20)
    if (length(chunk) == 0) break
    nul <- grepRaw(as.raw(0), chunk, fixed = TRUE)
    last <- !ended & identical(nul, length(chunk))
    if (last && length(read(1)) == 0) {
      ended <- TRUE
      chunk <- chunk[-nul]
    } else if (length(nul) > 0) {
      abort_infobound(c(
        "{.file {path}} is damaged, or is not text: byte
         {format_count(passed + nul)} is a NUL.",
        i = "A crash or a broken copy leaves such bytes where data were. Copy or
             export the file again, as UTF-8."
      ), call = call)
    }
    if (whole || passed == 0) chunks[[length(chunks) + 1]] <- chunk
    passed <- passed + length(chunk)
  }
  if (!ended) {
    abort_infobound(
      c("{.file {path}} is damaged: it ends early.", i = "Copy it again."),
      call = call
    )
  }
  as.raw(unlist(chunks))
}

#' The function that opens a compressed file, or `NULL` for a plain file
#'
#' @inheritParams file_format
#' @noRd
compressed_connection <- function(path) {
  connection <- file(path)
  on.exit(close(connection))
  kinds <- list(gzfile = gzfile, bzfile = bzfile, xzfile = xzfile)
  kinds[[summary(connection)$class]]
}

#' A copy of a compressed file with a NUL added, or `NULL` for a plain file
#'
#' R reads a file that was cut short in silence, but then cannot reach the NUL.
#'
#' @inheritParams file_format
#' @noRd
marked_copy <- function(path) {
  open <- compressed_connection(path)
  if (!is.null(open)) {
    copy <- tempfile()
    file.copy(path, copy, copy.mode = FALSE)
    connection <- open(copy, "ab")
    on.exit(close(connection))
    writeBin(as.raw(0), connection)
    copy
  }
}

#' A file's text as UTF-8
#'
#' @param text Character vector.
#' @inheritParams read_text_lines
#' @noRd
as_utf8 <- function(text, style, path, call) {
  latin <- identical(style$encoding, "Latin-1")
  text <- iconv(text, if (latin) "latin1" else "UTF-8", "UTF-8")
  if (anyNA(text) || !all(validUTF8(text))) {
    abort_infobound(c(
      "{.file {path}} is not UTF-8 text.",
      i = "Save it as UTF-8, or give {.fn read_spikes}
           {.code encoding = \"Latin-1\"}."
    ), call = call)
  }
  text
}

#' Say what a reader chose, and return the words for `print()`
#'
#' @param note String.
#' @noRd
inform_reader <- function(note) {
  cli::cli_inform("{note}", class = "infobound_message")
  note
}
