time <- (0:1999) / 500
one_trial <- function(values) signal_trials(t(values), 1, 500)
band_of <- function(values, ...) {
  as.data.frame(signal_band(one_trial(values), ...))
}

test_that("a sine has its own power and phase, and half the power at an end", {
  centre <- sqrt(20 * 30)
  wave <- 3 * cos(2 * pi * centre * time + 1) + 100
  power <- band_of(wave, c(20, 30))
  expect_close(stats::median(power$value), 3^2 / 2, 1e-3)
  expect_close(power$value / 4.5, rep(1, nrow(power)), 0.06)
  phase <- band_of(wave, c(20, 30), "phase")
  error <- Arg(exp(1i * (phase$value - 2 * pi * centre * phase$time - 1)))
  expect_lt(max(abs(error)), 0.03)
  for (end in c(20, 30)) {
    passed <- band_of(sin(2 * pi * end * time), c(20, 30))$value
    expect_close(stats::median(passed), 0.25, 1e-3)
  }
  expect_lt(stats::median(band_of(sin(120 * pi * time), c(20, 30))$value), 1e-6)
})

test_that("an onset is smeared as far as is said, and edges are not recorded", {
  wave <- sin(2 * pi * 25 * time) * (time >= 2)
  filtered <- signal_band(one_trial(wave), c(20, 30))
  reach <- filtered$trials$t_start
  narrow <- signal_band(one_trial(wave), c(44, 46))
  expect_close(narrow$trials$t_start, 0.52 / 2, 0.005)
  expect_equal(filtered$trials$t_stop, 4 - reach)
  expect_output(print(filtered), paste("smears an onset by", signif(reach, 2)))
  power <- as.data.frame(filtered)
  expect_lt(max(power$value[power$time < 2 - reach]), 0.5 * 0.03^2)
  holed <- band_of(replace(wave, 1401:1601, NA), c(20, 30))
  expect_identical(
    is.na(holed$value), abs(holed$time - 3) < 0.2 + reach + 1e-9
  )
})

# The size of the filter's response to one sample, at each lag round a loop.
filter_sizes <- function(band) {
  Mod(stats::fft(band_gain(2000, band / 500), inverse = TRUE)) / 2000
}

test_that("a gap costs the samples whose weight it spoils, and no others", {
  for (band in list(c(20, 30), c(30, 50), c(60, 120), c(170, 200))) {
    weights <- filter_sizes(band) / sum(filter_sizes(band))
    top <- exp(2i * pi * band[2] * time)
    for (n in c(1:4, 8, 20)) {
      gap <- 1000 + 1:n
      missed <- rep(1, n)
      if ((n + 1) * band[2] / 500 < 0.5) {
        line <- top[1000] + 1:n / (n + 1) * (top[1001 + n] - top[1000])
        missed <- Mod(line - top[gap])
      }
      near <- 800:1200
      lags <- outer(near, gap, `-`) %% 2000
      spoilt <- c(matrix(weights[lags + 1], ncol = n) %*% missed)
      holed <- band_of(replace(Re(top), gap, NA), band)
      lost <- is.na(holed$value[match(near, round(500 * holed$time) + 1)])
      # The far ends have a little of the weight too.
      clear <- abs(spoilt - 0.025) > 1e-3
      expect_identical(lost[clear], spoilt[clear] > 0.025)
    }
  }
})

test_that("what is kept among scattered gaps has the right amplitude", {
  withr::local_seed(1)
  gone <- matrix(runif(10 * 2000) < 0.03, 10)
  amplitude <- function(waves, band) {
    power <- signal_band(signal_trials(waves, 1:10, 500), band)
    sqrt(2 * as.data.frame(power)$value)
  }
  for (band in list(c(4, 8), c(20, 30), c(30, 50), c(60, 120), c(170, 200))) {
    # Gaps spoil up to 2.5% of the filter's weight. A line is wrong by no more
    # than it is said to miss. A level in a longer gap may be as far from 0 as
    # the wave is, and so be wrong by twice as much.
    worst <- 0.025 * sum(filter_sizes(band)) * if (band[2] > 30) 2 else 1
    for (frequency in c(band, sqrt(prod(band)))) {
      waves <- cos(outer(1:10, 2 * pi * frequency * time, `+`)) +
        rep(10 * time, each = 10)
      holed <- replace(waves, gone, NA)
      error <- amplitude(holed, band) - amplitude(waves, band)
      expect_lt(mean(is.na(error)), if (band[2] > 50) 0.5 else 0.05)
      error <- abs(error[!is.na(error)])
      expect_lt(max(error), worst)
      expect_lt(mean(error > 0.05), 0.001)
      expect_lt(mean(error), 0.01)
    }
  }
})

