place_rate <- function(position) 1 + 20 * exp(-(position - 0.5)^2 / 0.02)

test_that("a place field is measured, rounded or not", {
  withr::local_seed(1)
  truth <- poisson_bits(place_rate(ppoints(1000)))
  expect_close(truth, 1.205, 0.001)
  for (digits in c(15, 3)) {
    fits <- repeat_fits(6, truth, function() {
      position <- runif(500)
      bbmi(rpois(500, place_rate(position)), round(position, digits))
    })
    expect_close(mean(fits["estimate", ]), truth, 0.06)
  }
})

test_that("correlated Gaussians and untuned cells give their information", {
  withr::local_seed(2)
  for (rho in c(0, 0.8)) {
    truth <- -log2(1 - rho^2) / 2
    fits <- repeat_fits(6, truth, function() {
      y <- rnorm(200)
      bbmi(rho * y + sqrt(1 - rho^2) * rnorm(200), y)
    })
    expect_close(mean(fits["estimate", ]), truth, 0.02 + rho / 10)
    expect_gt(mean(fits["held", ]), 0.6)
  }
})

test_that("only the order of a continuous stimulus counts", {
  withr::local_seed(3)
  position <- runif(150)
  count <- rpois(150, place_rate(position))
  result <- function(...) unlist(bbmi(...)[c("estimate", "sd", "log_bf")])
  expected <- result(count, position)
  expect_identical(result(count ~ continuous(exp(position))), expected)
  expect_identical(result(sqrt(count), position, threads = 3), expected)
  expect_close(result(-count, -position), expected, 1e-6)
})

test_that("an angle's ends meet, in any unit", {
  withr::local_seed(4)
  rate <- function(angle) 1 + 10 * exp(3 * (cospi(angle / 180) - 1))
  angle <- runif(400, 0, 360)
  count <- rpois(400, rate(angle))
  fit <- bbmi(count ~ circular(angle))
  expect_lt(abs(fit$estimate - poisson_bits(rate(1:360))), 3 * fit$sd)
  expect_gt(fit$log_bf, bbmi(count ~ continuous(angle))$log_bf)
  turned <- bbmi(count, circular((angle - 720) * pi / 180, 2 * pi))
  expect_close(turned$estimate, fit$estimate, 1e-6)
  expect_close(bbmi(count ~ circular(angle + 77))$estimate, fit$estimate, 0.01)
  expect_output(print(fit), "400 trials of a circular stimulus")
  expect_refusal(circular(c(0.1, 6)), "may be in radians")
  expect_refusal(circular(Inf), "infinite")
})

test_that("a map of two dimensions is measured, decoded and drawn", {
  withr::local_seed(5)
  rate <- function(x, y) 0.5 + 8 * exp(-((x - 0.3)^2 + (y - 0.7)^2) / 0.04)
  trials <- data.frame(x = runif(800), y = runif(800))
  trials$count <- rpois(800, rate(trials$x, trials$y))
  fit <- bbmi(count ~ continuous(x, y), trials)
  truth <- poisson_bits(c(outer(ppoints(40), ppoints(40), rate)))
  expect_lt(abs(fit$estimate - truth), 3 * fit$sd)
  expect_identical(bbmi(count ~ x + y, trials)$estimate, fit$estimate)

  decoded <- predict(fit, 9)
  best <- attr(decoded, "stimulus")[which.max(decoded), ]
  expect_close(unlist(best), c(0.3, 0.7), 0.15)
  specific <- specific_information(fit)
  best <- specific[which.max(specific$estimate), 1:2]
  expect_close(unlist(best), c(0.3, 0.7), 0.15)
  expect_close(weighted.mean(specific$estimate, specific$n), fit$estimate, 1e-9)
  expect_contains_text(plot(fit), c("x", "y", "Mean count", "Shape"))
})

test_that("responses together show what neither shows alone", {
  withr::local_seed(6)
  s <- sample(rep(1:2, 100))
  a <- rbinom(200, 1, 0.5)
  b <- (a + s) %% 2
  fit <- bbmi(cbind(a, b) ~ s)
  expect_gt(fit$estimate, 0.95)
  expect_lt(bbmi(a, s)$estimate, 0.03)
  expect_identical(fit$shapes$uses[which.max(fit$shapes$posterior)], "a, b")
  expect_identical(bbmi(cbind(a, b), s)$estimate, fit$estimate)
  decoded <- predict(fit, data.frame(a = c(0, 0, 1), b = c(0, 1, 1)))
  expect_close(decoded[, "2"], c(1, 0, 1), 0.05)
  expect_identical(predict(fit, cbind(c(0, 0, 1), c(0, 1, 1))), decoded)
  expect_close(specific_information(fit)$estimate, c(1, 1), 0.05)
  expect_contains_text(plot(fit), c("a", "b", "product"))
})

