# The cases of bench/calls.R.

#' A call and its peer
#'
#' @param ours,theirs Expressions.
#' @param peer String that describes `theirs`.
#' @param times Expression: how many of `theirs` make the job of `ours`.
#' @param name String, by default the function that `ours` calls.
race <- function(ours, peer, theirs, times = 1, name = NULL) {
  ours <- substitute(ours)
  list(
    ours = ours, theirs = substitute(theirs), times = substitute(times),
    peer = peer, name = c(name, paste0(ours[[1]], "()"))[1]
  )
}

#' Races that share their inputs
#'
#' @param name String.
#' @param small,large Named numeric vectors: the variables that `setup` sees.
#' @param setup Expression that makes the inputs.
#' @param ... Lists from `race()`.
topic <- function(name, small, large, setup, ...) {
  list(
    name = name, sizes = list(small, large), setup = substitute(setup),
    races = list(...)
  )
}

reading <- topic(
  "Reading", c(units = 5, trials = 120), c(units = 150, trials = 1200),
  {
    tables <- tuned_tables(units, trials)
    spikes <- tables$spikes
    labels <- cbind(tables$trials, onset = seq_len(trials))
    x <- spike_trials(spikes, tables$trials, 0:1)
    x$trials$event <- runif(x$n_trials, 0.2, 0.4)
    cell <- spikes$trial + trials * (spikes$unit - 1)
    raster <- plain_raster(tables, 1000)
    volts <- array(rnorm(trials * 5000), c(trials, 1000, 5))
    field <- signal_trials(volts, tables$trials, 1000)
    session <- data.frame(unit = spikes$unit, time = spikes$trial + spikes$time)
    aligned <- tempfile(fileext = ".csv")
    data.table::fwrite(spikes, aligned)
    clocked <- tempfile(fileext = ".csv")
    data.table::fwrite(session, clocked)
    phy <- phy_folder(
      round(3e4 * session$time), spikes$unit,
      paste0(seq_len(units), "\tgood"), globalenv()
    )
    nwb <- nwb_file(frame = globalenv(), list(
      id = seq_len(units), spike_times = session$time[order(spikes$unit)],
      spike_times_index = cumsum(tabulate(spikes$unit))
    ))
    edit_hdf5(nwb, function(file) {
      add_group(
        file, "acquisition/speed",
        timestamps = 1:(500 * trials) / 500, data = rexp(500 * trials)
      )
    })
    datasets <- function(..., path = nwb) {
      file <- hdf5r::H5File$new(path, "r")
      on.exit(file$close_all())
      lapply(c(...), function(name) file[[name]]$read())
    }
    frames <- matrix(rnorm(units * 10 * (trials + 1)), units)
    imaged <- suite2p_folder(frames, rep(1, units), frame = globalenv())
    series <- nwb_signal_file(frames[1:3, ], frame = globalenv())
    mat <- tempfile(fileext = ".mat")
    R.matlab::writeMat(mat, raster = raster, stimulus = labels$stimulus)
  },
  race(
    read_spikes(aligned, tables$trials, 0:1),
    "`fread()`", data.table::fread(aligned)
  ),
  race(read_spike_times(clocked), "`fread()`", data.table::fread(clocked)),
  race(
    suppressMessages(read_phy(phy, labels, 0:1)),
    "`fread()` of the same spikes", data.table::fread(clocked),
    name = "read_phy()"
  ),
  race(
    read_nwb(nwb, trials = labels, span = 0:1),
    "hdf5r, the spike times alone", datasets("units/spike_times")
  ),
  race(
    read_nwb_series(nwb, "speed"), "hdf5r, the two arrays",
    datasets("acquisition/speed/data", "acquisition/speed/timestamps")
  ),
  race(
    read_suite2p(imaged, labels, 0:1, 10), "`readBin()` of the two files",
    lapply(Sys.glob(file.path(imaged, "F*")), readBin, 0, length(frames), 4)
  ),
  race(
    read_nwb_signals(series, trials = labels, span = 0:1), "hdf5r, the array",
    datasets("processing/module/traces/series/data", path = series)
  ),
  race(read_mat(mat), "`R.matlab::readMat()`", R.matlab::readMat(mat)),
  race(
    spike_trials(spikes, tables$trials, 0:1),
    "`split()` by unit and trial", split(spikes$time, cell)
  ),
  race(
    as_spike_trials(raster, tables$trials, bin_width = 0.001),
    "`which()` on the raster", which(raster > 0, arr.ind = TRUE)
  ),
  race(
    spike_counts(x, c(0.2, 0.6)), "`tabulate()`", plain_counts(tables, 0.2, 0.6)
  ),
  race(
    realign(x, "event"), "`transform()` of the spikes",
    transform(spikes, time = time - x$trials$event[trial])
  ),
  race(
    signal_trials(volts, tables$trials, 1000),
    "`range()` of the samples", range(volts)
  ),
  race(
    signal_band(field, c(30, 80)), "`mvfft()` there and back",
    apply(volts, 3, \(own) mvfft(mvfft(t(own)), inverse = TRUE))
  ),
  race(
    signal_values(field, c(0.2, 0.3)), "`rowMeans()`",
    apply(volts[, 201:300, ], 3, rowMeans)
  ),
  race(
    subset(x, stimulus < 4), "`subset()` of the spikes",
    subset(spikes, labels$stimulus[trial] < 4)
  ),
  race(as.data.frame(x), "`merge()` of data.table", merge(
    data.table::as.data.table(spikes), tables$trials,
    by = "trial"
  ))
)

