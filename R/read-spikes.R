#' Read spikes and trials from text or Excel
#'
#' Makes a recording from two files: a table of spikes and a table of trials.
#' [spike_trials()] describes their columns. The files may be Excel workbooks,
#' or text that is separated by commas, semicolons, tabs, bars or spaces. Print
#' the result to check that it has the units, trials and labels that you expect.
#'
#' @section Tables:
#' A table needs a header: a line that names its columns. The header is looked
#' for among the first 100 lines, and it may be written as a comment, as NumPy
#' does. Titles above it and blank rows are passed over. Column names are put in
#' lower case.
#'
#' A first column with no heading is passed over if it holds row names, as R and
#' pandas write them. If its values repeat in a way that row names do not, it is
#' kept as `column_1`. A header that is one name short, as [write.table()]
#' leaves it, is also taken to stand over row names. A message says so, unless
#' they are in quotes. But if the values suggest that the last column is the one
#' without a name, you are asked to give every column a heading.
#'
#' The ids of units and trials stay as they are written, so `1.1` and `1.10` are
#' two units. A warning points out names that differ only in letter case or
#' spaces. A label becomes numeric only if no two of its values would then be
#' equal. A label is missing if it is empty, `NA`, `NaN`, `n/a`, or an Excel
#' error such as `#N/A`.
#'
#' A row that cannot be read is an error, and so is a damaged file.
#'
#' @section Workbooks:
#' Reading a workbook needs the packages readxl and xml2. The sheet that is read
#' is the one called `spikes` or `trials`, or else the only one with the right
#' columns. So one workbook may hold both tables.
#'
#' * Ids and labels have the 15 digits that Excel shows.
#' * A cell that is formatted as a time, such as `01:02.500`, is read as that
#'   length of time, whatever `time_unit` is.
#' * A date becomes a label such as `2024-01-05`. It cannot be a spike's time or
#'   an onset.
#' * A cell that is merged over several rows gives its value to each of them.
#' * An Excel error in place of a time or an id is an error here too, and so is
#'   a formula that was saved without its value.
#'
#' In the older `.xls` format, errors and merged cells look empty, so save such
#' a workbook as `.xlsx`.
#'
#' @section A row for each trial:
#' The file of spikes may instead have a row for each trial. It then shows the
#' trials with no spike too, so `trials` is optional. The times may be laid out
#' in three ways:
#'
#' * They are in numbered columns, such as `spike1` and `spike2`, with empty
#'   cells where a trial has no more spikes.
#' * They are in a column called `times` or `spike_times`. Each of its cells
#'   lists a trial's times, or else the times run on from that column to the end
#'   of the row.
#' * The file has no header, and each line lists one trial's times. An empty
#'   line is a trial with no spike.
#'
#' If the rows have no `trial` column, they must be in the order of `trials`.
#'
#' @param spikes,trials Paths of the files. Text may be compressed with gzip,
#'   bzip2 or xz. `trials` may also be a data frame or, for spikes with a row
#'   for each trial, a vector of stimuli or `NULL`.
#' @param sep String: the character that separates the fields. By default it is
#'   the comma, semicolon, tab, bar or space that separates the header's.
#' @param skip Whole number of lines above the header. By default the header is
#'   looked for. If the two files differ in `sep`, `skip` or `dec`, name the
#'   file that you mean, as in `skip = c(trials = 2)`.
#' @param dec String: the decimal mark, `"."` or `","`. By default either is
#'   accepted, and a time that could be read both ways, such as `1,234`, is an
#'   error.
#' @param encoding String: the encoding of a text file, `"UTF-8"` or
#'   `"Latin-1"`.
#' @inheritParams spike_trials
#' @return A [spike_trials] object.
#' @examples
#' read_spikes(
#'   system.file("extdata", "it_spikes.csv", package = "infobound"),
#'   system.file("extdata", "it_trials.csv", package = "infobound")
#' )
#'
#' # One line of times for each trial
#' path <- tempfile()
#' writeLines(c("110 250", "", "180"), path)
#' read_spikes(path, c("face", "car", "face"), c(0, 0.5), time_unit = "ms")
#' @export
read_spikes <- function(spikes, trials = NULL, span = NULL, time_unit = NULL,
                        sample_rate = NULL, units = NULL, columns = NULL,
                        dec = NULL, encoding = c("UTF-8", "Latin-1"),
                        keep_silence = FALSE, sep = NULL, skip = NULL) {
  call <- environment()
  check_file(spikes, "spikes", call)
  if (!file_format(spikes) %in% c("text", "xlsx", "xls")) {
    abort_other_format(spikes, file_format(spikes), call)
  }
  clock <- spike_clock(time_unit, sample_rate, keep_silence, call)
  style <- text_style(columns, sep, skip, dec, encoding, clock, call)
  trials <- as_trial_table(trials, clock, call, style)
  style$n_trials <- nrow(trials)
  spikes <- read_spike_table(spikes, "time", style, "spikes", call)
  check_columns_found(style$columns, c(names(spikes), names(trials)), call)
  from_tables(spikes, trials, span, clock, units, style$columns, call)
}

#' Check how a table is written
#'
#' @param clock List from `spike_clock()`.
#' @param call Environment of the user's call.
#' @inheritParams read_spikes
#' @noRd
text_style <- function(columns, sep, skip, dec, encoding, clock, call) {
  list(
    columns = check_columns(columns, call), per_second = clock$per_second,
    encoding = check_choice(encoding, c("UTF-8", "Latin-1"), call = call),
    by_file = list(
      sep = by_file(sep, function(sep) {
        mark <- "^(?![\"'.+-])[[:punct:] \t]\\z"
        if (!grepl(mark, check_string(sep, call = call), perl = TRUE)) {
          abort_argument(sep, "a space, tab or mark such as \":\"", "sep", call)
        }
        sep
      }),
      skip = by_file(skip, \(skip) check_count(skip, 0, 1e4, call = call)),
      dec = by_file(dec, \(dec) check_choice(dec, c(".", ","), call = call))
    )
  )
}

