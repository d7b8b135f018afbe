# A plain number may be labels, like the numbers of images, or a measure, like a
# position.

most_plain_labels <- 10

#' Has a number so few values, and such repeats, that it can only be labels?
#'
#' @param values Numeric vector.
#' @noRd
is_labelling <- function(values) {
  values <- values[!is.na(values)]
  distinct <- length(unique(values))
  distinct <= 1 || distinct <= min(most_plain_labels, length(values) - 1)
}

#' Which of a role's plain numbers are measured?
#'
#' @param parts Named list, whose plain numbers have no rounding errors.
#' @param role String: `"stimulus"` or `"condition"`.
#' @inheritParams new_design
#' @return A logical vector, named by the plain numbers.
#' @noRd
read_numbers <- function(parts, role, units, call) {
  rows <- units$rows[[which.max(lengths(units$rows))]]
  numbers <- parts[vapply(parts, is_plain_number, NA)]
  measured <- !vapply(numbers, \(values) is_labelling(values[rows]), NA)
  sizes <- lapply(numbers[measured], function(values) {
    tabulate(row_codes(list(values[rows][!is.na(values[rows])])))
  })
  unsure <- names(sizes)[vapply(sizes, max, 0L) > 1]
  # The parts of a stimulus must be all labels or all measures.
  sets <- if (role == "stimulus") list(unsure) else as.list(unsure)
  for (set in Filter(length, sets)) {
    others <- setdiff(names(parts), set)
    log_odds <- if (role == "stimulus" && length(others) > 0) {
      marked <- vapply(parts[others], is_measured, NA)
      if (any(marked, measured[others], na.rm = TRUE)) Inf else 0
    } else if (length(set) > 2) {
      -Inf
    } else {
      log_odds_of_measure(numbers[set], units$sample(), call)
    }
    # Without strong evidence, a value that comes only once speaks for a
    # measure.
    measured[set] <- if (abs(log_odds) > log(10)) {
      log_odds > 0
    } else {
      min(unlist(sizes[set])) == 1
    }
  }
  measured
}

#' Is this a vector of numbers that says nothing of its kind?
#'
#' @param part Any object.
#' @noRd
is_plain_number <- function(part) {
  is.numeric(part) && all(oldClass(part) == "AsIs") && NCOL(part) == 1
}

#' Was this marked by `continuous()` or `circular()`?
#'
#' @inheritParams is_plain_number
#' @noRd
is_measured <- function(part) {
  inherits(part, "measured")
}

#' The log odds that some numbers are a measure, rather than labels
#'
#' Under either reading a response may ignore them, so one that does so favours
#' neither. The fits take a sample of the repeated values, to stay quick.
#'
#' @param numbers List of one or two numeric vectors over the rows.
#' @param sample List of lists, each with some `rows` and a response's `values`.
#' @param call Environment of the user's call.
#' @noRd
log_odds_of_measure <- function(numbers, sample, call) {
  names(numbers) <- c("stimulus", "stimulus2")[seq_along(numbers)]
  sum(vapply(sample, function(own) {
    columns <- c(lapply(numbers, `[`, own$rows), list(response = own$values))
    known <- !Reduce(`|`, lapply(columns, is.na))
    if (!any(known)) {
      return(0)
    }
    columns <- lapply(columns, `[`, known)
    code <- row_codes(columns[names(numbers)])
    repeated <- which(tabulate(code) > 1)
    kept <- code %in% repeated[spread_over(length(repeated), 128)]
    if (!any(kept)) {
      return(0)
    }
    columns <- lapply(columns, `[`, kept)
    if (length(unique(columns$response)) > 128) {
      columns$response <- measure_cells(list(columns$response), 64)
    }
    labelled <- list(response = columns$response, stimulus = factor(code[kept]))
    log_bf <- c(
      quick_log_bf(columns, 0 * lengths(numbers), call),
      quick_log_bf(labelled, NULL, call)
    )
    -diff(stats::plogis(-rev(log_bf), log.p = TRUE))
  }, 0))
}

#' The default estimator's log Bayes factor, taking trials as independent
#'
#' @inheritParams core_sample
#' @inheritParams log_odds_of_measure
#' @noRd
quick_log_bf <- function(columns, periods, call) {
  fit <- list(
    counts = columns, periods = periods, prior = prior_adaptive(),
    drift = no_drift
  )
  run_estimator(fit, 1, call = call)$log_bf
}

