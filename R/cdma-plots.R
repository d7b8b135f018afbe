#' An axis of users
#'
#' @param G Numeric matrix of codes.
#' @noRd
cdma_user_axis <- function(G) {
  at <- seq_len(ncol(G))
  if (length(at) > 24) {
    at <- intersect(c(1, pretty(at)), at)
  }
  axis_labels(cdma_users(G)[at], at, tick = TRUE)
}

#' Draw an amount for each user, under the ceiling of one bit
#'
#' @param x A `cdma_bound` or `cdma_information`.
#' @param what String: the quantity.
#' @param margin Numeric vector: half the length of each error bar.
#' @param ... The user's graphical arguments.
#' @noRd
cdma_plot_users <- function(x, what, margin, ...) {
  local_panels()
  users <- seq_along(x$per_user)
  one_bit <- cdma_ceiling(1, x$base)
  open_plot(list(
    x = range(users) + c(-0.5, 0.5), y = range(0, one_bit, x$per_user),
    xlab = "User", ylab = information_label(x$base, what),
    x_axis = cdma_user_axis(x$G),
    key = rbind(
      key_entry("Ceiling", lty = 2),
      if (!is.null(margin)) key_entry("2 standard errors", "black", lty = 1)
    )
  ), ...)
  graphics::abline(h = c(0, one_bit), col = "grey20", lty = 1:2)
  graphics::rect(
    users - 0.4, 0, users + 0.4, x$per_user,
    col = plot_colours(2)[1 + (x$per_user < 0)], border = NA
  )
  if (!is.null(margin)) {
    graphics::segments(users, x$per_user - margin, users, x$per_user + margin)
  }
  invisible(x)
}

#' @rdname cdma-methods
#' @export
plot.cdma_bound <- function(x, ...) {
  check_format(x)
  cdma_plot_users(x, "Bound", NULL, ...)
}

#' @rdname cdma-methods
#' @export
plot.cdma_information <- function(x, ...) {
  check_format(x)
  cdma_plot_users(x, "Information", 2 * x$per_user_se, ...)
}

#' @rdname cdma-methods
#' @export
plot.cdma_decoder <- function(x, ...) {
  check_format(x)
  weights <- abs(cdma_multiply(x$W, x$G, threads = 1, environment()))
  weights <- weights / pmax(apply(weights, 1, max), .Machine$double.xmin)
  users <- ncol(x$G)
  edges <- seq(0.5, users + 0.5)
  local_panels()
  plot_heat_map(
    list(edges, edges), t(weights),
    list(label = "Relative weight", range = 0:1),
    list(
      ylim = rev(range(edges)), xlab = "Sending user", ylab = "Decoded user",
      x_axis = cdma_user_axis(x$G), y_axis = cdma_user_axis(x$G)
    ), ...
  )
  invisible(x)
}

#' @rdname cdma-methods
#' @export
plot.cdma_decoding <- function(x, ...) {
  check_format(x)
  bins <- 20
  shares <- tabulate(pmax(ceiling(x$probability * bins), 1), bins) /
    length(x$probability)
  edges <- seq(0, 1, length.out = bins + 1)
  local_panels()
  open_plot(list(
    x = c(0, 1), y = c(0, max(shares)), xlab = "Probability that the bit is 1",
    ylab = "Share of bits"
  ), ...)
  graphics::rect(
    edges[-(bins + 1)], 0, edges[-1], shares,
    col = plot_colours(), border = "white"
  )
  invisible(x)
}
