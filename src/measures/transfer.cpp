#include "measures/transfer.h"

#include <algorithm>
#include <map>
#include <optional>

#include "analysis/tasks.h"
#include "measures/transfer_shuffles.h"
#include "measures/transfer_sums.h"

namespace infobound {
namespace {

constexpr std::size_t kMostNullEstimates = 4;

struct ReadyTarget {
  ReadyTarget(const BinGrid& grid, const TransferJob& job,
              const TransferTask& task, const Vector& allowed)
      : target(grid, job, task, allowed), shuffles(grid, target, task.plan) {}

  const Target target;
  const TargetShuffles shuffles;
};

// Shuffles break shared rates, and any tie of the source to the target's past.
// So their terms are judged by their own variance.
Noise noise_of_shuffles(const Matrix& sums, const ObservedTerms& observed) {
  Noise noise = observed.plain;
  const Vector variance = sums.cwiseAbs2().colwise().mean();
  for (Index k = 0; k < variance.size(); ++k) {
    const Index pooled = k < observed.terms.pooled() ? k : 0;
    if (noise.variance[k] == 0) continue;
    const double inflation = variance[pooled] / observed.plain.variance[pooled];
    noise.step_up[k] *= inflation;
    noise.step_down[k] *= inflation;
    // A part with few coincidences may have had none in these shuffles.
    noise.variance[k] =
        std::max(variance[k], inflation * noise.variance[k] / 2);
  }
  return noise;
}

class PairMeasure {
 public:
  PairMeasure(const BinGrid& grid, const TransferJob& job,
              const TransferTask& task)
      : grid_(grid),
        settings_(grid.settings),
        job_(job),
        task_(task),
        test_(settings_.lag_bins.size(), Correction::kMaximum) {
    result_.lags.resize(settings_.lag_bins.size());
    test_.start_batch(settings_.permutations + 1);
  }

  // Measures some lags, which have the offset at which `source` was read.
  void add(const Source& source, const ReadyTarget& usual,
           const std::vector<std::size_t>& lags) {
    std::optional<ReadyTarget> own;
    if (source.present.size() > 0) {
      Vector allowed = usual.target.present;
      for (const std::size_t k : lags) {
        allowed.array() *=
            grid_.lagged(source.present, settings_.lag_bins[k]).array();
      }
      if (allowed != usual.target.present) {
        own.emplace(grid_, job_, task_, allowed);
      }
    }
    const ReadyTarget& ready = own ? *own : usual;
    Correlogram correlogram(grid_, source, ready.target);
    for (const std::size_t k : lags) {
      if (ready.target.free_bins.sum() > 0) {
        add_lag(correlogram, ready.shuffles, k);
      }
      grid_.context.finish_work();
    }
  }

  Transfer finish() {
    test_.end_batch();
    if (settings_.permutations > 0) result_.p = test_.p_values();
    if (nulls_ > 0) result_.null = null_total_ / nulls_;
    return result_;
  }

 private:
  void add_lag(Correlogram& correlogram, const TargetShuffles& shuffles,
               std::size_t k) {
    const Target& target = correlogram.target;
    const int lag = settings_.lag_bins[k], wanted = settings_.permutations;
    const ObservedTerms observed(correlogram, lag);
    const double bins = target.bins_used;
    TransferAtLag& own = result_.lags[k];
    if (observed.noise.variance[0] == 0) {
      // One of the units does not vary, given the conditions.
      own = {0, 0, 0, NAN, bins, bins};
      test_.add_window(k, std::vector<double>(wanted + 1, -1e300));
      nulls_ += nulls_ < kMostNullEstimates;
      return;
    }
    const Coupling coupling(observed.terms, target, observed.noise);
    own = coupling.estimate(observed.sums, observed.margins);
    own.bins = bins;
    own.effective_bins = observed.margins.effective_bins;
    if (wanted == 0) return;

    std::vector<double> statistics(wanted + 1);
    statistics[0] = coupling.statistics(observed.sums)[0];
    const auto batch_sums = [&](int batch, int count) {
      return shuffles.sums(correlogram.source, lag, observed.terms, batch,
                           count);
    };
    // The first batch is always whole, since it gives the variances.
    const Matrix first = batch_sums(0, kShufflesAtOnce);
    const Coupling shuffled(observed.terms, target,
                            noise_of_shuffles(first, observed));
    const int batches = (wanted - 1) / kShufflesAtOnce + 1;
    grid_.context.parallel_for(batches, [&](std::size_t index, int) {
      const int batch = static_cast<int>(index), done = batch * kShufflesAtOnce,
                count = std::min(kShufflesAtOnce, wanted - done);
      Eigen::Map<Vector>(&statistics[done + 1], count) =
          shuffled.statistics(batch == 0 ? first : batch_sums(batch, count))
              .head(count);
    });
    test_.add_window(k, statistics);
    if (nulls_ < kMostNullEstimates) {
      null_total_ +=
          shuffled.estimate(first.row(nulls_++), observed.margins).estimate;
    }
  }

  const BinGrid& grid_;
  const TransferSettings& settings_;
  const TransferJob& job_;
  const TransferTask& task_;
  PermutationTest test_;
  Transfer result_;
  std::size_t nulls_ = 0;
  double null_total_ = 0;
};

// By unit: those that are sources, read at one offset.
std::vector<std::optional<Source>> read_sources(const BinGrid& grid,
                                                const TransferJob& job,
                                                double offset) {
  std::vector<bool> wanted(job.units.size());
  for (const TransferTask& task : job.tasks) {
    for (const int unit : task.sources) wanted[unit] = true;
    grid.context.expect_work(task.sources.size() *
                             grid.settings.lag_bins.size());
  }
  std::vector<std::optional<Source>> sources(job.units.size());
  grid.context.parallel_for(sources.size(), [&](std::size_t unit, int) {
    if (wanted[unit]) sources[unit].emplace(grid, job.units[unit], offset);
  });
  return sources;
}

}  // namespace

std::vector<std::vector<Transfer>> transfer_entropy(
    const TransferJob& job, const TransferSettings& settings,
    Context& context) {
  const BinGrid grid = {settings, job.stimulus, context};
  std::map<double, std::vector<std::size_t>> by_offset;
  for (std::size_t k = 0; k < settings.lag_offsets.size(); ++k) {
    by_offset[settings.lag_offsets[k]].push_back(k);
  }
  // There is seldom a second offset, so only the first is worth its memory.
  const double usual = by_offset.begin()->first;
  const auto sources = read_sources(grid, job, usual);

  std::vector<std::vector<Transfer>> results(job.tasks.size());
  for_each_task(job.tasks.size(), context, [&](std::size_t index) {
    const TransferTask& task = job.tasks[index];
    const ReadyTarget target(grid, job, task, Vector());
    results[index].resize(task.sources.size());
    for_each_task(task.sources.size(), context, [&](std::size_t k) {
      const int unit = task.sources[k];
      PairMeasure measure(grid, job, task);
      for (const auto& [offset, lags] : by_offset) {
        if (offset == usual) {
          measure.add(*sources[unit], target, lags);
        } else {
          measure.add(Source(grid, job.units[unit], offset), target, lags);
        }
      }
      results[index][k] = measure.finish();
    });
  });
  return results;
}

}  // namespace infobound
