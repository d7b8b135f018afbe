#' Read a delimited file or a workbook as a data frame, named by its header
#'
#' A text file's columns are text. A table of spikes may be huge, so its columns
#' come as numbers if they can, and its text as factors.
#'
#' @param path String.
#' @param keys Character vector of names, one of which marks the header.
#' @param style List that may hold `columns`, `sep`, `skip`, `dec`, `encoding`
#'   and the `per_second` of the user's times.
#' @param arg String: the argument that named the file.
#' @param call Environment of the user's call.
#' @noRd
read_delimited <- function(path, keys, style, arg, call) {
  check_file(path, arg, call)
  format <- file_format(path)
  if (format %in% c("xlsx", "xls")) {
    return(read_workbook(path, format, keys, style, arg, call))
  }
  if (format != "text") {
    abort_other_format(path, format, call)
  }
  top <- read_text_lines(path, style, FALSE, call)
  header <- find_text_header(top, keys, style, arg)
  if (is.null(header)) {
    if (arg != "spikes") abort_no_header(path, top, keys, call)
    return(read_time_lines(path, top, style, call))
  }
  time <- if (arg == "spikes") single_time_column(header, keys, style)
  several <- if (arg == "spikes") several_time_columns(header$names, style)
  if (!any(time) && length(several) == length(header$names)) {
    return(read_time_lines(path, top, style, call, header$line))
  }
  cells <- if (any(time)) {
    spike_cells(path, header, time, top, style, call)
  } else {
    text_cells(path, header, style, arg, call)
  }
  if (header$doubtful) {
    check_row_names(cells, header$names, time, style, path, call)
  }
  name_cells(cells, header$names, path, call)
}

#' Read rows of cells, and refuse the file if any is lost
#'
#' @param ... Arguments to [data.table::fread()].
#' @inheritParams read_delimited
#' @noRd
fread_cells <- function(path, call, ...) {
  cells <- as.list(read_or_refuse(
    data.table::fread(
      ...,
      header = FALSE, fill = TRUE, na.strings = c("", "NA"),
      blank.lines.skip = TRUE, integer64 = "double", data.table = FALSE,
      showProgress = FALSE
    ),
    path, "one table", "Every row needs as many fields as the header.", call,
    # This is about an earlier call, which the user interrupted.
    harmless = "was not cleaned up"
  ))
  # A quote that never closes makes one cell of the rest, and gives no warning.
  last <- unlist(lapply(Filter(is.character, cells), utils::tail, 1))
  open <- grepl("^\"[^\"].*[\r\n].*[^\r\n]", last, useBytes = TRUE)
  if (any(open)) {
    abort_infobound(c(
      "In {.file {path}}, a quotation mark is never closed:
       {.val {first_few(last[open][1])}}.",
      i = "Close it or remove it."
    ), call = call)
  }
  cells
}

#' The columns of a table with one spike in each row
#'
#' @param time Logical vector: which column holds the times?
#' @inheritParams single_time_column
#' @inheritParams find_text_header
#' @inheritParams read_delimited
#' @noRd
spike_cells <- function(path, header, time, top, style, call) {
  plain <- path
  # fread() knows fewer kinds of compression than R, and only by their names.
  if (!is.null(compressed_connection(path))) {
    plain <- tempfile()
    on.exit(unlink(plain))
    writeBin(read_sound_bytes(path, TRUE, call), plain)
  }
  sample <- vapply(header$rows, `[`, "", which.max(time))
  commas <- any(grepl(",", sample)) && !length(ambiguous_commas(sample, NULL))
  dec <- style$dec %||% if (commas) "," else "."
  ids <- c("unit", "trial", "session", style$columns)
  ids <- which(fold_name(header$names) %in% fold_name(ids) & !time)
  # fread() counts each carriage return before the last as a line of its own.
  above <- top[seq_len(header$line)]
  skip <- header$line + sum(nchar(gsub("[^\r]|\r$", "", above)))
  read <- function(text) {
    fread_cells(
      path, call,
      file = plain, skip = skip, sep = header$sep, keepLeadingZeros = TRUE,
      dec = if (dec == header$sep) "." else dec,
      colClasses = list(character = c(text, which(time & dec == header$sep)))
    )
  }
  cells <- read(integer())
  # As fractions, the units 1.1 and 1.10 would be one.
  if (!all(unlist(lapply(cells[ids], class)) %in% c("integer", "character"))) {
    cells <- read(ids)
  }
  for (k in which(vapply(cells, is.character, NA))) {
    values <- distinct_values(cells[[k]])
    values <- values[grepl("[^ \t]", values, useBytes = TRUE)]
    cells[[k]] <- structure(
      data.table::chmatch(cells[[k]], values),
      levels = as_utf8(values, style, path, call), class = "factor"
    )
  }
  cells
}

