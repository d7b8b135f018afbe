# Noise with a memory, of which the channels share half.
shared_noise <- function(samples, channels) {
  noise <- matrix(rnorm(samples * channels), samples) + rnorm(samples)
  unclass(stats::filter(noise, 0.8, "recursive"))[, , drop = FALSE]
}

# A session at 50 Hz. Two of three channels tell the cue from 0.2 to 0.4 s.
session <- withr::with_seed(1, {
  trials <- data.frame(onset = 1:80, stimulus = sample(rep(1:2, 40)))
  values <- shared_noise(4200, 3)
  told <- c(outer(11:20, 50 * trials$onset[trials$stimulus == 2], `+`))
  values[told, 1:2] <- values[told, 1:2] + 4
  colnames(values) <- c("a", "b", "c")
  list(values = values, trials = trials)
})
of_session <- function(values = session$values, trials = session$trials) {
  signal_trials(values, trials, 50, span = c(0, 0.6))
}
x <- of_session()
cut_up <- array(
  session$values[c(outer(50 * 1:80, 1:30, `+`)), ], c(80, 30, 3),
  list(NULL, NULL, c("a", "b", "c"))
)

test_that("a response is the mean of the samples in its window", {
  withr::local_seed(2)
  time <- cumsum(sample(c(0.01, 0.02, 0.05), 900, TRUE))
  values <- matrix(rnorm(1800), 900)
  values[sample(1800, 20)] <- NA
  trials <- data.frame(onset = 1:20 + runif(20, 0, 0.1), stimulus = 1:2)
  uneven <- signal_trials(values, trials, time = time, span = c(-0.2, 0.5))
  for (window in list(c(-0.2, 0.5), c(0.1, 0.13))) {
    literal <- t(vapply(trials$onset, function(at) {
      inside <- time >= at + window[1] & time < at + window[2]
      colMeans(values[inside, , drop = FALSE])
    }, numeric(2)))
    found <- suppressMessages(suppressWarnings(signal_values(uneven, window)))
    expect_gt(sum(is.na(literal)), 0)
    expect_equal(found$value, literal[!is.na(literal)])
    expect_equal(found$trial, row(literal)[!is.na(literal)])
  }
})

test_that("an array of trials is the session that it was cut from", {
  trials <- signal_trials(cut_up, session$trials$stimulus, 50)
  expect_equal(as.data.frame(trials), as.data.frame(x))
  expect_equal(c(cut_up[, 30, ]), signal_values(x, c(0.58, 0.6))$value)
  expect_equal(summary(x)$mean, unname(apply(cut_up, 3, mean)))
  expect_output(print(x), "Signals of 3 units, 80 trials, 50 samples/s")
  expect_equal(bbmi_scan(trials)$estimate, bbmi_scan(x)$estimate)
})

test_that("a scan is bbmi() in each cell, and finds what is there", {
  withr::local_seed(3)
  scan <- bbmi_scan(x, width = 0.2, permutations = 199)
  expect_identical(
    scan$p_adjusted <= 0.05, scan$unit != "c" & scan$start == 0.2
  )
  expect_output(print(scan), "over all units and windows")
  for (k in seq_len(nrow(scan))) {
    own <- signal_values(x[scan$unit[k]], c(scan$start[k], scan$end[k]))
    expect_close(scan$log_bf[k], bbmi(value ~ stimulus, own)$log_bf, 1e-6)
  }
})

test_that("the information is that of two normal distributions", {
  withr::local_seed(4)
  cue <- rep(0:1, 500)
  mixture <- \(v) (dnorm(v) + dnorm(v, 2)) / 2
  truth <- stats::integrate(\(v) dnorm(v) * log2(dnorm(v) / mixture(v)), -9, 9)
  samples <- matrix(rnorm(8000) + 2 * cue, 1000)
  scan <- bbmi_scan(signal_trials(samples, cue, 10))
  expect_close(mean(scan$estimate), truth$value, 0.03)
})

