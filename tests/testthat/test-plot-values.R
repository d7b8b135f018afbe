# Each plot method draws the numbers that its result reports.

unit <- "bp1001spk_04A"
cell <- it_counts[it_counts$unit == unit, ]
response <- c(0.1, 0.35)
centres <- function(table) (table$start + table$end) / 2

test_that("an estimate draws its trials, its posterior and its shapes", {
  fit <- bbmi(count ~ stimulus, cell)
  drawing <- drawn(plot(fit))
  by_stimulus <- function(f) tapply(cell$count, cell$stimulus, f)
  expect_drawn(drawing, "plotXY", 1:7, by_stimulus(mean))
  expect_drawn(drawing, "segments", 1:7 - 0.35, by_stimulus(median))
  expect_drawn(drawing, "segments", fit$conf_int[1], NULL, fit$conf_int[2])
  expect_drawn(drawing, "plotXY", fit$estimate)
  expect_drawn(drawing, "rect", 0, NULL, rev(fit$shapes$posterior))
  bars <- drawn(plot(fit, "information"))$rect[[1]]
  mass <- (bars[[3]] - bars[[1]]) * bars[[4]]
  expect_close(sum(mass), 1, 0.002)
  expect_close(sum(mass * (bars[[1]] + bars[[3]]) / 2), fit$estimate, 0.001)
})

test_that("a measured stimulus draws the mean response along it, or a map", {
  x <- rep(1:6, 9)
  y <- rep(1:9, each = 6)
  line <- drawn(plot(bbmi(2 * x ~ continuous(x)), "responses"))
  means <- utils::tail(line$plotXY, 1)[[1]]
  expect_gt(length(means$x), 2)
  expect_close(means$y, 2 * means$x, 1e-12)
  fit <- bbmi(x + 10 * y ~ continuous(x, y), independent = TRUE)
  map <- drawn(plot(fit, "responses"))
  expect_heat(map, outer(c(1.5, 3.5, 5.5), c(20, 50, 80), "+"), c(21.5, 85.5))
})

test_that("angles draw their mean direction, and infinities a median", {
  s <- rep(1:2, each = 6)
  phase <- rep(c(350, 30, 80, 120), each = 3)
  drawing <- drawn(plot(bbmi(circular(phase) ~ s), "responses"))
  expect_drawn(drawing, "plotXY", 1:2, c(10, 100))
  latency <- c(1, 2, Inf, 2, 3, 9, 4, 5, Inf, 6, 7, 8)
  block <- rep(c("a", "b"), each = 3, times = 2)
  fit <- bbmi(latency ~ s | block, independent = TRUE)
  drawing <- drawn(plot(fit, "responses"))
  expect_drawn(drawing, "plotXY", 1:2, c(2, 5))
  expect_drawn(drawing, "plotXY", 1:2, c(3, 7))
  expect_contains_text(plot(fit), "Median by block:")
  late <- bbmi(latency ~ s | continuous(1000 + 1:12), independent = TRUE)
  expect_contains_text(plot(late), "1001 to 1004")
})

test_that("a density draws its data, prediction, boundaries and bins", {
  counts <- c(4, 6, 30, 28, 3)
  fit <- bb_density(rep(1:5, counts))
  drawing <- drawn(plot(fit))
  expect_drawn(drawing, "rect", 0:4 + 0.5, 0, 1:5 + 0.5, counts / 71)
  steps <- c(0, rep(1:4, each = 2), 5) + 0.5
  expect_drawn(drawing, "plotXY", steps, rep(predict(fit), each = 2))
  expect_drawn(drawing, "plotXY", 1:4 + 0.5, fit$boundaries$probability)
  expect_drawn(drawing, "rect", 1:5 - 0.4, 0, NULL, fit$bins$posterior)
})

test_that("a rate and a latency draw their curves and intervals", {
  guitar <- subset(it_cortex, stimulus == "guitar")
  fit <- bb_psth(guitar, unit, window = c(-0.1, 0.4), step = 0.01)
  both <- function(values) rep(values, each = 2)
  rate <- fit$rate
  time <- both(rate$time) + c(-0.005, 0.005)
  drawing <- drawn(plot(fit))
  expect_drawn(drawing, "plotXY", time, both(rate$rate))
  expect_band(
    drawing, time, both(pmax(rate$rate - rate$sd, 0)), both(rate$rate + rate$sd)
  )
  expect_drawn(drawing, "plotXY", NULL, both(fit$boundaries$probability))
  latency <- bb_latency(fit)
  row <- tidy(latency)
  drawing <- drawn(plot(latency))
  expect_drawn(drawing, "plotXY", row$estimate, row$threshold)
  expect_drawn(drawing, "segments", row$conf_low, NULL, row$conf_high)
  expect_drawn(drawing, "plotXY", NULL, both(latency$posterior$probability))
})

