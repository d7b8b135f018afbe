#' The positions of the columns whose names suggest several spikes in a row
#'
#' @param names Character vector.
#' @inheritParams read_delimited
#' @noRd
several_time_columns <- function(names, style) {
  names <- fold_name(names)
  chosen <- fold_name(style$columns[names(style$columns) == "time"])
  plural <- !"time" %in% names && all(chosen %in% plural_time_names)
  numbered <- numbered_time_columns(names, chosen)
  if (length(numbered) > 0) {
    return(numbered)
  }
  which(plural & names %in% plural_time_names)
}

#' Which column has one spike's time in each row? There may be none.
#'
#' @param header List from `find_text_header()`.
#' @inheritParams read_delimited
#' @noRd
single_time_column <- function(header, keys, style) {
  names <- fold_name(header$names)
  rows <- header$rows
  if (length(several_time_columns(names, style)) == 0 || length(rows) == 0) {
    return(names %in% fold_name(keys) & length(rows) > 0)
  }
  plural <- names %in% plural_time_names
  times <- parse_numbers(vapply(rows, `[`, "", which.max(plural)), style$dec)
  plural & !anyNA(times) & all(lengths(rows) == length(names))
}

#' How many columns with a role do some fields name? 0 unless one is a key.
#'
#' @param fields Character vector.
#' @inheritParams read_delimited
#' @noRd
count_roles <- function(fields, keys, style, arg) {
  # Most rows are numbers alone, which no name with a letter can match.
  worded <- function(text) grepl("[a-zA-Z]", text, useBytes = TRUE)
  if (!any(worded(fields)) && all(worded(c(keys, style$columns)))) {
    return(0)
  }
  fields <- fold_name(fields[!is.na(fields)])
  several <- arg == "spikes" && length(several_time_columns(fields, style)) > 0
  roles <- intersect(fields, fold_name(c(keys, spike_columns, style$columns)))
  if (several || any(roles %in% fold_name(keys))) several + length(roles) else 0
}

#' Which of the first rows of a file or sheet is the header? There may be none.
#'
#' A title or a label may name a role too. But the header names most, has a word
#' and no number for every column, and stands just above the numbers.
#'
#' @param rows List of the fields of the rows that are not blank.
#' @inheritParams read_delimited
#' @noRd
header_row <- function(rows, keys, style, arg) {
  if (!is.null(style$skip)) {
    rows <- utils::head(rows, 1)
  }
  count <- function(pattern) vapply(rows, \(row) sum(grepl(pattern, row)), 0)
  roles <- vapply(rows, count_roles, 0, keys, style, arg)
  numeric <- count("^[-+.]?[0-9]") > 0
  above <- c(numeric, FALSE)[-1]
  ranked <- order(-roles, numeric, lengths(rows), -count("[[:alpha:]]"), !above)
  if (any(roles > 0)) ranked[1]
}

#' The separators of a text file, unless the user names another
#' @noRd
usual_separators <- c(",", ";", "\t", "|")

#' Find a text file's header, which also shows what separates its fields
#'
#' Left to itself, `fread()` takes a title for the header if it has as many
#' commas, and passes over rows of data that differ from those below them.
#'
#' @param top Character vector: the first lines.
#' @inheritParams read_delimited
#' @return `NULL`, or a list: the header's `line`, `sep` and `names`; the fields
#'   of the first `rows` below it; and a flag that is `doubtful` if the header
#'   is one name short, and nothing marks the first column as row names.
#' @noRd
find_text_header <- function(top, keys, style, arg) {
  line <- which(grepl("\\S", top) & seq_along(top) > (style$skip %||% 0))
  # NumPy and MATLAB write their headers as comments.
  top <- sub("^[#%] *(?=\\w)", "", top[line], perl = TRUE)
  seps <- heading_separators(top, keys, style, arg)
  rows <- strsplit(top, "[[:space:],;|\"]+")
  # Of a line that cannot be the header, only the numbers matter.
  rows <- lapply(rows, grep, pattern = "^[-+.]?[0-9]", value = TRUE)
  rows[!is.na(seps)] <- Map(split_line, top[!is.na(seps)], seps[!is.na(seps)])
  k <- header_row(rows, keys, style, arg)
  if (!is.null(k)) {
    below <- top[-seq_len(k)]
    sep <- style$sep %||% separator_below(seps[k], rows[[k]], below)
    fields <- lapply(below, split_line, sep)
    short <- has_row_names(rows[[k]], below, sep, fields)
    list(
      line = line[k], sep = sep, rows = fields,
      names = c(if (short) "", rows[[k]]),
      doubtful = short && !all(startsWith(below, "\""))
    )
  }
}

