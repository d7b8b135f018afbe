#' Start an empty plot whose settings the user's `...` may override
#'
#' Keys stand in the margins, so they cover no data whatever the limits. A
#' margin that is too narrow for its text is widened, for this panel alone.
#'
#' @param defaults Named list of arguments to [graphics::plot.default()], and
#'   perhaps:
#'   * `key`: rows from `key_entry()`, and `key_panels`, across how many panels
#'     it may run;
#'   * `colour_key`: a list of `range` and `label`;
#'   * `x_axis`, `y_axis`: lists from `axis_labels()`;
#'   * `sides`: the first two of another panel's `par("plt")`, to line up with;
#'   * `fixed`: a flag, to widen no margin.
#' @param ... The user's graphical arguments, such as `main` or `xlim`.
#' @noRd
open_plot <- function(defaults, ...) {
  check_graphics(...)
  settings <- utils::modifyList(defaults, list(...))
  reset_plot_region()
  graphics::plot.new()
  parts <- fit_margins(settings)
  graphics::par(new = TRUE)

  standard <- settings[names(settings) %in% graphical_arguments()]
  standard[c("xaxt", "yaxt")[lengths(parts$axes) > 0]] <- "n"
  standard[c("type", "ann")] <- list("n", FALSE)
  do.call(graphics::plot.default, standard, quote = TRUE)
  for (side in which(lengths(parts$axes) > 0)) {
    draw_axis(side, parts$axes[[side]], settings)
  }
  if (settings$ann %||% graphics::par("ann")) draw_titles(settings, parts$lines)
  if (!is.null(parts$key)) on_each_redraw(draw_key, parts$key)
  if (!is.null(settings$colour_key)) {
    on_each_redraw(draw_colour_key, settings$colour_key)
  }
}

#' Call a function now, and again whenever the plot is resized or copied
#'
#' What is placed in inches would otherwise stretch with the plot.
#'
#' @param draw Function.
#' @param value Its argument.
#' @noRd
on_each_redraw <- function(draw, value) {
  grDevices::recordGraphics(
    draw(value), list(draw = draw, value = value), baseenv()
  )
}

#' The names of the graphical arguments that a user may pass
#'
#' @noRd
graphical_arguments <- function() {
  known <- c(names(formals(graphics::plot.default)), names(graphics::par()))
  setdiff(known, "type")
}

#' Refuse arguments that base graphics does not know
#'
#' @param ... The user's graphical arguments.
#' @noRd
check_graphics <- function(...) {
  unknown <- setdiff(rlang::names2(list(...)), graphical_arguments())
  if (length(unknown) > 0) {
    abort_infobound(c(
      "Unknown argument{?s}: {.arg {sub('^$', '(unnamed)', unknown)}}.",
      i = "Check the spelling."
    ), call = quote(plot()))
  }
}

