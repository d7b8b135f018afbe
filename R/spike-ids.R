#' A name as it is compared: without case, spaces or separators
#'
#' @param names Character vector.
#' @noRd
fold_name <- function(names) {
  names <- enc2utf8(as.character(names))
  names[!validUTF8(names)] <- encodeString(names[!validUTF8(names)])
  tolower(gsub("[\\h\\v._-]", "", names, perl = TRUE))
}

#' Does this hold numbers, flags or text?
#'
#' @param x Any object.
#' @noRd
is_plain_vector <- function(x) {
  typeof(x) %in% c("logical", "integer", "double", "character")
}

#' Some evenly spaced elements of a vector, or all of a short one
#'
#' @param values Vector.
#' @noRd
thinned <- function(values) {
  n <- length(values)
  if (n <= 1e4) values else values[seq(1, n, length.out = 1e4)]
}

#' The distinct values, in any order
#'
#' `unique()` sizes its table for the whole vector, which is slow for millions
#' of spikes from a few units.
#'
#' @param values Atomic vector.
#' @noRd
distinct_values <- function(values) {
  small <- is.integer(values) && !anyNA(values) &&
    min(values, 0L) == 0 && max(values, 0L) < length(values)
  if (small) {
    return(which(tabulate(values + 1L) > 0) - 1L)
  }
  common <- unique(thinned(values))
  unique(c(common, values[match(values, common, 0L) == 0L]))
}

#' The distinct values, in an order that does not depend on the locale
#'
#' @param values Atomic vector.
#' @noRd
sorted_ids <- function(values) {
  values <- if (is.object(values)) unique(values) else distinct_values(values)
  keys <- if (is.character(values)) enc2utf8(values) else values
  values[order(keys, method = "radix")]
}

#' The first few values, as text for a message
#'
#' @param values Vector.
#' @param n Whole number: the most to show.
#' @noRd
first_few <- function(values, n = 5) {
  shown <- encodeString(id_text(utils::head(values, n)))
  c(substr(shown, 1, 60), if (length(values) > n) "...")
}

#' Text in Unicode's composed form, and any other values as they are
#'
#' An accented letter may be stored as one character or as two, which look the
#' same. File names on macOS have two, and typed text has one.
#'
#' @param values Vector.
#' @noRd
in_one_form <- function(values) {
  text <- if (is.character(values)) distinct_values(values) else levels(values)
  text <- text[grepl("[^ -~]", text, perl = TRUE, useBytes = TRUE)]
  if (length(text) == 0) {
    return(values)
  }
  text <- text[utf8::utf8_valid(text)]
  composed <- utf8::utf8_normalize(text)
  compose <- function(old) {
    changed <- which(old %in% text[composed != text])
    replace(old, changed, composed[match(old[changed], text)])
  }
  if (is.factor(values)) {
    levels(values) <- compose(levels(values))
    return(values)
  }
  compose(values)
}

#' Identifiers as text, so that 100000, 1e5 and "100000" are one
#'
#' @param ids Atomic vector.
#' @noRd
id_text <- function(ids) {
  if (!is.double(ids) || is.object(ids)) {
    text <- as.character(ids)
    return(if (is.numeric(ids)) text else in_one_form(text))
  }
  text <- replace(sprintf("%.15g", ids), is.na(ids), NA)
  inexact <- which(as.numeric(text) != ids | abs(ids) >= 1e15)
  text[inexact] <- sprintf("%.17g", ids[inexact])
  text
}

#' Match identifiers that may differ in type
#'
#' @param ids,known Atomic vectors.
#' @noRd
match_ids <- function(ids, known) {
  if (is.factor(ids)) {
    return(match(id_text(levels(ids)), id_text(known))[ids])
  }
  if (is.object(ids)) {
    ids <- as.character(ids)
  }
  if (is.integer(ids) && is.integer(known)) {
    return(match(ids, known))
  }
  distinct <- distinct_values(ids)
  match(id_text(distinct), id_text(known))[match(ids, distinct)]
}
