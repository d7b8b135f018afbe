#' Does one unit's past tell about another's present?
#'
#' `mi_transfer()` estimates transfer entropy between units that were recorded
#' together. It cuts each trial into bins, and asks how much the spike count of
#' one unit, the source, tells about the count of another, the target, one `lag`
#' later. Only what the target's own past does not already tell is counted. For
#' signals, read "value" wherever this page says "count".
#'
#' Anything that is treated as already known is said to be *given*. By default
#' the stimulus and the time in the trial are given, besides the target's past.
#' So two units show no transfer if they merely respond to the same stimulus,
#' one later than the other. Nor do units that merely share a slowly changing
#' rate.
#'
#' @section Reading the result:
#' `estimate` is the transfer, in bits a bin. `log_bf` is the natural log of the
#' Bayes factor for some transfer against none (see [infobound-glossary]), and
#' `correlation` says whether the source excites or inhibits. `summary()` picks
#' each pair's best lag, and says whether its transfer is significant.
#'
#' Transfer shows that one unit predicts another, which does not prove a
#' connection. A quick input that reaches one unit before the other also gives
#' transfer, unless that input is named in `given`. A source that fires in
#' bursts, or is a smooth signal, shows some transfer at the lags beside the
#' true one. It also shows some in the reverse direction, unless `history` is as
#' long as its memory.
#'
#' @section Method:
#' Each bin is compared only with bins of other trials that have the same
#' stimulus, the same time, and about the same count of the target in the bin
#' before. So the time course of the response needs no model, however sharp it
#' is. Regression then removes from both units what is explained by the target's
#' exact count in that bin, and in the rest of its `history`. For a signal with
#' fewer than 24 trials of a stimulus, the bin before is handled by regression
#' alone. Raise `history` if the target remembers more than its last bin, as it
#' does if it bursts or has a rhythm.
#'
#' The way in which the target depends on the source is called the coupling. The
#' estimate averages over several forms of coupling, and weighs each by how well
#' it explains the data. One form is a straight line and one is a curve. In the
#' others, the slope of the line differs with the stimulus, the target's last
#' bin, its usual rate at that time, or the other things that are given. So a
#' source may excite under one stimulus and inhibit under another. If the bins
#' of a trial depend on each other, they count as fewer bins.
#'
#' Every lag uses the same bins of the target. These begin once both the longest
#' lag and `history` have passed since the start of `window`. A bin is used only
#' if all the units concerned were recorded in it.
#'
#' @section Slow rates that units share:
#' Arousal, up and down states, and rhythms raise the rates of many units at
#' once. One unit's past then predicts another, with no link between them. Such
#' a shared rate makes the target covary with the source over many lags, in the
#' source's future as well as its past. A link acts from the past alone.
#'
#' So by default a smooth curve is fitted to the covariance at about 12 other
#' lags in the past, and another in the future. The value of the past's curve at
#' the lag in question is subtracted, but only as far as the future's curve
#' agrees with it. The estimate, its interval and the tests all describe what is
#' left. This needs at least three bins in `window`, and works best with 20 or
#' more.
#'
#' **A shared rate that changes within a few bins cannot be removed, and the
#' test then often finds a link where there is none.** So choose bins short
#' enough that a shared rhythm has 12 or more of them in a cycle. If the latency
#' of a response varies in both units together, the response should last as many
#' bins. Even then, a little of a shared rate can pass for a link if one unit
#' follows it some bins before the other.
#'
#' Links that run both ways over many lags look like a shared rate, and are
#' partly removed. Two smooth signals that excite each other can then read less
#' than half of their transfer. `slow_rates = FALSE` keeps everything that the
#' source predicts.
#'
#' @section Other units:
#' If a drives b and b drives c, then a predicts c. With `given = "b"`, it no
#' longer does. The past of each given unit is known bin by bin, as far back as
#' the longest lag or `history`, whichever is longer. If a given unit drives
#' both of a pair, raise `history` to cover its delays. A unit is not given in
#' the pairs that it belongs to, so `given = x$units$unit` gives each pair all
#' the other units.
#'
#' @section Tests:
#' Each permutation exchanges the source's whole trials within each stimulus.
#' That breaks any link, but keeps each unit's time course and its own dynamics.
#' If `time_course` is `FALSE`, the source's trials are instead laid end to end
#' and shifted round a circle. The test's statistic is the evidence for the best
#' form of coupling, so it can find any coupling that the estimate can.
#'
#' Permutations also break any shared rate, which makes them less noisy than the
#' data. So the data and the permutations are each scaled by their own noise,
#' and the test is approximate. `p_adjusted` corrects for a pair's several lags,
#' by comparing each with the largest statistic over the lags in each
#' permutation. P-values follow [set.seed()], and none is reported as more than
#' 1 over the Bayes factor.
#'
#' @section Drift:
#' The target's rate may wander from trial to trial. If it does, the trials of
#' each stimulus are cut into blocks of consecutive trials, and the block is
#' given too. The blocks are halved until the rate is steady within them, or
#' until they would hold fewer than 4 trials. Drift within a trial counts as
#' part of the time course.
#'
#' @section Limits:
#' Some couplings read too low, and their intervals then miss the truth,
#' although the test still finds them. A sharply curved one, such as a square,
#' can lose a third to a half of its amount. One that rises and falls more than
#' once can lose nearly all of it. A coupling of several bits can lose a third,
#' because responses are read in at most 32 levels. With only 5 to 10 trials of
#' a stimulus, a strong coupling between large counts can also lose up to a
#' third.
#'
#' There may be up to 500,000 pairs, 1,000 lags, 2 million rows and 100,000
#' permutations. A trial has at most a million bins, and all the trials of a
#' session at most 5 million. The pasts of the given units have at most 500 bins
#' in all. Those bins and the bins of `history`, multiplied by the bins of the
#' session, may come to at most 30 million.
#'
#' A pair that has no two bins to compare gets `NA` for its estimates. Pairs run
#' on your [future::plan()] if you have set one.
#'
#' @param from,to Vectors of units' names: the sources and the targets. Each
#'   source goes with every other target that was recorded with it. `NULL` means
#'   all units.
#' @param width Number: the width of a bin, in seconds.
#' @param lag Numeric vector: how long before the target's bin the source's
#'   starts, in seconds. None may be less than `width`.
#' @param window Two numbers: the time to use, in seconds. `NULL` means the
#'   recorded span.
#' @param permutations Whole number of permutations.
#' @param stimulus What is given of each trial, as in [bbmi_scan()]. A measured
#'   quantity is cut into groups of about 12 trials. `NULL` gives
#'   nothing, and is the default if the trials have no labels.
#' @param time_course Flag: is the time in the trial given? That needs repeated
#'   trials. `stimulus = NULL` turns it off unless you say otherwise. With
#'   `slow_rates = FALSE`, that leaves the plain transfer entropy.
#' @param history Number: how much of the target's past is given, in seconds; at
#'   least `width`. It is rounded up to whole bins.
#' @param fdr Flag: also control the false discovery rate over pairs, in
#'   `p_adjusted`?
#' @param given Vector of units' names: other units whose past is known. `NULL`
#'   means none.
#' @param slow_rates Flag: leave out what is explained by slow rates that the
#'   two units share?
#' @inheritParams mi_pairs
#' @return A data frame of class `mi_transfer`, with a row for each pair and
#'   lag:
#' * `from`, `to` and `lag`.
#' * `estimate`, with its `sd` and its credible interval, `conf_low` and
#'   `conf_high`. They are in bits a bin; divide by `width` for bits a second.
#' * `log_bf`: the log Bayes factor for transfer.
#' * `correlation`: that of the two counts, once all that is given has been
#'   removed. It is negative for inhibition, and can be 0 if the coupling
#'   changes its sign.
#' * `n`: the number of bins compared. `n_effective` is how many independent
#'   bins they are worth.
#' * `blocks`: the largest number of blocks that a stimulus's trials were cut
#'   into because of drift.
#' * With permutations, also `p_value`, `p_adjusted` and `null`. The last is the
#'   pair's mean estimate after a permutation, taken at up to four of its lags.
#'
#' `summary()` gives each pair's row at its best lag, and says whether it is
#' `significant`. Without permutations, that means a Bayes factor above the
#' number of lags divided by `alpha`. `plot()` draws transfer against lag for up
#' to four pairs. With more pairs, or only one lag, it draws a map of sources by
#' targets, with each pair at its best lag.
#' @references Schreiber T (2000). Measuring information transfer. *Physical
#'   Review Letters* 85, 461-464.
#'
#'   Wibral M and others (2013). Measuring information-transfer delays. *PLoS
#'   ONE* 8, e55809.
#' @seealso [mi_pairs()].
#' @examples
#' # Unit b repeats a third of a's spikes, 30 ms later.
#' set.seed(1)
#' train <- function(unit) {
#'   data.frame(unit, trial = sample(60, 900, TRUE), time = runif(900, 0, 0.9))
#' }
#' a <- train("a")
#' echo <- transform(a[1:300, ], unit = "b", time = time + 0.03)
#' x <- spike_trials(
#'   rbind(a, echo, train("b")), data.frame(trial = 1:60, stimulus = 1:2),
#'   span = c(0, 1)
#' )
#' transfer <- mi_transfer(
#'   x, c("a", "b"), c("a", "b"),
#'   width = 0.01, lag = 1:5 / 100, permutations = 199
#' )
#' summary(transfer)
#' plot(transfer)
#'
#' # Unit c repeats b, so a tells about c only until b is given.
#' relay <- transform(echo, unit = "c", time = time + 0.02)
#' chain <- spike_trials(
#'   rbind(a, echo, relay, train("c")),
#'   data.frame(trial = 1:60, stimulus = 1:2),
#'   span = c(0, 1)
#' )
#' mi_transfer(chain, "a", "c", width = 0.01, lag = 0.05)
#' mi_transfer(chain, "a", "c", width = 0.01, lag = 0.05, given = "b")
#' @order 1
#' @export
mi_transfer <- function(x, from, to, width, lag = width, window = NULL,
                        permutations = 0, stimulus = "stimulus",
                        time_course = !is.null(stimulus), history = width,
                        fdr = FALSE, base = 2,
                        threads = getOption("infobound.threads", 2),
                        independent = FALSE, level = 0.95,
                        na.rm = FALSE, # nolint: object_name_linter.
                        given = NULL, slow_rates = TRUE) {
  call <- environment()
  x <- check_recording(x)
  check_given(from)
  check_given(to)
  width <- window_width(x, width)
  if (response_kind(x)$angles) {
    abort_infobound(
      "Transfer needs responses with an order, which phases lack."
    )
  }
  unlabelled <- missing(stimulus) && length(label_names(x$trials)) == 0
  design <- read_design(
    x, list(stimulus = if (!unlabelled) rlang::enquo(stimulus)), na.rm,
    independent,
    optional = "stimulus"
  )
  x <- design$x
  # The default of `time_course` must not evaluate a call on the trials' labels.
  if (!unlabelled) stimulus <- role_names(design, "stimulus")$stimulus
  about <- list(
    width = width, history = check_number(history, width, max_spike_seconds),
    stimulus = if (!unlabelled) stimulus, time_course = check_flag(time_course),
    level = check_number(level, 0, 1, open = TRUE),
    permutations = check_count(permutations, min = 0, max = 1e5),
    fdr = check_fdr(fdr, permutations), base = check_base(base),
    independent = check_flag(independent), lags = check_lags(lag, width),
    slow_rates = check_flag(slow_rates)
  )
  threads <- check_threads(threads)
  pairs <- pairs_together(
    x, resolve_units(x, from, call = call), resolve_units(x, to, call = call),
    ordered = TRUE
  )
  given <- resolve_given(design, given, pairs)
  about$given <- x$units$unit[given]
  settings <- transfer_settings(x, pairs, window, about)
  result <- measure_transfer(design, pairs, given, settings, threads)
  rows <- transfer_rows(x, pairs, result, about)
  about$design <- design_notes(design, coarse_windows(settings))
  new_table(rows, "mi_transfer", about, c("from", "to", "lag"))
}

