// Responses in bins, read as levels and as a few scores of those. Arrays over
// bins go by time and then by trial, so that a lag is one offset.
#ifndef INFOBOUND_MEASURES_TRANSFER_LEVELS_H_
#define INFOBOUND_MEASURES_TRANSFER_LEVELS_H_

#include <vector>

#include "smooth/ranks.h"
#include "support/algebra.h"

namespace infobound {

// The highest degree of a score, which is a polynomial in the response.
constexpr int kMostScores = 3;

using Span = Eigen::Ref<const Vector>;

// By bin, one of at most `most` ranges of the values; 0 where there is none.
std::vector<int> ranges_of(Span values, int most, Spacing spacing);

// Columns of degree 1 and up that are orthonormal under the weights: as many as
// the levels with weight allow, up to `most`.
Matrix polynomials(const Vector& values, const Vector& weights, Index most);

// For each column: the sum of the cubes of its positive values, and then of its
// negative ones, over the sum of all its squares.
Matrix skews_of(const Matrix& scores);

struct Levels {
  Levels() = default;
  // A value that is not a number is left out, and gets the commonest level.
  explicit Levels(Span values);

  Index size() const { return means.size(); }
  // Bins by scores.
  Matrix scores_by_bin() const;

  std::vector<unsigned char> of_bin;
  int commonest = 0;
  Vector means;
  // Levels by scores.
  Matrix scores;
};

// Bins that have the same conditions, and so can be compared.
class Matching {
 public:
  Matching() = default;
  // Only bins where `present` is 1 count.
  Matching(std::vector<int> cell, Span present);

  // 1 for a bin that is present with another in its cell, and otherwise 0.
  const Vector& used() const { return used_; }
  // By bin, how many are present in its cell.
  Vector sizes() const;
  // By bin, the sum over its cell of values that are 0 where they are not used.
  Vector totals(Span values) const;
  // The mean of each bin's cell, whether or not the bin is present.
  Vector means(Span values) const;
  // Less the mean of the cell, and 0 where a bin is not used.
  Vector centred(Span values) const;

 private:
  Vector by_cell(Span values) const;
  Vector by_bin(const Vector& of_cells) const;

  std::vector<int> cell_;
  Vector sizes_, used_;
};

// Are these only the rounding error that is left of `before`?
inline bool vanished(Span after, Span before) {
  return after.squaredNorm() <= 1e-20 * before.squaredNorm();
}

// 1 where there is a number, and otherwise 0.
inline Vector presence(Span values) {
  return (values.array() == values.array()).cast<double>();
}

// The values where `present` is 1, and `other` elsewhere.
inline Vector where(Span present, Span values, double other) {
  return (present.array() > 0).select(values, other);
}

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_TRANSFER_LEVELS_H_
