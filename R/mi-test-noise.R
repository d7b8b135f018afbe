#' How many units' errors does each estimate's error repeat, itself included?
#'
#' It is the variance of a set's summed errors over the sum of their variances,
#' in the nearest of a few windows.
#'
#' @param errors List from `run_scan()`.
#' @param team Integer vector by series, from `scan_teams()`.
#' @param set Integer vector by series, which may join teams.
#' @return A numeric vector by row of the scan.
#' @noRd
error_copies <- function(errors, team, set) {
  set <- match(set, unique(set))
  copies <- matrix(1, max(set), nrow(errors$squares))
  if (length(errors$keys) > 0) {
    own <- set[match((errors$keys - 1) %/% errors$trials + 1, team)]
    place <- (own - 1) * errors$trials + (errors$keys - 1) %% errors$trials
    sums <- rowsum(errors$sums, place)
    together <- rowsum(sums^2, sort(unique(place)) %/% errors$trials)
    own <- sort(unique(own))
    alone <- rowsum(t(errors$squares), set)[own, , drop = FALSE]
    copies[own, ] <- ifelse(alone > 0, together / alone, 1)
  }
  c(t(copies[set, errors$nearest, drop = FALSE]))
}

#' How alike are the errors of estimates from units recorded together?
#'
#' @param series List from `scan_series()`.
#' @inheritParams error_copies
#' @return A list by row of the scan: its `session`, its `team` of the series of
#'   one session and level, and their mean `correlation`.
#' @noRd
shared_noise <- function(series, errors) {
  n <- length(errors$nearest)
  team <- row_codes(series[c("session", "level")])
  others <- rep(pmax(tabulate(team)[team] - 1, 1), each = n)
  list(
    session = rep(series$session, each = n), team = rep(team, each = n),
    correlation = (error_copies(errors, series$team, team) - 1) / others
  )
}

#' By how much does shared noise raise the square of a t statistic?
#'
#' @param draws Integer vector by row of the scan.
#' @inheritParams draw_means
#' @inheritParams test_cells
#' @return A number for each window, at least 1.
#' @noRd
noise_inflation <- function(cells, draws, call) {
  kept <- kept_shuffles(cells$scan, call)
  vapply(split(seq_along(kept$column), cells$window), function(own) {
    team <- kept$team[kept$column[own]]
    correlation <- kept$correlation[kept$column[own]]
    draw <- draws[own]
    # For each row, the covariance of its error with those of a set of rows.
    within <- function(...) {
      set <- row_codes(data.frame(team, ...))
      sum(1 + correlation * (tabulate(set)[set] - 1))
    }
    n <- length(unique(draw))
    effect <- if (n > 1) within() / within(draw) else 1
    # What the draws share is also missing from the spread between them.
    max(1, effect * (n - 1) / max(n - effect, 1e-6))
  }, 0, USE.NAMES = FALSE)
}
