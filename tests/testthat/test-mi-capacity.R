test_that("the iteration reaches capacities that are known in closed form", {
  entropy <- function(p) -p * log(p) - (1 - p) * log(1 - p)
  z_channel <- core_capacity(cbind(c(1, 0), c(0.5, 0.5)))
  expect_close(z_channel$information, log(1.25), 1e-6)
  expect_close(z_channel$frequencies, c(0.6, 0.4), 1e-3)
  # Inputs between the two extremes are useless, however weak the channel.
  for (flip in c(0.1, 0.499)) {
    p <- seq(flip, 1 - flip, length.out = 30)
    found <- core_capacity(rbind(p, 1 - p))
    expect_close(found$information / (log(2) - entropy(flip)), 1, 1e-5)
    expect_close(found$frequencies[c(1, 30)], c(0.5, 0.5), 1e-3)
  }
})

test_that("no input could add to the information at the best frequencies", {
  set.seed(1)
  on_each_vector_path(function() {
    channel <- proportions(matrix(rexp(600)^3, 12), 2)
    found <- core_capacity(channel)
    outputs <- drop(channel %*% found$frequencies)
    divergences <- colSums(channel * log(channel / outputs))
    expect_close(sum(found$frequencies * divergences), found$information, 1e-12)
    expect_close(max(divergences), found$information, 1e-5)
  })
})

test_that("capacities of model neurons are nearly unbiased, and covered", {
  set.seed(2)
  stimulus <- factor(rep(1:8, 20))
  for (rates in list(rep(5, 8), seq(3, 8, length.out = 8), c(rep(2, 7), 10))) {
    truth <- core_capacity(outer(0:60, rates, dpois))$information / log(2)
    runs <- do.call(rbind, replicate(30, simplify = FALSE, {
      glance(mi_capacity(bbmi(rpois(160, rates[stimulus]), stimulus)))
    }))
    expect_lt(abs(mean(runs$estimate) - truth), if (truth < 0.01) 0.03 else 0.1)
    covered <- runs$conf_low <= truth + 1e-9 & truth <= runs$conf_high + 1e-9
    expect_gte(mean(covered), 0.9)
    expect_true(all(runs$estimate >= runs$information))
  }
})

test_that("the error at other frequencies is the spread of repeated samples", {
  set.seed(4)
  chances <- proportions(outer(0:5, c(1, 2, 4), dpois), 2)
  trials <- c(2000, 8000, 4000)
  frequencies <- c(0.6, 0.1, 0.3)
  informations <- replicate(1000, {
    seen <- vapply(1:3, function(s) {
      drop(rmultinom(1, trials[s], chances[, s])) / trials[s]
    }, numeric(6))
    logs <- log(seen / drop(seen %*% frequencies))
    sum(frequencies * colSums(seen * logs, na.rm = TRUE))
  })
  error <- channel_error(frequencies, chances, trials)
  expect_close(error / sd(informations), 1, 0.08)
})

test_that("a clean channel has the log of its stimuli, at any frequencies", {
  stimulus <- rep(c("a", "b"), c(1800, 200))
  fit <- bbmi(stimulus == "a", stimulus, base = exp(1), independent = TRUE)
  capacity <- mi_capacity(fit)
  expect_close(capacity$estimate, log(2), 0.02)
  expect_lte(capacity$conf_int[2], log(2))
  expect_equal(capacity$efficiency, fit$estimate / capacity$estimate)
  expect_equal(tidy(capacity)$used, c(0.9, 0.1))
  expect_close(tidy(capacity)$optimal, c(0.5, 0.5), 0.02)
})

test_that("every kind of fit without a condition has a capacity", {
  set.seed(3)
  s <- rep(1:4, 100)
  count <- rpois(400, 2 * s)
  truth <- core_capacity(outer(0:60, 2 * 1:4, dpois))$information / log(2)
  fits <- list(
    bbmi(count, factor(s), prior_dirichlet()), bbmi(table(count, s)),
    bbmi(ordered(count), factor(s)), bbmi(cbind(count, rnorm(400)), factor(s)),
    bbmi(count, continuous(s + runif(400, 0, 0.1)))
  )
  for (fit in fits) {
    capacity <- mi_capacity(fit)
    expect_lt(abs(capacity$estimate - truth), 3 * capacity$sd)
    expect_close(sum(capacity$stimuli$optimal), 1, 1e-12)
  }
  expect_true(anyNA(mi_capacity(bbmi(count, factor(s), draws = 0))$conf_int))
  silent <- mi_capacity(bbmi(0 * count, factor(s)))
  expect_equal(c(silent$estimate, silent$efficiency), c(0, 1))
  expect_output(print(silent), "no clear evidence")
  expect_match(toString(drawn(plot(silent))), "may be noise")
  block <- factor(rep(1:2, each = 200))
  expect_refusal(mi_capacity(bbmi(count ~ factor(s) | block)), "condition")
})

test_that("a channel past the limit is refused in the capacity's own words", {
  fit <- bbmi(c(1, 2, 3, 4), factor(c(1, 2, 1, 2)))
  # Fitting so many stimuli would take too long for a test.
  fit$counts <- fit$counts[rep(1, 10001), ]
  fit$counts$response <- 1:10001
  fit$counts$stimulus <- factor(1:10001)
  expect_refusal(mi_capacity(fit), "10,001 distinct responses")
  expect_refusal(mi_capacity(fit), "100 million")
})

test_that("a capacity prints and plots its frequencies", {
  fit <- bbmi(count ~ stimulus, subset(it_counts, unit == "bp1001spk_04A"))
  capacity <- mi_capacity(fit)
  expect_output(print(summary(capacity)), "Best frequencies: guitar")
  expect_lt(diff(mi_capacity(fit, 0.5)$conf_int), diff(capacity$conf_int))
  drawing <- drawn(plot(capacity))
  expect_drawn(drawing, "rect", NULL, NULL, NULL, capacity$stimuli$optimal)
  expect_drawn(drawing, "plotXY", 1:7, capacity$stimuli$used)
})
