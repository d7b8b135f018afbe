#' Methods for a decoded population
#'
#' Decode new trials with a fit from [mi_decode()], or print, tabulate and plot
#' it.
#'
#' @param x,object A fit from [mi_decode()].
#' @param newdata Responses of the same units: a matrix or data frame of trials
#'   by units, or a [spike_trials] object whose units share their trials. They
#'   are decoded by a decoder made from all the fit's trials. By default, the
#'   fit's own held-out results are returned.
#' @param type String: `"probability"` for the probability of each stimulus, or
#'   `"stimulus"` for the decoded one, which is the default if it is measured.
#' @param condition For a fit that had one, the condition of each new trial: a
#'   vector, or a data frame of several. A recording's own labels are used by
#'   default. A measured condition takes the bin of the fit's nearest trial.
#' @param parm Not used.
#' @param level Number between 0 and 1: the level of the interval.
#' @param ... For `plot()`, graphical arguments such as `main`.
#' @return
#' * `predict()` returns a matrix of probabilities, of trials by stimuli, or a
#'   factor of decoded stimuli. Both are `NA` for a trial with a missing
#'   response.
#' * `tidy()` returns a data frame with a row for each `stimulus`: its number of
#'   trials `n`, their `accuracy` and their mean `information`. `summary()`
#'   returns a list that prints the fit with that table.
#' * `glance()` returns one row for the fit, and `confint()` returns the bound's
#'   interval as a matrix of one row.
#' * `plot()` draws how often each stimulus was taken for each other one, and
#'   each stimulus's information. It and `print()` return `x`.
#'
#' For a measured stimulus, `predict()` returns the decoded values, as a vector
#' or, for two dimensions, a matrix. Its probabilities have a column for each
#' bin, whose centre is a row of `x$grid$centres`. `tidy()` cuts the stimulus
#' into about 10 ranges, and gives each one's mean `stimulus`, `n`, median
#' `error` and mean `information`. `plot()` draws the decoded values against the
#' true ones and, for one dimension, the errors.
#' @examples
#' set.seed(1)
#' stimulus <- rep(c("left", "right"), 40)
#' counts <- matrix(rpois(80 * 5, ifelse(stimulus == "left", 3, 6)), 80)
#' fit <- mi_decode(counts, stimulus, folds = 5)
#' tidy(fit)
#' glance(fit)
#' predict(fit, rbind(c(2, 3, 1, 4, 3), c(7, 5, 8, 6, 6)))
#' @export
predict.mi_decode <- function(object, newdata = NULL,
                              type = c("probability", "stimulus"),
                              condition = NULL, ...) {
  check_dots_empty(...)
  object <- migrate(object)
  grid <- object[["grid"]]
  if (missing(type) && !is.null(grid)) type <- "stimulus"
  type <- check_choice(type)
  probabilities <- object$probabilities
  stimuli <- colnames(probabilities)
  if (!is.null(condition) && (is.null(newdata) || is.null(object$strata))) {
    abort_infobound(
      "{.arg condition} is only for {.arg newdata}, and a fit that had one."
    )
  }
  if (!is.null(newdata)) {
    x <- new_responses(object, newdata, environment())
    stratum <- new_strata(object, newdata, condition, nrow(x), environment())
    probabilities <- decoder_probabilities(object$decoder, x, stratum)
    colnames(probabilities) <- stimuli
  }
  if (type == "probability") {
    return(probabilities)
  }
  if (is.null(grid)) {
    return(factor(stimuli[max.col(probabilities, "first")], stimuli))
  }
  decoded_values(object, if (!is.null(newdata)) probabilities)
}

#' The decoded values of a measured stimulus
#'
#' @param probabilities Numeric matrix of trials by cells, perhaps with `NA`; or
#'   `NULL` for the fit's own trials.
#' @inheritParams new_responses
#' @noRd
decoded_values <- function(object, probabilities, call = caller_env()) {
  grid <- object$grid
  if (is.null(probabilities)) {
    values <- as.matrix(object$trials[grep("^decoded", names(object$trials))])
  } else {
    known <- !is.na(probabilities[, 1])
    values <- matrix(NA_real_, length(known), length(grid$periods))
    values[known, ] <- run_core(function(control) {
      cpp_locate(grid, probabilities[known, , drop = FALSE], control)
    }, "Decoding", call = call)
  }
  if (ncol(values) == 1) c(values) else `colnames<-`(values, grid$names)
}

