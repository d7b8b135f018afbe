// Feature maps of kernels. Each is a projection of a point's kernel values with
// some landmarks.
#ifndef INFOBOUND_INFOMAX_FEATURES_H_
#define INFOBOUND_INFOMAX_FEATURES_H_

#include <vector>

#include "support/algebra.h"

namespace infobound::infomax {

// Between each row of `a` and each of `b`.
Matrix squared_distances(const Algebra& algebra, View a, View b);
// From each row of those, the distance to the column of this rank. Rank 0 is
// the nearest, which for a landmark is itself.
Vector neighbour_distances(const Matrix& distances, Index neighbours);

// The same from each point to the others, with no table of all the distances.
Vector nearest_distances(Context& context, View points, Index neighbours);

// A point's features are its centred kernel values at the `pivots`, less the
// `offsets`, times the `projection`.
struct FeatureMap {
  std::vector<Index> pivots;
  Vector offsets;
  Matrix projection;
};

// Features whose inner products are the centred Gram matrix of the landmarks.
FeatureMap factor_gram(const Algebra& algebra, Matrix gram);

// A random walk among landmarks. Steps are Gaussian, on a scale that follows
// the distance between neighbours.
struct Walk {
  Index neighbours;
  double sharpness;
  Vector scales;  // of each landmark; 0 for a stray one, which is never visited
};

// The chance of a step from each point to each landmark.
Matrix step_chances(const Algebra& algebra, const Walk& walk, Matrix distances);

// The k functions of the landmarks that a walk changes most slowly, scaled so
// that their values after one step have unit variance. Also sets the walk.
Matrix slowest_modes(const Algebra& algebra, const Matrix& distances, Index k,
                     Walk& walk);

}  // namespace infobound::infomax

#endif  // INFOBOUND_INFOMAX_FEATURES_H_
