#include "smooth/regression.h"

#include <algorithm>
#include <cmath>

#include "smooth/problem.h"
#include "support/decompositions.h"
#include "support/special.h"

namespace infobound {
namespace {

// The ratios are the powers of 4 from 1/256 to 1024.
constexpr int kRatios = 10;
double ratio_at(int k) { return std::ldexp(1, 2 * k - 8); }

// A basis, turned so that its columns are orthogonal under the trials.
struct Turned {
  Turned(const Algebra& algebra, const RowSums& data, Matrix basis) {
    const Vector means = algebra.cross(basis, data.trials) / data.trials.sum();
    for (Index j = 0; j < basis.cols(); ++j) basis.col(j).array() -= means[j];
    const Spectrum spectrum = decompose_symmetric(
        algebra.gram(scale_rows(Vector(data.trials.cwiseSqrt()), basis)));
    columns = algebra.times(basis, spectrum.vectors);
    squares = spectrum.values.cwiseMax(0.0);
    products = algebra.cross(columns, data.sums);
  }

  Vector slopes(Index quantity, double ratio) const {
    return products.col(quantity).array() / (squares.array() + 1 / ratio);
  }

  // The noise's variance has a prior that is even in its logarithm.
  double log_bf(const RowSums& data, Index quantity, double ratio) const {
    const double explained =
        products.col(quantity).dot(slopes(quantity, ratio)) /
        data.squares[quantity];
    return -((data.trials.sum() - 1) *
                 std::log(std::max(1 - explained, 1e-12)) +
             (ratio * squares.array()).log1p().sum()) /
           2;
  }

  Matrix columns;
  Vector squares;
  // Columns by quantities.
  Matrix products;
};

}  // namespace

Matrix regress(const Algebra& algebra, const RowSums& data,
               const std::vector<Matrix>& bases) {
  std::vector<Turned> turned;
  for (const Matrix& basis : bases) turned.emplace_back(algebra, data, basis);
  Matrix means = Matrix::Zero(data.sums.rows(), data.sums.cols());
  for (Index j = 0; j < means.cols(); ++j) {
    if (data.squares[j] == 0 || turned.empty()) continue;
    std::vector<double> weights;
    for (const Turned& own : turned) {
      for (int k = 0; k < kRatios; ++k)
        weights.push_back(own.log_bf(data, j, ratio_at(k)));
    }
    weights.push_back(std::log(static_cast<double>(weights.size())));
    normalise_logs(weights);
    const double* weight = weights.data();
    for (const Turned& own : turned) {
      Vector slopes = Vector::Zero(own.squares.size());
      for (int k = 0; k < kRatios; ++k)
        slopes += *weight++ * own.slopes(j, ratio_at(k));
      algebra.add_product(own.columns, false, slopes, means.col(j).data());
    }
  }
  return means;
}

}  // namespace infobound
