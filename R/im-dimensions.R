#' Find the directions of a stimulus that a neuron tells most about
#'
#' A stimulus such as an image or a stretch of sound has many dimensions, and a
#' neuron responds to only a few combinations of them. This function finds
#' those combinations, which are called filters, and measures how much the
#' response says about them. They are the maximally informative dimensions of
#' Sharpee, Rust and Bialek (2004).
#'
#' The filters are the rows of `W`, and `plot()` draws them. A stimulus weighted
#' by a filter and summed gives one number, its *projection*. **Report
#' `estimate` with its credible interval.** It is the information that one
#' response carries about the projections, measured on rows that did not help to
#' find the filters. If `print()` says that there is no clear evidence of
#' dependence, the filters may be noise. To choose `n_components`, raise it
#' until the estimate stops rising.
#'
#' The classical filters are the mean and the covariance of the stimuli that
#' trigger spikes. Unlike those, these filters do not need a Gaussian stimulus.
#' The response may depend on the projections in any smooth way, so the method
#' suits a complex cell as well as a simple one.
#'
#' @section The search:
#' The search maximises `H(response) + E log q(response | W x)`, which is a
#' lower bound on the information. Here `H` is the entropy, and the decoder `q`
#' is a smoothed table of the chance of each response at each value of the
#' projections. Ordered responses are grouped by their ranks for the search, so
#' their unit does not matter. Nor does the unit of any input.
#'
#' The stimulus is first whitened, which removes its correlations. The search
#' then starts from the spike-triggered mean and covariance. If the weakest
#' filter does little better than chance, further starts come from the third and
#' fourth moments, which can show a filter that changes neither mean nor
#' variance.
#'
#' Five-fold cross-validation chooses two things: how fine the table is, and a
#' ridge penalty, which keeps noise out of directions in which the stimulus
#' hardly varies. Each fold is a block of consecutive rows. If the rows are
#' sorted by response, each fold takes a block of each response instead. With
#' `lags`, stretches of stimulus that overlap a fold are not used to find its
#' filters. The same input always gives the same result.
#'
#' @section The estimate:
#' Each row is projected on the filters that were found without its fold, and
#' [bbmi()] measures what the response says about those projections. So a neuron
#' that ignores the stimulus reads about zero, however many inputs there are.
#'
#' Any error in the filters loses information, so the estimate is below what the
#' true filters would carry, and the interval does not allow for that loss. The
#' loss is usually small. It can be large if the response rises and falls
#' several times along a filter and there are many inputs, because the search
#' may then miss the filter in some folds or in all. More rows or fewer inputs
#' help.
#'
#' Rows are taken to be in order of time, and the response is checked for drift,
#' as [infobound-experiment] describes. The exception is when there are no
#' `lags`, and the rows are sorted by response or each label lies in one run.
#' The rows are then taken as independent.
#'
#' If the same stimuli are shown many times, a fold's stimuli are also in the
#' other folds. The estimate is then about those stimuli, and the filters need
#' not carry over to new ones. Use many more distinct stimuli than inputs.
#'
#' @section Limits:
#' There may be up to 4 components, 100 labels, 1,000 inputs and 5e7 values of
#' the stimulus. Every lag of every column counts as an input. At least 50 rows
#' are needed. Time grows in proportion to the number of rows, and memory is
#' about six times that of the stimulus with all its lags.
#'
#' @param x The stimulus: a numeric vector, matrix or data frame with a row for
#'   each response, or an array of responses by rows by columns. Angles are
#'   marked with [circular()].
#' @param response Vector with a value for each row of `x`. Numbers, logical
#'   values and ordered factors are ordered responses, such as spike counts.
#'   Text and other factors are labels.
#' @param n_components Whole number of filters.
#' @param lags For a stimulus in time, whose rows are evenly spaced samples: the
#'   whole numbers of rows by which the stimulus comes before the response, such
#'   as `0:19`. One number is a count, so `20` also means `0:19`. Responses that
#'   come too early for the longest lag are left out.
#' @param level Number between 0 and 1: the probability in the interval.
#' @param maxit Whole number: the most iterations in each search.
#' @param na.rm Flag: leave out each response that is missing, or whose stimulus
#'   has a missing value, and record how many? Otherwise they are an error.
#' @param independent Flag: does the order of the rows mean nothing, so that no
#'   allowance is to be made for drift?
#' @inheritParams im_linear
#'
#' @return A list of class `im_dimensions`, with
#'   [methods][im_dimensions-methods] and the fields:
#' * `W`: the filters, components by inputs. The rows are orthonormal, and the
#'   first has the greatest effect on the response. With `lags`, the inputs are
#'   all the columns of `x` at the first lag, then all at the second, and so on.
#' * `estimate`, `sd`, `conf_int`: the information in one response, and its
#'   uncertainty.
#' * `per_spike`: for counts, the estimate divided by the mean count; otherwise
#'   `NA`.
#' * `log_bf`: the natural log of the Bayes factor against independence.
#' * `held_out`, `response`, `rows`: the held-out projections, made
#'   uncorrelated and of variance 1; their responses; and the rows of `x` that
#'   those belong to.
#' * `selection`: a data frame of the settings tried. It has the `intervals` of
#'   the table along each projection, the `ridge`, the `held_out` bound, and
#'   which was `chosen`.
#' * `center`, `lags`, `n`, `n_dropped`, `converged`, `level` and `base`.
#' @references Sharpee, T., Rust, N. C. and Bialek, W. (2004). Analyzing neural
#'   responses to natural signals: maximally informative dimensions. *Neural
#'   Computation* 16(2), 223-250.
#' @seealso `vignette("im-dimensions")`
#' @family encoders
#' @export
#' @examples
#' # A complex cell, which responds to the first input whatever its sign.
#' set.seed(1)
#' stimuli <- matrix(rnorm(12000), ncol = 6)
#' spikes <- runif(2000) < plogis(3 * (stimuli[, 1]^2 - 2))
#' fit <- im_dimensions(stimuli, spikes)
#' fit
#' round(fit$W, 2)
#'
#' # A neuron that responds to a rise in a sound, a few samples later.
#' sound <- rnorm(3000)
#' rise <- stats::filter(sound, c(0, 0, 1, 1, -1, -1), sides = 1)
#' counts <- rpois(3000, exp(replace(rise, 1:5, 0) / 2 - 1))
#' plot(im_dimensions(sound, counts, lags = 0:9))
im_dimensions <- function(x, response, n_components = 1, lags = NULL, ...,
                          level = 0.95, maxit = 200, shape = NULL, base = 2,
                          na.rm = FALSE, # nolint: object_name_linter.
                          independent = FALSE,
                          threads = getOption("infobound.threads", 2)) {
  check_dots_empty(...)
  run <- im_run(threads)
  k <- check_count(n_components, max = 4)
  maxit <- check_count(maxit, max = 1e6)
  independent <- check_flag(independent)
  fit <- list(
    lags = check_im_lags(lags), base = check_base(base),
    level = check_number(level, 0, 1, open = TRUE),
    format_version = current_format
  )
  fit <- im_add_stimulus(fit, x, response, shape, na.rm, run$call)
  plan <- im_plan_folds(fit, run$call)
  space <- im_white_space(im_windows(fit, fit$x, fit$rows[plan$order]), k, run)
  fit$x <- fit$x[0, , drop = FALSE] # only its columns are needed again

  stimuli <- im_stimuli(space, fit$response[plan$order])
  found <- im_core(
    run, cpp_im_dimensions, stimuli, c(plan, k = k, maxit = maxit),
    .label = "Maximising information"
  )
  fit <- im_add_filters(fit, found, space, plan, run)
  held <- im_hold_out(fit, found, space, plan, run)
  fit$held_out <- held$projections
  fit$selection <- data.frame(
    found[c("intervals", "ridge")],
    held_out = from_nats(found$held_out, fit$base),
    chosen = seq_along(found$ridge) == found$chosen
  )
  fit$converged <- found$converged
  if (!fit$converged) {
    warn_infobound(c(
      "The search did not converge in {maxit} iteration{?s}.",
      i = "The best filters so far are returned. Raise {.arg maxit}."
    ))
  }
  scores <- im_score_projections(
    fit, held, independent || im_sorted_by_response(fit), run
  )
  structure(c(scores, fit), class = "im_dimensions")
}

