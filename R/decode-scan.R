#' A population's information over time
#'
#' When do the units carry information about the stimulus? `mi_decode_scan()`
#' runs [mi_decode()] in sliding windows, with the same folds and trials in all
#' of them, and gives a lower bound on the information in each. With
#' `generalise = TRUE`, each window's decoder is also tested in every other
#' window. A decoder that works at other times shows that the code is stable.
#'
#' @section Which windows are informative:
#' Testing many windows gives many chances of a false alarm. Ask for
#' `permutations`, such as 999, and read `p_adjusted`, which allows for all the
#' rows as in [bbmi_scan()]. With `correction = "cluster"`, a cluster runs along
#' the time of testing. `summary()` and `plot()` count a window as informative
#' if `p_adjusted` is at most `alpha`. Without permutations, they ask whether
#' the bound is above zero at the level `alpha` divided by the number of rows,
#' which is Bonferroni's correction.
#'
#' @section The permutation test:
#' A permutation gives the trials' stimuli out again at random, to show what
#' chance alone would give. The test asks how well each stimulus's mean
#' responses agree between folds, once they are divided by the total covariance
#' of the responses. A linear decoder weighs the responses in the same way, and
#' no permutation changes that covariance, so nothing needs to be refitted.
#'
#' The test allows for many or few tuned units, and for the kernel decoder if
#' that is tried. It can find information that is too slight for the bound to
#' show. A decoder that was trained in another window or condition must also
#' have a bound above zero, or its p-value is 1.
#'
#' The permutations respect the design:
#' * If `groups` mix stimuli, labels are shuffled within each group. If each
#'   group has one stimulus, whole groups are shuffled.
#' * If stimuli came in runs and the responses drift, whole runs are shuffled.
#' * A measured stimulus that varies slowly is not shuffled, but is shifted in
#'   time along the whole session.
#' * With a `condition`, labels are shuffled within its levels. That breaks up
#'   runs or a slow stimulus, so those are tested by shifts as well, and the
#'   larger p-value is given.
#' * If runs are too few to hold out, shuffles cannot tell tuning from drift. No
#'   p-value is then below the one for the claim that drift made the differences
#'   between the stimuli.
#'
#' @section Missing trials:
#' A trial is left out of a window if some unit was not recorded through the
#' whole of it. The window's results are `NA` if that leaves a stimulus with
#' under 3 trials to train on, or a measured stimulus with under 10 in all.
#'
#' @section Limits:
#' The limits of [mi_decode()] apply, and there may be 10,000 windows. With
#' `generalise`, there may be 1,000 windows and 100 million responses over all
#' of them. Rows times permutations may be up to 50 million.
#'
#' Windows are shared among the workers of your `future::plan()`, as in
#' [bbmi_scan()], and give the same results there.
#'
#' @param x A [spike_trials] or [signal_trials] object; for the methods, a
#'   result.
#' @param stimulus The names of one or more labels to decode, or a
#'   [continuous()] or [circular()] one.
#' @param condition What to take as known, as in [bbmi_scan()], or `NULL`.
#' @param generalise Flag: test each window's decoder in every window?
#' @param groups String: a label whose trials must stay in one fold, or `NULL`.
#' @param object A result of `mi_decode_scan()`.
#' @param alpha Number between 0 and 1: the level of significance.
#' @param ... For `plot()`, graphical arguments.
#' @inheritParams bbmi_scan
#' @inheritParams mi_decode
#' @return A data frame of class `mi_decode_scan`, with a row for each window,
#'   or for each pair of windows:
#' * `train_start` and `train_end` give the window of training, if `generalise`
#'   is `TRUE`.
#' * `start` and `end` give the window tested.
#' * `estimate`, `sd`, `conf_low`, `conf_high`, `accuracy` or `error`, and `n`
#'   are as in [mi_decode()].
#' * With permutations, `p_value` is for that row alone, and `p_adjusted` allows
#'   for all the rows. `null` is the estimate that chance gives. It is the mean
#'   of up to eight refits to shuffled trials, and is the same in every row.
#'
#' `summary()` gives the onset and peak of the information as in
#' [infobound_table], from the rows that were trained and tested in the same
#' window. `tidy()` gives a plain data frame, and `glance()` gives one row.
#' @examples
#' set.seed(1)
#' scan <- mi_decode_scan(it_cortex, width = 0.1, step = 0.05)
#' summary(scan)
#' plot(scan)
#' plot(mi_decode_scan(it_cortex, width = 0.1, generalise = TRUE))
#' @order 1
#' @export
mi_decode_scan <- function(x, stimulus = "stimulus", width, step = width,
                           window = NULL, generalise = FALSE, permutations = 0,
                           correction = c("max", "cluster"), folds = 10,
                           groups = NULL, train = NULL, test = NULL,
                           independent = FALSE, level = 0.95, base = 2,
                           na.rm = FALSE, # nolint: object_name_linter.
                           threads = getOption("infobound.threads", 2),
                           condition = NULL,
                           decoder = c("auto", "linear", "kernel")) {
  decoder <- check_choice(decoder)
  width <- window_width(check_recording(x), width)
  about <- list(
    generalise = check_flag(generalise),
    permutations = check_count(permutations, min = 0),
    correction = check_choice(correction),
    level = check_number(level, 0, 1, open = TRUE), base = check_base(base)
  )
  settings <- decoding_settings(
    folds, rlang::enquo(train), rlang::enquo(test), threads, decoder
  )
  design <- decoding_design(x, list(
    stimulus = rlang::enquo(stimulus), condition = rlang::enquo(condition),
    groups = rlang::enquo(groups)
  ), na.rm, independent)
  x <- design$x
  windows <- spike_windows(
    x, width, step, window,
    limit = if (generalise) 1000 else 1e4
  )
  plan <- plan_decoding(design, windows, settings)
  n <- length(windows$start)
  check_decode_scan_size(n, length(plan$sources), about)

  relabellings <- if (permutations > 0) plan_relabellings(plan)
  parts <- run_decode_scan(x, plan, windows, relabellings, about, settings)
  tested <- if (generalise) rep(seq_len(n), n) else seq_len(n)
  rows <- data.frame(lapply(windows, \(edge) from_ns(edge)[tested]))
  if (generalise) {
    trained <- rows[rep(seq_len(n), each = n), ]
    rows <- cbind(train_start = trained$start, train_end = trained$end, rows)
  }
  key <- names(rows)
  rows <- cbind(rows, do.call(rbind, lapply(parts, `[[`, "observed")))
  if (permutations > 0) {
    alike <- tested == rep(seq_len(n), each = length(tested) / n)
    # A decoder from elsewhere may rank the stimuli well and still mislead.
    failed <- (!alike | !is.null(plan$conditions)) & rows$estimate <= 0
    rows <- cbind(rows, test_decoding(parts, failed %in% TRUE, about))
    rows$null <- replace(rows$estimate, !is.na(rows$estimate), null_estimate(
      x, plan, windows, which(!is.na(rows$estimate[alike])),
      relabellings[[1]], about, settings
    ))
  }
  row.names(rows) <- NULL
  about <- c(about, n_windows = n, plan_notes(plan, design, windows))
  new_table(rows, "mi_decode_scan", about, key)
}

