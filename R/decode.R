#' A lower bound on the information in a population
#'
#' How much do several units tell about the stimulus together? `mi_decode()`
#' trains a decoder, which gives the probability of each stimulus from a trial's
#' responses, and scores it on trials that it has never seen. The score is a
#' lower bound: the units carry at least this much information, and may carry
#' more that the decoder cannot read.
#'
#' @section Reading the result:
#' Report `estimate` with its interval, `conf_int`. If the interval lies above
#' zero, the units carry information. With no information the estimate is near
#' zero, and usually a little below. It cannot pass the `ceiling`, which is the
#' entropy of the stimulus. It falls far short of the true information if trials
#' are few, or if the decoder does not suit the code.
#'
#' The trials are split into parts called folds, and each fold in turn is held
#' out and decoded by a decoder trained on the others. A held-out trial with
#' stimulus s and responses r scores log q(s | r) / p(s), where q is the
#' decoder's probability and p is the stimulus's share of the trials. The mean
#' score is a lower bound for any decoder (Barber and Agakov, 2003).
#'
#' The interval is a t interval over the held-out trials, or over `groups`. Its
#' lower end allows for one more trial with the decoder's costliest mistake,
#' because rare mistakes are often absent from a small sample. It is an interval
#' for the bound, so the information itself may lie above it.
#'
#' @section The linear decoder:
#' This is a linear discriminant: it scores each stimulus by a weighted sum of
#' the responses. Counts enter as the square root of the count plus 3/8, which
#' evens out their variance. A phase enters as its cosine and sine, and other
#' responses enter as they are.
#'
#' Four settings keep it from fitting noise. The correlations of the noise are
#' shrunk towards zero, and are fitted only between units that were recorded
#' together. Units that seem untuned may be silenced. A slope sets how sharp the
#' probabilities are, and a lapse rate keeps each of them away from zero. A
#' second cross-validation, inside each training set, averages over the first
#' two settings by how well they do, and fits the last two.
#'
#' @section The kernel decoder:
#' Some codes leave the mean responses alone, such as a correlation that changes
#' with the stimulus. The kernel decoder reads these by applying the same
#' discriminant to two further sets of features: the products of pairs of
#' responses (a quadratic kernel), and a trial's nearness to each of 48 training
#' trials (a Gaussian kernel). It may add the linear decoder's evidence to its
#' own.
#'
#' With the default, `decoder = "auto"`, each training set weighs the two
#' decoders, and the kernel counts only if it does clearly better. It is tried
#' from 24 trials up to about 200,000, or fewer for a measured stimulus.
#' `"linear"` is the fastest choice.
#'
#' The default multiplies all pairs of up to 64 units, or of fewer units beyond
#' 2,000 trials. For more units it multiplies up to 16 principal components, and
#' adds the 16 pairs that most often stray far from their means together, as a
#' pair does if its correlation changes. Pairs with a steady correlation do that
#' too, so it also adds the 16 that do it most beyond what their correlation
#' explains. Pairs are sought without the stimulus, within each session, but not
#' in a session of over 2,000 units. The search can miss weak changes that are
#' spread over many pairs.
#'
#' `"kernel"` multiplies all pairs as long as that makes at most about 20
#' million products over all trials, such as 250 units in 500 trials.
#'
#' @section A measured stimulus:
#' Mark a position with [continuous()], in one or two dimensions, and a heading
#' with [circular()]. Plain numbers are read as labels. To decode along a
#' session, make each short stretch of time a trial.
#'
#' The stimulus is cut into up to 128 bins, or 400 squares in two dimensions,
#' and the bound is on the information about the bin. Each unit's mean response
#' is smoothed over the bins, at a width that suits that unit. For counts, a
#' decoder that assumes independent Poisson units is weighed beside the
#' discriminant.
#'
#' The decoded value is the one that the decoder expects to be nearest to the
#' truth. `error` is its median distance from the truth, in the stimulus's own
#' unit of measurement, and the short way round a circle.
#'
#' If the stimulus varies slowly, a trial's neighbours in time would give it
#' away. The folds are then stretches of time, and a stop in one place stays in
#' one fold. The stimulus must visit each side of its range three times, or it
#' is treated like stimuli with too few runs (see Drift). Trials of units that
#' were recorded apart are joined only where the stimulus had the same value.
#'
#' @section Drift:
#' A run is a stretch of successive trials with the same stimulus. If stimuli
#' come in runs, slow drift in the responses could pass for information. So each
#' run is kept in one fold, together with its neighbours in time, and there are
#' no more folds than the fewest runs that any stimulus has.
#'
#' With only one or two runs of a stimulus, no fold can tell tuning from drift.
#' Responses that clearly drift within their runs are then refused. Others are
#' decoded as usual, but the interval starts at 0 if drift could explain the
#' differences between the stimuli.
#'
#' [infobound-experiment] says how the order of the trials is found. Give `time`
#' for a matrix with one run of each stimulus, or its rows are taken as sorted
#' and drift is not allowed for. If you give `groups` or `independent = TRUE`,
#' none of this is done.
#'
#' @section A condition:
#' With a `condition`, the bound is on what the responses still tell about the
#' stimulus once the condition is known. The condition may only shift the
#' responses, or each of its levels may have a code of its own. The decoder
#' averages these two accounts by how well they do within the training trials. A
#' measured condition is cut into bins of about 12 trials. Two measured
#' conditions are cut along the blend of them that best predicts the stimulus.
#'
#' @section Training in one condition to test in another:
#' To ask whether a code carries over, train on some trials and test on others.
#' `train` and `test` are expressions in the trials' labels, as in [subset()];
#' for a matrix they are logical vectors. If only one is given, the other is the
#' rest of the trials. They may overlap, because no trial is tested by a decoder
#' that was trained on it. The decoder's confidence is set on the training
#' trials alone, so a code that does not carry over can give a bound well below
#' zero.
#'
#' @section Units recorded apart:
#' Units of different sessions are joined into a pseudo-population, and
#' `print()` says so. Each of its trials takes one real trial of the same
#' stimulus from every unit, so the unit with the fewest trials sets their
#' number. A unit is therefore left out, and named, if it has under half as many
#' trials as the units that hold most of the data. No trial is used twice, and a
#' real trial is in the same fold for all the units of its `session`.
#'
#' A pseudo-population has no noise correlations between sessions. It can carry
#' more or less information than the same units would if they were recorded
#' together.
#'
#' @section Limits:
#' There may be 2 to 200 stimuli, each in at least 3 trials (and 3 groups). A
#' measured stimulus needs at least 10 trials. Trials times units, and trials
#' times stimuli, may each be up to 10 million. `decoder = "kernel"` takes up to
#' 200,000 trials. The folds are random, so call [set.seed()] to repeat a
#' result.
#'
#' @param x A [spike_trials] or [signal_trials] object, or a numeric matrix or
#'   data frame with trials in rows and units in columns.
#' @param stimulus For a recording, the names of one or more labels. Otherwise a
#'   vector with the stimulus of each row, or a data frame of several. Mark a
#'   measured stimulus with [continuous()] or [circular()].
#' @param condition What to take as known, given as for `stimulus`, or `NULL`.
#'   It may be [continuous()].
#' @param time For a matrix, numbers that put its rows in order of time.
#' @param window For a recording, two numbers: the start and end of the window
#'   in which to count spikes, in seconds from the onset.
#' @param folds Whole number, from 2 to 1,000: the parts into which the trials
#'   are split. There are fewer if there are fewer trials or groups.
#' @param groups Trials that must stay in one fold, such as blocks: the name of
#'   a label, or a vector, as for `stimulus`.
#' @param level Number between 0 and 1: the level of the interval.
#' @param base Number: the base of the logarithm, 2 for bits or `exp(1)` for
#'   nats.
#' @param na.rm Flag: leave out trials with missing values?
#' @param train,test Logical expressions: the trials to train on, and to test
#'   on. By default, all trials are used for both.
#' @param independent Flag: are the trials known to be independent, so that
#'   drift need not be allowed for?
#' @param decoder String: `"linear"`, `"kernel"`, or `"auto"` to weigh the two
#'   within each training set.
#' @param threads Whole number of threads.
#' @return An object of class `mi_decode`, which is a list with these fields:
#' * `estimate` is the bound, `sd` its standard error, and `conf_int` its
#'   interval.
#' * `ceiling` is the entropy of the stimulus in the trials tested, given any
#'   condition.
#' * `accuracy` is the share of held-out trials that were guessed right, and
#'   `confusion` is a table of stimuli by guesses. A measured stimulus has
#'   `error` in their place, `chance_error` for a guess made without the
#'   responses, and its bins in `grid`.
#' * `trials` is a data frame of each trial's `stimulus`, `fold`, `decoded`
#'   stimulus and `information`, whose mean is the estimate. A measured stimulus
#'   adds `error`, and a second dimension adds `stimulus2` and `decoded2`.
#' * `tuning` is a data frame of each fold's settings: the mean `shrinkage`, the
#'   weight given to silencing units (`select`), the slope (`gain`), the `lapse`
#'   rate, and the weight given to the `kernel`, which is `NA` if that was not
#'   tried.
#' * `pseudo_population` says whether one was built. For a recording, `sources`
#'   is a matrix of trials by units that gives each response's row of
#'   `x$trials`.
#' * `left_out` names the units that had too few trials.
#' * `drift` is `"runs"` or `"stretches"` if each of those was kept in one fold.
#'   If they were too few for that, it is `"steady"`, or `"doubtful"` where
#'   there was some sign of drift. Otherwise it is `"none"`.
#' * `conditions` has the text of `train` and `test`, if they were given.
#' * `n` counts the trials tested, `n_effective` is the number of independent
#'   trials that they are worth under drift, and `n_dropped` counts those left
#'   out for missing values.
#' * `n_units`, `folds`, `window`, `level`, `base` and `format_version` record
#'   the call.
#' @references Barber D and Agakov F (2003). The IM algorithm: a variational
#'   approach to information maximization. *Advances in Neural Information
#'   Processing Systems* 16.
#' @seealso [predict.mi_decode()] for the methods, [mi_decode_scan()] to decode
#'   over time, [mi_decode_curve()] to vary the number of units, and
#'   [infobound-glossary] for the terms.
#' @examples
#' set.seed(1)
#' fit <- mi_decode(it_cortex, "stimulus", c(0.1, 0.5), folds = 5)
#' fit
#' plot(fit)
#'
#' mi_decode(
#'   it_cortex, "stimulus", c(0.1, 0.5),
#'   train = position == "upper", test = position == "lower"
#' )
#'
#' heading <- runif(300, 0, 360)
#' tuning <- exp(2 * cospi(outer(heading, seq(30, 360, 30), "-") / 180))
#' counts <- matrix(rpois(length(tuning), tuning), 300)
#' mi_decode(counts, circular(heading))
#' @export
mi_decode <- function(x, stimulus, window, folds = 10, groups = NULL,
                      level = 0.95, base = 2,
                      na.rm = FALSE, # nolint: object_name_linter.
                      train = NULL, test = NULL, independent = FALSE,
                      threads = getOption("infobound.threads", 2),
                      condition = NULL, time = NULL,
                      decoder = c("auto", "linear", "kernel")) {
  check_given(x)
  decoder <- check_choice(decoder)
  level <- check_number(level, 0, 1, open = TRUE)
  base <- check_base(base)
  settings <- decoding_settings(
    folds, rlang::enquo(train), rlang::enquo(test), threads, decoder
  )
  roles <- list(
    stimulus = rlang::enquo(stimulus), condition = rlang::enquo(condition),
    groups = rlang::enquo(groups), time = rlang::enquo(time)
  )
  data <- decoding_data(x, roles, window, na.rm, independent, settings)
  plan <- data$plan
  fit <- run_core(function(control) {
    list(
      held_out = cross_decode(data$x, plan, control, probabilities = TRUE),
      decoder = cpp_fit_decoder(data$x, plan, quietly(control))
    )
  }, "Decoding", threads)

  score <- score_decoding(fit$held_out, plan, base)
  score$drift_p <- unheld_p(plan, data$x)
  tested <- which(plan$test)
  tested <- tested[order(plan$sources[tested, 1])]
  structure(c(
    score,
    list(conf_int = unname(unlist(decoder_interval(score, level)))),
    held_out_tables(fit$held_out, plan, tested, base), data$notes,
    list(
      decoder = fit$decoder, strata = data$strata, grid = plan$grid,
      root = data$root, root_offset = root_offset,
      angles = data$angles, measure = data$measure, units = data$units,
      sources = if (!is.null(data$window)) {
        plan$sources[tested, , drop = FALSE]
      },
      window = data$window, level = level, base = base,
      format_version = current_format
    )
  ), class = "mi_decode")
}

