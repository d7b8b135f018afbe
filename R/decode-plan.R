#' Check the settings that all decoding shares
#'
#' @param train,test Quosures of the user's conditions.
#' @param call Environment of the user's call.
#' @inheritParams mi_decode
#' @noRd
decoding_settings <- function(folds = 10, train = NULL, test = NULL,
                              threads = 1, decoder = "linear",
                              call = caller_env()) {
  given <- function(condition) {
    if (!is.null(condition) && !rlang::quo_is_null(condition)) condition
  }
  list(
    folds = check_count(folds, 2, 1000, call = call),
    train = given(train), test = given(test),
    threads = check_threads(threads, call), decoder = decoder, call = call
  )
}

#' The design of a recording, or of a matrix, whose stimulus is to be decoded
#'
#' @param x A recording, or a numeric matrix of trials by units.
#' @param roles Named list of quosures: `stimulus`, and any of `condition`,
#'   `groups` and `time`.
#' @inheritParams new_design
#' @noRd
decoding_design <- function(x, roles, na_rm, independent, call = caller_env()) {
  time <- rlang::eval_tidy(roles$time)
  roles$time <- NULL
  unstated <- rlang::quo_is_missing(roles$stimulus)
  if (is.matrix(x)) {
    if (unstated) check_given(arg = "stimulus", call = call)
    values <- lapply(roles, rlang::eval_tidy)
    values <- values[names(values) == "stimulus" | !vapply(values, is.null, NA)]
    parts <- Map(function(own, arg) {
      several <- is.data.frame(own) && length(own) > 0
      if (several) as.list(own) else stats::setNames(list(own), arg)
    }, values, names(values))
    design <- design_of_vectors(
      c(list(response = list(x = rowSums(x))), parts),
      data_clock(time, NULL, call), na_rm, independent, "stimulus", call
    )
  } else {
    if (!is.null(time)) {
      abort_infobound(
        "{.arg time} is only for a matrix. A recording has its {.field onset}
         and {.field trial}.",
        call = call
      )
    }
    if (unstated) roles$stimulus <- "stimulus"
    design <- read_design(x, roles, na_rm, independent, "stimulus", call = call)
  }
  design
}

#' Which trials train the decoder, and which test it?
#'
#' @param settings List from `decoding_settings()`.
#' @param trials Data frame of labels, which may have no column.
#' @return A list of the logical vectors `train` and `test`, and the `text` of
#'   both conditions if either was given.
#' @noRd
trial_roles <- function(settings, trials) {
  meets <- function(arg) {
    if (is.null(settings[[arg]])) {
      return(NULL)
    }
    met <- tryCatch(
      rlang::eval_tidy(settings[[arg]], trials),
      error = function(error) {
        abort_infobound(
          "{.arg {arg}} cannot be evaluated: {conditionMessage(error)}",
          call = settings$call
        )
      }
    )
    if (!is.logical(met) || !length(met) %in% c(1, nrow(trials))) {
      abort_argument(met, "TRUE or FALSE for each trial", arg, settings$call)
    }
    rep_len(met, nrow(trials))
  }
  train <- meets("train")
  test <- meets("test")
  all <- rep(TRUE, nrow(trials))
  roles <- list(
    train = (train %||% if (is.null(test)) all else !test) %in% TRUE,
    test = (test %||% if (is.null(train)) all else !train) %in% TRUE
  )
  for (arg in names(roles)[!vapply(roles, any, NA)]) {
    abort_infobound("No trial is left to {arg} on.", call = settings$call)
  }
  text <- vapply(settings[c("train", "test")], function(condition) {
    if (is.null(condition)) "the rest" else rlang::as_label(condition)
  }, "")
  c(roles, list(text = if (length(c(train, test)) > 0) text))
}

#' Plan folds and pseudo-trials once, for all the windows of a recording
#'
#' @param design A design.
#' @param windows List from `spike_windows()` or `spike_window()`.
#' @inheritParams trial_roles
#' @return The list of `plan_population()`, with `units` (their positions), each
#'   feature's `session`, the names of those `left_out`, and the `root_offset`
#'   of its counts, which is `NA` for other responses.
#' @noRd
plan_decoding <- function(design, windows, settings) {
  x <- design$x
  check_decoder_size(
    ceiling(mean(lengths(design$rows))), nrow(x$units), settings$call
  )
  trials <- trial_roles(settings, x$trials)
  trials$coverage <- numeric(x$n_trials)
  rows <- design$rows
  for (index in seq_along(rows)) {
    own <- rows[[index]]
    covered <- windows_recorded(x, index, own, windows)
    trials$coverage[own] <- trials$coverage[own] + covered
    rows[[index]] <- own[covered > 0 & (trials$train[own] | trials$test[own])]
  }
  units <- units_worth_joining(rows, trials)
  rows <- stats::setNames(rows[units], x$units$unit[units])
  responses <- overall_responses(design, units, rows, windows)
  c(plan_population(design, units, rows, responses, trials, settings), list(
    units = units,
    session = rep(design$session[units], 1 + response_kind(x)$angles),
    left_out = x$units$unit[-units],
    root_offset = if (response_kind(x)$counts) root_offset else NA_real_
  ))
}

