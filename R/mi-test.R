#' Is there information in the population, and does it differ?
#'
#' Tests a scan window by window, with units or sessions as the random effect:
#' the evidence is how consistent they are, so one well-tuned unit cannot carry
#' a population.
#'
#' @section Is there information?:
#' In each window, a unit's statistic is ranked among its own permutations and
#' turned into a normal score. The scores are averaged within each level of
#' `over`, and their t statistic is compared with that of each of the scan's
#' first 1,000 permutations. Units of a session shared those, so their
#' correlation is allowed for, as is any drift that the scan allowed for.
#'
#' @section Does it differ?:
#' If the scan has a `by`, its levels are compared. The test exchanges them at
#' random among *draws*, which are the things that the levels were assigned to:
#'
#' | `by` | The draws |
#' |---|---|
#' | Is constant within each session | Sessions |
#' | Changes in blocks within a session | Blocks, with all the session's units |
#' | Changes from trial to trial | Units, each with every level |
#' | Groups the units of a session | Units, within their sessions |
#'
#' Where sessions differ in this, most of them decide, and a message counts the
#' units that then have no part. A level's blocks are joined into at most six in
#' each session. Two levels are compared by a two-sided t statistic, paired
#' where the draws are. More are compared by Welch's statistic for several
#' means. There are as many permutations as the scan had, up to 10,000, and they
#' follow [set.seed()].
#'
#' Few draws allow no small p-value: four sessions against four give 1/35 at
#' best. A message says so if 0.05 is out of reach, and with one draw of a level
#' there is no p-value. More units in the same sessions or blocks cannot help,
#' because they all share whatever else changed.
#'
#' Where units are the draws, those recorded together may share their noise, and
#' so their errors. The standard error is widened by the correlation of those
#' errors, as measured on the trials.
#'
#' To test one level of `by` alone, or some of several, pass only their rows.
#'
#' @param scan A scan from [bbmi_scan()] with permutations, or some of its rows.
#' @param over String: the scan's column whose levels are independent draws,
#'   such as `"unit"` or `"session"`. `NULL` means the units or, for a
#'   difference, the draws of the table above.
#' @param correction String: `"max"` or `"cluster"`, as in [bbmi_scan()]. By
#'   default, the scan's.
#' @return A data frame of class `mi_test`, with a row for each window:
#' * `start` and `end`.
#' * `estimate`: the mean information, or the second level's less the first's.
#'   With more levels it is the `highest` level's less the `lowest`'s.
#' * Its standard error `sd`, and its interval from `conf_low` to `conf_high`;
#'   `null` is what to expect of no effect.
#' * `statistic`, `p_value`, and `p_adjusted`, which is corrected over windows.
#' * `n`: the draws that were used.
#'
#' It has the methods of [infobound_table].
#' @examples
#' set.seed(1)
#' scan <- bbmi_scan(it_cortex, width = 0.1, permutations = 200)
#' tested <- mi_test(scan)
#' summary(tested)
#' plot(tested)
#'
#' two <- subset(it_cortex, position != "middle")
#' mi_test(bbmi_scan(two, width = 0.25, by = "position", permutations = 200))
#' @export
mi_test <- function(scan, over = NULL, correction = NULL) {
  call <- environment()
  scan <- migrate(check_class(scan, "bbmi_scan", "a scan from bbmi_scan()"))
  about <- open_table(scan)$about
  if (about$permutations == 0) {
    abort_infobound("{.arg scan} has no permutations: set {.arg permutations}.")
  }
  if (!is.null(check_string(over, null_ok = TRUE))) {
    about$over <- check_choice(over, setdiff(names(scan), about$by))
  }
  about$correction <- check_choice(
    correction %||% about$correction, c("max", "cluster"),
    arg = "correction"
  )
  windows <- unique(plain_table(scan)[c("start", "end")])
  windows <- windows[order(windows$end, windows$start), ]
  if (anyNA(scan$estimate)) scan <- scan[!is.na(scan$estimate), ]
  cells <- test_cells(scan, windows, about, call)
  about$levels <- levels(cells$side)
  differs <- length(about$levels) > 1
  result <- if (differs) {
    test_difference(cells, min(about$permutations, 1e4), about, call)
  } else {
    test_information(cells, about, call)
  }
  about$permutations <- nrow(result$statistics) - 1L
  about$own <- NULL
  for (name in c("paired", "over", "least_p", "unpaired")) {
    about[[name]] <- result[[name]]
  }
  p <- permutation_p(
    if (differs) abs(result$statistics) else result$statistics, about$correction
  )
  for (line in describe_draws(about)) {
    cli::cli_inform("{line}", class = "infobound_message")
  }
  rows <- data.frame(
    windows, result[c("estimate", "sd")],
    interval_columns(
      result$estimate, result$sd, about$level, result$df,
      least = if (differs) -scan_ceiling(about) else 0,
      most = scan_ceiling(about)
    ),
    null = result$null, statistic = result$statistics[1, ],
    lapply(p, pmax, about$least_p %||% 0), n = result$n, row.names = NULL
  )
  for (end in intersect(c("highest", "lowest"), names(result))) {
    rows[[end]] <- about$levels[result[[end]]]
  }
  new_table(rows, "mi_test", about, c("start", "end"))
}

