test_that("a given beta prior matches enumeration", {
  withr::local_seed(1)
  on_each_vector_path(function() {
    for (steps in c(2, 5, 8)) {
      counts <- psth_random_counts(12, steps, poisson = FALSE)
      fit <- bb_psth(psth_recording(counts), prior = prior_rate(0.7, 3))
      expect_identical(fit$likelihood, "bernoulli")
      exact <- psth_enumerate(colSums(counts), rep(12, steps), 0.7, 3)
      expect_psth_equal(fit, exact)
    }
  })
})

test_that("several spikes in a step are Poisson, and all of them count", {
  withr::local_seed(2)
  counts <- psth_random_counts(9, 7, poisson = TRUE)
  x <- psth_recording(counts, step = 0.02)
  fit <- bb_psth(x, step = 0.02, prior = prior_rate(2, 3))
  expect_identical(fit$likelihood, "poisson")
  expect_equal(fit$rate$spikes, colSums(counts))
  exact <- psth_enumerate(colSums(counts), rep(9, 7), 2, 5, poisson = TRUE)
  expect_psth_equal(fit, exact, -sum(lfactorial(counts)))
})

test_that("the default prior matches enumeration, at any dispersion", {
  withr::local_seed(3)
  for (poisson in c(FALSE, TRUE)) {
    counts <- psth_random_counts(40, 6, poisson)
    for (dispersion in c(1, 1.7)) {
      expect_psth_equal(
        bb_psth(psth_recording(counts), dispersion = dispersion),
        psth_enumerate_default(
          colSums(counts), rep(40, 6), poisson, dispersion
        ),
        -sum(lfactorial(counts)) / dispersion
      )
    }
  }
})

test_that("trials of different lengths match enumeration", {
  withr::local_seed(4)
  for (poisson in c(FALSE, TRUE)) {
    counts <- psth_random_counts(10, 7, poisson)
    ends <- c(7, 7, 7, 6, 5, 5, 4, 3, 3, 1)
    counts[col(counts) > ends] <- 0
    x <- psth_recording(counts, trials = list(t_stop = ends / 1000))
    fit <- bb_psth(x, dispersion = 1)
    n <- colSums(col(counts) <= ends)
    exact <- psth_enumerate_default(colSums(counts), n, poisson)
    expect_psth_equal(fit, exact, -sum(lfactorial(counts)))
    expect_identical(c(fit$n, fit$n_partial, fit$n_dropped), c(10L, 7L, 0L))
  }
})

test_that("long rates match the textbook sums, however strong the evidence", {
  withr::local_seed(7)
  shapes <- list(
    flat = rep(0.02, 200), silent = rep(c(0, 0.3, 0), c(80, 5, 115)),
    wavy = 0.5 + 0.49 * sin(1:200 / 9), volley = replace(rep(0.01, 200), 90, 1)
  )
  cases <- expand.grid(
    shape = names(shapes), n = c(3, 1e3, 1e5), poisson = c(FALSE, TRUE)
  )
  .mapply(function(shape, n, poisson) {
    n <- if (poisson) rep(n, 200) else ceiling(n * pmin(1, 200:1 / 80))
    spikes <- stats::rbinom(200, n, shapes[[shape]])
    a <- sample(c(0.01, 0.25, 2, 128), 1)
    exact <- psth_textbook(spikes, n, a, 10 * a, poisson, 6)
    problem <- list(
      spikes = spikes, trials = n, poisson = poisson, a = a, b = 10 * a,
      dispersion = 1, flat = TRUE, max_bins = 6L
    )
    both <- list(c(problem, by_pairs = FALSE), c(problem, by_pairs = TRUE))
    # The oracle's own logs are this far from exact.
    rounding <- 1e-9 + 1e-14 * max(abs(exact$log_evidence))
    on_each_vector_path(function() {
      for (fit in run_core(function(control) cpp_psth(both, control), "")) {
        expect_close(fit$bins$log_evidence, exact$log_evidence, 1e-10)
        expect_close(fit$rate$mean, exact$mean, rounding)
        expect_close(fit$rate$variance, exact$variance, rounding)
        expect_close(fit$boundaries, exact$boundaries, rounding)
      }
    })
  }, cases, NULL)
})

