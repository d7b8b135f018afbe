#' Maximise information with a kernel encoder
#'
#' Data that lie on rings, spirals or other curved shapes are poorly described
#' by weighted sums of their inputs. This function finds a few noisy outputs
#' that may depend on the inputs in a curved way. The channel is
#' `y = W phi(x) + noise`, where `x` is a point and `phi(x)` are its *features*.
#' The features come from a *kernel*, a function that says how alike two points
#' are. Given several kernels or bandwidths, the function chooses among them by
#' cross-validation.
#'
#' `plot()` shows the points' codes, which are their outputs before noise, and
#' `predict()` gives the codes of new points. The printed `information` is what
#' the outputs say about which of your points was sent. To report a figure for
#' the source of the points, use [im_evaluate()] on new ones; [im_fit] explains
#' the fit's other numbers. Information depends on the size of the codes against
#' the noise, and the defaults for those differ among encoders. To compare
#' encoders fairly, give them the same `noise_sd`, and the same `power` in
#' [im_information()].
#'
#' @section The diffusion kernel:
#' The default kernel looks for rings, spirals and clusters. Imagine a random
#' walk that steps between neighbouring points. The features are the
#' `n_components` functions of a point that change most slowly during that walk,
#' so that a point's code says most about its neighbour's (Coifman and Lafon,
#' 2006). Each feature has variance 1, and each is an output.
#'
#' There is no bandwidth to choose, because the size of a step follows the
#' distance to the 15th nearest neighbour. Distances are measured along chains
#' of near points. So the walk follows a curve over the chance gaps of a sample,
#' and does not jump to another arm of a spiral.
#'
#' Groups that noise has joined are not told apart, and groups that nearly touch
#' get codes that shade into one another. A code that names a cluster says
#' little about which of its points was sent, so on clusters expect less
#' `information` than from [im_linear()].
#'
#' @section Targets and objectives:
#' By default the fit maximises the *energy*, which is the mean log density that
#' a linear Gaussian decoder gives to its `target`. With `target = "features"`
#' the decoder reconstructs `phi(x)`, and the encoder is kernel principal
#' component analysis. Each kernel then has its own target, so the energies of
#' different kernels cannot be compared. With `target = "input"` the decoder
#' reconstructs `x`. Energies can then be compared, though the winner depends on
#' the noise and on the kernels' scales. In both cases the rows of `W` are
#' orthonormal, and for the isotropic and full decoders a formula gives them
#' with no search.
#'
#' A linear decoder cannot reward a curved code. If the outputs have the same
#' power (their total variance before noise), no kernel has a higher isotropic
#' energy than [im_linear()]. To profit from a curved code, use
#' `objective = "bound"`. It maximises the information about which point was
#' sent, among batches of up to 256 points, with the power fixed at `budget`.
#'
#' To limit overfitting, that objective uses only the leading principal
#' components of the features. It takes one for every ten points, at most 100,
#' and none whose variance is below 1e-4 of the first's. Kernels are then
#' compared by the same measure on held-out points, at equal power.
#'
#' @section Limits:
#' The limits of [im_linear()] apply. Features are computed from a point's
#' likeness to some *landmarks*, which are all the points or a sample of
#' `max_rank` of them. Points times landmarks may be up to 1e8. Above `max_rank`
#' points, time and memory grow in proportion to their number.
#'
#' @param n_components Whole number of outputs.
#' @inheritParams im_linear
#' @param kernel `"diffusion"`;
#'   `"gaussian"`, `exp(-|x - z|^2 / (2 * bandwidth^2))`;
#'   `"polynomial"`, `(1 + x'z / bandwidth^2)^degree`; `"linear"`; or a
#'   function. A function takes two points and returns a number, as kernlab's
#'   kernels do, or (much faster) takes two matrices and returns a number for
#'   each pair of rows. It sees `x` as given, and is stored in the fit. A vector
#'   or list gives several candidates. The default is `"diffusion"`, but it is
#'   `"gaussian"` if you choose a `bandwidth`, `target` or `objective`. An
#'   earlier fit as `init` passes on which of the two it has.
#' @param target String: what the decoder reconstructs.
#' @param bandwidth Positive numbers; each is a candidate. The default is the
#'   median distance between points.
#' @param degree Whole numbers for the polynomial kernel; each is a candidate.
#'   The default is 3.
#' @param noise_sd Positive number: the standard deviation of the noise on each
#'   output. The default is a twentieth of the root mean square length of the
#'   centred features, or 0.05 for the diffusion kernel; for
#'   `objective = "bound"`, a tenth of the standard deviation of an average
#'   output.
#' @param decoder String: `"isotropic"`, `"diagonal"` or `"full"`, as in
#'   [im_linear()].
#' @param objective String: what is maximised.
#' @param budget Positive number: the output power for `objective = "bound"`; by
#'   default `n_components`.
#' @param folds Whole number of folds for choosing among candidates, up to 100.
#' @param max_rank Whole number, up to 1,000. With more points than this, the
#'   features are those of a random sample of this many landmarks (Nystrom's
#'   approximation). The default is exact up to 1,000 points, and then falls
#'   smoothly to 500 landmarks at 4,000.
#' @param ridge Number added to the decoder's variances, as in [im_linear()].
#' @param center Flag: do the polynomial and linear kernels see `x` less its
#'   mean? The features are centred in any case.
#' @param init A starting encoder: `list(W =, b =)`, or an earlier fit with the
#'   same kernel, bandwidth and degree, whose landmarks are kept. With
#'   `maxit = 0` it is evaluated as given.
#' @param restarts Whole number of starts, of which the best is kept. `init` is
#'   the first, and by default the only one. Otherwise the default is 8 for the
#'   diagonal decoder, 4 for `objective = "bound"` and 2 for the rest.
#'
#' @return A list of class `im_kernel` and `im_fit`; see [im_fit]. `W` is
#'   outputs by features. `kernel`, `bandwidth` and `degree` describe the kernel
#'   used. If there were several, `selection` is a data frame of them, with the
#'   `held_out` energy or bound of each, its standard error `se` over folds, and
#'   which was `chosen`.
#' @references Coifman, R. R. and Lafon, S. (2006). Diffusion maps. *Applied and
#'   Computational Harmonic Analysis* 21(1), 5-30.
#' @seealso `vignette("im-kernel")`
#' @family encoders
#' @export
#' @examples
#' set.seed(1)
#' ring <- rep(1:2, 100)
#' angle <- runif(200, 0, 2 * pi)
#' rings <- ring * cbind(cos(angle), sin(angle)) + rnorm(400, sd = 0.08)
#' plot(im_kernel(rings, 2), col = factor(ring))
#'
#' fit <- im_kernel(iris[1:4], 2, "gaussian", bandwidth = c(0.5, 2, 8))
#' fit$selection
#' predict(fit, iris[c(1, 51, 101), 1:4])
#'
#' # Kernel PCA, with a kernel of your own.
#' laplacian <- function(a, b) exp(-sum(abs(a - b)))
#' plot(im_kernel(iris[1:4], 2, laplacian, "features"), col = iris$Species)
im_kernel <- function(x, n_components, kernel = NULL,
                      target = c("input", "features"), ..., bandwidth = NULL,
                      degree = NULL, noise_sd = NULL,
                      decoder = c("isotropic", "diagonal", "full"),
                      objective = c("energy", "bound"), budget = NULL,
                      folds = 5, max_rank = NULL, ridge = NULL, center = TRUE,
                      init = NULL, restarts = NULL, maxit = 2000, tol = 1e-8,
                      method = c("auto", "lbfgs", "alternate"),
                      batch_size = 1024, shape = NULL, base = 2,
                      na.rm = FALSE, # nolint: object_name_linter.
                      threads = getOption("infobound.threads", 2)) {
  check_dots_empty(...)
  method <- check_choice(method)
  settings <- im_settings(
    method, restarts, maxit, tol, threads, ridge, batch_size
  )
  fit <- new_im_data(x, center, shape, base, na.rm)
  k <- check_im_outputs(n_components, fit, fit$n - 1)
  if (is.null(kernel)) {
    open <- is_left_open(target) && is_left_open(objective)
    kernel <- im_usual_kernel(open && is.null(bandwidth), init)
  }
  fit$target <- check_choice(target)
  fit$decoder <- check_choice(decoder)
  fit$traced <- check_choice(objective)
  fit$noise_sd <- check_im_scale(noise_sd)
  fit[c("family", "b")] <- list("gaussian", numeric(k))
  refuse_im_unused(budget, fit$traced == "bound", "objective = \"bound\"")
  if (fit$traced == "bound") {
    refuse_im_alternation(settings, "the point bound")
    fit[c("constraint", "score")] <- list("power", "channel")
    fit$budget <- check_im_scale(budget) %||% k
  } else {
    fit[c("constraint", "score")] <- list("orthonormal", "decoder")
  }
  folds <- check_count(folds, min = 2, max = 100)
  settings$n_landmarks <- check_count(max_rank, 2, 1000, null_ok = TRUE) %||%
    round(min(1000, max(500, sqrt(1e9 / fit$n)))) # at a level cost
  check_size(
    as.double(fit$n) * min(fit$n, settings$n_landmarks), im_limits$values,
    "The kernel features", "Lower `max_rank`.", settings$call
  )

  candidates <- im_kernel_candidates(kernel, bandwidth, degree, fit$x, settings)
  if (length(candidates) > 1) {
    refuse_im_unused(init, FALSE, "a single kernel")
    fit$selection <- im_select_kernel(fit, candidates, folds, settings)
    candidates <- candidates[fit$selection$chosen]
  }
  trained <- im_train_kernel(fit, candidates[[1]], init, settings)
  new_im_fit(trained$fit, trained$encoded, settings, "im_kernel")
}

