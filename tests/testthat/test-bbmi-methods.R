test_that("print() reads like a result", {
  cell <- subset(it_counts, unit == "bp1001spk_04A")
  fit <- bbmi(count ~ stimulus, cell)
  shown <- capture.output(print(fit))
  expect_identical(shown[1], "Information in count about stimulus")
  expect_match(shown[2], sprintf(
    "%.3f bits \\(95%% credible interval %.3f to %.3f",
    fit$estimate, fit$conf_int[1], fit$conf_int[2]
  ))
  expect_match(shown[3], "H\\(stimulus\\) = 2.807 bits; 420 trials of 7 stim")
  expect_match(shown[4], "Decisive evidence of dependence")
  expect_output(
    print(bbmi(count ~ stimulus | position, cell, base = nats, draws = 0)),
    "given position.*nats \\(sd .*H\\(stimulus \\| position\\)"
  )
})

test_that("the verdict follows the evidence", {
  flat <- bbmi(rep(1:5, 400), rep(1:8, 250))
  expect_output(print(flat), "interval 0\\.0+ to.*favours independence")
  expect_output(print(bbmi(1:4, c(1, 2, 1, 2))), "No clear evidence")
  expect_output(print(bbmi(1:4, rep(1, 4))), "only one stimulus")
  expect_output(print(bbmi(rep(1, 4), c(1, 2, 1, 2))), "never both vary")
  dirichlet <- bbmi(1:4, c(1, 2, 1, 2), prior_dirichlet())
  expect_output(print(dirichlet), "no test of independence")
})

test_that("summary(), tidy() and glance() carry the fit's numbers", {
  fit <- bbmi(count ~ stimulus, it_counts[1:200, ], prior_dirichlet(1))
  expect_output(print(summary(fit)), "numbers of bins.*Entropies")
  terms <- tidy(fit)
  expect_identical(terms$term[c(1, 4)], c("information", "entropy_xy"))
  expect_close(sum(terms$estimate * c(-1, 1, 1, -1)), 0, 1e-9)
  adaptive <- bbmi(count ~ stimulus, it_counts[1:200, ])
  expect_identical(tidy(adaptive)$conf_high, adaptive$conf_int[2])
  expect_identical(glance(adaptive)$log_bf, adaptive$log_bf)
})

test_that("plots are labelled, and leave the graphical settings alone", {
  fit <- bbmi(count ~ stimulus, subset(it_counts, unit == "bp1001spk_04A"))
  expect_contains_text(
    {
      before <- par("mfrow", "mar", "cex", "las")
      plot(fit)
      expect_identical(par("mfrow", "mar", "cex", "las"), before)
    },
    c("count", "stimulus", "Information (bits)", "Shape", "kiwi")
  )
  expect_contains_text(plot(fit, "bins"), "Number of bins")
  latency <- bbmi(c(1, 2, Inf, Inf), c(1, 1, 2, 2), draws = 0)
  expect_contains_text(plot(latency, main = "Mine"), c("Inf", "Mine"))
  expect_refusal(plot(latency, "information"), "`draws` above 0")
  constant <- bbmi(ordered(rep("low", 4)), c(1, 1, 2, 2))
  expect_contains_text(plot(constant), c("low", "P(exactly 0) = 1.00"))
  many <- bbmi(1:6000, rep(1:2, 3000), draws = 0)
  expect_contains_text(plot(many, "responses"), "6000")
})
