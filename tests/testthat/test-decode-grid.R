heading_counts <- function(angle, units = 12) {
  preferred <- seq_len(units) * 360 / units
  rates <- 3 * exp(3 * (cospi(outer(angle, preferred, "-") / 180) - 1)) + 0.1
  structure(
    matrix(stats::rpois(length(rates), rates), length(angle)),
    rates = rates
  )
}

test_that("a normal channel gives its known information and error", {
  withr::local_seed(1)
  for (dimensions in 1:2) {
    y <- matrix(stats::rnorm(1500 * dimensions), 1500)
    x <- y + stats::rnorm(length(y), 0, 0.5)
    fit <- mi_decode(x, continuous(10 * y), folds = 3)
    truth <- dimensions * log2(5) / 2
    expect_lt(fit$conf_int[1], truth)
    expect_gt(fit$estimate, 0.9 * truth)
    typical <- 10 * sqrt(stats::qchisq(0.5, dimensions))
    expect_close(fit$error / typical, sqrt(1 / 5), 0.04)
    expect_close(fit$chance_error / typical, 1, 0.08)
  }
  expect_identical(dim(predict(fit, x[1:3, ])), 3:2)
  expect_named(
    tidy(fit), c("stimulus", "stimulus2", "n", "error", "information")
  )
  expect_contains_text(plot(fit), "Decoded 10 * y[, 2]")
})

test_that("heading is decoded nearly as well as by the true tuning", {
  withr::local_seed(2)
  angle <- stats::runif(800, 0, 360)
  x <- heading_counts(angle)
  fit <- mi_decode(x, circular(angle), folds = 5)
  rates <- attr(heading_counts(0:359), "rates")
  best <- max.col(t(log(rates) %*% t(x) - rowSums(rates)), "first") - 1
  apart <- function(a, b) abs((a - b + 180) %% 360 - 180)
  expect_lt(fit$error, 1.1 * stats::median(apart(best, angle)))

  expect_equal(fit$trials$stimulus, angle)
  expect_equal(fit$trials$error, apart(predict(fit), angle))
  expect_equal(glance(fit)$error, stats::median(fit$trials$error))
  expect_equal(with(tidy(fit), sum(n * information)), 800 * fit$estimate)
  expect_close(rowSums(predict(fit, type = "probability")), rep(1, 800), 1e-12)
  new <- predict(fit, rbind(NA, heading_counts(angle)))
  expect_true(is.na(new[1]))
  expect_lt(stats::median(apart(new[-1], angle)), 1.15 * fit$error)
  expect_output(print(summary(fit)), "angle in 128 bins.*held-out error")
  expect_contains_text(plot(fit), "Error, in the unit of angle")
})

test_that("the stimulus's unit and zero change only those of the error", {
  withr::local_seed(3)
  angle <- stats::runif(120, 0, 360)
  x <- heading_counts(angle, 6)
  decode <- \(y) glance(withr::with_seed(1, mi_decode(x, y, folds = 3)))
  same <- function(a, b, scale) {
    expect_close(c(a$estimate, a$error), c(b$estimate, b$error * scale), 1e-6)
  }
  same(decode(circular(angle)), decode(circular(angle / 360 + 0.3, 1)), 360)
  same(decode(continuous(angle)), decode(continuous(angle / 100 - 7)), 100)
})

test_that("a held-out value does not help to locate itself", {
  withr::local_seed(4)
  y <- stats::runif(240)
  fit <- mi_decode(
    matrix(stats::rnorm(480), 240), continuous(y),
    folds = 4, condition = stats::rnorm(240)
  )
  expect_lt(fit$estimate, 0.02)
  expect_gt(fit$error, 0.2)
})

test_that("a slow stimulus is held out in stretches, and drift tells nothing", {
  withr::local_seed(5)
  position <- abs(2 * (1:240 / 40) %% 2 - 2) + stats::rnorm(240, 0, 0.02)
  position <- position + sinpi(1:240 / 17)
  drift <- function() replicate(6, stats::rpois(240, 10 * drifting(240, 0.2)))
  fit <- mi_decode(drift(), continuous(position))
  expect_identical(fit$drift, "stretches")
  expect_false(is.unsorted(fit$trials$fold))
  alarms <- replicate(30, {
    scan <- mi_decode_scan(
      recording_of_units(drift(), position), continuous(position), 0.1,
      folds = 3, permutations = 19, decoder = "linear"
    )
    scan$p_value <= 0.05 || scan$conf_low > 0
  })
  expect_level(alarms)
  expect_refusal(
    mi_decode(drift(), continuous(sqrt(1:240)), time = 1:240),
    "only\\s+1\\s+time"
  )
})

