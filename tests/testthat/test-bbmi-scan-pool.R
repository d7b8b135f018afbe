# Rows: the own prior and then each scale. Columns: log_bf, mean and variance.
read_by_scale <- function(bytes) {
  matrix(readBin(bytes, "double", 51, size = 4), ncol = 3, byrow = TRUE)
}

bytes_by_scale <- function(response, stimulus, median = 2, spread = 1) {
  sample <- core_sample(list(response = response, stimulus = factor(stimulus)))
  run_core(function(control) cpp_by_scale(sample, median, spread, control), "")
}

# The model of vignette("methods"), one population at a time.
oracle_pool <- function(units, copies) {
  shares <- c(0.002, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 0.998)
  grid <- expand.grid(
    odd = c(0.02, 0.1, 0.5), none = shares, centre = seq(-6, 3, 0.5),
    spread = c(0.4, 0.8, 1.6)
  )
  weight <- dnorm(grid$centre, -1, 2) *
    c(8, 10, 12, 13, 14, 13, 12, 10, 8)[match(grid$none, shares)]
  means <- squares <- matrix(0, nrow(grid), length(units))
  for (h in seq_len(nrow(grid))) {
    law <- prop.table(dnorm(-8:7, grid$centre[h], grid$spread[h]))
    odd <- grid$odd[h]
    prior <- c(odd / 2, (1 - odd) * (1 - grid$none[h]) * law)
    for (u in seq_along(units)) {
      own <- units[[u]]
      joint <- prior * exp(own[, 1])
      total <- sum(joint) + 1 - sum(prior)
      weight[h] <- weight[h] * total^(1 / copies[u])
      means[h, u] <- sum(joint * own[, 2]) / total
      squares[h, u] <- sum(joint * (own[, 2]^2 + own[, 3])) / total
    }
  }
  weight <- prop.table(weight)
  mean <- colSums(weight * means)
  cbind(
    mean, sqrt(colSums(weight * squares) - mean^2),
    sqrt(colSums(weight * means^2) - mean^2),
    deparse.level = 0
  )
}

# Poisson units whose log rates differ among six stimuli by these amounts.
tuned_units <- function(depth, repeats = 8, gain = 0, ...) {
  stimulus <- sample(rep(1:6, repeats))
  shared <- exp(rnorm(length(stimulus), 0, gain))
  rates <- vapply(depth, \(own) 4 * exp(rnorm(6, 0, own)), numeric(6))
  counts <- apply(
    rates, 2, \(own) rpois(length(shared), own[stimulus] * shared)
  )
  truth <- apply(rates, 2, function(own) {
    p <- outer(0:80, own, dpois)
    sum(p * log2(p / rowMeans(p)), na.rm = TRUE) / 6
  })
  list(
    x = recording_of_units(counts, stimulus = stimulus, ...), truth = truth,
    counts = counts, stimulus = stimulus
  )
}

test_that("pooling is the literal average over populations", {
  withr::local_seed(1)
  made <- tuned_units(rep(c(0, 0.2, 0.5), 7))
  bytes <- apply(made$counts, 2, bytes_by_scale, made$stimulus)
  copies <- rep(c(1, 2.5), c(18, 3))
  found <- run_core(function(control) {
    cpp_pool(bytes, list(1:21), copies, rep(1, 21), 0.95, control)
  }, "")
  units <- lapply(1:21, \(u) read_by_scale(bytes[, u]))
  expect_equal(
    found[, c(1, 2, 5)], oracle_pool(units, copies), tolerance = 1e-9
  )

  drifting <- run_core(function(control) {
    cpp_pool(bytes, list(1:21), copies, rep(0.25, 21), 0.95, control)
  }, "")
  own <- vapply(units, \(unit) plogis(unit[1, 1]) * unit[1, 2], 0)
  expect_equal(drifting[, 1], 0.25 * found[, 1] + 0.75 * own)
})

test_that("what is kept by scale does not depend on the scale's prior", {
  withr::local_seed(2)
  for (stimuli in c(2, 6, 30)) {
    for (depth in c(0, 0.3, 1)) {
      stimulus <- rep(seq_len(stimuli), 10)
      count <- rpois(10 * stimuli, 5 * exp(rnorm(stimuli, 0, depth))[stimulus])
      usual <- read_by_scale(bytes_by_scale(count, stimulus))[-1, ]
      likely <- usual[, 1] > max(usual[, 1]) - 4
      for (median in c(1 / 16, 32)) {
        other <- read_by_scale(bytes_by_scale(count, stimulus, median, 0.5))
        # A narrow peak gets its finer nodes from the first prior.
        expect_lt(max(abs(other[-1, 1] - usual[, 1])[likely]), 0.25)
        expect_lt(max(abs(other[-1, 2] - usual[, 2])[likely]), 0.02)
      }
    }
  }
})

