withr::local_seed(1)
# Four bins of 0.1 s, with a response from bin `onset` on.
tuned_rates <- function(s, onset) 2 + outer(2 * s, 1:4 >= onset)
heard_from <- function(sender) poisson_bins(1 + 2 * cbind(2, sender[, -4]))
units_of <- function(s, ...) counts_recording(list(...), s, 0.1)
sent <- function(x, ..., from = "a", to = "b") {
  mi_feature_transfer(x, from, to, width = 0.1, ...)
}
s <- sample(rep(1:4, 60))
a <- poisson_bins(tuned_rates(s, 2))
chain <- units_of(s, a = a, b = heard_from(a), z = poisson_bins(0 * a + 3))
found <- sent(chain, lag = 1:2 / 10, permutations = 99)

test_that("the amounts of the exact tables are right, also given a third", {
  cases <- exact_tables("fit")
  expect_length(cases, 11)
  for (case in cases) {
    amount <- function(given = NULL) {
      cpp_feature_amount(
        lapply(c(2, 3, 4, given), case$two, target = 1),
        lapply(c(2, 1, 4, given), case$two, target = 3)
      ) / log(2)
    }
    expect_lt(abs(amount() - case$values[["FIT_imin"]]), 1e-5)
    if ("cFIT_imin" %in% names(case$values)) {
      expect_lt(abs(amount(5) - case$values[["cFIT_imin"]]), 1e-5)
    }
  }
})

test_that("estimates and their null are those of the true distributions", {
  s <- sample(rep(1:4, 500))
  a <- poisson_bins(cbind(2 * s, 1))
  b <- poisson_bins(cbind(3, 1 + 2 * a[, 1]))
  fit <- sent(units_of(s, a = a, b = b))
  sender <- poisson_table(2 * 1:4)
  receiver <- sender %*% outer(1 + 2 * 0:60, 0:60, \(m, k) stats::dpois(k, m))
  expect_lt(abs(fit$estimate - table_bits(receiver)), 0.05)
  expect_lt(abs(fit$null - table_bits(4 * t(receiver) %*% sender)), 0.04)
  expect_lt(fit$null, fit$conf_low)
  expect_lt(fit$conf_high - fit$conf_low, 0.15)
})

test_that("a link is found at its time and lag, and in its direction", {
  expect_equal(found$start, c(1:3, 2:3) / 10)
  expect_equal(found$lag, rep(1:2, 3:2) / 10)
  expect_identical(which(found$p_adjusted <= 0.05), 2L)
  best <- summary(found)
  expect_equal(c(best$lag, best$onset), c(0.1, 0.3))
  expect_identical(best$peak_null, found$null[2])
  back <- sent(chain, from = "b", to = "a", permutations = 99)
  expect_gt(min(back$p_adjusted), 0.05)
  expect_identical(summary(sent(chain))$windows, 0L)
})

test_that("transfer rises with the signal's weight, and not with the noise's", {
  s <- sample(rep(1:4, 75))
  noise <- matrix(stats::rnorm(600, 0, 2), 300)
  at_weights <- function(of_signal, of_noise) {
    heard <- cbind(noise[, 2], of_signal * s + of_noise * noise[, 1])
    heard[, 2] <- heard[, 2] + withr::with_seed(2, stats::rnorm(300, 0, 2))
    x <- signal_trials(array(c(s, s, noise, heard), c(300, 2, 3)), s, 10)
    mi_feature_transfer(x, 1:2, 3)$estimate
  }
  by_signal <- vapply(c(0, 1, 2), at_weights, numeric(2), of_noise = 1)
  expect_true(all(diff(by_signal[1, ]) > 0.03))
  expect_lt(max(by_signal[, 1], by_signal[2, ]), 0.02)
  expect_lt(by_signal[1, 2], at_weights(1, 0)[1])
})

test_that("neither latency, a shared gain nor shared noise passes for a link", {
  p <- replicate(20, {
    s <- sample(rep(1:4, 30))
    gain <- exp(stats::rnorm(120, 0, 0.4))
    noise <- poisson_bins(tuned_rates(s, 5))
    x <- units_of(
      s,
      a = poisson_bins(gain * tuned_rates(s, 2)) + noise,
      b = poisson_bins(gain * tuned_rates(s, 3)), c = heard_from(noise)
    )
    sent(x, to = c("b", "c"), permutations = 19)$p_value[c(2, 5)]
  })
  expect_lte(max(rowSums(p <= 0.05)), stats::qbinom(0.99, 20, 0.05))
})