test_that("bands cover the mean rate when the gain varies among trials", {
  withr::local_seed(8)
  truth <- rep(c(20, 80, 20), c(5, 10, 5))
  run <- function(cv, varying = truth) {
    rowMeans(replicate(80, {
      gain <- stats::rgamma(30, 1 / cv^2, 1 / cv^2)
      rates <- outer(gain, varying) + rep(truth - varying, each = 30)
      counts <- matrix(stats::rpois(600, rates * 0.05), 30)
      fit <- bb_psth(psth_recording(counts, 0.05), step = 0.05, threads = 1)
      z <- (fit$rate$rate - truth) / fit$rate$sd
      c(
        covered = mean(abs(z[6:15]) < 1.96), spread = mean(z[6:15]^2),
        cv = fit$groups$gain_cv
      )
    }))
  }
  for (cv in c(0.3, 0.5)) {
    found <- run(cv)
    expect_gte(found[["covered"]], 0.9)
    expect_gt(found[["spread"]], 0.5)
    expect_close(found[["cv"]], cv, 0.03)
  }
  expect_gte(run(0.6, varying = truth - 20)[["covered"]], 0.9)
})

test_that("bands cover a smooth peak, and stay narrow on a sharp step", {
  withr::local_seed(10)
  run <- function(truth) {
    rowMeans(replicate(40, {
      x <- psth_simulate(truth, 200, 0.01)
      rate <- bb_psth(x, step = 0.01, threads = 1)$rate
      plain <- bb_psth(x, step = 0.01, dispersion = 1, threads = 1)$rate
      inside <- (abs(rate$rate - truth) < 1.96 * rate$sd)[11:30]
      c(covered = mean(inside), widened = mean(rate$sd / plain$sd))
    }))
  }
  expect_gte(run(8 + 60 * exp(-(1:40 - 20)^2 / 60))[["covered"]], 0.92)
  expect_lt(run(rep(c(8, 68, 8), c(10, 20, 10)))[["widened"]], 1.15)
})

test_that("a change of trials is no change of rate", {
  withr::local_seed(11)
  n <- 400
  truth <- rep(c(20, 60, 20), c(5, 5, 10))
  ends <- sample(8:20, n, replace = TRUE)
  gain <- (2.4 - ends / 10) * stats::rgamma(n, 10, 10)
  counts <- matrix(stats::rpois(20 * n, outer(gain, truth * 0.05)), n)
  counts[col(counts) > ends] <- 0
  x <- psth_recording(counts, 0.05, trials = list(t_stop = ends * 0.05))
  fit <- bb_psth(x, step = 0.05)
  present <- vapply(1:20, function(step) mean(gain[ends >= step]), 0)
  expect_close(fit$gain$gain, present / mean(gain), 0.08)
  expect_lt(max(abs(fit$rate$rate - truth * mean(gain)) / fit$rate$sd), 4)
  expect_close(mean(fit$rate$rate[11:20]) / 20 / mean(gain), 1, 0.1)
  late <- bb_latency(fit, c(0.6, 1), "inhibitory")
  expect_false(late$responds)
})

test_that("trials that share no time keep their own rates", {
  withr::local_seed(12)
  truth <- rep(c(10, 40), each = 10)
  counts <- matrix(stats::rpois(4000, rep(truth * 0.05, each = 200)), 200)
  start <- rep(c(0, 10), each = 100)
  counts[col(counts) <= start | col(counts) > start + 10] <- 0
  spans <- list(t_start = start * 0.05, t_stop = (start + 10) * 0.05)
  x <- psth_recording(counts, 0.05, trials = spans)
  rate <- bb_psth(x, step = 0.05)$rate
  expect_lt(max(abs(rate$rate - truth) / rate$sd), 4)
})

test_that("with one bin, the sd is the standard error over trials", {
  withr::local_seed(9)
  counts <- matrix(stats::rpois(2e4, stats::rexp(400)), 400)
  x <- psth_recording(counts, 0.02)
  fit <- bb_psth(x, step = 0.02, max_bins = 1)
  error <- stats::sd(rowSums(counts)) / sqrt(400)
  expect_close(fit$rate$sd / error, rep(1, 50), 0.01)
  shared <- bb_psth(x, step = 0.02, max_bins = 1, dispersion = 1)
  expect_close(shared$rate$sd, rep(sqrt(sum(counts)) / 400, 50), 1e-3)
})

