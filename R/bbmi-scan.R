#' Information over time, for every unit
#'
#' When does each unit's response tell which stimulus was shown, and how much
#' does it tell? `bbmi_scan()` cuts the trials into windows of time, and
#' estimates the information of every unit in every window, as [bbmi()] does for
#' one. It can also test each estimate by shuffling the stimuli, with a
#' correction for the many windows and units.
#'
#' @section Reading the result:
#' The result has a row for each unit and window. `estimate` is the information,
#' in bits by default, and `conf_low` and `conf_high` are the ends of its
#' credible interval. `log_bf` is the natural log of the Bayes factor, which is
#' the evidence that there is any information at all. If you asked for
#' `permutations`, a window is significant when its `p_adjusted` is at most your
#' level, such as 0.05. [infobound-glossary] explains these terms.
#'
#' `summary()` gives each unit's onset and peak, and `plot()` draws the time
#' courses. [scan_mean()] averages over the units, and [mi_test()] tests the
#' population as a whole.
#'
#' The scan makes only whole windows. A trial that was not recorded through a
#' window is left out of that window. If that leaves a unit with no trial, or
#' with no repeat of any stimulus, its results there are `NA`.
#'
#' @section Which amount to report:
#' With few trials, one unit says little about how strongly it is tuned, but
#' many units say a good deal about what is usual in the recording. So a scan of
#' several units gives two amounts.
#' * `estimate` uses the unit's own data alone, as [bbmi()] does. So do the
#'   Bayes factor, the p-values, `summary()` and [mi_test()]. Use `estimate` in
#'   any test or comparison of your own too.
#' * `pooled` is the same calculation with a prior that is learned from all the
#'   units. It is usually closer to the truth, most of all with few trials.
#'   Report it as a unit's amount, and use [scan_mean()] for the mean over
#'   units.
#'
#' A pooled value depends on the other units in the scan, so say in your methods
#' which they were. Scan all the units that you recorded, and not only those
#' that looked tuned. Pooling draws the units towards each other. A lone tuned
#' unit among many untuned ones reads a little low, and an untuned unit among
#' tuned ones can read two or three times its `estimate`. So judge whether a
#' unit is tuned by its Bayes factor or p-value, and never by `pooled`.
#'
#' Each window, and each level of `by`, is pooled apart from the others. If your
#' units are of kinds that you will compare, such as brain areas, pass the name
#' of that column as `pool`, so that each kind is pooled apart too. A unit that
#' has no other in its pool keeps its own estimate. Taking rows of a scan, or
#' joining scans with `rbind()`, does not pool them anew. `vignette("methods")`
#' gives the model.
#'
#' @section Permutation tests:
#' A permutation gives the stimulus labels to the trials in a random order,
#' which destroys any information. The p-value is the share of the permutations
#' that look at least as informative as the real order does. They are compared
#' by a statistic that is a quick approximation to `log_bf`.
#'
#' All the units and windows of a session get the same permutations, so that
#' their correlations are kept. In a window that lacks some trials, each
#' permutation skips those trials. Labels are exchanged only among trials that
#' have the same `blocks`, `condition` and level of `by`. Call [set.seed()]
#' first to get the same permutations again.
#'
#' The real order counts as one of the permutations, so they cannot give a
#' p-value under `1 / (permutations + 1)`. A large Bayes factor can lower the
#' p-value further, as [infobound_table] explains. It is not used in that way
#' with `blocks`, which it ignores, or with a measured condition.
#'
#' `p_value` tests one window alone. If you test many windows, some will pass by
#' chance, so `p_adjusted` controls the chance of even one false positive among
#' a unit's windows. `correction` chooses how:
#' * `"max"` compares each window with the largest statistic that each
#'   permutation gave in any window.
#' * `"cluster"` looks for runs of neighbouring windows whose statistics pass a
#'   threshold. It adds up how far a run's windows pass it, and compares that
#'   sum with the largest sum in each permutation. A window's threshold is the
#'   95th percentile of its first 1,000 permutations, or of fewer if there are
#'   over 20,000 trials. This correction is more sensitive to weak, lasting
#'   signals. But its p-value belongs to the run as a whole, and does not tell
#'   when the information began.
#'
#' With `family = "all"`, `p_adjusted` controls the chance of a false positive
#' in all the units and windows together. That suits neighbouring channels,
#' which are far from independent, and it is the default for signals. A cluster
#' still runs along time alone, and never across channels.
#'
#' With `fdr = TRUE`, `p_adjusted` also controls the false discovery rate, which
#' is the expected share of false positives among the units that are called
#' significant. A unit's smallest `p_adjusted` is then its Benjamini-Hochberg
#' adjusted p-value. Its other windows are tested at the level that Benjamini
#' and Bogomolov (2014) give for selected families.
#'
#' @section Drift:
#' A unit's rate may drift over minutes. If the stimulus comes in runs of trials
#' or changes slowly, that drift can pass for information. The estimates allow
#' for it as described in [infobound-experiment], and `scheme` says how the
#' tests do:
#' * `"auto"` shuffles the labels. It weakens the statistic of the real order by
#'   as much as the drift could have raised it.
#' * `"shuffle"` shuffles the labels, and makes no allowance in the statistic.
#' * `"shift"` moves all the labels along by a random number of trials, with the
#'   last ones wrapping round to the start, so that their runs stay whole. If
#'   the runs come in a fixed cycle, many shifts would only rename the stimuli,
#'   so the order of the runs is shuffled as well. This scheme gives too many
#'   false positives if a stimulus has fewer than three runs.
#'
#' @section Comparing conditions or groups:
#' To compare conditions, such as attended and unattended trials, give the name
#' of their label as `by`. Each of its levels is then scanned apart. `by` may
#' instead name a column of `x$units` that groups the units. [mi_test()] tests
#' the difference between the levels.
#'
#' An estimate depends somewhat on its number of trials, so trials are left out
#' at random until the levels are alike. For each stimulus, a unit keeps as many
#' trials as it has in the level with the fewest. If each unit is in only one
#' level, the units of each level are ranked by their numbers of trials, and a
#' unit keeps no more than the unit of the same rank in any other level.
#'
#' If `by` changes in blocks of trials, [mi_test()] needs to know how much the
#' blocks differ. So a scan with permutations repeats each estimate without each
#' block in turn, which takes up to 7 times as long.
#'
#' @section Several machines:
#' If you have set a `future::plan()` other than sequential, the units are
#' shared among its workers, each with `threads` threads. That needs the
#' future.apply package, and infobound must be installed on the workers. The
#' results are the same as those of a local run.
#'
#' @section Limits:
#' A scan may have up to 100,000 windows, 10 million pairs of unit and window,
#' and 10 million permutations. With permutations, a unit may have up to 200,000
#' trials.
#'
#' While it runs, a scan takes about 1 kB of memory for each row, of which
#' `pool = FALSE` saves a third. For [mi_test()], the result keeps a byte for
#' each row and each of the first 1,000 permutations, up to 100 MB. Further
#' permutations take no more memory.
#'
#' @param x A [spike_trials] or [signal_trials] object.
#' @param stimulus What the information is about: the names of one or more
#'   labels, or a measured quantity such as `continuous(speed)`; see
#'   [infobound-experiment]. The permutations cut a measured one into coarse
#'   bins.
#' @param width,step Numbers: the windows' length and spacing, in seconds. For
#'   signals, `width` is one sample by default.
#' @param window Two numbers: the time to cover, in seconds from the onset.
#'   `NULL` means the recorded span.
#' @param growing Flag: start all windows together, and lengthen them by `step`?
#' @param response String: `"count"`, or `"latency"` for the time of the
#'   window's first spike, where no spike ranks last. For signals, the response
#'   is the mean of the window's samples.
#' @param condition What to take as known, named as for `stimulus`, or `NULL`.
#' @param prior A `bb_prior`: [prior_adaptive()], or for counts
#'   [prior_dirichlet()]. Permutations test one statistic under either.
#' @param permutations Whole number of shuffles; 0 skips the tests.
#' @param blocks String: a label within which trials are shuffled, or `NULL`.
#' @param correction String: `"max"` or `"cluster"`.
#' @param fdr Flag: also correct over units?
#' @param by String: a label or a column of `x$units` whose levels are to be
#'   compared, or `NULL`.
#' @param match_trials Flag: give the levels of `by` equal numbers of trials?
#' @param baseline Two numbers: a window, in seconds from the onset. The
#'   response is then the count less what that trial's rate in the baseline
#'   would give, or a signal less its mean there. That removes slow changes in
#'   the background rate, but adds the baseline's noise. `NULL` means the count
#'   itself.
#' @param scheme String: `"auto"`, `"shuffle"` or `"shift"`; see the section on
#'   drift.
#' @param family String: what `p_adjusted` is corrected over. `"unit"` means
#'   each unit's windows, and `"all"` all units and windows together. `NULL`
#'   means `"all"` for signals, unless `fdr` is set, and otherwise `"unit"`.
#' @param pool `TRUE` to pool all units, `FALSE` for no pooling, or a string: a
#'   column of `x$units`, such as `"area"`, to pool within. Nothing is pooled
#'   for a single unit, or under [prior_dirichlet()].
#' @param na.rm Flag: leave out the trials whose labels are missing?
#' @param independent Flag: are the trials known to be independent, so that
#'   drift need not be allowed for?
#' @inheritParams bbmi
#' @return A data frame of class `bbmi_scan`, with [methods][infobound_table]
#'   and [a plot][bbmi_scan-methods]. It has a row for each unit, level of `by`
#'   and window:
#' * `unit`, the `by` column, and the `start` and `end` of the window.
#' * `estimate`, `sd`, `conf_low`, `conf_high` and `log_bf`, as from [bbmi()].
#'   Under the Dirichlet prior, the interval is that of a gamma distribution
#'   with the estimate's mean and sd.
#' * `n`, the number of trials used, and `n_effective`, the number of
#'   independent trials that they are worth once drift is allowed for.
#' * With permutations: `p_value`, `p_adjusted`, the `scheme` used, and `null`.
#'   That is what the unit's estimate reads when there is no information: its
#'   mean with shuffled labels, over up to eight of its windows.
#' * With pooling: `pooled`, its `pooled_sd`, and its interval from `pooled_low`
#'   to `pooled_high`. `pooled_shared` is the part of that sd which the unit has
#'   in common with the others, so that it remains in their mean.
#' * The other columns of `x$units`, and the unit's `session`. A name that is
#'   already taken gets the prefix `unit_`.
#' @references Benjamini Y, Bogomolov M (2014). Selective inference on multiple
#'   families of hypotheses. *Journal of the Royal Statistical Society B* 76,
#'   297-318.
#'
#'   Maris E, Oostenveld R (2007). Nonparametric statistical testing of EEG- and
#'   MEG-data. *Journal of Neuroscience Methods* 164, 177-190.
#'
#'   Nichols TE, Holmes AP (2002). Nonparametric permutation tests for
#'   functional neuroimaging: a primer with examples. *Human Brain Mapping* 15,
#'   1-25.
#' @examples
#' set.seed(1)
#' scan <- bbmi_scan(it_cortex, width = 0.1, step = 0.02, permutations = 200)
#' summary(scan)
#' head(scan_mean(scan))
#' plot(scan)
#' @export
bbmi_scan <- function(x, stimulus = "stimulus", width, step = width,
                      window = NULL, growing = FALSE,
                      response = c("count", "latency"), condition = NULL,
                      prior = prior_adaptive(), permutations = 0, blocks = NULL,
                      correction = c("max", "cluster"), fdr = FALSE, base = 2,
                      threads = getOption("infobound.threads", 2), by = NULL,
                      match_trials = TRUE, baseline = NULL,
                      scheme = c("auto", "shuffle", "shift"),
                      independent = FALSE, level = 0.95,
                      na.rm = FALSE, # nolint: object_name_linter.
                      family = NULL, pool = TRUE) {
  x <- check_recording(x)
  width <- window_width(x, width)
  kind <- response_kind(x)
  family <- check_family(family, kind, fdr)
  about <- list(
    response = check_choice(response), growing = check_flag(growing),
    prior = check_prior(prior, c("adaptive", "dirichlet")),
    permutations = check_count(permutations, min = 0, max = 1e7),
    correction = check_choice(correction),
    fdr = check_fdr(fdr, permutations, family),
    base = check_base(base), by = resolve_by(x, by),
    match_trials = check_flag(match_trials), scheme = check_choice(scheme),
    independent = check_flag(independent),
    family = family,
    level = check_number(level, 0, 1, open = TRUE)
  )
  about$pool <- check_pool(x, pool, about$prior)
  threads <- check_threads(threads)
  simple_for <- if (about$prior$kind == "dirichlet") "prior_dirichlet()"
  design <- read_design(
    x, list(
      stimulus = rlang::enquo(stimulus), condition = rlang::enquo(condition),
      blocks = rlang::enquo(blocks),
      by = if (isTRUE(about$by %in% label_names(x$trials))) about$by
    ),
    na.rm, ignores_drift(about$prior, independent),
    labelled = if (!is.null(simple_for)) c("stimulus", "condition")
  )
  x <- design$x
  about <- c(
    role_names(design, c("stimulus", "condition", "blocks")), about,
    list(baseline = check_baseline(x, baseline))
  )
  check_roles(design, 1, simple_for, environment())
  if (!kind$counts) about$response <- signal_response(about, kind)
  check_scan_plan(about, lengths(design$rows))
  levels <- max(1, nlevels(design$labels$by))
  windows <- spike_windows(
    x, width, step, window, growing,
    limit = min(1e5, 1e7 %/% nrow(x$units) %/% levels)
  )
  series <- scan_series(design, about, windows)
  result <- run_scan(design, series, about, windows, threads)
  cells <- scan_amounts(series, about, result, threads)
  about$design <- design_notes(design, windows)
  # The Dirichlet prior has no ceiling.
  if (is.null(simple_for)) {
    about$design$ceiling <- max(cells$ceiling, 0, na.rm = TRUE)
  }
  scan <- new_table(
    scan_rows(x, series, about, windows, cells), "bbmi_scan", about,
    c("unit", about$by, "start", "end")
  )
  if (permutations > 0) {
    attr(scan, "shuffles") <- c(
      list(rows = rank_keys(scan)), result[c("ranks", "without")],
      if (!is.null(by)) shared_noise(series, result$errors)
    )
  }
  with_unit_columns(scan, x, c(scan_columns, pooled_columns))
}

