im_scaled_kernels <- c("gaussian", "polynomial")

#' List every kernel that the user's choices describe
#'
#' @inheritParams im_kernel
#' @param x Numeric matrix.
#' @param run List from `im_run()`.
#' @return List of lists with `kernel` (a name), `bandwidth`, `degree`, and for
#'   the user's own, `fun`.
#' @noRd
im_kernel_candidates <- function(kernel, bandwidth, degree, x, run) {
  call <- run$call
  kernels <- if (is.function(kernel)) list(kernel) else kernel
  listed <- is.character(kernels) || is.list(kernels)
  if (!listed || !length(kernels) %in% 1:100) {
    wanted <- "a name, a function, or a list of up to 100"
    abort_argument(kernel, wanted, "kernel", call)
  }
  own <- vapply(kernels, is.function, TRUE)
  known <- c("diffusion", "gaussian", "polynomial", "linear")
  named <- vapply(kernels[!own], check_choice, "", known, FALSE, "kernel", call)
  refuse_im_unused(
    bandwidth, any(named %in% im_scaled_kernels),
    "Gaussian and polynomial kernels",
    call = call
  )
  refuse_im_unused(
    degree, any(named == "polynomial"), "polynomial kernels",
    call = call
  )
  bandwidth <- check_im_each(
    bandwidth %||% im_median_distance(x, run), check_im_scale, "bandwidth", call
  )
  degree <- check_im_each(degree %||% 3, check_count, "degree", call, max = 50)

  labels <- rlang::names2(kernels)
  labels[labels == ""] <- paste("function", which(labels == ""))
  labels[!own] <- named
  unlist(recursive = FALSE, lapply(seq_along(kernels), function(i) {
    im_kernel_grid(kernels[[i]], labels[i], bandwidth, degree)
  }))
}

#' List one kernel at each of the settings that apply to it
#'
#' @param kernel String or function.
#' @param label String: its name.
#' @param bandwidth,degree Numeric vectors.
#' @noRd
im_kernel_grid <- function(kernel, label, bandwidth, degree) {
  own <- is.function(kernel)
  scaled <- !own && kernel %in% im_scaled_kernels
  grid <- expand.grid(
    bandwidth = if (scaled) bandwidth else NA_real_,
    degree = if (!own && kernel == "polynomial") degree else NA_real_
  )
  lapply(seq_len(nrow(grid)), function(row) {
    list(
      kernel = label, bandwidth = grid$bandwidth[row],
      degree = grid$degree[row], fun = if (own) kernel
    )
  })
}

#' Check each of up to 100 numbers
#'
#' @param check Function that checks one.
#' @param ... Its further arguments.
#' @inheritParams abort_argument
#' @noRd
check_im_each <- function(x, check, arg, call, ...) {
  if (!is.numeric(x) || length(x) == 0 || length(x) > 100) {
    abort_argument(x, "from 1 to 100 numbers", arg, call)
  }
  vapply(unname(x), check, 0, ..., arg = arg, call = call)
}

#' The median distance between different points, from a few hundred of them
#'
#' @inheritParams im_affine
#' @noRd
im_median_distance <- function(x, run) {
  farthest <- which.max(rowSums(im_shift(x, x[1, ])^2))
  some <- x[union(farthest, im_spaced(nrow(x), 300)), , drop = FALSE]
  squares <- im_core(run, cpp_im_distances, some, some, NULL)
  sqrt(stats::median(squares[squares > 0]))
}

#' A kernel between the rows of two matrices, up to an added constant
#'
#' @param kernel List from `im_kernel_candidates()`, with `center`.
#' @param a,b Numeric matrices.
#' @param run List from `im_run()`.
#' @noRd
im_gram <- function(kernel, a, b, run) {
  distances <- function() im_core(run, cpp_im_distances, a, b, kernel$walk)
  dots <- function() {
    im_affine(a, t(im_shift(b, kernel$center)), run, kernel$center)
  }
  gram <- switch(if (is.null(kernel$fun)) kernel$kernel else "own",
    own = im_user_gram(kernel, a, b, run$call),
    diffusion = distances(),
    gaussian = expm1(distances() / (-2 * kernel$bandwidth^2)),
    linear = dots(),
    polynomial = (1 + dots() / kernel$bandwidth^2)^kernel$degree
  )
  if (!cpp_all_within(gram, 1e120)) {
    abort_infobound(c(
      "{.arg kernel} gives missing, infinite or enormous values.",
      i = "Check its bandwidth and degree against the scale of the data."
    ), call = run$call)
  }
  gram
}