test_that("pooling changes none of a unit's own results", {
  withr::local_seed(3)
  x <- simulated_recording(c(0, 5, 10, 20))
  scan <- function(...) {
    withr::with_seed(1, bbmi_scan(x, width = 0.2, permutations = 49, ...))
  }
  pooled <- scan(by = "half")
  alone <- scan(by = "half", pool = FALSE)
  expect_setequal(setdiff(names(pooled), names(alone)), pooled_columns)
  expect_identical(tidy(pooled)[names(alone)], tidy(alone))
  expect_identical(summary(pooled), summary(alone))
  test <- function(scan) {
    withr::with_seed(1, tidy(suppressMessages(mi_test(scan, over = "unit"))))
  }
  expect_identical(test(pooled), test(alone))
  expect_identical(scan(by = "half", threads = 1), pooled)
})

test_that("pooling lowers the error on known truths, and its intervals cover", {
  withr::local_seed(4)
  for (depth in list(rep(0, 40), rep(c(0, 0.4), 20), rep(0.3, 40))) {
    runs <- do.call(rbind, replicate(4, simplify = FALSE, {
      made <- tuned_units(depth)
      scan <- bbmi_scan(made$x, width = 0.1)
      truth <- made$truth[as.integer(scan$unit)]
      mean <- scan_mean(scan)
      expect_lt(abs(mean$estimate - mean(truth)), 3 * mean$sd)
      data.frame(tidy(scan), truth)
    }))
    with(runs, {
      expect_lt(mean((pooled - truth)^2), mean((estimate - truth)^2))
      expect_gt(
        mean(pooled_low <= truth + 1e-9 & truth - 1e-9 <= pooled_high), 0.9
      )
    })
  }
})

test_that("a clearly tuned unit among untuned ones is not flattened", {
  withr::local_seed(5)
  made <- tuned_units(c(0.8, rep(0, 40)), repeats = 20)
  own <- subset(bbmi_scan(made$x, width = 0.1), unit == 1)
  expect_gt(own$estimate, 0.2)
  expect_equal(own$pooled, own$estimate, tolerance = 0.05)
})

test_that("nothing passes between windows, areas or levels", {
  withr::local_seed(6)
  x <- simulated_recording(c(0, 0, 10, 20, 5))
  x$units$area <- c("a", "a", "b", "b", "c")
  all <- bbmi_scan(x, width = 0.3, pool = "area")
  pooled <- \(scan) unname(as.list(tidy(scan)[pooled_columns]))
  expect_equal(
    pooled(all[all$area == "a" & all$start < 0, ]),
    pooled(bbmi_scan(x[1:2], width = 0.3, window = c(-0.2, 0.1)))
  )
  expect_equal(pooled(bbmi_scan(x, width = 0.3, by = "area")), pooled(all))
  halves <- bbmi_scan(x, width = 0.3, by = "half")
  expect_equal(
    pooled(halves[halves$half == 2, ]),
    pooled(bbmi_scan(subset(x, half == 2), width = 0.3))
  )
  lone <- all[all$area == "c", ]
  expect_identical(
    pooled(lone)[1:4], unname(as.list(tidy(lone)[scan_columns[1:4]]))
  )
  expect_output(print(all), "other units of the same area")
})

test_that("copies of a unit count as one, and share their whole error", {
  withr::local_seed(7)
  made <- tuned_units(0.25)
  copied <- function(n) {
    x <- recording_of_units(made$counts[, rep(1, n)], stimulus = made$stimulus)
    bbmi_scan(x, width = 0.1)
  }
  expect_equal(copied(30)$pooled[1], copied(2)$pooled[1])
  expect_equal(copied(30)$pooled_shared, copied(30)$pooled_sd)
  expect_gt(scan_mean(copied(30))$sd, copied(30)$pooled_sd[1])
})

test_that("drift that many units show does not add up to information", {
  withr::local_seed(8)
  stimulus <- in_runs(30)
  x <- recording_of_units(drifting_counts(40, stimulus), stimulus = stimulus)
  scan <- bbmi_scan(x, width = 0.1)
  expect_lt(mean(scan$pooled), mean(scan$estimate))
  expect_identical(scan_mean(scan)$conf_low, 0)
})

