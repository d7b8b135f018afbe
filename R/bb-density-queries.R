#' The expectation of a function of the variable
#'
#' What is the mean of the variable, or the chance that it passes some value?
#' Each such question asks for the mean of a function `f` under the distribution
#' that [bb_density()] inferred: the sum of `P(x) * f(x)` over all values `x`.
#' The distribution is uncertain, so that sum is too. `expectation()` gives its
#' exact posterior mean and standard deviation.
#'
#' @param fit A fit from [bb_density()].
#' @param f Function that takes the vector of the support's values and returns
#'   a finite number for each.
#' @inheritParams bbmi
#' @return A data frame of one row, with `estimate` and `sd`.
#' @examples
#' fit <- bb_density(subset(it_counts, unit == "bp1001spk_04A")$count)
#' expectation(fit, identity)
#' expectation(fit, function(x) x >= 5)
#' @export
expectation <- function(fit, f, threads = getOption("infobound.threads", 2)) {
  check_density(fit)
  check_class(f, "function", "a function")
  x <- fit$predictive$x
  call <- environment()
  values <- tryCatch(f(x), error = function(error) {
    abort_infobound(c(
      "{.arg f} failed on the support: {conditionMessage(error)}",
      i = "It gets all the values at once; see {.fn Vectorize}."
    ), call = call)
  })
  if (is.logical(values)) values <- as.double(values)
  if (!is.numeric(values) || length(values) != length(x)) {
    wanted <- paste("one number for each of the", length(x), "values")
    abort_argument(values, wanted, "f(x)", call)
  }
  if (!all(is.finite(values))) {
    abort_infobound(
      "{.arg f} is not finite at {.val {as.vector(x[!is.finite(values)][1])}}."
    )
  }
  # Squares of very large or small values would leave the range of doubles.
  size <- max(abs(values), .Machine$double.xmin)
  values <- as.double(values) / size
  moments <- run_core(function(control) {
    centre <- sum(fit$predictive$probability * values)
    cpp_expectation(density_problem(fit), values, centre, control)
  }, "Averaging over binnings", threads)
  data.frame(estimate = size * moments$mean, sd = size * sqrt(moments$variance))
}

#' Where the bins lie
#'
#' `best_binning()` finds the single most probable binning. Where `theta` is
#' averaged over, it is the most probable pair of a binning and a `theta`.
#' `expected_boundaries()` gives the posterior mean place of each boundary, for
#' a given number of bins.
#'
#' @param fit A fit from [bb_density()].
#' @param bins Whole number of bins, from `fit$bins`. With `NULL`,
#'   `best_binning()` searches them all and `expected_boundaries()` takes the
#'   most probable.
#' @inheritParams bbmi
#' @return `best_binning()` gives a data frame with a row for each bin: its
#'   first and last values `from` and `to`, its observations `n`, and its
#'   `probability`.
#'
#'   `expected_boundaries()` gives a data frame with a row for each `boundary`:
#'   the mean of the value that it comes `after`, and its `sd`. For an ordered
#'   factor these count levels.
#' @examples
#' fit <- bb_density(subset(it_counts, unit == "bp1001spk_04A")$count)
#' best_binning(fit)
#' expected_boundaries(fit, bins = 3)
#' @export
best_binning <- function(fit, bins = NULL,
                         threads = getOption("infobound.threads", 2)) {
  check_density(fit)
  bins <- check_fitted_bins(bins, fit)
  best <- run_core(function(control) {
    cpp_best_binning(density_problem(fit, bins), control)
  }, "Searching binnings", threads)
  edges <- best$edges
  n <- diff(trials_before_edges(fit)[edges + 1])
  mass <- if (fit$prior$kind == "dirichlet") {
    n + fit$prior$theta[best$point]
  } else {
    fixed_bin_masses(fit$prior, length(n))
  }
  data.frame(
    from = fit$predictive$x[edges[-length(edges)] + 1],
    to = fit$predictive$x[edges[-1]], n = n, probability = mass / sum(mass)
  )
}

#' @rdname best_binning
#' @export
expected_boundaries <- function(fit, bins = NULL,
                                threads = getOption("infobound.threads", 2)) {
  check_density(fit)
  bins <- check_fitted_bins(bins, fit) %||% modal_bins(fit)
  core <- run_core(function(control) {
    cpp_indexed_boundaries(density_problem(fit, bins), control)
  }, "Averaging over binnings", threads)
  by_gap <- matrix(core$probability, nrow = bins)[-bins, , drop = FALSE]
  after <- as.numeric(fit$boundaries$after)
  mean <- as.vector(by_gap %*% after)
  data.frame(
    boundary = seq_len(bins - 1), after = mean,
    sd = sqrt(rowSums(by_gap * outer(mean, after, "-")^2))
  )
}

#' Check that an argument is a density
#'
#' @param fit Any object.
#' @param call Environment of the user's call.
#' @noRd
check_density <- function(fit, call = caller_env()) {
  check_class(fit, "bb_density", "a fit from bb_density()", call = call)
  migrate(fit, call)
}

#' Check a number of bins against those that a fit covers
#'
#' @param bins Whole number or `NULL`.
#' @param fit A `bb_density` fit.
#' @param call Environment of the user's call.
#' @noRd
check_fitted_bins <- function(bins, fit, call = caller_env()) {
  covered <- range(fit$bins$bins)
  check_count(bins, covered[1], covered[2], null_ok = TRUE, call = call)
}

#' The most probable number of bins
#'
#' @param fit List with a table of `bins`.
#' @noRd
modal_bins <- function(fit) {
  fit$bins$bins[which.max(fit$bins$posterior)]
}
