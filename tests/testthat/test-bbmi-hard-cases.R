test_that("a constant response or a lone stimulus carries nothing", {
  y <- rep(1:2, c(999900, 100))
  for (prior in list(prior_adaptive(), prior_dirichlet())) {
    constant <- bbmi(rep(3, 1e6), y, prior)
    expect_identical(c(constant$estimate, constant$sd), c(0, 0))
    expect_identical(constant$conf_int, c(0, 0))
    lone <- bbmi(c(1, 5, 2, 9), rep("a", 4), prior)
    expect_identical(c(lone$estimate, lone$sd, lone$conf_int), c(0, 0, 0, 0))
  }
  expect_identical(bbmi(rep(0.5, 4), c(1, 1, 2, 2), prior)$estimate, 0)
})

test_that("huge counts give the plug-in value and its asymptotic sd", {
  shape <- matrix(c(30, 12, 5, 2, 1, 1, 4, 9, 20, 25), 5)
  p <- shape / sum(shape)
  surprise <- log(p / outer(rowSums(p), colSums(p)))
  plug_in <- sum(p * surprise)
  for (size in c(1e3, 1e8, 9e9)) {
    for (prior in list(prior_adaptive(), prior_dirichlet())) {
      fit <- bbmi(as_count_table(shape * size), prior = prior, base = nats)
      expect_close(fit$estimate, plug_in, 20 / fit$n + 1e-10)
      asymptotic <- sqrt(sum(p * (surprise - plug_in)^2) / fit$n)
      expect_close(fit$sd / asymptotic, 1, 0.01)
      expect_close(diff(fit$conf_int) / asymptotic / 3.92, 1, 0.1)
    }
  }
  integers <- as_count_table(matrix(as.integer(c(2e9, 2e9, 1, 2e9)), 2))
  expect_identical(bbmi(integers)$n, 6e9 + 1)
})

test_that("an artefact is merely the largest response", {
  x <- c(0:99, 0:98)
  y <- rep(1:2, 100)
  expect_identical(
    bbmi(c(x, 1e9), y)[1:5], bbmi(c(x, 100), y)[1:5]
  )
  expect_identical(bbmi(c(x, Inf), y)[1:5], bbmi(c(x, 100), y)[1:5])
  expect_refusal(
    bbmi(c(x, 1e9), y, prior_dirichlet()), "1,000,000,001 values.*artefact"
  )
})

test_that("the limit on bins never caps the answer", {
  y <- rep(1:128, each = 20)
  expect_gt(bbmi(y, y, draws = 0)$estimate, 6.9)

  # Two stimuli that alternate need far more bins than the first limit.
  x <- rep(1:100, each = 30)
  alternating <- bbmi(x, x %% 2, draws = 0)
  expect_gt(alternating$estimate, 0.98)
  expect_false(alternating$capped)
  capped <- bbmi(x, x %% 2, max_bins = 8, draws = 0)
  expect_output(print(capped), "may need more bins")
})

test_that("a rare, separated stimulus keeps its information", {
  withr::local_seed(1)
  y <- rep(1:2, c(99950, 50))
  for (place in c(2, 0.3001)) {
    x <- runif(1e5)
    x[y == 2] <- place + runif(50) * 1e-9
    fit <- bbmi(x, y, draws = 0)
    expect_gt(fit$estimate / fit$ceiling, 0.95)
  }
  expect_output(print(fit), "narrow bins")
})

test_that("quantile cuts find sharp codes wherever their edges fall", {
  withr::local_seed(3)
  for (n in c(200, 2000)) {
    y <- sample(8, n, replace = TRUE)
    bands <- bbmi(y + runif(n), y)
    expect_gt(bands$estimate, 0.98 * bands$ceiling)
    expect_gt(bands$conf_int[2], bands$ceiling - 0.001)
    rare <- bbmi(c(2 + runif(10), runif(n - 10)), c(rep(1, 10), 2 + 11:n %% 3))
    truth <- -sum(c(10, n - 10) / n * log2(c(10, n - 10) / n))
    expect_lt(abs(rare$estimate / truth - 1), 0.1)
  }
  # Each of the first 64 quantile cells holds both stimuli equally.
  x <- 1:1280
  expect_gt(bbmi(x, (x - 1) %/% 10 %% 2)$estimate, 0.9)
})

