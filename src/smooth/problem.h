// A smooth decoder of a table's classes from its rows:
//   P(y | r) is in proportion to baseline(r, y) exp(c_y + u_r' B v_y),
// with the entries of B independent N(0, tau^2) beforehand. The scores u and v
// carry their relative prior sds.
#ifndef INFOBOUND_SMOOTH_PROBLEM_H_
#define INFOBOUND_SMOOTH_PROBLEM_H_

#include <memory>
#include <vector>

#include "support/algebra.h"

namespace infobound {

// Rows by classes. Every class has trials, and they need not be whole.
struct Table {
  Table(const Algebra& algebra, Matrix trials, Matrix baseline);

  Index rows() const { return counts.rows(); }
  Index classes() const { return counts.cols(); }

  Matrix counts, log_baseline;
  Vector row_trials, class_trials;
  // That of intercept_log_det() at the baseline.
  double baseline_log_det;
};

// One stratum. Each has its own intercepts, and all share B.
struct Layer {
  std::shared_ptr<const Table> table;
  Matrix row_scores;
  // For a measured quantity. Labels have a column of B each, and no scores.
  Matrix class_scores;
  std::vector<int> columns;
};

// A single score z may be learned, as (z + bends w) / sqrt(1 + w'w).
struct Bends {
  Index size() const { return precision.size(); }

  // Orthonormal, and orthogonal to z.
  Matrix scores;
  // Of the normal prior on w.
  Vector precision;
  bool of_rows = true;
};

// Parameters lie in one vector: each layer's intercepts, B by columns, then w.
struct Problem {
  Index row_scores() const { return layers[0].row_scores.cols(); }
  Index slopes() const { return row_scores() * columns; }
  Index intercepts() const;

  std::vector<Layer> layers;
  bool labelled = true;
  // Of B.
  Index columns = 0;
  // Only with one layer.
  Bends bends;
};

// Several times faster than Eigen's product with a diagonal matrix.
Matrix scale_rows(View factors, const Matrix& m);

// Keeps the probability of the design below 1.
constexpr double kInterceptRidge = 0.15915494309189535;  // 1 / (2 pi)

// The log determinant of the intercepts' Fisher information plus the ridge.
double intercept_log_det(const Algebra& algebra, const Vector& row_trials,
                         const Matrix& probability);

// The log probability that the classes get their expected numbers of trials,
// by an approximation that stays good where few trials are in doubt.
double log_design_probability(const Algebra& algebra, const Vector& row_trials,
                              const Matrix& probability);
// The same, from the covariance of those numbers.
double log_design_probability(View covariance);

}  // namespace infobound

#endif  // INFOBOUND_SMOOTH_PROBLEM_H_
