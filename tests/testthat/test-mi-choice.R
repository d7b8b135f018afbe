# Poisson cells, and an animal whose log odds add `read` times the first cell's
# count in sds to `other` times the stimulus, which runs from -1 to 1.
task <- function(n, rates, read = 0, other = 0, units = 1) {
  stimulus <- sample(rep_len(seq_along(rates), n))
  counts <- replicate(units, rpois(n, rates[stimulus]))
  level <- seq(-1, 1, length.out = length(rates))[stimulus]
  odds <- read * (counts[, 1] - mean(rates)) / sqrt(mean(rates)) + other * level
  choice <- ifelse(runif(n) < plogis(odds), "right", "left")
  recording_of_units(counts, stimulus, choice)
}
choice_of <- function(x, ...) mi_choice(x, width = 0.1, ...)
counts_in <- function(x) spike_counts(x, c(0, 0.1), format = "matrix")

test_that("the informations are those of the scan", {
  withr::local_seed(1)
  x <- task(150, c(2, 4, 7), 1, 1, units = 2)
  found <- choice_of(x)
  scan <- \(...) bbmi_scan(x, ..., width = 0.1)$estimate
  expect_equal(found$about_stimulus, scan(factor(stimulus)), tolerance = 1e-4)
  expect_equal(found$about_choice, scan("choice"), tolerance = 1e-4)
  expect_equal(
    found$choice_given_stimulus, scan("choice", condition = factor(stimulus)),
    tolerance = 1e-4
  )
  expect_true(all(found$estimate <= pmin(found[[4]], found[[5]])))
  expect_named(found, c("unit", "start", "end", choice_columns[-(10:11)]))
  nats <- choice_of(x, base = exp(1))
  expect_equal(nats[choice_amounts], found[choice_amounts] * log(2))
})

test_that("the choice probability counts pairs within stimuli, with a sign", {
  withr::local_seed(2)
  x <- task(90, c(1, 2, 4), 1, 1)
  count <- counts_in(x)[, 1]
  right <- x$trials$choice == "right"
  paired <- outer(x$trials$stimulus, x$trials$stimulus, `==`) &
    outer(right, !right)
  literal <- mean((sign(outer(count, count, `-`))[paired] + 1) / 2)
  expect_equal(choice_of(x)$choice_probability, literal)
  x$trials$choice <- factor(x$trials$choice, c("unused", "right", "left"))
  turned <- choice_of(x)
  expect_equal(turned$choice_probability, 1 - literal)
  expect_output(print(turned), "more response for left than for right")
})

test_that("the intersection and its null approach their true values", {
  withr::local_seed(3)
  rates <- c(3, 5, 8)
  tuning <- poisson_table(rates)
  for (read in c(0, 1.5)) {
    odds <- outer(-1:1, read * (0:60 - mean(rates)) / sqrt(mean(rates)), `+`)
    each <- list(tuning * plogis(-odds), tuning * plogis(odds))
    behaviour <- sapply(each, rowSums)
    truth <- function(choosing) {
      min(
        shared_bits("broja", tuning, behaviour, gap = 1e-4),
        shared_bits("broja", choosing, t(behaviour), gap = 1e-4)
      )
    }
    found <- choice_of(task(6000, rates, read, 1))
    expect_lt(found$sd, 0.012)
    expect_lt(
      abs(found$estimate - truth(t(sapply(each, colSums)))), 3 * found$sd
    )
    expect_lt(
      abs(found$null - truth(crossprod(3 * behaviour, tuning))), 3 * found$sd
    )
    expect_true(found$conf_low < found$estimate)
    expect_true(found$conf_high > found$estimate)
  }
})

test_that("the top of the interval holds a weakly tuned unit's intersection", {
  withr::local_seed(16)
  rates <- c(4.5, 5.5)
  x <- task(80, rates, units = 200)
  # A choice that is always right shares all that the unit tells.
  x$trials$choice <- x$trials$stimulus == 2
  expect_level(choice_of(x)$conf_high < table_bits(poisson_table(rates)), 0.025)
})

test_that("with many stimuli too, units that are not read lie round the null", {
  withr::local_seed(14)
  excess <- replicate(10, {
    found <- choice_of(task(240, 5 * exp(-7:8 / 12), 0, 3, units = 20))
    found$estimate - found$null
  })
  # The shrunken tables' own information falls short by 0.02 bits.
  expect_lt(abs(mean(excess)), 0.01)
})

