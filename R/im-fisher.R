#' The Fisher approximation and the Laplace decoder
#'
#' These are two other ways to estimate the information in a population from
#' [im_population()], for comparison with [im_information()]. Both treat the
#' source as continuous, so they are not limited by the number of points. But
#' both need the source's entropy `H(x)`, and both can be far from the truth.
#'
#' @section The Fisher approximation:
#' The Fisher information `J(x)` says how sharply the responses change with the
#' input, compared with their noise. `im_fisher()` turns it into an approximate
#' mutual information by the formula of Brunel and Nadal (1998),
#' `H(x) + E log det(J(x) / (2 pi e)) / 2`.
#'
#' **It is not a bound.** It is accurate for many units and few inputs.
#' Otherwise it can exceed the information or be negative, and with fewer units
#' than inputs it is minus infinity.
#'
#' Give `entropy` if you know it. Otherwise it is estimated from the fit's data,
#' as the sum of the inputs' own entropies less their dependence. An input's
#' entropy comes from the spacings of its sorted values, and repeated values are
#' taken to have been rounded. The dependence comes from correlations and from
#' the distances between neighbouring points. All this is done for the inputs as
#' given, and again after they are unmixed as in [im_ica()], and the lower
#' entropy is kept.
#'
#' The estimate needs at least 20 points, more points than the square of the
#' number of inputs, and at most 70 inputs. It also needs inputs that fill their
#' space: their covariance must not be singular, and no two may put the points
#' in the same or the opposite order. Otherwise the `entropy` is `NA`, and so is
#' an `approximation` that depends on it.
#'
#' With barely enough points, the entropy can be wrong by a bit or two either
#' way. Dependence along curves is partly missed, which makes the entropy, and
#' so the approximation, too high. That error grows with the number of inputs
#' that are so related.
#'
#' @section The Laplace decoder:
#' `im_laplace()` decodes each response by a Gaussian. It is centred on the most
#' probable input, and its width comes from the curvature of the log posterior
#' there. The prior is the Gaussian with the mean and covariance of the fit's
#' own data.
#'
#' Like any decoder, this gives the lower bound `H(x) + energy`, where the
#' energy is the mean log density that it gives to the true input. The bound is
#' loose for steep units. `gain` is the energy above that of the prior, and is a
#' lower bound only if the source really is that Gaussian. The decoder needs
#' monotone tuning curves, and does not take angles.
#'
#' @inheritParams im_evaluate
#' @param fit A fit from [im_population()].
#' @param entropy Number: the differential entropy `H(x)` of the source, in the
#'   fit's unit. Without it `im_fisher()` estimates the entropy from the fit's
#'   data, and `im_laplace()` gives no bound.
#' @param pointwise Flag: give the Fisher information at each point, and not the
#'   approximation?
#' @return With `pointwise = TRUE`, the Fisher information, in inverse squared
#' units of the input: a vector for one input, and otherwise an array of points
#' by inputs by inputs. Its inverse is the least variance that an unbiased
#' decoder could have.
#'
#' Otherwise a data frame with one row, which includes `n`, `base` and `unit`.
#' * `im_fisher()` gives the `approximation`, and the `entropy` that it used.
#' * `im_laplace()` gives the `gain` and the `energy`. If `entropy` is given, it
#'   also gives the `bound`, which is `NA` on points that trained the encoder.
#'   `se` is the standard error of `gain`, and `bound_se` is that of `bound`.
#'   Both come from sampling points and responses. If the data's covariance is
#'   singular, or there are more than 1,000 inputs, the `energy` and the `bound`
#'   are `NA`.
#' @references Brunel, N. and Nadal, J.-P. (1998). Mutual information, Fisher
#'   information, and population coding. *Neural Computation* 10, 1731-1757.
#' @export
#' @examples
#' set.seed(1)
#' x <- rnorm(200)
#' fit <- im_population(x, 12, max_norm = 2)
#' entropy <- log2(2 * pi * exp(1)) / 2
#' im_information(fit)
#' im_fisher(fit)
#' im_fisher(fit, c(-2, 0, 2), pointwise = TRUE)
#' im_laplace(fit, rnorm(200), entropy = entropy)
im_fisher <- function(fit, newdata = NULL, pointwise = FALSE, ...,
                      entropy = NULL) {
  check_dots_empty(...)
  fit <- check_im_fit(fit, "im_population")
  run <- im_run()
  pointwise <- check_flag(pointwise)
  entropy <- check_number(entropy, null_ok = TRUE)
  refuse_im_unused(entropy, !pointwise, "the approximation")
  if (fit$tuning == "steps") {
    abort_infobound(c(
      "Steps have no slope, and so no Fisher information.",
      i = "Use {.fn im_information}."
    ))
  }
  x <- im_newdata(fit, newdata)
  if (pointwise) {
    return(im_fisher_matrices(fit, x, run))
  }
  source <- im_variables(fit)
  entropy <- if (is.null(entropy)) {
    im_source_entropy(source, run)
  } else {
    entropy * log(fit$base)
  }
  d <- ncol(source)
  k <- nrow(fit$W)
  flat <- fit$tuning == "monotone" && is.null(fit$periods)
  spans <- k >= d && (!flat || qr(fit$W, tol = 1e-12)$rank == d)
  if (!spans) {
    approximation <- -Inf
  } else if (is.na(entropy)) {
    approximation <- NA
    cli::cli_inform(c(
      "{.field approximation} is NA: the source's entropy cannot be estimated
       from these {format_count(nrow(source))} points of {d} input{?s}.",
      i = "Give {.arg entropy}. {.code ?im_fisher} says what an estimate needs."
    ), class = "infobound_message")
  } else {
    volumes <- im_each_fisher_root(fit, x, run, function(roots, log_scale) {
      im_core(run, cpp_im_log_volumes, roots, k) + d * log_scale
    })
    approximation <- entropy + mean(unlist(volumes)) - d / 2 * (log(2 * pi) + 1)
  }
  im_row(fit, x, list(approximation = approximation, entropy = entropy))
}

