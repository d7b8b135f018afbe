# The speed, power and false alarms of mi_decode_scan()'s permutation test.
# From the repository's root: Rscript bench/decode-permutations.R [LIBRARY]
# LIBRARY holds another version, which is timed on 4 permutations. Needs callr.
other <- commandArgs(trailingOnly = TRUE)

#' Call a function in a new process, with one version of the package
#'
#' @param work Function.
#' @param library String, or `NULL` for the installed version.
#' @param ... Its arguments.
with_version <- function(work, library, ...) {
  callr::r(function(work, ...) {
    library("infobound")
    source("bench/decode-cases.R")
    options(infobound.threads = 1, cli.progress_show_after = Inf)
    work(...)
  }, list(work, ...), libpath = c(library, .libPaths()))
}

# nolint start: object_usage_linter.
speed <- function(permutations) {
  sizes <- list(c(1000, 400, 8), c(300, 200, 4), c(200, 400, 2))
  do.call(rbind, lapply(sizes, function(size) {
    set.seed(1)
    case <- rate_code(size[1], size[2], size[3], 0.05, gain = 0.2)
    windows <- c(list(case$x), lapply(1:3, \(k) case$x[sample(size[1]), ]))
    x <- recording_of(windows, case$y)
    seconds <- vapply(c(0, 0, permutations), function(own) {
      sum(system.time(mi_decode_scan(x, width = 0.1, permutations = own))[1:2])
    }, 0)[-1]
    names(seconds) <- c(0, permutations)
    c(trials = size[1], units = size[2], stimuli = size[3], seconds)
  }))
}

power <- function(runs) {
  cases <- list(
    none = \() rate_code(120, 20, 4, 0),
    all_tuned = \() rate_code(120, 20, 4, 0.08),
    one_tuned = \() rate_code(120, 40, 4, 0.3, tuned = 1),
    shared_gain = \() rate_code(120, 20, 4, 0.08, gain = 0.5),
    many_units = \() rate_code(120, 150, 2, 0.05, gain = 0.2)
  )
  vapply(cases, function(simulate) {
    mean(vapply(1000 + seq_len(runs), function(seed) {
      set.seed(seed)
      case <- simulate()
      x <- recording_of(list(case$x), case$y)
      mi_decode_scan(x, width = 0.1, permutations = 19, folds = 5)$p_value
    }, 0) <= 0.05)
  }, 0)
}

false_alarms <- function(runs, windows, n = 400) {
  slow <- \() counts_of(4 * exp(0.7 * replicate(8, wander(n, 60))))
  steady <- \() matrix(rpois(n * 8, 3), n)
  path <- \() wander(n, 12)
  turns <- \() cumsum(rnorm(n, 0, 25)) %% 360
  blocks <- \() rep(sample(rep(1:4, n / 40)), each = 10)
  unequal <- \() sample(rep(1:4, n * c(14, 4, 1, 1) / 20))
  measured <- quote(continuous(stimulus))
  given <- quote(continuous(z))
  cases <- list(
    unequal = list(steady, unequal, "stimulus"),
    path = list(slow, path, measured),
    heading = list(slow, turns, quote(circular(stimulus))),
    path_given = list(slow, path, measured, given = given),
    runs_given = list(slow, blocks, "stimulus", given = given)
  )
  vapply(cases, function(case) {
    set.seed(1)
    mean(replicate(runs, {
      x <- recording_of(replicate(windows, case[[1]](), FALSE), case[[2]]())
      x$trials$z <- wander(n, 10)
      mi_decode_scan(
        x, !!case[[3]],
        width = 0.1, permutations = 19, folds = 4, decoder = "linear",
        condition = !!case$given
      )$p_value
    }) <= 0.05)
  }, 0)
}
# nolint end

own <- with_version(speed, NULL, c(199, 999))
print(own, digits = 3)
print(with_version(power, NULL, 100))
print(with_version(false_alarms, NULL, 30, 20))
if (length(other) > 0) {
  theirs <- with_version(speed, other, 4)
  each <- (theirs[, "4"] - theirs[, "0"]) / 4
  ratio <- (theirs[, "0"] + outer(each, c(199, 999))) / own[, c("199", "999")]
  print(cbind(theirs, ratio), digits = 3)
  print(with_version(power, other, 100))
}
