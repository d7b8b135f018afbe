# The cases of tools/stress.R. In each, the last statement is the call under
# test, and those before it make its input.

source("tests/testthat/helper-spike-files.R")
source("tests/testthat/helper-signal-files.R")

recording <- function(trials = 20, units = 1, span = 1, spikes = 5 * trials) {
  spike_trials(
    data.frame(
      unit = rep_len(seq_len(units), spikes),
      trial = sample.int(trials, spikes, TRUE), time = runif(spikes, 0, span)
    ),
    data.frame(trial = seq_len(trials), stimulus = rep_len(1:4, trials)),
    span = c(0, span), time_unit = "s", keep_silence = TRUE
  )
}
with_choice <- function(x, choices = 2) {
  x$trials$choice <- sample(rep_len(seq_len(choices), nrow(x$trials)))
  x
}
# Trials of a second, cut from traces at 1,000 samples a second.
traces <- function(trials = 20, units = 1, onset = seq_len(trials)) {
  signal_trials(
    matrix(runif(1000 * (max(onset) + 2) * units), ncol = units),
    data.frame(onset = onset, stimulus = rep_len(1:4, trials)), 1000,
    span = 0:1
  )
}
cloud <- function(n, d) matrix(rexp(n * d) * runif(n * d, -1, 1), n)
small_bbmi <- function() bbmi(rpois(40, 3), rep(1:2, 20))
small_population <- function(units = 2) {
  im_population(cloud(50, 2), units, restarts = 1, maxit = 0)
}
track <- function(seconds = 100) data.frame(time = 0:(10 * seconds) / 10)
# Ten million spikes of 100 units, on a session's clock.
session <- function() {
  data.frame(unit = 1:100, time = round(runif(1e7, 0, 1e4), 5))
}
session_file <- function() {
  path <- tempfile(fileext = ".csv")
  data.table::fwrite(session(), path)
  path
}
onsets <- data.frame(onset = 0:9999)
# A series of speeds, which takes no room because it is never written.
series_file <- function(samples) {
  edit_hdf5(nwb_file(NULL, frame = globalenv()), function(file) {
    add_group(file, "acquisition/speed", starting_time = 0)
    set_attributes(file, "acquisition/speed/starting_time", rate = 1)
    file$create_dataset(
      "acquisition/speed/data",
      dtype = hdf5r::h5types$H5T_NATIVE_DOUBLE, dims = samples
    )
  })
}

