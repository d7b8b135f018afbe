#' Maximise information in a population of noisy neurons
#'
#' How should a few noisy neurons be tuned, if their responses are to say as
#' much as possible about some stimuli? This function finds those tuning curves.
#' Each row of `x` is a stimulus, or point, and each model neuron is called a
#' unit.
#'
#' The printed `information` is what the responses say about which of your
#' points was sent. To report a figure for the source of the points, use
#' [im_evaluate()] on new ones. [im_fit] explains the fit's other numbers, and
#' `plot(fit, "tuning")` draws the curves. The search can end at a local
#' optimum, so fits from different seeds may differ.
#'
#' @section Units:
#' Each unit turns a point into one number, its *drive* `u`, and responds at
#' random, independently of the other units. A greater drive makes a spike more
#' likely, or raises the mean count. For a monotone tuning curve the drive is
#' `W x + b`, with weights `W` and a bias `b`. For a bell-shaped one it is
#' `b - sum((W * (x - preferred))^2) / 2`, which is greatest at the unit's
#' preferred point.
#'
#' @section Angles:
#' If `x` is marked with [circular()], every tuning curve is periodic. A bell
#' then measures `x - preferred` along the straight line between the two places
#' on the circle, which makes it a von Mises curve. A monotone unit is driven by
#' the cosine and sine of the angle.
#'
#' @section Rates:
#' More spikes always carry more information, so Poisson units need a limit. It
#' may be on their mean count (`rate_budget`), on their peak count (`max_rate`),
#' or on both. All rates are counts in one window of time, so a longer window
#' means higher ones.
#'
#' Under a peak rate, the best tuning curve of a single unit is a staircase. It
#' has two levels in a short window, and more in a longer one. Use
#' `tuning = "steps"` to find it, since a monotone curve cannot form the middle
#' levels and can only become less steep.
#'
#' @section Objectives:
#' `"information"` maximises the information itself. To save time, nearby points
#' are merged until there are at most `batch_size`. For up to 11 logistic units,
#' or one or two Poisson units with a low `max_rate`, the information is summed
#' over all responses. Otherwise responses are sampled afresh at each iteration,
#' so the fit's `trace` is an estimate. With many inputs, the units may only
#' learn to tell these particular points apart, and do poorly on new ones.
#'
#' `"energy"` maximises the mean log density that a linear Gaussian decoder,
#' `q(x|y) = N(U y + c, Sigma)`, gives to the true point. This is the method of
#' Barber and Agakov (2003). It needs only the means and variances of the
#' responses, and suits data with many inputs. But it rewards small squared
#' errors, so with few inputs it spends units on rare, extreme points. Use the
#' isotropic decoder for images, because with more inputs than points the energy
#' of a full decoder is set by its ridge.
#'
#' `"auto"` tries both. It trains each on half of the points, at most 1,024, and
#' measures the information on as many others. It takes `"information"` unless
#' `"energy"` does better by a standard error, and `print()` gives both figures.
#' Name the objective to save the time of this comparison, or to get the better
#' reconstructions that the energy gives. If you choose a `decoder` or
#' `method = "alternate"`, the energy is used with no comparison.
#'
#' @section Starting from an encoder:
#' A list as `init` gives only the weights, and the other arguments say what
#' kind of unit they belong to. An earlier fit as `init` also passes on its
#' family, tuning, link, rates and objective, unless you name others.
#'
#' @inheritSection im_linear Optimisers
#' @inheritSection im_linear Limits
#' @inheritParams im_linear
#' @param n_units Whole number of neurons.
#' @param family String. A `"logistic"` unit answers +1 with probability
#'   `plogis(u)`, and otherwise -1. A `"poisson"` unit's count has a mean
#'   that is set by `link`.
#' @param objective String: what is maximised; see below.
#' @param tuning String: `"monotone"`, `"bell"` or `"steps"`. A bell's weights
#'   are the inverses of its widths along the inputs, and its bias is its peak
#'   drive. Steps are for one input and a `max_rate`: the input is cut at its
#'   quantiles into up to 100 bins, and each weight is the drive in one bin.
#'   Points times bins may be at most 2e7.
#' @param link String, for Poisson units: how the mean count rises above
#'   `baseline_rate`. It is in proportion to `log(1 + exp(u))` for `"softplus"`,
#'   is `exp(u)` for `"exp"`, and rises to `max_rate` as `plogis(u)` for
#'   `"sigmoid"`. `"auto"` takes the sigmoid if there is a `max_rate`. Otherwise
#'   it takes `"exp"` for bells, which are then Gaussian curves, and the
#'   softplus for monotone units, because an exponential rate explodes on new
#'   points beyond the data.
#' @param decoder String: `Sigma` is `"isotropic"`, `"diagonal"` or `"full"`, as
#'   in [im_linear()].
#' @param max_norm Positive number: the greatest norm of a unit's weights, which
#'   sets how steep it can be. Bells and steps have no limit by default. For
#'   monotone units the default is 15 divided by the spread of the points; it is
#'   5 with the `"exp"` link, and 150 with the sigmoid, whose best curve can be
#'   a step. The spread is the root mean square distance from the mean, or its
#'   counterpart from medians if that is less, so that a long tail does not
#'   blunt the units.
#' @param max_bias Positive number: the greatest size of a unit's bias. The
#'   default lets its threshold lie anywhere among the points; for bells it is
#'   5. Poisson units share a further offset, which meets `rate_budget`.
#' @param constraint String: `max_norm` and `max_bias` limit each of the
#'   `"rows"`, or the `"frobenius"` norms of `W` and `b` as wholes. Their
#'   defaults are then larger by `sqrt(n_units)`.
#' @param rate_budget Positive number, up to 10,000: the count of Poisson units,
#'   averaged over units and points. All of it is used. The default is 1 more
#'   than `baseline_rate`, or no budget if there is a `max_rate`.
#' @param max_rate Positive number, up to 10,000: the greatest mean count of a
#'   Poisson unit. `NULL` sets no peak.
#' @param baseline_rate Number: the spontaneous count of a Poisson unit, below
#'   which its mean never falls.
#' @param ridge Number added to the decoder's variances, as in [im_linear()].
#' @param restarts Whole number of starts, of which the best is kept. `init` is
#'   the first, and by default the only one. Otherwise the default is 4; or 1
#'   if points times inputs times units exceeds a million, or if the information
#'   is sampled.
#' @param init A starting encoder: `list(W =, b =)`, with `preferred` too for
#'   bells, or an earlier fit. With `maxit = 0` it is evaluated as given.
#' @param method String: `"lbfgs"`, which `"auto"` takes, or `"alternate"`, the
#'   IM algorithm, which is for the energy only.
#'
#' @return A list of class `im_population` and `im_fit`; see [im_fit]. Bells
#'   have their `preferred` points, outputs by inputs, in the units of `x`, and
#'   steps have the `edges` between their bins. `traced` names the objective.
#'   If both were tried, `selection` is a data frame of each `objective`, its
#'   `held_out` information and standard error `se`, and which was `chosen`.
#' @seealso [im_information()] for the exact information, [im_fisher()] for
#'   other approximations, `vignette("efficient-coding")` and
#'   `vignette("im-population")`.
#' @family encoders
#' @export
#' @examples
#' rows <- c(which(digits14$digit == 1)[1:15], which(digits14$digit == 8)[1:15])
#' set.seed(1)
#' digits <- digits14$pixels[rows, ]
#' fit <- im_population(digits, 7, objective = "energy", shape = c(14, 14))
#' fit
#' plot(fit, "reconstructions", n_samples = 50)
#'
#' im_population(iris[1:4], 3, "poisson", rate_budget = 5)
#'
#' # Tuning curves crowd where stimuli are common.
#' contrast <- qlnorm(ppoints(200), sdlog = 0.6)
#' plot(im_population(contrast, 5), "tuning")
#' plot(im_population(contrast, 5, "poisson", tuning = "bell"), "tuning")
#'
#' # With a peak of six spikes, the best curve has three levels.
#' one <- im_population(contrast, 1, "poisson", tuning = "steps", max_rate = 6)
#' plot(one, "tuning")
im_population <- function(x, n_units, family = c("logistic", "poisson"),
                          decoder = c("isotropic", "diagonal", "full"),
                          max_norm = NULL, ...,
                          objective = c("auto", "energy", "information"),
                          tuning = c("monotone", "bell", "steps"),
                          link = c("auto", "softplus", "exp", "sigmoid"),
                          max_bias = NULL, constraint = c("rows", "frobenius"),
                          rate_budget = NULL, max_rate = NULL,
                          baseline_rate = 0, ridge = NULL, center = TRUE,
                          init = NULL, restarts = NULL, maxit = 5000,
                          tol = 1e-7, method = c("auto", "lbfgs", "alternate"),
                          batch_size = 1024, shape = NULL, base = 2,
                          na.rm = FALSE, # nolint: object_name_linter.
                          threads = getOption("infobound.threads", 2)) {
  check_dots_empty(...)
  method <- check_choice(method)
  settings <- im_settings(
    method, restarts, maxit, tol, threads, ridge, batch_size
  )
  fit <- new_im_data(x, center, shape, base, na.rm)
  k <- check_im_outputs(n_units, fit)
  earlier <- if (inherits(init, "im_population")) migrate(init)
  fit$family <- (if (is_left_open(family)) earlier$family) %||%
    check_choice(family)
  fit$tuning <- (if (is_left_open(tuning)) earlier$tuning) %||%
    check_choice(tuning)
  fit$decoder <- check_choice(decoder)
  fit$constraint <- check_choice(constraint)
  objective <- check_choice(objective)
  rates <- list(
    link = check_choice(link), rate_budget = rate_budget, max_rate = max_rate,
    baseline_rate = check_number(baseline_rate, 0, im_limits$rate)
  )
  if (missing(baseline_rate)) rates$baseline_rate <- NULL
  fit <- im_add_rates(fit, rates, earlier, settings$call)
  fit <- im_add_steps(fit, earlier, settings$call)
  init <- check_im_init(init, k, fit)
  fit <- im_add_caps(fit, k, max_norm, max_bias, settings$call)

  if (objective == "auto") {
    named <- !is_left_open(decoder) || method == "alternate"
    objective <- if (named) "energy" else earlier$traced
  }
  fit <- im_add_objective(fit, objective, k, init, settings)
  fit <- if (im_takes_as_given(init, settings)) {
    im_add_given(fit, init)
  } else {
    im_add_units(fit, k, init, settings)
  }
  encoded <- im_encode(fit, fit$x, settings)
  prior <- im_prior(fit$x, fit$decoder, settings)
  fit <- im_add_gaussian_decoder(fit, encoded, prior, settings)
  new_im_fit(fit, encoded, settings, "im_population")
}
