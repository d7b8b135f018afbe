#' The most that a neuron could carry about these stimuli
#'
#' The information in a response depends on how often each stimulus is shown.
#' The capacity is the greatest information that any frequencies of the same
#' stimuli would give. Its ratio to the information that was measured says how
#' well the experiment's frequencies suit the neuron.
#'
#' Report the capacity, `estimate`, with its interval. `efficiency` is the share
#' of it that the experiment used, and `plot()` shows the best frequencies.
#' Stimuli that give the same responses can stand in for one another, so only
#' the sum of their frequencies means anything. If the evidence of dependence is
#' weak, the frequencies and the efficiency mean little. The capacity is that of
#' the stimuli that were shown, and other stimuli might allow more.
#'
#' @section Method:
#' The *channel* is the probability of each response to each stimulus. The
#' observed shares of the responses are too noisy to serve as the channel, since
#' the best frequencies would favour whichever stimuli differ by chance. So the
#' fit's posterior mean of the channel is used. The iteration of Blahut (1972)
#' and Arimoto (1972) finds the frequencies that give it the most information.
#'
#' Averaging over the posterior blurs the channel, which lowers its information
#' at any frequencies. So the capacity is taken as the fit's own estimate, plus
#' the rise that the best frequencies give in the mean channel. It is never
#' below the fit's estimate.
#'
#' The best frequencies usually favour a few stimuli, so the capacity rests on
#' fewer trials than the fit's estimate does. Its interval is the fit's credible
#' interval, moved to the capacity and stretched by the ratio of their sampling
#' errors. This is an approximation. On simulated neurons it is often wider than
#' it needs to be. For a neuron whose tuning is barely detectable it can end too
#' low, as the fit's own interval can.
#'
#' @inheritSection specific_information A measured stimulus
#' @param fit A fit from [bbmi()], with no condition. Its distinct responses
#'   times its stimuli may be at most 100 million.
#' @param level Number between 0 and 1: the probability in the interval.
#' @inheritParams bbmi
#' @return A list of class `mi_capacity`, with [methods][mi_capacity-methods]
#'   and the fields:
#' * `estimate`, `sd`, `conf_int`: the capacity and its uncertainty, in the
#'   fit's unit. The interval is `NA` if the fit has none.
#' * `information`: the fit's estimate, at the experiment's frequencies.
#' * `efficiency`: `information / estimate`, the share of the capacity that the
#'   experiment used. It is 1 if there is no capacity.
#' * `stimuli`: a data frame with each `stimulus`, its trials `n`, the frequency
#'   that was `used`, and the `optimal` frequency.
#' * `ceiling`: the log of the number of stimuli.
#' * `log_bf`, `n`, `n_dropped`, `level` and `base`.
#' @references Arimoto, S. (1972). An algorithm for computing the capacity of
#'   arbitrary discrete memoryless channels. *IEEE Transactions on Information
#'   Theory* 18(1), 14-20.
#'
#'   Blahut, R. E. (1972). Computation of channel capacity and rate-distortion
#'   functions. *IEEE Transactions on Information Theory* 18(4), 460-473.
#' @seealso [specific_information()], `vignette("im-dimensions")`
#' @export
#' @examples
#' fit <- bbmi(count ~ stimulus, subset(it_counts, unit == "bp1001spk_04A"))
#' capacity <- mi_capacity(fit)
#' summary(capacity)
#' plot(capacity)
mi_capacity <- function(fit, level = fit$level,
                        threads = getOption("infobound.threads", 2)) {
  fit <- migrate(check_class(fit, "bbmi", "a fit from bbmi()"))
  level <- check_number(level, 0, 1, open = TRUE)
  run <- im_run(threads)
  channel <- mean_channel(fit, run)
  stimuli <- channel$stimuli
  usage <- function(maximise) {
    im_core(
      run, cpp_channel_usage, channel$chances, stimuli$used, maximise,
      .label = "Finding the capacity"
    )
  }
  used <- usage(FALSE)
  # With no information, there is nothing but rounding error to climb.
  best <- if (used$information > 1e-12) usage(TRUE) else used
  stimuli$optimal <- best$frequencies

  ceiling <- from_nats(log(nrow(stimuli)), fit$base)
  rise <- from_nats(best$information - used$information, fit$base)
  estimate <- max(min(fit$estimate + rise, ceiling), fit$estimate)
  widening <- 1
  if (rise > 0) {
    errors <- vapply(
      stimuli[c("optimal", "used")], channel_error, 0, channel$chances,
      stimuli$n
    )
    if (all(errors > 0)) widening <- errors[[1]] / errors[[2]]
  }
  structure(list(
    estimate = estimate, sd = widening * fit$sd,
    conf_int = capacity_interval(fit, estimate, widening, level, ceiling),
    information = fit$estimate,
    efficiency = if (estimate > 0) fit$estimate / estimate else 1,
    stimuli = stimuli, ceiling = ceiling, log_bf = fit$log_bf, n = fit$n,
    n_dropped = fit$n_dropped, level = level, base = fit$base,
    format_version = current_format
  ), class = "mi_capacity")
}

