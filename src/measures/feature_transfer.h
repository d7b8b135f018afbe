// The feature transfer of pairs of units, at every time and lag.
#ifndef INFOBOUND_MEASURES_FEATURE_TRANSFER_H_
#define INFOBOUND_MEASURES_FEATURE_TRANSFER_H_

#include <array>
#include <memory>
#include <vector>

#include "analysis/responses.h"
#include "analysis/shuffles.h"
#include "measures/feature_tables.h"

namespace infobound {

// Pairs of units, on trials that they all share.
struct FeatureUnits {
  struct Sender {
    std::unique_ptr<Responses> responses;
    // Its groups lie within stimuli.
    ShufflePlan plan;
  };

  // A measured stimulus has coarse ranges as its labels.
  Sample design;
  // By trial, the narrowest ranges of a measured stimulus. Empty for labels.
  std::vector<int> neighbours;
  std::vector<Sender> senders;
  std::vector<std::unique_ptr<Responses>> receivers;
  // Null if there is no third unit.
  std::unique_ptr<Responses> given;
  // A sender and a receiver. Every sender's fits are kept, but only the latest
  // receiver's, so the pairs are best in order of receiver.
  std::vector<std::array<int, 2>> pairs;
  // Are the responses counts of spikes?
  bool counts;
};

struct FeatureSettings {
  // Those of the scan in order, and then any that are only a past.
  std::vector<Window> windows;
  // By cell: its two windows, and its series. A cluster is a run of cells of
  // one series.
  std::vector<int> present, past, series;
  double level;
  int permutations;
};

// Not numbers if there is no trial, or if several stimuli all lack repeats.
struct FeatureCell {
  int trials = 0;
  FeatureTransfer amounts;
  double p = NAN, p_adjusted = NAN;
};

// By pair and then cell.
std::vector<FeatureCell> scan_feature_transfer(const FeatureUnits& units,
                                               const FeatureSettings& settings,
                                               Context& context);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_FEATURE_TRANSFER_H_
