test_that("the greatest gains match the reference by all three methods", {
  set.seed(1)
  for (case in im_reference_cases("linear")) {
    for (shape in c("iso", "full")) {
      for (method in c("auto", "lbfgs", "alternate")) {
        fit <- im_kernel(
          case$X, 2, "gaussian",
          bandwidth = 2, noise_sd = case$s[1], decoder = im_shapes[[shape]],
          method = method, base = exp(1), tol = 1e-10
        )
        expect_close(
          fit$gain, case[[paste0("max_kernel_", shape)]],
          if (method == "auto") 1e-10 else 1e-7
        )
      }
    }
  }
})

test_that("reconstructing the features is kernlab's kernel PCA", {
  skip_if_not_installed("kernlab")
  set.seed(2)
  x <- im_cloud(50, 3)
  new <- im_cloud(5, 3)
  peer <- kernlab::kpca(x, kpar = list(sigma = 1 / 8), features = 3)
  expected <- abs(kernlab::predict(peer, rbind(x, new))) / sqrt(50)
  fit <- im_kernel(x, 3, "gaussian", "features", bandwidth = 2, noise_sd = 1e-8)
  expect_close(abs(predict(fit, rbind(x, new))), expected, 1e-8)
  fit <- im_kernel(x, 3, kernlab::rbfdot(1 / 8), "features")
  expect_close(abs(predict(fit, rbind(x, new))), expected, 1e-8)
})

test_that("reconstructing the input without noise is linear PCA", {
  set.seed(3)
  x <- im_cloud(30, 3)
  fit <- im_kernel(x, 2, bandwidth = 1, noise_sd = 1e-8)
  expect_close(
    im_projector(predict(fit)), im_projector(prcomp(x)$x[, 1:2]), 1e-6
  )
  linear <- im_kernel(x, 2, "linear", noise_sd = 1)
  expect_close(linear$gain, im_linear(x, 2, 1)$gain, 1e-10)
})

test_that("outputs beyond the input's dimension are orthonormal and harmless", {
  set.seed(4)
  x <- im_cloud(30, 2)
  fit <- im_kernel(x, 4, "gaussian")
  expect_close(tcrossprod(fit$W), diag(4), 1e-10)
  expect_close(fit$gain, im_kernel(x, 2, "gaussian")$gain, 1e-9)
  expect_refusal(im_kernel(x, 3, "linear"), "only 2 features")
})

test_that("the chosen kernel has the best held-out energy", {
  set.seed(5)
  x <- im_cloud(30, 2)
  set.seed(6)
  fit <- im_kernel(
    x, 1, list("gaussian", dot = function(a, b) sum(a * b)),
    bandwidth = c(0.05, 3), noise_sd = 0.02, folds = 3
  )
  set.seed(6)
  fold <- sample(rep_len(1:3, 30))
  energies <- vapply(1:3, function(i) {
    part <- im_kernel(x[fold != i, ], 1, bandwidth = 0.05, noise_sd = 0.02)
    im_evaluate(part, x[fold == i, ])$energy
  }, 0)
  table <- fit$selection
  expect_equal(table$kernel, c("gaussian", "gaussian", "dot"))
  expect_close(table$held_out[1], mean(energies), 1e-9)
  expect_equal(which(table$chosen), which.max(table$held_out))
  expect_false(table$chosen[1]) # the narrow kernel memorises
  expect_equal(fit$kernel, table$kernel[table$chosen])
  expect_output(print(summary(fit)), "Kernels compared \\(bits\\)")
})

test_that("the training bound is the information, and has its gradient", {
  set.seed(7)
  x <- im_shift(im_cloud(21, 3))
  problem <- list(
    objective = "information", input = x, constraint = "power", noise_sd = 0.6
  )
  core <- im_probe(c(problem, batch_size = 99), matrix(rnorm(3)))
  information <- oracle_im_scalar_information(x %*% core$weights, 0.6)
  expect_close(core$value, information, 1e-4)
  for (k in 1:2) {
    expect_im_gradient(c(problem, batch_size = 8), matrix(rnorm(3 * k), 3))
  }
})

