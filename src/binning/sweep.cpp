// The posterior is a Markov chain that runs backwards: from "the m-th bin ends
// at edge j" it steps to (i, m - 1) with probability F[i, m - 1] w(i, j] /
// F[j, m]. Probability is pushed down that chain from edge K, in channels:
//   0     the probability itself;
//   1, 2  the same times the scales of first and second moments, if they vary;
//   rest  for each statistic, channel 2 times the sum of `linear` so far.
// A lane l stands for the step from l + 1 bins to l.
#include "binning/sweep.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "binning/channels.h"
#include "support/special.h"

namespace infobound {
namespace {

// Scaled entries serve while a lane's sum is within this of the largest term.
constexpr double kScaledReach = 300;
// A lane's sum is known from the forward pass, to the rounding of its log. If
// its probability times that log is below this, the error is lost in others.
constexpr double kHarmlessRounding = 1e-4;
// The features of so few bins stay in the nearest cache until they are used.
constexpr int kRunCells = 128;

class Sweep {
 public:
  Sweep(const Lattice& lattice, BinWeights& weights,
        const FeatureLayout& layout, BinFeatures& features,
        const std::vector<double>& bins_probability, int most_bins,
        Context& context, Averages& out)
      : lattice_(lattice),
        weights_(weights),
        layout_(layout),
        features_(features),
        kernels_(binning_kernels(context.vector_path())),
        sweep_kernels_(sweep_kernels(context.vector_path())),
        out_(out),
        cells_(lattice.cells()),
        most_bins_(most_bins),
        lanes_(pad_to_row(most_bins)),
        least_(negligible_probability(cells_)),
        plain_channels_(scales_vary() ? 3 : 1),
        all_channels_(plain_channels_ + layout.statistics),
        channels_(all_channels_, all_channels_ + layout.statistics, cells_,
                  lanes_, sweep_kernels_),
        stride_(channels_.stride()),
        run_stride_(std::min(pad_to_block(cells_), kRunCells)),
        scaled_(stride_ * lanes_),
        peaks_(stride_ / kCellBlock * lanes_),
        row_(cells_),
        bounds_(stride_),
        inflows_(most_bins),
        shares_(lanes_),
        floors_(lanes_),
        lane_work_(lanes_ * kCellBlock),
        feature_rows_(run_stride_ *
                      (2 * layout.statistics + layout.profiles())),
        read_space_(static_cast<std::size_t>(most_bins) * all_channels_),
        reading_space_(run_stride_ * all_channels_),
        open_profiles_(stride_ * layout.profiles()),
        blocks_(stride_ / kCellBlock),
        ends_(blocks_),
        terms_(run_stride_ * layout.statistics),
        profiles_(run_stride_ * layout.profiles()),
        amounts_(layout.statistics) {
    for (int channel = 0; channel < all_channels_; ++channel) {
      reads_.push_back(read_space_.data() + channel * most_bins);
      readings_.push_back(reading_space_.data() + channel * run_stride_);
    }
    for (int i = 0; i < cells_; ++i) {
      const double* row = lattice.scaled() +
                          static_cast<std::size_t>(i) * lattice.scaled_width();
      double* const peaks =
          &peaks_[static_cast<std::size_t>(i / kCellBlock) * lanes_];
      for (int m = 0; m < most_bins; ++m) {
        scaled_[entry_at(i, m, lanes_)] = row[m];
        peaks[m] = std::max(peaks[m], row[m]);
      }
    }
    for (int m = 1; m <= most_bins; ++m) {
      index_scales_.push_back(features.index_scale(m));
      if (bins_probability[m] > 0) start_from(m, bins_probability[m]);
    }
    if (plain_channels_ == 1) common_scale_ = features.scale(most_bins);
  }

  void step_back_from(int j) {
    if (j < cells_) {
      channels_.arrive(j, scaled_.data());
      record_boundary(j);
    }
    if (find_lanes(j)) take_steps(j);
    close_profiles(j - 1);
  }

