#' When does a response start?
#'
#' Does a unit respond to the stimulus, and if so, when does it begin?
#' `bb_latency()` takes a firing rate from [bb_psth()], and finds the time at
#' which that rate first departs from its baseline. It averages exactly over all
#' ways to cut the rate into bins.
#'
#' `p_response` is the probability that a response starts within `window`. If
#' that is above 0.4, a response is reported, and `estimate` is its latency in
#' seconds, with a credible interval. Otherwise the latency is `NA`. Rises and
#' falls are looked for separately, so choose one with `direction`.
#'
#' @section What counts as a response:
#' The *baseline* is the rate just before `window`. A change of rate is either a
#' *departure* to a new rate, or a *return* to the baseline's rate. Only a
#' departure can start a response.
#'
#' An excitatory response starts at the first departure whose rate is above a
#' threshold, provided that the baseline is not above it already. An inhibitory
#' response starts at the first departure below a threshold, in the same way.
#' Each time in `window` gets the probability that a response starts there, and
#' these sum to `p_response`.
#'
#' The baseline is short by default, so that a response to an earlier event,
#' such as fixation, does not hide the response to the stimulus. Earlier spikes
#' still sharpen the estimate of the baseline's rate.
#'
#' @section The threshold:
#' By default, the threshold is the rate that was most probably crossed. A
#' strong response crosses a whole range of thresholds almost certainly. So of
#' those whose probability is within 0.5% of the best, the one nearest the
#' baseline is used. The latency then marks the first clear change, rather than
#' the largest. The threshold and the baseline's rate come from 4,000 random
#' draws of the rate from its posterior without returns, which are the same
#' every time.
#'
#' The latency of a gradual rise depends on the threshold, and is later with
#' fewer trials. To compare groups at the same rate, give `threshold` yourself.
#'
#' @section The prior:
#' The first change after the baseline is a departure, whose rate is drawn from
#' the prior of [prior_rate()]. A departure is as likely to end in another
#' departure as in a return. A rate that changes more than once and ends away
#' from the baseline gets only 0.15 of the weight that it would otherwise have.
#' So the recovery from a dip counts as excitation only if it clearly overshoots
#' the baseline.
#'
#' An inhibitory response has two thirds of the prior odds of an excitatory one,
#' because chance gaps between spikes look more like responses than chance
#' clusters do.
#'
#' A [prior_rate()] with both shapes has no returns, and treats the two
#' directions alike. With a `baseline` that reaches back to the start of the
#' rate, it gives the definition of Endres and Oram (2010).
#'
#' @section False alarms:
#' The default prior gives a response much less than even odds beforehand, so a
#' probability of 0.4 is already good evidence. That criterion was set by
#' simulation: about 2% of units with a constant rate pass it, in each
#' direction. It is not corrected for testing many units or groups, and it is
#' not calibrated for a [prior_rate()] with both shapes.
#'
#' False alarms are more common in two cases. One is a unit that fires only one
#' or two bursts in all its trials. The other is a response too weak for its
#' start to be clear, whose end can then be taken for a response in the other
#' direction.
#'
#' @param psth A fit from [bb_psth()].
#' @param window Two numbers: the latencies to consider, in seconds. `NULL`
#'   means from the onset, time 0, to the end of the rate; or all of the rate,
#'   if it ends before the onset.
#' @param direction `"excitatory"` for a rise in rate, or `"inhibitory"` for a
#'   fall.
#' @param baseline Number of seconds before `window` in which the rate must not
#'   have crossed the threshold either. The step just before always counts.
#' @param threshold Positive number, in spikes/s, or `NULL` to choose it.
#' @param level Number between 0 and 1: the probability of the interval.
#' @inheritParams bb_psth
#' @return A list of class `bb_latency`, with [methods][bb_latency-methods] and
#'   the fields below. If the rate has groups, the vectors are named by them,
#'   `conf_int` has a row for each, and the data frames start with `group`.
#' * `estimate`, `sd`, `conf_int`: the posterior median of the latency, its
#'   standard deviation and an equal-tailed interval, in seconds, given that
#'   there is a response. They are `NA` if none is reported.
#' * `p_response`: the probability of a response in the window.
#' * `responds`: is that above 0.4?
#' * `threshold`: in spikes/s.
#' * `baseline_rate`, `baseline_sd`: the mean rate of these trials over the
#'   baseline, and its standard deviation, in spikes/s.
#' * `posterior`: a data frame with the `probability` of a response that starts
#'   at each `time`. It sums to `p_response`.
#' * `psth`, `window`, `direction`, `baseline`, `level`: the rate and the
#'   settings.
#' @references Endres D, Oram M (2010). Feature extraction from spike trains
#'   with Bayesian binning: 'latency is where the signal starts'. *Journal of
#'   Computational Neuroscience* 29, 149-169.
#' @examples
#' guitar <- subset(it_cortex, stimulus == "guitar")
#' rate <- bb_psth(guitar, "bp1001spk_04A", window = c(-0.2, 0.5), step = 0.002)
#' latency <- bb_latency(rate)
#' latency
#' plot(latency)
#' @export
bb_latency <- function(psth, window = NULL,
                       direction = c("excitatory", "inhibitory"),
                       baseline = 0.1, threshold = NULL, level = 0.95,
                       threads = getOption("infobound.threads", 2)) {
  psth <- check_psth(psth)
  window <- latency_window(psth, window, environment())
  direction <- check_choice(direction)
  baseline <- check_number(baseline, 0)
  threshold <- check_number(threshold, 0, 1e12, open = TRUE, null_ok = TRUE)
  level <- check_number(level, 0, 1, open = TRUE)
  times <- lapply(unstack_groups(psth$boundaries), `[[`, "time")
  edges <- latency_edges(times, window, environment())
  problems <- Map(
    function(steps, gain, dispersion, times, edges) {
      before <- sum(to_ns(times) <= to_ns(window[1] - baseline))
      # A broader prior would favour falls to silence, and a sharper one
      # departures that cannot be told from none.
      c(
        rate_problem(steps, dispersion, psth, 1, share = 1 / 16), gain,
        baseline = min(before, edges - 1), first = min(edges), last = max(edges)
      )
    },
    unstack_groups(psth$rate), unstack_groups(psth$gain),
    psth$groups$dispersion, times, edges
  )
  cores <- run_core(function(control) {
    per_step <- (threshold %||% NA_real_) * psth$step
    cpp_latency(problems, direction == "excitatory", per_step, control)
  }, "Finding the latency", threads)

  tables <- stack_groups(Map(function(times, edges, core) {
    posterior <- list2DF(list(
      time = times[edges], probability = core$probability
    ))
    list(posterior = posterior, groups = latency_summary(posterior, level))
  }, times, edges, cores))
  groups <- tables$groups
  rates <- c("threshold", "baseline_rate", "baseline_sd")
  groups[rates] <- lapply(rates, function(name) {
    vapply(cores, `[[`, 0, name) / psth$step
  })
  groups$threshold <- threshold %||% groups$threshold
  fields <- lapply(groups, stats::setNames, names(times))
  conf_int <- cbind(lower = fields$lower, upper = fields$upper)
  structure(c(
    fields[c("estimate", "sd")],
    list(conf_int = if (is.null(psth$by)) as.vector(conf_int) else conf_int),
    fields[c("p_response", "responds", rates)],
    list(
      posterior = tables$posterior, psth = psth, window = window,
      direction = direction, baseline = baseline, level = level,
      format_version = current_format
    )
  ), class = "bb_latency")
}

