# The figures and Markdown tables of the accuracy benchmark.

#' The figures of one setting, with a row for each estimator
#'
#' @param setting One element from `settings_of()`.
#' @param results Data frame: the rows from `run_estimator()`.
setting_figures <- function(setting, results) {
  results <- results[is.finite(results$estimate), ]
  by_estimator <- split(
    results, factor(results$estimator, unique(results$estimator))
  )
  do.call(rbind, lapply(unname(by_estimator), function(one) {
    error <- one$estimate - setting$truth
    clipped <- pmin(pmax(one$estimate, 0), setting$ceiling) - setting$truth
    data.frame(
      neuron = setting$neuron, stimuli = length(setting$trials), n = setting$n,
      truth = setting$truth, limit = setting$limit,
      estimator = one$estimator[1], data_sets = nrow(one),
      failed = setting$data_sets - nrow(one),
      bias = mean(error), rmse = sqrt(mean(error^2)),
      rmse_clipped = sqrt(mean(clipped^2)),
      coverage = mean(one$low <= setting$truth & setting$truth <= one$high),
      bf_above_10 = mean(one$log_bf > log(10)), ms = 1000 * one$seconds[1]
    )
  }))
}

#' A data frame as the lines of a Markdown table
#'
#' @param table Data frame.
markdown_table <- function(table) {
  row <- function(...) paste("|", paste(..., sep = " | "), "|")
  rule <- paste0("|", strrep("---|", ncol(table)))
  c(do.call(row, as.list(names(table))), rule, do.call(row, unname(table)), "")
}

#' Format amounts in bits
#'
#' @param x Numeric vector.
bits <- function(x) sprintf("%.3f", round(x, 3) + 0)

#' Format shares as percentages
#'
#' @param x Numeric vector.
#' @param digits Whole number of decimals.
percent <- function(x, digits = 1) {
  ifelse(is.na(x), "", sprintf("%.*f%%", digits, 100 * x))
}

#' A row for each setting: `bbmi()`, and the best of the rest
#'
#' @param figures Data frame: rows from `setting_figures()`, with their `set`.
setting_table <- function(figures) {
  setting <- paste(figures$set, figures$neuron, figures$n)
  by_setting <- split(figures, factor(setting, unique(setting)))
  do.call(rbind, lapply(by_setting, function(x) {
    ours <- x[x$estimator == "bbmi", ]
    rest <- x[x$estimator != "bbmi", ]
    best <- rest[which.min(rest$rmse_clipped), ]
    data.frame(
      Neuron = ours$neuron, Stimuli = ours$stimuli, Trials = ours$n,
      Truth = bits(ours$truth), Bias = bits(ours$bias),
      RMSE = bits(ours$rmse),
      Coverage = percent(ours$coverage, 0),
      "Best other" = paste(bits(best$rmse_clipped), best$estimator),
      Behind = bits(ours$rmse_clipped - best$rmse_clipped),
      check.names = FALSE
    )
  }))
}

set_names <- c(
  neurons = "Model neurons", hard = "Hard cases", families = "Other families",
  fresh = "Fresh families"
)

#' Each estimator's error in each set, and its time, from the best down
#'
#' @inheritParams setting_table
estimator_table <- function(figures) {
  set <- factor(set_names[figures$set], set_names[unique(figures$set)])
  error <- tapply(figures$rmse_clipped, list(figures$estimator, set), mean)
  data.frame(
    Estimator = rownames(error),
    array(bits(error), dim(error), dimnames(error)),
    ms = sprintf("%.1f", tapply(figures$ms, figures$estimator, mean)),
    check.names = FALSE
  )[order(rowMeans(error)), ]
}

#' A row for `bbmi()` in each set
#'
#' @inheritParams setting_table
default_table <- function(figures) {
  ours <- figures[figures$estimator == "bbmi", ]
  by_set <- split(ours, factor(ours$set, unique(ours$set)))
  do.call(rbind, lapply(by_set, function(own) {
    null <- own[own$truth == 0, ]
    alarms <- paste(
      round(sum(null$bf_above_10 * null$data_sets)), "of", sum(null$data_sets)
    )
    data.frame(
      Set = set_names[[own$set[1]]], Settings = nrow(own),
      RMSE = bits(mean(own$rmse)), Limit = bits(mean(own$limit)),
      "Absolute bias" = bits(mean(abs(own$bias))),
      Coverage = percent(mean(own$coverage)),
      Least = percent(min(own$coverage)),
      "False alarms" = if (nrow(null) > 0) alarms else "",
      check.names = FALSE
    )
  }))
}

#' The results, as lines of Markdown
#'
#' @inheritParams setting_table
result_lines <- function(figures) {
  settings <- setting_table(figures)
  behind <- as.numeric(settings$Behind)
  c(
    paste(
      "Clipped RMSE, averaged over each set's settings. Calls that failed:",
      paste0(sum(figures$failed), ".")
    ), "",
    markdown_table(estimator_table(figures)),
    "The default of `bbmi()`:", "",
    markdown_table(default_table(figures)),
    paste(
      "If it is picked in hindsight, some other estimator does better in",
      sum(behind > 0), "of the", length(behind), "settings. The widest gaps:"
    ), "",
    markdown_table(settings[head(order(-behind), 5), ])
  )
}