 private:
  void take_steps(int j) {
    find_steps(j);
    promise_channels(j);
    for (int k = 0, end; k < columns_.count; k = end) {
      end = k + 1;
      while (end < std::min(columns_.count, k + kRunCells / kCellBlock) &&
             blocks_[end] == blocks_[end - 1] + kCellBlock)
        ++end;
      add_run(j, k, end - k);
    }
    const bool full = channels_.close_edge(columns_);
    if (full || columns_.data != scaled_.data()) {
      channels_.settle_all(j, columns_.data);
    }
  }

  int moment_channel(int order) const {
    return std::min(order, plain_channels_ - 1);
  }

  bool scales_vary() const {
    const BinsScale last = features_.scale(most_bins_);
    for (int m = 1; m <= most_bins_; ++m) {
      const BinsScale scale = features_.scale(m);
      if (scale.first != last.first || scale.second != last.second ||
          features_.index_scale(m) != 1) {
        return true;
      }
    }
    return false;
  }

  void start_from(int bins, double probability) {
    const auto start = [&](int channel) -> double& {
      return channels_.arrived(channel)[bins - 1];
    };
    const BinsScale scale = features_.scale(bins);
    start(0) = probability;
    if (plain_channels_ == 3) {
      start(1) = probability * scale.first;
      start(2) = probability * scale.second;
    }
    for (int s = 0; s < layout_.statistics; ++s) {
      const BinsOffset offset = features_.offset(s, bins);
      start(plain_channels_ + s) = start(moment_channel(2)) * offset.second;
      out_.first[s] += probability * scale.first * offset.first;
      out_.second[s] += probability * scale.second *
                        (offset.second * offset.second + offset.extra);
    }
  }

  void record_boundary(int j) {
    const double* mass = channels_.arrived(0);
    out_.boundaries[j - 1] += std::accumulate(mass, mass + most_bins_, 0.0);
    if (!layout_.indexed_boundaries) return;
    double* indexed = &out_.indexed_boundaries[(j - 1) * lattice_.max_bins()];
    for (int lane = 0; lane < most_bins_; ++lane) indexed[lane] += mass[lane];
  }

  // Finds the lanes that carry weight at edge j, and the log inflow of each,
  // which is infinite for the others.
  bool find_lanes(int j) {
    const double* mass = channels_.arrived(0);
    int low = 0, high = std::min(j, most_bins_);
    while (low < high && mass[low] < least_) ++low;
    while (low < high && mass[high - 1] < least_) --high;
    if (low == high) return false;
    columns_.first = low;
    end_lane_ = high;
    for (int lane = columns_.first; lane < end_lane_; ++lane) {
      inflows_[lane] = mass[lane] >= least_
                           ? lattice_.log_column(lane + 1)[j] -
                                 weights_.log_edge_factor(j, lane + 1)
                           : kInfinity;
    }
    return true;
  }

  // Lists the bins ending at j that may carry weight. The step to (i, lane) is
  // then in proportion to steps_[i] times that entry of `columns_`.
  void find_steps(int j) {
    row_.load(weights_, j);
    const double top = kernels_.add_and_max(lattice_.row_scales(), row_.data(),
                                            row_.padded_size(), bounds_.data());
    columns_.lanes = lanes_;
    columns_.blocks = blocks_.data();
    columns_.ends = ends_.data();
    std::fill_n(shares_.data(), lanes_, -kInfinity);
    double highest = 0;
    for (int lane = columns_.first; lane < end_lane_; ++lane) {
      shares_[lane] = top - (inflows_[lane] + lattice_.tilt(lane));
      highest = std::max(highest, shares_[lane]);
    }
    const bool scaled = highest < kScaledReach;
    if (!scaled) channels_.settle_all(j, scaled_.data());
    steps_ = channels_.new_weights();
    const double least_step = least_ / (end_lane_ - columns_.first);
    if (scaled) {
      scaled_steps(top, least_step);
    } else {
      steps_from_logs(least_step);
    }
  }