#' The kernel when the user names none
#'
#' @param open Flag: are the bandwidth, target and objective all left open?
#' @param init The user's starting encoder, unchecked.
#' @noRd
im_usual_kernel <- function(open, init) {
  diffuses <- if (inherits(init, "im_kernel")) {
    identical(init$kernel, "diffusion")
  } else {
    open
  }
  if (diffuses) "diffusion" else "gaussian"
}

#' Fit the encoder and decoder for one kernel
#'
#' @param fit List of the data and choices that [im_kernel()] has checked.
#' @param kernel List from `im_kernel_candidates()`.
#' @param init The user's starting encoder, unchecked.
#' @param settings List from `im_settings()`, with `n_landmarks`.
#' @return List: the `fit`, and its data `encoded`.
#' @noRd
im_train_kernel <- function(fit, kernel, init, settings) {
  call <- settings$call
  k <- length(fit$b)
  described <- c("kernel", "bandwidth", "degree")
  fit[described] <- kernel[described]
  kernel$center <- fit$center
  # Landmarks are random, and an earlier fit's weights apply only to its own.
  fit$features <- if (inherits(init, "im_kernel")) {
    im_inherit_features(init, kernel, fit, call)
  } else {
    im_feature_map(kernel, fit$x, k, settings)
  }
  features <- im_features(fit$features, fit$x, settings)
  fit$features$mean <- colMeans(features)
  features <- im_shift(features, fit$features$mean)
  if (k > ncol(features)) {
    abort_infobound(c(
      "{.arg n_components} is {k}, but the {kernel$kernel} kernel has only
       {ncol(features)} feature{?s} on these data.",
      i = "Ask for fewer components."
    ), call = call)
  }
  init <- check_im_init(init, k, fit, call)
  fit$b <- init$b %||% fit$b

  target <- if (fit$target == "input") fit$x else features
  prior <- im_prior(target, fit$decoder, settings)
  fit <- if (fit$traced == "bound") {
    im_add_bound_encoder(fit, features, init, settings)
  } else {
    im_add_feature_encoder(
      fit, features, im_whiten(prior, target, settings), init, settings
    )
  }
  encoded <- im_encode(fit, fit$x, settings, features)
  fit <- im_add_gaussian_decoder(fit, encoded, prior, settings)
  list(fit = fit, encoded = encoded)
}

