#' Information about a tracked variable: place, head-direction and speed cells
#'
#' For recordings without trials. Estimates each unit's tuning curve or map with
#' its uncertainty, the information that its spikes carry, and Skaggs's bits per
#' second and per spike. There are no bins or smoothing kernel to choose.
#'
#' @details
#' The tracked time is cut into windows of `width`. Each pairs its spike count
#' with the sample at its middle. The count's distribution follows a smooth
#' curve of the variable, and the result is averaged over how fine and how deep
#' that curve may be. Counts need not be Poisson. `vignette("methods")` has the
#' model.
#'
#' `estimate` is the information in one window's count, so it grows with
#' `width`. Skaggs's measure is its rate in the limit of short windows:
#' the mean over tracked time of `rate * log2(rate / mean rate)`, in bits per
#' second, or that over the mean rate, in bits per spike. These are means over
#' the posterior of the rates, so an untuned unit reads about 0, where a
#' histogram reads high. The sds are approximate.
#'
#' Unless `independent`, the rate may wander. If it also differs from one long
#' stop to the next, each stop counts as about one visit to its place.
#'
#' @section Conditions:
#' An animal runs fast in some places and rests in others, so a speed cell can
#' look like a place cell. `~ position | speed` asks what is left once speed is
#' known. `estimate`, `log_bf` and the test are then of that remainder.
#'
#' A measured condition, such as speed, scales the curve and does not move it.
#' The curve is what the unit would do if the condition were spread alike at
#' every point, and Skaggs's measures are of that curve. So a place cell keeps
#' its bits per spike, while its `estimate` loses what speed tells about place.
#' Smooth a noisy condition first, because its noise hides part of its effect.
#'
#' Each label of a condition, such as the direction of running, has a curve of
#' its own. The information is the mean over labels, and so is the curve that is
#' reported. Factors, text, logicals and numbers with at most 10 values are
#' labels.
#'
#' @section Lags:
#' A positive `lag` pairs each response with the variable, and any condition,
#' that much earlier. Time that a lag moves past an end of the samples, or into
#' a gap between them, is left out. `p_adjusted` corrects over all units and
#' lags together.
#'
#' @section Tracking:
#' Samples may be irregular. Each stands for the time up to half way to its
#' neighbours. Time in a gap, or that belongs to a missing sample, is left out
#' with its spikes, and is never taken as silence; so is the end of a stretch
#' that does not fill a window. To leave out rest, set the variable to `NA`
#' there and pass `na.rm = TRUE`.
#'
#' A unit is taken as recorded throughout, unless `spikes` comes from
#' [read_spike_times()] and its file says when the unit was observed.
#'
#' @section Traces:
#' If `spikes` has a column `value`, its rows are samples of a signal, such as a
#' cell's fluorescence. A window's response is then the mean of its samples. One
#' with no sample, or a missing one, is left out. The "rates" of the result and
#' of its curves are mean values, in the trace's own unit. Skaggs's measures
#' need spikes, and are `NA`. The test takes ranks in place of root counts, so
#' neither it nor the information depends on the trace's scale or offset.
#'
#' @section The test:
#' Each shift moves the counts round the tracked time by a random amount, the
#' same for all units, which keeps their bursts and slow changes. The statistic
#' is the spread of the mean root count over cells of the variable, on the one
#' of several grids where it stands out most. What a condition predicts is taken
#' out first. A shift joins the session's ends, which would hide a trend. So
#' unless `independent`, changes in rate that take a third of the session or
#' more to come round are taken out too, and a long stop is one visit.
#'
#' The test has no power if the movement repeats like clockwork, because a
#' shifted train is then tuned too. The Bayes factor still sees it, and no
#' p-value is above 1 over that.
#'
#' @section Limits:
#' The variable has one or two dimensions, and a condition up to two and 100
#' labels. There may be 20 to 2 million windows, 100,000 shifts, 1,000 lags, and
#' 10,000 units times lags.
#'
#' The model resolves up to 70 cycles along one variable, or 14 along each of
#' two. Finer detail is smoothed, and the information then reads low. So does
#' that of a field which was crossed only once or twice, because a passing rise
#' in rate would look the same. In a session of a few minutes, the detail of a
#' strong field can itself pass for drift, which lowers `log_bf`.
#'
#' Units run on `threads`, and go to your `future::plan()` as in [bbmi_scan()].
#'
#' @param spikes A data frame with a row for each spike: its `unit`, and its
#'   `time` in seconds. Levels of `unit` with no spike are silent units. For
#'   a trace, a row for each sample, with its `value` too.
#' @param samples A data frame of `time`, on the same clock, and the tracked
#'   variables.
#' @param variable A one-sided formula, such as `~ continuous(x, y)`,
#'   `~ circular(heading, period = 360)` or `~ position | speed`. See
#'   [continuous()].
#' @param width Number: the windows' length in seconds. By default it is 0.04,
#'   or shorter if the variable would often cross 1/24 of its range in that
#'   time, as the phase of a rhythm does. The default is never under the usual
#'   interval between the samples of the tracking or of a trace.
#' @param shifts Whole number of circular shifts, or 0 for no test.
#' @param max_gap Number: tracked samples more than this many seconds apart have
#'   a gap between them. By default 0.25, or 3 usual intervals if longer.
#' @param independent Flag: take the rate as steady apart from its tuning, and
#'   skip the allowance for drift and for long stops?
#' @param level Number between 0 and 1: the probability of the intervals.
#' @param base Number: the base of the logarithm for `estimate`, its `sd` and
#'   its interval. Skaggs's measures are always in bits.
#' @param na.rm Flag: leave out the time of samples whose variable or
#'   condition is missing?
#' @param lag Numeric vector: the seconds by which responses follow the
#'   variable.
#' @inheritParams bbmi_scan
#' @return A data frame of class `mi_tuning`, with a row for each `unit` and
#' `lag`:
#' * `estimate`, `sd`, `conf_low`, `conf_high`: the information in a window.
#' * `bits_per_second` and `bits_per_spike`, which has an sd and an interval of
#'   its own. A silent unit has no bits per spike.
#' * `log_bf`: the log Bayes factor for tuning.
#' * `p_value`, and `p_adjusted` for the false discovery rate over rows. They
#'   are `NA` without shifts.
#' * `mean_rate` and `peak_rate`, in spikes per second.
#' * `seconds` and `n_spikes`: the time and spikes used. `n_left_out` counts the
#'   unit's other spikes.
#' * `n`, the windows used, and `n_effective`: those divided by
#'   the design effect of drift.
#' * `lag`, in seconds.
#'
#' A unit observed in fewer than 20 windows has no estimates.
#' @seealso [tuning_curves()] for the curves, plots and summaries.
#'   [read_spike_times()] and [read_nwb_series()] read `spikes` and `samples`.
#' @references Skaggs, W. E., McNaughton, B. L., Gothard, K. M. and Markus,
#'   E. J. (1993). An information-theoretic approach to deciphering the
#'   hippocampal code. *Advances in Neural Information Processing Systems*, 5,
#'   1030-1037.
#' @examples
#' set.seed(1)
#' samples <- data.frame(time = seq(0, 120, by = 0.02))
#' phase <- cumsum(rnorm(nrow(samples), 0.01, 0.04))
#' samples$position <- 100 * acos(cos(phase)) / pi
#' rate <- 0.5 + 15 * exp(-(samples$position - 60)^2 / 128)
#' spikes <- rbind(
#'   data.frame(unit = "place", time = samples$time[runif(rate) < rate * 0.02]),
#'   data.frame(unit = "other", time = runif(400, 0, 120))
#' )
#' tuning <- mi_tuning(spikes, samples, ~ continuous(position), shifts = 999)
#' tuning
#' plot(tuning)
#' head(tuning_curves(tuning, "place"))
#'
#' samples$speed <- abs(c(0, diff(samples$position))) / 0.02
#' mi_tuning(spikes, samples, ~ position | speed, lag = c(0, 0.5))
#' @export
mi_tuning <- function(spikes, samples, variable, width = NULL, shifts = 0,
                      max_gap = NULL, independent = FALSE, level = 0.95,
                      base = 2, na.rm = FALSE, # nolint: object_name_linter.
                      threads = getOption("infobound.threads", 2), lag = 0) {
  call <- environment()
  check_given(spikes)
  check_given(samples)
  check_given(variable)
  about <- list(
    shifts = check_count(shifts, min = 0, max = 1e5),
    independent = check_flag(independent),
    level = check_number(level, 0, 1, open = TRUE), base = check_base(base),
    lags = check_tuning_lags(lag, call)
  )
  threads <- check_threads(threads)
  about$trace <- is.data.frame(spikes) && "value" %in% fold_name(names(spikes))
  frames <- if (about$trace) frame_interval(spikes, call) else 0
  track <- read_tracking(samples, variable, width, max_gap, na.rm, frames, call)
  trains <- tracked_trains(spikes, track, about, call)
  places <- curve_places(track$measures, track$periods)

  # One set of shifts keeps the correlation of units recorded together.
  shares <- if (about$shifts > 0) stats::runif(about$shifts) else numeric()
  batches <- tuning_batches(trains, track$about$n_windows, call)
  jobs <- expand.grid(batch = seq_along(batches), lag = about$lags)
  fits <- run_jobs(
    Map(function(batch, lag) {
      list(trains = trains[batches[[batch]]], lag = lag)
    }, jobs$batch, jobs$lag),
    fit_tuning_batch,
    track = track[c("spans", "windows", "filmed", "columns", "column_periods")],
    places = places, shares = shares, about = about,
    label = "Fitting tuning curves", threads = threads, call = call
  )
  by_unit <- order(rep(unlist(batches), length(about$lags)))
  fits <- unlist(fits, recursive = FALSE)[by_unit]
  new_tuning(fits, names(trains), places, c(track$about, about))
}