test_that("a gain that clean signals share does not pass, but a link does", {
  withr::local_seed(4)
  passes <- function(memory, sent, link = 0, measured = FALSE) {
    s <- if (measured) stats::runif(200, 1, 4) else sample(rep(1:4, 50))
    logs <- smooth_noise(200, 8, memory)
    values <- array(stats::rnorm(200 * 8 * 4), c(200, 8, 4))
    values[, -1, 2:4] <- values[, -1, 2:4] + link * c(values[, -8, 1])
    tuning <- function(bins) exp(0.3 * logs) * (2 + outer(2 * s, 1:8 %in% bins))
    values <- values + c(tuning(sent), rep(tuning(4), 3))
    x <- signal_trials(values, s, 10)
    fit <- mi_feature_transfer(x, 1, 2:4, permutations = 39)
    fit$p_value[c(3, 10, 17)] <= 0.05
  }
  expect_level(replicate(8, passes(1, 3, measured = TRUE)))
  expect_level(replicate(8, passes(0.8, 3:8)))
  expect_true(all(passes(1, 3, link = 2), passes(0.8, 3:8, link = 2)))
})

test_that("a link passes in the last window, both ways, and if it inhibits", {
  withr::local_seed(5)
  s <- sample(rep(1:4, 100))
  noise <- array(stats::rnorm(400 * 4 * 2), c(400, 4, 2))
  last_p <- function(link, back = 0) {
    a <- noise[, , 1] + outer(s, 1:4 > 2) + back * cbind(0, noise[, -4, 2])
    b <- noise[, , 2] + link * cbind(0, a[, -4])
    x <- signal_trials(simplify2array(list(a, b)), s, 10)
    utils::tail(mi_feature_transfer(x, 1, 2, permutations = 99)$p_value, 1)
  }
  expect_lte(last_p(1), 0.05)
  expect_lte(last_p(1, back = 1), 0.05)
  expect_lte(last_p(-1), 0.05)
})

test_that("a link passes if the receiver fires in only one window", {
  withr::local_seed(6)
  heard <- heard_from(a) * (col(a) == 3)
  x <- units_of(s, a = a, b = heard)
  expect_lte(sent(x, permutations = 99)$p_value[2], 0.05)
  expect_lte(sent(x, step = 0.05, permutations = 99)$p_value[3], 0.05)
})

test_that("the lag of a weighted sum is found, and passes the test", {
  s <- sample(rep(1:4, 100))
  draw <- function(sd) matrix(stats::rnorm(400 * 12, 0, sd), 400)
  signal <- outer(s, 1:12 %in% 2:7) * (1 + draw(0.4))
  heard <- draw(2) + cbind(matrix(0, 400, 5), (signal + draw(2))[, 1:7])
  x <- signal_trials(simplify2array(list(signal, heard)), s, 10)
  fit <- mi_feature_transfer(x, 1, 2, lag = 4:6 / 10, permutations = 99)
  expect_equal(summary(fit)$lag, 0.5)
  expect_lte(summary(fit)$p_adjusted, 0.05)
})

test_that("a link that brings nothing new about the stimulus does not pass", {
  p <- replicate(20, {
    s <- sample(rep(1:4, 50))
    a <- poisson_bins(2 + outer(s, c(2, 2, 2)))
    x <- units_of(s, a = a[, 2:3], b = poisson_bins(1 + a[, 1:2]))
    sent(x, permutations = 19)$p_value
  })
  expect_lte(sum(p <= 0.05), stats::qbinom(0.99, 20, 0.05))
})

test_that("a given unit takes away only what it shares", {
  idle <- sent(chain, given = "z", permutations = 99)
  expect_lt(abs(idle$estimate[2] - found$estimate[2]), 0.03)
  expect_lte(idle$p_value[2], 0.05)
  expect_output(print(idle), "given unit z")
  x <- units_of(s, a = poisson_bins(1 + 2 * a), b = heard_from(a), z = a)
  expect_lte(sent(x, permutations = 99)$p_value[2], 0.05)
  common <- sent(x, given = "z", permutations = 99)
  expect_lt(common$estimate[2], 0.03)
  expect_gt(common$p_value[2], 0.05)
  everyone <- sent(x, from = NULL, to = NULL, given = "z")
  expect_setequal(everyone$from, c("a", "b"))
})

test_that("a missing sample leaves its trial out of those cells alone", {
  values <- simplify2array(list(a, heard_from(a))) + 0
  holed <- replace(values, cbind(1:40, 2, 1), NA)
  holed <- signal_trials(holed, s, 10)
  fit <- mi_feature_transfer(holed, 1, 2, permutations = 9)
  expect_identical(fit$n, c(240L, 200L, 240L))
  rest <- signal_trials(values[-(1:40), , ], s[-(1:40)], 10)
  expect_equal(fit$estimate[2], mi_feature_transfer(rest, 1, 2)$estimate[2])
})

