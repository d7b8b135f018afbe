#' Does this still have the columns and unit of a comparison?
#'
#' Selecting columns keeps a data frame's class, but not its other attributes.
#'
#' @param x A `cdma_comparison`.
#' @noRd
cdma_is_whole_comparison <- function(x) {
  needed <- c(
    "sigma", "method", "bound", "bound_se", "error_rate", "error_rate_se"
  )
  all(needed %in% names(x)) && !is.null(attr(x, "base"))
}

#' Refuse a comparison that has lost its columns or all its rows
#'
#' @inheritParams abort_argument
#' @noRd
cdma_check_comparison <- function(x, arg = caller_arg(x), call = caller_env()) {
  if (!cdma_is_whole_comparison(x) || nrow(x) == 0) {
    wanted <- "one or more whole rows of a result of cdma_compare()"
    abort_argument(x, wanted, arg, call)
  }
}

#' @export
`[.cdma_comparison` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) {
    kept <- c("base", "n", "n_users", "notes", "format_version")
    attributes(part)[kept] <- lapply(kept, attr, x = x)
  }
  part
}

#' @rdname cdma_compare
#' @param x,object A result of `cdma_compare()`.
#' @param digits Number of significant digits to print.
#' @param ... For `plot()`, graphical arguments for both panels. For `print()`,
#'   arguments of [print.data.frame()]. Otherwise empty.
#' @export
print.cdma_comparison <- function(x, digits = 4, ...) {
  check_format(x)
  digits <- check_count(digits, max = 22)
  if (!is.null(attr(x, "base"))) {
    cat("CDMA decoders; bounds in ", unit_name(attr(x, "base")), "\n", sep = "")
  }
  print(as.data.frame(x), digits = digits, ...)
  writeLines(strwrap(attr(x, "notes")))
  invisible(x)
}

#' @rdname cdma_compare
#' @export
tidy.cdma_comparison <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  data.frame(as.list(x), check.names = FALSE)
}

#' @rdname cdma_compare
#' @export
glance.cdma_comparison <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  cdma_check_comparison(x)
  data.frame(
    n_users = attr(x, "n_users"), n_methods = length(unique(x$method)),
    min_sigma = min(x$sigma), max_sigma = max(x$sigma),
    base = attr(x, "base")
  )
}

#' @rdname cdma_compare
#' @export
summary.cdma_comparison <- function(object, ...) {
  check_format(object)
  check_dots_empty(...)
  cdma_check_comparison(object)
  sigma <- unique(object$sigma)
  bounds <- tapply(object$bound, list(
    match(object$sigma, sigma), factor(object$method, unique(object$method))
  ), mean)
  data.frame(
    sigma = sigma, bounds, unit = unit_name(attr(object, "base")),
    row.names = NULL
  )
}

#' @rdname cdma_compare
#' @export
plot.cdma_comparison <- function(x, ...) {
  check_format(x)
  cdma_check_comparison(x)
  base <- attr(x, "base")
  most <- cdma_ceiling(attr(x, "n_users"), base)
  local_panels(1, 2)
  graphics::par(mar = c(3.6, 4.5, 3.4, 1))
  style <- cdma_method_style(unique(x$method))
  # The user's own limits are on a plain scale.
  lowest <- min(x$bound[is.finite(x$bound) & is.null(list(...)[["ylim"]])], 0)
  scale <- cdma_bound_scale(lowest, most)
  cdma_draw_scores(x, x$bound, x$bound_se, scale$place, list(
    ylim = c(scale$place(lowest), most), log = "x", y_axis = scale$axis,
    ylab = paste0(information_label(base, "Bound"), scale$note),
    key_panels = 2, key = key_entry(
      style$label, style$colour, style$symbol, style$line, style$width
    )
  ), ...)
  graphics::abline(h = 0, col = "grey60", lty = 3)
  # A sampled rate cannot show less than one error in all the bits sent.
  sampled <- any(!x$method %in% CDMA_LINEAR)
  least <- if (sampled) 1 / (attr(x, "n") %||% 1e6) / attr(x, "n_users")
  lowest <- max(min(x$error_rate[x$error_rate > 0], 0.05), least, 1e-6)
  ticks <- c(if (lowest > 0.005) c(0.02, 0.05, 0.2), 0.5, 10^-(1:6))
  labels <- formatC(ticks, format = "fg")
  cdma_draw_scores(x, x$error_rate, x$error_rate_se, identity, list(
    ylim = c(lowest, 0.5), log = "xy", ylab = "Bit error rate",
    y_axis = axis_labels(labels[ticks >= lowest], ticks[ticks >= lowest], TRUE)
  ), ...)
  invisible(x)
}

