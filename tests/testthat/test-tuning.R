withr::local_seed(1)
samples <- run_track(120)
spikes <- rbind(
  fire_at(samples, place_field(samples$x)), fire_at(samples, 5, "flat")
)
spikes$unit <- factor(spikes$unit, c("a", "flat", "silent"))
tuning <- mi_tuning(spikes, samples, ~ continuous(x), shifts = 199)

test_that("a place field's curve and information are found", {
  curve <- tuning_curves(tuning, "a")
  truth <- place_field(curve$x)
  expect_lt(sqrt(mean((curve$rate - truth)^2)), 0.25 * mean(truth))
  expect_gt(mean(curve$conf_low <= truth & truth <= curve$conf_high), 0.8)
  expect_equal(weighted.mean(curve$rate, curve$seconds), tuning$mean_rate[1],
    tolerance = 0.01
  )
  rate <- place_field(samples$x)
  error <- tuning$bits_per_spike[1] - true_bits(rate)
  expect_lt(abs(error), 3 * tuning$bits_per_spike_sd[1])
  expect_lt(tuning$bits_per_spike_sd[1], 0.1)
  given <- outer(rate / 25, 0:20, function(mean, count) dpois(count, mean))
  bits <- sum(given * log2(sweep(given, 2, colMeans(given), "/"))) / nrow(given)
  expect_lt(abs(tuning$estimate[1] - bits), 3 * tuning$sd[1])
  expect_lte(tuning$p_value[1], 0.02)
  expect_lt(abs(summary(tuning)$x[1] - 60), 5)
})

test_that("flat and silent units have no information", {
  expect_lt(tuning$bits_per_spike[2], 0.02)
  expect_equal(summary(tuning)$tuned, c(TRUE, FALSE, FALSE))
  expect_equal(
    unlist(tuning[3, c("estimate", "bits_per_second", "p_value")]), c(0, 0, 1),
    ignore_attr = TRUE
  )
  expect_identical(tuning$bits_per_spike[3], NA_real_)
})

test_that("a window pairs its count with the sample at its middle", {
  count <- tabulate(ceiling(spikes$time[spikes$unit == "a"] * 10), 1200)
  middles <- samples[5 * 1:1200 - 2, ]
  binned <- data.frame(unit = "a", time = rep(middles$time, count))
  expect_equal(
    tidy(mi_tuning(spikes, samples, ~x, width = 0.1))[1, ],
    tidy(mi_tuning(binned, middles, ~x))
  )
})

test_that("a window's information agrees with bbmi() on the same counts", {
  withr::local_seed(6)
  # The two models differ, but by much less than the error of either.
  both <- replicate(12, {
    own <- fire_at(samples, place_field(samples$x))
    count <- tabulate(ceiling(own$time * 10), 1200)
    fit <- bbmi(count, continuous(samples$x[5 * 1:1200 - 2]), draws = 0)
    c(mi_tuning(own, samples, ~x, width = 0.1)$estimate, fit$estimate, fit$sd)
  })
  apart <- (both[1, ] - both[2, ]) / both[3, ]
  expect_lt(abs(mean(apart)), 1 / 4)
  expect_lt(max(abs(apart)), 1 / 2)
})

test_that("angles wrap, and a map has its peak in the right place", {
  withr::local_seed(2)
  samples$y <- run_track(120)$x[6000:1]
  samples$heading <- cumsum(rnorm(6000, 0, 8))
  rate <- 3 * exp(2 * cospi(samples$heading / 180))
  turning <- mi_tuning(fire_at(samples, rate), samples, ~ circular(heading))
  expect_equal(turning$bits_per_spike, true_bits(rate), tolerance = 0.2)
  expect_gt(cospi(summary(turning)$heading / 180), 0.9)

  rate <- place_field(samples$x, 70) * place_field(samples$y, 30) / 10
  map <- mi_tuning(fire_at(samples, rate), samples, ~ continuous(x, y))
  expect_equal(map$bits_per_spike, true_bits(rate), tolerance = 0.2)
  expect_lt(max(abs(unlist(summary(map)[c("x", "y")]) - c(70, 30))), 15)
  squares <- tuning_curves(map)
  expect_equal(is.na(squares$rate), squares$seconds == 0)
  withr::local_pdf(NULL)
  expect_invisible(plot(map))
  expect_invisible(plot(turning))
})

test_that("gaps and missing samples are not silence", {
  withr::local_seed(3)
  steady <- fire_at(samples, 20)
  hidden <- samples$x > 70 | runif(6000) < 0.2
  samples$x[hidden] <- NA
  expect_error(mi_tuning(steady, samples, ~x), "na.rm")
  fit <- mi_tuning(steady, samples, ~x, na.rm = TRUE)
  expect_equal(fit$mean_rate, 20, tolerance = 0.08)
  expect_equal(fit$seconds, 0.02 * sum(!hidden), tolerance = 0.03)
  expect_equal(fit$n_spikes + fit$n_left_out, nrow(steady))
  expect_gte(fit$n_left_out, sum(hidden[ceiling(steady$time * 50)]))

  # Rows that are absent, and in any order.
  kept <- samples[sample(which(!hidden)), ]
  fit <- mi_tuning(steady, kept, ~x)
  expect_equal(fit$mean_rate, 20, tolerance = 0.08)
  expect_lt(fit$seconds, 95)
  expect_lt(fit$bits_per_spike, 0.01)
})

