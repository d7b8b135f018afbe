#' Print, plot and tabulate a response latency
#'
#' `plot()` draws the firing rate, and below it the probability that a response
#' starts at each time. If a response is reported, a dashed line shows its
#' threshold, with the latency and its credible interval marked on it.
#'
#' @param x,object A fit from [bb_latency()].
#' @param newdata Numeric vector of times, in seconds, or `NULL` for each time
#'   in the posterior.
#' @param which Character vector of the panels to draw.
#' @inheritParams bb_psth-methods
#' @return `predict()` gives the probability that a response has started by each
#'   time: a vector, or a matrix with a column for each group. `tidy()` gives a
#'   data frame with a row for each group's latency, and `glance()` one row that
#'   describes the fit. `summary()` gives a list that prints. `print()` and
#'   `plot()` return their argument invisibly.
#' @examples
#' rates <- bb_psth(it_cortex, "bp1001spk_04A", by = "stimulus", step = 0.005)
#' latencies <- bb_latency(rates)
#' tidy(latencies)
#' predict(latencies, c(0.1, 0.2))
#' plot(latencies)
#' @name bb_latency-methods
NULL

#' @rdname bb_latency-methods
#' @export
print.bb_latency <- function(x, ...) {
  baseline <- migrate(x)$baseline_rate
  rows <- tidy.bb_latency(x)
  lines <- paste0(
    ifelse(
      rows$responds,
      paste0(
        format_ms(rows$estimate), " ms (", 100 * x$level, "% interval ",
        format_ms(rows$conf_low), " to ", format_ms(rows$conf_high), ")"
      ),
      "No response found"
    ),
    "; probability of a response ", format_amount(rows$p_response)
  )
  if (!is.null(x$psth$by)) {
    lines <- paste(format(paste0(encodeString(levels(rows$group)), ":")), lines)
  }
  print_report(
    paste0(
      if (x$direction == "excitatory") "Excitatory" else "Inhibitory",
      " latency of ", describe_psth(x$psth), ", in ",
      format_interval(x$window[1], x$window[2])
    ),
    utils::head(lines, 20),
    if (nrow(rows) > 20) paste("and", nrow(rows) - 20, "more; see tidy()"),
    if (is.null(x$psth$by)) {
      paste0(
        "Threshold ", signif(x$threshold, 3), " spikes/s",
        if (!is.na(baseline)) paste("; baseline", signif(baseline, 3))
      )
    },
    binning_notes(x$psth)
  )
  invisible(x)
}

#' @rdname bb_latency-methods
#' @export
summary.bb_latency <- function(object, ...) {
  check_format(object)
  new_summary(object, "Latencies (s)" = tidy.bb_latency(object))
}

#' @rdname bb_latency-methods
#' @export
predict.bb_latency <- function(object, newdata = NULL, ...) {
  check_format(object)
  check_dots_empty(...)
  times <- check_times(newdata) %||% sort(unique(object$posterior$time))
  by_group(unstack_groups(object$posterior), function(posterior) {
    passed <- findInterval(to_ns(times), to_ns(posterior$time))
    pmin(c(0, cumsum(posterior$probability)), 1)[passed + 1]
  })
}

#' @rdname bb_latency-methods
#' @export
tidy.bb_latency <- function(x, ...) {
  check_format(x)
  ends <- matrix(x$conf_int, ncol = 2)
  list2DF(lapply(c(
    x$psth$groups[names(x$psth$groups) == "group"], x[c("estimate", "sd")],
    list(conf_low = ends[, 1], conf_high = ends[, 2]),
    x[c("p_response", "responds", "threshold")]
  ), unname))
}

#' @rdname bb_latency-methods
#' @export
glance.bb_latency <- function(x, ...) {
  check_format(x)
  data.frame(
    unit = x$psth$unit, direction = x$direction, groups = length(x$responds),
    responding = sum(x$responds),
    earliest = unname(sort(x$estimate, na.last = TRUE)[1]), n = x$psth$n,
    start = x$window[1], end = x$window[2], level = x$level
  )
}

#' @rdname bb_latency-methods
#' @export
plot.bb_latency <- function(x, which = c("rate", "posterior"), ...) {
  check_format(x)
  which <- check_choice(which, several = TRUE)
  local_panels(length(which), 1)
  for (panel in which) {
    if (panel == "posterior") {
      plot_over_time(
        x$posterior, x$psth, "Probability of latency", which[1] == panel, ...
      )
      next
    }
    plot_rate(x$psth, ..., .key = key_entry(
      c("Threshold", paste("Latency,", interval_label(x$level))),
      pch = c(NA, 1), lty = 2:1
    ))
    rows <- tidy.bb_latency(x)
    colours <- plot_colours(nrow(rows))
    graphics::abline(
      h = ifelse(rows$responds, rows$threshold, NA), col = colours, lty = 2
    )
    graphics::segments(rows$conf_low, rows$threshold, rows$conf_high, lwd = 2)
    graphics::points(rows$estimate, rows$threshold, pch = 21, bg = colours)
  }
  invisible(x)
}
