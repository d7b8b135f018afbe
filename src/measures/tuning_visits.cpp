#include "measures/tuning_visits.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/special.h"

namespace infobound::tuning {
namespace {

// The range of k. The greatest suits a unit that fires in few of its stops.
constexpr double kLeastSpread = 1.0 / 1024, kMostSpread = 64;

}  // namespace

VisitResiduals::VisitResiduals(const Path& path,
                               const std::vector<Classed>& windows,
                               const Rows& rows, const Prediction& prediction)
    : visits_(path.visits()),
      residuals_(visits_.size()),
      variances_(visits_.size()) {
  for (const auto [window, own] : windows) {
    const int row = rows.of_window[window], visit = path.visit()[window];
    residuals_[visit] += prediction.score[own] - prediction.mean[row];
    variances_[visit] += prediction.variance[row];
  }
}

VisitWeights VisitResiduals::weights() const {
  double squares = 0, expected = 0;
  for (std::size_t k = 0; k < visits_.size(); ++k) {
    if (visits_[k].waiting > 0) continue;
    squares += residuals_[k] * residuals_[k];
    expected += variances_[k];
  }
  const double dispersion =
      expected > 0 ? std::max(squares / expected, 1.0) : 1;
  return weights_at(dispersion, spread_of_stops(residuals_, dispersion));
}

VisitWeights VisitResiduals::untuned_weights() const {
  // By place. The 1 draws a place with few spikes towards the prediction.
  std::vector<double> sums(Path::kPlaces), variances(Path::kPlaces, 1);
  for (std::size_t k = 0; k < visits_.size(); ++k) {
    sums[visits_[k].place] += (1 - visits_[k].waiting) * residuals_[k];
    variances[visits_[k].place] += (1 - visits_[k].waiting) * variances_[k];
  }
  std::vector<double> from_others = residuals_;
  for (std::size_t k = 0; k < visits_.size(); ++k) {
    const double own = 1 - visits_[k].waiting;
    const int place = visits_[k].place;
    from_others[k] -= variances_[k] * (sums[place] - own * residuals_[k]) /
                      (variances[place] - own * variances_[k]);
  }
  return weights_at(1, std::min(spread_of_stops(residuals_, 1),
                                spread_of_stops(from_others, 1)));
}

// The k that is most likely, if the residuals are taken as normal.
double VisitResiduals::spread_of_stops(const std::vector<double>& residuals,
                                       double dispersion) const {
  // Each stop's squared residual over its variance, and its V.
  std::vector<std::pair<double, double>> stops;
  for (std::size_t k = 0; k < visits_.size(); ++k) {
    const double waiting = visits_[k].waiting * variances_[k];
    if (!(waiting > 0)) continue;
    stops.emplace_back(residuals[k] * residuals[k] / variances_[k], waiting);
  }
  double best = 0, least = kInfinity;
  for (double spread = 0; spread <= kMostSpread;
       spread = std::max(2 * spread, kLeastSpread)) {
    double deviance = 0;
    for (const auto& [misfit, waiting] : stops) {
      const double inflation = 1 + spread * waiting;
      deviance += std::log(inflation) + misfit / dispersion / inflation;
    }
    if (deviance < least) {
      least = deviance;
      best = spread;
    }
  }
  return best;
}

VisitWeights VisitResiduals::weights_at(double dispersion,
                                        double spread) const {
  VisitWeights out = {dispersion, {}};
  for (std::size_t k = 0; spread > 0 && k < visits_.size(); ++k) {
    out.weights.push_back(1 /
                          (1 + spread * visits_[k].waiting * variances_[k]));
  }
  return out;
}

}  // namespace infobound::tuning