# A new measure of signals joins by adding one row.
measure_signals <- function(x) {
  window <- c(0.2, 0.4)
  scan <- \() bbmi_scan(x, width = 0.2, permutations = 19)
  measures <- list(
    \() scan()[c("estimate", "log_bf", "p_adjusted", "n")],
    \() mi_test(scan())$statistic,
    \() {
      x$trials$choice <- x$trials$stimulus + sin(x$trials$onset) > 1.5
      mi_choice(x, width = 0.2, permutations = 19)[choice_columns]
    },
    \() mi_decode(x, window = window)$estimate,
    \() mi_decode_scan(x, width = 0.3, folds = 4)$estimate,
    \() mi_pairs(x, window = window, pairs = 1:2)[c("estimate", "shuffled")],
    \() tidy(mi_feature_transfer(x, 1, 2, width = 0.2, permutations = 19)),
    \() mi_timing(x[1], window = c(0, 0.4), resolutions = 0.2)$estimate,
    \() mi_transfer(x, 1, 2, 0.1, permutations = 19)[c("estimate", "p_value")]
  )
  lapply(measures, \(one) withr::with_seed(1, one()))
}

test_that("no measure depends on scale, offset, or the order of the rows", {
  as_given <- measure_signals(x)
  rescaled <- t(t(session$values) * c(1e-6, 1, 3e4) + c(1e-3, -500, 0))
  sorted <- session$trials[order(session$trials$stimulus), ]
  for (other in list(of_session(rescaled), of_session(trials = sorted))) {
    expect_equal(measure_signals(other), as_given, tolerance = 1e-5)
  }
})

test_that("a missing sample leaves its trial out of that window alone", {
  holed <- session$values
  holed[50 * 1:10 + 15, "a"] <- NA
  scan <- bbmi_scan(of_session(holed), width = 0.2)
  expect_identical(scan$n, replace(rep(80L, 9), 2, 70L))
  rest <- bbmi_scan(x["a", 11:80], width = 0.2)
  expect_equal(scan$estimate[2], rest$estimate[2])
  expect_output(print(of_session(holed)), "missing in a\\.")
  holed[50 * 1:10 + 15, "a"] <- 0
  holed[1, "a"] <- NA
  expect_no_match(utils::capture.output(of_session(holed)), "missing")
})

test_that("signals are subset, realigned and stored as spikes are", {
  part <- subset(x, stimulus == 2)[c("c", "a")]
  expect_equal(
    as.data.frame(part)$value,
    c(aperm(cut_up[session$trials$stimulus == 2, , c(3, 1)], c(2, 1, 3)))
  )
  x$trials$move <- rep(c(0.1, 0.3), 40)
  direct <- signal_trials(
    session$values, transform(session$trials, onset = onset + x$trials$move),
    50,
    span = c(-0.1, 0.2)
  )
  expect_equal(
    as.data.frame(realign(x, "move", c(-0.1, 0.2))), as.data.frame(direct)
  )
  path <- withr::local_tempfile()
  saveRDS(x, path)
  expect_identical(bbmi_scan(readRDS(path)[1]), bbmi_scan(x[1]))
})

test_that("the plot shows each label's mean", {
  drawing <- drawn(plot(x, "a"))
  for (cue in 1:2) {
    own <- cut_up[session$trials$stimulus == cue, , 1]
    error <- apply(own, 2, sd) / sqrt(40)
    expect_band(
      drawing, 0:29 / 50, colMeans(own) - error, colMeans(own) + error
    )
  }
})

test_that("smooth noise that channels share makes no discovery", {
  withr::local_seed(5)
  trials <- data.frame(onset = 0:39 / 5, stimulus = 1:2)
  rejected <- replicate(100, {
    trials$stimulus <- sample(trials$stimulus)
    noise <- signal_trials(shared_noise(400, 4), trials, 50)
    min(bbmi_scan(noise, width = 0.1, permutations = 39)$p_adjusted) <= 0.05
  })
  expect_level(rejected)
})

