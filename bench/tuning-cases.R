# Simulated animals and cells with known rates, for bench/tuning.R.

tick <- 0.005

#' An autoregression of unit variance
#'
#' @param n Whole number of ticks.
#' @param seconds Number: the time over which it forgets.
wander <- function(n, seconds) {
  keep <- exp(-tick / seconds)
  noise <- rnorm(n, sd = sqrt(1 - keep^2))
  as.vector(stats::filter(noise, keep, "recursive", init = rnorm(1)))
}

# Between walls at 0 and 100 cm.
reflect <- function(x) 100 - abs(x %% 200 - 100)

bump <- function(x, centre, sd) exp(-(x - centre)^2 / (2 * sd^2))

#' An animal that never stops
#'
#' @param minutes Number.
move <- function(minutes) {
  n <- minutes * 60 / tick
  walk <- function(speed, seconds, drift = 0) {
    runif(1, 0, 360) + cumsum(drift + speed * wander(n, seconds)) * tick
  }
  data.frame(
    time = seq_len(n) * tick, track = reflect(walk(10, 1, drift = 20)),
    x = reflect(walk(15, 1)), y = reflect(walk(15, 1)),
    heading = walk(100, 0.5) %% 360, speed = 10 * exp(0.6 * wander(n, 2))
  )
}

#' An animal in the arena that stops anywhere, for half of its time
#'
#' @inheritParams move
forage <- function(minutes) {
  n <- minutes * 60 / tick
  time <- seq_len(n) * tick
  running <- findInterval(time, cumsum(rexp(60 * minutes, 1 / 8))) %% 2 == 0
  speed <- 18 * exp(0.4 * wander(n, 2)) * running
  angle <- cumsum(2 * wander(n, 0.5)) * tick
  along <- \(step) reflect(runif(1, 0, 100) + cumsum(speed * step) * tick)
  data.frame(time, x = along(cos(angle)), y = along(sin(angle)), speed)
}

#' An animal that runs laps, fastest in the middle, and rests at the ends
#'
#' @param running Number: the share of the time for which it runs.
#' @inheritParams move
shuttle <- function(minutes, running = 0.7) {
  n <- minutes * 60 / tick
  laps <- lapply(seq_len(minutes * 30), function(lap) {
    ticks <- round(5 / tick * exp(rnorm(1, 0, 0.3)))
    pace <- (0.3 + sinpi(seq_len(ticks) / ticks)) * exp(0.3 * wander(ticks, 1))
    rest <- round(5 / tick * (1 / running - 1) * runif(1, 0.5, 1.5))
    c(100 * pace / sum(pace), numeric(rest))
  })
  steps <- unlist(laps)[seq_len(n)]
  data.frame(
    time = seq_len(n) * tick, track = reflect(cumsum(steps)),
    speed = steps / tick
  )
}

line_field <- function(path) {
  0.2 + 10 * bump(path$track, runif(1, 20, 80), 7)
}
map_field <- function(path, sd = 10) {
  centre <- runif(2, 25, 75)
  0.2 + 12 * bump(path$x, centre[1], sd) * bump(path$y, centre[2], sd)
}
grid_fields <- function(path) {
  waves <- vapply(runif(1) + 0:2 * pi / 3, function(angle) {
    cos(0.145 * (path$x * cos(angle) + path$y * sin(angle)))
  }, path$x)
  1.2 * exp(0.8 * rowSums(waves))
}
by_speed <- function(path) 3 + 0.4 * path$speed

#' Poisson spikes, or Poisson bursts with 6 ms between their spikes
#'
#' @param path Data frame, by tick.
#' @param rate Numeric vector, in spikes/s by tick.
#' @param unit Its name.
#' @param burst Number: the mean spikes in a burst.
fire <- function(path, rate, unit = 1, burst = 1) {
  time <- rep(path$time, rpois(nrow(path), rate * tick / burst))
  time <- time + runif(length(time), -tick / 2, tick / 2)
  sizes <- 1 + rpois(length(time), burst - 1)
  data.frame(unit, time = rep(time, sizes) + 0.006 * (sequence(sizes) - 1))
}

# What a camera at 50 frames a second records, with an error of 2 mm.
film <- function(path) {
  samples <- path[seq(1, nrow(path), by = 4), ]
  for (name in intersect(c("track", "x", "y"), names(path))) {
    samples[[name]] <- samples[[name]] + rnorm(nrow(samples), 0, 0.2)
  }
  samples
}

#' A kind of cell
#'
#' @param variable Formula.
#' @param rate Function that gives its rate along a path.
#' @param animal Function that gives a path of so many minutes.
#' @param drift Number: the sd of its log gain, which forgets over 20 s.
#' @inheritParams fire
cell <- function(variable, rate, animal = move, burst = 1, drift = 0) {
  list(
    variable = variable, rate = rate, animal = animal, burst = burst,
    drift = drift
  )
}

arena <- ~ continuous(x, y)
cells <- list(
  track = cell(~track, line_field),
  box = cell(~track, \(path) 0.5 + 10 * (abs(path$track - 40) < 8)),
  resting = cell(
    ~track, \(path) 20 * bump(path$track, runif(1, 20, 80), 3),
    \(minutes) shuttle(minutes, 0.15)
  ),
  heading = cell(~ circular(heading, period = 360), function(path) {
    0.5 + 30 * exp(5 * (cospi(path$heading / 180 - runif(1, 0, 2)) - 1))
  }),
  speed = cell(~speed, by_speed),
  arena = cell(arena, map_field),
  small = cell(arena, \(path) map_field(path, 5)),
  grid = cell(arena, grid_fields),
  stopping = cell(arena, map_field, forage),
  bursty = cell(arena, map_field, burst = 3),
  drifting = cell(arena, map_field, drift = 0.5)
)

skaggs <- function(rate, time = 1 + 0 * rate) {
  ratio <- rate / stats::weighted.mean(rate, time)
  stats::weighted.mean(ifelse(ratio > 0, ratio * log2(ratio), 0), time)
}

#' The spikes of some units of one kind, and their true bits per spike
#'
#' @param kind List from `cell()`.
#' @param units Whole numbers.
#' @inheritParams fire
record <- function(kind, path, units) {
  each <- lapply(units, function(unit) {
    rate <- kind$rate(path) + numeric(nrow(path))
    gain <- if (kind$drift > 0) exp(kind$drift * wander(nrow(path), 20)) else 1
    list(
      spikes = fire(path, rate * gain, unit, kind$burst), truth = skaggs(rate),
      peak = max(rate)
    )
  })
  list(
    spikes = do.call(rbind, lapply(each, `[[`, "spikes")),
    truth = vapply(each, `[[`, 0, "truth"), peak = vapply(each, `[[`, 0, "peak")
  )
}
