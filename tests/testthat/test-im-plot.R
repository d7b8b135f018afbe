test_that("plots label their axes", {
  set.seed(1)
  shows <- function(labels, ...) {
    expect_equal(setdiff(labels, plotted_text(plot(...))), character())
  }
  fit <- im_linear(iris[1:4], 2, method = "lbfgs")
  shows(c("Output 1", "Output 2", "Mine"), fit, col = iris[[5]], main = "Mine")
  shows(c("Iteration", "Energy (bits)"), fit, "trace")
  shows(c("Weight", "y2", "Sepal.Length"), fit, "filters")
  shows(c("Source value", "Reconstructed value"), fit, "reconstructions")
  shows(c("x1", "x2"), im_linear(im_step_data(50), 1))
  shows(c("Output 1", "Points"), im_linear(iris[1:4], 1))
  kernel_pca <- im_kernel(iris[1:4], 1, target = "features")
  shows("Decoder weight", kernel_pca, "filters")
  shows("Objective (bits)", im_ica(im_cloud()^3), "trace")

  digits <- im_population(im_ones_and_eights(), 9, shape = c(14, 14))
  shows("y9", digits, "filters")
  shows(
    c("Source", "Responses", "Decoded", "row 3", "unit 1"),
    digits, "reconstructions",
    n_samples = 50, points = 1:3
  )
})

test_that("plots refuse what they would ignore", {
  withr::local_pdf(NULL)
  fit <- im_linear(iris[1:4], 2)
  expect_refusal(plot(fit, "filter"), "`which` must be")
  expect_refusal(plot(fit, type = "trace"), "Unknown argument: `type`")
  expect_refusal(plot(fit, "trace", n_samples = 3), "applies only")
  expect_refusal(plot(fit, samples = 3), "samples")
  images <- function(...) plot(fit, "reconstructions", shape = c(2, 2), ...)
  expect_refusal(images(points = 151), "1 to 150")
  expect_refusal(images(points = 1:37), "1 to 36")
})
