#' The probability of each stimulus, given a response
#'
#' Given a response, how likely is it that each stimulus was shown? `predict()`
#' gives those probabilities, averaged over all the models that the fit weighed.
#' Under the default prior, that includes the chance that the response tells
#' nothing, so weak evidence gives probabilities near each stimulus's share of
#' the trials.
#'
#' The default prior knows only the order of the responses, and of any measured
#' conditions. So a value that falls between two observed ones gets the mean of
#' their probabilities, and a value beyond them all gets those of the nearest.
#' Under the Dirichlet prior, a response must be one of the values in the fit's
#' support.
#'
#' @inheritSection specific_information A measured stimulus
#' @param object A fit from [bbmi()].
#' @param newdata Vector of responses, a matrix with a column for each of
#'   several, or a data frame with the fit's responses and any conditions.
#'   `NULL` means each distinct one that was observed.
#' @param ... Must be empty.
#' @inheritParams bbmi
#' @return A matrix with a row for each response and a column for each stimulus.
#'   Rows sum to 1. It may have at most 100 million entries. For a measured
#'   stimulus, columns are named by their bins' means, which the attribute
#'   `stimulus` holds as a data frame.
#' @examples
#' fit <- bbmi(count ~ stimulus, subset(it_counts, unit == "bp1001spk_04A"))
#' round(predict(fit, c(0, 2, 10)), 2)
#' @export
predict.bbmi <- function(object, newdata = NULL, ...,
                         threads = getOption("infobound.threads", 2)) {
  check_dots_empty(...)
  fit <- refittable(object)
  asked <- rows_to_decode(fit, newdata, parent.frame(), environment())
  cells <- stimulus_cells(fit)
  rows <- length(asked$response)
  if (as.double(rows) * max(cells$of_row) > 1e8) {
    abort_infobound(
      "The result would pass 100 million entries: split {.arg newdata}."
    )
  }
  sides <- if (is.null(fit$support)) nearest_observed(fit, asked) else asked
  keys <- lapply(sides, as.numeric)
  distinct <- row_codes(keys)
  decoded <- decode_rows(
    fit, lapply(sides, `[`, match(seq_len(max(distinct)), distinct)),
    cells$of_row, threads
  )[distinct, , drop = FALSE]
  probability <- rowsum(decoded, rep_len(seq_len(rows), nrow(decoded)))
  probability <- probability / rowSums(probability)

  given <- !startsWith(names(asked), "response")
  varied <- given & (names(asked) != "condition" | nlevels(asked$condition) > 1)
  measured <- is.numeric(cells$values$stimulus)
  dimnames(probability) <- list(
    row_texts(asked[!given], asked[varied]),
    row_texts(if (measured) lapply(cells$values, signif, 4) else cells$values)
  )
  structure(probability, stimulus = if (measured) list2DF(cells$values))
}

#' Each row of some columns as text, after any that it is given
#'
#' @param columns,given Lists of vectors of one length.
#' @noRd
row_texts <- function(columns, given = list()) {
  # R writes out these numbers only when they are read.
  if (length(columns) == 1 && length(given) == 0) {
    return(as.character(columns[[1]]))
  }
  # One long paste() could not be interrupted.
  unlist(lapply(index_runs(length(columns[[1]]), 1e4), function(rows) {
    joined <- function(own) {
      do.call(paste, c(lapply(unname(own), `[`, rows), sep = ", "))
    }
    paste0(if (length(given) > 0) paste0(joined(given), ": "), joined(columns))
  }))
}

#' Decode rows that have no trials, by adding them to a fit's counts
#'
#' @param fit A `bbmi` fit.
#' @param asked List of columns, as from `rows_to_decode()`.
#' @param labels Whole numbers: the stimulus of each row of the counts.
#' @param threads Whole number of threads.
#' @param call Environment of the user's call.
#' @noRd
decode_rows <- function(fit, asked, labels, threads, call = caller_env()) {
  counts <- fit$counts
  # Each borrows its stimulus from a row of its own stratum.
  stratum <- rep_len(as.integer(asked$condition %||% 1L), length(asked[[1]]))
  rows <- c(seq_len(nrow(counts)), match(stratum, stratum_codes(counts)))
  added <- rows[-seq_len(nrow(counts))]
  longer <- lapply(counts, `[`, rows)
  longer[names(asked)] <- Map(c, counts[names(asked)], asked)
  longer$count <- c(counts$count, 0 * added)
  fit$counts <- longer
  core <- run_estimator(fit, threads, labels = labels[rows], call = call)
  decoded <- matrix(core$decoded, ncol = max(labels), byrow = TRUE)
  decoded[seq_along(added), , drop = FALSE]
}