#' The same plan for features of one unit's trials, or for a matrix
#'
#' @param features Numeric matrix with a row for each of `rows`.
#' @param rows Integer vector, in order of time.
#' @param unit Whole number: the unit's position.
#' @inheritParams plan_decoding
#' @noRd
plan_features <- function(design, features, rows, settings, unit = 1L) {
  n <- length(design$missing)
  trials <- trial_roles(settings, list2DF(nrow = n))
  trials$coverage <- numeric(n)
  used <- trials$train[rows] | trials$test[rows]
  plan <- plan_population(
    design, unit, list(rows[used]), list(features[used, , drop = FALSE]),
    trials, settings
  )
  c(plan, list(session = rep(1L, ncol(features)), root_offset = NA_real_))
}

#' The units to keep, when the one with fewest trials sets the number for all
#'
#' The fullest units that together hold most responses set a standard, and a
#' unit with under half their trials is left out.
#'
#' @param rows List: each unit's usable rows of the trials table.
#' @param roles List from `trial_roles()`.
#' @noRd
units_worth_joining <- function(rows, roles) {
  enough <- function(role) {
    sizes <- vapply(rows, function(own) sum(role[own]), 0)
    sorted <- sort(sizes, decreasing = TRUE)
    sizes >= sorted[which.max(seq_along(sorted) * sorted)] / 2
  }
  kept <- enough(roles$train) & enough(roles$test)
  if (any(kept)) which(kept) else seq_along(rows)
}

#' What a plan allowed for, as lines of a report
#'
#' @param about List with the `plan_notes()`.
#' @noRd
describe_decoding <- function(about) {
  conditions <- about[["conditions"]]
  c(
    if (!is.null(conditions)) {
      paste0("Trained on ", conditions[1], "; tested on ", conditions[2], ".")
    },
    if (!is.null(about[["condition"]])) {
      paste0("The decoder was given ", about$condition, ".")
    },
    if (length(about$left_out) > 0) {
      paste0(
        "Left out for having too few trials: ",
        toString(first_few(about$left_out, 10)), "."
      )
    },
    switch(about$drift,
      runs = c(
        "Stimuli came in runs. So that drift cannot pass for information,",
        "each run was kept in one fold."
      ),
      stretches = "The stimulus varies slowly, so folds are stretches of time.",
      steady = "Stimuli came in a few long runs, with no sign of drift.",
      doubtful = c(
        "Stimuli came in a few long runs, with some sign of drift.",
        "If the responses do drift, the bound is too high."
      )
    ),
    if (about$pseudo_population) {
      c(
        "This is a pseudo-population: trials recorded apart were joined.",
        "No real trial is in two folds. See ?mi_decode."
      )
    }
  )
}

#' The fields of a result that say how it was planned
#'
#' @param plan List from `plan_decoding()`.
#' @inheritParams design_notes
#' @noRd
plan_notes <- function(plan, design, windows, call = caller_env()) {
  c(role_names(design, c("stimulus", "condition")), list(
    pseudo_population = plan$pseudo, n_dropped = sum(design$missing),
    n_effective = sum(plan$test) / plan$drift$effect,
    n_units = length(plan$units %||% plan$session), folds = max(plan$fold),
    left_out = as.character(plan$left_out), conditions = plan$conditions,
    drift = drift_remedy(plan),
    design = design_notes(design, windows, plan$drift, call)
  ))
}

#' What a plan did about drift, in a word
#'
#' @inheritParams plan_relabellings
#' @noRd
drift_remedy <- function(plan) {
  if (plan$unheld) {
    c("steady", "doubtful")[1 + wanders(plan$drift)]
  } else {
    c("none", if (plan$glides) "stretches" else "runs")[1 + plan$runs]
  }
}

#' The p-value that drift made the differences that a decoder finds
#'
#' It is 0 unless runs were too few to hold out, so that folds cannot tell.
#'
#' @param features Numeric matrix of the plan's trials by units.
#' @inheritParams plan_relabellings
#' @noRd
unheld_p <- function(plan, features) {
  if (!plan$unheld) {
    return(0)
  }
  # Trials that were joined at random have no order in time.
  if (plan$pseudo) plan$drift$p else judge_drift(plan$sample, list(features))$p
}
