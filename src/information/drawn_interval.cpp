#include "information/drawn_interval.h"

#include <algorithm>

#include "support/special.h"

namespace infobound {

// The draws' square roots are nearly normal. The least of several noisy amounts
// lies below the least of their means, so the interval reaches out from both
// the draws' centre and the estimate. As in mixture_interval(), only the bottom
// counts the chance of none.
DrawnInterval drawn_interval(double estimate, const Eigen::ArrayXd& draws,
                             double some, double level) {
  const Eigen::ArrayXd roots = draws.sqrt();
  const double centre = roots.mean(), own = std::sqrt(estimate);
  const double sd =
      std::sqrt((roots - centre).square().sum() / (draws.size() - 1));
  const auto reach = [&](double tail) {
    return -sd * lower_normal_quantile(tail);
  };
  const double tail = (1 - level) / 2, below = tail - (1 - some);
  const double low =
      below > 0 ? std::min(centre, own) - reach(below / some) : 0;
  return {std::sqrt(some * (draws - estimate).square().mean() +
                    (1 - some) * estimate * estimate),
          {std::pow(std::max(low, 0.0), 2),
           std::pow(std::max(centre, own) + reach(tail), 2)}};
}

}  // namespace infobound