  // `shares_` holds the log of the largest term over each lane's sum.
  void scaled_steps(double top, double least_step) {
    const double* mass = channels_.arrived(0);
    kernels_.exp_shifted(shares_.data(), 0, -kScaledReach, lanes_,
                         shares_.data());
    std::fill_n(floors_.data(), lanes_, kInfinity);
    const double unit = std::exp(-Lattice::kHalfRange);
    double largest = 0;
    int first_exact = end_lane_, end_exact = 0;
    for (int lane = columns_.first; lane < end_lane_; ++lane) {
      if (inflows_[lane] == kInfinity) continue;
      largest = std::max(largest, mass[lane] * shares_[lane]);
      shares_[lane] *= unit;
      floors_[lane] = least_step / (mass[lane] * shares_[lane]);
      if (mass[lane] * (1 + std::abs(inflows_[lane])) < kHarmlessRounding)
        continue;
      first_exact = std::min(first_exact, lane);
      end_exact = lane + 1;
    }
    columns_.data = scaled_.data();
    columns_.count = kernels_.exp_blocks(
        bounds_.data(), -top, std::max(std::log(least_step / largest), -700.0),
        row_.padded_size(), steps_, blocks_.data());
    sweep_kernels_.find_ends(columns_, steps_, peaks_.data(), floors_.data(),
                             ends_.data());
    share_exactly(first_exact, end_exact);
  }

  void steps_from_logs(double least_step) {
    const double* mass = channels_.arrived(0);
    double cutoff = kInfinity;
    for (int lane = columns_.first; lane < end_lane_; ++lane) {
      floors_[lane] = inflows_[lane];
      if (inflows_[lane] == kInfinity) continue;
      floors_[lane] += std::log(least_step / mass[lane]);
      cutoff = std::min(cutoff, floors_[lane] + lattice_.tilt(lane));
    }
    if (exact_factors_.empty()) prepare_for_logs();
    columns_.data = exact_factors_.data();
    columns_.count = 0;
    for (int from = 0; from < row_.padded_size(); from += kCellBlock) {
      const double* const bounds = bounds_.data() + from;
      const int end = *std::max_element(bounds, bounds + kCellBlock) >= cutoff
                          ? end_of_lanes(from)
                          : 0;
      const bool live = end > columns_.first;
      std::fill_n(steps_ + from, kCellBlock, live);
      if (!live) continue;
      ends_[columns_.count] = end;
      blocks_[columns_.count++] = from;
      for (int lane = columns_.first; lane < end; ++lane) {
        double* const factors = &exact_factors_[entry_at(from, lane, lanes_)];
        kernels_.add_and_max(lattice_.log_column(lane) + from,
                             row_.data() + from, kCellBlock, factors);
        kernels_.exp_shifted(factors, -inflows_[lane], -Lattice::kHalfRange,
                             kCellBlock, factors);
      }
    }
    share_exactly(columns_.first, end_lane_);
  }

  void prepare_for_logs() {
    exact_factors_.resize(stride_ * lanes_);
    for (int from = 0; from < cells_; from += kCellBlock) {
      for (int lane = 0; lane < most_bins_; ++lane) {
        const double* const logs = lattice_.log_column(lane) + from;
        log_peaks_.push_back(*std::max_element(logs, logs + kCellBlock));
      }
    }
  }

  // Past the last lane in which a block's log terms may reach `floors_`. Many
  // bins must be short ones, so a far block carries weight in few lanes.
  int end_of_lanes(int from) const {
    const double* const peaks =
        &log_peaks_[static_cast<std::size_t>(from / kCellBlock) * most_bins_];
    const double* const row = row_.data() + from;
    const double heaviest = *std::max_element(row, row + kCellBlock);
    int end = std::min(end_lane_, from + kCellBlock);
    while (end > columns_.first && peaks[end - 1] + heaviest < floors_[end - 1])
      --end;
    return end;
  }

