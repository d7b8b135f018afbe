withr::local_seed(1)
local_quick_refusals()
withr::local_pdf(NULL)

stimulus <- rep(c("a", "b"), 8)
count <- stats::rpois(16, c(2, 5))
trials <- data.frame(trial = 1:16, stimulus = stimulus)
spikes <- data.frame(
  unit = "u", trial = rep(1:16, count), time = stats::runif(sum(count), 0, 0.2)
)
rasters <- matrix(stats::rbinom(160, 1, 0.2), 16)
cloud <- matrix(stats::rexp(40) - stats::rexp(40), 20)
codes <- cdma_codes(2)
received <- cdma_simulate(codes, 0.5, 4)$r

recording <- spike_trials(spikes, trials, span = c(0, 0.2))
information <- bbmi(count, stimulus, draws = 100)
density <- bb_density(count)
scan <- bbmi_scan(recording, width = 0.1, permutations = 20)
psth <- bb_psth(recording, "u", step = 0.02)
latency <- suppressWarnings(bb_latency(psth), "infobound_warning")
decoded <- mi_decode(recording, "stimulus", c(0, 0.2), folds = 2)
decode_scan <- mi_decode_scan(recording, width = 0.1, folds = 2)
direct <- list(
  x = recording, window = c(0, 0.2), step = 0.02, word_lengths = 1:2
)
units_scan <- bbmi_scan(it_cortex, width = 0.5, permutations = 9)
population <- im_population(cloud, 2, restarts = 1, shape = 1:2)
sound <- sin(1:60)
heard <- round(exp(sound))
filters <- im_dimensions(sound, heard, lags = 2)
decoder <- cdma_decoder(codes, 0.5)
two <- binned_recording(list(a = rasters, b = rasters[16:1, ]), stimulus, 0.02)
paired <- mi_pairs(two, window = c(0, 0.2))
transfer <- mi_transfer(two, "a", "b", 0.02)
tracked <- list(
  spikes = data.frame(unit = "u", time = 1:9 / 3),
  samples = data.frame(time = 1:30 / 10, x = 1:3), variable = ~x
)
tuning <- do.call(mi_tuning, tracked)
with_event <- recording
with_event$trials$event <- 0.05
sampled <- list(x = matrix(sin(1:1600), 16), trials = trials, sample_rate = 100)
signals <- do.call(signal_trials, sampled)

as_file <- function(table) {
  lines <- utils::capture.output(utils::write.csv(table, row.names = FALSE))
  spike_text_file(lines, frame = parent.frame())
}
spikes_file <- as_file(spikes)
trials_file <- as_file(trials)
sorted_folder <- phy_folder()
nwb_path <- if (requireNamespace("hdf5r", quietly = TRUE)) {
  nwb_file(
    list(id = 0L, spike_times = c(1.1, 3.2), spike_times_index = 2L),
    trials = list(id = 0:1, start_time = c(1, 3), stop_time = c(2, 4))
  )
}
if (!is.null(nwb_path)) {
  edit_hdf5(nwb_path, function(file) {
    add_group(file, "acquisition/speed", data = 1:2, timestamps = 1:2)
  })
}
mat_path <- withr::local_tempfile(fileext = ".mat")
if (requireNamespace("R.matlab", quietly = TRUE)) {
  R.matlab::writeMat(mat_path, rasters = rasters)
}

