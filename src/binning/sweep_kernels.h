// The inner loops of the backward pass, built for each vector path.
#ifndef INFOBOUND_BINNING_SWEEP_KERNELS_H_
#define INFOBOUND_BINNING_SWEEP_KERNELS_H_

#include <cstddef>

#include "binning/kernels.h"

namespace infobound {

// Where the entry of cell i and lane m lies. All lanes of a block of cells are
// together, so that a pass reads memory in order.
constexpr std::size_t entry_at(std::size_t i, std::size_t m,
                               std::size_t lanes) {
  return (i / kCellBlock * lanes + m) * kCellBlock + i % kCellBlock;
}

// An entry for each cell and lane, which is zero if the cell is before the
// lane. Only the `count` blocks of cells that start at `blocks` are used, each
// in the lanes from `first` up to its own one of `ends`.
struct Columns {
  const double* data;
  // A multiple of kRowBlock, and the length of all arrays over lanes.
  int lanes;
  int first;
  const int *blocks, *ends;
  int count;
};

// A sum of outer products: entry (i, m) is the sum over r < count of
// weights[r][i] * values[r][m].
struct OuterProducts {
  const double* const* weights;
  const double* const* values;
  int count;
};

// Arrays over bins: what three channels carry through each, the weight of the
// step that it makes, and its BinTerm.
struct TermInputs {
  const double *first, *second, *so_far, *steps, *linear, *square;
};

// `n` is always a multiple of kCellBlock.
struct SweepKernels {
  // For each block, the last lane m, plus 1, in which the largest weight times
  // the block's peaks[m] is above floors[m]; or 0.
  void (*find_ends)(const Columns& columns, const double* weights,
                    const double* peaks, const double* floors, int* ends);
  // out[m] = column m . weights in the lanes first..end-1, as far as `ends` go.
  // `work` has kCellBlock values for each lane.
  void (*sum_columns)(const Columns& columns, int first, int end,
                      const double* weights, double* work, double* out);
  // For r < count, out[r] gets weights[i] * the sum over m of entry (i, m) *
  // reads[r][m], for each cell i of the blocks in turn.
  void (*read_columns)(const Columns& columns, const double* weights,
                       const double* const* reads, int count,
                       double* const* out);
  // Adds to `state`, laid out like the columns, their elementwise product with
  // `products`.
  void (*deliver)(const Columns& columns, const OuterProducts& products,
                  double* state);
  // out[m] = entry (i, m) of `products`.
  void (*product_row)(const OuterProducts& products, int i, int lanes,
                      double* out);
  // Sets `moments` to the bins' parts in E T and E T^2, and
  // amounts = steps * linear.
  void (*add_terms)(const TermInputs& bins, int n, double* amounts,
                    double* moments);
  // out += a * b.
  void (*add_products)(const double* a, const double* b, int n, double* out);
  double (*sum)(const double* x, int n);
};

const SweepKernels& sweep_kernels(VectorPath path);

}  // namespace infobound

#endif  // INFOBOUND_BINNING_SWEEP_KERNELS_H_
