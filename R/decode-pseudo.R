#' Choose a trial of every unit, and a fold, for each trial of the population
#'
#' Real trials get their folds first. Trials are then joined only within a cell
#' of one stimulus, role and fold (or group), each at most once.
#'
#' @param rows Named list: each unit's usable rows, in order of time.
#' @param trials List from `trial_roles()`, with each row's `coverage`: how much
#'   of it was recorded.
#' @inheritParams population_drift
#' @inheritParams trial_roles
#' @return A list: `sources` (trials by units, of rows); by trial, in order of
#'   time, `y`, `stratum`, `train`, `test`, `fold`, `inner` (the fold for
#'   tuning) and `group`; the flag `pseudo`; the `conditions` as text; the
#'   verdict on `drift`; the flags of `assign_folds()`; the kind of `decoder`;
#'   and for a measured stimulus, the `values` and `grid` of `stimulus_grid()`.
#' @noRd
plan_population <- function(design, units, rows, responses, trials, settings) {
  used <- unlist(rows, use.names = FALSE)
  real <- trials$real <- design$real
  trials <- c(trials, decoded_stimuli(design, rows, settings$call))
  trials$stratum <- design_cells(design, "condition", 12)
  trials$group <- design$labels$groups
  measured <- !is.null(trials$grid)
  if (!measured) check_units_saw_stimuli(rows, trials, settings$call)
  # Trials that most units share come first, so that they stay whole.
  sharing <- tabulate(real[used], max(real))
  luck <- replace(sharing, sharing > 0, stats::runif(sum(sharing > 0)))
  trials$rank <- order(order(-sharing, luck))[real]
  # Kinds go by stimulus, and stimuli by appearance, so that their names do not
  # steer the folds.
  trials$kind <- row_codes(c(
    lapply(trials[c("y", "stratum")], \(own) match(own, own[used])),
    trials[c("train", "test")]
  ))
  drift <- population_drift(design, units, rows, responses, settings$call)
  dealt <- assign_folds(design, units, rows, drift, trials, settings)

  cell <- row_codes(c(
    list(dealt$part, trials$kind), if (measured) as.data.frame(trials$values)
  ))
  if (measured) check_values_shared(rows, cell, settings$call)
  sources <- join_within_cells(rows, cell, trials, settings$call)
  first <- sources[, 1]
  plan <- lapply(trials[c("y", "stratum", "train", "test")], `[`, first)
  plan$fold <- match(dealt$fold[first], sort(unique(dealt$fold[first])))
  plan$group <- if (dealt$runs && measured) {
    plan$fold
  } else if (dealt$runs) {
    appearance_codes(list2DF(plan[c("fold", "y", "stratum")]))
  } else if (is.null(trials$group)) {
    seq_along(first)
  } else {
    dealt$part[first]
  }
  plan$inner <- if (dealt$runs) {
    (plan$fold - 1L) %% 5L + 1L
  } else {
    deal_folds(trials$kind[first] * 1000 + plan$fold, plan$group, 5)
  }
  if (!measured) check_stimuli_repeat(plan, settings$call)
  check_decodable(plan, settings)
  if (measured) plan$values <- trials$values[first, , drop = FALSE]
  plan$grid <- trials$grid
  c(plan, dealt[c("runs", "unheld", "glides")], list(
    decoder = settings$decoder,
    sources = sources, pseudo = any(real[sources] != real[first]),
    conditions = trials$text, drift = drift[names(no_drift)],
    sample = if (dealt$unheld) design_sample(design, first, TRUE)
  ))
}

#' Join a row of every unit, from one cell, into each trial
#'
#' @param cell Numeric vector over all rows.
#' @param call Environment of the user's call.
#' @inheritParams plan_population
#' @noRd
join_within_cells <- function(rows, cell, trials, call) {
  cells <- unique(cell[rows[[1]]])
  cell <- match(cell, cells)
  size <- fewest_in_cells(rows, cell, length(cells))
  if (sum(size) == 0) {
    abort_infobound(c(
      "No group or fold holds a trial of one stimulus from every unit.",
      i = "{.arg groups} is for trials that belong together, such as blocks.
           Units recorded together are known by their {.field session}."
    ), call = call)
  }
  # Long trials are joined to long ones, so that late windows keep them.
  coverage <- rowsum(trials$coverage, trials$real)[trials$real]
  place <- order(order(cell, -coverage, trials$rank))
  sources <- do.call(cbind, lapply(rows, function(own) {
    own <- own[!is.na(cell[own])]
    own <- own[order(place[own])]
    own[sequence(tabulate(cell[own], length(cells))) <= size[cell[own]]]
  }))
  sources[order(trials$real[sources[, 1]]), , drop = FALSE]
}

