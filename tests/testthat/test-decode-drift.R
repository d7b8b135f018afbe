test_that("drifting units in runs show nothing, or are refused", {
  withr::local_seed(1)
  for (k in 1:5) {
    fit <- mi_decode(drifting_counts(30, in_runs(20)), in_runs(20))
    expect_lt(fit$estimate, 0.05)
  }
  expect_output(print(fit), "each run was kept in one fold")
  expect_equal(fit$trials$fold, rep(1:3, each = 80))

  counts <- drifting_counts(30, in_runs(60))
  expect_refusal(
    mi_decode(counts, in_runs(60), time = 1:240), "drift.*only\\s+1\\s+run"
  )
  expect_warning(mi_decode(counts, in_runs(60)), "taken\\s+as\\s+sorted")
  x <- recording_of_units(counts, stimulus = in_runs(60))
  expect_refusal(mi_decode(x, window = c(0, 0.1)), "drift")
  expect_refusal(mi_decode_scan(x, width = 0.1), "drift")
  expect_gt(mi_decode(counts, in_runs(60), independent = TRUE)$estimate, 1)
})

test_that("steady trials are decoded alike, however they are sorted", {
  withr::local_seed(2)
  y <- in_runs(60)
  differences <- replicate(20, {
    x <- drifting_counts(2, y, drift = 0, tuning = 0.3)
    orders <- list(sample(240), 1:240, order(y, x[, 1]), order(y, rowSums(x)))
    bits <- vapply(orders, function(rows) {
      without_run_warning(mi_decode(x[rows, ], y[rows]))$estimate
    }, 0)
    bits[-1] - bits[1]
  })
  expect_lt(max(abs(rowMeans(differences))), 0.015)
})

test_that("many short runs keep enough folds to learn from, and leak nothing", {
  withr::local_seed(3)
  bits <- replicate(6, {
    y <- sample(4, 240, TRUE)
    for (i in 2:240) if (stats::runif(1) < 0.5) y[i] <- y[i - 1]
    trend <- outer(seq(-1, 1, length.out = 240), stats::rnorm(100, 0, 0.3))
    tuning <- matrix(stats::rnorm(400, 0, 0.2), 4)[y, ]
    x <- matrix(stats::rpois(24000, exp(tuning + trend)), 240)
    fit <- mi_decode(x, y)
    c(
      fit$folds, fit$estimate, mi_decode(x, y, folds = 3)$estimate,
      mi_decode(drifting_counts(30, y), y)$estimate
    )
  })
  expect_identical(bits[1, ], rep(10, 6))
  expect_gt(mean(bits[2, ] - bits[3, ]), 0.08)
  expect_lt(mean(bits[4, ]), 0.02)
})

test_that("a drift too weak to refuse gives no clear information", {
  withr::local_seed(5)
  y <- rep(1:3, each = 20)
  lowest <- replicate(60, {
    counts <- replicate(5, stats::rpois(60, 20 * drifting(60, 0.02)))
    tryCatch(
      mi_decode(counts, y, time = 1:60)$conf_int[1],
      infobound_error = function(error) NA
    )
  })
  decoded <- lowest[!is.na(lowest)]
  expect_gt(length(decoded), 30)
  expect_level(decoded > 0)
})

test_that("units recorded apart keep their own runs whole", {
  withr::local_seed(4)
  stimulus <- c(replicate(3, rep(c(replicate(4, sample(3))), each = 10)))
  trials <- data.frame(
    unit = rep(1:3, each = 120), trial = 1:120, stimulus,
    time = I(lapply(stats::rpois(360, 3 * stimulus), stats::runif))
  )
  fit <- mi_decode(as_spike_trials(trials, span = 0:1), window = 0:1)
  run <- (c(fit$sources) - 1) %/% 10
  expect_equal(nrow(unique(cbind(run, fit$trials$fold))), length(unique(run)))
  expect_gt(fit$estimate, 0.5)
})
