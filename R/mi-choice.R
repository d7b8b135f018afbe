#' Which information reaches the choice?
#'
#' For a task in which an animal reports a stimulus, this asks of each unit and
#' window whether the information in the response is the information that the
#' animal uses. It needs no bins, and takes spikes or signals.
#'
#' @section The amounts:
#' A unit that is tuned to the stimulus also predicts the choice, simply because
#' the choice follows the stimulus. So there are several amounts:
#' * `about_stimulus` and `about_choice` are the information in the response
#'   about each, as [bbmi_scan()] gives it for labels.
#' * `choice_given_stimulus` is what the response says about the choice among
#'   trials with the same stimulus.
#' * `choice_probability` is the chance that the response is greater on a trial
#'   with the second choice than on one with the first and the same stimulus.
#'   Ties count as half. It is 0.5 for no relation, and under 0.5 if the unit
#'   responds more for the first choice. Choices are in the order of their
#'   factor levels, or else sorted, and `print()` names them. It is `NA` for
#'   more than two choices, and for phases.
#' * `estimate` is the *intersection information* (Pica and others 2017): the
#'   part of the information about the stimulus that also bears on the choice.
#'   It is the lesser of what the response and the choice both say about the
#'   stimulus, and what the response and the stimulus both say about the choice.
#'   Each is a redundancy as defined by Bertschinger and others (2014), on
#'   tables from the posterior of [bbmi()].
#'
#' A stimulus that always led to the same choice counts in the intersection, and
#' adds nothing to the amounts within stimuli or to the test.
#'
#' @section The null is not zero:
#' The intersection is positive even if the animal ignores the unit, as long as
#' both follow the stimulus. `null` is that level: the intersection if responses
#' were shuffled among trials with the same stimulus. It is calculated from the
#' fits, so it needs no permutations. An interval above 0 does not show that the
#' unit is read out, and about half the units that are not lie above `null`. It
#' can be off by up to 0.01 bits at 240 trials, so let the test decide.
#'
#' @section The test:
#' Permutations test for a readout, by shuffles within stimuli. They ask whether
#' a response that points to another stimulus goes with that stimulus's choice.
#' Their statistic is a score of that, and not the intersection itself. The two
#' usually rise together. But the intersection of a unit that tells more about
#' the stimulus than the choice does may have no room to rise. Such a unit can
#' be significant with an estimate at `null`, and if it seldom points to the
#' wrong stimulus the test has little power.
#'
#' An intersection also needs the response and the choice each to depend on the
#' stimulus, so no p-value is below 1 over the Bayes factor of either. For
#' `p_adjusted`, the response's is first divided by the number of tests. A unit
#' that predicts the choice but is not tuned is therefore not significant. To
#' test for any relation with the choice, use
#' `bbmi_scan(x, "choice", width, condition = "stimulus", permutations = 1000)`.
#'
#' `p_adjusted` is corrected as in [bbmi_scan()], and drift is allowed for in
#' the same way. Without permutations, no window is called significant. A
#' significant window shows a correlation: feedback from the decision, or noise
#' that the unit shares with those that are read, gives the same result.
#'
#' @section The stimulus must be labels:
#' Numbers, such as coherences, are taken as labels however many there are,
#' because trials are compared only with others of the very same stimulus. Give
#' all that the animal saw, such as both the side and the contrast. Whatever
#' varies within a label, and moves both the response and the choice, passes for
#' a readout. So a stimulus that never repeats must be cut into narrow ranges.
#'
#' @section A population:
#' Reduce the units to one number a trial, and pass that as a signal. The number
#' must come from a decoder that did not see the trial or any choice, such as
#' the held-out probability from [mi_decode()] in the example. With more than
#' two stimuli, add up the probabilities of those that call for one choice.
#'
#' @section Limits:
#' 100,000 windows, 10 million pairs of unit and window, 100 stimuli, 20 choices
#' and 100,000 permutations, and with permutations 200,000 trials a unit.
#'
#' @param x A [spike_trials] or [signal_trials] object. For `plot()`, a result.
#' @param stimulus,choice The names of one or more labels each; see
#'   [infobound-experiment].
#' @inheritParams bbmi_scan
#' @return A data frame of class `mi_choice`, with [methods][infobound_table].
#'   It has a row for each unit and window:
#' * `unit`, `start` and `end`.
#' * `about_stimulus`, `about_choice`, `choice_given_stimulus` and
#'   `choice_probability`.
#' * `estimate`, `sd`, `conf_low`, `conf_high` and `null`, of the intersection.
#' * With permutations, `p_value` and `p_adjusted`.
#' * `n`, the trials used, and `n_effective`, what they are worth given drift.
#' * The other columns of `x$units`.
#'
#' `plot()` draws one unit, or the mean of several: the three informations, the
#' intersection over its null, and the choice probability. The band of a mean
#' leaves out the error that units share through having the same choices.
#' @references Bertschinger N, Rauh J, Olbrich E, Jost J, Ay N (2014).
#'   Quantifying unique information. *Entropy* 16, 2161-2183.
#'
#'   Pica G, Piasini E, Safaai H, Runyan C, Harvey C, Diamond M, Kayser C,
#'   Fellin T, Panzeri S (2017). Quantifying how much sensory information in a
#'   neural code is relevant for behavior. *Advances in Neural Information
#'   Processing Systems* 30.
#' @examples
#' # Six channels tell the side from 0.2 s on. The animal reads the first three.
#' set.seed(1)
#' side <- rep(c(-1, 1), 150)
#' values <- array(rnorm(300 * 5 * 6), c(300, 5, 6))
#' values[, 3:5, ] <- values[, 3:5, ] + side / 2
#' evidence <- rowSums(values[, 3, 1:3]) + rnorm(300)
#' trials <- data.frame(side, choice = ifelse(evidence > 0, "right", "left"))
#' x <- signal_trials(values, trials, sample_rate = 10)
#'
#' found <- mi_choice(x, "side", "choice", permutations = 199)
#' summary(found)
#' plot(found, unit = 1)
#'
#' # The population, through a decoder's output for each held-out trial.
#' decoder <- mi_decode(x, "side", window = c(0.2, 0.3))
#' output <- array(NA_real_, c(300, 1, 1))
#' output[decoder$sources[, 1]] <- predict(decoder)[, 2]
#' population <- signal_trials(output, trials, sample_rate = 10, start = 0.2)
#' mi_choice(population, "side", "choice", permutations = 199)
#' @export
mi_choice <- function(x, stimulus = "stimulus", choice = "choice", width,
                      step = width, window = NULL, permutations = 0,
                      correction = c("max", "cluster"), family = NULL,
                      fdr = FALSE, independent = FALSE, level = 0.95, base = 2,
                      na.rm = FALSE, # nolint: object_name_linter.
                      threads = getOption("infobound.threads", 2)) {
  x <- check_recording(x)
  width <- window_width(x, width)
  kind <- response_kind(x)
  family <- family %||% if (kind$counts || isTRUE(fdr)) "unit" else "all"
  about <- list(
    response = kind$name,
    permutations = check_count(permutations, min = 0, max = 1e5),
    correction = check_choice(correction), fdr = check_flag(fdr),
    family = check_choice(family, c("unit", "all")), base = check_base(base),
    level = check_number(level, 0, 1, open = TRUE)
  )
  threads <- check_threads(threads)
  design <- read_design(
    x, list(stimulus = rlang::enquo(stimulus), choice = rlang::enquo(choice)),
    na.rm, independent,
    labelled = "stimulus", optional = character()
  )
  design <- with_choices(design, about)
  x <- design$x
  windows <- spike_windows(
    x, width, step, window, FALSE,
    limit = min(1e5, 1e7 %/% nrow(x$units))
  )
  cells <- run_choice(design, about, windows, threads)
  choices <- levels(design$labels$choice)
  if (length(choices) > 2 || kind$angles) cells$choice_probability <- NA_real_
  about <- c(role_names(design, c("stimulus", "choice")), about, list(
    choices = choices, sorted = design$sorted_by_choice,
    design = design_notes(design, windows)
  ))
  rows <- choice_rows(x, about, windows, cells)
  with_unit_columns(
    new_table(rows, "mi_choice", about, c("unit", "start", "end")), x,
    choice_columns
  )
}