#' @export
upgrade_format.mi_decode <- function(x) { # nolint: object_name_linter.
  if (stored_format(x) == 1) {
    x[c("root_offset", "left_out", "drift")] <- list(0, character(), "none")
  }
  own <- x$decoder
  readout <- c(own[c("centre", "weights", "offset")], kind = 0L)
  x$decoder <- list(
    shared = c(list(readouts = list(readout)), own[c("gain", "lapse")]),
    on_separate = 0, prior = own$prior
  )
  x[c("n_effective", "format_version")] <- list(NA_real_, current_format)
  x
}

#' The plan and features of a matrix, or of one window of a recording
#'
#' @inheritParams mi_decode
#' @inheritParams decoding_design
#' @inheritParams trial_roles
#' @return A list: `plan`, its `notes`, the features `x`, the `window`, the
#'   `units`' names, any `strata` from `known_strata()`, and flags for counts
#'   whose square `root` was taken and for `angles`.
#' @noRd
decoding_data <- function(x, roles, window, na_rm, independent, settings) {
  call <- settings$call
  if (is_recording(x)) {
    design <- decoding_design(x, roles, na_rm, independent, call)
    edges <- spike_window(design$x, window, call)
    plan <- plan_decoding(design, edges, settings)
    kind <- response_kind(design$x)
    return(list(
      plan = plan, notes = plan_notes(plan, design, edges, call),
      x = plan_features_in(design$x, plan, edges)[[1]], window = window,
      units = colnames(plan$sources), root = kind$counts, angles = kind$angles,
      measure = kind$name, strata = known_strata(design, plan)
    ))
  }
  if (!missing(window) && !is.null(window)) {
    abort_infobound(
      "{.arg window} is only for a recording, not a matrix.",
      call = call
    )
  }
  x <- response_matrix(x, "x", call)
  design <- decoding_design(x, roles, na_rm, independent, call)
  rows <- design$rows[[1]]
  plan <- plan_features(design, x[rows, , drop = FALSE], rows, settings)
  x <- x[plan$sources, , drop = FALSE]
  root <- all(x >= 0 & x == round(x))
  if (root) plan$root_offset <- root_offset
  list(
    plan = plan, notes = plan_notes(plan, design, NULL, call),
    x = if (root) sqrt(x + root_offset) else x, units = colnames(x),
    root = root, angles = FALSE, strata = known_strata(design, plan)
  )
}

