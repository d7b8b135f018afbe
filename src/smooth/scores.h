// The shapes of smooth decoders: which scores they take, and their prior sds.
#ifndef INFOBOUND_SMOOTH_SCORES_H_
#define INFOBOUND_SMOOTH_SCORES_H_

#include <vector>

#include "smooth/problem.h"
#include "smooth/ranks.h"

namespace infobound {

// One quantity, as the rows or the classes of a table see it.
struct Axis {
  Ranks ranks;
  // Its cell, by row or class.
  std::vector<int> cell;
  // For an angle, each cell's, in radians.
  std::vector<double> angles;
};

// Scores that the data cannot tell from earlier ones are columns of zeros, so
// that a shape has the same columns in every stratum.
struct Basis {
  Matrix scores;
  Bends bends;
};

// Monomials in a score of each response, made orthonormal in order of degree.
struct ResponseShape {
  enum Base { kNormal, kRightSkewed, kLeftSkewed, kRank };
  enum Terms { kSeparate, kMixed, kProduct, kLearned, kSum, kDifference };

  const char* name;
  Base base;
  Terms terms;
  int degree;
  // Each degree's prior sd over the last one's.
  double decay;
};

const std::vector<ResponseShape>& response_shapes(std::size_t responses);
// Two responses have these too. As their correlation grows strong, the square
// of their scores' sum or difference shrinks, which the product hardly shows.
const std::vector<ResponseShape>& correlation_shapes();

// `trials` is by row or class.
Basis response_basis(const ResponseShape& shape,
                     const std::vector<const Axis*>& axes,
                     const Vector& trials);

// A Gaussian process of unit variance, on trends and cosines in each rank, or
// sines and cosines of each angle. Its spectrum is a Gaussian of sd `width`, in
// half cycles over the range. There are no scores if it needs more than `most`.
Basis wave_basis(double width, const std::vector<const Axis*>& axes,
                 Index most);

}  // namespace infobound

#endif  // INFOBOUND_SMOOTH_SCORES_H_
