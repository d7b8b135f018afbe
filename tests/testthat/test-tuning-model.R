test_that("the evidence is that of a literal fit, on a ring and a cylinder", {
  withr::local_seed(1)
  n <- 240
  samples <- data.frame(time = 1:n, x = runif(n), angle = runif(n, 0, 360))
  x <- on_unit_scale(samples$x, 0)
  along <- (rank(x) - 0.5) / n / 3 + (x - min(x)) / diff(range(x)) * 2 / 3
  for (depth in c(0, 1, 2)) {
    drive <- depth * (sinpi(samples$angle / 180 + 0.3) + sinpi(2 * samples$x))
    y <- rbinom(n, 1, plogis(drive - 0.5))
    log_bf <- function(variable) {
      spikes <- data.frame(unit = 1, time = samples$time[y > 0])
      mi_tuning(spikes, samples, variable, independent = TRUE)$log_bf
    }
    ring <- \(cells) oracle_axis(samples$angle / 360, cells, TRUE)
    literal <- oracle_tuning(y, list(ring(512)), c(2, 4, 7, 11, 17, 26, 40, 60))
    expect_close(log_bf(~ circular(angle)) - literal, 0, 0.3)
    axes <- list(oracle_axis(along, 48, FALSE), ring(48))
    literal <- oracle_tuning(y, axes, c(2, 4, 7))
    expect_close(log_bf(~ x + circular(angle)) - literal, 0, 0.3)
  }
})

test_that("small fields in an arena keep their information", {
  withr::local_seed(2)
  samples <- run_arena(900)
  rates <- lapply(1:4, function(unit) {
    centre <- runif(2, 20, 80)
    squares <- (samples$x - centre[1])^2 + (samples$y - centre[2])^2
    0.1 + 30 * exp(-squares / 32)
  })
  spikes <- do.call(rbind, Map(fire_at, list(samples), rates, 1:4))
  fit <- mi_tuning(spikes, samples, ~ continuous(x, y))
  truth <- vapply(rates, true_bits, 0)
  expect_close(mean(fit$bits_per_spike / truth), 1, 0.05)
  expect_true(all(abs(fit$bits_per_spike - truth) < 3 * fit$bits_per_spike_sd))
})

test_that("bursts keep the bits per spike, and add none to a window", {
  withr::local_seed(3)
  samples <- run_track(600)
  single <- fire_at(samples, place_field(samples$x) / 3, "single")
  tripled <- data.frame(unit = "triple", time = rep(single$time, 3))
  fit <- mi_tuning(rbind(single, tripled), samples, ~x)
  expect_equal(fit$bits_per_spike[2], fit$bits_per_spike[1], tolerance = 0.02)
  expect_equal(fit$estimate[2], fit$estimate[1], tolerance = 0.02)
  expect_equal(fit$bits_per_spike_sd[2], fit$bits_per_spike_sd[1],
    tolerance = 0.1
  )
})

test_that("bursts of unequal size do not deepen a field", {
  withr::local_seed(8)
  samples <- run_track(200)
  events <- do.call(rbind, lapply(1:16, function(unit) {
    fire_at(samples, place_field(samples$x) / 6, unit)
  }))
  sizes <- 1 + rpois(nrow(events), 5)
  bursts <- events[rep(seq_along(sizes), sizes), ]
  bursts$time <- bursts$time + 0.004 * (sequence(sizes) - 1)
  bits <- \(spikes) mean(mi_tuning(spikes, samples, ~x)$bits_per_spike)
  expect_close(bits(bursts) / bits(events), 1, 0.04)
})

test_that("a curve does not overshoot beside a sharp edge", {
  withr::local_seed(9)
  samples <- run_track(600)
  box <- \(x) 0.5 + 14.5 * (x > 30 & x < 55)
  spikes <- do.call(rbind, lapply(1:6, function(unit) {
    fire_at(samples, box(samples$x), unit)
  }))
  samples$speed <- abs(c(0, diff(samples$x))) / 0.02
  for (variable in c(~x, ~ x | speed)) {
    fit <- mi_tuning(spikes, samples, variable)
    expect_close(mean(fit$peak_rate) / 15, 1, 0.04)
    # The plateau is one rate, known as well as its spikes allow.
    top <- subset(tuning_curves(fit), x > 35 & x < 50)
    poisson <- sqrt(15 / (0.02 * sum(box(samples$x) > 1)))
    expect_close(median(top$sd) / poisson, 1, 0.25)
  }
})

test_that("given speed, a place cell has its true conditional information", {
  withr::local_seed(10)
  samples <- run_and_rest(200, 2)
  rate <- place_field(samples$x, 50)
  spikes <- do.call(rbind, lapply(1:3, \(unit) fire_at(samples, rate, unit)))
  p <- outer(0.04 * rate, 0:8, \(mean, count) dpois(count, mean))
  speed <- as.integer(factor(ceiling(samples$speed)))
  given <- (rowsum(p, speed) / tabulate(speed))[speed, ]
  truth <- mean(rowSums(p * log2(p / given)))
  fit <- mi_tuning(spikes, samples, ~ x | speed)
  expect_close(mean(fit$estimate) / truth, 1, 0.08)
})

