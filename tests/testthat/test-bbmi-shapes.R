checked <- as_count_table(cbind(
  c(5, 3, 2, 1, 1, 0, 0), c(1, 2, 4, 3, 1, 1, 0), c(0, 1, 0, 2, 3, 1, 2)
))

# The prior of a doubling of tau.
tau_prior <- function(tau) {
  tau * dcauchy(tau, scale = 2) / sum(2^(-3:10) * dcauchy(2^(-3:10), scale = 2))
}

test_that("the shapes give their independently computed values", {
  expect_close(
    steps_at(checked, 3)[c("log_bf", "of_model", "on_sample", "left_out")],
    c(1.7290, 0.1683, 0.1391, 0.0804), 5e-5
  )
  smooth <- smooth_at(sample_of(checked), 1)[c(1, 2, 5), ]
  expect_identical(smooth$shape, c("normal", "right_skewed", "flexible"))
  expect_close(smooth$log_bf, c(4.9962, 4.5409, 2.6303), 5e-5)
  expect_close(smooth$information, c(0.2096, 0.1884, 0.2807), 5e-5)
  expect_close(smooth$bound, c(0.1885, 0.1704, 0.0973), 5e-5)
  freedom <- sapply(smooth$shape, function(shape) {
    oracle_smooth(checked, shape, 1)$freedom
  })
  expect_close(freedom, c(1.6785, 1.6005, 5.0892), 5e-5)
})

test_that("the steps agree with enumeration, for trials of any worth", {
  withr::local_seed(1)
  sparse <- matrix(0, 5, 6)
  sparse[cbind(c(1, 2, 3, 3, 4, 5), 1:6)] <- c(900, 40, 3000, 70, 5, 20000)
  tables <- c(
    lapply(c(3, 10, 40, 300, 3000, 1e5), function(trials) {
      random_table(sample(3:7, 1), sample(2:5, 1), trials)
    }),
    list(random_table(5, 11, 30), random_table(4, 90, 900), sparse)
  )
  for (counts in tables) {
    for (worth in c(1, 0.37)) {
      beta <- 2^runif(1, -4, 7)
      oracle <- oracle_steps(counts, beta, worth = worth)
      oracle$hits <- sum(prop.table(counts)[rowSums(counts) > 0, ] *
        oracle$decoder)
      on_each_vector_path(function() {
        found <- steps_at(counts, beta, worth)
        # Small tables are summed by both routes.
        expect_length(found, if (sum(counts) <= 1024) 12 else 6)
        names(found) <- sub("small_", "", names(found))
        expect_close(found, unlist(oracle[names(found)]), 1e-9)
        variances <- found[names(found) == "variance"]
        expect_close(variances / oracle$variance, variances^0, 1e-6)
      })
    }
  }
})

test_that("the sums for small tables agree with the engine, or give way", {
  withr::local_seed(11)
  for (cells in c(2, 9, 31, 64, 100)) {
    counts <- random_table(cells, sample(2:8, 1), 300)
    beta <- 2^runif(1, 0, 7)
    on_each_vector_path(function() {
      found <- steps_at(counts, beta)
      small <- startsWith(names(found), "small_")
      engine <- found[sub("small_", "", names(found)[small])]
      expect_length(engine, 6)
      expect_close(found[small], engine, 1e-9)
    })
  }
  # A Bayes factor of e^1300 is beyond the range of doubles.
  expect_length(steps_at(as_count_table(diag(250, 4)), 1), 6)
})

test_that("the table of bins agrees with enumeration", {
  withr::local_seed(2)
  for (trials in c(10, 300, 1e5)) {
    counts <- random_table(6, 3, trials)
    oracle <- oracle_steps(counts, 192 / 2^(0:11), 4)
    expect_close(
      bbmi(counts, max_bins = 4)$bins$log_evidence, oracle$log_evidence, 1e-9
    )
  }
})

