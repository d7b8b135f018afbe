#' Read each part of the input as a response, labels or a measure
#'
#' @inheritParams new_design
#' @return The fields of a design that describe its columns, the
#'   `stimulus_parts`, each coded by itself, and the names of the
#'   `condition_parts`.
#' @noRd
code_roles <- function(parts, labelled, units, call) {
  read <- lapply(c(stimulus = "stimulus", condition = "condition"), \(role) {
    own <- as.list(parts[[role]])
    plain <- vapply(own, is_plain_number, NA) & !role %in% labelled
    own[plain] <- lapply(own[plain], without_rounding_errors)
    readings <- if (any(plain)) read_numbers(own, role, units, call)
    coded <- read_parts(own, names(readings)[readings], call)
    c(coded, list(readings = readings))
  })
  variables <- vapply(parts, \(own) paste(names(own), collapse = " + "), "")
  check_stimulus_kind(read$stimulus, variables, call)
  by_role <- list(
    response = split_each(parts$response),
    stimulus = c(read$stimulus$labels, read$stimulus$measures),
    condition = read$condition$labels, covariate = read$condition$measures
  )
  columns <- do.call(c, unname(by_role))
  shown <- names(columns)
  roles <- rep(names(by_role), lengths(by_role))
  place <- seq_along(roles) - match(roles, roles) + 1L
  names(columns) <- paste0(roles, replace(place, place == 1, ""))
  periods <- numeric(length(columns))
  names(periods) <- names(columns)
  measured <- !vapply(columns, is.factor, NA) & roles != "response"
  periods[measured] <- c(read$stimulus$periods, read$condition$periods)
  periods[roles == "response"] <- periods_of(parts$response)
  others <- parts[!names(parts) %in% c("response", names(read))]
  list(
    columns = columns, shown = shown, periods = periods[measured | periods > 0],
    readings = c(read$stimulus$readings, read$condition$readings),
    variables = variables,
    labels = lapply(others, function(own) {
      read_parts(own, NULL, call, all_labels = TRUE)$labels[[1]]
    }),
    stimulus_parts = read$stimulus$coded,
    condition_parts = names(read$condition$coded)
  )
}

#' The columns of several vectors or matrices, as one named list
#'
#' @param parts Named list.
#' @noRd
split_each <- function(parts) {
  columns <- list()
  for (k in seq_along(parts)) {
    columns <- c(columns, split_matrix(parts[[k]], names(parts)[k]))
  }
  columns
}

#' The period of each column of some parts, or 0 if it is no angle
#'
#' @inheritParams split_each
#' @noRd
periods_of <- function(parts) {
  as.double(unlist(lapply(parts, function(part) {
    rep((if (is_measured(part)) attr(part, "period")) %||% 0, NCOL(part))
  })))
}

#' Sort the parts of one role into labels and measures
#'
#' @param parts Named list.
#' @param measured Character vector: the plain numbers that are measures.
#' @param call Environment of the user's call.
#' @param all_labels Flag: take even marked measures as labels?
#' @return A list of `labels` (a named list of at most one factor), `measures`
#'   (a named list), their `periods`, and all of them `coded` one by one.
#' @noRd
read_parts <- function(parts, measured, call, all_labels = FALSE) {
  measured <- names(parts) %in% measured |
    vapply(parts, is_measured, NA) & !all_labels
  labels <- parts[!measured]
  check_lengths(labels, names(labels), call)
  for (k in seq_along(labels)) {
    labels[[k]] <- as_labels(labels[[k]], names(labels)[k], call)
  }
  measures <- lapply(split_each(parts[measured]), as.double)
  list(
    labels = combine_labels(labels), measures = measures,
    periods = periods_of(parts[measured]), coded = c(labels, measures)
  )
}

#' The combinations of several labels
#'
#' @param labels Named list of factors.
#' @return A named list of one factor, or an empty list.
#' @noRd
combine_labels <- function(labels) {
  if (length(labels) <= 1) {
    return(labels)
  }
  combined <- join_ids(labels, ":")
  stats::setNames(list(combined), paste(names(labels), collapse = " + "))
}

#' Make labels a factor, in an order that does not depend on the locale
#'
#' @param y Atomic vector.
#' @param shown String: its name in messages.
#' @param call Environment of the user's call.
#' @noRd
as_labels <- function(y, shown, call) {
  if (is.factor(y)) {
    return(factor(unname(y), levels(y), ordered = FALSE))
  }
  if (is.complex(y) || is.raw(y)) {
    abort_argument(y, "labels: text, numbers or a factor", shown, call)
  }
  dim(y) <- NULL
  # Its negative values are all NaN to match().
  if (inherits(y, "integer64")) y <- as.character(y)
  if (is_plain_number(y)) y <- without_rounding_errors(y)
  distinct <- unique(y)
  distinct <- distinct[!is.na(distinct)]
  key <- if (is.character(y)) enc2utf8(distinct) else distinct
  distinct <- distinct[order(key, method = "radix")]
  text <- label_text(distinct)
  labels <- unique(text)
  structure(
    match(text, labels)[match(unclass(y), unclass(distinct))],
    levels = labels, class = "factor"
  )
}

#' The names of distinct labels
#'
#' Like `factor()`, this takes 0.1 + 0.2 and 0.3 for one label. Unlike it, it
#' keeps apart long identifiers, and times within a second.
#'
#' @param distinct Atomic vector with no missing value.
#' @noRd
label_text <- function(distinct) {
  if (is.object(distinct)) {
    return(make.unique(as.character(distinct), sep = " #"))
  }
  if (!is.double(distinct)) {
    return(as.character(distinct))
  }
  whole <- distinct == round(distinct) & abs(distinct) <= 2^53
  ifelse(whole, sprintf("%.0f", distinct + 0), as.character(distinct))
}

#' Make numbers equal where they differ by rounding error alone
#'
#' @param values Numeric vector, perhaps with `NA`.
#' @noRd
without_rounding_errors <- function(values) {
  if (!is.double(values)) {
    return(values)
  }
  distinct <- unique(values[is.finite(values)])
  size <- max(abs(distinct), 0)
  # A difference such as 0.1 + 0.2 - 0.3 has no size of its own to judge it by.
  nought <- abs(distinct) < 8 * .Machine$double.eps * min(size, 1e6)
  merged <- merge_rounding_errors(replace(distinct, nought, 0))$response
  if (identical(merged, distinct)) {
    return(values)
  }
  changed <- merged %in% merged[merged != distinct]
  merged[changed] <- signif(merged[changed], 10)
  known <- is.finite(values)
  replace(values, known, merged[match(values[known], distinct)])
}

#' Refuse a stimulus that no model covers
#'
#' @param stimulus List from `read_parts()`.
#' @param variables Character vector: each role's name.
#' @inheritParams read_parts
#' @noRd
check_stimulus_kind <- function(stimulus, variables, call) {
  if (length(stimulus$measures) > 0 && length(stimulus$labels) > 0) {
    abort_infobound(
      "The stimulus {.code {variables[['stimulus']]}} mixes labels with the
       measured {.code {names(stimulus$measures)}}. Make that labels with
       {.fn factor}, or make a part a condition.",
      call = call
    )
  }
}

#' Refuse a measured stimulus, for a measure that needs labels
#'
#' @param design A design.
#' @inheritParams read_parts
#' @noRd
check_labelled <- function(design, call) {
  if (is.double(design$columns$stimulus)) {
    abort_infobound(c(
      "This needs a stimulus that is labels, but
       {.code {design$variables[['stimulus']]}} is measured.",
      i = "Make labels of it, as with {.fn cut}."
    ), call = call)
  }
}