valid_calls <- list(
  bbmi = list(x = count, y = stimulus, draws = 100),
  continuous = list(x = count),
  circular = list(x = count, period = 12),
  bb_density = list(x = count),
  best_binning = list(fit = density),
  expected_boundaries = list(fit = density),
  expectation = list(fit = density, f = identity),
  posterior_draws = list(fit = information, n = 10),
  specific_information = list(fit = information, draws = 100),
  prior_adaptive = list(),
  prior_dirichlet = list(theta = c(1, 2)),
  prior_fixed = list(p = c(0.5, 0.5)),
  prior_rate = list(shape1 = 1, shape2 = 30),
  mi_classic = list(x = count, y = stimulus, method = "plugin"),
  mi_compare = list(x = count, y = stimulus, method = "plugin"),
  confint.bbmi = list(object = information),
  predict.bbmi = list(object = information, newdata = c(1, 2)),
  predict.bb_density = list(object = density, newdata = c(2, 3)),
  plot.bbmi = list(x = information, which = "bins"),
  plot.bb_density = list(x = density, which = "bins"),
  spike_trials = list(spikes = spikes, trials = trials, span = c(0, 0.2)),
  read_spikes = list(spikes = spikes_file, trials = trials_file),
  read_nwb = list(path = nwb_path),
  read_nwb_series = list(path = nwb_path),
  read_nwb_signals = list(path = if (!is.null(nwb_path)) nwb_signal_file()),
  read_suite2p = list(
    dir = suite2p_folder(), trials = data.frame(onset = 1:2), sample_rate = 10
  ),
  read_spike_times = list(path = sorted_folder),
  read_mat = list(path = mat_path),
  read_phy = list(
    dir = sorted_folder, trials = data.frame(onset = 1:2), span = c(0, 0.5)
  ),
  as_spike_trials = list(x = spikes, trials = trials),
  as_spike_trials.data.frame = list(x = spikes, trials = trials),
  as_spike_trials.array = list(x = rasters, trials = trials, bin_width = 0.01),
  as_spike_trials.list = list(x = list(0.1, c(0.1, 0.2)), trials = 1:2),
  as.data.frame.spike_trials = list(x = recording),
  subset.spike_trials = list(x = recording),
  "[.spike_trials" = list(x = recording, i = 1, j = 1:4),
  plot.spike_trials = list(x = recording),
  spike_counts = list(x = recording, window = c(0, 0.1)),
  signal_trials = sampled,
  signal_band = list(x = signals, band = c(15, 25)),
  signal_values = list(x = signals, window = c(0, 0.1)),
  as.data.frame.signal_trials = list(x = signals),
  subset.signal_trials = list(x = signals),
  "[.signal_trials" = list(x = signals, i = 1, j = 1:4),
  plot.signal_trials = list(x = signals),
  realign = list(x = with_event, to = "event"),
  bbmi_scan = list(x = recording, width = 0.1, window = c(0, 0.2)),
  scan_mean = list(scan = units_scan),
  summary.bbmi_scan = list(object = scan),
  plot.bbmi_scan = list(x = scan),
  bb_psth = list(x = recording, unit = "u", window = c(0, 0.2), step = 0.02),
  predict.bb_psth = list(object = psth, newdata = c(0.05, 0.1)),
  plot.bb_psth = list(x = psth),
  bb_latency = list(psth = psth),
  predict.bb_latency = list(object = latency, newdata = c(0.05, 0.1)),
  plot.bb_latency = list(x = latency),
  mi_decode = list(
    x = recording, stimulus = "stimulus", window = c(0, 0.2), folds = 2
  ),
  mi_decode_scan = list(x = recording, width = 0.1, folds = 2),
  summary.mi_decode_scan = list(object = decode_scan),
  plot.mi_decode_scan = list(x = decode_scan),
  mi_decode_curve = list(x = recording, window = c(0, 0.2), folds = 2),
  mi_timing = list(
    x = recording, window = c(0, 0.2), resolutions = c(0.1, 0.05), folds = 2
  ),
  plot.mi_timing = list(x = mi_timing(recording, window = c(0, 0.2))),
  mi_direct = direct,
  plot.mi_direct = list(x = do.call(mi_direct, direct)),
  mi_test = list(scan = units_scan),
  summary.infobound_table = list(object = mi_test(units_scan)),
  plot.infobound_table = list(x = mi_test(units_scan)),
  mi_tuning = tracked,
  tuning_curves = list(x = tuning),
  summary.mi_tuning = list(object = tuning),
  plot.mi_tuning = list(x = tuning),
  confint.mi_decode = list(object = decoded),
  predict.mi_decode = list(object = decoded, newdata = matrix(1:2)),
  mi_pairs = list(x = two, window = c(0, 0.2)),
  summary.mi_pairs = list(object = paired),
  plot.mi_pairs = list(x = paired),
  mi_transfer = list(x = two, from = "a", to = "b", width = 0.02),
  summary.mi_transfer = list(object = transfer),
  plot.mi_transfer = list(x = transfer),
  im_linear = list(x = cloud, n_components = 1),
  im_kernel = list(x = cloud, n_components = 1),
  im_population = list(x = cloud, n_units = 2, restarts = 1),
  im_ica = list(x = cloud),
  im_dimensions = list(x = sound, response = heard),
  predict.im_dimensions = list(object = filters, newdata = sound),
  plot.im_dimensions = list(x = filters),
  mi_capacity = list(fit = information),
  im_evaluate = list(fit = population, newdata = cloud + 1, draws = 20),
  im_information = list(fit = population, newdata = cloud),
  im_fisher = list(fit = population, newdata = cloud),
  im_laplace = list(fit = population, newdata = cloud + 1, draws = 20),
  im_decode = list(fit = population, responses = diag(2)),
  predict.im_fit = list(object = population, newdata = cloud),
  simulate.im_fit = list(object = population, newdata = cloud),
  plot.im_fit = list(x = population, newdata = cloud),
  cdma_codes = list(n_users = 2),
  cdma_simulate = list(G = codes, sigma = 0.5, n = 4),
  cdma_decoder = list(G = codes, sigma = 0.5),
  cdma_bound = list(G = codes, sigma = 0.5),
  cdma_error_rate = list(G = codes, sigma = 0.5),
  cdma_decode = list(r = received, G = codes, sigma = 0.5),
  cdma_information = list(G = codes, sigma = 0.5, n = 20),
  cdma_compare = list(G = codes, sigma = c(0.5, 1), methods = "mmse", n = 20),
  predict.cdma_decoder = list(object = decoder, newdata = received),
  summary.cdma_decoder = list(object = decoder),
  tidy.cdma_decoder = list(x = decoder),
  glance.cdma_decoder = list(x = decoder),
  print.cdma_comparison = list(x = cdma_compare(codes, 0.5, "mmse", n = 20))
)

test_that("every export, and every method with arguments, has a valid call", {
  expect_setequal(names(valid_calls), malformed_targets())
})

test_that("each kind of fault is noticed, and a refusal is none", {
  fault <- function(fun) malformed_fault(fun, list(x = 1), explained = "sd")
  expect_match(fault(function(x) stop("plain")), "error: plain")
  expect_match(fault(function(x) warning("plain")), "warning: plain")
  expect_match(fault(function(x) list(list(estimate = NA))), "in estimate")
  expect_match(fault(function(x) list(sd = NaN)), "in sd")
  expect_null(fault(function(x) list(sd = NA)))
  expect_null(fault(function(x) abort_infobound("No.")))
})

for (name in names(valid_calls)) {
  test_that(paste0(name, "() answers or refuses malformed arguments"), {
    if (startsWith(name, "read_nwb")) skip_if_not_installed("hdf5r")
    if (name == "read_mat") skip_if_not_installed("R.matlab")
    # A seed of its own, so that a new function changes no other's values.
    withr::local_seed(sum(utf8ToInt(name)))
    withr::local_output_sink(withr::local_tempfile())
    faults <- malformed_faults(name, valid_calls[[name]])
    expect(length(faults) == 0, paste(c("Faults:", faults), collapse = "\n"))
  })
}
