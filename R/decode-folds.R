#' Give every real trial its fold
#'
#' @param drift List from `population_drift()`.
#' @inheritParams plan_population
#' @return A list: each row's `fold`, and its `part` within which trials may be
#'   joined; and flags for whether `runs` were kept whole, whether some were
#'   `unheld`, being too few, and whether a measured stimulus `glides`, so that
#'   neighbouring trials have nearly the same value.
#' @noRd
assign_folds <- function(design, units, rows, drift, trials, settings) {
  timelines <- drift$timelines
  used <- unlist(timelines, use.names = FALSE)
  of_row <- match(trials$real, trials$real[used])
  slow <- varies_slowly(drift) &
    c(tapply(design$timed[units], design$session[units], any))
  glides <- !is.null(trials$grid) && any(slow)
  if (!is.null(trials$group)) {
    part <- match(trials$group[used], unique(trials$group[used]))
    fold <- deal_folds(trials$kind[used], part, settings$folds)
    return(list(
      part = part[of_row], fold = fold[of_row], runs = FALSE, unheld = FALSE,
      glides = glides
    ))
  }

  runs <- lapply(timelines, stimulus_runs, trials)
  fewest <- vapply(runs, `[[`, 0, "fewest")
  kept_whole <- slow & fewest >= 3
  unheld <- slow & !kept_whole
  if (any(unheld)) check_steady(drift, runs[unheld][[1]], settings$call)

  folds <- settings$folds
  if (any(kept_whole)) folds <- min(fewest[kept_whole], max(folds, 3))
  fold <- deal_sessions(rows, timelines, trials, folds)
  # Neighbouring runs share a fold, since they share their drift.
  fold[kept_whole] <- lapply(runs[kept_whole], function(own) {
    ((own$number - 1) * folds) %/% own$of + 1
  })
  fold <- unlist(fold, use.names = FALSE)[of_row]
  list(
    part = fold, fold = fold, runs = any(kept_whole), unheld = any(unheld),
    glides = glides
  )
}

#' The runs of a session's stimulus, and the `fewest` that any value has
#'
#' @param timeline Integer vector of rows, in order of time.
#' @inheritParams plan_population
#' @return As `number_runs()`. For a measured stimulus, `number` is the trial at
#'   which it came to its cell, and `fewest` counts its visits to each side.
#' @noRd
stimulus_runs <- function(timeline, trials) {
  y <- trials$y[timeline]
  grid <- trials$grid
  if (is.null(grid)) {
    runs <- number_runs(y)
    return(c(runs, list(fewest = min(runs$of))))
  }
  fewest <- count_visits(grid$places[y, , drop = FALSE], grid$periods)
  # A stop stays in one fold, unless it is so long that it might empty the next.
  longest <- max(length(y) %/% max(fewest, 1), 1)
  waited <- (sequence(rle(as.integer(y))$lengths) - 1) %% longest
  list(number = seq_along(y) - waited, of = length(y), fewest = fewest)
}

#' Refuse responses that drift where runs are too few to hold out
#'
#' A refusal stops the user's script, so it takes decisive evidence.
#'
#' @param runs List from `stimulus_runs()`.
#' @param call Environment of the user's call.
#' @inheritParams assign_folds
#' @noRd
check_steady <- function(drift, runs, call) {
  if (drift$log_bf <= log(100)) {
    return()
  }
  cause <- if (is.null(runs[["y"]])) {
    c(
      "The responses drift over trials, and the stimulus visits each side of its
       range only {runs$fewest} time{?s}, so no fold can tell tuning from
       drift.",
      i = "It must visit each side 3 times."
    )
  } else {
    c(
      "The responses drift over trials, and the stimulus
       {.val {as.character(runs$y[which.min(runs$of)])}} came in only
       {min(runs$of)} run{?s}, so no fold can tell tuning from drift.",
      i = "Each stimulus needs 3 separate runs."
    )
  }
  abort_infobound(c(
    cause,
    i = "If the trials are not in order of time, pass
         {.code independent = TRUE}."
  ), call = call)
}

#' Deal each session's trials into folds, spreading every stimulus evenly
#'
#' @param timelines List of vectors from `session_timeline()`.
#' @param folds Whole number.
#' @inheritParams plan_population
#' @return A list like `timelines`, of folds.
#' @noRd
deal_sessions <- function(rows, timelines, trials, folds) {
  fewest <- fewest_in_cells(rows, trials$kind)
  # Each stimulus starts where the last stopped, which evens out the folds.
  start <- c(0, cumsum(fewest))
  lapply(timelines, function(own) {
    kind <- trials$kind[own]
    place <- integer(length(own))
    place[order(kind, trials$rank[own])] <- sequence(tabulate(kind))
    (place - 1 + start[kind]) %% folds + 1
  })
}

#' Deal groups of trials into folds at random, spreading each stimulus evenly
#'
#' @param y Vector of stimuli.
#' @param group Integer vector: trials that share a value share a fold.
#' @param folds Whole number; there are fewer if there are fewer groups.
#' @noRd
deal_folds <- function(y, group, folds) {
  first <- which(!duplicated(group))
  dealt <- first[order(y[first], stats::runif(length(first)))]
  (match(group, group[dealt]) - 1L) %% as.integer(folds) + 1L
}
