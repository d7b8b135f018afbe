#' Tuning curves and maps, and summaries of them
#'
#' Where does each unit fire, and how sure is that? `tuning_curves()` gives the
#' rates that [mi_tuning()] fitted, with their uncertainty. `plot()` draws each
#' curve with its credible band, or each map beside a map of its standard
#' deviation (sd). `summary()` says which units are tuned, and where they peak.
#'
#' A curve is reported at up to 100 points, which lie closer together where more
#' time was spent. It has no points where the variable never went. A map has up
#' to 32 by 32 squares of equal size, or fewer for a short session, and squares
#' that were never visited are `NA`. These points and squares only report the
#' fit, and have no effect on the information. With several lags, `plot()` draws
#' each unit at the lag that has the most information.
#'
#' @param x,object A result of [mi_tuning()].
#' @param unit Vector of units' names. The default is all the units or, for
#'   `plot()`, the 6 curves or 3 maps with the most information. A plot has at
#'   most 16 panels.
#' @param alpha Number between 0 and 1: the false discovery rate.
#' @param ... For `plot()`, graphical arguments. For `print()`, those of
#'   [print.data.frame()].
#' @return `tuning_curves()` gives a data frame with a row for each unit, lag
#'   and point. It has the `unit`, the variables, the `rate` in spikes per
#'   second with its `sd` and credible interval (`conf_low` and `conf_high`),
#'   the `seconds` spent at that point, and the `lag`.
#'
#' `summary()` gives each unit's peak rate, where the peak is, and whether the
#' unit is `tuned`. A unit is tuned if its `p_adjusted` is at most `alpha` or,
#' without shifts, if its Bayes factor is over 10. `tidy()` gives the result as
#' a plain data frame, and `glance()` gives one row of settings.
#' @examples
#' set.seed(1)
#' samples <- data.frame(time = seq(0, 60, by = 0.02))
#' samples$heading <- cumsum(rnorm(nrow(samples), 0, 10))
#' rate <- 2 * exp(2 * cospi((samples$heading - 90) / 180))
#' spikes <- data.frame(unit = 1, time = samples$time[runif(rate) < rate / 50])
#' tuning <- mi_tuning(spikes, samples, ~ circular(heading, period = 360))
#' head(tuning_curves(tuning))
#' summary(tuning)
#' plot(tuning)
#' @export
tuning_curves <- function(x, unit = NULL) {
  check_given(x)
  check_class(x, "mi_tuning", "a result of mi_tuning()")
  unit <- tuning_units(x, unit)
  table <- open_table(x)
  about <- table$about
  rows <- table$rows[table$rows$unit %in% unit, ]
  rows <- rows[order(match(rows$unit, unit)), ]
  curves <- data.table::setDF(data.table::rbindlist(curves_of(rows, about)))
  tail <- (1 - about$level) / 2
  with_places(
    rep(rows$unit, each = nrow(about$places)),
    lapply(about$places, rep, nrow(rows)),
    list(
      rate = curves$rate, sd = curves$sd,
      conf_low = rate_quantile(curves, tail, about$trace),
      conf_high = rate_quantile(curves, 1 - tail, about$trace),
      seconds = curves$seconds, lag = rep(rows$lag, each = nrow(about$places))
    )
  )
}

#' The curve of each of a result's rows
#'
#' @param rows Data frame with `unit` and `lag`.
#' @param about List: the result's settings, whose curves go by unit and lag.
#' @noRd
curves_of <- function(rows, about) {
  first <- match(rows$unit, names(about$curves))
  about$curves[first + match(rows$lag, about$lags) - 1]
}

#' Check a choice of units
#'
#' @inheritParams tuning_curves
#' @param call Environment of the user's call.
#' @noRd
tuning_units <- function(x, unit, call = caller_env()) {
  open_table(x, call)
  if (nrow(x) == 0) abort_infobound("The result has no units.", call = call)
  unit <- unit %||% x$unit
  if (!is_plain_vector(unit) || length(unit) == 0) {
    abort_argument(unit, "the names of units", "unit", call)
  }
  unit <- unique(id_text(unit))
  known <- intersect(x$unit, names(attr(x, "about")$curves))
  if (!all(unit %in% known)) {
    abort_infobound(c(
      "There is no curve for {.arg unit}
       {.val {first_few(setdiff(unit, known))}}.",
      i = "The units are {.val {first_few(known)}}."
    ), call = call)
  }
  unit
}

