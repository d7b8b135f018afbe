// A decoder of any features, tuned and calibrated within its own data.
#ifndef INFOBOUND_MEASURES_DECODER_H_
#define INFOBOUND_MEASURES_DECODER_H_

#include <cmath>
#include <vector>

#include "measures/calibration.h"
#include "measures/cell_grid.h"
#include "measures/expansion.h"
#include "support/algebra.h"

namespace infobound {

// Fewer trials than this can support only the simplest decoder.
constexpr Index kFewTrials = 24;

enum class KernelUse { kWhereItHelps, kNever, kAlways };

struct DecoderDesign {
  // The most features that a kernel may have, or 0 if none is to be tried.
  Index kernel_features() const;

  int classes;
  // By trial, from 0. Tuning leaves out one inner fold at a time.
  std::vector<int> y, inner_fold;
  // By feature. Noise is taken to be uncorrelated between sessions.
  std::vector<int> session;
  // By trial, from 0: the condition, which cross-validation takes as known.
  std::vector<int> stratum;
  KernelUse kernel;
  // Are the classes cells of a measured stimulus? A fit then needs a smoother.
  bool measured;
  CellSmoother smoother;
  // If the features are the roots of counts plus this, and else NaN.
  double root_offset;
};

// The scores of a trial x are (expansion(x) - centre) weights + offset.
struct Readout {
  Expansion expansion;
  Vector centre;
  Matrix weights;
  Vector offset;
};

struct Decoder {
  // Their scores add up. With none, the decoder gives the prior.
  std::vector<Readout> readouts;
  Calibration calibration;
  // The mean of the linear candidates' settings, and the information in nats
  // that the whole showed on the inner folds.
  double shrinkage = 1, select = 0, inner_information = 0;
  // The weight given to the kernels, if they were tried.
  double kernel = NAN;
};

// Sorts the items by their keys, and returns where each key starts and ends.
std::vector<Index> sort_by(std::vector<int>& items,
                           const std::vector<int>& keys);

// From the given rows of x, which is trials by features. Nothing in any other
// row affects it. Features that were `shifted` are no longer roots of counts.
Decoder fit_decoder(const Algebra& algebra, View x, const DecoderDesign& design,
                    std::vector<int> rows, bool shifted = false);

// Trials by classes, before calibration.
Matrix decoder_scores(const Algebra& algebra, const Decoder& decoder,
                      const Matrix& x, Index classes);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_DECODER_H_
