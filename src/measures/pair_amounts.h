// The amounts of one pair of units, in nats, from the fits of each.
#ifndef INFOBOUND_MEASURES_PAIR_AMOUNTS_H_
#define INFOBOUND_MEASURES_PAIR_AMOUNTS_H_

#include <array>
#include <cmath>

#include "analysis/shuffles.h"
#include "information/redundancy.h"
#include "measures/noise_effect.h"
#include "measures/pair_fits.h"

namespace infobound {

struct Amount {
  double mean, variance;
  std::array<double, 2> interval = {};
};

struct PairAmounts {
  Amount first, second, joint, shuffled, synergy, noise_effect, noise_dependent;
  Amount redundant, unique_first, unique_second, complementary;
  // Those of the joint information.
  double log_bf, n_effective;
  // Two-sided, if there were permutations.
  double noise_p;
  // With none, the rest mean nothing.
  Index trials;
};

class PairMeasure {
 public:
  // The arguments must outlive it. The plan is for these trials, and shifts
  // them if any pair is to.
  PairMeasure(const PairTrials& trials, const PairFitter& fitter,
              const ShufflePlan& plan, const PairSettings& settings,
              Context& context);

  // If both units wander, their trials are shifted and not shuffled.
  PairAmounts amounts(const UnitFit& first, const UnitFit& second,
                      bool shift) const;

 private:
  void decompose(const UnitFit& first, const UnitFit& second,
                 const Vector& synergy, PairAmounts& out) const;
  void set_interval(Amount& amount, double least,
                    double high = -kInfinity) const;
  double variance_under_shifts(const NoiseScores& noise) const;
  double noise_p(const UnitFit& first, const UnitFit& second,
                 const NoiseScores& noise, double observed, bool shift) const;

  const PairTrials& trials_;
  const PairFitter& fitter_;
  const ShufflePlan& plan_;
  const PairSettings& settings_;
  Context& context_;
  // How many sds an interval reaches.
  const double reach_;
  // The first is the observed order.
  const Shuffles shifts_;
};

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_PAIR_AMOUNTS_H_
