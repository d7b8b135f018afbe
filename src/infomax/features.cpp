#include "infomax/features.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "infomax/axes.h"
#include "infomax/paths.h"
#include "support/krylov.h"
#include "support/special.h"

namespace infobound::infomax {
namespace {

constexpr Index kNeighbours = 15;
// At the sharpest, a point on a surface is linked to its few nearest others.
constexpr double kSharpest = 16, kSmoothest = 0.5;
constexpr double kMostStrays = 0.1;
// Makes the walk's Laplacian invertible, and changes no mode.
constexpr double kShift = 1e-4;

Matrix log_affinities(const Walk& walk, Matrix distances,
                      const Vector& scales) {
  for (Index j = 0; j < distances.cols(); ++j) {
    if (walk.scales[j] == 0) {
      distances.col(j).setConstant(-kInfinity);
    } else {
      distances.col(j).array() *=
          -walk.sharpness / walk.scales[j] / scales.array();
    }
  }
  return distances;
}

// The landmarks in linked groups that are larger than half a neighbourhood.
std::vector<Index> well_linked(const Matrix& logs, Index neighbours) {
  std::vector<Index> kept;
  std::vector<bool> seen(logs.rows());
  for (Index seed = 0; seed < logs.rows(); ++seed) {
    if (seen[seed]) continue;
    seen[seed] = true;
    std::vector<Index> group{seed};
    for (std::size_t next = 0; next < group.size(); ++next) {
      for (Index i = 0; i < logs.rows(); ++i) {
        if (seen[i] || logs(i, group[next]) < kLinked) continue;
        seen[i] = true;
        group.push_back(i);
      }
    }
    if (2 * static_cast<Index>(group.size()) > neighbours) {
      kept.insert(kept.end(), group.begin(), group.end());
    }
  }
  return kept;
}

// Unit eigenvectors of the symmetric Laplacian, by inverse iteration because
// the slowest lie close together. Returns the root of each landmark's degree
// too.
Matrix laplacian_modes(const Algebra& algebra, Matrix logs, Index k,
                       Vector& roots) {
  Matrix& a = logs;
  algebra.exp(a);
  a = (a.array() > 1e-30).select(a, 0);
  roots = a.colwise().sum().cwiseSqrt();
  const Vector constant = roots.normalized();  // is lifted out of the way
  for (Index j = 0; j < a.cols(); ++j) {
    a.col(j) =
        2 * constant[j] * constant - a.col(j).cwiseQuotient(roots) / roots[j];
    a(j, j) += 1 + kShift;
  }
  const Cholesky factor(algebra, std::move(a));
  if (!factor.positive())
    throw std::range_error("The walk has no slowest modes.");
  const auto apply = [&](View v) { return factor.solve(v.map()); };
  return leading_spectrum(algebra, apply, roots.size(), k).vectors;
}

}  // namespace

Matrix squared_distances(const Algebra& algebra, View a, View b) {
  const Vector centre = column_means(b);
  const Matrix left = shifted(a, centre),
               right = shifted(b, centre).transpose();
  const Vector lengths = row_squares(left);
  Matrix squares = algebra.times(left, right);
  for (Index j = 0; j < b.rows; ++j) {
    const double length = right.col(j).squaredNorm();
    auto column = squares.col(j).array();
    column = lengths.array() + length - 2 * column;
    // What is left of two equal points is rounding error.
    column = (column > 1e-14 * (lengths.array() + length)).select(column, 0);
  }
  return squares;
}

Vector neighbour_distances(const Matrix& distances, Index neighbours) {
  Vector result(distances.rows());
  for (Index i = 0; i < distances.rows(); ++i) {
    Vector row = distances.row(i);
    std::nth_element(row.data(), row.data() + neighbours,
                     row.data() + row.size());
    result[i] = std::sqrt(std::max(row[neighbours], 1e-200));
  }
  return result;
}

// In order of the first column, the search works outwards from each point until
// that column alone puts the rest too far away.
Vector nearest_distances(Context& context, View points, Index neighbours) {
  const Index n = points.rows;
  std::vector<Index> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](Index a, Index b) { return points.data[a] < points.data[b]; });
  const Matrix sorted = rows_of(points, order).transpose();
  Vector result(n);
  context.parallel_for(n, [&](std::size_t task, int) {
    const Index i = static_cast<Index>(task);
    std::vector<double> nearest(neighbours, kInfinity);  // squares, rising
    const auto visit = [&](Index j) {
      if (j < 0 || j >= n) return false;
      const double along = sorted(0, j) - sorted(0, i);
      if (along * along >= nearest.back()) return false;
      double square = (sorted.col(j) - sorted.col(i)).squaredNorm();
      if (square >= nearest.back()) return true;
      for (double& kept : nearest) {
        if (square < kept) std::swap(square, kept);
      }
      return true;
    };
    for (Index step = 1;; ++step) {
      const bool below = visit(i - step), above = visit(i + step);
      if (!below && !above) break;
    }
    result[order[i]] = std::sqrt(std::max(nearest.back(), 1e-200));
  });
  return result;
}

