# The first two units correlate at 0.9 or -0.9, and nothing else differs.
correlated_pair <- function(y, units) {
  x <- matrix(stats::rnorm(length(y) * units), length(y))
  x[, 2] <- c(0.9, -0.9)[y] * x[, 1] + sqrt(0.19) * x[, 2]
  x
}

test_that("a code in one pair's correlation is read, and predicted", {
  withr::local_seed(1)
  large <- correlated_pair(rep(1, 1e5), 2)
  truth <- 1 - mean(log2(1 + exp(-1.8 / 0.19 * large[, 1] * large[, 2])))
  y <- rep(1:2, 250)
  for (units in c(2, 30)) {
    x <- correlated_pair(y, units)
    fit <- mi_decode(x, y, folds = 5)
    expect_close(fit$estimate, truth, 0.12)
    expect_lt(mi_decode(x, y, folds = 5, decoder = "linear")$estimate, 0.02)
    new <- predict(fit, correlated_pair(y, units))
    expect_close(1 + mean(log2(new[cbind(1:500, y)])), truth, 0.12)
  }
  expect_output(print(fit), "kernel decoder was used in 5")
})

test_that("among many units, a pair and a shared mode are both found", {
  withr::local_seed(2)
  y <- rep(1:2, 150)
  order <- sample(150)
  x <- correlated_pair(y, 150)[, order]
  expect_gt(mi_decode(x, y, folds = 3, decoder = "kernel")$estimate, 0.4)
  fit <- mi_decode(x, y, folds = 3)
  expect_gt(fit$estimate, 0.4)
  new <- predict(fit, correlated_pair(y, 150)[, order])
  expect_gt(1 + mean(log2(new[cbind(1:300, y)])), 0.4)
  fit$decoder$shared$readouts <- lapply(
    fit$decoder$shared$readouts, \(own) replace(own, "pairs", list(150:151))
  )
  expect_error(predict(fit, x), "altered", class = "infobound_error")
  # A mode that all units share lies among the principal components.
  x <- matrix(stats::rnorm(3e4), 300) + (y == 1) * stats::rnorm(300)
  expect_gt(mi_decode(x, y, folds = 3)$estimate, 0.3)
})

test_that("steady correlations do not hide one that changes", {
  withr::local_seed(6)
  y <- rep(1:2, 150)
  x <- correlated_pair(y, 100)
  x[, 3:12] <- 0.3 * x[, 3:12] + stats::rnorm(300)
  expect_gt(mi_decode(x, y, folds = 3)$estimate, 0.4)
  # Nor is a pair lost whose correlation keeps its sign.
  x <- matrix(stats::rnorm(3e4), 300)
  x[y == 1, 2] <- 0.9 * x[y == 1, 1] + sqrt(0.19) * x[y == 1, 2]
  pairs <- lapply(
    mi_decode(x, y, folds = 3)$decoder$shared$readouts, `[[`, "pairs"
  )
  expect_true("1, 2" %in% apply(matrix(unlist(pairs), 2), 2, toString))
})

test_that("the search for pairs learns nothing of the held-out labels", {
  withr::local_seed(7)
  # So few trials in so many pairs would give a leak much to pick from.
  bits <- replicate(8, {
    x <- matrix(stats::rnorm(60 * 1000), 60)
    fit <- mi_decode(x, sample(rep(1:2, 30)), folds = 3, decoder = "kernel")
    fit$estimate
  })
  expect_lt(mean(bits), 0.02)
})

test_that("the Gaussian kernel reads what no quadratic can", {
  withr::local_seed(3)
  band <- sample(rep(1:6, 50))
  fit <- mi_decode(band + stats::rnorm(300, 0, 0.1), band %% 2, folds = 3)
  expect_gt(fit$estimate, 0.7)
})

test_that("a linear code, or none, loses little to the choice", {
  withr::local_seed(4)
  y <- rep(1:4, 25)
  for (tuning in c(0, 0.3)) {
    losses <- replicate(10, {
      x <- drifting_counts(8, y, drift = 0, tuning = tuning)
      each <- vapply(c("linear", "auto"), function(decoder) {
        withr::with_preserve_seed(mi_decode(x, y, decoder = decoder)$estimate)
      }, 0)
      each[1] - each[2]
    })
    expect_lt(abs(mean(losses)), 0.01)
  }
})

test_that("the permutation test sees what the kernel sees", {
  withr::local_seed(5)
  y <- rep(1:2, 100)
  p <- function(units, ...) {
    counts <- round(pmax(10 + 3 * correlated_pair(y, units), 0))
    x <- recording_of_units(counts, stimulus = y)
    mi_decode_scan(x, width = 0.1, folds = 3, permutations = 199, ...)$p_value
  }
  expect_equal(p(12), 1 / 200)
  expect_gt(p(12, decoder = "linear"), 0.01)
  expect_equal(p(100), 1 / 200)
})