#' The responses and conditions in `newdata`, named as in the fit's counts
#'
#' @param fit A `bbmi` fit.
#' @param newdata Any object.
#' @param env Environment for functions that the fit's formula calls.
#' @param call Environment of the user's call.
#' @noRd
rows_to_decode <- function(fit, newdata, env, call) {
  fitted <- fit$counts[!grepl("^(stimulus|count$)", names(fit$counts))]
  if (is.null(newdata)) {
    keys <- fitted[order(names(fitted) != "condition")]
    return(lapply(fitted, `[`, cpp_tally(keys, fit$counts$count)$first))
  }
  if (is.data.frame(newdata)) {
    parts <- parts_of_newdata(fit, newdata, env, call)
  } else if ("condition" %in% names(fit$variables)) {
    wanted <- "a data frame with the response and the condition"
    abort_argument(newdata, wanted, "newdata", call)
  } else {
    parts <- list(response = list(newdata = newdata))
  }
  measured <- names(fit$readings)[fit$readings]
  for (name in intersect(measured, names(parts$condition))) {
    parts$condition[[name]] <- new_measured(parts$condition[name], 0, call)
  }
  given <- read_parts(as.list(parts$condition), NULL, call)
  columns <- c(split_each(parts$response), given$labels, given$measures)
  if (length(columns) != length(fitted)) {
    abort_infobound(
      "{.arg newdata} must have the columns
       {.field {fit$columns[names(fitted)]}}.",
      call = call
    )
  }
  check_lengths(columns, rep("newdata", length(columns)), call)
  asked <- Map(function(old, new, name) {
    if (name == "condition") {
      return(as_fitted_condition(new, old, call))
    }
    as_new_response(new, old, fit$support, call)
  }, fitted, columns, names(fitted))
  if (!is.null(fit$support)) support_cells(fit$support, asked$response, call)
  angles <- intersect(names(asked), names(which(fit$periods > 0)))
  asked[angles] <- Map(`%%`, asked[angles], fit$periods[angles])
  asked
}

#' Evaluate a fit's response and condition in a data frame
#'
#' @inheritParams rows_to_decode
#' @noRd
parts_of_newdata <- function(fit, newdata, env, call) {
  terms <- fit$terms %||% lapply(fit$variables, as.name)
  responses <- fit$columns[startsWith(names(fit$columns), "response")]
  if (is.null(fit$terms) && length(responses) > 1) {
    terms$response <- as.call(lapply(c("cbind", unname(responses)), as.name))
  }
  terms$stimulus <- NULL
  for (term in terms) {
    if (!any(all.vars(term) %in% names(newdata))) {
      abort_infobound(
        "{.arg newdata} has no column for {.code {deparse1(term)}}.",
        call = call
      )
    }
  }
  evaluate_terms(terms, newdata, env, call)
}

#' Give new conditions the levels of the fitted ones
#'
#' @param x,fitted Factors.
#' @param call Environment of the user's call.
#' @noRd
as_fitted_condition <- function(x, fitted, call) {
  known <- factor(as.character(x), levels(fitted))
  if (anyNA(known)) {
    abort_infobound(
      "{.arg newdata} has the condition
       {.val {as.character(x)[is.na(known)][1]}}, which the fit has not seen.",
      call = call
    )
  }
  known
}

#' Check new responses, and give them the type of the fitted ones
#'
#' @param x Any object.
#' @param fitted Numeric vector or ordered factor.
#' @param support A support, or `NULL`.
#' @param call Environment of the user's call.
#' @noRd
as_new_response <- function(x, fitted, support, call) {
  check_lengths(list(x), "newdata", call)
  if (length(x) == 0 || anyNA(x)) {
    abort_argument(x, "responses with no missing value", "newdata", call)
  }
  if (!is.ordered(fitted)) {
    if (is.factor(x)) abort_argument(x, "numeric", "newdata", call)
    return(as_response(x, "newdata", call))
  }
  known <- levels(support$values %||% fitted)
  unknown <- setdiff(as.character(x), known)
  if (length(unknown) > 0) {
    abort_infobound(
      "{.arg newdata} has {.val {unknown[1]}}, which is not a level of the
       response.",
      call = call
    )
  }
  ordered(as.character(x), known)
}

#' The observed values next below those asked about, then those next above
#'
#' @param fit A `bbmi` fit.
#' @param asked List of columns, from `rows_to_decode()`.
#' @noRd
nearest_observed <- function(fit, asked) {
  seen_rows <- split(seq_len(nrow(fit$counts)), stratum_codes(fit$counts))
  own_rows <- split(seq_along(asked[[1]]), as.integer(asked$condition %||% 1L))
  below <- above <- asked
  for (name in setdiff(names(asked), "condition")) {
    for (stratum in names(own_rows)) {
      rows <- own_rows[[stratum]]
      seen <- sort(unique(fit$counts[[name]][seen_rows[[stratum]]]))
      value <- as.numeric(asked[[name]][rows])
      # Responses that the fit took as equal must be decoded as equal.
      slack <- if (fit$n_rounded > 0) 1e-8 * pmin(abs(value), 1e300) else 0
      lower <- findInterval(value + slack, as.numeric(seen))
      upper <- findInterval(value - slack, as.numeric(seen), left.open = TRUE)
      below[[name]][rows] <- seen[pmax(lower, 1)]
      above[[name]][rows] <- seen[pmin(upper + 1, length(seen))]
    }
  }
  Map(c, below, above)
}
