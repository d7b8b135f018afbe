withr::local_seed(1)
binary_entropy <- function(p) -p * log2(p) - (1 - p) * log2(1 - p)
rate_of <- function(p) {
  (binary_entropy(mean(p)) - mean(binary_entropy(p))) / 0.005
}
direct <- function(raster, word_lengths, ..., trials = NULL) {
  x <- as_spike_trials(raster, trials, bin_width = 0.005)
  mi_direct(
    x, if (!is.null(trials)) "stimulus", c(0, ncol(raster) * 0.005), 0.005,
    word_lengths, ...
  )
}
modulated <- stats::rbeta(600, 0.5, 5)

test_that("total entropies agree with their definition", {
  counts <- matrix(stats::rpois(12 * 50, 0.6), 12)
  fit <- direct(counts, 2:3)
  for (length in 2:3) {
    words <- unlist(lapply(seq_len(51 - length), function(start) {
      apply(counts[, start + 1:length - 1], 1, toString)
    }))
    expect_close(
      fit$total_entropy[length - 1] * 0.005 * length * log(2),
      slow_seen_entropy(words) + slow_unseen_entropy(words), 1e-8
    )
  }
})

test_that("well sampled noise entropies agree with their definition", {
  raster <- bernoulli_raster(stats::runif(20, 0.4, 0.6), 120)
  stimulus <- rep(1:2, c(50, 70))
  plan <- list(y = stimulus, block = rep(1:3, 40), within = FALSE, seed = 1)
  found <- run_core(\(control) word_entropies(raster, plan, 1, 0, control), "")
  slow <- function(kept) {
    each <- vapply(1:2, function(s) {
      mean(apply(raster[kept & stimulus == s, ], 2, slow_seen_entropy))
    }, 0)
    stats::weighted.mean(each, tabulate(stimulus[kept]))
  }
  expect_close(c(found$observed$noise), slow(rep(TRUE, 120)), 1e-6)
  expect_close(found$jackknife$noise[2], slow(plan$block != 2), 1e-6)
  total <- slow_seen_entropy(c(raster[plan$block != 2, ]))
  expect_close(found$jackknife$total[2], total, 1e-6)
})

test_that("the reported noise entropy is that of the firing probabilities", {
  withr::local_seed(1)
  p <- stats::runif(400, 0.1, 0.7)
  raster <- bernoulli_raster(p, 150)
  fit <- direct(raster, 1:3)
  truth <- mean(binary_entropy(p)) / 0.005
  expect_close(fit$noise_entropy / truth, rep(1, 3), 0.005)
  # These words are well sampled, so the corrections are slight.
  literal <- mean(apply(raster, 2, slow_seen_entropy)) / log(2) / 0.005
  expect_close(fit$noise_entropy[1] / literal, 1, 0.001)
  # With few repeats the corrections matter, and must lead to the truth.
  few <- direct(bernoulli_raster(rep(p, 10), 6), 1:3)
  expect_close(few$noise_entropy / truth, rep(1, 3), 0.015)
})

test_that("every resampling's seen noise is that of its own words", {
  withr::local_seed(1)
  counts <- matrix(stats::rpois(14 * 30, 0.4), 14)
  y <- rep(1:3, c(4, 6, 4))
  words <- counts[, -1] + 100 * counts[, -30]
  seen <- function(words, kept) {
    each <- vapply(1:3, function(s) {
      mean(apply(words[kept & y == s, ], 2, slow_seen_entropy))
    }, 0)
    stats::weighted.mean(each, tabulate(y[kept]))
  }
  for (within in c(FALSE, TRUE)) {
    plan <- list(y = y, block = rep_len(1:4, 14), within = within, seed = 1)
    found <- run_core(\(core) word_entropies(counts, plan, 2, 0, core), "")
    expect_close(c(found$observed$noise_seen), seen(words, y > 0), 1e-10)
    expect_close(
      c(found$jackknife$noise_seen),
      vapply(1:4, \(k) seen(words, plan$block != k), 0), 1e-10
    )
    # Turning a trial moves its words, but loses none.
    expect_close(
      c(found$surrogate$total), rep(c(found$observed$total), 10), 1e-10
    )
  }
})