test_that("a trend shared by the rate and the variable is not tuning", {
  withr::local_seed(4)
  samples <- run_track(20)
  samples$x <- samples$time + samples$x / 20
  rising <- do.call(rbind, lapply(1:10, function(unit) {
    fire_at(samples, 2 + samples$time, unit)
  }))
  fit <- mi_tuning(rising, samples, ~x, shifts = 99)
  expect_lte(sum(fit$p_value <= 0.05), 2)
})

test_that("an NWB file's spikes, positions and observed times are used", {
  skip_if_not_installed("hdf5r")
  time <- sort(spikes$time[spikes$unit == "a" & spikes$time < 60])
  path <- nwb_file(list(
    id = 0L, spike_times = time, spike_times_index = length(time),
    obs_intervals = matrix(c(0, 60), 2), obs_intervals_index = 1L
  ))
  edit_hdf5(path, function(file) {
    add_group(
      file, "acquisition/x",
      data = samples$x, timestamps = samples$time
    )
  })
  read <- mi_tuning(read_spike_times(path), read_nwb_series(path), ~x)
  plain <- mi_tuning(data.frame(unit = 0, time), samples[1:3000, ], ~x)
  expect_equal(read$seconds, 60)
  # The peak is read at points that all of a session's units share.
  same <- setdiff(names(tidy(read)), "peak_rate")
  expect_equal(tidy(read)[same], tidy(plain)[same])
  expect_equal(read$peak_rate, plain$peak_rate, tolerance = 0.01)
})

test_that("units that were observed at different times keep their own rows", {
  skip_if_not_installed("hdf5r")
  trains <- split(spikes$time, spikes$unit)[c("a", "flat", "a")]
  ends <- c(60, 120, 60)
  trains <- Map(\(time, end) sort(time[time < end]), trains, ends)
  trains[[3]] <- trains[[3]][c(TRUE, FALSE)]
  read <- read_spike_times(nwb_file(list(
    id = 0:2, spike_times = unlist(trains, use.names = FALSE),
    spike_times_index = cumsum(unname(lengths(trains))),
    obs_intervals = unname(rbind(0, ends)), obs_intervals_index = 1:3
  )))
  fit <- mi_tuning(read, samples, ~x, lag = c(0, 0.2))
  expect_equal(fit$seconds, rep(ends, each = 2) - c(0, 0.2))
  alone <- mapply(function(time, end) {
    own <- samples[samples$time < end, ]
    mi_tuning(data.frame(unit = 1, time), own, ~x)$log_bf
  }, trains, ends)
  expect_equal(fit$log_bf[fit$lag == 0], unname(alone))
})

test_that("shifts follow the seed on any number of threads", {
  early <- function(threads) {
    withr::with_seed(5, {
      mi_tuning(spikes, samples[1:500, ], ~x, shifts = 50, threads = threads)
    })
  }
  expect_identical(early(1), early(2))
})

test_that("results print, plot and stay true when cut", {
  expect_output(print(tuning), "3 units to x.*199 circular shifts")
  expect_equal(glance(tuning)$n_windows, 3000)
  expect_identical(class(tidy(tuning)), "data.frame")
  expect_equal(tuning_curves(tuning[2, ]), tuning_curves(tuning, "flat"))
  withr::local_pdf(NULL)
  expect_invisible(plot(tuning))
})

test_that("bad input is refused by its cause", {
  refuses <- function(pattern, ...) {
    expect_error(mi_tuning(...), pattern, class = "infobound_error")
  }
  refuses("one-sided", spikes, samples, "x")
  refuses("no column", spikes["time"], samples, ~x)
  refuses("2 dimensions", spikes, samples, ~ x + time + sqrt(x))
  refuses("numeric", spikes, samples, ~ factor(x))
  refuses("never changes", spikes, samples, ~ I(0 * x))
  refuses("repeat", spikes, rbind(samples, samples), ~x)
  refuses("windows", spikes, samples, ~x, width = 10)
  refuses("windows", spikes, samples, ~x, width = 1e-6)
  refuses("No spike", transform(spikes, time = time + 500), samples, ~x)
  expect_error(tuning_curves(tuning, "b"), "no curve")
  expect_warning(
    mi_tuning(spikes[spikes$time < 30, ], samples, ~x, width = 1), "one end"
  )
})

test_that("times in milliseconds do not pass for seconds", {
  slowed <- lapply(list(spikes, samples), transform, time = 1000 * time)
  tune <- function(...) mi_tuning(slowed[[1]], slowed[[2]], ~x, ...)
  expect_warning(tune(), "20 s apart", class = "infobound_warning")
  expect_silent(tune(width = 40))
})
