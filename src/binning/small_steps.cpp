#include "binning/small_steps.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "binning/small_steps_kernels.h"

namespace infobound {
namespace {

// Beyond these the engine gains more by leaving out unlikely bins and betas.
constexpr int kMostCells = 100;
constexpr double kMostTrials = 1024;
// While no partial sum passes this, what underflows cannot matter.
constexpr double kMostExtent = 1e100;
// The memo's size grows with the trials of its designs.
constexpr double kMostSpareTrials = 16 * kMostTrials;
constexpr double kNegligibleBin = 1e-13;

// All that the terms depend on.
std::vector<double> design_of(const AdaptiveModel& model) {
  std::vector<double> key = {model.worth(), 1.0 * model.grid_size()};
  for (int point = 0; point < model.grid_size(); ++point) {
    key.push_back(model.beta(point));
  }
  for (int y = 0; y < model.table().stimuli(); ++y) {
    key.push_back(model.table().stimulus_total(y));
  }
  return key;
}

// Rows of terms by count, made when first asked for, in blocks of betas.
class TermRows {
 public:
  TermRows(std::size_t keys, int points, int width)
      : points_(points),
        width_(width),
        places_(keys, -1),
        blocks_(pad_to_lanes(points) / kMaxLanes) {}

  // `terms(point, out)` gives one beta's.
  template <typename Terms>
  int find(int key, const Terms& terms) {
    return places_[key] >= 0 ? places_[key] : add(key, terms);
  }
  const double* block(int point) const {
    return blocks_[point / kMaxLanes].data();
  }

 private:
  template <typename Terms>
  __attribute__((noinline)) int add(int key, const Terms& terms) {
    const int place = static_cast<int>(blocks_[0].size());
    for (std::vector<double>& own : blocks_) own.resize(place + width_);
    double values[std::max(kStimulusRow, kSizeRow) / kMaxLanes] = {};
    for (int point = 0; point < pad_to_lanes(points_); ++point) {
      // Spare lanes repeat the last beta.
      if (point < points_) terms(point, values);
      double* const to = &blocks_[point / kMaxLanes][place + point % kMaxLanes];
      for (int k = 0; k < width_ / kMaxLanes; ++k)
        to[k * kMaxLanes] = values[k];
    }
    return places_[key] = place;
  }

  const int points_, width_;
  std::vector<int> places_;
  std::vector<std::vector<double>> blocks_;
};

}  // namespace

class DesignTerms {
 public:
  explicit DesignTerms(const AdaptiveModel& model)
      : design(design_of(model)),
        total(model.table().total()),
        stimuli_(static_cast<std::size_t>(model.table().total()) +
                     model.table().stimuli(),
                 model.grid_size(), kStimulusRow),
        sizes_(static_cast<std::size_t>(model.table().total()) + 1,
               model.grid_size(), kSizeRow) {}

  // Lists the table's bins, and makes any terms that they lack.
  void list_bins(const AdaptiveModel& model);
  SmallStepsInput input(const CountTable& table, int point, int most_bins,
                        const double* log_cuts, const double* priors) const {
    return {table.cells(),
            most_bins,
            table.stimuli(),
            bins_.data(),
            changes_.data(),
            empty_rows_.data(),
            stimuli_.block(point),
            sizes_.block(point),
            log_cuts,
            priors};
  }

  const std::vector<double> design;
  const double total;

