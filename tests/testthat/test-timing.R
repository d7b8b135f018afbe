withr::local_seed(1)
stimulus <- sample(rep(1:4, 15))
latencies <- recording_of_trains(stimulus, function(s, trial) {
  stats::rnorm(4, 0.2 + 0.04 * s, 0.005)
})
coarse <- function(x, ...) {
  mi_timing(x, window = 0:1, resolutions = c(0.25, 0.03), folds = 3, ...)
}

test_that("the metric agrees with its definition, at each cost and by fold", {
  costs <- c(0, 0.5, 2, 7, 30, 400)
  y <- factor(rep(1:3, c(6, 8, 10)))
  all <- seq_along(y)
  for (group in list(all, rep(1:8, 3))) {
    # Coarse times and few spikes make ties, copies and empty trains.
    trains <- lapply(1.5 * as.integer(y), \(r) sort(round(poisson_train(r), 1)))
    fold <- as.integer(group %% 4 + 1)
    found <- run_core(function(control) {
      plan <- list(y = y, fold = fold, group = group)
      cpp_metric_information(trains, costs, plan, cbind(all), control)
    }, "")
    distances <- lapply(costs, function(cost) {
      between <- \(i, j) slow_distance(trains[[i]], trains[[j]], cost)
      outer(all, all, Vectorize(between))
    })
    information <- function(d, among) {
      votes <- slow_votes(d, y, group, among, among)
      slow_confusion_information(votes, y[among])
    }
    chosen <- vapply(1:4, function(f) {
      which.max(round(vapply(distances, information, 0, all[fold != f]), 10))
    }, 0L)
    nested <- do.call(rbind, lapply(all, function(i) {
      slow_votes(distances[[chosen[fold[i]]]], y, group, i, all)
    }))
    expect_identical(found$chosen, chosen)
    expect_close(found$information, c(
      vapply(distances, information, 0, all),
      slow_confusion_information(nested, y)
    ), 1e-9)
  }
})

test_that("with equal counts, all the information is gain", {
  for (method in c("decoder", "metric")) {
    fit <- mi_timing(latencies, window = 0:1, method = method)
    expect_gt(fit$gain, 1.75)
    expect_lte(fit$estimate, 2)
    expect_lt(abs(fit$count), 0.1)
    expect_equal(fit$gain, fit$estimate - fit$count)
    expect_gt(fit$gain_conf_low, 1)
    expect_equal(sum(summary(fit)$weight), 1)
  }
})

test_that("the decoder finds a known gain, and the precision of the code", {
  # One spike, whose mean is 1 sd either side of 0.5 s, carries 0.486 bits.
  x <- recording_of_trains(sample(rep(c(-1, 1), 300)), function(s, trial) {
    stats::rnorm(1, 0.5 + 0.01 * s, 0.01)
  })
  fit <- mi_timing(x, window = 0:1, folds = 5)
  expect_lt(abs(fit$gain - 0.486), 3 * fit$gain_sd)
  expect_lt(fit$gain_sd, 0.05)
  expect_lt(fit$resolution, 0.07)
})

test_that("trains that differ in rate alone, or not at all, show no gain", {
  for (method in c("decoder", "metric")) {
    fits <- do.call(rbind, lapply(rep(c(0, 6), 15), function(slope) {
      x <- recording_of_trains(stimulus, \(s, k) poisson_train(3 + slope * s))
      tidy(coarse(x, method = method, shuffles = 20))
    }))
    expect_lte(sum(fits$gain_conf_low > 0), stats::qbinom(0.99, 30, 0.025))
    expect_lt(mean(fits$gain), 3 * stats::sd(fits$gain) / sqrt(30))
    expect_lt(abs(mean(fits$estimate[c(TRUE, FALSE)])), 0.06)
    expect_gt(mean(fits$count[c(FALSE, TRUE)]), 0.5)
  }
})

test_that("a code that is not linear in the count is not put down to timing", {
  x <- recording_of_trains(sample(rep(1:2, 50)), function(s, trial) {
    stats::runif(if (s == 1) 10 else sample(c(3, 17), 1))
  })
  fit <- coarse(x)
  expect_gt(fit$count, 0.9)
  expect_lt(fit$gain, 0.02)
})

