#include "information/quick_table.h"

#include <algorithm>
#include <numeric>

#include "information/cells.h"

namespace infobound {
namespace {

constexpr int kCells = 6, kDegree = 2;

Vector shares_of(const std::vector<double>& trials) {
  const Eigen::Map<const Vector> own(trials.data(), trials.size());
  return own / own.sum();
}

// Of independence, from counts of 1 / trials each.
Matrix residuals(const QuickVariable& target, const QuickVariable& source,
                 const int* donors) {
  const std::size_t trials = target.cell.size();
  const double one = 1 / static_cast<double>(trials);
  Matrix result = -target.shares.lazyProduct(source.shares.transpose());
  for (std::size_t k = 0; k < trials; ++k) {
    result(target.cell[k], source.cell[donors ? donors[k] : k]) += one;
  }
  return result;
}

}  // namespace

QuickVariable::QuickVariable(const std::vector<int>& labels) {
  const Tallied tallied = tally(labels);
  cell = tallied.group;
  shares = shares_of(tallied.totals(std::vector<double>(labels.size(), 1)));
}

QuickVariable::QuickVariable(const Measure& response) {
  const std::vector<double> ones(response.values.size(), 1);
  const Tallied values = tally(response.values);
  const Grid grid({{&response, &values, kCells, Spacing::kEven}}, ones, kCells);
  cell = grid.cells.group;
  shares = grid.trials / grid.trials.sum();
  scores = response_basis({"", ResponseShape::kNormal, ResponseShape::kSeparate,
                           kDegree, 1},
                          {&grid.axes[0]}, grid.trials)
               .scores;
}

Matrix quick_table(const QuickVariable& target, const QuickVariable& source,
                   const int* donors) {
  const bool by_row = target.scores.size() == 0;
  const bool by_column = source.scores.size() == 0;
  // Correlations of the scores. A label's score marks its own trials.
  Matrix terms = residuals(target, source, donors);
  if (by_row) {
    terms.array().colwise() /= target.shares.array().sqrt();
  } else {
    terms = target.scores.transpose().lazyProduct(terms).eval();
  }
  if (by_column) {
    terms.array().rowwise() /= source.shares.transpose().array().sqrt();
  } else {
    terms = terms.lazyProduct(source.scores).eval();
  }

  // Chi-squared for each degree of freedom, which labels pool.
  Matrix signal = static_cast<double>(target.cell.size()) * terms.cwiseAbs2();
  if (by_row) {
    const Vector sums = signal.colwise().sum();
    signal.rowwise() = sums.transpose() / std::max<Index>(terms.rows() - 1, 1);
  }
  if (by_column) {
    const Vector sums = signal.rowwise().sum();
    signal.colwise() = sums / std::max<Index>(terms.cols() - 1, 1);
  }
  terms.array() *= signal.array() / (signal.array() + 1);

  if (by_row) {
    terms.array().colwise() /= target.shares.array().sqrt();
  } else {
    terms = target.scores.lazyProduct(terms).eval();
  }
  if (by_column) {
    terms.array().rowwise() /= source.shares.transpose().array().sqrt();
  } else {
    terms = terms.lazyProduct(source.scores.transpose()).eval();
  }
  Matrix table = (terms.array() + 1).max(0);
  table.array().rowwise() *= source.shares.transpose().array();
  const Vector factors = target.shares.cwiseQuotient(table.rowwise().sum());
  table.array().colwise() *= factors.array();
  return table;
}

}  // namespace infobound
