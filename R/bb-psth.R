#' A firing rate over time, with no bin width to choose
#'
#' How does a unit's firing rate change over the trial? A peri-stimulus time
#' histogram answers with one bin width, which you must choose. `bb_psth()`
#' instead averages over every number of bins and every place for their
#' boundaries, each weighted by how well it explains the spikes. The rate is
#' constant within each bin. So the estimate is sharp where the rate jumps, and
#' smooth where it does not.
#'
#' The result gives the rate at each time in spikes/s, with its standard
#' deviation, and the probability that the rate changes at that time. `plot()`
#' draws both, and `summary()` lists the likely changes.
#'
#' @section Steps, trials and spikes:
#' The window is cut into short steps of time, and a bin is a run of steps. Only
#' whole steps are used. If the window ends part-way through one, the result's
#' `window` ends before that step, and `print()` says so. If the spike times
#' were stored at a resolution near the size of `step`, make `step` a multiple
#' of that resolution. Otherwise some steps hold more ticks of the clock than
#' others, and the rate shows that pattern.
#'
#' A trial counts in each step that it was recorded through, and in no other, so
#' trials may differ in length. It is an error to give a `window` that holds a
#' step with no trial. If you give no `window`, or if one group of `by` lacks
#' trials for a time, such steps have no row in the result.
#'
#' If no trial has two spikes in one step, the model is that each trial either
#' has a spike in a step or has none (a Bernoulli model). Otherwise the counts
#' in all steps are modelled as Poisson. Either way, every spike counts.
#'
#' @section Bursts:
#' The model takes spikes to be independent, but the spikes of a burst are
#' really one piece of evidence. Counted singly, they would suggest changes of
#' rate that are not there. So the numbers of spikes and of trials are both
#' divided by a factor, `dispersion`. That leaves the rate as it is, and widens
#' its uncertainty.
#'
#' To estimate the dispersion, the window is cut into 4 to 20 blocks of about
#' 0.1 s. Each trial's total count is shared among the blocks in the proportions
#' of the mean response. The dispersion is the variance of the real counts about
#' those shares, divided by the variance that Poisson spikes would have. It is
#' never below 1, and it is 1 for a single trial or a window under 40 ms. When
#' it is above 1, `log_evidence` is that of the likelihood raised to the power
#' `1 / dispersion`.
#'
#' @section Variation among trials:
#' A neuron is often more excitable in some trials than in others. The factor by
#' which a trial's rate differs from the average is called its *gain*. `sd` is
#' the uncertainty of the rate that all such trials would have on average, so it
#' must allow for your trials' gains being high or low by chance. More spikes in
#' each trial would not reduce that error, and only more trials do.
#'
#' Around each step, the variance of the gain is estimated from how much more
#' the trials' smoothed counts differ than `dispersion` explains. Its effect is
#' added to the uncertainty from the bins. This needs at least two trials, and
#' takes the trials to be independent.
#'
#' If the trials also differ in length, the spikes per trial would jump wherever
#' a trial of unusual gain starts or ends. So each trial counts in proportion to
#' its gain, which is estimated from all its spikes and drawn towards 1. The
#' rate is then that of a trial of average gain at all times, even if the longer
#' trials have higher or lower gains.
#'
#' @section Smooth rates:
#' Bins flatten a smooth peak. So the rate is compared with rounded versions of
#' itself, and `sd` grows to cover those that fit the nearby spikes about as
#' well. That leaves sharp steps and flat stretches as they are. A response that
#' is too weak to show its shape is still flattened. So with few trials the top
#' of a smooth peak reads low, often by more than twice its `sd`.
#'
#' @section Limits:
#' There may be up to 20,000 steps. The steps times the bins may be up to 8
#' million, and the steps times the groups up to 10 million. The time grows in
#' proportion to the steps and to the bins, and 20,000 steps take a few seconds.
#' Beyond a few hundred steps, each bin's rate is integrated numerically, to
#' about ten digits.
#'
#' @param x A [spike_trials] object.
#' @param unit String or number: the unit. It may be left out if there is one.
#' @param by String: a label of the trials, each of whose values gets a rate of
#'   its own. `NULL` pools all trials.
#' @param window Two numbers: the start and end, in seconds from the onset.
#'   `NULL` means all that was recorded.
#' @param step Number: the length of a time step, in seconds.
#' @param prior A `bb_prior` from [prior_rate()].
#' @param max_bins Whole number: the most bins to allow. With `NULL` the limit
#'   starts at 32, and doubles for as long as much of the probability lies near
#'   it.
#' @param dispersion Number from 1 to 1e6; see "Bursts". `NULL` estimates it for
#'   each group. If the prior has both shapes, `NULL` means 1 instead, as in the
#'   published model. The allowances for variation among trials and for smooth
#'   rates are made only when the dispersion is estimated.
#' @param threads Whole number of threads. The result does not depend on it.
#' @return A list of class `bb_psth`, with [methods][bb_psth-methods] and the
#'   fields below. With `by`, each data frame starts with a factor, `group`.
#' * `rate`: a data frame with the `time` of each step's centre, the posterior
#'   mean `rate` and its `sd` in spikes/s, and the step's `spikes` in its `n`
#'   trials.
#' * `boundaries`: a data frame with the `probability` that the rate changes at
#'   the `time` where each step but the first starts.
#' * `gain`: a data frame with a row for each of `rate`: the mean `gain` of the
#'   step's trials, over that of all. It is 1 unless they differ in length.
#' * `bins`: a data frame of `bins`, `log_evidence` and `posterior`.
#' * `groups`: a data frame with each group's `n` trials, `spikes`, `mean_rate`,
#'   `dispersion`, likeliest number of `bins`, `p_varies`, the probability of
#'   more than one bin, and `gain_cv`, the coefficient of variation of the
#'   trials' gain, which is `NA` if `dispersion` was given.
#' * `n`: the trials used. `n_partial` of them miss some steps, and a further
#'   `n_dropped` were recorded through none.
#' * `likelihood`: `"bernoulli"` or `"poisson"`.
#' * `origin`, `remainder`: the time from which steps were laid, and the seconds
#'   at the end that made no whole step.
#' * `unit`, `by`, `window`, `step`, `prior`, `max_bins`: the settings.
#' @seealso [bb_latency()] for the time at which a response starts.
#' @inherit prior_rate references
#' @examples
#' fit <- bb_psth(it_cortex, "bp1001spk_01A", window = c(-0.1, 0.5))
#' fit
#' plot(fit)
#'
#' plot(bb_psth(it_cortex, "bp1001spk_04A", by = "stimulus", step = 0.005))
#' @export
bb_psth <- function(x, unit, by = NULL, window = NULL, step = 0.001,
                    prior = prior_rate(), max_bins = NULL, dispersion = NULL,
                    threads = getOption("infobound.threads", 2)) {
  check_spike_trials(x)
  index <- resolve_unit(x, unit)
  by <- resolve_label(x, by, null_ok = TRUE)
  x <- decide_silence(x, by)
  step <- check_number(step, 1e-9, max_spike_seconds)
  prior <- check_prior(prior, "rate")
  max_bins <- check_max_bins(max_bins, prior)
  dispersion <- check_number(dispersion, 1, 1e6, null_ok = TRUE) %||%
    if (!is.null(prior$shape2)) 1
  data <- unit_data(x, index)
  steps <- psth_steps(x, data, window, step, environment())
  groups <- count_psth(data, by, steps, dispersion, environment())

  several <- any(vapply(groups, function(one) one$log_factorials > 0, NA))
  settings <- list(
    likelihood = if (several) "poisson" else "bernoulli", unit = data$unit,
    by = by, window = from_ns(c(min(steps$start), max(steps$end))), step = step,
    prior = prior, max_bins = max_bins
  )
  problems <- lapply(groups, function(one) {
    problem <- rate_problem(one$steps, one$dispersion, settings)
    problem$by_trial <- one$by_trial
    problem
  })
  cores <- run_core(
    function(control) cpp_psth(problems, control), "Averaging over binnings",
    threads
  )
  tables <- Map(psth_tables, groups, cores, list(steps), step)
  n <- sum(vapply(groups, `[[`, 0L, "n"))
  runs <- recorded_steps(data$recorded, steps)
  asked <- window %||% c(min(x$trials$t_start), max(data$trials$t_stop))
  rest <- to_ns(asked[[2]]) - max(steps$end)
  structure(c(stack_groups(tables), settings, list(
    n = n, n_dropped = nrow(data$trials) - n,
    n_partial = n - sum(runs$first == 1 & runs$last == length(steps$start)),
    origin = asked[[1]],
    remainder = if (rest < to_ns(step)) from_ns(rest) else 0,
    capped = any(vapply(cores, function(core) core$bins$capped, NA)),
    format_version = current_format
  )), class = "bb_psth")
}

