#' The classical estimators of information
#'
#' What would the methods that papers usually report give on your data?
#' `mi_classic()` estimates the information in a response about a stimulus by up
#' to eight such methods, and gives a row for each. `mi_compare()` adds the
#' estimate of [bbmi()] above them. With many trials the methods should roughly
#' agree. With few they differ, because each treats the bias of a small sample
#' in its own way.
#'
#' Both functions take the same forms of input as [bbmi()], but only one
#' response, and a stimulus that is labels. Numbers are always read as labels
#' here.
#'
#' @section Methods:
#' The information is the entropy of the responses less their entropy within
#' each stimulus. A small sample misses some of the possible responses, so both
#' entropies read low. The second rests on fewer trials and suffers more, which
#' makes the information read high. Most of the methods try to correct that
#' bias.
#'
#' * `"plugin"` takes the observed frequencies as the true probabilities, with
#'   no correction. Its `sd` is the standard error for a large sample, which
#'   ignores the bias.
#' * `"miller_madow"` adds (R - 1) / 2n nats to each entropy, where n is the
#'   number of trials and R the number of distinct responses that were seen.
#' * `"panzeri_treves"` does the same, but R is a Bayesian estimate of how many
#'   responses could occur.
#' * `"quadratic"` finds each entropy from all, half and a quarter of its
#'   trials, rounded down. It fits a parabola in 1 / n through the three values,
#'   and reads off the entropy for infinitely many trials. With 2 or 3 trials it
#'   fits a line.
#' * `"shuffle"` takes the plug-in estimate, and subtracts its mean over all
#'   permutations of the stimuli.
#' * `"nsb"` estimates each entropy by the Bayesian method of Nemenman, Shafee
#'   and Bialek. Its `sd` treats the entropies as independent. They come from
#'   the same trials, so it is usually too large.
#' * `"knn"` is Ross's estimator, which looks at how many of each trial's
#'   nearest responses come from the same stimulus. It uses the distances
#'   between responses, and ignores `bins` and `support`. The levels of an
#'   ordered factor are taken to be 1 apart, and infinite responses to lie far
#'   past the rest. A stimulus with few trials uses fewer neighbours, and one
#'   with a single trial adds nothing.
#' * `"gaussian_copula"` is the method of Ince and others. It replaces the
#'   responses by normally distributed values in the same order, and then uses
#'   the formula for the entropy of a Gaussian, with a correction for bias. It
#'   ignores `bins` and `support`, and a stimulus with a single trial adds
#'   nothing.
#'
#' The same input always gives the same result. Where a method is defined by
#' random shuffles, subsamples or jitter, the average over all their outcomes is
#' computed instead. The Gaussian copula does break ties at random, but in the
#' same way every time, and without R's random numbers.
#'
#' No estimate is clipped, so a corrected one can be negative, or pass the
#' entropy of the stimulus. All eight methods take the trials as independent, so
#' they make no allowance for drift. With `| condition` in the formula, each
#' level of the condition is estimated apart, with the same bins, and the
#' results are weighted by their trials.
#'
#' @section Responses as categories:
#' All the methods but the last two treat each distinct response as a category.
#' If responses seldom repeat, as with measured amplitudes, each would then seem
#' to identify its stimulus, whatever the data. So the responses are put into
#' bins if they are not whole numbers and there are more than half as many
#' distinct ones as trials. The number of bins is then the cube root of the
#' number of trials, and `print()` says so. To keep every response apart, set
#' `bins` to the number of trials.
#'
#' @section Limits:
#' As in [bbmi()], there may be up to 10,000 stimuli and as many conditions, and
#' up to 100 million trials in vectors or 1e12 in a table. There may be up to 1
#' million distinct combinations of response, stimulus and condition.
#'
#' @param method Character vector of the methods to run.
#' @param bins Whole number of bins to put the responses in, or `NULL`. The
#'   bins hold nearly equal counts, and never split tied responses: a tie too
#'   large for one bin fills one, and the other bins share the other trials.
#' @param support Vector of all possible responses, in order, in place of
#'   `bins`. Panzeri-Treves and NSB depend on how many there are. `NULL` means
#'   the whole numbers from the least response to the greatest, the levels of an
#'   ordered factor, or else the distinct responses. `mi_compare()` passes it to
#'   [bbmi()] too.
#' @param neighbours Whole number of neighbours for `"knn"`, up to 100.
#' @param x The response: a numeric or logical vector, or an ordered factor. Or
#'   a formula or a [table()] of counts, as for [bbmi()].
#' @param y Vector or factor with the stimulus of each trial. After a formula,
#'   the data frame.
#' @inheritParams bbmi
#' @return A data frame of class `mi_classic`, with
#'   [methods][mi_classic-methods] and the columns `method`, `estimate` and `sd`
#'   (`NA` if the method has none). Its attribute `base` records the unit.
#'
#'   From `mi_compare()` the first row is `"bbmi"`, and the columns `conf_low`
#'   and `conf_high` hold its credible interval.
#' @references
#' Miller GA (1955). Note on the bias of information estimates. In *Information
#' Theory in Psychology*, 95-100.
#'
#' Panzeri S, Treves A (1996). Analytical estimates of limited sampling biases
#' in different information measures. *Network* 7, 87-107.
#'
#' Strong SP, Koberle R, de Ruyter van Steveninck RR, Bialek W (1998). Entropy
#' and information in neural spike trains. *Physical Review Letters* 80,
#' 197-200.
#'
#' Nemenman I, Shafee F, Bialek W (2002). Entropy and inference, revisited.
#' *Advances in Neural Information Processing Systems* 14.
#'
#' Ross BC (2014). Mutual information between discrete and continuous data sets.
#' *PLoS ONE* 9, e87357.
#'
#' Ince RAA, Giordano BL, Kayser C, Rousselet GA, Gross J, Schyns PG (2017). A
#' statistical framework for neuroimaging data analysis based on mutual
#' information estimated via a Gaussian copula. *Human Brain Mapping* 38,
#' 1541-1573.
#' @examples
#' neuron <- subset(it_counts, unit == "bp1001spk_04A")
#' mi_classic(count ~ stimulus, neuron)
#' mi_classic(neuron$count, neuron$stimulus, "panzeri_treves", bins = 4)
#'
#' compared <- mi_compare(count ~ stimulus | position, neuron)
#' compared
#' plot(compared)
#' @export
mi_classic <- function(x, y,
                       method = c(
                         "plugin", "miller_madow", "panzeri_treves",
                         "quadratic", "shuffle", "nsb", "knn", "gaussian_copula"
                       ),
                       bins = NULL, support = NULL, neighbours = 3, base = 2,
                       na.rm = FALSE, # nolint: object_name_linter.
                       data = NULL) {
  check_given(x)
  settings <- classic_settings(method, bins, support, neighbours, base)
  tally <- tally_trials(
    x, if (!missing(y)) y, data, na.rm, "The classical estimators"
  )
  classic_table(tally, settings)
}

