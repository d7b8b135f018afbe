test_that("the bound and its gradient match plain R and finite differences", {
  set.seed(1)
  x <- im_model_stimuli("lognormal", 300, 6)
  counts <- rpois(300, x[, 1])
  stimuli <- im_stimuli(im_white_space(x, 1, im_run()), counts)
  for (k in 1:4) {
    start <- qr.Q(qr(matrix(rnorm(6 * k), 6)))
    plain <- function(free) oracle_im_projection(stimuli, free, 5, 0.02)
    differences <- vapply(seq_along(start), function(i) {
      step <- replace(0 * start, i, 1e-6)
      (plain(start + step)$value - plain(start - step)$value) / 2e-6
    }, 0)
    expect_close(plain(start)$gradient, differences, 1e-6)
    on_each_vector_path(function() {
      core <- im_core(im_run(), cpp_im_project, stimuli, start, 5, 0.02, 0)
      expect_close(core$trace, plain(start)$value, 1e-12)
      expect_close(core$gradient, plain(start)$gradient, 1e-12)
    })
  }
})

test_that("model cells give back their filters and their information", {
  set.seed(2)
  for (stimulus in c("white", "lognormal", "mixed")) {
    for (cell in c("simple", "complex")) {
      x <- im_model_stimuli(stimulus, 6000, 24)
      model <- im_model_cell(cell, x)
      counts <- rpois(6000, model$rate)
      k <- ncol(model$filters)
      fit <- im_dimensions(x, counts, k)
      overlap <- im_overlap(t(fit$W), model$filters)
      expect_gt(overlap, 0.97)
      expect_close(tcrossprod(fit$W), diag(k), 1e-12)
      truth <- oracle_poisson_information(model$rate)
      expect_lt(abs(fit$estimate / truth - 1), 0.1 + 2 * fit$sd / truth)
      if (stimulus != "white") {
        classical <- oracle_spike_triggered(x, counts, k)[[k]]
        expect_gt(overlap, im_overlap(classical, model$filters))
      }
    }
  }
})

test_that("a cell that ignores the stimulus reads zero, with many inputs", {
  set.seed(3)
  slow <- function(n) slow_series(n, 0.9)
  estimates <- replicate(10, c(
    im_dimensions(matrix(rnorm(30000), 500), rpois(500, 1))$estimate,
    im_dimensions(matrix(rnorm(10000), 500), rnorm(500), 2)$estimate,
    im_dimensions(slow(2000), rpois(2000, exp(slow(2000) / 3)), 1, 20)$estimate
  ))
  expect_lt(max(rowMeans(estimates)), 0.01)
})

test_that("a rate that drifts does not pass for tuning", {
  set.seed(10)
  slow <- function(ar) c(scale(slow_series(1500, ar)))
  drifting <- function(ar) rpois(1500, 3 * exp(0.7 * slow(ar)))
  cells <- list(
    slow = \() im_dimensions(slow(0.99), drifting(0.99), lags = 5),
    labels = \() im_dimensions(slow(0.98), factor(slow(0.98) > 0), lags = 5),
    # With few values of the stimulus, each fold has its own projections.
    binary = \() im_dimensions(rbinom(1500, 1, 0.5), drifting(0.998), lags = 3),
    blocks = function() {
      images <- matrix(rnorm(300), 30)
      im_dimensions(images[rep(1:30, each = 50), ], drifting(0.98))
    }
  )
  for (cell in cells) {
    expect_lte(sum(replicate(15, cell()$log_bf) > log(10)), 1)
  }
})

test_that("only a tuned cell is given information a spike", {
  set.seed(13)
  x <- matrix(rnorm(4000), 1000)
  printed <- \(counts) toString(capture.output(print(im_dimensions(x, counts))))
  expect_no_match(printed(rbinom(1000, 1, 0.005)), "a spike")
  expect_match(printed(rpois(1000, exp(x[, 1]))), "a spike")
})

test_that("drift widens the interval, unless the rows are independent", {
  set.seed(11)
  slow <- function() c(scale(slow_series(2000, 0.95)))
  x <- cbind(slow(), slow())
  counts <- rpois(2000, exp(0.7 * (x[, 1] + slow())))
  fit <- im_dimensions(x, counts)
  expect_gt(fit$log_bf, log(100))
  expect_gt(fit$sd, 1.5 * im_dimensions(x, counts, independent = TRUE)$sd)
  expect_refusal(im_dimensions(x, counts, independent = NA), "independent")
})

test_that("a binary stimulus is measured as precisely as its rows allow", {
  set.seed(12)
  x <- sample(c(-1, 1), 3000, TRUE)
  fit <- im_dimensions(x, rpois(3000, exp(x / 2)), lags = 3)
  expect_lt(fit$sd, 0.02)
  truth <- oracle_poisson_information(exp(c(-0.5, 0.5)))
  expect_lt(abs(fit$estimate - truth), 3 * fit$sd)
})

