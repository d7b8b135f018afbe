# A recording from a named list of matrices of counts, trials by bins.
counts_recording <- function(counts, stimulus, width = 0.01) {
  as_spike_trials(
    array(unlist(counts), c(dim(counts[[1]]), length(counts))),
    rep_len(stimulus, nrow(counts[[1]])),
    bin_width = width, units = names(counts), keep_silence = TRUE
  )
}

# The same from matrices of samples.
samples_recording <- function(samples, stimulus) {
  signal_trials(
    array(unlist(samples), c(dim(samples[[1]]), length(samples))),
    rep_len(stimulus, nrow(samples[[1]])), 100,
    units = names(samples)
  )
}

poisson_bins <- function(rates) array(rpois(length(rates), rates), dim(rates))

# A matrix of trials by bins, `lag` bins later.
delayed <- function(bins, lag) {
  cbind(matrix(0, nrow(bins), lag), bins[, seq_len(ncol(bins) - lag)])
}

# Unit a fires with probability `rate`, and b with `rest`, plus `change` if a
# fired `lag` bins before. Each is a number, or is by trial or by bin.
linked_units <- function(trials, bins, change, rate = 0.2, rest = 0.2,
                         lag = 2) {
  a <- bernoulli_bins(matrix(rate, trials, bins))
  list(a = a, b = bernoulli_bins(rest + change * delayed(a, lag)))
}

# Their transfer in bits, given those probabilities.
linked_bits <- function(change, rate = 0.2, rest = 0.2) {
  entropy <- \(p) -p * log2(pmax(p, 1e-300)) - (1 - p) * log2(1 - p)
  mean(
    entropy(rest + rate * change) - rate * entropy(rest + change) -
      (1 - rate) * entropy(rest)
  )
}

# Normal noise of variance 1 that keeps `memory` of itself from bin to bin.
smooth_noise <- function(trials, bins, memory) {
  noise <- matrix(rnorm(trials * bins), trials)
  for (t in 2:bins) {
    noise[, t] <- memory * noise[, t - 1] + sqrt(1 - memory^2) * noise[, t]
  }
  noise
}

# 1 in an up state and 0 in a down state, which last 30 and 15 bins on average.
up_states <- function(trials, bins) {
  up <- matrix(runif(trials) < 2 / 3, trials, bins)
  for (t in 2:bins) {
    up[, t] <- xor(up[, t - 1], runif(trials) < 1 / (15 + 15 * up[, t - 1]))
  }
  up + 0
}
