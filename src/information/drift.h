// The one verdict on drift. When the stimulus varies slowly and the response
// drifts, trials are worth less than their number.
//
// At each node of the prior (see drift_prior.h), an F test says how likely the
// differences between the stimuli's mean normal scores are from drift and noise
// alone. Its p-value is averaged over the nodes, which are weighed by what
// varies within the stimuli. The effect is the factor by which that p-value
// shrinks the plain test's chi-squared, to the power of the probability that
// the stimulus varies slowly.
//
// Plain means could owe any difference to a slow drift that is strong enough,
// so that factor grows with the tuning itself. A measured stimulus also changes
// faster than such a drift could follow. So it has a second test, of means that
// are fitted by generalised least squares, which can lower the factor as far as
// what drift is expected to add.
#ifndef INFOBOUND_INFORMATION_DRIFT_H_
#define INFOBOUND_INFORMATION_DRIFT_H_

#include <optional>
#include <vector>

#include "information/drift_likelihood.h"
#include "information/sample.h"
#include "support/context.h"

namespace infobound {

struct Drift {
  // 0 unless drift was allowed for.
  double reported_p() const { return effect > 1 ? p : 0; }

  // What to divide the trials by.
  double effect = 1;
  // That p-value; 0 where there was nothing to test.
  double p = 0;
  // Of drift against steady responses, from what varies within stimuli.
  double log_bf = 0;
  // What to multiply a variance by: the posterior mean of what drift adds to
  // it. The effect is larger for strong tuning, where the p-value is ruled by
  // drifts that are very unlikely.
  double effect_on_error = 1;
  // What to divide a score statistic by, for it to have that p-value. Unlike F,
  // it cannot pass the number of trials, so it needs less than the effect.
  double effect_on_score = 1;
};

// What the design alone decides, which all its units and windows share.
class DriftModel {
 public:
  // The sample has a row for each trial, and at least two. Its responses are
  // not looked at.
  DriftModel(const Sample& design, Context& context);

  // The log Bayes factor that the stimulus itself varies slowly within strata,
  // against its being shuffled.
  double slow_log_bf() const { return slow_log_bf_; }

  // The verdict on the response that drift costs most.
  Drift judge(const std::vector<Measure>& responses) const;
  // For a population, which a decoder adds up: the effect is still the largest,
  // but the evidence and the test pool the responses, so that they see a drift
  // that is weak in each. A value that is not a number is missing.
  Drift judge_together(const std::vector<Measure>& responses) const;

 private:
  struct Evidence;

  void weigh_contrasts();
  Evidence examine(const Measure& response) const;
  // The evidence is the mean of that of `copies` independent responses.
  Drift verdict(const Evidence& evidence, double copies) const;

  Context& context_;
  // Means are fitted to the fine cells, and compared between the coarse ones.
  // They differ only for a measured stimulus.
  const Tallied strata_, fine_, coarse_;
  const double contrasts_, freedom_;
  const TimeBands bands_;
  const DriftPrior prior_;
  const DriftLikelihood likelihood_;
  // For the second test, with a mean for each stratum or each coarse cell.
  std::optional<DriftLikelihood> of_strata_, of_coarse_;
  // By node: the sum of the contrasts' variances, their degrees of freedom,
  // and, unless the likelihood is whole, the sum of the residuals' variances.
  Vector between_, between_freedom_, within_;
  double slow_log_bf_ = 0;
  // The correlation of the contrasts between one trial and the next.
  double persistence_ = 0;
};

// Are there trials in order of time, whose drift could be judged?
bool can_drift(const Sample& sample);
Drift find_drift(const Sample& sample, Context& context);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_DRIFT_H_