#' Find the orthonormal encoder of features that maximises the energy
#'
#' @inheritParams im_add_linear_encoder
#' @noRd
im_add_feature_encoder <- function(fit, inputs, white, init, settings) {
  k <- length(fit$b)
  # A walk has a feature for each output, and more outputs must not add noise.
  total <- if (is.null(fit$features$kernel$walk)) sum else mean
  fit$noise_sd <- fit$noise_sd %||% (0.05 * sqrt(total(im_variances(inputs))))
  # With an output for every mode of a walk, all turns of them are as good.
  modes <- !is.null(fit$features$kernel$walk) && k == ncol(inputs)
  im_add_linear_encoder(
    fit, inputs, white, init, settings, modes || fit$decoder != "diagonal",
    guess = if (modes) {
      diag(k)
    } else if (fit$target == "input") {
      t(im_core(settings, cpp_im_regression, inputs, white, k, fit$noise_sd))
    } else {
      im_linear_optimum(inputs, k, fit, settings)
    }
  )
}

#' Find the encoder that maximises the point bound at fixed power
#'
#' @inheritParams im_add_linear_encoder
#' @noRd
im_add_bound_encoder <- function(fit, inputs, init, settings) {
  k <- length(fit$b)
  fit$noise_sd <- fit$noise_sd %||% (0.1 * im_output_scale(fit, k))
  if (im_takes_as_given(init, settings)) {
    return(im_add_given(fit, init))
  }
  most <- min(ncol(inputs), max(k, min(100, fit$n %/% 10)))
  axes <- im_axes(inputs, most, settings)
  kept <- seq_len(max(k, sum(axes$values >= 1e-4 * axes$values[1])))
  size <- sqrt(axes$values[kept])
  basis <- axes$vectors[, kept, drop = FALSE]
  given <- list(
    if (!is.null(init)) size * t(init$W %*% basis), diag(1, length(kept), k)
  )
  problem <- list(
    objective = "information", batch_size = min(settings$batch_size, 256),
    input = im_stretch(axes$scores[, kept, drop = FALSE], 1 / size)
  )
  count <- im_restarts(settings, init, 4)
  fit <- im_search_linear(fit, problem, given, count, settings)
  fit$W <- tcrossprod(im_stretch(fit$W, 1 / size), basis)
  fit
}

