#' @export
declare_table.mi_transfer <- function(table, about) { # nolint
  pair <- row_codes(plain_table(table)[c("from", "to")])
  given <- c(
    paste0("the target's last ", format(about$history), " s"), about$stimulus,
    if (about$time_course) "the time in the trial",
    if (length(about[["given"]]) > 0) {
      paste("the past of", toString(first_few(about$given)))
    }
  )
  list(
    lines = c(
      paste0(
        "Transfer entropy in ", count_of(max(pair, 0), "directed pair"),
        ", in ", unit_name(about$base), " a bin of ", format(about$width), " s"
      ),
      paste("Given", toString(given)),
      if (isTRUE(about$slow_rates)) "Less what shared slow rates explain",
      describe_correction(about, "lags"),
      if (about$fdr) "It also holds the false discovery rate over pairs",
      describe_drifting(pair, table$blocks > 1, "pair")
    ),
    hidden = c("conf_low", "conf_high"),
    glance = c(
      list(
        pairs = max(pair, 0L), lags = length(unique(table$lag)),
        stimulus = about$stimulus %||% NA_character_
      ),
      about[c("time_course", "width", "history", "permutations", "base")]
    ),
    rule = if (about$permutations == 0) {
      bayes_rule(function(alpha) length(about$lags) / alpha)
    },
    series = c("from", "to"),
    plot = list(
      axis = list(time = table$lag, label = "Lag (s)"), per = about$width,
      series = pair_labels(table$from, "to", table$to),
      label = paste0("Transfer (", unit_name(about$base), "/s)"),
      no_effect = if (about$permutations == 0) "No transfer"
    )
  )
}

#' Each pair's row with the most transfer, among any that are significant
#'
#' @inheritParams judge_rows
#' @noRd
at_best_lag <- function(table, alpha, call = caller_env()) {
  significant <- judge_rows(table, alpha, call)$passes
  rows <- cbind(table$rows, significant)[peak_rows(table, significant), ]
  `row.names<-`(rows, NULL)
}

#' @rdname mi_transfer
#' @param object An `mi_transfer` result. So is `x`, in the methods.
#' @param alpha Number: the level of significance.
#' @param ... Graphical arguments, for `plot()`.
#' @export
summary.mi_transfer <- function(object, alpha = 0.05, ...) {
  check_dots_empty(...)
  table <- open_table(object)
  at_best_lag(table, alpha)
}

#' @rdname mi_transfer
#' @export
plot.mi_transfer <- function(x, alpha = 0.05, ...) {
  table <- open_table(x)
  drawing <- table_courses(table, alpha)
  best <- at_best_lag(table, alpha)
  frame <- drawing$frame
  local_panels()
  if (nrow(best) > 4 || nrow(best) == nrow(x)) {
    best$estimate <- best$estimate / table$about$width
    plot_transfer_map(best, frame$ylab, drawing$key[["mark"]], ...)
  } else {
    if (nrow(best) == 1) frame$main <- drawing$courses$series[1]
    plot_courses(drawing$courses, drawing$key, frame, ...)
  }
  invisible(x)
}

#' Draw transfer as a map of sources by targets
#'
#' @param best Data frame from `at_best_lag()`.
#' @param ... The user's graphical arguments.
#' @param label,mark Strings that name the colours and the dots.
#' @noRd
plot_transfer_map <- function(best, label, mark, ...) {
  units <- union(best$from, best$to)
  sides <- list(intersect(units, best$to), rev(intersect(units, best$from)))
  at <- cbind(match(best$to, sides[[1]]), match(best$from, sides[[2]]))
  size <- lengths(sides)
  plot_heat_map(
    lapply(size, \(n) 0:n + 0.5), spread_cells(best$estimate, at, size),
    list(
      label = label, marked = spread_cells(best$significant, at, size),
      mark = mark
    ),
    list(
      x_axis = axis_labels(sides[[1]]), y_axis = axis_labels(sides[[2]]),
      xlab = "Target", ylab = "Source"
    ), ...
  )
}