#' Does the user's kernel take two matrices, rather than two points?
#'
#' @param fun Function.
#' @param x Numeric matrix.
#' @noRd
im_takes_matrices <- function(fun, x) {
  # Neither count may be the number of columns, or shapes would be ambiguous.
  sizes <- setdiff(2:4, ncol(x))[1:2]
  rows <- lapply(sizes, function(n) x[rep_len(1:2, n), , drop = FALSE])
  gram <- try(suppressWarnings(fun(rows[[1]], rows[[2]])), silent = TRUE)
  identical(dim(gram), sizes)
}

#' Evaluate the user's kernel
#'
#' @inheritParams im_gram
#' @param call Environment of the user's call.
#' @noRd
im_user_gram <- function(kernel, a, b, call) {
  pairwise <- function() {
    points <- lapply(seq_len(nrow(a)), function(i) a[i, ])
    vapply(seq_len(nrow(b)), function(j) {
      vapply(points, kernel$fun, 0, b[j, ])
    }, numeric(nrow(a)))
  }
  gram <- withCallingHandlers(
    if (kernel$takes_matrices) kernel$fun(a, b) else pairwise(),
    error = function(error) {
      abort_infobound(c(
        "{.arg kernel} failed: {conditionMessage(error)}",
        i = "It must take two points and return a number, or two matrices and
             return a number for each pair of rows."
      ), call = call)
    }
  )
  if (!is.numeric(gram) || length(gram) != as.double(nrow(a)) * nrow(b)) {
    abort_argument(gram, "a number for each pair of rows", "kernel(a, b)", call)
  }
  matrix(as.double(gram), nrow(a))
}

#' Build a kernel's features
#'
#' They are exact if every point is a landmark, and otherwise Nystrom's
#' approximation.
#'
#' @inheritParams im_gram
#' @param x Numeric matrix.
#' @param k Whole number of outputs.
#' @param run List from `im_run()`, with `n_landmarks`.
#' @return List for `im_features()`, whose `mean` is still zero.
#' @noRd
im_feature_map <- function(kernel, x, k, run) {
  if (!is.null(kernel$fun)) {
    kernel$takes_matrices <- im_takes_matrices(kernel$fun, x)
  }
  if (nrow(x) > run$n_landmarks) {
    x <- x[sample.int(nrow(x), run$n_landmarks), , drop = FALSE]
  }
  if (is.null(kernel$fun) && kernel$kernel == "diffusion") {
    # Repeated points would have neighbourhoods of no size.
    same <- im_core(run, cpp_im_distances, x, x, NULL) == 0
    x <- x[max.col(same, "first") == seq_len(nrow(x)), , drop = FALSE]
    modes <- im_core(run, cpp_im_slowest_modes, x, min(k, nrow(x) - 1))
    kernel$walk <- modes$walk
    map <- modes["projection"]
  } else {
    map <- im_core(run, cpp_im_factor_gram, im_gram(kernel, x, x, run))
  }
  c(map, list(
    kernel = kernel, landmarks = x, mean = numeric(ncol(map$projection))
  ))
}

#' The feature map of an earlier fit, for a new fit with the same kernel
#'
#' @param earlier A fit from [im_kernel()].
#' @param fit List from `new_im_data()`.
#' @inheritParams im_user_gram
#' @noRd
im_inherit_features <- function(earlier, kernel, fit, call) {
  map <- earlier$features
  described <- c("kernel", "bandwidth", "degree", "fun")
  if (!isTRUE(all.equal(map$kernel[described], kernel[described]))) {
    abort_infobound(c(
      "{.arg init} is a fit with another kernel, so its weights do not apply.",
      i = "Give the {.arg kernel}, {.arg bandwidth} and {.arg degree} of that
           fit, or leave {.arg init} out."
    ), call = call)
  }
  if (!identical(match_im_columns(fit$x, earlier$x, "x", call), fit$x)) {
    abort_infobound(
      "The columns of {.arg x} must be in the order of those of {.arg init}.",
      call = call
    )
  }
  map$mean[] <- 0
  map
}

#' The features of points
#'
#' @param map List from `im_feature_map()`.
#' @inheritParams im_feature_map
#' @noRd
im_features <- function(map, x, run) {
  check_size(
    as.double(nrow(x)) * length(map$mean), im_limits$values,
    "The kernel features", "Pass fewer rows at a time.", run$call
  )
  features <- matrix(0, nrow(x), length(map$mean))
  chunks <- index_runs(nrow(x), 1e6 / nrow(map$landmarks))
  for (i in cli::cli_progress_along(chunks, "Evaluating the kernel")) {
    rows <- chunks[[i]]
    gram <- im_gram(map$kernel, x[rows, , drop = FALSE], map$landmarks, run)
    if (is.null(map$kernel$walk)) {
      gram <- gram[, map$pivots, drop = FALSE] - rowMeans(gram)
    }
    features[rows, ] <- im_affine(
      gram, map$projection, run, map$offsets, -map$mean
    )
  }
  features
}
