#' Draw a matrix as an image in a square of the plot
#'
#' @param values Numeric matrix, from 0 to 1.
#' @param left,top Numbers: the square's corner; its side is 1.
#' @param colours Character vector.
#' @noRd
im_draw_tile <- function(values, left, top, colours) {
  levels <- 1 + round((length(colours) - 1) * pmin(pmax(values, 0), 1))
  graphics::rasterImage(
    grDevices::as.raster(matrix(colours[levels], nrow(values))),
    left + 0.04, top - 0.96, left + 0.96, top - 0.04,
    interpolate = FALSE
  )
  graphics::rect(left + 0.04, top - 0.96, left + 0.96, top - 0.04, lwd = 0.5)
}

#' Open a plot of square tiles
#'
#' @param x,y Pairs of numbers: its extent.
#' @param xlab String: the caption.
#' @inheritParams check_graphics
#' @noRd
im_open_tiles <- function(x, y, xlab, ...) {
  open_plot(list(
    x = x, y = y, asp = 1, axes = FALSE, xaxs = "i", yaxs = "i",
    xlab = xlab, ylab = ""
  ), ...)
}

#' Draw responses as a raster in a square of the plot, a row for each unit
#'
#' @param firing Numeric matrix, units by samples, from 0 to 1.
#' @inheritParams im_draw_tile
#' @noRd
im_draw_raster <- function(firing, left, top) {
  across <- left + 0.06 + 0.88 * (col(firing) - 0.5) / ncol(firing)
  down <- top - 0.06 - 0.88 * (row(firing) - 0.5) / nrow(firing)
  half <- 0.3 * 0.88 / nrow(firing) * firing
  wide <- 0.25 * 0.88 / ncol(firing)
  fired <- firing > 0
  graphics::rect(
    (across - wide)[fired], (down - half)[fired], (across + wide)[fired],
    (down + half)[fired],
    col = "black", border = NA
  )
  graphics::rect(left + 0.04, top - 0.96, left + 0.96, top - 0.04, lwd = 0.5)
}

#' Plot images above their responses and reconstructions
#'
#' @inheritParams im_plot_projection
#' @noRd
im_plot_images <- function(fit, data, points, shape, n_samples, ...) {
  rebuilt <- predict(fit, data, "reconstruction", n_samples = n_samples)
  neurons <- inherits(fit, "im_population")
  rows <- c("Source", if (neurons) "Responses", "Decoded")
  caption <- if (neurons) "Responses: 20 samples of each unit, left to right"
  graphics::par(mar = c(0.5, if (neurons) 6.5 else 4.5, 0.5, 0.5))
  im_open_tiles(c(0, nrow(data)), c(-length(rows), 0.2), caption %||% "", ...)
  greys <- grDevices::grey(seq(1, 0, length.out = 64))
  limits <- range(fit$x)
  draw_point <- function(point, left, top) {
    values <- matrix((point - limits[1]) / diff(limits), shape[1])
    im_draw_tile(values, left, top, greys)
  }
  for (i in seq_along(points)) {
    draw_point(data[i, ], i - 1, 0)
    draw_point(rebuilt[i, ], i - 1, 1 - length(rows))
  }
  write <- function(...) graphics::text(..., xpd = NA)
  # Bare numbers would read as the labels of the images.
  headings <- paste("row", points)
  size <- min(0.75, 0.9 / max(graphics::strwidth(headings)))
  write(seq_along(points) - 0.5, 0.1, headings, cex = size)
  indent <- if (neurons) graphics::strwidth("unit 00", cex = 0.55) else 0
  write(-indent, 0.5 - seq_along(rows), rows, pos = 2, cex = 0.85)
  if (neurons) {
    firing <- pmax(simulate(fit, 20, newdata = data), 0)
    k <- nrow(fit$W)
    for (i in seq_along(points)) {
      im_draw_raster(matrix(firing[i, , ], k) / max(firing, 1), i - 1, -1)
    }
    fitting <- 0.88 %/% graphics::strheight("1", cex = 0.55 * 1.4)
    units <- seq(1, k, by = ceiling(k / max(fitting, 2)))
    heights <- -1.06 - 0.88 * (units - 0.5) / k
    write(0, heights, paste("unit", units), adj = 1, cex = 0.55)
  }
}