test_that("both smooth solvers agree with a dense, literal one", {
  withr::local_seed(3)
  # Few stimuli take the dense solver, and many the one that goes by label.
  for (size in list(c(20, 2, 90), c(9, 3, 40), c(5, 8, 300), c(3, 12, 60))) {
    counts <- random_table(size[1], size[2], size[3])
    counts <- as_count_table(counts[rowSums(counts) > 0, ])
    tau <- 2^runif(1, -2, 1)
    oracle <- sapply(smooth_shapes, function(shape) {
      unlist(oracle_smooth(counts, shape, tau)[1:4])
    })
    on_each_vector_path(function() {
      found <- t(smooth_at(sample_of(counts), tau)[-1])
      expect_close(found, oracle, 1e-5)
      expect_close(found[3, ] / oracle[3, ], rep(1, 6), 1e-4)
      # One search, which for small problems is by another solver.
      once <- t(smooth_at(sample_of(counts), tau, repeats = 0)[-1])
      small <- size[2] * (1 + pmin(c(1, 1, 1, 4, 4, 1), size[1] - 1)) <= 42
      expect_close(once[, small], oracle[, small], 1e-3)
    })
  }
})

test_that("both solvers agree on strata that share their slopes", {
  withr::local_seed(12)
  for (stimuli in c(2, 3, 6)) {
    condition <- factor(sample(5, 200, TRUE, prob = c(1, 3, 9, 9, 9)))
    stimulus <- sample(stimuli, 200, TRUE)
    # The strata differ in which stimuli they have.
    stimulus[condition == 3 & stimulus == 1] <- stimuli
    count <- rpois(200, stimulus + as.integer(condition))
    sample <- sample_of(count ~ factor(stimulus) | condition)
    tau <- 2^runif(1, -2, 1)
    on_each_vector_path(function() {
      general <- smooth_at(sample, tau)
      small <- smooth_at(sample, tau, repeats = 0)
      shared <- duplicated(general$shape)
      expect_identical(general$shape[shared], smooth_shapes[1:5])
      expect_close(unlist(small[shared, -1]), unlist(general[shared, -1]), 1e-4)
      ratio <- small$variance / general$variance
      expect_close(ratio[shared], rep(1, 5), 1e-3)
    })
  }
})

test_that("a measured stimulus agrees with the literal solver too", {
  withr::local_seed(4)
  position <- sample(6, 120, TRUE)
  count <- pmin(rpois(120, 1 + position / 2), 5)
  counts <- unclass(table(position, count))
  trials <- rowSums(counts)
  trend <- mean_over_ranks(qnorm, trials)
  cosines <- sapply(1:2, function(order) {
    mean_over_ranks(function(u) sqrt(2) * cos(pi * order * u), trials)
  })
  spectrum <- prop.table(exp(-c(0.5, 1, 2)^2 / 2))
  waves <- list(cbind(trend), cbind(trend, cosines) %*% diag(sqrt(spectrum)))
  found <- smooth_at(sample_of(count ~ continuous(position)), 0.7)
  for (shape in smooth_shapes) {
    for (width in 1:2) {
      oracle <- oracle_smooth(counts, shape, 0.7, waves[[width]], TRUE)
      expect_close(
        unlist(found[found$shape == shape, ][width, -1]), unlist(oracle[1:4]),
        1e-5
      )
    }
  }
})

