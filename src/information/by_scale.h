// What a sample says at each scale, free of the scale's prior, so that another
// prior can be put in its place with no second fit.
#ifndef INFOBOUND_INFORMATION_BY_SCALE_H_
#define INFOBOUND_INFORMATION_BY_SCALE_H_

#include <array>
#include <cmath>

#include "support/special.h"

namespace infobound {

// The scales are tau = 2^-8 to 2^7. The last stands for all above it too.
constexpr int kLowestScale = -8, kScales = 16;
using OverScales = std::array<double, kScales>;

// A density on the log axis, up to a constant. With a spread of 1 the scale is
// half-Cauchy, and with an infinite one its logarithm is uniform.
struct ScalePrior {
  double density(double scale) const {
    const double ratio = std::pow(scale / median, 1 / spread);
    return ratio / (1 + ratio * ratio);
  }

  double median = 1, spread = kInfinity;
};

struct AveragePrior {
  // Of tau: the usual weak prior for a scale. An even one would put half its
  // weight on codes that never err, which few trials cannot rule out.
  ScalePrior smooth = {2, 1};
  // Of beta.
  ScalePrior steps;
};

// The evidence against independence, and the moments of the information. A scan
// keeps them for every unit and window, so they are in single precision.
struct AtScale {
  float log_bf = NAN, mean = NAN, variance = NAN;
};

struct ByScale {
  // Given dependence, under the estimator's own prior.
  AtScale own;
  std::array<AtScale, kScales> at;
};

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_BY_SCALE_H_
