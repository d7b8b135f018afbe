#' @export
declare_table.mi_feature_transfer <- function(table, about) { # nolint
  pair <- row_codes(plain_table(table)[c("from", "to")])
  size <- list(
    pairs = max(pair, 0L), lags = length(unique(table$lag)),
    windows = length(unique(table$end))
  )
  list(
    lines = c(
      paste0(
        "Transfer of information about ", about$stimulus,
        if (!is.null(about$given)) paste(", given unit", about$given),
        ", in ", unit_name(about$base)
      ),
      paste(
        count_of(size$pairs, "directed pair"), "at", count_of(size$lags, "lag"),
        "and", count_of(size$windows, "window"), "(times in seconds)"
      ),
      "null is the level with no link",
      describe_correction(about, "windows and lags"),
      if (about$fdr) "It also holds the false discovery rate over pairs",
      describe_drifting(pair, table$n_effective < table$n, "pair")
    ),
    hidden = c("conf_low", "conf_high", "n_effective"),
    decimals = c("estimate", "sd", "null"),
    glance = c(size, about[c("stimulus", "width", "permutations", "base")]),
    # Only shuffles can tell a link from the null.
    rule = if (about$permutations == 0) {
      \(rows, about, alpha) list(passes = logical(nrow(rows)), words = "")
    },
    series = c("from", "to", "lag"),
    plot = list(
      no_effect = "No link",
      label = information_label(about$base, "Feature transfer"),
      series = paste0(
        pair_labels(table$from, "to", table$to), ", lag ", table$lag, " s"
      )
    )
  )
}

#' Each pair's rows at the lag with the most transfer, as an opened table
#'
#' @param x An `mi_feature_transfer` result.
#' @inheritParams judge_rows
#' @noRd
open_at_best_lags <- function(x, alpha, call = caller_env()) {
  table <- open_table(x, call)
  course <- appearance_codes(table$rows[table$series])
  amounts <- table$rows$estimate *
    cbind(judge_rows(table, alpha, call)$passes, rep(TRUE, nrow(x)))
  totals <- rowsum(amounts, course, na.rm = TRUE)[course, , drop = FALSE]
  table$series <- c("from", "to")
  best <- leading_rows(table, -totals[, 1], -totals[, 2])
  open_table(x[course %in% course[best], ], call)
}

#' @rdname mi_feature_transfer
#' @param object An `mi_feature_transfer` result. So is `x`, in the methods.
#' @param alpha Number: the level of significance.
#' @param ... Graphical arguments, for `plot()`.
#' @export
summary.mi_feature_transfer <- function(object, alpha = 0.05, ...) {
  check_dots_empty(...)
  table <- open_at_best_lags(object, alpha)
  significant <- judge_rows(table, alpha)$passes
  result <- summarise_courses(table, significant)
  null <- list(peak_null = table$rows$null[peak_rows(table, significant)])
  list2DF(append(result, null, match("peak_sd", names(result))))
}

#' @rdname mi_feature_transfer
#' @export
plot.mi_feature_transfer <- function(x, alpha = 0.05, ...) {
  best <- open_at_best_lags(x, alpha)
  drawing <- table_courses(best, alpha)
  peaks <- summarise_courses(best, drawing$courses$marked)
  frame <- drawing$frame
  mapped <- nrow(peaks) == 1 && nrow(best$rows) < nrow(x)
  local_panels(1, 1 + mapped)
  if (nrow(peaks) > 4) {
    peaks[c("estimate", "significant")] <- list(peaks$peak, peaks$windows > 0)
    label <- information_label(best$about$base, "Peak feature transfer")
    plot_transfer_map(peaks, label, drawing$key[["mark"]], ...)
    return(invisible(x))
  }
  if (mapped) plot_times_by_lags(open_table(x), alpha)
  if (all(peaks$from == peaks$from[1])) {
    frame$main <- paste("From", peaks$from[1])
  }
  if (nrow(peaks) == 1) frame$main <- drawing$courses$series[1]
  plot_courses(drawing$courses, drawing$key, frame, ...)
  invisible(x)
}

#' Draw one pair's estimates as a map of times by lags
#'
#' @inheritParams judge_rows
#' @noRd
plot_times_by_lags <- function(table, alpha) {
  drawing <- table_courses(table, alpha)
  places <- list(drawing$courses$time, table$rows$lag)
  centres <- lapply(places, \(own) sort(unique(own)))
  at <- do.call(cbind, Map(match, places, centres))
  spread <- \(values) spread_cells(values, at, lengths(centres))
  plot_heat_map(
    lapply(centres, cell_edges, table$about$width),
    spread(table$rows$estimate),
    list(
      label = drawing$frame$ylab, marked = spread(drawing$courses$marked),
      mark = drawing$key[["mark"]]
    ),
    list(
      xlab = drawing$frame$xlab, ylab = "Lag (s)",
      main = pair_labels(table$rows$from[1], "to", table$rows$to[1])
    )
  )
}