#' For each line, the first separator with which it names a key, or `NA`
#'
#' @param lines Character vector.
#' @inheritParams read_delimited
#' @noRd
heading_separators <- function(lines, keys, style, arg) {
  keyed <- function(fields) count_roles(fields, keys, style, arg) > 0
  find <- function(seps) {
    vapply(lines, function(line) {
      sep <- if (grepl("[[:alpha:]]", line)) {
        Find(function(sep) {
          fields <- split_line(line, sep)
          length(fields) > 1 && keyed(fields)
        }, seps)
      }
      sep %||% NA_character_
    }, "", USE.NAMES = FALSE)
  }
  last <- utils::tail(lines, 1)
  seps <- find(style$sep %||% usual_separators)
  if (any(vapply(stats::na.omit(seps), grepl, NA, last, fixed = TRUE))) {
    return(seps)
  }
  # Titles have spaces too, and often more words than the table has columns.
  if (is.null(style$sep) && all(is.na(seps))) {
    seps <- find(" ")
    words <- function(text) lengths(strsplit(trimws(text), "[[:space:],;|]+"))
    wordy <- words(lines) > words(last)
    if (any(!is.na(seps) & !wordy)) seps[wordy] <- NA
  }
  lone <- vapply(gsub("\"", "", lines), keyed, NA)
  replace(seps, lone, style$sep %||% "\t")
}

#' What separates the rows?
#'
#' NumPy leaves a header's spaces whatever the rows have. Under a lone name,
#' only row names call for a separator.
#'
#' @inheritParams has_row_names
#' @noRd
separator_below <- function(sep, names, lines) {
  fits <- function(own) {
    fitting <- lengths(lapply(lines, split_line, own)) == length(names)
    has_row_names(names, lines, own) || sum(fitting) > length(lines) / 2
  }
  if (length(names) == 1) {
    seps <- c(usual_separators, " ")
    return(Find(\(own) has_row_names(names, lines, own), seps) %||% "\t")
  }
  c(if (sep == " ") Find(fits, c("\t", " ", usual_separators)), sep)[1]
}

#' The fields of one line
#'
#' @param line,sep Strings.
#' @noRd
split_line <- function(line, sep) {
  # A stray quote warns, and is judged when the table itself is read.
  suppressWarnings(scan(
    text = gsub("\r", "", line, fixed = TRUE), what = "",
    sep = if (sep == " ") "" else sep, quote = "\"", na.strings = NULL,
    strip.white = TRUE, quiet = TRUE, blank.lines.skip = FALSE
  ))
}

#' Do the rows begin with names that have no heading, as R writes them?
#'
#' @param names Character vector: the header's fields.
#' @param lines Character vector: the lines below it.
#' @param sep String.
#' @param rows List of the fields of `lines`.
#' @noRd
has_row_names <- function(names, lines, sep,
                          rows = lapply(lines, split_line, sep)) {
  first <- vapply(rows, `[`, "", 1)
  last <- vapply(rows, `[`, "", length(names) + 1)
  # Times that run on from the last heading leave some cells empty.
  run_on <- fold_name(names[length(names)]) %in% plural_time_names &&
    any(last %in% missing_words)
  numbered <- length(rows) > 0 && all(lengths(rows) == length(names) + 1) &&
    !anyDuplicated(first) && all(grepl("^[0-9]+$", first))
  # Rows may all end with a separator, or a lone label with a unit: "45 deg".
  ending <- if (length(names) == 1) last[1] else ""
  # An unquoted number before a comma could be half of a decimal.
  bare <- all(
    length(rows) > 1, !all(last %in% ending),
    sep != "," | length(names) > 1 & first == seq_along(first)
  )
  numbered && !run_on && (bare || all(startsWith(lines, "\"")))
}

