// The average of a tuning model over its levels of detail and over f's prior
// sd, which is its scale.
#ifndef INFOBOUND_MEASURES_TUNING_SCALES_H_
#define INFOBOUND_MEASURES_TUNING_SCALES_H_

#include <vector>

#include "measures/tuning_model.h"

namespace infobound::tuning {

struct ScaleNode {
  Vector spectrum(const Waves& waves) const;
  bool is_bounded() const { return parameters.bounds.size() > 0; }

  int level = 0;
  double log_scale = 0;
  // The log of the evidence times the node's share of the prior.
  double log_weight = 0;
  Parameters parameters;
};

struct ScaleNodeSet {
  double log_evidence() const;
  const ScaleNode& best() const;
  // The best of the coarsest level that comes within a nat of the best with at
  // most so many waves.
  const ScaleNode& simplest(const Waves& waves, Index most) const;
  // A few nodes that stand for the posterior, each with its probability.
  std::vector<std::pair<double, const ScaleNode*>> typical() const;

  std::vector<ScaleNode> nodes;
};

// Tries every level that the windows can resolve, from an untuned fit.
ScaleNodeSet survey_scales(const TuningModel& model, const Parameters& untuned);
// Climbs from a good node in finer steps, as far as nodes have any weight.
ScaleNodeSet refine_scales(const TuningModel& model, const ScaleNode& start);
// Adds to refined nodes of free curves those of bounded ones, which are as
// likely before the data.
void add_bounded_curves(const TuningModel& model, ScaleNodeSet& scales);

}  // namespace infobound::tuning

#endif  // INFOBOUND_MEASURES_TUNING_SCALES_H_