#' The positions of the units that are given
#'
#' @param given Vector of units' names, or `NULL` for none.
#' @inheritParams measure_transfer
#' @noRd
resolve_given <- function(design, given, pairs, call = caller_env()) {
  if (is.null(given)) {
    return(integer())
  }
  given <- resolve_units(design$x, given, call = call)
  session <- design$session
  # Every session needs one, or its pairs would silently be given nothing.
  apart <- c(
    given[!session[given] %in% session[pairs]],
    pairs[!session[pairs] %in% session[given]]
  )
  if (length(apart) > 0) {
    abort_apart(design$x$units$unit[unique(c(apart[1], given, pairs[1]))], call)
  }
  sort(given)
}

#' Check lags, and return them sorted and without repeats
#'
#' @param lag Numeric vector, in seconds.
#' @param width Number: the width of a bin.
#' @param call Environment of the user's call.
#' @noRd
check_lags <- function(lag, width, call = caller_env()) {
  if (!is.numeric(lag) || !length(lag) %in% 1:1000 || !all(is.finite(lag))) {
    abort_argument(lag, "from 1 to 1,000 times in seconds", "lag", call)
  }
  if (to_ns(min(lag)) < to_ns(width)) {
    abort_infobound(c(
      "{.arg lag} is {min(lag)} s, but the source's bin must end before the
       target's starts.",
      i = "Use lags of at least {.arg width}, {width} s. For the other
           direction, exchange {.arg from} and {.arg to}."
    ), call = call)
  }
  from_ns(sort(unique(to_ns(as.vector(lag)))))
}

