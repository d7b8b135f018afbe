pair_of <- function(counts, y, ...) {
  mi_pairs(binned_recording(counts, y), window = c(0, 1), ...)
}

# The rows of `repeats` data sets from a model of poisson_pair().
repeated_pairs <- function(model, y, repeats) {
  units <- unlist(lapply(1:repeats, \(k) model$draw(y)), recursive = FALSE)
  names(units) <- paste0("u", seq_along(units))
  pairs <- matrix(names(units), repeats, byrow = TRUE)
  pair_of(units, factor(y), pairs = pairs)
}

parts <- c("redundant", "unique1", "unique2", "complementary")

test_that("an exclusive-or code is all synergy, and needs its correlation", {
  set.seed(1)
  bits <- expand.grid(a = 0:1, b = 0:1)[sample(rep(1:4, 50)), ]
  fit <- pair_of(
    lapply(bits, \(bit) rpois(200, 1 + 14 * bit)), xor(bits$a, bits$b),
    permutations = 9
  )
  expect_equal(fit$synergy, 1, tolerance = 0.1)
  expect_equal(fit$complementary, 1, tolerance = 0.1)
  expect_equal(fit$noise_dependent, 1, tolerance = 0.1)
  expect_lt(fit$shuffled, 0.05)
  expect_lt(max(fit[parts[1:3]]), 0.02)
  expect_lt(fit$synergy_p, 1e-6)
  expect_equal(fit$noise_p, 2 / 10)
})

test_that("a copied unit is wholly redundant", {
  set.seed(2)
  y <- sample(rep(1:4, 40))
  a <- rpois(160, 3 * y)
  fit <- pair_of(list(a = a, b = a), y)
  expect_equal(fit$first, bbmi(a, y)$estimate)
  expect_equal(fit$redundant, fit$first)
  expect_lt(abs(fit$joint - fit$first), 0.03)
  expect_lt(fit$noise_effect, -0.1)
})

test_that("pairs have the true information, and honest errors", {
  set.seed(3)
  y <- sample(rep(1:4, 40))
  model <- poisson_pair(c(1, 3, 6, 10), c(2, 8, 3, 9))
  fits <- do.call(rbind, lapply(1:12, \(k) tidy(pair_of(model$draw(y), y))))
  expect_lt(abs(mean(fits$joint) - model$truth[["joint"]]), 0.06)
  expect_lt(abs(mean(fits$noise_effect)), 0.03)
  z <- (fits$synergy - sum(model$truth * c(-1, -1, 1))) / fits$synergy_sd
  expect_gt(sqrt(mean(z^2)), 0.4)
  expect_lt(sqrt(mean(z^2)), 1.7)
  expect_equal(rowSums(fits[parts]), fits$joint, ignore_attr = TRUE)
  expect_true(all(fits[parts] >= 0))
})

test_that("untuned units show nothing", {
  set.seed(4)
  counts <- replicate(5, rpois(120, 4), simplify = FALSE)
  fit <- pair_of(setNames(counts, letters[1:5]), sample(rep(1:3, 40)))
  expect_equal(nrow(fit), 10)
  expect_lt(mean(fit$joint), 0.02)
  expect_equal(unlist(summary(fit)[5, c("above", "below")]), c(0, 0),
    ignore_attr = TRUE
  )
})

test_that("units that code different features share nothing", {
  set.seed(9)
  y <- sample(rep(1:4, 100))
  model <- poisson_pair(c(3, 3, 9, 9), c(3, 9, 3, 9))
  counts <- model$draw(y)
  fit <- pair_of(counts, y)
  expect_lt(fit$redundant, 0.03)
  expect_equal(fit$redundant_conf_low, 0)
  expect_lt(abs(fit$unique1 - model$truth[["first"]]), 3 * fit$unique1_sd)
  expect_lt(abs(fit$unique2 - model$truth[["second"]]), 3 * fit$unique2_sd)
  expect_lt(max(fit$unique1_sd, fit$unique2_sd), 0.07)
  expect_gt(pair_of(counts, y, redundancy = "williams_beer")$redundant, 0.4)
})

