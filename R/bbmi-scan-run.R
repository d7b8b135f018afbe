# What the core gives for each cell, and the columns that a scan makes of them.
scan_fields <- c(
  "estimate", "sd", "conf_low", "conf_high", "bound", "ceiling", "log_bf",
  "p_value", "p_adjusted", "n", "n_effective", "null", "drift_p", "statistic",
  "error_squares"
)
scan_columns <- c(
  "estimate", "sd", "conf_low", "conf_high", "log_bf", "p_value", "p_adjusted",
  "n", "n_effective", "null", "scheme"
)

#' Scan every series, here or on the user's future plan
#'
#' @param design A design.
#' @param series List from `scan_series()`.
#' @param about List of checked settings.
#' @param windows List from `spike_windows()`.
#' @inheritParams run_core
#' @return A list, by series and then window: `cells`, a data frame of
#'   `scan_fields` in nats; the shuffles' `ranks`; the estimates `without` each
#'   part in time; and the evidence `by_scale`. It also has the `errors` for
#'   `error_copies()`.
#' @noRd
run_scan <- function(design, series, about, windows, threads,
                     call = caller_env()) {
  sizes <- lengths(series$rows)
  batch <- max(201, min(1001, 2e7 %/% max(sizes)))
  # Ranks take a byte each.
  affordable <- 1e8 %/% (length(sizes) * length(windows$start))
  sampled <- spread_over(length(windows$start), max_sampled_windows)
  settings <- c(about[c("prior", "permutations", "correction", "level")], list(
    windows = windows, batch = batch, parts = max(series$part, 0),
    ranked = min(about$permutations + 1, batch, affordable),
    together = about$permutations > 0 && about$family == "all",
    tests_allow = about$scheme == "auto",
    within_groups = !is.null(about$blocks),
    by_scale = !is.null(series$pool), error_columns = length(sampled),
    error_column = match(seq_along(windows$start), sampled, nomatch = 0)
  ))
  seeds <- session_seeds(design, about$permutations)
  parts <- run_jobs(
    batch_jobs(sizes, 2e6, call), scan_batch, settings,
    prepare = function(chosen) {
      lapply(chosen, scan_job, design, series, about, seeds)
    },
    label = "Scanning", threads = threads, call = call
  )
  joined <- function(name, bind) do.call(bind, lapply(parts, `[[`, name))
  cells <- stats::setNames(as.data.frame(joined("cells", rbind)), scan_fields)
  if (settings$together) {
    largest <- joined("largest", pmax)
    cells$p_adjusted <- p_against_largest(cells$statistic, largest)
    cells$p_adjusted[is.na(cells$p_value)] <- NA
  }
  squares <- matrix(cells$error_squares, ncol = length(sizes))
  list(
    cells = cells,
    ranks = joined("ranks", cbind), without = joined("without", cbind),
    by_scale = joined("by_scale", cbind),
    errors = list(
      sums = joined("errors", rbind), keys = joined("keys", c),
      trials = max(design$real),
      squares = squares[sampled, , drop = FALSE],
      nearest = 1 + findInterval(
        seq_along(windows$start), sampled[-1] - diff(sampled) / 2
      )
    )
  )
}

#' Scan some series
#'
#' @param jobs List of lists from `scan_job()`.
#' @param settings,control Lists for the core.
#' @noRd
scan_batch <- function(jobs, settings, control) {
  by_trial <- unlist(lapply(jobs, `[[`, "error_key"))
  keys <- unique(by_trial)
  rows <- match(by_trial, keys)
  first <- 0
  for (k in seq_along(jobs)) {
    n <- length(jobs[[k]]$error_key)
    jobs[[k]]$error_row <- rows[first + seq_len(n)]
    first <- first + n
  }
  settings$error_rows <- length(keys)
  c(cpp_scan(jobs, settings, control), list(keys = keys))
}

#' One series' trials and responses, as the core takes them
#'
#' @param k Whole number: the series' position.
#' @param seeds Numeric vector by session.
#' @inheritParams run_scan
#' @noRd
scan_job <- function(k, design, series, about, seeds) {
  unit <- series$unit[k]
  rows <- series$rows[[k]]
  session <- series$session[k]
  rule <- response_rule(about$response, about$baseline)
  list(
    source = unit_source(design$x, unit, rows, rule),
    design = design_sample(design, rows, design$timed[unit], series$stimulus),
    tested_stratum = series$stratum[rows],
    part = as.integer(series$part[design$real[rows]]),
    error_key = if (series$team[k] > 0) {
      (series$team[k] - 1) * max(design$real) + design$real[rows]
    },
    plan = session_plan(
      design, rows, series$timelines[[session]], \(all) series$group[all],
      about$scheme == "shift", series$stimulus[rows], seeds[session]
    )
  )
}
