compared <- mi_compare(
  count ~ stimulus | position, subset(it_counts, unit == "bp1001spk_04A"),
  bins = 4
)

test_that("printing gives the unit, the design and the bins", {
  expect_output(print(compared), "about stimulus given position, in bits")
  expect_output(print(compared), "420 trials of 7 stimuli")
  expect_output(print(compared), "used 4 bins")
  expect_output(print(compared), sprintf("nsb +%.3f", compared$estimate[7]))
  expect_output(print(summary(compared)), "Lowest and highest")

  sparse <- mi_classic(1:6, rep(1:2, 3), base = exp(1))
  expect_output(print(sparse), "in nats.*fewer trials \\(3\\)")
  expect_false(any(grepl("fewer", utils::capture.output(print(sparse[7, ])))))
})

test_that("tidy() and glance() are plain data frames", {
  expect_setequal(
    names(attributes(tidy(compared))), c("names", "class", "row.names")
  )
  expect_identical(tidy(compared)$estimate, compared$estimate)
  expect_equal(glance(compared), data.frame(
    n = 420, n_dropped = 0, stimuli = 7, bins = 4, ceiling = log2(7), base = 2
  ))
})

test_that("the plot names the methods, and restores the margins", {
  expect_contains_text(plot(compared, main = "One unit"), c(
    "Bayesian (bbmi)", "Panzeri-Treves", "Information (bits)",
    "Bayesian 95% interval", "One unit"
  ))
  expect_false(any(grepl("interval", plotted_text(plot(compared[-1, ])))))
  withr::local_pdf(NULL)
  before <- graphics::par("mar")
  plot(mi_classic(rep(1, 4), c(1, 1, 2, 2)))
  expect_equal(graphics::par("mar"), before)
})

test_that("a table that was cut or bound claims no design", {
  for (changed in list(compared[1:2], rbind(compared, compared))) {
    expect_identical(
      utils::capture.output(print(changed)),
      utils::capture.output(print(tidy(changed)))
    )
    expect_refusal(plot(changed), "rows of one result")
    expect_refusal(glance(changed), "rows of one result")
  }
})
