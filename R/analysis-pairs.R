max_unit_pairs <- 5e5

#' The pairs of two sets of units that were recorded together
#'
#' @param x A checked `spike_trials` object.
#' @param first,second Integer vectors: positions of units.
#' @param ordered Flag: are (a, b) and (b, a) two pairs? If not, the sets must
#'   be the same.
#' @param call Environment of the user's call.
#' @return An integer matrix with a row for each pair.
#' @noRd
pairs_together <- function(x, first, second, ordered, call = caller_env()) {
  session <- unit_sessions(x)
  partners <- split(second, factor(session[second], seq_len(max(session))))
  partners <- partners[session[first]]
  n <- sum(as.double(lengths(partners))) - sum(first %in% second)
  check_pair_count(if (ordered) n else n / 2, call)
  pairs <- cbind(rep(first, lengths(partners)), unname(unlist(partners)))
  place <- array(match(pairs, first, 0), dim(pairs))
  wanted <- if (ordered) pairs[, 1] != pairs[, 2] else place[, 1] < place[, 2]
  if (!any(wanted)) {
    units <- x$units$unit[union(first, second)]
    if (length(units) == 1) {
      abort_infobound(
        "Two units are needed, but there is only {.val {units}}.",
        call = call
      )
    }
    abort_apart(units, call)
  }
  pairs[wanted, , drop = FALSE]
}

#' Refuse too many pairs
#'
#' @param n Whole number of pairs.
#' @inheritParams pairs_together
#' @noRd
check_pair_count <- function(n, call) {
  if (n > max_unit_pairs) {
    abort_infobound(c(
      "There are {format_count(n)} pairs, and the limit is
       {format_count(max_unit_pairs)}.",
      i = "Choose fewer units."
    ), call = call)
  }
}

#' Refuse units that were recorded apart
#'
#' @param units Character vector of names.
#' @inheritParams pairs_together
#' @noRd
abort_apart <- function(units, call) {
  abort_infobound(c(
    "The units {.val {first_few(units)}} were not recorded together.",
    i = "Units that have their own trials were, if they name the same
         {.field session}."
  ), call = call)
}

#' Measure pairs of units, here or on the user's future plan
#'
#' @param design A design.
#' @param pairs Integer matrix of units' positions, with a row for each pair.
#' @param windows List of `start` and `end`, in whole ns: those in which
#'   `arrange` is to see the counts.
#' @param arrange Function of the `rows` of a pair's shared trials and a list of
#'   its two units' `counts` (trials by windows), both in order of time, and a
#'   `seed`. It gives a `shuffle_plan()` whose `trials` are those to use, or
#'   `NULL` if nothing can be estimated.
#' @param core Function of the package, `core(job, settings, control)`, that
#'   gives `size` numbers for each of a job's pairs.
#' @param settings List.
#' @param size Whole number.
#' @inheritParams pairs_together
#' @inheritParams run_core
#' @return A list of `values`, a matrix with a column for each pair, and by pair
#'   the number of `trials`, and its plan's `blocks` if it has any.
#' @noRd
measure_pairs <- function(design, pairs, windows, arrange, core, settings, size,
                          label, threads, call = caller_env()) {
  seeds <- draw_seed(max(design$session))
  cells <- design_cells(design, "stimulus", 10, 8)
  prepare <- function(chosen) {
    units <- unique(c(pairs[chosen, ]))
    sources <- lapply(units, \(k) unit_source(design$x, k, design$rows[[k]]))
    counts <- lapply(sources, source_responses, windows)
    each <- lapply(chosen, function(k) {
      own <- match(pairs[k, ], units)
      trials <- shared_trials(design, pairs[k, ], call)
      rows <- design$rows[[pairs[k, 1]]][trials[[1]]]
      shared <- Map(\(all, kept) all[kept, , drop = FALSE], counts[own], trials)
      plan <- if (length(rows) > 0) {
        arrange(rows, shared, seeds[design$session[pairs[k, 1]]])
      }
      timed <- all(design$timed[pairs[k, ]])
      list(
        units = own, first = trials[[1]][plan$trials],
        second = trials[[2]][plan$trials], plan = plan,
        design = design_sample(design, rows[plan$trials], timed, cells)
      )
    })
    list(sources = sources, pairs = each)
  }
  done <- run_jobs(
    batch_jobs(lengths(design$rows)[pairs[, 1]], 1e6, call), run_pair_job,
    core = core, settings = settings, size = size,
    prepare = prepare, label = label, threads = threads, call = call
  )
  result <- do.call(Map, c(list(c), done))
  dim(result$values) <- c(size, nrow(pairs))
  result
}

#' Measure those of a job's pairs that have a plan
#'
#' @param job List of `sources` and `pairs`, from `measure_pairs()`.
#' @param control List from `run_core()`.
#' @inheritParams measure_pairs
#' @noRd
run_pair_job <- function(job, core, settings, size, control) {
  plans <- lapply(job$pairs, `[[`, "plan")
  usable <- lengths(plans) > 0
  job$pairs <- job$pairs[usable]
  values <- matrix(NA_real_, size, length(plans))
  values[, usable] <- core(job, settings, control)
  list(
    values = values, trials = vapply(plans, \(own) length(own$trials), 0L),
    blocks = vapply(plans, \(own) own$blocks %||% 1L, 0L)
  )
}

#' The trials that two units share, on whose stimuli they must agree
#'
#' @param units Two whole numbers: their positions.
#' @inheritParams measure_pairs
#' @return For each unit, the trials' places among its rows, in order of time.
#' @noRd
shared_trials <- function(design, units, call) {
  rows <- design$rows[units]
  second <- match(design$real[rows[[1]]], design$real[rows[[2]]])
  trials <- list(which(!is.na(second)), second[!is.na(second)])
  rows <- Map(`[`, rows, trials)
  stimuli <- lapply(rows, \(own) unclass(design$columns$stimulus[own]))
  differs <- rows[[1]][stimuli[[1]] != stimuli[[2]]]
  if (length(differs) > 0) {
    x <- design$x # nolint: object_usage_linter.
    abort_infobound(c(
      "The units {.val {x$units$unit[units]}} are of one session, but have
       different stimuli in trial {.val {x$trials$trial[differs[1]]}}.",
      i = "If they were recorded apart, give each its own {.field session}."
    ), call = call)
  }
  trials
}

#' Does each unit's response wander from trial to trial, within groups?
#'
#' Among interleaved stimuli, drift cannot pass for tuning, but it can for a
#' link between units.
#'
#' @param responses List of numeric vectors in order of time, perhaps with `NA`.
#' @param group Integer vector of the same length.
#' @inheritParams measure_pairs
#' @noRd
each_wanders <- function(design, responses, group) {
  sample <- core_sample(
    list(), NULL, group, !design$independent, length(group)
  )
  wanders(judge_drift(sample, responses))
}
