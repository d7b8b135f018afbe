# The permutation test of a decoding scan. Its statistic is in
# `src/measures/decoder_test.h`.

#' Relabellings of a plan that keep its folds and groups as they were
#'
#' @param plan List from `plan_decoding()`.
#' @return A list: the `shuffles` of items, which are trials or whole groups;
#'   each item's `first` trial; and each trial's `item`.
#' @noRd
plan_relabellings <- function(plan) {
  pure <- constant_within(plan$y, plan$group) &&
    constant_within(plan$stratum, plan$group)
  whole <- pure && !(plan$runs && plan$drift$log_bf < 0)
  item <- if (whole) plan$group else seq_along(plan$y)
  first <- which(!duplicated(item))
  within <- if (plan$runs) plan$fold else if (!pure) plan$group else 0 * item
  keys <- c(list(within), plan[c("train", "test", "stratum")])
  shuffles <- shuffle_plan(row_codes(keys)[first], shift = plan$glides)
  # One shift for all of some regular laps would only rename the places.
  if (plan$glides) shuffles$apart <- TRUE
  list(shuffles = shuffles, first = first, item = match(item, item[first]))
}

#' The statistics of one training window, as a matrix of relabellings by tests
#'
#' @param relabellings List from `plan_relabellings()`.
#' @param permutations Whole number.
#' @inheritParams cross_decode
#' @noRd
shuffled_statistics <- function(features, plan, tests, relabellings,
                                permutations, control) {
  labellings <- if (is.null(plan$grid)) {
    list(as.integer(plan$y))
  } else {
    coarse_labellings(plan)
  }
  labelling <- function(y, strata = 1) {
    list(y = y, contrasts = max(length(unique(y)) - strata, 1))
  }
  strata <- length(unique(plan$stratum))
  labellings <- c(lapply(labellings, labelling), if (strata > 1) {
    # Each level of the condition may have a code of its own.
    list(labelling(row_codes(list(labellings[[1]], plan$stratum)), strata))
  })
  cpp_decoder_statistics(
    features, tests, plan, relabellings, labellings, permutations, control
  )
}

#' The mean estimate of the whole decoder under a few relabellings
#'
#' It varies little between windows, so they share up to eight refits: one for
#' each 400 that the permutations stand for.
#'
#' @param usable Integer vector: the windows that have an estimate.
#' @inheritParams run_decode_scan
#' @inheritParams shuffled_statistics
#' @noRd
null_estimate <- function(x, plan, windows, usable, relabellings, about,
                          settings) {
  if (length(usable) == 0) {
    return(NA_real_)
  }
  refits <- min(ceiling(length(usable) * about$permutations / 400), 8)
  chosen <- usable[ceiling((seq_len(refits) - 0.5) / refits * length(usable))]
  estimates <- run_core(function(control) {
    vapply(seq_len(refits), function(k) {
      control$report((k - 1) / refits)
      donors <- draw_shuffles(relabellings$shuffles, 1, k)
      donors <- relabellings$first[donors][relabellings$item]
      moved <- if (plan$glides) "y" else c("y", "fold", "inner")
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
  statistics <- lapply(parts, `[[`, "statistics")
  own <- rep(TRUE, length(statistics))
  if (about$generalise) {
    # An empty column ends the clusters of each training window.
    statistics <- lapply(statistics, cbind, NA)
    own <- rep(c(own, FALSE), length(own))
  }
  statistics <- do.call(cbind, statistics)
  for (k in which(own)[failed]) statistics[1, k] <- min(statistics[, k])
  p <- lapply(permutation_p(statistics, about$correction), `[`, own)
  # Shuffles cannot tell tuning from drift where runs are too few.
  drift_p <- unlist(lapply(parts, `[[`, "drift_p"))
  data.frame(
    p_value = pmax(p$p_value, drift_p),
    p_adjusted = pmax(p$p_adjusted, pmin(length(parts) * drift_p, 1))
  )
}
