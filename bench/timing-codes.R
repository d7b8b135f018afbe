# Rscript bench/timing-codes.R [codes|rates|history|waves|speed]
# See timing-codes.md.
library(infobound)
options(infobound.threads = 1, cli.progress_show_after = Inf)
set.seed(1)

poisson_train <- function(rate) runif(rpois(1, rate))
recording <- function(draw, repeats = 20) {
  stimulus <- sample(rep(1:4, repeats))
  trains <- lapply(stimulus, function(s) sort(draw(s)))
  as_spike_trials(trains, data.frame(stimulus), span = 0:1)
}
raster <- function(p, repeats) {
  matrix(rbinom(repeats * length(p), 1, rep(p, each = repeats)), repeats)
}
direct <- function(counts, word_lengths) {
  x <- as_spike_trials(counts, bin_width = 0.003)
  mi_direct(x, NULL, c(0, 0.003 * ncol(counts)), 0.003, word_lengths)
}
show <- function(...) cat(..., "\n", sep = " | ")

codes <- function() {
  draws <- list(
    "No effect" = function(s) poisson_train(10),
    "Rate alone" = function(s) poisson_train(c(5, 10, 20, 40)[s]),
    "Latency alone" = function(s) rnorm(5, 0.1 + 0.02 * s, 0.005)
  )
  runs <- c(10, 30, 3)
  show("trains", "method", "runs", "count", "gain", "interval above 0")
  for (k in seq_along(draws)) {
    for (method in c("decoder", "metric")) {
      fits <- do.call(rbind, replicate(runs[k], simplify = FALSE, {
        x <- recording(draws[[k]])
        tidy(mi_timing(x, window = 0:1, method = method, shuffles = 20))
      }))
      means <- round(colMeans(fits[c("count", "gain")]), 3)
      show(names(draws)[k], method, runs[k], means, sum(fits$gain_conf_low > 0))
    }
  }
}

# Strong's estimate: a parabola in 1 / repeats through all, halves, quarters.
extrapolated <- function(counts, length) {
  starts <- seq_len(ncol(counts) - length + 1)
  words <- Reduce(\(w, k) 2 * w + counts[, starts + k - 1], seq_len(length), 0)
  entropy <- function(values) {
    p <- tabulate(values + 1) / length(values)
    -sum(p * log2(p), na.rm = TRUE)
  }
  information <- vapply(c(1, 2, 4), function(parts) {
    rows <- split(seq_len(nrow(words)), seq_len(parts))
    mean(vapply(rows, function(own) {
      entropy(words[own, ]) - mean(apply(words[own, ], 2, entropy))
    }, 0))
  }, 0)
  sum(c(8, -6, 1) / 3 * information) / (0.003 * length)
}

rates <- function() {
  entropy <- function(p) -p * log2(p) - (1 - p) * log2(1 - p)
  profiles <- list(flat = rep(0.06, 1000), modulated = rbeta(1000, 0.5, 7.8))
  show("rate", "repeats", "truth", "mean", "rmse", "covered", "Strong's rmse")
  for (name in names(profiles)) {
    p <- profiles[[name]]
    truth <- (entropy(mean(p)) - mean(entropy(p))) / 0.003
    rmse <- function(values) round(sqrt(mean((values - truth)^2)), 2)
    for (repeats in c(12, 48)) {
      fits <- do.call(rbind, replicate(25, simplify = FALSE, {
        counts <- raster(p, repeats)
        cbind(tidy(direct(counts, 8)), strong = extrapolated(counts, 8))
      }))
      show(
        name, repeats, round(c(truth, mean(fits$bits_per_second)), 2),
        rmse(fits$bits_per_second),
        sum(fits$conf_low < truth & truth < fits$conf_high), rmse(fits$strong)
      )
    }
  }
}

