# One experiment: three contrasts in runs, and two units that drift.
truth <- withr::with_seed(1, {
  level <- rep(c(replicate(4, sample(3))), each = 8)
  onset <- 2 * seq_along(level)
  spikes <- do.call(rbind, lapply(1:2, function(unit) {
    counts <- rpois(96, (8 + 4 * level) * drifting(96, 0.08))
    trial <- rep(1:96, counts)
    data.frame(unit, trial, time = sample(1999, sum(counts), TRUE) / 1000)
  }))
  choice <- level + rnorm(96) > 2
  list(level = level, onset = onset, spikes = spikes, choice = choice)
})

# That experiment, written down in one of many ways.
written <- function(rows = 1:96, name = "contrast", values = 1:3 / 10,
                    error = 0, ms = FALSE, by_trial = FALSE) {
  scale <- if (ms) 1000 else 1
  labels <- values[truth$level]
  if (error > 0) labels <- labels * (1 + error * (-1)^(1:96))
  trials <- data.frame(onset = truth$onset * scale, labels)
  names(trials)[2] <- name
  trial <- truth$spikes$trial
  spikes <- transform(truth$spikes, time = time + truth$onset[trial])
  # A tracked variable has an order, which a recoding must keep.
  tracked <- sort(values)[truth$level] * labels / values[truth$level]
  samples <- data.frame(time = truth$onset + 1, tracked)[rows, ]
  given <- transform(spikes, time = time * scale, trial = NULL)
  if (by_trial) {
    # These ids say nothing of the order.
    trials$trial <- paste0("t", 96:1)
    given <- transform(truth$spikes, trial = trials$trial[trial])
  }
  x <- spike_trials(
    given, trials[rows, ],
    span = if (by_trial) c(0, 2), time_unit = if (ms) "ms" else "s"
  )
  list(x = x, label = name, spikes = spikes, samples = samples)
}

window <- c(0, 1)
counts_of <- function(x, label) {
  spike_counts(x, window, format = "matrix", stimulus = label)
}

# A new measure joins by adding one row. Each gives its `estimate`; the worth of
# the first unit's trials, or of both units', as `one` or `both`; and perhaps
# the number of `stimuli`.
measures <- list(
  bbmi = function(x, label, ...) {
    counts <- counts_of(x[1], label)
    data <- cbind(attr(counts, "trials"), .count = c(counts))
    fit <- bbmi(reformulate(paste0("`", label, "`"), ".count"), data)
    list(fit$estimate, one = fit$n_effective, stimuli = glance(fit)$stimuli)
  },
  joint = function(x, label, ...) {
    fit <- bbmi(counts_of(x, label), x$trials[[label]], time = x$trials$onset)
    list(fit$estimate, both = fit$n_effective)
  },
  scan = function(x, label, ...) {
    scan <- bbmi_scan(x, label, 1, window = window, permutations = 19)
    list(c(scan$estimate, scan$p_value), one = scan$n_effective[1])
  },
  test = function(x, label, ...) {
    scan <- bbmi_scan(x, label, 1, window = window, permutations = 19)
    list(mi_test(scan)$statistic)
  },
  decode = function(x, label, ...) {
    fit <- mi_decode(x, label, window)
    list(fit$estimate, both = fit$n_effective, stimuli = nrow(fit$confusion))
  },
  decode_matrix = function(x, label, ...) {
    counts <- counts_of(x, label)
    fit <- mi_decode(counts, x$trials[[label]], time = x$trials$onset)
    list(fit$estimate, both = fit$n_effective, stimuli = nrow(fit$confusion))
  },
  decode_scan = function(x, label, ...) {
    scan <- mi_decode_scan(x, label, 1, window = window, permutations = 3)
    list(c(scan$estimate, scan$null), both = glance(scan)$n_effective)
  },
  decode_curve = function(x, label, ...) {
    curve <- mi_decode_curve(x, label, window)
    list(curve$estimate, both = glance(curve)$n_effective)
  },
  pairs = function(x, label, ...) {
    pair <- mi_pairs(x, label, window)
    list(c(pair$estimate, pair$shuffled), both = pair$n_effective)
  },
  transfer = function(x, label, ...) {
    found <- mi_transfer(x, 1, 2, 0.25, 0.25, window, 19, stimulus = label)
    list(c(found$estimate, found$p_value))
  },
  choice = function(x, label, ...) {
    x$trials$.choice <- truth$choice[rank(x$trials$onset)]
    found <- mi_choice(x, label, ".choice", 1, 1, window, 19)
    list(unlist(found[choice_columns]))
  },
  feature_transfer = function(x, label, ...) {
    found <- mi_feature_transfer(x, 1, 2, label, 0.5, 0.5, window, NULL, 19)
    list(unlist(found[feature_fields]))
  },
  timing = function(x, label, ...) {
    found <- mi_timing(x[1], label, window, resolutions = 0.5)
    list(found$estimate, one = found$n_effective)
  },
  direct = function(x, label, ...) {
    found <- mi_direct(x[1], label, window, 0.1, 1)
    list(found$estimate, one = found$n_effective, stimuli = 96 / found$repeats)
  },
  psth = function(x, label, ...) {
    list(sort(bb_psth(x, 1, label, window, step = 0.25)$rate$rate))
  },
  tuning = function(spikes, samples, ...) {
    list(mi_tuning(spikes, samples, ~tracked, width = 2, shifts = 19)$estimate)
  }
)

