#' @export
declare_table.mi_tuning <- function(table, about) { # nolint
  amounts <- c(
    "estimate", "sd",
    if (!isTRUE(about$trace)) c("bits_per_second", "bits_per_spike")
  )
  shown <- c(
    "unit", if (has_tuning_lags(about)) "lag", amounts, "log_bf",
    if (about$shifts > 0) "p_value"
  )
  n_units <- length(unique(table$unit))
  list(
    lines = c(
      paste0(
        "Tuning of ", count_of(n_units, "unit"), " to ",
        paste(about$variable, collapse = " and "),
        if (length(about$condition) > 0) {
          paste(", given", paste(about$condition, collapse = " and "))
        }
      ),
      paste0(
        count_of(about$n_windows, "window"), " of ", signif(about$width, 4),
        " s; the estimate is in ", unit_name(about$base), " a window"
      ),
      describe_left_out_time(table, about),
      describe_drifting(table$unit, table$n_effective < table$n, "unit"),
      if (about$shifts > 0) {
        paste("Tested against", count_of(about$shifts, "circular shift"))
      }
    ),
    hidden = setdiff(attr(table, "layout")$columns, shown),
    decimals = amounts,
    glance = c(
      list(n_units = n_units, variable = toString(about$variable)),
      about[c(
        "width", "max_gap", "n_windows", "seconds_left_out", "n_dropped",
        "shifts", "base"
      )]
    ),
    rule = if (about$shifts == 0) bayes_rule(function(alpha) 10),
    series = "unit"
  )
}

#' Was any lag asked for?
#'
#' @inheritParams plot_tuning_curve
#' @noRd
has_tuning_lags <- function(about) {
  any(about$lags != 0)
}

#' A line on the time and spikes that were not used, or `NULL`
#'
#' @param table A result of `mi_tuning()`.
#' @inheritParams plot_tuning_curve
#' @noRd
describe_left_out_time <- function(table, about) {
  if (about$seconds_left_out < about$width && !any(table$n_left_out > 0)) {
    return(NULL)
  }
  paste0(
    "Left out: ", round(about$seconds_left_out, 1), " s between windows",
    if (about$n_dropped > 0) {
      paste0(" (", count_of(about$n_dropped, "missing sample"), ")")
    },
    ", and ", if (length(about$lags) > 1) "up to ", count_of(
      sum(tapply(table$n_left_out, table$unit, max)),
      if (isTRUE(about$trace)) "sample" else "spike"
    ),
    " outside the time used"
  )
}

#' @rdname tuning_curves
#' @export
summary.mi_tuning <- function(object, alpha = 0.05, ...) {
  check_dots_empty(...)
  table <- open_table(object)
  tuned <- judge_rows(table, alpha)$passes
  peak <- vapply(curves_of(table$rows, table$about), peak_place, 0L)
  # An untuned unit's highest rate is nowhere in particular.
  places <- lapply(table$about$places, `[`, replace(peak, !tuned, NA))
  result <- with_places(object$unit, places, c(
    table$rows[if (has_tuning_lags(table$about)) "lag"],
    table$rows[c("peak_rate", "mean_rate", "bits_per_spike")],
    list(tuned = replace(tuned, is.na(object$estimate), NA))
  ))
  with_own_columns(result, table, seq_along(tuned))
}

#' @rdname tuning_curves
#' @export
plot.mi_tuning <- function(x, unit = NULL, ...) {
  about <- attr(migrate(x), "about")
  each <- length(about$variable)
  chosen <- tuning_units(x, unit)
  # Each unit is drawn at its best lag.
  rows <- open_table(x)$rows[order(-x$estimate), ]
  if (is.null(unit)) {
    chosen <- utils::head(unique(rows$unit[!is.na(rows$estimate)]), 6 / each)
  }
  rows <- rows[match(chosen, rows$unit), ]
  if (nrow(rows) == 0 || anyNA(rows$estimate)) {
    abort_infobound("A unit that was hardly observed has no curve to plot.")
  }
  if (each * nrow(rows) > 16) {
    abort_infobound("Choose at most {16 / each} units in {.arg unit}.")
  }
  columns <- each * ceiling(sqrt(nrow(rows) / each^2))
  local_panels(ceiling(each * nrow(rows) / columns), columns)
  units <- about$variable_units
  labels <- paste0(
    about$variable, ifelse(is.na(units), "", paste0(" (", units, ")"))
  )
  curves <- curves_of(rows, about)
  rows$unit <- brief_names(rows$unit)
  for (k in seq_len(nrow(rows))) {
    curve <- curves[[k]]
    if (each == 1) {
      key_panels <- if (k == 1) columns
      plot_tuning_curve(curve, rows[k, ], about, labels, key_panels, ...)
    } else {
      plot_tuning_map(curve, rows[k, ], about, labels, ...)
    }
  }
  invisible(x)
}