#' A scale that keeps very negative bounds in view
#'
#' @param lowest Number: the lowest bound, or 0 if none is negative.
#' @param most Number: the ceiling.
#' @return List: the function that gives a bound its `place`, and, unless the
#'   scale is plain, its `axis` and a `note` for the axis's title.
#' @noRd
cdma_bound_scale <- function(lowest, most) {
  depth <- most / 2
  if (lowest >= -depth) {
    return(list(place = identity))
  }
  place <- function(y) {
    pmax(y, 0) - depth * log1p(pmax(-y, 0)) / log1p(-lowest)
  }
  decades <- floor(log10(-lowest))
  powers <- seq(decades, min(decades, 1), by = -max(ceiling(decades / 3), 1))
  last <- trunc(lowest / 10^decades) * 10^decades
  ticks <- unique(c(last, -10^powers, pretty(c(0, most))))
  list(
    place = place, note = ", on a log scale below 0",
    axis = axis_labels(sprintf("%g", ticks), place(ticks), TRUE)
  )
}

#' The name, colour, symbol and line of each method, the same in every plot
#'
#' @param methods Character vector.
#' @noRd
cdma_method_style <- function(methods) {
  index <- match(methods, CDMA_METHODS)
  colour <- plot_colours(8)[c(1, 2, 6, 4, 5, 3, 7, 8)[index]]
  # Others often lie on top of these, which are broad and pale to show behind.
  behind <- methods %in% c("optimal", "constrained")
  data.frame(
    method = methods,
    label = c(
      optimal = "Best linear", constrained = "Best constrained",
      decorrelator = "Decorrelator", matched = "Matched filter",
      mmse = "Least squares (MMSE)", mean_field = "Mean field",
      mpm = "Exact, each bit (MPM)", map = "Exact, whole word (MAP)"
    )[methods],
    colour = ifelse(behind, grDevices::adjustcolor(colour, 0.35), colour),
    symbol = c(1, 0, 4, 2, 16, 15, 3, 5)[index],
    line = c(1, 1, 2, 1, 2, 1, 1, 2)[index],
    width = ifelse(behind, 5, 1.5)
  )
}

#' Draw one score against noise, with bars of two standard errors
#'
#' @param x A `cdma_comparison`.
#' @param value,se Numeric vectors, one for each row of `x`.
#' @param place Function that gives a value its height.
#' @param settings Named list of arguments for the plot, with `ylim`.
#' @param ... The user's graphical arguments.
#' @noRd
cdma_draw_scores <- function(x, value, se, place, settings, ...) {
  ylim <- list(...)[["ylim"]] %||% settings$ylim
  style <- cdma_method_style(unique(x$method))
  frame <- list(x = range(x$sigma), y = ylim, xlab = "Noise (sigma)")
  open_plot(c(settings, frame), ...)
  clip <- function(y) pmax(y, min(ylim))
  for (k in seq_len(nrow(style))) {
    rows <- which(x$method == style$method[k])
    rows <- rows[order(x$sigma[rows])]
    sigma <- x$sigma[rows]
    y <- place(value[rows])
    colour <- style$colour[k]
    # Lines leave the plot, so that a value below it does not read as level.
    below <- y < clip(y)
    graphics::lines(
      sigma, if (graphics::par("ylog")) pmax(y, 1e-30) else y,
      col = colour, lty = style$line[k], lwd = style$width[k]
    )
    graphics::points(
      sigma[!below], y[!below],
      col = colour, pch = style$symbol[k], cex = sqrt(style$width[k] / 1.5)
    )
    margin <- ifelse(below, NA, 2 * se[rows])
    graphics::segments(
      sigma, clip(place(value[rows] - margin)),
      sigma, place(value[rows] + margin),
      col = colour
    )
  }
}
