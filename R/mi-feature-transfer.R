#' What does one unit tell another about the stimulus?
#'
#' [mi_transfer()] measures everything that one unit's past tells about another
#' unit, even if that is only noise. *Feature transfer* (Celotto and others,
#' 2023) is the part that is about the stimulus. This estimates it at each time
#' and lag, from the variation over trials. It takes spikes or signals, and you
#' need not choose bins.
#'
#' @section Reading the result:
#' `estimate` is the information about the stimulus that the sender had `lag`
#' seconds ago, that the receiver has now, and that the receiver did not have
#' then. So it shows when information *arrives*. A link that has long carried
#' the same message transfers nothing new.
#'
#' Compare it with `null`, and not with 0. If two units follow the stimulus with
#' different latencies, they have feature transfer even with no link between
#' them. `null` is the amount that this alone would give. It is calculated from
#' the fits, and needs no permutations. To claim a link, use `permutations` and
#' read `p_adjusted`. Without them, nothing is called significant.
#'
#' A common input also looks like a link, if it changes within the trial and
#' reaches the sender first. If you recorded that input, pass it as `given`.
#' Whatever its past shares with the sender's is then taken off.
#'
#' @section Method:
#' What several responses share is measured by the redundancy of Williams and
#' Beer, which [mi_pairs()] explains. It is found from models fitted by
#' [bbmi()], and `sd` comes from random draws of those models. The receiver's
#' response is sorted into at most 12 bins, and a measured stimulus into at most
#' 8 ranges. That makes a transfer of more than about one bit read low.
#'
#' The amount cannot exceed what the sender's past tells about the receiver's
#' present. So noise in the sender lowers it, most of all if the receiver gets
#' the signal without that noise. Where the units' tuning leaves room for less
#' than `1 / (2 * n)` nats, which `n` trials cannot resolve, the estimate is 0.
#'
#' @section The test:
#' Feature transfer needs all of the following to hold. Each has its own
#' permutation test, and `p_value` is the largest of their p-values.
#' * The sender is tuned to the stimulus. Its responses are shuffled among all
#'   trials.
#' * The sender predicts the receiver better than it would with no link. Its
#'   responses are shuffled between trials that have the same stimulus, or
#'   similar values of a measured one, and in which its mean over the whole
#'   `window` is alike.
#' * A *gain* that multiplies both units' responses does not explain this. Such
#'   a gain may drift, last for a trial or wander within one, and it lifts the
#'   estimate above `null`. But it shows at least as much in the sender's
#'   windows that are closer to the receiver's present, on either side, and no
#'   more in those that are farther away. So the sender's past must stand out
#'   from one of these two sets. Each trial's part in that contrast is given a
#'   random sign.
#' * With a measured stimulus, the same holds when the sender's responses are
#'   exchanged between trials whose stimuli are next to each other. Two units
#'   with little noise would otherwise seem linked, because both follow the
#'   small differences between similar stimuli.
#' * The sender's past and the receiver's present each tell more about the
#'   stimulus than the receiver's past does. The two responses that are compared
#'   change places in a random half of the trials.
#' * With `given`, the sender adds to what that unit tells. This is tested by
#'   the same kind of exchange.
#'
#' `p_adjusted` is corrected for all the times and lags of a pair. It judges
#' *clusters*, which are runs of neighbouring windows at one lag. A significant
#' cluster shows transfer somewhere within it, and not exactly where that starts
#' or ends.
#'
#' The gain must show in the sender's other windows, so let `window` reach at
#' least one `lag` past the times of interest. If a clean signal responds in
#' only one window, a gain can still pass for a link. In such simulations, up to
#' 14% of tests passed at the 5% level, and about 40% if the gain wandered and
#' the signal was otherwise near 0. For spikes, at most 5% passed.
#'
#' A link can be detected only through the sender's noise that it passes on. If
#' it passes on none, the estimate stays at `null` and is not significant. The
#' test is also weak if nearly all the sender's spikes fall in one window,
#' because their number cannot then be told from a gain. It can miss a link that
#' is weaker than a quickly changing gain, or than noise that the units share at
#' the same moment. It also needs the receiver to rise on the whole, or to fall,
#' with the sender's response.
#'
#' @section Limits:
#' There may be 10,000 combinations of time and lag, 2 million rows, 100
#' labelled stimuli and 10,000 permutations. The number of trials times that of
#' windows may be 20 million, and so may trials times permutations. Phases are
#' refused.
#'
#' @param from,to Vectors of the names of the senders and the receivers. `NULL`
#'   means all units but `given`. Each pair must have been recorded together.
#' @param stimulus The names of one or more labels, or one measured quantity;
#'   see [infobound-experiment].
#' @param width,step Numbers: the width of a window, and the time from one to
#'   the next, in seconds. For signals, `width` is one sample by default.
#' @param lag Numeric vector of times in seconds, each at least `width`.
#' @param window Two numbers, in seconds, between which both the present and the
#'   past must lie. `NULL` means the whole trial.
#' @param given The name of a third unit, or `NULL`.
#' @param permutations Whole number, for the p-values.
#' @param fdr Flag: should `p_adjusted` also hold the false discovery rate over
#'   pairs?
#' @inheritParams bbmi_scan
#' @return A data frame of class `mi_feature_transfer`, with
#'   [methods][infobound_table]. It has a row for each pair, lag and window:
#' * `from` and `to`, the `start` and `end` of the receiver's present, and
#'   `lag`.
#' * `estimate`, `sd`, `conf_low`, `conf_high` and `null`. As in [bbmi()],
#'   `conf_high` says how much there could be, if the units are tuned at all.
#' * With permutations, `p_value` and `p_adjusted`.
#' * `n`, the number of trials used, and `n_effective`, the number of
#'   independent trials that they are worth after allowing for drift.
#'
#' `summary()` gives each pair's onset and peak at its best lag. That is the lag
#' with the most transfer in significant windows or, if none is significant, in
#' all windows. `plot()` draws the time course at that lag, with its null. For
#' one pair it adds a map of all times and lags. For more than four pairs it
#' draws a map of their peaks instead.
#' @references Celotto M and others (2023). An information-theoretic
#'   quantification of the content of communication between brain regions.
#'   *Advances in Neural Information Processing Systems* 36.
#' @examples
#' # Channel a tells the stimulus from 0.04 s on, and b hears it 0.02 s later.
#' set.seed(1)
#' stimulus <- sample(rep(1:4, 50))
#' a <- matrix(rnorm(200 * 10), 200) + outer(stimulus, 1:10 > 4)
#' b <- matrix(rnorm(200 * 10), 200) + cbind(0, 0, a[, 1:8])
#' x <- signal_trials(
#'   array(c(a, b), c(200, 10, 2)), stimulus,
#'   sample_rate = 100, units = c("a", "b")
#' )
#' sent <- mi_feature_transfer(x, "a", "b", lag = 1:3 / 100, permutations = 99)
#' summary(sent)
#' plot(sent)
#' @export
mi_feature_transfer <- function(x, from, to, stimulus = "stimulus", width,
                                lag = width, window = NULL, given = NULL,
                                permutations = 0, step = width, fdr = FALSE,
                                independent = FALSE, level = 0.95, base = 2,
                                na.rm = FALSE, # nolint: object_name_linter.
                                threads = getOption("infobound.threads", 2)) {
  call <- environment()
  x <- check_recording(x)
  check_given(from)
  check_given(to)
  width <- window_width(x, width)
  about <- list(
    width = width, lags = check_lags(lag, width),
    permutations = check_count(permutations, min = 0, max = 1e4),
    correction = "cluster", fdr = check_fdr(fdr, permutations),
    base = check_base(base), level = check_number(level, 0, 1, open = TRUE)
  )
  threads <- check_threads(threads)
  design <- read_design(
    x, list(stimulus = rlang::enquo(stimulus)), na.rm, independent
  )
  check_comparable(design, call)
  if (response_kind(x)$angles) {
    abort_infobound(
      "Feature transfer needs responses that have an order, and phases do not."
    )
  }
  x <- design$x
  units <- feature_units(design, from, to, given, call)
  present <- spike_windows(x, width, step, window, limit = 1e5)
  settings <- feature_cells(present, about, call)
  check_feature_sizes(design, units, settings, call)
  found <- run_feature_transfer(design, units, present, settings, threads, call)
  about <- c(role_names(design, "stimulus"), about, list(
    given = if (ncol(units) > 2) x$units$unit[units[1, 3]],
    design = design_notes(design, present)
  ))
  new_table(
    feature_rows(x, units, settings, found, about), "mi_feature_transfer",
    about, c("from", "to", "start", "end", "lag")
  )
}

