test_that("the window follows a rhythm, and keeps its locking", {
  withr::local_seed(1)
  samples <- data.frame(time = 1:60000 / 1000)
  # At 25 Hz, the phase is back where it was after 40 ms.
  for (hertz in c(8, 25, 45.3)) {
    samples$phase <- (360 * hertz * samples$time) %% 360
    rate <- 60 * exp(cospi(samples$phase / 180))
    counts <- rpois(60000, rate / 1000)
    spikes <- data.frame(unit = 1, time = rep(samples$time, counts))
    fit <- mi_tuning(spikes, samples, ~ circular(phase))
    expect_equal(glance(fit)$width, if (hertz == 8) 0.005 else 0.001)
    expect_equal(fit$bits_per_spike, true_bits(rate), tolerance = 0.1)
  }
  slow <- mi_tuning(spikes, samples, ~ sin(time))
  expect_equal(glance(slow)$width, 0.04)
})

test_that("given speed, only a place cell keeps its place", {
  withr::local_seed(2)
  samples <- run_and_rest(60, 2)
  spikes <- rbind(
    do.call(rbind, lapply(1:10, function(unit) {
      fire_at(samples, 2 + 0.4 * samples$speed, unit)
    })),
    fire_at(samples, place_field(samples$x), 11),
    fire_at(samples, place_field(samples$x) * (0.5 + samples$speed / 20), 12)
  )
  alone <- mi_tuning(spikes, samples, ~x)
  given <- mi_tuning(spikes, samples, ~ x | speed, shifts = 99)
  expect_gt(min(alone$log_bf), log(10))
  expect_lte(sum(given$p_value[1:10] <= 0.05), 2)
  expect_lt(max(given$bits_per_spike[1:10]), 0.02)
  expect_lte(max(given$p_value[11:12]), 0.01)
  truth <- true_bits(place_field(samples$x))
  errors <- (given$bits_per_spike - truth) / given$bits_per_spike_sd
  expect_lt(max(abs(errors[11:12])), 2)
  expect_lt(max(given$bits_per_spike_sd[11:12]), truth / 5)
  expect_output(print(given), "to x, given speed")

  # The information that is left in a window, by bands of speed.
  chance <- outer(place_field(samples$x) / 25, 0:12, \(mean, n) dpois(n, mean))
  band <- round(samples$speed)
  within <- apply(chance, 2, ave, band)
  bits <- sum(chance * log2(chance / within)) / nrow(chance)
  expect_close(given$estimate[11], bits, 3 * given$sd[11])
})

test_that("each label of a condition has a curve of its own", {
  withr::local_seed(3)
  samples <- run_track(400)
  samples$way <- ifelse(c(0, diff(samples$x)) > 0, "out", "back")
  rate <- place_field(samples$x, ifelse(samples$way == "out", 25, 75))
  spikes <- rbind(
    fire_at(samples, rate),
    fire_at(samples, 2 + 6 * (samples$way == "out"), "b")
  )
  fit <- mi_tuning(spikes, samples, ~ x | way)
  truth <- mean(tapply(rate, samples$way, true_bits))
  expect_close(fit$bits_per_spike, c(truth, 0), 0.1)
  expect_equal(summary(fit)$tuned, c(TRUE, FALSE))
  samples$way <- ifelse(samples$way == "out", 1, -1)
  expect_equal(mi_tuning(spikes, samples, ~ x | way)$estimate, fit$estimate)
})

test_that("a positive lag pairs a response with the earlier variable", {
  withr::local_seed(4)
  samples <- run_track(200)
  prompt <- rbind(
    fire_at(samples, place_field(samples$x)), fire_at(samples, 5, "flat")
  )
  late <- transform(prompt, time = time + 0.4)
  fit <- mi_tuning(late, samples, ~x, lag = c(0.4, -0.4, 0, 0.8))
  expect_equal(fit$unit, rep(c("a", "flat"), each = 4))
  expect_equal(fit$lag, rep(c(-0.4, 0, 0.4, 0.8), 2))
  expect_equal(fit$lag[which.max(fit$estimate)], 0.4)
  expect_equal(fit$seconds, 200 - abs(fit$lag))
  expect_equal(
    fit$bits_per_spike[3], mi_tuning(prompt, samples, ~x)$bits_per_spike[1],
    tolerance = 0.01
  )
  best <- tuning_curves(fit[3, ])
  expect_equal(best, subset(tuning_curves(fit, "a"), lag == 0.4),
    ignore_attr = TRUE
  )
  expect_equal(max(best$rate), fit$peak_rate[3])
  expect_equal(summary(fit)$lag, fit$lag)
  expect_drawn(drawn(plot(fit, "a")), "plotXY", best$x, best$rate)
  expect_output(print(fit), "Tuning of 2 units")

  # Nothing was recorded in a gap, so a lag must not reach into it.
  kept <- \(table) table[table$time %% 2 < 1, ]
  gappy <- mi_tuning(kept(prompt), kept(samples), ~x, lag = 0.4)
  expect_equal(gappy$mean_rate[2], 5, tolerance = 0.2)
  expect_equal(gappy$seconds[2], 60, tolerance = 0.01)
})

test_that("bad conditions and lags are refused by their cause", {
  withr::local_seed(5)
  samples <- transform(run_track(20), z = runif(1000))
  spikes <- fire_at(samples, 5)
  refuses <- function(pattern, ...) {
    expect_refusal(mi_tuning(spikes, samples, ...), pattern)
  }
  refuses("condition.*2 dimensions", ~ x | z + time + sqrt(z))
  refuses("condition.*each row", ~ x | z[1:50])
  refuses("at most 100", ~ x | factor(z))
  refuses("na.rm", ~ x | replace(z, 7, NA))
  refuses("different numbers", ~x, lag = c(0, 0))
  refuses("different numbers", ~x, lag = NA)
  refuses("in seconds", ~x, lag = 50)
  samples$z[1:100] <- NA
  dropped <- mi_tuning(spikes, samples, ~ x | z, na.rm = TRUE)
  expect_equal(dropped$seconds, 18)
})

test_that("degrees do not pass for radians", {
  expect_warning(circular(c(0, 90, 270), 2 * pi), "may be in degrees",
    class = "infobound_warning"
  )
  expect_silent(circular(c(-3, 0, 9), 2 * pi))
  expect_silent(circular(1:1000, 2 * pi))
})