#' A panel's title: the unit, its bits per spike and any p-value
#'
#' @param row Data frame: one row of a result.
#' @inheritParams plot_tuning_curve
#' @noRd
tuning_title <- function(row, about) {
  paste0(
    row$unit,
    if (has_tuning_lags(about)) paste0(", lag ", signif(row$lag, 3), " s"),
    "\n",
    if (isTRUE(about$trace)) {
      paste(format_amount(row$estimate, 2), unit_name(about$base))
    } else if (row$n_spikes == 0) {
      "no spikes"
    } else {
      paste(format_amount(row$bits_per_spike, 2), "bits/spike")
    },
    if (!is.na(row$p_value)) paste0(", p = ", signif(row$p_value, 2))
  )
}

#' Draw a curve with its band, and the mean rate as the level of no tuning
#'
#' @param curve List from `unit_curve()`.
#' @param about List: the result's settings.
#' @param labels Character vector: the axis label of each variable.
#' @param key_panels Whole number of panels that the key may run across, or
#'   `NULL` to leave its row blank.
#' @param ... The user's graphical arguments.
#' @inheritParams tuning_title
#' @noRd
plot_tuning_curve <- function(curve, row, about, labels, key_panels, ...) {
  tail <- (1 - about$level) / 2
  course <- data.frame(
    time = about$places[[1]], estimate = curve$rate,
    low = rate_quantile(curve, tail, about$trace),
    high = rate_quantile(curve, 1 - tail, about$trace)
  )
  key <- key_entry(
    c(paste0("Curve, ", format(100 * about$level), "% band"), "Mean"),
    c(plot_colours(), "grey20"),
    lty = 1:2, lwd = 2:1
  )
  if (is.null(key_panels)) key <- key_entry(" ")
  least_range <- if (!isTRUE(about$trace)) c(0, 0.1)
  open_plot(list(
    key_panels = key_panels,
    x = if (about$periods > 0) c(0, about$periods) else range(course$time),
    y = range(unlist(course[-1]), least_range, na.rm = TRUE),
    key = key, xlab = labels, ylab = curve_label(about),
    main = tuning_title(row, about),
    cex.main = 1
  ), ...)
  graphics::abline(h = row$mean_rate, lty = 2, col = "grey20")
  piece <- cumsum((seq_len(nrow(course)) - 1) %in% about$gaps)
  for (own in split(course, piece)) draw_course(own, plot_colours())
}

#' Draw a map, and its sd beside it
#'
#' @inheritParams plot_tuning_curve
#' @noRd
plot_tuning_map <- function(curve, row, about, labels, ...) {
  edges <- about$edges
  sides <- vapply(edges, function(edge) diff(range(edge)), 0)
  # Sides of like length are taken to share a unit, as an arena's do.
  is_arena <- all(about$periods == 0) && max(sides) < 4 * min(sides)
  titles <- c(
    rate = tuning_title(row, about), sd = paste0(row$unit, "\nuncertainty")
  )
  keys <- c(
    rate = curve_label(about), sd = paste("SD of", tolower(curve_label(about)))
  )
  for (part in names(titles)) {
    values <- matrix(curve[[part]], length(edges[[1]]) - 1)
    map <- list(label = keys[[part]])
    if (isTRUE(about$trace)) {
      map$range <- range(values, na.rm = TRUE) + 0:1 * 1e-12
    }
    plot_heat_map(edges, values, map, list(
      xlab = labels[1], ylab = labels[2], main = titles[[part]], cex.main = 1,
      asp = if (is_arena) 1 else NA
    ), ...)
  }
}

#' What a tuning curve shows, as an axis's label
#'
#' @inheritParams plot_tuning_curve
#' @noRd
curve_label <- function(about) {
  if (isTRUE(about$trace)) "Mean value" else "Rate (spikes/s)"
}
