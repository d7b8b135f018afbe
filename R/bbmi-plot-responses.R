#' Draw one response against the stimulus
#'
#' @param fit A `bbmi` fit.
#' @param response String: a column of its counts.
#' @param ... Graphical arguments.
#' @noRd
plot_responses <- function(fit, response, ...) {
  kept <- c(response, stimulus_columns(fit))
  titles <- fit$columns[kept]
  cells <- stimulus_cells(fit)
  at <- response_axis(fit$counts[[response]])$at
  middle <- response_middle(fit, response)
  given <- condition_curves(fit, at, cells, middle)
  pooled <- cpp_tally(fit$counts[kept], fit$counts$count)
  counts <- lapply(fit$counts[kept], `[`, pooled$first)
  names(counts)[1] <- "response"
  counts <- list2DF(c(counts, list(count = pooled$count)))
  cells$of_row <- cells$of_row[pooled$first]
  if (is.factor(counts$stimulus)) {
    plot_by_label(counts, given, middle, titles, ...)
  } else if (length(kept) == 2) {
    plot_by_measure(counts, cells, given, middle, titles, ...)
  } else {
    plot_map(
      counts$stimulus, counts$stimulus2, response_axis(counts$response)$at,
      counts$count, middle, c(titles[2:3], paste(middle$name, titles[1])), ...
    )
  }
}

#' How to find the middle of some responses
#'
#' Angles have a mean direction, and infinite responses no mean but a median.
#'
#' @inheritParams plot_responses
#' @return A list of its `name`, the flag `is_angle`, and a function `by` that
#'   takes the arguments of `mean_by()`.
#' @noRd
response_middle <- function(fit, response) {
  if (any(is.infinite(as.numeric(fit$counts[[response]])))) {
    return(list(name = "Median", is_angle = FALSE, by = median_by))
  }
  turn <- as.list(fit$periods)[[response]] %||% 0
  mean_direction_by <- function(value, weight, group) {
    resultant <- mean_by(exp(2i * pi * value / turn), weight, group)
    (Arg(resultant) / (2 * pi) * turn) %% turn
  }
  list(
    name = "Mean", is_angle = turn > 0,
    by = if (turn > 0) mean_direction_by else mean_by
  )
}

#' The mean response to each stimulus, in each level of a fit's condition
#'
#' A measured condition is cut into thirds.
#'
#' @param response Numeric vector over the fit's counts.
#' @param cells List from `stimulus_cells()`.
#' @param middle List from `response_middle()`.
#' @inheritParams plot_responses
#' @return A list of the `means` (stimuli by levels), their `colours` and their
#'   `key`; or `NULL` if there is no condition.
#' @noRd
condition_curves <- function(fit, response, cells, middle) {
  counts <- fit$counts
  roles <- grep("^(condition|covariate)", names(counts), value = TRUE)
  if (length(roles) == 0) {
    return(NULL)
  }
  level <- join_ids(lapply(counts[roles], function(values) {
    if (is.factor(values)) {
      return(values)
    }
    cell <- measure_cells(list(values), 3, counts$count)
    factor(cell, labels = range_labels(split(values, cell)))
  }), ", ")
  colours <- plot_colours(nlevels(level))
  list(
    means = middle$by(response, counts$count, list(cells$of_row, level)),
    colours = colours,
    key = series_key(
      levels(level), colours,
      paste(middle$name, "by", toString(fit$columns[roles]))
    )
  )
}

#' Name some ranges, in the fewest digits that tell them apart
#'
#' @param sets List of numeric vectors that do not overlap.
#' @noRd
range_labels <- function(sets) {
  ends <- vapply(sets, range, numeric(2))
  for (digits in 2:15) {
    shown <- signif(ends, digits)
    if (all((shown[1, ] < shown[2, ]) == (ends[1, ] < ends[2, ])) &&
      !anyDuplicated(shown[1, ])) {
      break
    }
  }
  make.unique(apply(shown, 2, \(own) paste(unique(own), collapse = " to ")))
}

#' Draw the curves of `condition_curves()`
#'
#' @param at Numeric vector: where the stimuli are.
#' @param given List from `condition_curves()`.
#' @noRd
draw_condition_curves <- function(at, given) {
  graphics::matlines(
    at, given$means,
    type = "o", lty = 1, lwd = 2, pch = 18, col = given$colours
  )
}

#' Where responses go on an axis, and its ticks
#'
#' Infinite responses, such as the latency of no spike, go just past the rest.
#'
#' @param response Numeric vector or ordered factor.
#' @noRd
response_axis <- function(response) {
  at <- as.numeric(response)
  if (is.ordered(response)) {
    return(list(at = at, ticks = axis_labels(levels(response), tick = TRUE)))
  }
  finite <- if (any(is.finite(at))) at[is.finite(at)] else 0
  ticks <- pretty(finite)
  if (all(finite == round(finite))) ticks <- unique(round(ticks))
  ends <- range(ticks, finite) + c(-1, 1) * max(diff(range(ticks)) / 6, 1e-9)
  beyond <- c(-Inf, Inf) %in% at
  list(
    at = pmin(pmax(at, ends[1]), ends[2]),
    ticks = axis_labels(
      c(format(ticks, trim = TRUE), c("-Inf", "Inf")[beyond]),
      c(ticks, ends[beyond]),
      tick = TRUE
    )
  )
}