#' An argument's value for `spikes` and for `trials`, as a named list
#'
#' @param value One value for both, `NULL`, or a vector with those names.
#' @param check Function that checks one value, and returns it.
#' @noRd
by_file <- function(value, check) {
  files <- c("spikes", "trials")
  named <- is.vector(value) && length(value) > 0 &&
    all(rlang::names2(value) %in% files)
  if (!named && !is.null(value)) {
    value <- list(spikes = value, trials = value)
  }
  lapply(as.list(value), check)
}

#' A table of trials from a data frame, a file or a vector of stimuli
#'
#' @param trials Data frame, path, vector, list of labels as MATLAB holds them,
#'   or `NULL`, which is returned.
#' @inheritParams text_style
#' @inheritParams read_spike_table
#' @noRd
as_trial_table <- function(trials, clock, call, style = list()) {
  check_given(trials, "trials", call)
  if (is.null(trials) || is.data.frame(trials)) {
    return(trials)
  }
  if (rlang::is_string(trials)) {
    keys <- c("trial", "onset", "stimulus", "start_time", style$keys)
    style$per_second <- clock$per_second
    return(read_spike_table(trials, keys, style, "trials", call))
  }
  stimuli <- if (is.list(trials)) lapply(trials, unlist) else trials
  valid <- (is.list(stimuli) || is_plain_vector(stimuli)) &&
    all(lengths(stimuli) == 1) && sum(dim(trials) > 1) <= 1
  if (!valid) {
    wanted <- "a data frame or a vector of stimuli, or the path of a file"
    abort_argument(trials, wanted, "trials", call)
  }
  list2DF(list(stimulus = unname(c(unlist(stimuli)))))
}

#' Point out labels or units that look like one value, typed in two ways
#'
#' @param table Data frame, which is returned.
#' @noRd
check_spellings <- function(table) {
  for (k in which(vapply(table, is.character, NA))) {
    values <- distinct_values(table[[k]])
    plain <- tolower(gsub("\\s|[.]$", "", values, perl = TRUE))
    alike <- values[plain %in% plain[anyDuplicated(plain)] & nchar(plain) > 1]
    if (length(alike) > 0) {
      warn_infobound(c(
        "{.field {names(table)[k]}} has the values {.val {first_few(alike)}},
         which are kept apart.",
        i = "If they are one, spell it in one way."
      ))
    }
  }
  table
}

#' Read a table of spikes or trials, and give each column its type
#'
#' @param keys Character vector: standard names, one of which marks the header.
#' @param style List with any of the fields of `text_style()`, more `keys` for a
#'   table of trials, and `n_trials` for one of spikes.
#' @inheritParams read_delimited
#' @noRd
read_spike_table <- function(path, keys, style, arg, call) {
  columns <- style$columns %||% character()
  keys <- c(keys, columns[names(columns) %in% keys])
  style <- c(lapply(style$by_file, `[[`, arg), style)
  table <- read_delimited(path, keys, style, arg, call)
  names(table) <- lower_names(names(table))
  folded <- fold_name(names(table))
  role <- c(names(columns), spike_columns)[
    match(folded, fold_name(c(columns, spike_columns)))
  ]
  role[role %in% "time" & arg != "spikes"] <- NA
  several <- if (arg == "spikes") several_time_columns(folded, style)
  plural <- intersect(several, which(folded %in% plural_time_names))
  role[several] <- "time"
  role[plural] <- "times"
  in_sheet <- file_format(path) != "text"
  for (k in seq_along(table)) {
    table[[k]] <- if (is.double(table[[k]]) && in_sheet) {
      parse_sheet_numbers(table[[k]], role[k])
    } else {
      parse_column(table, k, role[k], style$dec, path, call)
    }
  }
  if (length(plural) == 1 && all(lengths(table[[plural]]) == 1)) {
    table[[plural]] <- as.double(unlist(table[[plural]]))
    if (!"time" %in% names(columns)) names(table)[plural] <- "time"
  }
  check_spellings(table)
}

#' A workbook's column of numbers, with the type that its role calls for
#'
#' @param numbers Numeric vector.
#' @inheritParams parse_column
#' @noRd
parse_sheet_numbers <- function(numbers, role) {
  if (role %in% c("time", "onset", "t_start", "t_stop")) {
    return(numbers)
  }
  switch(role,
    unit = ,
    trial = parse_ids(cell_text(numbers)),
    times = lapply(numbers, function(time) time[!is.na(time)]),
    parse_labels(cell_text(numbers), ".")
  )
}

#' One column of a file, with the type that its role calls for
#'
#' @param table Data frame from `read_delimited()`.
#' @param k Whole number: the column's position.
#' @param role String or `NA`: its standard name, or `"times"` if its cells may
#'   each list several.
#' @inheritParams parse_times
#' @noRd
parse_column <- function(table, k, role, dec, path, call) {
  text <- table[[k]]
  if (is.numeric(text) || is.list(text)) {
    return(text)
  }
  switch(role,
    unit = ,
    trial = parse_ids(text),
    times = split_times(as.character(text), dec, path, call),
    time = ,
    onset = ,
    t_start = ,
    t_stop = {
      text <- as.character(text)
      text[text %in% missing_words] <- NA
      parse_times(text, dec, names(table)[k], path, call)
    },
    if (is.factor(text)) {
      parse_labels(levels(text), dec)[text]
    } else {
      parse_labels(text, dec)
    }
  )
}
