// Feature transfer is absent if any one of its conditions fails, so each has a
// shuffle and a statistic of its own. The largest p-value is that of the whole.
#ifndef INFOBOUND_MEASURES_FEATURE_TESTS_H_
#define INFOBOUND_MEASURES_FEATURE_TESTS_H_

#include <array>
#include <vector>

#include "analysis/shuffles.h"
#include "measures/feature_tables.h"

namespace infobound {

enum FeatureTest {
  // The sender is shuffled freely.
  kSenderTuned,
  // The sender is shuffled among trials with the same stimulus.
  kLinked,
  // Two responses are exchanged in a random half of the trials.
  kSenderBeyondPast,
  kReceiverBeyondPast,
  kSenderBeyondGiven,
  kFeatureTests
};

// The same for every time and lag. Number 0 changes nothing.
struct FeatureShuffles {
  // The plan's groups lie within stimuli.
  FeatureShuffles(const ShufflePlan& plan, int count, Context& context);

  const Shuffles free, within;
  // By shuffle and trial.
  std::vector<std::vector<bool>> exchanged;
};

// By test and shuffle; empty for a test that does not apply.
using FeatureScores = std::array<std::vector<double>, kFeatureTests>;

// `kept` are the places of `trials` among those of the shuffles.
FeatureScores score_feature_transfer(const FeatureTrials& trials,
                                     const FeatureShuffles& shuffles,
                                     const std::vector<int>& kept,
                                     Context& context);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_FEATURE_TESTS_H_