#' A scan's cells, with their final intervals and pooled values, in its unit
#'
#' @inheritParams pool_scan
#' @inheritParams run_scan
#' @noRd
scan_amounts <- function(series, about, result, threads, call = caller_env()) {
  cells <- result$cells
  cells[c("conf_low", "conf_high")] <- clip_interval(
    cells$conf_low, cells$conf_high, cells$bound, cells$ceiling, cells$drift_p,
    about$level
  )
  if (!isFALSE(about$pool)) {
    cells[pooled_columns] <- pool_scan(
      series, result, about$level, threads, call
    )
  }
  amounts <- names(cells) %in% c(
    "estimate", "sd", "conf_low", "conf_high", "ceiling", "null", pooled_columns
  )
  cells[amounts] <- lapply(cells[amounts], from_nats, about$base)
  cells
}

#' The rows of a scan
#'
#' @param x A checked recording.
#' @param cells Data frame from `scan_amounts()`.
#' @inheritParams run_scan
#' @noRd
scan_rows <- function(x, series, about, windows, cells) {
  own <- rep(seq_along(series$unit), each = length(windows$start))
  rows <- list(unit = x$units$unit[series$unit[own]])
  if (!is.null(about$by)) rows[[about$by]] <- series$value[own]
  rows$start <- rep_len(from_ns(windows$start), length(own))
  rows$end <- rep_len(from_ns(windows$end), length(own))
  cells$n <- as.integer(cells$n)
  if (about$permutations == 0) {
    cells[c("p_value", "p_adjusted", "null")] <- NULL
  } else {
    family <- if (about$family == "all") rep(1L, length(own)) else own
    # The Bayes factor does not know the blocks, which may explain it, and it
    # only approximates what a measured condition explains.
    capped <- is.null(about$blocks) && !series$measured_condition
    cells <- with_final_p(cells, family, about$fdr, capped)
    cells$scheme <- sub("auto", "shuffle", about$scheme)
  }
  list2DF(c(rows, cells[names(cells) %in% c(scan_columns, pooled_columns)]))
}

