# The other families of the accuracy benchmark.

# The builders come from accuracy-settings.R, which lintr cannot see.
# nolint start: object_usage_linter.

#' The settings of the other families
family_settings <- function() {
  c(noise_law_settings(), outlier_settings(), design_settings())
}

#' Noise that is neither Poisson nor normal
noise_law_settings <- function() {
  silent_or_poisson <- function(x, rate) 0.3 * (x == 0) + 0.7 * dpois(x, rate)
  # The first spike in 1 ms steps; the last value stands for no spike at all.
  first_spike <- function(x, onset) {
    hazard <- ifelse(x < onset, 0.003, 0.05)
    hazard[length(x)] <- 1
    hazard * cumprod(c(1, 1 - hazard[-length(x)]))
  }
  neurons <- list(
    binomial = counting_neuron(20, dbinom, 20, seq(0.3, 0.7, length.out = 6)),
    geometric = counting_neuron(400, dgeom, 1 / c(2, 4, 8, 16)),
    zero_inflated = counting_neuron(60, silent_or_poisson, c(3, 5, 8, 12, 17)),
    first_spike = counting_neuron(100, first_spike, c(30, 40, 55, 80)),
    gamma = real_neuron(pgamma, rgamma, shape = 3, scale = 1.4^(0:5)),
    lognormal = real_neuron(
      plnorm, rlnorm,
      meanlog = c(0, 0, 1), sdlog = c(0.4, 1.2, 0.7)
    ),
    uniform = real_neuron(punif, runif, min = 0:3 / 4, max = 1 + 0:3 / 4)
  )
  settings <- Map(settings_of, names(neurons), neurons, list(c(10, 40)))
  unlist(settings, recursive = FALSE, use.names = FALSE)
}

#' Heavy tails and artefacts
outlier_settings <- function() {
  artefacts <- function(x, rate) 0.95 * dpois(x, rate) + 0.05 / length(x)
  cauchy <- real_neuron(pcauchy, rcauchy, location = c(0, 2, 4, 6))
  c(
    settings_of("cauchy", cauchy, c(10, 40)),
    settings_of(
      "artefacts", counting_neuron(300, artefacts, 1:6 * 3), c(10, 40)
    ),
    settings_of(
      "artefacts_null", counting_neuron(300, artefacts, rep(8, 6)), c(10, 40)
    )
  )
}

#' Unequal trials, and many stimuli
design_settings <- function() {
  halving <- list(c(32, 16, 8, 4, 2, 2), c(128, 64, 32, 16, 8, 8))
  oddball <- list(c(54, 6), c(216, 24))
  ramp <- real_neuron(plogis, rlogis, location = 0:23 / 3)
  selective <- counting_neuron(
    400, dnbinom,
    size = 5, mu = qlnorm(ppoints(40), 1.2, 0.9)
  )
  c(
    settings_of("unequal", poisson_neuron(c(5, 8, 3, 12, 6, 15)), halving),
    settings_of("unequal_null", poisson_neuron(rep(5, 6)), halving),
    settings_of("oddball", poisson_neuron(c(4, 9)), oddball),
    settings_of("images40", selective, c(4, 12)),
    settings_of("categories60", poisson_neuron(rep(c(2, 6, 14), 20)), c(3, 8)),
    settings_of("ramp24", ramp, c(5, 15))
  )
}

# nolint end