test_that("the rate is right from few repeats, for short and long words", {
  fits <- do.call(rbind, lapply(1:20, function(k) {
    tidy(direct(bernoulli_raster(modulated, 15), c(1, 6)))
  }))
  truth <- rate_of(modulated)
  means <- tapply(fits$bits_per_second, fits$word_length, mean)
  expect_close(means, c(truth, truth), 0.05)
  expect_gte(mean(fits$conf_low < truth & truth < fits$conf_high), 0.85)
  expect_lt(mean(fits$sd), 2 * stats::sd(fits$bits_per_second))
  expect_close(mean(fits$bits_per_spike), truth * 0.005 / mean(modulated), 0.05)
})

test_that("long words remove what neighbouring bins repeat", {
  # Every bit lasts two bins: words of 2 have 1.811 bits, and the rate is 1/2.
  bits <- rep(stats::rbinom(5000, 1, 0.5), each = 2)
  fit <- direct(matrix(bits, 30, 10000, byrow = TRUE), c(1, 2, 7:10))
  expect_close(fit$bits_per_second[1:2] * 0.005, c(1, 1.811 / 2), 0.02)
  expect_close(summary(fit[3:6, ])$bits_per_second * 0.005, 0.5, 0.06)
})

# Each event is a spike, and another two bins later.
doublets <- function(p, repeats) {
  first <- bernoulli_raster(p, repeats)
  first[, -(1:2)] + first[, seq_len(length(p) - 2)]
}

test_that("trains that ignore the stimulus carry nothing, even in bursts", {
  regular <- function() {
    events <- matrix(stats::rpois(12 * 400, 0.6), 400)
    t(diff(apply(events, 2, cumsum) %/% 4))[, -(1:20)]
  }
  all <- NULL
  for (draw in list(\() doublets(rep(0.04, 400), 12), regular)) {
    fits <- do.call(rbind, lapply(1:20, function(k) {
      tidy(direct(draw(), 5, permutations = 19))
    }))
    most <- stats::qbinom(0.99, 20, 0.05)
    expect_lte(sum(fits$p_value <= 0.05), most)
    expect_lte(sum(fits$conf_low > 0 | fits$conf_high < 0), most)
    expect_lt(abs(mean(fits$bits_per_spike)), 0.08)
    all <- rbind(all, fits)
  }
  expect_lte(sum(all$p_value <= 0.05), stats::qbinom(0.99, 40, 0.05))
  expect_lte(sum(all$conf_low > 0), stats::qbinom(0.99, 40, 0.025))
})

test_that("a bursty unit's rate from 20 repeats is that of its exact words", {
  p <- modulated[1:400] / 2
  events <- as.matrix(expand.grid(rep(list(0:1), 6)))
  word <- apply(events[, 1:4] + events[, 3:6], 1, toString)
  at_times <- vapply(1:395, function(t) {
    own <- ifelse(t(events) == 1, p[t + 0:5], 1 - p[t + 0:5])
    c(rowsum(apply(own, 2, prod), word))
  }, numeric(length(unique(word))))
  truth <- sum(at_times * log2(at_times / rowMeans(at_times))) / 395 / 0.02
  fits <- do.call(rbind, lapply(1:20, \(k) tidy(direct(doublets(p, 20), 4))))
  expect_close(mean(fits$bits_per_second) / truth, 1, 0.1)
  expect_gte(mean(fits$conf_low < truth & truth < fits$conf_high), 0.85)
})

test_that("long words of a smooth rate keep their information", {
  p <- 0.15 * (1.01 + sin(1:600 / 6))
  words <- as.matrix(expand.grid(rep(list(0:1), 10)))
  at <- t(stats::embed(p, 10))
  chance <- exp(words %*% log(at) + (1 - words) %*% log(1 - at))
  truth <- mean(colSums(chance * log2(chance / rowMeans(chance)))) / 0.05
  fits <- do.call(rbind, lapply(1:15, function(k) {
    tidy(direct(bernoulli_raster(p, 80), 10))
  }))
  expect_close(mean(fits$bits_per_second) / truth, 1, 0.1)
  expect_gte(mean(fits$conf_low < truth & truth < fits$conf_high), 0.8)
})

test_that("identical repeats tell no more than their entropy", {
  for (k in 1:5) {
    fit <- direct(bernoulli_raster(stats::rbinom(300, 1, 0.15), 6), 1:3)
    expect_gte(min(fit$noise_entropy), 0)
    expect_equal(fit$bits_per_second, fit$total_entropy - fit$noise_entropy)
  }
})

