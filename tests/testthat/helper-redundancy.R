# Everything here is in bits.
shared_bits <- function(definition, ..., gap = 2e-6) {
  run_core(function(control) {
    cpp_redundancy(list(...), definition, gap, control)
  }, "") / log(2)
}

# A family's exact tables. Each has its known `values`, and `two()`, which gives
# the table of two of its variables, by their positions.
exact_tables <- function(family) {
  rows <- utils::read.csv(test_path("fixtures", "decomposition_tables.csv"))
  rows <- rows[rows$family == family, ]
  lapply(split(rows, rows$table), function(own) {
    cells <- own[own$row == "cell", ]
    known <- own[own$row == "value", ]
    list(
      values = stats::setNames(known$value, known$quantity),
      two = function(target, source) {
        by <- cells[paste0("v", c(target, source))]
        unname(tapply(cells$value, by, sum, default = 0)) / sum(cells$value)
      }
    )
  })
}

tables_of <- function(response, target, turn = FALSE, draws = 0, stream = 0) {
  sample <- core_sample(
    list(response = response, stimulus = target),
    periods = if (!is.factor(target)) c(stimulus = 0)
  )
  run_core(function(control) {
    cpp_tables(sample, turn, draws, stream, control)
  }, "")
}

poisson_table <- function(rates) {
  outer(rates, 0:60, \(rate, count) stats::dpois(count, rate)) / length(rates)
}