# The columns of the result, those that are informations, and all that the core
# gives for each cell.
choice_columns <- c(
  "about_stimulus", "about_choice", "choice_given_stimulus",
  "choice_probability", "estimate", "sd", "conf_low", "conf_high", "null",
  "p_value", "p_adjusted", "n", "n_effective"
)
choice_amounts <- choice_columns[c(1:3, 5:9)]
choice_fields <- c(
  choice_columns, "bound", "ceiling", "drift_p", "tuning_log_bf",
  "behaviour_log_bf", "statistic"
)

#' A design whose choices are checked, and have no unused level
#'
#' @param design A design.
#' @param about List of checked settings.
#' @param call Environment of the user's call.
#' @noRd
with_choices <- function(design, about, call = caller_env()) {
  check_labelled(design, call)
  stimulus <- design$columns$stimulus[!design$missing]
  check_design(stimulus, NULL, FALSE, call)
  choice <- droplevels(replace(design$labels$choice, design$missing, NA))
  stimuli <- length(unique(stimulus))
  tested <- about$permutations > 0
  faults <- c(
    "{.arg choice} is {.val {levels(choice)}} on every trial, so there is
     nothing to predict." = nlevels(choice) == 1,
    "{.arg choice} has {nlevels(choice)} values, and the limit is 20. Make
     labels of a measured one, as with {.fn cut}." = nlevels(choice) > 20,
    "{.arg stimulus} has {stimuli} values, and the limit is 100. Make labels of
     a measured one, as with {.fn cut}." = stimuli > 100,
    "{.arg fdr} acts on tests: set {.arg permutations}." = about$fdr & !tested,
    "{.arg fdr} is over units, each of which is a {.arg family} of its own." =
      about$fdr & about$family == "all",
    "Permutations are limited to 200,000 trials a unit." =
      tested & max(lengths(design$rows)) > 2e5
  )
  if (any(faults)) abort_infobound(names(which(faults))[1], call = call)
  warn_if_seldom_repeated(stimulus)

  design$labels$choice <- choice
  by_choice <- list(stimulus_parts = list(choice))
  sorted <- design$clock == "rows" & design$timed &
    unlist(map_distinct(design$rows, \(rows) {
      lies_in_single_runs(by_choice, rows)
    }))
  design$timed[sorted] <- FALSE
  c(design, list(sorted_by_choice = any(sorted)))
}