test_that("the design effect weakens only the differences between stimuli", {
  p_at <- function(effect, raster) {
    plan <- list(
      y = rep(1:2, each = 20), block = rep(1:2, 20), within = FALSE, seed = 1,
      effect = effect
    )
    found <- run_core(\(core) word_entropies(raster, plan, 1, 99, core), "")
    word_p_values(found, plan)
  }
  stepped <- t(bernoulli_raster(rep(c(0.1, 0.3), each = 20), 100))
  expect_equal(p_at(1, stepped), 0.01)
  expect_gt(p_at(1e3, stepped), 0.01)
  expect_equal(p_at(1e3, bernoulli_raster(modulated, 40)), 0.01)
})

test_that("differences between stimuli count, unless they could be drift", {
  stimulus <- rep(1:2, each = 30)
  trials <- data.frame(trial = 1:60, stimulus)
  from_rates <- function(p) t(bernoulli_raster(p, 400))
  steady <- direct(from_rates(c(0.05, 0.3)[stimulus]), 1, trials = trials)
  expect_close(steady$bits_per_second, rate_of(c(0.05, 0.3)), 0.2)
  drifting <- from_rates(seq(0.02, 0.4, length.out = 60))
  expect_warning(fit <- direct(drifting, 1, trials = trials), "wander")
  expect_lt(fit$conf_low, 0)
  expect_output(print(fit), "came in runs")
  expect_gt(direct(drifting, 1, trials = trials, independent = TRUE)[[3]], 5)
})

test_that("trials that end early are left out, not read as silence", {
  t_stop <- rep(c(1, 0.5), c(6, 3))
  spikes <- data.frame(trial = 1:9, time = rep(c(0.15, 0.75), each = 9))
  x <- spike_trials(
    spikes[spikes$time < t_stop, ], data.frame(trial = 1:9, t_start = 0, t_stop)
  )
  fit <- withr::with_seed(1, mi_direct(x, NULL, 0:1, 0.1, 1))
  expect_identical(c(fit$n, fit$n_dropped), c(6L, 3L))
  expect_identical(fit$spikes_per_second, 2)
  whole <- withr::with_seed(1, mi_direct(x[, 1:6], NULL, 0:1, 0.1, 1))
  expect_identical(fit$bits_per_second, whole$bits_per_second)
})

test_that("words too long for the data are NA, and silence is zero", {
  raster <- bernoulli_raster(rep(0.4, 100), 10)
  expect_warning(
    fit <- direct(raster, c(1, 2, 30), permutations = 3), "30 bins",
    class = "infobound_warning"
  )
  expect_identical(is.na(fit$bits_per_second), c(FALSE, FALSE, TRUE))
  expect_identical(summary(fit)$lengths, 2L)
  silent <- direct(0 * raster, 1:2)
  expect_close(silent$bits_per_second, c(0, 0), 1e-9)
  expect_identical(silent$bits_per_spike, c(NA_real_, NA_real_))
})

test_that("several units have methods, and the same results on threads", {
  run <- function(threads) {
    withr::with_seed(1, mi_direct(
      it_cortex[1:2], "stimulus", c(0, 0.5), 0.02, 1:3, 9,
      threads = threads
    ))
  }
  fit <- run(1)
  expect_identical(run(2), fit)
  expect_equal(summary(fit[4:6, ]), summary(fit)[2, ], ignore_attr = TRUE)
  expect_identical(summary(fit[1, ])$bits_per_second, NA_real_)
  expect_equal(glance(fit)$bits_per_second, mean(fit$bits_per_second[c(3, 6)]))
  expect_contains_text(plot(fit), "Firing rate (spikes/s)")
  expect_contains_text(
    plot(fit, 2), c("1 / duration of word (1/s)", "Permutations")
  )
})

test_that("too few repeats, bad words and too many bins are refused", {
  raster <- bernoulli_raster(modulated, 20)
  expect_refusal(direct(raster[1:3, ], 1), "4 whole repeats")
  expect_refusal(direct(raster, 0.01), "whole numbers of bins")
  expect_refusal(direct(raster[, 1:5], 6), "from 1 to 5")
  x <- as_spike_trials(raster, bin_width = 0.005)
  expect_refusal(mi_direct(x, NULL, 0:1, 1e-6, 1), "10,000,000")
})
