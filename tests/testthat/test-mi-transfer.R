transfer_of <- function(counts, y, from = "a", to = "b", ...) {
  mi_transfer(binned_recording(counts, y, 0.01), from, to, 0.01, ...)
}

test_that("the direction, lag and amount of a connection are found", {
  set.seed(1)
  fit <- transfer_of(
    connected_units(120, 60, 3), rep(1:2, 60), NULL, NULL,
    lag = 1:4 / 100, permutations = 199
  )
  best <- summary(fit, alpha = 0.01)
  expect_equal(best$significant, c(TRUE, FALSE))
  expect_equal(best$lag[1], 0.03)
  expect_lt(abs(best$estimate[1] - connection_bits()), 3 * best$sd[1])
  expect_lt(best$sd[1], 0.01)
  expect_gt(best$correlation[1], 0)
  expect_lt(max(fit$estimate[-3], fit$null), 0.002)

  expect_output(print(fit), "stimulus, the time in the trial")
  expect_equal(glance(fit)[1:2], data.frame(pairs = 2, lags = 4))
  withr::local_pdf(NULL)
  expect_identical(plot(fit), fit)
  expect_s3_class(plot(fit[fit$lag == 0.03, ]), "mi_transfer")
})

test_that("inhibition is found in one long trial", {
  set.seed(2)
  counts <- connected_units(1, 6000, 1, rest = 0.3, after = 0.05)
  fit <- transfer_of(counts, 1, stimulus = NULL, permutations = 99)
  expect_lt(abs(fit$estimate - connection_bits(0.2, 0.3, 0.05)), 3 * fit$sd)
  expect_lt(fit$correlation, 0)
  expect_equal(fit$p_value, exp(-fit$log_bf))
  expect_lt(fit$p_value, 0.01)
  expect_error(transfer_of(counts, 1), "repeat", class = "infobound_error")
})

test_that("a shared stimulus gives no transfer once it is given", {
  set.seed(3)
  y <- sample(rep(1:3, 30))
  fits <- do.call(rbind, lapply(1:10, function(k) {
    counts <- stimulus_driven_units(y)
    tidy(transfer_of(counts, y, lag = 0.02, permutations = 99))
  }))
  expect_lt(mean(fits$estimate), 0.001)
  expect_lte(sum(fits$p_value <= 0.05), 2)
  plain <- transfer_of(
    stimulus_driven_units(y), y,
    lag = 0.02, stimulus = NULL, slow_rates = FALSE
  )
  expect_gt(plain$estimate, 0.01)
})

test_that("a shared drift gives no transfer", {
  set.seed(4)
  rate <- matrix(0.5 + 0.45 * sin(1:120 / 20), 120, 50)
  counts <- lapply(c(a = 1, b = 1), \(k) array(rpois(6000, rate), dim(rate)))
  fit <- transfer_of(counts, rep(1:2, 60))
  expect_gt(fit$blocks, 1)
  expect_lt(fit$estimate, 0.002)
  plain <- function(...) transfer_of(counts, 1:2, slow_rates = FALSE, ...)
  expect_lt(plain()$estimate, 0.002)
  expect_gt(plain(independent = TRUE)$log_bf, 5)
})

test_that("what the target's own past tells is not transfer", {
  set.seed(5)
  # b repeats itself after two bins, and a repeats b after one.
  b <- bernoulli_bins(matrix(0.5, 80, 50))
  for (t in 3:50) b[, t] <- xor(b[, t - 2], runif(80) < 0.1)
  counts <- list(a = cbind(0, b[, -50]), b = b)
  expect_gt(transfer_of(counts, 1)$estimate, 0.3)
  expect_equal(transfer_of(counts, 1, history = 0.02)$estimate, 0)
})

test_that("time that was not recorded is not read as silence", {
  set.seed(6)
  trials <- data.frame(trial = 1:80, t_start = 0, t_stop = c(0.2, 0.5))
  spikes <- expand.grid(unit = c("a", "b"), trial = rep(1:80, 25))
  spikes$time <- runif(nrow(spikes), 0, 0.5)
  x <- spike_trials(spikes[spikes$time < trials$t_stop[spikes$trial], ], trials)
  run <- function(threads) {
    set.seed(7)
    mi_transfer(x, "a", "b", 0.01, 1:2 / 100, NULL, 99, threads = threads)
  }
  fit <- run(1)
  expect_equal(fit$n, rep(40 * (18 + 48), 2), tolerance = 0.02)
  expect_lt(max(fit$log_bf), 3)
  expect_identical(run(2), fit)
})

test_that("lags that cannot be used are refused", {
  counts <- list(a = diag(8), b = diag(8))
  refuses <- function(why, ...) {
    expect_error(transfer_of(counts, 1, ...), why, class = "infobound_error")
  }
  refuses("must end before", lag = 0.005)
  refuses("No bin is left", lag = 5)
  refuses("Two units", to = "a")
  refuses("permutations", fdr = TRUE)
  refuses("no such unit", given = "c")
})

test_that("a summary keeps the pairs in the order of the result", {
  fit <- mi_transfer(it_cortex, c(4, 1), 2, width = 0.1, window = c(0, 0.4))
  for (rows in list(1:2, 2:1)) {
    expect_identical(summary(fit[rows, ])$from, fit$from[rows])
  }
})