test_that("the redundancies differ for units that prefer other stimuli", {
  set.seed(5)
  y <- sample(rep(1:3, 50))
  counts <- lapply(c(a = 1, b = 2), \(best) rpois(150, 1 + 20 * (y == best)))
  found <- \(name) pair_of(counts, y, redundancy = name)$redundant
  # However their trials are paired, the two tell all three stimuli apart.
  expect_close(found("broja"), log2(3) - 4 / 3, 0.05)
  expect_equal(found("williams_beer"), log2(1.5), tolerance = 0.1)
  expect_equal(found("minimum"), log2(3) - 2 / 3, tolerance = 0.1)
})

test_that("the joint information is that of bbmi(), with or without drift", {
  set.seed(10)
  y <- sample(rep(1:3, 40))
  runs <- rep(1:3, each = 10, times = 4)
  drift <- exp(sin(1:120 / 9) / 2)
  cases <- list(
    list(y, rpois(120, 2 * y), rpois(120, 6 - y)),
    list(y, rpois(120, 4 + y / 2), rpois(120, 3)),
    list(y, rpois(120, 4), rep(0, 120)),
    list(runs, rpois(120, drift * 9), rpois(120, 5 + runs / 2)),
    list(runs, rpois(120, 5 + runs), rpois(120, drift * (9 + 2 * runs)))
  )
  excess <- NULL
  for (case in cases) {
    fit <- pair_of(list(a = case[[2]], b = case[[3]]), case[[1]])
    whole <- bbmi(cbind(case[[2]], case[[3]]), factor(case[[1]]), time = 1:120)
    expect_close(fit$joint, max(whole$estimate, fit$first, fit$second), 1e-3)
    expect_close(fit$sd, whole$sd, 1e-3)
    excess <- c(
      excess, fit$conf_high - max(whole$conf_int, fit$joint + 1.96 * fit$sd)
    )
    expect_close(fit$log_bf, whole$log_bf, 0.01)
    expect_equal(fit$n_effective, whole$n_effective)
  }
  expect_lt(fit$n_effective, 100)
  # A correlation that the fit may have missed can only raise the upper end.
  expect_gt(min(excess), -2e-3)
  expect_lt(median(excess), 2e-3)
  expect_lt(max(excess), 0.02)
})

test_that("the effect of noise is as its decoders and every shuffle say", {
  set.seed(11)
  y <- sample(rep(1:3, c(30, 40, 50)))
  counts <- poisson_pair(1:3, c(5, 2, 1), rep(4, 3))$draw(y)
  decoded <- \(response) predict(bbmi(response, factor(y)), response)
  each <- lapply(counts, decoded)
  product <- each$a * sweep(each$b, 2, proportions(table(y)), `/`)
  own <- cbind(seq_along(y), y)
  dependent <- mean(log2(
    decoded(do.call(cbind, counts))[own] / proportions(product, 1)[own]
  ))
  overlap <- log2(each$a %*% (t(each$b) / c(proportions(table(y)))))
  others <- outer(y, y, `==`) & !diag(length(y))
  independent <- mean(rowSums(overlap * others) / rowSums(others)) -
    mean(diag(overlap))
  fit <- pair_of(counts, y)
  expect_close(fit$noise_dependent, dependent, 1e-3)
  expect_close(fit$noise_effect, dependent + independent, 1e-3)
})

test_that("every amount's interval holds its truth", {
  set.seed(12)
  y <- sample(rep(1:4, 80))
  model <- poisson_pair(1:4, c(5, 3, 2, 1), rep(4, 4))
  fit <- repeated_pairs(model, y, 20)
  truth <- pair_truth(model)
  for (term in names(truth)) {
    z <- (fit[[term]] - truth[[term]]) / fit[[paste0(term, "_sd")]]
    expect_gt(sqrt(mean(z^2)), 0.4, label = term)
    expect_lt(sqrt(mean(z^2)), 1.8, label = term)
  }
})

test_that("the parts' intervals hold for weak units that are tuned alike", {
  set.seed(17)
  tuning <- exp(0.3 * cos(1:8 * pi / 4))
  model <- poisson_pair(5 * tuning, 6 * tuning)
  fit <- repeated_pairs(model, sample(rep(1:8, 40)), 100)
  truth <- pair_truth(model)
  for (term in parts) {
    ends <- fit[paste0(term, c("_conf_low", "_conf_high"))]
    held <- ends[[1]] <= truth[[term]] + 1e-4 & truth[[term]] <= ends[[2]]
    expect_gt(mean(held), 0.8, label = term)
  }
  expect_lt(mean(fit$redundant_conf_high), 2 * truth[["redundant"]])
})

