test_that("the tails are R's", {
  cases <- expand.grid(
    x = c(0.01, 0.9, 4, 60), a = c(0.5, 3, 40), b = c(2, 500)
  )
  for (k in seq_len(nrow(cases))) {
    with(cases[k, ], {
      found <- cpp_tails(x, a, b)
      expect_close(
        found[1], pgamma(x, a, lower.tail = FALSE, log.p = TRUE), 1e-10
      )
      expect_close(
        found[2], pf(x, a, b, lower.tail = FALSE, log.p = TRUE), 1e-10
      )
      if (found[1] < -1e-9) expect_close(found[3], x, 1e-7)
    })
  }
})

test_that("the verdict has its check values", {
  i <- 1:60
  x <- 5 + i %/% 6 + (7 * i) %% 5
  blocked <- verdict_on(x, rep(1:3, each = 20))
  expect_close(blocked[1:2] / c(9.0056, 0.022922), c(1, 1), 2e-5)
  expect_close(plogis(-blocked[["log_bf"]]), 0.14901, 1e-5)
  mixed <- verdict_on(x + (i - 1) %% 3, rep(1:3, 20))
  expect_close(mixed[1:2] / c(1, 3.5219e-05), c(1, 1), 2e-5)
  expect_close(plogis(-mixed[["log_bf"]]) * 1e15, 3, 0.17)
})

test_that("the verdict agrees with dense matrices", {
  withr::local_seed(1)
  # The last has wavelets in place of its faster cosines.
  for (case in list(c(45, 1e-7), c(128, 1e-7), c(301, 0.1))) {
    n <- case[1]
    y <- rep_len(rep(c(1, 2, 3, 2, 1, 3), each = n %/% 7), n)
    stratum <- 1 + (seq_len(n) > 0.6 * n)
    x <- rpois(n, (6 + y) * drifting(n, 0.1))
    expected <- oracle_drift(x, y, stratum)
    on_each_vector_path(function() {
      found <- verdict_on(x, y, stratum)
      expect_close(found[c("effect", "log_bf")], expected[-2], case[2])
      expect_close(log(found[["p"]]), log(expected[["p"]]), case[2])
    })
  }
})

test_that("drift does not pass for tuning when stimuli come in runs", {
  withr::local_seed(2)
  designs <- list(in_runs(20), in_runs(60), rep(1:100, each = 5))
  for (y in designs) {
    found <- replicate(40, {
      x <- rpois(length(y), 8 * drifting(length(y)))
      without_run_warning(c(
        bbmi(x, factor(y), time = seq_along(y))$log_bf,
        bbmi(x, factor(y), independent = TRUE)$log_bf
      )) > log(10)
    })
    expect_lte(mean(found[1, ]), 0.1)
    expect_gt(mean(found[2, ]), 2 * mean(found[1, ]))
  }
})

test_that("nor when a measured stimulus varies slowly", {
  withr::local_seed(3)
  for (n in c(400, 20000)) {
    log_bfs <- replicate(if (n > 400) 5 else 20, {
      bbmi(rpois(n, 8 * drifting(n)), cumsum(rnorm(n)), draws = 0)$log_bf
    })
    expect_lte(mean(log_bfs > log(10)), 0.1)
  }
})

test_that("shuffled stimuli lose no evidence, however the response drifts", {
  withr::local_seed(4)
  kept <- replicate(40, {
    y <- sample(rep(1:7, 60))
    x <- rpois(420, (6 + y) * drifting(420))
    bbmi(x, y)$log_bf / bbmi(x, y, independent = TRUE)$log_bf
  })
  expect_gt(mean(kept), 0.9)
  y <- c(replicate(60, sample(4)))
  x <- rpois(240, 8 * drifting(240)) + y
  expect_identical(bbmi(x, y), bbmi(x, y, independent = TRUE))
  block <- rep(1:3, each = 80)
  expect_identical(bbmi(x ~ y | block)$n_effective, 240)
})

test_that("a population's verdict holds its level when noise is shared", {
  withr::local_seed(5)
  sample <- core_sample(list(), NULL, gl(2, 40), TRUE, 80)
  judged <- function(gain) {
    judge_drift(
      sample, replicate(200, matrix(rpois(2400, 5 * gain()), 80), FALSE)
    )
  }
  steady <- judged(function() exp(rnorm(80) / 3))
  expect_level(wanders(steady))
  expect_level(steady$p < 0.05)
  weak <- judged(function() replicate(30, drifting(80, 0.04)))
  expect_gt(mean(wanders(weak)), 0.8)
})

test_that("the fit says what it allowed for, and its methods do the same", {
  withr::local_seed(6)
  y <- rep_len(rep(1:4, each = 20), 480)
  x <- rpois(480, 8 * drifting(480)) + 3 * y
  fit <- bbmi(x, y)
  plain <- bbmi(x, y, independent = TRUE)
  expect_lt(fit$n_effective, 240)
  expect_gt(fit$sd, 1.3 * plain$sd)
  expect_close(fit$estimate / fit$p_dependent, plain$estimate, 1e-9)
  expect_output(print(fit), "drifts, so the trials count as")
  expect_moments(posterior_draws(fit, 20000), fit$estimate, fit$sd)
  expect_close(mean(specific_information(fit)$estimate), fit$estimate, 1e-9)
  expect_identical(bbmi(x, y, prior_dirichlet())$n_effective, 480)
  expect_refusal(bbmi(x, y, independent = NA), "`independent`")
})

test_that("one steady run each keeps its amount, but not its certainty", {
  withr::local_seed(7)
  y <- rep(1:3, each = 20)
  fits <- replicate(40, {
    x <- rpois(60, 1 + 5 * y)
    timed <- bbmi(x, y, time = 1:60)
    c(timed$estimate / bbmi(x, y)$estimate, timed$log_bf)
  })
  expect_gt(mean(fits[1, ]), 0.85)
  expect_lt(mean(fits[2, ] > log(100)), 0.1)
  expect_output(
    print(bbmi(rpois(60, y), y, time = 1:60)), "evidence is much weaker"
  )
})

test_that("bleaching does not pass for tuning, however strong", {
  withr::local_seed(9)
  stimulus <- rep(c("a", "b"), each = 10, times = 3)
  for (size in c(10, 30, 300)) {
    traces <- rnorm(60 * 40) + size * exp(-(1:60) / 33)
    x <- signal_trials(array(traces, c(60, 1, 40)), stimulus, 1)
    scan <- bbmi_scan(x, permutations = 99)
    expect_level(scan$p_value <= 0.05)
    expect_lt(max(scan$log_bf), log(10))
  }
})

test_that("a noisy trend is not tuning where it leaves the means alike", {
  withr::local_seed(10)
  log_bf <- function(response, stimulus) {
    suppressWarnings(bbmi(response, stimulus, time = 1:500, draws = 0))$log_bf
  }
  mirrored <- rep(c("a", "b", "b", "a"), each = 125)
  fading <- replicate(60, {
    log_bf(rpois(500, seq(30, 3, length.out = 500)), mirrored)
  })
  bleaching <- replicate(3, {
    log_bf(rnorm(500, exp(-(1:500) / 250), 0.03), cospi(1:500 / 125))
  })
  # With no tuning, a Bayes factor may pass 10 in at most a tenth of the sets.
  expect_lte(mean(fading > log(10)), 0.1)
  expect_lt(mean(bleaching), 0)
})
