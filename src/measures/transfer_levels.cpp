#include "measures/transfer_levels.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "information/cells.h"

namespace infobound {
namespace {

constexpr int kMostLevels = 32;
constexpr double kRareShare = 0.03;

// The levels from `first` to `last` are kept, and those beyond join them. Two
// levels with fewer bins than the root of all would seldom meet by chance, so
// they could only add noise to the scores.
std::pair<int, int> common_levels(const Vector& bins) {
  const double fewest = std::sqrt(bins.sum()) / 2;
  int first = 0, last = static_cast<int>(bins.size()) - 1;
  while (last > first + 1) {
    const double low = bins.head(first + 1).sum(),
                 high = bins.tail(bins.size() - last).sum();
    if (std::min(low, high) >= fewest) break;
    if (low < high) {
      ++first;
    } else {
      --last;
    }
  }
  return {first, last};
}

// A curve can tell little where nearly all the bins are at two levels, as with
// spikes in fine bins. So the degree is what the bulk of them can show.
Index useful_degree(Vector bins) {
  std::sort(bins.data(), bins.data() + bins.size());
  Index degree = 1;
  while (degree < kMostScores && degree + 1 < bins.size() &&
         bins.head(bins.size() - degree - 1).sum() > kRareShare * bins.sum()) {
    ++degree;
  }
  return degree;
}

}  // namespace

std::vector<int> ranges_of(Span values, int most, Spacing spacing) {
  std::vector<double> known;
  known.reserve(values.size());
  for (Index k = 0; k < values.size(); ++k) {
    if (!std::isnan(values[k])) known.push_back(values[k]);
  }
  std::vector<int> range(values.size());
  if (known.empty()) return range;
  const Cells cells(tally(known), std::vector<double>(known.size(), 1), most,
                    spacing);
  auto next = cells.of_row.begin();
  for (Index k = 0; k < values.size(); ++k) {
    if (!std::isnan(values[k])) range[k] = *next++;
  }
  return range;
}

Matrix polynomials(const Vector& values, const Vector& weights, Index most) {
  const Vector share = weights / weights.sum();
  const Index degree =
      std::clamp<Index>((weights.array() > 0).count() - 1, 0, most);
  const Vector centred = values.array() - share.dot(values);
  Matrix columns = Matrix::Ones(values.size(), degree + 1);
  for (Index d = 1; d <= degree; ++d) {
    Vector next = columns.col(d - 1).cwiseProduct(centred);
    for (Index lower = 0; lower < d; ++lower) {
      next -=
          columns.col(lower) * columns.col(lower).dot(next.cwiseProduct(share));
    }
    const double size = std::sqrt(next.cwiseAbs2().dot(share));
    if (!(size > 0)) return columns.middleCols(1, d - 1);
    columns.col(d) = next / size;
  }
  return columns.rightCols(degree);
}

Matrix skews_of(const Matrix& scores) {
  Matrix skews(2, scores.cols());
  for (Index j = 0; j < scores.cols(); ++j) {
    const auto own = scores.col(j).array();
    skews.col(j) << own.max(0).cube().sum(), -own.min(0).cube().sum();
    skews.col(j) /= own.square().sum();
  }
  return skews;
}

Levels::Levels(Span values) : of_bin(values.size()) {
  const std::vector<int> range =
      ranges_of(values, kMostLevels, Spacing::kFinerInTails);
  Vector bins = Vector::Zero(*std::max_element(range.begin(), range.end()) + 1);
  for (Index k = 0; k < values.size(); ++k) {
    bins[range[k]] += !std::isnan(values[k]);
  }
  const auto [first, last] = common_levels(bins);
  means = bins = Vector::Zero(last - first + 1);
  for (Index k = 0; k < values.size(); ++k) {
    if (std::isnan(values[k])) continue;
    of_bin[k] = std::clamp(range[k], first, last) - first;
    ++bins[of_bin[k]];
    means[of_bin[k]] += values[k];
  }
  bins.maxCoeff(&commonest);
  for (Index k = 0; k < values.size(); ++k) {
    if (std::isnan(values[k])) of_bin[k] = commonest;
  }
  means = means.cwiseQuotient(bins.cwiseMax(1));
  scores = polynomials(means, bins, useful_degree(bins));
}

Matrix Levels::scores_by_bin() const {
  Matrix result(of_bin.size(), scores.cols());
  for (Index j = 0; j < result.cols(); ++j) {
    for (Index k = 0; k < result.rows(); ++k) {
      result(k, j) = scores(of_bin[k], j);
    }
  }
  return result;
}

Matching::Matching(std::vector<int> cell, Span present)
    : cell_(std::move(cell)),
      sizes_(Vector::Zero(*std::max_element(cell_.begin(), cell_.end()) + 1)),
      used_(present) {
  sizes_ = by_cell(present);
  used_ = where((sizes().array() > 1).cast<double>().matrix(), present, 0);
}

Vector Matching::by_cell(Span values) const {
  Vector sums = Vector::Zero(sizes_.size());
  for (Index k = 0; k < values.size(); ++k) {
    sums[cell_[k]] += values[k] * used_[k];
  }
  return sums;
}

Vector Matching::by_bin(const Vector& of_cells) const {
  Vector result(cell_.size());
  for (Index k = 0; k < result.size(); ++k) result[k] = of_cells[cell_[k]];
  return result;
}

Vector Matching::sizes() const { return by_bin(sizes_); }

Vector Matching::totals(Span values) const { return by_bin(by_cell(values)); }

Vector Matching::means(Span values) const {
  return by_bin(by_cell(values).cwiseQuotient(sizes_.cwiseMax(1)));
}

Vector Matching::centred(Span values) const {
  Vector result = means(values);
  result = (values - result).cwiseProduct(used_);
  if (vanished(result, values)) result.setZero();
  return result;
}

}  // namespace infobound
