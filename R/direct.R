#' The information rate of the response to a repeated stimulus
#'
#' How many bits a second does a spike train carry about a stimulus that varies
#' in time, such as a sound or a film? `mi_direct()` answers from repeats of the
#' same stimulus, by the direct method of Strong and others (1998). It needs no
#' model of what in the stimulus is encoded.
#'
#' The spike train is cut into bins of `step` seconds, and the counts in several
#' successive bins make a word. The total entropy measures how much the words
#' vary over the whole stimulus. The noise entropy measures how much they vary
#' between repeats at one moment. Their difference is the information.
#'
#' @section Reading the result:
#' There is a row for each length of word, with the rate in `bits_per_second`.
#' Short words miss what neighbouring bins share, and long words need more data.
#' Try several lengths, `plot()` the result, and use
#' [summary()][summary.mi_direct] to extrapolate to very long words. The rate
#' and its interval concern this stimulus, and not others like it. An estimate
#' can fall below zero by chance.
#'
#' With `permutations`, the `p_value` tests whether there is any information.
#' The test can find a weak response whose interval still holds zero.
#'
#' @section When the data are too few:
#' * If over a tenth of all the words were seen only once, the results for that
#'   length are `NA`, with a warning.
#' * Long words from few repeats can read too low by a tenth or more, because a
#'   word that is seldom seen shows little of its timing. The interval is wide
#'   enough to allow for that.
#' * If a stimulus's repeats together have under one spike in five bins, much of
#'   the information cannot be seen. `print()` then says that the rate is too
#'   low. Use a longer `step`, or more repeats.
#'
#' @section Correcting for limited data:
#' There are always far fewer repeats than possible words, so entropies that are
#' taken straight from the counts are too low. Each entropy is instead split
#' into the part that a sample shows without bias (Zhang, 2012) and a remainder:
#' * For the total entropy, the remainder is estimated from the words that were
#'   seen once and twice (Chao and others, 2013).
#' * For the noise entropy, it is estimated from how a word's probability varies
#'   with time, which is fitted to all the words of about the same frequency.
#'   Words are never broken up, so bursts and refractoriness are kept.
#'
#' The whole estimate is then repeated on ten surrogates. In a surrogate, every
#' trial is shifted in time by a random amount, with its end wrapped round to
#' its start, and the labels are shuffled. Surrogates have the unit's own
#' patterns of spikes but no information, so their mean is the bias that
#' remains, and is taken off. They are random, so call [set.seed()] to repeat a
#' result. Each permutation is one more surrogate, and the test compares only
#' the part of the noise entropy that needs no remainder.
#'
#' `sd` has two parts. One is a jackknife, which leaves out each of up to 20
#' groups of repeats in turn. The other is the size of the three corrections
#' that are least sure: the surrogates' bias, the remainder of the total
#' entropy, and the choice of model for rare words.
#'
#' @section Drift and missing trials:
#' Drift over the repeats counts as noise. If the counts drift, the jackknife
#' leaves out blocks of successive trials. If the stimuli also came in runs, the
#' differences between them could be drift, so only the information about time
#' within each stimulus is counted. Otherwise the test weakens those differences
#' by the design effect, which is the factor by which drift makes trials worth
#' less than their number. [infobound-experiment] explains it, and how the order
#' of the trials is found.
#'
#' A trial that was not recorded through the whole window is left out. A unit
#' that cannot be analysed gets `NA`, with a warning.
#'
#' @section Limits:
#' Each stimulus needs 4 repeats. A unit's trials times bins may be up to 10
#' million, a word may have up to 100 bins, and there may be up to 10,000
#' permutations. Units are shared among the workers of your `future::plan()`, as
#' in [bbmi_scan()].
#'
#' @param x A [spike_trials] object.
#' @param stimulus The names of one or more labels that say which stimulus each
#'   trial repeats. With `NULL`, all trials repeat the same one.
#' @param window Two numbers: the start and end, in seconds from the onset. Only
#'   whole bins are used.
#' @param step Number: the width of a bin, in seconds.
#' @param word_lengths Whole numbers: how many bins make a word.
#' @param permutations Whole number of surrogates for the `p_value`, or 0 for no
#'   test.
#' @inheritParams mi_decode
#' @return A data frame of class `mi_direct`, with a row for each `unit` and
#'   `word_length`. With another `base`, its unit replaces bits throughout.
#' * `bits_per_second` is the rate, and `estimate` is the same. `sd` is its
#'   standard error, and its interval runs from `conf_low` to `conf_high`.
#' * `bits_per_spike` is that rate divided by `spikes_per_second`.
#' * `total_entropy` and `noise_entropy` are in bits per second, and the rate is
#'   their difference.
#' * With permutations, there is a `p_value`, and `null` is the mean rate of the
#'   first ten.
#' * `n` and `n_dropped` count the trials used and left out, and `repeats` is
#'   the mean number for a stimulus. `n_effective` is the number of independent
#'   trials that they are worth under drift.
#' * `drift` is `"blocks"` if the jackknife left out blocks, `"within"` if in
#'   addition only the information within stimuli was counted, and otherwise
#'   `"none"`.
#' * Any columns that describe the unit follow.
#' @references Strong SP, Koberle R, de Ruyter van Steveninck RR and Bialek W
#'   (1998). Entropy and information in neural spike trains. *Physical Review
#'   Letters* 80, 197-200.
#'
#'   Zhang Z (2012). Entropy estimation in Turing's perspective. *Neural
#'   Computation* 24, 1368-1389.
#'
#'   Chao A, Wang YT and Jost L (2013). Entropy and the species accumulation
#'   curve. *Methods in Ecology and Evolution* 4, 1091-1100.
#' @seealso [mi_timing()] for stimuli that are labels.
#' @examples
#' set.seed(1)
#' rate <- rep(rgamma(200, 1, 1 / 30), each = 10)
#' raster <- t(replicate(40, rbinom(2000, 1, rate / 1000)))
#' x <- as_spike_trials(raster, bin_width = 0.001)
#' direct <- mi_direct(x, window = c(0, 2), step = 0.005, word_lengths = 1:6)
#' direct
#' summary(direct[direct$word_length > 1, ])
#' plot(direct)
#' @export
mi_direct <- function(x, stimulus = NULL, window, step, word_lengths,
                      permutations = 0, independent = FALSE, level = 0.95,
                      base = 2,
                      na.rm = FALSE, # nolint: object_name_linter.
                      threads = getOption("infobound.threads", 2)) {
  call <- environment()
  check_spike_trials(x)
  design <- read_design(
    x, list(stimulus = rlang::enquo(stimulus)), na.rm, independent, "stimulus",
    optional = "stimulus"
  )
  check_labelled(design, call)
  x <- design$x
  edges <- spike_window(x, window)
  step <- check_number(step, 1e-9, max_spike_seconds)
  bins <- spike_windows(x, step, step, window, limit = 2.5e6)
  edges$end <- max(bins$end)
  about <- list(
    stimulus = role_names(design, "stimulus")$stimulus,
    edges = edges, step = step,
    word_lengths = check_word_lengths(word_lengths, length(bins$start)),
    permutations = check_count(permutations, 0, 1e4),
    independent = check_flag(independent),
    level = check_number(level, 0, 1, open = TRUE), base = check_base(base)
  )
  jobs <- plan_each_unit(x, \(k) plan_direct(design, k, bins, about, call))
  done <- lengths(jobs) > 0
  parts <- run_jobs(
    jobs[done], count_unit_words,
    bins = bins, about = about, label = "Counting words", threads = threads
  )
  rows <- data.frame(
    unit = rep(x$units$unit, each = length(about$word_lengths)),
    word_length = about$word_lengths
  )
  found <- do.call(rbind, lapply(parts, `[[`, "rows"))
  known <- rep(done, each = length(about$word_lengths))
  rows <- cbind(rows, with_gaps(found, known))
  sparse <- rows$word_length[known & is.na(rows$bits_per_second)]
  if (length(sparse) > 0) {
    warn_infobound(c(
      "Too many words of {min(sparse)} bin{?s} were seen only once, so
       {length(sparse)} row{?s} {?is/are} {.code NA}.",
      i = "Use shorter words, or a longer {.arg window}."
    ))
  }
  about$covariances <- lapply(parts, `[[`, "covariance")
  about$units <- x$units$unit[done]
  about$design <- design_notes(design, edges)
  table <- new_table(rows, "mi_direct", about, c("unit", "word_length"))
  with_unit_columns(table, x)
}

