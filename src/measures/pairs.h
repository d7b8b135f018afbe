// What two units tell about a stimulus, apart and together. Amounts are in
// nats.
#ifndef INFOBOUND_MEASURES_PAIRS_H_
#define INFOBOUND_MEASURES_PAIRS_H_

#include <array>
#include <vector>

#include "analysis/responses.h"
#include "analysis/shuffles.h"
#include "measures/pair_amounts.h"

namespace infobound {

// Units that were recorded together, and the pairs of them to measure.
struct PairSession {
  struct Unit {
    const Responses* responses;
    // For each of its trials, the place among the session's.
    std::vector<int> places;
    // If both of a pair do, circular shifts replace the shuffles.
    bool wanders;
  };

  // Every trial, in order of time, with no response.
  Sample design;
  // Over those trials. The ones in use and the kind of shuffle are not read.
  ShufflePlan plan;
  std::vector<Unit> units;
  std::vector<std::array<int, 2>> pairs;
};

// By pair, on the trials in which both units were recorded through the window.
std::vector<PairAmounts> pair_information(const PairSession& session,
                                          Window window,
                                          const PairSettings& settings,
                                          const Estimator& estimator,
                                          Context& context);

// What each pair of a window counts for, in the context's progress.
std::size_t pair_work(const PairSettings& settings);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_PAIRS_H_