test_that("the fit is the average of its shapes, by their evidence", {
  withr::local_seed(5)
  tuned <- tuned_trials(5, 12, 0.8)
  for (counts in list(checked[2:6, ], table(pmin(tuned[[1]], 4), tuned[[2]]))) {
    betas <- 64 * ncol(counts) / 2^(0:floor(log2(1024 * ncol(counts))))
    steps <- sapply(betas, function(beta) {
      own <- oracle_steps(counts, beta)
      means <- c(own$of_model, own$on_sample)
      c(
        exp(own$log_bf) / length(betas), mean(means),
        mean(means^2) + own$variance, own$left_out, own$decoder
      )
    })
    taus <- 2^(-3:10)
    smooth <- lapply(smooth_shapes, function(shape) {
      sapply(taus[taus < 40], function(tau) {
        own <- oracle_smooth(counts, shape, tau)
        c(
          exp(own$log_bf) * tau_prior(tau), own$information,
          own$information^2 + own$variance, own$bound, own$decoder
        )
      })
    })
    evidence <- sapply(c(list(steps), smooth), function(one) sum(one[1, ]))
    nodes <- do.call(cbind, c(list(steps), smooth))
    given <- c(nodes[-1, ] %*% prop.table(nodes[1, ]))
    dependent <- plogis(log(mean(evidence)))

    fit <- bbmi(as_count_table(counts), base = nats)
    expect_identical(fit$shapes$shape, c("independent", "steps", smooth_shapes))
    expect_close(fit$shapes$log_evidence, c(0, log(evidence)), 0.05)
    expect_close(fit$shapes$posterior, prop.table(c(7, evidence)), 0.01)
    expect_close(fit$log_bf, log(mean(evidence)), 0.02)
    expect_close(fit$estimate, dependent * given[1], 0.002)
    expect_close(fit$sd, sd_of(dependent * given[1:2]), 0.002)
    expect_close(fit$bound, max(dependent * given[3], 0), 0.002)
    design <- rep(prop.table(colSums(counts)), each = nrow(counts))
    expect_close(
      predict(fit), dependent * given[-(1:3)] + (1 - dependent) * design, 0.003
    )
  }
})

test_that("a narrow posterior of the scale is still integrated", {
  withr::local_seed(6)
  y <- rep(1:150, 8)
  counts <- table(pmin(rpois(1200, seq(1, 4, length.out = 150)[y]), 5), y)
  taus <- 2^seq(-2, 0.5, by = 0.05)
  log_bfs <- sapply(taus, function(tau) {
    smooth_at(sample_of(counts), tau)$log_bf[1]
  })
  expected <- log_sum(log_bfs + log(0.05 * tau_prior(taus)))
  expect_close(bbmi(counts)$shapes$log_evidence[3] - expected, 0, 0.01)
})

test_that("a sharp code takes the steps, and a graded one a smooth shape", {
  withr::local_seed(7)
  y <- sample(rep(1:4, 100))
  posterior <- function(x) bbmi(x, y)$shapes$posterior[2]
  expect_gt(posterior(y %% 4 + 4 * sample(3, 400, TRUE) + runif(400)), 0.99)
  expect_lt(posterior(rnorm(400, y)), 0.01)
})

test_that("95% intervals cover at their rate", {
  withr::local_seed(8)
  held <- sapply(1:300, function(case) {
    rate <- rgamma(sample(2:10, 1), 3) * exp(runif(1, -1, 2))
    y <- sample(rep(seq_along(rate), sample(c(8, 20, 50), 1)))
    fit <- function() bbmi(rpois(length(y), rate[y]), y, threads = 1)
    repeat_fits(1, poisson_bits(rate), fit)["held", ]
  })
  expect_gt(mean(held), 0.95 - 2 * sqrt(0.95 * 0.05 / 300))
  expect_lt(mean(held), 0.995)
})

test_that("the left-out bound keeps sharp classes of many stimuli covered", {
  withr::local_seed(9)
  p <- outer(0:23 %/% 6, 0:3, "==") * 0.85 / 6 + 0.15 / 24
  truth <- sum(p * log2(p / rowMeans(p))) / 4
  y <- sample(rep(1:100, 4))
  fit <- function() {
    bbmi(sapply(y %% 4 + 1, function(k) sample(24, 1, prob = p[, k])), y)
  }
  expect_gt(mean(repeat_fits(20, truth, fit)["held", ]), 0.8)
  one <- fit()
  expect_identical(one$conf_int[1], one$bound)
  expect_output(print(one), "decoder shows on trials left out")
})
