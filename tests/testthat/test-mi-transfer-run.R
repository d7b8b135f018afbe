a_to_b <- function(units, y = 1:2, lag = 0.02, ...,
                   record = counts_recording) {
  mi_transfer(record(units, y), "a", "b", 0.01, lag, ...)
}
normal_bins <- \() matrix(rnorm(6000), 100)
expect_within <- function(value, truth, share) {
  expect_lt(abs(value / truth - 1), share)
}

test_that("the correlation is that of a literal sum over matched bins", {
  withr::local_seed(1)
  units <- linked_units(40, 30, 0.3, rate = rep(1:30 / 60, each = 40))
  bins <- with(units, data.frame(
    x = c(a[, 1:28]), y = c(b[, 3:30]),
    cell = paste(1:2, col(b)[, 3:30], b[, 2:29])
  ))
  bins <- transform(
    bins, x = x - ave(x, cell), y = y - ave(y, cell),
    n = ave(x, cell, FUN = length)
  )
  bins <- bins[bins$n > 1, ]
  fit <- a_to_b(units, slow_rates = FALSE, independent = TRUE)
  with(bins, {
    plain <- sum(x * y) / sqrt(sum(x^2) * sum(y^2))
    others <- ave(y^2, cell, FUN = sum) - y^2
    weak <- sum(x * y) /
      sqrt(sum(1 - 1 / n) * sum(x^2 * others * n / (n - 1)^2))
    expect_equal(fit$correlation, plain * (weak / plain)^(1 - plain^2))
  })
  expect_equal(fit$n, nrow(bins))
})

test_that("a coupling may differ among stimuli, and the test sees it", {
  withr::local_seed(2)
  for (change in list(c(0.15, -0.15), c(0.3, 0, 0, 0))) {
    fit <- a_to_b(linked_units(400, 150, change), 1:4, permutations = 99)
    expect_within(fit$estimate, linked_bits(change), 0.15)
    expect_lt(fit$p_value, 0.01)
  }
  # The permutations find what is too weak for the Bayes factor to bound.
  fits <- do.call(rbind, lapply(1:15, function(run) {
    tidy(a_to_b(linked_units(60, 60, c(0.08, -0.08)), permutations = 99))
  }))
  weak <- fits$log_bf > 1 & fits$log_bf < log(20)
  expect_gt(sum(weak), 0)
  expect_lte(max(fits$p_value[weak]), 0.05)
})

test_that("a coupling may depend on the target's past, or be curved", {
  withr::local_seed(3)
  a <- bernoulli_bins(matrix(0.5, 1, 3000))
  flips <- list(a = a, b = t(c(0, cumsum(a)[-3000] %% 2)))
  fit <- a_to_b(flips, 1, 0.01, stimulus = NULL, permutations = 19)
  expect_within(fit$estimate, 1, 0.02)
  expect_lt(fit$p_value, 0.01)

  a <- matrix(sample(0:2, 6000, TRUE), 100)
  b <- bernoulli_bins(0.2 + 0.4 * (delayed(a, 2) == 1))
  expect_within(
    a_to_b(list(a = a, b = b))$estimate, linked_bits(0.4, 1 / 3), 0.15
  )
})

test_that("counts and signals give their known amounts", {
  withr::local_seed(4)
  a <- poisson_bins(matrix(3, 100, 60))
  fit <- a_to_b(list(a = a, b = poisson_bins(1 + delayed(a, 2))))
  joint <- dpois(0:40, 3) * outer(0:40, 0:40, \(x, y) dpois(y, 1 + x))
  expect_within(fit$estimate, table_bits(joint), 0.1)

  a <- normal_bins()
  for (slope in list(0.3, 3, c(1, -1))) {
    units <- list(a = a, b = 50 + slope * delayed(a, 2) + normal_bins())
    fit <- a_to_b(units, record = samples_recording)
    expect_lt(abs(fit$estimate - log2(1 + slope[1]^2) / 2), 3 * fit$sd)
  }
  # A smooth source is not mistaken for a slow rate.
  a <- smooth_noise(100, 60, 0.9)
  b <- delayed(a, 2) / 2 + normal_bins()
  rest <- \(own) stats::lm.fit(cbind(1, c(b[, 2:59])), c(own))$residuals
  expect_within(
    a_to_b(list(a = a, b = b), record = samples_recording)$estimate,
    -log2(1 - cor(rest(a[, 1:58]), rest(b[, 3:60]))^2) / 2, 0.1
  )
})