test_that("a raster puts each spike in its trial's row, grouped by label", {
  x <- spike_trials(
    data.frame(unit = c(1, 1, 1, 2), trial = c(1:3, 1), time = 1:4 / 10),
    data.frame(trial = 1:3, stimulus = c("b", "a", "b")),
    span = 0:1
  )
  drawing <- drawn(plot(x))
  expect_drawn(drawing, "segments", 1:3 / 10, c(2, 1, 3) - 0.4)
  expect_drawn(drawing, "segments", 0.4, 1.6)
  expect_drawn(drawn(plot(x, 1, NULL)), "segments", 1:3 / 10, 1:3 - 0.4)
})

test_that("a scan and its test draw their courses, marks and map", {
  set.seed(1)
  scan <- bbmi_scan(it_cortex, width = 0.25, permutations = 39)
  own <- scan[scan$unit == unit, ]
  drawing <- drawn(plot(scan, unit))
  expect_drawn(drawing, "plotXY", centres(own), own$estimate)
  expect_drawn(drawing, "plotXY", centres(own), own$null)
  expect_drawn(drawing, "plotXY", centres(own)[own$p_adjusted <= 0.05])
  expect_band(drawing, centres(own), own$conf_low, own$conf_high)

  drawing <- drawn(plot(scan))
  values <- tapply(scan$estimate, list(scan$start, scan$unit), c)
  names <- Find(function(call) unit %in% call[[3]], drawing$axis)[[3]]
  expect_heat(drawing, values[, names], c(0, max(values)))
  mean <- scan_mean(scan)
  pooled <- tapply(scan$pooled, scan$start, base::mean)
  expect_drawn(drawing, "plotXY", centres(own), pooled)
  expect_band(drawing, centres(own), mean$conf_low, mean$conf_high)

  test <- mi_test(scan)
  drawing <- drawn(plot(test))
  expect_drawn(drawing, "plotXY", centres(test), test$estimate)
  expect_band(drawing, centres(test), test$conf_low, test$conf_high)
})

test_that("classical estimates are drawn from the top down", {
  fit <- mi_compare(count ~ stimulus, cell, method = c("plugin", "nsb"))
  drawing <- drawn(plot(fit))
  expect_drawn(drawing, "plotXY", fit$estimate, 3:1)
  expect_drawn(drawing, "segments", fit$estimate - fit$sd, 3:1)
  expect_drawn(drawing, "rect", fit$conf_low[1], NULL, fit$conf_high[1])
})

test_that("decoders draw their guesses and bounds", {
  set.seed(1)
  fit <- mi_decode(it_cortex, "stimulus", response)
  drawing <- drawn(plot(fit))
  shares <- t(proportions(unclass(fit$confusion), 1))
  expect_heat(drawing, shares, c(0, max(shares)))
  expect_drawn(drawing, "plotXY", 1:7, tidy(fit)$information)
  expect_drawn(drawing, "abline", NULL, NULL, fit$estimate)

  place <- runif(100)
  fit <- mi_decode(place + rnorm(100, 0, 0.1), continuous(place), folds = 3)
  drawing <- drawn(plot(fit))
  expect_drawn(drawing, "plotXY", place, predict(fit))
  expect_drawn(drawing, "plotXY", sort(abs(place - predict(fit))), 1:100)

  scan <- mi_decode_scan(it_cortex, width = 0.25)
  drawing <- drawn(plot(scan))
  expect_drawn(drawing, "plotXY", centres(scan), scan$estimate)
  expect_band(drawing, centres(scan), scan$conf_low, scan$conf_high)
  scan <- mi_decode_scan(it_cortex, width = 0.25, generalise = TRUE)
  values <- tapply(scan$estimate, list(scan$start, scan$train_start), c)
  expect_heat(drawn(plot(scan)), values, c(0, max(values)))

  curve <- mi_decode_curve(it_cortex, window = response, repeats = 2)
  expect_drawn(drawn(plot(curve)), "plotXY", curve$size, curve$estimate)
})

