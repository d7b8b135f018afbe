// The inner loop of the decoder's test, built for each vector path.
#ifndef INFOBOUND_MEASURES_AGREEMENT_H_
#define INFOBOUND_MEASURES_AGREEMENT_H_

#include <vector>

#include "support/vector_path.h"

namespace infobound {

// Features are worked on this many at a time, so that their values for all the
// trials stay in the cache from one relabelling to the next.
constexpr int kAgreeing = 4;

// One relabelling's trials, in order of class and then of fold.
struct SortedTrials {
  SortedTrials(const std::vector<int>& y, const std::vector<int>& fold);

  std::vector<int> order;
  // Where the trials of each class, and of each fold within a class, end.
  std::vector<int> class_ends, fold_ends;
};

// `values` has for each trial 1 or 3 `blocks` of trained features, and then one
// of tested features. For each trained one, `out` gets the sum over pairs of
// trials of one class and different folds, of one's trained value times the
// other's tested value, over the class's size.
void agreements(VectorPath path, const double* values, int blocks,
                const SortedTrials& trials, double* out);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_AGREEMENT_H_
