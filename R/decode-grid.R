# A measured stimulus is decoded as one of many small cells. The information
# about its cell is a lower bound on that about its value.

fewest_measured <- 10

#' Cut a measured stimulus into cells
#'
#' @param design A design.
#' @param rows List: each unit's usable rows.
#' @param call Environment of the user's call.
#' @return A list. By row, the cell `y`, and `values`, with a column for each
#'   dimension. And the `grid`: matrices of the cells' `centres`, and of their
#'   `places` from 0 to 1, with each dimension's `periods` and `names`.
#' @noRd
stimulus_grid <- function(design, rows, call) {
  own <- grepl("^stimulus", names(design$columns))
  values <- unname(do.call(cbind, design$columns[own]))
  periods <- unname(design$periods[names(design$columns)[own]])
  used <- unlist(rows, use.names = FALSE)
  n <- max(lengths(rows))
  check_measured_stimulus(values[used, , drop = FALSE], n, call)
  # Angles go from the first trial's, so that their zero does not matter.
  origin <- values[used[1], ] * (periods > 0)
  each <- lapply(seq_along(periods), function(k) {
    onward <- values[used, k] - origin[k]
    # Rounding errors, as from a whole turn, must not part equal values.
    onward <- if (periods[k] > 0) {
      round((onward / periods[k]) %% 1, 10) %% 1 * periods[k]
    } else {
      without_rounding_errors(onward)
    }
    list(onward = onward, place = grid_places(onward, periods[k]))
  })
  each <- do.call(Map, c(cbind, each))
  for (k in seq_along(periods)) {
    alike <- match(each$onward[, k], each$onward[, k])
    values[used, k] <- values[used[alike], k]
  }
  most <- if (length(periods) == 1) min(n / 4, 128) else min(n / 2, 400)
  side <- max(floor(min(most, 1e7 / n)^(1 / length(periods))), 2)
  cell <- row_codes(as.data.frame(pmin(floor(each$place * side), side - 1)))
  means <- lapply(each, \(own) unname(rowsum(own, cell)) / tabulate(cell))
  centres <- sweep(means$onward, 2, origin, "+")
  turning <- periods[col(centres)] > 0
  centres[turning] <- (centres %% periods[col(centres)])[turning]
  list(
    y = factor(replace(rep(NA, nrow(values)), used, cell), seq_len(max(cell))),
    values = values,
    grid = list(
      centres = centres, places = means$place, periods = periods,
      names = design$shown[own]
    )
  )
}

#' Place values between 0 and 1, half by their size and half by their rank
#'
#' By rank alone, the cells would crowd where an animal waits. By size alone, a
#' long tail would take most of them.
#'
#' @param values Numeric vector.
#' @param period Number: a full turn, or 0 if they are no angles.
#' @noRd
grid_places <- function(values, period) {
  span <- if (period > 0) period else diff(range(values))
  size <- if (span > 0) (values - min(values)) / span else 0
  (size + (rank(values) - 0.5) / length(values)) / 2
}

#' Refuse a measured stimulus that cannot be decoded
#'
#' @param values Numeric matrix of trials by dimensions.
#' @param n Whole number: the most trials of a unit.
#' @inheritParams stimulus_grid
#' @noRd
check_measured_stimulus <- function(values, n, call) {
  faults <- c(
    "A measured {.arg stimulus} may have 1 or 2 dimensions, not
     {ncol(values)}." = ncol(values) > 2,
    "A measured {.arg stimulus} must be finite, and under 1e100 in size." =
      any(abs(values) > 1e100),
    "A measured {.arg stimulus} needs {fewest_measured} trials, not {n}." =
      n < fewest_measured,
    "{.arg stimulus} has the same value in every trial." =
      all(values == values[rep(1, nrow(values)), ])
  )
  if (any(faults)) abort_infobound(names(which(faults))[1], call = call)
}

#' How often does a measured stimulus visit both sides of its range?
#'
#' A visit ends only at the other side, so that jitter adds none.
#'
#' @param places Numeric matrix of trials, in order of time, by dimensions.
#' @param periods Numeric vector by dimension, 0 if it is no angle.
#' @return The fewest visits to a side, over the dimensions that vary.
#' @noRd
count_visits <- function(places, periods) {
  min(Inf, unlist(lapply(seq_along(periods), function(k) {
    place <- places[, k]
    if (periods[k] > 0) place <- cospi(2 * place)
    sides <- stats::quantile(place, c(0.25, 0.75), names = FALSE)
    if (sides[1] == sides[2]) sides <- range(place)
    side <- (place >= sides[2]) - (place <= sides[1])
    if (any(side != 0)) length(rle(side[side != 0])$values) %/% 2
  })))
}

#' A matrix with a column for each dimension, as columns of a table
#'
#' @param values Numeric matrix.
#' @param name String: that of the first column. A second has `2` added.
#' @noRd
dimension_columns <- function(values, name) {
  stats::setNames(
    as.data.frame(values), paste0(name, c("", "2")[seq_len(ncol(values))])
  )
}