test_that("pairs are drawn against their sum, their shuffle, or in parts", {
  set.seed(1)
  fit <- mi_pairs(it_cortex[1:3, ], window = response)
  points <- function(type) {
    last <- utils::tail(drawn(plot(fit, type))$plotXY, 1)[[1]]
    cbind(last$x, last$y)[order(last$y), ]
  }
  rows <- tidy(fit)[order(fit$joint), ]
  expect_equal(points("synergy"), cbind(rows$first + rows$second, rows$joint))
  expect_equal(points("noise"), cbind(rows$shuffled, rows$joint))
  ends <- tidy(fit)[c("noise_effect_conf_low", "noise_effect_conf_high")] +
    fit$shuffled
  expect_drawn(
    drawn(plot(fit, "noise")), "segments",
    fit$shuffled, pmax(ends[[1]], 0), fit$shuffled, ends[[2]]
  )
  drawing <- drawn(plot(fit, "parts"))
  expect_drawn(drawing, "rect", 0, 1:3 - 0.4, rows$redundant)
  expect_drawn(
    drawing, "rect", rows$joint - rows$complementary, NULL, rows$joint
  )
})

test_that("pairs are drawn over time, alone or as their mean", {
  fit <- mi_pairs(it_cortex[1:3, ], window = c(0, 0.3), width = 0.1)
  one <- fit[1:3, ]
  time <- centres(one)
  expect_drawn(drawn(plot(one)), "plotXY", time, one$synergy)
  expect_drawn(drawn(plot(one)), "plotXY", time, rep(0, 3))
  expect_drawn(drawn(plot(one, "noise")), "plotXY", time, one$noise_effect)
  drawing <- drawn(plot(one, "parts"))
  expect_drawn(drawing, "plotXY", time, one$unique2)
  band <- c(one$redundant_conf_low, rev(one$redundant_conf_high))
  expect_drawn(drawing, "polygon", c(time, rev(time)), band)
  expect_drawn(
    drawn(plot(fit)), "plotXY", time, tapply(fit$synergy, fit$start, mean)
  )
  parts <- c("redundant", "unique1", "unique2", "complementary")
  ends <- \(suffix) unlist(tidy(fit)[2, paste0(parts, suffix)])
  drawing <- drawn(plot(fit[2, ], "parts"))
  expect_drawn(drawing, "rect", 0, NULL, ends(""))
  expect_drawn(drawing, "segments", ends("_conf_low"), 4:1, ends("_conf_high"))
})

test_that("transfer is drawn per second, against the lag or as a map", {
  transfer <- function(...) {
    mi_transfer(it_cortex, ..., width = 0.05, window = response)
  }
  fit <- transfer(1, 2, lag = c(0.05, 0.1))
  expect_drawn(drawn(plot(fit)), "plotXY", fit$lag, fit$estimate / 0.05)
  fit <- transfer(1:2, 3:4)
  values <- tapply(fit$estimate / 0.05, list(fit$to, fit$from), c)[, 2:1]
  expect_heat(drawn(plot(fit)), values, c(0, max(values, 1e-3)))
})

test_that("timing and the direct method draw each unit, or one in detail", {
  set.seed(1)
  fit <- mi_timing(it_cortex, window = c(0, 0.4), resolutions = c(0.1, 0.2))
  drawing <- drawn(plot(fit))
  expect_drawn(drawing, "plotXY", fit$count, fit$estimate)
  expect_drawn(drawing, "segments", fit$count, fit$count + fit$gain_conf_low)
  curve <- attr(fit, "about")$curves
  curve <- curve[curve$unit == unit, ]
  curve <- curve[order(curve$resolution), ]
  expect_drawn(drawn(plot(fit, unit)), "plotXY", 100 * 2^(0:2), curve$estimate)

  fit <- mi_direct(it_cortex, "stimulus", c(0, 0.4), 0.05, word_lengths = 1:2)
  own <- fit[fit$unit == unit, ]
  drawing <- drawn(plot(fit, unit))
  expect_drawn(drawing, "plotXY", c(20, 10), own$bits_per_second)
  expect_drawn(drawing, "segments", NULL, own$conf_low, NULL, own$conf_high)
  long <- fit[fit$word_length == 2, ]
  expect_drawn(
    drawn(plot(fit)), "plotXY", long$spikes_per_second, long$bits_per_second
  )
})

