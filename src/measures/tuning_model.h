// The model of a response to a tracked variable x, given a condition z:
//
//   P(class c | x, z) is in proportion to exp(a[c] + (f(x) + g(z)) score[c]).
//
// f is a Curve and g a sum of waves, with normal priors. For Poisson counts the
// score is the count, and f + g is the log of the rate. The evidence is
// Laplace's.
#ifndef INFOBOUND_MEASURES_TUNING_MODEL_H_
#define INFOBOUND_MEASURES_TUNING_MODEL_H_

#include <optional>
#include <vector>

#include "measures/tuning_curve.h"
#include "support/decompositions.h"

namespace infobound::tuning {

// The pairs of cells, of the variable and the condition, that some window has.
struct Rows {
  Rows(const Waves& own_waves, const std::vector<int>& cell_by_window,
       const std::vector<int>& condition_by_window);

  Index size() const { return static_cast<Index>(cell.size()); }
  // The sums of each column over the rows of each cell.
  Matrix by_cell(View by_row) const;

  const Waves& waves;
  std::vector<int> cell, condition, of_window;
};

struct Parameters {
  // f's amounts start with that of the constant.
  Vector f, g, intercepts;
  // How the score departs from its start; empty if it may not.
  Vector bends;
  // As in Curve.
  Vector bounds = {};
};

// What the parameters predict.
struct Prediction {
  Vector score;
  // By row: f + g, and the mean and variance of the score.
  Vector drive, mean, variance;
  // Rows by classes.
  Matrix probability;
  double log_likelihood = 0;
};

struct Fitted {
  Parameters parameters;
  double log_evidence = 0;
};

class TuningModel {
 public:
  // `condition` has a column for each of g's waves, by cell of the condition,
  // in units of its prior sd. `counts` are rows by classes.
  TuningModel(const Rows& rows, Matrix condition, Vector score, Matrix counts,
              Context& context);

  const Rows& rows() const { return rows_; }
  const Matrix& condition() const { return condition_; }
  const Matrix& counts() const { return counts_; }
  void set_counts(Matrix counts);
  // A model of what this one leaves unexplained at these parameters: its log
  // weights are added to theirs. `score` loses its part along this one's.
  TuningModel remainder(const Parameters& parameters, Vector score) const;
  // The Fisher information about a constant added to f, with no tuning.
  double level_information() const;

  Parameters untuned() const;
  // `spectrum` has the prior variances of f's waves after the constant. The fit
  // is rough if its evidence cannot be worth more than `floor`.
  Fitted fit(Parameters start, const Vector& spectrum, double floor) const;
  // Fits the score too, and then keeps it. `steps` are the prior variances of
  // the changes in its differences from class to class.
  Parameters learn_score(Parameters start, const Vector& spectrum,
                         const Vector& steps);

  Curve curve(const Parameters& at) const {
    return {rows_.waves, at.f, at.bounds};
  }
  Prediction predict(const Parameters& parameters) const;
  // Of f's amounts and bounds, with the intercepts held.
  Matrix covariance(const Parameters& parameters, const Vector& spectrum) const;

 private:
  Matrix condition_by_cell(const Vector& by_row) const;
  Vector gradient(const Parameters& at, const Prediction& prediction) const;
  Matrix information(const Parameters& at, const Prediction& prediction) const;

  const Algebra algebra_;
  const Rows& rows_;
  Matrix condition_;
  Vector score_;
  // Classes by bends, in units of their prior sd.
  Matrix bends_;
  // Rows by classes. The offsets to the log weights may be empty.
  Matrix counts_, offsets_;
  Vector trials_, class_totals_;
};

}  // namespace infobound::tuning

#endif  // INFOBOUND_MEASURES_TUNING_MODEL_H_