#' The sampling error of a channel's information at some frequencies, in nats
#'
#' It is the delta method's. It also serves for the capacity, which to first
#' order is not changed by an error in the best frequencies.
#'
#' @param frequencies,trials Numeric vectors, with a value for each stimulus.
#' @param chances Numeric matrix, responses by stimuli.
#' @noRd
channel_error <- function(frequencies, chances, trials) {
  logs <- log(chances / drop(chances %*% frequencies))
  logs[!is.finite(logs)] <- 0
  variances <- colSums(chances * im_shift(logs, colSums(chances * logs))^2)
  sqrt(sum(frequencies^2 * variances / trials))
}

#' The fit's interval, moved to the capacity and widened with its error
#'
#' @param estimate,ceiling Numbers: those of the capacity.
#' @param widening Number: the ratio of its error to the fit's.
#' @inheritParams mi_capacity
#' @noRd
capacity_interval <- function(fit, estimate, widening, level, ceiling) {
  if (anyNA(fit$conf_int)) {
    return(fit$conf_int)
  }
  own <- as.vector(stats::confint(fit, level = level))
  ends <- estimate + widening * (own - fit$estimate)
  # A channel that may carry nothing may have no capacity.
  pmin(pmax(ends, own), c(if (own[1] > 0) ceiling else 0, max(ceiling, own[2])))
}

#' The posterior mean of P(response | stimulus)
#'
#' @param fit A `bbmi` fit.
#' @param run List from `im_run()`.
#' @return List: the `chances`, responses by stimuli, and a data frame of the
#'   `stimuli`. Responses that say the same are merged.
#' @noRd
mean_channel <- function(fit, run) {
  counts <- fit$counts
  if (any(startsWith(names(counts), "condition"))) {
    abort_infobound(c(
      "{.arg fit} has a condition, and each level has its own capacity.",
      i = "Fit each level of the condition separately, or leave it out."
    ), call = run$call)
  }
  responses <- counts[startsWith(names(counts), "response")]
  response <- row_codes(responses)
  distinct <- lapply(responses, value_by, response)
  cells <- stimulus_cells(fit)
  trials <- sum_by(counts$count, cells$of_row)
  if (as.double(max(response)) * length(trials) > 1e8) {
    abort_infobound(c(
      "{.arg fit} has {format_count(max(response))} distinct responses and
       {format_count(length(trials))} stimuli, and their product may be at most
       100 million.",
      i = "Round the responses or group the stimuli, and fit again."
    ), call = run$call)
  }
  decoded <- predict(
    fit, if (length(distinct) == 1) distinct[[1]] else do.call(cbind, distinct),
    threads = run$threads
  )
  alike <- row_codes(list(drop(decoded %*% sqrt(seq_along(trials)))))
  joint <- rowsum(decoded * sum_by(counts$count, response), alike)
  list(
    chances = unname(im_stretch(joint, 1 / colSums(joint))),
    stimuli = data.frame(cells$values, n = trials, used = trials / sum(trials))
  )
}
