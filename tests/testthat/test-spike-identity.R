sorted <- data.frame(
  channel = rep(c(3, 7), each = 40), unit = 1:2, trial = rep(1:4, each = 2),
  time = 1:80 / 100
)
build <- function(spikes, ...) {
  spike_trials(spikes, data.frame(trial = 1:4, stimulus = 1:2), c(0, 1), ...)
}

test_that("units numbered within anything are never merged", {
  for (name in c("channel", "Tetrode", "wire", "animal_id")) {
    for (values in list(sorted$channel, paste0("c", sorted$channel))) {
      spikes <- sorted[-1]
      spikes[[name]] <- values
      expect_refusal(build(spikes), paste("differ in", name))
      x <- build(spikes, columns = c(unit = name, unit = "unit"))
      expect_equal(summary(x)$spikes, rep(20, 4))
      expect_equal(x$units[[name]], rep(unique(values), each = 2))
      merged <- build(spikes, columns = c(ignore = name))
      expect_identical(merged, build(sorted[-1]))
    }
  }
  expect_identical(x$units$unit, c("c3_1", "c3_2", "c7_1", "c7_2"))
  expect_refusal(build(sorted[c(1, 41), ]), "differ in channel")
  expect_refusal(build(sorted[-2]), "no column unit.*channel")
})

test_that("measurements and copies of labels are harmless", {
  withr::local_seed(1)
  plain <- sorted[-1]
  extra <- list(
    amplitude = sample(5, 80, TRUE), size = stats::rnorm(80), sample = 1:80,
    in_burst = stats::runif(80) < 0.5, stimulus = 2 - plain$trial %% 2,
    colour = letters[plain$trial]
  )
  expect_identical(build(cbind(plain, extra)), build(plain))
  expect_identical(build(cbind(plain[-1], extra[1])), build(plain[-1]))
})

test_that("a column with one value for each unit describes the units", {
  x <- build(transform(sorted, channel = 10 * unit, area = c("V1", "MT")))
  expect_identical(x$units, data.frame(
    unit = c("1", "2"), channel = c(10, 20), area = c("V1", "MT")
  ))
})

test_that("a row of totals or of units is not a trial", {
  trials <- c("trial,stimulus,contrast", paste0(1:4, ",", c("a", "b"), ",5"))
  spikes <- spike_text_file(c("trial,time", "1,0.1", "2,0.2"))
  read <- function(lines) read_spikes(spikes, spike_text_file(lines), c(0, 1))
  for (row in c("Total,,20", "Summe,,20", "5,Total,20", ",Mean,5", "TOTAL")) {
    expect_refusal(read(c(trials, row)), "[Rr]ow 5")
  }
  for (row in c("#,name,%", "(no.),,(%)", ",,%")) {
    expect_refusal(read(append(trials, row, 1)), "[Rr]ow 1")
  }
  onsets <- data.frame(stimulus = c("a", "b", "Total"), onset = c(1, 2, 3))
  expect_refusal(spike_trials(data.frame(time = 1.5), onsets), "Row 3")
  wide <- spike_text_file(c("side,spike1", "l,0.1", "r,0.2", "Total,0.3"))
  expect_refusal(read_spikes(wide), "Row 3")
  summed <- data.frame(unit = c("a", "Total"), time = 1.5)
  expect_refusal(spike_trials(summed, onsets[1:2, ]), "row for \"Total\"")
  named <- data.frame(trial = c("1", "2", "catch"))
  expect_equal(one_unit(0.1, "catch", named)$n_trials, 3)
})

test_that("a name is one name in either of its Unicode forms", {
  forms <- c("caf\u00e9", "cafe\u0301")
  trials <- data.frame(trial = 1:2, stimulus = forms)
  for (unit in list(forms, factor(forms))) {
    x <- spike_trials(data.frame(unit, trial = 1:2, time = 0.5), trials, 0:1)
    expect_identical(x$units$unit, forms[1])
    expect_identical(x$trials$stimulus, forms[c(1, 1)])
    expect_identical(spike_counts(x[forms[2]], 0:1)$count, c(1L, 1L))
  }
  path <- spike_text_file(c("unit,time", paste0(forms, ",", 1:2)))
  expect_identical(levels(read_spike_times(path)$unit), forms[1])
})
