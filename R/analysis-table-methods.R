#' Tables of results
#'
#' [bbmi_scan()] and the other measures of a recording return data frames. This
#' page describes what they have in common: their main columns, the rule for
#' calling a row significant, and how to print, summarise and plot them.
#'
#' @details
#' Every table calls its main amount `estimate`, its uncertainty `sd`, and the
#' ends of its interval `conf_low` and `conf_high`.
#'
#' A table remembers the settings that made it. You can take some of its rows,
#' or add columns to it, and it keeps those settings and these methods. If you
#' join rows from calls with different settings, or drop one of its own columns,
#' the result is a plain data frame. That holds for `[`, [rbind()] and dplyr's
#' verbs. Changing its results with dplyr also makes it a plain data frame.
#'
#' @section Which rows are significant:
#' If a table has permutations, a row is significant when its `p_adjusted` is at
#' most `alpha`. Otherwise each measure has a rule of its own, which uses its
#' Bayes factor or its interval. The measure's help page gives that rule, and
#' its plot names it.
#'
#' A Bayes factor also sets a limit on the p-value. If there is no information,
#' a Bayes factor of 1,000 or more comes up at most once in 1,000 experiments,
#' and likewise for any other number. So `p_value` is never reported above 1
#' divided by the Bayes factor, and `p_adjusted` never above that times the
#' number of tests. A decisive estimate is then significant however few the
#' permutations were. A scan with `blocks` or a measured condition does not use
#' this limit, and relies on its permutations alone.
#'
#' @section Onset and peak:
#' For a table over time, `summary()` gives a row for each time course, such as
#' that of one unit. It dates each window by its end, because the information
#' had certainly arrived by then. So an onset never comes before its cause, or
#' after its peak. The columns are:
#' * `onset`: the time of the first significant window, or `NA` if there is
#'   none.
#' * `peak`, `peak_sd` and `peak_time`: the largest estimate, its sd and its
#'   time. If any windows are significant, the peak is one of them. A window
#'   with fewer trials than the others is noisier, so it is the peak only if it
#'   leads by more than its extra uncertainty. The largest of many estimates
#'   tends to be too high.
#' * `windows`: the number of significant windows.
#' * `p_adjusted`: the smallest of any window, if there were permutations.
#' * `n`: the number of trials at the peak. The unit's own columns follow it.
#'
#' @param x,object A table, such as a result of [bbmi_scan()].
#' @param alpha Number between 0 and 1: the level of significance.
#' @param ... For `plot()`, graphical arguments for
#'   [graphics::plot.default()]. For `print()`, those of [print.data.frame()].
#' @return `tidy()` gives a plain data frame, and `glance()` one row that
#'   describes the table. `plot()` draws the estimates with their intervals,
#'   marks the significant ones, and draws the level of no information. Sliding
#'   windows are drawn at their centres and growing ones at their ends. `plot()`
#'   and `print()` return their argument invisibly.
#' @examples
#' scan <- bbmi_scan(it_cortex, width = 0.25)
#' scan[scan$start >= 0, ]
#' glance(scan)
#' summary(scan)
#' @name infobound_table
NULL

#' What a measure declares about its table
#'
#' @param table An `infobound_table` in the current format.
#' @param about List: its settings.
#' @return A list:
#' * `lines`: the heading of its printout, and then further lines;
#' * `hidden`: the columns that are not printed;
#' * `folded`: a pattern of those to name by their ending, which it captures;
#' * `decimals`: those to print with a fixed number of decimals;
#' * `signed`: is a peak the largest estimate of either sign?
#' * `glance`: a list of single values;
#' * `rule`: from `bayes_rule()` or `interval_rule()`, for tables with no tests;
#' * `series`: the columns that tell its time courses apart;
#' * `plot`: any of the `axis` (as from `window_axis()`), what the curve is
#'   (`amount`), the `label` of the amounts, and the words for `no_effect`.
#' @noRd
declare_table <- function(table, about) {
  UseMethod("declare_table")
}

