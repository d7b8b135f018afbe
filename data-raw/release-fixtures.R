# Saves a small object of every class, with what it printed and tabulated, for
# test-migrate.R. Run it once for a release, with that release installed:
#   R_LIBS=ITS_LIBRARY Rscript data-raw/release-fixtures.R
library(infobound)
options(infobound.threads = 1, width = 80)
set.seed(1)

cell <- subset(it_counts, unit == "bp1001spk_04A" & trial <= 126)
recording <- subset(it_cortex, trial <= 63)
unit <- "bp1001spk_04A"
points <- matrix(rnorm(160), 40) %*% diag(4:1)
codes <- cdma_codes(3, 5)
received <- cdma_simulate(codes, 0.5, 4)$r

objects <- list(
  bbmi = bbmi(count ~ stimulus, cell, draws = 200),
  bbmi_conditional = bbmi(count ~ stimulus | position, cell, draws = 200),
  bbmi_dirichlet = bbmi(count ~ stimulus, cell, prior_dirichlet(), draws = 200),
  bb_prior = prior_adaptive(),
  bb_density = bb_density(cell$count),
  mi_classic = mi_classic(count ~ stimulus, cell),
  spike_trials = recording,
  bbmi_scan = bbmi_scan(recording, width = 0.25, permutations = 50),
  bb_psth = bb_psth(recording, unit, step = 0.02),
  mi_decode = mi_decode(recording, window = c(0.1, 0.35)),
  im_linear = im_linear(points, 2),
  im_mixture = im_linear(points, 1, decoder = "mixture", n_mixture = 2),
  im_kernel = im_kernel(points, 2),
  im_population = im_population(points, 3),
  im_poisson = im_population(points, 3, family = "poisson"),
  im_ica = im_ica(matrix(rexp(120), 60)),
  cdma_bound = cdma_bound(codes, 0.5),
  cdma_decoder = cdma_decoder(codes, 0.5),
  cdma_decoding = cdma_decode(received, codes, 0.5),
  cdma_information = cdma_information(codes, 0.5),
  cdma_comparison = cdma_compare(codes, c(0.5, 1))
)
objects$bb_latency <- bb_latency(objects$bb_psth)
runs <- rep(rep(1:2, each = 20), 3)
drifting <- rpois(120, 3 * runs + 1:120 / 10)
objects$bbmi_drifting <- bbmi(drifting, runs)
objects$mi_test <- mi_test(objects$bbmi_scan)
window <- c(0.1, 0.35)
objects$mi_decode_scan <- mi_decode_scan(recording, width = 0.5)
objects$mi_decode_curve <- mi_decode_curve(recording, window = window)
objects$mi_pairs <- mi_pairs(recording[1:3], window = window)
objects$mi_transfer <- mi_transfer(recording, 1, 2, 0.05, 1:2 / 20)
objects$mi_timing <- mi_timing(
  recording[1:2], window = window, resolutions = 0.1
)
objects$mi_direct <- mi_direct(recording[1], "stimulus", window, 0.05, 1:2)
samples <- data.frame(time = 1:500 / 25, x = sin(1:500 / 10))
spikes <- data.frame(unit = 1, time = samples$time[runif(500) < samples$x])
objects$mi_tuning <- mi_tuning(spikes, samples, ~x)
lost <- data.frame(trial = sample(30, 300, TRUE), time = runif(300))
objects$spike_trials_lost <- spike_trials(
  lost, data.frame(trial = 1:60, stimulus = 1:2), 0:1
)
objects$mi_capacity <- mi_capacity(objects$bbmi)
objects$im_dimensions <- im_dimensions(
  rbind(points, -points), rpois(80, exp(c(points[, 4], -points[, 4])))
)
side <- sample(rep(1:2, 30))
volts <- array(rnorm(360), c(60, 3, 2)) + side
chosen <- data.frame(stimulus = side, choice = volts[, 2, 1] > 1.5)
field <- objects$signal_trials <- signal_trials(volts, chosen, 10)
objects$mi_choice <- mi_choice(field, permutations = 19)
objects$mi_feature_transfer <- mi_feature_transfer(field, 1, 2)

saved <- lapply(objects, function(object) {
  list(
    object = object, printed = capture.output(print(object)),
    tidy = tryCatch(tidy(object), error = function(error) NULL),
    glance = tryCatch(glance(object), error = function(error) NULL)
  )
})
file <- sprintf("release-%s.rds", packageVersion("infobound"))
saveRDS(saved, file.path("tests/testthat/fixtures", file), compress = "xz")