#' Apply a function to the roots of the Fisher information, in chunks of points
#'
#' @param use Function of a matrix and a vector. For each point they hold `R`,
#'   units by inputs, and `s`, where the Fisher information is `exp(2 s) R'R`.
#' @inheritParams im_inputs
#' @return List of its results.
#' @noRd
im_each_fisher_root <- function(fit, x, run, use) {
  logs <- im_log_fisher(fit, im_encode(fit, x, run)$drive, run) / 2
  log_scale <- logs[cbind(seq_len(nrow(x)), max.col(logs, "first"))]
  roots <- exp(logs - log_scale)
  chunks <- index_runs(nrow(x), 1e6 / length(fit$W))
  results <- vector("list", length(chunks))
  for (i in cli::cli_progress_along(chunks, "Evaluating Fisher information")) {
    rows <- chunks[[i]]
    slopes <- im_drive_slopes(fit, x[rows, , drop = FALSE])
    results[[i]] <- use(slopes * c(roots[rows, ]), log_scale[rows])
  }
  results
}

#' The log of each unit's Fisher information about its drive
#'
#' In a saturated unit the information underflows, but its log goes on falling
#' in a straight line.
#'
#' @inheritParams im_respond
#' @noRd
im_log_fisher <- function(fit, drive, run) {
  at <- function(drive) log(im_respond(fit, drive, run, "fisher"))
  logs <- at(drive)
  edge <- 100
  saturated <- abs(drive) > edge & logs < -edge / 2
  if (any(saturated)) {
    last <- at(edge * sign(drive))
    slope <- last - at((edge - 1) * sign(drive))
    logs[saturated] <- (last + slope * (abs(drive) - edge))[saturated]
  }
  logs
}

