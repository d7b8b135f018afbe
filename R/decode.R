#' A lower bound on the information in a population
#'
#' For any decoder q, the information that responses r carry about a stimulus s
#' is at least H(s) + E log q(s | r) (Barber and Agakov, 2003). `mi_decode()`
#' estimates that bound from trials that the decoder has never seen.
#'
#' @section The decoder:
#' The linear decoder is a discriminant on the square roots of counts (plus 3/8)
#' or on other responses as they are; a phase enters as its cosine and sine. Its
#' noise covariance is shrunk towards the diagonal, untuned units may be
#' silenced, and its probabilities are calibrated by a gain and a lapse rate. A
#' second cross-validation, inside each training set, weighs the settings and
#' calibrates their average. Noise correlations are fitted only between units
#' that were recorded together.
#'
#' The kernel decoder reads codes that leave the mean responses alone, such as a
#' correlation that changes with the stimulus. It is the same discriminant on
#' two further sets of features: the products of pairs of responses (a quadratic
#' kernel), and a trial's nearness to each of 48 training trials (a Gaussian
#' kernel). It may add the linear decoder's evidence to its own.
#'
#' With `decoder = "auto"`, each training set weighs the two, and the kernel
#' must earn its place. It is tried from 24 trials up to about 200,000, or fewer
#' for a measured stimulus. Products are made of all pairs for up to 64 units,
#' or fewer beyond 2,000 trials, and otherwise of 16 principal components, which
#' can miss a code in one pair. `"kernel"` takes all pairs up to 20 million
#' products over all trials, such as 250 units in 500 trials. `"linear"` is the
#' fastest.
#'
#' The bound is loose if trials are few, or if neither decoder suits the code.
#' With no information it is near zero, and usually a little below.
#'
#' @section A measured stimulus:
#' Mark a position with [continuous()], in one or two dimensions, and a heading
#' with [circular()]. To decode along a session, make each short bin of time a
#' trial. Plain numbers are labels.
#'
#' The stimulus is cut into up to 128 cells, or 400 in two dimensions, and the
#' bound is on the information about the cell. Each unit's tuning is smoothed
#' over the cells, at a width of its own. For counts, a Poisson decoder is
#' weighed beside the discriminant. The decoded value is the one that is nearest
#' on average to where the stimulus may be. `error` is its median distance from
#' the truth, in the stimulus's own unit and the short way round a circle.
#'
#' If the stimulus varies slowly, folds are stretches of time, so that a trial's
#' neighbours cannot give it away, and a stop stays in one of them. The stimulus
#' must then visit each side of its range three times, or it is treated like
#' stimuli with too few runs (see Drift). Units recorded apart are joined only
#' at values that they share.
#'
#' @section The interval:
#' It is a t interval over the held-out trials, or over `groups`. Its lower end
#' allows for one more trial with the decoder's costliest mistake, because rare
#' mistakes are often absent from a small sample. The interval concerns the
#' bound: the information itself may lie above it.
#'
#' @section Drift:
#' If stimuli come in runs, slow drift in the responses could pass for
#' information. So each run is kept in one fold, with its neighbours in time,
#' and there are no more folds than the fewest runs of a stimulus.
#'
#' With only one or two runs of a stimulus, no fold can tell tuning from drift.
#' Responses that clearly drift within their runs are then refused. Others are
#' decoded as usual, but the interval starts at 0 if drift could explain the
#' differences between the stimuli. [infobound-experiment] says how the order of
#' the trials is found. `groups` and `independent = TRUE` each replace all this.
#'
#' @section A condition:
#' With a `condition`, the bound is on the information that remains when the
#' condition is known. The decoder averages two accounts, by how well they do
#' within the training trials: that the condition only shifts the responses, and
#' that each of its levels has a code of its own. A measured condition is cut
#' into cells of about 12 trials, and two are cut along the blend of them that
#' best predicts the stimulus.
#'
#' @section Training in one condition to test in another:
#' `train` and `test` are conditions on the trials' labels, as in [subset()];
#' for a matrix, logical vectors. If only one is given, the other is the rest.
#' They may overlap: no trial is tested by a decoder that was trained on it. The
#' decoder is calibrated on the training trials alone, so a code that does not
#' transfer can give a bound well below zero.
#'
#' @section Units recorded apart:
#' These are joined into a pseudo-population, and `print()` says so. Each
#' pseudo-trial takes one trial of the same stimulus from every unit, so the
#' unit with fewest trials sets their number. A unit with under half the trials
#' of those that hold most of the data is therefore left out, and named. No
#' trial is used twice, and a real trial is in one fold for all the units of its
#' `session`. A pseudo-population has no noise correlations between sessions,
#' and can carry more or less information than the same units would together.
#'
#' @section Limits:
#' From 2 to 200 stimuli, each in at least 3 trials (and groups), or a measured
#' stimulus in at least 10 trials. Trials times units, and trials times stimuli,
#' may each be up to 10 million. `decoder = "kernel"` takes up to 200,000
#' trials. Folds are random, and follow [set.seed()].
#'
#' @param x A [spike_trials] or [signal_trials] object, or a numeric matrix or
#'   data frame with trials in rows and units in columns.
#' @param stimulus For a recording, the names of one or more labels. Otherwise a
#'   vector with the stimulus of each row, or a data frame of several. Either
#'   may instead be [continuous()] or [circular()].
#' @param condition What to take as known, given as for `stimulus`, or `NULL`.
#'   It may be [continuous()].
#' @param time For a matrix, numbers that put its rows in order of time.
#' @param window For a recording, two numbers: the start and end of the window
#'   in which to count spikes, in seconds from the onset.
#' @param folds The number of folds, from 2 to 1,000. There are fewer if there
#'   are fewer trials or groups.
#' @param groups Trials that must stay in one fold, such as blocks: the name of
#'   a label, or a vector, as for `stimulus`.
#' @param level The level of the interval.
#' @param base The base of the logarithm: 2 for bits, `exp(1)` for nats.
#' @param na.rm Leave out trials with missing values?
#' @param train,test The trials to train on, and to test on; by default, all.
#' @param independent Flag: are the trials known to be independent, so that
#'   drift need not be allowed for?
#' @param decoder `"linear"`, `"kernel"`, or `"auto"` to weigh them within each
#'   training set.
#' @param threads Whole number of threads.
#' @return An object of class `mi_decode`, a list with:
#' * `estimate`, its standard error `sd`, and `conf_int`.
#' * `ceiling`: H(s) for the trials used, which no estimate can pass.
#' * `accuracy`, and `confusion`, a table of stimuli by held-out guesses.
#'   A measured stimulus has `error` in their place, `chance_error` for a guess
#'   made without the responses, and its cells in `grid`.
#' * `trials`: a data frame of each trial's `stimulus`, `fold`, `decoded`
#'   stimulus and `information`, whose mean is the estimate. A measured stimulus
#'   adds `error`, and a second dimension `stimulus2` and `decoded2`.
#' * `tuning`: a data frame of each fold's mean `shrinkage`, the weight given to
#'   silencing (`select`), its `gain` and `lapse`, and the weight given to the
#'   `kernel`, which is `NA` if that was not tried.
#' * `pseudo_population`: whether one was built. For a recording, `sources` is a
#'   matrix of trials by units that gives each count's row of `x$trials`.
#' * `left_out`: the names of units that had too few trials.
#' * `drift`: `"runs"` or `"stretches"` if those were kept in one fold; if they
#'   were too few, `"steady"`, or `"doubtful"` for some sign of drift; otherwise
#'   `"none"`.
#' * `conditions`: the text of `train` and `test`, if given.
#' * `n` (trials tested), `n_effective` (what drift leaves them worth),
#'   `n_dropped` (for missing values), `n_units`, `folds`,
#'   `window`, `level`, `base` and `format_version`.
#' @references Barber D and Agakov F (2003). The IM algorithm: a variational
#'   approach to information maximization. *Advances in Neural Information
#'   Processing Systems* 16.
#' @seealso [predict.mi_decode()] for the methods; [mi_decode_scan()] and
#'   [mi_decode_curve()].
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
