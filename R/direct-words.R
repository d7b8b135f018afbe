# Trains whose information is known to be zero measure the estimate's bias.
word_surrogates <- 10

#' One unit's `rows` of the result, and the `covariance` of their rates
#'
#' @param unit List from `plan_direct()`.
#' @param control List from `run_core()`.
#' @inheritParams plan_direct
#' @noRd
count_unit_words <- function(unit, bins, about, control) {
  plan <- unit$plan
  counts <- `storage.mode<-`(source_responses(unit$source, bins), "integer")
  found <- word_entropies(
    counts, plan, about$word_lengths, about$permutations, control
  )
  observed <- lapply(found$observed, drop)
  scale <- from_nats(1, about$base) / (about$word_lengths * about$step)
  scale[observed$singletons > 0.1] <- NA
  # The noise entropy takes the correction, and cannot fall below zero.
  bias <- pmax(colMeans(found$surrogate$information), -observed$noise)
  estimate <- (observed$information - bias) * scale
  covariance <- word_covariance(found, bias) * outer(scale, scale)
  sd <- sqrt(diag(covariance))
  firing <- mean(unit$count) / from_ns(about$edges$end - about$edges$start)
  rows <- data.frame(
    bits_per_second = estimate, estimate, sd,
    interval_columns(estimate, sd, about$level, max(plan$block) - 1),
    bits_per_spike = if (firing > 0) estimate / firing else NA_real_,
    spikes_per_second = firing, total_entropy = observed$total * scale,
    noise_entropy = (observed$noise + bias) * scale
  )
  if (about$permutations > 0) {
    rows$p_value <- replace(word_p_values(found, plan), is.na(scale), NA)
    null <- utils::head(found$permuted$information, word_surrogates)
    rows$null <- (colMeans(null) - bias) * scale
  }
  list(
    rows = cbind(
      rows,
      n = nrow(counts), n_dropped = unit$dropped,
      n_effective = unit$n_effective,
      repeats = nrow(counts) / max(plan$y), drift = plan$drift
    ),
    covariance = covariance
  )
}

#' The entropies of words, in nats
#'
#' @param counts Integer matrix of trials, in order of stimulus, by bins.
#' @param plan List: the `plan` of `plan_direct()`.
#' @param lengths Increasing whole numbers of bins.
#' @param permutations Whole number.
#' @inheritParams count_unit_words
#' @return A list by kind of resampling, of lists of matrices. Those have a row
#'   for each resampling, and a column for each length.
#' @noRd
word_entropies <- function(counts, plan, lengths, permutations, control) {
  plan$stimulus_edges <- c(0, cumsum(tabulate(plan$y)))
  plan$pool_edges <- plan$stimulus_edges
  if (!plan$within) plan$pool_edges <- c(0, nrow(counts))
  sizes <- c(
    observed = 1, jackknife = max(plan$block), surrogate = word_surrogates,
    permuted = permutations, turned = min(permutations, word_surrogates)
  )
  kind <- rep(names(sizes), sizes)
  number <- sequence(sizes)
  found <- cpp_word_entropies(counts, plan, lengths, list(
    without = number * (kind == "jackknife"),
    turn = !kind %in% c("observed", "jackknife"),
    relabel = kind %in% c("surrogate", "permuted"),
    whole = kind != "turned" & (kind != "permuted" | number <= word_surrogates)
  ), control)
  found$information <- found$total - found$noise
  lapply(split(seq_along(kind), kind), function(own) {
    lapply(found, \(values) values[own, , drop = FALSE])
  })
}

#' The covariance of the information in words of each length, in nats squared
#'
#' @param found List from `word_entropies()`.
#' @param bias Numeric vector: the surrogates' mean information.
#' @noRd
word_covariance <- function(found, bias) {
  blocks <- nrow(found$jackknife$information)
  sampling <- stats::cov(found$jackknife$information) * (blocks - 1)^2 / blocks
  chance <- stats::cov(found$surrogate$information)
  # The jackknife cannot see coincidences that happened not to occur.
  diag(sampling) <- pmax(diag(sampling), diag(chance))
  # Each correction may be wrong by as much as its own size.
  corrections <- rbind(
    bias, found$observed$doubt, found$observed$total_unseen
  )
  sampling + chance / word_surrogates + crossprod(corrections)
}

#' P-values, from the part of the noise entropy that needs no model
#'
#' Trains that were only turned show what the differences between the stimuli
#' add. As in every test, drift divides that by the design effect.
#'
#' @inheritParams word_covariance
#' @inheritParams word_entropies
#' @noRd
word_p_values <- function(found, plan) {
  permuted <- found$permuted$noise_seen
  between <- pmax(colMeans(permuted) - colMeans(found$turned$noise_seen), 0)
  observed <- found$observed$noise_seen + between * (1 - 1 / plan$effect)
  permutation_p(-rbind(observed, permuted))$p_value
}
