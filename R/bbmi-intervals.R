#' Credible intervals for the information
#'
#' A credible interval is a range that holds the true information with at least
#' a stated probability, given the data and the model. `confint()` gives the
#' interval of a [bbmi()] fit at any level, without fitting again.
#'
#' A 95% interval leaves at most 2.5% of the posterior below it, and at most
#' 2.5% above it. Under the default prior, part of the posterior lies at exactly
#' 0, which is the chance that there is no information. The lower end counts
#' that chance, and so it is often 0. The upper end is the 97.5% quantile of the
#' rest of the posterior, so it says how much the unit could carry, if it
#' carries anything. A weakly tuned unit looks like an untuned one, so counting
#' the chance of no information would often pull this end below its true
#' information.
#'
#' Under the default prior, three more rules keep the interval within what the
#' data can show:
#' * Neither end is above the fit's `ceiling`.
#' * The lower end is never above the fit's `bound`, which is the information
#'   that the model shows on trials left out. With many stimuli and few trials,
#'   a higher figure would rest on the prior alone.
#' * The lower end is 0 if drift could explain the differences between the
#'   stimuli; see [infobound-experiment].
#'
#' A fit that was saved by version 0.2.0 or earlier keeps the interval that it
#' was saved with, at its own level. The top of that interval can be too low,
#' and `print()` then gives the right one.
#'
#' @param object A fit from [bbmi()].
#' @param parm Not used, since there is one parameter. It may be `"information"`
#'   or 1.
#' @param level Number between 0 and 1: the probability in the interval.
#' @param given_dependent Flag: assume for the lower end too that there is some
#'   information? The rule for drift then does not apply, and `bound` is divided
#'   by the probability that there is information.
#' @param ... Must be empty.
#' @return A matrix of one row, with the lower and upper ends.
#' @examples
#' fit <- bbmi(count ~ position, subset(it_counts, unit == "bp1001spk_01A"))
#' confint(fit, level = 0.9)
#' confint(fit, given_dependent = TRUE)
#' @export
confint.bbmi <- function(object, parm, level = object$level,
                         given_dependent = FALSE, ...) {
  check_dots_empty(...)
  object <- migrate(object)
  if (!missing(parm) && !(length(parm) == 1 && is.atomic(parm) &&
    parm %in% c("information", "1"))) {
    abort_argument(parm, "\"information\" or 1", "parm", environment())
  }
  level <- check_number(level, 0, 1, open = TRUE)
  given_dependent <- check_flag(given_dependent)
  if (anyNA(object$conf_int)) {
    abort_infobound("An interval needs a fit made with {.arg draws} above 0.")
  }
  tails <- paste(format(50 * c(1 - level, 1 + level), trim = TRUE), "%")
  ends <- if (level == object$level && !given_dependent) {
    object$conf_int
  } else {
    credible_interval(object, level, given_dependent)
  }
  matrix(ends, nrow = 1, dimnames = list("information", tails))
}

#' A fit's interval, clipped under a prior that has independence
#'
#' @param fit A `bbmi` fit.
#' @inheritParams confint.bbmi
#' @noRd
credible_interval <- function(fit, level, given_dependent = FALSE) {
  at_zero <- if (given_dependent) 0 else chance_of_none(fit)
  ends <- mixture_interval(fit$posterior, at_zero, level)
  if (is.na(fit$log_bf)) {
    return(ends)
  }
  bound <- fit$bound / max(if (given_dependent) fit$p_dependent else 1, 1e-300)
  drift_p <- if (given_dependent || fit$drift$effect == 1) 0 else fit$drift$p
  unlist(
    clip_interval(ends[1], ends[2], bound, fit$ceiling, drift_p, level),
    use.names = FALSE
  )
}

#' Keep intervals within what the data can show
#'
#' @param low,high Numeric vectors: their ends.
#' @param bound,ceiling Numeric vectors, which may be `NA`: as a fit has them.
#' @param drift_p Numeric vector: the p-value that drift made the information.
#' @inheritParams confint.bbmi
#' @return A list of `conf_low` and `conf_high`.
#' @noRd
clip_interval <- function(low, high, bound, ceiling, drift_p, level) {
  most <- replace(ceiling, is.na(ceiling), Inf)
  least <- pmin(bound, most, ifelse(drift_p > 1 - level, 0, Inf), na.rm = TRUE)
  list(conf_low = pmin(low, least), conf_high = pmin(high, most))
}
