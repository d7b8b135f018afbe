#' A population's information against its number of units
#'
#' How does the information grow as units are added? `mi_decode_curve()` runs
#' [mi_decode()] on random sets of units of each size, and averages their lower
#' bounds. A curve that still rises at the largest size suggests that more units
#' would tell more. A curve also flattens as it nears the entropy of the
#' stimulus, or when the trials are too few to train a larger decoder, so a flat
#' end does not by itself show that the units are redundant.
#'
#' All the sets have the same folds and trials. After the same [set.seed()], the
#' whole population gives exactly the estimate of [mi_decode()]. The sizes are
#' shared among the workers of your `future::plan()`, as in [bbmi_scan()].
#'
#' @param x A [spike_trials] or [signal_trials] object, or a numeric matrix or
#'   data frame with trials in rows and units in columns; for the methods, a
#'   result.
#' @param sizes Whole numbers of units. `NULL` means 1, 2, 4, 8 and so on, and
#'   then all the units.
#' @param repeats Whole number, up to 10,000: how many sets of each size to
#'   draw. If no more sets than that are possible, each is used once.
#' @param object A result of `mi_decode_curve()`.
#' @param ... For `plot()`, graphical arguments.
#' @inheritParams mi_decode
#' @return A data frame of class `mi_decode_curve`, with a row for each `size`:
#' * `estimate`, and `accuracy` or `error`, are means over the sets, whose
#'   number is `repeats`.
#' * `sd` is the standard error of the estimate, which comes from the trials and
#'   from the choice of sets. The interval runs from `conf_low` to `conf_high`.
#' * `spread` is the standard deviation of the bound between the sets.
#' * `n` counts the trials tested.
#'
#' `summary()` gives each estimate as a `share` of that for the largest size,
#' and `per_unit`, the rise for each unit added since the size before. `tidy()`
#' gives a plain data frame, and `glance()` gives one row.
#' @examples
#' set.seed(1)
#' curve <- mi_decode_curve(it_cortex, window = c(0.1, 0.5), sizes = 1:4)
#' curve
#' plot(curve)
#' @export
mi_decode_curve <- function(x, stimulus = "stimulus", window, sizes = NULL,
                            repeats = 20, folds = 10, groups = NULL,
                            train = NULL, test = NULL, independent = FALSE,
                            base = 2,
                            na.rm = FALSE, # nolint: object_name_linter.
                            threads = getOption("infobound.threads", 2),
                            condition = NULL, time = NULL, level = 0.95,
                            decoder = c("auto", "linear", "kernel")) {
  check_given(x)
  decoder <- check_choice(decoder)
  repeats <- check_count(repeats, max = 1e4)
  base <- check_base(base)
  level <- check_number(level, 0, 1, open = TRUE)
  settings <- decoding_settings(
    folds, rlang::enquo(train), rlang::enquo(test), threads, decoder
  )
  roles <- list(
    stimulus = rlang::enquo(stimulus), condition = rlang::enquo(condition),
    groups = rlang::enquo(groups), time = rlang::enquo(time)
  )
  data <- decoding_data(x, roles, window, na.rm, independent, settings)
  units <- data$notes$n_units
  sizes <- check_sizes(sizes, units)
  sets <- lapply(sizes, function(size) {
    if (choose(units, size) <= repeats) {
      return(utils::combn(units, size, simplify = FALSE))
    }
    replicate(repeats, sort(sample.int(units, size)), simplify = FALSE)
  })
  rows <- run_jobs(
    sets, decode_sets,
    features = data$x, plan = data$plan[names(data$plan) != "sources"],
    base = base, level = level, label = "Decoding", threads = threads
  )
  about <- c(data$notes, list(window = data$window, base = base, level = level))
  new_table(do.call(rbind, rows), "mi_decode_curve", about, "size")
}