#' The settings of the core, with the bins
#'
#' @param x A checked `spike_trials` object.
#' @param pairs Integer matrix from `pairs_together()`.
#' @param window Two numbers in seconds, or `NULL`.
#' @param about List of checked settings.
#' @inheritParams check_lags
#' @noRd
transfer_settings <- function(x, pairs, window, about, call = caller_env()) {
  bins <- spike_windows(x, about$width, window = window, call = call)
  reach <- max(about$lags, about$history)
  # Edges are rounded one by one, so they may be a nanosecond out.
  in_bins <- \(time) (to_ns(time) - 1) / (about$width * 1e9)
  first <- ceiling(max(in_bins(reach), 1))
  place <- round((bins$start - bins$start[1]) / (about$width * 1e9))
  if (first > max(place)) {
    abort_infobound(c(
      "No bin is left after a {.arg lag} or {.arg history} of {reach} s in
       {format_interval(from_ns(bins$start[1]), from_ns(max(bins$end)))}.",
      i = "They are in seconds, not milliseconds or bins."
    ), call = call)
  }
  check_size(
    nrow(pairs) * length(about$lags), 2e6, "Each column of the result",
    "Use fewer units or lags.", call
  )
  check_size(
    max(place) + 1, max_spike_windows, "The bins of a trial",
    "Use wider bins or a shorter window.", call
  )
  # Lags count bins, so those that no trial covers must keep their places.
  edges <- bins$start[1] + to_ns(0:(max(place) + 1) * about$width)
  edges[c(place + 1, place + 2)] <- c(bins$start, bins$end)
  whole <- pmax(floor(in_bins(about$lags + 2e-9)), 1)
  offsets <- to_ns(about$lags - whole * about$width)
  list(
    bins = list(start = edges[-length(edges)], end = edges[-1]), first = first,
    lag_bins = whole, lag_offsets = offsets * (offsets > 1),
    history = ceiling(max(in_bins(about$history), 1)),
    counts = response_kind(x)$counts, given_time = about$time_course,
    slow_rates = about$slow_rates, permutations = about$permutations
  )
}