test_that("a dropped frame is filtered as a missing sample is", {
  withr::local_seed(1)
  gone <- seq_along(time) %in% sample(100:1900, 60)
  noise <- rnorm(2000)
  dropped <- as.data.frame(signal_band(
    signal_trials(t(noise[!gone]), 1, time = time[!gone]), c(20, 30)
  ))
  holed <- band_of(replace(noise, gone, NA), c(20, 30))
  kept <- !round(500 * holed$time + 1) %in% which(gone)
  expect_equal(dropped$value, holed$value[kept])
  expect_lt(mean(is.na(dropped$value)), 0.01)
})

test_that("each trial of each channel is filtered by itself", {
  withr::local_seed(1)
  values <- array(rnorm(7 * 2000 * 3), c(7, 2000, 3))
  values[2, 300:400, 1] <- values[5, , 2] <- values[7, 900, 3] <- NA
  alone <- apply(values, c(1, 3), \(own) band_of(own, c(20, 30))$value)
  together <- signal_band(signal_trials(values, 1:7, 500), c(20, 30))
  expect_equal(as.data.frame(together)$value, c(alone))
})

test_that("a band is not filtered across a gap in a session", {
  clock <- time + 10 * (time >= 2)
  trials <- data.frame(onset = c(1, 12), stimulus = 1:2)
  x <- signal_trials(
    sin(50 * pi * clock) * (time >= 2), trials,
    time = clock, span = 0:1
  )
  power <- as.data.frame(signal_band(x, c(20, 30)))
  expect_equal(range(power$value[power$trial == 1], na.rm = TRUE), c(0, 0))
  expect_true(is.na(power$value[power$trial == 2][1]))
})

test_that("phase is a circle, wherever it is cut", {
  withr::local_seed(1)
  cue <- rep(0:1, 40)
  waves <- cos(outer(pi * cue + rnorm(80, 0, 0.6), 50 * pi * time[1:150], `+`))
  x <- signal_trials(waves, cue, 500)
  # Over one cycle, the cut at pi passes through both stimuli.
  at <- function(measure) {
    bbmi_scan(signal_band(x, c(15, 40), measure), window = c(0.13, 0.17))
  }
  phase <- at("phase")$estimate
  expect_gt(min(phase), 0.8)
  expect_lt(diff(range(phase)), 0.05)
  expect_lt(max(at("power")$estimate), 0.1)
  angles <- signal_band(x, c(15, 40), "phase")
  expect_gt(mi_decode(angles, window = c(0.15, 0.152))$estimate, 0.7)
  expect_refusal(signal_band(angles, c(15, 40)), "phases already")
})

test_that("a band that cannot be measured is refused", {
  x <- one_trial(sin(time))
  expect_refusal(signal_band(x, c(100, 300)), "up to 250 Hz")
  expect_refusal(signal_band(x, c(0.1, 0.2)), "clear of the edges")
  expect_refusal(signal_band(it_cortex, c(8, 12)), "signal_trials")
})

test_that("a slow wave does not show in the band beside an end or a gap", {
  withr::local_seed(1)
  time <- 0:999 / 500
  noise <- matrix(rnorm(20 * 1000), 20)
  noise[, 400:410] <- NA
  power <- function(slow) {
    x <- signal_trials(sweep(noise, 2, slow, `+`), rep(1:2, 10), time = time)
    samples <- as.data.frame(signal_band(x, c(30, 40)))
    tapply(samples$value, samples$time, mean)
  }
  plain <- power(0 * time)
  expect_equal(power(1000 * time), plain)
  expect_lt(max(power(30 * cos(pi * time)) / plain, na.rm = TRUE), 1.2)
})
