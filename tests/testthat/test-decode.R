poisson_counts <- function(rates, y) {
  matrix(stats::rpois(length(y) * ncol(rates), rates[y, ]), length(y))
}

test_that("the bound is close to the true information, and not above it", {
  withr::local_seed(1)
  rates <- cbind(c(2, 5, 9), c(6, 3, 6))
  cells <- expand.grid(0:40, 0:40)
  given <- apply(
    rates, 1, \(r) dpois(cells[[1]], r[1]) * dpois(cells[[2]], r[2])
  )
  truth <- sum(given / 3 * log2(given / rowMeans(given)))
  y <- rep(1:3, 500)
  fit <- mi_decode(poisson_counts(rates, y), y, folds = 3)
  expect_lt(fit$conf_int[1], truth)
  expect_gt(fit$conf_int[2], truth - 0.03)
  expect_lt(diff(fit$conf_int), 0.2)
  expect_equal(
    fit$estimate, log2(3) + mean(log2(predict(fit)[cbind(1:1500, y)]))
  )
})

test_that("the interval allows for mistakes that a small sample lacks", {
  withr::local_seed(1)
  # A code that errs once in 30 trials often shows no error in 40.
  truth <- 1 + log2(1 / 30) / 30 + log2(29 / 30) * 29 / 30
  y <- rep(0:1, 20)
  fit <- mi_decode(y + stats::rnorm(40, sd = 0.01), y, folds = 5)
  expect_gt(fit$estimate, truth)
  expect_lt(fit$conf_int[1], truth)
})

test_that("many noisy units with random labels give nothing", {
  withr::local_seed(1)
  y <- rep(1:3, 20)
  estimates <- replicate(8, {
    mi_decode(poisson_counts(matrix(3, 3, 80), y), y, folds = 3)$estimate
  })
  expect_lt(mean(estimates), 0.02)
  expect_gt(mean(estimates), -0.1)
  expect_close(mi_decode(matrix(0, 60, 2), y, folds = 2)$estimate, 0, 1e-9)
})

test_that("nothing in a fold affects the decoder that it is tested on", {
  y <- rep(1:3, 20)
  x <- withr::with_seed(1, poisson_counts(diag(3) * 3 + 2, y))
  decode <- function(x) withr::with_seed(2, mi_decode(x, y, folds = 3))
  before <- decode(x)
  fold <- which(before$trials$fold == 2)
  x[fold[-1], ] <- 50 * x[rev(fold[-1]), ]
  after <- decode(x)
  expect_identical(after$tuning[2, ], before$tuning[2, ])
  expect_identical(predict(after)[fold[1], ], predict(before)[fold[1], ])
  expect_false(identical(after$tuning[1, ], before$tuning[1, ]))
})

test_that("groups keep drift from passing for information", {
  withr::local_seed(1)
  block <- rep(1:24, each = 8)
  x <- matrix(stats::rnorm(24 * 30), 24)[block, ] + stats::rnorm(192 * 30) / 4
  expect_gt(mi_decode(x, block %% 2, independent = TRUE)$estimate, 0.5)
  fit <- mi_decode(x, block %% 2, folds = 4, groups = block)
  expect_lt(fit$conf_int[1], 0)
  expect_equal(nrow(unique(cbind(block, fit$trials$fold))), 24)
})

test_that("a decoder transfers a shared code, and only that", {
  withr::local_seed(1)
  y <- rep(1:3, 80)
  first <- seq_along(y) <= 120
  rates <- diag(3) * 9 + 2
  same <- poisson_counts(rates, y)
  fit <- mi_decode(same, y, train = first)
  expect_equal(fit$n, 120)
  expect_gt(fit$estimate, 1.2)
  expect_output(print(fit), "Trained on first; tested on the rest")
  moved <- poisson_counts(rates, ifelse(first, y, y %% 3 + 1))
  expect_lt(mi_decode(moved, y, train = first)$accuracy, 0.1)
  two <- mi_decode(same, y, train = TRUE, test = y < 3)
  expect_equal(two$ceiling, 1)
  expect_gt(two$estimate, 0.8)
  expect_refusal(mi_decode(same, y, train = TRUE), "No trial is left to test")
  expect_refusal(mi_decode(same, y, test = y == 3), "\"3\" is in only\\s+0")
  expect_refusal(mi_decode(same, y, train = absent), "cannot be evaluated")
})

