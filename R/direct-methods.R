#' Methods for an information rate
#'
#' Extrapolate a result of [mi_direct()] to long words, or plot it.
#'
#' @param x,object A result of [mi_direct()].
#' @param unit String or number: the one unit to draw, or `NULL` for all.
#' @param ... For `plot()`, graphical arguments.
#' @return `summary()` gives a data frame with a row for each `unit`. It has the
#'   `bits_per_second` of infinitely long words, with its `sd` and interval,
#'   then `bits_per_spike`, `n` and any columns that describe the unit.
#'
#'   The rate comes from a straight line through the rates against 1 /
#'   `word_length`, read off at zero. `lengths` counts the rows that the line
#'   was fitted to; with only one, the results are `NA`. The rates lie on a line
#'   only for words that outlast the correlations in the response, and `sd`
#'   assumes that they do. So look at the plot, and pass only the rows that lie
#'   on a line.
#'
#'   For one unit, `plot()` draws the rates and that line. For several units, it
#'   draws each one's rate at its longest word against its firing rate.
#'
#'   `tidy()` gives a plain data frame. `glance()` gives one row, with the means
#'   over the units at their longest words.
#' @examples
#' set.seed(1)
#' direct <- mi_direct(it_cortex[1:3], "stimulus", c(0, 0.5), 0.02, 1:3)
#' summary(direct)
#' glance(direct)
#' plot(direct)
#' @export
summary.mi_direct <- function(object, ...) {
  check_dots_empty(...)
  table <- open_table(object)
  about <- table$about
  units <- unique(object$unit)
  rows <- plain_table(object)[!is.na(object$bits_per_second), ]
  limits <- vapply(units, function(unit) {
    own <- rows[rows$unit == unit, ]
    line <- word_line(own, about)
    firing <- own$spikes_per_second[own$spikes_per_second > 0][1]
    c(line$limit, line$sd, line$limit / firing, nrow(own))
  }, numeric(4), USE.NAMES = FALSE)
  result <- data.frame(
    unit = units, bits_per_second = limits[1, ], sd = limits[2, ],
    interval_columns(limits[1, ], limits[2, ], about$level),
    bits_per_spike = limits[3, ], lengths = as.integer(limits[4, ])
  )
  with_own_columns(result, table, match(units, object$unit))
}

#' The line through a unit's rates against the inverse length of the word
#'
#' @param rows Data frame: the unit's known rows.
#' @param about List of the result's settings.
#' @return A list: the `limit` for long words, its `sd`, and the `slope`.
#' @noRd
word_line <- function(rows, about) {
  if (nrow(rows) < 2) {
    return(list(limit = NA_real_, sd = NA_real_, slope = NA_real_))
  }
  weights <- qr.solve(cbind(1, 1 / rows$word_length), diag(nrow(rows)))
  line <- weights %*% rows$bits_per_second
  at <- match(rows$word_length, about$word_lengths)
  covariance <- about$covariances[[match(rows$unit[1], about$units)]][at, at]
  variance <- drop(weights[1, ] %*% covariance %*% weights[1, ])
  list(limit = line[1], sd = sqrt(max(variance, 0)), slope = line[2])
}

#' Each unit's row for its longest word that has an estimate
#'
#' @param rows Data frame: rows of the result.
#' @noRd
longest_words <- function(rows) {
  rows <- rows[!is.na(rows$bits_per_second), ]
  rows <- rows[order(-rows$word_length), ]
  rows[!duplicated(rows$unit), ]
}

#' @export
declare_table.mi_direct <- function(table, about) { # nolint
  seen <- table$spikes_per_second * about$step * table$repeats
  longest <- longest_words(plain_table(table))
  rates <- longest[c("bits_per_second", "bits_per_spike")]
  list(
    lines = c(
      paste0(
        "Information rate by the direct method in ",
        format_interval(from_ns(about$edges$start), from_ns(about$edges$end)),
        ", in ", unit_name(about$base)
      ),
      paste("Bins of", about$step, "s; summary() extrapolates to long words."),
      if (any(seen > 0 & seen < 0.2, na.rm = TRUE)) {
        "Some units fire too seldom for these bins, so their estimates are low."
      },
      if (any(table$drift %in% c("blocks", "within"))) {
        "Counts drift over the repeats, so sd is taken over blocks of them."
      },
      if ("within" %in% table$drift) {
        c(
          "Stimuli came in runs. Where counts drift, the differences between",
          "stimuli are left out, since drift could have made them."
        )
      }
    ),
    hidden = c(
      "estimate", "conf_low", "conf_high", "spikes_per_second", "total_entropy",
      "noise_entropy", "n_dropped", "n_effective", "repeats", "drift"
    ),
    glance = c(
      list(n_units = nrow(longest)), lapply(rates, mean, na.rm = TRUE),
      about[c("step", "permutations", "base")]
    ),
    series = "unit"
  )
}

#' @rdname summary.mi_direct
#' @export
plot.mi_direct <- function(x, unit = NULL, ...) {
  table <- open_table(x)
  rows <- rows_to_plot(table, unit)
  about <- table$about
  local_panels()
  if (all(rows$unit == rows$unit[1])) {
    at <- 1 / (rows$word_length * about$step)
    plot_rates(rows, at, word_line(rows, about), about, list(
      xlab = "1 / duration of word (1/s)", main = paste("Unit", rows$unit[1])
    ), ...)
  } else {
    rows <- longest_words(rows)
    plot_rates(
      rows, rows$spikes_per_second, list(limit = NA, sd = NA), about,
      list(xlab = "Firing rate (spikes/s)"), ...
    )
  }
  invisible(x)
}

#' Draw rates with their intervals, the null level and any line
#'
#' @param at Numeric vector: where to draw each row.
#' @param line List from `word_line()`.
#' @param frame List of arguments for `open_plot()`.
#' @param ... The user's graphical arguments.
#' @inheritParams word_line
#' @noRd
plot_rates <- function(rows, at, line, about, frame, ...) {
  colours <- plot_colours(2)
  tested <- about$permutations > 0
  null <- if (tested) rows$null else 0 * at
  shown <- c(TRUE, TRUE, !is.na(line$limit))
  key <- key_entry(
    c(
      paste("Rate,", interval_label(about$level)),
      if (tested) "Permutations" else "No information",
      "Limit for long words, with 1 sd"
    ),
    c(colours[1], "grey20", colours[2]),
    pch = c(19, NA, 17), lty = c(0, 2, 1)
  )
  ends <- line$limit + c(-1, 1) * line$sd
  span <- range(1e-3, rows$conf_low, rows$conf_high, null, ends, na.rm = TRUE)
  open_plot(c(frame, list(
    x = c(0, max(at)), y = span, key = key[shown, ],
    ylab = paste0("Information rate (", unit_name(about$base), "/s)")
  )), ...)
  graphics::lines(
    c(0, sort(at)), null[order(at)][c(1, seq_along(at))],
    lty = 2, col = "grey20"
  )
  if (shown[3]) {
    fitted <- line$limit + c(0, line$slope * max(at) * about$step)
    graphics::lines(c(0, max(at)), fitted, col = colours[2])
    graphics::segments(0, ends[1], y1 = ends[2], col = colours[2])
    graphics::points(0, line$limit, pch = 17, col = colours[2])
  }
  graphics::segments(at, rows$conf_low, y1 = rows$conf_high, col = colours[1])
  graphics::points(at, rows$bits_per_second, pch = 19, col = colours[1])
}