test_that("a field is resolved where the animal runs, though it mostly rests", {
  withr::local_seed(4)
  samples <- run_and_rest(40, 23)
  rate <- 20 * exp(-(samples$x - 40)^2 / 18)
  spikes <- do.call(rbind, lapply(1:4, \(unit) fire_at(samples, rate, unit)))
  fit <- mi_tuning(spikes, samples, ~x)
  expect_close(mean(fit$peak_rate), 20, 0.15)
  expect_close(summary(fit)$x - 40, rep(0, 4), 1.5)
  expect_close(fit$bits_per_spike / true_bits(rate), rep(1, 4), 0.05)
})

test_that("no rate is reported or drawn where the animal never went", {
  withr::local_seed(5)
  samples <- run_track(300)
  rate <- place_field(samples$x)
  # A curve's errors go together, so its band is judged over several units.
  spikes <- do.call(rbind, lapply(1:6, \(unit) fire_at(samples, rate, unit)))
  samples$x <- samples$x + 100 * (samples$x > 50)
  fit <- mi_tuning(spikes, samples, ~x)
  curve <- tuning_curves(fit)
  expect_false(any(curve$x > 50 & curve$x < 150))
  truth <- place_field(curve$x - 100 * (curve$x > 50))
  expect_gt(mean(curve$conf_low <= truth & truth <= curve$conf_high), 0.8)
  near <- curve[curve$x <= 50 & curve$unit == 1, ]
  expect_drawn(drawn(plot(fit, 1)), "plotXY", near$x, near$rate)
})

test_that("a long stop is one visit, and many stops at one place are many", {
  withr::local_seed(6)
  samples <- run_track(150)
  stops <- ifelse(seq_len(7500) %in% sample(7500, 8), 1000, 1)
  samples <- data.frame(
    time = seq_len(sum(stops)) / 50, x = rep(samples$x, stops),
    running = rep(stops == 1, stops)
  )
  spikes <- do.call(rbind, lapply(1:10, function(unit) {
    fire_at(samples, 0.2 + 10 * samples$running, unit)
  }))
  fit <- mi_tuning(spikes, samples, ~x, shifts = 99)
  expect_lt(max(fit$log_bf), log(10))
  expect_lte(sum(fit$p_value <= 0.05), 2)
  expect_gt(min(mi_tuning(spikes, samples, ~x, independent = TRUE)$log_bf), 10)

  samples <- run_and_rest(40, 10)
  rate <- 0.2 + 3 * (samples$x > 98)
  reward <- mi_tuning(fire_at(samples, rate), samples, ~x)
  expect_gt(reward$log_bf, log(10))
  expect_close(reward$bits_per_spike, true_bits(rate), 0.1)
})

test_that("a signal's level and its spread can have different curves", {
  withr::local_seed(7)
  samples <- data.frame(time = 1:6000, x = sample(0:2, 6000, TRUE))
  means <- c(0, 1.5, 0)
  sds <- c(1, 1, 3)
  value <- rnorm(6000, means[samples$x + 1], sds[samples$x + 1])
  fit <- mi_tuning(data.frame(unit = 1, time = 1:6000, value), samples, ~x)
  given <- mapply(dnorm, list(seq(-20, 20, 0.01)), means, sds) / 100
  truth <- sum(given * log2(given / rowMeans(given))) / 3
  expect_close(fit$estimate, truth, 0.03)
  expect_close(tuning_curves(fit)$rate, means, 0.15)
})

test_that("steady tuning does not pass for drift in a short session", {
  withr::local_seed(11)
  samples <- run_arena(120)
  fit_of <- function(rate, variable) {
    spikes <- do.call(rbind, lapply(1:6, \(unit) fire_at(samples, rate, unit)))
    lapply(c(allowed = FALSE, steady = TRUE), function(independent) {
      mi_tuning(spikes, samples, variable, independent = independent)
    })
  }
  line <- fit_of(place_field(samples$x), ~x)
  map <- fit_of(
    place_field(samples$x) * place_field(samples$y, 40) / 30, ~ x + y
  )
  for (fit in list(line, map)) {
    expect_gt(median(fit$allowed$log_bf / fit$steady$log_bf), 0.25)
    expect_gt(median(fit$allowed$n_effective), 3000 / 2)
  }
})

test_that("a clean calcium trace is not tuned by its own memory", {
  withr::local_seed(12)
  samples <- run_arena(120)
  time <- samples$time[5 * 1:1200]
  rates <- c(rep(list(1), 6), list(place_field(samples$x[5 * 1:1200]) / 4))
  traces <- do.call(rbind, Map(function(unit, rate) {
    calcium <- stats::filter(rpois(1200, rate / 10), 0.93, "recursive")
    data.frame(unit, time, value = c(calcium) + rnorm(1200, 0, 0.05))
  }, 1:7, rates))
  fit <- mi_tuning(traces, samples, ~ x + y)
  expect_lt(mean(fit$estimate[1:6]), 0.05)
  expect_lt(max(fit$log_bf[1:6]), log(10))
  expect_equal(mi_tuning(traces, samples, ~x)$log_bf > log(10), 1:7 == 7)
})
