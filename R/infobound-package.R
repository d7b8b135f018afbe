#' @description
#' infobound measures how much a neuron's response tells about a stimulus. It
#' reads recordings, estimates the information in bits from few trials, tests it
#' over units and time, and draws the results. It can also find the code that
#' would carry the most information.
#'
#' Start with [bbmi()], or with `vignette("infobound")` if you installed the
#' vignettes. [infobound-glossary] explains the terms, and
#' [infobound-experiment] says how labels, time and drift are read.
#'
#' @eval local({
#'   # The README's table is the only one, so that no copy can fall behind.
#'   rows <- grep("^[|].*[?] [|] `", readLines("README.md"), value = TRUE)
#'   items <- sub("^[|] (.*) [|] (.*) [|]$", "* \\1 \\2.", rows)
#'   c("@section Which function?:", gsub("`([^`]+)`", "[\\1]", items))
#' })
#'
#' @section Options:
#' Set these with [options()].
#' * `infobound.threads` is the number of threads that functions use by default.
#'   It is 2 unless you set it. Results do not depend on it.
#' * `infobound.portable = TRUE` uses only the instructions that every processor
#'   has. By default, the faster AVX2 and AVX-512 instructions are used where
#'   they exist. Results differ only by rounding error.
#' * `infobound.avx512 = FALSE` allows AVX2, but not AVX-512.
#'
#' @section Plots:
#' Plots use base graphics, and take its arguments, such as `main` and `ylim`.
#' A plot with a single panel fits into your own layout, and you can draw on it
#' afterwards. Keys stand in the margins, which widen to hold them. Names that
#' are too long are shortened: they first lose the words that they all start
#' with, and then their middles. To plot with ggplot2, turn a result into a data
#' frame with [tidy()].
#'
#' @section Errors and warnings:
#' The package's errors have the class `infobound_error`, and its warnings the
#' class `infobound_warning`, so a script can catch them with [tryCatch()].
#' @useDynLib infobound, .registration = TRUE
#' @importFrom Rcpp sourceCpp
#' @importFrom rlang %||% caller_arg caller_env
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance
