// What a fitted tuning model says: the information, and the tuning curve.
#ifndef INFOBOUND_MEASURES_TUNING_AMOUNTS_H_
#define INFOBOUND_MEASURES_TUNING_AMOUNTS_H_

#include <vector>

#include "binning/sweep.h"
#include "measures/tuning_scales.h"

namespace infobound::tuning {

// In nats.
struct Amounts {
  // Mixes in other amounts, so that they have this share of the whole.
  void mix(const Amounts& other, double share);

  // In a window's response, given the condition.
  Moments information;
  // Skaggs's information of the curve, if the responses are counts.
  Moments per_spike;
  // By cell, the mean response, averaged over the condition.
  std::vector<Moments> curve;
};

// `time` has the windows in each row, and `values` each class's mean response.
Amounts tuning_amounts(const TuningModel& model, const ScaleNode& node,
                       const Vector& time, const Vector& values, bool counts,
                       Context& context);

// Adds what a model's remainder() finds at this node, times its probability.
void add_remainder(const TuningModel& rest, const ScaleNode& node,
                   double probability, const Vector& time, const Vector& values,
                   Context& context, Amounts& amounts);

}  // namespace infobound::tuning

#endif  // INFOBOUND_MEASURES_TUNING_AMOUNTS_H_
