expect_known <- function(found, case) {
  expect_lt(max(abs(found - case$values[names(found)])), 1e-5)
}

test_that("the three definitions match the exact pairs", {
  cases <- exact_tables("pair")
  expect_length(cases, 11)
  for (case in cases) {
    a <- case$two(1, 2)
    b <- case$two(1, 3)
    expect_known(c(
      I1 = shared_bits("minimum", a),
      I2 = shared_bits("williams_beer", b),
      broja_red = shared_bits("broja", a, b),
      imin_red = shared_bits("williams_beer", a, b),
      mmi_red = shared_bits("minimum", a, b)
    ), case)
  }
})

test_that("they give the exact intersection information", {
  cases <- exact_tables("intersection")
  expect_length(cases, 9)
  for (case in cases) {
    both <- function(definition, sc = case$two(1, 3), cr = case$two(3, 2)) {
      c(
        shared_bits(definition, case$two(1, 2), sc),
        shared_bits(definition, cr, t(sc))
      )
    }
    sr <- case$two(1, 2)
    unread <- crossprod(case$two(1, 3), sr / rowSums(sr))
    broja <- both("broja")
    expect_known(c(
      red_target_S = broja[[1]], red_target_C = broja[[2]],
      II_broja = min(broja), II_imin = min(both("williams_beer")),
      II_broja_R_shuffled_within_S = min(both("broja", cr = unread))
    ), case)
  }
})

test_that("they give the exact feature transfer, from up to four sources", {
  cases <- exact_tables("fit")
  expect_length(cases, 11)
  for (case in cases) {
    atoms <- function(definition, given = NULL) {
      vapply(list(c(1, 3), c(3, 1)), function(ends) {
        of <- function(sources) {
          tables <- lapply(c(2, ends[2], sources), case$two, target = ends[1])
          do.call(shared_bits, c(list(definition), tables))
        }
        of(given) - of(c(given, 4))
      }, 0)
    }
    found <- c(
      atom_S = atoms("williams_beer")[[1]],
      atom_Y = atoms("williams_beer")[[2]],
      FIT_imin = min(atoms("williams_beer")), FIT_mmi = min(atoms("minimum"))
    )
    if ("cFIT_imin" %in% names(case$values)) {
      found[c("cFIT_imin", "cFIT_mmi")] <- found[c("FIT_imin", "FIT_mmi")] -
        c(min(atoms("williams_beer", 5)), min(atoms("minimum", 5)))
    }
    expect_known(found, case)
  }
})

test_that("BROJA's redundancy is within half of the gap that is asked for", {
  withr::local_seed(1)
  for (k in 1:20) {
    a <- poisson_table(exp(stats::rnorm(5, 1)))
    # A garbled copy says nothing of its own.
    garbling <- proportions(matrix(stats::rexp(61 * 4)^4, 61), 1)
    b <- a %*% garbling
    for (gap in c(1e-2, 3e-4)) {
      found <- shared_bits("broja", a, b, gap = gap)
      expect_lte(abs(found - table_bits(b)), gap / 2 / log(2) + 1e-12)
    }
  }
  for (copy in list(a, a[, 61:1])) {
    expect_equal(shared_bits("broja", a, copy, gap = 3e-4), table_bits(a))
  }
  expect_error(shared_bits("broja", a), "two sources")
})

test_that("empty rows and columns change nothing", {
  case <- exact_tables("pair")$random_3x3x2
  padded <- \(k) cbind(0, rbind(case$two(1, k), 0))
  expect_known(c(
    broja_red = shared_bits("broja", padded(2), padded(3)),
    imin_red = shared_bits("williams_beer", padded(2), padded(3))
  ), case)
})

test_that("a posterior table has the estimate, and its draws have the sd", {
  withr::local_seed(2)
  stimulus <- factor(rep(1:4, c(20, 30, 40, 60)))
  counts <- stats::rpois(150, c(2, 4, 8, 5)[stimulus])
  signal <- stats::rnorm(150, as.integer(stimulus))
  for (fit in list(
    tables_of(counts, stimulus, draws = 100),
    tables_of(signal, stimulus, draws = 100),
    tables_of(signal, stimulus, turn = TRUE, draws = 100),
    tables_of(counts, signal + counts, draws = 100)
  )) {
    expect_equal(table_bits(fit$table) * log(2), fit$estimate, tolerance = 1e-3)
    drawn <- vapply(fit$draws, table_bits, 0) * log(2)
    expect_equal(mean(drawn), fit$estimate, tolerance = 0.03)
    expect_equal(stats::sd(drawn) / fit$sd, 1, tolerance = 0.1)
    expect_equal(rowSums(fit$draws[[1]]), rowSums(fit$table))
  }
  expect_equal(rowSums(tables_of(counts, stimulus)$table), c(2, 3, 4, 6) / 15)
})

test_that("a response has the same classes, whatever the source", {
  withr::local_seed(3)
  stimulus <- factor(rep(1:3, 40))
  for (y in list(stats::rnorm(120, 1:3), stats::rpois(120, 1:3))) {
    expect_equal(
      rowSums(tables_of(y, stimulus, turn = TRUE)$table),
      rowSums(tables_of(y + stats::rnorm(120), y)$table)
    )
  }
})

test_that("posterior tables find the true redundancy", {
  withr::local_seed(4)
  stimulus <- factor(rep(1:4, 500))
  first <- c(2, 2, 6, 6)
  for (second in list(c(2, 6, 2, 6), c(2, 3, 4, 7), first)) {
    a <- tables_of(stats::rpois(2000, first), stimulus)
    b <- tables_of(stats::rpois(2000, second), stimulus)
    truth <- shared_bits(
      "broja", poisson_table(first), poisson_table(second),
      gap = 1e-3
    )
    found <- shared_bits("broja", a$table, b$table, gap = 1e-3)
    expect_lt(abs(found - truth), 3 * a$sd / log(2))
  }
})

test_that("what does not vary, or never errs, still has tables", {
  stimulus <- factor(rep(1:2, 30))
  for (fit in list(
    tables_of(rep(0, 60), stimulus, draws = 4),
    tables_of(rep(0, 60), stimulus, turn = TRUE, draws = 4),
    tables_of(1:60, factor(rep(1, 60)), draws = 4),
    tables_of(1:60, rep(2, 60), draws = 4)
  )) {
    tables <- c(fit[c("table", "quick")], fit$draws)
    expect_equal(vapply(tables, sum, 0), rep(1, 6), ignore_attr = TRUE)
    expect_lt(max(vapply(tables, table_bits, 0)), 1e-9)
  }
  fit <- tables_of(as.integer(stimulus), stimulus, draws = 20)
  expect_gt(min(vapply(fit$draws, table_bits, 0)), 0.7)
})

test_that("a quick table follows a strong code and shrinks noise", {
  withr::local_seed(5)
  stimulus <- factor(rep(1:4, 500))
  rates <- c(3, 4, 5, 4)
  counts <- stats::rpois(2000, rates)
  quick <- tables_of(counts, stimulus)$quick
  expect_equal(rowSums(quick), rep(0.25, 4))
  expect_equal(
    table_bits(quick) / table_bits(poisson_table(rates)), 1,
    tolerance = 0.3
  )
  expect_equal(
    table_bits(tables_of(counts, stimulus, turn = TRUE)$quick),
    table_bits(quick),
    tolerance = 0.01
  )
  noise <- sample(counts)
  expect_lt(
    table_bits(tables_of(noise, stimulus)$quick),
    table_bits(proportions(table(stimulus, noise))) / 2
  )
})
