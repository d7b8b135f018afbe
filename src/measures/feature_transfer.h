// The feature transfer of one pair of units, at every time and lag.
#ifndef INFOBOUND_MEASURES_FEATURE_TRANSFER_H_
#define INFOBOUND_MEASURES_FEATURE_TRANSFER_H_

#include <memory>
#include <vector>

#include "analysis/responses.h"
#include "analysis/shuffles.h"
#include "measures/feature_tables.h"

namespace infobound {

struct FeatureUnits {
  // The sender, the receiver and any given unit, on the trials that they share.
  std::vector<std::unique_ptr<Responses>> responses;
  Sample design;
  // Its groups lie within stimuli.
  ShufflePlan plan;
};

struct FeatureSettings {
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

std::vector<FeatureCell> scan_feature_transfer(const FeatureUnits& units,
                                               const FeatureSettings& settings,
                                               Context& context);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_FEATURE_TRANSFER_H_