#' A data frame of units, places and values, whose names cannot clash
#'
#' @param unit Character vector.
#' @param places,values Named lists of columns.
#' @noRd
with_places <- function(unit, places, values) {
  taken <- c("unit", names(values))
  names(places) <- make.unique(c(taken, names(places)), "_")[-seq_along(taken)]
  list2DF(c(list(unit = unit), places, values))
}

#' Quantiles of rates, each taken as gamma with its mean and sd
#'
#' @param curve List of `rate` and `sd`.
#' @param p Number: the probability.
#' @param trace Flag: is the curve of values, which may be negative?
#' @noRd
rate_quantile <- function(curve, p, trace) {
  if (isTRUE(trace)) {
    return(curve$rate + stats::qnorm(p) * curve$sd)
  }
  spread <- which(curve$sd > 0 & curve$rate > 0)
  shape <- (curve$rate[spread] / curve$sd[spread])^2
  replace(
    curve$rate, spread, curve$rate[spread] * stats::qgamma(p, shape) / shape
  )
}

#' Where to report the curve
#'
#' @param measures Named list of one or two numeric vectors, by window.
#' @param periods Numeric vector: 0, or the period of an angle.
#' @return A list: a `table` of places, the place `of_window`, for a map the
#'   `edges` of its squares, and for a curve the places that have `gaps` after
#'   them.
#' @noRd
curve_places <- function(measures, periods) {
  n <- length(measures[[1]])
  if (length(measures) == 1) {
    return(line_places(measures, periods, min(100, n %/% 4)))
  }
  side <- min(max(round(sqrt(n / 4)), 3), 32)
  edges <- Map(function(values, period) {
    ends <- if (period > 0) c(0, period) else range(values)
    seq(ends[1], ends[2], length.out = side + 1)
  }, measures, periods)
  square <- Map(findInterval, measures, edges, all.inside = TRUE)
  centres <- lapply(edges, function(edge) edge[-1] - diff(edge) / 2)
  list(
    table = expand.grid(centres, KEEP.OUT.ATTRS = FALSE), edges = edges,
    of_window = as.integer(square[[1]] + side * (square[[2]] - 1))
  )
}

#' The points of a curve, spaced mostly by distance and partly by time spent
#'
#' @param most Whole number of points.
#' @inheritParams curve_places
#' @noRd
line_places <- function(measures, periods, most) {
  values <- measures[[1]]
  along <- on_unit_scale(values, periods)
  along <- (along - min(along)) / max(diff(range(along)), 1e-300)
  share <- 0.8 * along + 0.2 * (rank(values) - 0.5) / length(values)
  step <- floor(share * most)
  visited <- sort(unique(step))
  place <- match(step, visited)
  mean_by_place <- function(v) as.vector(rowsum(v, place)) / tabulate(place)
  means <- lapply(measures, mean_by_place)
  # A variable of few values is far from each of them to the next.
  apart <- diff(mean_by_place(along))
  list(
    table = list2DF(means), of_window = place,
    gaps = which(diff(visited) > 1 & apart > 4 * stats::median(apart))
  )
}

#' A unit's `rate`, `sd` and `seconds` at each place
#'
#' @param fit List from `fit_tuning_batch()`, for one unit.
#' @param width Number: the windows' length.
#' @param per Number by which to divide the mean responses.
#' @noRd
unit_curve <- function(fit, width, per) {
  unknown <- fit$visits == 0 | is.null(fit$curve)
  list(
    rate = ifelse(unknown, NA_real_, fit$curve$mean / per),
    sd = ifelse(unknown, NA_real_, sqrt(as.double(fit$curve$variance)) / per),
    seconds = fit$visits * width
  )
}

#' The place of a curve's highest rate, or `NA`
#'
#' @param curve List from `unit_curve()`.
#' @noRd
peak_place <- function(curve) {
  which.max(curve$rate)[1]
}
