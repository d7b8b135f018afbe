#' Print and tabulate an estimate of information
#'
#' `print()` gives the result of [bbmi()] as you would report it, and says what
#' was assumed or allowed for. `summary()` adds tables of the likeliest shapes,
#' the likeliest numbers of bins, and any entropies. `tidy()` and `glance()`
#' give the numbers as data frames.
#'
#' @section What to report:
#' Report the estimate, its credible interval and the Bayes factor, which
#' `print()` puts into words. From 3 it is moderate evidence that the response
#' depends on the stimulus, from 10 strong evidence, and from 100 decisive
#' evidence. Between 1/3 and 3 there is no clear evidence, and below 1/3 the
#' evidence favours independence.
#'
#' Without evidence, the unit may still carry a little information. The top of
#' the interval is then the *upper limit* to report. If the unit carries any
#' information, the amount is below that limit with a probability of 97.5%, or
#' in general `(1 + level) / 2`.
#'
#' @param x,object A fit from [bbmi()].
#' @param ... Must be empty.
#' @return `tidy()` gives a data frame with a row for the information and for
#'   each entropy. Its columns are `term`, `estimate`, `sd`, and the credible
#'   interval from `conf_low` to `conf_high`. `glance()` gives one row, with the
#'   interval and the main fields of the fit. `summary()` gives a list that
#'   prints. `print()` returns its argument invisibly.
#' @examples
#' neuron <- subset(it_counts, unit == "bp1001spk_04A")
#' fit <- bbmi(count ~ stimulus, neuron)
#' summary(fit)
#' tidy(fit)
#' glance(fit)
#'
#' # With no clear evidence, the top of the interval is the upper limit.
#' bbmi(count ~ position, subset(it_counts, unit == "bp1001spk_01A"))
#' @name bbmi-methods
NULL

#' @rdname bbmi-methods
#' @export
print.bbmi <- function(x, ...) {
  saved <- x
  x <- migrate(x)
  named <- as.list(x$variables)
  given <- if (!is.null(named$condition)) paste(" given", named$condition)
  digits <- min(max(3, 1 - floor(log10(x$sd))), if (x$sd > 0) 6 else 3)
  amount <- function(value) format_amount(value, digits)
  print_report(
    paste0("Information in ", named$response, " about ", named$stimulus, given),
    amount_line(x, amount),
    design_line(x, amount),
    verdict(x),
    if (isTRUE(x$bound > 0 && x$conf_int[1] == x$bound)) {
      paste0(
        "The interval starts at the ", amount(x$bound), " ", unit_name(x$base),
        " that a decoder shows on trials left out."
      )
    },
    drift_note(x),
    describe_design(x$design),
    reading_notes(x$readings),
    binning_notes(x),
    if (!is.na(x$quantile_cells)) {
      paste(
        "There are many distinct values, so they were first cut into",
        format_count(x$quantile_cells), "narrow bins."
      )
    },
    if (stored_format(saved) < 3) earlier_top_note(x, amount),
    if (isTRUE(x$earlier_model)) "Fitted by an earlier version's default model."
  )
  invisible(saved)
}

#' The estimate, with any interval
#'
#' @inheritParams design_line
#' @noRd
amount_line <- function(fit, amount) {
  interval <- if (!anyNA(fit$conf_int)) {
    paste0(
      format(100 * fit$level), "% credible interval ", amount(fit$conf_int[1]),
      " to ", amount(fit$conf_int[2]), ", "
    )
  }
  paste0(
    amount(fit$estimate), " ", unit_name(fit$base),
    " (", interval, "sd ", amount(fit$sd), ")"
  )
}

#' Correct a saved interval whose top counted the chance of no information
#'
#' @inheritParams design_line
#' @noRd
earlier_top_note <- function(fit, amount) {
  if (anyNA(fit$conf_int)) {
    return(NULL)
  }
  top <- amount(credible_interval(fit, fit$level)[2])
  if (top != amount(fit$conf_int[2])) {
    paste0("An earlier version made this interval. Its top is now ", top, ".")
  }
}

