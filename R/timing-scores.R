#' Decode a unit's trains at every resolution
#'
#' @inheritParams time_unit_trains
#' @return A list, in nats. `train` and `count` hold the trials' `scores`, with
#'   a column for each resolution and one for the folds' own choice among them,
#'   and those columns' means after each shuffle, as the rows of `null`. The
#'   gain's sd is at least `least_sd`, which has `freedom` degrees of freedom.
#'   `weight` is each resolution's part in the choice.
#' @noRd
decoder_scores <- function(unit, about, control) {
  plans <- unit$dealings
  decode <- function(features) {
    lapply(plans, function(plan) {
      # Noise is fitted between near bins only, to keep time linear in the bins.
      plan$session <- (seq_len(ncol(features)) - 1L) %/% 24L + 1L
      decoded <- cross_decode(features, plan, quietly(control))
      trained <- nrow(features) - tabulate(plan$fold)
      list(
        ratio = exp(decoded$information[, 1]),
        evidence = trained * decoded$tuning[, "inner"]
      )
    })
  }
  average <- function(decoders, prior) {
    each <- lapply(seq_along(plans), function(k) {
      average_decoders(lapply(decoders, `[[`, k), prior, plans[[k]]$fold)
    })
    lapply(do.call(Map, c(cbind, each)), rowMeans)
  }
  root <- response_features(cbind(unit$count), about$kind, 0)
  knots <- unique(stats::quantile(root[, 1], names = FALSE))
  curve <- cbind(root, abs(outer(root[, 1], knots, `-`)))
  counted <- list(decode(root), decode(curve))
  widths <- about$resolutions[-1]
  timed <- lapply(widths, function(width) {
    control$report(sum(1 / widths[widths > width]) / sum(1 / widths))
    # The 1 leaves the few spikes of a narrow bin nearly linear.
    bins <- overlapping_counts(unit, about$edges, width)
    decode(cbind(curve, response_features(bins, about$kind, 1)))
  })
  prior <- c(1 / 2, 1 / 2, rep(1 / length(timed), length(timed)))
  all <- average(c(counted, timed), prior)
  scores <- log(cbind(
    average(counted, c(1, 1))$ratio,
    vapply(timed, \(one) average(list(one), 1)$ratio, root[, 1]), all$ratio
  ))
  null <- matrix(0, 2, ncol(scores))
  list(
    train = list(scores = scores, null = null),
    count = list(scores = scores[, rep(1, ncol(scores))], null = null),
    least_sd = 0, freedom = Inf,
    weight = c(sum(all$weight[1:2]), all$weight[-(1:2)])
  )
}

#' Average decoders' probabilities, by their evidence within each training set
#'
#' @param decoders List of lists: by trial, the `ratio` of its stimulus's
#'   probability to its share; by fold, the log `evidence`.
#' @param prior Numeric vector: their weights beforehand.
#' @param fold Integer vector over the trials.
#' @return A list of the trials' `ratio`, and each decoder's mean `weight`.
#' @noRd
average_decoders <- function(decoders, prior, fold) {
  collect <- function(field) do.call(cbind, lapply(decoders, `[[`, field))
  evidence <- collect("evidence")
  weight <- exp(evidence - apply(evidence, 1, max))
  weight <- proportions(weight * rep(prior, each = nrow(weight)), 1)
  weight <- weight[fold, , drop = FALSE]
  list(ratio = rowSums(weight * collect("ratio")), weight = colMeans(weight))
}

#' Classify a unit's trains by their distances at every resolution
#'
#' @inheritParams time_unit_trains
#' @return As for `decoder_scores()`.
#' @noRd
metric_scores <- function(unit, about, control) {
  plan <- unit$plan
  if (plan$runs) plan$group <- plan$fold
  found <- source_spikes(unit$source, about$edges)
  trial <- factor(found$trial, seq_along(unit$row))
  time <- found$time
  donors <- trial_donors(unit$relabellings, about$shuffles + 1)
  costs <- c(0, 1 / about$resolutions[-1])
  classify <- function(time, shuffles, done) {
    own <- control
    own$report <- \(share) control$report((done + share) / (1 + exchanges))
    sorted <- order(trial, time)
    trains <- unname(split(time[sorted], trial[sorted]))
    orders <- donors[, c(1, 1 + shuffles)]
    cpp_metric_information(trains, costs, plan, orders, own)
  }
  exchanges <- about$exchanges
  real <- classify(time, seq_len(about$shuffles), 0)

  # Each exchange takes its share of the shuffles.
  each <- ceiling(about$shuffles / exchanges)
  spikes <- shuffle_plan(rep(1L, length(time)), seed = unit$seed)
  exchanged <- lapply(seq_len(exchanges), function(k) {
    dealt <- if (length(time) > 0) draw_shuffles(spikes, 1, k)
    classify(time[dealt], (k * each + seq_len(each)) %% about$shuffles + 1, k)
  })
  null <- function(found) t(found$information[, -1, drop = FALSE])
  means <- do.call(cbind, lapply(exchanged, \(one) one$information[, 1]))
  list(
    train = list(scores = real$scores, null = null(real)),
    count = list(
      scores = Reduce(`+`, lapply(exchanged, `[[`, "scores")) / exchanges,
      null = do.call(rbind, lapply(exchanged, null))
    ),
    least_sd = apply(means, 1, stats::sd) * sqrt(1 + 1 / exchanges),
    freedom = exchanges - 1,
    weight = proportions(tabulate(real$chosen[plan$fold], length(costs)))
  )
}