#' A checked table, with its settings and what its measure declares
#'
#' @param table An `infobound_table`.
#' @param call Environment of the user's call.
#' @noRd
open_table <- function(table, call = caller_env()) {
  table <- migrate(table, call)
  lost <- setdiff(attr(table, "layout")$columns, names(table))
  if (length(lost) > 0) {
    abort_infobound("The result has lost its {.field {lost}}.", call = call)
  }
  about <- attr(table, "about")
  c(
    list(rows = plain_table(table), about = about),
    list(added = setdiff(names(table), attr(table, "layout")$columns)),
    declare_table(table, about)
  )
}

#' @rdname infobound_table
#' @export
print.infobound_table <- function(x, ...) {
  table <- open_table(x)
  print_report(
    table$lines[1], table$lines[-1], describe_design(table$about$design)
  )
  hidden <- intersect(names(table$rows), c(table$hidden, table$about$own))
  shown <- if (nrow(x) > 20) 10 else nrow(x)
  rows <- utils::head(table$rows[setdiff(names(table$rows), hidden)], shown)
  rows[table$decimals] <- lapply(rows[table$decimals], format_amount, 4)
  do.call(print, c(list(rows), utils::modifyList(list(digits = 3), list(...))))
  if (shown < nrow(x)) {
    cat("... and", format_count(nrow(x) - shown), "more rows; see summary()\n")
  }
  if (!is.null(table$folded)) {
    hidden <- unique(sub(table$folded, "*_\\1", hidden))
  }
  if (length(hidden) > 0) {
    writeLines(strwrap(paste("Also:", toString(hidden)), 78, exdent = 2))
  }
  invisible(x)
}

#' @rdname infobound_table
#' @export
tidy.infobound_table <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  plain_table(x)
}

#' @rdname infobound_table
#' @export
glance.infobound_table <- function(x, ...) {
  check_dots_empty(...)
  # An earlier format may lack some.
  list2DF(Filter(length, open_table(x)$glance))
}

#' @rdname infobound_table
#' @export
summary.infobound_table <- function(object, alpha = 0.05, ...) {
  check_dots_empty(...)
  table <- open_table(object)
  summarise_courses(table, judge_rows(table, alpha)$passes)
}

#' @rdname infobound_table
#' @export
plot.infobound_table <- function(x, alpha = 0.05, ...) {
  drawing <- table_courses(open_table(x), alpha)
  local_panels()
  plot_courses(drawing$courses, drawing$key, drawing$frame, ...)
  invisible(x)
}

#' Rows are significant if their Bayes factor is high enough
#'
#' @param least Function of the level of significance: how high.
#' @noRd
bayes_rule <- function(least) {
  function(rows, about, alpha) {
    list(
      passes = rows$log_bf > log(least(alpha)),
      words = paste("Bayes factor above", format(least(alpha)))
    )
  }
}

#' Rows are significant if they are above zero, after Bonferroni's correction
#'
#' @param tests Whole number.
#' @noRd
interval_rule <- function(tests) {
  function(rows, about, alpha) {
    # An interval may be wider on its lower side.
    widening <- stats::qnorm(1 - alpha / tests) /
      stats::qnorm((1 + about$level) / 2)
    list(
      passes = rows$conf_low != 0 &
        rows$estimate > widening * (rows$estimate - rows$conf_low),
      words = paste("Above 0 at the corrected level", alpha)
    )
  }
}

#' Which rows are significant?
#'
#' @param table List from `open_table()`.
#' @param alpha Number.
#' @inheritParams open_table
#' @return A list: `passes`, by row, and the rule in `words`.
#' @noRd
judge_rows <- function(table, alpha, call = caller_env()) {
  alpha <- check_number(alpha, 0, 1, open = TRUE, call = call)
  verdict <- if (is.null(table$rule)) {
    list(
      passes = table$rows$p_adjusted <= alpha,
      words = paste("Adjusted p at most", alpha)
    )
  } else {
    table$rule(table$rows, table$about, alpha)
  }
  verdict$passes <- verdict$passes %in% TRUE
  verdict
}

#' The row that leads each series of a table, in their order of appearance
#'
#' @param ... Vectors by row: the keys to sort by.
#' @inheritParams judge_rows
#' @noRd
leading_rows <- function(table, ...) {
  course <- appearance_codes(table$rows[table$series])
  sorted <- order(course, ...)
  sorted[!duplicated(course[sorted])]
}

