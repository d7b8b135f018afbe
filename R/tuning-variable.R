max_tuning_labels <- 100
# In seconds.
longest_default_width <- 0.04
# The share of its range that the variable may cross in a window. Blurring by so
# much costs a sinusoid under 1% of its information.
most_change_in_window <- 1 / 24

#' Evaluate the tracked variable and its condition
#'
#' @inheritParams mi_tuning
#' @param call Environment of the user's call.
#' @return A list of its `measures`, which are named, their `periods`, and any
#'   `condition`, as `read_parts()` gives it.
#' @noRd
tracked_variable <- function(variable, samples, call) {
  if (!rlang::is_formula(variable, lhs = FALSE)) {
    abort_argument(
      variable, "a one-sided formula, such as ~ continuous(x, y)", "variable",
      call
    )
  }
  right <- variable[[2]]
  while (rlang::is_call(right, "(")) right <- right[[2]]
  terms <- list(stimulus = right)
  if (rlang::is_call(right, "|")) {
    terms <- list(stimulus = right[[2]], condition = right[[3]])
  }
  parts <- evaluate_terms(
    terms, samples, environment(variable) %||% baseenv(), call
  )
  read <- tracked_parts(parts$stimulus, FALSE, nrow(samples), call)
  if (!is.null(parts$condition)) {
    read$condition <- tracked_parts(parts$condition, TRUE, nrow(samples), call)
  }
  read
}

#' Read and check one side of the formula
#'
#' @param parts Named list of vectors or measures.
#' @param is_condition Flag: may it have labels?
#' @param n Whole number of samples.
#' @inheritParams tracked_variable
#' @noRd
tracked_parts <- function(parts, is_condition, n, call) {
  parts <- Map(function(part, shown) {
    if (is_plain_number(part)) part <- without_rounding_errors(part)
    is_labels <- is_condition && !is.matrix(part) &&
      (!is.numeric(part) || is_labelling(part))
    if (is_measured(part) || is_labels) {
      return(part)
    }
    new_measured(split_matrix(part, shown), 0, call)
  }, parts, names(parts))
  read <- read_parts(parts, NULL, call)
  faults <- c(
    "may have at most 2 dimensions" = length(read$measures) > 2,
    "must have a value for each row of {.arg samples}" =
      any(lengths(read$coded) != n),
    "cannot be infinite; mark what was not tracked as {.code NA}" =
      any(vapply(read$measures, \(values) any(is.infinite(values)), NA))
  )
  if (any(faults)) {
    abort_infobound(paste0(
      if (is_condition) "The condition in ", "{.arg variable} ",
      names(which(faults))[1], "."
    ), call = call)
  }
  read
}

#' A measure on a scale on which its range, or its period, is about 1
#'
#' The few values furthest out, which may be the tracker's slips, keep their
#' order but take little room.
#'
#' @param values Numeric vector.
#' @param period Number: 0, or the period of an angle.
#' @noRd
on_unit_scale <- function(values, period) {
  if (period > 0) {
    return(values / period)
  }
  ends <- stats::quantile(values, c(0.005, 0.995), names = FALSE)
  if (ends[1] == ends[2]) ends <- range(values)
  share <- (values / 2 - ends[1] / 2) / max(diff(ends / 2), 1e-300)
  inside <- pmin(pmax(share, 0), 1)
  inside + atan(16 * (share - inside)) / 16
}

#' The `columns` of the variable and its condition, and their `column_periods`
#'
#' @param read List from `tracked_variable()`.
#' @param rows Whole numbers: the sample of each window.
#' @inheritParams tracked_variable
#' @noRd
tracked_columns <- function(read, rows, call) {
  given <- read$condition
  periods <- c(read$periods, given$periods)
  columns <- lapply(c(read$measures, given$measures), `[`, rows)
  names(columns) <- make.unique(rep(
    c("stimulus", "covariate"), c(length(read$measures), length(given$measures))
  ))
  names(periods) <- names(columns)
  if (length(given$labels) > 0) {
    columns$condition <- row_codes(list(given$labels[[1]][rows]))
    if (max(columns$condition) > max_tuning_labels) {
      abort_infobound(c(
        "The condition has {format_count(max(columns$condition))} labels, and
         may have at most {max_tuning_labels}.",
        i = "Write {.code continuous()} round one that was measured."
      ), call = call)
    }
  }
  list(columns = columns, column_periods = periods)
}

#' Some of the windows as the core takes them, each measure on its unit scale
#'
#' @param kept Whole numbers: the windows.
#' @param place Whole numbers: their places.
#' @inheritParams fit_tuning_batch
#' @noRd
tracked_sample <- function(track, kept, place, about) {
  columns <- lapply(track$columns, `[`, kept)
  periods <- track$column_periods
  measured <- names(periods)
  columns[measured] <- Map(on_unit_scale, columns[measured], periods)
  core_sample(
    columns, sign(periods), place - 1L,
    timed = !about$independent, n = length(kept)
  )
}

#' The longest window in which the variable changes little
#'
#' @param spans List from `tracked_spans()`.
#' @inheritParams tracked_columns
#' @inheritParams read_tracking
#' @noRd
default_tuning_width <- function(read, spans, frames) {
  interval <- spans$interval
  if (interval > 2) {
    warn_infobound(c(
      "The samples are {signif(interval, 3)} s apart, so each window is that
       long.",
      i = "Times must be in seconds. If they are, give {.arg width}."
    ))
  }
  least <- max(signif(c(interval, frames), 3))
  if (least >= longest_default_width || length(spans$row) < 2) {
    return(max(least, longest_default_width))
  }
  width <- max(steady_width(read, spans), signif(frames, 3))
  affordable <- max(spans$clock) / max_tuning_windows
  if (width >= affordable || affordable > longest_default_width) {
    return(width)
  }
  wider <- min(interval * ceiling(affordable / interval), longest_default_width)
  warn_infobound(c(
    "The variable needs windows of {signif(width, 3)} s, but there can be only
     {format_count(max_tuning_windows)}, so they last {signif(wider, 3)} s.",
    i = "The information may read low. Analyse the session in parts."
  ))
  wider
}

#' The longest width that the variable allows, up to the default
#'
#' Widths are tried from the shortest, since a rhythm comes back to where it
#' was. An odd number of samples has one at its middle.
#'
#' @inheritParams default_tuning_width
#' @noRd
steady_width <- function(read, spans) {
  n <- length(spans$row)
  scaled <- Map(function(values, period) {
    on_unit_scale(values[spans$row], period)
  }, read$measures, read$periods)
  # The golden ratio spreads these evenly, in step with no rhythm.
  from <- 1 + floor(n * ((seq_len(min(n, 2e4)) * (sqrt(5) - 1) / 2) %% 1))
  is_steady <- function(steps) {
    own <- from[from + steps <= n]
    own <- own[spans$stretch[own] == spans$stretch[own + steps]]
    all(unlist(Map(function(values, period) {
      change <- abs(values[own + steps] - values[own])
      if (period > 0) change <- pmin(change, 1 - change)
      sum(change > most_change_in_window) <= length(own) / 20
    }, scaled, read$periods)))
  }
  most <- min(longest_default_width / max(spans$interval, 1e-9), n)
  odd <- unique(2 * floor(1.25^(0:100) / 2) + 1)
  steps <- c(odd[odd < most], round(most))
  fails <- Position(Negate(is_steady), steps)
  if (is.na(fails)) {
    return(longest_default_width)
  }
  signif(steps[max(fails - 1, 1)] * spans$interval, 6)
}