#' Lay out the text around a new panel, and leave it room
#'
#' @param settings List, as `defaults` of `open_plot()`.
#' @return List: the `axes` and the `key` as they fit, and the `lines` of the
#'   margins on which the titles go, with `NA` for the middle of the margin.
#' @noRd
fit_margins <- function(settings) {
  line <- line_height()
  figure <- graphics::par("fin")
  given <- graphics::par("mai")
  titles <- title_lines(settings)
  widen <- function(lines, at) pmax(given[at], lines * line)

  up <- fit_axis(custom_axis(settings, "y"), 0.3 * figure[1])
  left <- 1.1 + (up$depth %||% tick_width(settings)) / line
  if (!has_axis(settings, "y")) left <- 0.3
  right <- colour_key_lines(settings$colour_key)
  margins <- given
  margins[c(2, 4)] <- widen(c(left + 1.2 * titles[["ylab"]], right), c(2, 4))
  if (!is.null(settings$sides)) {
    margins[c(2, 4)] <- abs(0:1 - settings$sides) * figure[1]
  }

  width <- figure[1] - sum(margins[c(2, 4)])
  across <- fit_axis(custom_axis(settings, "x"), 0.25 * figure[2], width)
  bottom <- 1.2 + (across$depth %||% (0.8 * line)) / line
  if (!has_axis(settings, "x")) bottom <- 0.2
  reach <- figure[1] * (settings$key_panels %||% 1) - margins[2] - 0.3 * line
  key <- fit_key(settings[["key"]], reach)
  top <- 0.5 + max(0, key$row + 0.3) * key_size
  margins[c(1, 3)] <- widen(c(
    bottom + 1.2 * titles[["xlab"]], top + 1.3 * titles[["main"]]
  ), c(1, 3))
  shape <- if (identical(settings$asp, 1) && identical(settings$xaxs, "i")) {
    vapply(settings[c("x", "y")], \(side) diff(range(side)), 0)
  }
  if (!isTRUE(settings$fixed) && (any(margins != given) || !is.null(shape))) {
    on_each_redraw(set_plot_region, list(margins = margins, shape = shape))
  }
  # Where the key leaves room, a title is level with those of base graphics.
  if (given[3] / line / 2 - 0.45 * titles[["main"]] >= top) top <- NA
  list(axes = list(across, up), key = key, lines = c(bottom, left, top))
}

#' The lines of text in `xlab`, `ylab` and `main`
#'
#' @inheritParams fit_margins
#' @noRd
title_lines <- function(settings) {
  vapply(c("xlab", "ylab", "main"), function(name) {
    text <- if (!isFALSE(settings$ann)) settings[[name]]
    if (is.character(text)) text <- unlist(strsplit(text, "\n"))
    if (is.language(text)) 1L else length(text)
  }, 0L)
}

#' The height of a line of the margins, in inches
#'
#' @noRd
line_height <- function() {
  graphics::par("cin")[2] * graphics::par("cex") * graphics::par("mex")
}

#' Place the plot within the figure, of which it keeps at least a fifth
#'
#' @param region List: the least `margins`, in inches, and `NULL` or the
#'   `shape` to keep, as a width and a height.
#' @noRd
set_plot_region <- function(region) {
  figure <- graphics::par("fin")
  margins <- rbind(region$margins[c(2, 4)], region$margins[c(1, 3)])
  margins <- margins * pmin(0.8 * figure / rowSums(margins), 1)
  if (!is.null(region$shape)) {
    room <- figure - rowSums(margins)
    margins <- margins + (room - region$shape * min(room / region$shape)) / 2
  }
  share <- margins / figure
  graphics::par(plt = c(rbind(share[, 1], 1 - share[, 2])))
}

#' Let the margins place the plot again
#'
#' @noRd
reset_plot_region <- function() {
  graphics::par(mar = graphics::par("mar"))
}

#' Draw the titles, each small enough for its side of the figure
#'
#' @param settings List, as `defaults` of `open_plot()`.
#' @param lines Three numbers: the lines for `xlab`, `ylab` and `main`.
#' @noRd
draw_titles <- function(settings, lines) {
  region <- graphics::par("plt")
  middle <- c(mean(region[1:2]), mean(region[3:4]))
  room <- 1.96 * pmin(middle, 1 - middle) * graphics::par("fin")
  style <- settings[grepl("[.](lab|main|sub)$|^(family|adj)$", names(settings))]
  titles <- data.frame(
    name = c("xlab", "ylab", "main", "sub"), room = room[c(1, 2, 1, 1)],
    line = c(lines, lines[1] + 1.1),
    size = paste0("cex.", c("lab", "lab", "main", "sub"))
  )
  for (k in which(lengths(settings[titles$name]) > 0)) {
    text <- settings[titles$name[k]]
    size <- settings[[titles$size[k]]] %||% graphics::par(titles$size[k])
    shrink <- min(titles$room[k] / text_width(text[[1]], size), 1)
    own <- replace(style, titles$size[k], size * max(shrink, 0.6))
    do.call(graphics::title, c(text, own, line = titles$line[k]), quote = TRUE)
  }
}
