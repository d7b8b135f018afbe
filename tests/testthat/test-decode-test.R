# The linear statistic of src/measures/decoder_test.h, from pairs of trials.
literal_statistics <- function(x, tested, plan, moves, permutations) {
  n <- nrow(x)
  sds <- sqrt(colMeans(scale(x, scale = FALSE)^2))
  z <- scale(x, scale = sds)
  tested <- scale(tested, scale = sds)
  donors <- draw_shuffles(moves$shuffles, permutations + 17)
  pairs <- apply(donors, 2, simplify = FALSE, function(own) {
    y <- as.integer(plan$y)[own]
    outer(y, y, "==") * outer(plan$fold[own], plan$fold[own], "!=") /
      tabulate(y)[y]
  })
  used <- seq_len(permutations + 1)
  log_bf <- function(sds, freedom, effect) {
    rise <- effect * sqrt(2 / freedom)
    chi <- freedom + sds * sqrt(2 * freedom)
    chi / 2 * rise / (1 + rise) - freedom / 2 * log1p(rise)
  }
  contrasts <- nlevels(plan$y) - 1
  many <- vapply(c(1, 0.5, 0.02), function(by) {
    within <- outer(plan$session, plan$session, "==")
    divided <- z %*% solve((1 - by) * within * cor(x) + by * diag(ncol(x)))
    products <- tcrossprod(divided, tested)
    sums <- vapply(pairs[used], \(own) sum(own * products), 0)
    form <- tcrossprod(divided, z) * (1 - diag(n))
    third <- sum(diag(form %*% form %*% form))
    freedom <- if (third > 0) sum(form^2)^3 / third^2 else Inf
    sums <- sums - mean(sums)
    freedom <- contrasts * min(max(freedom, 1), ncol(x))
    exp(log_bf(sums / sqrt(mean(sums^2)), freedom, 3))
  }, used + 0)
  each <- vapply(pairs, \(own) colSums(z * own %*% tested), sds)
  each <- (each - rowMeans(each[, -used])) /
    sqrt(mean(apply(each[, -used], 1, var)))
  one <- colMeans(exp(log_bf(each[, used], contrasts, 3 + log(ncol(x)))))
  log(rowSums(many) + one)
}

test_that("the statistic is that of a literal sum over pairs of trials", {
  withr::local_seed(1)
  # Fewer units than trials, in three sessions; and more.
  for (size in list(c(45, 9, 3), c(24, 60, 1))) {
    y <- factor(sample(rep_len(c(1:3, 3), size[1])))
    draw <- \() matrix(rnorm(prod(size[1:2])), size[1]) + rnorm(size[1])
    tests <- list(draw() + as.integer(y) / 3, draw())
    all <- rep(TRUE, size[1])
    plan <- list(
      y = y, fold = rep_len(1:4, size[1]), inner = 1L * all, stratum = 1L * all,
      session = rep_len(seq_len(size[3]), size[2]), train = all, test = all,
      group = seq_along(y), runs = FALSE, glides = FALSE, decoder = "linear",
      root_offset = NaN
    )
    moves <- plan_relabellings(plan)[[1]]
    expected <- vapply(tests, function(tested) {
      literal_statistics(tests[[1]], tested, plan, moves, 70)
    }, numeric(71))
    on_each_vector_path(function() {
      found <- run_core(function(control) {
        shuffled_statistics(tests[[1]], plan, tests, moves, 70, control)
      }, "", 2)
      expect_close(found, expected, 1e-8)
    })
  }
})

test_that("a condition is held fixed, and may reverse the code", {
  withr::local_seed(2)
  z <- sample(rep(1:2, 60))
  p <- function(y, means) {
    x <- recording_of_units(matrix(rpois(480, means), 120), stimulus = y, z)
    mi_decode_scan(
      x,
      width = 0.1, folds = 3, permutations = 39, condition = "z",
      decoder = "linear"
    )$p_value
  }
  expect_level(replicate(30, p(ifelse(runif(120) < 0.8, z, 3 - z), 4 * z)) <=
    0.05)
  y <- sample(rep(1:2, 60))
  expect_equal(p(y, 4 + 2 * (y == z)), 1 / 40)
})

test_that("a decoder that misleads in another window is not significant", {
  withr::local_seed(3)
  y <- rep(1:2, 40)
  # The second window ranks the stimuli alike, at a far higher rate.
  counts <- matrix(rpois(160, outer(c(2, 9)[y], c(1, 8))), 80)
  scan <- mi_decode_scan(
    recording_of_counts(counts, stimulus = y),
    width = 0.1, generalise = TRUE, permutations = 19
  )
  expect_identical(scan$p_value, c(0.05, 1, 1, 0.05))
})

test_that("silent units have a p-value of 1", {
  x <- recording_of_counts(cbind(0, rep(1:3, 10)), stimulus = rep(1:2, 15))
  scan <- mi_decode_scan(x, width = 0.1, permutations = 19)
  expect_identical(scan$p_value[1], 1)
})

test_that("drift does not pass for a code when a condition cuts up the runs", {
  withr::local_seed(4)
  slow <- \() slow_path(240, 0.95) / 3
  p <- function(tuning) {
    y <- rep(sample(rep(1:3, 8)), each = 10)
    counts <- replicate(6, rpois(240, 4 * exp(0.7 * slow() + tuning * y)))
    z <- slow()
    mi_decode_scan(
      recording_of_units(counts, stimulus = y, z),
      width = 0.1, folds = 3, permutations = 19, condition = continuous(z),
      decoder = "linear"
    )$p_value
  }
  expect_level(replicate(50, p(0)) <= 0.05)
  expect_equal(p(0.7), 0.05)
})

test_that("a wandering stimulus keeps its path when it is relabelled", {
  withr::local_seed(5)
  path <- slow_path(600, 0.95)
  roles <- list(stimulus = rlang::quo(continuous(path)))
  x <- matrix(rpois(1200, 3), 600)
  plan <- decoding_data(x, roles, NULL, FALSE, FALSE, decoding_settings())$plan
  expect_gte(max(plan$fold), 3)
  ways <- plan_relabellings(plan)
  expect_length(ways, 1)
  donors <- draw_shuffles(ways[[1]]$shuffles, 20, 1)
  expect_identical(max(colSums(diff(donors) != 1)), 1)
})
