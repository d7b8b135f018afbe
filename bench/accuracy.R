# Accuracy against known information. bench/accuracy.md has the method.
#
#   Rscript bench/accuracy.R CACHE [--redo=bbmi,classic] [--sets=neurons,hard]
#
# Results are kept in the folder CACHE, and only missing ones are computed.
# --redo computes those estimators again. --sets prints those sets in full and
# writes nothing; without it, accuracy.csv and accuracy.md are updated.

source("bench/timing.R")
source("bench/accuracy-settings.R")
source("bench/accuracy-families.R")
source("bench/accuracy-fresh.R")
source("bench/accuracy-estimators.R")
source("bench/accuracy-tables.R")

arguments <- commandArgs(trailingOnly = TRUE)
is_option <- grepl("^--(redo|sets)=", arguments)
cache <- arguments[!is_option]
option <- function(name) {
  given <- grep(paste0("^--", name, "="), arguments, value = TRUE)
  unlist(strsplit(sub(".*=", "", given), ","))
}
sets <- list(
  neurons = neuron_settings, hard = hard_settings, families = family_settings,
  fresh = fresh_settings
)
stopifnot(
  "Give one folder for the cache." = length(cache) == 1,
  "Unknown estimator." = option("redo") %in% names(estimators),
  "Unknown set." = option("sets") %in% names(sets)
)

# lintr cannot see into the files sourced above.
# nolint start: object_usage_linter.

#' The results of every estimator on a setting, from the cache where possible
#'
#' @param setting One element from `settings_of()`.
setting_results <- function(setting) {
  file <- paste0(setting$neuron, "-", setting$n, "-", setting$data_sets, ".rds")
  paths <- file.path(cache, names(estimators), file)
  names(paths) <- names(estimators)
  due <- names(paths)[!file.exists(paths) | names(paths) %in% option("redo")]
  if (length(due) > 0) {
    message(setting$neuron, ", ", setting$n, " trials")
    indices <- seq_len(setting$data_sets)
    data_sets <- lapply(indices, draw_data_set, setting = setting)
  }
  for (name in due) {
    dir.create(dirname(paths[name]), showWarnings = FALSE, recursive = TRUE)
    saveRDS(run_estimator(estimators[[name]], data_sets), paths[name])
  }
  do.call(rbind, lapply(paths, readRDS))
}

# nolint end

chosen <- if (is.null(option("sets"))) names(sets) else option("sets")
figures <- do.call(rbind, lapply(chosen, function(set) {
  rows <- lapply(sets[[set]](), function(setting) {
    setting_figures(setting, setting_results(setting))
  })
  cbind(set, do.call(rbind, rows))
}))
tables <- c(trimws(capture.output(describe_machine())), result_lines(figures))
writeLines(tables)

if (!is.null(option("sets"))) {
  writeLines(markdown_table(setting_table(figures)))
} else {
  real <- vapply(figures, is.double, NA)
  figures[real] <- round(figures[real], 4)
  write.csv(
    figures, "bench/accuracy.csv",
    row.names = FALSE, quote = FALSE, na = ""
  )
  page <- readLines("bench/accuracy.md")
  method <- page[seq_len(match("## Results", page))]
  writeLines(c(method, "", head(tables, -1)), "bench/accuracy.md")
}