#' Compare kernels by cross-validation
#'
#' @inheritParams im_train_kernel
#' @param candidates List from `im_kernel_candidates()`.
#' @param folds Whole number.
#' @noRd
im_select_kernel <- function(fit, candidates, folds, settings) {
  call <- settings$call
  if (fit$target == "features" && fit$traced == "energy") {
    abort_infobound(c(
      "Kernels cannot be compared with {.code target = \"features\"}: each has a
       different target.",
      i = "Give one kernel and bandwidth, or use {.code target = \"input\"}."
    ), call = call)
  }
  if (fit$n < 2 * folds) {
    abort_infobound(c(
      "{folds} {.arg folds} need {2 * folds} points; {.arg x} has {fit$n}.",
      i = "Lower {.arg folds}, or give one kernel."
    ), call = call)
  }
  fold <- sample(rep_len(seq_len(folds), fit$n))
  scores <- matrix(0, length(candidates), folds)
  for (i in cli::cli_progress_along(scores, "Comparing kernels")) {
    kernel <- candidates[[row(scores)[i]]]
    scores[i] <- im_held_out(fit, kernel, fold == col(scores)[i], settings)
  }
  scores <- from_nats(scores, fit$base)
  held_out <- drop(scores %*% tabulate(fold)) / fit$n
  data.frame(
    kernel = vapply(candidates, `[[`, "", "kernel"),
    bandwidth = vapply(candidates, `[[`, 0, "bandwidth"),
    degree = vapply(candidates, `[[`, 0, "degree"),
    held_out = held_out, se = apply(scores, 1, stats::sd) / sqrt(folds),
    chosen = seq_along(candidates) == which.max(held_out)
  )
}

#' Train a kernel on some points, and score it on the others, in nats
#'
#' @inheritParams im_train_kernel
#' @param held Logical vector: the points held out.
#' @noRd
im_held_out <- function(fit, kernel, held, settings) {
  test <- fit$x[held, , drop = FALSE]
  fit[c("x", "n")] <- list(fit$x[!held, , drop = FALSE], sum(!held))
  fit <- im_train_kernel(fit, kernel, NULL, settings)$fit
  encoded <- im_encode(fit, test, settings)
  if (fit$traced == "energy") {
    return(im_energy(fit, encoded, settings)$energy)
  }
  factor <- im_power_factor(fit, encoded$drive, fit$budget)
  encoded$drive <- factor * encoded$drive
  im_point_bound(fit, encoded, settings, beta = 1)$bound
}
