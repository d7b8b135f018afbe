#' The lines of a report on a decoder of a measured stimulus
#'
#' @param x A fit.
#' @noRd
describe_errors <- function(x) {
  c(
    paste0(
      toString(x$grid$names), " in ", nrow(x$grid$centres), " bins, whose ",
      "ceiling is ", format_amount(x$ceiling), " ", unit_name(x$base), "; ",
      describe_trials(x)
    ),
    paste0(
      "Median held-out error over ", x$folds, " folds: ", signif(x$error, 3),
      " (", signif(x$chance_error, 3), " without the responses)."
    )
  )
}

#' A fit's trials, by ranges of its measured stimulus
#'
#' @inheritParams describe_errors
#' @noRd
tidy_ranges <- function(x) {
  trials <- x$trials
  values <- trials[grep("^stimulus", names(trials))]
  range <- measure_cells(values, 10)
  n <- tabulate(range)
  data.frame(
    rowsum(values, range) / n, n,
    error = c(tapply(trials$error, range, stats::median)),
    information = c(rowsum(trials$information, range)) / n, row.names = NULL
  )
}

#' Draw decoded values against true ones, and the errors or the second dimension
#'
#' @param ... The user's graphical arguments.
#' @inheritParams describe_errors
#' @noRd
plot_decoded_values <- function(x, ...) {
  names <- x$grid$names
  shown <- x$trials[spread_over(x$n, 5000), ]
  for (k in seq_along(names)) {
    pair <- shown[paste0(c("stimulus", "decoded"), c("", "2")[k])]
    open_plot(list(
      x = range(pair), y = range(pair), xlab = paste("True", names[k]),
      ylab = paste("Decoded", names[k]),
      key = key_entry("Held-out trial", plot_colours(), pch = 19, lty = 0)
    ), ...)
    graphics::abline(0, 1, lty = 3)
    graphics::points(
      pair,
      pch = 19, cex = 0.4, col = grDevices::adjustcolor(plot_colours(), 0.5)
    )
  }
  if (length(names) == 1) plot_errors(x, ...)
}

#' Draw the share of trials that are within each error
#'
#' @inheritParams plot_decoded_values
#' @noRd
plot_errors <- function(x, ...) {
  errors <- sort(x$trials$error)
  kept <- spread_over(x$n, 1000)
  open_plot(list(
    x = c(0, max(stats::quantile(errors, 0.99), x$chance_error)), y = c(0, 100),
    xlab = paste("Error, in the unit of", x$grid$names),
    ylab = "Trials within that error (%)",
    key = key_entry(
      c("Decoder", "Median without responses"), c(plot_colours(), "black"),
      pch = c(NA, 4), lty = 1:0, lwd = 2
    )
  ), ...)
  graphics::abline(h = 50, lty = 3)
  graphics::lines(
    errors[kept], 100 * kept / x$n,
    type = "s", col = plot_colours(), lwd = 2
  )
  graphics::points(x$chance_error, 50, pch = 4, lwd = 2)
}
