# Times the IM fits against base R and fastICA, on one thread, and checks the
# entropy that im_fisher() estimates. Run from the package's root:
#
#   Rscript bench/infomax.R [linear] [population] [ica] [kernel] [scaling]
#     [entropy]
library(infobound)
source("bench/timing.R")
source("bench/calls-peers.R")

parts <- commandArgs(trailingOnly = TRUE)
if (length(parts) == 0) {
  parts <- c("linear", "population", "ica", "kernel", "scaling", "entropy")
}
options(infobound.threads = 1, cli.progress_show_after = Inf)
describe_machine()
set.seed(1)

#' Print seconds, and how many times faster than the first each job is
#'
#' @param title String.
#' @param seconds Named numeric vector.
#' @param ... Further columns.
report <- function(title, seconds, ...) {
  cat(title, "\n")
  print(data.frame(seconds, speedup = seconds[1] / seconds, ...), digits = 4)
  cat("\n")
}

#' Race im_population() against plain R from the same starts
#'
#' Both run to a like tolerance. The energies are means over the starts, since
#' either may end in a different local optimum.
#'
#' @param x Numeric matrix.
#' @param k,n_starts,rounds Whole numbers of units, starts and timings.
race_population <- function(x, k, n_starts, rounds) {
  starts <- replicate(n_starts, simplify = FALSE, {
    filters <- matrix(rnorm(k * nrow(x)), k) %*% scale(x, scale = FALSE)
    list(W = 5 * filters / sqrt(rowSums(filters^2)), b = numeric(k))
  })
  energy <- numeric()
  job <- function(name, fit) {
    function() energy[name] <<- mean(vapply(starts, fit, 0))
  }
  ours <- function(...) {
    im_population(
      x, k,
      max_norm = 5, objective = "energy", base = exp(1), ...
    )$energy
  }
  fits <- list(
    optim = function(start) plain_population(x, start, 5, factr = 1e8),
    same_start = function(start) ours(init = start),
    defaults = function(start) ours()
  )
  if (n_starts >= 4) {
    # The defaults take the best of four starts on data this small.
    fits$optim_best_of_4 <- function(start) {
      max(vapply(sample(starts, 4), fits$optim, 0))
    }
  }
  jobs <- Map(job, names(fits), fits)
  seconds <- do.call("time_in_turn", c(jobs, rounds = rounds, cpu = TRUE))
  seconds <- seconds / n_starts
  report(paste("Population:", nrow(x), "by 196,", k, "units"), seconds, energy)
}

#' Race im_ica() against the C code of fastICA, and compare their errors
#'
#' The error is Amari's index, which is 0 for a scaled permutation.
#'
#' @param n,k Whole numbers of points and of sources, of which half are uniform
#'   and half Laplace.
race_ica <- function(n, k) {
  half <- n * k / 2
  sources <- scale(matrix(c(runif(half), rexp(half) - rexp(half)), n))
  mixing <- matrix(rnorm(k^2), k)
  x <- sources %*% mixing
  error <- numeric()
  job <- function(name, unmix) {
    function() {
      p <- abs(mixing %*% unmix())
      p <- p / rep(sqrt(colSums(p^2)), each = k)
      excess <- sum(p / apply(p, 1, max)) + sum(t(p) / apply(p, 2, max)) - 2 * k
      error[name] <<- excess / (2 * k * (k - 1))
    }
  }
  peer <- function(method) {
    function() {
      fit <- fastICA::fastICA(x, k, method = method)
      fit$K %*% fit$W
    }
  }
  fits <- list(
    fastICA_C = peer("C"), fastICA_R = peer("R"),
    im_ica = function() t(im_ica(x)$W)
  )
  jobs <- Map(job, names(fits), fits)
  seconds <- do.call("time_in_turn", c(jobs, rounds = 3, cpu = TRUE))
  report(paste("ICA:", n, "by", k), seconds, error)
}

if ("linear" %in% parts) {
  for (size in list(c(20000, 500), c(200, 20000))) {
    x <- matrix(rnorm(prod(size)), size[1])
    report(
      paste("Closed form, 10 components:", size[1], "by", size[2]),
      time_in_turn(
        prcomp = function() prcomp(x, rank. = 10),
        im_linear = function() im_linear(x, 10),
        rounds = 1, cpu = TRUE
      )
    )
  }
}

if ("population" %in% parts) {
  pixels <- digits14$pixels / 255
  few <- c(which(digits14$digit == 1)[1:15], which(digits14$digit == 8)[1:15])
  race_population(pixels[few, ], 7, n_starts = 40, rounds = 3)
  race_population(pixels, 32, n_starts = 1, rounds = 1)
}

if ("ica" %in% parts) {
  race_ica(20000, 32)
  race_ica(2000, 4)
  race_ica(20000, 100)
}

if ("kernel" %in% parts) {
  cat("Seconds for two outputs of 10 inputs, against the number of points\n")
  sizes <- c(900, 1000, 1001, 1100, 2000, 4000)
  print(digits = 2, vapply(setNames(sizes, sizes), function(n) {
    x <- matrix(rnorm(n * 10), n)
    time_in_turn(
      diffusion = function() im_kernel(x, 2),
      gaussian = function() im_kernel(x, 2, "gaussian"),
      rounds = 3, cpu = TRUE
    )
  }, numeric(2)))
}

if ("scaling" %in% parts) {
  cat("Microseconds a point, at a fixed number of iterations\n")
  sizes <- c(8000, 32000, 128000)
  print(digits = 3, vapply(setNames(sizes, sizes), function(n) {
    x <- matrix(rexp(n * 20), n)
    short <- function(fit, ...) {
      function() suppressWarnings(fit(x, ..., maxit = 10, restarts = 1))
    }
    1e6 / n * time_in_turn(
      linear = short(im_linear, 3),
      kernel = short(im_kernel, 3, max_rank = 100),
      population = short(im_population, 16, objective = "energy"),
      ica = short(im_ica),
      rounds = 1, cpu = TRUE
    )
  }, numeric(4)))
}

if ("entropy" %in% parts) {
  set.seed(7)
  normal <- log(2 * pi * exp(1)) / 2
  mixed <- function(draw, entropy, d) {
    function(n) {
      mixing <- matrix(rnorm(d^2), d)
      list(
        x = matrix(draw(n * d), n) %*% mixing,
        entropy = d * entropy + determinant(mixing)$modulus[[1]]
      )
    }
  }
  sources <- list(
    normal_4 = mixed(rnorm, normal, 4), exponential_2 = mixed(rexp, 1, 2),
    exponential_6 = mixed(rexp, 1, 6), exponential_20 = mixed(rexp, 1, 20),
    uniform_4 = mixed(runif, 0, 4),
    parabola = function(n) {
      a <- rnorm(n)
      list(x = cbind(a, a^2 + rnorm(n) / 3), entropy = 2 * normal - log(3))
    },
    dice = \(n) list(x = matrix(sample(6, 2 * n, TRUE), n), entropy = log(36))
  )
  error <- function(source) {
    init <- list(W = t(rep(0.1, ncol(source$x))))
    fit <- im_population(source$x, 1, init = init, maxit = 0)
    im_fisher(fit)$entropy - source$entropy / log(2)
  }
  cat("Mean and sd of the error in bits, at the fewest points, 200, 1,000\n")
  print(round(t(vapply(sources, function(source) {
    fewest <- max(20, ncol(source(2)$x)^2 + 1)
    vapply(c(fewest, 200, 1000), function(n) {
      errors <- replicate(10, error(source(n)))
      c(mean(errors), sd(errors))
    }, numeric(2))
  }, numeric(6))), 2))
}
