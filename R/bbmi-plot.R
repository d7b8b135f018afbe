#' Plot an estimate of information
#'
#' @description
#' `plot()` shows the data behind a fit of [bbmi()], and what the fit made of
#' them. It can draw four panels:
#' * `"responses"`: each response against the stimulus. A circle grows with its
#'   number of trials. For up to 50 labels a box spans the quartiles. A diamond,
#'   or for a measured stimulus a line or a map, gives the mean. With a
#'   condition, a line gives the mean in each of its levels, or in each third of
#'   a measured one; a map pools them. An angle has its mean direction, and no
#'   box. If some responses are infinite, the median replaces the mean.
#' * `"information"`: how probable each amount of information is, with the
#'   estimate and its credible interval.
#' * `"shapes"`: the probability of each shape, under the default prior. A shape
#'   is one way in which the stimulus may depend on the response.
#' * `"bins"`: the probability of each number of bins. Under the default prior,
#'   one bin stands for no information. The rest of the probability is shared
#'   among the other numbers as it is in the shape that has steps.
#'
#' @param x A fit from [bbmi()].
#' @param which Character vector of the panels to draw. By default, the first
#'   three that the fit has.
#' @param ... Graphical arguments for [graphics::plot.default()], such as
#'   `main`.
#' @return `x`, invisibly.
#' @examples
#' fit <- bbmi(count ~ stimulus, subset(it_counts, unit == "bp1001spk_04A"))
#' plot(fit)
#' @export
plot.bbmi <- function(x,
                      which = c("responses", "information", "shapes", "bins"),
                      ...) {
  fit <- migrate(x)
  lacking <- c(
    information = if (anyNA(fit$conf_int)) "a fit made with `draws` above 0",
    shapes = if (is.null(fit$shapes)) "a fit with today's default prior",
    bins = if (is.null(fit$bins)) "a fit that bins one response or stimulus"
  )
  if (missing(which)) which <- utils::head(setdiff(which, names(lacking)), 3)
  which <- check_choice(which, several = TRUE)
  for (panel in intersect(which, names(lacking))) {
    abort_infobound("The panel {.val {panel}} needs {lacking[[panel]]}.")
  }
  responses <- grep("^response", names(fit$counts), value = TRUE)
  panels <- length(which) + ("responses" %in% which) * (length(responses) - 1)
  local_panel_row(panels)
  for (panel in which) {
    switch(panel,
      responses = for (one in responses) plot_responses(fit, one, ...),
      information = plot_information(fit, ...),
      shapes = plot_shapes(fit$shapes, ...),
      bins = plot_bins(fit$bins, ...)
    )
  }
  invisible(x)
}

#' Draw the posterior of the information
#'
#' @param fit A `bbmi` fit with an interval.
#' @param ... Graphical arguments.
#' @noRd
plot_information <- function(fit, ...) {
  reach <- posterior_quantiles(fit$posterior, c(0.0005, 0.9995))
  none <- if (reach[2] == 0) 1 else chance_of_none(fit)
  breaks <- if (reach[2] == 0) 0:40 / 40 else pretty(reach, 40)
  if (length(breaks) < 2) breaks <- breaks * c(0.99, 1.01)
  below <- c(0, posterior_below(fit$posterior, breaks[-1]))
  height <- (1 - none) * diff(below) / diff(breaks)
  top <- if (none < 1) max(height) else 1
  colours <- plot_colours(2)
  open_plot(list(
    x = range(breaks, fit$conf_int, fit$estimate), y = c(0, 1.06 * top),
    xlab = information_label(fit$base), ylab = "Posterior density",
    key = rbind(
      key_entry(
        paste("Mean,", interval_label(fit$level)), colours[2],
        pch = 16, lty = 1, lwd = 2
      ),
      key_entry(if (none >= 0.005) sprintf("P(exactly 0) = %.2f", none))
    )
  ), ...)
  graphics::rect(
    breaks[-length(breaks)], 0, breaks[-1], height,
    col = grDevices::adjustcolor(colours[1], 0.55), border = NA
  )
  graphics::segments(
    fit$conf_int[1], 1.06 * top, fit$conf_int[2],
    col = colours[2], lwd = 2
  )
  graphics::points(fit$estimate, 1.06 * top, pch = 16, col = colours[2])
}

#' Draw the posterior of the shapes, summed over what they read
#'
#' @param shapes Data frame: a fit's `shapes`.
#' @param ... Graphical arguments.
#' @noRd
plot_shapes <- function(shapes, ...) {
  posterior <- rev(rowsum(shapes$posterior, shapes$shape, reorder = FALSE)[, 1])
  place <- seq_along(posterior)
  open_plot(list(
    x = c(0, 1), y = range(place) + c(-0.5, 0.5),
    y_axis = axis_labels(chartr("_", " ", names(posterior))),
    xlab = "Posterior probability", ylab = "Shape"
  ), ...)
  graphics::rect(
    0, place - 0.4, posterior, place + 0.4,
    col = plot_colours(), border = NA
  )
}