#' New responses, as the decoder takes them
#'
#' @param call Environment of the user's call.
#' @inheritParams predict.mi_decode
#' @noRd
new_responses <- function(object, newdata, call) {
  if (is_recording(newdata)) {
    newdata <- new_counts(object, newdata, call)
  }
  x <- response_matrix(newdata, "newdata", call)
  named <- min(length(object$units), length(colnames(x))) > 0 &&
    !identical(object$units, colnames(x))
  order <- if (named) match(object$units, colnames(x)) else seq_len(ncol(x))
  if (anyNA(order) || length(unique(order)) != object$n_units) {
    abort_infobound(
      "{.arg newdata} must have a column for each of the fit's
       {object$n_units} unit{?s}, with the same names if it has names.",
      call = call
    )
  }
  x <- x[, order, drop = FALSE]
  if (object$root && any(x < 0, na.rm = TRUE)) {
    abort_infobound(
      "The fit was made from counts, but {.arg newdata} has negative values.",
      call = call
    )
  }
  kind <- list(counts = object$root, angles = isTRUE(object$angles))
  response_features(x, kind, object$root_offset)
}

#' A recording's counts, for the fit's units and window
#'
#' @inheritParams new_responses
#' @noRd
new_counts <- function(object, newdata, call) {
  newdata <- check_recording(newdata, call = call)
  if (is.null(object$window) || "unit" %in% names(newdata$trials)) {
    abort_infobound(
      "{.arg newdata} can be a recording only if its units share their trials,
       and the fit came from a recording. Pass a matrix of counts.",
      call = call
    )
  }
  kind <- response_kind(newdata)
  if (kind$name != (object[["measure"]] %||% "count")) {
    abort_infobound(
      "{.arg newdata} is not the kind of recording that the fit came from.",
      call = call
    )
  }
  edges <- spike_window(newdata, object$window, call)
  units <- resolve_units(newdata, object$units, "object", call)
  newdata <- decide_silence(newdata, object[["stimulus"]], call)
  do.call(cbind, lapply(units, function(index) {
    unit_responses(newdata, index, seq_len(newdata$n_trials), edges)
  }))
}

#' What a fit keeps of its condition, to place new trials in its strata
#'
#' @param design A design.
#' @param plan List from `plan_decoding()`.
#' @return `NULL`, or a list: by trial, the `stratum`, any `label` and a list of
#'   any `measures`; their `periods`; and the names of the `parts` that are
#'   labels and measures.
#' @noRd
known_strata <- function(design, plan) {
  own <- grepl("^(condition|covariate)", names(design$columns))
  if (!any(own)) {
    return(NULL)
  }
  columns <- lapply(design$columns[own], `[`, plan$sources[, 1])
  measured <- names(columns) != "condition"
  list(
    stratum = plan$stratum, label = columns[["condition"]],
    measures = stats::setNames(columns, design$shown[own])[measured],
    periods = design$periods[names(columns)[measured]],
    parts = design$condition_parts
  )
}

#' The fit's stratum for each new trial, or `NA` if its condition is missing
#'
#' @param n Whole number of new trials.
#' @inheritParams new_responses
#' @noRd
new_strata <- function(object, newdata, condition, n, call) {
  known <- object[["strata"]]
  if (is.null(known)) {
    return(rep(1L, n))
  }
  new <- read_condition(known, newdata, condition, n, call)
  label <- as.character(known$label %||% rep("", length(known$stratum)))
  wanted <- if (is.null(known$label)) rep("", n) else new$labels[[1]]
  unseen <- setdiff(as.character(wanted), c(label, NA))
  if (length(unseen) > 0) {
    abort_infobound(
      "The fit has no trial of the condition {.val {unseen[1]}}.",
      call = call
    )
  }
  if (length(known$measures) == 0) {
    return(known$stratum[match(wanted, label)])
  }
  spreads <- vapply(known$measures, stats::sd, 0)
  vapply(seq_len(n), function(i) {
    squares <- Reduce(`+`, Map(function(values, own, period, spread) {
      step <- values - own[i]
      if (period > 0) 2 - 2 * cospi(2 * step / period) else (step / spread)^2
    }, known$measures, new$measures, known$periods, pmax(spreads, 1e-100)))
    alike <- which(label == wanted[i])
    known$stratum[alike[which.min(squares[alike])][1]]
  }, 0L)
}

#' Read the new trials' condition as the fit read its own
#'
#' @param known List from `known_strata()`.
#' @inheritParams new_strata
#' @return List from `read_parts()`.
#' @noRd
read_condition <- function(known, newdata, condition, n, call) {
  parts <- known$parts
  if (is.null(condition) && is_recording(newdata)) {
    condition <- newdata$trials[intersect(parts, names(newdata$trials))]
  }
  columns <- split_each(
    if (is.data.frame(condition)) as.list(condition) else list(x = condition)
  )
  if (all(parts %in% names(columns))) columns <- columns[parts]
  measured <- parts %in% names(known$measures)
  fits <- length(columns) == length(parts) && all(lengths(columns) == n) &&
    all(vapply(columns, is.atomic, NA)) &&
    all(vapply(columns[measured], is.numeric, NA))
  if (!fits) {
    abort_infobound(
      "The fit was given a condition, so {.arg condition} must give
       {.field {parts}} for each of the {n} new trial{?s}.",
      call = call
    )
  }
  read_parts(stats::setNames(columns, parts), parts[measured], call)
}
