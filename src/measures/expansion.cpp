#include "measures/expansion.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "support/krylov.h"
#include "support/special.h"

namespace infobound {
namespace {

// In sds. A rare burst would otherwise rule all its unit's products.
constexpr double kFarthest = 4;
// In more dimensions, all trials are about equally far from all landmarks.
constexpr Index kBumpAxes = 8;
constexpr Index kProductAxes = 16;
// Products are nearly uncorrelated, so more than these are taken to be so.
constexpr Index kMostCorrelated = 65;
// The search for pairs costs the square of the responses times the trials. It
// leaves out trials to keep within this work, but needs a few hundred.
constexpr double kSearchWork = 1e9;
constexpr std::size_t kMostSearched = 2000;
constexpr std::size_t kPairs = 16;
constexpr int kStrip = 24;

// Those of m variables and a constant, less the constant itself.
Index products_of(Index m) { return m * (m + 3) / 2; }

void standardise(const Expansion& expansion, Matrix& x) {
  for (Index j = 0; j < x.cols(); ++j) {
    x.col(j) = ((x.col(j).array() - expansion.centre[j]) * expansion.scale[j])
                   .max(-kFarthest)
                   .min(kFarthest);
  }
}

// Fills the first columns of `out`.
void put_products(const Matrix& z, Matrix& out) {
  Index at = 0;
  for (Index j = 0; j < z.cols(); ++j) {
    out.col(at++) = z.col(j);
    for (Index k = 0; k <= j; ++k) {
      out.col(at++) = z.col(j).cwiseProduct(z.col(k));
    }
  }
}

Matrix bumps(const Algebra& algebra, const Matrix& z, const Matrix& landmarks) {
  Matrix out = algebra.times(z, landmarks);
  const Vector own = z.rowwise().squaredNorm() / 2;
  for (Index k = 0; k < out.cols(); ++k) {
    out.col(k).array() -= own.array() + landmarks.col(k).squaredNorm() / 2;
  }
  algebra.exp(out);
  return out;
}

// Evenly spread rows, as columns.
Matrix spread_rows(const Matrix& z, Index most) {
  Matrix out(z.cols(), std::min(most, z.rows()));
  for (Index k = 0; k < out.cols(); ++k) {
    out.col(k) = z.row((2 * k + 1) * z.rows() / (2 * out.cols())).transpose();
  }
  return out;
}

// Near the leading principal axes, which is all that a kernel needs.
Matrix leading_axes(const Algebra& algebra, const Matrix& z) {
  const auto scatter = [&](View columns) {
    return algebra.cross(z, algebra.times(z, columns));
  };
  const Matrix axes =
      krylov_spectrum(algebra, scatter, spread_rows(z, kProductAxes),
                      std::min(z.cols(), 3 * kProductAxes))
          .vectors;
  return axes.cols() > 0 ? axes : Matrix::Zero(z.cols(), 1);
}

using Pair = std::array<int, 2>;

// The few pairs with the highest scores above 0.
struct Ranking {
  void offer(double score, Pair pair) {
    if (score <= least) return;
    best.insert({score, pair});
    if (best.size() > kPairs) least = best.extract(best.begin()).key();
  }