#' Where each row of a scan goes in a test
#'
#' @param scan A `bbmi_scan` with no missing estimate.
#' @param windows Data frame of `start` and `end`, in order.
#' @param about List of settings, with `over`.
#' @param call Environment of the user's call.
#' @return A list of the `scan` and, by row, the factors `window`, `draw` (the
#'   level of `over`) and `side` (that of `by`).
#' @noRd
test_cells <- function(scan, windows, about, call) {
  over <- about$over %||% "unit"
  draw <- as_labels(scan[[over]], "over", call)
  if (anyNA(draw) || length(unique(draw)) < 2) {
    abort_infobound(
      "{.val {over}} must be known for every row of {.arg scan}, and take at
       least 2 values.",
      call = call
    )
  }
  side <- if (is.null(about$by)) rep("", nrow(scan)) else scan[[about$by]]
  side <- droplevels(as_labels(side, "by", call))
  list(
    scan = scan, draw = droplevels(draw), side = side,
    window = factor(
      match_rows(plain_table(scan)[names(windows)], windows),
      seq_len(nrow(windows))
    )
  )
}

#' `match()` for the rows of data frames
#'
#' @param rows,known Data frames with the same columns.
#' @noRd
match_rows <- function(rows, known) {
  codes <- row_codes(data.table::rbindlist(list(rows, known)))
  match(codes[seq_len(nrow(rows))], codes[nrow(rows) + seq_len(nrow(known))])
}

#' What tells a scan's rows from one another, and from those of other scans
#'
#' @param scan A `bbmi_scan`.
#' @noRd
rank_keys <- function(scan) {
  plain_table(scan)[c(attr(scan, "layout")$key, "log_bf", "p_value")]
}

#' What a scan kept for its tests, with the `column` there of each of its rows
#'
#' @inheritParams test_cells
#' @noRd
kept_shuffles <- function(scan, call) {
  kept <- attr(scan, "shuffles")
  column <- if (is.null(kept)) NA else match_rows(rank_keys(scan), kept$rows)
  if (anyNA(column)) {
    abort_infobound(c(
      "{.arg scan} does not hold the permutations of all its rows.",
      i = "Make it in one call of {.fn bbmi_scan}, with this version."
    ), call = call)
  }
  c(kept, list(column = column))
}

#' The means of a column: a matrix of the levels of `over` by windows
#'
#' @param cells List from `test_cells()`.
#' @param values Numeric vector, by row of the scan.
#' @noRd
draw_means <- function(cells, values) {
  by <- list(cells$draw, cells$window)
  unname(tapply(values, by, sum) / unclass(table(by)))
}

#' Weighted sums that give means and their squared standard errors
#'
#' @param values Numeric matrix of draws by windows, perhaps with `NA`.
#' @param weights Matrix of permutations by draws: 1, or 0 to leave out.
#' @return A list of matrices of permutations by windows.
#' @noRd
weighted_moments <- function(values, weights = t(rep(1, nrow(values)))) {
  n <- weights %*% !is.na(values)
  values[is.na(values)] <- 0
  mean <- weights %*% values / n
  spread <- pmax(weights %*% values^2 / n - mean^2, 0)
  list(
    mean = replace(mean, n == 0, NA), n = n,
    error = replace(spread / (n - 1), n < 2, NA)
  )
}

#' The statistics of information against none
#'
#' @inheritParams draw_means
#' @inheritParams test_cells
#' @noRd
test_information <- function(cells, about, call) {
  scan <- cells$scan
  kept <- kept_shuffles(scan, call)
  column <- kept$column
  scores <- stats::qnorm((1:255 - 0.5) / 255)
  shuffles <- nrow(kept$ranks)
  statistics <- vapply(split(seq_along(column), cells$window), function(own) {
    draw <- as.integer(cells$draw[own])
    n <- length(unique(draw))
    if (n < 2) {
      return(rep(NA_real_, shuffles))
    }
    z <- scores[as.integer(t(kept$ranks[, column[own]])) + 1L]
    z <- rowsum(matrix(z, length(own)), draw) / c(rowsum(1 + 0 * draw, draw))
    z <- z - rowMeans(z)
    centre <- colMeans(z)
    variance <- (colSums(z^2) - n * centre^2) / (n - 1)
    # A few levels can agree by luck, which must not pass for precision.
    centre / sqrt(pmax(variance, mean(variance), 1e-12) / n)
  }, numeric(shuffles))
  observed <- weighted_moments(draw_means(cells, scan$estimate))
  list(
    statistics = statistics,
    estimate = c(observed$mean), sd = sqrt(c(observed$error)),
    null = c(weighted_moments(draw_means(cells, scan$null))$mean),
    n = as.integer(observed$n), df = c(observed$n) - 1,
    over = about$over %||% "unit"
  )
}