#' Whiten a stimulus, whatever the units of its inputs
#'
#' @param x Numeric matrix.
#' @param k Whole number of components.
#' @param run List from `im_run()`.
#' @return List: the `white` stimulus, the `variances` that its axes had, the
#'   `whitening` matrix (inputs by axes) and the inputs' `center`.
#' @noRd
im_white_space <- function(x, k, run) {
  space <- im_whitening(x, x, run)
  # An artefact that holds most of the variance along some direction would
  # squeeze all other rows into a corner of the grid.
  leverage <- rowSums(space$white^2) / nrow(x)
  wild <- leverage > max(0.5, 10 * stats::median(leverage))
  if (any(wild)) {
    space <- im_whitening(x, x[!wild, , drop = FALSE], run)
  }
  rank <- length(space$variances)
  if (rank < k) {
    abort_infobound(c(
      "{.arg n_components} is {k}, but {.arg x} varies in {rank}
       direction{?s}.",
      i = if (rank > 0) "Ask for fewer components, or give {.arg lags}."
    ), call = run$call)
  }
  space
}

#' Whiten a stimulus by the moments of some of its rows
#'
#' @param typical Numeric matrix: those rows.
#' @inheritParams im_white_space
#' @noRd
im_whitening <- function(x, typical, run) {
  center <- im_means(typical)
  sd <- sqrt(im_variances(typical))
  scale <- ifelse(sd > 1 / im_limits$magnitude, 1 / sd, 0)
  if (all(scale == 0)) {
    return(list(white = x[, 0]))
  }
  axes <- im_axes(im_stretch(im_shift(typical, center), scale), 0, run)
  real <- axes$values > 1e-12 * axes$values[1]
  size <- sqrt(axes$values[real])
  whitening <- im_stretch(scale * axes$vectors[, real, drop = FALSE], 1 / size)
  list(
    white = im_affine(x, whitening, run, center), variances = size^2,
    whitening = whitening, center = center
  )
}

