#' The information that the response carries about each stimulus
#'
#' Which stimuli does the response tell most about? [bbmi()] gives one amount
#' for all the stimuli together, and `specific_information()` divides it among
#' them. A stimulus has a high value if its responses stand out from the
#' responses to all stimuli, whether they are higher, lower or differently
#' spread. It has 0 if they look just like the rest.
#'
#' @details
#' The specific information of a stimulus is the Kullback-Leibler divergence of
#' its responses from the responses to all stimuli. It is never negative, and
#' its average over the trials is the mutual information. If the fit has a
#' condition, the value is found within each level of the condition, and then
#' averaged over that stimulus's trials.
#'
#' Under the default prior, the values come from the same average over shapes as
#' the fit's estimate. No value for a label is allowed above its surprise, which
#' is minus the log of its share of the trials, since that is the most that a
#' response could tell about it.
#'
#' The intervals come from random draws from the posterior, and under the
#' Dirichlet prior so do the estimates. The draws are the same every time, and
#' do not use or change R's random numbers.
#'
#' @section A measured stimulus:
#' A stimulus that is a measured quantity is cut into at most 36 bins with about
#' equal numbers of trials, and the results are for those bins.
#'
#' @param fit A fit from [bbmi()].
#' @param level Number between 0 and 1: the probability in the intervals.
#' @param draws Whole number of posterior draws; draws times stimuli, summed
#'   over any conditions, may be at most 50 million.
#' @inheritParams bbmi
#' @return A data frame with `stimulus`, `n` (its trials), and `estimate`, `sd`,
#'   `conf_low` and `conf_high` in the fit's unit. For a measured stimulus,
#'   `stimulus` is a bin's mean, and `stimulus2` that of any second dimension.
#' @examples
#' fit <- bbmi(count ~ stimulus, subset(it_counts, unit == "bp1001spk_04A"))
#' specific_information(fit)
#' @export
specific_information <- function(fit, level = fit$level, draws = 4000,
                                 threads = getOption("infobound.threads", 2)) {
  check_class(fit, "bbmi", "a fit from bbmi()")
  level <- check_number(level, 0, 1, open = TRUE)
  fit <- refittable(fit)
  cells <- stimulus_cells(fit)
  count <- fit$counts$count
  stratum <- stratum_codes(fit$counts)
  pair <- row_codes(list(stratum, cells$of_row))
  draws <- check_count(draws, 100, min(max_draws, 5e7 %/% max(pair)))

  core <- run_estimator(fit, threads, draws, labels = cells$of_row)
  trials <- sum_by(count, cells$of_row)
  ceiling <- Inf
  if (!is.na(core$log_bf) && is.factor(fit$counts$stimulus)) {
    surprise <- log(sum_by(count, stratum)[stratum] / sum_by(count, pair)[pair])
    ceiling <- sum_by(count * surprise, cells$of_row) / trials
  }
  ends <- apply(matrix(core$specific_draws, ncol = draws), 1, function(drawn) {
    mixture_interval(drawn_posterior(drawn), chance_of_none(core), level)
  })
  amount <- function(nats) from_nats(pmin(nats, ceiling), fit$base)
  data.frame(
    cells$values,
    n = trials, estimate = amount(core$specific$mean),
    sd = from_nats(sqrt(core$specific$variance), fit$base),
    conf_low = amount(ends[1, ]), conf_high = amount(ends[2, ])
  )
}

#' The names of the columns of a fit's counts that hold the stimulus
#'
#' @param fit A `bbmi` fit.
#' @noRd
stimulus_columns <- function(fit) {
  grep("^stimulus", names(fit$counts), value = TRUE)
}

#' A fit's stimuli: its labels, or cells of a measured stimulus
#'
#' @param fit A `bbmi` fit.
#' @return A list of each count's cell, `of_row`, and the cells' `values`: a
#'   list with a vector for each dimension.
#' @noRd
stimulus_cells <- function(fit) {
  counts <- fit$counts
  if (is.factor(counts$stimulus)) {
    labels <- levels(counts$stimulus)
    return(list(
      of_row = as.integer(counts$stimulus),
      values = list(stimulus = factor(labels, labels))
    ))
  }
  measures <- counts[stimulus_columns(fit)]
  cell <- measure_cells(measures, min(max(fit$n / 12, 4), 36), counts$count)
  trials <- sum_by(counts$count, cell)
  list(of_row = cell, values = lapply(measures, function(values) {
    as.vector(rowsum(counts$count * values, cell)) / trials
  }))
}
