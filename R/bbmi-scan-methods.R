#' Summarise and plot a scan
#'
#' @description
#' `summary()` tells when each unit's information begins and when it peaks, as
#' described in [infobound_table]. A window counts as significant if its
#' `p_adjusted` is at most `alpha`. In a scan without permutations, it counts if
#' its Bayes factor is above 100. The Dirichlet prior has no Bayes factor, so
#' without permutations it gives no onset.
#'
#' For one unit, `plot()` draws the information over time with its credible
#' interval, and marks the significant windows. If the scan has permutations, a
#' line shows what the estimate reads with shuffled labels.
#'
#' For several units, it draws a heat map with a row for each unit, in order of
#' onset. The map shows each unit's own estimate. Below it is the mean over
#' units from [scan_mean()], which uses the pooled estimates if the scan has
#' them.
#'
#' @param x A scan from [bbmi_scan()], or some of its rows.
#' @param unit Vector of the names of the units to draw; `NULL` means all.
#' @inheritParams infobound_table
#' @return `x`, invisibly.
#' @examples
#' scan <- bbmi_scan(it_cortex, width = 0.1, step = 0.02)
#' summary(scan)
#' plot(scan, unit = "bp1001spk_04A")
#' @name bbmi_scan-methods
NULL

# Scans saved by 0.1.0 lack the class that has these methods.
#' @export
`[.bbmi_scan` <- `[.infobound_table`

#' @export
rbind.bbmi_scan <- function(...) {
  parts <- list(...)
  scans <- vapply(parts, inherits, NA, "bbmi_scan")
  pooled <- Find(\(scan) is_pooled(attr(scan, "about")), parts[scans])
  if (!is.null(pooled)) {
    parts[scans] <- lapply(parts[scans], with_pooled_columns, pooled)
  }
  do.call(rbind.infobound_table, parts)
}

#' @exportS3Method dplyr::dplyr_reconstruct
dplyr_reconstruct.bbmi_scan <- dplyr_reconstruct.infobound_table # nolint

#' @export
print.bbmi_scan <- print.infobound_table

#' @export
summary.bbmi_scan <- summary.infobound_table

#' @export
tidy.bbmi_scan <- tidy.infobound_table

#' @export
glance.bbmi_scan <- glance.infobound_table

#' @export
declare_table.bbmi_scan <- function(table, about) { # nolint
  size <- list(
    units = length(unique(table$unit)), windows = length(unique(table$end))
  )
  list(
    lines = c(
      describe_scanned(about),
      paste(
        count_of(size$units, "unit"), "by", count_of(size$windows, "window"),
        "(times in seconds)"
      ),
      if (!is.null(about$by)) {
        paste0(
          "By ", about$by, ", with trials ", if (!about$match_trials) "not ",
          "matched in number"
        )
      },
      describe_correction(about, switch(about$family %||% "unit",
        all = "all units and windows",
        unit = "each unit's windows"
      )),
      if (about$fdr) "It also holds the false discovery rate over units",
      if (about$scheme == "shift") "Circular shifts took the place of shuffles",
      describe_drifting(table$unit, table[["n_effective"]] < table$n, "unit"),
      describe_pooling(about)
    ),
    hidden = c(
      "conf_low", "conf_high", "n_effective", "null", "scheme",
      pooled_columns[-1]
    ),
    decimals = if (is_pooled(about)) "pooled",
    glance = c(
      size, about[c("stimulus", "response", "permutations")],
      list(prior = about$prior$kind, base = about$base)
    ),
    rule = if (about$permutations == 0) bayes_rule(function(alpha) 100),
    series = c("unit", about$by),
    plot = list(series = if (!is.null(about$by)) table[[about$by]])
  )
}

#' What a scan measured, in words
#'
#' @param about List of its settings.
#' @noRd
describe_scanned <- function(about) {
  baseline <- from_ns(unlist(about$baseline))
  paste0(
    "Information in ",
    if (about$response %in% c("count", "latency")) "spike " else "the mean ",
    about$response,
    if (length(baseline) > 0) {
      paste(" less the baseline in", format_interval(baseline[1], baseline[2]))
    },
    " about ", about$stimulus,
    if (!is.null(about$condition)) paste(" given", about$condition),
    ", in ", unit_name(about$base)
  )
}

#' Which column to report, in words, or `NULL` if there is no choice
#'
#' @inheritParams describe_scanned
#' @noRd
describe_pooling <- function(about) {
  if (is_pooled(about)) {
    c(
      "Report pooled as a unit's amount. Test and compare with estimate.",
      paste0(
        "A pooled value depends on the other units",
        if (is.character(about$pool)) paste(" of the same", about$pool), "."
      )
    )
  }
}