#' @rdname mi_classic
#' @export
mi_compare <- function(x, y,
                       method = c(
                         "plugin", "miller_madow", "panzeri_treves",
                         "quadratic", "shuffle", "nsb", "knn", "gaussian_copula"
                       ),
                       bins = NULL, support = NULL, neighbours = 3, base = 2,
                       na.rm = FALSE, # nolint: object_name_linter.
                       data = NULL, prior = prior_adaptive(), level = 0.95,
                       threads = getOption("infobound.threads", 2),
                       independent = FALSE, time = NULL) {
  check_given(x)
  settings <- classic_settings(method, bins, support, neighbours, base)
  model <- bbmi_settings(prior, NULL, support, level, 4000, base)
  tally <- tally_trials(
    x, if (!missing(y)) y, data, na.rm, "The classical estimators",
    rlang::enquo(time), ignores_drift(model$prior, independent)
  )
  fit <- fit_tally(tally, model, threads)
  classic <- classic_table(tally, settings)
  none <- rep(NA_real_, nrow(classic))
  new_estimates(list(
    method = c("bbmi", classic$method),
    estimate = c(fit$estimate, classic$estimate), sd = c(fit$sd, classic$sd),
    conf_low = c(fit$conf_int[1], none), conf_high = c(fit$conf_int[2], none)
  ), fit$base, c(attr(classic, "design"), level = fit$level), "mi_compare")
}

max_classic_cells <- 1e6

#' Check the settings of the classical estimators, and list them
#'
#' @inheritParams mi_classic
#' @param call Environment of the user's call.
#' @noRd
classic_settings <- function(method, bins, support, neighbours, base,
                             call = caller_env()) {
  if (!is.null(bins) && !is.null(support)) {
    abort_infobound(
      "Give {.arg bins} or {.arg support}, not both: bins are their own
       support.",
      call = call
    )
  }
  methods <- eval(formals(mi_classic)$method)
  list(
    method = check_choice(method, methods, several = TRUE, call = call),
    bins = check_count(bins, min = 2, null_ok = TRUE, call = call),
    support = support,
    neighbours = check_count(neighbours, max = 100, call = call),
    base = check_base(base, call)
  )
}

#' Run the classical estimators on a tally
#'
#' @param tally A tally.
#' @param settings List from `classic_settings()`.
#' @param call Environment of the user's call.
#' @noRd
classic_table <- function(tally, settings, call = caller_env()) {
  counts <- tally$counts
  if (nrow(counts) > max_classic_cells) {
    abort_infobound(c(
      "There are {format_count(nrow(counts))} distinct combinations of response
       and labels, and the limit is {format_count(max_classic_cells)}.",
      i = "Round the responses."
    ), call = call)
  }
  categories <- response_categories(tally, settings, call)
  cells <- classic_cells(counts, categories$category)
  nats <- vapply(settings$method, function(method) {
    switch(method,
      plugin = plug_in_information(cells),
      shuffle = c(plug_in_information(cells)[1] - shuffled_mean(cells), NA),
      knn = c(knn_information(counts, settings$neighbours), NA),
      gaussian_copula = c(copula_information(counts), NA),
      entropy_difference(cells, method, categories$alphabet)
    )
  }, numeric(2), USE.NAMES = FALSE)

  stimuli <- cells$by_stimulus
  design <- list(
    variables = tally$variables, n = cells$n, n_dropped = tally$n_dropped,
    stimuli = nlevels(counts$stimulus), bins = categories$bins,
    categories = max(cells$pooled$seen), fewest_trials = min(stimuli$total),
    ceiling = from_nats(
      cpp_stimulus_entropy(core_sample(counts)), settings$base
    )
  )
  new_estimates(list(
    method = settings$method, estimate = from_nats(nats[1, ], settings$base),
    sd = from_nats(sqrt(nats[2, ]), settings$base)
  ), settings$base, design)
}

#' A table of estimates
#'
#' @param columns Named list of vectors.
#' @param base Number: the base of the logarithm.
#' @param design List that describes the data.
#' @param subclass String or `NULL`.
#' @noRd
new_estimates <- function(columns, base, design, subclass = NULL) {
  structure(
    list2DF(columns),
    base = base, design = design,
    class = c(subclass, "mi_classic", "data.frame")
  )
}
