#' What do two units tell together that they do not tell apart?
#'
#' For pairs of units that were recorded together, estimates the information
#' that their spike counts carry about the stimulus: each alone, both together,
#' and both with their noise correlation removed. It then splits the joint
#' information into redundant, unique and complementary parts.
#'
#' @details
#' `first`, `second` and `joint` are the estimates of [bbmi()], on the trials in
#' which both units were recorded through the whole window. Two units cannot
#' tell less than one, so `joint` and `shuffled` are raised to the larger of
#' `first` and `second` if they fall below it.
#'
#' `synergy` is `joint - first - second`. It is negative where the units repeat
#' each other, as any two do that are tuned alike. The three estimates share
#' their trials, so their errors largely cancel, and `synergy_sd` allows for
#' that.
#'
#' With too few trials to show a code that lies only in how the units go
#' together, `joint` and what follows from it read low, and their intervals can
#' be too narrow.
#'
#' @section Noise correlations:
#' Two units have a noise correlation if they vary together over repeats of one
#' stimulus. `shuffled` is what the pair would tell without it, as if the second
#' unit's trials were shuffled within each stimulus. `noise_effect` is
#' `joint - shuffled`, and is positive where noise correlations help. It has two
#' parts (Pola and others, 2003):
#' * `noise_dependent` is what a decoder loses if it takes the units for
#'   independent. It is never negative. It is estimated by how much better the
#'   joint fit decodes the trials than the product of the two single fits does.
#' * The rest, `noise_effect - noise_dependent`, is what the correlation does to
#'   that simpler decoder. It is negative if the units vary together in the way
#'   that they are tuned together. It is averaged over all shuffles exactly, so
#'   no estimate depends on the seed.
#'
#' @section The decomposition:
#' `joint` is the sum of four parts. `redundant` is what either unit tells,
#' `unique1` and `unique2` are what only one of them tells, and `complementary`
#' is what they tell only together. So `synergy` is `complementary - redundant`.
#' One definition of redundancy fixes all four:
#' * `"broja"`, named after Bertschinger, Rauh, Olbrich, Jost and Ay (2014):
#'   `first + second`, less the least that two units with these responses to
#'   each stimulus could tell together, whatever their correlation. Units that
#'   code independent features of the stimulus have none.
#' * `"williams_beer"`: the mean over stimuli of the two units' lesser
#'   [specific_information()].
#' * `"minimum"`: the lesser of `first` and `second`, so that the weaker unit
#'   has nothing unique.
#'
#' The last two compare amounts, so they call redundant two units that tell
#' equally much about different things.
#'
#' Redundancy is found from each unit's posterior, so there are no bins to
#' choose, and is kept within the range in which no part is negative. The parts'
#' sds come from draws of those posteriors. Chance differences between two units
#' that are tuned alike make some of their redundancy look unique, and as much
#' as half of it if they are weak and the trials are few. The sds allow for
#' this, and the intervals reach further to the side where the truth may lie. A
#' measured stimulus is cut into at most 8 cells for the decomposition and the
#' effect of noise.
#'
#' @section Drift:
#' If stimuli come in runs and either unit drifts, all fits of the pair make the
#' same allowance for it, as described in [infobound-experiment]. If the counts
#' of both wander from trial to trial, unrelated drifts could pass for a noise
#' correlation. Circular shifts within each stimulus then replace the
#' permutations, and widen the sds of `synergy` and `noise_effect`.
#'
#' @section Limits:
#' 500,000 rows, which hold all pairs of 1,000 units in one window; 100 stimuli;
#' and 10,000 permutations. Each permutation takes about as long as the estimate
#' itself. A pair with no repeat of any stimulus has `NA` for its estimates.
#' Pairs run on the [future::plan()] if you have set one.
#'
#' @param x A [spike_trials] or [signal_trials] object. For signals, read their
#'   means for the counts.
#' @param stimulus What the information is about, as in [bbmi_scan()]. A
#'   measured stimulus is shuffled within cells of about 4 trials.
#' @param na.rm Flag: leave out the trials whose labels are missing?
#' @param window Two numbers: the start and end of the count, in seconds. With a
#'   `width`, those of the time to cover, by default all that was recorded.
#' @param pairs A matrix or data frame of two columns of units' names, or a list
#'   of pairs of names. Or a vector of names, for all pairs among them that were
#'   recorded together; `NULL` does that for all units.
#' @param redundancy String: `"broja"`, `"williams_beer"` or `"minimum"`.
#' @param permutations Whole number of shuffles that test `noise_effect`.
#' @param independent Flag: are the trials known to be independent? If so, the
#'   checks for drift are skipped.
#' @param width,step Numbers, in seconds: to follow the pairs over time, the
#'   length of each window and the time from one to the next.
#' @inheritParams bbmi
#' @return A data frame of class `mi_pairs`, with a row for each pair and
#' window:
#' * `unit1`, `unit2` and, with a `width`, the window's `start` and `end`.
#' * `first`, `second`, `joint`, `shuffled`, `synergy`, `noise_effect` and
#'   `noise_dependent`.
#' * `redundant`, `unique1`, `unique2` and `complementary`.
#' * `estimate`, `sd`, `conf_low` and `conf_high`: those of `joint`, with its
#'   `log_bf`. Every other amount has columns such as `first_sd` and
#'   `redundant_conf_low`.
#' * `n`, the trials used, and `n_effective`, what they are worth given drift.
#' * `synergy_p`: two-sided, taking `synergy / synergy_sd` as normal.
#' * With permutations, the two-sided `noise_p`. It is small only if the pair
#'   also shows that it carries information.
#'
#' The p-values are for one row. `summary()` and `plot()` control the false
#' discovery rate over the rows that they are given. `summary()` has a row for
#' each amount and window, with its mean and quartiles over pairs, and the
#' numbers of pairs that are significantly `above` and `below` 0.
#'
#' For one window, `plot()` sets the joint information against the sum of the
#' single ones, or with `type = "noise"` against `shuffled`. `type = "parts"`
#' draws the decomposition of the 20 most informative pairs, or one pair's parts
#' with their intervals. For several windows, the three types draw `synergy`,
#' `noise_effect` and the four parts over time: for one pair with their
#' intervals, and for more as their mean and quartiles.
#' @references Schneidman E, Bialek W, Berry MJ (2003). Synergy, redundancy, and
#'   independence in population codes. *Journal of Neuroscience* 23,
#'   11539-11553.
#'
#'   Pola G, Thiele A, Hoffmann KP, Panzeri S (2003). An exact method to
#'   quantify the information transmitted by different mechanisms of
#'   correlational coding. *Network* 14, 35-60.
#'
#'   Bertschinger N, Rauh J, Olbrich E, Jost J, Ay N (2014). Quantifying unique
#'   information. *Entropy* 16, 2161-2183.
#'
#'   Williams PL, Beer RD (2010). Nonnegative decomposition of multivariate
#'   information. arXiv:1004.2515.
#'
#'   Barrett AB (2015). Exploration of synergistic and redundant information
#'   sharing in static and dynamical Gaussian systems. *Physical Review E* 91,
#'   052802.
#' @seealso [mi_transfer()], and [mi_decode()] for more than two units.
#' @examples
#' pairs <- mi_pairs(it_cortex, window = c(0.1, 0.35))
#' pairs
#' summary(pairs)
#' plot(pairs)
#' plot(pairs, "parts")
#'
#' # One pair over time.
#' course <- mi_pairs(it_cortex, pairs = c(1, 4), width = 0.15, step = 0.05)
#' plot(course, "parts")
#' @order 1
#' @export
mi_pairs <- function(x, stimulus = "stimulus", window, pairs = NULL,
                     redundancy = c("broja", "williams_beer", "minimum"),
                     permutations = 0, base = 2,
                     threads = getOption("infobound.threads", 2),
                     independent = FALSE, level = 0.95,
                     na.rm = FALSE, # nolint: object_name_linter.
                     width = NULL, step = width) {
  design <- read_design(
    x, list(stimulus = rlang::enquo(stimulus)), na.rm, independent
  )
  check_roles(design, 2, NULL, environment())
  x <- design$x
  windows <- pair_windows(x, window, width, step)
  about <- list(
    stimulus = design$variables[["stimulus"]],
    window = from_ns(range(unlist(windows))),
    redundancy = check_choice(redundancy),
    permutations = check_count(permutations, min = 0, max = 1e4),
    base = check_base(base), independent = independent,
    level = check_number(level, 0, 1, open = TRUE)
  )
  about$width <- width
  about$step <- step
  threads <- check_threads(threads)
  pairs <- resolve_pairs(x, pairs)
  check_pair_rows(nrow(pairs), length(windows$start))
  values <- run_pairs(design, pairs, windows, about, threads)
  if (all(values$n == 0)) {
    abort_infobound(c(
      "No pair has two trials of one stimulus in which both units were recorded
       through {if (is.null(width)) '' else 'a window in '}\\
       {format_interval(about$window[1], about$window[2])}.",
      i = "Choose other units, or a shorter
           {.arg {if (is.null(width)) 'window' else 'width'}}."
    ))
  }
  pair <- rep(seq_len(nrow(pairs)), each = length(windows$start))
  rows <- data.frame(
    unit1 = x$units$unit[pairs[pair, 1]], unit2 = x$units$unit[pairs[pair, 2]]
  )
  if (!is.null(width)) rows <- data.frame(rows, lapply(windows, from_ns))
  about$design <- design_notes(design, windows)
  new_table(
    data.frame(rows, pair_rows(values, about)), "mi_pairs", about, names(rows)
  )
}