  std::multimap<double, Pair> best;
  double least = 0;
};

// Columns whose inner products are their correlations.
Matrix unit_columns(Matrix x) {
  centre_columns(x);
  const Vector scale = inverse_sds(x) / std::sqrt(x.rows());
  return x * scale.asDiagonal();
}

// The correlation of the sizes of two normal variables, from their own.
double steady_alike(double correlation) {
  const double r = std::min(std::abs(correlation), 1.0);
  return (r * std::asin(r) + std::sqrt(1 - r * r) - 1) / (kPi / 2 - 1);
}

// Ranks the pairs of the given columns by how their sizes correlate, and by how
// far that exceeds what a steady correlation would give.
void search_pairs(const Algebra& algebra, const Matrix& z,
                  const std::vector<int>& columns, Ranking& by_size,
                  Ranking& by_excess) {
  const int n = static_cast<int>(columns.size());
  Matrix values(z.rows(), n);
  for (int j = 0; j < n; ++j) values.col(j) = z.col(columns[j]);
  const Index trials = kSearchWork / n / n;
  if (trials < z.rows()) {
    values = Matrix(spread_rows(values, trials).transpose());
  }
  const Matrix sizes = unit_columns(values.cwiseAbs());
  values = unit_columns(std::move(values));
  // In strips, which stay in the cache.
  for (int first = 0; first < n; first += kStrip) {
    algebra.context().checkpoint();
    const int end = std::min(first + kStrip, n);
    const Matrix alike =
        algebra.cross(View(sizes).middle_cols(0, end),
                      View(sizes).middle_cols(first, end - first));
    for (int j = first; j < end; ++j) {
      for (int i = 0; i < j; ++i) {
        const double own = alike(i, j - first);
        // The excess is no larger, and its ranking is the easier to enter.
        if (own <= by_excess.least) continue;
        const Pair pair = {columns[i], columns[j]};
        by_size.offer(own, pair);
        by_excess.offer(own - steady_alike(values.col(i).dot(values.col(j))),
                        pair);
      }
    }
  }
}

// Two responses whose correlation changes with the stimulus are far from their
// means in the same trials, whatever its sign. So the labels are not needed,
// and the pairs can be scored on any trial, or under any relabelling. Pairs
// with a steady correlation can fill the ranking by size, while that by excess
// is the less sensitive to a correlation that keeps its sign. So both are used.
std::vector<Pair> likely_pairs(const Algebra& algebra, const Matrix& z,
                               const std::vector<int>& session) {
  std::map<int, std::vector<int>> members;
  for (int j = 0; j < z.cols(); ++j) members[session[j]].push_back(j);
  Ranking by_size, by_excess;
  for (const auto& own : members) {
    if (own.second.size() > 1 && own.second.size() <= kMostSearched) {
      search_pairs(algebra, z, own.second, by_size, by_excess);
    }
  }
  std::vector<Pair> pairs;
  for (const Ranking* ranking : {&by_size, &by_excess}) {
    for (const auto& own : ranking->best) {
      if (std::find(pairs.begin(), pairs.end(), own.second) == pairs.end()) {
        pairs.push_back(own.second);
      }
    }
  }
  return pairs;
}

}  // namespace

Matrix Expansion::operator()(const Algebra& algebra, Matrix x) const {
  if (kind == Kind::kPlain) return x;
  if (kind == Kind::kSquares) return x.cwiseAbs2();
  standardise(*this, x);
  if (kind == Kind::kBumps) {
    return bumps(algebra, algebra.times(x, axes), landmarks);
  }
  Matrix out(x.rows(), width(x.cols()));
  Index at = out.cols() - pairs.size();
  for (const auto& [a, b] : pairs) {
    out.col(at++) = x.col(a).cwiseProduct(x.col(b));
  }
  if (axes.size() > 0) x = algebra.times(x, axes);
  put_products(x, out);
  return out;
}

Index Expansion::width(Index responses) const {
  if (kind == Kind::kBumps) return landmarks.cols();
  if (kind != Kind::kProducts) return responses;
  return products_of(axes.size() > 0 ? axes.cols() : responses) + pairs.size();
}

std::vector<Expansion> kernel_expansions(const Algebra& algebra, View x,
                                         const std::vector<int>& session,
                                         Index most) {
  Matrix z = x.map();
  Expansion quadratic{Expansion::Kind::kProducts,
                      centre_columns(z),
                      inverse_sds(z),
                      {},
                      {},
                      {}};
  z = x.map();
  standardise(quadratic, z);
  Expansion gaussian = quadratic;
  gaussian.kind = Expansion::Kind::kBumps;

  const Matrix axes = x.cols > kBumpAxes ? leading_axes(algebra, z)
                                         : Matrix::Identity(x.cols, x.cols);
  if (products_of(x.cols) > most) {
    Index kept = std::min(kProductAxes, axes.cols());
    while (products_of(kept) > most) --kept;
    quadratic.axes = axes.leftCols(kept);
    quadratic.pairs = likely_pairs(algebra, z, session);
  }
  gaussian.axes = axes.leftCols(std::min(kBumpAxes, axes.cols()));
  const Matrix along = algebra.times(z, gaussian.axes);
  // The kernel's variance is half that of the trials, summed over the axes.
  const double spread = along.squaredNorm() / along.rows();
  const double sharpness = spread > 0 ? std::sqrt(2 / spread) : 0;
  gaussian.axes *= sharpness;
  gaussian.landmarks = sharpness * spread_rows(along, kLandmarks);
  return {std::move(quadratic), std::move(gaussian)};
}

bool fits_correlations(Index features) { return features <= kMostCorrelated; }

Matrix take_rows(View x, const std::vector<int>& rows) {
  Matrix out(rows.size(), x.cols);
  for (Index j = 0; j < x.cols; ++j) {
    const double* const from = x.data + j * x.step;
    for (Index i = 0; i < out.rows(); ++i) out(i, j) = from[rows[i]];
  }
  return out;
}

Vector centre_columns(Matrix& x) {
  Vector means(x.cols());
  for (Index j = 0; j < x.cols(); ++j) {
    const double first = x(0, j);
    x.col(j).array() -= first;
    const double rest = x.col(j).mean();
    x.col(j).array() -= rest;
    means[j] = first + rest;
  }
  return means;
}

Vector inverse_sds(const Matrix& centred) {
  const Eigen::ArrayXd variance =
      centred.colwise().squaredNorm().transpose() / centred.rows();
  return (variance > 0).select(variance.rsqrt(), 0);
}

}  // namespace infobound
