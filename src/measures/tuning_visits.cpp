#include "measures/tuning_visits.h"

#include <algorithm>
#include <cmath>

#include "support/special.h"

namespace infobound::tuning {
namespace {

// The range of k. The greatest suits a unit that fires in few of its stops.
constexpr double kLeastSpread = 1.0 / 1024, kMostSpread = 64;

struct Stop {
  // The squared residual over its variance, and that variance while waiting.
  double misfit, waiting;
};

// The k that is most likely, if the residuals are taken as normal.
double spread_of_stops(const std::vector<Stop>& stops, double dispersion) {
  double best = 0, least = kInfinity;
  for (double spread = 0; spread <= kMostSpread;
       spread = std::max(2 * spread, kLeastSpread)) {
    double deviance = 0;
    for (const Stop& stop : stops) {
      const double inflation = 1 + spread * stop.waiting;
      deviance += std::log(inflation) + stop.misfit / dispersion / inflation;
    }
    if (deviance < least) {
      least = deviance;
      best = spread;
    }
  }
  return best;
}

}  // namespace

VisitWeights weigh_visits(const Path& path, const std::vector<int>& classes,
                          const Rows& rows, const Prediction& prediction,
                          bool dispersed) {
  std::vector<Stop> stops;
  std::vector<double> waiting;
  double squares = 0, expected = 0;
  for (const Path::Visit& visit : path.visits()) {
    double residual = 0, variance = 0;
    for (std::size_t window = visit.start; window < visit.end; ++window) {
      if (classes[window] < 0) continue;
      const int row = rows.of_window[window];
      residual += prediction.score[classes[window]] - prediction.mean[row];
      variance += prediction.variance[row];
    }
    waiting.push_back(visit.waiting * variance);
    if (visit.waiting == 0) {
      squares += residual * residual;
      expected += variance;
    } else if (variance > 0) {
      stops.push_back({residual * residual / variance, waiting.back()});
    }
  }
  VisitWeights out;
  if (dispersed && expected > 0)
    out.dispersion = std::max(squares / expected, 1.0);
  const double spread = spread_of_stops(stops, out.dispersion);
  for (const double own : waiting)
    out.weights.push_back(1 / (1 + spread * own));
  return out;
}

}  // namespace infobound::tuning
