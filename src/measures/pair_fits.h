// The default estimator's fits of one unit and of two, on the same trials.
#ifndef INFOBOUND_MEASURES_PAIR_FITS_H_
#define INFOBOUND_MEASURES_PAIR_FITS_H_

#include <vector>

#include "information/estimator.h"
#include "information/redundancy.h"
#include "support/algebra.h"

namespace infobound {

// Trials in order of time, without responses.
struct PairTrials {
  PairTrials(Sample trials, const std::vector<int>& shuffle_group);

  Index size() const { return static_cast<Index>(design.rows()); }
  Vector label_means(const Vector& scores) const;
  // The sampling variance of a mean over the trials. The design fixes each
  // stimulus's trials, so only the spread within it counts.
  double variance_of_mean(const Vector& scores) const;

  const Sample design;
  // Shuffles stay within groups, which are finer for a measured stimulus.
  const Tallied labels, groups;
  const std::vector<double> label_trials, group_trials;
};

struct ScoredFit : Estimate {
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
  // By trial: the normal score of its response's rank.
  Vector normal;
  // By trial. The decoder tells apart no two responses of one cell.
  std::vector<int> cell;
  // Cells by labels: the decoded probability over the label's share.
  Matrix ratio;
  Matrix table;
  // Draws from the posterior. Every unit's k-th has the same random numbers.
  std::vector<UnitTable> tables;
  // The share of the information that two draws do not have in common.
  double blur;
  // The upper end of the posterior's interval.
  double high;
};

struct PairSettings {
  Redundancy redundancy;
  int permutations;
  double level;
};

class PairFitter {
 public:
  // The arguments must outlive it. Any thread may use it.
  PairFitter(const PairTrials& trials, const PairSettings& settings,
             const Estimator& estimator, Context& context)
      : trials_(trials),
        settings_(settings),
        estimator_(estimator),
        context_(context) {}

  UnitFit alone(Measure response, const Drift& drift) const;
  // The units' fits make the same allowance for drift. Each trial has the
  // second unit's response from its donor.
  ScoredFit together(const UnitFit& first, const UnitFit& second,
                     const int* donors) const;

 private:
  ScoredFit fit_both(const Sample& sample, const Drift& drift) const;
  double blur_of(const UnitFit& unit) const;

  const PairTrials& trials_;
  const PairSettings& settings_;
  const Estimator& estimator_;
  Context& context_;
};

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_PAIR_FITS_H_
