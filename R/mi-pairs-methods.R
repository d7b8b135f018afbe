redundancy_names <- c(
  broja = "BROJA's", williams_beer = "Williams and Beer's",
  minimum = "the minimum information"
)
pair_tests <- c(synergy = "synergy_p", noise_effect = "noise_p")

#' @export
declare_table.mi_pairs <- function(table, about) { # nolint
  shown <- c(
    "unit1", "unit2", "start", "end", "first", "second", "joint", "synergy",
    "synergy_sd", "noise_effect", "synergy_p", "noise_p"
  )
  pair <- appearance_codes(plain_table(table)[c("unit1", "unit2")])
  pairs <- length(unique(pair))
  width <- about[["width"]]
  lacking <- count_of(
    sum(is.na(table$joint)), if (is.null(width)) "pair" else "row"
  )
  list(
    lines = c(
      paste0(
        "Information about ", about$stimulus, " in ", count_of(pairs, "pair"),
        " of units, in ", unit_name(about$base)
      ),
      paste0(
        "Responses in ", if (!is.null(width)) paste(width, "s windows over "),
        format_interval(about$window[1], about$window[2]),
        "; redundancy is ", redundancy_names[[about$redundancy]]
      ),
      describe_drifting(pair, table$n_effective < table$n, "pair"),
      if (anyNA(table$joint)) paste("Too few shared trials in", lacking)
    ),
    hidden = setdiff(attr(table, "layout")$columns, shown),
    folded = "^.+_(sd|conf_low|conf_high)$",
    glance = c(
      list(
        pairs = pairs, units = length(union(table$unit1, table$unit2)),
        start = about$window[1], end = about$window[2], width = width
      ),
      about[c("stimulus", "redundancy", "permutations", "base")]
    )
  )
}

#' Which pairs pass, at a false discovery rate?
#'
#' @param p Numeric vector, perhaps with `NA`.
#' @param alpha Number.
#' @noRd
discovered <- function(p, alpha) {
  (stats::p.adjust(p, "BH") <= alpha) %in% TRUE
}

#' @rdname mi_pairs
#' @param object An `mi_pairs` result. So is `x`, in the methods.
#' @param alpha Number: the false discovery rate over all rows.
#' @param type String: `"synergy"`, `"noise"` or `"parts"`.
#' @param ... Graphical arguments, for `plot()`.
#' @export
summary.mi_pairs <- function(object, alpha = 0.05, ...) {
  check_dots_empty(...)
  rows <- open_table(object)$rows
  alpha <- check_number(alpha, 0, 1, open = TRUE)
  found <- lapply(pair_tests, function(p) {
    if (p %in% names(rows)) discovered(rows[[p]], alpha)
  })
  windows <- rows[intersect(c("start", "end"), names(rows))]
  places <- list(seq_len(nrow(rows)))
  if (all(dim(windows) > 0)) places <- split(places[[1]], row_codes(windows))
  # Earlier formats have no `noise_dependent`.
  terms <- intersect(pair_amounts, names(rows))
  do.call(rbind, lapply(unname(places), function(own) {
    each <- lapply(terms, function(term) {
      summarise_amount(rows[[term]][own], found[[term]][own])
    })
    list2DF(c(
      lapply(windows, \(edge) rep(edge[own[1]], length(terms))),
      list(term = terms), do.call(Map, c(list(c), each))
    ))
  }))
}

#' One amount's spread over pairs, as a list
#'
#' @param amount Numeric vector, perhaps with `NA`.
#' @param found Logical vector: is it significant? `NULL` if it has no test.
#' @noRd
summarise_amount <- function(amount, found) {
  signs <- if (is.null(found)) NA else sign(amount[found])
  quartiles <- stats::quantile(amount, 1:3 / 4, na.rm = TRUE, names = FALSE)
  list(
    mean = mean(amount, na.rm = TRUE), lower_quartile = quartiles[1],
    median = quartiles[2], upper_quartile = quartiles[3],
    above = sum(signs > 0), below = sum(signs < 0), n = sum(!is.na(amount))
  )
}
