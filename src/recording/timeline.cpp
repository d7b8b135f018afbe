#include "recording/timeline.h"

#include <algorithm>
#include <limits>

namespace infobound {
namespace {

// The first spike at or after `time`. A slot holds few spikes, but how many
// cannot be predicted, so they are counted four at a time with no branch.
const double* first_from(const double* spike, const double* end, double time) {
  for (int passed = 4; passed == 4; spike += passed) {
    if (end - spike < 4) return std::lower_bound(spike, end, time);
    passed = (spike[0] < time) + (spike[1] < time) + (spike[2] < time) +
             (spike[3] < time);
  }
  return spike;
}

}  // namespace

Timeline::Timeline(const std::vector<Stretch>& trials,
                   const std::vector<double>& onsets,
                   const std::vector<double>& stops)
    : n_trials_(static_cast<int>(trials.size())) {
  double earliest = std::numeric_limits<double>::infinity();
  double latest = -earliest;
  for (int trial = 0; trial < n_trials_; ++trial) {
    earliest = std::min(earliest, trials[trial].from - onsets[trial]);
    latest = std::max(latest, trials[trial].to - onsets[trial]);
  }
  const double width = (latest - earliest) / kPhases;
  for (int trial = 0; trial < n_trials_; ++trial) {
    const Stretch whole = trials[trial];
    double from = whole.from;
    for (int phase = 0; phase < kPhases && from < whole.to; ++phase) {
      const double edge = onsets[trial] + earliest + (phase + 1) * width;
      const double to =
          phase + 1 == kPhases ? whole.to : std::min(edge, whole.to);
      for (const double end : {std::min(to, stops[trial]), to}) {
        if (end <= from) continue;
        slots_.push_back({{from, end}, trial, phase, end <= stops[trial]});
        from = end;
      }
    }
  }
}

Activity Timeline::tally(const SpikeTrain& train) const {
  Activity activity{std::vector<double>(slots_.size()),
                    std::vector<double>(slots_.size())};
  const double* spike = train.begin;
  auto observed = train.observed.begin();
  for (std::size_t s = 0; s < slots_.size(); ++s) {
    const Stretch time = slots_[s].time;
    while (observed != train.observed.end() && observed->to < time.to) {
      ++observed;
    }
    if (observed == train.observed.end()) break;
    if (observed->from > time.from) continue;
    while (spike != train.end && *spike < time.from) ++spike;
    const double* const first = spike;
    spike = first_from(spike, train.end, time.to);
    activity.count[s] = static_cast<double>(spike - first);
    activity.exposure[s] = time.to - time.from;
  }
  return activity;
}

}  // namespace infobound
