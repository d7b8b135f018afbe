# An animal that runs to and fro at a changing speed, filmed at 50 Hz.
run_track <- function(seconds) {
  time <- seq(0.01, seconds, by = 0.02)
  pace <- stats::filter(rnorm(length(time), 0, 0.05), 0.98, "recursive")
  data.frame(time, x = abs(cumsum(0.4 + c(pace)) %% 200 - 100))
}

# The same animal in a square arena.
run_arena <- function(seconds) {
  samples <- run_track(seconds)
  samples$y <- abs(cumsum(0.23 + rnorm(nrow(samples), 0, 0.2)) %% 200 - 100)
  samples
}

fire_at <- function(samples, rate, unit = "a") {
  time <- rep(samples$time, rpois(nrow(samples), rate * 0.02))
  data.frame(unit, time = time + runif(length(time), -0.01, 0.01))
}

place_field <- function(x, centre = 60) 0.5 + 20 * exp(-(x - centre)^2 / 200)

true_bits <- function(rate) mean(rate / mean(rate) * log2(rate / mean(rate)))

# Laps of 4 s along a track, with a rest at each end. It lasts `laps` of them.
run_and_rest <- function(laps, rest) {
  steps <- unlist(lapply(seq_len(laps), function(lap) {
    n <- round(200 * runif(1, 0.6, 1.4))
    pace <- 0.3 + sinpi(seq_len(n) / n)
    c(100 * pace / sum(pace), numeric(round(50 * rest * runif(1, 0.5, 1.5))))
  }))
  data.frame(
    time = seq_along(steps) / 50, speed = 50 * steps,
    x = abs((cumsum(steps) + 100) %% 200 - 100) + rnorm(length(steps), 0, 0.2)
  )
}

# The waves of one axis at some shares of its length, with their frequencies.
oracle_axis <- function(share, cells, periodic) {
  middle <- (pmin(floor(share * cells), cells - 1) + 0.5) / cells
  if (!periodic) {
    order <- 0:40
    return(list(
      values = cospi(outer(middle + 0.1, order / 1.2)), frequency = order / 1.2
    ))
  }
  angles <- outer(middle, 2 * 1:30)
  list(
    values = cbind(1, cospi(angles), sinpi(angles)),
    frequency = c(0, 2 * 1:30, 2 * 1:30)
  )
}

# Laplace's log evidence of a logistic regression with unit normal priors, and a
# flat one on its intercept.
oracle_logistic <- function(y, columns) {
  x <- cbind(1, columns)
  prior <- diag(c(0, rep(1, ncol(columns))), ncol(x))
  beta <- c(stats::qlogis(mean(y)), numeric(ncol(columns)))
  for (step in 1:12) {
    p <- c(stats::plogis(x %*% beta))
    curvature <- crossprod(x * sqrt(p * (1 - p))) + prior
    beta <- beta + solve(curvature, crossprod(x, y - p) - prior %*% beta)
  }
  sum(stats::dbinom(y, 1, p, log = TRUE)) - sum(beta[-1]^2) / 2 -
    c(determinant(curvature)$modulus) / 2
}

# The log Bayes factor of spikes that are 0 or 1, by dense matrices and a plain
# sum over scales. `axes` are from oracle_axis(), and `tops` are the levels.
oracle_tuning <- function(y, axes, tops) {
  pairs <- expand.grid(lapply(axes, \(axis) seq_along(axis$frequency)))[-1, ]
  pairs <- as.data.frame(pairs)
  each <- Map(\(axis, k) axis$frequency[k], axes, pairs)
  frequency <- sqrt(Reduce(`+`, lapply(each, `^`, 2)))
  waves <- Reduce(`*`, Map(function(axis, k) {
    t(t(axis$values[, k]) * ifelse(k > 1, sqrt(2), 1))
  }, axes, pairs))
  edges <- c(0, 2^seq(-4, 3, 0.5))
  prior <- diff(stats::pcauchy(edges, 0, 2)) * 2
  scales <- edges[-1] / 2^0.25
  none <- oracle_logistic(y, waves[, 0])
  log(mean(vapply(tops, function(top) {
    used <- frequency <= top + 1e-9
    power <- exp(-5 * (frequency[used] / top)^2)
    columns <- t(t(waves[, used]) * sqrt(power / sum(power)))
    sum(prior * exp(vapply(scales, function(scale) {
      oracle_logistic(y, scale * columns) - none
    }, 0)))
  }, 0)))
}