estimates <- topic(
  "One estimate", c(trials = 150), c(trials = 6000),
  {
    y <- sample(rep_len(1:5, trials))
    count <- rnbinom(trials, size = 6, mu = 3 + 1.5 * y)
    amplitude <- rlnorm(trials, y / 4)
    angle <- runif(trials, 0, 360)
    tuned <- rpois(trials, 4 + 3 * cospi(angle / 180))
    fit <- bbmi(count, y)
    mmi <- function(x) suppressWarnings(mpmi::mmi.pw(x, y))
    plugin <- function(own = TRUE) entropy::mi.plugin(table(count[own], y[own]))
    resample <- function() plugin(sample(trials, replace = TRUE))
    bayes <- function() proportions(table(count, y), 1)[factor(count), ]
  },
  race(bbmi(count, y), "`mpmi::mmi.pw()`", mmi(count)),
  race(
    bbmi(amplitude, y), "`mpmi::mmi.pw()`", mmi(amplitude),
    name = "bbmi(amplitude)"
  ),
  race(
    bbmi(tuned, continuous(angle)), "`mpmi::cmi.pw()`",
    mpmi::cmi.pw(tuned, angle),
    name = "bbmi(continuous())"
  ),
  race(
    bbmi(tuned, circular(angle)), "`mpmi::cmi.pw()`",
    mpmi::cmi.pw(tuned, angle),
    name = "bbmi(circular())"
  ),
  race(
    bbmi(count, y, prior_dirichlet()), "`mpmi::mmi.pw()`", mmi(count),
    name = "bbmi(prior_dirichlet())"
  ),
  race(
    confint(fit, level = 0.9), "`bbmi()`", bbmi(count, y, prior_adaptive()),
    name = "confint(bbmi)"
  ),
  race(predict(fit, count), "`table()`", bayes(), name = "predict(bbmi)"),
  race(posterior_draws(fit), "4,000 bootstraps of entropy", resample(), 4000),
  race(
    specific_information(fit), "4,000 bootstraps of entropy", resample(), 4000
  ),
  race(
    mi_classic(count, y, "miller_madow"), "`infotheo::mutinformation()`",
    infotheo::mutinformation(count, y, "mm"),
    name = "mi_classic(one)"
  ),
  race(mi_classic(count, y), "`mpmi::mmi.pw()`", mmi(count)),
  race(
    mi_compare(count, y, prior = prior_adaptive()),
    "`mpmi::mmi.pw()`", mmi(count)
  )
)

