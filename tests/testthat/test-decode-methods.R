fit <- withr::with_seed(1, mi_decode(it_cortex, "stimulus", c(0.1, 0.35), 3))

test_that("the tables agree with the fit", {
  expect_equal(mean(tidy(fit)$information), fit$estimate)
  expect_equal(mean(tidy(fit)$accuracy), glance(fit)$accuracy)
  expect_equal(c(confint(fit)), fit$conf_int)
  expect_lt(confint(fit, level = 0.99)[1], fit$conf_int[1])
  expect_output(print(summary(fit)), "4 units.*2.807 bits; 420 trials.*kiwi")
  expect_equal(glance(fit)$ceiling, log2(7))
  text <- plotted_text(plot(fit))
  expect_true(
    all(c("Information (bits)", "Stimulus decoded", "kiwi") %in% text)
  )
})

test_that("new responses are decoded by unit name", {
  counts <- matrix(it_counts$count, 420, dimnames = list(NULL, fit$units))
  probabilities <- predict(fit, it_cortex[4:1])
  expect_equal(predict(fit, counts[, 4:1]), probabilities)
  expect_close(rowSums(probabilities), rep(1, 420), 1e-12)
  expect_gt(mean(predict(fit, counts, "stimulus") == fit$trials$stimulus), 0.2)
  expect_identical(predict(fit, type = "stimulus"), fit$trials$decoded)
  expect_true(is.na(predict(fit, rbind(c(1, NA, 1, 1)), "stimulus")))
  expect_refusal(predict(fit, counts[, -1]), "a column for each")
  expect_refusal(predict(fit, -counts), "negative")
  fit$window <- NULL
  expect_refusal(predict(fit, it_cortex), "Pass a matrix")
})

test_that("a fit saved by 0.1.0 predicts with its own decoder", {
  saved <- readRDS(test_path("fixtures", "release-0.1.0.rds"))$mi_decode$object
  counts <- seq_len(saved$n_units)
  odds <- with(saved$decoder, {
    prior * exp(gain * ((sqrt(counts) - centre) %*% weights + offset))
  })
  lapse <- saved$decoder$lapse
  expected <- (1 - lapse) * odds / sum(odds) + lapse * saved$decoder$prior
  expect_close(predict(saved, t(counts)), expected, 1e-12)
})

test_that("new trials are decoded given their condition", {
  withr::local_seed(1)
  z <- sample(rep(c("a", "b"), 200))
  y <- sample(rep(1:2, 200))
  old <- 1:300
  noise <- matrix(rnorm(1200), 400)
  speed <- rnorm(400)
  cases <- list(
    list(noise + 3 * (y == 1 + (z == "b")), z),
    list(noise + 3 * y + 3 * (z == "b"), z),
    list(noise / 3 + 3 * y + 6 * speed, speed),
    list(noise / 3 + 3 * y + 6 * speed * (z == "b"), data.frame(z, speed))
  )
  for (case in cases) {
    x <- case[[1]]
    given <- as.data.frame(case[[2]])
    fit <- mi_decode(x[old, ], y[old], folds = 2, condition = given[old, ])
    guess <- predict(fit, x[-old, ], "stimulus", condition = given[-old, ])
    expect_gt(mean(guess == y[-old]), 0.85)
  }
  new <- function(...) predict(fit, x[1:2, ], ...)
  holed <- data.frame(speed = c(0, NA), z = "a")
  expect_identical(is.na(new(condition = holed)[, 1]), c(FALSE, TRUE))
  expect_refusal(new(), "must give.*z.*speed")
  expect_refusal(new(condition = data.frame(z = "c", speed = 1:2)), "\"c\"")
  expect_refusal(predict(fit, condition = z), "only for `newdata`")
})

test_that("a recording gives its own condition to predict()", {
  fit <- mi_decode(it_cortex, "stimulus", 0:1 / 2, 2, condition = "position")
  expect_identical(
    predict(fit, it_cortex),
    predict(fit, it_cortex, condition = it_cortex$trials$position)
  )
  fit$decoder$shared$readouts[[1]]$centre <- 1
  expect_refusal(predict(fit, it_cortex), "altered")
})