#' Warn of labels that look like the values of a measured quantity
#'
#' @param stimulus Factor, by trial.
#' @noRd
warn_if_seldom_repeated <- function(stimulus) {
  once <- sum(tabulate(stimulus) == 1)
  if (once > most_plain_labels) {
    warn_infobound(c(
      "{once} values of {.arg stimulus} have only one trial each.",
      i = "Every value is taken as a label. If they measure something, the
           amounts will be too low: round them, or use {.fn cut}."
    ))
  }
}

#' Measure every unit, here or on the user's future plan
#'
#' @inheritParams run_scan
#' @return A data frame of `choice_fields` in nats, by unit and then window.
#' @noRd
run_choice <- function(design, about, windows, threads, call = caller_env()) {
  sizes <- lengths(design$rows)
  settings <- c(
    about[c("permutations", "correction", "level")],
    list(windows = windows, batch = min(1001, 2e7 %/% max(sizes)))
  )
  timelines <- lapply(
    split(design$rows, design$session), session_timeline,
    design = design
  )
  seeds <- session_seeds(design, about$permutations)
  parts <- run_jobs(
    batch_jobs(sizes, 2e6, call), cpp_choice, settings,
    prepare = \(units) lapply(units, choice_job, design, timelines, seeds),
    label = "Relating to the choice", threads = threads, call = call
  )
  cells <- as.data.frame(do.call(rbind, lapply(parts, `[[`, "cells")))
  names(cells) <- choice_fields
  if (about$permutations > 0 && about$family == "all") {
    largest <- do.call(pmax, lapply(parts, `[[`, "largest"))
    cells$p_adjusted <- p_against_largest(cells$statistic, largest)
  }
  cells
}

#' One unit's trials and responses, as the core takes them
#'
#' @param unit Whole number: its position.
#' @param design A design.
#' @param timelines List by session, from `session_timeline()`.
#' @param seeds Numeric vector by session.
#' @noRd
choice_job <- function(unit, design, timelines, seeds) {
  rows <- design$rows[[unit]]
  session <- design$session[unit]
  everyone <- timelines[[session]]
  place <- match(design$real[rows], design$real[everyone])
  list(
    source = unit_source(design$x, unit, rows),
    design = design_sample(design, rows, design$timed[unit]),
    choice = as.integer(design$labels$choice[rows]),
    plan = shuffle_plan(
      as.integer(design$columns$stimulus[replace(everyone, place, rows)]),
      place,
      seed = seeds[session]
    )
  )
}

#' The rows of the result
#'
#' @param x A checked recording.
#' @param cells Data frame from `run_choice()`.
#' @inheritParams run_scan
#' @noRd
choice_rows <- function(x, about, windows, cells) {
  unit <- rep(seq_len(nrow(x$units)), each = length(windows$start))
  cells[c("conf_low", "conf_high")] <- clip_interval(
    cells$conf_low, cells$conf_high, cells$bound, cells$ceiling, cells$drift_p,
    about$level
  )
  cells[choice_amounts] <- lapply(cells[choice_amounts], from_nats, about$base)
  cells$n <- as.integer(cells$n)
  if (about$permutations == 0) {
    cells[c("p_value", "p_adjusted")] <- NULL
  } else {
    family <- if (about$family == "all") rep(1L, length(unit)) else unit
    cells <- with_final_p(needing_tuning(cells, family), unit, about$fdr, FALSE)
  }
  list2DF(c(
    list(unit = x$units$unit[unit]),
    lapply(windows[c("start", "end")], \(ns) rep_len(from_ns(ns), nrow(cells))),
    cells[names(cells) %in% choice_columns]
  ))
}

#' Raise the p-values of a readout to those of the stimulus's two effects
#'
#' All three must hold, so the largest p-value is that of the whole. One over a
#' Bayes factor serves as a p-value.
#'
#' @param cells Data frame from `run_choice()`.
#' @param family Integer vector by row, from 1: what is corrected over together.
#' @noRd
needing_tuning <- function(cells, family) {
  tests <- tabulate(family[!is.na(cells$p_value)], max(family))[family]
  tuning <- exp(-cells$tuning_log_bf)
  behaviour <- exp(-cells$behaviour_log_bf)
  cells$p_value <- pmin(pmax(cells$p_value, tuning, behaviour), 1)
  cells$p_adjusted <- pmin(pmax(cells$p_adjusted, tests * tuning, behaviour), 1)
  cells
}
