// Feature transfer is absent if any one of its conditions fails, so each has a
// shuffle and a statistic of its own. The largest p-value is that of the whole.
#ifndef INFOBOUND_MEASURES_FEATURE_TESTS_H_
#define INFOBOUND_MEASURES_FEATURE_TESTS_H_

#include <array>
#include <optional>
#include <vector>

#include "analysis/shuffles.h"
#include "measures/feature_gain.h"
#include "measures/feature_tables.h"

namespace infobound {

enum FeatureTest {
  // The sender is shuffled freely.
  kSenderTuned,
  // The sender is shuffled among trials with the same stimulus.
  kLinked,
  // Those trials are only roughly alike in a measured stimulus, which clean
  // responses would both follow. So it is also shuffled among neighbours in it.
  kLinkedAmongNeighbours,
  // The excess over what a shared gain allows changes sign in a random half of
  // the trials.
  kBeyondGain,
  // Two responses are exchanged in a random half of the trials.
  kSenderBeyondPast,
  kReceiverBeyondPast,
  kSenderBeyondGiven,
  kFeatureTests
};

// The same for every time and lag. Number 0 changes nothing.
struct FeatureShuffles {
  // The plan's groups lie within stimuli; see FeatureUnits for `neighbours`.
  FeatureShuffles(const ShufflePlan& plan, const std::vector<int>& neighbours,
                  int count, Context& context);

  const Shuffles free, within;
  std::optional<Shuffles> among_neighbours;
  // By shuffle and trial.
  std::vector<std::vector<bool>> exchanged;
};

// The trials of one time and lag that have every response.
struct FeatureTrials {
  // Their places among the trials of the shuffles.
  std::vector<int> kept;
  std::vector<int> stimulus;
  // By role. The given unit's are empty if there is none.
  std::array<Measure, kRoles> responses;
  GainResponses for_gain;
};

// The test's statistic by shuffle, or nothing if it does not apply.
std::vector<double> score_feature_test(FeatureTest test,
                                       const FeatureTrials& trials,
                                       const FeatureShuffles& shuffles,
                                       Context& context);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_FEATURE_TESTS_H_