#' Draw the responses to each label
#'
#' @param counts Data frame of `response`, `stimulus` and `count`.
#' @param given List from `condition_curves()`, or `NULL`.
#' @param titles Character vector: the names of the response and the stimulus.
#' @param ... Graphical arguments.
#' @inheritParams condition_curves
#' @noRd
plot_by_label <- function(counts, given, middle, titles, ...) {
  axis <- response_axis(counts$response)
  labels <- levels(counts$stimulus)
  colours <- if (is.null(given)) plot_colours(2) else c("grey60", NA)
  has_mean <- is.null(given) && is.numeric(counts$response) &&
    all(is.finite(counts$response))
  open_plot(list(
    x = c(0.5, length(labels) + 0.5), y = range(axis$at), xlab = titles[[2]],
    ylab = titles[[1]], x_axis = axis_labels(labels), y_axis = axis$ticks,
    key = rbind(key_entry(
      c("Trials", "Median", "Mean"), c(colours[1], "grey20", colours[2]),
      pch = c(16, NA, 18), lty = c(0, 1, 0)
    )[c(TRUE, !middle$is_angle, has_mean), ], given$key)
  ), ...)

  five <- vapply(split(seq_len(nrow(counts)), counts$stimulus), function(rows) {
    weighted_quantiles(axis$at[rows], counts$count[rows], 0:4 / 4)
  }, numeric(5))
  place <- seq_along(labels)
  size <- min(max(14 / length(labels), 0.4), 1)
  if (nrow(counts) <= 5000) {
    largest <- size * if (max(counts$count) > 2) 2.2 else 0.9
    graphics::points(
      as.integer(counts$stimulus), axis$at,
      cex = pmax(largest * sqrt(counts$count / max(counts$count)), 0.45),
      pch = 16, col = grDevices::adjustcolor(colours[1], 0.55)
    )
  } else {
    graphics::segments(place, five[1, ], y1 = five[5, ], col = colours[1])
  }
  # An angle's quartiles would depend on where its zero lies.
  if (length(labels) <= 50 && !middle$is_angle) {
    graphics::rect(place - 0.35, five[2, ], place + 0.35, five[4, ], border = 8)
  }
  if (!middle$is_angle) {
    graphics::segments(place - 0.35, five[3, ], place + 0.35, col = "grey20")
  }
  if (has_mean) {
    graphics::points(
      place, middle$by(axis$at, counts$count, counts$stimulus),
      pch = 18, cex = 1.4 * size, col = colours[2]
    )
  }
  if (!is.null(given)) draw_condition_curves(place, given)
}

#' The weighted mean of each group
#'
#' @param value,weight Numeric vectors of one length.
#' @param group A factor or whole numbers, or a list of them for a table.
#' @noRd
mean_by <- function(value, weight, group) {
  tapply(weight * value, group, sum) / tapply(weight, group, sum)
}

#' The weighted median of each group
#'
#' @inheritParams mean_by
#' @noRd
median_by <- function(value, weight, group) {
  tapply(seq_along(value), group, function(rows) {
    weighted_quantiles(value[rows], weight[rows], 0.5)
  })
}

#' The least values at which the weight reaches some shares of its total
#'
#' @param shares Numeric vector, from 0 to 1.
#' @inheritParams mean_by
#' @noRd
weighted_quantiles <- function(value, weight, shares) {
  rising <- order(value)
  reached <- cumsum(weight[rising]) / sum(weight)
  value[rising][findInterval(shares, reached, left.open = TRUE) + 1]
}

#' Draw the responses to a measured stimulus, and their mean in each cell
#'
#' @param cells List from `stimulus_cells()`.
#' @inheritParams plot_by_label
#' @noRd
plot_by_measure <- function(counts, cells, given, middle, titles, ...) {
  across <- response_axis(counts$stimulus)
  axis <- response_axis(counts$response)
  colours <- if (is.null(given)) plot_colours(2) else c("grey60", NA)
  key <- key_entry(c("Trials", middle$name), colours, c(16, NA), 0:1, 2)
  open_plot(list(
    x = range(across$at), y = range(axis$at), y_axis = axis$ticks,
    xlab = titles[[2]], ylab = titles[[1]],
    key = if (is.null(given)) key else rbind(key[1, ], given$key)
  ), ...)
  shown <- unique(round(seq(1, nrow(counts), length.out = 5000)))
  graphics::points(
    across$at[shown], axis$at[shown],
    cex = pmax(0.45, 1.6 * sqrt((counts$count[shown] - 1) / max(counts$count))),
    pch = 16, col = grDevices::adjustcolor(colours[1], 0.45)
  )
  if (!is.null(given)) {
    return(draw_condition_curves(cells$values$stimulus, given))
  }
  graphics::lines(
    cells$values$stimulus, middle$by(axis$at, counts$count, cells$of_row),
    col = colours[2], lwd = 2
  )
}

#' Draw the mean of a value over a plane, leaving unvisited squares blank
#'
#' @param x,y,value,weight Numeric vectors of one length.
#' @param titles Character vector: the names of `x`, `y` and `value`.
#' @param ... Graphical arguments.
#' @inheritParams condition_curves
#' @noRd
plot_map <- function(x, y, value, weight, middle, titles, ...) {
  squares <- min(max(round(sqrt(sum(weight) / 6)), 3), 32)
  sides <- lapply(list(x, y), function(position) {
    at <- response_axis(position)$at
    ends <- range(at) + if (min(at) == max(at)) c(-0.5, 0.5) else 0
    edges <- seq(ends[1], ends[2], length.out = squares + 1)
    square <- findInterval(at, edges, all.inside = TRUE)
    list(edges = edges, square = factor(square, seq_len(squares)))
  })
  mean <- middle$by(value, weight, lapply(sides, `[[`, "square"))
  ends <- range(mean, na.rm = TRUE)
  if (ends[1] == ends[2]) ends[2] <- ends[2] + 1
  plot_heat_map(
    lapply(sides, `[[`, "edges"), mean, list(label = titles[[3]], range = ends),
    list(xlab = titles[[1]], ylab = titles[[2]]), ...
  )
}