# Named by a pattern that the refusal must match.
limit_cases <- alist(
  "10,000" = bbmi(1:20002, gl(10001, 2)),
  "10,000" = bbmi(x ~ y | factor(x), data.frame(x = 1:10001, y = 1)),
  "100,000,000" = bbmi(1:100000001, 1:100000001),
  "trials" = bbmi(as.table(matrix(3e11, 2, 2))),
  "20,000" = bbmi(c(0, 20000), c(1, 1), prior_dirichlet()),
  "bins" = bbmi(c(1, 20000), c(1, 1), prior_dirichlet(), max_bins = 401),
  "bins" = bbmi(rnorm(4004), gl(1001, 4)),
  "stimuli" = bbmi(1:10000 * 2, rep_len(1:1001, 10000), prior_dirichlet()),
  "4 responses" = bbmi(cbind(a, a, a, a, a) ~ a, list(a = c(1, 1, 2, 2))),
  "101" = bbmi(cloud(202, 2), rep(1:101, 2)),
  "2 dimensions" = bbmi(1:9, continuous(cloud(9, 3))),
  "draws" = bbmi(1:4, c(1, 1, 2, 2), draws = 1e7 + 1),
  "20,000" = bb_density(c(0, 20000)),
  "bins" = bb_density(c(1, 20000), max_bins = 401),
  "64" = prior_dirichlet(1:65),
  "10,000,000" = posterior_draws(small_bbmi(), 1e7 + 1),
  "`n`" = posterior_draws(bb_density(c(1, 100)), 500001),
  "draws" = specific_information(bbmi(1:12, rep(1:6, 2)), draws = 8333334),
  "newdata" = predict(small_bbmi(), 1:50000001),
  "10,000" = mi_classic(1:20002, rep(1:10001, 2)),
  "100,000,000" = mi_classic(1:100000001, 1:100000001),
  "1,000,000" = mi_classic(1:1000001, rep_len(1:2, 1000001), "plugin"),
  "neighbours" = mi_classic(runif(400), rep(1:2, 200), "knn", neighbours = 101),
  "200" = mi_decode(matrix(1:603), rep(1:201, 3)),
  "million|10,000,000" = mi_decode(matrix(0L, 1e4, 1001), rep(1:2, 5000)),
  "million|10,000,000" = mi_decode(matrix(1:50200), rep(1:200, 251)),
  "onset" = as_spike_trials(list(1000001, 1), 1:2),
  "spikes" = spike_trials(
    data.frame(time = 1:50001 / 1e5), data.frame(onset = 1:1000 / 1e4),
    span = c(-1, 1)
  ),
  "50 million" = as_spike_trials(matrix(1e7, 3, 2), bin_width = 1),
  "million" = spike_counts(recording(50001, 1000, spikes = 1000), 0:1),
  "200 million" = read_nwb_series(series_file(2e8 + 1), "speed"),
  "50,000,000" = as.data.frame(traces(501, 100, onset = 1:501 / 10)),
  "million" = signal_values(traces(50001, 1000, 1:50001 / 1e4), 0:1),
  "2,000,000,000" = signal_trials(
    list(
      trial = c(list(matrix(0, 1, 1e6)), rep(list(matrix(0, 1, 2)), 2000)),
      time = c(list(1:1e6 - 1), rep(list(0:1), 2000)), label = list("Cz")
    ),
    data.frame(stimulus = 1:2001)
  ),
  "100,000" = bbmi_scan(traces(), width = 0.01, step = 9e-6),
  "100 million|100,000,000" = {
    mi_capacity(bbmi(rnorm(1000100), rep(1:100, 10001), draws = 0))
  },
  "10,000" = mi_compare(1:20002, rep(1:10001, 2)),
  "200,000" = mi_decode(rnorm(200001), 0:2e5 %% 2, decoder = "kernel"),
  "1,000" = mi_decode(cloud(9, 1), rep(1:3, 3), folds = 1001),
  "10,000" = mi_decode_curve(cloud(9, 2), rep(1:3, 3), repeats = 10001),
  "1,000" = mi_decode_scan(recording(), width = 1 / 1001, generalise = TRUE),
  "100\\s+million" = {
    x <- recording(1001, 100)
    mi_decode_scan(x, width = 0.001, generalise = TRUE)
  },
  "50 million" = mi_decode_scan(recording(), width = 0.1, permutations = 6e6),
  "up to 50" = mi_timing(recording(), window = 0:1, resolutions = 1:51 / 100),
  "10,000" = mi_feature_transfer(recording(20, 2), 1, 2, width = 9e-5),
  "20,000,000" = mi_feature_transfer(
    recording(2004, 2), 1, 2,
    width = 0.5, permutations = 1e4
  ),
  "to 100" = mi_direct(recording(), NULL, 0:1, 0.001, 101),
  "10,000" = mi_direct(recording(), NULL, 0:1, 0.1, 1, permutations = 10001),
  "10,000" = mi_pairs(recording(20, 2), window = 0:1, permutations = 10001),
  "100\\s+stimuli" = {
    x <- recording(202, 2)
    x$trials$stimulus <- 1:101
    mi_pairs(x, window = 0:1)
  },
  "500,000" = mi_transfer(recording(100, 710, spikes = 710), NULL, NULL, 0.1),
  "given units" = mi_transfer(recording(20, 9), 1, 2, 0.001, 0.1, given = 3:9),
  "1,000 times" = mi_transfer(recording(20, 2), 1, 2, 1e-4, 1:1001 / 1e4),
  "2,000,000" = mi_transfer(recording(20, 50), NULL, NULL, 1e-4, 1:999 / 1e4),
  "100,000" = mi_transfer(recording(20, 2), 1, 2, 0.1, permutations = 100001),
  "10,000 units" = {
    mi_tuning(data.frame(unit = 1:10001, time = 1), track(), ~time)
  },
  "10,000 fits" = {
    mi_tuning(data.frame(unit = 1:11, time = 1), track(), ~time, lag = 1:1000)
  },
  "100,000" = {
    mi_tuning(data.frame(unit = 1, time = 1), track(), ~time, shifts = 100001)
  },
  "5,000,000" = mi_timing(recording(), window = 0:1, resolutions = 1e-6),
  "100,000" = {
    mi_choice(with_choice(recording()), width = 1, permutations = 100001)
  },
  "50,000,000" = mi_timing(recording(2400), window = 0:1, method = "metric"),
  "10,000,000" = mi_direct(recording(), NULL, 0:1, 1e-6, 1),
  "100,000" = mi_choice(with_choice(recording()), width = 1 / 100001),
  "limit is 20" = mi_choice(with_choice(recording(99), 21), width = 1),
  "10,000" = mi_decode_scan(recording(), width = 1 / 10001),
  "100,000" = bbmi_scan(recording(), width = 1 / 100001),
  "99,009" = bbmi_scan(recording(40, 101), width = 1e-5),
  "10,000,000" = bbmi_scan(recording(), width = 1, permutations = 1e7 + 1),
  "200,000" = {
    x <- recording(200001, spikes = 100)
    bbmi_scan(x, width = 1, permutations = 10)
  },
  "500,000" = mi_pairs(recording(100, 1001, spikes = 2002), window = 0:1),
  "500,000" = mi_pairs(recording(100, 40), width = 0.001),
  "5,000,000" = mi_transfer(recording(100, 2), 1, 2, width = 1e-5),
  "2,000,000" = mi_tuning(
    data.frame(unit = 1, time = 1), data.frame(time = 1:201), ~time, 1e-4
  ),
  "20,000" = bb_psth(recording(span = 20.001), "1"),
  "bins" = bb_psth(recording(span = 20), "1", max_bins = 401),
  "groups" = {
    x <- as_spike_trials(rep(list(1:99 / 5), 501), 1:501, span = c(0, 20))
    bb_psth(x, "1", by = "stimulus")
  },
  "100,000,000" = im_linear(1:100000001, 1),
  "500" = im_linear(cloud(502, 501), 501),
  "20,000,000" = im_population(cloud(40001, 1), 500),
  "1,000" = im_linear(cloud(1001, 1001), 1, decoder = "full"),
  "100" = im_linear(cloud(200, 2), 1, decoder = "mixture", n_mixture = 101),
  "10,000,000" = im_linear(cloud(200002, 50), 1, target = rep(1:2, 100001)),
  "to 100" = im_linear(cloud(303, 2), 1, target = rep(1:101, 3)),
  "1,000" = im_kernel(cloud(20, 2), 1, max_rank = 1001),
  "100,000,000" = im_kernel(cloud(200001, 1), 1),
  "rate_budget" = im_population(cloud(20, 2), 2, "poisson", rate_budget = 2e4),
  "500" = im_ica(cloud(502, 501)),
  "1,000" = im_dimensions(cloud(600, 11), rpois(600, 1), lags = 91),
  "50,000,000" = im_dimensions(rnorm(50001), rpois(50001, 1), lags = 1000),
  "to 4" = im_dimensions(cloud(100, 9), rpois(100, 1), 5),
  "draws" = im_evaluate(small_population(), draws = 1e7 + 1),
  "draws" = im_information(small_population(), draws = 1e7 + 1),
  "draws" = im_laplace(small_population(), draws = 1e7 + 1),
  "20,000,000" = simulate(small_population(), 200001),
  "n_samples" = predict(small_population(), n_samples = 1e6 + 1),
  "20,000,000" = im_fisher(small_population(100), cloud(200001, 2)),
  "100,000,000" = im_decode(im_linear(cloud(9, 1000), 1), cloud(100001, 1)),
  "2,000" = cdma_error_rate(cloud(1, 2001), 1),
  "2,000" = cdma_codes(2001, type = "gaussian"),
  "1,000" = cdma_codes(1001),
  "10,000,000" = cdma_codes(1000, 10001, "gaussian"),
  "2,000" = cdma_bound(cloud(1, 2001), 1),
  "10,000,000" = cdma_decoder(matrix(1, 10001, 1000), 1),
  "24" = cdma_decode(cloud(1, 25), diag(25), 1, "mpm"),
  "24" = cdma_information(diag(25), 1),
  "`n`" = cdma_information(diag(2), 1, 1e7 + 1),
  "`n`" = cdma_simulate(diag(2), 1, 1e7 + 1),
  "1,000" = cdma_compare(diag(2), 1:1001)
)

