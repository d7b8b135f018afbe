# mi_choice() against known truths and three bins; its test and its speed.
# From the repository's root:
#   Rscript bench/choice.R [accuracy|null|measured|speed] [runs]
library(infobound)
source("bench/accuracy-tables.R")
source("bench/choice-cells.R")
source("bench/timing.R")
options(infobound.threads = 1, cli.progress_show_after = Inf)
given <- commandArgs(trailingOnly = TRUE)
runs <- as.integer(c(given[-1], 100)[1])
parts <- c("accuracy", "null", "measured", "speed")
if (length(given) > 0) parts <- given[1]
describe_machine()
set.seed(1)

for (n in if ("accuracy" %in% parts) c(80, 300)) {
  table <- do.call(rbind, lapply(cells, function(p) {
    truth <- intersection(p)
    found <- do.call(rbind, lapply(seq_len(runs), function(run) {
      trials <- trials_of(p, n)
      own <- mi_choice(as_recording(trials), width = 0.1, permutations = 99)
      data.frame(tidy(own), bins = three_bins(trials))
    }))
    rmse <- \(estimate) sqrt(mean((estimate - truth)^2))
    # The truth is known to within the solver's gap.
    covered <- found$conf_low < truth + 1e-4 & found$conf_high > truth - 1e-4
    data.frame(
      Truth = truth, Mean = mean(found$estimate), RMSE = rmse(found$estimate),
      `Three bins` = rmse(found$bins), Covered = mean(covered),
      Rejected = mean(found$p_value <= 0.05),
      check.names = FALSE
    )
  }))
  table <- rbind(table, Mean = colMeans(table))
  table[1:4] <- lapply(table[1:4], bits)
  table[5:6] <- round(100 * table[5:6])
  cat(n, "trials\n\n")
  writeLines(markdown_table(cbind(Setting = row.names(table), table)))
}

# With no readout, the estimate should lie round `null`.
set.seed(1)
excess <- vapply(if ("null" %in% parts) c(2, 4, 8, 16), function(stimuli) {
  p <- cell(5 * exp(0.6 * ramp(stimuli)), 0, 3 * ramp(stimuli))
  own <- replicate(2 * runs, {
    found <- mi_choice(as_recording(trials_of(p, 240)), width = 0.1)
    found$estimate - found$null
  })
  c(Stimuli = stimuli, Excess = mean(own), SE = sd(own) / sqrt(length(own)))
}, numeric(3))
if ("null" %in% parts) {
  writeLines(markdown_table(as.data.frame(round(t(excess), 4))))
}

# A measured stimulus never repeats. Each experiment has one unit that is read
# and four that are not. The truth is summed over 40 of its quantiles.
set.seed(1)
sizes <- if ("measured" %in% parts) c(80, 80, 300, 300)
measured <- Map(function(n, depth) {
  quantiles <- qnorm(ppoints(40))
  rate <- \(stimulus) 5 * exp(depth * tanh(stimulus))
  odds <- \(stimulus, count) 2 * stimulus + (count - 5) / 3
  tuning <- proportions(outer(rate(quantiles), 0:60, \(mu, k) dpois(k, mu)))
  second <- plogis(outer(quantiles, 0:60, odds))
  overall <- rowSums(tuning * second) / rowSums(tuning)
  truth <- vapply(list(second, overall), function(p) {
    intersection(array(c(tuning * (1 - p), tuning * p), c(dim(tuning), 2)))
  }, 0)
  found <- do.call(rbind, lapply(seq_len(runs / 2), function(run) {
    stimulus <- rnorm(n)
    counts <- array(rpois(5 * n, rate(stimulus)), c(n, 1, 5))
    choice <- runif(n) < plogis(odds(stimulus, counts[, 1, 1]))
    x <- signal_trials(counts, data.frame(stimulus, choice), 10)
    tidy(mi_choice(x, continuous(stimulus), permutations = 99))
  }))
  do.call(rbind, Map(function(own, truth, unit) {
    data.frame(
      Trials = n, Depth = depth, Unit = unit, Truth = bits(truth),
      Mean = bits(mean(own$estimate)), Null = bits(mean(own$null)),
      RMSE = bits(sqrt(mean((own$estimate - truth)^2))),
      Covered = round(100 * mean(own$conf_low < truth & truth < own$conf_high)),
      Rejected = round(100 * mean(own$p_value <= 0.05))
    )
  }, split(found, found$unit != 1), truth, c("Read", "Not read")))
}, sizes, rep_len(c(0.4, 1.2), length(sizes)))
if (length(sizes) > 0) writeLines(markdown_table(do.call(rbind, measured)))

#' Units in 20 windows, of which every other is tuned from the eleventh on
#'
#' @param stimuli,trials Whole numbers.
#' @param draw Function that gives responses with these means.
population <- function(stimuli, trials, draw) {
  stimulus <- sample(rep_len(seq_len(stimuli), trials))
  level <- seq(-1, 1, length.out = stimuli)[stimulus]
  means <- 3 * exp(outer(level, outer(1:20 > 10, 1:8 %% 2 * 0.4)))
  signal_trials(
    array(draw(means), dim(means)),
    data.frame(stimulus = factor(stimulus), choice = level + rnorm(trials) > 0),
    sample_rate = 10
  )
}
if (!"speed" %in% parts) quit()
counts <- \(means) rpois(length(means), means)
objects <- it_cortex
objects$trials$choice <- objects$trials$position == "middle"
cases <- list(
  "Counts, 2 stimuli, 200 trials" = population(2, 200, counts),
  "Counts, 4 stimuli, 300 trials" = population(4, 300, counts),
  "Counts, 8 stimuli, 800 trials" = population(8, 800, counts),
  "Signals, 4 stimuli, 300 trials" = population(4, 300, \(means) {
    rnorm(length(means), means, 2)
  }),
  "`it_cortex`, 7 stimuli, 420 trials" = objects
)
times <- do.call(rbind, lapply(cases, function(x) {
  seconds <- time_in_turn(
    plain = \() bbmi_scan(x, width = 0.1),
    given = \() bbmi_scan(x, "choice", 0.1, condition = "stimulus"),
    choice = \() mi_choice(x, width = 0.1),
    tested = \() mi_choice(x, width = 0.1, permutations = 1000),
    rounds = 3, cpu = TRUE
  )
  windows <- nrow(bbmi_scan(x, width = 0.1))
  round(c(1000 * seconds[1] / windows, seconds[-1] / seconds[1]), 1)
}))
colnames(times) <- c(
  "Plain scan (ms a window)", "Scan of the choice given the stimulus",
  "`mi_choice()`", "With 1,000 permutations"
)
writeLines(markdown_table(
  data.frame(Data = names(cases), times, check.names = FALSE)
))