#' Number cells of one or two measures, with about equal trials
#'
#' @param measures List of numeric vectors.
#' @param most Number: about how many cells.
#' @param count Numeric vector: the trials in each row.
#' @noRd
measure_cells <- function(measures, most,
                          count = rep(1, length(measures[[1]]))) {
  each <- max(round(most^(1 / length(measures))), 2)
  row_codes(lapply(measures, function(values) {
    value <- row_codes(list(values))
    equal_count_bins(sum_by(count, value), each)[value]
  }))
}

#' Number the stimuli, or coarse cells of a measured one, for shuffles to
#' compare
#'
#' @inheritParams design_cells
#' @noRd
shuffled_cells <- function(design) {
  design_cells(design, "stimulus", trials = 10, most = 8)
}

#' Number a role's labels and, where it is measured, cells of it
#'
#' Shuffles and strata need labels.
#'
#' @param design A design.
#' @param role String: `"stimulus"` or `"condition"`.
#' @param trials Number: about how many of a unit's trials a cell should hold.
#' @param most Number: the most cells.
#' @return An integer vector over all rows, all 1 if the role was not given.
#' @noRd
design_cells <- function(design, role, trials, most = max_stimuli) {
  own <- if (role == "stimulus") "^stimulus" else "^(condition|covariate)"
  columns <- design$columns[grepl(own, names(design$columns))]
  columns <- lapply(columns, `[`, !design$missing)
  labelled <- vapply(columns, is.factor, NA)
  codes <- c(list(integer(sum(!design$missing))), columns[labelled])
  if (!all(labelled)) {
    room <- max(lengths(design$rows)) / trials / max(row_codes(codes))
    measures <- columns[!labelled]
    codes$cell <- if (role == "condition" && length(measures) > 1) {
      stimulus <- shuffled_cells(design)[!design$missing]
      level <- row_codes(codes)
      unsplit(lapply(split(seq_along(level), level), function(own) {
        propensity_cells(
          lapply(measures, `[`, own), design$periods[names(measures)],
          stimulus[own], min(room, most)
        )
      }), level)
    } else {
      measure_cells(measures, min(room, most))
    }
  }
  replace(rep(1L, length(design$missing)), !design$missing, row_codes(codes))
}

#' Cells of several measures, within which they say little about the stimulus
#'
#' A grid has too few steps along each measure to hold a confound still. So the
#' steps are spent on what predicts the stimulus: the first two discriminants of
#' a quadratic in the measures, in proportion to their strengths.
#'
#' @param periods Numeric vector by measure, 0 if it is no angle.
#' @param stimulus Integer vector.
#' @inheritParams measure_cells
#' @noRd
propensity_cells <- function(measures, periods, stimulus, most) {
  n <- length(stimulus)
  z <- do.call(cbind, c(1, Map(function(values, period) {
    if (period == 0) {
      return(stats::qnorm(rank(values) / (n + 1)))
    }
    cbind(cospi(2 * values / period), sinpi(2 * values / period))
  }, measures, periods)))
  pairs <- which(upper.tri(diag(ncol(z)), diag = TRUE), arr.ind = TRUE)
  fit <- qr(z[, pairs[, 1], drop = FALSE] * z[, pairs[, 2], drop = FALSE])
  if (fit$rank == 1) {
    return(rep(1L, n))
  }
  basis <- qr.Q(fit)[, 2:fit$rank, drop = FALSE]
  axes <- svd(rowsum(basis, stimulus) / sqrt(c(rowsum(rep(1, n), stimulus))))
  strength <- c(axes$d, 0)[1:2] + 1e-9
  first <- min(sqrt(most * strength[1] / strength[2]), most)
  steps <- pmax(round(c(first, most / first)), 1)
  row_codes(lapply(c(1, if (steps[2] > 1) 2), function(k) {
    score <- round(c(basis %*% axes$v[, min(k, ncol(axes$v))]), 9)
    # The sign of an axis is arbitrary, and must not move the cuts.
    measure_cells(list(score * sign(sum(score^3))), steps[k])
  }))
}

#' Say how plain numbers were read
#'
#' @param readings Named logical vector: was each taken as measured?
#' @noRd
reading_notes <- function(readings) {
  c(
    sprintf(
      "%s was read as continuous; for labels, use factor().",
      names(readings)[readings]
    ),
    sprintf(
      "%s was read as labels; for a measured quantity, use continuous().",
      names(readings)[readings == FALSE]
    )
  )
}
