#include "measures/cell_grid.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace infobound {
namespace {

using Array = Eigen::ArrayXd;

// Windows halve in width from this share of the range, down to half a cell.
constexpr double kWidest = 0.2, kNarrowest = 0.005;
// Features are smoothed this many at a time, to bound the memory.
constexpr Index kAtOnce = 32;
// A guess ignores what lies beyond this many times its expected error.
constexpr double kReach = 3;

double wrapped(double step, double period) {
  if (period == 0 || 2 * std::abs(step) <= period) return step;
  return step - period * std::round(step / period);
}

double distance_between(const Matrix& a, Index i, const Matrix& b, Index k,
                        const Vector& periods) {
  double length = 0;
  for (Index d = 0; d < periods.size(); ++d) {
    length = std::hypot(length, wrapped(a(i, d) - b(k, d), periods[d]));
  }
  return length;
}

Matrix all_distances(const Matrix& points, const Vector& periods) {
  Matrix out(points.rows(), points.rows());
  for (Index k = 0; k < out.cols(); ++k) {
    for (Index i = 0; i <= k; ++i) {
      out(i, k) = out(k, i) = distance_between(points, i, points, k, periods);
    }
  }
  return out;
}

// Sums over trials, of cells by parts, and of a last part that holds nothing.
struct ByPart {
  Eigen::Map<const Matrix> parts;
  Array whole = parts.rowwise().sum();
};

// One feature's sums and the trials' counts, as they are or smoothed.
struct Tally {
  ByPart sums, counts;
};

// The curves of one feature, with a column for each part that is left out.
// `tallies` has the raw one, and then one for each window.
Matrix curves_of(const std::vector<Tally>& tallies, const Vector& squares) {
  const Tally& raw = tallies[0];
  const Index cells = raw.sums.parts.rows(), parts = raw.sums.parts.cols();
  const Index widths = tallies.size();
  const Vector totals = raw.sums.parts.colwise().sum();
  const Vector sizes = raw.counts.parts.colwise().sum();
  const auto left = [](const Vector& all, Index a, Index b) {
    return all.sum() - all[a] - (a != b) * all[b];
  };
  // Width 0 is flat. The mean counts as one trial in every window, so that a
  // rate is never 0, and an empty cell has one.
  Array curve(cells);
  const auto fit = [&](Index width, Index a, Index b) {
    const double mean = left(totals, a, b) / std::max(left(sizes, a, b), 1.0);
    if (width == 0) {
      curve.setConstant(mean);
      return;
    }
    const Tally& own = tallies[width];
    const double both = a != b;
    curve = (own.sums.whole + mean - own.sums.parts.col(a).array() -
             both * own.sums.parts.col(b).array()) /
            (own.counts.whole + 1 - own.counts.parts.col(a).array() -
             both * own.counts.parts.col(b).array());
  };
  const auto error_in = [&](Index b) {
    return squares[b] + (curve * (curve * raw.counts.parts.col(b).array() -
                                  2 * raw.sums.parts.col(b).array()))
                            .sum();
  };
  Matrix errors = Matrix::Zero(widths, parts);
  for (Index width = 0; width < widths; ++width) {
    for (Index a = 0; a < parts; ++a) {
      for (Index b = 0; b < a; ++b) {
        fit(width, a, b);
        errors(width, a) += error_in(b);
        errors(width, b) += error_in(a);
      }
    }
  }
  Matrix out = Matrix::Zero(cells, parts);
  for (Index a = 0; a < parts; ++a) {
    const double least = errors.col(a).minCoeff();
    const double variance = least / std::max(left(sizes, a, a), 1.0);
    const Array share =
        ((least - errors.col(a).array()) / std::max(2 * variance, 1e-300))
            .max(-50)
            .exp();
    for (Index width = 0; width < widths; ++width) {
      fit(width, a, a);
      out.col(a).array() += share[width] / share.sum() * curve;
    }
  }
  return out;
}

}  // namespace

CellSmoother::CellSmoother(const Matrix& places, const Vector& periods) {
  const Matrix distances = all_distances(places, periods.cwiseSign());
  const double cell = std::pow(places.rows(), -1.0 / places.cols());
  for (double width = kWidest; width > kNarrowest; width /= 2) {
    windows_.push_back(
        (-0.5 * (distances / width).array().square()).max(-50).exp());
    if (width < cell / 2) break;
  }
}

std::vector<Matrix> CellSmoother::curves(
    const Algebra& algebra, View x, const std::vector<int>& y,
    const std::vector<Index>& part_edges) const {
  const Index cells = windows_[0].rows(), parts = part_edges.size();
  std::vector<Matrix> out(parts, Matrix(cells, x.cols));
  for (Index first = 0; first < x.cols; first += kAtOnce) {
    algebra.context().checkpoint();
    // The trials' counts come after the features.
    const Index features = std::min(kAtOnce, x.cols - first);
    std::vector<Matrix> sums = {Matrix::Zero(cells, (features + 1) * parts)};
    Matrix squares = Matrix::Zero(parts, features + 1);
    for (Index j = 0; j <= features; ++j) {
      for (Index a = 0; a + 1 < parts; ++a) {
        for (Index i = part_edges[a]; i < part_edges[a + 1]; ++i) {
          const double value = j < features ? x.map()(i, first + j) : 1;
          sums[0](y[i], j * parts + a) += value;
          squares(a, j) += value * value;
        }
      }
    }
    for (const Matrix& window : windows_) {
      sums.push_back(algebra.times(window, sums[0]));
    }
    for (Index j = 0; j < features; ++j) {
      std::vector<Tally> tallies;
      for (const Matrix& own : sums) {
        tallies.push_back({{{&own(0, j * parts), cells, parts}},
                           {{&own(0, features * parts), cells, parts}}});
      }
      const Matrix own = curves_of(tallies, squares.col(j));
      for (Index a = 0; a < parts; ++a) out[a].col(first + j) = own.col(a);
    }
  }
  return out;
}

CellLocator::CellLocator(Matrix values, Vector periods)
    : values_(std::move(values)),
      periods_(std::move(periods)),
      distances_(all_distances(values_, periods_)) {}

Matrix CellLocator::locate(const Algebra& algebra, const Matrix& q) const {
  const Matrix by_trial = q.transpose();
  const Matrix expected = algebra.times(distances_, by_trial);
  Matrix out(q.rows(), values_.cols());
  for (Index i = 0; i < q.rows(); ++i) {
    Index best = 0;
    const double reach = kReach * expected.col(i).minCoeff(&best);
    for (Index d = 0; d < out.cols(); ++d) {
      const double period = periods_[d];
      double mass = 0, step = 0;
      for (Index k = 0; k < q.cols(); ++k) {
        if (distances_(k, best) > reach) continue;
        mass += by_trial(k, i);
        step +=
            by_trial(k, i) * wrapped(values_(k, d) - values_(best, d), period);
      }
      const double value = values_(best, d) + (mass > 0 ? step / mass : 0);
      out(i, d) =
          period > 0 ? value - period * std::floor(value / period) : value;
    }
  }
  return out;
}

double CellLocator::distance(const Matrix& a, Index i, const Matrix& b,
                             Index k) const {
  return distance_between(a, i, b, k, periods_);
}

}  // namespace infobound
