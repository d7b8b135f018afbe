// What one response says of a stimulus and of a choice, and how much of the
// first bears on the second: the intersection information of Pica and others
// (2017). Amounts are in nats.
#ifndef INFOBOUND_MEASURES_INTERSECTION_H_
#define INFOBOUND_MEASURES_INTERSECTION_H_

#include <array>
#include <cmath>
#include <vector>

#include "analysis/design.h"
#include "information/posterior_table.h"

namespace infobound {

// Trials with a stimulus and a choice, and all that needs no response.
struct Task {
  // The labels of `trials` are the tables' stimuli: coarse ranges, if the
  // stimulus is measured. `choices` and `groups` are by trial. A group's trials
  // are taken to have the same stimulus, so its range is narrow.
  Task(const Sample& trials, const std::vector<int>& choices,
       const std::vector<int>& groups, const Estimator& estimator,
       Context& context);

  // Numbered as they first appear, so that their names change nothing.
  const std::vector<int> stimulus, choice;
  // The trials of each group.
  const std::vector<std::vector<std::size_t>> alike;
  // Labelled by the stimulus, by the choice, and by that within stimuli.
  const Design of_stimulus, of_choice, within;
  // The choice as a response to the stimulus.
  const TableFit behaviour;
  const PosteriorTable stimulus_by_choice, choice_by_stimulus;
  const std::vector<Matrix> stimulus_draws, choice_draws;
};

struct Intersection {
  double about_stimulus = NAN, about_choice = NAN, choice_given_stimulus = NAN;
  double estimate = NAN, sd = NAN;
  std::array<double, 2> interval = {NAN, NAN};
  // The estimate if the response and the choice only shared the stimulus.
  double null = NAN;
  // The least or worst of the three pairs of variables, each of which limits
  // the intersection: as in Summary and Drift.
  double bound = NAN, ceiling = NAN, n_effective = NAN, drift_p = NAN;
  // That the response, and that the choice, depends on the stimulus.
  double tuning_log_bf = NAN, behaviour_log_bf = NAN;
};

// How far the trials depart from the null in the way that raises the
// intersection, in standard deviations of the shuffles within groups. Each
// trial scores how much likelier its response would make its choice if there
// were no readout. Those shuffles leave the scores alone, so each costs one
// pass over the trials.
class Readout {
 public:
  Readout() = default;
  // `tuning` is the response's fit to the stimulus.
  Readout(const Task& task, const TableFit& tuning);

  // Each trial takes its donor's choice.
  double score(const int* donors) const;

 private:
  std::vector<int> choice_, column_;
  // Choices by the response's values.
  Matrix weights_;
  double mean_ = 0, sd_ = 0;
};

struct IntersectionFit {
  Intersection amounts;
  Readout readout;
  // What to divide the observed score by, to allow for drift.
  double drift_on_score = 1;
};

// Every trial of the task has a response.
IntersectionFit fit_intersection(const Task& task, const Measure& response,
                                 double level, const Estimator& estimator,
                                 Context& context);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_INTERSECTION_H_
