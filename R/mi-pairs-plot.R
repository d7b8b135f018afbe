pair_parts <- c(
  redundant = "Redundant", unique1 = "Unique to first",
  unique2 = "Unique to second", complementary = "Complementary"
)
# More intervals than this would hide the points.
most_pair_intervals <- 300

#' @rdname mi_pairs
#' @export
plot.mi_pairs <- function(x, type = c("synergy", "noise", "parts"),
                          alpha = 0.05, ...) {
  type <- check_choice(type)
  alpha <- check_number(alpha, 0, 1, open = TRUE)
  table <- open_table(x)
  rows <- rows_to_plot(table, NULL)
  about <- table$about
  local_panels()
  if (!is.null(about[["width"]]) && length(unique(table$rows$start)) > 1) {
    plot_pair_courses(table$rows, type, alpha, about, ...)
  } else if (type != "parts") {
    plot_joint(rows, type, alpha, about, ...)
  } else if (nrow(rows) == 1 && !is.null(rows[["redundant_sd"]])) {
    plot_own_parts(rows, about, ...)
  } else {
    plot_parts(rows, about, ...)
  }
  invisible(x)
}

#' Draw joint information against what it would be with no effect
#'
#' @param rows Data frame: rows of an `mi_pairs`.
#' @param about List of its settings.
#' @param type,alpha,... As for `plot.mi_pairs()`.
#' @noRd
plot_joint <- function(rows, type, alpha, about, ...) {
  own <- switch(type,
    synergy = list(
      term = "synergy", null = rows$first + rows$second,
      axis = "Sum of the units' information",
      words = c("Synergy", "Redundancy", "Additive")
    ),
    noise = list(
      term = "noise_effect", null = rows$shuffled,
      axis = "Shuffled within stimuli",
      words = c("Helped", "Harmed", "No effect")
    )
  )
  null <- own$null
  joint <- rows$joint
  p <- rows[[pair_tests[[own$term]]]]
  ends <- if (nrow(rows) <= most_pair_intervals) {
    pair_interval(rows, own$term, about$level)
  }
  if (!is.null(ends)) ends <- lapply(ends, \(end) pmax(null + end, 0))
  kind <- rep(3, length(joint))
  if (!is.null(p)) kind <- ifelse(discovered(p, alpha), 2 - (joint > null), 3)
  colours <- c(plot_colours(2)[2:1], "grey45")
  shapes <- c(17, 16, 1)
  labels <- c(
    paste0(own$words[1:2], " (FDR ", alpha, ")"),
    if (is.null(p)) "Pair, not tested" else "Not significant", own$words[3],
    interval_label(about$level)
  )
  shown <- c(1:3 %in% kind, TRUE, !is.null(ends))
  key <- key_entry(
    labels, c(colours, "grey20", "grey60"),
    pch = c(shapes, NA, NA), lty = c(0, 0, 0, 2, 1)
  )
  top <- max(null, joint, ends[[2]], 1e-3)
  open_plot(list(
    x = c(0, top), y = c(0, top), key = key[shown, ],
    xlab = information_label(about$base, own$axis),
    ylab = information_label(about$base, "Joint information")
  ), ...)
  if (!is.null(ends)) {
    graphics::segments(
      null, ends[[1]], null, ends[[2]],
      col = grDevices::adjustcolor(colours, 0.4)[kind]
    )
  }
  last <- order(-kind)
  graphics::points(
    null[last], joint[last],
    pch = shapes[kind[last]], col = colours[kind[last]], cex = 0.8
  )
  graphics::segments(0, 0, top, top, lty = 2, col = "grey20")
}

#' The two ends of an amount's interval, or `NULL` if the table has no errors
#'
#' @param term String: the amount's column.
#' @param level Number: the table's level.
#' @inheritParams plot_joint
#' @noRd
pair_interval <- function(rows, term, level) {
  column <- function(suffix) rows[[paste0(term, suffix)]]
  if (!is.null(column("_conf_low"))) {
    list(column("_conf_low"), column("_conf_high"))
  } else if (!is.null(column("_sd"))) {
    # A table of format 2 has no intervals.
    margin <- stats::qnorm((1 + level) / 2) * column("_sd")
    list(column("") - margin, column("") + margin)
  }
}