#' A scan of format 1, as a table of format 2
#'
#' @param x A `bbmi_scan`.
#' @noRd
with_layout <- function(x) {
  about <- attr(x, "about")
  about[c("scheme", "independent")] <- list("shuffle", TRUE)
  x <- new_table(plain_table(x), "bbmi_scan", about, c("unit", "start", "end"))
  attr(x, "about")$format_version <- 2L
  x
}

#' @export
upgrade_format.bbmi_scan <- function(x) { # nolint: object_name_linter.
  if (stored_format(x) == 1) x <- with_layout(x)
  upgrade_format.infobound_table(x)
}

#' Check a baseline, and return it as from `spike_window()`
#'
#' @param baseline Two numbers in seconds, or `NULL`.
#' @inheritParams resolve_by
#' @noRd
check_baseline <- function(x, baseline, call = caller_env()) {
  if (is.null(baseline)) {
    return(NULL)
  }
  baseline <- check_interval(baseline, call = call)
  withCallingHandlers(
    spike_window(x, baseline, call),
    infobound_error = function(error) {
      cli::cli_abort(
        "{.arg baseline} cannot be used as a window.",
        class = "infobound_error", parent = error, call = call
      )
    }
  )
}

#' The name of a signal's response, unless the settings need spikes
#'
#' @param kind List from `response_kind()`.
#' @inheritParams check_scan_plan
#' @noRd
signal_response <- function(about, kind, call = caller_env()) {
  if (about$response == "latency" || about$prior$kind == "dirichlet") {
    abort_infobound(
      "Latencies and {.fn prior_dirichlet} need spikes, but {.arg x} holds
       sampled signals.",
      call = call
    )
  }
  kind$name
}

#' Refuse settings that do not go together
#'
#' @param about List of checked settings.
#' @param trials Numeric vector: the trials of each unit.
#' @param call Environment of the user's call.
#' @noRd
check_scan_plan <- function(about, trials, call = caller_env()) {
  tested <- about$permutations > 0
  dirichlet <- about$prior$kind == "dirichlet"
  faults <- c(
    "{.arg baseline} is for counts, with {.fn prior_adaptive}." =
      !is.null(about$baseline) & (dirichlet | about$response == "latency"),
    "A latency may be missing, which only {.fn prior_adaptive} can rank." =
      about$response == "latency" & dirichlet,
    "{.arg blocks} and {.arg scheme} act on tests: set {.arg permutations}." =
      !tested & (!is.null(about$blocks) | about$scheme != "auto"),
    "Permutations are limited to 200,000 trials a unit." =
      tested & max(trials) > 2e5
  )
  if (any(faults)) abort_infobound(names(which(faults))[1], call = call)
}
