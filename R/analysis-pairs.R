max_unit_pairs <- 5e5

#' The pairs of two sets of units that were recorded together
#'
#' @param x A checked `spike_trials` object.
#' @param first,second Integer vectors: positions of units.
#' @param ordered Flag: are (a, b) and (b, a) two pairs? If not, the sets must
#'   be the same.
#' @param call Environment of the user's call.
#' @return An integer matrix with a row for each pair.
#' @noRd
pairs_together <- function(x, first, second, ordered, call = caller_env()) {
  session <- unit_sessions(x)
  partners <- split(second, factor(session[second], seq_len(max(session))))
  partners <- partners[session[first]]
  n <- sum(as.double(lengths(partners))) - sum(first %in% second)
  check_pair_count(if (ordered) n else n / 2, call)
  pairs <- cbind(rep(first, lengths(partners)), unname(unlist(partners)))
  place <- array(match(pairs, first, 0), dim(pairs))
  wanted <- if (ordered) pairs[, 1] != pairs[, 2] else place[, 1] < place[, 2]
  if (!any(wanted)) {
    units <- x$units$unit[union(first, second)]
    if (length(units) == 1) {
      abort_infobound(
        "Two units are needed, but there is only {.val {units}}.",
        call = call
      )
    }
    abort_apart(units, call)
  }
  pairs[wanted, , drop = FALSE]
}

#' Refuse too many pairs
#'
#' @param n Whole number of pairs.
#' @inheritParams pairs_together
#' @noRd
check_pair_count <- function(n, call) {
  if (n > max_unit_pairs) {
    abort_infobound(c(
      "There are {format_count(n)} pairs, and the limit is
       {format_count(max_unit_pairs)}.",
      i = "Choose fewer units."
    ), call = call)
  }
}

#' Refuse units that were recorded apart
#'
#' @param units Character vector of names.
#' @inheritParams pairs_together
#' @noRd
abort_apart <- function(units, call) {
  abort_infobound(c(
    "The units {.val {first_few(units)}} were not recorded together.",
    i = "Units that have their own trials were, if they name the same
         {.field session}."
  ), call = call)
}

#' The trials that some units all have
#'
#' @inheritParams check_same_stimuli
#' @return For each unit, the trials' places among its rows, in order of time.
#' @noRd
shared_trials <- function(design, units) {
  real <- lapply(design$rows[units], \(rows) design$real[rows])
  lapply(real, match, x = Reduce(intersect, unique(real)))
}

#' Refuse units of one session that disagree on a trial's stimulus
#'
#' @param design A design.
#' @param units Integer vector of positions.
#' @inheritParams pairs_together
#' @noRd
check_same_stimuli <- function(design, units, call) {
  units <- units[!duplicated(design$rows[units])]
  rows <- unlist(design$rows[units])
  first <- match(design$real[rows], design$real[rows])
  stimulus <- unclass(design$columns$stimulus)[rows]
  odd <- which(stimulus != stimulus[first])[1]
  if (!is.na(odd)) {
    units <- rep(units, lengths(design$rows[units]))[c(first[odd], odd)]
    trial <- design$x$trials$trial[rows[odd]] # nolint: object_usage_linter.
    abort_infobound(c(
      "The units {.val {design$x$units$unit[units]}} are of one session, but
       have different stimuli in trial {.val {trial}}.",
      i = "If they were recorded apart, give each its own {.field session}."
    ), call = call)
  }
}

#' Does each unit's response wander from trial to trial, within groups?
#'
#' Among interleaved stimuli, drift cannot pass for tuning, but it can for a
#' link between units.
#'
#' @param responses List of numeric vectors in order of time, perhaps with `NA`.
#' @param group Integer vector of the same length.
#' @inheritParams check_same_stimuli
#' @noRd
each_wanders <- function(design, responses, group) {
  sample <- core_sample(
    list(), NULL, group, !design$independent, length(group)
  )
  wanders(judge_drift(sample, responses))
}
