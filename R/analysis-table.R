#' A result that is a data frame
#'
#' It keeps its class only while its `about` is true of every row: under `[`,
#' `rbind()` and dplyr's verbs it otherwise becomes a plain data frame.
#'
#' @param rows Data frame.
#' @param class String.
#' @param about List of the settings, which must not depend on the rows chosen.
#' @param key Character vector: the columns that tell rows apart.
#' @noRd
new_table <- function(rows, class, about, key) {
  about$format_version <- current_format
  structure(
    rows,
    about = about, layout = list(key = key, columns = names(rows)),
    class = c(class, "infobound_table", "data.frame")
  )
}

#' A data frame without its result's class and settings
#'
#' @param x Data frame.
#' @noRd
plain_table <- function(x) {
  attributes(x) <- list(
    names = names(x), row.names = .row_names_info(x, 0L), class = "data.frame"
  )
  x
}

#' Rows as a result like `template`, if they have its columns and no repeats
#'
#' @param rows Data frame.
#' @param template An `infobound_table`.
#' @noRd
restore_table <- function(rows, template) {
  rows <- plain_table(rows)
  # Format 1 has no layout.
  if (check_format(template) == 1) template <- with_layout(template)
  layout <- attr(template, "layout")
  if (!all(layout$columns %in% names(rows)) ||
    anyDuplicated(data.table::as.data.table(rows[layout$key])) > 0) {
    return(rows)
  }
  own <- setdiff(names(attributes(template)), c("names", "row.names"))
  for (name in own) attr(rows, name) <- attr(template, name)
  rows
}

#' @export
`[.infobound_table` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) restore_table(part, x) else part
}

#' @export
`names<-.infobound_table` <- function(x, value) {
  restore_table(stats::setNames(plain_table(x), value), x)
}

#' @export
rbind.infobound_table <- function(...) {
  tables <- Filter(is.data.frame, list(...))
  joined <- rbind.data.frame(...)
  about <- lapply(tables, attr, "about")
  if (length(unique(lapply(about, \(own) own[names(own) != "design"]))) > 1) {
    return(plain_table(joined))
  }
  template <- tables[[1]]
  attr(template, "about")$design <- Reduce(
    joined_notes, lapply(about, `[[`, "design")
  )
  restore_table(joined, template)
}

# dplyr shows only its first input, so the rows must be found there unchanged.
#' @exportS3Method dplyr::dplyr_reconstruct
dplyr_reconstruct.infobound_table <- function(data, template) { # nolint
  rows <- plain_table(data)
  if (check_format(template) == 1) template <- with_layout(template)
  own <- attr(template, "layout")$columns
  if (!all(own %in% names(rows)) || !all(own %in% names(template))) {
    return(rows)
  }
  known <- plain_table(template)[own]
  same_types <- identical(lapply(rows[own], mode), lapply(known, mode))
  if (!same_types || nrow(dplyr::anti_join(rows[own], known, by = own)) > 0) {
    return(rows)
  }
  restore_table(rows, template)
}

#' A table with what is known of its units, as further columns
#'
#' @param table An `infobound_table` with the column `unit`.
#' @param x A checked recording.
#' @param reserved Character vector: names that are taken, besides the table's.
#' @noRd
with_unit_columns <- function(table, x, reserved = NULL) {
  known <- known_of_units(x)
  known <- known[setdiff(names(known), attr(table, "about")[["by"]])]
  taken <- names(known) %in% c(names(table), reserved)
  names(known)[taken] <- paste0("unit_", names(known)[taken])
  table[names(known)] <- lapply(known, `[`, match(table$unit, x$units$unit))
  attr(table, "about")$own <- names(known)
  table
}

#' What is known of each unit besides its name, as a list of vectors
#'
#' @inheritParams with_unit_columns
#' @noRd
known_of_units <- function(x) {
  known <- as.list(x$units)[names(x$units) != "unit"]
  session <- names(x$trials)[fold_name(names(x$trials)) == "session"][1]
  if (!is.na(session) && !session %in% names(known)) {
    own <- lapply(unit_rows(x), \(rows) unique(x$trials[[session]][rows]))
    if (all(lengths(own) == 1)) known[[session]] <- do.call(c, own)
  }
  Filter(function(column) is.null(dim(column)), known)
}

#' The ends of a normal or t interval, as a list of two columns
#'
#' @param estimate,sd Numeric vectors.
#' @param level Number between 0 and 1.
#' @param df Numeric vector of degrees of freedom.
#' @param least,most Numbers: the least and the most that the amount can be.
#' @param prefix String to start the columns' names.
#' @noRd
interval_columns <- function(estimate, sd, level, df = Inf, least = -Inf,
                             prefix = "", most = Inf) {
  reach <- sd * stats::qt((1 + level) / 2, pmax(df, 1))
  stats::setNames(
    list(pmax(estimate - reach, least), pmin(estimate + reach, most)),
    paste0(prefix, c("conf_low", "conf_high"))
  )
}

# Earlier formats lack some intervals, which are made from the sd.
#' @export
upgrade_format.infobound_table <- function(x) { # nolint: object_name_linter.
  about <- attr(x, "about")
  about$level <- about[["level"]] %||% 0.95
  rows <- plain_table(x)
  added <- list(
    estimate = rows[["estimate"]] %||% rows[["joint"]] %||%
      rows[["bits_per_second"]],
    sd = rows[["joint_sd"]],
    n = if (inherits(x, "mi_tuning")) round(rows$seconds / about$width)
  )
  added <- Filter(length, added)
  rows[names(added)] <- added
  if (is.null(rows[["conf_low"]]) && !is.null(rows[["sd"]])) {
    signed <- inherits(x, c("mi_test", "mi_decode_curve", "mi_timing"))
    rows[c("conf_low", "conf_high")] <- interval_columns(
      rows$estimate, rows$sd, about$level,
      least = if (signed) -Inf else 0
    )
  }
  table <- new_table(rows, class(x)[1], about, attr(x, "layout")$key)
  attr(table, "layout")$columns <- attr(x, "layout")$columns
  attr(table, "shuffles") <- attr(x, "shuffles")
  table
}