test_that("tuning draws the rates that tuning_curves() gives", {
  set.seed(1)
  samples <- data.frame(time = 1:2000 / 20, x = runif(2000), y = runif(2000))
  spikes <- data.frame(unit = 1, time = samples$time[runif(2000) < samples$x])
  fit <- mi_tuning(spikes, samples, ~ continuous(x), width = 0.05)
  curve <- tuning_curves(fit)
  drawing <- drawn(plot(fit))
  expect_drawn(drawing, "plotXY", curve$x, curve$rate)
  expect_band(drawing, curve$x, curve$conf_low, curve$conf_high)
  fit <- mi_tuning(spikes, samples, ~ continuous(x, y), width = 0.05)
  map <- tuning_curves(fit)
  map <- map[order(map$y, map$x), ]
  drawing <- drawn(plot(fit))
  expect_heat(drawing, map$rate, c(0, max(map$rate, na.rm = TRUE)))
  expect_heat(drawing, map$sd, c(0, max(map$sd, na.rm = TRUE)), panel = 2)
})

test_that("CDMA results draw each user, bit and method", {
  set.seed(1)
  G <- cdma_codes(3, 4, type = "gaussian")
  for (fit in list(cdma_bound(G, 0.5), cdma_information(G, 0.5))) {
    expect_drawn(drawn(plot(fit)), "rect", 1:3 - 0.4, 0, NULL, fit$per_user)
  }
  decoder <- cdma_decoder(G, 0.5)
  gains <- abs(decoder$W %*% G)
  expect_heat(drawn(plot(decoder)), t(gains / apply(gains, 1, max)), 0:1)
  decoded <- cdma_decode(cdma_simulate(G, 0.5, n = 50)$r, G, 0.5)
  shares <- hist(decoded$probability, 0:20 / 20, plot = FALSE)$counts / 150
  expect_drawn(drawn(plot(decoded)), "rect", 0:19 / 20, 0, NULL, shares)

  table <- cdma_compare(G, c(0.5, 1), c("optimal", "matched"))
  drawing <- drawn(plot(table))
  for (own in split(tidy(table), table$method)) {
    expect_drawn(drawing, "plotXY", own$sigma, own$bound)
    expect_drawn(drawing, "plotXY", own$sigma, own$error_rate)
  }
})

test_that("a very negative bound is drawn, in order, against its own ticks", {
  G <- diag(c(1, 0.02, 1))
  table <- cdma_compare(G, c(0.05, 0.2, 0.8), "decorrelator")
  expect_lt(min(table$bound), -100)
  scale <- cdma_bound_scale(min(table$bound), 3)
  heights <- scale$place(table$bound)
  expect_drawn(drawn(plot(table)), "plotXY", table$sigma, heights)
  expect_equal(min(heights), -1.5)
  expect_identical(order(heights), order(table$bound))
  expect_equal(scale$axis$at, scale$place(as.numeric(scale$axis$labels)))
  expect_identical(scale$place(0:3), c(0, 1, 2, 3))
  expect_contains_text(
    plot(table), c("-100", "Bound (bits), on a log scale below 0")
  )
})

test_that("an encoder draws its codes, weights, trace and tuning", {
  set.seed(1)
  x <- as.matrix(iris[1:4])
  fit <- im_linear(x, 2, method = "lbfgs")
  codes <- predict(fit)
  expect_drawn(drawn(plot(fit)), "plotXY", codes[, 1], codes[, 2])
  expect_drawn(drawn(plot(fit, "filters")), "plotXY", 1:4, fit$W[2, ])
  expect_drawn(drawn(plot(fit, "trace")), "plotXY", NULL, fit$trace)
  expect_drawn(
    drawn(plot(fit, "reconstructions")), "plotXY",
    x, predict(fit, type = "reconstruction")
  )
  tile <- drawn(plot(fit, "reconstructions", shape = c(2, 2), points = 7))
  shade <- grDevices::col2rgb(as.matrix(tile$raster[[1]][[1]]))[1, ] / 255
  expect_close(1 - shade, (x[7, ] - min(x)) / diff(range(x)), 1 / 63)

  neuron <- im_population(x[, 1], 1)
  curve <- utils::tail(drawn(plot(neuron, "tuning"))$plotXY, 1)[[1]]
  expect_close(curve$y, (predict(neuron, curve$x) + 1) / 2, 1e-10)
})

test_that("a conditional fit draws the means in each level", {
  cell <- subset(it_counts, unit == "bp1001spk_04A")
  fit <- bbmi(count ~ stimulus | position, cell)
  drawing <- drawn(plot(fit, "responses"))
  means <- with(cell, tapply(count, list(stimulus, position), mean))
  for (level in 1:3) expect_drawn(drawing, "plotXY", 1:7, means[, level])
  expect_contains_text(plot(fit), c("Mean by position:", "upper"))
  timed <- bbmi(count ~ stimulus | continuous(trial), cell)
  expect_contains_text(plot(timed), "1 to 140")
})