#' Check the lags, and put them in order
#'
#' @inheritParams mi_tuning
#' @param call Environment of the user's call.
#' @noRd
check_tuning_lags <- function(lag, call) {
  is_fine <- is_plain_number(lag) && length(lag) %in% 1:1000 &&
    all(is.finite(lag)) && !anyDuplicated(lag)
  if (!is_fine) {
    abort_argument(lag, "1 to 1,000 different numbers of seconds", "lag", call)
  }
  sort(as.double(lag))
}

#' Split the units into batches that were observed at the same times
#'
#' A batch shares one grid, which is laid over the windows that it has.
#'
#' @param trains List from `tracked_trains()`.
#' @param n_windows Whole number.
#' @inheritParams check_tuning_lags
#' @noRd
tuning_batches <- function(trains, n_windows, call) {
  times <- vapply(trains, \(train) rlang::hash(train$observed), "")
  alike <- unname(split(seq_along(trains), match(times, times)))
  unlist(lapply(alike, function(units) {
    lapply(batch_jobs(rep(n_windows, length(units)), 8e6, call), \(k) units[k])
  }), recursive = FALSE)
}

#' Count and fit some units at one lag
#'
#' @param job List of `trains` from `tracked_trains()` that were observed at
#'   the same times, and their `lag`.
#' @param track List from `read_tracking()`.
#' @param places List from `curve_places()`.
#' @param shares Numeric vector: the shifts, as shares of the tracked time.
#' @param about List of settings.
#' @param control List from `run_core()`.
#' @noRd
fit_tuning_batch <- function(job, track, places, shares, about, control) {
  kept <- which(lagged_windows(track, job$lag, job$trains[[1]]$observed))
  place <- places$of_window[kept]
  counted <- lapply(unname(job$trains), tracked_responses, track, job$lag, kept)
  fits <- lapply(counted, function(own) {
    c(own[c("n_spikes", "n_left_out")], list(
      mean = mean(own$responses, na.rm = TRUE),
      visits = tabulate(place[!is.na(own$responses)], nrow(places$table))
    ))
  })
  enough <- vapply(fits, \(fit) sum(fit$visits) >= min_tuning_windows, NA)
  if (!any(enough)) {
    return(fits)
  }
  sample <- tracked_sample(track, kept, place, about)
  fits[enough] <- Map(c, fits[enough], cpp_tuning(
    sample, nrow(places$table), lapply(counted[enough], `[[`, "responses"),
    shares, !about$trace, about$level, control
  ))
  fits
}