test_that("the test finds the unit that is read, and holds its level", {
  withr::local_seed(4)
  found <- choice_of(task(200, c(3, 7), 1.5, 1, 300), permutations = 99)
  expect_identical(found$p_value[1], 0.01)
  expect_gt(found$estimate[1], found$null[1])
  # The others predict the choice only through the stimulus.
  expect_gt(min(found$conf_low), 0)
  expect_level(found$p_value[-1] <= 0.05)
  expect_level(found$p_value[-1] <= 0.5, 0.5)
})

test_that("neither an untuned unit nor one read against its tuning passes", {
  withr::local_seed(5)
  untuned <- do.call(rbind, lapply(1:40, function(k) {
    choice_of(task(300, c(5, 5), 2, 1), permutations = 39)
  }))
  expect_gt(min(untuned$choice_given_stimulus), 0.1)
  expect_lt(mean(untuned$estimate), 0.01)
  expect_lte(mean(untuned$p_value <= 0.05), 0.05)
  against <- choice_of(task(300, c(4, 7), -1, 3), permutations = 99)
  expect_gt(against$p_value, 0.9)
})

test_that("drift in both the rate and the animal's bias is no readout", {
  withr::local_seed(6)
  rejected <- function(x, ...) {
    mean(choice_of(x, permutations = 39, ...)$p_value <= 0.05)
  }
  stimulus <- sample(rep(1:2, 120))
  choice <- 2 * stimulus + 1.5 * sinpi(1:240 / 60) + rnorm(240) > 3
  counts <- drifting_counts(100, stimulus, 0.06, 0.3)
  x <- recording_of_units(counts, stimulus, choice)
  expect_gt(rejected(x, independent = TRUE), 0.15)
  expect_lt(rejected(x), 0.09)
})

test_that("corrections reach over windows, and over a signal's channels", {
  withr::local_seed(7)
  stimulus <- rep(1:2, 250)
  values <- array(rnorm(500 * 70 * 2, stimulus), c(500, 70, 2))
  choice <- rowSums(values[, 63:66, 1]) + rnorm(500) > 6
  x <- signal_trials(values, data.frame(stimulus, choice), 10)
  run <- \(...) withr::with_seed(1, mi_choice(x, permutations = 99, ...))
  together <- run()
  expect_true(all(together$p_adjusted[63:66] <= 0.05))
  apart <- run(family = "unit", threads = 1)
  same <- c(choice_amounts, "p_value")
  expect_identical(apart[same], together[same])
  expect_true(all(apart$p_adjusted >= apart$p_value))
  expect_true(all(together$p_adjusted >= apart$p_adjusted))
  expect_true(any(together$p_adjusted > apart$p_adjusted))
  # A cluster spans the windows that are held at once.
  cluster <- run(correction = "cluster", fdr = TRUE)$p_adjusted
  expect_equal(cluster[63:66], rep(0.02, 4))
  expect_equal(summary(together)$onset[1], 6.3)
})

test_that("stimuli with no errors break nothing", {
  withr::local_seed(8)
  x <- task(200, c(2, 4, 5, 8), 1, 1)
  x$trials$choice[x$trials$stimulus == 1] <- "left"
  x$trials$choice[x$trials$stimulus == 4] <- "right"
  found <- choice_of(x, permutations = 99)
  expect_false(anyNA(found))
  middle <- choice_of(x[, x$trials$stimulus %in% 2:3])
  expect_equal(found$choice_probability, middle$choice_probability)

  x$trials$choice <- x$trials$stimulus > 2
  found <- choice_of(x, permutations = 99)
  expect_lt(abs(found$estimate - found$about_choice), found$sd)
  expect_lt(abs(found$estimate - found$null), found$sd)
  expect_identical(found$choice_given_stimulus, 0)
  expect_identical(found$choice_probability, NA_real_)
  expect_identical(found$p_value, 1)
})

test_that("a window uses the trials that it has", {
  withr::local_seed(9)
  trials <- data.frame(stimulus = rep(1:2, 50))
  values <- array(rnorm(400, trials$stimulus), c(100, 4, 1))
  trials$choice <- values[, 1, 1] + rnorm(100) > 1.5
  values[1:10, 1, ] <- NA
  values[, 2, ] <- NA
  values[trials$choice, 3, ] <- NA
  values[, 4, ] <- 0
  x <- signal_trials(values, trials, 10)
  found <- mi_choice(x, permutations = 19)
  expect_identical(found$n, c(90L, 0L, sum(!trials$choice), 100L))
  expect_equal(
    unlist(found[1, choice_amounts]),
    unlist(mi_choice(x[, 11:100])[1, choice_amounts])
  )
  expect_equal(found$estimate[2:4], c(NA, 0, 0))
  expect_identical(found$p_value[2:4], c(NA, 1, 1))
})

