redundancy_names <- c(
  broja = "BROJA's", williams_beer = "Williams and Beer's",
  minimum = "the minimum information"
)

#' @export
declare_table.mi_pairs <- function(table, about) { # nolint
  shown <- c(
    "unit1", "unit2", "first", "second", "joint", "synergy", "synergy_sd",
    "noise_effect", "synergy_p", "noise_p"
  )
  lacking <- count_of(sum(is.na(table$joint)), "pair")
  list(
    lines = c(
      paste0(
        "Information about ", about$stimulus, " in ",
        count_of(nrow(table), "pair"), " of units, in ", unit_name(about$base)
      ),
      paste0(
        "Responses in ", format_interval(about$window[1], about$window[2]),
        "; redundancy is ", redundancy_names[[about$redundancy]]
      ),
      describe_drifting(row.names(table), table$n_effective < table$n, "pair"),
      if (anyNA(table$joint)) paste("Too few shared trials in", lacking)
    ),
    hidden = setdiff(attr(table, "layout")$columns, shown),
    glance = c(
      list(
        pairs = nrow(table), units = length(union(table$unit1, table$unit2)),
        start = about$window[1], end = about$window[2]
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
#' @param alpha Number: the false discovery rate over pairs.
#' @param type String: `"synergy"`, `"noise"` or `"parts"`.
#' @param ... Graphical arguments, for `plot()`.
#' @export
summary.mi_pairs <- function(object, alpha = 0.05, ...) {
  check_dots_empty(...)
  object <- open_table(object)$rows
  alpha <- check_number(alpha, 0, 1, open = TRUE)
  terms <- c(
    "first", "second", "joint", "shuffled", "synergy", "noise_effect",
    "redundant", "unique1", "unique2", "complementary"
  )
  tests <- list(synergy = object$synergy_p, noise_effect = object[["noise_p"]])
  do.call(rbind, lapply(terms, function(term) {
    amount <- object[[term]]
    p <- tests[[term]]
    signs <- if (is.null(p)) NA else sign(amount[discovered(p, alpha)])
    quartiles <- stats::quantile(amount, 1:3 / 4, na.rm = TRUE, names = FALSE)
    data.frame(
      term,
      mean = mean(amount, na.rm = TRUE), lower_quartile = quartiles[1],
      median = quartiles[2], upper_quartile = quartiles[3],
      above = sum(signs > 0), below = sum(signs < 0), n = sum(!is.na(amount))
    )
  }))
}

#' @rdname mi_pairs
#' @export
plot.mi_pairs <- function(x, type = c("synergy", "noise", "parts"),
                          alpha = 0.05, ...) {
  type <- check_choice(type)
  alpha <- check_number(alpha, 0, 1, open = TRUE)
  rows <- rows_to_plot(open_table(x), NULL)
  base <- attr(x, "about")$base
  local_panels()
  switch(type,
    synergy = plot_joint(
      rows$first + rows$second, rows$joint, rows$synergy_sd, rows$synergy_p,
      c("Sum of the units' information", "Synergy", "Redundancy", "Additive"),
      alpha, base, ...
    ),
    noise = plot_joint(
      rows$shuffled, rows$joint, NULL, rows[["noise_p"]],
      c("Shuffled within stimuli", "Helped", "Harmed", "No effect"),
      alpha, base, ...
    ),
    parts = plot_parts(rows, base, ...)
  )
  invisible(x)
}

#' Draw joint information against what it would be with no effect
#'
#' @param null,joint Numeric vectors, by pair.
#' @param sd,p Numeric vectors about their difference, or `NULL`.
#' @param words Character vector that names the axis, the pairs above and below
#'   the diagonal, and the diagonal.
#' @param alpha,base Numbers.
#' @param ... The user's graphical arguments.
#' @noRd
plot_joint <- function(null, joint, sd, p, words, alpha, base, ...) {
  kind <- rep(3, length(joint))
  if (!is.null(p)) kind <- ifelse(discovered(p, alpha), 2 - (joint > null), 3)
  colours <- c(plot_colours(2)[2:1], "grey45")
  shapes <- c(17, 16, 1)
  labels <- c(
    paste0(words[2:3], " (FDR ", alpha, ")"),
    if (is.null(p)) "Pair, not tested" else "Not significant", words[4],
    "95% interval"
  )
  shown <- c(1:3 %in% kind, TRUE, !is.null(sd))
  key <- key_entry(
    labels, c(colours, "grey20", "grey60"),
    pch = c(shapes, NA, NA), lty = c(0, 0, 0, 2, 1)
  )
  margin <- stats::qnorm(0.975) * (sd %||% 0)
  top <- max(null, joint + margin, 1e-3)
  open_plot(list(
    x = c(0, top), y = c(0, top), key = key[shown, ],
    xlab = information_label(base, words[1]),
    ylab = information_label(base, "Joint information")
  ), ...)
  graphics::segments(0, 0, top, top, lty = 2, col = "grey20")
  graphics::segments(
    null, pmax(joint - margin, 0), null, joint + margin,
    col = grDevices::adjustcolor(colours, 0.4)[kind]
  )
  last <- order(-kind)
  graphics::points(
    null[last], joint[last],
    pch = shapes[kind[last]], col = colours[kind[last]], cex = 0.8
  )
}

#' Draw the decomposition of the most informative pairs, as stacked bars
#'
#' @param rows Data frame: rows of an `mi_pairs`.
#' @inheritParams plot_joint
#' @noRd
plot_parts <- function(rows, base, ...) {
  rows <- rows[rev(utils::head(order(-rows$joint), 20)), ]
  parts <- rows[c("redundant", "unique1", "unique2", "complementary")]
  colours <- plot_colours(6)[c(1, 6, 4, 2)]
  at <- seq_len(nrow(rows))
  open_plot(list(
    x = c(0, max(rows$joint, 1e-3)), y = 0.5 + c(0, nrow(rows)),
    y_axis = axis_labels(pair_labels(rows$unit1, "+", rows$unit2)),
    xlab = information_label(base, "Joint information"),
    key = key_entry(
      c("Redundant", "Unique to first", "Unique to second", "Complementary"),
      colours,
      lty = 1, lwd = 8
    )
  ), ...)
  ends <- Reduce(`+`, parts, 0, accumulate = TRUE)
  for (k in seq_along(parts)) {
    graphics::rect(
      ends[[k]], at - 0.4, ends[[k + 1]], at + 0.4,
      col = colours[k], border = "white"
    )
  }
}