#' The fields of a fit that describe its trials and folds
#'
#' @param held_out List from `cross_decode()`.
#' @param tested Integer vector: the plan's test trials, in the user's order.
#' @inheritParams score_decoding
#' @noRd
held_out_tables <- function(held_out, plan, tested, base) {
  place <- cumsum(plan$test)[tested]
  fold <- plan$fold[tested]
  information <- from_nats(held_out$information[tested], base)
  probabilities <- held_out$probabilities[place, , drop = FALSE]
  tuning <- as.data.frame(held_out$tuning)
  tuning <- data.frame(
    fold = seq_len(nrow(tuning)), tuning[names(tuning) != "inner"]
  )
  if (!is.null(plan$grid)) {
    return(list(
      chance_error = stats::median(held_out$blind_error),
      trials = data.frame(
        dimension_columns(plan$values[tested, , drop = FALSE], "stimulus"),
        fold,
        dimension_columns(held_out$located[place, , drop = FALSE], "decoded"),
        error = held_out$error[tested], information
      ),
      probabilities = probabilities, tuning = tuning
    ))
  }
  stimulus <- plan$y[tested]
  colnames(probabilities) <- levels(stimulus)
  decoded <- factor(levels(stimulus)[held_out$guess[tested]], levels(stimulus))
  list(
    confusion = table(stimulus, decoded),
    trials = data.frame(stimulus, fold, decoded, information),
    probabilities = probabilities, tuning = tuning
  )
}
