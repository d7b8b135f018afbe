// A test of decoding that needs no refit when the labels are shuffled.
//
// A discriminant's direction is the same under the total covariance as under
// that of the noise, and the total does not depend on the labels. So responses
// are divided by it once. What is left for each relabelling is to sum them by
// class and fold, and to multiply each fold's sums with the other folds'.
#ifndef INFOBOUND_MEASURES_DECODER_TEST_H_
#define INFOBOUND_MEASURES_DECODER_TEST_H_

#include <vector>

#include "analysis/shuffles.h"
#include "measures/cross_validation.h"

namespace infobound {

struct Labelling {
  // By trial, from 0. A class is a label at one level, and only labels move.
  std::vector<int> y, level;
  // In how many ways its classes can differ, at least 1.
  double contrasts;
};

struct DecoderShuffles {
  // Of items, which are trials or whole groups.
  ShufflePlan plan;
  // Each item's first trial, and each trial's item.
  std::vector<int> first, item;
  // Ways to put the trials in classes, each of which is tried.
  std::vector<Labelling> labellings;
  // By trial. Shuffles move it with the label, and shifts do not.
  std::vector<int> fold;
  // With the observed order.
  int count;
};

// Relabellings by tests: the log of a sum of approximate Bayes factors. They
// follow the decoder's own candidates, over shrinkages, many or few tuned
// features, and any kernels. All relabellings are treated alike.
// Reports its work.
Matrix decoder_statistics(Context& context, const DecoderDesign& design,
                          const DecoderShuffles& shuffles,
                          const FeatureSet& training,
                          const std::vector<FeatureSet>& tests);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_DECODER_TEST_H_
