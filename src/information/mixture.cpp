#include "information/mixture.h"

#include <algorithm>
#include <cmath>

#include "binning/paths.h"
#include "support/distributions.h"
#include "support/special.h"

namespace infobound {
namespace {

double probit(double p) {
  if (p <= 0 || p >= 1) return p > 0 ? kInfinity : -kInfinity;
  return p <= 0.5 ? lower_normal_quantile(std::max(p, 1e-300))
                  : -lower_normal_quantile(1 - p);
}

// The parts as gamma distributions, or as points if they have no spread.
class Gammas {
 public:
  explicit Gammas(const std::vector<Part>& parts) {
    for (const Part& part : parts) {
      if (!(part.variance > 0 && part.mean > 0)) {
        points_.push_back(part);
        continue;
      }
      const double rate = part.mean / part.variance;
      spread_.push_back({part.weight, rate, Gamma(part.mean * rate)});
    }
  }

  // Over the sum of the weights, so that it reaches 1 in spite of rounding.
  double below(double amount) const {
    double total = 0, all = 0;
    for (const Part& point : points_) {
      total += point.weight * (amount >= point.mean);
      all += point.weight;
    }
    for (const Spread& own : spread_) {
      total += own.weight * own.gamma.below(amount * own.rate);
      all += own.weight;
    }
    return total / all;
  }

 private:
  struct Spread {
    double weight, rate;
    Gamma gamma;
  };
  std::vector<Part> points_;
  std::vector<Spread> spread_;
};

}  // namespace

Moments mixture_moments(const std::vector<Part>& parts) {
  Moments total;
  for (const Part& part : parts) total.mean += part.weight * part.mean;
  for (const Part& part : parts) {
    const double gap = part.mean - total.mean;
    total.variance += part.weight * (part.variance + gap * gap);
  }
  return total;
}

std::vector<double> mixture_draws(const std::vector<Part>& parts,
                                  std::size_t draws, Random& random,
                                  Context& context) {
  std::vector<double> totals, result(draws);
  double total = 0;
  for (const Part& part : parts) totals.push_back(total += part.weight);
  for (double& draw : result) {
    context.checkpoint();
    const Part& part = parts[draw_from_totals(
        totals.data(), static_cast<int>(totals.size()), random)];
    const double scale = part.variance / part.mean;
    draw = part.mean > 0 && scale > 0 ? scale * random.gamma(part.mean / scale)
                                      : part.mean;
  }
  return result;
}

double mixture_below(const std::vector<Part>& parts, double amount) {
  return Gammas(parts).below(amount);
}

// The secant method, on the probit against the cube root, where the curve is
// nearly straight. It bisects when a step leaves the bracket or does not
// shrink.
double mixture_quantile(const std::vector<Part>& parts, double p) {
  const Gammas gammas(parts);
  if (p <= gammas.below(0)) return 0;
  // A level just under 1 can round to it, whose quantile is infinite.
  p = std::min(p, std::nextafter(1.0, 0.0));
  const Moments whole = mixture_moments(parts);
  const double sd = std::sqrt(whole.variance), target = probit(p);
  // By Cantelli's inequality.
  double low = std::max(whole.mean - sd / std::sqrt(p), 0.0);
  double high = whole.mean + sd / std::sqrt(1 - p);
  // Wilson and Hilferty's approximation gives the start and the first slope.
  const double spread = sd / whole.mean / 3;
  double root = std::cbrt(whole.mean), slope = root * spread;
  double next = root * (1 - spread * spread) + slope * target;
  double amount = whole.mean, miss = 0, limit = high - low;
  for (bool first = true; high - low > 1e-9 * sd + 1e-15 * high;
       first = false) {
    const double proposed = next * next * next;
    const bool safe = proposed > low && proposed < high &&
                      std::abs(proposed - amount) < limit;
    amount = safe ? proposed : (low + high) / 2;
    limit = std::min(limit * 0.8, high - low);
    const double last_miss = miss, last_root = root;
    root = std::cbrt(amount);
    miss = probit(gammas.below(amount)) - target;
    (miss < 0 ? low : high) = amount;
    if (std::abs(miss) < 1e-7) return amount;
    if (!first) slope = (root - last_root) / (miss - last_miss);
    next = root - miss * slope;
  }
  return high;
}

Moments with_independence(const Moments& given, double log_odds) {
  if (std::isnan(log_odds)) return given;
  const double dependent = logistic(log_odds), none = logistic(-log_odds);
  return {dependent * given.mean,
          dependent * (given.variance + none * given.mean * given.mean)};
}

std::array<double, 2> mixture_interval(const std::vector<Part>& parts,
                                       double log_odds, double level) {
  const double none = std::isnan(log_odds) ? 0 : logistic(-log_odds);
  const double tail = (1 - level) / 2;
  return {tail > none ? mixture_quantile(parts, (tail - none) / (1 - none)) : 0,
          mixture_quantile(parts, (1 + level) / 2)};
}

}  // namespace infobound
