# R.matlab reads the arrays. But it wraps integers round at 2^31, and loses its
# place at an object, both without a word. So it is given each variable with
# wide integers as doubles, and objects as bytes that it passes through.

#' The codes of the format's types of element, and classes of array
#' @noRd
mat_type <- list(
  int8 = 1L, int32 = 5L, uint32 = 6L, double = 9L, int64 = 12L, uint64 = 13L,
  array = 14L, compressed = 15L
)
mat_class <- list(
  cell = 1L, struct = 2L, object = 3L, sparse = 5L, double = 6L,
  numbers = 6:15, wide = 12:15, handle = 16L, opaque = 17L
)

#' The bytes in a number of each type, by its code
#' @noRd
mat_type_sizes <- c(1, 1, 2, 2, 4, 4, 4, NA, 8, NA, NA, 8, 8)

#' Read the variables of a MATLAB file of version 5 to 7
#'
#' @inheritParams check_file
#' @noRd
read_mat5 <- function(path, call) {
  check_installed("R.matlab", "to read MATLAB files", call)
  bytes <- readBin(path, "raw", file.size(path))
  endian <- if (identical(bytes[127:128], charToRaw("MI"))) "big" else "little"
  read <- function(contents) {
    array <- mat_element(mat_type$array, contents, endian)
    R.matlab::readMat(c(bytes[1:128], array), fixNames = FALSE)
  }
  # If a damaged stream has no end, memDecompress() takes all the memory there
  # is. Noise after it makes that an error, and is not reached otherwise.
  noise <- writeBin(sin(seq_len(2^17)), raw())
  read_variable <- function(element) {
    if (element$type == mat_type$compressed) {
      inflated <- memDecompress(c(element$data, noise), "gzip")
      element <- mat_elements(inflated, endian)[[1]]
    }
    contents <- safe_array(element, endian)
    tryCatch(read(contents), error = function(error) {
      name <- mat_elements(contents, endian)[[3]]
      read(unread_array(name, unread_mat("try saving with -v7.3"), endian))
    })
  }
  variables <- read_or_refuse(
    do.call(c, lapply(mat_elements(bytes, endian, 128), read_variable)),
    path, "a MATLAB file",
    "If it is not damaged, save it in MATLAB with `-v7.3`.", call
  )
  # MATLAB keeps the contents of objects in a variable with no name.
  lapply(variables[rlang::names2(variables) != ""], plain_mat_variable)
}

#' Cut bytes at their tags, into a list of each element's `type` and `data`
#'
#' @param bytes Raw vector.
#' @param endian `"little"` or `"big"`.
#' @param at Whole number of bytes to pass over.
#' @noRd
mat_elements <- function(bytes, endian, at = 0) {
  elements <- list()
  while (at != length(bytes)) {
    tag <- readBin(bytes[at + 1:8], "integer", 2, endian = endian)
    # Up to four bytes of data may share their tag's place.
    small <- tag[1] >= 65536
    size <- if (small) tag[1] %/% 65536 else tag[2]
    start <- at + if (small) 4 else 8
    if (!isTRUE(size >= 0 && start + size <= length(bytes))) {
      stop("It ends within a variable.")
    }
    elements[[length(elements) + 1]] <- list(
      type = tag[1] %% 65536,
      data = if (size > 0) bytes[(start + 1):(start + size)] else raw()
    )
    padding <- if (tag[1] != mat_type$compressed) (at - start - size) %% 8
    at <- min(sum(start, size, padding), length(bytes))
  }
  elements
}

#' The bytes of an element
#'
#' @param type Whole number from `mat_type`.
#' @param data Raw vector.
#' @inheritParams mat_elements
#' @noRd
mat_element <- function(type, data, endian) {
  tag <- writeBin(as.integer(c(type, length(data))), raw(), endian = endian)
  c(tag, data, raw(-length(data) %% 8))
}