#' Describe stimuli and responses to the core
#'
#' @param space List from `im_white_space()`.
#' @param response Numeric vector or factor.
#' @noRd
im_stimuli <- function(space, response) {
  classes <- im_response_classes(response)
  c(space[c("white", "variances")], list(
    classes = classes - 1L, shares = tabulate(classes) / length(classes)
  ))
}

#' Add the filters, in the units of the stimulus
#'
#' @param fit List from `im_add_stimulus()`.
#' @param found List from the core.
#' @param plan List from `im_plan_folds()`.
#' @inheritParams im_stimuli
#' @inheritParams im_white_space
#' @noRd
im_add_filters <- function(fit, found, space, plan, run) {
  raw <- qr(space$whitening %*% found$filters, tol = 0)
  filters <- im_stretch(qr.Q(raw), sign(diag(qr.R(raw))))
  signs <- im_peak_signs(filters)
  if (is.numeric(fit$response)) {
    # Where the response clearly rises or falls along a filter, it rises.
    trend <- stats::cor(
      im_affine(space$white, found$filters, run),
      rank(fit$response[plan$order])
    )
    signs <- ifelse(abs(trend[, 1]) > 3 / sqrt(fit$n), sign(trend[, 1]), signs)
  }
  components <- paste0("y", seq_along(signs))
  fit$W <- signs * t(filters)
  dimnames(fit$W) <- list(components, im_window_names(fit))
  fit$center <- stats::setNames(space$center, colnames(fit$W))
  fit
}

#' Project each row on the filters that were found without it
#'
#' Each fold has its own filters, so a projection's very value can tell its
#' fold, above all if the stimulus has few values. A response that drifts tells
#' the fold too, and the two would seem to be related. So what is measured is a
#' row's rank among all the rows under its fold's filters, with ties in random
#' order, which is spread alike whatever the filters.
#'
#' @param fit List from `im_add_filters()`.
#' @inheritParams im_add_filters
#' @return List: matrices of the `projections` and their normal `scores`, and
#'   the normal score of the one `index` that best predicts the response.
#' @noRd
im_hold_out <- function(fit, found, space, plan, run) {
  k <- nrow(fit$W)
  facing <- sign(colSums(t(fit$W) * (space$whitening %*% found$filters)))
  normal_scores <- function(values, stream) {
    ranks <- order(order(values, cpp_uniforms(fit$n, stream)))
    stats::qnorm((ranks - 0.5) / fit$n)
  }
  projections <- matrix(0, fit$n, k, dimnames = list(NULL, rownames(fit$W)))
  scores <- matrix(0, fit$n, k + (k > 1))
  folds <- split(seq_len(fit$n), rep(seq_along(plan$sizes), plan$sizes))
  for (f in seq_along(folds)) {
    # Each fold's filters are turned, within their span, to match the others.
    own <- found$of_folds[[f]]
    turn <- svd(crossprod(own, im_stretch(found$filters, facing)))
    all <- im_affine(space$white, own %*% tcrossprod(turn$u, turn$v), run)
    held <- folds[[f]]
    projections[plan$order[held], ] <- all[held, ]
    all <- cbind(all, found$expected[, f])
    for (j in seq_len(ncol(scores))) {
      scores[plan$order[held], j] <- normal_scores(all[, j], j)[held]
    }
  }
  list(
    projections = projections, scores = scores[, seq_len(k), drop = FALSE],
    index = scores[, ncol(scores)]
  )
}

#' Measure what the response says about the held-out projections
#'
#' [bbmi()] can model the response given one number: the projection, or for
#' several, the response that they lead one to expect. It can also model the
#' projections given the class of the response. Each shows at most what is
#' there, so the one that is surer to do well on trials left out is reported.
#'
#' Only the first sees the response drift. The second would take that drift for
#' tuning, so it then gets only as many rows as the first finds them worth.
#'
#' @param held List from `im_hold_out()`.
#' @inheritParams im_add_filters
#' @inheritParams im_dimensions
#' @noRd
im_score_projections <- function(fit, held, independent, run) {
  measure <- function(x, y, rows) {
    bbmi(
      x, y,
      level = fit$level, base = fit$base, threads = run$threads,
      independent = independent, time = if (!independent) rows
    )
  }
  response <- fit$response
  forward <- measure(as.double(response), continuous(held$index), fit$rows)
  worth <- if (wanders(forward$drift)) max(forward$n_effective, 10) else fit$n
  kept <- seq(1, fit$n, by = round(fit$n / worth))
  backward <- measure(
    held$scores[kept, , drop = FALSE],
    factor(im_response_classes(response)[kept]), fit$rows[kept]
  )
  assured <- function(found) found$bound - found$sd
  best <- if (assured(backward) > assured(forward)) backward else forward
  c(
    unclass(best)[c("estimate", "sd", "conf_int", "log_bf")],
    per_spike = if (fit$counted) best$estimate / mean(response) else NA_real_
  )
}