#' The slope of each unit's drive in each input: a row for each point
#'
#' @inheritParams im_inputs
#' @noRd
im_drive_slopes <- function(fit, x) {
  if (fit$tuning == "bell") {
    return(cpp_im_bell_slopes(im_variables(fit, x), im_bells(fit), fit$periods))
  }
  periods <- fit$periods %||% numeric(ncol(x))
  from <- im_circle_columns(periods)
  do.call(cbind, lapply(seq_along(periods), function(j) {
    along <- matrix(1, nrow(x))
    if (periods[j] > 0) {
      tangent <- c(-1, 1) * 2 * pi / periods[j]
      along <- im_stretch(x[, rev(which(from == j)), drop = FALSE], tangent)
    }
    tcrossprod(along, fit$W[, from == j, drop = FALSE])
  }))
}

#' The Fisher information at each point: a vector, or points by inputs by inputs
#'
#' @inheritParams im_inputs
#' @noRd
im_fisher_matrices <- function(fit, x, run) {
  inputs <- im_variables(fit, x[0, , drop = FALSE])
  d <- ncol(inputs)
  check_size(
    as.double(nrow(x)) * d^2, im_limits$codes, "The Fisher information",
    "Pass fewer rows at a time.", run$call
  )
  parts <- im_each_fisher_root(fit, x, run, function(roots, log_scale) {
    roots <- exp(log_scale) * roots
    if (d == 1) {
      return(rowSums(roots^2))
    }
    apply(roots, 1, function(root) crossprod(matrix(root, ncol = d)))
  })
  values <- unlist(parts, use.names = FALSE)
  if (d == 1) {
    return(stats::setNames(values, rownames(x)))
  }
  names <- list(colnames(inputs), colnames(inputs), rownames(x))
  aperm(array(values, c(d, d, nrow(x)), names), c(3, 1, 2))
}

#' @rdname im_fisher
#' @export
im_laplace <- function(fit, newdata = NULL, ..., entropy = NULL, draws = 4096,
                       threads = getOption("infobound.threads", 2)) {
  check_dots_empty(...)
  fit <- check_im_fit(fit, "im_population")
  run <- im_run(threads)
  if (fit$tuning != "monotone" || !is.null(fit$periods)) {
    abort_infobound(c(
      "A Laplace decoder needs a posterior with one peak, which bells, steps and
       angles do not give.",
      i = "Use {.fn im_evaluate} or {.fn im_information}."
    ))
  }
  entropy <- check_number(entropy, null_ok = TRUE)
  draws <- check_im_draws(draws, fit)
  x <- im_newdata(fit, newdata)
  if (nrow(x) == 1) {
    abort_infobound("{.arg newdata} needs two points for a standard error.")
  }
  by_point <- rowMeans(im_core(
    run, cpp_im_laplace, fit, im_encode(fit, fit$x, run)$drive,
    im_encode(fit, x, run)$drive, ceiling(draws / nrow(x)),
    .label = "Decoding"
  ))
  energies <- by_point + im_source_log_densities(fit, x, run)
  se <- function(values) stats::sd(values) / sqrt(nrow(x))
  amounts <- list(
    gain = mean(by_point), se = se(by_point), energy = mean(energies)
  )
  if (is.null(entropy)) {
    return(im_row(fit, x, amounts))
  }
  fair <- isTRUE(fit$untrained) || im_all_new(fit, x, "bound")
  bounds <- if (fair) entropy * log(fit$base) + energies else NA_real_
  row <- im_row(fit, x, c(amounts, bound = mean(bounds)))
  row$bound_se <- from_nats(se(bounds), fit$base)
  row
}

#' The Gaussian that fits some points, or `NULL` if it is singular or too large
#'
#' @inheritParams im_inputs
#' @noRd
im_source_prior <- function(x, run) {
  if (ncol(x) <= im_limits$full) {
    im_core(run, cpp_im_prior, x, "full", 0)
  }
}

#' Each point's log density under the Gaussian of a fit's data, or `NA`
#'
#' @inheritParams im_inputs
#' @noRd
im_source_log_densities <- function(fit, x, run) {
  prior <- im_source_prior(fit$x, run)
  if (is.null(prior)) {
    return(NA_real_)
  }
  misfit <- rowSums(im_whiten(prior, x, run)^2)
  -(misfit + prior$whitener$log_det + ncol(x) * log(2 * pi)) / 2
}