#' Check the sizes of a curve, and return them in order
#'
#' @param sizes Any object.
#' @param units Whole number of units to choose from.
#' @param call Environment of the user's call.
#' @noRd
check_sizes <- function(sizes, units, call = caller_env()) {
  sizes <- sizes %||% c(2^seq(0, log2(units)), units)
  if (!is_numbers_within(sizes, 1, units) || any(sizes != round(sizes))) {
    wanted <- paste("whole numbers from 1 to the", count_of(units, "unit"))
    abort_argument(sizes, paste(wanted, "in use"), "sizes", call)
  }
  sort(unique(as.integer(sizes)))
}

#' Decode from sets of units of one size, and give a row of the curve
#'
#' @param sets List of integer vectors: positions of units.
#' @inheritParams cross_decode
#' @inheritParams score_decoding
#' @inheritParams decoder_interval
#' @noRd
decode_sets <- function(sets, features, plan, base, level, control) {
  n <- length(sets)
  units <- length(plan$units %||% plan$session)
  by_trial <- 0
  estimates <- success <- numeric(n)
  for (k in seq_len(n)) {
    # A unit may have several features, which come in turn.
    used <- rep_len(seq_len(units), ncol(features)) %in% sets[[k]]
    own <- replace(plan, "session", list(plan$session[used]))
    decoded <- cross_decode(
      features[, used, drop = FALSE], own, quietly(control)
    )
    score <- score_decoding(decoded, plan, base)
    estimates[k] <- score$estimate
    success[k] <- score[[success_name(plan)]]
    by_trial <- by_trial + from_nats(decoded$information, base) / n
    control$report(k / n)
  }
  size <- length(sets[[1]])
  complete <- n == choose(units, size)
  spread <- if (n > 1) stats::sd(estimates) else if (complete) 0 else NA_real_
  choice <- if (complete || n == 1) 0 else spread^2 / n
  error <- held_out_mean(by_trial, plan$group)
  sd <- sqrt(error$sd^2 + choice)
  score[c("estimate", "sd", "df")] <- list(mean(estimates), sd, error$df)
  data.frame(
    size, score[c("estimate", "sd")], decoder_interval(score, level), spread,
    stats::setNames(list(mean(success)), success_name(plan)),
    repeats = n, n = score$n
  )
}

#' @export
declare_table.mi_decode_curve <- function(table, about) { # nolint
  list(
    lines = c(
      paste0(
        "Lower bound on the information against the number of units, in ",
        unit_name(about$base)
      ),
      paste0(
        "Sets from ", count_of(about$n_units, "unit"),
        if (!is.null(about$window)) {
          paste(", in", format_interval(about$window[1], about$window[2]))
        },
        "; ", about$folds, " folds"
      ),
      describe_decoding(about)
    ),
    hidden = "n",
    glance = c(list(sizes = nrow(table)), about[c(
      "n_units", "folds", "pseudo_population", "base", "n_effective"
    )]),
    rule = function(...) list(passes = FALSE, words = ""),
    plot = list(
      amount = "Mean bound", frame = list(x_axis = whole_axis(table$size)),
      axis = list(time = table$size, label = "Number of units")
    )
  )
}

#' @rdname mi_decode_curve
#' @export
summary.mi_decode_curve <- function(object, ...) {
  check_dots_empty(...)
  rows <- open_table(object)$rows[order(object$size), ]
  rows <- rows[names(rows) %in% c("size", "estimate", "sd", "n")]
  rows$share <- rows$estimate / rows$estimate[nrow(rows)]
  rows$per_unit <- diff(c(0, rows$estimate)) / diff(c(0, rows$size))
  rows
}

#' @rdname mi_decode_curve
#' @export
plot.mi_decode_curve <- function(x, ...) {
  drawing <- table_courses(open_table(x), 0.05)
  local_panels()
  plot_courses(drawing$courses, drawing$key, drawing$frame, ...)
  graphics::points(x$size, x$estimate, pch = 19, col = plot_colours())
  invisible(x)
}
