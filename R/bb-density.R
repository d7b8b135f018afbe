#' Infer a distribution by averaging over all binnings
#'
#' What is the distribution of a variable, such as a spike count, and how sure
#' can you be of it? A histogram answers with one choice of bins. `bb_density()`
#' instead averages over every number of bins and every place for their
#' boundaries, each weighted by how well it explains the data. This is the
#' one-variable model of Endres and Foldiak (2005), and the average is exact.
#'
#' The result gives the probability of each value with its uncertainty, the
#' entropy of the distribution, and the probability that there is a boundary
#' between each pair of neighbouring values. `plot()` draws the distribution.
#'
#' @section The number of bins:
#' The *support* is the set of values that the distribution is spread over,
#' whether or not they were observed. In the published prior, every number of
#' bins up to the size of the support is equally likely. That is the default for
#' a support of up to 256 values.
#'
#' With more values, so many bins would be slow and are seldom needed. So the
#' fit first allows up to 32 bins. If numbers of bins near that limit turn out
#' to be at all probable, it doubles the limit and fits again. For up to 512
#' values it can go on to the whole support. Beyond that it stops when a fit
#' would take more than a few seconds, unless much of the probability still lies
#' near the limit. `print()` tells you if the prior was cut short.
#'
#' @section Limits:
#' The support may have up to 20,000 values, and the values times the bins may
#' be up to 8 million. The time hardly depends on the number of observations. It
#' grows with the square of the number of values, and in proportion to the
#' number of bins and the number of values of `theta` in the prior.
#'
#' @param x Numeric or logical vector, ordered factor, or one-way [table()].
#' @param prior A `bb_prior`: [prior_dirichlet()] or [prior_fixed()].
#' @param max_bins Whole number: the most bins to allow. `NULL` allows as many
#'   as there are values, where that is affordable.
#' @inheritParams bbmi
#' @return A list of class `bb_density`, with [methods][bb_density-methods] and
#'   the fields:
#' * `predictive`: a data frame of each value `x`, its posterior mean
#'   `probability`, and the `sd` of that probability. If the values were put on
#'   a grid, `x` is the centre of one of its steps.
#' * `boundaries`: a data frame with the `probability` of a boundary `after`
#'   each value.
#' * `entropy`: a data frame of one row, with `term`, `estimate` and `sd`.
#' * `bins`: a data frame of each number of `bins`, with its `log_evidence` and
#'   its `posterior` probability.
#' * `n`, `n_dropped`, `counts`, `base`, `prior`: the data and the settings.
#' @seealso [expectation()], [best_binning()], [expected_boundaries()],
#'   [posterior_draws()].
#' @inherit priors references
#' @examples
#' counts <- subset(it_counts, unit == "bp1001spk_04A")$count
#' fit <- bb_density(counts)
#' fit
#' plot(fit)
#' @export
bb_density <- function(x, prior = prior_dirichlet(), max_bins = NULL,
                       support = NULL, base = 2,
                       na.rm = FALSE, # nolint: object_name_linter.
                       threads = getOption("infobound.threads", 2)) {
  check_given(x)
  prior <- check_prior(prior, c("dirichlet", "fixed"))
  max_bins <- check_max_bins(max_bins, prior)
  base <- check_base(base)
  check_support_size(length(support))
  given <- if (is.table(x) && length(dim(x)) == 1) {
    columns_of_table(x, NULL, environment())
  } else {
    c(count_if_whole(x), list(shown = "x", variables = c(response = "x")))
  }
  tally <- tally_columns(given, check_flag(na.rm), environment())
  support <- resolve_support(tally, support)
  values <- support$values
  if (length(prior$p) > min(max_bins, length(values))) {
    abort_infobound(
      "The prior has {length(prior$p)} bins, but the support and
       {.arg max_bins} allow only {min(max_bins, length(values))}."
    )
  }

  fit <- list(
    n = sum(tally$counts$count), n_dropped = tally$n_dropped,
    n_rounded = tally$n_rounded, base = base, prior = prior,
    max_bins = max_bins, support = support, counts = tally$counts,
    variables = tally$variables, format_version = current_format
  )
  core <- run_core(function(control) {
    cpp_density(density_problem(fit), evidence_only = FALSE, control)
  }, "Averaging over binnings", threads)
  bins <- bins_table(core$bins)
  if (!is.null(prior$p)) bins <- list2DF(bins[length(prior$p), ])
  density <- core$density
  structure(c(density_tables(density, values), list(
    entropy = data.frame(
      term = "x", estimate = from_nats(density$entropies$mean, base),
      sd = from_nats(sqrt(density$entropies$variance), base)
    ),
    bins = bins, capped = core$bins$capped && is.null(prior$p)
  ), fit), class = "bb_density")
}

#' Responses as `tally_columns()` takes them, counted if that spares it a sort
#'
#' @param x Any object.
#' @noRd
count_if_whole <- function(x) {
  plain <- is.numeric(x) && !is.object(x) && is.null(dim(x)) && length(x) > 0
  low <- if (plain) min(x) else NA
  if (isTRUE(abs(low) < 1e9) && max(x) - as.double(low) < length(x)) {
    cell <- as.integer(x)
    if (is.integer(x) || all(cell == x)) {
      count <- tabulate(cell - (as.integer(low) - 1L))
      seen <- which(count > 0)
      return(list(
        columns = list(response = seen + (low - 1)),
        count = as.double(count[seen])
      ))
    }
  }
  list(columns = list(response = x))
}

#' The predictive distribution and the boundaries, as data frames
#'
#' @param density List: the core's summary of a density.
#' @param values Numeric vector or ordered factor: the support's values.
#' @noRd
density_tables <- function(density, values) {
  list(
    predictive = data.frame(
      x = values, probability = density$predictive$mean,
      sd = sqrt(density$predictive$variance)
    ),
    boundaries = data.frame(
      after = values[-length(values)], probability = pmin(density$boundaries, 1)
    )
  )
}

#' A density's data and settings, as the core takes them
#'
#' @param fit A `bb_density` fit, or its data and settings.
#' @param bins Whole number of bins to condition on, or `NULL`.
#' @noRd
density_problem <- function(fit, bins = NULL) {
  p <- as.double(fit$prior$p)
  # A finished fit is queried under the limit that it was made with.
  limit <- if (length(p) > 0) length(p) else fit$max_bins %||% nrow(fit$bins)
  list(
    counts = core_counts(fit$counts, fit$support),
    thetas = as.double(fit$prior$theta), p = p,
    max_bins = bins %||% limit %||% 0L, bins = bins %||% 0L
  )
}

#' The trials before each edge of a density's support, from edge 0
#'
#' @param fit A `bb_density` fit.
#' @noRd
trials_before_edges <- function(fit) {
  cell <- match_support(fit$support, fit$counts$response)
  passed <- findInterval(seq(0, nrow(fit$predictive)), cell)
  c(0, cumsum(fit$counts$count))[passed + 1]
}

#' The probabilities of the bins under a fixed prior
#'
#' @param prior A `bb_prior` from `prior_fixed()`.
#' @param bins Whole number of bins.
#' @noRd
fixed_bin_masses <- function(prior, bins) {
  prior$p %||% rep(1 / bins, bins)
}
