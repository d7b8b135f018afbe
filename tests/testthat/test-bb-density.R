expect_density <- function(fit, oracle, values) {
  expect_close(fit$bins$log_evidence, oracle$log_evidence, 1e-9)
  expect_close(fit$bins$posterior, oracle$posterior, 1e-9)
  expect_close(fit$predictive$probability, oracle$joint, 1e-9)
  sd <- sqrt(pmax(oracle$square - oracle$joint^2, 0))
  expect_close(fit$predictive$sd, sd, 1e-7)
  expect_close(fit$boundaries$probability, oracle$boundary, 1e-9)
  expect_close(fit$entropy$estimate, oracle$x[1], 1e-9)
  expect_close(fit$entropy$sd, sd_of(oracle$x), 1e-7)
  expected <- expectation(fit, function(x) values)
  expect_close(expected$estimate, oracle$value[1], 1e-9)
  expect_close(expected$sd, sd_of(oracle$value), 1e-7)

  best <- which.max(oracle$probability)
  found <- match(list(c(0, best_binning(fit)$to)), oracle$edges)
  same <- vapply(oracle$edges, identical, NA, oracle$edges[[found]])
  expect_close(max(oracle$probability[same]), oracle$probability[best], 1e-9)
}

test_that("every prior agrees with enumeration", {
  withr::local_seed(1)
  for (trials in c(0, 12, 80, 1000, 1e5)) {
    cells <- sample(4:8, 1)
    counts <- margin.table(random_table(cells, 1, trials), 1)
    values <- rnorm(cells)
    max_bins <- sample(3:8, 1)
    p <- prop.table(runif(3))
    cases <- list(
      list(
        prior_dirichlet(), oracle_dirichlet(counts, 2^(-6:6), max_bins, values)
      ),
      list(prior_fixed(), oracle_fixed(counts, NULL, max_bins, values)),
      list(prior_fixed(p), oracle_fixed(counts, p, max_bins, values))
    )
    on_each_vector_path(function() {
      for (case in cases) {
        fit <- bb_density(counts, case[[1]], max_bins, base = nats)
        expect_density(fit, case[[2]], values)
      }
    })
  }
})

test_that("evidences stay exact where scaled sums underflow", {
  withr::local_seed(2)
  shape <- dnorm(1:150, 40, 12) + dnorm(1:150, 110, 5)
  for (trials in c(100, 1e4, 1e6, 1e9)) {
    counts <- rmultinom(1, trials, shape)[, 1]
    for (theta in c(1 / 64, 64)) {
      expected <- textbook_evidence(counts, theta, 41)
      on_each_vector_path(function() {
        fit <- bb_density(as_count_table(counts), prior_dirichlet(theta), 41)
        expect_close(fit$bins$log_evidence, expected, 1e-12)
        expect_close(sum(fit$predictive$probability), 1, 1e-10)
        mean_bins <- sum(fit$bins$bins * fit$bins$posterior)
        expect_close(sum(fit$boundaries$probability), mean_bins - 1, 1e-10)
      })
    }
  }
})

test_that("the backward pass matches sums over every bin of a long support", {
  withr::local_seed(5)
  shapes <- list(rep(1, 90), dnorm(1:90, 30, 9), rep(c(1, 50, 0), each = 30))
  for (shape in shapes) {
    for (trials in c(20, 3000, 1e7)) {
      counts <- rmultinom(1, trials, shape)[, 1]
      n <- pmax(-outer(c(0, cumsum(counts)), c(0, cumsum(counts)), `-`), 0)
      width <- pmax(-outer(0:90, 0:90, `-`), 0)
      w <- ifelse(width > 0, lfactorial(n) - n * log(width), -Inf)
      bins <- 1:21
      sums <- textbook_sums(w, lgamma(bins) - lgamma(trials + bins))
      mean <- sums$over_bins((n + 1) / pmax(width, 1), 1 / (trials + bins))
      on_each_vector_path(function() {
        fit <- bb_density(as_count_table(counts), prior_dirichlet(1), 21)
        # The oracle's own logs are this far from exact.
        rounding <- 1e-10 + 1e-13 * trials
        expect_close(fit$predictive$probability, mean, rounding)
        expect_close(fit$boundaries$probability, sums$boundaries, rounding)
      })
    }
  }
})

test_that("the backward pass loses nothing with a thousand bins", {
  counts <- replace(numeric(1000), c(300, 750), 1)
  fit_to <- \(own) bb_density(as_count_table(own), prior_dirichlet(1), 1000)
  on_each_vector_path(function() {
    fit <- fit_to(counts)
    mean_bins <- sum(fit$bins$bins * fit$bins$posterior)
    expect_gt(mean_bins, 300)
    expect_close(sum(fit$boundaries$probability), mean_bins - 1, 1e-10)
    # One more trial changes the evidence by its predictive probability.
    for (value in c(2, 300, 1000)) {
      more <- fit_to(replace(counts, value, counts[value] + 1))
      gain <- log_sum(more$bins$log_evidence) - log_sum(fit$bins$log_evidence)
      expect_close(log(fit$predictive$probability[value]), gain, 1e-9)
    }
  })
})