# Every word that the package has treated specially in a label's name.
special_words <- c(
  "block", "run", "epoch", "day", "date", "file", "half", "rep", "repeat",
  "repetition", "duration", "dur", "trial_length", "start", "begin", "stop",
  "end", "start_time", "stop_time", "channel", "electrode", "cell", "neuron",
  "cluster", "area", "probe", "animal", "amplitude", "width", "total", "n",
  "estimate", "count", "stimulus"
)
mixed <- withr::with_seed(2, sample(96))
invariances <- c(
  list(
    "sorted by stimulus" = list(rows = order(truth$level)),
    "shuffled" = list(rows = mixed),
    "in trials, shuffled" = list(rows = mixed, by_trial = TRUE),
    "recoded" = list(values = c(30, 10, 20)),
    "with rounding errors" = list(error = 1e-13),
    "in milliseconds" = list(ms = TRUE),
    "named session" = list(name = "session", by_trial = TRUE)
  ),
  lapply(stats::setNames(nm = special_words), \(word) list(name = word))
)

measured <- function(how) {
  experiment <- do.call(written, how)
  lapply(measures, \(one) withr::with_seed(1, do.call(one, experiment)))
}
as_first_written <- measured(list())

test_that("all measures agree on the stimuli, and on what trials are worth", {
  for (field in c("one", "both", "stimuli")) {
    found <- unlist(lapply(as_first_written, `[[`, field))
    expect_gte(length(found), 4)
    expect_close(found, rep(found[1], length(found)), 1e-9, field)
    expect_lt(found[1], if (field == "stimuli") 4 else 80)
  }
})

for (name in names(invariances)) {
  test_that(paste("no measure changes when the experiment is", name), {
    expect_equal(
      measured(invariances[[name]]), as_first_written, tolerance = 1e-6
    )
  })
}

test_that("a label may be named without quotes", {
  x <- written(name = "brightness")$x
  expect_identical(
    bbmi_scan(x, brightness, 1), bbmi_scan(x, "brightness", 1)
  )
  expect_refusal(bbmi_scan(x, brightnes, 1), "no such label")
})

test_that("every measure takes several labels, and drops missing ones", {
  x <- written()$x
  x$trials$high <- x$trials$contrast > 0.15
  x$trials$top <- x$trials$contrast > 0.25
  x$trials$choice <- truth$choice
  holed <- x
  holed$trials$contrast[c(3, 50)] <- NA
  calls <- list(
    \(x, ...) bbmi_scan(x, ..., width = 1),
    \(x, ...) mi_decode(x, ..., window = window),
    \(x, ...) mi_decode_scan(x, ..., width = 1),
    \(x, ...) mi_decode_curve(x, ..., window = window),
    \(x, ...) mi_pairs(x, ..., window = window),
    \(x, ...) mi_transfer(x, 1, 2, 0.25, ...),
    \(x, ...) mi_choice(x, ..., width = 1),
    \(x, ...) mi_feature_transfer(x, 1, 2, ..., width = 1),
    \(x, ...) mi_timing(x, ..., window = window, resolutions = 0.5),
    \(x, ...) mi_direct(x, ..., window = window, step = 0.1, word_lengths = 1)
  )
  for (call in calls) {
    run <- function(...) withr::with_seed(1, call(...))
    expect_equal(
      run(x, stimulus = c("high", "top"))$estimate,
      run(x, stimulus = "contrast")$estimate
    )
    expect_refusal(run(holed, stimulus = "contrast"), "missing.*2 trials")
    dropped <- run(holed, stimulus = "contrast", na.rm = TRUE)
    expect_equal(
      dropped$estimate, run(x[, -c(3, 50)], stimulus = "contrast")$estimate
    )
    expect_output(print(dropped), "2 trials with a missing label")
  }
})

test_that("a measure can be marked in a call, a formula or a column", {
  withr::local_seed(3)
  angle <- runif(120, 0, 360)
  counts <- replicate(2, rpois(120, 4 * exp(cospi(angle / 180))))
  x <- recording_of_units(counts, angle, side = 1:2, hand = rep(1:2, each = 2))
  x$trials$marked <- circular(angle)
  expected <- bbmi(counts[, 1], circular(angle))$estimate
  scan <- function(x, ...) bbmi_scan(x, ..., width = 0.1)$estimate[1]
  expect_equal(scan(x, circular(angle)), expected)
  expect_equal(scan(x, ~ circular(angle)), expected)
  expect_equal(scan(subset(x, side > 0)[, 1:120], "marked"), expected)
  expect_equal(scan(x[, -1], "marked"), scan(x[, -1], circular(angle)))
  expect_equal(
    scan(x, "angle", condition = c("side", "hand")),
    bbmi(counts[, 1] ~ angle | side + hand, x$trials)$estimate
  )
  expect_equal(
    mi_pairs(x, circular(angle), c(0, 0.1))$first, expected
  )
  expect_refusal(mi_timing(x, circular(angle), c(0, 0.1)), "is measured")
  expect_gt(mi_decode(x, circular(angle), c(0, 0.1))$conf_int[1], 0.3)
  expect_refusal(scan(x, "side", condition = "side"), "must differ")
})
