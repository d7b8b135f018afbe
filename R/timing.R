#' What the timing of spikes adds to their count
#'
#' Does it matter when a unit fires, or only how often? `mi_timing()` measures
#' each unit's information about the stimulus twice: from its count of spikes in
#' a window, and from its spike train with the times kept. The difference is
#' what timing adds, and is in the column `gain`.
#'
#' @section Reading the result:
#' Timing carries information if `gain_conf_low` is above zero. If it carries
#' none, `gain` is near zero, and usually a little below.
#'
#' The spike train is read at several resolutions, which are the precisions in
#' time at which spikes are told apart. The trials are split into folds as in
#' [mi_decode()], and each fold is scored at a resolution that was chosen
#' without it. So trying many resolutions does not inflate the result.
#'
#' @section The decoder:
#' The default method uses the linear decoder of [mi_decode()], so each estimate
#' is a lower bound on the information. At each resolution the decoder sees the
#' whole count, and the counts in bins of that width, which overlap by half. The
#' whole count enters through a curve with a few bends. Otherwise the bins would
#' get the credit for a code that uses only the count, but is not linear in it.
#'
#' Each fold averages the probabilities of the decoders for all the resolutions,
#' weighted by how well they did within its training trials. Before the data are
#' seen, the count alone has half the weight. With under 400 trials, the trials
#' are split into folds up to 6 times and each trial's held-out probabilities
#' are averaged, so that the result depends less on the seed.
#'
#' What timing adds is the difference between two bounds on the same held-out
#' trials, and has a paired t interval. The decoder is linear in the bins, so it
#' misses patterns that are not locked to the onset, such as bursts that may
#' come at any time.
#'
#' @section The metric:
#' `method = "metric"` uses Victor and Purpura's distance between two spike
#' trains, which is the least cost of turning one into the other. It costs 1 to
#' add or delete a spike, and q = 1 / `resolution` for each second that a spike
#' is moved. At q = 0 only the counts matter, and the resolution is reported as
#' the length of the window.
#'
#' Each train is assigned to the stimulus whose other trains are nearest, and
#' ties are shared. Distances are averaged with an exponent of -2, which favours
#' the nearest trains. The estimate is the information in the table of true by
#' assigned stimuli, less its mean over `shuffles` of the labels. Each fold
#' takes the q that did best without it, in the shuffles too.
#'
#' A q above 0 can classify better even when only the counts differ, so q = 0 is
#' not a fair baseline. Instead, `count` is the mean of the same analysis over
#' several `exchanges`. In an exchange each trial keeps its number of spikes,
#' but draws their times from all the trials. The figure at q = 0 is in
#' `summary()`.
#'
#' Standard errors come from each trial's part in an estimate. They are never
#' less than the spread of the shuffles or, for `gain`, that of the exchanges.
#'
#' @section Drift and missing trials:
#' Stimuli that come in runs are treated as in [mi_decode()], and drift is
#' looked for at every resolution. If runs are kept in folds, the metric
#' compares a train only with those of other folds. A trial that was not
#' recorded through the whole window is left out. A unit that cannot be analysed
#' gets `NA`, with a warning.
#'
#' @section Limits:
#' There may be 2 to 200 stimuli, each in at least 3 trials, and up to 50
#' resolutions. A unit's trials times its bins at the finest resolution may be
#' up to 5 million. For the metric, the square of the trials times the
#' resolutions may be up to 50 million, which is about 2,000 trials by default,
#' and the time grows with the square of a unit's spikes.
#'
#' Units are shared among the workers of your `future::plan()`, as in
#' [bbmi_scan()]. Folds and shuffles are random, so call [set.seed()] to repeat
#' a result.
#'
#' @param x A [spike_trials] object. Or a [signal_trials] one, for the decoder:
#'   its mean then stands for the count, and its means in bins for the timing. A
#'   bin in which a trial has no sample takes the mean of the other trials.
#' @param stimulus The names of one or more labels to decode.
#' @param window Two numbers: the start and end, in seconds from the onset.
#' @param resolutions Numbers, in seconds. `NULL` halves the window up to 9
#'   times, but not below 1 ms or one sample. The count alone is always tried,
#'   and is reported as the length of the window.
#' @param method String: `"decoder"` or `"metric"`.
#' @param shuffles Whole number, from 2 to 10,000, for the metric's correction.
#' @param exchanges Whole number, from 2 to 1,000, for the metric's `count`.
#' @param groups String: a label whose trials must stay in one fold, or `NULL`.
#' @inheritParams mi_decode
#' @return A data frame of class `mi_timing`, with a row for each `unit`:
#' * `resolution` is the one with most weight over the folds. It describes the
#'   code only if timing clearly adds information, and more trials can reveal a
#'   finer one.
#' * `estimate` is the information in the spike train, `sd` is its standard
#'   error, and its interval runs from `conf_low` to `conf_high`.
#' * `count` is the information in the count alone, and `gain` is
#'   `estimate - count`. Each has its own standard error and interval, such as
#'   `gain_sd` and `gain_conf_low`.
#' * `n` and `n_dropped` count the trials used and left out.
#' * `n_effective` and `drift` are as in [mi_decode()].
#' * Any columns that describe the unit follow.
#'
#' [summary()][summary.mi_timing] gives the figures at every resolution.
#' @references Victor JD and Purpura KP (1996). Nature and precision of temporal
#'   coding in visual cortex: a metric-space analysis. *Journal of
#'   Neurophysiology* 76, 1310-1326.
#' @seealso [mi_direct()] for a stimulus that varies in time.
#' @examples
#' set.seed(1)
#' stimulus <- rep(1:3, 15)
#' trains <- lapply(stimulus, function(s) rnorm(4, 0.1 + 0.02 * s, 0.01))
#' x <- as_spike_trials(trains, data.frame(stimulus), span = c(0, 0.4))
#' timing <- mi_timing(x, window = c(0, 0.4))
#' timing
#' plot(timing)
#' summary(mi_timing(x, window = c(0, 0.4), method = "metric"))
#' @export
mi_timing <- function(x, stimulus = "stimulus", window, resolutions = NULL,
                      method = c("decoder", "metric"), folds = 10,
                      shuffles = 100, exchanges = 10, groups = NULL,
                      independent = FALSE, level = 0.95, base = 2,
                      na.rm = FALSE, # nolint: object_name_linter.
                      threads = getOption("infobound.threads", 2)) {
  check_recording(x)
  settings <- decoding_settings(folds, threads = threads)
  design <- decoding_design(
    x, list(stimulus = rlang::enquo(stimulus), groups = rlang::enquo(groups)),
    na.rm, independent
  )
  check_labelled(design, environment())
  x <- design$x
  edges <- spike_window(x, window)
  about <- c(role_names(design, c("stimulus", "groups")), list(
    method = check_choice(method), edges = edges,
    resolutions = check_resolutions(resolutions, edges, response_kind(x)),
    kind = response_kind(x),
    shuffles = check_count(shuffles, 2, 1e4),
    exchanges = check_count(exchanges, 2, 1000),
    level = check_number(level, 0, 1, open = TRUE), base = check_base(base)
  ))
  if (about$method == "metric") check_spike_trials(x)
  jobs <- plan_each_unit(x, \(k) plan_timing(design, k, about, settings))
  done <- lengths(jobs) > 0
  parts <- run_jobs(
    jobs[done], time_unit_trains,
    about = about, label = "Comparing resolutions", threads = threads
  )
  rows <- do.call(rbind, lapply(parts, `[[`, "row"))
  rows <- cbind(unit = x$units$unit, with_gaps(rows, done))
  about$curves <- cbind(
    unit = rep(rows$unit[done], each = length(about$resolutions)),
    do.call(rbind, lapply(parts, `[[`, "curve"))
  )
  about$design <- design_notes(design, edges)
  with_unit_columns(new_table(rows, "mi_timing", about, "unit"), x)
}

