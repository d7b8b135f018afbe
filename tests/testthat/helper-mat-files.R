# Writers of MATLAB files. They share no code with the readers.

# Numbers of a class, stored as a type; both are named as NumPy names them.
mat_numbers <- function(values, type, class = NULL) {
  structure(values, type = type, array = if (is.null(class)) type else class)
}

# Each field is a list, with a value for each element of the struct array.
mat_struct <- function(fields, dims = c(1, 1)) {
  structure(list(fields = fields, dims = dims), class = "struct")
}

mat_object <- function(class) structure(list(class), class = "opaque")

# The bytes of a version 5 variable. An unclassed list is a cell array.
mat5_variable <- function(value, name, endian) {
  int <- function(...) integer_bytes(c(...), 4, endian)
  element <- function(type, bytes) {
    if (length(bytes) %in% 1:4) {
      return(c(int(type + 65536 * length(bytes)), bytes[1:4]))
    }
    c(int(type, length(bytes)), bytes, raw(-length(bytes) %% 8))
  }
  text <- function(words) element(1, charToRaw(words))
  inner <- function(values) unlist(lapply(values, mat5_variable, "", endian))
  array <- function(class, dims, ...) {
    size <- if (!is.null(dims)) element(5, int(dims))
    element(14, c(element(6, int(class, 0)), size, text(name), ...))
  }
  dims <- if (is.null(dim(value))) c(1, length(value)) else dim(value)
  if (inherits(value, "opaque")) {
    ids <- list(mat_numbers(c(3707764736, 2, 1, 1, 1, 1), "u4"))
    array(17, NULL, text("MCOS"), text(value[[1]]), inner(ids))
  } else if (inherits(value, "struct")) {
    names <- unlist(lapply(names(value$fields), \(name) charToRaw(name)[1:32]))
    cells <- do.call(rbind, lapply(value$fields, c))
    array(2, value$dims, element(5, int(32)), element(1, names), inner(cells))
  } else if (is.list(value)) {
    array(1, dims, inner(value))
  } else if (is.character(value)) {
    array(4, c(1, nchar(value)), element(16, charToRaw(value)))
  } else {
    stored <- c(attr(value, "type"), "f8")[1]
    types <- c("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", "i8", "u8")
    classes <- c(8:13, 7, 6, 14, 15)[types == c(attr(value, "array"), "f8")[1]]
    size <- as.integer(substr(stored, 2, 2))
    bytes <- if (startsWith(stored, "f")) {
      writeBin(as.double(value), raw(), size, endian)
    } else {
      integer_bytes(c(value), size, endian)
    }
    array(classes, dims, element(c(1:7, 9, 12, 13)[types == stored], bytes))
  }
}

mat5_file <- function(variables, endian = "little", compress = FALSE,
                      frame = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".mat", .local_envir = frame)
  elements <- Map(function(value, name) {
    bytes <- mat5_variable(value, name, endian)
    packed <- memCompress(unname(bytes), "gzip")
    tag <- integer_bytes(c(15, length(packed)), 4, endian)
    if (compress) c(tag, packed) else bytes
  }, variables, names(variables))
  writeBin(c(
    charToRaw(sprintf("%-124s", "A MAT-file")),
    integer_bytes(c(0x0100, 0x4d49), 2, endian),
    unlist(elements, use.names = FALSE)
  ), path)
  path
}

# `fill` is a function of the open file.
mat73_file <- function(fill, frame = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".mat", .local_envir = frame)
  settings <- hdf5r::H5P_FILE_CREATE$new()$set_userblock(512)
  file <- hdf5r::H5File$new(path, "w", file_create_pl = settings)
  fill(file)
  file$close_all()
  bytes <- readBin(path, "raw", file.size(path))
  writeBin(replace(bytes, 1:19, charToRaw("MATLAB 7.3 MAT-file")), path)
  path
}

# A cell array of the objects that are called `cells` in the group "#refs#".
add_cells <- function(file, name, cells, dims) {
  references <- hdf5r::H5R_OBJECT$new(length(cells), id = file)
  addresses <- lapply(stats::setNames(nm = unique(cells)), function(cell) {
    file$create_reference(file.path("#refs#", cell))$ref
  })
  references$ref <- unlist(addresses[cells], use.names = FALSE)
  dim(references) <- dims
  file[[name]] <- references
}