test_that("independent Poisson pairs give their joint information", {
  withr::local_seed(7)
  rates <- list(c(2, 4, 8, 12), c(6, 3, 9, 4))
  p <- sapply(1:4, function(y) {
    outer(dpois(0:45, rates[[1]][y]), dpois(0:45, rates[[2]][y]))
  })
  truth <- sum(p * log2(p / rowMeans(p))) / 4
  s <- sample(rep(1:4, 60))
  fits <- repeat_fits(40, truth, function() {
    bbmi(cbind(rpois(240, rates[[1]][s]), rpois(240, rates[[2]][s])) ~ s)
  })
  expect_lt(abs(mean(fits["estimate", ]) - truth), 0.04)
  expect_gt(mean(fits["held", ]), 0.85)
})

test_that("a copy, noise or the order of the responses changes little", {
  withr::local_seed(8)
  s <- sample(rep(1:4, 50))
  a <- rpois(200, 3 * s)
  noise <- rnorm(200)
  alone <- bbmi(a, s)$estimate
  expect_close(bbmi(cbind(a, a) ~ s)$estimate, alone, 0.02)
  with_noise <- bbmi(cbind(a, noise, rep(1, 200)) ~ s)$estimate
  expect_close(with_noise, alone, 0.03)
  expect_close(bbmi(cbind(1 + 0 * a, noise, a) ~ s)$estimate, with_noise, 1e-4)
})

test_that("several responses decode a measured stimulus", {
  withr::local_seed(9)
  y <- rnorm(300)
  both <- cbind(a = y + rnorm(300), b = y + rnorm(300))
  fit <- bbmi(both, y)
  expect_lt(abs(fit$estimate - log2(3) / 2), 3 * fit$sd)
  decoded <- predict(fit, data.frame(a = c(-1.5, 1.5), b = c(-1.5, 1.5)))
  expect_close(decoded %*% attr(decoded, "stimulus")$stimulus, c(-1, 1), 0.3)
  specific <- specific_information(fit)
  expect_close(weighted.mean(specific$estimate, specific$n), fit$estimate, 1e-9)
})

test_that("an irrelevant measured condition costs nothing", {
  withr::local_seed(10)
  rate <- c(2, 5, 10, 20)
  fits <- repeat_fits(60, poisson_bits(rate), function() {
    s <- sample(rep(1:4, 16))
    bbmi(a ~ s | z, data.frame(s, a = rpois(64, rate[s]), z = rpois(64, 20)))
  })
  expect_close(mean(fits["estimate", ]), poisson_bits(rate), 0.05)
  expect_gte(mean(fits["held", ]), 0.85)
  fits <- repeat_fits(8, poisson_bits(c(3, 12)), function() {
    s <- sample(rep(1:2, 200))
    reaction <- round(rnorm(400, 0.4, 0.1), 2)
    bbmi(rpois(400, c(3, 12)[s]) ~ s | reaction)
  })
  expect_close(mean(fits["estimate", ]), poisson_bits(c(3, 12)), 0.04)
})

test_that("a measured condition removes a confound, and a nuisance", {
  withr::local_seed(11)
  speed <- rnorm(600)
  s <- 1 + (speed + rnorm(600) > 0)
  count <- rpois(600, exp(1.5 + 0.8 * speed))
  expect_gt(bbmi(count ~ s)$estimate, 0.1)
  expect_lt(bbmi(count ~ s | speed)$estimate, 0.01)
  position <- speed + rnorm(600, 0, 0.5)
  partial <- bbmi(count[1:250] ~ position[1:250] | speed[1:250])
  expect_lt(partial$estimate, 0.03)
  expect_close(rowSums(predict(partial)[1:3, ]), rep(1, 3), 1e-12)

  s <- sample(2, 600, TRUE)
  x <- s + 3 * speed + rnorm(600, 0, 0.5)
  fit <- bbmi(x ~ s | continuous(speed))
  expect_lt(bbmi(x ~ s)$estimate, 0.06)
  expect_lt(abs(fit$estimate - 0.486), 3 * fit$sd)
  decoded <- predict(fit, data.frame(x = 1.5, speed = c(-0.4, 0.4)))
  expect_close(decoded[, "2"], c(1, 0), 0.1)
  expect_close(mean(specific_information(fit)$estimate), fit$estimate, 0.01)
})

test_that("a response that follows a sharp confound gets no evidence by it", {
  withr::local_seed(1)
  passed <- replicate(100, {
    u <- rnorm(80)
    v <- rnorm(80)
    peak <- 2 - sqrt(2 * (u^2 + v^2))
    s <- peak + rnorm(80) > 0
    bbmi(rpois(80, 20 * exp(0.3 * peak)) ~ s | u + v)$log_bf > log(20)
  })
  # With no dependence, a Bayes factor passes 20 at most 5% of the time.
  expect_lte(mean(passed), 0.05)
})

