#' Information about a tracked variable: place, head-direction and speed cells
#'
#' Does a unit's firing depend on something that was tracked through the
#' session, such as the animal's position, heading or speed? `mi_tuning()`
#' answers this for recordings that have no trials. It estimates each unit's
#' tuning curve or map, and how much its spikes tell about the variable. You
#' need not choose bins or a smoothing kernel.
#'
#' @section Reading the result:
#' To decide whether a unit is tuned, look at `log_bf`, the natural log of the
#' Bayes factor for tuning (see [infobound-glossary]). A value above 2.3 means
#' that the data favour tuning by more than 10 to 1. If you need a p-value, set
#' `shifts`.
#'
#' The amount of tuning comes in two forms. The tracked time is cut into short
#' windows, and `estimate` is the information that the spike count in one
#' window carries about the variable. It therefore grows with `width`.
#' `bits_per_second` is Skaggs's measure, which does not depend on a window. It
#' is the mean over the tracked time of `rate * log2(rate / mean rate)`.
#' Dividing it by the mean rate gives `bits_per_spike`.
#'
#' Each amount is averaged over all the curves that could have given the spikes,
#' the flat one included. So an untuned unit reads about 0, whereas a histogram
#' would read too high. The standard deviations (sds) are approximate.
#'
#' @section Method:
#' Each window pairs its spike count with the tracked sample at its middle. The
#' distribution of the count follows a smooth curve of the variable, and need
#' not be Poisson. The result is averaged over how detailed and how deep that
#' curve may be. `vignette("methods")` gives the model.
#'
#' A rate that rises for a while, for some other reason, can look like tuning to
#' wherever the animal was at the time. Such a wandering rate is called drift,
#' and the Bayes factor allows for it. Even a steady unit has a smaller `log_bf`
#' as a result, because drift remains a rival explanation of its spikes.
#' Likewise, if the rate differs from one long stop to the next, each stop
#' counts as about one visit to its place. `independent = TRUE` turns off both
#' allowances.
#'
#' @section Conditions:
#' An animal runs fast in some places and rests in others, so a speed cell can
#' look like a place cell. The formula `~ position | speed` asks what the spikes
#' tell about position once speed is known. Here speed is the condition, and
#' `estimate`, `log_bf` and the test all describe what it leaves unexplained.
#'
#' A condition that is measured, such as speed, is taken to scale the curve
#' without moving it. The reported curve shows what the unit would do if the
#' animal had the same mix of speeds at every place, and Skaggs's measures come
#' from that curve. So a place cell keeps its bits per spike, although its
#' `estimate` loses whatever speed already tells about place. Smooth a noisy
#' condition first, because its noise hides part of its effect.
#'
#' A condition can also be a label, such as the direction of running. Each label
#' then has a curve of its own, and the reported information and curve are means
#' over the labels. Factors, text, logical values, and numbers with at most 10
#' different values are read as labels.
#'
#' @section Lags:
#' A positive `lag` pairs each response with the variable, and any condition, as
#' they were that many seconds earlier. Time is left out if a lag moves it past
#' an end of the samples, or into a gap between them. `p_adjusted` corrects for
#' all the units and lags together.
#'
#' @section Tracking:
#' The samples need not be evenly spaced. Each stands for the time that reaches
#' half way to its neighbours. Time that lies in a gap, or belongs to a missing
#' sample, is left out along with its spikes, and never counts as silence. The
#' end of a stretch is left out too if it does not fill a window. To leave out
#' periods of rest, set the variable to `NA` there and pass `na.rm = TRUE`.
#'
#' A unit is taken to have been recorded throughout. The exception is when
#' `spikes` comes from [read_spike_times()] and the file says when the unit was
#' observed. The unit is then fitted to that time alone.
#'
#' @section Traces:
#' If `spikes` has a column `value`, its rows are read as samples of a signal,
#' such as a neuron's fluorescence. The response in a window is then the mean of
#' its samples. A window is left out if it has no sample, or a missing one. The
#' "rates" in the result and its curves are mean values, on the trace's own
#' scale. Skaggs's measures need spikes, so they are `NA`. The information and
#' the test use only the ranks of the values, so they do not depend on the
#' trace's scale or offset.
#'
#' @section The test:
#' Each shift slides the counts along the tracked time by a random amount, and
#' wraps the end round to the start. That breaks their tie to the variable but
#' keeps their bursts and slow changes. All units get the same shifts. The test
#' cuts the variable into bins, and measures how much the mean square root of
#' the count differs between them. It tries several sizes of bin, and uses the
#' one at which that difference stands out most. Whatever a condition predicts
#' is subtracted first.
#'
#' Wrapping joins the two ends of the session, so a trend in the rate would make
#' the real counts stand out from the shifted ones. Unless `independent` is
#' `TRUE`, the test therefore removes changes in rate whose period is a third of
#' the session or more. It also counts a long stop as one visit.
#'
#' If the movement repeats like clockwork, shifted counts are tuned too, and the
#' shifts can show nothing. The Bayes factor still sees the tuning, and a
#' p-value is never reported as more than 1 over the Bayes factor.
#'
#' @section Limits:
#' The variable has one or two dimensions. A condition has up to two measured
#' dimensions and up to 100 labels. There may be from 20 to 2 million windows,
#' and up to 100,000 shifts and 1,000 lags. The number of units times the number
#' of lags is at most 10,000.
#'
#' The model resolves up to 70 cycles along one variable, or 14 along each of
#' two. Finer detail is smoothed away, and the information then reads too low.
#' It also reads too low for a field that the animal crossed only once or twice,
#' because a passing rise in rate would look the same. A few minutes in an arena
#' are too short for small fields, and for a slow trace such as calcium. In so
#' short a time a place may be visited only once, so an untuned trace that
#' bleaches can read as tuned. Remove such a trend first.
#'
#' Units are fitted on several `threads`, and follow your `future::plan()` as in
#' [bbmi_scan()].
#'
#' @param spikes A data frame with a row for each spike: its `unit`, and its
#'   `time` in seconds. Levels of `unit` with no spike are silent units. For
#'   a trace, a row for each sample, with its `value` too.
#' @param samples A data frame of `time`, on the same clock, and the tracked
#'   variables.
#' @param variable A one-sided formula, such as `~ continuous(x, y)`,
#'   `~ circular(heading, period = 360)` or `~ position | speed`. See
#'   [continuous()].
#' @param width Number: the length of a window, in seconds. The default is 0.04,
#'   or less if the variable would often cross 1/24 of its range in that time,
#'   as the phase of a rhythm does. The default is never less than the usual
#'   interval between the samples of the tracking or of a trace.
#' @param shifts Whole number of shifts for the test, or 0 for no test.
#' @param max_gap Number: tracked samples that are more than this many seconds
#'   apart have a gap between them. The default is 0.25, or three times the
#'   usual interval if that is longer.
#' @param independent Flag: assume that the rate is steady apart from its
#'   tuning, and make no allowance for drift or for long stops?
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
#' * `estimate`: the information in one window, with its `sd` and the ends of
#'   its credible interval, `conf_low` and `conf_high`.
#' * `bits_per_second` and `bits_per_spike`: Skaggs's measures. The second has
#'   an sd and an interval of its own, and is `NA` for a silent unit.
#' * `log_bf`: the log Bayes factor for tuning.
#' * `p_value`, and `p_adjusted`, which controls the false discovery rate over
#'   the rows. Both are `NA` without shifts.
#' * `mean_rate` and `peak_rate`, in spikes per second.
#' * `seconds` and `n_spikes`: the time and the spikes that were used.
#'   `n_left_out` counts the unit's other spikes.
#' * `n`: the number of windows used. `n_effective` is how many independent
#'   windows they are worth, given the drift that the unit seems to have.
#' * `lag`, in seconds.
#'
#' A unit that was observed in fewer than 20 windows has no estimates.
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
