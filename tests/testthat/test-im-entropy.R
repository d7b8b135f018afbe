test_that("known entropies are found, whatever the source's shape", {
  set.seed(1)
  normal <- log(2 * pi * exp(1)) / 2
  mixing <- rbind(c(1, 0.7), c(0.5, 1))
  volume <- log(det(mixing))
  a <- rnorm(2000)
  sources <- list(
    list(qlnorm(ppoints(1000)), normal), list(rexp(2000), 1),
    list(runif(2000), 0), list(round(a, 1), normal),
    list(exp(matrix(rnorm(4000), ncol = 2) %*% mixing), 2 * normal + volume),
    list(cbind(a, a^2 + rnorm(2000, sd = 0.3)), 2 * normal + log(0.3))
  )
  for (source in sources) {
    found <- im_source_entropy(as.matrix(source[[1]]), im_run())
    expect_lt(abs(found - source[[2]]), 0.08 * NCOL(source[[1]]))
  }
  expect_identical(im_source_entropy(cbind(a, 2 * a), im_run()), NA_real_)
})

test_that("the Fisher approximation holds on a skewed source", {
  x <- qlnorm(ppoints(1000))
  thresholds <- seq(-2, 30, by = 0.1)
  units <- list(W = 0 * thresholds + 10, b = -10 * thresholds)
  fit <- im_population(x, 321, init = units, center = FALSE, maxit = 0)
  expect_lt(abs(im_fisher(fit)$approximation - fit$information), 0.15)
})

test_that("mixtures of skewed or bounded sources are unmixed", {
  set.seed(2)
  mixing <- matrix(rnorm(16), 4)
  volume <- determinant(mixing)$modulus[[1]]
  for (source in list(list(rexp, 1), list(runif, 0))) {
    errors <- replicate(4, {
      x <- matrix(source[[1]](4000), ncol = 4) %*% mixing
      im_source_entropy(x, im_run()) - 4 * source[[2]] - volume
    })
    expect_lt(abs(mean(errors)), 0.1)
  }
})

test_that("rounded inputs, and chance correlations, do not lower the entropy", {
  set.seed(3)
  dice <- matrix(sample(6, 2000, TRUE) + 0, ncol = 2)
  expect_lt(abs(im_source_entropy(dice, im_run()) - log(36)), 0.1)
  # In such a sample, chance correlations alone hold 2.9 nats.
  wide <- matrix(rnorm(6000), ncol = 40)
  found <- im_entropy_in_frame(wide, im_run())
  expect_lt(abs(found - 20 * log(2 * pi) - 20), 1.5)
})

test_that("an entropy that cannot be estimated gives no approximation", {
  set.seed(5)
  mixed <- function(n, d) matrix(rexp(n * d), n) %*% matrix(rnorm(d^2), d)
  units <- function(x) {
    im_population(x, ncol(x), init = list(W = diag(0.1, ncol(x))), maxit = 0)
  }
  a <- rnorm(30)
  narrow <- cbind(a, a + rnorm(30, sd = 1e-4))
  for (x in list(mixed(200, 20), mixed(25, 5), mixed(12, 2), narrow)) {
    fit <- units(x)
    expect_message(found <- im_fisher(fit), "cannot be estimated")
    expect_identical(c(found$approximation, found$entropy), c(NA_real_, NA))
    expect_true(is.finite(im_fisher(fit, entropy = 0)$approximation))
  }
  expect_true(is.finite(im_fisher(units(mixed(26, 5)))$approximation))
})

test_that("the distances to neighbours are those of the whole table", {
  set.seed(4)
  for (d in c(1, 2, 7)) {
    x <- round(matrix(rnorm(60 * d), 60), 1)
    table <- unname(as.matrix(dist(x)))
    expected <- apply(table, 1, function(row) sort(row)[5])
    expect_close(im_core(im_run(), cpp_im_neighbours, x, 4), expected, 1e-12)
  }
})