#' One group's results, as data frames
#'
#' @param group List from `count_psth_group()`.
#' @param core List: the core's result for it.
#' @param steps List from `psth_steps()`.
#' @param step Number of seconds.
#' @noRd
psth_tables <- function(group, core, steps, step) {
  counts <- group$steps
  start <- steps$start[counts$index]
  bins <- bins_table(core$bins)
  shared <- sum(counts$spikes * log(core$gain)) - group$log_factorials
  bins$log_evidence <- bins$log_evidence + shared / group$dispersion
  spikes <- sum(as.double(counts$spikes))
  list(
    rate = list2DF(list(
      time = from_ns((start + steps$end[counts$index]) / 2),
      rate = core$rate$mean / step, sd = sqrt(core$rate$variance) / step,
      spikes = counts$spikes, n = counts$n
    )),
    boundaries = list2DF(list(
      time = from_ns(start[-1]), probability = pmin(core$boundaries, 1)
    )),
    gain = list2DF(list(gain = core$gain)),
    bins = bins,
    groups = list2DF(list(
      n = group$n, spikes = spikes,
      mean_rate = spikes / sum(as.double(counts$n)) / step,
      dispersion = group$dispersion, bins = which.max(bins$posterior),
      p_varies = min(sum(bins$posterior[-1]), 1), gain_cv = core$gain_cv
    ))
  )
}

#' @export
upgrade_format.bb_psth <- function(x) { # nolint: object_name_linter.
  if (stored_format(x) > 1) {
    return(x)
  }
  x$groups$gain_cv <- NA_real_
  x$gain <- x$rate[names(x$rate) == "group"]
  x$gain$gain <- 1
  x
}

#' Join the groups' tables of each kind, under a column `group`
#'
#' @param tables List with a named list of data frames for each group. If it has
#'   no names, there is one group and no column is added.
#' @noRd
stack_groups <- function(tables) {
  if (is.null(names(tables))) {
    return(tables[[1]])
  }
  lapply(rlang::set_names(names(tables[[1]])), function(kind) {
    parts <- unname(lapply(tables, `[[`, kind))
    group <- rep(factor(names(tables), names(tables)), vapply(parts, nrow, 0L))
    list2DF(c(list(group = group), data.table::rbindlist(parts)))
  })
}

#' Split a table from `stack_groups()` into a list, with one for each group
#'
#' @param table Data frame.
#' @noRd
unstack_groups <- function(table) {
  if (is.null(table[["group"]])) list(table) else split(table[-1], table$group)
}