test_that("a code in the correlation alone shows in 80 trials", {
  set.seed(18)
  common <- c(0, 3, 6, 7.5)
  model <- poisson_pair(8 - common, 8 - common, common)
  fit <- repeated_pairs(model, sample(rep(1:4, 20)), 20)
  expect_gt(mean(fit$joint), 0.6 * model$truth[["joint"]])
  expect_gt(mean(fit$noise_dependent), 0.5 * model$truth[["joint"]])
})

test_that("intervals allow for a correlation that 80 trials may not show", {
  set.seed(19)
  for (model in list(
    poisson_pair(c(1, 2, 4, 8), c(1, 3, 5, 7), rep(4, 4)),
    poisson_pair(6.5 - 0:3 * 2, 6.5 - 0:3 * 2, 0:3 * 2)
  )) {
    fit <- repeated_pairs(model, sample(rep(1:4, 20)), 100)
    truth <- pair_truth(model)
    for (term in c("synergy", "noise_effect", "noise_dependent")) {
      ends <- fit[paste0(term, c("_conf_low", "_conf_high"))]
      held <- ends[[1]] <= truth[[term]] & truth[[term]] <= ends[[2]]
      expect_gt(mean(held), 0.85, label = term)
    }
  }
})

test_that("that allowance is what a Gaussian decoder gains", {
  set.seed(20)
  y <- sample(rep(1:3, c(15, 20, 25)))
  excess <- replicate(10, {
    a <- rnorm(60)
    values <- cbind(a, c(-0.4, 0, 0.4)[y] * a + rnorm(60))
    gains <- gaussian_gains(values, y)
    error <- sigma(lm(gains ~ factor(y))) / sqrt(60)
    x <- signal_trials(array(values, c(60, 1, 2)), y, 1)
    fit <- mi_pairs(x, window = 0:1, independent = TRUE)
    fit$noise_dependent_conf_high - mean(gains) - qnorm(0.975) * error
  })
  # The interval reaches that far, and further only if the fit's own does.
  expect_gt(min(excess), -1e-4)
  expect_lt(median(excess), 1e-4)
})

test_that("a pair's row depends on no other pair, window or seed", {
  set.seed(13)
  y <- sample(rep(1:3, 30))
  counts <- lapply(c(a = 1, b = 2, c = 3), function(k) {
    array(rpois(270, 1 + outer(y %% k + y, 0:2)), c(90, 3))
  })
  x <- binned_recording(counts, y)
  all <- mi_pairs(x, width = 2, step = 1, threads = 2)
  expect_equal(all$start, rep(0:1, 3))
  expect_equal(paste0(all$unit1, all$unit2), rep(c("ab", "ac", "bc"), each = 2))
  one <- tidy(mi_pairs(x, window = c(1, 3), pairs = c("a", "c")))
  expect_equal(tidy(all)[4, names(one)], one, ignore_attr = TRUE)
  turned <- mi_pairs(x, window = c(1, 3), pairs = c("c", "a"))
  expect_close(turned$unique1, one$unique2, 1e-6)
  expect_close(turned$unique1_sd, one$unique2_sd, 1e-6)

  expect_s3_class(all[1:2, ], "mi_pairs")
  expect_output(print(all), "3 pairs of units.*2 s windows over")
  overview <- summary(all)
  expect_equal(
    overview$mean[overview$term == "joint"],
    as.vector(tapply(all$joint, all$start, mean))
  )
  expect_refusal(mi_pairs(x, window = 0:1, step = 1), "needs a `width`")
  expect_refusal(mi_pairs(x, width = 1e-5), "500,000 rows")
})

test_that("each window uses the trials that last through it", {
  set.seed(14)
  trials <- data.frame(
    trial = 1:60, stimulus = 1:2, t_start = 0, t_stop = c(3, 2, rep(2:1, 29))
  )
  spikes <- data.frame(unit = 1:2, trial = rep(1:60, each = 8))
  spikes$time <- runif(480)
  fit <- mi_pairs(spike_trials(spikes, trials), width = 1)
  expect_equal(fit$n, c(60, 31, 0))
  expect_equal(is.na(fit$redundant), c(FALSE, FALSE, TRUE))
  expect_output(print(fit), "Too few shared trials in 1 row")
})

