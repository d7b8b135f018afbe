#' Maximise information through a noisy linear channel
#'
#' Which few weighted sums of the inputs keep the most information about them,
#' when each sum is read with noise? This function finds the weights `W` of the
#' channel `y = W x + noise`, where `x` is a point (a row of the data) and `y`
#' holds the outputs. Each row of `W` is called a filter. With a `target`, it
#' finds the filters that say most about a label instead.
#'
#' The printed `information` is what the outputs say about which of your points
#' was sent. To report a figure for the source of the points, use
#' [im_evaluate()] on new ones. The fit also has a `bound`, an `energy` and a
#' `gain`, and [im_fit] explains how they differ. Neither of the last two is an
#' amount of information.
#'
#' @section Decoders:
#' The information is hard to maximise directly. So the method of Barber and
#' Agakov (2003) fits a decoder `q(x|y)`, which guesses the point from the
#' outputs, and maximises its *energy*: the mean log density that it gives to
#' the true point. The form of the decoder decides what kind of filters can be
#' found.
#'
#' Three decoders are Gaussian, `q(x|y) = N(U y + c, Sigma)`, and differ in the
#' covariance `Sigma` of their errors. Their filters are close to those of
#' principal component analysis (PCA).
#' * `"isotropic"` has one variance for all inputs. Use it for images, and for
#'   data with more inputs than points.
#' * `"diagonal"` has a variance for each input. Its search can end at a local
#'   optimum, and at low noise its filters tend to copy single inputs.
#' * `"full"` may have any covariance. With no ridge, its `gain` is the
#'   information that a Gaussian source with the data's covariance would give.
#'   Real data give no more than that, and may give much less.
#'
#' The fourth decoder, `"mixture"`, can find directions that carry more
#' information than those of greatest variance. It fits a mixture of Gaussians
#' to `x`, and decodes by Bayes' rule. Its `gain` also overstates the
#' information, by as much as the mixture misfits the outputs. With many inputs,
#' the mixture and the filters keep to the leading `max(32, 2 * n_components)`
#' principal components.
#'
#' The isotropic and full decoders need no search, because a formula gives their
#' best filters. These span the leading principal components; noise only
#' rescales the components, and may drop weak ones. The exception is a full
#' decoder with a ridge, which needs a search under the `"power"` constraint, or
#' under input noise unless the filters are orthonormal.
#'
#' @section Input noise:
#' With `input_noise_sd`, the channel is `y = W (x + input noise) + noise`, and
#' the decoder still reconstructs the clean `x`. Use `decoder = "full"` and
#' `constraint = "power"` to get the filters of Atick and Redlich (1990). They
#' remove the input's correlations where it is clean, and smooth it where it is
#' noisy; see `vignette("efficient-coding")`. Orthonormal filters cannot rescale
#' anything, so input noise only lowers their information.
#'
#' @section Labels:
#' A `target` gives each point a label, such as the stimulus behind a recorded
#' population's responses. The filters then maximise
#' `H(label) + E log q(label|y)`, which is a lower bound on the information
#' about the label. Here `H` is the entropy, and the decoder `q` is a
#' multinomial logistic model of the label given the outputs.
#'
#' **Report this fit's `bound`.** It is about the label, and it comes from
#' five-fold cross-validation of the whole procedure, so it holds for new
#' trials.
#'
#' The filters are combinations of the linear discriminants, which are the
#' directions that best separate the labels' means. Unlike Fisher's leading
#' discriminants, they do not let some labels overlap in order to move others
#' further apart. Cross-validation decides how far to trust the measured
#' correlations among the inputs. The filters are orthonormal, and the same in
#' every call.
#'
#' Only labels that differ in their means are found. For labels that differ in
#' other ways, such as the spikes of a complex cell, use [im_dimensions()].
#' There is one discriminant fewer than there are labels, and any further
#' outputs take the principal components of what is left. There may be up to 100
#' labels, each with at least three rows. Rows times inputs, and rows times
#' labels, may each be up to 1e7.
#'
#' @section Optimisers:
#' `"alternate"` is the IM (information maximisation) algorithm of the paper.
#' Each round improves the encoder for a fixed decoder, and then refits the
#' decoder. The encoder is then carried on along its last move, if that helps.
#' `"lbfgs"` is a quasi-Newton search that refits the decoder at every step, and
#' it is usually much faster. Neither method ever lowers the objective. Random
#' starts follow [set.seed()], whatever the number of threads.
#'
#' @section Limits:
#' `x` may hold up to 1e8 values, each of size up to 1e50. There may be up to
#' 500 outputs. Outputs times points, and outputs times inputs, may each be up
#' to 2e7. A full decoder needs either at most 1,000 inputs or at most 1,000
#' points. Time and memory grow in proportion to the number of points.
#'
#' The searches treat noise below a millionth of an output's spread as if it
#' were that much. With so little noise, the fit's `trace` may end below its
#' `energy`.
#'
#' @param x Numeric matrix or data frame with a point in each row, or an array
#'   of points by rows by columns. An angle, marked with [circular()], counts as
#'   two inputs: its place on a circle whose circumference is the period.
#' @param n_components Whole number of outputs. With more outputs than inputs,
#'   they share the signal evenly and average out their noise.
#' @param noise_sd Positive number: the standard deviation of the noise on each
#'   output. The information depends strongly on it, so give it if you know it.
#'   The default is a tenth of the standard deviation of an average input, times
#'   `sqrt(budget / n_components)` if there is a budget. Under `"power"` it is a
#'   tenth of that of an average output, and with a `target` a tenth of that of
#'   the least variable input. Inputs that never vary do not count.
#' @param decoder String: the form of the decoder `q(x|y)`; see Decoders.
#' @param constraint String: the limit on `W`, without which large weights would
#'   drown the noise. `"orthonormal"` makes the filters perpendicular and of
#'   length 1, and `"unit_rows"` only makes them of length 1. Under
#'   `"frobenius"` the squared weights sum to `budget`. Under `"power"` the
#'   variances of the outputs, before their own noise, sum to `budget`. The
#'   default is `"orthonormal"`, or `"unit_rows"` if there are too many outputs
#'   for that.
#' @param ... Must be empty. Later arguments need their full names.
#' @param input_noise_sd Number: the standard deviation of independent noise on
#'   each input, before the weights. Not for the mixture decoder.
#' @param target A label for each row of `x`: a factor, text, logical values or
#'   numbers that repeat. See Labels.
#' @param budget Positive number for `"frobenius"` and `"power"`; by default
#'   `n_components`.
#' @param ridge Number added to the decoder's variances, as if `x` had that much
#'   jitter unseen by the encoder. By default it is 0, unless the covariance
#'   would be singular; then it is a hundredth of the mean variance of the
#'   inputs. A mixture's default is a thousandth.
#' @param n_mixture Whole number of Gaussians in the mixture decoder, up to 100.
#'   The default is 8, or fewer if there are few points.
#' @param center Flag: does the encoder see `x` less its mean? If `FALSE`, `W`
#'   applies to `x` as given. The decoder always has an offset.
#' @param init A starting encoder: `list(W =, b =)`, where `b` may be left out,
#'   or an earlier fit, whose `b` is adjusted to the new `center`. With
#'   `maxit = 0` it is evaluated as given, whatever the constraint.
#' @param restarts Whole number of starts, of which the best is kept. `init` is
#'   the first, and by default the only one. Otherwise the default is 24 for the
#'   mixture, 8 for the diagonal decoder or a `target`, and 2 for the rest.
#' @param maxit Whole number: the most iterations from each start.
#' @param tol Number: the search stops when five iterations raise its objective
#'   by less than this share of it. An energy is counted from its baseline, as
#'   in `gain`.
#' @param method String: `"auto"` takes the formula if there is one, and
#'   otherwise `"lbfgs"`; `"alternate"` is the IM algorithm.
#' @param batch_size Whole number: the most points among which the decoder
#'   chooses at once, when `bound` is computed. The bound cannot exceed the log
#'   of this number, and takes time in proportion to it.
#' @param shape Two whole numbers, if a point is an image: its rows and columns,
#'   filled as by [matrix()]. Plots then show images.
#' @param base Number: the base of the logarithm; 2 gives bits, `exp(1)` nats.
#' @param na.rm Flag: drop the points that have missing values, and record how
#'   many? Otherwise they are an error.
#' @param threads Whole number of threads.
#'
#' @return A list of class `im_linear` and `im_fit`. See [im_fit] for its fields
#'   and methods, and for how `information`, `bound`, `gain` and `energy`
#'   differ.
#' @references Barber, D. and Agakov, F. (2003). The IM algorithm: a variational
#'   approach to information maximization. *Advances in Neural Information
#'   Processing Systems* 16.
#'
#'   Atick, J. J. and Redlich, A. N. (1990). Towards a theory of early visual
#'   processing. *Neural Computation* 2(3), 308-320.
#' @seealso `vignette("im-linear")`
#' @family encoders
#' @export
#' @examples
#' im_linear(iris[1:4], 2)
#' im_linear(iris[1:4], 1, target = iris$Species)
#'
#' # A step: the variance is vertical, but the information is horizontal.
#' set.seed(1)
#' x1 <- runif(300, -1, 1)
#' x <- cbind(x1, x2 = ifelse(abs(x1) < 0.5, 0.75, -0.75) + rnorm(300, 0, 0.02))
#' im_linear(x, 1, noise_sd = 0.05)$W
#' im_linear(x, 1, noise_sd = 0.05, decoder = "mixture")$W
im_linear <- function(x, n_components, noise_sd = NULL,
                      decoder = c("isotropic", "diagonal", "full", "mixture"),
                      constraint = c(
                        "orthonormal", "frobenius", "unit_rows", "power"
                      ),
                      ..., input_noise_sd = 0, target = NULL, budget = NULL,
                      ridge = NULL, n_mixture = NULL,
                      center = TRUE, init = NULL, restarts = NULL,
                      maxit = 2000, tol = 1e-10,
                      method = c("auto", "lbfgs", "alternate"),
                      batch_size = 1024, shape = NULL, base = 2,
                      na.rm = FALSE, # nolint: object_name_linter.
                      threads = getOption("infobound.threads", 2)) {
  check_dots_empty(...)
  method <- check_choice(method)
  settings <- im_settings(
    method, restarts, maxit, tol, threads, ridge, batch_size
  )
  fit <- new_im_data(x, center, shape, base, na.rm, target)
  rank <- min(ncol(fit$x), fit$n - 1)
  k <- check_im_outputs(n_components, fit)
  fit$decoder <- check_choice(decoder)
  if (k > rank && is_left_open(constraint) && is.null(target)) {
    constraint <- "unit_rows"
  }
  fit$constraint <- check_choice(constraint)
  if (fit$constraint == "orthonormal") {
    check_im_outputs(n_components, fit, rank, "orthonormal component")
  }
  mixture <- fit$decoder == "mixture"
  budgeted <- fit$constraint %in% c("frobenius", "power")
  refuse_im_unused(n_mixture, mixture, "the mixture decoder")
  refuse_im_unused(budget, budgeted, "the frobenius and power constraints")
  fit$budget <- if (budgeted) check_im_scale(budget) %||% k
  fit <- im_add_noise(fit, k, noise_sd, input_noise_sd, settings$call)
  init <- check_im_init(init, k, fit)
  fit[c("family", "traced")] <- list("gaussian", "energy")
  fit$score <- if (mixture) "channel" else "decoder"
  fit$b <- init$b %||% numeric(k)

  if (!is.null(target)) {
    return(im_fit_labels(fit, init, settings))
  }
  if (mixture) {
    prior <- im_mixture_prior(fit$x, k, n_mixture, settings)
    fit <- im_add_mixture_encoder(fit, prior, init, settings)
  } else {
    prior <- im_prior(fit$x, fit$decoder, settings)
    centred <- im_shift(fit$x)
    fit <- im_add_linear_encoder(
      fit, centred, im_whiten(prior, fit$x, settings), init, settings,
      im_has_closed_form(fit, prior$ridge),
      guess = im_linear_optimum(centred, k, fit, settings)
    )
  }
  encoded <- im_encode(fit, fit$x, settings)
  add_decoder <- if (mixture) im_add_experts else im_add_gaussian_decoder
  fit <- add_decoder(fit, encoded, prior, settings)
  new_im_fit(fit, encoded, settings, "im_linear")
}