#' The fewest rows that any unit has in each cell
#'
#' @param cells Whole number: how many there are.
#' @inheritParams join_within_cells
#' @noRd
fewest_in_cells <- function(rows, cell, cells = max(cell)) {
  Reduce(\(size, own) pmin(size, tabulate(cell[own], cells)), rows, Inf)
}

#' Refuse units that share too few values of a measured stimulus to be joined
#'
#' @inheritParams join_within_cells
#' @noRd
check_values_shared <- function(rows, cell, call) {
  shared <- sum(fewest_in_cells(rows, cell))
  if (shared < min(lengths(rows)) / 2) {
    abort_infobound(c(
      "Trials of different units are joined only at the same value of a measured
       stimulus, which leaves {shared} of {min(lengths(rows))}.",
      i = "Decode each session by itself, or {.fn round} the stimulus."
    ), call = call)
  }
}

#' Refuse a unit that has too few training trials of some stimulus
#'
#' @inheritParams join_within_cells
#' @noRd
check_units_saw_stimuli <- function(rows, trials, call) {
  for (index in seq_along(rows)[length(rows) > 1]) {
    own <- rows[[index]]
    sizes <- tabulate(trials$y[own[trials$train[own]]], nlevels(trials$y))
    if (min(sizes) < 3) {
      abort_infobound(c(
        "Unit {.val {names(rows)[index]}} has {min(sizes)} trial{?s} of
         {.val {levels(trials$y)[which.min(sizes)]}} to train on; 3 are
         needed.",
        i = "Leave out the unit or the stimulus with {.fn subset}."
      ), call = call)
    }
  }
}

#' Refuse a stimulus with too few trials or groups to train on
#'
#' @param plan List of `y`, `train`, `test`, `fold` and `group`.
#' @param call Environment of the user's call.
#' @noRd
check_stimuli_repeat <- function(plan, call) {
  own <- lapply(plan, `[`, plan$train)
  sizes <- lengths(lapply(split(own$group, own$y), unique))
  if (min(sizes) < 3) {
    noun <- if (anyDuplicated(plan$group)) "group" else "trial"
    few <- count_of(min(sizes), noun) # nolint: object_usage_linter.
    abort_infobound(c(
      "The stimulus {.val {names(which.min(sizes))}} is in only
       {few} to train on; 3 are needed.",
      i = "Leave it out, or join it to another.",
      i = if (max(sizes) < 3) measured_hint
    ), call = call)
  }
}

#' Refuse a population that cannot be cross-validated
#'
#' @inheritParams check_stimuli_repeat
#' @inheritParams trial_roles
#' @noRd
check_decodable <- function(plan, settings) {
  call <- settings$call
  own <- lapply(plan, `[`, plan$train)
  held_out <- tabulate(own$fold[!duplicated(own$group)])
  if (sum(held_out) - max(held_out) < 2) {
    abort_infobound(c(
      "A training set has fewer than 2 groups, too few to tune the decoder.",
      i = "Use more {.arg folds}."
    ), call = call)
  }
  if (length(unique(plan$y[plan$test])) < 2) {
    abort_infobound(
      "The trials of {.arg test} must have at least 2 stimuli in every unit.",
      call = call
    )
  }
  if (as.double(length(plan$y)) * nlevels(plan$y) > 1e7) {
    abort_infobound(
      "Trials times stimuli may be 10 million at most. Use fewer of either.",
      call = call
    )
  }
  if (settings$decoder == "kernel" && length(plan$y) > 2e5) {
    abort_infobound(
      "The kernel decoder takes 200,000 trials at most, not
       {format_count(length(plan$y))}.",
      call = call
    )
  }
}
