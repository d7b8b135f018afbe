#' Print, plot and tabulate a firing rate
#'
#' `plot()` draws the rate with a band of one standard deviation, and below it
#' the probability that the rate changes at each step. Each group has a colour.
#' With more than eight groups the bands are left out.
#'
#' `summary()` tells when the rate changes. The time of a change is seldom
#' certain to the step, so it lists stretches of time that probably hold one.
#'
#' @details
#' To find a stretch, `summary()` starts at the step where a change is most
#' probable. It adds the neighbouring steps for as long as their probability
#' stays above a tenth of that peak. The sum of the probabilities is the
#' expected number of changes in the stretch. The stretch is listed if the
#' probability falls away on both sides, and if it holds half a change more than
#' the same number of typical (median) steps would.
#'
#' A single step is always listed if its probability is above 0.95, or 1/2 above
#' the median. It is listed by itself if its stretch would hold 1.5 changes or
#' more.
#'
#' @param x,object A fit from [bb_psth()].
#' @param newdata Numeric vector of times within the fit's window, in seconds,
#'   or `NULL` for each step of the fit.
#' @param which Character vector of the panels to draw, from `"rate"`,
#'   `"boundaries"` and `"bins"`, the posterior of their number.
#' @param ... For `plot()`, graphical arguments for
#'   [graphics::plot.default()]. Otherwise not used.
#' @return `predict()` gives the rate at each time, in spikes/s: a vector, or
#'   with `by` a matrix with a column for each group. It is `NA` where no trial
#'   was recorded. `tidy()` gives the data frame of rates, and `glance()` one
#'   row that describes the fit. `summary()` gives a list that prints. `print()`
#'   and `plot()` return their argument invisibly.
#' @examples
#' fit <- bb_psth(it_cortex, "bp1001spk_01A", step = 0.002)
#' summary(fit)
#' predict(fit, c(-0.1, 0.15))
#' glance(fit)
#' plot(fit, "rate")
#' @name bb_psth-methods
NULL

#' @rdname bb_psth-methods
#' @export
print.bb_psth <- function(x, ...) {
  groups <- migrate(x)$groups
  peak <- x$rate[which.max(x$rate$rate), ]
  spanned <- function(values) {
    paste(unique(format_amount(range(values), 2)), collapse = " to ")
  }
  print_report(
    paste0("Firing rate of ", describe_psth(x), ", by Bayesian binning"),
    paste0(
      format_count(sum(x$groups$spikes)), " spike",
      if (sum(x$groups$spikes) != 1) "s", " in ", format_count(x$n),
      ngettext(x$n, " trial", " trials"), ", over ",
      format_interval(x$window[1], x$window[2]), " in steps of ",
      format_ms(x$step), " ms"
    ),
    paste0(
      "Peak ", signif(peak$rate, 3), " spikes/s (sd ", signif(peak$sd, 2),
      ") at ", format_ms(peak$time), " ms",
      if (!is.null(x$by)) paste0(", for ", encodeString(paste(peak$group)))
    ),
    if (is.null(x$by)) {
      paste0(
        "Probability that the rate varies: ", format_amount(x$groups$p_varies),
        "; likeliest number of bins: ", x$groups$bins
      )
    },
    paste0(
      "Prior: ", x$prior$label, "; dispersion ", spanned(groups$dispersion)
    ),
    if (anyNA(groups$gain_cv)) {
      "The sd takes all trials to share one rate."
    } else {
      paste0(
        "The sd allows for variation among trials (CV of their gain: ",
        spanned(groups$gain_cv), ")."
      )
    },
    psth_notes(x)
  )
  invisible(x)
}

#' The unit and grouping of a rate, in words
#'
#' @param fit A `bb_psth` fit.
#' @noRd
describe_psth <- function(fit) {
  paste0(
    "unit ", encodeString(fit$unit),
    if (!is.null(fit$by)) paste0(" for each ", encodeString(fit$by))
  )
}

#' Seconds as milliseconds, in text
#'
#' @param seconds Numeric vector.
#' @noRd
format_ms <- function(seconds) {
  sprintf("%.7g", to_ns(seconds) / 1e6)
}

#' What a reader must know about how a rate was counted
#'
#' @param fit A `bb_psth` fit.
#' @noRd
psth_notes <- function(fit) {
  c(
    if (fit$likelihood == "poisson") {
      "Some steps hold several spikes: counts are Poisson, with a gamma prior."
    },
    if (fit$remainder > 0) {
      paste(
        "The last", format_ms(fit$remainder),
        "ms of the window make no whole step, and are left out."
      )
    },
    if (fit$n_partial > 0) {
      paste(
        "Trials that count only for the steps in which they were recorded:",
        format_count(fit$n_partial)
      )
    },
    if (fit$n_dropped > 0) {
      paste(
        "Trials left out, as not recorded in the window:",
        format_count(fit$n_dropped)
      )
    },
    binning_notes(fit)
  )
}

