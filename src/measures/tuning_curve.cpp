#include "measures/tuning_curve.h"

namespace infobound::tuning {

Curve::Curve(const Waves& waves, const Vector& amounts, const Vector& bounds)
    : waves_(waves), amounts_(amounts.size()), values_(waves.sum(amounts)) {
  if (bounds.size() == 0) return;
  const Eigen::ArrayXd bent =
      1 - 2 / ((2 * values_.array().min(100)).exp() + 1);
  values_ = bounds[0] + bounds[1] * bent;
  by_sum_ = bounds[1] * (1 - bent.square());
  by_bounds_.setOnes(bent.size(), 2);
  by_bounds_.col(1) = bent;
}

Matrix Curve::project(const Matrix& by_cell) const {
  if (is_free()) return waves_.project(by_cell, amounts_);
  Matrix result(amounts_ + 2, by_cell.cols());
  result.topRows(amounts_) =
      waves_.project(Matrix(by_sum_.asDiagonal() * by_cell), amounts_);
  result.bottomRows(2) = by_bounds_.transpose().lazyProduct(by_cell);
  return result;
}

Matrix Curve::products(const Vector& weights) const {
  if (is_free()) return waves_.products(weights, amounts_);
  Matrix result(amounts_ + 2, amounts_ + 2);
  result.topLeftCorner(amounts_, amounts_) =
      waves_.products(weights.cwiseProduct(by_sum_.cwiseAbs2()), amounts_);
  const Matrix with_bounds = project(weights.asDiagonal() * by_bounds_);
  result.rightCols(2) = with_bounds;
  result.bottomRows(2) = with_bounds.transpose();
  return result;
}

Vector Curve::variances(const Matrix& covariance) const {
  if (is_free()) return waves_.variances(covariance);
  Eigen::ArrayXd result =
      by_sum_.array().square() *
      waves_.variances(covariance.topLeftCorner(amounts_, amounts_)).array();
  for (Index k = 0; k < 2; ++k) {
    const auto own = covariance.col(amounts_ + k);
    result += by_bounds_.col(k).array() *
              (2 * by_sum_.cwiseProduct(waves_.sum(own.head(amounts_))) +
               by_bounds_.lazyProduct(own.tail(2)))
                  .array();
  }
  return result.max(0);
}

}  // namespace infobound::tuning