#' The positions of each pair's sender, receiver and any given unit, by row
#'
#' @param design A design.
#' @param call Environment of the user's call.
#' @inheritParams mi_feature_transfer
#' @noRd
feature_units <- function(design, from, to, given, call) {
  x <- design$x
  if (!is.null(given)) given <- resolve_unit(x, given, call = call)
  ends <- Map(function(units, arg) {
    found <- resolve_units(x, units, arg, call)
    if (any(found %in% given) && (!is.null(units) || length(found) == 1)) {
      abort_infobound(
        "{.arg given} must be a third unit, but {.val {x$units$unit[given]}} is
         also in {.arg {arg}}.",
        call = call
      )
    }
    setdiff(found, given)
  }, list(from, to), c("from", "to"))
  pairs <- pairs_together(x, ends[[1]], ends[[2]], TRUE, call)
  apart <- which(design$session[pairs[, 1]] != design$session[given])
  if (length(apart) > 0) {
    abort_apart(x$units$unit[c(pairs[apart[1], 1], given)], call)
  }
  cbind(pairs, given, deparse.level = 0)
}

#' The settings of the core, for each lag and then each time
#'
#' @param present List of `start` and `end`, in whole ns.
#' @param about List of checked settings.
#' @inheritParams feature_units
#' @noRd
feature_cells <- function(present, about, call) {
  lags <- to_ns(about$lags)
  # Edges are rounded one by one, so they may be a nanosecond out.
  skipped <- findInterval(present$start[1] + lags - 2, present$start)
  count <- length(present$start) - skipped
  if (min(count) == 0) {
    ends <- from_ns(range(present))
    span <- format_interval(ends[1], ends[2]) # nolint: object_usage_linter.
    abort_infobound(c(
      "No window is left after a {.arg lag} of {max(about$lags)} s in
       {span}.",
      i = "Give {.arg lag} in seconds, and not in milliseconds or bins."
    ), call = call)
  }
  check_size(
    sum(count), 1e4, "A pair's times by lags",
    "Use fewer lags, a longer step or a shorter window.", call
  )
  now <- sequence(count, skipped + 1)
  series <- rep(seq_along(lags), count)
  past <- lapply(present, \(edge) edge[now] - lags[series])
  nearest <- pmax(findInterval(past$start + 1, present$start), 1)
  apart <- abs(past$start - present$start[nearest]) > 1
  nearest[apart] <- length(present$start) + seq_len(sum(apart))
  list(
    windows = Map(\(own, more) c(own, more[apart]), present, past),
    present = now, past = nearest, series = series,
    level = about$level, permutations = about$permutations
  )
}

