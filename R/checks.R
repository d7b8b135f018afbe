#' Refuse an argument, saying what it must be and what it is
#'
#' @param x Any object: the argument's value.
#' @param wanted String: what the argument must be.
#' @param arg String: the argument's name.
#' @param call Environment of the user's call.
#' @noRd
abort_argument <- function(x, wanted, arg, call) {
  abort_infobound(
    "{.arg {arg}} must be {wanted}, not {describe(x)}.",
    call = call
  )
}

#' Check that an argument with no default was given
#'
#' @param x Any object: the argument itself.
#' @inheritParams abort_argument
#' @noRd
check_given <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (missing(x)) {
    abort_infobound("{.arg {arg}} is missing, and has no default.", call = call)
  }
}

#' Is this one finite number?
#'
#' @param x Any object.
#' @noRd
is_number <- function(x) {
  is.numeric(x) && length(x) == 1 && is.null(dim(x)) && is.finite(x)
}

#' Check one finite number, and return it as a plain double
#'
#' @param min,max Numbers: the range allowed.
#' @param open Flag: are the ends of the range themselves refused?
#' @param null_ok Flag: is `NULL` allowed?
#' @inheritParams abort_argument
#' @noRd
check_number <- function(x, min = -Inf, max = Inf, open = FALSE,
                         null_ok = FALSE, arg = caller_arg(x),
                         call = caller_env()) {
  check_given(x, arg, call)
  if (null_ok && is.null(x)) {
    return(NULL)
  }
  within <- if (open) `<` else `<=`
  if (!(is_number(x) && within(min, x) && within(x, max))) {
    words <- if (open) c("above", "below") else c("at least", "at most")
    limits <- paste(words, c(min, max))[is.finite(c(min, max))]
    wanted <- paste("one finite number", paste(limits, collapse = " and "))
    abort_argument(x, trimws(wanted), arg, call)
  }
  as.double(x)
}

#' Check one whole number, and return it as an integer
#'
#' @inheritParams check_number
#' @noRd
check_count <- function(x, min = 1, max = .Machine$integer.max,
                        null_ok = FALSE, arg = caller_arg(x),
                        call = caller_env()) {
  check_given(x, arg, call)
  if (null_ok && is.null(x)) {
    return(NULL)
  }
  if (!(is_number(x) && x == round(x) && x >= min && x <= max)) {
    wanted <- paste(
      "one whole number from", format_count(min), "to", format_count(max)
    )
    abort_argument(x, wanted, arg, call)
  }
  as.integer(x)
}

#' Check `TRUE` or `FALSE`
#'
#' @inheritParams abort_argument
#' @noRd
check_flag <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!rlang::is_bool(x)) {
    abort_argument(x, "TRUE or FALSE", arg, call)
  }
  isTRUE(x)
}

#' Check `family`, which by default joins the channels of a signal
#'
#' @param family,fdr Any objects: the arguments' values.
#' @param kind List from `response_kind()`.
#' @inheritParams abort_argument
#' @noRd
check_family <- function(family, kind, fdr, call = caller_env()) {
  family <- family %||% if (kind$counts || isTRUE(fdr)) "unit" else "all"
  check_choice(family, c("unit", "all"), call = call)
}

#' Check `fdr`, which needs tests and a family for each unit
#'
#' @param fdr Any object: the argument's value.
#' @param permutations Whole number, already checked.
#' @param family String: `"unit"` or `"all"`.
#' @inheritParams abort_argument
#' @noRd
check_fdr <- function(fdr, permutations, family = "unit", call = caller_env()) {
  fdr <- check_flag(fdr, "fdr", call)
  if (fdr && permutations == 0) {
    abort_infobound(
      "{.arg fdr} adjusts p-values, so first set {.arg permutations}.",
      call = call
    )
  }
  if (fdr && identical(family, "all")) {
    abort_infobound(
      "{.arg fdr} corrects over units, so it needs {.code family = \"unit\"}.",
      call = call
    )
  }
  fdr
}

#' Check one string
#'
#' @inheritParams check_number
#' @noRd
check_string <- function(x, null_ok = FALSE, arg = caller_arg(x),
                         call = caller_env()) {
  check_given(x, arg, call)
  if (!(rlang::is_string(x) || (null_ok && is.null(x)))) {
    abort_argument(x, "one string", arg, call)
  }
  x
}

#' Check a choice among names, and return it
#'
#' @param choices Character vector; by default, the default of the caller's
#'   argument. An argument left equal to it means its first element.
#' @param several Flag: may more than one be chosen? All are, by default.
#' @inheritParams abort_argument
#' @noRd
check_choice <- function(x, choices = NULL, several = FALSE,
                         arg = caller_arg(x), call = caller_env()) {
  check_given(x, arg, call)
  if (is.null(choices)) {
    # Base R finds the default many times faster than rlang does.
    name <- if (missing(arg)) as.character(substitute(x)) else arg
    choices <- eval(formals(sys.function(sys.parent()))[[name]])
  }
  if (identical(x, choices) && !several) {
    return(choices[1])
  }
  sized <- is.character(x) & length(x) > 0 & (several | length(x) == 1)
  if (!sized || !all(x %in% choices)) {
    listed <- toString(paste0("\"", choices, "\""), width = 200)
    abort_argument(
      if (sized) setdiff(x, choices)[1] else x,
      paste(if (several) "among" else "one of", listed), arg, call
    )
  }
  unique(as.vector(x))
}

