// The default estimator's fits of one unit and of two, on the same trials.
#ifndef INFOBOUND_MEASURES_PAIR_FITS_H_
#define INFOBOUND_MEASURES_PAIR_FITS_H_

#include <array>
#include <vector>

#include "information/estimator.h"
#include "support/algebra.h"

namespace infobound {

// Trials in order of time, without responses.
struct PairTrials {
  PairTrials(Sample trials, const std::vector<int>& shuffle_group);

  Index size() const { return static_cast<Index>(design.rows()); }
  // The sampling variance of a mean over the trials. The design fixes each
  // stimulus's trials, so only the spread within it counts.
  double variance_of_mean(const Vector& scores) const;

  const Sample design;
  // Shuffles stay within groups, which are finer for a measured stimulus.
  const Tallied labels, groups;
  const std::vector<double> label_trials, group_trials;
};

struct ScoredFit {
  Summary summary;
  // By trial: the log of its stimulus's decoded probability over its share.
  Vector scores;
};

// A table of the stimulus with one unit, for redundancy.h.
struct UnitTable {
  Matrix table;
  double information;
};

struct UnitFit : ScoredFit {
  Measure response;
  Drift drift;
  // By trial. The decoder tells apart no two responses of one cell.
  std::vector<int> cell;
  // Cells by labels: the decoded probability over the label's share.
  Matrix ratio;
  Matrix table;
  // Two independent sets from the posterior, since a pair needs one for each.
  std::array<std::vector<UnitTable>, 2> draws;
};

class PairFitter {
 public:
  // The arguments must outlive it. Any thread may use it.
  PairFitter(const PairTrials& trials, const Estimator& estimator,
             Context& context)
      : trials_(trials), estimator_(estimator), context_(context) {}

  UnitFit alone(Measure response, const Drift& drift) const;
  // The units' fits make the same allowance for drift. Each trial has the
  // second unit's response from its donor.
  ScoredFit together(const UnitFit& first, const UnitFit& second,
                     const int* donors) const;

 private:
  ScoredFit fit_both(const Sample& sample, const Drift& drift) const;

  const PairTrials& trials_;
  const Estimator& estimator_;
  Context& context_;
};

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_PAIR_FITS_H_