#' Check the lengths of words, and return them in order
#'
#' @param word_lengths Any object.
#' @param bins Whole number of bins in the window.
#' @param call Environment of the user's call.
#' @noRd
check_word_lengths <- function(word_lengths, bins, call = caller_env()) {
  check_given(word_lengths, call = call)
  most <- min(bins, 100)
  if (!is_numbers_within(word_lengths, 1, most) ||
    any(word_lengths != round(word_lengths))) {
    wanted <- paste("whole numbers of bins, from 1 to", most)
    abort_argument(word_lengths, wanted, "word_lengths", call)
  }
  sort(unique(as.integer(word_lengths)))
}

#' A unit's trains in order of stimulus and then time, with their `plan`
#'
#' @param about List of checked settings.
#' @param call Environment of the user's call.
#' @inheritParams whole_trains
#' @param bins List of `start` and `end`, in whole ns.
#' @noRd
plan_direct <- function(design, index, bins, about, call) {
  unit <- whole_trains(design, index, about$edges)
  n <- length(unit$row)
  labels <- as.vector(design$columns$stimulus[unit$row] %||% integer(n))
  y <- match(labels, unique(labels))
  repeats <- tabulate(y)
  if (min(repeats) < 4) {
    abort_infobound(c(
      "Each stimulus needs 4 whole repeats, but one has {min(repeats)}.",
      i = if (max(y, 0) > 1) {
        "Leave out {.val {unique(labels)[which.min(repeats)]}}."
      }
    ), call = call)
  }
  check_size(
    as.double(n) * length(bins$start), 1e7, "Trials by bins",
    "Use a longer step, or a shorter window.", call
  )
  drift <- population_drift(
    design, index, list(unit$row), list(unit$count), call
  )
  drifts <- wanders(drift)
  within <- drifts && design$timed[index] && varies_slowly(drift)
  unit$n_effective <- n / drift$effect
  unit$source <- unit_source(design$x, index, unit$row[order(y)])
  y <- sort(y)
  block <- if (drifts) {
    ceiling(sequence(repeats) * min(floor(sqrt(n)), repeats, 20) / repeats[y])
  } else {
    (seq_len(n) - 1) %% 20 + 1
  }
  unit$plan <- list(
    y = y, block = block, within = within, effect = drift$effect,
    seed = draw_seed(),
    drift = if (within) "within" else if (drifts) "blocks" else "none"
  )
  unit
}
