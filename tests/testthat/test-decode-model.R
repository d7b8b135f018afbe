fitted_decoder <- function(x, y, session = rep(1L, ncol(x))) {
  plan <- list(
    y = y, inner = rep_len(1:5, nrow(x)), session = session, decoder = "linear",
    train = rep(TRUE, nrow(x)), stratum = rep(1L, nrow(x)), root_offset = NaN
  )
  run_core(function(control) cpp_fit_decoder(x, plan, control), "")
}

# Every candidate, by a literal solve: a list of weights and offsets.
literal_discriminants <- function(x, y, session) {
  centred <- scale(x, scale = FALSE)
  means <- apply(centred, 2, tapply, y, mean)
  noise <- crossprod(stats::residuals(stats::lm(x ~ y))) / (nrow(x) - 3)
  between <- colSums(tabulate(y) * means^2)
  variance <- diag(noise) + 0.01 * between / nrow(x)
  tuned <- pmax(0, 1 - 2 * variance / between)
  settings <- expand.grid(select = 0:1, by = c(1, 0.8, 0.5, 0.2, 0.05, 0.005))
  Map(function(select, by) {
    targets <- t(means) * if (select) tuned else 1
    shrunk <- (1 - by) * noise * outer(session, session, "==")
    weights <- solve(by * diag(variance) + shrunk, targets)
    c(weights, -colSums(weights * targets) / 2)
  }, settings$select, settings$by)
}

test_that("a decoder is an average of literal discriminants, on every route", {
  withr::local_seed(1)
  # One session; three; the space of few trials, in one session and in two; a
  # Krylov space of the trials' covariance, and of the trials.
  cases <- list(
    c(90, 8, 1), c(60, 30, 3), c(30, 200, 1), c(30, 340, 2), c(450, 170, 1),
    c(330, 170, 1)
  )
  for (size in cases) {
    y <- factor(rep_len(1:3, size[1]))
    tuning <- matrix(stats::rnorm(3 * size[2], sd = size[2]^-0.5), 3)
    x <- tuning[y, ] + stats::rnorm(prod(size[1:2])) + stats::rnorm(size[1])
    session <- rep_len(seq_len(size[3]), size[2])
    candidates <- do.call(cbind, literal_discriminants(x, y, session))
    on_each_vector_path(function() {
      decoder <- fitted_decoder(x, y, session)$shared$readouts[[1]]
      expect_close(decoder$centre, colMeans(x), 1e-12)
      found <- c(decoder$weights, decoder$offset)
      mixture <- stats::lm.fit(candidates, found, tol = 1e-12)
      expect_lt(max(abs(mixture$residuals)), 1e-5 * max(abs(found)))
      expect_close(sum(mixture$coefficients, na.rm = TRUE), 1, 1e-2)
    })
  }
})

test_that("shared noise is cancelled, and probabilities are the true ones", {
  withr::local_seed(1)
  y <- factor(rep(1:2, 2500))
  shared <- stats::rnorm(5000, sd = 2)
  x <- cbind(2 * (y == 2) + shared, shared) + stats::rnorm(1e4)
  weights <- solve(matrix(c(5, 4, 4, 5), 2), c(2, 0))
  truth <- stats::plogis(x %*% weights - weights[1])
  found <- decoder_probabilities(fitted_decoder(x, y), x)[, 2]
  expect_lt(mean(abs(found - truth)), 0.02)
})

test_that("wrong labels are met by a lapse rate", {
  withr::local_seed(1)
  y <- rep(1:2, 1000)
  x <- matrix(10 * y + stats::rnorm(2000))
  guessed <- ifelse(stats::runif(2000) < 0.2, sample(2, 2000, TRUE), y)
  given <- decoder_probabilities(fitted_decoder(x, factor(guessed)), x)
  expect_close(mean(given[cbind(1:2000, y)]), 0.9, 0.025)
})

test_that("folds are even in every stimulus", {
  withr::local_seed(1)
  y <- factor(sample(4, 103, TRUE))
  sizes <- table(deal_folds(y, seq_along(y), 5), y)
  expect_true(all(apply(sizes, 2, function(n) diff(range(n))) <= 1))
})