test_that("a slow decay from the trial before tells nothing of this one", {
  withr::local_seed(6)
  before <- replicate(40, {
    trials <- data.frame(onset = 1:100, stimulus = sample(rep(1:2, 50)))
    events <- replace(numeric(1020), 10 * trials$onset + 2, trials$stimulus)
    calcium <- c(stats::filter(events, 0.93, "recursive")) + rnorm(1020, 0, 0.1)
    cell <- signal_trials(calcium, trials, 10, span = c(-0.3, 0.3))
    scan <- bbmi_scan(cell, width = 0.3, permutations = 39)
    c(scan$estimate, scan$p_value[1] <= 0.05)
  })
  expect_lt(mean(before[1, ]), 0.015)
  expect_gt(mean(before[2, ]), 0.2)
  expect_level(before[3, ])
})

test_that("transfer runs from the driving channel to the driven one", {
  withr::local_seed(7)
  source <- rnorm(4200)
  driven <- stats::filter(c(0, source[-4200]) + rnorm(4200), 0.3, "recursive")
  pair <- of_session(cbind(source, driven = c(driven)))
  flow <- function(from, to) {
    mi_transfer(pair, from, to, stimulus = NULL, permutations = 99)
  }
  # The source is half of what the driven channel's past leaves open.
  expect_close(flow("source", "driven")$estimate, 0.5, 0.1)
  expect_lt(flow("driven", "source")$estimate, 0.01)
})

test_that("a trace's tuning is its mean value, whatever its scale", {
  withr::local_seed(8)
  samples <- data.frame(time = 1:6000 / 20)
  samples$place <- abs(cumsum(runif(6000, 0, 0.03)) %% 2 - 1)
  field <- \(place) 3 * exp(-(place - 0.5)^2 / 0.05) - 1
  trace <- data.frame(
    unit = rep(c("place", "other"), each = 6000), time = samples$time,
    value = c(field(samples$place), numeric(6000)) + rnorm(12000)
  )
  tune <- function(trace) {
    withr::with_seed(1, mi_tuning(trace, samples, ~place, shifts = 99))
  }
  fit <- tune(trace)
  placed <- fit$unit == "place"
  expect_gt(fit$estimate[placed], 0.4)
  expect_lt(fit$estimate[!placed], 0.01)
  expect_identical(fit$p_value <= 0.01, placed)
  curve <- subset(tuning_curves(fit), unit == "place")
  expect_close(curve$rate, field(curve$place), 0.4)
  expect_band(
    drawn(plot(fit, "place")), curve$place, curve$conf_low, curve$conf_high
  )
  samples$speed <- runif(6000)
  map <- mi_tuning(trace, samples, ~ place + speed)
  expect_contains_text(plot(map), "Mean value")
  moved <- tune(transform(trace, value = 1000 * value + 5e4))
  expect_equal(moved$estimate, fit$estimate)
  expect_equal(moved$p_value, fit$p_value)
})

test_that("what needs spikes says so, and bad signals name their cause", {
  expect_refusal(bb_psth(x, 1), "spikes")
  expect_refusal(spike_counts(x, c(0, 0.1)), "spikes")
  expect_refusal(mi_direct(x, window = c(0, 0.4), step = 0.1), "spikes")
  expect_refusal(bbmi_scan(x, response = "latency"), "need spikes")
  expect_refusal(
    mi_timing(x, window = c(0, 0.4), method = "metric"), "spikes"
  )
  expect_refusal(signal_trials(aperm(cut_up), 1:80, 50), "aperm")
  expect_refusal(signal_trials(cut_up, 1:80), "sample_rate")
  expect_refusal(of_session(replace(session$values, 9, Inf)), "infinite")
  in_ms <- transform(session$trials, onset = 1000 * onset)
  expect_refusal(of_session(trials = in_ms), "miss 80 trials")
})