densities <- topic(
  "Densities", c(values = 200, scale = 5), c(values = 50000, scale = 100),
  {
    x <- rnbinom(values, size = 5, mu = scale * sample(c(1, 3), values, TRUE))
    fit <- bb_density(x)
    smooth <- function() density(x, "SJ")
  },
  race(bb_density(x), "`density(bw = \"SJ\")`", smooth()),
  race(
    bb_density(x, prior_fixed(c(0.25, 0.5, 0.25))),
    "`density(bw = \"SJ\")`", smooth(),
    name = "bb_density(prior_fixed())"
  ),
  race(best_binning(fit), "`bb_density()`", bb_density(x)),
  race(expected_boundaries(fit), "`bb_density()`", bb_density(x)),
  race(expectation(fit, sqrt), "`bb_density()`", bb_density(x)),
  race(
    predict(fit, x), "`approx()`", approx(seq(0, max(x)), xout = x),
    name = "predict(bb_density)"
  )
)

rates <- topic(
  "Rates", c(trials = 30, steps = 100), c(trials = 600, steps = 1000),
  {
    tables <- tuned_tables(1, trials)
    x <- spike_trials(tables$spikes, tables$trials, 0:1)
    psth <- bb_psth(x, step = 1 / steps)
    trains <- split(tables$spikes$time, tables$spikes$trial)
    resample <- function() density(unlist(sample(trains, replace = TRUE)))
    times <- runif(10 * steps)
  },
  race(
    bb_psth(x, step = 1 / steps, prior = prior_rate()),
    "200 bootstraps of `density()`", resample(), 200
  ),
  race(bb_latency(psth), "200 bootstraps of `density()`", resample(), 200),
  race(
    predict(psth, times), "`approx()`", approx(1:steps / steps, 1:steps, times),
    name = "predict(bb_psth)"
  )
)

scans <- topic(
  "Scans, pairs and timing", c(units = 4, trials = 72),
  c(units = 16, trials = 900),
  {
    tables <- tuned_tables(units, trials)
    x <- spike_trials(tables$spikes, tables$trials, 0:1)
    y <- tables$trials$stimulus
    counts <- plain_counts(tables, 0.2, 0.6)
    scan <- bbmi_scan(x, width = 0.1, permutations = 200)
    loop <- function(own) infotheo::mutinformation(own, sample(y))
    nulls <- array(runif(units * 10 * 200), c(units, 10, 200))
    raster <- plain_raster(tables, 100)
    past <- c(raster[, -100])
    own <- tables$spikes[tables$spikes$unit == 1, ]
    trains <- split(own$time, own$trial)
  },
  race(
    bbmi_scan(x, width = 0.1, permutations = 200), "a loop of infotheo",
    loop(counts[, 1]), units * 10 * 201
  ),
  race(
    bbmi_scan(x[1], width = 0.25, response = "latency", permutations = 200),
    "a loop of infotheo", loop(infotheo::discretize(runif(trials))), 4 * 201,
    name = "bbmi_scan(latency)"
  ),
  race(
    scan_mean(scan), "`aggregate()`",
    aggregate(pooled ~ start, tidy(scan), function(own) c(mean(own), sd(own)))
  ),
  race(
    mi_test(scan), "`apply()` over the permutations",
    apply(colMeans(nulls), 2, max)
  ),
  race(
    mi_pairs(x[1:4], window = c(0.2, 0.6)), "8 of `mpmi::mmi.pw()` a pair",
    mpmi::mmi.pw(counts[, 1], y), 8 * 6
  ),
  race(
    mi_transfer(x, 1:2, 1:2, 0.01, 1:3 / 100, permutations = 100),
    "a loop of `infotheo::condinformation()`",
    infotheo::condinformation(sample(past), c(raster[, -1]), past), 6 * 101
  ),
  race(
    mi_timing(x[1], window = 0:1), "`MASS::lda()` at 2 to 512 bins",
    for (bins in 2^(1:9)) lda_folds(plain_raster(tables, bins), y, 1), 10
  ),
  race(
    mi_timing(x[1], window = 0:1, method = "metric"),
    "the distances alone, in R", plain_distance(trains[[1]], trains[[2]], 10),
    11 * 9 * choose(trials, 2),
    name = "mi_timing(metric)"
  ),
  race(
    mi_direct(x[1], NULL, 0:1, 0.002, 1:8), "plug-in words, with entropy",
    plain_words(plain_raster(tables, 500), 1:8)
  )
)