#' @export
upgrade_format.bb_latency <- function(x) { # nolint: object_name_linter.
  if (stored_format(x) == 1) {
    x$baseline_rate <- x$baseline_sd <- x$threshold * NA
  }
  x$psth <- migrate(x$psth)
  x
}

#' The probability above which a response is reported
#'
#' bench/psth.R measures its false alarms and its power.
#' @noRd
response_criterion <- 0.4

#' Check a fitted rate, whose counts go back to the core, and migrate it
#'
#' @param psth Any object.
#' @param call Environment of the user's call.
#' @noRd
check_psth <- function(psth, call = caller_env()) {
  check_class(psth, "bb_psth", "a fit from bb_psth()", call = call)
  has_tables <- function(names) {
    is.list(psth) && all(vapply(psth[names], is.data.frame, NA))
  }
  tables <- c("rate", "boundaries", "groups")
  if (has_tables(tables)) psth <- migrate(psth, call)
  rows <- function(table) vapply(unstack_groups(table), nrow, 0L)
  intact <- has_tables(c(tables, "gain")) && all(
    identical(rows(psth$rate), rows(psth$boundaries) + rows(psth$groups)),
    identical(rows(psth$rate), rows(psth$gain)),
    is_numbers_within(psth$rate[["spikes"]], 0, 1e12),
    is_numbers_within(psth$rate[["n"]], 1, 1e12),
    is_numbers_within(psth$gain[["gain"]], 1e-12, 1e12)
  )
  if (!intact) {
    abort_infobound(c(
      "The tables in {.arg psth} are not as {.fn bb_psth} left them.",
      i = "Choose times with {.arg window}, not by editing them."
    ), call = call)
  }
  psth
}

