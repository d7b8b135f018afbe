// Features of responses, on which a linear decoder is a kernel decoder. They
// are made without the labels.
#ifndef INFOBOUND_MEASURES_EXPANSION_H_
#define INFOBOUND_MEASURES_EXPANSION_H_

#include <array>
#include <vector>

#include "support/algebra.h"

namespace infobound {

// The Gaussian kernel is centred on at most this many trials.
constexpr Index kLandmarks = 48;

struct Expansion {
  // The responses themselves; their squares, which undo the roots of counts;
  // the quadratic kernel; and the Gaussian kernel.
  enum class Kind { kPlain, kSquares, kProducts, kBumps };

  // Trials by features, from trials by responses.
  Matrix operator()(const Algebra& algebra, Matrix x) const;
  Index width(Index responses) const;

  Kind kind = Kind::kPlain;
  // The kernels see (x - centre) scale, along any axes, which are columns.
  Vector centre, scale;
  Matrix axes;
  // Axes by landmarks.
  Matrix landmarks;
  // Responses whose products are added to those of the axes.
  std::vector<std::array<int, 2>> pairs;
};

// The two kernels' features for the trials in x. The products are of all the
// responses if that makes at most `most` features, and else of the leading
// principal components and of the few pairs whose correlation seems to vary.
// Those are sought within each `session`, which is by response.
std::vector<Expansion> kernel_expansions(const Algebra& algebra, View x,
                                         const std::vector<int>& session,
                                         Index most);

// Has a kernel so few features that their noise's correlations are fitted?
bool fits_correlations(Index features);

Matrix take_rows(View x, const std::vector<int>& rows);

// Centres each column, so that a constant one is exactly 0. Returns the means.
Vector centre_columns(Matrix& x);

// 1 over the sd of each centred column, or 0 if it has none.
Vector inverse_sds(const Matrix& centred);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_EXPANSION_H_