test_that("whole numbers are counted as any others are", {
  x <- c(-3, -3, 0, 2, 2, 2, 1, 0)
  sorted <- bb_density(I(x), support = -3:2)
  expect_identical(bb_density(x, support = -3:2), sorted)
  expect_identical(bb_density(as.integer(x), support = -3:2), sorted)
  expect_identical(bb_density(c(x, 0.5))$counts$response, c(-3, 0, 0.5, 1, 2))
})

test_that("the entropy's sd keeps its digits with very many trials", {
  p <- c(0.5, 0.2, 0.3)
  fit <- bb_density(as_count_table(p * 1e11), base = nats)
  asymptotic <- sqrt((sum(p * log(p)^2) - sum(p * log(p))^2) / 1e11)
  expect_close(fit$entropy$sd / asymptotic, 1, 1e-3)
  expect_close(fit$predictive$sd / sqrt(p * (1 - p) / 1e11), rep(1, 3), 1e-3)
})

test_that("expected boundaries and the best binning honour a number of bins", {
  withr::local_seed(3)
  counts <- margin.table(random_table(8, 1, 60), 1)
  oracle <- oracle_dirichlet(counts, c(0.5, 2), 8)
  fit <- bb_density(counts, prior_dirichlet(c(0.5, 2)))
  for (bins in c(2, 4, 8)) {
    own <- lengths(oracle$edges) == bins + 1
    weight <- prop.table(oracle$probability[own])
    inner <- do.call(rbind, oracle$edges[own])[, 2:bins, drop = FALSE]
    mean <- colSums(weight * inner)
    found <- expected_boundaries(fit, bins)
    expect_close(found$after, mean, 1e-9)
    expect_close(found$sd^2, colSums(weight * inner^2) - mean^2, 1e-9)

    best <- best_binning(fit, bins)
    expect_identical(best$to, c(inner[which.max(weight), ], 8))
    theta <- oracle$parameter[own][which.max(weight)]
    n <- rowsum(as.vector(counts), bin_of_cell(c(0, best$to)))
    expect_close(best$probability, prop.table(n + theta), 1e-12)
  }
  expect_identical(nrow(expected_boundaries(fit, 1)), 0L)
  expect_identical(nrow(expected_boundaries(fit)), modal_bins(fit) - 1L)
  expect_refusal(best_binning(fit, 9), "`bins`.*from 1 to 8")
})

test_that("the limit on bins grows when the posterior crowds it", {
  fit <- bb_density(rep(1:90, rep(c(5, 200), 45)), prior_dirichlet(1))
  expect_identical(modal_bins(fit), 90L)
})

test_that("a flat posterior runs to as many bins as there are values", {
  withr::local_seed(4)
  x <- sample(100, 10)
  fit <- bb_density(x, support = 1:100)
  whole <- bb_density(x, max_bins = 100, support = 1:100)
  fields <- c("bins", "entropy", "predictive")
  expect_identical(fit[fields], whole[fields])
  expect_no_match(capture_output(print(fit)), "cut")
  wide <- bb_density(x * 7, prior_dirichlet(1), support = 1:700)
  expect_identical(nrow(wide$bins), 700L)
})

test_that("a prior that is cut short says so, and queries keep to it", {
  x <- c(1, 700, 1300, 2100, 3000)
  fit <- bb_density(x, prior_dirichlet(1))
  expect_output(print(fit), "cut at [0-9]+ of the 3,000 possible bins")
  # As an earlier version would have saved it.
  short <- bb_density(c(3, 20, 90), max_bins = 32)
  short["max_bins"] <- list(NULL)
  expect_close(
    expectation(short, function(x) x == 20)$sd,
    short$predictive$sd[short$predictive$x == 20], 1e-9
  )
})

test_that("one value is a distribution too", {
  fit <- bb_density(c(4, 4, 4))
  expect_close(fit$predictive$probability, 1, 1e-12)
  expect_close(unlist(fit$entropy[-1]), c(0, 0), 1e-7)
  expect_identical(nrow(fit$boundaries), 0L)
  expect_identical(best_binning(fit)$n, 3)
  expect_contains_text(plot(fit), "Number of bins")
})

test_that("a density prints, tabulates and plots", {
  fit <- bb_density(rep(1:6, c(40, 40, 40, 2, 2, 2)))
  expect_snapshot(summary(fit))
  expect_snapshot(bb_density(c(3, 20, 90), max_bins = 10))
  expect_identical(tidy(fit), fit$predictive)
  expect_identical(predict(fit), fit$predictive$probability)
  expect_identical(glance(fit)$bins, 2L)
  expect_contains_text(plot(fit), c("Probability", "Probability of a boundary"))
})

test_that("bad input to a density is refused", {
  fit <- bb_density(1:5)
  expect_refusal(bb_density(1:5, prior_adaptive()), "not prior_adaptive")
  expect_refusal(bb_density(1:2, prior_fixed(rep(1 / 3, 3))), "allow only 2")
  expect_refusal(bb_density(table(1:2, 1:2)), "`x` must be a vector")
  expect_refusal(bb_density(c(1, NA)), "missing")
  expect_refusal(bb_density(c(1, 2e4), max_bins = 500), "8,000,000")
  expect_refusal(expectation(fit, mean), "one number for each of the 5")
  expect_refusal(expectation(fit, function(x) 1 / (x - 2)), "not finite at 2")
  expect_refusal(expectation(fit, function(x) stop("{no}")), "\\{no\\}")
  expect_refusal(expectation(1, identity), "a fit from bb_density")
})
