# The nulls and the tests of bench/nulls.R. A new measure adds one test.

n_trials <- 160
n_units <- 8
# Rates are set in steps of this many seconds. A trial starts every second.
tick <- 0.02
n_ticks <- n_trials / tick

#' A gain whose log is a normal process with an exponential memory
#'
#' @param seconds,size Numbers: the memory, and the sd of the log.
wandering <- function(seconds, size) {
  memory <- exp(-tick / seconds)
  noise <- rnorm(n_ticks, 0, size * sqrt(1 - memory^2))
  exp(c(stats::filter(noise, memory, "recursive", init = rnorm(1, 0, size))))
}

#' A gain that switches between 0 and 1, with exponential stays
#'
#' @param on,off Numbers: the mean stays, in seconds.
switching <- function(on, off) {
  ends <- cumsum(rexp(4 * n_trials / min(on, off), 1 / c(on, off)))
  1 - findInterval(seq_len(n_ticks) * tick, ends) %% 2
}

#' Poisson spike times
#'
#' @param rate Numeric vector, in spikes/s by tick.
poisson <- function(rate) {
  counts <- rpois(n_ticks, rate * tick)
  sort((rep(seq_len(n_ticks), counts) - runif(sum(counts))) * tick)
}

#' A null: the defaults are steady Poisson cells under shuffled stimuli
#'
#' @param stimulus Function that gives each trial's stimulus.
#' @param own,shared Functions that give a gain by tick, for each unit and all.
#' @param rate Number: the mean rate, in spikes/s.
#' @param fire Function that turns a rate by tick into spike times.
null_of <- function(stimulus = \() sample(rep_len(1:4, n_trials)), own = \() 1,
                    shared = \() 1, rate = 15, fire = poisson) {
  list(
    stimulus = stimulus, own = own, shared = shared, rate = rate, fire = fire
  )
}

drift <- function() wandering(40, 0.3)
in_runs <- function(length) \() rep_len(rep(1:4, each = length), n_trials)

nulls <- list(
  "Steady" = null_of(),
  "Drift, one run each" = null_of(in_runs(40), drift),
  "Weak drift, one run each" = null_of(in_runs(40), \() wandering(15, 0.1)),
  "Drift, runs of 10" = null_of(in_runs(10), drift),
  "Drift, trending label" = null_of(
    \() runif(n_trials) < seq(0.35, 0.85, length.out = n_trials), drift
  ),
  "Gain shared by trial" = null_of(
    shared = \() rep(exp(rnorm(n_trials, 0, 0.4)), each = 1 / tick)
  ),
  "Gain shared over minutes" = null_of(shared = \() wandering(90, 0.4)),
  "The same, runs of 10" = null_of(
    in_runs(10), shared = \() wandering(90, 0.4)
  ),
  "Up and down states" = null_of(shared = \() 1.5 * switching(0.6, 0.3)),
  "Bursts" = null_of(fire = function(rate) {
    first <- poisson(rate / 3)
    sizes <- 1 + rpois(length(first), 2)
    rep(first, sizes) + 0.004 * (sequence(sizes) - 1)
  }),
  "Refractoriness" = null_of(fire = function(rate) {
    times <- poisson(4 * rate)
    times[seq_along(times) %% 4 == 0]
  }),
  "Sparse firing" = null_of(rate = 0.4),
  "Unequal design" = null_of(\() sample(rep(1:4, c(112, 32, 10, 6))))
)

#' One experiment under a null
#'
#' @param null List from `null_of()`.
#' @param tuning Number: by how much the stimulus changes the log rate.
#' @return A list of the recording `x`, its `spikes`, the same as `calcium`, and
#'   `samples` of a position that they ignore.
experiment <- function(null, tuning = 0) {
  stimulus <- null$stimulus()
  shared <- null$rate * null$shared()
  spikes <- do.call(rbind, lapply(seq_len(n_units), function(unit) {
    preference <- tuning * sample(seq(-1, 1, length.out = max(stimulus) + 1))
    tuned <- rep(exp(preference[stimulus + 1]), each = 1 / tick)
    data.frame(unit, time = null$fire(shared * null$own() * tuned))
  }))
  trials <- data.frame(
    onset = seq_len(n_trials) - 1, stimulus = factor(stimulus),
    mixed = sample(rep_len(1:2, n_trials)),
    blocked = rep_len(rep(1:2, each = 16), n_trials)
  )
  # Calcium outlasts a trial, and the cells share half of their noise.
  noise <- matrix(rnorm(n_ticks * n_units), n_ticks) + rnorm(n_ticks)
  frames <- table(
    factor(ceiling(spikes$time / tick), seq_len(n_ticks)),
    factor(spikes$unit, seq_len(n_units))
  )
  traces <- stats::filter(unclass(frames) + noise / 4, exp(-tick), "recursive")
  list(
    calcium = signal_trials(
      matrix(traces, n_ticks), trials, 1 / tick,
      span = c(0, 0.5)
    ),
    x = spike_trials(spikes, trials, span = c(0, 0.5), time_unit = "s"),
    spikes = spikes,
    samples = data.frame(
      time = (seq_len(n_ticks) - 0.5) * tick, position = log(wandering(4, 1))
    )
  )
}

