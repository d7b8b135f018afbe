test_that("each vector path that the processor has can be chosen", {
  taken <- integer()
  on_each_vector_path(function() {
    taken <<- c(taken, run_core(cpp_vector_path, ""))
  })
  expect_identical(taken, seq(run_core(cpp_vector_path, ""), 0))
})

test_that("the host can stop the core, on one thread or several", {
  x <- rep(c(1, 20000), 2)
  problem <- list(
    counts = core_counts(list2DF(list(response = x[1:2], count = c(1, 1))),
      support = list(values = 1:20000)
    ),
    thetas = 2^(-6:6), p = numeric(), max_bins = 64L, bins = 0L
  )
  for (threads in 1:2) {
    stop_at_first_report <- function(control) {
      control$report <- function(share) rlang::abort("", class = "stopped")
      cpp_density(problem, FALSE, control)
    }
    expect_error(run_core(stop_at_first_report, "", threads), class = "stopped")
  }
})

test_that("long work reports its progress", {
  withr::local_options(
    cli.progress_show_after = 0, cli.progress_handlers_only = "logger"
  )
  report_half <- function(control) control$report(0.5)
  expect_output(run_core(report_half, "Working"), "499/1000")
})

test_that("a search, whose length is unknown, shows no time left", {
  withr::local_options(cli.progress_handlers_only = "cli")
  shown <- function(done) {
    cli::cli_progress_bar("Working", total = 1000, format = progress_format)
    capture_messages(cli::cli_progress_update(set = done, force = TRUE))[1]
  }
  expect_match(shown(500), "50%.*ETA")
  # The bar is drawn, and not spelt out as its two numbers.
  expect_false(grepl("500|1000", shown(500)))
  expect_match(shown(0), "Working")
  expect_false(grepl("ETA|%", shown(0)))

  set.seed(1)
  problem <- im_test_units(im_cloud(20000, 10))
  problem$k <- 16
  shares <- numeric()
  run_core(function(control) {
    control$report <- function(share) shares <<- c(shares, share)
    cpp_im_search(problem, list(), 1, 1, list(maxit = 60, tol = 0), control)
  }, "")
  expect_identical(max(shares, 0), 0)
})

test_that("the core's failures become the package's errors", {
  fail <- function(class) {
    function(control) rlang::abort("too {big}", class = c(class, "C++Error"))
  }
  expect_refusal(run_core(fail("std::length_error"), ""), "too \\{big\\}")
  expect_refusal(run_core(fail("std::bad_alloc"), ""), "not enough memory")
})