#' The row of each series' peak
#'
#' @param significant Logical vector, by row.
#' @inheritParams judge_rows
#' @noRd
peak_rows <- function(table, significant) {
  rows <- table$rows
  size <- if (isTRUE(table$signed)) abs(rows$estimate) else rows$estimate
  fullest <- stats::ave(rows$n, appearance_codes(rows[table$series]), FUN = max)
  # The part of its sd that a row owes to having fewer trials.
  extra <- pmax(rows$sd * (1 - sqrt(rows$n / fullest)), 0, na.rm = TRUE)
  leading_rows(table, !significant, stats::qnorm(0.975) * extra - size)
}

#' The onset and peak of each time course, both dated by a window's end
#'
#' @inheritParams peak_rows
#' @noRd
summarise_courses <- function(table, significant) {
  rows <- table$rows
  onset <- leading_rows(table, !significant, rows$end)
  peak <- peak_rows(table, significant)
  course <- appearance_codes(rows[table$series])
  result <- data.frame(
    rows[peak, table$series, drop = FALSE],
    onset = replace(rows$end[onset], !significant[onset], NA),
    peak = rows$estimate[peak], peak_sd = rows$sd[peak],
    peak_time = replace(rows$end[peak], is.na(rows$estimate[peak]), NA),
    windows = tabulate(course[significant], length(peak)),
    row.names = NULL, check.names = FALSE
  )
  p <- rows[["p_adjusted"]]
  if (!is.null(p)) result$p_adjusted <- p[leading_rows(table, p)]
  with_own_columns(result, table, peak)
}

#' A summary, with `n` and the added columns that each series holds constant
#'
#' @param result Data frame.
#' @param from Integer vector: for each of its rows, one of the table's.
#' @inheritParams judge_rows
#' @noRd
with_own_columns <- function(result, table, from) {
  course <- appearance_codes(table$rows[table$series])
  own <- Filter(
    \(column) constant_within(column, course), table$rows[table$added]
  )
  own <- c(table$rows["n"], own)
  own <- own[setdiff(names(own), names(result))]
  result[names(own)] <- lapply(own, `[`, from)
  result
}

#' What `plot_courses()` needs to draw a table
#'
#' @inheritParams judge_rows
#' @return A list of `courses`, `key` and `frame`.
#' @noRd
table_courses <- function(table, alpha, call = caller_env()) {
  verdict <- judge_rows(table, alpha, call)
  rows <- table$rows
  check_plottable(rows$estimate, call)
  own <- table$plot
  axis <- own$axis %||% window_axis(rows, table$about)
  null <- if (is.null(rows[["null"]])) "No information" else "Permutations"
  list(
    courses = data.frame(
      data.frame(
        estimate = rows$estimate, low = rows$conf_low, high = rows$conf_high,
        null = rows[["null"]] %||% 0
      ) / (own$per %||% 1),
      time = axis$time, marked = verdict$passes, series = own$series %||% ""
    ),
    key = c(
      band = paste0(
        own$amount %||% "Estimate", ", ", interval_label(table$about$level)
      ),
      null = own$no_effect %||% null, mark = verdict$words
    ),
    frame = c(own$frame, list(
      xlab = axis$label,
      ylab = own$label %||% information_label(table$about$base)
    ))
  )
}

#' How p-values were found, in words, or `NULL` if none were
#'
#' @param about List with `permutations`, and perhaps `correction` and `blocks`.
#' @param over String: what `p_adjusted` is corrected over.
#' @noRd
describe_correction <- function(about, over = "windows") {
  ways <- c(max = "the maximum", cluster = "cluster mass")
  if (about$permutations > 0) {
    paste0(
      count_of(about$permutations, "permutation"),
      if (is.character(about[["blocks"]])) paste(" within", about$blocks),
      "; p_adjusted is corrected over ", over, " by ",
      ways[[about$correction %||% "max"]]
    )
  }
}

#' For how many units or pairs drift was allowed for, in words
#'
#' @param series Vector by row, which tells them apart.
#' @param drifts Logical vector by row.
#' @param noun String.
#' @noRd
describe_drifting <- function(series, drifts, noun) {
  n <- length(unique(series[which(drifts)]))
  if (n > 0) paste("Drift allowed for in", count_of(n, noun))
}