#' The trials and stimuli, with the ceiling that labels set
#'
#' @param fit A `bbmi` fit.
#' @param amount Function that formats an amount of information.
#' @noRd
design_line <- function(fit, amount) {
  if (!is.factor(fit$counts$stimulus)) {
    periods <- fit$periods[stimulus_columns(fit)]
    kind <- if (any(periods > 0)) "circular" else "continuous"
    return(paste(describe_trials(fit), "of a", kind, "stimulus"))
  }
  stimuli <- nlevels(fit$counts$stimulus)
  labels <- fit$columns[names(fit$columns) %in% c("stimulus", "condition")]
  paste0(
    "Ceiling H(", paste(labels, collapse = " | "), ") = ", amount(fit$ceiling),
    " ", unit_name(fit$base), "; ", describe_trials(fit), " of ",
    format_count(stimuli), ngettext(stimuli, " stimulus", " stimuli")
  )
}

#' Say what drift was allowed for
#'
#' @param fit A `bbmi` fit.
#' @noRd
drift_note <- function(fit) {
  worth <- round(fit$n_effective)
  if (worth == fit$n) {
    return(NULL)
  }
  c(
    paste0(
      "The stimulus varies slowly and the response ",
      if (wanders(fit$drift)) "drifts" else "may drift",
      ", so the trials count as ", format_count(worth), "."
    ),
    "If they are not in order of time, pass `time` or `independent = TRUE`."
  )
}

#' Say in plain words what the Bayes factor shows
#'
#' @param fit A `bbmi` fit.
#' @noRd
verdict <- function(fit) {
  if (nlevels(fit$counts$stimulus) == 1) {
    return("There is only one stimulus, so there is nothing to tell apart.")
  }
  if (is.na(fit$log_bf)) {
    return(paste0("Prior: ", fit$prior$label, "; no test of independence."))
  }
  if (fit$estimate == 0 && fit$sd == 0) {
    return("The response and the stimulus never both vary.")
  }
  grade <- findInterval(fit$log_bf, log(c(1 / 3, 3, 10, 100))) + 1
  words <- c(
    "The evidence favours independence", "No clear evidence either way",
    paste(c("Moderate", "Strong", "Decisive"), "evidence of dependence")
  )
  factor <- if (abs(fit$log_bf) < log(1e6)) {
    format(signif(exp(fit$log_bf), 2), scientific = FALSE)
  } else {
    sprintf("10^%.0f", fit$log_bf / log(10))
  }
  paste0(words[grade], " (Bayes factor ", factor, ").")
}

#' @rdname bbmi-methods
#' @export
summary.bbmi <- function(object, ...) {
  check_dots_empty(...)
  fit <- migrate(object)
  # As it was saved, so that print() can tell an earlier version's interval.
  new_summary(
    object,
    "Likeliest shapes" = likeliest_shapes(fit$shapes),
    "Likeliest numbers of bins" = likeliest_bins(fit$bins),
    "Entropies" = fit$entropy
  )
}

#' The shapes with at least 1% of the posterior, likeliest first
#'
#' @param shapes Data frame or `NULL`: a fit's `shapes`.
#' @noRd
likeliest_shapes <- function(shapes) {
  if (is.null(shapes)) {
    return(NULL)
  }
  shapes <- shapes[order(-shapes$posterior), ]
  shapes[shapes$posterior >= min(0.01, shapes$posterior[1]), ]
}

#' @rdname bbmi-methods
#' @export
tidy.bbmi <- function(x, ...) {
  check_dots_empty(...)
  x <- migrate(x)
  entropies <- rep(NA_real_, NROW(x$entropy))
  data.frame(
    term = c("information", sprintf("entropy_%s", x$entropy$term)),
    estimate = c(x$estimate, x$entropy$estimate),
    sd = c(x$sd, x$entropy$sd),
    conf_low = c(x$conf_int[1], entropies),
    conf_high = c(x$conf_int[2], entropies)
  )
}

#' @rdname bbmi-methods
#' @export
glance.bbmi <- function(x, ...) {
  check_dots_empty(...)
  x <- migrate(x)
  labelled <- is.factor(x$counts$stimulus)
  data.frame(
    estimate = x$estimate, sd = x$sd, conf_low = x$conf_int[1],
    conf_high = x$conf_int[2], log_bf = x$log_bf, p_dependent = x$p_dependent,
    ceiling = x$ceiling, n = x$n, n_dropped = x$n_dropped,
    stimuli = if (labelled) nlevels(x$counts$stimulus) else NA_integer_,
    prior = x$prior$kind, base = x$base, bound = x$bound,
    n_effective = x$n_effective
  )
}
