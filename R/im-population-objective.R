#' Give a population its objective, after a trial of both if none is named
#'
#' @param fit List of the settings of [im_population()].
#' @param objective String, or `NULL`.
#' @param k Whole number of units.
#' @inheritParams im_restarts
#' @return The fit, with `traced`, `score` and any `selection`.
#' @noRd
im_add_objective <- function(fit, objective, k, init, settings) {
  if (is.null(objective) && settings$maxit > 0) {
    fit$selection <- im_try_objectives(fit, k, init, settings)
    objective <- fit$selection$objective[fit$selection$chosen]
  }
  fit$traced <- objective %||% "energy"
  fit$score <- if (fit$traced == "energy") "decoder" else "channel"
  if (fit$traced == "information") {
    refuse_im_alternation(settings, "the information")
  }
  fit
}

#' Train a population on each objective, and measure it on other points
#'
#' On its own points the information would always win, even where it has only
#' learned them by heart.
#'
#' @inheritParams im_add_objective
#' @noRd
im_try_objectives <- function(fit, k, init, settings) {
  rows <- utils::head(im_shuffled(fit$n, 0), 2048)
  halves <- lapply(split(rows, seq_along(rows) %% 2), function(half) {
    fit$x[half, , drop = FALSE]
  })
  if (any(vapply(halves, function(x) all(im_variances(x) == 0), NA))) {
    halves <- list(fit$x, fit$x)
  }
  # A far point that was not trained on would use up the budget of both, and
  # leave little to compare.
  halves <- halves[order(-vapply(halves, function(x) sum(im_variances(x)), 0))]
  fit[c("x", "n", "score")] <- list(halves[[1]], nrow(halves[[1]]), "channel")
  settings[c("restarts", "tol")] <- list(1, max(settings$tol, 1e-3))
  objectives <- c("energy", "information")
  found <- vapply(objectives, function(objective) {
    fit$traced <- objective
    fit <- im_add_units(fit, k, init, settings)
    # Neither may win by spending more on the other points.
    fit <- im_meet_budget(fit, halves[[2]], settings)
    held <- list(drive = im_drive(fit, halves[[2]], settings))
    unlist(im_point_bound(fit, held, settings, 1)[c("bound", "point_se")])
  }, numeric(2), USE.NAMES = FALSE)
  # Chance alone must not displace the objective that aims at the information.
  informs <- sum(found[, 2]) > found[1, 1]
  data.frame(
    objective = objectives, held_out = from_nats(found[1, ], fit$base),
    se = from_nats(found[2, ], fit$base),
    chosen = c(!informs, informs)
  )
}
