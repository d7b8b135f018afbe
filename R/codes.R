#' Number the distinct rows of some keys from 1, in the order of the keys
#'
#' Text is in the order of the C locale, and missing values come last.
#'
#' @param keys List of one or more atomic vectors of one length.
#' @noRd
row_codes <- function(keys) {
  cpp_tally(lapply(keys, as_sort_key), numeric())$code
}

#' Number a data frame's distinct rows in order of appearance
#'
#' @param columns Data frame.
#' @noRd
appearance_codes <- function(columns) {
  codes <- row_codes(c(list(integer(nrow(columns))), columns))
  match(codes, unique(codes))
}

#' Numbers, none missing, that sort and tie as the values do
#'
#' @param values Atomic vector.
#' @noRd
as_sort_key <- function(values) {
  plain <- is.factor(values) || (is_numbers(values) && !is.object(values))
  if (plain && !anyNA(values)) {
    return(values)
  }
  # The bits of a 64-bit integer are no double to sort by.
  if (inherits(values, "integer64")) {
    return(match_ids(values, sort(unique(values), na.last = TRUE)))
  }
  find <- if (is.character(values)) data.table::chmatch else match
  find(values, sorted_ids(values))
}

#' Split `1:n` into consecutive runs
#'
#' @param n Whole number.
#' @param size Number: the longest run.
#' @noRd
index_runs <- function(n, size) {
  size <- max(1, floor(size))
  lapply(seq(1, n, by = size), function(first) first:min(n, first + size - 1))
}