#' Check resolutions, and return them from the whole window down
#'
#' @param resolutions Any object.
#' @param edges List from `spike_window()`.
#' @param kind List from `response_kind()`.
#' @param call Environment of the user's call.
#' @noRd
check_resolutions <- function(resolutions, edges, kind, call = caller_env()) {
  span <- from_ns(edges$end - edges$start)
  if (is.null(resolutions)) {
    finest <- kind$shortest %||% 0.001
    return(span / 2^(0:max(1, min(9, floor(log2(span / finest))))))
  }
  valid <- is_numbers_within(resolutions, 1e-6, Inf)
  finer <- if (valid) resolutions[resolutions < span - 1e-9]
  if (!length(finer) %in% 1:50) {
    wanted <- paste0(
      "up to 50 times in seconds, from 1e-6, with one below the window's ",
      span, " s"
    )
    abort_argument(resolutions, wanted, "resolutions", call)
  }
  c(span, sort(unique(as.double(finer)), decreasing = TRUE))
}

#' A unit's trains, with the `plan` of its folds, and shuffles or more folds
#'
#' @param about List of checked settings.
#' @inheritParams whole_trains
#' @inheritParams trial_roles
#' @noRd
plan_timing <- function(design, index, about, settings) {
  unit <- whole_trains(design, index, about$edges)
  n <- length(unit$row)
  if (about$method == "metric") {
    check_size(
      n^2 * length(about$resolutions), 5e7, "The distances between trials",
      "Use fewer trials or resolutions, or the decoder.", settings$call
    )
  } else {
    check_size(
      n * ceiling(about$resolutions[1] / min(about$resolutions)), 5e6,
      "Trials by bins", "Use coarser resolutions, or a shorter window.",
      settings$call
    )
  }
  plan <- function(features = unit$count) {
    plan_features(design, cbind(features), unit$row, settings, index)
  }
  unit$plan <- plan()
  unit$n_effective <- n / unit$plan$drift$effect
  if (unit$plan$runs || unit$plan$unheld) {
    bins <- drifting_bins(unit, design_sample(design, unit$row, TRUE), about)
    if (!is.null(bins)) unit$plan <- plan(cbind(unit$count, bins))
  }
  if (about$method == "metric") {
    unit$relabellings <- shuffled_labels(unit$plan)
    unit$seed <- draw_seed()
  } else {
    # Runs fix the folds. Otherwise their luck matters only with few trials.
    more <- if (unit$plan$runs) 0 else min(ceiling(400 / n), 6) - 1
    design$independent <- TRUE
    unit$dealings <- c(list(unit$plan), lapply(seq_len(more), \(k) plan()))
  }
  unit
}

