#include "measures/noise_effect.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace infobound {
namespace {

// Cells by groups: each cell's share of the group's trials.
Matrix cell_shares(const PairTrials& trials, const UnitFit& unit) {
  Matrix shares = Matrix::Zero(unit.ratio.rows(), trials.groups.size());
  for (Index row = 0; row < trials.size(); ++row) {
    const int group = trials.groups.group[row];
    shares(unit.cell[row], group) += 1 / trials.group_trials[group];
  }
  return shares;
}

// A stimulus's covariance has this many more trials, with the pooled one: the
// fewest that keep it invertible. The ridge does that for a copied unit.
constexpr double kPooledTrials = 2, kRidge = 1e-6;

// The two squares of two errors, and their product.
using Products = Eigen::Array3d;

Products products_of(double a, double b) { return {a * a, b * b, a * b}; }

// The log density of a Gaussian, less a constant.
class Gaussian {
 public:
  Gaussian(Products covariance, bool correlated) {
    covariance += Products(kRidge, kRidge, 0);
    const double both = correlated ? covariance[2] : 0;
    const double determinant = covariance[0] * covariance[1] - both * both;
    slopes_ = Products(covariance[1], covariance[0], -2 * both) / determinant;
    log_determinant_ = std::log(determinant);
  }

  double at(const Products& errors) const {
    return -(log_determinant_ + (slopes_ * errors).sum()) / 2;
  }

 private:
  Products slopes_;
  double log_determinant_;
};

// Decodes the stimulus from two units' normal scores.
class GaussianDecoder {
 public:
  GaussianDecoder(const PairTrials& trials, const Vector& first,
                  const Vector& second)
      : trials_(trials),
        first_(first),
        second_(second),
        means_(Eigen::ArrayX2d::Zero(trials.labels.size(), 2)),
        sums_(trials.labels.size(), Products::Zero()) {
    const std::vector<int>& label = trials.labels.group;
    means_.col(0) = trials.label_means(first);
    means_.col(1) = trials.label_means(second);
    Products pooled = Products::Zero();
    for (Index row = 0; row < trials.size(); ++row) {
      sums_[label[row]] += errors(row, label[row]);
      pooled += errors(row, label[row]);
    }
    pooled /= std::max<double>(trials.size() - trials.labels.size(), 1);
    for (Products& own : sums_) own += kPooledTrials * pooled;
  }

  // By trial, the log probability of its stimulus. With the trial in the fit
  // that reads high, and with it left out as much too low, so this is midway.
  Vector scores(bool correlated, const Algebra& algebra) const {
    Matrix fitted(trials_.size(), means_.rows());
    for (int y = 0; y < fitted.cols(); ++y) {
      const Gaussian density(sums_[y] / freedom(y), correlated);
      const double log_trials = std::log(trials_.label_trials[y]);
      for (Index row = 0; row < fitted.rows(); ++row) {
        fitted(row, y) = log_trials + density.at(errors(row, y));
      }
    }
    Matrix left_out = fitted;
    for (Index row = 0; row < fitted.rows(); ++row) {
      const int y = trials_.labels.group[row];
      const double n = trials_.label_trials[y];
      if (n == 1) continue;
      const Products own = errors(row, y) * n / (n - 1);
      const Gaussian density((sums_[y] - own) / (freedom(y) - 1), correlated);
      left_out(row, y) = std::log(n) + density.at(own * n / (n - 1));
    }
    algebra.normalise_rows(fitted);
    algebra.normalise_rows(left_out);
    Vector result(fitted.rows());
    for (Index row = 0; row < fitted.rows(); ++row) {
      const int y = trials_.labels.group[row];
      // Sparse counts are far from Gaussian, so one trial in all is a guess.
      const double guess =
          trials_.label_trials[y] / std::pow(trials_.size(), 2);
      result[row] = (fitted(row, y) + guess) * (left_out(row, y) + guess);
    }
    algebra.log(result);
    return result / 2;
  }

 private:
  Products errors(Index row, int y) const {
    return products_of(first_[row] - means_(y, 0), second_[row] - means_(y, 1));
  }
  double freedom(int y) const {
    return trials_.label_trials[y] - 1 + kPooledTrials;
  }

  const PairTrials& trials_;
  const Vector &first_, &second_;
  // By label.
  Eigen::ArrayX2d means_;
  std::vector<Products> sums_;
};

}  // namespace

NoiseScores::NoiseScores(const PairTrials& trials, const UnitFit& first,
                         const UnitFit& second, Context& context)
    : trials_(trials), first_(first), second_(second) {
  const Algebra algebra(context);
  Matrix decoded = second.ratio.transpose();
  for (Index y = 0; y < decoded.rows(); ++y) {
    decoded.row(y) *= trials.label_trials[y] / trials.size();
  }
  log_overlap_ = algebra.times(first.ratio, decoded);
  algebra.log(log_overlap_);
  const Matrix of_first = cell_shares(trials, first);
  by_first_ = algebra.times(log_overlap_, cell_shares(trials, second));
  by_second_ = algebra.cross(log_overlap_, of_first);
  by_group_ = by_first_.cwiseProduct(of_first).colwise().sum();
}

Vector NoiseScores::independent(const int* donors) const {
  Vector scores(trials_.size());
  for (Index row = 0; row < scores.size(); ++row) {
    const int a = first_.cell[row], b = second_.cell[donors[row]];
    const int group = trials_.groups.group[row];
    const double centred = log_overlap_(a, b) - by_first_(a, group) -
                           by_second_(b, group) + by_group_[group];
    // The pairings that break no trial apart keep its correlation.
    const double n = trials_.group_trials[group];
    scores[row] = -centred * n / std::max(n - 1, 1.0);
  }
  return scores;
}

Vector NoiseScores::dependent(const ScoredFit& joint, const int* donors) const {
  Vector scores = joint.scores - first_.scores;
  for (Index row = 0; row < scores.size(); ++row) {
    const int b = second_.cell[donors[row]];
    scores[row] += log_overlap_(first_.cell[row], b) -
                   std::log(second_.ratio(b, trials_.labels.group[row]));
  }
  return scores;
}

Vector gaussian_dependent(const PairTrials& trials, const UnitFit& first,
                          const UnitFit& second, Context& context) {
  const Algebra algebra(context);
  const GaussianDecoder decoder(trials, first.normal, second.normal);
  return decoder.scores(true, algebra) - decoder.scores(false, algebra);
}

}  // namespace infobound