test_that("trials in both conditions are never tested on their own decoder", {
  withr::local_seed(1)
  y <- rep(1:3, 20)
  noise <- poisson_counts(matrix(3, 3, 200), y)
  expect_lt(mi_decode(noise, y, train = TRUE, test = 1:60 > 30)$conf_int[1], 0)
})

test_that("the scale of the responses and the base change nothing else", {
  y <- rep(1:2, 20)
  x <- withr::with_seed(1, matrix(stats::rnorm(120, y), 40))
  decode <- \(...) withr::with_seed(1, mi_decode(..., folds = 3))$estimate
  scaled <- as.data.frame(x %*% diag(c(1e-6, 1, 1e6)) + 5)
  expect_close(decode(scaled, y, base = exp(1)), decode(x, y) * log(2), 1e-5)
})

test_that("bad input is refused with its cause", {
  y <- rep(1:2, 6)
  x <- cbind(1:12, c(NA, 1:11))
  expect_refusal(mi_decode(x, y), "missing.*The first is trial 1")
  fit <- mi_decode(x, y, folds = 2, na.rm = TRUE)
  expect_output(print(fit), "11 trials \\(1 dropped")
  x[1, 2] <- Inf
  expect_refusal(mi_decode(x, y), "Inf in row 1")
  expect_refusal(mi_decode(letters, y), "trials in rows")
  expect_refusal(mi_decode(1:12, y[-1]), "same length, not 12 and 11")
  expect_refusal(mi_decode(1:12, y * 0), "2 to 200")
  expect_refusal(mi_decode(1:12, c(y[-1], 3)), "\"3\" is in only\\s+1 trial")
  expect_refusal(mi_decode(1:12, y, groups = y), "1 group")
  expect_refusal(mi_decode(1:12, y, NULL, 2, rep(1:3, 4)), "more `folds`")
  expect_refusal(mi_decode(1:12, y, 0:1), "only for a recording")
  expect_refusal(mi_decode(1:2e7, y), "10 million")
  expect_refusal(mi_decode(1:6e4, rep(1:200, 300)), "times stimuli")
  expect_refusal(
    mi_decode(0:2e5, 0:2e5 %% 2, decoder = "kernel", independent = TRUE),
    "200,000 trials"
  )
  expect_refusal(mi_decode(it_cortex), "`window` is missing")
})

test_that("a condition is taken as known", {
  withr::local_seed(21)
  z <- sample(rep(1:2, 150))
  noise <- function() matrix(rnorm(1500), 300)
  # The stimulus follows the condition, which is all that the units follow.
  y <- ifelse(runif(300) < 0.85, z, 3 - z)
  x <- noise() + 2 * z
  expect_gt(mi_decode(x, y)$conf_int[1], 0.1)
  given <- mi_decode(x, y, condition = z)
  expect_lt(abs(given$estimate), 0.03)
  expect_close(given$ceiling, bbmi(x[, 1] ~ y | z)$ceiling, 1e-9)
  expect_output(print(given), "H\\(stimulus \\| condition\\)")
  speed <- z + rnorm(300, 0, 0.2)
  expect_lt(mi_decode(x, y, condition = speed)$estimate, 0.03)

  # One code that the condition shifts, and one that it reverses.
  y <- sample(rep(1:2, 150))
  truth <- 1 - mean(log2(1 + exp(-2 * qnorm(ppoints(1e4), 1.25, sqrt(1.25)))))
  for (x in list(noise() + y + 4 * z, noise() + (y == z))) {
    expect_close(mi_decode(x, y, condition = z)$estimate, truth, 0.12)
  }
})

test_that("trials come back in the user's order, whatever their time", {
  withr::local_seed(22)
  y <- sample(rep(1:3, 20))
  fit <- mi_decode(matrix(rnorm(120, 10 * y), 60), y, time = sample(60))
  expect_identical(as.integer(predict(fit, type = "stimulus")), y)
  expect_identical(as.integer(fit$trials$stimulus), y)
})
