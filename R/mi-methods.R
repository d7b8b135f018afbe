#' Print, plot and tabulate the classical estimates
#'
#' These methods show how far the estimators agree about one data set.
#'
#' `plot()` draws a point for each estimator. If the estimator gives a standard
#' deviation, a bar reaches one standard deviation to each side of the point.
#' For a result of [mi_compare()], the estimate of [bbmi()] is drawn in orange,
#' and its credible interval is shaded. A dashed line marks the ceiling, if that
#' is in view. The ceiling is the entropy of the stimulus, which is the most
#' information that any response could carry about it.
#'
#' `summary()` also names the lowest and the highest estimate.
#'
#' @param x,object A result of [mi_classic()] or [mi_compare()].
#' @param ... For `plot()`, graphical arguments for
#'   [graphics::plot.default()]. Otherwise not used.
#' @return `tidy()` gives the table as a plain data frame, and `glance()` one
#'   row that describes the data: `n`, `n_dropped`, `stimuli`, the `bins` made
#'   (`NA` if none), the `ceiling` and the `base`. `summary()` gives a list that
#'   prints. `print()` and `plot()` return their argument invisibly.
#' @examples
#' neuron <- subset(it_counts, unit == "bp1001spk_04A")
#' compared <- mi_compare(count ~ stimulus, neuron)
#' summary(compared)
#' glance(compared)
#' plot(compared)
#' @name mi_classic-methods
NULL

#' @rdname mi_classic-methods
#' @export
print.mi_classic <- function(x, ...) {
  check_format(x)
  if (!is_one_comparison(x)) {
    print(tidy(x), ...)
    return(invisible(x))
  }
  design <- attr(x, "design")
  named <- as.list(design$variables)
  unit <- unit_name(attr(x, "base"))
  shown <- lapply(tidy(x), function(column) {
    if (!is.double(column)) {
      return(format(column))
    }
    ifelse(is.na(column), "", format_amount(round(column, 3) + 0))
  })
  print_report(
    paste0(
      "Information in ", named$response, " about ", named$stimulus,
      if (!is.null(named$condition)) paste(" given", named$condition),
      ", in ", unit
    ),
    paste0(
      "Ceiling ", format_amount(design$ceiling), " ", unit, "; ",
      describe_trials(design), " of ", format_count(design$stimuli),
      ngettext(design$stimuli, " stimulus", " stimuli")
    ),
    if (!all(x$method %in% c("bbmi", "knn", "gaussian_copula"))) {
      category_notes(design)
    }
  )
  cat("\n")
  print(list2DF(shown), row.names = FALSE)
  invisible(x)
}

#' What a reader must know about the categories of the response
#'
#' @param design List: a result's attribute of that name.
#' @noRd
category_notes <- function(design) {
  c(
    if (!is.na(design$bins)) {
      paste0(
        "Methods that count responses used ", format_count(design$bins),
        ngettext(design$bins, " bin", " bins"), " of near-equal counts."
      )
    },
    if (design$fewest_trials < design$categories) {
      paste0(
        "A stimulus has fewer trials (", format_count(design$fewest_trials),
        ") than there are responses (", format_count(design$categories),
        "), so counting them is biased."
      )
    }
  )
}

#' Is this still one result, rather than some columns of one or several bound?
#'
#' @param x A `mi_classic` table.
#' @noRd
is_one_comparison <- function(x) {
  !is.null(attr(x, "design")) && nrow(x) > 0 &&
    all(c("method", "estimate", "sd") %in% names(x)) &&
    !anyDuplicated(x$method) && !anyNA(x$estimate)
}

#' The description of the data behind one result
#'
#' @param x A `mi_classic` table.
#' @param call Environment of the user's call.
#' @noRd
comparison_design <- function(x, call = caller_env()) {
  if (!is_one_comparison(x)) {
    abort_infobound(
      "This needs rows of one result of {.fn mi_classic} or {.fn mi_compare},
       with all their columns. Choose rows with {.code x[rows, ]}.",
      call = call
    )
  }
  attr(x, "design")
}

#' @rdname mi_classic-methods
#' @export
summary.mi_classic <- function(object, ...) {
  check_format(object)
  comparison_design(object)
  ends <- c(which.min(object$estimate), which.max(object$estimate))
  new_summary(
    object,
    "Lowest and highest" = tidy(object)[ends, c("method", "estimate")]
  )
}

#' @rdname mi_classic-methods
#' @export
tidy.mi_classic <- function(x, ...) {
  check_format(x)
  structure(x, base = NULL, design = NULL, class = "data.frame")
}

#' @rdname mi_classic-methods
#' @export
glance.mi_classic <- function(x, ...) {
  check_format(x)
  fields <- c("n", "n_dropped", "stimuli", "bins", "ceiling")
  data.frame(comparison_design(x)[fields], base = attr(x, "base"))
}

method_labels <- c(
  bbmi = "Bayesian (bbmi)", plugin = "Plug-in", miller_madow = "Miller-Madow",
  panzeri_treves = "Panzeri-Treves", quadratic = "Quadratic",
  shuffle = "Shuffle", nsb = "NSB", knn = "Neighbours",
  gaussian_copula = "Gaussian copula"
)

#' @rdname mi_classic-methods
#' @export
plot.mi_classic <- function(x, ...) {
  check_format(x)
  design <- comparison_design(x)
  local_panels()
  labels <- ifelse(
    x$method %in% names(method_labels), method_labels[x$method], x$method
  )
  place <- rev(seq_len(nrow(x)))
  low <- x$estimate - x$sd
  high <- x$estimate + x$sd
  interval <- stats::na.omit(c(x$conf_low, x$conf_high))
  colours <- plot_colours(2)
  shade <- grDevices::adjustcolor(colours[2], 0.2)
  across <- range(0, x$estimate, low, high, interval, na.rm = TRUE)
  open_plot(list(
    x = across, y = c(0.5, nrow(x) + 0.5), y_axis = axis_labels(labels, place),
    xlab = information_label(attr(x, "base")),
    key = rbind(
      key_entry("Estimate, with 1 sd", colours[1], 16, 1, 2),
      if (length(interval) > 0) {
        label <- paste("Bayesian", interval_label(design$level))
        key_entry(label, shade, lty = 1, lwd = 10)
      },
      if (isTRUE(design$ceiling <= across[2])) key_entry("Ceiling", lty = 2)
    )
  ), ...)
  if (length(interval) > 0) {
    graphics::rect(
      interval[1], 0, interval[2], nrow(x) + 1,
      col = shade, border = NA
    )
  }
  graphics::abline(h = place, col = "grey85", lty = 3)
  graphics::abline(v = c(0, design$ceiling), col = "grey40", lty = 1:2)
  colour <- colours[1 + (x$method == "bbmi")]
  graphics::segments(low, place, high, col = colour, lwd = 2)
  graphics::points(x$estimate, place, pch = 16, col = colour)
  invisible(x)
}
