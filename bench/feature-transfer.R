# Rscript bench/feature-transfer.R [part] [runs]
# See feature-transfer.md.
library(infobound)
options(infobound.threads = 1, cli.progress_show_after = Inf)
given <- commandArgs(TRUE)
runs <- as.integer(c(given[-1], 100)[1])
show <- function(...) cat(..., "\n", sep = " | ")

# Each unit is a matrix of trials by bins of 0.1 s.
spikes_of <- function(stimulus, ...) {
  counts <- simplify2array(list(...))
  as_spike_trials(counts, stimulus, bin_width = 0.1, units = ...names())
}
poisson <- function(rates) array(rpois(length(rates), rates), dim(rates))
delayed <- function(values, bins = 1, first = 0) {
  kept <- values[, seq_len(ncol(values) - bins)]
  cbind(matrix(first, nrow(values), bins), kept)
}

# Of a table over the stimulus, the sender, the receiver and its past, in bits.
exact_transfer <- function(p) {
  says <- function(source, target) {
    two <- marginSums(p, c(target, source))
    rowSums(two * log2(two / outer(rowSums(two), colSums(two))), na.rm = TRUE)
  }
  min(vapply(list(c(1, 3), c(3, 1)), function(ends) {
    shared <- pmin(says(2, ends[1]), says(ends[2], ends[1]))
    sum(pmax(shared - says(4, ends[1]), 0))
  }, 0))
}

# The rates of the sender, of the receiver given that count, and of its past.
models <- list(
  "Strong link" = list(\(s) 2 * s, \(s, x) 1 + 2 * x, \(s) 3 + 0 * s),
  "Weak link" = list(\(s) 2 + s, \(s, x) 2 + x, \(s) 3 + 0 * s),
  "No link" = list(\(s) 2 * s, \(s, x) 2 * s + 0 * x, \(s) 3 + 0 * s),
  "Partly known" = list(\(s) 3 * s, \(s, x) 1 + 2 * x, \(s) 1 + s),
  "Already known" = list(\(s) 2 * s, \(s, x) 1 + x, \(s) 3 * s),
  "Noise alone" = list(\(s) 5 + 0 * s, \(s, x) 1 + x, \(s) 3 + 0 * s)
)

three_bins <- function(s, ...) {
  binned <- lapply(list(...), function(values) {
    findInterval(values, quantile(values, 1:2 / 3), left.open = TRUE)
  })
  exact_transfer(proportions(do.call(table, c(list(s), binned))))
}

accuracy <- function() {
  show("model", "trials", "truth", "mean", "rmse", "three bins", "covered")
  for (name in names(models)) {
    rates <- models[[name]]
    all <- expand.grid(s = 1:4, x = 0:30, y = 0:90, p = 0:30)
    chance <- dpois(all$x, rates[[1]](all$s)) *
      dpois(all$p, rates[[3]](all$s)) * dpois(all$y, rates[[2]](all$s, all$x))
    truth <- exact_transfer(array(proportions(chance), c(4, 31, 91, 31)))
    for (n in c(80, 300)) {
      fits <- do.call(rbind, replicate(runs, simplify = FALSE, {
        s <- sample(rep_len(1:4, n))
        x <- rpois(n, rates[[1]](s))
        y <- rpois(n, rates[[2]](s, x))
        p <- rpois(n, rates[[3]](s))
        both <- spikes_of(s, a = cbind(x, 1), b = cbind(p, y))
        found <- tidy(mi_feature_transfer(both, "a", "b", width = 0.1))
        cbind(found, bins = three_bins(s, x, y, p))
      }))
      errors <- sqrt(colMeans((fits[c("estimate", "bins")] - truth)^2))
      show(
        name, n, round(c(truth, mean(fits$estimate), errors), 3),
        round(100 * mean(fits$conf_low <= truth & truth <= fits$conf_high))
      )
    }
  }
}

