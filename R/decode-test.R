# The permutation test of a decoding scan. Its statistic is in
# `src/measures/decoder_test.h`.

#' The ways to relabel a plan, against each of which a code must stand out
#'
#' Shuffles keep the folds, groups and condition as they were, but break up a
#' slow stimulus, so that drift could pass for a code. A shift of the whole
#' session keeps its path, but cannot hold a condition fixed. Where both matter,
#' both are used.
#'
#' @param plan List from `plan_decoding()`.
#' @return A list of one or two lists: the `shuffles` of items, which are trials
#'   or whole groups; each item's `first` trial; and each trial's `item`. The
#'   first suits a refit of the decoder on the plan's folds.
#' @noRd
plan_relabellings <- function(plan) {
  conditional <- length(unique(plan$stratum)) > 1
  if (plan$glides) {
    c(list(shifted_labels(plan)), if (conditional) list(shuffled_labels(plan)))
  } else if (plan$runs && conditional) {
    list(shuffled_labels(plan), shifted_labels(plan))
  } else {
    list(shuffled_labels(plan))
  }
}

#' Shuffles that keep a plan's folds, groups and condition as they were
#'
#' @inheritParams plan_relabellings
#' @noRd
shuffled_labels <- function(plan) {
  pure <- constant_within(plan$y, plan$group) &&
    constant_within(plan$stratum, plan$group)
  whole <- pure && !(plan$runs && plan$drift$log_bf < 0)
  item <- if (whole) plan$group else seq_along(plan$y)
  first <- which(!duplicated(item))
  within <- if (plan$runs) plan$fold else if (!pure) plan$group else 0 * item
  keys <- c(list(within), plan[c("train", "test", "stratum")])
  list(
    shuffles = shuffle_plan(row_codes(keys)[first]), first = first,
    item = match(item, item[first])
  )
}

#' Shifts of a plan's stimulus along the whole session
#'
#' @inheritParams plan_relabellings
#' @noRd
shifted_labels <- function(plan) {
  trials <- seq_along(plan$y)
  shuffles <- shuffle_plan(
    row_codes(plan[c("train", "test")]),
    shift = TRUE, label = tested_labellings(plan)[[1]]
  )
  list(shuffles = shuffles, first = trials, item = trials)
}

#' The trial whose label each trial takes, as trials by relabellings
#'
#' @param relabelling An element of the list from `plan_relabellings()`.
#' @param ... Which relabellings to draw, as for `draw_shuffles()`.
#' @noRd
trial_donors <- function(relabelling, ...) {
  donors <- draw_shuffles(relabelling$shuffles, ...)
  donors[] <- relabelling$first[donors]
  donors[relabelling$item, , drop = FALSE]
}

#' The classes that the test compares, as a list of integer vectors by trial
#'
#' A measured stimulus has two, for wide and for narrow tuning.
#'
#' @inheritParams plan_relabellings
#' @noRd
tested_labellings <- function(plan) {
  if (is.null(plan$grid)) {
    return(list(as.integer(plan$y)))
  }
  places <- plan$grid$places[plan$y, , drop = FALSE]
  sides <- if (ncol(places) == 1) c(4, 16) else c(3, 8)
  lapply(sides, \(side) row_codes(as.data.frame(floor(places * side))))
}

#' The statistics of one training window, as a matrix of relabellings by tests
#'
#' @param relabelling An element of the list from `plan_relabellings()`.
#' @param permutations Whole number.
#' @inheritParams cross_decode
#' @noRd
shuffled_statistics <- function(features, plan, tests, relabelling,
                                permutations, control) {
  classes <- tested_labellings(plan)
  labelling <- function(y, level = rep(1L, length(y))) {
    cells <- max(row_codes(list(y, level)))
    list(
      y = y, level = level, contrasts = max(cells - length(unique(level)), 1)
    )
  }
  labellings <- lapply(classes, labelling)
  if (length(unique(plan$stratum)) > 1) {
    # Each level of the condition may have a code of its own.
    labellings <- c(labellings, list(labelling(classes[[1]], plan$stratum)))
  }
  cpp_decoder_statistics(
    features, tests, plan, relabelling, labellings, permutations, control
  )
}

#' The donors of one refit, as an integer vector by trial
#'
#' A small shift keeps a slow stimulus's code, as does one of whole laps. A test
#' must count those, but one would rule a mean of so few refits. So a refit
#' takes, of several shifts, the one that tells least about the true stimulus.
#'
#' @param refit Whole number, from 1.
#' @inheritParams shuffled_statistics
#' @noRd
refit_donors <- function(plan, relabelling, refit) {
  choices <- if (relabelling$shuffles$shift) 4 else 1
  donors <- trial_donors(relabelling, choices, (refit - 1) * choices + 1)
  y <- tested_labellings(plan)[[1]]
  # The margins are the same for all, so the joint counts decide.
  shared <- apply(donors, 2, function(own) {
    counts <- tabulate(row_codes(list(y, y[own])))
    sum(counts * log(counts))
  })
  donors[, which.min(shared)]
}

#' The mean estimate of the whole decoder under a few relabellings
#'
#' It varies little between windows, so they share up to eight refits: one for
#' each 400 windows times permutations, and at most one for each window.
#'
#' @param usable Integer vector: the windows that have an estimate.
#' @inheritParams run_decode_scan
#' @inheritParams shuffled_statistics
#' @noRd
null_estimate <- function(x, plan, windows, usable, relabelling, about,
                          settings) {
  if (length(usable) == 0) {
    return(NA_real_)
  }
  refits <- min(ceiling(length(usable) * min(about$permutations / 400, 1)), 8)
  chosen <- usable[ceiling((seq_len(refits) - 0.5) / refits * length(usable))]
  estimates <- run_core(function(control) {
    vapply(seq_len(refits), function(k) {
      control$report((k - 1) / refits)
      donors <- refit_donors(plan, relabelling, k)
      moved <- c("y", if (!relabelling$shuffles$shift) c("fold", "inner"))
      own <- replace(plan, moved, lapply(plan[moved], `[`, donors))
      features <- plan_features_in(x, plan, lapply(windows, `[`, chosen[k]))
      decoded <- cross_decode(features[[1]], own, quietly(control))
      mean(decoded$information, na.rm = TRUE)
    }, 0)
  }, "Decoding shuffled trials", settings$threads, settings$call)
  from_nats(mean(estimates), about$base)
}

#' The p-values of a decoding scan
#'
#' @param parts List by training window, from `decode_window()`.
#' @param failed Logical vector by row: is the decoder of no use there, however
#'   its output follows the stimulus?
#' @inheritParams check_decode_scan_size
#' @noRd
test_decoding <- function(parts, failed, about) {
  each <- lapply(seq_along(parts[[1]]$statistics), function(way) {
    statistics <- lapply(parts, \(part) part$statistics[[way]])
    own <- rep(TRUE, length(statistics))
    if (about$generalise) {
      # An empty column ends the clusters of each training window.
      statistics <- lapply(statistics, cbind, NA)
      own <- rep(c(own, FALSE), length(own))
    }
    statistics <- do.call(cbind, statistics)
    for (k in which(own)[failed]) statistics[1, k] <- min(statistics[, k])
    lapply(permutation_p(statistics, about$correction), `[`, own)
  })
  p <- do.call(Map, c(pmax, each))
  # Shuffles cannot tell tuning from drift where runs are too few.
  drift_p <- unlist(lapply(parts, `[[`, "drift_p"))
  data.frame(
    p_value = pmax(p$p_value, drift_p),
    p_adjusted = pmax(p$p_adjusted, pmin(length(parts) * drift_p, 1))
  )
}
