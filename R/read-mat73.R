# A cell array of version 7.3 has a dataset for each cell. hdf5r's documented
# objects take milliseconds each to make, which is minutes for one recording. So
# these functions call the routines that it registers, which wrap HDF5's C
# interface one for one. hdf5r does not document them, and may change them.

#' Read the variables of an open MATLAB 7.3 file
#'
#' @param file An `H5File`.
#' @inheritParams check_file
#' @noRd
read_mat73 <- function(file, call) {
  names <- names(file)[!startsWith(names(file), "#")]
  h5 <- c(hdf5_routines(call), list(depth = 0, call = call))
  read_mat73_members(file$id, names, h5)
}

#' The functions of HDF5's C interface that hdf5r registers, and some constants
#'
#' @inheritParams check_file
#' @return A named list. Each function returns a list: what HDF5 returned, and
#'   then the buffers that it filled.
#' @noRd
hdf5_routines <- function(call) {
  names <- c(
    "Aclose", "Aexists", "Aget_storage_size", "Aget_type", "Aopen", "Aread",
    "Dget_space", "Dget_type", "Dread", "Iget_type", "Oclose", "Oopen",
    "Rdereference2", "Sclose", "Sget_simple_extent_dims",
    "Sget_simple_extent_ndims", "Tclose", "Tget_class", "ToR_Post"
  )
  if (!all(vapply(paste0("R_H5", names), is.loaded, NA, "hdf5r"))) {
    abort_infobound(c(
      "This build of {.pkg hdf5r} cannot read MATLAB 7.3 files.",
      i = "Install one that uses HDF5 1.10 or later, or save the file in MATLAB
           with {.code -v7}."
    ), call = call)
  }
  routines <- lapply(stats::setNames(nm = names), function(name) {
    routine <- getNativeSymbolInfo(paste0("R_H5", name), "hdf5r")
    # R CMD check cannot inspect a routine that is found only at run time, and
    # with --as-cran it notes a plain .Call() of one, even inside dontCheck().
    # It does not see this call at all, so only our tests check the arguments.
    function(...) do.call(.Call, list(routine, ...))
  })
  # A type is closed when its object is collected, so the objects are kept.
  types <- list(
    double = hdf5r::h5types$H5T_NATIVE_DOUBLE,
    reference = hdf5r::h5types$H5T_STD_REF_OBJ
  )
  codes <- c("H5I_GROUP", "H5T_COMPOUND", "H5T_REFERENCE")
  c(
    routines, lapply(types, function(type) type$id), list(types = types),
    sapply(codes, \(code) as.integer(hdf5r::h5const[[code]]), simplify = FALSE)
  )
}

#' Read the variables of a file, or the fields of a struct
#'
#' @param id HDF5's identifier of an open object.
#' @param names Character vector.
#' @param h5 List from `hdf5_routines()`, with the user's `call` and the `depth`
#'   of cells and structs around the object.
#' @noRd
read_mat73_members <- function(id, names, h5) {
  lapply(stats::setNames(nm = names), function(name) {
    read_mat73_object(h5$Oopen(id, name, 0)[[1]], h5)
  })
}

#' How deep cells and structs may be nested, well within what R's stack holds
#' @noRd
max_mat_depth <- 40

#' Read a variable, field or cell, and close it
#'
#' @inheritParams read_mat73_members
#' @noRd
read_mat73_object <- function(id, h5) {
  force(id)
  on.exit(h5$Oclose(id))
  h5$depth <- h5$depth + 1
  if (h5$depth > max_mat_depth) {
    abort_infobound(c(
      "A cell array or struct holds itself, or is over {max_mat_depth} deep.",
      i = "MATLAB cannot make one that holds itself. Save the file again."
    ), call = h5$call)
  }
  class <- mat73_attribute(id, "MATLAB_class", TRUE, h5) %||% "double"
  if (h5$Aexists(id, "MATLAB_object_decode")[[1]] > 0) {
    return(unread_mat(class))
  }
  if (as.integer(h5$Iget_type(id)[[1]]) == h5$H5I_GROUP) {
    return(read_mat73_group(id, h5))
  }
  # An empty array stores its dimensions in place of values.
  if (isTRUE(mat73_attribute(id, "MATLAB_empty", FALSE, h5) == 1)) {
    return(switch(class, char = "", cell = , struct = list(), numeric()))
  }
  values <- read_mat73_dataset(id, h5)
  if (!is.double(values)) {
    return(values)
  }
  switch(class,
    char = apply(values, 1, intToUtf8, allow_surrogate_pairs = TRUE),
    int64 = ,
    uint64 = if (all(abs(values) < 2^53)) values else unread_mat(huge_integers),
    values
  )
}

#' Read a struct, or a sparse matrix as a plain one
#'
#' @inheritParams read_mat73_members
#' @noRd
read_mat73_group <- function(id, h5) {
  group <- hdf5r::H5Group$new(h5$Oopen(id, ".", 0)[[1]])
  on.exit(group$close())
  members <- read_mat73_members(id, names(group), h5)
  rows <- mat73_attribute(id, "MATLAB_sparse", FALSE, h5)
  if (is.null(rows) || is.raw(members$data)) {
    return(if (is.null(rows)) members else members$data)
  }
  sizes <- diff(c(members$jc))
  cells <- cbind(c(members$ir) + 1, rep(seq_along(sizes), sizes))
  replace(matrix(0, rows, length(sizes)), cells, members$data %||% numeric())
}

#' Read an array of numbers, or the cells that an array refers to
#'
#' @inheritParams read_mat73_members
#' @noRd
read_mat73_dataset <- function(id, h5) {
  space <- h5$Dget_space(id)[[1]]
  type <- h5$Dget_type(id)[[1]]
  on.exit(list(h5$Sclose(space), h5$Tclose(type)))
  rank <- h5$Sget_simple_extent_ndims(space)[[1]]
  dims <- h5$Sget_simple_extent_dims(space, numeric(rank), numeric())$dims
  dims <- if (rank == 0) 1 else rev(as.double(dims))
  read <- function(as, buffer) h5$Dread(id, as, 0, 0, 0, buffer, FALSE)$buf
  kind <- as.integer(h5$Tget_class(type)[[1]])
  if (kind == h5$H5T_COMPOUND) {
    return(unread_mat("complex numbers"))
  }
  if (kind != h5$H5T_REFERENCE) {
    return(array(read(h5$double, numeric(prod(dims))), dims))
  }
  references <- matrix(read(h5$reference, raw(8 * prod(dims))), 8)
  array(lapply(seq_len(prod(dims)), function(k) {
    read_mat73_object(h5$Rdereference2(id, 0, 0, references[, k])[[1]], h5)
  }), dims)
}

#' One string or number that describes an object, or `NULL`
#'
#' @param name String.
#' @param text Flag: is it a string?
#' @inheritParams read_mat73_members
#' @noRd
mat73_attribute <- function(id, name, text, h5) {
  if (h5$Aexists(id, name)[[1]] == 0) {
    return()
  }
  attribute <- h5$Aopen(id, name, 0)[[1]]
  type <- h5$Aget_type(attribute)[[1]]
  on.exit(list(h5$Tclose(type), h5$Aclose(attribute)))
  size <- as.double(h5$Aget_storage_size(attribute)[[1]])
  if (!text) {
    return(h5$Aread(attribute, h5$double, numeric(size), FALSE)$buf[1])
  }
  buffer <- h5$Aread(attribute, type, raw(size), FALSE)$buf
  h5$ToR_Post(buffer, type, 1, 0L, attribute)
}