#' One window, or those of a `width` within it
#'
#' @param x A checked recording.
#' @param window,width,step As for [mi_pairs()].
#' @param call Environment of the user's call.
#' @return A list of `start` and `end`, in whole ns.
#' @noRd
pair_windows <- function(x, window, width, step, call = caller_env()) {
  if (!is.null(width)) {
    return(spike_windows(
      x, window_width(x, width, call), step, if (!missing(window)) window,
      call = call
    ))
  }
  if (!is.null(step)) {
    abort_infobound("{.arg step} needs a {.arg width}.", call = call)
  }
  spike_window(x, window, call)
}

#' Refuse a table of too many pairs and windows
#'
#' @param pairs,windows Whole numbers.
#' @param call Environment of the user's call.
#' @noRd
check_pair_rows <- function(pairs, windows, call = caller_env()) {
  if (as.double(pairs) * windows > max_unit_pairs) {
    abort_infobound(c(
      "There are {count_of(pairs, 'pair')} in {count_of(windows, 'window')}, and
       the limit is {format_count(max_unit_pairs)} rows.",
      i = "Choose fewer {.arg pairs}, or a longer {.arg step}."
    ), call = call)
  }
}

#' The pairs that the user asks for, as a matrix of positions
#'
#' @param x A checked `spike_trials` object.
#' @param pairs As for [mi_pairs()].
#' @param call Environment of the user's call.
#' @noRd
resolve_pairs <- function(x, pairs, call = caller_env()) {
  if (!is.list(pairs) && !is.matrix(pairs)) {
    units <- resolve_units(x, pairs, call = call)
    return(pairs_together(x, units, units, FALSE, call))
  }
  columns <- pair_names(pairs, call)
  check_pair_count(length(columns[[1]]), call)
  index <- unique(do.call(cbind, lapply(columns, function(names) {
    distinct <- unique(names)
    found <- vapply(seq_along(distinct), function(k) {
      resolve_unit(x, distinct[k], "pairs", call)
    }, 0L)
    found[match(names, distinct)]
  })))
  session <- unit_sessions(x)
  apart <- which(session[index[, 1]] != session[index[, 2]])
  if (length(apart) > 0) abort_apart(x$units$unit[index[apart[1], ]], call)
  twice <- index[index[, 1] == index[, 2], 1]
  if (length(twice) > 0) {
    abort_infobound(
      "{.arg pairs} pairs {.val {x$units$unit[twice[1]]}} with itself.",
      call = call
    )
  }
  index
}

