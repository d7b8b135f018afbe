#include "binning/lattice.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "support/special.h"

namespace infobound {
namespace {

// Weights top out a little below kHalfRange, so that sums cannot overflow.
constexpr double kTopWeight = Lattice::kHalfRange - 10;

// A term that was flushed to zero is below 1 on the scale of the sums. Above
// this log, all of them together are less than a rounding error.
constexpr double kLogTrustedSum = 46;

}  // namespace

double log_binnings(int cells, int bins) {
  if (bins == 1 || bins == cells) return 0;
  return log_gamma(cells) - log_gamma(bins) - log_gamma(cells - bins + 1);
}

void WeightRow::load(BinWeights& weights, int j) {
  weights.log_weights(j, values_.data());
  padded_size_ = pad_to_block(j);
  std::fill(values_.data() + j, values_.data() + padded_size_, -kInfinity);
}

Lattice::Lattice(BinWeights& weights, int cells, int max_bins, Context& context)
    : cells_(cells),
      max_bins_(max_bins),
      column_stride_(pad_to_block(cells + 1)),
      scaled_width_(pad_to_row(max_bins)),
      tilt_(max_bins + 1),
      log_forward_(column_stride_ * (max_bins + 1), -kInfinity),
      scaled_(static_cast<std::size_t>(scaled_width_) * cells),
      row_scales_(column_stride_, -kInfinity) {
  const BinningKernels& kernels = binning_kernels(context.vector_path());
  for (int m = 1; m <= max_bins; ++m) {
    tilt_[m] = weights.log_bins_factor(m) - log_binnings(cells, m);
  }
  tilt_[0] = tilt_[1];
  log_forward(0, 0) = 0;

  std::deque<WeightRow> rows;
  for (int e = 0; e < kEdgesAtOnce; ++e) rows.emplace_back(cells);
  AlignedArray work(kEdgesAtOnce * column_stride_),
      sums(kEdgesAtOnce * scaled_width_), log_sums(scaled_width_);
  std::vector<int> blocks(column_stride_ / kCellBlock);
  double tops[kEdgesAtOnce];
  scale_row(0, kernels);
  // A few edges share one pass over the `known` rows before them all.
  for (int known = 1; known <= cells; known += kEdgesAtOnce) {
    context.checkpoint();
    const int edges = std::min(kEdgesAtOnce, cells + 1 - known);
    for (int e = 0; e < edges; ++e) {
      double* const own = work.data() + e * column_stride_;
      rows[e].load(weights, known + e);
      tops[e] = kernels.add_and_max(row_scales(), rows[e].data(),
                                    pad_to_block(known), own);
      kernels.exp_blocks(own, tops[e] == -kInfinity ? 0 : kTopWeight - tops[e],
                         -kHalfRange, pad_to_block(known), own, blocks.data());
    }
    const int width = pad_to_row(std::min(known + edges - 1, max_bins));
    kernels.sum_rows({scaled(), static_cast<std::size_t>(scaled_width_), width},
                     work.data(), column_stride_, known, sums.data());
    for (int e = 0; e < edges; ++e) {
      double* const own = sums.data() + e * scaled_width_;
      const double top =
          add_recent_rows(known, known + e, rows[e], tops[e], own);
      if (top > -kInfinity) {
        kernels.logs(own, width, log_sums.data());
        finish_edge(known + e, weights, rows[e], top, log_sums.data(), kernels,
                    work.data());
      }
      if (known + e < cells) scale_row(known + e, kernels);
    }
  }
}

// Adds rows from..j-1 to sums whose largest log term was `top`, and returns the
// largest now, to which they are rescaled.
double Lattice::add_recent_rows(int from, int j, const WeightRow& row,
                                double top, double* sums) const {
  for (int i = from; i < j; ++i) {
    const double level = row_scales_[i] + row.data()[i];
    if (level == -kInfinity) continue;
    const double shrink = level > top ? std::exp(top - level) : 1;
    top = std::max(top, level);
    const double weight = std::exp(level - top + kTopWeight);
    const double* const own =
        scaled() + static_cast<std::size_t>(i) * scaled_width_;
    for (int m = 0; m < std::min(j, max_bins_); ++m)
      sums[m] = sums[m] * shrink + weight * own[m];
  }
  return top;
}

void Lattice::finish_edge(int j, const BinWeights& weights,
                          const WeightRow& row, double top,
                          const double* log_sums, const BinningKernels& kernels,
                          double* scratch) {
  log_forward(j, 1) = row.data()[0] + weights.log_edge_factor(j, 1);
  for (int m = 2; m <= std::min(j, max_bins_); ++m) {
    // No fewer cells than this can hold the bins before the last.
    const int from = (m - 1) / kCellBlock * kCellBlock;
    const double inflow =
        log_sums[m - 1] > kLogTrustedSum
            ? (log_sums[m - 1] - kTopWeight - kHalfRange) + (top - tilt_[m - 1])
            : kernels.log_dot(log_column(m - 1) + from, row.data() + from,
                              row.padded_size() - from, scratch);
    log_forward(j, m) = inflow + weights.log_edge_factor(j, m);
  }
}

void Lattice::scale_row(int j, const BinningKernels& kernels) {
  double* row = scaled_.data() + static_cast<std::size_t>(j) * scaled_width_;
  const int used = std::min(j + 1, max_bins_);
  const int width = pad_to_lanes(used);
  for (int m = 0; m < width; ++m) {
    row[m] = m < used ? log_forward(j, m) + tilt_[m] : -kInfinity;
  }
  const double top = row_scales_[j] = *std::max_element(row, row + used);
  kernels.exp_shifted(row, top == -kInfinity ? 0 : kHalfRange - top,
                      -kHalfRange, width, row);
}

}  // namespace infobound