#' The window of latencies, in seconds
#'
#' @param call Environment of the user's call.
#' @inheritParams bb_latency
#' @noRd
latency_window <- function(psth, window, call) {
  span <- psth$window
  if (is.null(window)) {
    return(c(if (span[2] > 0) max(span[1], 0) else span[1], span[2]))
  }
  window <- check_interval(window, call = call)
  ends <- to_ns(span + c(0, psth$remainder))
  if (to_ns(window[1]) < ends[1] || to_ns(window[2]) > ends[2]) {
    abort_infobound(c(
      "{.arg window} is {format_interval(window[1], window[2])}, which reaches
       outside the rate's, {format_interval(span[1], span[2])}.",
      i = "Windows are in seconds."
    ), call = call)
  }
  window
}

#' The edges between steps that lie in the window, for each group
#'
#' @param times List of numeric vectors: the times of each group's edges.
#' @param window Two numbers, in seconds.
#' @param call Environment of the user's call.
#' @noRd
latency_edges <- function(times, window, call) {
  edges <- lapply(times, function(time) {
    which(findInterval(to_ns(time), to_ns(window)) == 1)
  })
  if (any(lengths(edges) == 0)) {
    group <- first_few(names(times)[lengths(edges) == 0])
    abort_infobound(c(
      "No step but the first starts in {format_interval(window[1], window[2])},
       so no latency can lie there.",
      i = if (length(group) > 0) "That is so for {.val {group}}.",
      i = "Use a longer {.arg window}, or a shorter {.arg step} in
           {.fn bb_psth}."
    ), call = call)
  }
  edges
}

#' Summarise one posterior of the latency, as a data frame of one row
#'
#' @param posterior Data frame of `time` and `probability`.
#' @inheritParams bb_latency
#' @noRd
latency_summary <- function(posterior, level) {
  total <- sum(posterior$probability)
  responds <- total > response_criterion
  time <- posterior$time
  given <- posterior$probability / total
  quantile <- function(p) time[min(sum(cumsum(given) < p) + 1, length(time))]
  latency <- list(
    estimate = quantile(0.5),
    sd = sqrt(sum(given * (time - sum(given * time))^2)),
    lower = quantile((1 - level) / 2), upper = quantile((1 + level) / 2)
  )
  if (!responds) latency[] <- NA_real_
  list2DF(c(latency, list(p_response = min(total, 1), responds = responds)))
}
