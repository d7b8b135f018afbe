# The verdict on drift, with dense matrices and every cosine.
oracle_drift <- function(response, stimulus, stratum = 0 * stimulus) {
  n <- length(response)
  z <- stats::qnorm((rank(response) - 0.5) / n)
  indicators <- function(label) outer(label, unique(label), "==") + 0
  projection <- function(x) x %*% solve(crossprod(x), t(x))
  x <- indicators(paste(stimulus, stratum))
  contrasts <- projection(x) - projection(indicators(stratum))
  cosines <- sqrt(2 / n) * cos(pi * outer(1:n - 0.5, 1:(n - 1)) / n)
  nodes <- rbind(c(1, -Inf), expand.grid(alpha = c(1, 1.5, 2, 3), s = -7:3))
  prior <- c(1, 3 * proportions(stats::dnorm(nodes$s[-1], -2.5, 2))) / 4
  df <- n - ncol(x)
  each <- mapply(function(alpha, s) {
    spectrum <- n * proportions((1:(n - 1))^-alpha)
    covariance <- diag(n) + 2^s * cosines %*% (spectrum * t(cosines))
    precision <- solve(covariance)
    of_means <- t(x) %*% precision %*% x
    left <- z - x %*% solve(of_means, t(x) %*% precision %*% z)
    q <- c(t(left) %*% precision %*% left)
    b <- contrasts %*% covariance
    ratio <- sum(z * contrasts %*% z) / sum(diag(b)) / (q / df)
    log_dets <- determinant(covariance)$modulus + determinant(of_means)$modulus
    c(
      -(log_dets + df * log(q)) / 2,
      stats::pf(ratio, sum(diag(b))^2 / sum(b * t(b)), df, lower.tail = FALSE)
    )
  }, nodes$alpha, nodes$s)
  weight <- prior * exp(each[1, ] - each[1, 1])
  p <- stats::weighted.mean(each[2, ], weight)
  chi <- stats::qchisq(
    c(each[2, 1], p), sum(diag(contrasts)), lower.tail = FALSE
  )
  residuals <- z - projection(x) %*% z
  memory <- max(sum(residuals[-1] * residuals[-n]) / sum(residuals^2), 0)
  shared <- memory^2 * sum(contrasts[cbind(2:n, 1:(n - 1))]) /
    sum(diag(contrasts))
  c(
    effect = max(1, chi[1] / chi[2], (1 + shared) / (1 - shared)), p = p,
    log_bf = log(sum(weight[-1]) / 0.75)
  )
}

verdict_on <- function(response, stimulus, stratum = 0 * stimulus) {
  columns <- list(
    response = response, stimulus = factor(stimulus),
    condition = factor(stratum)
  )
  unlist(judge_drift(core_sample(columns, timed = TRUE)))
}

# Keeps `memory` of itself from step to step, and is steady from the first.
slow_series <- function(n, memory) c(stats::arima.sim(list(ar = memory), n))

# The same, but it starts from 0.
slow_path <- function(n, memory) {
  c(stats::filter(stats::rnorm(n), memory, "recursive"))
}

drifting <- function(trials, size = 0.06) exp(size * slow_series(trials, 0.98))

without_run_warning <- function(code) {
  withCallingHandlers(code, infobound_warning = function(warning) {
    if (grepl("wander", warning$message)) invokeRestart("muffleWarning")
  })
}
