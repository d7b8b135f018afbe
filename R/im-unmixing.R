#' The filters, in columns, that make white points nearly independent
#'
#' @param white Numeric matrix.
#' @param run List from `im_run()`.
#' @noRd
im_unmixing <- function(white, run) {
  d <- ncol(white)
  # Further steps would gain less than the error of sampling.
  stopping <- list(maxit = 20, tol = 1e-4)
  turn <- im_core(
    run, cpp_im_ica, white, NULL, logical(d), TRUE, 1, 0, stopping,
    .label = "Separating sources"
  )$weights[seq_len(d), ]
  # ICA's fixed curves are blind to skew and to sharp edges.
  entropy <- function(sources, turn) {
    sum(apply(sources, 2, im_spacing_entropy)) - determinant(turn)$modulus[[1]]
  }
  sources <- im_affine(white, turn, run)
  least <- entropy(sources, turn)
  for (step in 1:10) {
    tried <- turn %*% im_unmixing_step(sources)
    sources <- im_affine(white, tried, run)
    fall <- least - entropy(sources, tried)
    if (fall > 0) turn <- tried
    if (fall < 1 / nrow(white)) break
    least <- least - fall
  }
  turn
}

#' Newton's step towards independence, for each source's own distribution
#'
#' @param sources Centred numeric matrix.
#' @return The matrix that is to multiply them.
#' @noRd
im_unmixing_step <- function(sources) {
  n <- nrow(sources)
  scores <- apply(sources, 2, im_density_slopes)
  slope <- crossprod(sources, scores) / n
  # A pair of normal sources has no curvature, and so no best angle.
  bend <- outer(colMeans(sources^2), colMeans(scores^2)) + 0.1
  step <- (t(slope) - t(bend) * slope) / (bend * t(bend) - 1)
  diag(step) <- 1
  step
}

#' Minus the slope of the log density at each value
#'
#' It is the broken line of least squared error. That needs no density, since
#' integration by parts turns a line's mean product with it into a mean slope.
#'
#' @param values Numeric vector that varies.
#' @noRd
im_density_slopes <- function(values) {
  n <- length(values)
  tails <- 4^-seq_len(max(log(n / 5, 4), 1))
  knots <- unique(sort(values)[ceiling(n * c(1 / n, tails, 1 - tails))])
  beyond <- outer(values, knots[knots < max(values)], "-")
  lines <- im_shift(pmax(beyond, 0))
  slopes <- colMeans(beyond >= 0)
  products <- crossprod(lines) / n
  diag(products) <- diag(products) * (1 + 1e-9)
  drop(lines %*% solve(products, slopes, tol = 0))
}