#' The first and second names of pairs, as a list of two vectors
#'
#' @param pairs A matrix, data frame or list.
#' @inheritParams resolve_pairs
#' @noRd
pair_names <- function(pairs, call) {
  columns <- if (is.matrix(pairs) || is.data.frame(pairs)) {
    unname(as.list(as.data.frame(pairs)))
  } else if (all(lengths(pairs) == 2 & vapply(pairs, is.atomic, NA))) {
    lapply(1:2, \(k) unlist(lapply(pairs, \(own) as.vector(own[k]))))
  }
  if (length(columns) != 2 || length(columns[[1]]) == 0) {
    abort_argument(
      pairs, "two columns of units' names, or a list of pairs", "pairs", call
    )
  }
  columns
}

#' The columns of amounts of [mi_pairs()]
#'
#' @param values Data frame from `run_pairs()`.
#' @param about List of checked settings.
#' @noRd
pair_rows <- function(values, about) {
  sds <- paste0(pair_amounts, "_sd")
  amounts <- from_nats(values[setdiff(names(values), pair_columns)], about$base)
  intervals <- amounts[grep("_conf_", names(amounts))]
  names(intervals) <- sub("^joint_", "", names(intervals))
  z <- ifelse(amounts$synergy == 0, 0, amounts$synergy / amounts$synergy_sd)
  rows <- data.frame(
    amounts[c(pair_amounts[1:5], "synergy_sd", pair_amounts[-(1:5)])],
    amounts[setdiff(sds, "synergy_sd")],
    estimate = amounts$joint, sd = amounts$joint_sd, intervals,
    log_bf = values$log_bf, n = as.integer(values$n),
    n_effective = values$n_effective, synergy_p = 2 * stats::pnorm(-abs(z))
  )
  if (about$permutations > 0) {
    # Correlations move the estimate even where they have no information to
    # change, so the pair must also show that it carries some.
    rows$noise_p <- pmin(pmax(values$noise_p, exp(-values$log_bf)), 1)
  }
  rows
}