test_that("weighted cuts give nearly the evidence of all binnings", {
  withr::local_seed(4)
  y <- sample(3, 400, replace = TRUE)
  codes <- list(none = runif(400), smooth = y / 4 + rnorm(400), y + runif(400))
  for (x in codes) {
    all_binnings <- run_core(function(control) {
      betas <- 192 / 2^(0:11)
      cpp_steps_evidence(engine_counts(table(rank(x), y)), betas, control)
    }, "")
    shapes <- bbmi(x, y)$shapes
    steps <- shapes$log_evidence[shapes$shape == "steps"]
    expect_lt(abs(steps - all_binnings), 0.5 + 0.01 * abs(all_binnings))
  }
})

test_that("a mass of zeros leaves the quantiles to the other responses", {
  withr::local_seed(2)
  x <- c(rep(0, 1e6), 1 + runif(1000))
  y <- c(rep(1:2, 5e5), 1 + (x[x > 0] > 1.5))
  expect_gt(bbmi(x, y, draws = 0)$log_bf, 600)
})

test_that("untied noise carries next to nothing", {
  withr::local_seed(3)
  for (design in list(c(64, 2, 40), c(8, 4, 200))) {
    y <- rep(seq_len(design[1]), design[2])
    fits <- replicate(design[3], {
      unlist(bbmi(rnorm(length(y)), y, draws = 0)[c("estimate", "log_bf")])
    })
    expect_lt(mean(fits["estimate", ]), 0.15)
    expect_lt(mean(fits["log_bf", ] > log(3)), 0.05)
  }
})

test_that("a sparse, selective cell is found", {
  withr::local_seed(4)
  rate <- c(2, 2, rep(0.05, 98))
  p <- outer(0:30, rate, dpois) / 100
  truth <- sum(p * log2(p / rowSums(p) * 100))
  expect_close(truth, 0.085, 0.001)
  y <- rep(1:100, 10)
  fits <- replicate(30, {
    unlist(bbmi(rpois(1000, rate[y]), y, draws = 0)[c("estimate", "log_bf")])
  })
  expect_close(mean(fits["estimate", ]), truth, 0.02)
  expect_gt(median(fits["log_bf", ]), log(100))
})

test_that("many smoothly tuned stimuli are not read low", {
  withr::local_seed(5)
  rate <- seq(1, 40, length.out = 32)
  p <- outer(0:120, rate, dpois) / 32
  truth <- sum(p * log2(p / rowSums(p) * 32), na.rm = TRUE)
  y <- rep(1:32, 20)
  errors <- replicate(60, {
    fit <- bbmi(rpois(640, rate[y]), y, draws = 0)
    (fit$estimate - truth) / fit$sd
  })
  expect_lt(abs(mean(errors)), 0.5)
  expect_gt(mean(abs(errors) < 1.96), 0.85)
})

test_that("sizes past the limits are refused", {
  y <- rep(1:10001, 2)
  expect_refusal(bbmi(y %% 3, factor(y)), "10,001 stimuli.*limit is 10,000")
  y <- rep(1:1200, 4)
  expect_refusal(bbmi(seq_along(y), factor(y)), "4800 values times 2400 bins")
  y <- rep(1:4000, 2)
  expect_refusal(
    bbmi(seq_along(y), factor(y)), "8000 response values times 4000"
  )
  expect_refusal(bbmi(seq_len(2e8), seq_len(2e8)), "100,000,000 trials")
  expect_refusal(bbmi(as_count_table(diag(2) * 1e12)), "limit of")
})