#' Refuse a header that is one name short, unless the first column names rows
#'
#' R writes row names so, but it could be the last heading that is missing. Row
#' names are believed unless they would move a heading from a column that suits
#' it to one that does not. Some files suit both readings, so the user is told.
#'
#' @param names Character vector: the header's fields, after an empty one.
#' @param time `NULL`, or a logical vector: which column has the spikes' times?
#' @inheritParams name_cells
#' @noRd
check_row_names <- function(cells, names, time, style, path, call) {
  headed <- function(roles) {
    chosen <- style$columns[names(style$columns) %in% roles]
    which(fold_name(names) %in% fold_name(c(roles, chosen)))
  }
  moved <- function(columns, unsuitable) {
    any(vapply(columns[columns <= length(cells)], function(k) {
      unsuitable(cell_numbers(cells[[k]])) &&
        !unsuitable(cell_numbers(cells[[k - 1]]))
    }, NA))
  }
  fractional <- function(values) any(values != round(values), na.rm = TRUE)
  like_ids <- function(values) {
    !anyNA(values) && !fractional(values) &&
      mean(values %in% values[duplicated(values)]) > 0.5
  }
  first <- cell_numbers(cells[[1]])
  # A first column that counts up is unlikely to hold times, but may be trials.
  consecutive <- sum(diff(sort(first)) == 1) >= (length(first) - 1) / 2
  times <- union(headed(c("time", "onset")), which(as.logical(time)))
  suited <- !moved(headed("trial"), fractional) &&
    (consecutive || !moved(times, like_ids))
  if (!suited || !names_rows(cells[[1]])) {
    abort_infobound(c(
      "In {.file {path}}, the rows have one field more than the header, and it
       is not clear which column lacks a heading.",
      i = "Give every column a heading. In R, write the file with
           {.code row.names = FALSE} or {.code col.names = NA}."
    ), call = call)
  }
  cli::cli_inform(c(
    "In {.file {path}}, the header is one name short, so the first column was
     passed over as row names.",
    i = "If it holds data, give every column a heading."
  ), class = "infobound_message")
}

#' Could a first column with no heading be row names, from R or pandas?
#'
#' R's are all different. Those of pandas count from 0 again in each table that
#' was joined, and the rows may have been sorted since.
#'
#' @param first Vector: the whole first column.
#' @noRd
names_rows <- function(first) {
  first <- first[!is.na(first)]
  if (!anyDuplicated(first)) {
    return(TRUE)
  }
  numbers <- cell_numbers(first)
  if (anyNA(numbers) || any(numbers < 0 | numbers >= length(numbers))) {
    return(FALSE)
  }
  counts <- tabulate(numbers + 1)
  # Ids may count from 0 too, but there are few of them, and each is common.
  cpp_all_whole(numbers) && !is.unsorted(-counts) && (
    counts[1] < length(counts) ||
      all(numbers == 0 | numbers == c(-1, numbers[-length(numbers)]) + 1)
  )
}

#' A column as numbers, `NA` where it has none
#'
#' @param cells Vector.
#' @noRd
cell_numbers <- function(cells) {
  if (is.numeric(cells)) cells else parse_numbers(as.character(cells), NULL)
}

#' The advice for a file whose header or separator may have been mistaken
#' @noRd
layout_advice <- paste(
  "For another separator, or lines above the header, give `read_spikes()` its",
  "`sep` or `skip`."
)

#' Refuse a file in which no header was found
#'
#' @inheritParams find_text_header
#' @inheritParams read_delimited
#' @noRd
abort_no_header <- function(path, top, keys, call) {
  if (!any(grepl("\\S", top))) {
    abort_infobound("{.file {path}} is empty.", call = call)
  }
  abort_infobound(c(
    "{.file {path}} has no header with a column {.or {.field {keys}}}.",
    x = "It begins: {.val {first_few(setdiff(trimws(top), ''), 2)}}.",
    i = "Add a header or, if the column has another name, pass it in
         {.arg columns}.",
    i = layout_advice
  ), call = call)
}
