// The sums over binnings of small_steps.h, for each vector path.
#ifndef INFOBOUND_BINNING_SMALL_STEPS_KERNELS_H_
#define INFOBOUND_BINNING_SMALL_STEPS_KERNELS_H_

#include <cstddef>

#include "binning/adaptive_terms.h"
#include "support/vector_path.h"

namespace infobound {

// A row of terms is [term][lane], for kMaxLanes betas. Its last term is its
// part in the bin's log weight.
constexpr int kStimulusRow = (StimulusTerm::kCount + 1) * kMaxLanes;
constexpr int kSizeRow = (SizeTerm::kCount + 1) * kMaxLanes;
// The numbers of bins that are summed at once.
constexpr int kBinsAtOnce = 4;

// For each edge j in turn, a bin (i, j] widens a cell at a time. That changes
// some stimuli from one row of terms to another.
struct TermChange {
  int from, to;
};
struct WidenedBin {
  int changes, size_row;
};

struct SmallStepsInput {
  // `most_bins` is a multiple of kBinsAtOnce.
  int cells, most_bins, stimuli;
  const WidenedBin* bins;
  const TermChange* changes;
  // By stimulus, its row for no trials.
  const int* empty_rows;
  const double *stimulus_rows, *size_rows;
  // By edge, the log weight of a cut; by number of bins, a binning's prior.
  const double *log_cuts, *priors;
};

struct SmallStepsSums {
  using Lanes = double[kMaxLanes];

  Lanes marginal;
  // The sum of all partial sums, which shows whether they stayed in range.
  Lanes extent;
  // Posterior means: of the amounts, the log likelihood ratio and its square.
  Lanes amounts[BinAmount::kCount], ratio, ratio_square;
  // [bins][lane], the summed weights; [edge][lane], the chance of a boundary.
  double *weights, *boundaries;
  // [bin][lane], its probability, with bins in order of end and then of start.
  // It may be null.
  double* bins;
};

inline std::size_t small_steps_scratch(int cells, int most_bins) {
  return kMaxLanes * (cells + std::size_t{1}) * (cells + 3 * most_bins + 4);
}

using SmallStepsKernel = void (*)(const SmallStepsInput& in,
                                  SmallStepsSums& out, double* scratch);
SmallStepsKernel small_steps_kernel(VectorPath path);

}  // namespace infobound

#endif  // INFOBOUND_BINNING_SMALL_STEPS_KERNELS_H_