decoding <- topic(
  "Decoding", c(units = 12, trials = 120), c(units = 250, trials = 1200),
  {
    tables <- tuned_tables(units, trials)
    x <- spike_trials(tables$spikes, tables$trials, 0:1)
    y <- tables$trials$stimulus
    counts <- plain_counts(tables, 0.2, 0.6)
    fit <- mi_decode(counts, y)
    lda <- MASS::lda(counts, y)
    sizes <- units %/% c(4, 2)
  },
  race(mi_decode(counts, y), "`MASS::lda()`", lda_folds(counts, y, 1), 10),
  race(
    predict(fit, counts), "`MASS::lda()`", predict(lda, counts),
    name = "predict(mi_decode)"
  ),
  race(
    confint(fit, level = 0.9), "`t.test()`", t.test(fit$trials$information),
    name = "confint(mi_decode)"
  ),
  race(
    mi_decode_scan(x, width = 0.25), "`MASS::lda()`", lda_folds(counts, y, 1),
    4 * 10
  ),
  race(
    mi_decode_curve(counts, y, sizes = sizes, repeats = 5), "`MASS::lda()`",
    for (size in sizes) lda_folds(counts[, 1:size], y, 1), 5 * 10
  )
)

tuning <- topic(
  "Tuning", c(units = 2, minutes = 3), c(units = 20, minutes = 30),
  {
    samples <- data.frame(time = seq(0, 60 * minutes, 0.025))
    samples$position <- acos(cos(cumsum(rnorm(nrow(samples), 0.02, 0.05))))
    spikes <- do.call(rbind, lapply(seq_len(units), function(unit) {
      rate <- 1 + 12 * exp(-8 * (samples$position - runif(1, 0, pi))^2)
      time <- rep(samples$time, rpois(nrow(samples), rate * 0.025))
      data.frame(unit, time = time + runif(length(time), 0, 0.025))
    }))
    fit <- mi_tuning(spikes, samples, ~position)
    first <- spikes$time[spikes$unit == 1]
  },
  race(
    mi_tuning(spikes, samples, ~position, shifts = 500),
    "Skaggs's formula in R", plain_skaggs(first, samples, 500), units
  ),
  race(
    tuning_curves(fit), "a histogram for each unit",
    plain_skaggs(first, samples, 0), units
  )
)