// A pivoted Cholesky factor, which stops at the rank.
FeatureMap factor_gram(const Algebra& algebra, Matrix gram) {
  const Index n = gram.rows();
  const double rounding = 1e-14 * gram.cwiseAbs().maxCoeff();
  const Vector offsets = centred(column_means(gram));
  gram = centred(gram);
  gram = gram.colwise() - Vector(gram.rowwise().mean());
  const double largest = gram.cwiseAbs().maxCoeff();
  if (largest <= 100 * rounding) {
    throw std::range_error(
        "`kernel` cannot tell the points apart. Check its bandwidth against "
        "the scale of the data.");
  }
  FeatureMap map{{}, Vector(n), Matrix::Zero(n, n)};
  Matrix factor(n, n);
  Vector left = gram.diagonal();
  Index rank = 0;
  for (Index pivot;
       rank < n && left.maxCoeff(&pivot) > 1e-12 * largest + rounding; ++rank) {
    algebra.context().checkpoint();
    const Vector known = factor.row(pivot).head(rank);
    const double size = std::sqrt(left[pivot]);
    factor.col(rank) =
        (gram.col(pivot) -
         algebra.times(View(factor).middle_cols(0, rank), known)) /
        size;
    map.projection.col(rank).head(rank) =
        algebra.times(View(map.projection).block(0, 0, rank, rank), known) /
        -size;
    map.projection(rank, rank) = 1 / size;
    left -= factor.col(rank).cwiseAbs2();
    left[pivot] = 0;
    map.offsets[rank] = offsets[pivot];
    map.pivots.push_back(pivot);
  }
  gram -= algebra.gram(Matrix(factor.leftCols(rank).transpose()));
  if (!(gram.cwiseAbs().maxCoeff() <= 1e-6 * largest + 1e3 * rounding)) {
    throw std::range_error(
        "`kernel` is not symmetric and positive semi-definite on `x`.");
  }
  map.offsets.conservativeResize(rank);
  map.projection.conservativeResize(rank, rank);
  return map;
}

Matrix step_chances(const Algebra& algebra, const Walk& walk,
                    Matrix distances) {
  const Vector scales = neighbour_distances(distances, walk.neighbours);
  Matrix chances = log_affinities(walk, std::move(distances), scales);
  algebra.normalise_rows(chances);
  return chances;
}

// Takes the sharpest walk that does not shatter: few landmarks stray, and its
// slowest modes are each spread over a neighbourhood, and a tenth of all.
Matrix slowest_modes(const Algebra& algebra, const Matrix& distances, Index k,
                     Walk& walk) {
  const Index n = distances.rows();
  walk.neighbours = std::clamp<Index>(n / 4, 1, kNeighbours);
  const Vector scales = neighbour_distances(distances, walk.neighbours);
  for (walk.sharpness = kSharpest;; walk.sharpness /= 2) {
    algebra.context().checkpoint();
    const bool last = walk.sharpness == kSmoothest;
    walk.scales = scales;
    const Matrix logs = log_affinities(walk, distances, scales);
    std::vector<Index> kept = well_linked(logs, walk.neighbours);
    const Index size = kept.size();
    if (size <= k || size < (1 - kMostStrays) * n) {
      if (!last) continue;
      kept = shuffled_rows(n);
    }
    Vector roots;
    // Strays are never visited, but paths may pass through them.
    const Matrix paths = along_paths(algebra.context(), distances, logs, walk);
    const Matrix vectors = laplacian_modes(
        algebra, rows_of(Matrix(rows_of(paths, kept).transpose()), kept), k,
        roots);
    const double concentration = vectors.leftCols(std::min<Index>(k, 2))
                                     .cwiseAbs2()
                                     .colwise()
                                     .squaredNorm()
                                     .maxCoeff();
    if (!last && concentration * std::max(walk.neighbours, n / 10) > 1)
      continue;

    Matrix modes = Matrix::Zero(n, k);
    walk.scales.setZero();
    for (Index i = 0; i < roots.size(); ++i) {
      modes.row(kept[i]) = vectors.row(i) / roots[i];
      walk.scales[kept[i]] = scales[kept[i]];
    }
    orient(modes);
    const Matrix stepped =
        centred(algebra.times(step_chances(algebra, walk, distances), modes));
    const Vector sds = stepped.colwise().norm() / std::sqrt(n);
    return modes * sds.cwiseMax(1e-100).cwiseInverse().asDiagonal();
  }
}

}  // namespace infobound::infomax
