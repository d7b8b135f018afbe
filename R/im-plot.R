#' Plot an information-maximising fit
#'
#' Shows what a fitted encoder does to its inputs. An encoder turns each point,
#' which is one row of the data, into a few outputs. `which` chooses the view.
#'
#' * `"projection"` shows each point's first two outputs, or a histogram if
#'   there is only one output. A linear encoder from two inputs to one output is
#'   drawn as a line through the data.
#' * `"trace"` shows the quantity that was maximised, at each iteration of the
#'   best run. It levels off when the search has converged.
#' * `"filters"` shows the weights that each output gives to the inputs, for up
#'   to 36 outputs. A kernel encoder has no weights on the inputs, so the plot
#'   shows its decoder's patterns instead, which are the columns of `U`.
#' * `"tuning"` shows the tuning curves of a population, above a histogram of
#'   the points. With two inputs, it shows the contour on which each unit gives
#'   half of its greatest response. With more inputs, each unit's curve runs
#'   along its own weights, and a bell-shaped curve runs along the first input
#'   through its peak.
#' * `"reconstructions"` plots each value of the data against the value that the
#'   decoder rebuilds from the outputs. If the points are images, each image is
#'   shown above its reconstruction, and is headed by its row in the data. For a
#'   population, 20 sampled responses of each unit lie between the two.
#'
#' @param x A fit.
#' @param which String: what to draw.
#' @inheritParams predict.im_fit
#' @param shape Two whole numbers: the rows and columns of a point as an image.
#'   Filters and reconstructions are drawn as images if it is given.
#' @param points Whole numbers: the rows whose images are shown, at most 36. The
#'   default is ten, evenly spaced.
#' @param ... Graphical arguments, such as `main` or `xlim`. `col` and `pch`
#'   apply to the points of a scatter plot.
#' @return `x`, invisibly.
#' @export
#' @examples
#' set.seed(1)
#' threes <- digits14$pixels[digits14$digit == 3, ][1:100, ]
#' fit <- im_population(threes, 6, shape = c(14, 14), restarts = 1)
#' plot(fit)
#' plot(fit, "trace")
#' plot(fit, "filters")
#' plot(fit, "reconstructions", n_samples = 50)
plot.im_fit <- function(x,
                        which = c(
                          "projection", "trace", "filters", "reconstructions",
                          "tuning"
                        ),
                        ..., newdata = NULL, n_samples = NULL, points = NULL,
                        shape = x$shape) {
  which <- check_choice(which)
  given <- x
  x <- migrate(x)
  shape <- check_im_shape(shape, ncol(x$x))
  if (identical(x$target, "features") || !is.null(x$periods)) {
    shape <- NULL
  }
  images <- which == "reconstructions" && !is.null(shape)
  shows_points <- which %in% c("projection", "reconstructions")
  what <- "projections and reconstructions"
  refuse_im_unused(newdata, shows_points, what)
  refuse_im_unused(n_samples, shows_points, what)
  refuse_im_unused(points, images, "reconstructions that are images")
  data <- im_newdata(x, newdata)
  if (images) {
    points <- im_shown_rows(points, nrow(data))
    data <- data[points, , drop = FALSE]
  }
  local_panels()
  switch(which,
    projection = im_plot_projection(x, data, n_samples, ...),
    trace = im_plot_trace(x, ...),
    filters = im_plot_filters(x, shape, ...),
    reconstructions = if (images) {
      im_plot_images(x, data, points, shape, n_samples, ...)
    } else {
      im_plot_agreement(x, data, n_samples, ...)
    },
    tuning = im_plot_tuning(x, ...)
  )
  invisible(given)
}

#' Check or choose the rows whose images are shown
#'
#' @param points Whole numbers, or `NULL`.
#' @param n Whole number of rows.
#' @param call Environment of the user's call.
#' @noRd
im_shown_rows <- function(points, n, call = caller_env()) {
  points <- points %||% im_spaced(n, 10)
  if (!is.numeric(points) || !length(points) %in% 1:36) {
    abort_argument(points, "from 1 to 36 row numbers", "points", call)
  }
  check_im_each(points, check_count, "points", call, max = n)
}

#' A scatter plot, with the user's `col` and `pch`
#'
#' @param defaults Named list for `open_plot()`, with `x` and `y`.
#' @param col,pch As for [graphics::points()].
#' @inheritParams check_graphics
#' @noRd
im_scatter <- function(defaults, ..., col = NULL, pch = 16) {
  if (is.factor(col)) {
    defaults$key <- series_key(levels(col), plot_colours(nlevels(col)))
    defaults$key[c("pch", "lty")] <- list(16, 0)
    col <- plot_colours(nlevels(col))[col]
  }
  open_plot(defaults, ...)
  graphics::points(
    defaults$x, defaults$y,
    col = col %||% grDevices::adjustcolor(plot_colours(), 0.6), pch = pch,
    cex = 0.7
  )
}

#' The names of a fit's inputs, for axes
#'
#' @param x Numeric matrix of its points.
#' @noRd
im_input_names <- function(x) {
  names <- colnames(x) %||% character(ncol(x))
  usual <- if (length(names) == 1) "Input" else paste("Input", seq_along(names))
  ifelse(is.na(names) | names == "", usual, names)
}

