#' Which information reaches the choice?
#'
#' In a task where an animal reports a stimulus, a unit may carry information
#' that the animal never uses. For each unit and window, this estimates how much
#' of the unit's information about the stimulus also bears on the choice. With
#' `permutations`, it tests for a *readout*: whether the choice follows the
#' response even among trials with the same stimulus. It takes spikes or
#' signals, and you need not choose bins.
#'
#' @section Reading the result:
#' `estimate` is the *intersection information* (Pica and others, 2017): the
#' part of the information about the stimulus that also bears on the choice.
#'
#' Compare it with `null`, and not with 0. A tuned unit predicts the choice even
#' if the animal ignores it, because both follow the stimulus. `null` is the
#' intersection that this alone would give. It is calculated from the fits, and
#' needs no permutations. About half the units that are not read out lie above
#' `null` by chance, so let `p_adjusted` decide. Without permutations, no window
#' is called significant.
#'
#' Four simpler amounts come with it:
#' * `about_stimulus` and `about_choice` are the information that the response
#'   carries about each, as [bbmi_scan()] gives it.
#' * `choice_given_stimulus` is what the response tells about the choice once
#'   the stimulus is known.
#' * `choice_probability` compares pairs of trials that have the same stimulus
#'   and different choices. It is the chance that the trial with the second
#'   choice has the greater response, with ties counting as half. So 0.5 means
#'   no relation, and less means more response for the first choice. Choices are
#'   in the order of their factor levels, or else sorted, and `print()` names
#'   them. It is `NA` for more than two choices, and for phases.
#'
#' A significant window shows a correlation, and not a cause. Feedback from the
#' decision gives the same result, and so does noise that the unit shares with
#' other units that are read out.
#'
#' @section The stimulus:
#' Give everything that the animal saw, such as both the side and the contrast.
#' Anything that you leave out, and that moves both the response and the choice,
#' passes for a readout.
#'
#' The stimulus may be labels, or one measured quantity such as
#' `continuous(coherence)`. A measured stimulus need not repeat. The test,
#' `null` and the choice probability then compare each trial with about three
#' others whose stimuli are nearest to its own. The intersection uses up to 8
#' ranges of the stimulus.
#'
#' A stimulus that always led to the same choice counts in the intersection, but
#' adds nothing to the test or to the comparisons within stimuli.
#'
#' @section Method:
#' The intersection is the smaller of two amounts. One is what the response and
#' the choice both tell about the stimulus. The other is what the response and
#' the stimulus both tell about the choice. Each is a redundancy as defined by
#' Bertschinger and others (2014), which [mi_pairs()] explains, and is found
#' from models fitted by [bbmi()].
#'
#' The test shuffles the choices among trials with the same stimulus. It asks
#' whether the animal tends to choose as if it saw another stimulus when the
#' response looks like that stimulus's. Its statistic is a score of this
#' tendency, which usually rises together with the intersection. But if a unit
#' tells more about the stimulus than the choice does, the intersection may have
#' no room to rise. Such a unit can be significant with an estimate at `null`.
#' If its response seldom looks like the wrong stimulus's, the test has little
#' power.
#'
#' An intersection also requires that the response and the choice each depend on
#' the stimulus. So a p-value is never below 1 divided by the Bayes factor for
#' either dependence. For `p_adjusted`, the response's Bayes factor is first
#' divided by the number of tests. A unit that predicts the choice but is not
#' tuned is therefore not significant. To test for any relation with the choice,
#' use
#' `bbmi_scan(x, "choice", width, condition = "stimulus", permutations = 1000)`.
#'
#' `p_adjusted` is corrected for the number of tests as in [bbmi_scan()], and
#' drift is allowed for in the same way.
#'
#' @section A population:
#' Reduce the units to one number for each trial, and pass that as a signal. The
#' number must come from a decoder that saw neither that trial nor any choice.
#' The example uses the held-out probabilities of [mi_decode()]. With more than
#' two stimuli, add up the probabilities of those that call for one choice.
#'
#' @section Limits:
#' There may be 100,000 windows, 10 million combinations of unit and window, 100
#' labelled stimuli, 20 choices and 100,000 permutations. With permutations, a
#' unit may have 200,000 trials.
#'
#' @param x A [spike_trials] or [signal_trials] object. For `plot()`, a result.
#' @param stimulus The names of one or more labels, or one measured quantity;
#'   see [infobound-experiment].
#' @param choice The names of one or more labels.
#' @inheritParams bbmi_scan
#' @return A data frame of class `mi_choice`, with [methods][infobound_table].
#'   It has a row for each unit and window:
#' * `unit`, `start` and `end`.
#' * `about_stimulus`, `about_choice`, `choice_given_stimulus` and
#'   `choice_probability`.
#' * `estimate`, `sd`, `conf_low`, `conf_high` and `null`, of the intersection.
#'   As in [bbmi()], `conf_high` says how much there could be, if there is any.
#' * With permutations, `p_value` and `p_adjusted`.
#' * `n`, the number of trials used, and `n_effective`, the number of
#'   independent trials that they are worth after allowing for drift.
#' * The other columns of `x$units`.
#'
#' `plot()` draws one unit, or the mean of several. Its panels show the
#' intersection with its null, the three informations, and the choice
#' probability. The band round a mean leaves out the error that units share
#' because they have the same choices.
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
  family <- check_family(family, kind, fdr)
  about <- list(
    response = kind$name,
    permutations = check_count(permutations, min = 0, max = 1e5),
    correction = check_choice(correction),
    fdr = check_fdr(fdr, permutations, family),
    family = family, base = check_base(base),
    level = check_number(level, 0, 1, open = TRUE)
  )
  threads <- check_threads(threads)
  design <- read_design(
    x, list(stimulus = rlang::enquo(stimulus), choice = rlang::enquo(choice)),
    na.rm, independent,
    optional = character()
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
# gives for each unit and window.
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
  check_comparable(design, call)
  choice <- droplevels(replace(design$labels$choice, design$missing, NA))
  faults <- c(
    "{.arg choice} is {.val {levels(choice)}} on every trial, so there is
     nothing to predict." = nlevels(choice) == 1,
    "{.arg choice} has {nlevels(choice)} values, and the limit is 20. If they
     measure something, group them with {.fn cut}." = nlevels(choice) > 20,
    "Permutations are limited to 200,000 trials a unit." =
      about$permutations > 0 & max(lengths(design$rows)) > 2e5
  )
  if (any(faults)) abort_infobound(names(which(faults))[1], call = call)

  design$labels$choice <- choice
  by_choice <- list(stimulus_parts = list(choice))
  sorted <- design$clock == "rows" & design$timed &
    unlist(map_distinct(design$rows, \(rows) {
      lies_in_single_runs(by_choice, rows)
    }))
  design$timed[sorted] <- FALSE
  c(design, list(sorted_by_choice = any(sorted)))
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
  # Ranges of four trials leave a measured stimulus almost no room to vary.
  plan <- session_plan(
    design, rows, timelines[[session]],
    \(all) alike_stimuli(design, all, length(all) / 4),
    seed = seeds[session]
  )
  sample <- design_sample(design, rows, design$timed[unit])
  sample$stimulus <- alike_stimuli(design, rows)
  list(
    source = unit_source(design$x, unit, rows), design = sample,
    choice = as.integer(design$labels$choice[rows]),
    group = plan$group[plan$trials], plan = plan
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
