#' Methods for the information in spike timing
#'
#' Show a result of [mi_timing()] at each resolution, or plot it.
#'
#' @param x,object A result of [mi_timing()].
#' @param unit String or number: the one unit to draw, or `NULL` for all.
#' @param ... For `plot()`, graphical arguments.
#' @return `summary()` gives a data frame with a row for each `unit` and
#'   `resolution`. It has the result's figures at that resolution alone, the
#'   `weight` that the folds gave it, and the `correction`, which is the mean of
#'   the metric's shuffles and has been taken off. The largest of these
#'   estimates is too high on average, because it was picked for being large.
#'   Report the estimate of [mi_timing()] itself.
#'
#'   For one unit, `plot()` draws the information against the resolution. It
#'   marks where timing clearly adds information, after Bonferroni's correction
#'   for the number of resolutions. For several units, it draws each one's
#'   estimate against that of its count.
#'
#'   `tidy()` gives a plain data frame. `glance()` gives one row, in which
#'   `n_gaining` counts the units whose `gain` has an interval above zero.
#' @examples
#' set.seed(1)
#' timing <- mi_timing(it_cortex[1:2], window = c(0, 0.5), resolutions = 0.1)
#' summary(timing)
#' glance(timing)
#' plot(timing)
#' @export
summary.mi_timing <- function(object, ...) {
  check_dots_empty(...)
  table <- open_table(object)
  curves <- table$about$curves
  curves <- curves[order(match(curves$unit, object$unit), na.last = NA), ]
  row.names(curves) <- NULL
  with_own_columns(curves, table, match(curves$unit, object$unit))
}

#' @export
declare_table.mi_timing <- function(table, about) { # nolint
  known <- plain_table(table)[!is.na(table$gain), ]
  gaining <- known$gain_conf_low > 0
  list(
    lines = c(
      paste0(
        "What timing adds to the ",
        if (isFALSE(about$kind$counts)) "mean" else "count", " in ",
        format_interval(from_ns(about$edges$start), from_ns(about$edges$end)),
        ", in ", unit_name(about$base)
      ),
      paste0(
        if (about$method == "metric") {
          "Victor-Purpura metric, less its mean over shuffles"
        } else {
          "Lower bounds from a decoder"
        },
        "; resolutions down to ", signif(min(about$resolutions), 3), " s"
      ),
      paste0(
        "The ", interval_label(about$level), " of what timing adds is above ",
        "zero in ",
        sum(gaining), " of ", count_of(nrow(known), "unit"), "."
      ),
      if (any(known$resolution[gaining] == min(about$resolutions))) {
        "The finest resolution was chosen: a finer one may add more."
      },
      unlist(lapply(unique(known$drift), function(drift) {
        describe_decoding(list(drift = drift, pseudo_population = FALSE))
      }))
    ),
    hidden = c(
      "conf_low", "conf_high", "count_sd", "count_conf_low", "count_conf_high",
      "n", "n_dropped", "n_effective", "drift"
    ),
    glance = c(
      list(n_units = nrow(known), n_gaining = sum(gaining)),
      lapply(known[c("estimate", "count", "gain")], mean),
      about[c("method", "level", "base")]
    ),
    series = "unit"
  )
}

#' @rdname summary.mi_timing
#' @export
plot.mi_timing <- function(x, unit = NULL, ...) {
  table <- open_table(x)
  rows <- rows_to_plot(table, unit)
  about <- table$about
  local_panels()
  if (nrow(rows) == 1) {
    plot_resolutions(about$curves[about$curves$unit == rows$unit, ], about, ...)
  } else {
    plot_gains(rows, about, ...)
  }
  invisible(x)
}

#' Draw one unit's information against the resolution
#'
#' @param curve Data frame: its rows of `summary()`.
#' @param about List of the result's settings.
#' @param ... The user's graphical arguments.
#' @noRd
plot_resolutions <- function(curve, about, ...) {
  course <- function(series, estimate, sd, marked) {
    data.frame(
      series,
      time = 1000 * curve$resolution, estimate, low = estimate - sd,
      high = estimate + sd, null = 0, marked
    )
  }
  tails <- 1 - (1 - about$level) / c(2, 2 * (nrow(curve) - 1))
  reach <- (curve$gain - curve$gain_conf_low) *
    stats::qnorm(tails[2]) / stats::qnorm(tails[1])
  labels <- timing_labels(about)
  courses <- rbind(
    course(labels[1], curve$estimate, curve$sd, curve$gain > reach),
    course(labels[2], curve$count, curve$count_sd, FALSE)
  )
  courses$series <- factor(courses$series, unique(courses$series))
  plot_courses(
    courses,
    c(
      band = "With 1 sd", null = "No information", mark = "Timing clearly adds"
    ),
    list(
      log = "x", xlab = "Resolution (ms)", ylab = information_label(about$base),
      main = paste("Unit", curve$unit[1])
    ), ...
  )
}

#' Draw each unit's information against that of its count
#'
#' @param rows Data frame: rows of the result.
#' @inheritParams plot_resolutions
#' @noRd
plot_gains <- function(rows, about, ...) {
  colours <- plot_colours(2)
  key <- key_entry(
    c(
      "Timing clearly adds", "Not clearly",
      paste(interval_label(about$level), "of what it adds"),
      "Timing adds nothing"
    ),
    c(rev(colours), "grey60", "grey20"),
    pch = c(19, 1, NA, NA), lty = c(0, 0, 1, 2)
  )
  ends <- lapply(rows[c("gain_conf_low", "gain_conf_high")], `+`, rows$count)
  span <- range(0, 1e-3, ends)
  across <- range(0, 1e-3, rows$count)
  clear <- 1 + (rows$gain_conf_low > 0)
  open_plot(list(
    x = across, y = span, key = key[c(2:1 %in% clear, TRUE, TRUE), ],
    xlab = information_label(about$base, timing_labels(about)[2]),
    ylab = information_label(about$base, timing_labels(about)[1])
  ), ...)
  graphics::lines(across, across, lty = 2, col = "grey20")
  graphics::segments(
    rows$count, ends[[1]],
    y1 = ends[[2]], col = grDevices::adjustcolor(colours, 0.4)[clear]
  )
  graphics::points(
    rows$count, rows$estimate,
    pch = c(1, 19)[clear], col = colours[clear]
  )
}

#' What a plot calls the response with its timing, and without
#'
#' @inheritParams plot_resolutions
#' @noRd
timing_labels <- function(about) {
  if (isFALSE(about$kind$counts)) {
    c("Time course", "Mean alone")
  } else {
    c("Spike train", "Count alone")
  }
}
