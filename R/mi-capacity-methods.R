#' Print, tabulate and plot a capacity
#'
#' `plot()` shows the frequency of each stimulus that would reach the capacity,
#' beside the one that the experiment used.
#'
#' @param x,object A result of [mi_capacity()].
#' @param ... For `plot()`, graphical arguments such as `main`. `print()`
#'   ignores them, and otherwise they must be empty.
#' @return `tidy()` gives the data frame of stimuli, and `glance()` one row that
#'   describes the result. `summary()` gives a list that prints both. `print()`
#'   and `plot()` return their argument invisibly.
#' @examples
#' fit <- bbmi(count ~ stimulus, subset(it_counts, unit == "bp1001spk_04A"))
#' capacity <- mi_capacity(fit)
#' tidy(capacity)
#' glance(capacity)
#' @name mi_capacity-methods
NULL

#' @rdname mi_capacity-methods
#' @export
print.mi_capacity <- function(x, ...) {
  migrate(x)
  stimuli <- x$stimuli
  kind <- if (!is.factor(stimuli$stimulus)) {
    "bins of the stimulus"
  } else {
    ngettext(nrow(stimuli), "stimulus", "stimuli")
  }
  ranked <- order(-stimuli$optimal)
  needed <- ranked[stimuli$optimal[ranked] >= min(0.01, max(stimuli$optimal))]
  percent <- function(share) paste0(round(100 * share), "%")
  best <- paste(capacity_labels(stimuli), percent(stimuli$optimal))[needed]
  print_report(
    paste("Capacity for", format_count(nrow(stimuli)), kind),
    im_describe_estimate(x),
    paste0(
      "The experiment carried ", im_amount(x$information, x), ", in ",
      describe_trials(x), "."
    ),
    if (im_may_be_noise(x)) {
      "There is no clear evidence of tuning, so no frequencies are best."
    } else {
      c(
        paste("That is", percent(x$efficiency), "of the capacity."),
        paste("Best frequencies:", toString(best, width = 200))
      )
    }
  )
  invisible(x)
}

#' The names of the stimuli, or of the bins of a measured one
#'
#' @param stimuli Data frame: those of a capacity.
#' @noRd
capacity_labels <- function(stimuli) {
  values <- stimuli[startsWith(names(stimuli), "stimulus")]
  shown <- lapply(values, \(v) if (is.numeric(v)) signif(v, 3) else v)
  do.call(paste, c(unname(shown), sep = " by "))
}

#' @rdname mi_capacity-methods
#' @export
summary.mi_capacity <- function(object, ...) {
  check_dots_empty(...)
  stimuli <- tidy(object)
  stimuli$optimal <- round(stimuli$optimal, 3)
  new_summary(object, "Frequencies of the stimuli" = stimuli)
}

#' @rdname mi_capacity-methods
#' @export
tidy.mi_capacity <- function(x, ...) {
  check_dots_empty(...)
  migrate(x)$stimuli
}

#' @rdname mi_capacity-methods
#' @export
glance.mi_capacity <- function(x, ...) {
  check_dots_empty(...)
  im_estimate_row(
    migrate(x), c("information", "efficiency", "ceiling"),
    stimuli = nrow(x$stimuli)
  )
}

#' @rdname mi_capacity-methods
#' @export
plot.mi_capacity <- function(x, ...) {
  stimuli <- migrate(x)$stimuli
  at <- seq_len(nrow(stimuli))
  colours <- plot_colours(2)
  best <- if (im_may_be_noise(x)) "Best, but may be noise" else "Best"
  local_panels()
  open_plot(list(
    x = range(at) + c(-0.5, 0.5), y = c(0, max(stimuli[c("used", "optimal")])),
    xlab = "Stimulus", ylab = "Share of trials",
    x_axis = axis_labels(capacity_labels(stimuli)),
    key = key_entry(
      paste0(
        c(best, "Used"), " (", im_amount(c(x$estimate, x$information), x), ")"
      ),
      colours, c(15, 16)
    )
  ), ...)
  graphics::rect(
    at - 0.35, 0, at + 0.35, stimuli$optimal,
    col = colours[1], border = NA
  )
  graphics::points(
    at, stimuli$used,
    pch = 21, bg = colours[2], col = "white", cex = 1.4
  )
  invisible(x)
}