span <- c(0, 0.5)
pairs <- cbind(c(1, 3), c(2, 4))
scan_of <- function(x, ...) bbmi_scan(x, width = 0.25, permutations = 99, ...)
least_p <- function(table, by = rep("", nrow(table))) {
  tapply(table$p_adjusted, by, min)
}

#' False alarms of a readout, if choices follow the stimulus and no unit
#'
#' @param x A recording.
#' @param bias Numeric vector by trial, which adds to the evidence.
readout_alarms <- function(x, bias = 0) {
  evidence <- c(scale(as.integer(x$trials$stimulus))) + rnorm(n_trials)
  x$trials$choice <- evidence + bias - mean(bias) > 0
  found <- mi_choice(x[1:4], width = 0.25, permutations = 99)
  least_p(found, found$unit) <= 0.05
}

# Each gives a flag for each of its tests at 5%: was it a false alarm? `plain`
# has no tuning, and `tuned` the same tuning under every condition.
tests <- list(
  "bbmi" = function(plain, tuned) {
    counts <- spike_counts(plain$x, span)
    vapply(split(counts, counts$unit), function(own) {
      bbmi(count ~ stimulus, own)$log_bf > log(20)
    }, NA)
  },
  "scan" = function(plain, tuned) {
    scan <- scan_of(plain$x)
    least_p(scan, scan$unit) <= 0.05
  },
  "test" = \(plain, tuned) least_p(mi_test(scan_of(plain$x))) <= 0.05,
  "mixed" = function(plain, tuned) {
    least_p(mi_test(scan_of(tuned$x, by = "mixed"))) <= 0.05
  },
  "blocked" = function(plain, tuned) {
    least_p(mi_test(scan_of(tuned$x, by = "blocked"))) <= 0.05
  },
  "decode" = \(plain, tuned) mi_decode(plain$x, window = span)$conf_int[1] > 0,
  "decode scan" = function(plain, tuned) {
    scan <- mi_decode_scan(plain$x, width = 0.5, permutations = 19, folds = 5)
    least_p(scan) <= 0.05
  },
  "signal scan" = \(plain, tuned) least_p(scan_of(plain$calcium)) <= 0.05,
  "signal decode" = function(plain, tuned) {
    scan <- mi_decode_scan(
      plain$calcium,
      width = 0.5, permutations = 19, folds = 5
    )
    least_p(scan) <= 0.05
  },
  "choice" = \(plain, tuned) readout_alarms(tuned$x),
  "biased choice" = function(plain, tuned) {
    readout_alarms(tuned$x, log(wandering(20, 1))[seq_len(n_trials) / tick])
  },
  "synergy" = function(plain, tuned) {
    mi_pairs(plain$x, window = span, pairs = pairs)$synergy_p <= 0.05
  },
  "noise" = function(plain, tuned) {
    mi_pairs(plain$x, "stimulus", span, 1:2, permutations = 39)$noise_p <= 0.05
  },
  "transfer" = function(plain, tuned) {
    mi_transfer(plain$x, 1, 2:3, 0.02, permutations = 99)$p_value <= 0.05
  },
  "feature" = function(plain, tuned) {
    # The receiver is silent at first, so that its tuning is news.
    spikes <- tuned$spikes[tuned$spikes$unit <= 2, ]
    spikes <- spikes[spikes$unit == 1 | spikes$time %% 1 >= 0.25, ]
    trials <- tuned$x$trials[c("onset", "stimulus")]
    x <- spike_trials(spikes, trials, span = span, time_unit = "s")
    found <- mi_feature_transfer(x, 1, 2, width = 0.25, permutations = 99)
    found$p_adjusted <= 0.05
  },
  "timing" = function(plain, tuned) {
    mi_timing(plain$x[1], window = span, resolutions = 0.1)$gain_conf_low > 0
  },
  "direct" = function(plain, tuned) {
    direct <- mi_direct(plain$x[1:2], "stimulus", span, 0.02, 2, 19)
    direct$p_value <= 0.05
  },
  "direct interval" = function(plain, tuned) {
    direct <- mi_direct(plain$x[1:2], "stimulus", span, 0.004, 4)
    direct$conf_low > 0 | direct$conf_high < 0
  },
  "tuning" = function(plain, tuned) {
    spikes <- plain$spikes[plain$spikes$unit <= 2, ]
    mi_tuning(spikes, plain$samples, ~position, shifts = 99)$p_value <= 0.05
  }
)