#' @rdname bb_psth-methods
#' @export
summary.bb_psth <- function(object, ...) {
  check_format(object)
  changes <- stack_groups(lapply(
    unstack_groups(object$boundaries),
    function(boundaries) list(changes = change_points(boundaries))
  ))$changes
  new_summary(
    object,
    "Groups" = if (!is.null(object$by)) object$groups,
    "Likeliest numbers of bins" =
      if (is.null(object$by)) likeliest_bins(object$bins),
    "Change points (s)" = if (nrow(changes) > 0) changes
  )
}

#' Stretches of time that hold a change of rate
#'
#' @param boundaries Data frame of `time` and `probability`, for one group.
#' @return A data frame of the likeliest `time`, the stretch (`from`, `to`) and
#'   its `expected_changes`.
#' @noRd
change_points <- function(boundaries) {
  p <- boundaries$probability
  free <- rep(TRUE, length(p))
  found <- matrix(0, 0, 4)
  background <- stats::median(p)
  # With few spikes, every step can have even odds from the prior alone.
  clear <- p > min(background + 0.5, 0.95)
  for (peak in order(p, decreasing = TRUE)) {
    if (!free[peak]) next
    joins <- function(k) isTRUE(free[k] & p[k] > p[peak] / 10)
    from <- to <- peak
    while (joins(from - 1)) from <- from - 1
    while (joins(to + 1)) to <- to + 1
    if (clear[peak] && sum(p[from:to]) >= 1.5) from <- to <- peak
    free[from:to] <- FALSE
    # A stretch with no peak, such as all of a flat rate, places nothing.
    beside <- c(Inf, p, Inf)[c(from, to + 2)]
    peaked <- all(beside <= p[peak] / 10)
    placed <- peaked & sum(p[from:to] - background) >= 0.5
    if (any(clear[peak], placed)) {
      times <- boundaries$time[c(peak, from, to)]
      found <- rbind(found, c(times, sum(p[from:to])))
    }
  }
  colnames(found) <- c("time", "from", "to", "expected_changes")
  as.data.frame(found[order(found[, 1]), , drop = FALSE])
}

#' @rdname bb_psth-methods
#' @export
predict.bb_psth <- function(object, newdata = NULL, ...) {
  check_format(object)
  check_dots_empty(...)
  times <- check_times(newdata, object$window) %||%
    sort(unique(object$rate$time))
  # Each edge is rounded by itself, as when the spikes were counted.
  first <- object$origin
  step_of <- function(time) {
    guess <- floor((time - first) / object$step + 0.5)
    guess - (to_ns(time) < to_ns(first + guess * object$step))
  }
  by_group(unstack_groups(object$rate), function(rate) {
    rate$rate[match(step_of(times), step_of(rate$time))]
  })
}

#' Check times at which to predict, and return them as doubles
#'
#' @param newdata Any object; `NULL` is returned.
#' @param window Two numbers: the times allowed, in seconds.
#' @param call Environment of the user's call.
#' @noRd
check_times <- function(newdata, window = c(-Inf, Inf), call = caller_env()) {
  if (is.null(newdata)) {
    return(NULL)
  }
  if (!is.numeric(newdata) || !is.null(dim(newdata)) || anyNA(newdata)) {
    abort_argument(newdata, "a vector of times with no NA", "newdata", call)
  }
  outside <- which(findInterval(to_ns(newdata), to_ns(window)) != 1)
  if (length(outside) > 0) {
    abort_infobound(c(
      "Element {outside[1]} of {.arg newdata} is {newdata[outside[1]]}, which is
       outside {format_interval(window[1], window[2])}.",
      i = "Times are in seconds from the onset."
    ), call = call)
  }
  as.double(newdata)
}

#' Apply a function to each group: one vector, or a column for each
#'
#' @param tables List from `unstack_groups()`.
#' @param f Function of one table that returns a numeric vector.
#' @noRd
by_group <- function(tables, f) {
  columns <- lapply(tables, f)
  if (is.null(names(tables))) {
    return(columns[[1]])
  }
  matrix(
    unlist(columns, use.names = FALSE),
    ncol = length(tables), dimnames = list(NULL, names(tables))
  )
}

#' @rdname bb_psth-methods
#' @export
tidy.bb_psth <- function(x, ...) {
  check_format(x)
  x$rate
}

#' @rdname bb_psth-methods
#' @export
glance.bb_psth <- function(x, ...) {
  check_format(x)
  peak <- which.max(x$rate$rate)
  spikes <- sum(x$groups$spikes)
  data.frame(
    unit = x$unit, groups = nrow(x$groups), n = x$n, n_dropped = x$n_dropped,
    spikes = spikes, mean_rate = spikes / sum(as.double(x$rate$n)) / x$step,
    peak_rate = x$rate$rate[peak], peak_time = x$rate$time[peak],
    start = x$window[1], end = x$window[2], step = x$step,
    likelihood = x$likelihood
  )
}
