skip_if_not_installed("hdf5r")

# The animal moves to new ground when unit 1 is lost, at 100 s.
samples <- data.frame(time = 0:3999 / 20)
samples$x <- sin(samples$time) + 3 * (samples$time > 100)
ends <- c(200, 100, 20)
# With enough spikes that chance gives far less than 0.02 bits a spike.
sizes <- 25 * ends
times <- withr::with_seed(1, Map(\(n, end) sort(runif(n, 0, end)), sizes, ends))
spikes <- read_spike_times(nwb_file(
  list(
    id = 0:2, spike_times = unlist(times), spike_times_index = cumsum(sizes),
    obs_intervals = rbind(0, ends, deparse.level = 0), obs_intervals_index = 1:3
  ),
  invalid_times = list(id = 0L, start_time = 0, stop_time = 20)
))

test_that("a unit is tuned only over the time in which it was observed", {
  tuning <- mi_tuning(subset(spikes, time > 0), samples, ~x)
  expect_equal(tuning$seconds, c(180, 80, 0), tolerance = 1e-3)
  expect_lt(tuning$bits_per_spike[2], 0.02)
  expect_identical(tuning$estimate[3], NA_real_)
  expect_identical(
    as.vector(spikes$observed), spikes$time >= 20 & spikes$unit != "2"
  )
})

test_that("the intervals survive the usual changes to a data frame", {
  areas <- data.frame(unit = c("0", "1", "2"), area = "CA1")
  changed <- alist(
    subset(spikes, observed), subset(spikes, select = c(unit, time)),
    transform(spikes, unit = as.character(unit)), merge(spikes, areas),
    merge(areas, spikes), droplevels(transform(spikes, day = 1)[1:9, ]),
    rbind(transform(spikes, day = 1), transform(spikes, day = 2)),
    unserialize(serialize(transform(spikes, day = 1), NULL))
  )
  for (change in changed) {
    expect_identical(
      observed_intervals(eval(change), NULL), attr(spikes, "observed"),
      label = deparse(change)
    )
  }
  expect_output(print(spikes$observed[1:2]), "^\\[1\\] FALSE FALSE$")
  renamed <- transform(spikes, unit = paste0("cell", unit))
  expect_refusal(mi_tuning(renamed, samples, ~x), "not\\s+for\\s+\"cell0\"")
})