test_that("a trial whose frame was dropped is left out, and reported", {
  kept <- -(50 * 1:5 + 16)
  dropped <- signal_trials(
    session$values[kept, ], session$trials,
    time = (0:4199 / 50)[kept], span = c(0, 0.6)
  )
  fit <- mi_decode(dropped, window = c(0.3, 0.32))
  expect_equal(fit$n, 75)
  expect_gt(fit$estimate, 0.2)
  expect_output(print(fit), "5 trials not recorded")
  expect_output(print(bbmi_scan(dropped)), "5 trials not recorded")
})

test_that("columns of limits give a session's spans, unless `span` does", {
  trials <- data.frame(onset = 1:4, stimulus = 1:2, duration = 1:4 / 10)
  lasting <- signal_trials(session$values, trials, 50)
  expect_equal(lasting$trials$t_stop, 1:4 / 10)
  expect_output(print(lasting), "The span is from duration")
  expect_equal(of_session(trials = trials)$trials$t_stop, rep(0.6, 4))
  trials <- data.frame(start_time = 1:4, stop_time = 1:4 + 0.5, onset = 0.2)
  limited <- signal_trials(session$values, trials, 50)$trials
  expect_equal(limited$onset, 1:4 + 0.2)
  expect_equal(c(limited$t_start, limited$t_stop), rep(c(-0.2, 0.3), each = 4))
})

test_that("a session in another layout is refused with the cause", {
  expect_error(
    of_session(data.frame(Time = 0:4199 / 50, session$values)),
    "column of times",
    class = "infobound_error"
  )
  expect_error(
    of_session(t(session$values)), "samples by channels",
    class = "infobound_error"
  )
})

test_that("a dead channel is drawn, and agreement stays from 0 to 1", {
  withr::local_pdf(NULL)
  expect_no_condition(plot(of_session(cbind(session$values, d = NA))))
  course <- mean_course(cbind(c(0, pi, 0, pi), c(0, 0, 0, 1)), TRUE)
  expect_equal(c(course$low[1], course$high[2]), 0:1)
})

test_that("a decoder of voltages does not read powers", {
  fit <- mi_decode(x, window = c(0.2, 0.4))
  expect_error(
    predict(fit, signal_band(x, c(5, 15))), "not the kind",
    class = "infobound_error"
  )
})

test_that("the tuning of a trace is not that of spikes", {
  samples <- data.frame(time = 0:499 / 10, place = sin(0:499 / 9))
  trace <- data.frame(unit = 1, time = samples$time, dff = samples$place)
  expect_warning(mi_tuning(trace, samples, ~place), "dff.*not used")
  late <- transform(trace, value = dff, time = time + 100)
  expect_error(
    mi_tuning(late, samples, ~place), "No value is in",
    class = "infobound_error"
  )
})

test_that("the plot of a signal's timing does not speak of spikes", {
  timing <- mi_timing(x, window = c(0, 0.4))
  path <- withr::local_tempfile()
  for (unit in list(NULL, "a")) {
    withr::with_pdf(
      path, plot(timing, unit),
      compress = FALSE, useKerning = FALSE
    )
    expect_length(grep("Mean alone", readLines(path), useBytes = TRUE), 1)
  }
})

test_that("a few dropped frames do not hide a fine code", {
  withr::local_seed(9)
  trials <- data.frame(onset = 1:100, stimulus = sample(rep(c(-1, 1), 50)))
  time <- 10:1009 / 10
  values <- rep(trials$stimulus, each = 10) * c(-1, 1) + rnorm(1000, 0, 0.5)
  kept <- runif(1000) > 0.05 | seq_along(time) %in% c(1, 1000)
  x <- signal_trials(values[kept], trials, time = time[kept], span = 0:1)
  expect_gt(mi_timing(x, window = 0:1, resolutions = 0.1)$estimate, 0.7)
})
