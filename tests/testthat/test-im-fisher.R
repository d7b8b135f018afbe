test_that("the Fisher approximation is its formula", {
  set.seed(1)
  x <- im_cloud(20, 2)
  init <- list(W = matrix(rnorm(8, sd = 0.5), 4), b = rnorm(4))
  for (family in c("logistic", "poisson")) {
    link <- if (family == "poisson") "exp" else "auto"
    fit <- im_population(x, 4, family, link = link, init = init, maxit = 0)
    u <- im_fit_drive(fit)
    precision <- if (family == "poisson") exp(u) else plogis(u) * plogis(-u)
    term <- mean(apply(precision, 1, function(j) {
      log2(det(t(init$W) %*% diag(j) %*% init$W / (2 * pi * exp(1)))) / 2
    }))
    expect_close(im_fisher(fit, entropy = 3)$approximation, 3 + term, 1e-10)
    estimated <- im_fisher(fit)
    expect_close(estimated$approximation, estimated$entropy + term, 1e-10)
    each <- im_fisher(fit, pointwise = TRUE)
    expect_close(each[7, , ], crossprod(sqrt(precision[7, ]) * init$W), 1e-10)
  }
  digits <- im_population(im_ones_and_eights(), 7, restarts = 1)
  expect_equal(im_fisher(digits)$approximation, -Inf)
  laplace <- im_laplace(digits, draws = 60)
  expect_true(is.finite(laplace$gain) && is.na(laplace$energy))
})

test_that("the Laplace decoder matches a direct search for each mode", {
  set.seed(2)
  x <- im_cloud(6, 3)
  covariance <- cov(x) * 5 / 6
  init <- list(W = matrix(rnorm(6), 2), b = c(0.5, -0.5))
  rates <- list(exp = exp, softplus = function(u) log1p(exp(u)))
  for (link in c("auto", names(rates))) {
    fit <- im_population(
      x, 2, if (link == "auto") "logistic" else "poisson",
      link = link, init = init, maxit = 0, base = exp(1)
    )
    chances <- function(y, point) {
      u <- im_fit_drive(fit, t(point))
      if (link == "auto") plogis(y * u) else dpois(y, rates[[link]](u))
    }
    responses <- im_draw(fit, im_fit_drive(fit), im_run(), seed = 0)
    energies <- vapply(1:6, function(i) {
      cost <- function(point) {
        -sum(log(chances(responses[i, , 1], point))) -
          im_log_normal(point, colMeans(x), covariance)
      }
      mode <- optim(
        colMeans(x), cost,
        method = "BFGS", hessian = TRUE, control = list(reltol = 1e-14)
      )
      im_log_normal(x[i, ], mode$par, solve(mode$hessian))
    }, 0)
    result <- im_laplace(fit, entropy = 2, draws = 6)
    expect_close(c(result$energy, result$bound), mean(energies) + c(0, 2), 1e-4)
    expect_close(result$bound_se, sd(energies) / sqrt(6), 1e-4)
  }
})

test_that("the Laplace gain and bound each have their own standard error", {
  set.seed(3)
  weak <- list(W = c(0.5, 0.5), b = c(0, 0))
  fit <- im_population(qnorm(ppoints(200)), 2, init = weak, maxit = 0)
  runs <- do.call(rbind, replicate(100, simplify = FALSE, {
    im_laplace(fit, rnorm(100), entropy = 2, draws = 100)
  }))
  expect_close(mean(runs$se) / sd(runs$gain), 1, 0.25)
  expect_close(mean(runs$bound_se) / sd(runs$bound), 1, 0.25)
  expect_equal(names(runs)[ncol(runs)], "bound_se")
})

test_that("a point at which every unit saturates counts for what it is", {
  x <- c(-400, -1, 0, 1, 300)
  ramps <- list(W = c(2, 3), b = c(0, 0))
  fit <- im_population(
    x, 2,
    init = ramps, maxit = 0, center = FALSE, base = exp(1)
  )
  log_fisher <- log(4) + dlogis(2 * x, log = TRUE) +
    log1p(9 / 4 * exp(dlogis(3 * x, log = TRUE) - dlogis(2 * x, log = TRUE)))
  expected <- (mean(log_fisher) - log(2 * pi) - 1) / 2
  expect_close(im_fisher(fit, entropy = 0)$approximation, expected, 1e-8)
  expect_close(im_fisher(fit, pointwise = TRUE), exp(log_fisher), 1e-12)

  # A Gaussian bell of peak 1 has J = x^2 exp(-x^2 / 2).
  bell <- im_population(
    x + 0.5, 1, "poisson",
    tuning = "bell", init = list(W = 1, preferred = 0), maxit = 0, base = exp(1)
  )
  expected <- (mean(log((x + 0.5)^2) - (x + 0.5)^2 / 2) - log(2 * pi) - 1) / 2
  expect_close(im_fisher(bell, entropy = 0)$approximation, expected, 1e-6)
})

test_that("Gaussian tuning curves have their Fisher information", {
  x <- qnorm(ppoints(50))
  preferred <- seq(-8, 8, by = 0.25)
  bells <- list(W = 0 * preferred + 2, preferred = preferred)
  fit <- im_population(
    x, 65, "poisson",
    tuning = "bell", init = bells, maxit = 0
  )
  # An even array has J = sqrt(2 pi) * peak rate / (width * spacing).
  expected <- log2(sqrt(2 * pi) / (0.5 * 0.25) / (2 * pi * exp(1))) / 2
  expect_close(im_fisher(fit, entropy = 0)$approximation, expected, 1e-8)
  expect_refusal(im_laplace(fit), "one peak")
})

test_that("all three agree for many units; for steep ones Laplace is loose", {
  x <- qnorm(ppoints(400))
  entropy <- log2(2 * pi * exp(1)) / 2
  compare <- function(weights, biases) {
    init <- list(W = matrix(weights), b = biases)
    fit <- im_population(x, length(biases), init = init, maxit = 0)
    c(
      im_information(fit)$information,
      im_fisher(fit, entropy = entropy)$approximation,
      im_laplace(fit, entropy = entropy, draws = 2000)$bound
    )
  }
  many <- compare(rep(2, 150), seq(-6, 6, length.out = 150))
  expect_lt(diff(range(many)), 0.1)
  steep <- compare(30, 0)
  expect_lt(steep[2], 0)
  expect_lt(steep[3], steep[1] - 0.2)
})
