#include "smooth/problem.h"

#include <cmath>
#include <utility>

#include "support/decompositions.h"
#include "support/special.h"

namespace infobound {
namespace {

// The log probability that two Poisson counts are equal, when their difference
// has this variance v: exp(-v) I0(v).
double log_tie_probability(double v) {
  if (v > 30) {
    return std::log1p((1 + 9 / (16 * v)) / (8 * v)) - std::log(2 * kPi * v) / 2;
  }
  double sum = 1;
  for (double k = 1, term = 1; term > 1e-12 * sum; ++k) {
    sum += term *= v * v / (4 * k * k);
  }
  return std::log(sum) - v;
}

}  // namespace

Table::Table(const Algebra& algebra, Matrix trials, Matrix baseline)
    : counts(std::move(trials)),
      log_baseline(std::move(baseline)),
      row_trials(counts.rowwise().sum()),
      class_trials(counts.colwise().sum()),
      baseline_log_det(intercept_log_det(algebra, row_trials, log_baseline)) {
  algebra.log(log_baseline);
}

Matrix scale_rows(View factors, const Matrix& m) {
  const Eigen::Map<const Eigen::ArrayXd> by_row(factors.data, factors.rows);
  Matrix result(m.rows(), m.cols());
  for (Index j = 0; j < m.cols(); ++j)
    result.col(j) = by_row * m.col(j).array();
  return result;
}

Index Problem::intercepts() const {
  Index total = 0;
  for (const Layer& layer : layers) total += layer.table->classes();
  return total;
}

// The matrix is D - G'G for a diagonal D, so the smaller side of G serves.
double intercept_log_det(const Algebra& algebra, const Vector& row_trials,
                         const Matrix& probability) {
  Vector diagonal = algebra.cross(probability, row_trials);
  diagonal.array() += kInterceptRidge;
  Matrix scaled = scale_rows(Vector(row_trials.cwiseSqrt()), probability);
  for (Index y = 0; y < scaled.cols(); ++y)
    scaled.col(y) *= 1 / std::sqrt(diagonal[y]);
  if (scaled.cols() > scaled.rows()) scaled.transposeInPlace();
  Matrix rest = algebra.gram(scaled);
  rest *= -1;
  rest.diagonal().array() += 1;
  const Cholesky factor(algebra, std::move(rest));
  algebra.log(diagonal);
  return factor.positive() ? diagonal.sum() + factor.log_det() : NAN;
}

double log_design_probability(const Algebra& algebra, const Vector& row_trials,
                              const Matrix& probability) {
  const Matrix rooted = row_trials.cwiseSqrt().asDiagonal() * probability;
  Matrix covariance = -algebra.gram(rooted);
  covariance.diagonal() += algebra.cross(probability, row_trials);
  return log_design_probability(covariance);
}

// Along each axis of their covariance, gains must equal losses. The counts have
// a fixed sum, and the scale makes the product tend to the normal density.
double log_design_probability(View covariance) {
  // Two classes have one axis, which needs no search.
  if (covariance.rows == 2) {
    return log_tie_probability(covariance.map().trace() / 2);
  }
  const Vector variances = decompose_symmetric(covariance.map()).values;
  const double classes = static_cast<double>(variances.size());
  const double scale = std::pow(classes, -1 / (classes - 1));
  double total = 0;
  for (Index k = 0; k + 1 < variances.size(); ++k) {
    total += log_tie_probability(scale * variances[k]);
  }
  return total;
}

}  // namespace infobound