test_that("a copy of the target does not drive it", {
  withr::local_seed(5)
  slow <- smooth_noise(100, 40, 0.9)
  b <- poisson_bins(exp(1 + 0.7 * slow))
  expect_identical(a_to_b(list(a = b, b = b), lag = 0.01)$estimate, 0)
  fit <- a_to_b(list(a = slow, b = slow), 1, 0.01, record = samples_recording)
  expect_identical(fit$estimate, 0)
  near <- replicate(10, {
    a_to_b(list(a = b + rpois(4000, 0.3), b = b), lag = 0.01)$estimate
  })
  expect_lt(max(near), 0.005)
})

test_that("slow rates that units share are no link, at any lag", {
  withr::local_seed(6)
  rates <- list(
    \() matrix(0.4 * exp(0.5 * rnorm(150)), 150, 30),
    \() 0.6 * up_states(150, 30)
  )
  for (rate in rates) {
    fits <- do.call(rbind, lapply(1:8, function(run) {
      shared <- rate()
      x <- counts_recording(lapply(c(a = 1, b = 2, c = 3), \(k) {
        poisson_bins(shared)
      }), 1:2)
      tidy(mi_transfer(x, NULL, NULL, 0.01, c(1, 2.5, 3) / 100, NULL, 39))
    }))
    expect_lte(mean(fits$p_value <= 0.05), 0.1)
    expect_lt(mean(fits$estimate), 0.001)
  }
  gain <- rates[[1]]()
  units <- list(a = poisson_bins(3 * gain), b = poisson_bins(3 * gain))
  expect_gt(a_to_b(units, slow_rates = FALSE)$log_bf, 10)
  # So late a lag has no mirror in the source's future.
  expect_lt(a_to_b(units, lag = 0.25)$log_bf, 3)
})

test_that("a link survives a shared gain, at its own lag alone", {
  withr::local_seed(7)
  rate <- 0.15 * exp(0.5 * pmin(rnorm(300), 2.5))
  for (change in list(0.25, -0.8 * rate)) {
    x <- counts_recording(linked_units(300, 80, change, rate, rate), 1:2)
    fit <- mi_transfer(x, NULL, NULL, 0.01, 1:3 / 100)
    expect_within(fit$estimate[2], linked_bits(change, rate, rate), 0.25)
    expect_identical(which(fit$log_bf > log(60)), 2L)
  }
})

test_that("a chain tells nothing once its middle is given", {
  withr::local_seed(8)
  first <- linked_units(100, 60, 0.6, rest = 0.05, lag = 1)
  last <- bernoulli_bins(0.05 + 0.6 * delayed(first$b, 2))
  x <- counts_recording(c(first, list(c = last)), 1:2)
  run <- \(...) mi_transfer(x, NULL, NULL, 0.01, 1:3 / 100, ...)
  plain <- run()
  given <- run(given = "b")
  indirect <- plain$from == "a" & plain$to == "c"
  expect_gt(max(plain$estimate[indirect]), 0.05)
  expect_lt(max(given$estimate[indirect]), 0.005)
  # A unit is not given in its own pairs.
  own <- plain$from == "b" | plain$to == "b"
  expect_equal(given$estimate[own], plain$estimate[own])
  expect_output(print(given), "the past of b")

  a <- smooth_noise(100, 60, 0.7)
  m <- delayed(a, 1) + normal_bins()
  units <- list(a = a, m = m, b = delayed(m, 1) + normal_bins())
  flow <- \(...) a_to_b(units, record = samples_recording, ...)$estimate
  expect_gt(flow(), 0.05)
  expect_lt(flow(given = "m"), 0.005)
})