test_that("there may be several choices, under any names", {
  withr::local_seed(10)
  x <- task(240, c(2, 5, 9))
  x$trials$choice <- cut(counts_in(x)[, 1] + rnorm(240), c(-Inf, 3, 7, Inf))
  found <- choice_of(x, permutations = 99)
  expect_identical(found$choice_probability, NA_real_)
  expect_identical(found$p_value, 0.01)
  x$trials$choice <- c("c", "a", "b")[x$trials$choice]
  expect_identical(choice_of(x)$estimate, found$estimate)
  expect_contains_text(plot(found), "Choice given stimulus")
})

test_that("rows that are sorted by choice, with no clock, are not drift", {
  withr::local_seed(11)
  trials <- data.frame(stimulus = sample(rep(1:2, 60)))
  values <- rnorm(120, trials$stimulus)
  trials$choice <- values + rnorm(120) > 1.5
  rows <- order(trials$choice)
  x <- signal_trials(array(values[rows], c(120, 1, 1)), trials[rows, ], 10)
  found <- mi_choice(x)
  expect_identical(found$estimate, mi_choice(x, independent = TRUE)$estimate)
  expect_output(print(found), "sorted by choice")
})

test_that("a measured stimulus gives the scan's amounts, and a fair test", {
  withr::local_seed(15)
  speed <- rnorm(160)
  counts <- replicate(40, rpois(160, 5 * exp(tanh(speed))))
  choice <- 2 * speed + (counts[, 1] - 5) / 2 + rlogis(160) > 0
  x <- recording_of_units(counts, speed, choice)
  found <- choice_of(x, continuous(speed), permutations = 99)
  first <- x[1]
  scan <- \(...) bbmi_scan(first, ..., width = 0.1)$estimate
  expect_equal(found$about_stimulus[1], scan(continuous(speed)))
  expect_equal(
    found$choice_given_stimulus[1],
    scan("choice", condition = continuous(speed)),
    tolerance = 1e-4
  )
  expect_lte(found$p_value[1], 0.05)
  expect_gt(found$choice_probability[1], 0.6)
  expect_level(found$p_value[-1] <= 0.05)
  expect_lt(abs(mean(found$choice_probability[-1]) - 0.5), 0.04)
  expect_lt(abs(mean(found$estimate[-1] - found$null[-1])), 0.04)

  # Plain numbers that seldom repeat are read in the same way.
  first$trials$speed <- round(speed, 2)
  rounded <- choice_of(first, "speed")
  expect_output(print(rounded), "read as continuous")
  expect_lt(abs(rounded$estimate - found$estimate[1]), 0.02)
})

test_that("what cannot be answered is refused", {
  withr::local_seed(12)
  x <- task(240, c(2, 5), 1)
  x$trials[c("same", "many", "speed")] <- list("go", 1:120, runif(240))
  expect_refusal(choice_of(x, choice = "same"), "on every trial")
  expect_refusal(choice_of(x, choice = "many"), "120 values")
  expect_refusal(choice_of(x, factor(many)), "120 values")
  expect_refusal(choice_of(x, continuous(speed, many)), "one dimension")
  expect_refusal(
    choice_of(x, fdr = TRUE, permutations = 9, family = "all"), "over units"
  )
  expect_refusal(choice_of(x, choice = "stimulus"), "must differ")
  expect_refusal(choice_of(x, choice = NULL), "names of labels")
  expect_refusal(choice_of(x, fdr = TRUE), "permutations")
  x$trials$choice[3] <- NA
  expect_refusal(choice_of(x), "missing")
  expect_identical(choice_of(x, na.rm = TRUE)$n, 239L)
})

test_that("the plot draws a unit's amounts over its null, or their means", {
  withr::local_seed(13)
  x <- task(150, c(30, 60), 1, 1, 2)
  found <- mi_choice(x, width = 0.002, window = c(0, 0.008))
  own <- found[found$unit == 1, ]
  time <- (own$start + own$end) / 2
  drawing <- drawn(plot(found, unit = 1))
  expect_band(drawing, time, own$conf_low, own$conf_high)
  means <- drawn(plot(found))
  for (name in c(choice_columns[1:5], "null")) {
    expect_drawn(drawing, "plotXY", time, own[[name]])
    expect_drawn(means, "plotXY", time, rowMeans(matrix(found[[name]], 4)))
  }
  expect_contains_text(plot(found), c("No readout", "Intersection (bits)"))
  expect_identical(summary(found)$windows, c(0L, 0L))
})