#' Refuse a job that is too large
#'
#' @param units Integer matrix from `feature_units()`.
#' @param settings List from `feature_cells()`.
#' @inheritParams feature_units
#' @noRd
check_feature_sizes <- function(design, units, settings, call) {
  trials <- as.double(max(lengths(design$rows[unique(units[, 1])])))
  check_size(
    as.double(nrow(units)) * length(settings$series), 2e6,
    "Each column of the result", "Use fewer units, lags or windows.", call
  )
  check_size(
    trials * length(settings$windows$start), 2e7, "Trials by windows",
    "Use a longer step or a shorter window.", call
  )
  check_size(
    trials * settings$permutations, 2e7, "Trials by permutations",
    "Use fewer permutations.", call
  )
}

#' Measure every pair, here or on the user's future plan
#'
#' @inheritParams feature_cells
#' @inheritParams check_feature_sizes
#' @inheritParams run_core
#' @return A matrix of `feature_fields` in nats, by pair, lag and window.
#' @noRd
run_feature_transfer <- function(design, units, present, settings, threads,
                                 call) {
  used <- unique(c(units))
  trials <- vapply(design$rows[used], \(own) rlang::hash(design$real[own]), "")
  kind <- array(match(trials, trials)[match(units, used)], dim(units))
  timed <- rowSums(array(!design$timed[units], dim(units))) == 0
  # A job keeps its senders' fits, so these are the bytes that limit it.
  stimuli <- max(nlevels(design$columns$stimulus), 8)
  bytes <- (length(settings$series) + length(settings$windows$start)) *
    (500 * stimuli + max(lengths(design$rows)) / 8)
  batches <- batch_jobs(bytes / tabulate(units[, 1])[units[, 1]], 2e8, call)
  jobs <- split(seq_len(nrow(units)), row_codes(list(
    design$session[units[, 1]], kind[, 1], kind[, 2], timed,
    rep(seq_along(batches), lengths(batches))
  )))
  jobs <- lapply(jobs, \(own) own[order(units[own, 2])])
  seeds <- session_seeds(design, settings$permutations)
  done <- run_jobs(
    jobs, cpp_feature_transfer, settings,
    prepare = function(own) {
      feature_job(design, units[own, , drop = FALSE], present, seeds, call)
    },
    label = "Estimating feature transfer", threads = threads, call = call
  )
  in_turn <- order(rep(unlist(jobs), each = length(settings$series)))
  do.call(rbind, done)[in_turn, , drop = FALSE]
}