#' Check that an argument is a result of this package
#'
#' @param class Character vector of the classes allowed.
#' @param wanted String, such as `"a fit from bbmi()"`.
#' @inheritParams abort_argument
#' @noRd
check_class <- function(x, class, wanted, arg = caller_arg(x),
                        call = caller_env()) {
  check_given(x, arg, call)
  if (!inherits(x, class)) {
    abort_argument(x, wanted, arg, call)
  }
  x
}

#' Refuse arguments that would vanish into `...`
#'
#' @param ... The caller's dots.
#' @param call Environment of the user's call.
#' @noRd
check_dots_empty <- function(..., call = caller_env()) {
  if (...length() > 0) {
    given <- rlang::names2(match.call(expand.dots = FALSE)$...)
    given[given == ""] <- "(unnamed)"
    abort_infobound(
      c("Unknown argument{?s}: {.arg {given}}.", i = "Check the spelling."),
      call = call
    )
  }
}

#' Check that a suggested package is installed
#'
#' @param package String: its name.
#' @param purpose String, such as `"to read NWB files"`.
#' @param call Environment of the user's call.
#' @noRd
check_installed <- function(package, purpose, call = caller_env()) {
  if (!requireNamespace(package, quietly = TRUE)) {
    abort_infobound(c(
      "The package {.pkg {package}} is needed {purpose}.",
      i = "Run {.code install.packages(\"{package}\")}."
    ), call = call)
  }
}

#' Check a table of finite numbers, and return it as a matrix of doubles
#'
#' @param x A matrix, data frame or vector, or an array of three dimensions,
#'   whose last two are joined. Logical values count as 0 and 1.
#' @param layout String, such as `"trials by units"`.
#' @param max_values Number: the most values allowed.
#' @param largest Number: the largest absolute value allowed.
#' @param missing_ok Flag: are missing values let through?
#' @inheritParams abort_argument
#' @noRd
check_matrix <- function(x, layout, max_values, largest, missing_ok = FALSE,
                         arg = caller_arg(x), call = caller_env()) {
  check_given(x, arg, call)
  force(arg)
  wanted <- paste("a numeric matrix or data frame,", layout)
  if (!is.data.frame(x) && !(is_numbers(x) && length(dim(x)) <= 3)) {
    if (is.character(x)) {
      abort_infobound("{.arg {arg}} must be {wanted}, not text.", call = call)
    }
    abort_argument(x, wanted, arg, call)
  }
  size <- prod(dim(x) %||% length(x))
  if (size == 0) {
    abort_infobound(
      "{.arg {arg}} must be {wanted}, but has no rows or no columns.",
      call = call
    )
  }
  check_size(size, max_values, paste0("`", arg, "`"), "Make it smaller.", call)
  if (is.data.frame(x)) {
    x <- join_numeric_columns(as.data.frame(x), wanted, arg, call)
  }
  plain <- all(names(attributes(x)) %in% c("dim", "dimnames"))
  if (!all(plain, is.matrix(x), is.double(x))) {
    x <- matrix(as.double(x), NROW(x), dimnames = if (is.matrix(x)) dimnames(x))
  }
  check_matrix_values(x, largest, missing_ok, arg, call)
}

#' Can these values be computed with?
#'
#' @param x Any object.
#' @noRd
is_numbers <- function(x) {
  is.numeric(x) || is.logical(x)
}

#' A data frame as a matrix, if all its columns are numbers
#'
#' @param x A data frame.
#' @inheritParams abort_argument
#' @noRd
join_numeric_columns <- function(x, wanted, arg, call) {
  others <- names(x)[!vapply(x, is_numbers, TRUE)]
  if (length(others) > 0) {
    abort_infobound(c(
      "{.arg {arg}} must be {wanted}, but has {length(others)} column{?s} that
       {?is/are} not numeric: {.val {others}}.",
      i = "Leave out text, factors and dates, or code them as numbers."
    ), call = call)
  }
  x[] <- lapply(x, function(v) if (is.matrix(v)) v else as.double(v))
  as.matrix(x)
}

#' Name the first value of a matrix that cannot be computed with
#'
#' @param x Matrix of doubles.
#' @inheritParams check_matrix
#' @noRd
check_matrix_values <- function(x, largest, missing_ok, arg, call) {
  if (cpp_all_within(x, largest)) {
    return(x)
  }
  bad <- which(abs(x) > largest | (is.na(x) & !missing_ok))
  if (length(bad) > 0) {
    at <- arrayInd(bad[1], dim(x))
    abort_infobound(c(
      "{.arg {arg}} has {x[at]} in row {at[1]}, column
       {colnames(x)[at[2]] %||% at[2]}.",
      i = if (is.na(x[at])) {
        "Remove or fill in missing values, or use {.arg na.rm} where offered."
      } else {
        "Values must be finite, and at most {largest} in size. Change units if
         need be."
      }
    ), call = call)
  }
  x
}

#' Refuse a job that is too large, before allocating for it
#'
#' @param size,limit Numbers of values.
#' @param what String: what would hold them.
#' @param fix String: the advice.
#' @param call Environment of the user's call.
#' @noRd
check_size <- function(size, limit, what, fix, call) {
  if (size > limit) {
    abort_infobound(c(
      "{what} would take {format_count(size)} values; the limit is
       {format_count(limit)}.",
      i = "{fix}"
    ), call = call)
  }
}
