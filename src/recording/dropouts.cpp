#include "recording/dropouts.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>

namespace infobound {
namespace {

// The fewest stretches from which a Fano factor is estimated.
constexpr std::size_t kFewestTiles = 8;
constexpr int kFewestTrialsInBlock = 4;
// A unit may be found late and lost early. A whole recording may also pause.
constexpr std::size_t kMostLossesOfUnit = 2, kMostLossesOfAll = 4;
// Times the mean of the other silences. If their lengths are exponential, about
// one set in a hundred holds such a one.
constexpr double kFarLonger = 10;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

using Slots = std::vector<Timeline::Slot>;

struct SlotRange {
  std::size_t begin, end;
};

struct Gap {
  std::size_t begin, end;  // slots
  SlotRange judged;        // those whose emptiness is the evidence
  SlotRange aside;    // those that are not "elsewhere", if it holds a trial
  int trials;         // how many it holds whole
  double rate;        // in the trials that have spikes
  double surprise;    // minus the log of its probability
  double length = 0;  // observed
  bool lost = false;
};

double sum(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// No gap is longer than this, which is far quicker to find than the gaps.
double longest_silence(const Activity& activity) {
  double longest = 0, length = 0;
  for (std::size_t s = 0; s < activity.count.size(); ++s) {
    // Counts are whole, and a branch on them would often be mispredicted.
    const int silent = static_cast<std::int64_t>(activity.count[s]) == 0;
    length = (length + activity.exposure[s]) * silent;
    longest = std::max(longest, length);
  }
  return longest;
}

// The least length of a loss, among silences that no label explains.
double shortest_loss(std::vector<double> lengths, std::size_t most) {
  if (lengths.size() <= most) return 0;
  std::sort(lengths.begin(), lengths.end());
  for (std::size_t rest = lengths.size() - most; rest < lengths.size();
       ++rest) {
    const double total =
        std::accumulate(lengths.begin(), lengths.begin() + rest, 0.0);
    if (lengths[rest] * rest > kFarLonger * total) return lengths[rest];
  }
  return kInfinity;
}

// The slots of the trials that some slots touch.
SlotRange whole_trials(const Slots& slots, SlotRange range) {
  const auto joined = [&](std::size_t s) {
    return s > 0 && s < slots.size() && slots[s - 1].trial == slots[s].trial;
  };
  while (joined(range.begin)) --range.begin;
  while (joined(range.end)) ++range.end;
  return range;
}

// Spikes and time in each cell of phase by label, over the given exposure.
class Cells {
 public:
  Cells(const Slots& slots, const Grouping& label, const Activity& activity)
      : slots_(slots), label_(label) {
    const int values = *std::max_element(label.begin(), label.end()) + 1;
    count_.resize(static_cast<std::size_t>(values) * Timeline::kPhases);
    exposure_.resize(count_.size());
    in_gap_.resize(count_.size());
    for (std::size_t s = 0; s < slots.size(); ++s) {
      count_[cell(s)] += activity.count[s];
      exposure_[cell(s)] += activity.exposure[s];
    }
  }

  double rate(std::size_t slot) const {
    const std::size_t c = cell(slot);
    return count_[c] > 0 ? count_[c] / exposure_[c] : 0;
  }

  // A gap that holds a trial is no part of the cells' own exposure.
  double poisson_surprise(const Gap& gap, const std::vector<double>& exposure) {
    for (std::size_t s = gap.judged.begin; s < gap.judged.end; ++s) {
      in_gap_[cell(s)] += exposure[s];
    }
    double surprise = 0;
    for (std::size_t s = gap.judged.begin; s < gap.judged.end; ++s) {
      const std::size_t c = cell(s);
      const double inside = std::exchange(in_gap_[c], 0.0);
      const double outside = exposure_[c] - (gap.trials > 0 ? 0 : inside);
      if (count_[c] > 0 && outside > 0) {
        surprise += count_[c] * std::log1p(inside / outside);
      }
    }
    return surprise;
  }

 private:
  std::size_t cell(std::size_t slot) const {
    return static_cast<std::size_t>(label_[slots_[slot].trial]) *
               Timeline::kPhases +
           slots_[slot].phase;
  }

  const Slots& slots_;
  const Grouping& label_;
  std::vector<double> count_, exposure_, in_gap_;
};

class SilenceTest {
 public:
  SilenceTest(const Timeline& timeline, std::vector<Grouping> labels,
              bool continuous, double false_alarm, Context& context)
      : slots_(timeline.slots()),
        n_trials_(timeline.n_trials()),
        labels_(std::move(labels)),
        continuous_(continuous),
        limit_(std::log(static_cast<double>(slots_.size()) / false_alarm)),
        context_(context) {
    labels_.insert(labels_.begin(), Grouping(n_trials_, 0));
  }

  double limit() const { return limit_; }

  // Lost trials must not vouch for each other, so all suspects are first set
  // aside. Those that prove possible return, and may then vouch for more.
  std::vector<Gap> impossible_gaps(const Activity& activity,
                                   std::size_t most_losses) const {
    std::vector<Gap> gaps = suspects(activity);
    std::vector<double> unexplained;
    int pauses = 0;
    for (std::size_t before = 0; !gaps.empty() && gaps.size() != before;) {
      before = gaps.size();
      Activity elsewhere = activity;
      for (Gap& gap : gaps) {
        gap.surprise = kInfinity;
        if (gap.trials == 0) continue;
        for (std::size_t s = gap.aside.begin; s < gap.aside.end; ++s) {
          elsewhere.count[s] = elsewhere.exposure[s] = 0;
        }
      }
      for (const Grouping& label : labels_) {
        context_.checkpoint();
        Cells cells(slots_, label, elsewhere);
        lower_surprise(gaps, [&](const Gap& gap) {
          return cells.poisson_surprise(gap, activity.exposure);
        });
        if (gaps.empty()) return gaps;
      }
      if (unexplained.empty()) {
        for (const Gap& gap : gaps) unexplained.push_back(gap.length);
      }
      pauses = std::max<int>(
          pauses, std::count_if(gaps.begin(), gaps.end(), [](const Gap& gap) {
            return gap.trials == 0;
          }));
      const std::vector<double> fano = fano_by_scale(elsewhere);
      const double per_trial = -std::log(share_silent(elsewhere, pauses));
      lower_surprise(gaps, [&](const Gap& gap) {
        return std::min(gap.surprise * discount(gap, fano),
                        gap.trials > 0 ? gap.trials * per_trial : kInfinity);
      });
    }
    const double shortest = shortest_loss(unexplained, most_losses);
    for (Gap& gap : gaps) gap.lost = gap.length >= shortest;
    return gaps;
  }

 private:
  // Keeps the gaps that are still impossible under another account of them.
  template <typename Surprise>
  void lower_surprise(std::vector<Gap>& gaps, Surprise surprise) const {
    for (Gap& gap : gaps) gap.surprise = std::min(gap.surprise, surprise(gap));
    const auto possible = [&](const Gap& gap) {
      return gap.surprise <= limit_;
    };
    gaps.erase(std::remove_if(gaps.begin(), gaps.end(), possible), gaps.end());
  }

  // The share of trials that are empty, or hold one of the unexplained pauses.
  double share_silent(const Activity& data, int pauses) const {
    const std::vector<double> count = by_trial(data.count, true);
    const std::vector<double> exposure = by_trial(data.exposure, true);
    double silent = pauses, all = 0;
    for (int trial = 0; trial < n_trials_; ++trial) {
      all += exposure[trial] > 0;
      silent += exposure[trial] > 0 && count[trial] == 0;
    }
    return silent < all ? silent / all : 1;
  }

  std::vector<double> by_trial(const std::vector<double>& values,
                               bool span_only = false) const {
    std::vector<double> totals(n_trials_);
    for (std::size_t s = 0; s < slots_.size();) {
      const int trial = slots_[s].trial;
      double total = 0;
      for (; s < slots_.size() && slots_[s].trial == trial; ++s) {
        if (slots_[s].in_span || !span_only) total += values[s];
      }
      totals[trial] = total;
    }
    return totals;
  }

  // The gaps that a steady unit, firing as in its active trials, cannot leave.
  std::vector<Gap> suspects(const Activity& activity) const {
    const std::vector<double> count = by_trial(activity.count);
    const std::vector<double> exposure = by_trial(activity.exposure);
    const double spikes = sum(count);
    if (spikes <= 0) return {};
    double active = 0;
    for (int trial = 0; trial < n_trials_; ++trial) {
      if (count[trial] > 0) active += exposure[trial];
    }
    if (spikes / active * longest_silence(activity) <= limit_) return {};
    const std::vector<double> fired = by_trial(activity.count, true);
    const auto joins = [&](int before, int after) {
      return continuous_ || before == after ||
             fired[before] + fired[after] == 0;
    };
    std::vector<Gap> gaps;
    for (std::size_t s = 0; s < slots_.size();) {
      if (activity.count[s] > 0 || activity.exposure[s] == 0) {
        ++s;
        continue;
      }
      Gap gap{s, s, {}, {}, 0, spikes / active, 0};
      int counted = -1;
      do {
        if (activity.exposure[s] > 0) {
          gap.length += activity.exposure[s];
          const int trial = slots_[s].trial;
          gap.trials += slots_[s].in_span && fired[trial] == 0 &&
                        std::exchange(counted, trial) != trial;
          gap.end = s + 1;
        }
        ++s;
      } while (s < slots_.size() && activity.count[s] == 0 &&
               joins(slots_[s - 1].trial, slots_[s].trial));
      if (gap.rate * gap.length > limit_)
        gaps.push_back(with_ranges(gap, fired));
    }
    return gaps;
  }

  // A state that lasts for a block of trials starts and ends somewhere within
  // the trials beside it, so those say nothing either way.
  Gap with_ranges(Gap gap, const std::vector<double>& fired) const {
    gap.judged = gap.aside = {gap.begin, gap.end};
    if (gap.trials < kFewestTrialsInBlock) return gap;
    while (fired[slots_[gap.judged.begin].trial] > 0) ++gap.judged.begin;
    while (fired[slots_[gap.judged.end - 1].trial] > 0) --gap.judged.end;
    gap.aside =
        whole_trials(slots_, {std::max<std::size_t>(gap.judged.begin, 1) - 1,
                              std::min(gap.judged.end + 1, slots_.size())});
    return gap;
  }

  // The label that best predicts the trials' counts, and the share of their
  // degrees of freedom that it leaves.
  std::pair<const Grouping*, double> best_label(const Activity& data) const {
    const std::vector<double> count = by_trial(data.count);
    const std::vector<double> exposure = by_trial(data.exposure);
    const auto used = [](const std::vector<double>& times) {
      return static_cast<double>(std::count_if(
          times.begin(), times.end(), [](double time) { return time > 0; }));
    };
    std::pair<const Grouping*, double> best{&labels_.front(), 1};
    double least = kInfinity;
    for (const Grouping& label : labels_) {
      std::vector<double> spikes(n_trials_), time(n_trials_);
      for (int trial = 0; trial < n_trials_; ++trial) {
        spikes[label[trial]] += count[trial];
        time[label[trial]] += exposure[trial];
      }
      double squares = 0;
      for (int trial = 0; trial < n_trials_; ++trial) {
        if (exposure[trial] == 0) continue;
        const double rate = spikes[label[trial]] / time[label[trial]];
        squares += std::pow(count[trial] - rate * exposure[trial], 2);
      }
      // Generalised cross-validation.
      const double free = 1 - used(time) / used(exposure);
      if (free > 0 && squares / (free * free) < least) {
        least = squares / (free * free);
        best = {&label, free};
      }
    }
    return best;
  }

  // Element k is the largest Fano factor of stretches of up to 2^k slots.
  std::vector<double> fano_by_scale(const Activity& data) const {
    const auto [label, free] = best_label(data);
    const Cells cells(slots_, *label, data);
    std::vector<double> residuals;
    for (std::size_t s = 0; s < slots_.size(); ++s) {
      if (data.exposure[s] == 0) continue;
      residuals.push_back(data.count[s] - cells.rate(s) * data.exposure[s]);
    }
    const double spikes = sum(data.count);
    std::vector<double> fano;
    double largest = 1;
    do {
      const double squares = std::inner_product(
          residuals.begin(), residuals.end(), residuals.begin(), 0.0);
      largest = std::max(largest, squares / spikes / free);
      fano.push_back(largest);
      const std::size_t n = residuals.size();
      for (std::size_t k = 0; k < n; k += 2) {
        residuals[k / 2] = residuals[k] + (k + 1 < n ? residuals[k + 1] : 0);
      }
      residuals.resize((n + 1) / 2);
    } while (residuals.size() >= kFewestTiles);
    return fano;
  }

  static double discount(const Gap& gap, const std::vector<double>& fano) {
    const auto scale = static_cast<std::size_t>(
        std::ceil(std::log2(static_cast<double>(gap.end - gap.begin))));
    const double excess = fano[std::min(scale, fano.size() - 1)] - 1;
    return excess > 0 ? std::log1p(excess) / excess : 1;
  }

  const Slots& slots_;
  const int n_trials_;
  std::vector<Grouping> labels_;
  const bool continuous_;
  const double limit_;
  Context& context_;
};

// From the last spike before some empty time to the first one after it.
Stretch between_spikes(const SpikeTrain& train, Stretch empty) {
  const double* before = std::lower_bound(train.begin, train.end, empty.from);
  const double* after = std::lower_bound(before, train.end, empty.to);
  return {before == train.begin ? -kInfinity : before[-1],
          after == train.end ? kInfinity : *after};
}

Stretch overlap(Stretch a, Stretch b) {
  return {std::max(a.from, b.from), std::min(a.to, b.to)};
}

// The share of the spikes that come from units which fell silent with the rest
// in this gap. The gap says nothing of the others if one busy unit, lost long
// before, is all that makes it surprising.
double share_stopping_together(const std::vector<SpikeTrain>& trains,
                               const Slots& slots, Stretch empty, Stretch pause,
                               double limit) {
  const Stretch session{slots.front().time.from, slots.back().time.to};
  const auto length = [&](Stretch time) {
    time = overlap(time, session);
    return time.to - time.from;
  };
  // A unit may be quiet for the rest of the trial on either side.
  const double slack = 2 * length(session) / (slots.back().trial + 1);
  double together = 0, all = 0;
  for (const SpikeTrain& train : trains) {
    const auto spikes = static_cast<double>(train.end - train.begin);
    const double own = length(between_spikes(train, empty));
    all += spikes;
    if (spikes * (own - length(pause) - slack) <=
        limit * (length(session) - own)) {
      together += spikes;
    }
  }
  return together / all;
}

}  // namespace

std::vector<std::vector<Dropout>> find_dropouts(
    const Timeline& timeline, const std::vector<Grouping>& labels,
    const std::vector<SpikeTrain>& trains, bool continuous, double false_alarm,
    Context& context) {
  std::vector<std::vector<Dropout>> lost(trains.size());
  const Slots& slots = timeline.slots();
  if (slots.empty()) return lost;
  const SilenceTest test(timeline, labels, continuous, false_alarm, context);
  const auto empty = [&](const Gap& gap) {
    return Stretch{slots[gap.begin].time.from, slots[gap.end - 1].time.to};
  };
  const auto bounds = [&](const Gap& gap) {
    if (continuous) return Stretch{-kInfinity, kInfinity};
    const SlotRange range = whole_trials(slots, {gap.begin, gap.end});
    return Stretch{slots[range.begin].time.from, slots[range.end - 1].time.to};
  };

  Activity pooled{std::vector<double>(slots.size()),
                  std::vector<double>(slots.size())};
  for (const SpikeTrain& train : trains) {
    context.checkpoint();
    if (trains.size() == 1 || train.begin == train.end) continue;
    const Activity activity = timeline.tally(train);
    for (std::size_t s = 0; s < slots.size(); ++s) {
      pooled.count[s] += activity.count[s];
      pooled.exposure[s] = std::max(pooled.exposure[s], activity.exposure[s]);
    }
  }
  std::vector<SlotRange> stops;
  for (const Gap& gap : test.impossible_gaps(pooled, kMostLossesOfAll)) {
    context.checkpoint();
    Stretch pause = bounds(gap);
    for (const SpikeTrain& train : trains) {
      pause = overlap(pause, between_spikes(train, empty(gap)));
    }
    const double share =
        share_stopping_together(trains, slots, empty(gap), pause, test.limit());
    if (gap.surprise * share <= test.limit()) continue;
    for (auto& own : lost) own.push_back({pause, gap.rate, gap.lost});
    if (gap.lost) stops.push_back({gap.begin, gap.end});
  }

  context.expect_work(trains.size());
  for (std::size_t unit = 0; unit < trains.size(); ++unit) {
    context.checkpoint();
    context.finish_work();
    if (trains[unit].begin == trains[unit].end) continue;
    Activity activity = timeline.tally(trains[unit]);
    // A stop of all units is not one of this one's own silences.
    for (const SlotRange stop : stops) {
      std::fill_n(&activity.exposure[stop.begin], stop.end - stop.begin, 0);
    }
    for (const Gap& gap : test.impossible_gaps(activity, kMostLossesOfUnit)) {
      lost[unit].push_back(
          {overlap(bounds(gap), between_spikes(trains[unit], empty(gap))),
           gap.rate, gap.lost});
    }
  }
  return lost;
}

}  // namespace infobound
