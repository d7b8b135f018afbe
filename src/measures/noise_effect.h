// What noise correlations do to a pair's information, in the two parts of Pola
// and others (2003).
//
// A decoder that takes the units for independent multiplies their ratios, and
// divides by the overlap Z(a, b), which is the product's mean over stimuli.
// The dependent part is what the joint decoder gains on that one. The rest is
// the mean of -log Z over the trials, less its mean over all pairings within
// stimuli. That is exactly what shuffles would average to, so none is drawn.
#ifndef INFOBOUND_MEASURES_NOISE_EFFECT_H_
#define INFOBOUND_MEASURES_NOISE_EFFECT_H_

#include "measures/pair_fits.h"

namespace infobound {

// Each is by trial, and its mean is the part. Each trial has the second unit's
// response from its donor.
class NoiseScores {
 public:
  // The trials and the fits must outlive it.
  NoiseScores(const PairTrials& trials, const UnitFit& first,
              const UnitFit& second, Context& context);

  Vector independent(const int* donors) const;
  // `joint` is the fit to that pairing.
  Vector dependent(const ScoredFit& joint, const int* donors) const;

 private:
  const PairTrials& trials_;
  const UnitFit &first_, &second_;
  // The first's cells by the second's.
  Matrix log_overlap_;
  // Its means over the pairings of a group: for each cell of the first unit,
  // for each of the second, and in all.
  Matrix by_first_, by_second_;
  Vector by_group_;
};

// The dependent part by trial, if each stimulus made the units' normal scores
// Gaussian with a correlation of its own. The joint fit leaves out whatever few
// trials cannot establish, and this shows how much that could be.
Vector gaussian_dependent(const PairTrials& trials, const UnitFit& first,
                          const UnitFit& second, Context& context);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_NOISE_EFFECT_H_
