#' What a reader must know about a fit's grid and its limit on bins
#'
#' @param fit List with `support` and `capped`.
#' @noRd
binning_notes <- function(fit) {
  c(
    if (isTRUE(fit$n_rounded > 0)) {
      "Responses that differed by rounding error alone were taken as equal."
    },
    if (!is.null(fit$support$breaks)) {
      paste(
        "Responses were put on a grid of", length(fit$support$values),
        "equal intervals; entropies depend on that grid."
      )
    },
    if (fit$capped) {
      "The data may need more bins than max_bins allows. Raise it, or use NULL."
    }
  )
}

#' The five likeliest rows of a table of bins, for each condition
#'
#' @param bins Data frame: a fit's `bins`.
#' @noRd
likeliest_bins <- function(bins) {
  if (is.null(bins)) {
    return(NULL)
  }
  place <- stats::ave(
    -bins$posterior, bins$condition %||% rep(1, nrow(bins)),
    FUN = function(p) rank(p, ties.method = "first")
  )
  bins[place <= 5, ]
}

#' Plot the posterior of the number of bins, averaged over any conditions
#'
#' @param bins Data frame: a fit's `bins`.
#' @param ... Graphical arguments.
#' @noRd
plot_bins <- function(bins, ...) {
  posterior <- as.vector(rowsum(bins$posterior, bins$bins))
  posterior <- posterior / sum(posterior)
  shown <- seq_len(max(which(posterior >= max(posterior) / 200)))
  across <- c(0.5, max(shown, 4) + 0.5)
  open_plot(list(
    x = across, y = c(0, max(posterior)),
    x_axis = whole_axis(pmax(list(...)[["xlim"]] %||% across, 1)),
    xlab = "Number of bins", ylab = "Posterior probability"
  ), ...)
  graphics::rect(
    shown - 0.4, 0, shown + 0.4, posterior[shown],
    col = plot_colours(), border = NA
  )
}