#' The contents of an array, in a form that R.matlab reads rightly
#'
#' Its parts are its flags, dimensions and name, and then its values.
#'
#' @param array List from `mat_elements()`.
#' @inheritParams mat_elements
#' @noRd
safe_array <- function(array, endian) {
  parts <- mat_elements(array$data, endian)
  if (length(parts) == 0) {
    return(raw())
  }
  place <- if (endian == "little") 1 else 4
  class <- as.integer(parts[[1]]$data[place])
  if (class == mat_class$opaque) {
    return(unread_array(parts[[2]], parts[[4]]$data, endian))
  }
  if (class %in% c(mat_class$object, mat_class$handle)) {
    what <- if (class == mat_class$object) parts[[4]]$data
    return(unread_array(parts[[3]], what %||% unread_mat("function"), endian))
  }
  check_mat_size(parts, class, endian)
  values <- seq_along(parts) > 3
  parts[values] <- lapply(parts[values], safe_values, class, endian)
  if (any(vapply(parts, is.null, NA))) {
    return(unread_array(parts[[3]], unread_mat(huge_integers), endian))
  }
  if (class %in% mat_class$wide) {
    parts[[1]]$data[place] <- as.raw(mat_class$double)
  }
  unlist(lapply(parts, function(part) {
    mat_element(part$type, part$data, endian)
  }))
}

#' Stop at an array that is larger than its values, which R.matlab would repeat
#'
#' @param parts List from `mat_elements()`.
#' @inheritParams safe_values
#' @noRd
check_mat_size <- function(parts, class, endian) {
  dims <- parts[[2]]$data
  size <- prod(readBin(dims, "integer", length(dims) / 4, endian = endian))
  held <- if (class %in% mat_class$numbers && size > 0) {
    length(parts[[4]]$data) / mat_type_sizes[parts[[4]]$type]
  } else if (class %in% c(mat_class$cell, mat_class$struct)) {
    # A struct with no fields holds nothing, whatever its size.
    max(length(parts) - 3, if (class == mat_class$struct) 1e4)
  }
  if (!isTRUE(all(size <= held))) {
    stop("An array has fewer values than its dimensions call for.")
  }
}

#' One part of an array's values, or `NULL` if R cannot hold them
#'
#' MATLAB stores whole numbers of any class in the least type that holds them.
#'
#' @param part List from `mat_elements()`.
#' @param class Whole number from `mat_class`.
#' @inheritParams mat_elements
#' @noRd
safe_values <- function(part, class, endian) {
  if (part$type == mat_type$array) {
    return(list(type = part$type, data = safe_array(part, endian)))
  }
  wide <- unlist(mat_type[c("int32", "uint32", "int64", "uint64")])
  type <- names(wide)[wide == part$type]
  if (length(type) == 0 || !class %in% c(mat_class$sparse, mat_class$numbers)) {
    return(part)
  }
  size <- if (endsWith(type, "64")) 8 else 4
  values <- cpp_read_integers(
    part$data, size, startsWith(type, "i"), endian == "big"
  )
  if (all(abs(values) < 2^53)) {
    list(type = mat_type$double, data = writeBin(values, raw(), 8, endian))
  }
}

#' The contents of an array that R.matlab returns as `unread_mat()` does
#'
#' @param name List from `mat_elements()`: the array's name.
#' @param what Raw vector from `unread_mat()`.
#' @inheritParams mat_elements
#' @noRd
unread_array <- function(name, what, endian) {
  integers <- function(...) writeBin(c(...), raw(), endian = endian)
  c(
    mat_element(mat_type$uint32, integers(mat_class$handle, 0L), endian),
    mat_element(mat_type$int32, integers(1L, 1L), endian),
    mat_element(name$type, name$data, endian),
    mat_element(mat_type$int8, what, endian)
  )
}

#' A variable from R.matlab, with bare cells, and structs as named lists
#'
#' @param value Any object.
#' @noRd
plain_mat_variable <- function(value) {
  if (!is.list(value)) {
    attr(value, "Csingle") <- NULL # nolint: object_name_linter.
    return(if (is.character(value)) c(value) else value %||% numeric())
  }
  fields <- dimnames(value)[[1]]
  if (is.null(fields)) {
    cells <- lapply(value, function(cell) plain_mat_variable(cell[[1]]))
    return(structure(cells, dim = dim(value)))
  }
  size <- dim(value)[-1]
  value <- matrix(lapply(value, plain_mat_variable), length(fields))
  lapply(stats::setNames(seq_along(fields), fields), function(k) {
    if (ncol(value) == 1) value[[k, 1]] else array(value[k, ], size)
  })
}
