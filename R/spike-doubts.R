# Silences that a label explains count as real. Where they could as well be
# time that was not recorded, these notes say so.

#' A note on units whose silences are too many to be losses
#'
#' @param states Logical vector over the units.
#' @inheritParams mark_dropouts
#' @noRd
describe_states <- function(x, states) {
  if (any(states)) {
    inform_reader(paste0(
      "Silences keep coming back in ", count_of(sum(states), "unit"), " (",
      toString(first_few(x$units$unit[states], 3)), "). They count as the ",
      "units' own; if that time was not recorded, remove those trials."
    ))
  }
}

#' A note on a block of trials in which no unit fires, if chance cannot be why
#'
#' A block that was never saved looks just like one that silences every unit.
#'
#' @inheritParams mark_dropouts
#' @noRd
describe_silent_label <- function(x) {
  fired <- logical(x$n_trials)
  for (entry in x$spikes) {
    fired[(entry$rows %||% seq_along(fired))[entry$trial]] <- TRUE
    if (all(fired)) break
  }
  is_block <- function(values) {
    silent <- which(!values %in% values[fired])
    anyDuplicated(values[silent]) > 0 && all(diff(silent) == 1) &&
      (1 - length(silent) / x$n_trials)^sum(fired) < false_alarm
  }
  labels <- x$trials[label_names(x$trials)]
  k <- if (!any(partly_recorded(x))) Position(is_block, labels) else NA
  if (!is.na(k)) {
    inform_reader(paste0(
      "No unit fires while ", names(labels)[k], " is ",
      toString(first_few(setdiff(labels[[k]], labels[[k]][fired]), 3)),
      ". That counts as silence; if it was not recorded, remove those trials."
    ))
  }
}

#' A note on trials whose spikes all end early, if no span was stated
#'
#' @inheritParams mark_dropouts
#' @noRd
describe_short_label <- function(x) {
  if (x$timing$span != "spikes" || length(unique(x$trials$t_stop)) > 1) {
    return()
  }
  last <- rep(-Inf, x$n_trials)
  for (entry in x$spikes) {
    rows <- (entry$rows %||% seq_along(last))[entry$trial]
    # Times are sorted, so the last to be assigned is the latest.
    last[rows] <- pmax(last[rows], entry$time)
  }
  for (name in label_names(x$trials)) {
    values <- x$trials[[name]]
    group <- match(values, unique(values))
    ends <- vapply(split_by_index(group, max(group)), \(k) max(last[k]), 0)
    ends[ends == -Inf] <- Inf
    early <- which.min(ends)
    later <- last > ends[early]
    chance <- stats::dhyper(0, sum(later), sum(!later), sum(group == early))
    if (chance * max(group) < false_alarm) {
      return(inform_reader(paste0(
        "No spike follows ", signif(from_ns(ends[early]), 3), " s while ", name,
        " is ", first_few(unique(values)[early]), ". That counts as silence; ",
        "if those trials were shorter, give each its t_start and t_stop."
      )))
    }
  }
}
