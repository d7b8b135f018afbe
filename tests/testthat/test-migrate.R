versions <- c("0.1.0", "0.2.0", "0.3.0")
releases <- lapply(stats::setNames(nm = versions), function(version) {
  readRDS(test_path("fixtures", paste0("release-", version, ".rds")))
})
released <- releases[["0.1.0"]]
everything <- unlist(releases, recursive = FALSE)

numbers_in <- function(lines) {
  unlist(regmatches(lines, gregexpr("[0-9]+(\\.[0-9]+)?", lines)))
}

for (name in names(everything)) {
  test_that(paste("a saved", name, "opens whole"), {
    saved <- everything[[name]]
    withr::local_options(width = 80)
    printed <- capture.output(print(saved$object))
    if (inherits(saved$object, "im_fit")) {
      # The summary has the gain and the energy.
      printed <- capture.output(print(summary(saved$object)))
    }
    expect_identical(
      setdiff(numbers_in(saved$printed), numbers_in(printed)), character()
    )
    for (method in c("tidy", "glance")) {
      if (is.null(saved[[method]])) next
      table <- match.fun(method)(saved$object)
      for (column in names(saved[[method]])) {
        expect_equal(table[[column]], saved[[method]][[column]], label = column)
      }
    }
    if (!endsWith(name, "bb_prior")) {
      expect_gt(length(capture.output(print(summary(saved$object)))), 0)
      expect_gt(length(plotted_text(plot(saved$object))), 0)
    }
  })
}

test_that("a tuning has its released columns first, and an old one hides lag", {
  old <- releases[["0.2.0"]]$mi_tuning$object
  samples <- data.frame(time = 1:500 / 25, x = sin(1:500 / 20))
  new <- mi_tuning(data.frame(unit = 1, time = 1:19), samples, ~x)
  expect_identical(names(new)[seq_along(old)], names(old))
  expect_false("lag" %in% names(summary(old)))
})

test_that("an old fit keeps its posterior, and says when it is refitted", {
  old <- released$bbmi$object
  expect_identical(as.vector(confint(old)), old$conf_int)
  cell <- old$counts[rep(seq_along(old$counts$count), old$counts$count), ]
  new <- bbmi(cell$response, cell$stimulus, independent = TRUE)
  for (method in list(predict, specific_information, posterior_draws)) {
    said <- capture_messages(found <- withr::with_seed(1, method(old)))
    expect_length(said, 1)
    expect_match(said, "refitted")
    expect_identical(found, withr::with_seed(1, method(new)))
    expect_silent(method(released$bbmi_dirichlet$object))
  }
})

test_that("an object from a newer format is refused", {
  for (saved in released[names(released) != "bb_prior"]) {
    x <- saved$object
    if (!is.data.frame(x)) {
      x$format_version <- current_format + 1L
    } else if (is.null(attr(x, "about"))) {
      attr(x, "format_version") <- current_format + 1L
    } else {
      attr(x, "about")$format_version <- current_format + 1L
    }
    for (method in list(print, summary, tidy, glance, plot)) {
      expect_refusal(method(x), "newer version of infobound")
    }
  }
})

test_that("what 0.2.0 allowed for and left out stays so", {
  saved <- lapply(releases[["0.2.0"]], `[[`, "object")
  fit <- saved$bbmi_drifting
  expect_lt(fit$n_effective, fit$n)
  expect_close(confint(fit), fit$conf_int, 1e-7)
  # This fits again, with a solver that stops elsewhere than the release's did.
  again <- from_nats(run_estimator(migrate(fit), 1)$estimate, 2)
  expect_close(mean(specific_information(fit)$estimate), again, 1e-9)
  expect_close(again, fit$estimate, 5e-4)
  expect_identical(bbmi_scan(saved$spike_trials_lost, width = 1)$n, 30L)
  expect_equal(mi_test(saved$bbmi_scan)$p_value, saved$mi_test$p_value)
  expect_s3_class(saved$mi_pairs[1:2, ], "mi_pairs")
})
