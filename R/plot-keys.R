key_size <- 0.85

#' Entries of a plot's key, which `rbind()` joins
#'
#' @param label Character vector; with none, there is no entry.
#' @param col,pch,lty,lwd As in [graphics::par()]. An entry with neither a
#'   symbol nor a line is a heading.
#' @noRd
key_entry <- function(label, col = "grey20", pch = NA, lty = 0, lwd = 1) {
  if (length(label) > 0) data.frame(label, col, pch, lty, lwd, row.names = NULL)
}

#' The key to some lines; past twelve, to a sample of their scale of colours
#'
#' @param names,colours Character vectors of one length.
#' @param heading String or `NULL`.
#' @noRd
series_key <- function(names, colours, heading = NULL) {
  if (length(names) == 0) {
    return(NULL)
  }
  shown <- round(seq(1, length(names), length.out = min(length(names), 12)))
  rbind(
    key_entry(sprintf("%s:", heading)),
    key_entry(brief_names(names)[shown], colours[shown], lty = 1, lwd = 2)
  )
}

#' The key to the bands of some curves, and to the curve if there is only one
#'
#' @param label String.
#' @param colours Character vector: those of the curves.
#' @noRd
band_key <- function(label, colours) {
  one <- length(colours) == 1
  key_entry(label, if (one) colours else "grey80", NA, 1, if (one) 2 else 8)
}

#' Run a key's entries into rows, like words
#'
#' @param key Data frame from `key_entry()`, or `NULL`.
#' @param width Number of inches.
#' @return The key with each entry's `row`, and the width of its `symbol` in
#'   inches.
#' @noRd
fit_key <- function(key, width) {
  if (is.null(key)) {
    return(NULL)
  }
  line <- key_size * line_height()
  key$symbol <- line * ifelse(key$lty > 0, 1.6, ifelse(is.na(key$pch), 0, 0.9))
  key$label <- shorten(key$label, max(width - 1.6 * line, line), key_size)
  key$row <- 1
  for (k in seq_len(nrow(key))[-1]) {
    if (key_edges(key)$right[k] > width) key$row[k:nrow(key)] <- key$row[k] + 1
  }
  key
}

#' The `left` and `right` of each entry in its row, in inches
#'
#' @param key Data frame from `fit_key()`.
#' @noRd
key_edges <- function(key) {
  gap <- key_size * line_height()
  own <- key$symbol + graphics::strwidth(key$label, "inches", key_size)
  right <- stats::ave(own + gap, key$row, FUN = cumsum) - gap
  list(left = right - own, right = right)
}

#' Draw a key from `fit_key()` above the plot
#'
#' @inheritParams key_edges
#' @noRd
draw_key <- function(key) {
  line <- key_size * line_height()
  left <- graphics::grconvertX(0, "npc", "inches") + key_edges(key)$left
  across <- function(inches) graphics::grconvertX(left + inches, "inches")
  top <- graphics::grconvertY(1, "npc", "inches")
  y <- graphics::grconvertY(
    top + (max(key$row) - key$row + 0.8) * line, "inches"
  )
  end <- key$symbol - 0.3 * line
  graphics::segments(
    across(0), y, across(end),
    col = key$col, lty = key$lty, lwd = key$lwd, lend = "butt", xpd = NA
  )
  graphics::points(across(end / 2), y, pch = key$pch, col = key$col, xpd = NA)
  # Without the 0.5, each label is centred by its own letters, and they wobble.
  graphics::text(
    across(key$symbol), y, key$label,
    adj = c(0, 0.5), cex = key_size, xpd = NA
  )
}

#' The ticks of a key to colours
#'
#' @param key List of the `range` of the colours and their `label`.
#' @noRd
colour_ticks <- function(key) {
  ticks <- pretty(key$range, 4)
  ticks[ticks >= key$range[1] & ticks <= key$range[2]]
}

#' The lines of margin that a key to colours needs
#'
#' @param key As for `colour_ticks()`, or `NULL`.
#' @noRd
colour_key_lines <- function(key) {
  if (is.null(key)) {
    return(0)
  }
  3.3 + text_width(format(colour_ticks(key)), key_size) / line_height()
}

#' Draw a key to colours in the right margin
#'
#' @inheritParams colour_ticks
#' @noRd
draw_colour_key <- function(key) {
  edge <- graphics::grconvertX(1, "npc", "inches")
  across <- graphics::grconvertX(edge + c(0.5, 1.3) * line_height(), "inches")
  colours <- heat_colours()
  steps <- graphics::grconvertY(0:length(colours) / length(colours), "npc")
  graphics::rect(
    across[1], steps[-length(steps)], across[2], steps[-1],
    col = colours, border = colours, lwd = 0.5, xpd = NA
  )
  ticks <- colour_ticks(key)
  height <- (ticks - key$range[1]) / diff(key$range)
  graphics::text(
    across[2], graphics::grconvertY(height, "npc"), format(ticks, trim = TRUE),
    pos = 4, offset = 0.25, cex = key_size, xpd = NA
  )
  room <- graphics::par("pin")[2] + 2 * line_height()
  size <- min(max(room / text_width(key$label, 1), 0.6), 1)
  graphics::mtext(
    key$label, 4, colour_key_lines(key) - 1.4,
    las = 0, cex = size * graphics::par("cex")
  )
}