#' Counts at the resolution that drifts most clearly, or `NULL` if none does
#'
#' A latency can drift while the count stays the same.
#'
#' @param unit List from `whole_trains()`.
#' @param sample List from `design_sample()`, of its trials.
#' @inheritParams plan_timing
#' @noRd
drifting_bins <- function(unit, sample, about) {
  widths <- about$resolutions[-1]
  # The metric may ask for more bins than the decoder could hold.
  widths <- unique(pmax(widths, about$resolutions[1] * length(unit$row) / 5e6))
  counts <- function(width) overlapping_counts(unit, about$edges, width)
  log_bf <- vapply(widths, function(width) {
    judge_drift(sample, list(counts(width)))$log_bf
  }, 0)
  if (log_mean(log_bf) > 0) counts(widths[which.max(log_bf)])
}

#' Counts in bins that overlap by half, without the empty ones
#'
#' @param width Number, in seconds.
#' @inheritParams drifting_bins
#' @inheritParams whole_trains
#' @noRd
overlapping_counts <- function(unit, edges, width) {
  start <- unique(round(seq(edges$start, edges$end, by = width * 1e9 / 2)))
  start <- start[start < edges$end]
  bins <- list(
    start = c(start[1], start), end = c(start[-1], edges$end, edges$end)
  )
  counts <- source_responses(unit$source, bins)
  # A trial with no sample in a bin tells the decoder nothing there.
  absent <- is.na(counts)
  counts[absent] <- colMeans(counts, na.rm = TRUE)[col(counts)[absent]]
  counts[, colSums(counts != 0) %in% seq_len(nrow(counts)), drop = FALSE]
}

#' One unit's `row` of the result, and its `curve` over the resolutions
#'
#' @param unit List from `plan_timing()`.
#' @param control List from `run_core()`.
#' @inheritParams plan_timing
#' @noRd
time_unit_trains <- function(unit, about, control) {
  measure <- if (about$method == "metric") metric_scores else decoder_scores
  found <- measure(unit, about, control)
  group <- unit$plan$group
  corrected <- function(part) {
    own <- held_out_mean(part$scores, group)
    spread <- apply(part$null, 2, stats::sd)
    list(
      estimate = own$estimate - colMeans(part$null), sd = pmax(own$sd, spread),
      shuffling = spread^2 / nrow(part$null)
    )
  }
  train <- corrected(found$train)
  count <- corrected(found$count)
  paired <- held_out_mean(found$train$scores - found$count$scores, group)
  # Trains that are all alike leave no error for rounding to hide in.
  gain <- round(train$estimate - count$estimate, 14)
  gain_sd <- sqrt(
    pmax(paired$sd, found$least_sd)^2 + train$shuffling + count$shuffling
  )
  ends <- function(estimate, sd, prefix, df = paired$df) {
    interval_columns(estimate, sd, about$level, df, prefix = prefix)
  }
  all <- from_nats(data.frame(
    train[c("estimate", "sd")], ends(train$estimate, train$sd, ""),
    count = count$estimate, count_sd = count$sd,
    ends(count$estimate, count$sd, "count_"), gain, gain_sd,
    ends(gain, gain_sd, "gain_", pmin(paired$df, found$freedom))
  ), about$base)
  last <- nrow(all)
  list(
    row = data.frame(
      resolution = about$resolutions[which.max(found$weight)], all[last, ],
      n = length(unit$row), n_dropped = unit$dropped,
      n_effective = unit$n_effective, drift = drift_remedy(unit$plan)
    ),
    curve = data.frame(
      resolution = about$resolutions, all[-last, ], weight = found$weight,
      correction = from_nats(colMeans(found$train$null)[-last], about$base)
    )
  )
}