test_that("a pair's rows do not depend on its partners, or on other lags", {
  values <- simplify2array(list(a, heard_from(a), heard_from(a), a[, 4:1])) + 0
  values[1:30, 4, ] <- NA
  values[41:50, 2, 2] <- NA
  x <- signal_trials(values, s, 10)
  run <- function(from, to, lag, ...) {
    tidy(withr::with_seed(1, mi_feature_transfer(
      x, from, to,
      lag = lag, given = 4, permutations = 19, ...
    )))
  }
  all <- run(1:3, 3:1, 1:2 / 10, threads = 2)
  expect_identical(run(1:3, 3:1, 1:2 / 10, threads = 1), all)
  same <- setdiff(feature_fields, "p_adjusted")
  for (pair in list(c(1, 3), c(2, 3), c(3, 2), c(2, 1))) {
    own <- all[all$from == pair[1] & all$to == pair[2] & all$lag == 0.2, ]
    alone <- run(pair[1], pair[2], 0.2)
    expect_equal(own[same], alone[same], ignore_attr = TRUE)
  }
})

test_that("a measured stimulus has the true transfer, and needs a link", {
  speed <- stats::runif(400, 1, 4)
  a <- poisson_bins(matrix(2 * speed, 400, 3))
  heard <- function(rates) cbind(stats::rpois(400, 3), poisson_bins(rates))
  x <- units_of(
    speed,
    a = a, b = heard(1 + 2 * a[, 1:2]), c = heard(matrix(2 * speed, 400, 2))
  )
  fit <- sent(
    x,
    to = c("b", "c"), stimulus = continuous(stimulus), permutations = 99
  )
  sender <- poisson_table(2 + 6 * stats::ppoints(50, 0.5))
  receiver <- sender %*% outer(1 + 2 * 0:60, 0:60, \(m, k) stats::dpois(k, m))
  expect_lt(abs(fit$estimate[1] - table_bits(receiver)), 3 * fit$sd[1])
  expect_lt(fit$sd[1], 0.06)
  expect_lte(fit$p_value[1], 0.05)
  expect_gt(fit$p_value[3], 0.05)
})

test_that("clean responses to a measured stimulus do not pass for a link", {
  withr::local_seed(2)
  p <- replicate(6, {
    speed <- stats::rnorm(100)
    values <- array(stats::rnorm(1600), c(100, 2, 8))
    values[, 1, 1:4] <- values[, 1, 1:4] + 10 * speed
    values[, 2, 5:8] <- values[, 2, 5:8] + 10 * speed
    # The sender's overall activity then says little about the stimulus.
    values[, 2, 1:4] <- 3 * values[, 2, 1:4]
    x <- signal_trials(values, data.frame(speed), 10)
    mi_feature_transfer(x, 1:4, 5:8, "speed", permutations = 39)$p_value
  })
  expect_level(p <= 0.05)
})

test_that("the top of the interval holds a transfer that is too weak to show", {
  withr::local_seed(3)
  rates <- seq(4.2, 5.8, length.out = 4)
  s <- sample(rep(1:4, 20))
  # The receivers copy their senders, so they get all that those tell.
  high <- replicate(60, {
    a <- poisson_bins(cbind(rates[s], 3))
    sent(units_of(s, a = a, b = a[, 2:1]))$conf_high
  })
  expect_level(high < table_bits(poisson_table(rates)), 0.025)
})

test_that("a lag need not be a whole number of steps", {
  x <- signal_trials(simplify2array(list(a, heard_from(a))) + 0, s, 10)
  sparse <- mi_feature_transfer(x, 1, 2, step = 0.2)
  expect_equal(sparse$start, 0.2)
  expect_equal(sparse$estimate, mi_feature_transfer(x, 1, 2)$estimate[2])
})

test_that("silent units transfer nothing, and threads change nothing", {
  x <- units_of(s, a = a, b = heard_from(a) * (col(a) > 2), c = 0 * a)
  run <- function(threads) {
    withr::with_seed(1, sent(
      x,
      from = NULL, to = NULL, permutations = 19, threads = threads
    ))
  }
  fit <- run(1)
  expect_identical(run(2), fit)
  silent <- fit[fit$from == "c" | fit$to == "c", ]
  expect_true(all(silent$estimate == 0 & silent$p_value == 1))
  expect_gt(fit$estimate[2], 0.2)
  expect_contains_text(plot(fit), "Peak feature transfer (bits)")
})

test_that("the plot has the map, and the best lag over its null", {
  drawing <- drawn(plot(found))
  values <- cbind(found$estimate[1:3], c(NA, found$estimate[4:5]))
  expect_heat(drawing, values, c(0, max(found$estimate)))
  time <- 1:3 / 10 + 0.05
  expect_drawn(drawing, "plotXY", time, found$null[1:3])
  expect_band(drawing, time, found$conf_low[1:3], found$conf_high[1:3])
})

test_that("what cannot be measured is refused", {
  expect_refusal(sent(chain, given = "a"), "third unit")
  expect_refusal(sent(chain, given = c("z", "a")), "one unit")
  expect_refusal(sent(chain, lag = 0.05), "at least")
  expect_refusal(sent(chain, lag = 0.4), "No window is left")
  expect_refusal(sent(chain, step = 2e-5), "10,000")
  expect_refusal(sent(chain, fdr = TRUE), "permutations")
  expect_refusal(
    sent(chain, stimulus = continuous(stimulus, trial)), "one dimension"
  )
})