test_that("given units must have been recorded with the pairs", {
  trials <- data.frame(unit = rep(1:3, each = 8), trial = 1:8, stimulus = 1:2)
  trials$session <- c(1, 1, 2)[trials$unit]
  spikes <- data.frame(trials[c("unit", "trial")], time = 1:24 / 25)
  x <- spike_trials(spikes, trials, span = c(0, 1))
  expect_refusal(mi_transfer(x, 1, 2, 0.1, given = 3), "not recorded together")
})

test_that("a pair is the same alone, among others, and on any threads", {
  withr::local_seed(9)
  units <- replicate(9, poisson_bins(matrix(0.4, 30, 20)), simplify = FALSE)
  x <- counts_recording(stats::setNames(units, letters[1:9]), 1:2)
  run <- function(from, to, ...) {
    withr::with_seed(1, tidy(
      mi_transfer(x, from, to, 0.01, c(0.01, 0.015), permutations = 150, ...)
    ))
  }
  all <- run(NULL, NULL, threads = 1)
  expect_identical(run(NULL, NULL, threads = 2), all)
  expect_equal(
    run("h", "c"), all[all$from == "h" & all$to == "c", ], ignore_attr = TRUE
  )
  usual <- transfer_job_bins
  set_bins <- \(n) utils::assignInNamespace("transfer_job_bins", n, "infobound")
  set_bins(1500)
  withr::defer(set_bins(usual))
  expect_identical(run(NULL, NULL), all)
})

test_that("a unit's missing trials are left out of its own pairs alone", {
  withr::local_seed(10)
  units <- linked_units(60, 40, 0.3)
  spikes <- do.call(rbind, Map(function(unit, own) {
    at <- which(own > 0, arr.ind = TRUE)
    data.frame(unit, trial = at[, 1], time = (at[, 2] - 0.5) / 100)
  }, names(units), units))
  trials <- expand.grid(trial = 1:60, unit = c("a", "b"), session = 1)
  kept <- \(rows) rows[rows$unit == "b" | rows$trial > 20, ]
  x <- spike_trials(kept(spikes), kept(trials), span = c(0, 0.4))
  for (course in c(TRUE, FALSE)) {
    fit <- mi_transfer(
      x, "a", "b", 0.01, 0.02,
      stimulus = NULL, time_course = course, permutations = 19
    )
    late <- lapply(units, \(own) own[21:60, ])
    shared <- a_to_b(late, 1, time_course = course)
    expect_equal(fit$n, shared$n)
    expect_equal(fit$estimate, shared$estimate, tolerance = 1e-3)
  }
})

test_that("a shared rhythm is subtracted when the units' phases differ", {
  withr::local_seed(11)
  fits <- do.call(rbind, lapply(1:5, function(run) {
    phase <- outer(runif(120, 0, 2), 1:60 / 12.5, `+`)
    units <- lapply(c(a = 0, b = 0.5, c = 1, d = 1.5), function(own) {
      poisson_bins(0.2 * (1 + 0.8 * cospi(phase + own)))
    })
    tidy(mi_transfer(counts_recording(units, 1:4), NULL, NULL, 0.01, 0.04))
  }))
  expect_lt(mean(fits$estimate), 3e-4)
})

test_that("few trials of each stimulus do not weaken a coupling", {
  withr::local_seed(12)
  a <- matrix(rnorm(6000), 10)
  units <- list(a = a, b = delayed(a, 2) + rnorm(6000))
  for (history in c(0.01, 0.04)) {
    fit <- a_to_b(units, history = history, record = samples_recording)
    expect_within(fit$estimate, 0.5, 0.12)
  }
})

test_that("a given unit may act through a threshold", {
  withr::local_seed(14)
  a <- poisson_bins(matrix(1, 40, 100))
  m <- poisson_bins(0.1 + delayed(a, 1))
  units <- list(a = a, m = m, b = poisson_bins(0.3 + 2 * (delayed(m, 1) > 0)))
  expect_gt(a_to_b(units)$estimate, 0.05)
  expect_lt(a_to_b(units, given = "m")$estimate, 0.005)
})