#' Check the two noises of a linear encoder, and add them to the fit
#'
#' @param fit List of the data, with `decoder`, `constraint` and `budget`.
#' @param k Whole number of outputs.
#' @inheritParams im_linear
#' @param call Environment of the user's call.
#' @noRd
im_add_noise <- function(fit, k, noise_sd, input_noise_sd, call) {
  signal <- if (fit$constraint == "power") 1 else im_variances(fit$x)
  signal <- signal[signal > 0]
  # Any input may carry the label, however small its units.
  signal <- if (is.null(fit$labels)) mean(signal) else min(signal)
  fit$noise_sd <- check_im_scale(noise_sd, call = call) %||%
    (0.1 * sqrt(signal) * im_output_scale(fit, k))
  fit$input_noise_sd <- check_number(
    input_noise_sd, 0, im_limits$magnitude,
    call = call
  )
  refuse_im_unused(
    if (input_noise_sd > 0) TRUE, fit$decoder != "mixture", "Gaussian decoders",
    "input_noise_sd", call
  )
  fit
}

#' Is `im_linear_optimum()` the best encoder?
#'
#' @param fit A fit.
#' @param ridge Number.
#' @noRd
im_has_closed_form <- function(fit, ridge) {
  ignores_ridge <- fit$constraint == "orthonormal" ||
    (fit$constraint != "power" && fit$input_noise_sd == 0)
  fit$decoder == "isotropic" ||
    (fit$decoder == "full" && (ridge == 0 || ignores_ridge))
}