test_that("a unit with no estimate has no pooled one, and a silent one has 0", {
  withr::local_seed(9)
  values <- array(rnorm(40 * 2 * 4), c(40, 2, 4))
  values[, 1, 1] <- NA
  values[, , 2] <- 0
  x <- signal_trials(values, sample(rep(1:2, 20)), sample_rate = 10)
  scan <- bbmi_scan(x, base = exp(1))
  expect_identical(is.na(scan$pooled), rep(c(TRUE, FALSE), c(1, 7)))
  expect_identical(scan$pooled_high[3:4], c(0, 0))
  expect_equal(bbmi_scan(x)$pooled * log(2), scan$pooled)
  mean <- scan_mean(scan)
  expect_identical(mean$units, 3:4)
  expect_equal(
    mean$estimate, c(tapply(scan$pooled, scan$start, mean, na.rm = TRUE)),
    ignore_attr = TRUE
  )
})

test_that("there is no pooling of one unit or under the Dirichlet prior", {
  withr::local_seed(10)
  x <- simulated_recording(c(0, 10))
  expect_null(bbmi_scan(x[1], width = 0.3)[["pooled"]])
  prior <- prior_dirichlet()
  expect_null(bbmi_scan(x, width = 0.3, prior = prior)[["pooled"]])
  refused <- function(..., words) {
    expect_error(
      bbmi_scan(x, width = 0.3, ...), words, class = "infobound_error"
    )
  }
  x$units$area <- c("a", NA)
  refused(pool = "area", prior = prior, words = "can be pooled")
  refused(pool = "area", words = "missing for the unit")
  refused(pool = "{layer}", words = "no such column")
  refused(pool = NA, words = "TRUE, FALSE or")
})

test_that("scans with and without pooled columns can be joined", {
  withr::local_seed(11)
  x <- simulated_recording(c(0, 10, 20))
  x$units$area <- c("a", "b", "b")
  scan <- \(x, ...) bbmi_scan(x, width = 0.3, pool = "area", ...)
  joined <- rbind(scan(x[1]), scan(x[2:3]))
  expect_s3_class(joined, "bbmi_scan")
  expect_equal(tidy(joined), tidy(scan(x)))
  expect_equal(
    scan_mean(rbind(scan(x[2:3]), NULL, scan(x[1]))), scan_mean(scan(x))
  )

  other <- bbmi_scan(x, width = 0.3, prior = prior_dirichlet())
  priors <- rbind(other, scan(x))
  expect_identical(class(priors), "data.frame")
  expect_identical(priors$pooled, c(NA * other$estimate, scan(x)$pooled))
})

test_that("there may be nothing to pool in a window, or in any", {
  withr::local_seed(12)
  values <- array(rnorm(40 * 2 * 3), c(40, 2, 3))
  values[, 1, ] <- NA
  x <- signal_trials(values, sample(rep(1:2, 20)), sample_rate = 10)
  expect_identical(scan_mean(bbmi_scan(x))$units, c(0L, 3L))
  x$units$area <- 1:3
  apart <- bbmi_scan(x, pool = "area")
  expect_identical(apart$pooled, apart$estimate)
})

test_that("the mean of a few precise units has Student's interval", {
  withr::local_seed(13)
  scan <- bbmi_scan(tuned_units(c(0.5, 0.5, 0.5))$x, width = 0.1)
  scan$pooled <- c(1, 1.1, 1.3)
  scan$pooled_sd <- scan$pooled_shared <- 1e-6
  mean <- scan_mean(scan)
  expect_equal(
    c(mean$conf_low, mean$conf_high), c(t.test(scan$pooled)$conf.int),
    tolerance = 1e-6
  )
})

test_that("no interval over units passes the stimulus's entropy", {
  withr::local_seed(1)
  stimulus <- sample(rep(1:2, 20))
  counts <- cbind(rpois(40, c(1, 30)[stimulus]), rpois(40, 5))
  x <- recording_of_units(counts, stimulus = stimulus)
  for (base in c(2, exp(1))) {
    scan <- bbmi_scan(x, width = 0.1, permutations = 19, base = base)
    for (mean in list(scan_mean(scan), mi_test(scan))) {
      expect_equal(c(mean$conf_low, mean$conf_high), c(0, log(2, base)))
    }
  }
  joined <- rbind(bbmi_scan(x[1], width = 0.1), bbmi_scan(x[2], width = 0.1))
  expect_equal(scan_mean(joined)$conf_high, 1)
  published <- scan_mean(bbmi_scan(x, width = 0.1, prior = prior_dirichlet()))
  expect_gt(published$conf_high, published$estimate)
})
