# Rscript bench/tuning.R accuracy|rhythm|condition|null [sessions] [cases...]
# Rscript bench/tuning.R speed [units] [another version's library] [its units]
library(infobound)
options(infobound.threads = 1, width = 120, cli.progress_show_after = Inf)
source("bench/tuning-cases.R")
arguments <- commandArgs(TRUE)
repeats <- as.integer(c(arguments[-1], 5)[1])
units <- 1:6
# nolint start: object_usage_linter.

#' The rows that `run` gives in each of the sessions
#'
#' @param run Function of no arguments.
sessions <- function(run) {
  do.call(rbind, lapply(seq_len(repeats), function(session) run()))
}

#' The usual estimate for each unit, with 20 bins along each variable
#'
#' @inheritParams infobound::mi_tuning
binned_skaggs <- function(spikes, samples, variable) {
  bin <- interaction(lapply(samples[all.vars(variable)], cut, 20), drop = TRUE)
  time <- tabulate(bin)
  vapply(split(spikes$time, factor(spikes$unit, units)), function(own) {
    frame <- pmax(findInterval(own + 2 * tick, samples$time), 1)
    skaggs(tabulate(bin[frame], length(time)) / time, time)
  }, 0)
}

percent <- function(x) round(100 * x, 1)

accuracy <- function(case, minutes) {
  kind <- cells[[case]]
  runs <- sessions(function() {
    path <- kind$animal(minutes)
    made <- record(kind, path, units)
    samples <- film(path)
    fit <- mi_tuning(made$spikes, samples, kind$variable)
    data.frame(
      truth = made$truth, own = fit$bits_per_spike, sd = fit$bits_per_spike_sd,
      peak = fit$peak_rate / made$peak, log_bf = fit$log_bf,
      binned = binned_skaggs(made$spikes, samples, kind$variable)
    )
  })
  error <- \(found) (found - runs$truth) / mean(runs$truth)
  data.frame(
    case, minutes,
    truth = mean(runs$truth), bias = percent(mean(error(runs$own))),
    rmse = percent(sqrt(mean(error(runs$own)^2))),
    covered = percent(mean(abs(runs$own - runs$truth) < 1.96 * runs$sd)),
    peak = percent(mean(runs$peak) - 1),
    found = percent(mean(runs$log_bf > log(10))),
    binned_bias = percent(mean(error(runs$binned)))
  )
}

rhythm <- function(case, hertz) {
  runs <- sessions(function() {
    samples <- data.frame(time = 1:1e5 / 1000)
    pace <- hertz * (1 + (case == "wandering") * 0.1 * wander(1e5, 2))
    # Spikes come on a clock that is finer than the samples.
    phase_at <- stats::approxfun(samples$time, cumsum(pace) * 0.36, rule = 2)
    samples$phase <- phase_at(samples$time) %% 360
    time <- runif(6 * 100 * 10 * exp(1), 0, 100)
    time <- time[log(runif(time)) < cospi(phase_at(time) / 180) - 1]
    spikes <- data.frame(unit = sample(units, length(time), TRUE), time)
    fit <- mi_tuning(spikes, samples, ~ circular(phase))
    data.frame(own = fit$bits_per_spike, width = glance(fit)$width)
  })
  error <- runs$own / skaggs(exp(cospi(1:360 / 180))) - 1
  data.frame(
    case, hertz,
    width = runs$width[1], bias = percent(mean(error)),
    rmse = percent(sqrt(mean(error^2)))
  )
}

steep_speed <- function(path) 0.5 + 0.6 * path$speed
confounded <- list(
  speed_track = cell(~track, by_speed, shuttle),
  speed_resting = cell(~track, steep_speed, \(m) shuttle(m, 0.2)),
  speed_arena = cell(arena, by_speed, forage),
  speed_steep = cell(arena, \(path) 0.1 + 0.6 * path$speed, forage),
  speed_bursty = cell(arena, steep_speed, forage, burst = 3, drift = 0.4),
  rest_arena = cell(arena, \(path) 15 / (1 + path$speed), forage),
  place_track = cell(~track, line_field, shuttle),
  place_arena = cell(arena, map_field, forage)
)