#' Some pairs that share the same trials, as the core takes them
#'
#' @param seeds Numeric vector by session.
#' @inheritParams run_feature_transfer
#' @noRd
feature_job <- function(design, units, present, seeds, call) {
  used <- unique(c(units))
  check_same_stimuli(design, used, call)
  shared <- Map(`[`, design$rows[used], shared_trials(design, used))
  source_of <- \(unit) unit_source(design$x, unit, shared[[match(unit, used)]])
  rows <- shared[[1]]
  sample <- design_sample(design, rows, all(design$timed[units]))
  sample$stimulus <- alike_stimuli(design, rows)
  # Trials are to be alike in both the stimulus and the sender's activity, so
  # each gets an equal share of the resolution.
  stimulus <- alike_stimuli(design, rows, sqrt(length(rows)))
  senders <- unique(units[, 1])
  receivers <- unique(units[, 2])
  list(
    design = sample, counts = response_kind(design$x)$counts,
    neighbours = if (is.factor(design$columns$stimulus)) {
      integer()
    } else {
      alike_stimuli(design, rows, length(rows) / 2)
    },
    senders = lapply(lapply(senders, source_of), function(source) {
      activity <- mean_over_windows(source_responses(source, present))
      list(source = source, plan = shuffle_plan(
        alike_in_activity(stimulus, activity),
        seed = seeds[design$session[units[1]]]
      ))
    }),
    receivers = lapply(receivers, source_of),
    given = if (ncol(units) > 2) source_of(units[1, 3]),
    from = match(units[, 1], senders), to = match(units[, 2], receivers)
  )
}

#' Pairs of trials with one stimulus, and a like overall response
#'
#' A unit's total in a trial holds what it says about that trial's gain. An odd
#' trial joins a pair.
#'
#' @param stimulus Integer vector by trial, from 1.
#' @param activity Numeric vector by trial.
#' @noRd
alike_in_activity <- function(stimulus, activity) {
  repeats <- tabulate(stimulus)
  groups <- pmax(repeats %/% 2, 1)
  sorted <- order(stimulus, activity)
  own <- stimulus[sorted]
  within <- ceiling(sequence(repeats) * groups[own] / repeats[own])
  replace(stimulus, sorted, cumsum(groups)[own] - groups[own] + within)
}

feature_fields <- c(
  "estimate", "sd", "conf_low", "conf_high", "null", "p_value", "p_adjusted",
  "n", "n_effective"
)

#' The rows of the result
#'
#' @param x A checked recording.
#' @param found Matrix from `run_feature_transfer()`.
#' @inheritParams check_feature_sizes
#' @inheritParams feature_cells
#' @noRd
feature_rows <- function(x, units, settings, found, about) {
  cells <- stats::setNames(as.data.frame(found), feature_fields)
  pair <- rep(seq_len(nrow(units)), each = length(settings$series))
  cells[1:5] <- lapply(cells[1:5], from_nats, about$base)
  cells$n <- as.integer(cells$n)
  cells <- with_final_p(cells, pair, about$fdr, capped = FALSE)
  if (about$permutations == 0) cells[c("p_value", "p_adjusted")] <- NULL
  data.frame(
    from = x$units$unit[units[pair, 1]], to = x$units$unit[units[pair, 2]],
    lapply(settings$windows, \(ns) from_ns(ns[settings$present])),
    lag = about$lags[settings$series], cells
  )
}