#' Draw the decomposition of the most informative pairs, as stacked bars
#'
#' @inheritParams plot_joint
#' @noRd
plot_parts <- function(rows, about, ...) {
  rows <- rows[rev(utils::head(order(-rows$joint), 20)), ]
  colours <- plot_colours(length(pair_parts))
  at <- seq_len(nrow(rows))
  open_plot(list(
    x = c(0, max(rows$joint, 1e-3)), y = 0.5 + c(0, nrow(rows)),
    y_axis = axis_labels(pair_labels(rows$unit1, "+", rows$unit2)),
    xlab = information_label(about$base, "Joint information"),
    key = key_entry(pair_parts, colours, lty = 1, lwd = 8)
  ), ...)
  ends <- Reduce(`+`, rows[names(pair_parts)], 0, accumulate = TRUE)
  for (k in seq_along(pair_parts)) {
    graphics::rect(
      ends[[k]], at - 0.4, ends[[k + 1]], at + 0.4,
      col = colours[k], border = "white"
    )
  }
}

#' Draw the parts of one pair, each with its interval
#'
#' @inheritParams plot_joint
#' @noRd
plot_own_parts <- function(rows, about, ...) {
  values <- \(suffix) unname(unlist(rows[paste0(names(pair_parts), suffix)]))
  at <- rev(seq_along(pair_parts))
  open_plot(list(
    x = c(0, max(values("_conf_high"), 1e-3)), y = range(at) + c(-0.5, 0.5),
    y_axis = axis_labels(pair_parts, at), xlab = information_label(about$base),
    main = pair_labels(rows$unit1, "+", rows$unit2),
    key = key_entry(interval_label(about$level), lty = 1)
  ), ...)
  graphics::rect(
    0, at - 0.35, values(""), at + 0.35,
    col = plot_colours(length(at)), border = NA
  )
  graphics::segments(
    values("_conf_low"), at, values("_conf_high"), at,
    col = "grey20"
  )
}

#' Draw amounts over time, of one pair or over several
#'
#' @inheritParams plot_joint
#' @noRd
plot_pair_courses <- function(rows, type, alpha, about, ...) {
  own <- switch(type,
    synergy = list(terms = c(synergy = "Synergy"), null = "Additive"),
    noise = list(
      terms = c(noise_effect = "Effect of noise correlations"),
      null = "Independent noise"
    ),
    parts = list(terms = pair_parts, null = "None")
  )
  pairs <- nrow(unique(rows[c("unit1", "unit2")]))
  axis <- window_axis(rows, about)
  courses <- do.call(rbind, lapply(names(own$terms), function(term) {
    course <- if (pairs == 1) {
      one_pair_course(rows, term, axis$time, alpha)
    } else {
      mean_pair_course(rows[[term]], axis$time)
    }
    data.frame(course, null = 0, series = factor(own$terms[[term]], own$terms))
  }))
  band <- if (pairs == 1) {
    paste("Estimate,", interval_label(about$level))
  } else {
    paste("Mean and quartiles of", count_of(pairs, "pair"))
  }
  amount <- if (type == "parts") "Information" else own$terms
  plot_courses(
    courses,
    c(band = band, null = own$null, mark = paste0("FDR ", alpha)),
    list(
      xlab = axis$label, ylab = information_label(about$base, amount),
      main = if (pairs == 1) pair_labels(rows$unit1[1], "+", rows$unit2[1])
    ), ...
  )
}

#' One pair's amount over time, for `plot_courses()`
#'
#' @param term String: the amount's column.
#' @param time Numeric vector, by row.
#' @inheritParams plot_joint
#' @noRd
one_pair_course <- function(rows, term, time, alpha) {
  p <- if (term %in% names(pair_tests)) rows[[pair_tests[[term]]]]
  data.frame(
    time,
    estimate = rows[[term]], low = rows[[paste0(term, "_conf_low")]],
    high = rows[[paste0(term, "_conf_high")]],
    marked = if (is.null(p)) FALSE else discovered(p, alpha)
  )
}

#' An amount's mean and quartiles over pairs, for `plot_courses()`
#'
#' Pairs share their units, so their spread gives the mean no standard error.
#'
#' @param amount,time Numeric vectors, by row.
#' @noRd
mean_pair_course <- function(amount, time) {
  times <- sort(unique(time))
  each <- lapply(split(amount, match(time, times)), summarise_amount, NULL)
  each <- do.call(Map, c(list(c), each))
  data.frame(
    time = times, estimate = each$mean, low = each$lower_quartile,
    high = each$upper_quartile, marked = FALSE
  )
}
