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

// All that the trials with one set of slopes say about them.
struct Products {
  void add(const Products& other) {
    gram += other.gram;
    with_sums += other.with_sums;
    squares += other.squares;
    freedom += other.freedom;
  }

  // Columns by columns, and by quantities.
  Matrix gram, with_sums;
  Vector squares;
  double freedom;
};

// The same, turned so that the columns are orthogonal under the trials.
class Turned {
 public:
  Turned(const Algebra& algebra, const Products& data) {
    Spectrum spectrum = decompose_symmetric(data.gram);
    turn_ = std::move(spectrum.vectors);
    with_sums_ = algebra.cross(turn_, data.with_sums);
    variances_.resize(turn_.cols(), kRatios);
    log_bfs_.setZero(kRatios, with_sums_.cols());
    const Eigen::ArrayXd sizes = spectrum.values.cwiseMax(0.0);
    for (int k = 0; k < kRatios; ++k) {
      variances_.col(k) = (sizes + 1 / ratio_at(k)).inverse();
      const double log_det = (ratio_at(k) * sizes).log1p().sum();
      for (Index j = 0; j < with_sums_.cols(); ++j) {
        if (data.squares[j] == 0) continue;
        const double explained =
            with_sums_.col(j).cwiseAbs2().dot(variances_.col(k)) /
            data.squares[j];
        // The noise's variance has a prior that is even in its logarithm.
        log_bfs_(k, j) =
            -(data.freedom * std::log(std::max(1 - explained, 1e-12)) +
              log_det) /
            2;
      }
    }
  }

  // Ratios by quantities.
  const Matrix& log_bfs() const { return log_bfs_; }

  // For one stratum, with these `weights` of the ratios. With `left_out`, each
  // trial is predicted from the others.
  Matrix predict(const Algebra& algebra, const RowSums& data,
                 const Matrix& basis, const Matrix& weights,
                 bool left_out) const {
    const Matrix columns = algebra.times(basis, turn_);
    const Matrix leverages =
        left_out ? algebra.times(Matrix(columns.cwiseAbs2()), variances_)
                 : Matrix();
    // Centring gave the other trials a share of each one's value.
    const double trials = data.trials.sum(), centring = trials / (trials - 1);
    Matrix result(columns.rows(), with_sums_.cols());
    for (Index j = 0; j < result.cols(); ++j) {
      Matrix fitted = algebra.times(
          columns, scale_rows(Vector(with_sums_.col(j)), variances_));
      for (Index row = 0; left_out && row < result.rows(); ++row) {
        if (data.trials[row] == 0) continue;
        const double own = centring * data.sums(row, j) / data.trials[row];
        const auto leverage = leverages.row(row).array();
        fitted.row(row) =
            (fitted.row(row).array() - own * leverage) / (1 - leverage);
      }
      result.col(j) = algebra.times(fitted, Vector(weights.col(j)));
    }
    return result;
  }

 private:
  Matrix turn_, with_sums_, log_bfs_;
  // Columns by ratios: the slopes' posterior variances, over the noise's.
  Matrix variances_;
};

}  // namespace

void Regression::add_basis(std::vector<Matrix> basis) {
  std::vector<Turned> separate;
  Products all = {};
  for (std::size_t z = 0; z < strata_.size(); ++z) {
    algebra_.context().checkpoint();
    const RowSums& data = strata_[z];
    Matrix& own = basis[z];
    const Vector means = algebra_.cross(own, data.trials) / data.trials.sum();
    for (Index j = 0; j < own.cols(); ++j) own.col(j).array() -= means[j];
    const Products products = {
        algebra_.gram(scale_rows(Vector(data.trials.cwiseSqrt()), own)),
        algebra_.cross(own, data.sums), data.squares, data.trials.sum() - 1};
    separate.emplace_back(algebra_, products);
    if (z == 0) {
      all = products;
    } else {
      all.add(products);
    }
  }
  // With a set of slopes for each stratum, or one for all.
  const auto add_fit = [&](const std::vector<Turned>& sets) {
    Matrix weights = Matrix::Zero(kRatios, all.squares.size());
    for (const Turned& set : sets) weights += set.log_bfs();
    Fit& fit = fits_.emplace_back();
    for (Index j = 0; j < weights.cols(); ++j) {
      std::vector<double> own(&weights(0, j), &weights(0, j) + kRatios);
      fit.log_bfs.push_back(normalise_logs(own) - std::log(kRatios));
      std::copy(own.begin(), own.end(), &weights(0, j));
    }
    // A fit echoes each trial's own value a little. Over many sets of slopes,
    // the echoes would add up to much of what the values tell.
    const bool several = sets.size() > 1;
    for (std::size_t z = 0; z < strata_.size(); ++z) {
      algebra_.context().checkpoint();
      fit.means.push_back(sets[several ? z : 0].predict(
          algebra_, strata_[z], basis[z], weights, several));
    }
  };
  add_fit(separate);
  if (strata_.size() > 1) add_fit({Turned(algebra_, all)});
}

std::vector<Matrix> Regression::means() const {
  std::vector<Matrix> result;
  for (const RowSums& data : strata_)
    result.push_back(Matrix::Zero(data.sums.rows(), data.sums.cols()));
  for (Index j = 0; !fits_.empty() && j < result[0].cols(); ++j) {
    std::vector<double> weights;
    for (const Fit& fit : fits_) weights.push_back(fit.log_bfs[j]);
    weights.push_back(std::log(static_cast<double>(fits_.size())));
    normalise_logs(weights);
    for (std::size_t k = 0; k < fits_.size(); ++k) {
      for (std::size_t z = 0; z < result.size(); ++z)
        result[z].col(j) += weights[k] * fits_[k].means[z].col(j);
    }
  }
  return result;
}

}  // namespace infobound
