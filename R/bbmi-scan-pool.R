pooled_columns <- c(
  "pooled", "pooled_sd", "pooled_low", "pooled_high", "pooled_shared"
)

#' Check `pool`: `FALSE` if there is nothing to pool, `TRUE`, or a column's name
#'
#' @param x A checked recording.
#' @param pool Flag or string.
#' @param prior A checked `bb_prior`.
#' @param call Environment of the user's call.
#' @noRd
check_pool <- function(x, pool, prior, call = caller_env()) {
  if (rlang::is_bool(pool)) {
    return(isTRUE(pool) && nrow(x$units) > 1 && prior$kind == "adaptive")
  }
  if (!rlang::is_string(pool)) {
    abort_argument(pool, "TRUE, FALSE or the name of a column", "pool", call)
  }
  if (prior$kind != "adaptive") {
    abort_infobound("Only {.fn prior_adaptive} can be pooled.", call = call)
  }
  known <- known_of_units(x)
  if (!pool %in% names(known)) {
    abort_infobound(c(
      "{.arg pool} is {.val {pool}}, but the units have no such column.",
      i = if (length(known) > 0) {
        "They have {.val {first_few(names(known), 10)}}."
      }
    ), call = call)
  }
  check_known_for_units(x, known[[pool]], pool, call)
  if (nrow(x$units) > 1) pool else FALSE
}

#' Number the sets of series that are pooled, or give `NULL` if none are
#'
#' @param series List from `scan_series()`, so far.
#' @inheritParams check_pool
#' @noRd
series_pools <- function(x, series, pool) {
  if (!isFALSE(pool)) {
    within <- if (is.character(pool)) known_of_units(x)[pool]
    row_codes(c(list(series$level), lapply(within, `[`, series$unit)))
  }
}

#' The pooled estimates of a scan, in nats
#'
#' @param series List from `scan_series()`.
#' @param result List from `run_scan()`.
#' @param level Number: the probability in an interval.
#' @inheritParams run_core
#' @return A data frame of `pooled_columns`. A unit with no other in its pool
#'   has its own estimate.
#' @noRd
pool_scan <- function(series, result, level, threads, call = caller_env()) {
  cells <- result$cells
  windows <- nrow(cells) / length(series$unit)
  pool <- rep(windows * (series$pool - 1), each = windows) + seq_len(windows)
  known <- which(!is.na(cells$estimate))
  size <- tabulate(pool[known], max(pool))[pool]
  joined <- known[size[known] > 1]
  copies <- pmax(error_copies(result$errors, series$team, series$team), 1)
  found <- run_core(function(control) {
    pools <- split(joined, as.integer(pool[joined]))
    worth <- cells$n_effective / cells$n
    cpp_pool(result$by_scale, pools, copies, worth, level, control)
  }, "Pooling", threads, call)
  noise <- ((copies - 1) / (size - 1))[joined]
  found <- found[joined, , drop = FALSE]
  pooled <- pooled_alone(cells)
  pooled[joined, ] <- cbind(
    found[, 1:4, drop = FALSE],
    sqrt(found[, 5]^2 + pmin(noise, 1) * pmax(found[, 2]^2 - found[, 5]^2, 0))
  )
  pooled$pooled <- pmin(pooled$pooled, cells$ceiling)
  pooled[c("pooled_low", "pooled_high")] <- clip_interval(
    pooled$pooled_low, pooled$pooled_high, cells$bound, cells$ceiling,
    cells$drift_p, level
  )
  pooled
}

#' The `pooled_columns` of units that have no other in their pool
#'
#' @param rows Data frame of a scan's cells or rows.
#' @noRd
pooled_alone <- function(rows) {
  own <- rows[c("estimate", "sd", "conf_low", "conf_high")]
  stats::setNames(cbind(own, 0 * own$sd), pooled_columns)
}

#' A scan with the columns that it needs to be joined to a pooled one
#'
#' A scan of one unit is a pool of one. Any other has no pooled values.
#'
#' @param scan,pooled Scans, of which the second is pooled.
#' @noRd
with_pooled_columns <- function(scan, pooled) {
  if (is_pooled(attr(scan, "about"))) {
    return(scan)
  }
  scan <- migrate(scan)
  rows <- plain_table(scan)
  rows[pooled_columns] <- pooled_alone(rows)
  if (length(unique(rows$unit)) > 1) {
    rows[pooled_columns] <- NA_real_
    return(rows)
  }
  attr(scan, "about")$pool <- attr(pooled, "about")$pool
  attr(scan, "layout")$columns <- attr(pooled, "layout")$columns
  restore_table(rows[order(match(names(rows), names(pooled)))], scan)
}