# Each turns a profile, whose mean is 1, into the counts of some repeats.
histories <- list(
  Bursts = function(profile, repeats) {
    first <- raster(pmin(0.02 * profile, 1), repeats)
    later <- function(counts, chance) {
      cbind(0, counts[, -ncol(counts)]) * (runif(length(counts)) < chance)
    }
    second <- later(first, 0.9)
    first + second + later(second, 0.7)
  },
  Refractory = function(profile, repeats) {
    counts <- raster(pmin(0.1 * profile, 1), repeats)
    for (t in seq_along(profile)[-(1:3)]) {
      counts[rowSums(counts[, t - 1:3]) > 0, t] <- 0
    }
    counts
  },
  Gamma = function(profile, repeats) {
    events <- replicate(repeats, rpois(length(profile), 0.36 * profile))
    t(diff(apply(rbind(sample(4, repeats, TRUE), events), 2, cumsum) %/% 4))
  }
)

history <- function(runs = 40, lengths = c(4, 10)) {
  smoothed <- function(values, sd) {
    stats::filter(values, dnorm(-20:20, 0, sd), circular = TRUE)
  }
  profiles <- list(
    Flat = rep(1, 1020), Smooth = exp(4 * smoothed(rnorm(1020), 5)),
    Sharp = 0.002 + smoothed(rbinom(1020, 1, 0.02), 1)
  )
  show("trains", "rate", "word", "truth", "mean", "rmse", "sd", "covered")
  for (trains in names(histories)) {
    for (rate in names(profiles)) {
      profile <- c(profiles[[rate]] / mean(profiles[[rate]]))
      fit <- function(repeats) {
        # The trains start 20 bins early, to forget their start.
        tidy(direct(histories[[trains]](profile, repeats)[, -(1:20)], lengths))
      }
      truth <- if (rate == "Flat") 0 * lengths else fit(1500)$bits_per_second
      fits <- do.call(rbind, replicate(runs, fit(20), simplify = FALSE))
      for (k in seq_along(lengths)) {
        own <- fits[fits$word_length == lengths[k], ]
        error <- sqrt(mean((own$estimate - truth[k])^2))
        show(
          trains, rate, lengths[k],
          round(c(truth[k], mean(own$estimate), error, mean(own$sd)), 1),
          sum(own$conf_low < truth[k] & truth[k] < own$conf_high)
        )
      }
    }
  }
}

waves <- function(runs = 40) {
  p <- 0.15 * (1.01 + sin(1:600 / 6))
  show("word", "repeats", "truth", "mean", "covered")
  for (length in c(4, 10)) {
    words <- as.matrix(expand.grid(rep(list(0:1), length)))
    at <- t(embed(p, length))
    chance <- exp(words %*% log(at) + (1 - words) %*% log(1 - at))
    truth <- mean(colSums(chance * log2(chance / rowMeans(chance)))) /
      (0.003 * length)
    for (repeats in c(20, 80)) {
      fits <- do.call(rbind, replicate(runs, simplify = FALSE, {
        tidy(direct(raster(p, repeats), length))
      }))
      show(
        length, repeats, round(c(truth, mean(fits$estimate)), 1),
        sum(fits$conf_low < truth & truth < fits$conf_high)
      )
    }
  }
}

speed <- function() {
  seconds <- function(code) round(sum(system.time(code)[1:2]), 2)
  for (repeats in c(20, 200)) {
    x <- recording(function(s) poisson_train(5 * s), repeats)
    for (method in c("decoder", "metric")) {
      time <- seconds(mi_timing(x, window = 0:1, method = method))
      show(method, 4 * repeats, time)
    }
  }
  for (bins in c(2000, 20000)) {
    counts <- raster(rbeta(bins, 0.5, 7.8), 100)
    show("direct", bins, seconds(direct(counts, 1:10)))
  }
}

parts <- commandArgs(TRUE)
if (length(parts) == 0) {
  parts <- c("codes", "rates", "history", "waves", "speed")
}
for (part in parts) match.fun(part)()