  // Dividing by the steps' own sums conserves probability to the last digit
  // however large the logs are, which variances rely on.
  void share_exactly(int first, int end) {
    if (first >= end) return;
    sweep_kernels_.sum_columns(columns_, first, end, steps_, lane_work_.data(),
                               shares_.data());
    for (int lane = first; lane < end; ++lane) {
      const bool live = inflows_[lane] != kInfinity && shares_[lane] > 0;
      shares_[lane] = live ? 1 / shares_[lane] : 0;
    }
  }

  // Promises what passes through each bin to the bin's start.
  void promise_channels(int j) {
    for (int channel = 0; channel < all_channels_; ++channel) {
      const int order = channel < plain_channels_ ? channel : 1;
      const double* arrived = channels_.arrived(channel);
      double* carry = channels_.new_values();
      double* read = reads_[channel];
      for (int lane = columns_.first; lane < end_lane_; ++lane) {
        const double scale = index_scales_[lane];
        carry[lane] = arrived[lane] * shares_[lane];
        read[lane] =
            carry[lane] * (order > 0 ? scale : 1) * (order > 1 ? scale : 1);
      }
      channels_.promise(channel, steps_, carry);
    }
    const double* arrived = channels_.arrived(moment_channel(2));
    for (int s = 0; s < layout_.statistics; ++s) {
      amounts_[s] = channels_.new_weights();
      if (columns_.count * kCellBlock < j)
        std::fill_n(amounts_[s], pad_to_block(j), 0.0);
      double* source = channels_.new_values();
      for (int lane = columns_.first; lane < end_lane_; ++lane) {
        source[lane] = arrived[lane] * shares_[lane] * index_scales_[lane];
      }
      channels_.promise(plain_channels_ + s, amounts_[s], source);
    }
  }

  // Averages over the bins that start in `count` adjacent blocks, from the
  // k-th.
  void add_run(int j, int k, int count) {
    const int from = blocks_[k];
    const BinRun run = {
        from,        count * kCellBlock, j, steps_ + from, feature_rows_.data(),
        run_stride_, layout_.statistics};
    const bool whole = features_.describes_runs();
    // Where scales vary, the probability itself serves only to choose bins.
    const int unread = whole && plain_channels_ > 1;
    sweep_kernels_.read_columns(
        {columns_.data, lanes_, columns_.first, &blocks_[k], &ends_[k], count},
        steps_, reads_.data() + unread, all_channels_ - unread,
        readings_.data() + unread);
    if (whole) {
      features_.describe_run(run);
    } else {
      describe_chosen(run);
    }

    const double* const first = readings_[moment_channel(1)];
    const double* const second = readings_[moment_channel(2)];
    for (int s = 0; s < layout_.statistics; ++s) {
      double moments[2];
      sweep_kernels_.add_terms({first, second, readings_[plain_channels_ + s],
                                run.live, run.linear(s), run.square(s)},
                               run.size, amounts_[s] + from, moments);
      out_.first[s] += common_scale_.first * moments[0];
      out_.second[s] += common_scale_.second * moments[1];
    }
    // A bin's part is kept by its start, and counts until the sweep passes
    // that. Nothing is subtracted, so small cells stay exact.
    for (int p = 0; p < layout_.profiles(); ++p) {
      sweep_kernels_.add_products(p < layout_.first_profiles ? first : second,
                                  run.profile(p), run.size,
                                  open_profiles_.data() + p * stride_ + from);
    }
  }