test_that("units of one session must agree on the stimulus", {
  trials <- data.frame(
    unit = rep(c("a", "b"), each = 20), session = 1, trial = 1:20,
    stimulus = c(rep(1:2, 19), 2, 2), t_start = 0, t_stop = 1
  )
  x <- spike_trials(data.frame(trials[c("unit", "trial")], time = 0.5), trials)
  expect_refusal(mi_pairs(x, window = 0:1), "different stimuli in trial 19")
})

test_that("drift widens a strongly tuned pair's errors as it does bbmi()'s", {
  set.seed(15)
  y <- rep(1:4, each = 10, times = 6)
  drift <- exp(sin(seq_along(y) / 12) / 5)
  counts <- lapply(list(a = drift, b = 1), \(k) rpois(240, k * (8 + 8 * y)))
  fit <- pair_of(counts, y)
  trusting <- pair_of(counts, y, independent = TRUE)
  widening <- fit$synergy_sd / trusting$synergy_sd
  expect_gt(widening, 1)
  expect_lt(widening, 1.25 * fit$sd / trusting$sd)
  expect_gt(sqrt(fit$n / fit$n_effective), 1.25 * fit$sd / trusting$sd)
})

test_that("unrelated drifts do not pass for a noise correlation", {
  set.seed(16)
  y <- sample(rep(1:4, 60))
  units <- lapply(1:60, function(k) {
    rpois(240, (6 + 4 * y) * exp(c(arima.sim(list(ar = 0.98), 240, sd = 0.07))))
  })
  names(units) <- paste0("u", 1:60)
  errors <- function(...) {
    fit <- pair_of(units, y, pairs = matrix(names(units), 30), ...)
    sqrt(mean((fit$noise_effect / fit$noise_effect_sd)^2))
  }
  expect_lt(errors(), 1.5)
  expect_gt(errors(independent = TRUE), errors())
})

test_that("drift in a blocked design is allowed for", {
  set.seed(6)
  y <- rep(1:4, each = 50)
  rate <- 15 + 10 * sin(seq_along(y) / 14)
  counts <- list(a = rpois(200, rate), b = rpois(200, rev(rate)))
  expect_warning(fit <- pair_of(counts, y), "wander")
  trusting <- pair_of(counts, y, independent = TRUE)
  expect_lt(fit$n_effective, 50)
  expect_equal(trusting$n_effective, 200)
  expect_lt(fit$joint, trusting$joint)
})

test_that("only trials that both units have are used, within a session", {
  set.seed(7)
  trials <- data.frame(
    unit = rep(c("a", "b", "c"), each = 40),
    session = rep(c(1, 1, 2), each = 40),
    trial = c(1:40, 50:11, 1:40), t_start = 0, t_stop = 1
  )
  trials$stimulus <- trials$trial %% 2
  trials$t_stop[11:12] <- 0.5
  spikes <- trials[rep(1:120, rpois(120, 2 + 4 * trials$stimulus)), 1:3]
  spikes$time <- 0.25
  x <- spike_trials(spikes, trials)
  fit <- mi_pairs(x, window = c(0, 1))
  expect_equal(c(fit$unit1, fit$unit2), c("a", "b"))
  expect_equal(fit$n, 28)
  b <- tabulate(spikes$trial[spikes$unit == "b"], 50)[13:40]
  expect_equal(fit$second, bbmi(b, factor(13:40 %% 2))$estimate)
  expect_error(
    mi_pairs(x, window = c(0, 1), pairs = cbind("a", "c")),
    "not recorded together",
    class = "infobound_error"
  )
})

test_that("pairs can be named in several ways, and threads change nothing", {
  units <- it_cortex$units$unit[2:1]
  fit <- function(pairs, threads = 1) {
    set.seed(8)
    mi_pairs(
      it_cortex, "stimulus", c(0.1, 0.35), pairs,
      permutations = 9, threads = threads
    )
  }
  one <- fit(units)
  expect_equal(c(one$unit1, one$unit2), units)
  expect_identical(fit(list(units), threads = 2), one)
  expect_identical(fit(data.frame(units[1], units[2])), one)
  expect_error(fit(list(units[c(1, 1)])), "itself", class = "infobound_error")
  expect_error(fit(units[1]), "Two units", class = "infobound_error")
  expect_error(fit(matrix(units)), "two columns", class = "infobound_error")

  expect_output(print(one), "1 pair of units")
  expect_equal(glance(one)$units, 2)
  withr::local_pdf(NULL)
  for (type in c("synergy", "noise", "parts")) {
    expect_identical(plot(one, type), one)
  }
})
