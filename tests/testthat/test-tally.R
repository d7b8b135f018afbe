numbers <- function(fit) fit[c("estimate", "sd", "conf_int", "log_bf", "n")]

test_that("vectors, formulas and tables agree, gaps included", {
  withr::local_seed(1)
  trials <- data.frame(
    count = sample(c(0, 1, 2, 10), 40, replace = TRUE), image = letters[1:4]
  )
  counts <- table(trials$count, trials$image)
  as_text <- table(as.character(trials$count), trials$image)
  for (prior in list(prior_adaptive(), prior_dirichlet(), prior_dirichlet(1))) {
    expected <- numbers(bbmi(trials$count, trials$image, prior))
    same <- function(...) {
      expect_identical(numbers(bbmi(..., prior = prior)), expected)
    }
    same(count ~ image, trials)
    same(count ~ image, data = trials)
    same(trials, count ~ image)
    same(counts)
    same(as_text)
    same(xtabs(~ count + image, trials))
    same(cbind(trials$count), trials$image)
  }
  for (prior in list(prior_dirichlet(), prior_fixed())) {
    expect_identical(
      bb_density(table(trials$count), prior)$predictive,
      bb_density(trials$count, prior)$predictive
    )
  }
})

test_that("unused stimulus levels change nothing", {
  withr::local_seed(2)
  trials <- tuned_trials()[sample(60), ]
  padded <- factor(trials$stimulus, 0:9)
  for (prior in list(prior_adaptive(), prior_dirichlet())) {
    expected <- numbers(bbmi(trials$count, trials$stimulus, prior))
    expect_identical(numbers(bbmi(trials$count, padded, prior)), expected)
    counts <- table(trials$count, padded)
    expect_identical(numbers(bbmi(counts, prior = prior)), expected)
  }
})

test_that("logical, ordered and time responses work", {
  y <- rep(1:2, 10)
  x <- c(rep(0:1, 8), 1, 1, 1, 0)
  graded <- ordered(c("low", "high")[x + 1], c("low", "high"))
  for (prior in list(prior_adaptive(), prior_dirichlet())) {
    expected <- numbers(bbmi(x, y, prior))
    expect_identical(numbers(bbmi(x == 1, y, prior)), expected)
    expect_identical(numbers(bbmi(graded, y, prior)), expected)
    expect_identical(numbers(bbmi(table(graded, y), prior = prior)), expected)
    waits <- as.difftime(x, units = "secs")
    expect_identical(numbers(bbmi(waits, y, prior)), expected)
  }
})

test_that("a response must be ordered", {
  y <- c("a", "a", "b", "b")
  expect_refusal(bbmi(c("1", "2", "3", "4"), y), "must be ordered.*character")
  expect_refusal(bbmi(factor(y), 1:4), "must be ordered.*unordered factor")
  expect_refusal(bbmi(list(1, 2, 3, 4), y), "`x` must be a vector")
  expect_refusal(bbmi(1:4, as.complex(1:4)), "`y` must be labels")
})

test_that("labels are told apart as a reader would", {
  x <- 1:8
  expect_identical(
    levels(bbmi(x, rep(c(0.1 + 0.2, 0.3, 1, 1), 2))$counts$stimulus),
    c("0.3", "1")
  )
  expect_identical(nlevels(bbmi(x, 2e15 + rep(1:2, 4))$counts$stimulus), 2L)
  days <- as.Date("2020-01-01") + rep(0:1, 4)
  expect_identical(levels(bbmi(x, days)$counts$stimulus)[2], "2020-01-02")
})

test_that("missing values are an error unless they may be dropped", {
  x <- c(1, NA, 3, 4, NaN, 2, 7, 8)
  y <- c("a", "a", "a", "b", "b", NA, "b", "a")
  expect_refusal(bbmi(x, y), "`x` is missing.*2 trials.*first is trial 2")
  expect_refusal(bbmi(1:8, y), "`y` is missing.*trial 6")
  expect_refusal(bbmi(1:8, addNA(y)), "`y` is missing")
  fit <- bbmi(x, y, na.rm = TRUE)
  keep <- !is.na(x) & !is.na(y)
  expect_identical(numbers(fit), numbers(bbmi(x[keep], y[keep])))
  expect_identical(fit$n_dropped, 3)
  expect_output(print(fit), "5 trials \\(3 dropped as missing\\)")

  counts <- table(x, y, useNA = "ifany")
  expect_refusal(bbmi(counts), "is missing")
  expect_identical(bbmi(counts, na.rm = TRUE)$n_dropped, 3)
  expect_refusal(bbmi(c(NA, NA), 1:2, na.rm = TRUE), "no complete trials")
})

