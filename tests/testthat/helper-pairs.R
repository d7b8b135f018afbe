# A recording from a named list of matrices of counts, trials by bins.
binned_recording <- function(counts, stimulus, width = 1) {
  counts <- lapply(counts, as.matrix)
  spikes <- do.call(rbind, Map(function(unit, own) {
    at <- rep(seq_along(own), own)
    data.frame(
      unit = rep(unit, length(at)), trial = row(own)[at],
      time = (col(own)[at] - 0.5) * width
    )
  }, names(counts), counts))
  trials <- data.frame(trial = seq_len(nrow(counts[[1]])))
  trials$stimulus <- stimulus
  spike_trials(
    spikes, trials,
    span = c(0, ncol(counts[[1]]) * width), time_unit = "s",
    units = data.frame(unit = names(counts)), keep_silence = TRUE
  )
}

# The information in bits of a matrix of probabilities.
table_bits <- function(p) {
  sum((p * log2(p / outer(rowSums(p), colSums(p))))[p > 0])
}

# Two Poisson units that also share `common` spikes, with rates by stimulus.
poisson_pair <- function(first, second, common = 0 * first) {
  k <- 0:80
  joint <- vapply(seq_along(first), function(s) {
    own <- \(rate) outer(k, k, \(count, shared) dpois(count - shared, rate))
    own(first[s]) %*% (dpois(k, common[s]) * t(own(second[s]))) / length(first)
  }, diag(length(k)))
  list(
    joint = joint,
    truth = c(
      first = table_bits(apply(joint, c(1, 3), sum)),
      second = table_bits(apply(joint, c(2, 3), sum)),
      joint = table_bits(matrix(joint, ncol = length(first)))
    ),
    draw = function(y) {
      shared <- rpois(length(y), common[y])
      list(
        a = shared + rpois(length(y), first[y]),
        b = shared + rpois(length(y), second[y])
      )
    }
  )
}

# Every amount of mi_pairs(), for a model from poisson_pair().
pair_truth <- function(model) {
  p <- proportions(model$joint)
  a <- apply(p, c(3, 1), sum)
  b <- apply(p, c(3, 2), sum)
  apart <- vapply(seq_len(nrow(a)), \(s) c(a[s, ] %o% b[s, ]), c(p[, , 1]))
  apart <- sweep(apart, 2, rowSums(a), `/`)
  p <- matrix(p, ncol = nrow(a))
  first <- table_bits(a)
  second <- table_bits(b)
  synergy <- table_bits(p) - first - second
  redundant <- shared_bits("broja", a, b, gap = 1e-5) # nolint
  lost <- p * log2(proportions(p, 1) / proportions(apart, 1))
  c(
    first = first, second = second, joint = table_bits(p),
    shuffled = table_bits(apart), synergy = synergy,
    noise_effect = table_bits(p) - table_bits(apart),
    noise_dependent = sum(lost[p > 1e-100]), redundant = redundant,
    unique1 = first - redundant, unique2 = second - redundant,
    complementary = synergy + redundant
  )
}

# By trial, the bits that a Gaussian decoder of two untied responses gains from
# their correlations: the mean of that with the trial in the fit and left out.
gaussian_gains <- function(values, y) {
  n <- length(y)
  normal <- apply(values, 2, function(own) {
    -n * diff(dnorm(qnorm(0:n / n)))[rank(own)]
  })
  stimuli <- split(seq_len(n), y)
  scatter <- \(rows) cov(normal[rows, ]) * (length(rows) - 1)
  pooled <- Reduce(`+`, lapply(stimuli, scatter)) / (n - length(stimuli))
  decoded <- function(row, without, mask) {
    each <- vapply(stimuli, function(rows) {
      own <- setdiff(rows, without)
      spread <- mask * (scatter(own) + 2 * pooled) / (length(own) + 1)
      far <- mahalanobis(normal[row, ], colMeans(normal[own, ]), spread)
      length(rows) * exp(-far / 2) / sqrt(det(spread))
    }, 0)
    log2(proportions(each)[[y[row]]] + mean(y == y[row]) / n)
  }
  vapply(seq_len(n), function(row) {
    both <- \(mask) (decoded(row, 0, mask) + decoded(row, row, mask)) / 2
    both(1) - both(diag(2))
  }, 0)
}

# Spike or none in each bin, with a matrix of probabilities.
bernoulli_bins <- function(p) {
  (array(runif(length(p)), dim(p)) < p) + 0
}

# Unit b fires with probability `after`, and not `rest`, `lag` bins after a.
connected_units <- function(trials, bins, lag, rate = 0.2, rest = 0.1,
                            after = 0.4) {
  a <- bernoulli_bins(matrix(rate, trials, bins + lag))
  b <- bernoulli_bins(rest + (after - rest) * a[, seq_len(bins), drop = FALSE])
  list(a = a[, -seq_len(lag), drop = FALSE], b = b)
}

connection_bits <- function(rate = 0.2, rest = 0.1, after = 0.4) {
  table_bits(c(1 - rate, rate) * cbind(1 - c(rest, after), c(rest, after)))
}

# Both respond sharply to the stimulus, at its own time, and b two bins later.
stimulus_driven_units <- function(y, bins = 40) {
  course <- function(delay) {
    peak <- outer(6 * y + delay, seq_len(bins), `-`)
    0.05 + 0.4 * y * exp(-peak^2 / 4)
  }
  lapply(c(a = 0, b = 2), \(delay) {
    array(rpois(length(y) * bins, course(delay)), c(length(y), bins))
  })
}
