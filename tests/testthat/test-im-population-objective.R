test_that("a column that never varies changes nothing", {
  set.seed(1)
  x <- matrix(rlnorm(900), ncol = 3)
  fits <- list(
    function(x) im_population(x, 4), function(x) im_linear(x, 2),
    function(x) im_population(x, 3, tuning = "bell")
  )
  for (fit in fits) {
    found <- lapply(list(x, cbind(x, 0)), \(x) withr::with_seed(2, fit(x)))
    expect_close(found[[2]]$information, found[[1]]$information, 1e-6)
  }
})

test_that("the default fit does not depend on the inputs' unit", {
  set.seed(1)
  x <- matrix(rlnorm(300), ncol = 3)
  fits <- lapply(c(1, 255), function(unit) {
    withr::with_seed(2, im_population(unit * x, 3))
  })
  expect_close(fits[[2]]$selection$held_out, fits[[1]]$selection$held_out, 1e-3)
  expect_close(fits[[2]]$information, fits[[1]]$information, 1e-3)
})

test_that("auto takes the objective that carries more on new points", {
  set.seed(2)
  skewed <- function() matrix(rlnorm(2400), ncol = 6)
  x <- skewed()
  fit <- im_population(x, 5)
  rival <- im_population(x, 5, objective = "energy")
  new <- skewed()
  expect_gt(
    im_information(fit, new)$information,
    im_information(rival, new)$information + 0.5
  )
  expect_output(print(fit), "Objective: information \\(held out, ")
  expect_null(rival$selection)

  # Many units on images learn to tell only their own points apart.
  digits <- digits14$pixels[seq(1, 5000, by = 10), ]
  fit <- im_population(digits, 24, restarts = 1)
  expect_equal(fit$traced, "energy")
  expect_gt(-diff(fit$selection$held_out), 0)
})

test_that("a far point does not decide the trial, wherever it lies", {
  set.seed(4)
  x <- rlnorm(200)
  for (row in 1:6) {
    fit <- im_population(replace(x, row, 60), 3, "poisson")
    expect_equal(fit$traced, "information")
    expect_gt(max(fit$selection$held_out), 1)
  }
})

test_that("what only the energy has needs no trial", {
  set.seed(3)
  fit <- function(...) im_population(im_cloud(20, 2), 2, restarts = 1, ...)
  expect_equal(fit(method = "alternate")$traced, "energy")
  expect_equal(fit(decoder = "full")$traced, "energy")
  expect_refusal(
    fit(objective = "information", method = "alternate"), "no decoder"
  )
  expect_refusal(fit(link = "exp"), "only to Poisson")
  expect_gt(im_population(c(0, 0, 1), 1)$information, 0.9)
})