condition <- function(case, minutes) {
  kind <- confounded[[case]]
  given <- stats::as.formula(paste(deparse(kind$variable), "| speed"))
  runs <- sessions(function() {
    path <- kind$animal(minutes)
    spikes <- record(kind, path, units)$spikes
    samples <- film(path)
    do.call(cbind, lapply(c(alone = kind$variable, given = given), function(v) {
      fit <- mi_tuning(spikes, samples, v, shifts = 99)
      data.frame(
        passed = 100 * (fit$p_value <= 0.05), bits = fit$bits_per_spike,
        estimate = fit$estimate
      )
    }))
  })
  data.frame(case, units = nrow(runs), t(round(colMeans(runs), 3)))
}

# A "creeping" animal also moves from one end of the track to the other over the
# session. `seconds` is how long the rate takes to forget.
null <- function(case, seconds) {
  kind <- cells[[if (case == "creeping") "track" else case]]
  runs <- sessions(function() {
    path <- kind$animal(5)
    if (case == "creeping") path$track <- path$time / 3 + path$track / 2
    spikes <- do.call(rbind, lapply(units, function(unit) {
      fire(path, 3 * exp(0.7 * wander(nrow(path), seconds)), unit, kind$burst)
    }))
    tidy(mi_tuning(spikes, film(path), kind$variable, shifts = 199))
  })
  data.frame(
    case, seconds,
    units = nrow(runs), rejected = sum(runs$p_value <= 0.05),
    bf_over_10 = sum(runs$log_bf > log(10)),
    bits_per_spike = mean(runs$bits_per_spike)
  )
}

#' CPU seconds a unit, and the errors, for maps with 200 shifts
#'
#' @param session List of `spikes`, `samples` and each unit's `truth`.
#' @param n Whole number: how many of the units to take.
#' @param library String: where the package is, or `NULL`.
time_maps <- function(session, n, library = NULL) {
  loadNamespace("infobound", lib.loc = library)
  options(cli.progress_show_after = Inf)
  spikes <- session$spikes[session$spikes$unit <= n, ]
  used <- system.time(fit <- infobound::mi_tuning(
    spikes, session$samples, ~ continuous(x, y),
    shifts = 200, threads = 1
  ))
  list(
    seconds = (used[[1]] + used[[2]]) / n,
    errors = fit$bits_per_spike - session$truth[seq_len(n)]
  )
}

speed <- function(minutes) {
  path <- move(minutes)
  untuned <- cell(arena, function(path) exp(runif(1, -1, 3)))
  kinds <- c(cells[c("arena", "small", "grid", "bursty")], list(untuned))
  made <- Map(record, rep_len(kinds, repeats), list(path), seq_len(repeats))
  session <- list(
    spikes = do.call(rbind, lapply(made, `[[`, "spikes")),
    samples = film(path), truth = vapply(made, `[[`, 0, "truth")
  )
  own <- time_maps(session, repeats)
  row <- data.frame(minutes, units = repeats, seconds_a_unit = own$seconds)
  if (length(arguments) < 3) {
    return(row)
  }
  n <- as.integer(c(arguments[-(1:3)], repeats)[1])
  worker <- parallel::makePSOCKcluster(1)
  on.exit(parallel::stopCluster(worker))
  other <- parallel::clusterCall(worker, time_maps, session, n, arguments[3])
  cbind(row,
    other = other[[1]]$seconds, ratio = other[[1]]$seconds / own$seconds,
    rmse = sqrt(mean(own$errors[seq_len(n)]^2)),
    other_rmse = sqrt(mean(other[[1]]$errors^2))
  )
}

# nolint end

jobs <- list(
  accuracy = list(run = accuracy, at = c(2, 5, 20), cases = names(cells)),
  rhythm = list(
    run = rhythm, at = c(8, 20, 45), cases = c("regular", "wandering")
  ),
  condition = list(run = condition, at = 10, cases = names(confounded)),
  null = list(
    run = null, at = c(2, 20, 200),
    cases = c("track", "creeping", "resting", "bursty", "stopping")
  ),
  speed = list(run = \(case, at) speed(at), at = 60, cases = "arena")
)
job <- jobs[[arguments[1]]]
chosen <- if (arguments[1] != "speed") arguments[-(1:2)]
for (case in if (length(chosen) > 0) chosen else job$cases) {
  set.seed(1)
  rows <- do.call(rbind, lapply(job$at, job$run, case = case))
  print(rows, digits = 3, row.names = FALSE)
}