test_that("scans and curves give the error, and regular laps can be tested", {
  withr::local_seed(6)
  angle <- rep(seq(0, 345, 15), 10)
  x <- recording_of_units(heading_counts(angle, 6), angle)
  seeded <- \(f, ...) withr::with_seed(1, f(x, circular(angle), ...))
  fit <- seeded(mi_decode, c(0, 0.1))
  scan <- seeded(mi_decode_scan, 0.1, permutations = 99)
  curve <- seeded(mi_decode_curve, c(0, 0.1), sizes = 6)
  expect_equal(c(scan$error, curve$error), rep(fit$error, 2))
  expect_equal(scan$p_value, 0.01)
  expect_lt(abs(scan$null), 0.1)
})

test_that("units recorded apart are joined only at values that they share", {
  withr::local_seed(7)
  apart <- function(angle) {
    unit <- rep(1:2, each = 160)
    counts <- stats::rpois(320, 4 * exp(cospi(angle / 180 + unit / 2)))
    time <- I(lapply(counts, stats::runif))
    as_spike_trials(
      data.frame(unit, session = unit, trial = 1:160, angle, time),
      span = 0:1
    )
  }
  x <- apart(c(replicate(2, sample(rep(45 * 1:8, 20)))))
  fit <- mi_decode(x, circular(angle), 0:1, folds = 3)
  expect_identical(fit$n, 160L)
  expect_equal(x$trials$angle[fit$sources] %% 360, rep(fit$trials$stimulus, 2))
  expect_refusal(
    mi_decode(apart(stats::runif(320, 0, 360)), circular(angle), 0:1),
    "leaves 0 of 160"
  )
})

test_that("a measured stimulus that cannot be decoded is refused", {
  expect_refusal(mi_decode(1:20, continuous(rep(1, 20))), "same value")
  expect_refusal(mi_decode(1:9, continuous(1:9)), "10 trials, not 9")
  expect_refusal(mi_decode(1:20, continuous(c(Inf, 1:19))), "finite")
  expect_refusal(mi_decode(1:20, continuous(matrix(1:60, 20))), "dimensions")
  expect_refusal(mi_decode(1:20, sin(1:20)), "continuous")
})

test_that("rounding errors do not part equal values", {
  withr::local_seed(8)
  angle <- sample(rep(0:7 * pi / 4, 12))
  x <- heading_counts(angle * 180 / pi, 6)
  turned <- angle + 0.1 + 2 * pi * sample(-2:2, 96, TRUE)
  clock <- stats::runif(96, 0, 100)
  for (y in list(circular(turned, 2 * pi), continuous(angle + clock - clock))) {
    expect_equal(mi_decode(x, y, folds = 3)$ceiling, 3)
  }
})

test_that("a stop stays in one fold, and a very long one empties none", {
  withr::local_seed(9)
  folds <- function(y) {
    x <- matrix(stats::rpois(2 * length(y), 3), ncol = 2)
    mi_decode(x, continuous(y), folds = 4, decoder = "linear")$trials$fold
  }
  y <- rep(rep(c(1, 4, 9, 6, 2), 6), each = 9)
  fold <- folds(y)
  expect_true(all(diff(y)[diff(fold) != 0] != 0))
  expect_identical(max(fold), 4L)
  expect_identical(max(folds(c(rep(1, 900), y))), 4L)
})

test_that("the null of a slow stimulus with a condition is near zero", {
  withr::local_seed(10)
  angle <- cumsum(stats::rnorm(400, 0, 25)) %% 360
  z <- slow_path(400, 0.95)
  x <- recording_of_units(heading_counts(angle), angle, z)
  nulls <- replicate(3, mi_decode_scan(
    x, circular(angle), 0.1,
    permutations = 19, condition = continuous(z), decoder = "linear"
  )$null)
  expect_lt(max(nulls), 0.05)
})

test_that("no refit for the null has a shift so small that it keeps the code", {
  withr::local_seed(11)
  path <- slow_path(400, 0.9)
  roles <- list(stimulus = rlang::quo(continuous(path)))
  x <- matrix(stats::rpois(800, 3), 400)
  plan <- decoding_data(x, roles, NULL, FALSE, FALSE, decoding_settings())$plan
  shifts <- plan_relabellings(plan)[[1]]
  kept <- \(donors) max(stats::cor(path, matrix(path[donors], 400)))
  expect_gt(kept(trial_donors(shifts, 200, 1)), 0.7)
  expect_lt(kept(sapply(1:200, \(k) refit_donors(plan, shifts, k))), 0.4)
})
