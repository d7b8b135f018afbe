#' Check the link and rates of Poisson units, and add them to the fit
#'
#' @param fit List of the data, with `family` and `tuning`.
#' @param rates List of the user's `link`, `rate_budget`, `max_rate` and
#'   `baseline_rate`, each `NULL` or `"auto"` unless it was given.
#' @param earlier A fit from [im_population()] to start from, or `NULL`.
#' @param call Environment of the user's call.
#' @noRd
im_add_rates <- function(fit, rates, earlier, call) {
  if (rates$link == "auto") rates$link <- NULL
  given <- Filter(Negate(is.null), rates)
  if (fit$family != "poisson") {
    given <- Filter(function(value) !identical(value, 0), given)
    for (name in names(given)) {
      refuse_im_unused(TRUE, FALSE, "Poisson units", name, call)
    }
    return(fit)
  }
  for (name in intersect(c("rate_budget", "max_rate"), names(given))) {
    given[[name]] <- check_number(
      given[[name]], 1e-6, im_limits$rate,
      arg = name, call = call
    )
  }
  # A new peak or link is another kind of unit, to which the old do not apply.
  peaked <- !is.null(given$max_rate) || identical(given$link, "sigmoid")
  renewed <- any(c("link", "max_rate") %in% names(given))
  if (renewed && peaked != identical(earlier$link, "sigmoid")) {
    earlier[c("link", "max_rate")] <- NULL
  }
  for (name in c("link", "rate_budget", "max_rate", "baseline_rate")) {
    fit[[name]] <- given[[name]] %||% earlier[[name]]
  }
  im_complete_rates(fit, call)
}

#' Give the rates that are still open their defaults, and check that all agree
#'
#' @inheritParams im_add_rates
#' @noRd
im_complete_rates <- function(fit, call) {
  peaked <- !is.null(fit$max_rate)
  fit$link <- fit$link %||%
    if (peaked) "sigmoid" else if (fit$tuning == "bell") "exp" else "softplus"
  if (peaked != (fit$link == "sigmoid")) {
    abort_infobound(c(
      "A {.arg max_rate} and the {.val sigmoid} link need each other.",
      i = "Give {.arg max_rate}, and leave {.arg link} out."
    ), call = call)
  }
  fit$baseline_rate <- fit$baseline_rate %||% 0
  fit$rate_budget <- fit$rate_budget %||% if (!peaked) fit$baseline_rate + 1
  rates <- unlist(fit[c("baseline_rate", "rate_budget", "max_rate")])
  at <- which(diff(rates) <= 0)[1]
  if (!is.na(at)) {
    abort_infobound(
      "{.arg {names(rates)[at + 1]}} must be above {.arg {names(rates)[at]}},
       but they are {rates[at + 1]} and {rates[at]}.",
      call = call
    )
  }
  fit
}

#' Add the edges between the bins of stepped tuning curves
#'
#' @inheritParams im_add_rates
#' @noRd
im_add_steps <- function(fit, earlier, call) {
  if (fit$tuning != "steps") {
    return(fit)
  }
  x <- im_variables(fit)
  if (ncol(x) > 1 || is.null(fit$max_rate)) {
    abort_infobound(c(
      "Steps are for Poisson units with one input and a {.arg max_rate}.",
      i = "Give those, or choose another {.arg tuning}."
    ), call = call)
  }
  values <- sort(unique(x[, 1]))
  cell <- equal_count_bins(tabulate(match(x, values)), 100)
  last <- which(diff(cell) > 0)
  fit$edges <- earlier$edges %||% ((values[last] + values[last + 1]) / 2)
  fit
}

#' The typical distance of the points from their middle
#'
#' @param fit List of the data.
#' @noRd
im_spread <- function(fit) {
  spread <- sqrt(sum(im_variances(fit$x)))
  if (!is.null(fit$periods)) {
    return(spread) # a circle has no tail, and no median
  }
  squares <- rowSums(im_shift(fit$x, cpp_im_medians(fit$x))^2)
  # For one normal input the two agree.
  min(spread, sqrt(stats::median(squares[squares > 0])) / stats::qnorm(0.75))
}

#' Check the caps on a population's weights and biases, and add them to the fit
#'
#' @param k Whole number of units.
#' @inheritParams im_add_rates
#' @inheritParams im_population
#' @return The fit, with `max_norm`, `max_bias` and the `spread` of its points.
#' @noRd
im_add_caps <- function(fit, k, max_norm, max_bias, call) {
  pooled <- sqrt(if (fit$constraint == "frobenius") k else 1)
  fit$spread <- im_spread(fit)
  monotone <- fit$tuning == "monotone"
  if (!monotone && identical(max_norm, Inf)) max_norm <- NULL
  steepness <- switch(fit$link %||% "none",
    exp = 5,
    sigmoid = 150,
    15
  )
  fit$max_norm <- check_im_scale(max_norm, call = call) %||%
    if (monotone) steepness * pooled / fit$spread else Inf
  fit$max_bias <- check_im_scale(max_bias, call = call) %||% if (monotone) {
    ones <- rep(1, ncol(fit$x))
    fit$max_norm * sqrt(max(im_shift(fit$x, fit$center)^2 %*% ones))
  } else {
    5 * pooled
  }
  fit
}