# Six bins, with a response from bin `onset` on.
tuned <- function(s, onset) 2 + outer(1.5 * s, 1:6 >= onset)
driven <- function(by, bins = 1) poisson(1 + 1.5 * delayed(by, bins, 2))
unlinked <- function(s, gain = 1) {
  list(a = poisson(gain * tuned(s, 3)), b = poisson(gain * tuned(s, 4)))
}
linked <- function(a) list(a = a, b = driven(a))
experiments <- list(
  "No link" = unlinked,
  "No link, gain shared by trial" = function(s) {
    unlinked(s, exp(rnorm(length(s), 0, 0.4)))
  },
  "No link, shared drift" = function(s) {
    unlinked(s, exp(c(arima.sim(list(ar = 0.98), length(s), sd = 0.08))))
  },
  "Link from an untuned sender" = \(s) linked(poisson(tuned(s, 7))),
  "Link that passes only noise" = function(s) {
    noise <- poisson(2 * tuned(s, 7))
    list(a = noise + poisson(tuned(s, 3)), b = driven(noise))
  },
  "Link with nothing new" = function(s) {
    lapply(linked(poisson(tuned(s, 1)[, c(1, 1:6)])), \(own) own[, -1])
  },
  "Common input, given" = function(s) {
    z <- poisson(tuned(s, 3))
    list(a = poisson(1 + z), b = driven(z), z = z)
  },
  "True link" = \(s) linked(poisson(tuned(s, 3))),
  "True link, gain shared by trial" = function(s) {
    gain <- exp(rnorm(length(s), 0, 0.4))
    a <- poisson(gain * tuned(s, 3))
    list(a = a, b = poisson(gain + 1.5 * delayed(a, 1, 2)))
  },
  "True link, weaker unit given" = function(s) {
    c(linked(poisson(tuned(s, 3))), list(z = poisson(tuned(s, 3) + 12)))
  }
)

alarms <- function(n = 200) {
  show("experiment", "any cluster", "at the first response")
  for (name in names(experiments)) {
    passed <- replicate(runs, {
      s <- sample(rep_len(1:4, n))
      units <- experiments[[name]](s)
      found <- mi_feature_transfer(
        do.call(spikes_of, c(list(s), units)), "a", "b",
        width = 0.1, lag = 1:2 / 10, given = if (length(units) > 2) "z",
        permutations = 99
      )
      c(min(found$p_adjusted), found$p_value[3]) <= 0.05
    })
    show(name, 100 * rowMeans(passed))
  }
}

# A stimulus that never repeats. The truth is summed over 40 of its quantiles.
measured <- function() {
  show("experiment", "trials", "truth", "mean", "rmse", "covered", "passes")
  rate <- \(s) 5 * exp(tanh(s))
  receivers <- list(
    "Link" = \(s, x) 1 + x, "No link" = \(s, x) rate(s) + 0 * x
  )
  all <- expand.grid(s = qnorm(ppoints(40)), x = 0:35, y = 0:60)
  for (name in names(receivers)) {
    heard <- receivers[[name]]
    chance <- dpois(all$x, rate(all$s)) * dpois(all$y, heard(all$s, all$x))
    truth <- exact_transfer(array(proportions(chance), c(40, 36, 61, 1)))
    for (n in c(80, 300)) {
      fits <- do.call(rbind, replicate(runs, simplify = FALSE, {
        s <- rnorm(n)
        x <- rpois(n, rate(s))
        # Two more windows show the test the sender's overall activity.
        a <- cbind(x, poisson(matrix(rate(s), n, 2)))
        b <- cbind(rpois(n, 3), rpois(n, heard(s, x)), 1)
        tidy(mi_feature_transfer(
          spikes_of(s, a = a, b = b), "a", "b", ~ continuous(stimulus), 0.1,
          permutations = 99
        ))[1, ]
      }))
      error <- sqrt(mean((fits$estimate - truth)^2))
      covered <- fits$conf_low <= truth & truth <= fits$conf_high
      show(
        name, n, round(c(truth, mean(fits$estimate), error), 3),
        round(100 * c(mean(covered), mean(fits$p_value <= 0.05)))
      )
    }
  }
}

