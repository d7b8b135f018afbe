test_that("a fit's own data give back its numbers", {
  set.seed(1)
  x <- im_cloud()
  fits <- list(
    im_linear(x, 2), im_linear(x, 2, decoder = "mixture", restarts = 1),
    im_kernel(x, 2), im_kernel(x, 2, target = "features"),
    im_population(x, 3), im_population(x, 2, "poisson")
  )
  shared <- c("energy", "gain", "bound", "ceiling", "p_correct")
  for (fit in fits) {
    expect_close(unlist(im_evaluate(fit, x)[shared]), unlist(fit[shared]), 1e-8)
  }
})

test_that("the held-out bound keeps the decoder and beta frozen", {
  set.seed(2)
  x <- im_cloud(50, 3)
  fit <- im_population(x[1:30, ], 3, "logistic", "isotropic", 1, base = exp(1))
  held_out <- im_evaluate(fit, x[31:50, ])
  expect_close(held_out$bound, oracle_im_bound(fit, x = x[31:50, ]), 1e-10)
  expect_equal(held_out[c("n", "unit")], data.frame(n = 20L, unit = "nats"))
  expect_equal(im_evaluate(fit, x[1, ])$bound, 0)
})

test_that("held-out bounds lie just under a known information", {
  set.seed(3)
  fit <- im_linear(rnorm(500), 1, noise_sd = 0.5)
  entropy <- log2(2 * pi * exp(1)) / 2
  runs <- do.call(rbind, replicate(60, simplify = FALSE, {
    im_evaluate(fit, rnorm(200), entropy = entropy, draws = 400)
  }))
  truth <- log2(1 + 1 / 0.25) / 2
  for (bounds in runs[c("bound", "entropy_bound")]) {
    expect_lt(mean(bounds), truth + 3 * sd(bounds) / sqrt(60))
    expect_gt(mean(bounds), truth - 0.06)
  }
  expect_lt(abs(log(mean(runs$bound_se) / sd(runs$bound))), 0.35)
})

test_that("the printout and the evaluation lead to the tightest figure", {
  set.seed(5)
  fit <- im_linear(matrix(rnorm(8000), ncol = 8), 2)
  printed <- capture.output(print(fit))
  expect_match(printed, "im_information\\(\\) on new", all = FALSE)
  expect_false(any(grepl("gain|energy", printed, ignore.case = TRUE)))
  held_out <- im_evaluate(fit, matrix(rnorm(8000), ncol = 8))
  truth <- log2(1 + 1 / fit$noise_sd^2)
  expect_equal(names(held_out)[1], "information")
  expect_lt(held_out$information, truth)
  expect_gt(held_out$information, truth - 0.4)
})

test_that("one new point has a bound of exactly zero", {
  one <- im_evaluate(im_linear(iris[1:4], 2), iris[1, 1:4])
  expect_equal(c(one$bound, one$bound_se, one$ceiling), c(0, 0, 0))
  fit <- im_population(iris[1:4], 2, maxit = 0)
  expect_refusal(im_laplace(fit, iris[1, 1:4]), "two points")
})

test_that("the entropy bound is withheld on points that trained the fit", {
  set.seed(4)
  noise <- function(n) matrix(rnorm(50 * n), n)
  x <- noise(40)
  entropy <- 25 * log2(2 * pi * exp(1))
  bound <- function(fit, ...) {
    im_evaluate(fit, ..., entropy = entropy)$entropy_bound
  }
  fit <- im_linear(x, 2, noise_sd = 1)
  copy <- im_linear(x, 2, noise_sd = 1, init = fit, maxit = 0)
  expect_message(expect_true(is.na(bound(fit))), "trained on 40 of these")
  expect_message(expect_true(is.na(bound(copy, x))), "only for new points")
  expect_message(bound(fit, rbind(noise(9), x[3, ])), "trained on 1 of these")
  # The source has one bit.
  expect_lt(bound(fit, noise(2000)), 1)
  given <- list(W = diag(1, 2, 50))
  expect_lt(bound(im_linear(x, 2, 1, init = given, maxit = 0)), 1)

  units <- im_population(x[, 1], 2)
  expect_message(laplace <- im_laplace(units, entropy = 2), "new points")
  expect_true(is.na(laplace$bound) && is.na(laplace$bound_se))
})
