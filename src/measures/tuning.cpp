#include "measures/tuning.h"

#include <algorithm>
#include <utility>

#include "information/mixture.h"
#include "support/special.h"

namespace infobound::tuning {
namespace {

// For the shift test: each window's departure from what the condition alone
// predicts, in sds. It takes the roots of counts, and the ranks of a signal.
void add_residuals(const ResponseClasses& classes, const Rows& rows,
                   const Matrix& untuned, std::vector<double>& residuals) {
  Vector mean = Vector::Zero(rows.size()), squares = mean, even(classes.size());
  double below = 0;
  for (Index c = 0; c < classes.size(); ++c) {
    const double share = classes.windows[c] / classes.windows.sum();
    even[c] = classes.counts ? std::sqrt(classes.values[c]) : below + share / 2;
    below += share;
    mean += even[c] * untuned.col(c);
    squares += even[c] * even[c] * untuned.col(c);
  }
  const Eigen::ArrayXd variance = squares - mean.cwiseAbs2();
  // Adding a little keeps a spike where none was expected from ruling the test.
  const Vector scale = (variance + variance.mean() / 8).rsqrt();
  for (const auto [window, own] : classes.used) {
    const int row = rows.of_window[window];
    residuals[window] = (even[own] - mean[row]) * scale[row];
  }
}

// Given that there is tuning, any set of the labels is as likely to have it as
// any other.
class AnyLabel {
 public:
  void add(double log_bf) {
    sets_ += kLog2;
    weights_ += log_add(0, log_bf);
  }
  double log_bf() const {
    return sets_ > 0 ? log_less_one(weights_) - log_less_one(sets_) : 0;
  }
  // Of one label with this log Bayes factor, given that some label is tuned.
  double probability(double log_bf) const {
    return std::min(logistic(log_bf) / -std::expm1(-weights_), 1.0);
  }

 private:
  // The log of exp(x) - 1, which leaves out the empty set.
  static double log_less_one(double x) { return x + std::log(-std::expm1(-x)); }

  // Logs of the number of sets, and of the sum of their Bayes factors.
  double sets_ = 0, weights_ = 0;
};

}  // namespace

struct TuningDesign::Stratum {
  double windows = 0, total = 0;
  // Not a number if the response never changes.
  double log_bf = NAN, log_odds = NAN;
  // The second is without tuning.
  Amounts amounts, flat;
  std::vector<Classed> used;
};

TuningDesign::TuningDesign(Sample windows, int places,
                           std::vector<double> shifts, Context& context)
    : context_(context),
      windows_(std::move(windows)),
      places_(places),
      by_label_(rows_by_stratum(windows_)),
      ceiling_(stimulus_entropy(windows_)),
      tracking_(windows_, context),
      moving_(tracking_.path.without_waiting()),
      moving_design_(windows_.select(moving_), context),
      shifts_(tracking_.path, std::move(shifts), tracking_.steady, context) {}

Drift TuningDesign::drift_in(const std::vector<double>& responses) const {
  if (tracking_.steady) return {};
  std::vector<double> own;
  own.reserve(moving_.size());
  for (const std::size_t window : moving_) own.push_back(responses[window]);
  return moving_design_.drift_in(moving_design_.observe(own));
}

TuningDesign::Stratum TuningDesign::fit_stratum(
    const std::vector<std::size_t>& chosen,
    const std::vector<double>& responses, bool counts, const Drift& drift,
    std::vector<double>& residuals) const {
  ResponseClasses classes(responses, chosen, counts);
  Stratum out;
  double worth = out.windows = classes.windows.sum();
  out.total = classes.windows.dot(classes.values);
  const double mean = out.total / out.windows;
  if (classes.size() > 1) {
    const StratumTuning tuning(tracking_, classes, drift, context_);
    out.log_bf = tuning.log_bf();
    out.log_odds = tuning.log_odds();
    worth = tuning.worth();
    out.amounts = tuning.amounts();
    add_residuals(classes, tracking_.rows, tuning.untuned(), residuals);
  }
  const double scatter = classes.windows.dot(
      (classes.values.array() - mean).square().matrix() / out.windows);
  out.flat.curve.assign(tracking_.path.waves().cells(),
                        {mean, scatter / worth});
  if (classes.size() < 2) out.amounts = out.flat;
  out.used = std::move(classes.used);
  return out;
}

// A place's rate is the mean over the labels that came there, each by its share
// of all the time. Rates within a place go up and down together, so their sds
// are averaged.
std::vector<Moments> TuningDesign::curve_by_place(
    const std::vector<Stratum>& strata) const {
  std::vector<double> time(places_);
  std::vector<Moments> curve(places_);
  for (const Stratum& own : strata) {
    std::vector<double> windows(places_), means(places_), sds(places_), of_cell;
    for (const Moments& rate : own.amounts.curve) {
      of_cell.push_back(std::sqrt(rate.variance));
    }
    for (const Classed& one : own.used) {
      const int place = windows_.stimulus[one.window];
      const int cell = tracking_.path.cell()[one.window];
      ++windows[place];
      means[place] += own.amounts.curve[cell].mean;
      sds[place] += of_cell[cell];
    }
    for (int place = 0; place < places_; ++place) {
      if (windows[place] == 0) continue;
      const double weight = own.windows / windows[place];
      time[place] += own.windows;
      curve[place].mean += weight * means[place];
      curve[place].variance += std::pow(weight * sds[place], 2);
    }
  }
  for (int place = 0; place < places_; ++place) {
    curve[place].mean /= time[place];
    curve[place].variance /= time[place] * time[place];
  }
  return curve;
}

Tuning TuningDesign::fit(const std::vector<double>& responses,
                         bool counts) const {
  const Drift drift = drift_in(responses);
  std::vector<double> residuals(responses.size(), NAN);
  std::vector<Stratum> strata;
  double windows = 0, total = 0;
  AnyLabel evidence, odds;
  for (const std::vector<std::size_t>& chosen : by_label_) {
    const Stratum& own = strata.emplace_back(
        fit_stratum(chosen, responses, counts, drift, residuals));
    windows += own.windows;
    total += own.total;
    if (std::isnan(own.log_bf)) continue;
    evidence.add(own.log_bf);
    odds.add(own.log_odds);
  }
  Tuning out;
  out.n_effective = windows / drift.effect_on_error;
  out.log_bf = evidence.log_bf();
  out.log_odds = odds.log_bf();
  if (counts && total > 0) out.per_spike = {0, 0};
  const auto add = [](Moments& sum, const Moments& part, double share) {
    sum.mean += share * part.mean;
    sum.variance += share * share * part.variance;
  };
  for (Stratum& own : strata) {
    if (std::isnan(own.log_bf)) continue;
    own.amounts.mix(own.flat, 1 - odds.probability(own.log_odds));
    add(out.information, own.amounts.information, own.windows / windows);
    add(out.per_spike, own.amounts.per_spike, own.total / total);
    own.amounts.mix(own.flat, logistic(-out.log_odds));
  }
  out.per_spike = with_independence(out.per_spike, out.log_odds);
  out.curve = curve_by_place(strata);
  out.p_value = shifts_.p_value(residuals);
  return out;
}

}  // namespace infobound::tuning
