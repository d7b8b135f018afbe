# A search stops when it converges, which cannot be foreseen. It announces no
# work, so its share stays 0, and it shows the time taken and no time left.
progress_format <- paste0(
  "{cli::pb_name}{if (cli::pb_current == 0) cli::pb_spin else cli::pb_bar} ",
  "{if (cli::pb_current == 0) cli::pb_elapsed else ",
  "paste(cli::pb_percent, '|', cli::pb_eta_str)}"
)

#' Call the C++ core, with threads, interrupts and a progress bar
#'
#' @param work Function of one argument, the `control` list that the glue turns
#'   into a context.
#' @param label String shown beside the bar, which appears only for long work.
#' @param threads Whole number of threads.
#' @param call Environment of the user's call.
#' @noRd
run_core <- function(work, label, threads = 1, call = caller_env()) {
  frame <- environment()
  bar <- NULL
  report <- function(share_done) {
    # An interrupt in the middle would leave cli's own state half changed.
    suspendInterrupts({
      bar <<- bar %||% cli::cli_progress_bar(
        label,
        total = 1000, auto_terminate = FALSE, .envir = frame,
        format = progress_format
      )
      cli::cli_progress_update(id = bar, set = floor(999 * share_done))
    })
  }
  control <- list(
    threads = check_threads(threads, call),
    widest = widest_vector_path(),
    report = report
  )
  withCallingHandlers(
    work(control),
    "std::bad_alloc" = function(error) {
      abort_infobound("There is not enough memory for this job.", call = call)
    },
    "C++Error" = function(error) {
      abort_infobound("{conditionMessage(error)}", call = call)
    }
  )
}

#' The widest vectors that the options allow, as `cpp_vector_path()` counts
#' @noRd
widest_vector_path <- function() {
  if (isTRUE(getOption("infobound.portable"))) {
    return(0L)
  }
  if (isFALSE(getOption("infobound.avx512"))) 1L else 2L
}

#' Check a number of threads
#'
#' @param threads Whole number.
#' @param call Environment of the user's call.
#' @noRd
check_threads <- function(threads, call = caller_env()) {
  check_count(threads, max = 1024, call = call)
}

#' Draw seeds for the core from R's stream, so that `set.seed()` governs it
#'
#' @param n Whole number of seeds.
#' @noRd
draw_seed <- function(n = 1) {
  halves <- matrix(floor(stats::runif(2 * n) * 2^26), nrow = 2)
  halves[1, ] * 2^26 + halves[2, ]
}