test_that("training on the bound beats a linear code at equal power", {
  set.seed(8)
  skewed <- function(n) matrix(exp(rnorm(2 * n)), n)
  x <- skewed(200)
  new <- skewed(500)
  train <- function(kernel, ...) {
    im_kernel(x, 1, kernel, objective = "bound", restarts = 2, ...)
  }
  fit <- train(c("gaussian", "linear"), folds = 2)
  expect_equal(fit$kernel, "gaussian")
  expect_close(sum(tidy(fit)$signal_variance), 1, 1e-8)
  expect_lt(abs(max(fit$trace) - fit$bound), 4 * fit$bound_se)
  held_out <- function(fit) im_information(fit, new, power = 1)$information
  expect_gt(held_out(fit), held_out(train("linear")) + 0.2)
  expect_equal(train("gaussian", init = fit, maxit = 0)$bound, fit$bound)
  expect_close(train("gaussian", init = fit)$trace[1], max(fit$trace), 0.05)
})

test_that("settings that cannot work together are refused", {
  x <- iris[1:8, 1:4]
  refused <- function(cause, ...) expect_refusal(im_kernel(x, 1, ...), cause)
  refused("different target", target = "features", bandwidth = 1:2)
  refused("need 10 points", bandwidth = 1:2)
  refused("single kernel", bandwidth = 1:2, init = list(W = 1))
  refused("no decoder", objective = "bound", method = "alternate")
  refused("`budget` applies only", budget = 1)
  expect_refusal(im_kernel(1:3e5, 1), "Lower `max_rank`")
})

im_shaped_points <- list(
  rings = function(group, turn) group * cbind(cospi(2 * turn), sinpi(2 * turn)),
  spirals = function(group, turn) {
    angle <- 3 * pi * sqrt(0.1 + 0.9 * turn)
    (-1)^group * angle / 4 * cbind(cos(angle), sin(angle))
  }
)

test_that("the default tells rings and spirals apart, on new points too", {
  set.seed(9)
  group <- rep(1:2, 200)
  for (shape in im_shaped_points) {
    draw <- function() shape(group, runif(400)) + rnorm(800, sd = 0.05)
    x <- draw()
    separation <- function(fit) {
      1 - var(residuals(lm(group ~ predict(fit, draw())))) / var(group)
    }
    expect_lt(separation(im_linear(x, 2)), 0.2)
    strays <- rbind(c(20, 0), c(20.1, 0), c(0, -9))
    for (data in list(x, rbind(x, x, strays))) {
      expect_gt(separation(im_kernel(data, 2)), 0.9)
    }
  }
})

test_that("the default unrolls a spiral, in any units", {
  set.seed(10)
  turn <- runif(500)
  x <- im_shaped_points$spirals(1, turn) + rnorm(1000, sd = 0.1)
  fit <- im_kernel(x, 2)
  expect_gt(abs(cor(predict(fit)[, 1], turn, method = "spearman")), 0.99)
  expect_close(tidy(fit)$signal_variance, c(1, 1), 1e-8)
  expect_close(predict(im_kernel(1e6 * x + 5, 2)), predict(fit), 1e-5)
  expect_true(all(is.finite(predict(fit, c(1e9, 0)))))
  again <- im_kernel(x, 2, init = fit, maxit = 0)
  expect_close(predict(again), predict(fit), 1e-12)
  expect_equal(im_kernel(x[1:30, ], 2, bandwidth = 1)$kernel, "gaussian")
})

test_that("a spiral's output rises steadily, over the gaps of any sample", {
  for (seed in 1:10) {
    set.seed(seed)
    turn <- 3 * pi * sqrt(runif(300, 0.05, 1))
    x <- cbind(cos(turn), sin(turn)) * turn / 6 + rnorm(600, sd = 0.05)
    fit <- im_kernel(x, 1)
    expect_gt(abs(cor(predict(fit), turn)), 0.95)
    expect_lt(max(diff(sort(predict(fit)))) / diff(range(predict(fit))), 0.2)
    expect_gt(fit$information, im_linear(x, 1)$information)
  }
})

test_that("the number of landmarks has no cliff", {
  set.seed(11)
  landmarks <- function(n) {
    nrow(im_kernel(rnorm(n), 1, "linear", batch_size = 2)$features$landmarks)
  }
  expect_equal(c(landmarks(1000), landmarks(1010)), c(1000, 995))
})
