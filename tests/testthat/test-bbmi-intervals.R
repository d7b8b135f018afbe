test_that("intervals are quantiles, and only the bottom counts the mass at 0", {
  withr::local_seed(1)
  fit <- bbmi(count ~ stimulus, tuned_trials(3, 8, gain = 0.5), draws = 20000)
  expect_true(fit$p_dependent > 0.1 && fit$p_dependent < 0.9)
  expect_identical(as.vector(confint(fit)), fit$conf_int)
  expect_identical(colnames(confint(fit, level = 0.9)), c("5 %", "95 %"))

  draws <- posterior_draws(fit, 20000)
  expect_identical(fit$conf_int[1], 0)
  expect_close(mean(draws[draws > 0] > fit$conf_int[2]), 0.025, 0.005)
  given <- confint(fit, "information", given_dependent = TRUE)
  expect_identical(given[[2]], fit$conf_int[2])
  lower <- quantile(draws[draws > 0], 0.025)
  expect_close(given[1], min(lower, fit$bound / fit$p_dependent), 0.003)

  strong <- bbmi(count ~ stimulus, tuned_trials(3, 40), independent = TRUE)
  tails <- ecdf(posterior_draws(strong, 20000))(confint(strong, level = 0.9))
  expect_close(tails, c(0.05, 0.95), 0.005)
})

test_that("the interval holds a weakly tuned unit's information", {
  withr::local_seed(1)
  rate <- seq(5.5, 6.5, length.out = 8)
  truth <- poisson_bits(rate)
  stimulus <- factor(rep(1:8, 50))
  limits <- replicate(100, {
    bbmi(rpois(400, rate[stimulus]), stimulus)$conf_int[2]
  })
  expect_gte(mean(limits > truth), 0.95)
})

test_that("confint() refuses what it cannot do", {
  fit <- bbmi(1:4, c(1, 1, 2, 2), draws = 0)
  expect_identical(fit$conf_int, c(NA_real_, NA_real_))
  expect_refusal(confint(fit), "`draws` above 0")
  expect_refusal(confint(fit, 0.9), "`parm`")
  expect_refusal(confint(fit, lvl = 0.9), "Unknown argument.*lvl")
})

test_that("the widest level that can be asked for reaches the ceiling", {
  fit <- bbmi(c(1, 2, 2, 3, 5, 6), rep(1:2, each = 3), level = 1 - 1e-16)
  expect_identical(fit$conf_int, c(0, 1))
})

test_that("a mixture's quantiles invert its distribution function", {
  withr::local_seed(8)
  p <- c(1e-6, 0.025, 0.5, 0.975, 1 - 1e-6)
  for (parts in rep(c(1, 2, 5, 40), 10)) {
    mean <- 10^runif(parts, -6, 0)
    sd <- mean * 10^runif(parts, -4, 0.5)
    weight <- proportions(rexp(parts)^3)
    posterior <- mixture_posterior(
      list(weight = weight, mean = mean, variance = sd^2), nats
    )
    below <- function(amounts) {
      vapply(amounts, function(amount) {
        sum(weight * pgamma(amount, (mean / sd)^2, mean / sd^2))
      }, 0)
    }
    found <- posterior_quantiles(posterior, p)
    slack <- 1e-8 * (max(mean) + max(sd))
    expect_true(all(below(found - slack) < p * (1 + 1e-6)))
    expect_true(all(below(found + slack) > p * (1 - 1e-6)))
    expect_close(posterior_below(posterior, found), below(found), 1e-9)
  }
  atoms <- list(weight = c(0.2, 0.3, 0.5), mean = 0:2, variance = numeric(3))
  expect_close(
    posterior_quantiles(mixture_posterior(atoms, nats), c(0.1, 0.4, 0.9)),
    0:2, 1e-8
  )
})