#' The rows of [mi_transfer()]
#'
#' @param result List from `measure_transfer()`.
#' @inheritParams transfer_settings
#' @noRd
transfer_rows <- function(x, pairs, result, about, call = caller_env()) {
  cells <- as.data.frame(t(matrix(result$values, length(transfer_columns))))
  names(cells) <- transfer_columns
  if (all(is.na(cells$estimate))) {
    abort_infobound(c(
      "No pair has two bins that were recorded under the same conditions.",
      i = if (about$time_course) {
        "The time course can be given only if trials repeat. To do
         without it, pass {.code stimulus = NULL}."
      }
    ), call = call)
  }
  pair <- rep(seq_len(nrow(pairs)), each = length(about$lags))
  amounts <- c("estimate", "sd", "null")
  cells[amounts] <- lapply(cells[amounts], from_nats, about$base)
  cells$n <- as.integer(replace(cells$n, is.na(cells$n), 0))
  cells <- with_final_p(cells, pair, about$fdr)
  tests <- c("p_value", "p_adjusted", "null")
  data.frame(
    from = x$units$unit[pairs[pair, 1]], to = x$units$unit[pairs[pair, 2]],
    lag = about$lags, cells[c("estimate", "sd")],
    interval_columns(cells$estimate, cells$sd, about$level, least = 0),
    cells[setdiff(transfer_columns, c("estimate", "sd", tests))],
    blocks = result$blocks[pair], cells[if (about$permutations > 0) tests]
  )
}