test_that("each group is fitted as if it were alone", {
  unit <- "bp1001spk_01A"
  fit <- bb_psth(it_cortex, unit, by = "position", step = 0.02)
  expect_setequal(levels(fit$rate$group), c("upper", "middle", "lower"))
  alone <- bb_psth(subset(it_cortex, position == "lower"), unit, step = 0.02)
  for (table in c("rate", "boundaries", "gain", "bins", "groups")) {
    own <- fit[[table]][fit[[table]]$group == "lower", -1, drop = FALSE]
    expect_equal(own, alone[[table]], ignore_attr = TRUE)
  }
})

test_that("a step in the rate is found, with an honest sd", {
  withr::local_seed(5)
  truth <- rep(c(10, 60), c(30, 20))
  fit <- bb_psth(psth_simulate(truth, 100, 0.004), step = 0.004)
  expect_lt(max(abs(fit$rate$rate - truth) / fit$rate$sd), 4)
  expect_equal(fit$boundaries$time[which.max(fit$boundaries$probability)], 0.12)

  # The prior is centred on the same spikes, and must not count them twice.
  z <- replicate(150, {
    rate <- bb_psth(psth_simulate(rep(5, 20), 20, 0.01), step = 0.01)$rate
    (rate$rate[10] - 5) / rate$sd[10]
  })
  expect_gt(mean(abs(z) < 2), 0.9)
})

test_that("silent and saturated units, and a single step, have a rate", {
  silent <- bb_psth(psth_recording(matrix(0, 50, 100)))
  expect_true(all(silent$rate$rate > 0 & silent$rate$rate < 0.2))
  expect_identical(silent$groups$bins, 1L)
  full <- bb_psth(psth_recording(matrix(1, 50, 100)))
  expect_close(full$rate$rate, rep(1000, 100), 1e-3)
  one <- bb_psth(psth_recording(matrix(c(1, 0, 0))), prior = prior_rate(1, 1))
  expect_equal(one$rate$rate, 400)
  expect_identical(nrow(one$boundaries), 0L)
})

test_that("the limit on bins grows as needed, or says that it binds", {
  x <- psth_recording(matrix(rep(0:1, each = 60), 30, 100))
  expect_gte(bb_psth(x)$groups$bins, 50)
  capped <- bb_psth(x, max_bins = 6)
  expect_identical(nrow(capped$bins), 6L)
  expect_output(print(capped), "may need more bins")
})

test_that("a fit is repeatable, leaves the seed alone and can be saved", {
  withr::local_seed(6)
  seed <- .Random.seed
  fit <- bb_psth(it_cortex, 1, step = 0.01, threads = 1)
  expect_identical(bb_psth(it_cortex, 1, step = 0.01, threads = 2), fit)
  expect_identical(.Random.seed, seed)
  expect_identical(unserialize(serialize(fit, NULL)), fit)
})

test_that("bad arguments are refused", {
  expect_refusal(bb_psth(1:3), "`x`")
  expect_refusal(bb_psth(it_cortex), "`unit`")
  expect_refusal(bb_psth(it_cortex, "nobody"), "no such unit")
  expect_refusal(bb_psth(it_cortex, 1, by = "colour"), "no such label")
  expect_refusal(bb_psth(it_cortex, 1, window = c(0, 2)), "recorded span")
  expect_refusal(bb_psth(it_cortex, 1, step = 0), "`step`")
  expect_refusal(bb_psth(it_cortex, 1, step = 5), "milliseconds")
  expect_refusal(bb_psth(it_cortex, 1, step = 1e-9), "20,000")
  expect_refusal(bb_psth(it_cortex, 1, step = 1e-4, max_bins = 1e4), "max_bins")
  expect_refusal(bb_psth(it_cortex, 1, prior = prior_adaptive()), "prior_rate")
  expect_refusal(bb_psth(it_cortex, 1, max_bins = 0), "`max_bins`")
  expect_refusal(bb_psth(it_cortex, 1, dispersion = 0.5), "`dispersion`")
  expect_refusal(bb_psth(it_cortex, 1, threads = NA), "`threads`")
})