#' Plot the codes of points
#'
#' @param fit A fit.
#' @param data Numeric matrix of points.
#' @inheritParams plot.im_fit
#' @noRd
im_plot_projection <- function(fit, data, n_samples, ...) {
  codes <- predict(fit, data, n_samples = n_samples)
  label <- if (inherits(fit, "im_ica")) "Source" else "Output"
  if (ncol(codes) > 1) {
    im_scatter(list(
      x = codes[, 1], y = codes[, 2],
      xlab = paste(label, 1), ylab = paste(label, 2)
    ), ...)
  } else if (inherits(fit, "im_linear") && ncol(data) == 2) {
    names <- im_input_names(fit$x)
    im_scatter(list(
      x = data[, 1], y = data[, 2], xlab = names[1], ylab = names[2], asp = 1
    ), ...)
    reach <- 4 * max(abs(im_shift(fit$x))) / max(abs(fit$W), 1e-300)
    ends <- im_shift(c(-reach, reach) %*% fit$W, -colMeans(fit$x))
    graphics::lines(ends, col = plot_colours(2)[2], lwd = 2)
  } else {
    bars <- graphics::hist(codes, breaks = 30, plot = FALSE)
    open_plot(list(
      x = range(bars$breaks), y = c(0, max(bars$counts)),
      xlab = paste(label, 1), ylab = "Points"
    ), ...)
    graphics::lines(bars, col = plot_colours(), border = "white")
  }
}

#' Plot the trace
#'
#' @inheritParams im_plot_projection
#' @noRd
im_plot_trace <- function(fit, ...) {
  steps <- seq_along(fit$trace) - 1
  searched <- fit$method %in% c("lbfgs", "alternate")
  what <- c(
    energy = "Energy", bound = "Bound", information = "Information",
    objective = "Objective"
  )
  open_plot(list(
    x = steps, y = fit$trace, xlim = c(0, max(steps, 5)),
    xlab = if (searched) "Iteration" else "Iteration (none was needed)",
    ylab = information_label(fit$base, what[[fit$traced]])
  ), ...)
  graphics::lines(steps, fit$trace, col = plot_colours(), lwd = 2)
  graphics::points(max(steps), max(fit$trace), col = plot_colours(), pch = 16)
}

#' Plot the filters
#'
#' @inheritParams im_plot_projection
#' @noRd
im_plot_filters <- function(fit, shape, ...) {
  kernel <- inherits(fit, "im_kernel")
  filters <- utils::head(if (kernel) t(fit$U) else fit$W, 36)
  what <- if (kernel) "Decoder weight" else "Weight"
  k <- nrow(filters)
  peak <- max(abs(filters), 1e-300)
  if (is.null(shape)) {
    return(im_plot_profiles(filters, what, ...))
  }
  across <- if (k <= 8) k else ceiling(sqrt(2 * k))
  left <- (seq_len(k) - 1) %% across
  top <- -1.25 * ((seq_len(k) - 1) %/% across)
  caption <- sprintf("%ss from %.2g (blue) to %.2g (red)", what, -peak, peak)
  graphics::par(mar = c(0.5, 1, 0.5, 1))
  im_open_tiles(c(0, across), c(min(top) - 1, 0.25), caption, ...)
  colours <- grDevices::hcl.colors(65, "Blue-Red 3")
  for (i in seq_len(k)) {
    values <- matrix(0.5 + filters[i, ] / (2 * peak), shape[1])
    im_draw_tile(values, left[i], top[i], colours)
  }
  graphics::text(left + 0.5, top + 0.1, rownames(filters), cex = 0.8, xpd = NA)
}

#' Plot filters as lines across the inputs
#'
#' @param filters Numeric matrix, outputs by inputs.
#' @param what String: the label of the vertical axis.
#' @inheritParams check_graphics
#' @noRd
im_plot_profiles <- function(filters, what, ...) {
  d <- ncol(filters)
  colours <- plot_colours(nrow(filters))
  named <- d <= 12 && !is.null(colnames(filters))
  open_plot(list(
    x = c(1, d), y = range(filters, 0), xlab = "Input", ylab = what,
    x_axis = if (named) axis_labels(colnames(filters)) else whole_axis(c(1, d)),
    key = series_key(rownames(filters), colours)
  ), ...)
  graphics::abline(h = 0, col = "grey80")
  graphics::matlines(
    t(filters),
    type = if (d <= 30) "o" else "l", pch = 16, lty = 1, col = colours
  )
}

#' Plot every value against its reconstruction
#'
#' @inheritParams im_plot_projection
#' @noRd
im_plot_agreement <- function(fit, data, n_samples, ...) {
  target <- im_as_given(fit, im_encode(fit, data, im_run())$target)
  rebuilt <- predict(fit, data, "reconstruction", n_samples = n_samples)
  shown <- im_spaced(length(target), 20000)
  im_scatter(list(
    x = target[shown], y = rebuilt[shown], asp = 1,
    xlab = "Source value", ylab = "Reconstructed value"
  ), ...)
  graphics::abline(0, 1, col = "grey50")
}
