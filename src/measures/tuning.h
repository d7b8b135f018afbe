// A unit's tuning to a tracked variable, from its responses in equal windows.
#ifndef INFOBOUND_MEASURES_TUNING_H_
#define INFOBOUND_MEASURES_TUNING_H_

#include <cmath>
#include <vector>

#include "analysis/design.h"
#include "measures/tuning_shifts.h"
#include "measures/tuning_stratum.h"

namespace infobound::tuning {

// Amounts are in nats.
struct Tuning {
  // As in StratumTuning.
  double log_bf = 0, log_odds = 0;
  // What the windows are worth, under the drift that is expected.
  double n_effective = 0;
  double p_value = NAN;
  // In a window's response, given that there is tuning.
  Moments information;
  // Skaggs's information; not a number if there is no spike.
  Moments per_spike = {NAN, NAN};
  // By place, the response expected in a window; not a number if never visited.
  std::vector<Moments> curve;
};

// Works out once what depends on the tracking alone. Any thread may use it.
class TuningDesign {
 public:
  // The sample's rows are windows in order of time. Its labels are the places,
  // below `places`, at which to report curves, and its measures are scaled as
  // Path needs. `shifts` are shares of the windows, in [0, 1).
  TuningDesign(Sample windows, int places, std::vector<double> shifts,
               Context& context);

  // The most information that there can be.
  double ceiling() const { return ceiling_; }
  // `responses` is by window, and is not a number where there is none.
  Tuning fit(const std::vector<double>& responses, bool counts) const;

 private:
  struct Stratum;

  Drift drift_in(const std::vector<double>& responses) const;
  Stratum fit_stratum(const std::vector<std::size_t>& chosen,
                      const std::vector<double>& responses, bool counts,
                      const Drift& drift, std::vector<double>& residuals) const;
  std::vector<Moments> curve_by_place(const std::vector<Stratum>& strata) const;

  Context& context_;
  const Sample windows_;
  const int places_;
  // The windows of each label.
  const std::vector<std::vector<std::size_t>> by_label_;
  const double ceiling_;
  const Tracking tracking_;
  // Long stops are allowed for by the visits' weights, so drift is judged in
  // the other windows.
  const std::vector<std::size_t> moving_;
  const Design moving_design_;
  const ShiftTest shifts_;
};

}  // namespace infobound::tuning

#endif  // INFOBOUND_MEASURES_TUNING_H_
