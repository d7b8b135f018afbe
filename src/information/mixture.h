// A posterior of information as a mixture of gamma distributions, which keep
// each part's mean and variance and are never negative.
#ifndef INFOBOUND_INFORMATION_MIXTURE_H_
#define INFOBOUND_INFORMATION_MIXTURE_H_

#include <array>
#include <cstddef>
#include <vector>

#include "binning/sweep.h"
#include "support/context.h"
#include "support/random.h"

namespace infobound {

// With no variance, it is all at its mean.
struct Part {
  double weight = 0, mean = 0, variance = 0;
};

// The weights sum to 1.
Moments mixture_moments(const std::vector<Part>& parts);
std::vector<double> mixture_draws(const std::vector<Part>& parts,
                                  std::size_t draws, Random& random,
                                  Context& context);

// The probability of an amount or less, and its inverse.
double mixture_below(const std::vector<Part>& parts, double amount);
double mixture_quantile(const std::vector<Part>& parts, double p);

// These mix what is given dependence with the chance that there is none, from
// the log odds of dependence. An estimator without that hypothesis has none.
Moments with_independence(const Moments& given, double log_odds);
// The top is that given dependence. A weak code looks like none, so the chance
// of none would pull the top below the information of weakly tuned units.
std::array<double, 2> mixture_interval(const std::vector<Part>& parts,
                                       double log_odds, double level);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_MIXTURE_H_