#' Build the result
#'
#' @param fits List from `fit_tuning_batch()`, by unit and then lag.
#' @param units Character vector.
#' @inheritParams fit_tuning_batch
#' @noRd
new_tuning <- function(fits, units, places, about) {
  field <- function(name) {
    values <- vapply(fits, function(fit) as.double(fit[[name]] %||% NA), 0)
    replace(values, is.na(values), NA)
  }
  per <- if (about$trace) 1 else about$width
  curves <- lapply(fits, unit_curve, about$width, per)
  units <- rep(units, each = length(about$lags))
  n <- vapply(fits, function(fit) sum(fit$visits), 0L)
  seconds <- about$width * n
  p <- within_bayes_factor(field("p_value"), field("log_bf"))
  rate <- field("mean") / per
  per_spike <- from_nats(field("per_spike"), 2)
  per_spike_sd <- from_nats(field("per_spike_sd"), 2)
  rows <- data.frame(
    unit = units,
    estimate = from_nats(field("estimate"), about$base),
    sd = from_nats(field("sd"), about$base),
    conf_low = from_nats(field("conf_low"), about$base),
    conf_high = from_nats(field("conf_high"), about$base),
    bits_per_second = ifelse(rate > 0, per_spike * rate, 0 * field("sd")),
    bits_per_spike = per_spike,
    bits_per_spike_sd = per_spike_sd,
    log_bf = field("log_bf"), p_value = p,
    p_adjusted = stats::p.adjust(p, "BH"), mean_rate = rate,
    peak_rate = vapply(curves, \(curve) curve$rate[peak_place(curve)], 0),
    seconds = seconds, n_spikes = field("n_spikes"),
    n_left_out = field("n_left_out"), n_effective = field("n_effective"), n,
    interval_columns(
      per_spike, per_spike_sd, about$level,
      least = 0, prefix = "bits_per_spike_"
    ),
    lag = about$lags
  )
  if (about$trace) rows[c("bits_per_second", "n_spikes")] <- NA_real_
  about[c("places", "edges", "gaps", "curves")] <- list(
    places$table, places$edges, places$gaps, stats::setNames(curves, units)
  )
  new_table(rows, "mi_tuning", about, c("unit", "lag"))
}

#' @export
upgrade_format.mi_tuning <- function(x) { # nolint: object_name_linter.
  table <- NextMethod()
  about <- attr(table, "about")
  about$lags <- 0
  rows <- plain_table(table)
  rows$lag <- rep(0, nrow(rows))
  upgraded <- new_table(rows, "mi_tuning", about, c("unit", "lag"))
  attr(upgraded, "layout")$columns <- union(
    attr(table, "layout")$columns, c("n", "lag")
  )
  upgraded
}
