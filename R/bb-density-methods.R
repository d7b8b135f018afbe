#' Print, plot and tabulate an inferred distribution
#'
#' These methods show the distribution that [bb_density()] inferred, and how
#' certain it is. `plot()` has three panels, which `which` chooses among.
#'
#' * `"predictive"` shows the predictive distribution, which is the probability
#'   of each value in a new observation, averaged over all binnings. Its band
#'   reaches one posterior standard deviation to each side, and the grey bars
#'   are the observed frequencies.
#' * `"boundaries"` shows the probability that a bin ends in each gap between
#'   two neighbouring values.
#' * `"bins"` shows the posterior probability of each number of bins. If the fit
#'   allowed fewer bins than there are values, a dashed line marks that limit.
#'
#' @param x,object A fit from [bb_density()].
#' @param newdata Vector of values, or `NULL` for the whole support.
#' @param which Character vector of the panels to draw.
#' @param ... For `plot()`, graphical arguments for
#'   [graphics::plot.default()]. Otherwise not used.
#' @return `predict()` gives the predictive probability of each value. If the
#'   values were put on a grid, this is the probability of the grid's interval
#'   that holds the value. It is 0 outside the support. `tidy()` gives the
#'   predictive distribution as a data frame, and `glance()` gives one row that
#'   describes the fit. `summary()` gives a list that prints. `print()` and
#'   `plot()` return their argument invisibly.
#' @examples
#' fit <- bb_density(subset(it_counts, unit == "bp1001spk_04A")$count)
#' summary(fit)
#' predict(fit, 0:3)
#' glance(fit)
#' plot(fit, "predictive")
#' @name bb_density-methods
NULL

#' @rdname bb_density-methods
#' @export
print.bb_density <- function(x, ...) {
  check_format(x)
  values <- x$predictive$x
  ends <- format(values[c(1, length(values))], digits = 4, trim = TRUE)
  print_report(
    "Distribution by Bayesian binning",
    paste0(
      describe_trials(x), " over ", format_count(length(values)),
      ngettext(length(values), " value", " values"), ", from ", ends[1], " to ",
      ends[2]
    ),
    paste0(
      "Entropy ", format_amount(x$entropy$estimate), " ", unit_name(x$base),
      " (sd ", format_amount(x$entropy$sd), ")"
    ),
    paste0(
      "Likeliest number of bins: ", modal_bins(x), " (probability ",
      format_amount(max(x$bins$posterior), 2), ")"
    ),
    paste0("Prior: ", x$prior$label),
    if (prior_was_cut(x)) {
      paste0(
        "The prior was cut at ", format_count(nrow(x$bins)), " of the ",
        format_count(length(values)), " possible bins, where the posterior is ",
        format_amount(x$bins$posterior[nrow(x$bins)] / max(x$bins$posterior)),
        " of its peak."
      )
    },
    binning_notes(x)
  )
  invisible(x)
}

#' Did a density allow fewer bins than its prior does?
#'
#' @param fit A `bb_density` fit.
#' @noRd
prior_was_cut <- function(fit) {
  is.null(fit$prior$p) && nrow(fit$bins) < nrow(fit$predictive)
}

#' @rdname bb_density-methods
#' @export
summary.bb_density <- function(object, ...) {
  check_format(object)
  check_dots_empty(...)
  likely <- object$boundaries[object$boundaries$probability > 0.5, ]
  new_summary(
    object,
    "Likeliest numbers of bins" = likeliest_bins(object$bins),
    "Boundaries more likely than not" = if (nrow(likely) > 0) likely
  )
}

#' @rdname bb_density-methods
#' @export
predict.bb_density <- function(object, newdata = NULL, ...) {
  check_format(object)
  check_dots_empty(...)
  probability <- object$predictive$probability
  if (is.null(newdata)) {
    return(probability)
  }
  newdata <- as_new_response(
    newdata, object$counts$response, object$support, environment()
  )
  cell <- match_support(object$support, newdata)
  ifelse(is.na(cell), 0, probability[cell])
}

#' @rdname bb_density-methods
#' @export
tidy.bb_density <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  x$predictive
}

#' @rdname bb_density-methods
#' @export
glance.bb_density <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  data.frame(
    entropy = x$entropy$estimate, sd = x$entropy$sd, bins = modal_bins(x),
    values = nrow(x$predictive), n = x$n, n_dropped = x$n_dropped,
    prior = x$prior$kind, base = x$base
  )
}

#' @rdname bb_density-methods
#' @export
plot.bb_density <- function(x, which = c("predictive", "boundaries", "bins"),
                            ...) {
  check_format(x)
  which <- check_choice(which, several = TRUE)
  local_panel_row(length(which))
  axis <- response_axis(x$predictive$x)
  gaps <- (axis$at[-1] + axis$at[-length(axis$at)]) / 2
  edges <- if (length(gaps) == 0) {
    axis$at + c(-0.5, 0.5)
  } else {
    c(2 * axis$at[1] - gaps[1], gaps, 2 * max(axis$at) - max(gaps))
  }
  open_over_support <- function(top, label, key = NULL) {
    open_plot(list(
      x = range(edges), y = c(0, top), x_axis = axis$ticks, ylab = label,
      xlab = x$variables[["response"]], key = key
    ), ...)
  }
  for (panel in which) {
    switch(panel,
      predictive = plot_predictive(x, edges, open_over_support),
      boundaries = {
        open_over_support(1, "Probability of a boundary")
        graphics::lines(
          gaps, x$boundaries$probability,
          type = "h", col = plot_colours(), lwd = 2, lend = 1
        )
      },
      bins = {
        plot_bins(x$bins, ...)
        if (prior_was_cut(x)) graphics::abline(v = nrow(x$bins) + 0.5, lty = 2)
      }
    )
  }
  invisible(x)
}

#' Draw the predictive distribution over the observed frequencies
#'
#' @param fit A `bb_density` fit.
#' @param edges Numeric vector: where the cells start and end on the axis.
#' @param open Function of a height and a label that starts the plot.
#' @noRd
plot_predictive <- function(fit, edges, open) {
  observed <- diff(trials_before_edges(fit)) / fit$n
  mean <- rep(fit$predictive$probability, each = 2)
  sd <- rep(fit$predictive$sd, each = 2)
  left <- edges[-length(edges)]
  steps <- as.vector(rbind(left, edges[-1]))
  open(max(observed, mean + sd), "Probability", key_entry(
    c("Predictive, with 1 sd", "Observed"), c(plot_colours(), "grey85"),
    lty = 1, lwd = c(2, 8)
  ))
  graphics::rect(left, 0, edges[-1], observed, col = "grey85", border = NA)
  draw_band(steps, pmax(mean - sd, 0), mean + sd)
  graphics::lines(steps, mean, col = plot_colours(), lwd = 2)
}
