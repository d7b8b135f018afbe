// The intersection information of every unit in every window, with the choice
// probability and the test of a readout.
#ifndef INFOBOUND_MEASURES_CHOICE_H_
#define INFOBOUND_MEASURES_CHOICE_H_

#include <memory>
#include <vector>

#include "analysis/corrections.h"
#include "analysis/responses.h"
#include "analysis/shuffles.h"
#include "measures/intersection.h"

namespace infobound {

struct ChoiceUnit {
  std::unique_ptr<Responses> responses;
  // The trials in use, and the choice and group of each; see Task.
  Sample design;
  std::vector<int> choice, group;
  // It shuffles within those groups.
  ShufflePlan plan;
};

struct ChoiceSettings {
  std::vector<Window> windows;
  double level;
  int permutations;
  Correction correction;
  // The shuffles held at once.
  int batch;
};

// Not numbers if there is no trial, or if several stimuli all lack repeats.
struct ChoiceCell {
  int trials = 0;
  Intersection amounts;
  // That a trial of choice 1 has a greater response than one of choice 0 in
  // the same group. Not a number if there is no such pair.
  double probability = NAN;
};

struct UnitChoice {
  std::vector<ChoiceCell> cells;
  // These two need permutations; see PermutationTest.
  PValues p;
  std::vector<double> observed;
};

struct ChoiceScan {
  std::vector<UnitChoice> units;
  // By shuffle, the largest statistic of any unit.
  std::vector<double> largest;
};

ChoiceScan scan_choices(const std::vector<ChoiceUnit>& units,
                        const ChoiceSettings& settings, Context& context);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_CHOICE_H_