 private:
  TermRows stimuli_, sizes_;
  // For the table in hand.
  std::vector<WidenedBin> bins_;
  std::vector<TermChange> changes_;
  std::vector<int> empty_rows_;
};

void DesignTerms::list_bins(const AdaptiveModel& model) {
  const CountTable& table = model.table();
  std::vector<int> first_keys = {0};
  for (const double trials : table.group_totals()) {
    first_keys.push_back(first_keys.back() + static_cast<int>(trials) + 1);
  }
  const auto stimulus_row = [&](int y, int count) {
    const int group = table.group(y);
    return stimuli_.find(
        first_keys[group] + count, [&](int point, double* out) {
          stimulus_terms(model, point, y, count, out);
          out[StimulusTerm::kCount] =
              LogRisingExcess(model.shape(point, group))(model.worth() * count);
        });
  };
  const auto size_row = [&](int count) {
    return sizes_.find(count, [&](int point, double* out) {
      size_terms(model, point, count, out);
      out[SizeTerm::kCount] = model.log_size_factor(point, count);
    });
  };
  empty_rows_.resize(table.stimuli());
  for (int y = 0; y < table.stimuli(); ++y) empty_rows_[y] = stimulus_row(y, 0);
  std::size_t changes = 0;
  for (int j = 1; j <= table.cells(); ++j) changes += table.first_entry(j);
  changes_.resize(changes);
  bins_.resize(static_cast<std::size_t>(table.intervals()));

  TermChange* change = changes_.data();
  WidenedBin* bin = bins_.data();
  std::vector<int> counts, rows;
  for (int j = 1; j <= table.cells(); ++j) {
    counts.assign(table.stimuli(), 0);
    rows = empty_rows_;
    for (int i = j - 1; i >= 0; --i) {
      const std::size_t first = table.first_entry(i),
                        end = table.first_entry(i + 1);
      for (std::size_t k = first; k < end; ++k) {
        const Tally& entry = table.entries()[k];
        const int y = entry.stimulus;
        const int row =
            stimulus_row(y, counts[y] += static_cast<int>(entry.count));
        *change++ = {std::exchange(rows[y], row), row};
      }
      *bin++ = {static_cast<int>(end - first),
                size_row(static_cast<int>(table.trials(i, j)))};
    }
  }
}

TermsMemo::TermsMemo() = default;
TermsMemo::~TermsMemo() = default;

std::unique_ptr<DesignTerms> TermsMemo::take(const AdaptiveModel& model) {
  const std::vector<double> design = design_of(model);
  const std::lock_guard<std::mutex> lock(guard_);
  for (auto own = spare_.begin(); own != spare_.end(); ++own) {
    if ((*own)->design != design) continue;
    std::unique_ptr<DesignTerms> found = std::move(*own);
    spare_.erase(own);
    trials_ -= found->total;
    return found;
  }
  return std::make_unique<DesignTerms>(model);
}

void TermsMemo::give_back(std::unique_ptr<DesignTerms> terms) {
  const std::lock_guard<std::mutex> lock(guard_);
  trials_ += terms->total;
  spare_.push_front(std::move(terms));
  for (; trials_ > kMostSpareTrials; spare_.pop_back()) {
    trials_ -= spare_.back()->total;
  }
}

std::optional<SmallSteps> small_steps(const AdaptiveModel& model,
                                      BinLimit limit, TermsMemo& memo,
                                      Context& context, bool keep_bins) {
  const CountTable& table = model.table();
  const int cells = table.cells(), max_bins = std::min(limit.bins, cells);
  if (cells > kMostCells || table.total() > kMostTrials) return std::nullopt;
  const int padded = (max_bins + kBinsAtOnce - 1) / kBinsAtOnce * kBinsAtOnce;

  std::vector<double> log_cuts(cells + 1), tilts(max_bins + 1),
      log_prior(max_bins + 1, -kInfinity);
  for (int j = 1; j <= cells; ++j) log_cuts[j] = model.cuts().log_weight(j);
  for (int m = 1; m <= max_bins; ++m) log_prior[m] = model.log_bins_prior(m);
  std::vector<double> priors = log_prior;
  normalise_logs(priors);
  priors.resize(padded + 1);
  for (int m = 1; m <= max_bins; ++m) {
    tilts[m] = model.cuts().log_normaliser(m) - log_binnings(cells, m);
    priors[m] *= std::exp(tilts[m]);
  }

  std::unique_ptr<DesignTerms> terms = memo.take(model);
  terms->list_bins(model);
  AlignedArray scratch(small_steps_scratch(cells, padded));
  std::vector<double> weights((padded + 1) * kMaxLanes),
      boundaries(cells * kMaxLanes);
  SmallStepsSums sums = {};
  sums.weights = weights.data();
  sums.boundaries = boundaries.data();
  SmallSteps result = {{}, max_bins, {}, {}};
  const std::size_t bins = static_cast<std::size_t>(table.intervals());
  if (keep_bins)
    result.kept.reset(new double[bins * pad_to_lanes(model.grid_size())]);
  ByPointAndBins log_evidence;
  for (int point = 0; point < model.grid_size(); ++point) {
    const int lane = point % kMaxLanes;
    if (lane == 0) {
      context.checkpoint();
      if (keep_bins) sums.bins = &result.kept[bins * point];
      small_steps_kernel(context.vector_path())(
          terms->input(table, point, padded, log_cuts.data(), priors.data()),
          sums, scratch.data());
    }
    if (!(sums.extent[lane] < kMostExtent)) break;
    double amounts[BinAmount::kCount];
    for (int k = 0; k < BinAmount::kCount; ++k)
      amounts[k] = sums.amounts[k][lane];
    const double mean = sums.ratio[lane];
    const Moments ratio = {
        mean, std::max(sums.ratio_square[lane] - mean * mean, 0.0)};
    result.points.push_back({std::log(sums.marginal[lane]),
                             steps_moments_from(model, amounts, ratio),
                             std::vector<double>(cells - 1),
                             keep_bins ? sums.bins + lane : nullptr});
    for (int j = 1; j < cells; ++j) {
      result.points.back().boundaries[j - 1] = boundaries[j * kMaxLanes + lane];
    }
    // One bin is independence, exactly.
    std::vector<double>& own = log_evidence.emplace_back(max_bins + 1);
    own[0] = -kInfinity;
    for (int m = 2; m <= max_bins; ++m) {
      own[m] = std::log(weights[m * kMaxLanes + lane]) + tilts[m];
    }
  }
  memo.give_back(std::move(terms));
  if (static_cast<int>(log_evidence.size()) < model.grid_size())
    return std::nullopt;
  result.bins =
      Evidences(std::move(log_evidence), std::move(log_prior)).table(cells);
  if (limit.grows && result.bins.capped) return std::nullopt;
  return result;
}

std::vector<double> steps_decoder(const AdaptiveModel& model,
                                  const SmallSteps::Point& point) {
  const int cells = model.table().cells(), width = model.table().stimuli();
  std::vector<double> result(cells * width), own(width), sums(width);
  const double* probability = point.bins;
  for (int j = 1; j <= cells; ++j) {
    // Cell i lies in the bins that end at j and start no later than it.
    std::fill(sums.begin(), sums.end(), 0);
    for (int i = 0; i < j; ++i, probability += kMaxLanes) {
      if (*probability > kNegligibleBin) {
        bin_decoder(model, i, j, own.data());
        for (int k = 0; k < width; ++k) sums[k] += *probability * own[k];
      }
      for (int k = 0; k < width; ++k) result[i * width + k] += sums[k];
    }
  }
  return result;
}

}  // namespace infobound
