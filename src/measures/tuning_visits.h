// What each window is worth, when responses go together within a visit.
//
// A visit's total has the variance of independent windows times
// a (1 + k V), where V is that variance in the time spent waiting. So a long
// stop is worth little more than any visit if the rate differs from one stop to
// the next, and all its time if the rate is steady.
#ifndef INFOBOUND_MEASURES_TUNING_VISITS_H_
#define INFOBOUND_MEASURES_TUNING_VISITS_H_

#include <vector>

#include "measures/tuning_model.h"
#include "measures/tuning_path.h"

namespace infobound::tuning {

// A window that is in use, and the class of its response.
struct Classed {
  int window, own;
};

struct VisitWeights {
  // a, which is at least 1.
  double dispersion = 1;
  // By visit, 1 / (1 + k V); empty if they are all 1.
  std::vector<double> weights;
};

// The residuals of a prediction, summed over each visit.
class VisitResiduals {
 public:
  VisitResiduals(const Path& path, const std::vector<Classed>& windows,
                 const Rows& rows, const Prediction& prediction);

  // For a prediction that has the tuning.
  VisitWeights weights() const;
  // For one that lacks it. Tuning would pass for a, which is left at 1, and for
  // k, unless stops are also compared with the other visits to their place.
  VisitWeights untuned_weights() const;

 private:
  double spread_of_stops(const std::vector<double>& residuals,
                         double dispersion) const;
  VisitWeights weights_at(double dispersion, double spread) const;

  const std::vector<Path::Visit>& visits_;
  std::vector<double> residuals_, variances_;
};

}  // namespace infobound::tuning

#endif  // INFOBOUND_MEASURES_TUNING_VISITS_H_
