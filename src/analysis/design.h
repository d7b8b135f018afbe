// Trials and their labels, before any response is known. What depends on those
// alone is worked out once, for all the units and windows that have them all.
#ifndef INFOBOUND_ANALYSIS_DESIGN_H_
#define INFOBOUND_ANALYSIS_DESIGN_H_

#include <optional>
#include <vector>

#include "information/drift.h"
#include "information/sample.h"

namespace infobound {

// The trials that have a response.
struct Observed {
  // Their positions in the design.
  std::vector<int> kept;
  Sample sample;
};

// Is there a trial, and one stimulus or else a repeat of one within a stratum?
bool can_be_estimated(const Sample& sample);

// Any thread may use it.
class Design {
 public:
  // The sample's responses are dropped.
  Design(Sample sample, Context& context);

  // From a value for each trial, which is not a number where there is none.
  Observed observe(const std::vector<double>& responses,
                   double period = 0) const;
  Drift drift_in(const Observed& observed) const;

 private:
  Sample sample_;
  Context& context_;
  std::optional<DriftModel> model_;
};

}  // namespace infobound

#endif  // INFOBOUND_ANALYSIS_DESIGN_H_