test_that("no fold's filters have seen its rows, or windows that overlap it", {
  set.seed(4)
  x <- matrix(rnorm(2500), 500)
  stimuli <- im_stimuli(im_white_space(x, 1, im_run()), rbinom(500, 1, 0.5) + 0)
  first_fold <- function(changed) {
    stimuli$classes[changed] <- 1L - stimuli$classes[changed]
    plan <- list(
      k = 1, gap = 10, groups = stimuli$classes, sizes = rep(100, 5), maxit = 0
    )
    im_core(im_run(), cpp_im_dimensions, stimuli, plan)$of_folds[[1]]
  }
  expect_identical(first_fold(1:110), first_fold(integer()))
  expect_false(identical(first_fold(111), first_fold(integer())))
})

test_that("labels, and responses whose variance alone changes, are followed", {
  set.seed(5)
  x <- matrix(rnorm(16000), ncol = 8)
  sector <- cut(atan2(x[, 1], x[, 2]), c(-1, -1 / 3, 1 / 3, 1) * pi)
  labelled <- im_dimensions(x, as.character(sector), 2)
  expect_gt(im_overlap(t(labelled$W), diag(8)[, 1:2]), 0.99)
  expect_gt(labelled$estimate, 0.85 * log2(3))
  expect_identical(labelled$per_spike, NA_real_)
  spread <- im_dimensions(x, rnorm(2000, sd = exp(x[, 3])))
  expect_gt(abs(spread$W[3]), 0.98)
  # Gaussian noise of the signal's variance lets half a bit through.
  linear <- im_dimensions(x, rnorm(2000) - x[, 4])
  expect_lt(linear$W[4], -0.98)
  expect_lt(abs(linear$estimate - 0.5), 3 * linear$sd)
})

test_that("units, idle columns, threads and seeds change nothing", {
  set.seed(6)
  x <- im_model_stimuli("mixed", 1000, 5)
  counts <- rpois(1000, exp(x[, 2] - x[, 3]))
  stream <- .Random.seed
  fit <- im_dimensions(x, counts, threads = 1)
  expect_identical(.Random.seed, stream)
  expect_identical(im_dimensions(x, counts, threads = 2), fit)
  units <- 10^c(-6, 3, 0, 8, 1)
  other <- im_dimensions(cbind(im_stretch(x, units), 7), log1p(counts))
  expect_close(other$estimate, fit$estimate, 1e-6)
  expect_close(im_overlap(other$W[1:5] * units, t(fit$W)), 1, 1e-6)
  expect_identical(other$W[6], 0)
  nats <- im_dimensions(x, counts, base = exp(1))
  expect_close(nats$conf_int, fit$conf_int * log(2), 1e-9)
})

test_that("sorted rows and an artefact do no harm", {
  set.seed(7)
  x <- matrix(rnorm(10000), ncol = 10)
  counts <- rpois(1000, exp(x[, 1]))
  fit <- im_dimensions(x, counts)
  expect_silent(sorted <- im_dimensions(x[order(counts), ], sort(counts)))
  x[5, ] <- 1e5 * x[5, ]
  for (other in list(sorted, im_dimensions(x, counts))) {
    expect_gt(other$W[1], 0.98)
    expect_lt(abs(other$estimate - fit$estimate), fit$sd)
  }
})

test_that("the first component has the greater effect", {
  set.seed(8)
  x <- matrix(rnorm(25000), ncol = 5)
  fit <- im_dimensions(x, rpois(5000, exp(x[, 4] - 0.2 * x[, 2]^2)), 2)
  expect_gt(min(fit$W[1, 4], abs(fit$W[2, 2])), 0.95)
  expect_gt(min(diag(cor(fit$held_out, predict(fit, x)))), 0.95)
})

test_that("a search that is cut short says so", {
  set.seed(9)
  x <- im_model_stimuli("lognormal", 500, 10)
  expect_warning(
    fit <- im_dimensions(x, rpois(500, x[, 1]), maxit = 1), "did not converge",
    class = "infobound_warning"
  )
  expect_output(print(fit), "did NOT converge")
})

test_that("a filter that moves neither mean nor variance is found", {
  set.seed(14)
  # The spikes' projections lie in two peaks, with mean 0 and variance near 1.
  shares <- replicate(5, {
    x <- matrix(rnorm(6000 * 16), ncol = 16)
    rate <- 3 * exp(-(abs(x[, 1]) - 1.03)^2 / 0.1)
    im_dimensions(x, rpois(6000, rate))$estimate /
      oracle_poisson_information(rate)
  })
  expect_gt(mean(shares), 0.9)
})