test_that("a tuned response keeps what it adds to a condition that tells", {
  withr::local_seed(1)
  x <- seq(-6, 8, 0.02)
  truth <- mean(vapply(ppoints(200), function(p) {
    joint <- cbind(p * dnorm(x, 2), (1 - p) * dnorm(x)) * 0.02
    sum(joint * log2(joint / outer(rowSums(joint), c(p, 1 - p))))
  }, 0))
  fits <- repeat_fits(40, truth, function() {
    u <- rnorm(150)
    s <- u + rnorm(150) > 0
    bbmi(rnorm(150, 2 * s) ~ s | u)
  })
  expect_close(mean(fits["estimate", ]), truth, 0.04)
  expect_gte(mean(fits["held", ]), 0.85)
})

test_that("a constant response carries nothing, whatever the condition tells", {
  withr::local_seed(14)
  z <- runif(60)
  expect_identical(bbmi(rep(1, 60) ~ I(z > runif(60)) | z)$estimate, 0)
  expect_identical(bbmi(z ~ continuous(rep(1, 60)) | runif(60))$estimate, 0)
})

test_that("counts that share a source depend on each other, given a label", {
  withr::local_seed(12)
  s <- sample(rep(1:7, 60))
  shared <- rpois(420, 3)
  a <- shared + rpois(420, 7)
  b <- shared + rpois(420, 7)
  expect_gt(bbmi(a ~ b | s)$log_bf, log(100))
  expect_lt(bbmi(rpois(420, 3 * s) ~ rpois(420, 3 * s) | s)$log_bf, log(3))
})

test_that("what no model covers is refused, with the cause", {
  d <- data.frame(a = 1:8, b = 8:1, s = c("u", "v"), z = c(1.5, 2:8))
  expect_refusal(bbmi(a ~ s + z, d), "mixes labels with the measured `z`")
  expect_refusal(bbmi(a ~ continuous(a, b) + z, d), "at most 2 dimensions")
  expect_refusal(bbmi(cbind(a, b, a, b) ~ s | z, d), "at most 4 responses")
  expect_refusal(bbmi(a ~ continuous(s), d), "`s` must be numeric")
  expect_refusal(bbmi(cbind(a, b[-1]) ~ s, d), "same length")
  expect_refusal(
    bbmi(cbind(a, b) ~ s, d, prior_dirichlet()), "only one response, and labels"
  )
  expect_refusal(mi_classic(a ~ continuous(z), d), "only one response")
  y <- rep(1:101, 2)
  expect_refusal(bbmi(cbind(y, y) ~ factor(y)), "limit is 100 stimuli")
  expect_refusal(predict(bbmi(cbind(a, b) ~ s, d), 1), "the columns a and b")
  d$z[2] <- NA
  expect_refusal(bbmi(a ~ continuous(z), d), "`z` is missing")
  expect_identical(bbmi(a ~ continuous(z), d, na.rm = TRUE)$n_dropped, 1)
})

test_that("a circular response is read alike wherever its zero lies", {
  withr::local_seed(14)
  grid <- 0:359 * pi / 180
  for (centres in list(c(0, 0.8), 0:3 * pi / 2)) {
    density <- proportions(exp(1.2 * cos(outer(grid, centres, "-"))), 2)
    truth <- sum(density * log2(density / rowMeans(density))) / ncol(density)
    y <- rep(seq_along(centres), 400 / length(centres))
    errors <- replicate(10, {
      angle <- vapply(y, \(s) sample(grid, 1, prob = density[, s]), 0)
      bits <- vapply(c(0, 1, pi, 5), function(zero) {
        bbmi(circular(angle + zero, 2 * pi) ~ y)$estimate
      }, 0)
      expect_close(bits, rep(bits[1], 4), 1e-6)
      bits[1] - truth
    })
    expect_lt(abs(mean(errors)), 0.03)
  }
  fit <- bbmi(circular(c(350, 10, 5, 170, 190, 185)), gl(2, 3))
  expect_identical(unname(predict(fit, -10)), unname(predict(fit, 350)))
})

test_that("small levels lose nothing to an irrelevant measured condition", {
  withr::local_seed(1)
  x <- seq(-8, 10, 0.02)
  truth <- sum(dnorm(x) * log2(2 * dnorm(x) / (dnorm(x) + dnorm(x, 2)))) * 0.02
  block <- gl(20, 10)
  fits <- repeat_fits(30, truth, function() {
    s <- c(replicate(20, sample(rep(0:1, 5))))
    bbmi(rnorm(200, 2 * s) ~ s | block + rnorm(200), independent = TRUE)
  })
  expect_lt(abs(mean(fits["estimate", ]) - truth), 0.05)
  expect_gte(mean(fits["held", ]), 0.8)
})

test_that("a confound gives no evidence in small levels either", {
  withr::local_seed(1)
  block <- gl(20, 10)
  passed <- replicate(40, {
    u <- rnorm(200)
    v <- rnorm(200)
    peak <- 2 - sqrt(2 * (u^2 + v^2))
    s <- peak + rnorm(200) > 0
    count <- rpois(200, 20 * exp(0.3 * peak))
    bbmi(count ~ s | block + u + v, independent = TRUE)$log_bf > log(20)
  })
  expect_lte(mean(passed), 0.05)
})
