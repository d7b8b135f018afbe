#include "analysis/shuffles.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/random.h"

namespace infobound {
namespace {

// The positions of `keys`, sorted by key and then by position.
std::vector<int> order_by(const std::vector<int>& keys) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return keys[a] < keys[b]; });
  return order;
}

// Calls visit(from, to) for each stretch of `order` that has one key.
template <typename Visit>
void each_group(const std::vector<int>& order, const std::vector<int>& keys,
                const Visit& visit) {
  for (std::size_t from = 0, to = 0; from < order.size(); from = to) {
    while (to < order.size() && keys[order[to]] == keys[order[from]]) ++to;
    visit(from, to);
  }
}

std::vector<int> groups_in_use(const ShufflePlan& plan) {
  std::vector<int> groups;
  for (const int trial : plan.trials) groups.push_back(plan.group.at(trial));
  return groups;
}

// For each of `items`, its position in `among`, or -1.
std::vector<int> positions(const std::vector<int>& among, std::size_t items) {
  std::vector<int> position(items, -1);
  for (std::size_t k = 0; k < among.size(); ++k) {
    position.at(among[k]) = static_cast<int>(k);
  }
  return position;
}

// Skipping along the cycle leaves a uniform shuffle of the items kept.
void close_over_gaps(const int* donors, const std::vector<int>& kept,
                     const std::vector<int>& position, int* closed) {
  for (std::size_t k = 0; k < kept.size(); ++k) {
    int from = donors[kept[k]];
    while (position[from] < 0) from = donors[from];
    closed[k] = position[from];
  }
}

// By trial, the place of its run in a random order of the runs.
std::vector<int> reorder_runs(const std::vector<int>& label, Random& random) {
  std::vector<int> run(label.size());
  for (std::size_t k = 1; k < run.size(); ++k) {
    run[k] = run[k - 1] + (label[k] != label[k - 1]);
  }
  std::vector<int> place(run.back() + 1);
  std::iota(place.begin(), place.end(), 0);
  random.shuffle(place.data(), place.size());
  for (int& own : run) own = place[own];
  return run;
}

// How much a drift that lasts `length` trials would set the labels apart.
double clustering(const std::vector<int>& label, const std::vector<int>& order,
                  double length) {
  const std::size_t labels = *std::max_element(label.begin(), label.end()) + 1;
  std::vector<double> near(labels), last(labels), sum(labels), size(labels);
  for (std::size_t at = 0; at < order.size(); ++at) {
    const int y = label[order[at]];
    near[y] *= std::exp((last[y] - at) / length);
    sum[y] += near[y]++;
    last[y] = at;
    ++size[y];
  }
  double total = 0;
  for (std::size_t y = 0; y < labels; ++y) {
    total += sum[y] / std::max(size[y], 1.0);
  }
  return total;
}

// Reordering is safe if, at every scale, it leaves the labels at least as open
// to drift as they were. It is not for a stimulus that wanders.
bool runs_are_spread(const std::vector<int>& label, Context& context) {
  if (label.empty()) return false;
  constexpr int kTries = 20;
  std::vector<int> as_given(label.size());
  std::iota(as_given.begin(), as_given.end(), 0);
  for (double length = 2; length < 4 * label.size(); length *= 4) {
    Random random(0, 0);
    double reordered = 0;
    for (int k = 0; k < kTries; ++k) {
      context.checkpoint();
      reordered +=
          clustering(label, order_by(reorder_runs(label, random)), length);
    }
    if (clustering(label, as_given, length) > reordered / kTries * (1 + 1e-9)) {
      return false;
    }
  }
  return true;
}

}  // namespace

Shuffles::Shuffles(const ShufflePlan& plan, int first, int count,
                   Context& context)
    : count_(count),
      shifted_(plan.shift),
      by_group_(order_by(groups_in_use(plan))),
      donors_(count * plan.trials.size()) {
  if (plan.trials.empty()) return;
  if (plan.shift) {
    shift(plan, first, context);
  } else {
    shuffle(plan, first, context);
  }
}

void Shuffles::shuffle(const ShufflePlan& plan, int first, Context& context) {
  const std::vector<int> order = order_by(plan.group);
  const std::vector<int> position = positions(plan.trials, order.size());
  std::vector<int> mixed, of_session(order.size());
  for (int k = 0; k < count_; ++k) {
    context.checkpoint();
    Random random(plan.seed, first + k);
    mixed = order;
    each_group(order, plan.group, [&](std::size_t from, std::size_t to) {
      if (first + k > 0) random.shuffle(&mixed[from], to - from);
    });
    for (std::size_t at = 0; at < order.size(); ++at) {
      of_session[order[at]] = mixed[at];
    }
    close_over_gaps(of_session.data(), plan.trials, position,
                    &donors_[k * plan.trials.size()]);
  }
}

void Shuffles::shift(const ShufflePlan& plan, int first, Context& context) {
  const std::vector<int> group = groups_in_use(plan);
  const bool reorder = runs_are_spread(plan.label, context);
  std::vector<int> mixed;
  for (int k = 0; k < count_; ++k) {
    context.checkpoint();
    Random random(plan.seed, first + k);
    // Every group turns by one share, since they may drift together.
    const double turn = first + k > 0 ? random.uniform() : 0;
    mixed = by_group_;
    if (reorder && first + k > 0) {
      const std::vector<int> place = reorder_runs(plan.label, random);
      std::stable_sort(mixed.begin(), mixed.end(), [&](int a, int b) {
        return group[a] != group[b] ? group[a] < group[b] : place[a] < place[b];
      });
    }
    each_group(by_group_, group, [&](std::size_t from, std::size_t to) {
      int* const own = &mixed[from];
      std::rotate(own, own + static_cast<int>(turn * (to - from)),
                  own + (to - from));
    });
    for (std::size_t at = 0; at < mixed.size(); ++at) {
      donors_[k * mixed.size() + by_group_[at]] = mixed[at];
    }
  }
}

ShufflesOfSome::ShufflesOfSome(const Shuffles& shuffles,
                               const std::vector<int>& kept)
    : shuffles_(shuffles),
      kept_(kept),
      position_(positions(kept, shuffles.by_group_.size())),
      donors_(kept.size()) {}

const int* ShufflesOfSome::donors(int k) {
  const int* const all = shuffles_.donors(k);
  if (kept_.size() == position_.size()) return all;
  if (!shuffles_.shifted_) {
    close_over_gaps(all, kept_, position_, donors_.data());
    return donors_.data();
  }
  // Skipping along a cycle would break the runs, so the labels close ranks.
  auto giver = shuffles_.by_group_.begin();
  for (const int trial : shuffles_.by_group_) {
    if (position_[trial] < 0) continue;
    while (position_[all[*giver]] < 0) ++giver;
    donors_[position_[trial]] = position_[all[*giver++]];
  }
  return donors_.data();
}

}  // namespace infobound
