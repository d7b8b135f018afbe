#' @export
declare_table.mi_choice <- function(table, about) { # nolint
  size <- list(
    units = length(unique(table$unit)), windows = length(unique(table$end))
  )
  list(
    lines = c(
      paste0(
        "Information about ", about$stimulus, " that bears on ", about$choice,
        ", in ", unit_name(about$base)
      ),
      paste(
        count_of(size$units, "unit"), "by", count_of(size$windows, "window"),
        "(times in seconds)"
      ),
      "estimate is the intersection, and null its level with no readout",
      if (!all(is.na(table$choice_probability))) {
        paste0(
          "A choice probability above 0.5 means more response for ",
          about$choices[2], " than for ", about$choices[1]
        )
      },
      describe_correction(
        c(about, blocks = about$stimulus),
        if (about$family == "all") "all units and windows" else "windows"
      ),
      if (about$fdr) "It also holds the false discovery rate over units",
      if (about$sorted) {
        "The rows have no clock and are sorted by choice, so drift was ignored"
      },
      describe_drifting(table$unit, table$n_effective < table$n, "unit")
    ),
    hidden = c("conf_low", "conf_high", "n_effective"),
    decimals = setdiff(choice_amounts, c("conf_low", "conf_high")),
    glance = c(size, about[c("stimulus", "choice", "permutations", "base")]),
    # Only shuffles can tell a readout from the null.
    rule = if (about$permutations == 0) {
      \(rows, about, alpha) list(passes = logical(nrow(rows)), words = "")
    },
    series = "unit",
    plot = list(
      no_effect = "No readout",
      label = information_label(about$base, "Intersection")
    )
  )
}

#' @rdname mi_choice
#' @param unit Vector of the names of the units to draw; `NULL` means all.
#' @param alpha Number: the level of significance.
#' @param ... Graphical arguments, for the intersection's panel.
#' @export
plot.mi_choice <- function(x, unit = NULL, alpha = 0.05, ...) {
  shown <- migrate(x)
  if (!is.null(unit)) {
    asked <- if (is.atomic(unit)) as.character(unit)
    asked <- check_choice(asked, paste(unique(x$unit)), TRUE, arg = "unit")
    shown <- shown[shown$unit %in% asked, ]
  }
  table <- open_table(shown)
  drawing <- table_courses(table, alpha)
  rows <- table$rows
  units <- unique(rows$unit)
  time <- drawing$courses$time
  if (length(units) > 1) {
    drawing$courses <- mean_courses(table)
    drawing$key[["band"]] <- paste("Mean,", interval_label(table$about$level))
  }
  paired <- !all(is.na(rows$choice_probability))
  local_panel_row(2 + paired)
  plot_courses(drawing$courses, drawing$key, c(drawing$frame, main = paste(
    if (length(units) > 1) count_of(length(units), "unit") else units
  )), ...)
  frame <- drawing$frame
  frame$ylab <- information_label(table$about$base)
  plot_means(time, stats::setNames(
    rows[choice_columns[1:3]], c("Stimulus", "Choice", "Choice given stimulus")
  ), 0, frame)
  if (paired) {
    frame$ylab <- "Choice probability"
    column <- rows["choice_probability"]
    names(column) <- paste("Above 0.5: more for", table$about$choices[2])
    plot_means(time, column, 0.5, frame)
  }
  invisible(x)
}

#' Draw the means of some columns at each time
#'
#' @param time Numeric vector.
#' @param columns Data frame with a row for each time, named for the key.
#' @param level Number: where no effect lies.
#' @param frame List of arguments for `open_plot()`.
#' @noRd
plot_means <- function(time, columns, level, frame) {
  times <- sort(unique(time))
  means <- lapply(columns, tapply, match(time, times), mean, na.rm = TRUE)
  # The first colour is the intersection's.
  colours <- if (length(means) > 1) plot_colours(5)[c(2, 3, 5)] else "grey20"
  types <- c(1, 5, 4)[seq_along(means)]
  open_plot(c(frame, list(
    x = range(times), y = range(level + c(0, 1e-3), means, finite = TRUE),
    key = key_entry(names(means), colours, lty = types, lwd = 2)
  )))
  graphics::abline(h = level, lty = 2, col = "grey20")
  if (times[1] < 0) graphics::abline(v = 0, lty = 3, col = "grey40")
  for (k in seq_along(means)) {
    graphics::lines(
      times, means[[k]],
      type = if (length(times) > 1) "l" else "p", col = colours[k],
      lty = types[k], lwd = 2
    )
  }
}