#' The columns of any other table, as text
#'
#' @inheritParams spike_cells
#' @noRd
text_cells <- function(path, header, style, arg, call) {
  lines <- read_text_lines(path, style, TRUE, call)
  number <- which(grepl("\\S", lines, perl = TRUE))
  number <- number[number >= header$line]
  lines <- sub("\r+$", "", lines[number], perl = TRUE)
  if (arg == "spikes") {
    lines <- gather_run_on_times(lines, header)
  }
  # Under a lone name, fread() would not see the column of row names.
  if (identical(header$names == "", c(TRUE, FALSE))) {
    lines[1] <- paste0("row", header$sep, lines[1])
  }
  cells <- lapply(fread_cells(
    path, call,
    text = c(lines, ""), sep = header$sep, colClasses = "character",
    encoding = "UTF-8"
  ), `[`, -1)
  rows <- if (header$sep == " ") gsub(" +", " ", trimws(lines)) else lines
  widths <- 1 + count_of_character(rows[-1], header$sep)
  short <- which(widths < length(header$names))[1]
  one_line_each <- length(cells[[1]]) == length(widths)
  if (arg != "spikes" && !is.na(short) && one_line_each) {
    abort_infobound(c(
      "In {.file {path}}, row {short} below the header (line
       {number[short + 1]}) has too few fields:
       {.val {first_few(lines[short + 1])}}.",
      i = "Every row needs as many as the header. Remove notes and totals."
    ), call = call)
  }
  cells
}

#' Give columns their names, and drop what is empty
#'
#' @param cells List of columns.
#' @param names Character vector: the header's fields.
#' @inheritParams read_delimited
#' @noRd
name_cells <- function(cells, names, path, call) {
  width <- max(length(cells), length(names))
  names <- trimws(enc2utf8(names))[seq_len(width)]
  names[is.na(names)] <- ""
  absent <- rep(NA, if (width > length(cells)) length(cells[[1]]) else 0)
  cells <- c(cells, rep(list(absent), width - length(cells)))
  # Unnamed columns are a trailing separator, row names from R or pandas, or
  # the rest of a list of times.
  spare <- names == ""
  spare[spare] <- vapply(cells[spare], function(v) all(is.na(v)), NA)
  spare[1] <- names[1] == "" && names_rows(cells[[1]])
  if (names[1] == "") names[1] <- "column_1"
  cells <- cells[!spare]
  names <- names[!spare]
  last <- max(which(names != ""))
  if (fold_name(names[last]) %in% plural_time_names && last < length(names)) {
    names[last:length(names)] <- paste0("spike", 1:(length(names) - last + 1))
  }
  if (any(names == "")) {
    abort_infobound(c(
      "In {.file {path}}, row {which.min(is.na(cells[[match('', names)]]))}
       below the header has a field with no heading.",
      i = "Every row needs as many fields as the header.", i = layout_advice
    ), call = call)
  }
  if (all(vapply(cells, anyNA, NA))) {
    cells <- lapply(cells, `[`, !Reduce(`&`, lapply(cells, is.na)))
  }
  list2DF(stats::setNames(cells, names))
}

#' Names in lower case, unless that would make two of them one
#'
#' @param names Character vector.
#' @noRd
lower_names <- function(names) {
  lower <- tolower(names)
  ifelse(lower %in% lower[duplicated(lower)], names, lower)
}
