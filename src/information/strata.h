// A sample made ready for the average over shapes. Each shape decodes one
// variable, whose values are its classes, from the others.
#ifndef INFOBOUND_INFORMATION_STRATA_H_
#define INFOBOUND_INFORMATION_STRATA_H_

#include <cstddef>
#include <vector>

#include "information/cells.h"
#include "information/sample.h"

namespace infobound {

// Information is symmetric, so one response is decoded from a measured
// stimulus: it has the fewer values.
enum class Decoded { kLabels, kResponse, kMeasuredStimulus };

struct Stratum {
  // The probability of each class before the response or stimulus is known, as
  // a mean over each group's rows.
  Matrix baseline_of(const Tallied& groups) const;

  // Its rows in the whole sample.
  std::vector<std::size_t> rows;
  Sample sample;
  // Its share of all trials.
  double share;
  // The tallies of the sample's measures.
  std::vector<Tallied> responses, stimuli, conditions;

  // For labels, only the cells and their trials are set.
  Grid classes;
  // By class: a label's number among all strata.
  std::vector<int> labels;

  // The design, unless measured conditions tell of the classes.
  Tallied baseline_groups;
  Matrix baseline;
};

struct Strata {
  // Each trial counts as `trial_worth` of one.
  Strata(const Sample& sample, double trial_worth);

  Decoded decoded;
  double worth, trials;
  // The most classes in a stratum or, for labels, their number in all.
  int classes = 0;
  std::vector<Stratum> each;
};

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_STRATA_H_
