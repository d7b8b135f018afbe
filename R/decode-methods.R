#' @rdname predict.mi_decode
#' @export
print.mi_decode <- function(x, ...) {
  x <- migrate(x)
  unit <- unit_name(x$base)
  print_report(
    paste0(
      "Lower bound on the information in ", count_of(x$n_units, "unit"),
      if (!is.null(x$window)) {
        paste(", in", format_interval(x$window[1], x$window[2]))
      }
    ),
    paste0(
      format_amount(x$estimate), " ", unit, " (", format(100 * x$level),
      "% confidence interval ",
      paste(format_amount(x$conf_int), collapse = " to "), ", sd ",
      format_amount(x$sd), ")"
    ),
    if (is.null(x[["grid"]])) describe_guesses(x) else describe_errors(x),
    describe_kernel(x$tuning$kernel),
    if (x$conf_int[1] <= 0) "The decoder finds no clear information.",
    describe_decoding(x), describe_design(x$design)
  )
  invisible(x)
}

#' The lines of a report on a decoder of labels
#'
#' @param x A fit.
#' @noRd
describe_guesses <- function(x) {
  c(
    paste0(
      "Ceiling H(", paste(c("stimulus", x[["condition"]]), collapse = " | "),
      ") = ", format_amount(x$ceiling), " ", unit_name(x$base), "; ",
      describe_trials(x), " of ", sum(rowSums(x$confusion) > 0), " stimuli"
    ),
    sprintf(
      "Held-out accuracy over %d folds: %.1f%% (chance is %.1f%%).",
      x$folds, 100 * x$accuracy, 100 * max(rowSums(x$confusion)) / x$n
    )
  )
}

#' Say so if the kernels did most of the decoding
#'
#' @param weights Numeric vector by fold, `NA` where not tried; or `NULL`.
#' @noRd
describe_kernel <- function(weights) {
  used <- sum(weights > 0.5, na.rm = TRUE)
  if (used > length(weights) / 2) {
    sprintf("A kernel decoder was used in %d of the folds.", used)
  }
}

#' @rdname predict.mi_decode
#' @export
summary.mi_decode <- function(object, ...) {
  check_format(object)
  check_dots_empty(...)
  new_summary(object, "Stimuli" = tidy(object))
}

#' @rdname predict.mi_decode
#' @export
tidy.mi_decode <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  if (!is.null(x[["grid"]])) {
    return(tidy_ranges(x))
  }
  n <- rowSums(x$confusion)
  data.frame(
    stimulus = rownames(x$confusion), n = n, accuracy = diag(x$confusion) / n,
    information = c(tapply(x$trials$information, x$trials$stimulus, mean)),
    row.names = NULL
  )
}

#' @rdname predict.mi_decode
#' @export
glance.mi_decode <- function(x, ...) {
  x <- migrate(x)
  check_dots_empty(...)
  data.frame(
    x[c("estimate", "sd")],
    conf_low = x$conf_int[1], conf_high = x$conf_int[2],
    x[c(
      "ceiling", success_name(x), "n", "n_dropped", "n_units", "folds",
      "pseudo_population", "base", "n_effective"
    )]
  )
}

#' @rdname predict.mi_decode
#' @export
confint.mi_decode <- function(object, parm, level = object$level, ...) {
  check_dots_empty(...)
  level <- check_number(level, 0, 1, open = TRUE)
  tails <- paste(format(50 * c(1 - level, 1 + level), trim = TRUE), "%")
  ends <- unlist(decoder_interval(object, level))
  matrix(ends, 1, dimnames = list("bound", tails))
}

#' @rdname predict.mi_decode
#' @export
plot.mi_decode <- function(x, ...) {
  check_format(x)
  local_panels(1, 2)
  if (!is.null(x[["grid"]])) {
    plot_decoded_values(x, ...)
    return(invisible(x))
  }
  stimuli <- tidy(x)
  k <- nrow(stimuli)
  names <- axis_labels(stimuli$stimulus)
  percent <- 100 * unclass(x$confusion) / pmax(stimuli$n, 1)
  plot_heat_map(
    list(0:k + 0.5, 0:k + 0.5), t(percent),
    list(label = "Held-out guesses (% of row)", range = c(0, max(percent))),
    list(
      ylim = c(k, 0) + 0.5, x_axis = names, y_axis = names,
      xlab = "Stimulus decoded", ylab = "Stimulus shown"
    ), ...
  )
  if (k * text_width("100", key_size) < graphics::par("pin")[1]) {
    graphics::text(
      col(percent), row(percent), round(percent),
      col = ink_on(percent / max(percent)), cex = key_size
    )
  }

  open_plot(list(
    x = c(0, k) + 0.5, xaxs = "i", x_axis = names, xlab = "Stimulus shown",
    y = range(0, stimuli$information, x$conf_int, na.rm = TRUE),
    ylab = information_label(x$base),
    key = key_entry(
      c("Each stimulus", paste("Bound,", interval_label(x$level))),
      c("black", plot_colours()),
      pch = c(19, NA), lty = 0:1, lwd = 2
    )
  ), ...)
  draw_band(c(0, k + 1), x$conf_int[c(1, 1)], x$conf_int[c(2, 2)])
  graphics::abline(h = 0, lty = 3)
  graphics::abline(h = x$estimate, col = plot_colours(), lwd = 2)
  graphics::points(seq_len(k), stimuli$information, pch = 19)
  invisible(x)
}