# Four senders and four receivers that share only the stimulus and a gain.
clean <- function(n = 200) {
  show("responses", "sd of log gain", "labels", "measured")
  draws <- list(Counts = poisson, Signals = \(m) m + rnorm(length(m)))
  for (kind in names(draws)) {
    for (spread in c(0, 0.3)) {
      passed <- vapply(c(TRUE, FALSE), function(labelled) {
        mean(replicate(runs, {
          s <- if (labelled) sample(4, n, TRUE) else runif(n, 0.5, 4.5)
          means <- array(2, c(n, 4, 8))
          means[, 1:3, 1:4] <- means[, 4, 5:8] <- 2 + 2 * s
          x <- signal_trials(draws[[kind]](means * rlnorm(n, 0, spread)), s, 10)
          fit <- mi_feature_transfer(x, 1:4, 5:8, lag = 0.3, permutations = 39)
          fit$p_value <= 0.05
        }))
      }, 0)
      show(kind, spread, round(100 * passed))
    }
  }
}

# Trials by bins. Its log has a memory of `bins`, which may be infinite.
wandering <- function(n, times, bins, spread = 0.3) {
  kept <- exp(-1 / bins)
  step <- \(last, k) kept * last + sqrt(1 - kept^2) * rnorm(n)
  logs <- Reduce(step, seq_len(times - 1), rnorm(n), accumulate = TRUE)
  exp(spread * simplify2array(logs))
}

# The sender responds in the bins `sent`, and the receiver from `lag` bins after
# the first of them. That bin is tested. The receiver's mean moves by `link`
# times the sender's noise, and the sender's by `back` times the receiver's and
# `echo` times its own last. `common` is the spread of a gain with no memory.
gain_run <- function(counts, labelled, memory, link = 0, back = 0, n = 200,
                     times = 6, sent = 3:times, lag = 1, stimuli = 4,
                     spread = 0.3, base = 2, offset = 0, echo = 0, common = 0) {
  s <- if (labelled) sample(rep_len(seq_len(stimuli), n)) else runif(n, 0, 4)
  level <- if (labelled) 8 * s / stimuli else 1 + 2 * s
  gain <- wandering(n, times, memory, if (memory > 0) spread else 0)
  gain <- gain * wandering(n, times, 0, common)
  a <- gain * (base + outer(level, seq_len(times) %in% sent))
  if (link < 0) level <- max(level) + min(level) - level
  b <- gain * (base + outer(level, seq_len(times) >= sent[1] + lag))
  draw <- if (counts) \(m) rpois(n, pmax(m, 0)) else \(m) rnorm(n, m)
  of_a <- of_b <- matrix(0, n, times + lag)
  for (t in seq_len(times)) {
    heard <- echo * of_a[, t + lag - 1] + back * of_b[, t]
    of_a[, t + lag] <- draw(a[, t] + heard) - a[, t]
    of_b[, t + lag] <- draw(b[, t] + link * of_a[, t]) - b[, t]
  }
  both <- c(a + of_a[, -seq_len(lag)], b + of_b[, -seq_len(lag)]) + offset
  both <- array(both, c(n, times, 2))
  s <- data.frame(stimulus = if (labelled) factor(s) else s)
  at <- (sent[1] + lag - 1) / 10
  x <- if (counts) {
    suppressMessages(as_spike_trials(round(both), s, bin_width = 0.1))
  } else {
    signal_trials(both, s, 10)
  }
  found <- mi_feature_transfer(
    x, 1, 2,
    width = 0.1, lag = lag / 10, permutations = 39
  )
  found$p_value[abs(found$start - at) < 0.01] <= 0.05
}

gain_table <- function(settings) {
  show("setting", "counts, labels", "measured", "signals, labels", "measured")
  for (name in names(settings)) {
    passed <- mapply(function(counts, labelled) {
      own <- c(list(counts, labelled), settings[[name]])
      mean(replicate(runs, do.call(gain_run, own)))
    }, c(TRUE, TRUE, FALSE, FALSE), c(TRUE, FALSE))
    show(name, round(100 * passed))
  }
}