test_that("a latency that drifts is not taken for a code", {
  drifting <- function(stimulus) {
    recording_of_trains(stimulus, function(s, trial) {
      c(poisson_train(5), stats::rnorm(3, 0.2 + trial / 1000, 0.003))
    })
  }
  blocked <- drifting(rep(1:2, each = 60))
  blocked$trials$onset <- 2 * 1:120
  expect_refusal(mi_timing(blocked, window = 0:1), "drift")
  expect_gt(coarse(blocked, independent = TRUE)$gain, 0.5)
  runs <- drifting(rep(rep(1:2, each = 15), 4))
  for (method in c("decoder", "metric")) {
    fit <- mi_timing(runs, window = 0:1, method = method)
    expect_identical(fit$drift, "runs")
    expect_lte(fit$gain_conf_low, 0)
  }
})

test_that("trials that end early are left out, not read as silence", {
  t_stop <- ifelse(stimulus == 1 & seq_along(stimulus) %% 2 == 0, 0.5, 1)
  spikes <- data.frame(trial = rep(1:60, 8), time = stats::runif(480))
  x <- spike_trials(
    spikes[spikes$time < t_stop[spikes$trial], ],
    data.frame(trial = 1:60, stimulus, t_start = 0, t_stop)
  )
  for (method in c("decoder", "metric")) {
    fit <- withr::with_seed(1, coarse(x, method = method))
    whole <- withr::with_seed(1, coarse(x[, t_stop == 1], method = method))
    expect_identical(fit$n_dropped, sum(t_stop < 1))
    expect_identical(fit$estimate, whole$estimate)
  }
  expect_output(print(fit), "not recorded through a whole")
})

test_that("a silent unit has no information, in any design", {
  x <- as_spike_trials(
    rep(list(1.5), 40), data.frame(stimulus = rep(1:2, each = 20)),
    span = c(0, 2)
  )
  for (method in c("decoder", "metric")) {
    expect_close(coarse(x, method = method)[["estimate"]], 0, 1e-9)
  }
})

test_that("a unit that cannot be analysed does not stop the others", {
  trials <- data.frame(
    unit = rep(c("a", "b", "c"), c(20, 4, 20)), trial = c(1:20, 1:4, 1:20),
    stimulus = 1:2
  )
  spikes <- cbind(trials[1:2], time = trials$stimulus / 3)
  x <- spike_trials(spikes, trials, span = 0:1)
  expect_warning(fit <- coarse(x), "\"b\"", class = "infobound_warning")
  expect_identical(is.na(fit$gain), c(FALSE, TRUE, FALSE))
  expect_identical(unique(summary(fit[3:1, ])$unit), c("c", "a"))
  expect_identical(glance(fit)$n_gaining, 2L)
  expect_contains_text(
    plot(fit), c("Count alone (bits)", "Timing clearly adds")
  )
  expect_contains_text(plot(fit, "c"), c("Unit c", "Resolution (ms)"))
  expect_refusal(plot(fit, "b"), "no estimate")
  expect_refusal(coarse(x["b"]), "3 are needed")
})

test_that("results follow the base, and are the same wherever they run", {
  run <- function(...) {
    withr::with_seed(1, lapply(c("decoder", "metric"), function(method) {
      x <- it_cortex[1:2, 1:100]
      mi_timing(x, "stimulus", c(0, 0.5), 0.1, method, shuffles = 5, ...)
    }))
  }
  expected <- run(threads = 1)
  expect_identical(run(threads = 2), expected)
  expect_equal(run(base = 4)[[2]]$gain_sd, expected[[2]]$gain_sd / 2)
  skip_if_not_installed("future.apply")
  previous <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(previous))
  expect_identical(run(threads = 1), expected)
})

test_that("bad resolutions and jobs past the limits are refused", {
  timing <- function(...) mi_timing(latencies, window = 0:1, ...)
  expect_refusal(timing(resolutions = c(5, 10)), "below the window's 1 s")
  expect_refusal(timing(resolutions = 1e-6), "5,000,000")
  many <- recording_of_trains(rep(1:2, 1200), \(s, trial) 0.5)
  expect_refusal(mi_timing(many, window = 0:1, method = "metric"), "50,000,000")
})

test_that("a silent unit does not gain by rounding error", {
  withr::local_seed(1)
  x <- as_spike_trials(rep(list(numeric()), 24), rep_len(1:5, 24), span = 0:1)
  timing <- mi_timing(x, "stimulus", 0:1, c(0.5, 0.1), "metric")
  expect_identical(timing$gain, 0)
  expect_equal(glance(timing)$n_gaining, 0)
})