#' The factor between a fit's weights and the core's, whose budget is `k`
#'
#' @param fit List with `budget`, which may be `NULL`.
#' @param k Whole number of outputs.
#' @noRd
im_output_scale <- function(fit, k) {
  sqrt((fit$budget %||% k) / k)
}

#' Optimise a linear encoder under the fit's constraint, budget and noise
#'
#' @param fit A fit that has `b`.
#' @inheritParams im_optimise
#' @return The fit, with `W` and `search`.
#' @noRd
im_search_linear <- function(fit, problem, given, count, settings) {
  problem$k <- length(fit$b)
  scale <- im_output_scale(fit, problem$k)
  problem$constraint <- fit$constraint
  problem$noise_sd <- fit$noise_sd / scale
  problem$input_noise_sd <- fit$input_noise_sd
  fit$search <- im_optimise(problem, given, count, settings)
  fit$W <- scale * t(fit$search$weights)
  fit
}

#' Find the linear encoder for a Gaussian decoder
#'
#' Its matrices are evaluated only if they are needed.
#'
#' @inheritParams im_search_linear
#' @param inputs,white Centred numeric matrices; the second is the target, from
#'   `im_whiten()`.
#' @inheritParams im_restarts
#' @param closed Flag: is `guess` the optimum?
#' @param guess Numeric matrix, outputs by inputs.
#' @noRd
im_add_linear_encoder <- function(fit, inputs, white, init, settings, closed,
                                  guess) {
  if (im_takes_as_given(init, settings)) {
    return(im_add_given(fit, init))
  }
  if (closed && settings$method == "auto") {
    fit[c("W", "search")] <- list(guess, im_direct("closed form"))
    return(fit)
  }
  problem <- list(
    objective = "energy", input = inputs, target = white, shape = fit$decoder,
    dimension = ncol(white)
  )
  given <- list(if (!is.null(init)) t(init$W), if (!closed) t(guess))
  count <- im_restarts(settings, init, if (fit$decoder == "diagonal") 8 else 2)
  im_search_linear(fit, problem, given, count, settings)
}