test_that("the wrong shape is refused, with the cause", {
  x <- c(1, 2, 3, 4)
  y <- c(1, 1, 2, 2)
  expect_refusal(bbmi(x, y[-1]), "same length, not 4 and 3")
  expect_refusal(bbmi(numeric(), character()), "no trials")
  expect_refusal(bbmi(x), "`y` is missing")
  expect_refusal(bbmi(x, letters[1:4]), "Repeats are needed")
  expect_refusal(bbmi(x ~ y | c(1, 2, 1, 2)), "one trial within a condition")
  expect_refusal(bbmi(rbind(x, y)), "bare matrix")
  expect_refusal(bbmi(data.frame(x, y)), "no formula")
  expect_refusal(bbmi(x, y, data = data.frame(x)), "needs a formula")
  expect_refusal(bbmi(x ~ y, list(), data = list()), "give `data` once")
})

test_that("a table must hold counts", {
  with_cell <- function(value) as_count_table(matrix(c(3, 2, value, 4), 2))
  expect_refusal(bbmi(with_cell(-1)), "negative count: -1 at \\[1, 2\\]")
  expect_refusal(bbmi(with_cell(0.5)), "fractional count: 0.5")
  expect_refusal(bbmi(with_cell(NA)), "missing count")
  expect_refusal(bbmi(with_cell("a")), "must hold counts")
  expect_refusal(bbmi(with_cell(1) * 0), "no trials")
  expect_refusal(bbmi(with_cell(1), prior_dirichlet()), "drop `y`")
  expect_refusal(bbmi(as_count_table(array(2, rep(2, 4)))), "4 dimensions")
  expect_refusal(bbmi(addmargins(with_cell(1))), "\"Sum\".*is a total")
  with_text <- table(c(10, 2, 2, "n/a"), c(1, 1, 2, 2))
  expect_refusal(bbmi(with_text), "numbers out of order.*n/a")
  twice <- with_cell(1)
  colnames(twice) <- c("{a}", "{a}")
  expect_refusal(bbmi(twice), "\"\\{a\\}\" twice")
})

test_that("a formula combines labels, and never adds them", {
  withr::local_seed(3)
  trials <- expand.grid(a = 1:2, b = 1:2, repeats = 1:8)
  trials$count <- rpois(32, 3 * trials$a + 9 * trials$b)
  expected <- numbers(bbmi(trials$count, paste(trials$a, trials$b)))
  expect_identical(numbers(bbmi(count ~ a + b, trials)), expected)
  expect_identical(numbers(bbmi(count ~ (a:b), trials)), expected)
  expect_identical(nlevels(bbmi(count ~ I(a + b), trials)$counts$stimulus), 3L)
  trials$a <- c("u", "u:v")[trials$a]
  trials$b <- c("v:w", "w")[trials$b]
  expect_identical(nlevels(bbmi(count ~ a * b, trials)$counts$stimulus), 4L)

  expect_refusal(bbmi(~a, trials), "needs a response")
  expect_refusal(bbmi(count ~ a - b, trials), "no meaning as labels")
  expect_refusal(bbmi(count ~ image, trials), "no such column.*columns are")
  expect_refusal(bbmi(count ~ `{oops}`, trials), "\\{oops\\}.*not found")
  expect_refusal(bbmi(count ~ a, 1:3), "`data` must be a data frame")
})

test_that("data may have columns that share a name, or have none", {
  trials <- data.frame(count = c(1, 2, 2, 5, 6, 6), s = rep(1:2, each = 3))
  expected <- bbmi(count ~ s, trials)$estimate
  twice <- cbind(trials, count = 0)
  expect_identical(bbmi(count ~ s, twice)$estimate, expected)
  expect_identical(bbmi(trials$count ~ trials$s, list(1))$estimate, expected)
})
