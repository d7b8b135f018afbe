#' What do two units tell together that they do not tell apart?
#'
#' For each pair of units that were recorded together, this estimates how much
#' information about the stimulus each unit carries alone, and how much the two
#' carry together. It shows whether they repeat or complete each other, and
#' whether their noise correlation helps or harms.
#'
#' @section Reading the result:
#' `first` and `second` are the information in each unit's response, and `joint`
#' is the information in both. They are the estimates of [bbmi()], from the
#' trials in which both units were recorded through the whole window.
#'
#' `synergy` is `joint - first - second`. It is positive if the pair tells more
#' than the sum of its units. It is negative if the units repeat each other, as
#' any two with similar tuning do. The three estimates come from the same
#' trials, so much of their error cancels, and `synergy_sd` allows for that.
#'
#' @section Noise correlations:
#' Two units have a *noise correlation* if their responses vary together over
#' repeats of one stimulus. `shuffled` is what the pair would tell without it,
#' as if the second unit's trials were shuffled within each stimulus.
#' `noise_effect` is `joint - shuffled`, so it is positive if the correlation
#' helps. No shuffles are drawn for it, and no estimate depends on the seed.
#'
#' The effect has two parts (Pola and others, 2003):
#' * `noise_dependent` is the information that a decoder loses if it wrongly
#'   treats the units as independent. It is never negative. It is estimated by
#'   how much better the fit to both units decodes the trials than the two
#'   separate fits do together.
#' * The rest, `noise_effect - noise_dependent`, is what the correlation does to
#'   that simpler decoder. It is negative if the noise moves the two responses
#'   in the same way as a change of stimulus does.
#'
#' A few trials may not be enough to establish how the correlation depends on
#' the stimulus. The estimates that include `noise_dependent` then lean towards
#' independence, and read low. Their intervals allow for this: they reach up to
#' what a decoder with a separate correlation for each stimulus could achieve.
#' So `conf_high` can be above that of [bbmi()].
#'
#' @section The four parts of the joint information:
#' `redundant` is what either unit tells by itself. `unique1` and `unique2` are
#' what only the first or only the second tells. `complementary` is what they
#' tell only together. The four add up to `joint`, and `synergy` equals
#' `complementary - redundant`.
#'
#' There are several definitions of redundancy, and each fixes all four parts:
#' * `"broja"` is named after Bertschinger, Rauh, Olbrich, Jost and Ay (2014).
#'   It keeps each unit's responses to each stimulus, and finds the noise
#'   correlation under which the pair would tell least. The redundancy is
#'   `first + second` minus that least amount. Units that code independent
#'   features of the stimulus have none.
#' * `"williams_beer"` takes, for each stimulus, the smaller of the two
#'   values of [specific_information()], and averages over stimuli.
#' * `"minimum"` takes the smaller of `first` and `second`, so the weaker unit
#'   has nothing unique.
#'
#' The last two only compare amounts. They call two units redundant even if
#' these tell equally much about different things.
#'
#' The redundancy comes from each unit's fitted model, so you need not choose
#' bins. It is kept within the range in which no part is negative. By chance,
#' two units with the same tuning look a little different, which makes some of
#' their redundancy look unique. That can be half of it if the tuning is weak
#' and the trials are few. The standard deviations allow for this, and the
#' intervals reach further on the side where the truth may lie.
#'
#' Two units cannot tell less than one. So if `joint` or `shuffled` comes out
#' below `first` or `second`, it is raised to the larger of those.
#'
#' @section Drift:
#' If the stimuli come in runs and either unit drifts, every fit of the pair
#' makes the same allowance for that; see [infobound-experiment]. If both units
#' drift, their unrelated drifts could also pass for a noise correlation. The
#' test then shifts one unit's trials in time within each stimulus, instead of
#' shuffling them. The same shifts widen the errors of `synergy` and
#' `noise_effect`.
#'
#' @section Limits:
#' The result may have 500,000 rows, which is enough for all pairs of 1,000
#' units in one window. There may be 100 stimuli and 10,000 permutations. Each
#' permutation takes about as long as the estimate itself. A pair that has no
#' repeat of any stimulus gets `NA`. Pairs run on your [future::plan()], if you
#' have set one.
#'
#' @param x A [spike_trials] or [signal_trials] object. The response is a spike
#'   count, or a signal's mean in the window.
#' @param stimulus What the information is about, as in [bbmi_scan()]. A
#'   measured stimulus is cut into at most 8 ranges for the four parts and the
#'   effect of noise, and is shuffled within ranges of about 4 trials.
#' @param na.rm Flag: leave out the trials whose labels are missing?
#' @param window Two numbers: the start and end of the response, in seconds.
#'   With a `width`, they give the time to cover, which by default is all that
#'   was recorded.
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
#' * `estimate`, `sd`, `conf_low`, `conf_high` and `log_bf`, which describe
#'   `joint`. Every other amount has its own standard deviation and interval, in
#'   columns such as `first_sd` and `redundant_conf_low`.
#' * `n`, the number of trials used, and `n_effective`, the number of
#'   independent trials that they are worth after allowing for drift.
#' * `synergy_p`, a two-sided p-value that takes `synergy / synergy_sd` to be
#'   normally distributed.
#' * With permutations, `noise_p`, a two-sided p-value for `noise_effect`. It is
#'   small only if there is also evidence that the pair carries information.
#'
#' These p-values are not corrected for the number of rows. `summary()` and
#' `plot()` do that, by controlling the false discovery rate over the rows that
#' you give them. `summary()` has a row for each amount and window. It gives the
#' mean and quartiles over pairs, and counts the pairs that are significantly
#' `above` and `below` 0.
#'
#' For one window, `plot()` draws `joint` against `first + second`, or with
#' `type = "noise"` against `shuffled`. `type = "parts"` draws the four parts of
#' the 20 most informative pairs, or those of a single pair with their
#' intervals. For several windows, the three types draw `synergy`,
#' `noise_effect` and the four parts over time. One pair is drawn with its
#' intervals, and several as their mean and quartiles.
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
