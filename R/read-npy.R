#' Read a vector of numbers from a NumPy file
#'
#' @param path String: a `.npy` file of integers or floats, with at most one
#'   dimension longer than 1.
#' @param call Environment of the user's call.
#' @return A double vector. Integers that a double cannot hold are refused.
#' @noRd
read_npy <- function(path, call = caller_env()) {
  npy <- describe_npy(
    path, "Copy the file again from the sorter's output, or pass the spikes to
           {.fn spike_trials}.", call
  )
  if (sum(npy$shape > 1) > 1) {
    npy$refuse("holds a matrix, not one number for each spike")
  }
  read_npy_values(npy)
}

#' Check a NumPy file, and say how its numbers are stored
#'
#' @param hint String: a cli template of advice, for errors.
#' @inheritParams read_npy
#' @return As `parse_npy_header()`, with the `path`, the `offset` of the data in
#'   bytes, and the function to `refuse` it.
#' @noRd
describe_npy <- function(path, hint, call) {
  check_file(path, "dir", call)
  refuse <- function(cause) {
    abort_infobound(c("{.file {path}} {cause}.", i = hint), call = call)
  }
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  layout <- parse_npy_header(read_npy_header(connection, refuse), refuse)
  offset <- seek(connection)
  held <- file.size(path) - offset
  needed <- layout$n * layout$size
  if (held != needed) {
    refuse(sprintf(
      "is %s: its header promises %s bytes of data, but it holds %s",
      if (held < needed) "truncated" else "damaged",
      format_count(needed), format_count(held)
    ))
  }
  c(layout, list(path = path, offset = offset, refuse = refuse))
}

#' Read a run of a NumPy file's numbers, in the order in which they are stored
#'
#' @param npy List from `describe_npy()`.
#' @param skip,n Whole numbers of values to pass over, and to read.
#' @noRd
read_npy_values <- function(npy, skip = 0, n = npy$n) {
  connection <- file(npy$path, "rb", raw = TRUE)
  on.exit(close(connection))
  seek(connection, npy$offset + skip * npy$size)
  if (npy$kind == "f") {
    return(readBin(connection, "double", n, npy$size, endian = npy$endian))
  }
  values <- cpp_read_integers(
    readBin(connection, "raw", n * npy$size), npy$size, npy$kind == "i",
    npy$endian == "big"
  )
  if (!cpp_all_within(values, 2^53 - 1)) {
    npy$refuse("holds an integer of 2^53 or more, which R cannot keep exactly")
  }
  values
}

#' A function that gives one row of the matrix in a NumPy file
#'
#' Rows are read as they are asked for, unless the file is stored by columns.
#'
#' @inheritParams read_npy_values
#' @noRd
npy_row_reader <- function(npy) {
  if (npy$by_column) {
    values <- read_npy_values(npy)
    dim(values) <- npy$shape
    return(function(row) values[row, ])
  }
  function(row) read_npy_values(npy, (row - 1) * npy$shape[2], npy$shape[2])
}

#' Read the text of a NumPy header
#'
#' @param connection Binary connection at the start of the file.
#' @param refuse Function that signals an error, given its cause.
#' @noRd
read_npy_header <- function(connection, refuse) {
  take <- function(n) {
    bytes <- readBin(connection, "raw", n)
    if (length(bytes) < n) {
      refuse("is truncated: it ends within its header")
    }
    bytes
  }
  if (!identical(take(6), c(as.raw(0x93), charToRaw("NUMPY")))) {
    refuse("is not a NumPy file")
  }
  version <- as.integer(take(2))
  if (!version[1] %in% 1:3 || version[2] != 0) {
    refuse("is in an unknown version of the NumPy format")
  }
  digits <- as.integer(take(if (version[1] == 1) 2 else 4))
  size <- sum(digits * 256^(seq_along(digits) - 1))
  bytes <- as.integer(take(min(size, 65535)))
  if (size > 65535 || !all(bytes %in% c(10, 32:126))) {
    refuse("has a damaged header")
  }
  intToUtf8(bytes)
}

#' The type and length that a NumPy header states
#'
#' @param header String: a Python dictionary.
#' @inheritParams read_npy_header
#' @return A list: `kind` (`"i"`, `"u"` or `"f"`), `size` in bytes, `endian`,
#'   `n`, `shape`, and the flag `by_column`.
#' @noRd
parse_npy_header <- function(header, refuse) {
  header <- gsub("\\s*([][{}(),:])\\s*", "\\1", gsub("\\s+", " ", header))
  header <- chartr("\"", "'", header)
  field <- function(pattern) {
    pattern <- paste0("[{,]", pattern, "[,}]")
    regmatches(header, regexec(pattern, header))[[1]][-1]
  }
  shape <- field("'shape':\\((([0-9]{1,15}L?,){0,8}([0-9]{1,15}L?)?)\\)")
  order <- field("'fortran_order':(True|False)")
  if (length(shape) == 0 || length(order) == 0) {
    refuse("has a damaged header")
  }
  type <- field("'descr':'([<>][iu][1248]|[<>]f[48]|\\|[iu]1)'")
  if (length(type) == 0 || nchar(gsub("[^:]", "", header)) != 3) {
    refuse("does not hold plain integers or floats")
  }
  shape <- as.numeric(strsplit(gsub("L", "", shape[1]), ",")[[1]])
  list(
    kind = substr(type, 2, 2), size = as.integer(substr(type, 3, 3)),
    endian = if (startsWith(type, ">")) "big" else "little", n = prod(shape),
    shape = shape, by_column = order == "True"
  )
}