encoders <- topic(
  "Encoders", c(points = 150, inputs = 8, units = 4),
  c(points = 3000, inputs = 60, units = 16),
  {
    x <- mixed_cloud(points, inputs)
    label <- cut(x[, 1] + x[, 2] + rnorm(points), 4)
    start <- list(W = matrix(rnorm(units * inputs), units), b = numeric(units))
    start$W <- start$W / sqrt(rowSums(start$W^2))
    by_energy <- function(...) im_population(..., objective = "energy")
    population <- by_energy(x, units, max_norm = 1, init = start)
    linear <- im_linear(x, 3)
    pca <- prcomp(x, rank. = 3)
    fired <- simulate(population)[, , 1]
    line <- x[, 1:2]
    low <- by_energy(line, units)
    each_point <- function() {
      p <- predict(low, line)
      apply(p * (1 - p), 1, function(v) det(crossprod(low$W, v * low$W)))
    }
    some <- seq_len(min(points, 600))
    count <- rpois(points, as.integer(label))
    tuned <- bbmi(count, label)
  },
  race(im_linear(x, 3), "`prcomp()`", prcomp(x, rank. = 3)),
  race(
    im_linear(x, 2, target = label), "`MASS::lda()`",
    MASS::lda(x, label, tol = 1e-8),
    name = "im_linear(target)"
  ),
  race(
    im_kernel(x, 2), "`kernlab::kpca()`, on at most 600 points",
    kernlab::kpca(x[some, ], kpar = list(sigma = 1 / inputs), features = 2)
  ),
  race(im_ica(x), "fastICA, in C", fastICA::fastICA(x, inputs, method = "C")),
  race(
    im_population(x, units, max_norm = 1, objective = "energy", init = start),
    "`optim()`", plain_population(x, start, 1, 1e8)
  ),
  race(
    im_dimensions(x, label), "`MASS::lda()`", MASS::lda(x, label, tol = 1e-8)
  ),
  race(
    mi_capacity(tuned), "Blahut and Arimoto on the counts",
    plain_capacity(table(count, label))
  ),
  race(
    predict(linear, x), "`prcomp()`", predict(pca, x),
    name = "predict(im_linear)"
  ),
  race(
    simulate(population), "`rbinom()`",
    rbinom(points * units, 1, plogis(tcrossprod(x, population$W)))
  ),
  race(im_decode(population, fired), "`%*%`", fired %*% population$W),
  race(
    im_evaluate(population, x), "8,192 posteriors in R",
    plain_posterior(population, x, 512), 16
  ),
  race(
    im_information(population), "8,192 posteriors in R",
    plain_posterior(population, x, 512), 16
  ),
  race(im_fisher(low), "`det()` at each point", each_point()),
  race(
    im_laplace(low), "4,096 posteriors in R", plain_posterior(low, line, 512), 8
  )
)

channels <- topic(
  "Linear CDMA decoders", c(users = 12, sent = 200), c(users = 240, sent = 5e3),
  {
    G <- cdma_codes(users, 1.25 * users, "gaussian")
    mmse <- cdma_decoder(G, 0.4, "mmse")
    weights <- mmse[c("a", "W")]
    received <- cdma_simulate(G, 0.4, sent)$r
    transmit <- function(n) {
      bits <- matrix(rbinom(n * users, 1, 0.5), n)
      tcrossprod(bits, G) + rnorm(n * nrow(G), sd = 0.4)
    }
    logistic <- function() {
      bits <- rbinom(sent, 1, 0.5)
      stats::glm.fit(received, bits, family = stats::binomial())
    }
  },
  race(
    cdma_codes(users), "`qr()` of a random matrix",
    qr.Q(qr(matrix(rnorm(users^2), users)))
  ),
  race(cdma_simulate(G, 0.4, sent), "`tcrossprod()`", transmit(sent)),
  race(
    cdma_decoder(G, 0.4, "mmse"), "`solve()`", plain_mmse(G, 0.4),
    name = "cdma_decoder(mmse)"
  ),
  race(cdma_decoder(G, 0.4), "`glm.fit()` for each user", logistic(), users),
  race(
    cdma_bound(G, 0.4, weights), "the same sum in R",
    fourier_in_r(G, 0.4, weights)
  ),
  race(
    cdma_error_rate(G, 0.4, weights), "a simulation in R",
    tcrossprod(transmit(sent), mmse$W) > 0
  ),
  race(
    predict(mmse, received), "`tcrossprod()`", tcrossprod(received, mmse$W) > 0,
    name = "predict(cdma_decoder)"
  )
)

posteriors <- topic(
  "Exact CDMA decoders", c(users = 6, sent = 100), c(users = 14, sent = 2000),
  {
    G <- cdma_codes(users, type = "gaussian")
    received <- cdma_simulate(G, 0.4, sent)$r
    enumerate <- function() plain_enumeration(received[1:100, ], G, 0.4)
  },
  race(
    cdma_decode(received, G, 0.4, "mpm"), "enumeration in R", enumerate(),
    sent / 100
  ),
  race(
    cdma_information(G, 0.4, sent), "enumeration in R", enumerate(), sent / 100
  ),
  race(
    cdma_compare(G, c(0.2, 0.4, 0.8), n = sent), "enumeration in R",
    enumerate(), 3 * sent / 100
  )
)

topics <- list(
  reading, estimates, densities, rates, scans, decoding, tuning, encoders,
  channels, posteriors
)