interrupt_cases <- alist(
  spike_trials(session(), onsets, 0:1),
  as_spike_trials(array(rpois(2e7, 0.1), c(200, 1000, 100)), bin_width = 1e-3),
  read_spikes(session_file(), onsets, 0:1),
  read_spike_times(session_file()),
  {
    dir <- phy_folder(1:3e6 * 100, rep(1:100, 3e4), frame = globalenv())
    read_phy(dir, onsets, 0:1)
  },
  {
    path <- nwb_file(frame = globalenv(), list(
      id = 1:100, spike_times = c(replicate(100, sort(runif(1e5, 0, 1e4)))),
      spike_times_index = 1:100 * 1e5
    ))
    read_nwb(path, trials = onsets, span = 0:1)
  },
  read_nwb_series(series_file(2e7), "speed"),
  {
    path <- tempfile(fileext = ".mat")
    R.matlab::writeMat(path, raster = matrix(rpois(1e7, 0.1), 1000))
    read_mat(path)
  },
  {
    dir <- suite2p_folder(ramps(500, 2e4), rep(1, 500), frame = globalenv())
    read_suite2p(dir, data.frame(onset = 1:1000), 0:1, 10)
  },
  {
    path <- nwb_signal_file(ramps(3, 1e7), frame = globalenv())
    read_nwb_signals(path, trials = onsets, span = 0:1)
  },
  signal_trials(matrix(runif(5e7), ncol = 5), onsets, 1000, span = 0:1),
  signal_band(traces(4000, 4), c(30, 80)),
  signal_values(traces(500, 100), 0:1),
  {
    x <- recording(10000, 100, spikes = 1e7)
    x$trials$event <- runif(10000, 0.2, 0.4)
    realign(x, "event")
  },
  bbmi_scan(traces(200, 50), width = 0.01, permutations = 1e4),
  bbmi_scan(recording(40, 1000, spikes = 2e5), width = 0.01, permutations = 0),
  scan_mean(bbmi_scan(recording(40, 500, spikes = 1e5), width = 0.02)),
  mi_capacity(bbmi(rnorm(2e4) + 1:100 / 20, rep(1:100, 200))),
  spike_counts(recording(10000, 1000, spikes = 1e6), 0:1),
  best_binning(bb_density(sample(4000, 3000), prior_dirichlet(1))),
  expected_boundaries(bb_density(sample(4000, 3000), prior_dirichlet(1))),
  expectation(bb_density(sample(4000, 3000), prior_dirichlet(1)), sqrt),
  predict(bbmi(rnorm(400) + 1:4, rep(1:4, 100)), rnorm(5e6)),
  predict(bbmi(cloud(400, 2), rep(1:4, 100)), cloud(1e6, 2)),
  mi_compare(rnorm(1e6), rep(1:4, 25e4)),
  mi_test(bbmi_scan(recording(20, 100), width = 0.05, permutations = 1000)),
  bbmi_scan(recording(2000), width = 0.1, response = "latency"),
  predict(mi_decode(cloud(60, 100), rep(1:20, 3)), cloud(1e5, 100)),
  bbmi(rnorm(4000), rep(1:1000, 4)),
  bbmi(cloud(2000, 4), rep(1:100, 20)),
  bbmi(rnorm(2e4) ~ continuous(cloud(2e4, 2)) | rnorm(2e4)),
  bbmi(sample(2e4, 3000), rep(1:3, 1000), prior_dirichlet()),
  bbmi(rnorm(1e5) + 1:100 / 50, rep(1:100, 1000), draws = 1e6),
  bb_density(sample(2e4, 3000)),
  {
    fit <- bbmi(rnorm(400) + 1:4, rep(1:4, 100))
    posterior_draws(fit, 1e7)
  },
  {
    fit <- bbmi(rnorm(400) + 1:4, rep(1:4, 100))
    specific_information(fit, draws = 1e7)
  },
  bbmi_scan(recording(200), width = 0.1, step = 0.01, permutations = 1e6),
  bb_psth(recording(200, span = 20), "1", max_bins = 200),
  {
    fit <- bb_psth(recording(200, span = 3), "1", max_bins = 1)
    fit$max_bins <- 2000
    bb_latency(fit)
  },
  mi_classic(rnorm(1e6), rep(1:4, 25e4)),
  mi_decode(matrix(rpois(1e7, 3), 2000), rep(1:20, 100)),
  mi_decode(matrix(rpois(4e6, 3), 1e4), continuous(cloud(1e4, 2))),
  mi_timing(recording(9000), window = 0:1, folds = 100),
  mi_timing(recording(spikes = 1e6), window = 0:1, method = "metric"),
  mi_direct(recording(200), NULL, 0:1, 1e-4, 1:20, permutations = 1e4),
  mi_choice(with_choice(recording(2000)), width = 0.001, permutations = 1e5),
  mi_direct(recording(4, span = 2500), NULL, c(0, 2500), 1e-3, 1:20),
  mi_feature_transfer(
    recording(2000, 2), 1, 2,
    width = 0.01, permutations = 1e4
  ),
  mi_decode_scan(recording(200), width = 0.1, permutations = 1e6),
  mi_decode_curve(matrix(rpois(1e5, 3), 1000), rep(1:4, 250), repeats = 1e4),
  mi_pairs(recording(200, 300), window = c(0, 1)),
  mi_transfer(recording(200, 9), NULL, NULL, 1e-3, permutations = 1e5),
  mi_tuning(
    data.frame(unit = 1:500, time = runif(1e6, 0, 1000)),
    data.frame(time = 1:1e4 / 10), ~ sin(time),
    shifts = 1e5
  ),
  im_linear(cloud(1500, 1500), 500),
  im_linear(cloud(2000, 1000), 20, decoder = "full", constraint = "power"),
  im_linear(cloud(2000, 20), 3, decoder = "mixture"),
  im_kernel(cloud(1500, 10), 5, max_rank = 1000, bandwidth = 1:3),
  im_kernel(cloud(2000, 10), 5, objective = "bound"),
  im_population(cloud(5000, 600), 64),
  im_population(cloud(20000, 3), 100, "poisson", tuning = "bell"),
  im_linear(cloud(10000, 1000), 3, target = rep(1:100, 100)),
  im_kernel(cloud(100000, 50), 50),
  im_ica(cloud(5000, 500)),
  im_dimensions(cloud(50000, 200), rpois(50000, 1), 3),
  im_evaluate(small_population(20), draws = 1e6),
  im_information(small_population(22), cloud(20000, 2)),
  im_laplace(small_population(20), draws = 1e6),
  im_fisher(small_population(), cloud(1e6, 2)),
  predict(small_population(20), n_samples = 1e6),
  simulate(small_population(20), 20000),
  {
    fit <- im_linear(cloud(200, 20), 3, decoder = "mixture", maxit = 0)
    im_decode(fit, array(rnorm(3e7), c(1000, 3, 10000)))
  },
  cdma_codes(1000),
  cdma_codes(2000, type = "orthogonal"),
  cdma_decoder(cloud(300, 300), 3),
  cdma_decoder(cloud(2000, 2000), 3, "decorrelator"),
  cdma_bound(cloud(2000, 2000), 3, "mmse", gradient = TRUE),
  cdma_error_rate(cloud(2000, 2000), 3, "matched"),
  cdma_simulate(cloud(2000, 2000), 1, 10000),
  cdma_decode(cloud(1000, 24), cloud(24, 24), 10, "mpm"),
  cdma_decode(cloud(10000, 500), cloud(500, 500), 3, "mean_field"),
  cdma_information(cloud(24, 24), 10),
  cdma_compare(cloud(16, 16), 1:1000 / 100)
)