#' Refuse a scan that would not fit in memory
#'
#' @param windows,counts Whole numbers: the windows, and the counts in each.
#' @param about List of checked settings.
#' @param call Environment of the user's call.
#' @noRd
check_decode_scan_size <- function(windows, counts, about,
                                   call = caller_env()) {
  faults <- c(
    "{.arg generalise} holds all windows' counts at once, and the limit is 100
     million. Use a longer {.arg step}, or fewer units." =
      about$generalise && as.double(windows) * counts > 1e8,
    "Rows times {.arg permutations} may be 50 million at most." =
      windows^(1 + about$generalise) * about$permutations > 5e7
  )
  if (any(faults)) abort_infobound(names(which(faults))[1], call = call)
}

#' Decode from every window, here or on the user's future plan
#'
#' @inheritParams plan_features_in
#' @inheritParams decode_window
#' @inheritParams check_decode_scan_size
#' @inheritParams trial_roles
#' @return A list by training window, from `decode_window()`.
#' @noRd
run_decode_scan <- function(x, plan, windows, relabellings, about, settings) {
  n <- length(windows$start)
  # Counts are made a chunk of windows at a time, as the jobs reach them.
  size <- if (about$generalise) n else max(1, 1e7 %/% length(plan$sources))
  chunk <- (seq_len(n) - 1) %/% size
  held <- list(chunk = -1)
  counts_in <- function(k) {
    if (held$chunk != chunk[k]) {
      own <- lapply(windows, `[`, chunk == chunk[k])
      held <<- list(chunk = chunk[k], counts = plan_features_in(x, plan, own))
    }
    held$counts[[(k - 1) %% size + 1]]
  }
  tests <- if (about$generalise) lapply(seq_len(n), counts_in)
  held <- list(chunk = -1)
  run_jobs(
    seq_len(n), decode_window,
    plan = plan[names(plan) != "sources"], tests = tests, about = about,
    relabellings = relabellings,
    prepare = if (about$generalise) function(k) tests[[k]] else counts_in,
    label = "Decoding", threads = settings$threads, call = settings$call
  )
}

#' Decode from one window, under the observed labels and every permutation
#'
#' @param tests List of matrices, or `NULL` to test on `features`.
#' @param relabellings List from `plan_relabellings()`, or `NULL`.
#' @inheritParams cross_decode
#' @inheritParams check_decode_scan_size
#' @return A list: `observed`, a data frame with a row for each test;
#'   `statistics`, with a matrix of permutations by tests for each way of
#'   relabelling; and each test's `drift_p`.
#' @noRd
decode_window <- function(features, plan, tests, about, relabellings, control) {
  tests <- tests %||% list(features)
  score <- score_decoding(
    cross_decode(features, plan, quietly(control), tests), plan, about$base
  )
  score$drift_p <- rep(unheld_p(plan, features), length(tests))
  trained <- plan$train & stats::complete.cases(features)
  enough <- if (is.null(plan$grid)) {
    min(tabulate(plan$y[trained], nlevels(plan$y))) >= 3
  } else {
    sum(trained) >= fewest_measured
  }
  usable <- enough & score$df > 0 & score$ceiling > 0
  observed <- list2DF(c(
    score[c("estimate", "sd")], decoder_interval(score, about$level),
    score[c(success_name(plan), "n")]
  ))
  observed[!usable, names(observed) != "n"] <- NA
  statistics <- lapply(relabellings, function(relabelling) {
    own <- matrix(NA_real_, about$permutations + 1, length(tests))
    if (any(usable)) {
      own[, usable] <- shuffled_statistics(
        features, plan, tests[usable], relabelling, about$permutations, control
      )
    }
    own
  })
  list(observed = observed, statistics = statistics, drift_p = score$drift_p)
}
