#' What does one unit tell another about the stimulus?
#'
#' [mi_transfer()] measures all that one unit's past says about another, which
#' may be noise. Feature transfer (Celotto and others 2023) is the part that is
#' about the stimulus. It is measured over trials, at each time and lag. It
#' needs no bins, and takes spikes or signals.
#'
#' @section The amount:
#' It is the information about the stimulus that the sender had `lag` seconds
#' ago, that the receiver has now, and that the receiver did not have then. It
#' can be no more than what the sender's past tells about the receiver's
#' present. So it shows when information *arrives*: a link that has long carried
#' the same message transfers nothing new. A sender is one unit or channel, so
#' noise that it mixes with its signal lowers the amount, most of all if the
#' receiver gets the signal without that noise.
#'
#' What several responses share is the redundancy of Williams and Beer, on
#' tables from the posterior of [bbmi()]. `sd` comes from draws of those tables.
#' With `given`, whatever the third unit's past also shares is taken off. Where
#' the responses' tuning leaves room for less than `1 / (2 * n)` nats, which is
#' below what `n` trials resolve, the estimate is 0.
#'
#' @section The null is not zero:
#' Two units that follow the stimulus with different latencies have feature
#' transfer even with no link between them. `null` is that level: the estimate
#' if the sender were shuffled among trials with the same stimulus. It is
#' calculated, so it needs no permutations. An interval above 0 does not show a
#' link. For that, the estimate must be above `null`.
#'
#' With permutations, `p_value` is the largest of those of these tests, since
#' feature transfer needs every one of them to pass:
#' * The sender tells the stimulus. It is shuffled among all trials.
#' * The sender predicts the receiver better than it would with no link. It is
#'   shuffled within stimuli, between trials in which its mean over the whole
#'   `window` is alike. So a gain that the units share for a whole trial, or a
#'   drift, does not pass for a link, although it lifts the estimate above
#'   `null`.
#' * The sender's past and the receiver's present each tell more about the
#'   stimulus than the receiver's past. The two are exchanged in random trials.
#' * With `given`, the same exchange shows that the sender adds to that unit.
#'
#' `p_adjusted` is corrected over all times and lags of a pair by cluster mass,
#' where a cluster is a run of windows at one lag. It speaks for the cluster,
#' and not for its edges. Without permutations, nothing is called significant.
#'
#' A common input that changes within the trial, and reaches the sender first,
#' still looks like a link. If you recorded it, pass it as `given`.
#'
#' A link shows only in the sender's noise that it passes on. If it passes none,
#' the estimate stays at `null` and is not significant. The test is also weak if
#' nearly all the sender's spikes fall in one window, since their number could
#' then be a gain.
#'
#' @section Limits:
#' 10,000 pairs of time and lag, 2 million rows, 100 stimuli and 10,000
#' permutations. Trials times windows, and trials times permutations, may each
#' be 20 million. Phases are refused.
#'
#' @param from,to Vectors of the names of the senders and the receivers. `NULL`
#'   means all units but `given`. Each pair must have been recorded together.
#' @param stimulus The names of one or more labels; see [infobound-experiment].
#'   Numbers are taken as labels.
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
#' * `estimate`, `sd`, `conf_low`, `conf_high` and `null`.
#' * With permutations, `p_value` and `p_adjusted`.
#' * `n`, the trials used, and `n_effective`, what they are worth given drift.
#'
#' `summary()` gives each pair's onset and peak at its best lag. That is the lag
#' with the most transfer in significant windows, or else in all. `plot()` draws
#' the time course at that lag over its null, and for one pair also a map of all
#' times and lags. For more than four pairs it draws a map of their peaks.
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
    correction = "cluster", fdr = check_flag(fdr), base = check_base(base),
    level = check_number(level, 0, 1, open = TRUE)
  )
  threads <- check_threads(threads)
  design <- read_design(
    x, list(stimulus = rlang::enquo(stimulus)), na.rm, independent, "stimulus"
  )
  check_feature_design(design, about, call)
  x <- design$x
  units <- feature_units(design, from, to, given, call)
  present <- spike_windows(x, width, step, window, limit = 1e5)
  settings <- feature_cells(present, about, call)
  check_feature_sizes(design, units, settings, call)
  seeds <- session_seeds(design, about$permutations)
  found <- run_jobs(
    seq_len(nrow(units)), cpp_feature_transfer, settings,
    prepare = \(k) feature_job(design, units[k, ], present, seeds, call),
    label = "Estimating feature transfer", threads = threads
  )
  about <- c(role_names(design, "stimulus"), about, list(
    given = if (ncol(units) > 2) x$units$unit[units[1, 3]],
    design = design_notes(design, present)
  ))
  new_table(
    feature_rows(x, units, settings, found, about), "mi_feature_transfer",
    about, c("from", "to", "start", "end", "lag")
  )
}

#' Refuse what feature transfer cannot be measured on
#'
#' @param design A design.
#' @param about List of checked settings.
#' @param call Environment of the user's call.
#' @noRd
check_feature_design <- function(design, about, call) {
  check_labelled(design, call)
  stimulus <- design$columns$stimulus[!design$missing]
  check_design(stimulus, NULL, FALSE, call)
  stimuli <- length(unique(stimulus))
  faults <- c(
    "Feature transfer needs responses with an order, which phases lack." =
      response_kind(design$x)$angles,
    "{.arg stimulus} has {stimuli} values, and the limit is 100. Make labels of
     a measured one, as with {.fn cut}." = stimuli > 100,
    "{.arg fdr} acts on tests: set {.arg permutations}." =
      about$fdr && about$permutations == 0
  )
  if (any(faults)) abort_infobound(names(which(faults))[1], call = call)
}

#' The positions of each pair's sender, receiver and any given unit, by row
#'
#' @inheritParams mi_feature_transfer
#' @inheritParams check_feature_design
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

#' The settings of the core, whose cells go by lag and then time
#'
#' @param present List of `start` and `end`, in whole ns.
#' @inheritParams check_feature_design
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
      i = "It is in seconds, not milliseconds or bins."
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
#' @inheritParams check_feature_design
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

#' One pair's trials and responses, as the core takes them
#'
#' @param units Integer vector: a row of `feature_units()`.
#' @param seeds Numeric vector by session.
#' @inheritParams feature_cells
#' @noRd
feature_job <- function(design, units, present, seeds, call) {
  check_same_stimuli(design, units, call)
  shared <- lapply(units[-1], \(k) shared_trials(design, c(units[1], k)))
  kept <- Reduce(intersect, lapply(shared, `[[`, 1))
  places <- lapply(shared, \(own) own[[2]][match(kept, own[[1]])])
  rows <- Map(`[`, design$rows[units], c(list(kept), places))
  sources <- Map(\(k, own) unit_source(design$x, k, own), units, rows)
  sample <- design_sample(design, rows[[1]], all(design$timed[units]))
  # By appearance, so that the labels' names do not steer the posterior's draws.
  sample$stimulus <- match(sample$stimulus, unique(sample$stimulus))
  activity <- mean_over_windows(source_responses(sources[[1]], present))
  list(
    sources = sources, design = sample,
    plan = shuffle_plan(
      alike_in_activity(sample$stimulus, activity),
      seed = seeds[design$session[units[1]]]
    )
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
#' @param found List by pair, of matrices of `feature_fields` in nats.
#' @inheritParams check_feature_sizes
#' @inheritParams check_feature_design
#' @noRd
feature_rows <- function(x, units, settings, found, about) {
  cells <- stats::setNames(as.data.frame(do.call(rbind, found)), feature_fields)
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
