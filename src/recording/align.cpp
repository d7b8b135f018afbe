#include "recording/align.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace infobound {
namespace {

const double* first_candidate(const SpikeTrain& train, const Stretch& search) {
  return std::lower_bound(train.begin, train.end, search.from);
}

// A latency so near a threshold of rounding that its error could decide.
using Unsure = std::pair<double, std::size_t>;  // seconds, and its place

// Gives one time to each run of latencies that differ only by error. A run that
// is longer than the error is many times, not one.
void round_together(std::vector<Unsure>& unsure, double error,
                    const Rounding& round, std::vector<double>& time) {
  std::sort(unsure.begin(), unsure.end());
  for (std::size_t first = 0, end = 0; first < unsure.size(); first = end) {
    for (end = first + 1; end < unsure.size(); ++end) {
      if (unsure[end].first - unsure[end - 1].first > error) break;
    }
    const double least = unsure[first].first, most = unsure[end - 1].first;
    for (std::size_t k = first; k < end; ++k) {
      time[unsure[k].second] =
          round(most - least <= error ? (least + most) / 2 : unsure[k].first);
    }
  }
}

// A stable sort by `key`, which gives each spike's position a bucket below `n`.
template <typename Key>
AlignedSpikes sort_into_buckets(const AlignedSpikes& spikes, std::size_t n,
                                Key key) {
  AlignedSpikes sorted = spikes;
  std::vector<std::size_t> next(n + 1);
  for (std::size_t k = 0; k < spikes.time.size(); ++k) ++next[key(k) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (std::size_t k = 0; k < spikes.time.size(); ++k) {
    const std::size_t place = next[key(k)]++;
    sorted.trial[place] = spikes.trial[k];
    sorted.time[place] = spikes.time[k];
  }
  return sorted;
}

bool in_order(const AlignedSpikes& spikes) {
  for (std::size_t k = 1; k < spikes.time.size(); ++k) {
    const int step = spikes.trial[k] - spikes.trial[k - 1];
    if ((step < 0) | ((step == 0) & (spikes.time[k] < spikes.time[k - 1])))
      return false;
  }
  return true;
}

}  // namespace

double count_candidates(const SpikeTrain& train,
                        const std::vector<SessionTrial>& trials) {
  double count = 0;
  for (const SessionTrial& trial : trials) {
    const double* first = first_candidate(train, trial.search);
    count += static_cast<double>(
        std::upper_bound(first, train.end, trial.search.to) - first);
  }
  return count;
}

AlignedSpikes cut_into_trials(const SpikeTrain& train,
                              const std::vector<SessionTrial>& trials,
                              double rate, double error,
                              const Rounding& round) {
  AlignedSpikes spikes;
  spikes.trial.reserve(train.end - train.begin);
  spikes.time.reserve(train.end - train.begin);
  std::vector<Unsure> unsure;
  int number = 0;
  for (const SessionTrial& trial : trials) {
    ++number;
    for (const double* spike = first_candidate(train, trial.search);
         spike != train.end && *spike <= trial.search.to; ++spike) {
      const double lag = (*spike - trial.onset) / rate;
      const double time = round(lag + 2 * error);
      if (time != round(lag - 2 * error))
        unsure.emplace_back(lag, spikes.time.size());
      spikes.trial.push_back(number);
      spikes.time.push_back(time);
    }
  }
  round_together(unsure, error, round, spikes.time);

  std::size_t kept = 0;
  for (std::size_t k = 0; k < spikes.time.size(); ++k) {
    const Stretch& span = trials[spikes.trial[k] - 1].span;
    if (spikes.time[k] < span.from || spikes.time[k] >= span.to) continue;
    spikes.trial[kept] = spikes.trial[k];
    spikes.time[kept++] = spikes.time[k];
  }
  spikes.trial.resize(kept);
  spikes.time.resize(kept);
  return spikes;
}

AlignedSpikes sort_by_trial(AlignedSpikes spikes) {
  if (in_order(spikes)) return spikes;
  // A rough order in time leaves the exact sort few branches to mispredict.
  const auto [early, late] =
      std::minmax_element(spikes.time.begin(), spikes.time.end());
  const double start = *early, scale = 1023 / (*late - start + 1);
  const AlignedSpikes rough = sort_into_buckets(spikes, 1024, [&](auto k) {
    return static_cast<std::size_t>((spikes.time[k] - start) * scale);
  });
  const int trials = *std::max_element(rough.trial.begin(), rough.trial.end());
  AlignedSpikes sorted = sort_into_buckets(
      rough, trials, [&](auto k) { return rough.trial[k] - 1; });
  const std::size_t n = sorted.time.size();
  for (std::size_t first = 0, end = 0; first < n; first = end) {
    while (end < n && sorted.trial[end] == sorted.trial[first]) ++end;
    std::sort(sorted.time.begin() + first, sorted.time.begin() + end);
  }
  return sorted;
}

}  // namespace infobound
