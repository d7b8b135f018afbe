# The estimator's bias does not average away over units. It is allowed for as an
# error that they all share, of this size beside each one's own sd.
bias_per_sd <- 0.25

#' The mean information over a scan's units
#'
#' How much information does a unit carry on average, at each time?
#' `scan_mean()` averages the units of a scan in each window, and at each level
#' of its `by`. It uses their pooled estimates, if the scan has them. The result
#' is the mean of single units, and not what the units tell together: for that,
#' see [mi_decode()]. `plot()` draws this mean under a scan's heat map.
#'
#' @details
#' The units are treated as a sample from a larger population, and the interval
#' is for the mean of that population. Its `sd` has four parts:
#' * how much the units differ from each other;
#' * the uncertainty of each unit's own amount;
#' * the errors that the units have in common, because they share their noise
#'   and their learned prior (the scan's `pooled_shared`), or because they
#'   drift;
#' * the bias of the estimator, which more units do not reduce. It is taken to
#'   be a quarter of the units' mean `sd`.
#'
#' The interval comes from Student's t distribution, so it is wide when there
#' are few units and they differ. It never goes below 0. Under the default prior
#' it also stops at the entropy of the stimulus, which is the most that a unit
#' can tell. Only a pooled scan measures the noise that the units share, so with
#' `pool = FALSE` the interval leaves that part out, and can be too narrow for
#' units that were recorded together.
#'
#' To test whether the mean is above chance, or differs between groups, use
#' [mi_test()].
#'
#' @param scan A scan from [bbmi_scan()], or some of its rows.
#' @return A data frame with a row for each level of `by` and window: the `by`
#'   column, `start`, `end`, `estimate`, `sd`, `conf_low`, `conf_high`, and the
#'   number of `units` that have an estimate. With permutations it also has
#'   their mean `null`, unless the estimates are pooled.
#' @examples
#' scan <- bbmi_scan(it_cortex, width = 0.25)
#' scan_mean(scan)
#' @export
scan_mean <- function(scan) {
  check_given(scan)
  if (!inherits(scan, "bbmi_scan")) {
    abort_argument(scan, "a result of `bbmi_scan()`", "scan", environment())
  }
  table <- open_table(scan)
  mean_over_units(table$rows, table$about)
}

#' The work of `scan_mean()`
#'
#' @param rows Data frame: a scan's.
#' @param about List: its settings.
#' @noRd
mean_over_units <- function(rows, about) {
  key <- rows[c(about$by, "start", "end")]
  set <- row_codes(key)
  pooled <- is_pooled(about)
  amount <- rows[[if (pooled) "pooled" else "estimate"]]
  sd <- rows[[if (pooled) "pooled_sd" else "sd"]]
  shared <- if (pooled) rows$pooled_shared else 0 * sd
  # Drift only ever adds information, so its error does not average away.
  steady <- (rows[["n_effective"]] %||% rows$n) / rows$n
  shared <- sqrt(steady * shared^2 + (1 - steady) * sd^2)
  known <- !is.na(amount)
  n <- sum_by(1 * known, set)
  mean_of <- function(values) {
    sum_by(replace(values, !known, 0), set) / replace(n, n == 0, NA)
  }
  estimate <- mean_of(amount)
  between <- mean_of((amount - estimate[set])^2) / pmax(n - 1, 1)
  error <- sqrt(
    between + mean_of(pmax(sd^2 - shared^2, 0)) / n + mean_of(shared)^2 +
      (bias_per_sd * mean_of(sd))^2
  )
  # Satterthwaite's: only the spread between units is estimated from them.
  df <- ifelse(between > 0, (n - 1) * (error^2 / between)^2, Inf)
  result <- data.frame(
    key[match(seq_along(n), set), , drop = FALSE],
    estimate = estimate, sd = error,
    interval_columns(
      estimate, error, about$level, df,
      least = 0, most = scan_ceiling(about)
    ),
    units = as.integer(n), row.names = NULL, check.names = FALSE
  )
  if (!pooled && !is.null(rows[["null"]])) result$null <- mean_of(rows$null)
  result
}

#' The most information that any row of a scan could hold, in its unit
#'
#' @inheritParams mean_over_units
#' @noRd
scan_ceiling <- function(about) {
  about$design$ceiling %||% Inf
}

#' Does a scan have pooled estimates?
#'
#' @inheritParams mean_over_units
#' @noRd
is_pooled <- function(about) {
  !isFALSE(about[["pool"]] %||% FALSE)
}