gains <- function() {
  gain_table(list(
    "No gain" = list(0),
    "Gain by trial" = list(Inf),
    "Wandering gain" = list(3),
    "Gain by trial, brief sender" = list(Inf, sent = 3),
    "Wandering gain, brief sender" = list(3, sent = 3),
    "Wandering gain, last window" = list(3, sent = 5:6),
    "Gain by trial, offset of 50" = list(Inf, offset = 50),
    "Gain by trial, sender with memory" = list(Inf, echo = 0.7),
    "Gain by trial, 40 stimuli" = list(Inf, stimuli = 40, n = 120),
    "Gain by trial, two windows" = list(Inf, times = 2, sent = 1),
    "Wandering gain, 20 windows, 800 trials" = list(5, times = 20, n = 800),
    "Slow gain, brief sender, 800 trials" = list(15, sent = 3, n = 800),
    "Wandering gain, brief sender, low baseline" =
      list(3, times = 12, sent = 5, base = 0.2)
  ))
}

links <- function() {
  gain_table(list(
    "No gain" = list(0, 0.5),
    "Gain by trial" = list(Inf, 0.5),
    "Wandering gain" = list(3, 0.5),
    "Wandering gain, lag of 3" = list(3, 0.5, times = 12, lag = 3),
    "Weak link" = list(0, 0.25),
    "Inhibition" = list(0, -0.5),
    "Inhibition, gain by trial" = list(Inf, -0.5, spread = 0.1),
    "Sender with memory" = list(0, 0.5, echo = 0.7),
    "Both ways" = list(0, 0.5, 0.5),
    "Brief sender" = list(0, 0.5, sent = 3),
    "Last window" = list(0, 0.5, sent = 5:6),
    "Last window, low baseline" = list(0, 0.5, sent = 5:6, base = 0.2),
    "Two windows" = list(0, 0.5, times = 2, sent = 1:2),
    "Weak gain in each window" = list(0, 0.5, common = 0.08),
    "Strong gain in each window" = list(0, 0.5, common = 0.15)
  ))
}

weighted_link <- function(sender, w, n = 400) {
  s <- sample(rep_len(1:4, n))
  draw <- function(sd) matrix(rnorm(n * 18, 0, sd), n)
  signal <- outer(s, 1:18 %in% 7:12)
  if (sender == "Noisy signal") signal <- signal * (1 + draw(0.4))
  noise <- draw(2)
  both <- list(
    signal + (sender == "Sum") * noise,
    draw(2) + delayed(w[1] * signal + w[2] * noise, 5)
  )
  found <- mi_feature_transfer(
    signal_trials(simplify2array(both), s, 100), 1, 2,
    lag = 4:6 / 100, window = c(0.05, 0.18), permutations = 99
  )
  own <- found[found$lag == 0.05 & abs(found$start - 0.13) < 0.025, ]
  c(
    mean(own$estimate), mean(own$null), summary(found)$lag == 0.05,
    any(own$p_adjusted <= 0.05)
  )
}

weights <- function() {
  show("sender", "signal", "noise", "estimate", "null", "true lag", "passes")
  for (sender in c("Signal", "Noisy signal", "Sum")) {
    for (w in list(0:1, c(0.5, 1), c(1, 1), 1:0, 1:2)) {
      found <- replicate(runs, weighted_link(sender, w))
      show(sender, w, round(rowMeans(found[1:2, ]), 3), rowSums(found[3:4, ]))
    }
  }
}

speed <- function() {
  seconds <- function(code) round(sum(system.time(code)[1:2]), 1)
  show("responses", "trials", "rows", "no permutations", "1,000")
  for (n in c(200, 1000)) {
    s <- sample(rep_len(1:4, n))
    a <- poisson(1 + outer(s, 1:20 > 10))
    both <- simplify2array(linked(a))
    recordings <- list(
      counts = as_spike_trials(both, s, bin_width = 0.1),
      signals = signal_trials(both + rnorm(length(both)), s, 10)
    )
    for (kind in names(recordings)) {
      run <- function(permutations) {
        mi_feature_transfer(
          recordings[[kind]], 1, 2, "stimulus", 0.1, 1:5 / 10,
          permutations = permutations
        )
      }
      plain <- seconds(found <- run(0))
      show(kind, n, nrow(found), plain, seconds(run(1000)))
    }
  }
}

parts <- c(
  "accuracy", "alarms", "measured", "clean", "gains", "links", "weights",
  "speed"
)
for (part in if (length(given) > 0) given[1] else parts) {
  set.seed(1)
  match.fun(part)()
}