  // Describes only the bins that turned out to carry weight.
  void describe_chosen(const BinRun& run) {
    const double* const mass = readings_[0];
    const double least = least_;
    int chosen[kRunCells], count = 0;
    for (int k = 0; k < run.size; ++k) {
      chosen[count] = run.from + k;
      count += mass[k] >= least;
    }
    features_.describe_all(chosen, count, run.j, layout_, terms_.data(),
                           profiles_.data());
    const auto spread = [&](double* row, auto value) {
      std::fill_n(row, run.size, 0.0);
      for (int k = 0; k < count; ++k) row[chosen[k] - run.from] = value(k);
    };
    for (int s = 0, n = layout_.statistics; s < n; ++s) {
      spread(run.linear(s), [&](int k) { return terms_[k * n + s].linear; });
      spread(run.square(s), [&](int k) { return terms_[k * n + s].square; });
    }
    for (int p = 0, n = layout_.profiles(); p < n; ++p) {
      spread(run.profile(p), [&](int k) { return profiles_[k * n + p]; });
    }
  }

  void close_profiles(int cell) {
    const std::size_t profiles = layout_.profiles();
    for (int p = 0; p < layout_.profiles(); ++p) {
      double* const open = open_profiles_.data() + p * stride_;
      out_.profiles[cell * profiles + p] +=
          (p < layout_.first_profiles ? common_scale_.first
                                      : common_scale_.second) *
          sweep_kernels_.sum(open, pad_to_block(cell + 1));
      open[cell] = 0;
    }
  }

  const Lattice& lattice_;
  BinWeights& weights_;
  const FeatureLayout& layout_;
  BinFeatures& features_;
  const BinningKernels& kernels_;
  const SweepKernels& sweep_kernels_;
  Averages& out_;
  const int cells_, most_bins_, lanes_;
  const double least_;
  const int plain_channels_, all_channels_;
  BinsScale common_scale_;
  std::vector<double> index_scales_;
  Channels channels_;
  const std::size_t stride_, run_stride_;
  // The lattice's scaled entries, laid out as Columns, and the largest in each
  // block and lane.
  AlignedArray scaled_, peaks_;

  // For the edge in hand.
  Columns columns_ = {};
  int end_lane_ = 0;
  double* steps_ = nullptr;
  WeightRow row_;
  AlignedArray bounds_, inflows_, shares_, floors_, lane_work_, feature_rows_,
      read_space_, reading_space_, open_profiles_;
  std::vector<int> blocks_, ends_;
  std::vector<BinTerm> terms_;
  std::vector<double> profiles_, exact_factors_, log_peaks_;
  std::vector<double*> reads_, readings_, amounts_;
};

void add_to(std::vector<double>& total, const std::vector<double>& part) {
  for (std::size_t k = 0; k < total.size(); ++k) total[k] += part[k];
}

}  // namespace

Averages::Averages(const FeatureLayout& layout, int cells, int max_bins)
    : first(layout.statistics),
      second(layout.statistics),
      profiles(static_cast<std::size_t>(cells) * layout.profiles()),
      boundaries(cells - 1),
      indexed_boundaries(
          layout.indexed_boundaries ? boundaries.size() * max_bins : 0) {}

void Averages::add(const Averages& other) {
  add_to(first, other.first);
  add_to(second, other.second);
  add_to(profiles, other.profiles);
  add_to(boundaries, other.boundaries);
  add_to(indexed_boundaries, other.indexed_boundaries);
}

Moments Averages::moments(int statistic, double centre) const {
  const double mean = first[statistic];
  return {centre + mean, std::max(second[statistic] - mean * mean, 0.0)};
}

double negligible_probability(int cells) {
  return 1e-12 / (static_cast<double>(cells) * cells + 1e5);
}

void sweep(const Lattice& lattice, BinWeights& weights,
           const FeatureLayout& layout, BinFeatures& features,
           const std::vector<double>& bins_probability, Context& context,
           Averages& out) {
  int most_bins = lattice.max_bins();
  while (most_bins > 1 && bins_probability[most_bins] == 0) --most_bins;
  Sweep pass(lattice, weights, layout, features, bins_probability, most_bins,
             context, out);
  for (int j = lattice.cells(); j > 0; --j) {
    context.checkpoint();
    pass.step_back_from(j);
  }
}

}  // namespace infobound
