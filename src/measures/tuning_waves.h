// Smooth functions on a grid of one or two axes, as sums of waves.
//
// A product of two waves is a sum of two others. So one transform of a set of
// weights gives all the waves' weighted products, and a fit costs little more
// on a fine grid than on a coarse one.
#ifndef INFOBOUND_MEASURES_TUNING_WAVES_H_
#define INFOBOUND_MEASURES_TUNING_WAVES_H_

#include <array>
#include <vector>

#include "support/algebra.h"

namespace infobound::tuning {

// Waves go in order of frequency, from the constant. The first axis runs
// fastest through the cells. Any thread may use it.
class Waves {
 public:
  // `periodic` has a flag for each axis.
  Waves(const std::vector<bool>& periodic, Context& context);

  int side() const { return static_cast<int>(axes_[0].values.rows()); }
  Index cells() const { return side() * axes_[1].values.rows(); }

  // Each level of detail takes more of the waves.
  int levels() const { return static_cast<int>(spectra_.size()); }
  // The prior variances of a level's waves after the constant. They give a
  // function a variance of 1.
  const Vector& spectrum(int level) const { return spectra_[level]; }

  // By cell, the sum of the first waves in these amounts.
  Vector sum(const Vector& amounts) const;
  // The products of the first `n` waves with each column.
  Matrix project(View by_cell, Index n) const;
  // Their products with each other, under weights by cell.
  Matrix products(const Vector& weights, Index n) const;
  // By cell, the variance of a sum whose amounts have this covariance.
  Vector variances(const Matrix& covariance) const;

 private:
  // Two functions of an axis, and how much of each a product of two others has.
  struct Product {
    std::array<int, 2> function;
    std::array<double, 2> amount;
  };
  struct Axis {
    Axis(int cells, bool periodic, double highest);

    // In half turns along the axis, for each function that waves may use.
    std::vector<double> frequencies;
    // Cells by functions, which include those that products need.
    Matrix values;
    // By pair of the functions that waves may use.
    std::vector<Product> products;
  };
  using Reach = std::array<Index, 2>;

  // How many functions of each axis the first `n` waves use, or their products.
  Reach reach(Index n, bool of_products) const;
  // Between a grid and the amounts of each pair of functions.
  Matrix analyse(const double* by_cell, Reach functions) const;
  Vector synthesise(const Matrix& amounts) const;
  // Calls visit(i, j, product along the first axis, along the second) for the
  // waves i <= j < n.
  template <typename Visit>
  void each_pair(Index n, const Visit& visit) const;

  const Algebra algebra_;
  std::vector<Axis> axes_;
  // By wave, its function of each axis.
  std::vector<std::array<int, 2>> waves_;
  std::vector<Vector> spectra_;
};

}  // namespace infobound::tuning

#endif  // INFOBOUND_MEASURES_TUNING_WAVES_H_
