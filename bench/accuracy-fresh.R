# The fresh families of the accuracy benchmark. They were written before any
# estimator was run on them. Tune nothing on them, or they stop being a test.

# The builders come from accuracy-settings.R, which lintr cannot see.
# nolint start: object_usage_linter.

#' The settings of the fresh families
fresh_settings <- function() {
  c(spiking_settings(), analogue_settings(), stimulus_set_settings())
}

#' Counts of regular, bursting and gain-modulated neurons
spiking_settings <- function() {
  regular <- function(x, mean) {
    pgamma(4 * mean, 4 * x) - pgamma(4 * mean, 4 * (x + 1))
  }
  bursts <- function(x, events) {
    rowSums(outer(x, 0:60, function(x, k) dpois(k, events) * dpois(x, 3 * k)))
  }
  two_states <- function(x, up) 0.6 * dpois(x, up) + 0.4 * dpois(x, up / 4)
  saturating <- function(x, drive) {
    diff(c(0, pnorm(x[-length(x)] + 0.5, drive, 3), 1))
  }
  contrast <- c(0, 3, 6, 12, 25, 50, 100)
  c(
    settings_of("regular", counting_neuron(60, regular, 5:9 * 1.5), c(8, 30)),
    settings_of("bursting", counting_neuron(150, bursts, 2^(0:3)), c(12, 50)),
    settings_of(
      "two_states", counting_neuron(90, two_states, 4 + 0:5 * 6), c(10, 40)
    ),
    settings_of(
      "saturating",
      counting_neuron(15, saturating, 18 * contrast^2 / (contrast^2 + 20^2)),
      c(6, 25)
    ),
    settings_of("suppressed", poisson_neuron(c(rep(9, 7), 1, 3, 6)), c(8, 30))
  )
}

#' Latencies, powers and fluorescence
analogue_settings <- function() {
  pflash <- function(x, p) (1 - p) * pnorm(x) + p * pnorm(x, 5, 2)
  rflash <- function(n, p) ifelse(runif(n) < p, rnorm(n, 5, 2), rnorm(n))
  pshifted <- function(x, shift) pt(x - shift, 3)
  rshifted <- function(n, shift) shift + rt(n, 3)
  latency <- real_neuron(
    pweibull, rweibull,
    shape = c(5, 4, 3, 2.5, 2), scale = c(4, 4.8, 6, 7, 9)
  )
  c(
    settings_of("latency", latency, c(10, 40)),
    settings_of("power", real_neuron(pexp, rexp, rate = 2.5^-(0:2)), c(20, 80)),
    settings_of("calcium", real_neuron(pflash, rflash, p = 0:7 / 9), c(10, 40)),
    settings_of(
      "heavy", real_neuron(pshifted, rshifted, shift = 0:1), c(25, 100)
    )
  )
}

#' Larger and uneven sets of stimuli
stimulus_set_settings <- function() {
  tones <- poisson_neuron(0.4 + 5 * exp(-(1:30 - 12)^2 / 18))
  faces <- counting_neuron(
    200, dnbinom,
    size = 6, mu = c(8 + 1:10, 2 + 1:40 / 15)
  )
  uneven <- list(c(60, rep(8, 8)), c(200, rep(25, 8)))
  c(
    settings_of("tones30", tones, c(5, 15)),
    settings_of("faces50", faces, c(4, 10)),
    settings_of("blank", poisson_neuron(c(2, tuning_curve(8, 2, 7))), uneven)
  )
}

# nolint end
