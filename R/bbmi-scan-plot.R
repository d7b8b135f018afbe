#' @rdname bbmi_scan-methods
#' @export
plot.bbmi_scan <- function(x, unit = NULL, alpha = 0.05, ...) {
  shown <- migrate(x)
  if (!is.null(unit)) {
    known <- as.character(unique(x$unit))
    asked <- if (is.atomic(unit)) as.character(unit)
    asked <- check_choice(asked, known, TRUE, arg = "unit")
    shown <- shown[shown$unit %in% asked, ]
  }
  table <- open_table(shown)
  drawing <- table_courses(table, alpha)
  key <- drawing$key
  frame <- drawing$frame
  if (length(unique(shown$unit)) == 1) {
    local_panels()
    plot_courses(drawing$courses, key, c(frame, main = shown$unit[1]), ...)
  } else {
    local_panels(2, 1)
    graphics::layout(matrix(1:2), heights = c(3, 2))
    plot_unit_map(table, drawing, ...)
    frame[["x"]] <- graphics::par("usr")[1:2]
    frame$sides <- graphics::par("plt")[1:2]
    graphics::par(mar = c(3.6, 4.5, 0.5, 1))
    pooled <- is_pooled(table$about)
    key[["band"]] <- paste0(
      if (pooled) "Pooled mean, " else "Mean, ",
      interval_label(table$about$level)
    )
    # The level of permutations is that of the units' own estimates.
    if (pooled) key[["null"]] <- "No information"
    plot_courses(mean_courses(table), key, c(frame, xaxs = "i"))
  }
  invisible(x)
}

#' The mean over units, as `plot_courses()` takes it
#'
#' @inheritParams plot_unit_map
#' @noRd
mean_courses <- function(table) {
  by <- table$about$by
  means <- mean_over_units(table$rows, table$about)
  data.frame(
    estimate = means$estimate, low = means$conf_low, high = means$conf_high,
    null = means[["null"]] %||% 0, time = window_axis(means, table$about)$time,
    marked = FALSE, series = if (is.null(by)) "" else means[[by]]
  )
}

#' Draw all units as a heat map
#'
#' @param table List from `open_table()`.
#' @param drawing List from `table_courses()`.
#' @inheritParams plot_courses
#' @noRd
plot_unit_map <- function(table, drawing, ...) {
  courses <- drawing$courses
  series <- table$rows[table$series]
  rows <- summarise_courses(table, courses$marked)[c("unit", "onset", "peak")]
  rows$series <- courses$series[!duplicated(appearance_codes(series))]
  width <- min(table$rows$end - table$rows$start)
  ranked <- rev(order(rows$series, rows$onset, -rows$peak))
  rows <- rows[ranked, ]
  time <- sort(unique(courses$time))
  row <- match(appearance_codes(series), ranked)
  at <- cbind(match(courses$time, time), row)

  n <- nrow(rows)
  levels <- split(seq_len(n), rows$series, drop = TRUE)
  ticks <- if (n <= 32) {
    names <- trimws(paste(brief_names(rows$unit), rows$series))
    stats::setNames(seq_len(n), names)
  } else if (length(levels) > 1) {
    vapply(levels, mean, 0)
  } else {
    places <- pmax(pretty(seq_len(n)), 1)
    stats::setNames(n + 1 - places, places)
  }
  size <- c(length(time), n)
  graphics::par(cex = 0.8, mar = c(2.2, 5, 1, 1))
  plot_heat_map(
    list(cell_edges(time, width), 0:n + 0.5),
    spread_cells(courses$estimate, at, size),
    list(
      label = drawing$frame$ylab, mark = drawing$key[["mark"]],
      marked = spread_cells(courses$marked, at, size)
    ),
    list(ylab = "Units, by onset", y_axis = axis_labels(names(ticks), ticks)),
    ...
  )
  graphics::abline(v = 0, lty = 3, col = "white")
  borders <- vapply(levels, max, 0)[-1] + 0.5
  graphics::abline(h = borders, col = "white", lwd = 2)
}
