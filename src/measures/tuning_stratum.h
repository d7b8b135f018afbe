// One unit's tuning in the windows that have one label of the condition.
#ifndef INFOBOUND_MEASURES_TUNING_STRATUM_H_
#define INFOBOUND_MEASURES_TUNING_STRATUM_H_

#include <optional>
#include <vector>

#include "information/drift.h"
#include "measures/tuning_amounts.h"
#include "measures/tuning_path.h"
#include "measures/tuning_visits.h"

namespace infobound::tuning {

// What the tracking alone decides, which all units share.
struct Tracking {
  Tracking(const Sample& windows, Context& context);
  Tracking(const Tracking&) = delete;

  const Path path;
  // Of the measured conditions, if there are any.
  const std::optional<Path> condition;
  const Rows rows;
  // For the model that has the condition alone.
  const std::optional<Rows> condition_rows;
  // Are responses taken as independent, apart from their tuning?
  const bool steady;
};

// Responses merged into classes.
struct ResponseClasses {
  // `responses` is by window. Of the `chosen`, those that are numbers are used.
  ResponseClasses(const std::vector<double>& responses,
                  const std::vector<std::size_t>& chosen, bool are_counts);

  Index size() const { return values.size(); }
  // The prior variances of changes in the score's steps from class to class.
  Vector step_variances() const;

  const bool counts;
  std::vector<Classed> used;
  // By class: the windows, their mean response, and the score to start from.
  Vector windows, values, score;
};

class StratumTuning {
 public:
  // There are at least two classes.
  StratumTuning(const Tracking& tracking, const ResponseClasses& classes,
                const Drift& drift, Context& context);

  // The Bayes factor guards against every drift that the responses leave
  // possible. The odds, which weigh the amounts, allow for the one expected.
  double log_bf() const { return log_bf_; }
  double log_odds() const { return log_odds_; }
  // Given that there is tuning.
  const Amounts& amounts() const { return amounts_; }
  // What the windows are worth in all, if there is no tuning.
  double worth() const { return worth_; }
  // Rows by classes: the probabilities under the condition alone.
  const Matrix& untuned() const { return untuned_; }

 private:
  struct Candidate;

  Matrix count(const Rows& rows, const std::vector<double>& by_visit) const;
  Matrix table(const VisitWeights& visits) const;
  VisitWeights weigh(const TuningModel& model, const Parameters& at,
                     bool tuned) const;
  Matrix fit_condition(const Vector& score, Parameters& start) const;
  Candidate candidate(const Vector& score) const;
  double weigh_evidence(std::vector<Candidate>& candidates,
                        double effect) const;
  void measure(Candidate& best);
  void measure_remainder(const Candidate& best, const Vector& time);

  const Tracking& tracking_;
  const ResponseClasses& classes_;
  const Drift drift_;
  Context& context_;
  // Rows by classes, with every window counted once.
  const Matrix plain_, of_condition_;
  double log_bf_ = 0, log_odds_ = 0, worth_ = 0;
  Amounts amounts_;
  Matrix untuned_;
};

}  // namespace infobound::tuning

#endif  // INFOBOUND_MEASURES_TUNING_STRATUM_H_
