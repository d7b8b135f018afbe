#include "measures/transfer_shuffles.h"

#include <algorithm>
#include <numeric>

#include "information/sample.h"
#include "support/random.h"

namespace infobound {
namespace {

constexpr Index kMostKept = 1 << 23;

}  // namespace

TargetShuffles::TargetShuffles(const BinGrid& grid, const Target& target,
                               const ShufflePlan& plan)
    : grid_(grid), target_(target), plan_(plan) {
  const int permutations = grid.settings.permutations;
  if (permutations == 0) return;
  std::vector<std::size_t> order(target.present.size());
  std::iota(order.begin(), order.end(), 0);
  if (!grid.settings.given_time) order = make_circles();
  const Index scores = target.scores.cols();
  for (std::size_t k = 0; scores > 0 && k < order.size(); ++k) {
    const auto own = target.scores.row(order[k]).cast<float>();
    bins_.push_back({own[0], target.stratum[order[k]]});
    if (scores > 1) curved_.push_back({own[1], own[scores - 1]});
  }
  for (int batch = 0; batch * kShufflesAtOnce < permutations; ++batch) {
    if (batch * kShufflesAtOnce * grid.trials() > kMostKept) break;
    drawn_.push_back(draw(batch));
  }
}

std::vector<std::size_t> TargetShuffles::make_circles() {
  std::vector<std::size_t> circles;
  place_.assign(target_.present.size(), -1);
  for (const std::vector<std::size_t>& trials : tally(plan_.group).members()) {
    const std::size_t first = circles.size();
    for (const std::size_t trial : trials) {
      for (std::size_t k = trial; k < place_.size(); k += grid_.trials()) {
        if (target_.present[k] == 0) continue;
        place_[k] = static_cast<int>(circles.size());
        circles.push_back(k);
      }
    }
    const std::size_t size = circles.size() - first;
    circle_sizes_.push_back(static_cast<int>(size));
    circles.resize(first + 2 * size);
    std::copy_n(circles.begin() + first, size, circles.begin() + first + size);
  }
  return circles;
}

std::vector<int> TargetShuffles::draw(int batch) const {
  const int first = 1 + batch * kShufflesAtOnce;
  if (!grid_.settings.given_time) {
    std::vector<int> turns(circle_sizes_.size() * kShufflesAtOnce);
    for (int k = 0; k < kShufflesAtOnce; ++k) {
      Random random(plan_.seed, first + k);
      for (std::size_t group = 0; group < circle_sizes_.size(); ++group) {
        turns[group * kShufflesAtOnce + k] =
            static_cast<int>(random.uniform() * circle_sizes_[group]);
      }
    }
    return turns;
  }
  const Shuffles shuffles(plan_, first, kShufflesAtOnce, grid_.context);
  std::vector<int> moves(grid_.trials() * kShufflesAtOnce);
  for (Index trial = 0; trial < grid_.trials(); ++trial) {
    for (int k = 0; k < kShufflesAtOnce; ++k) {
      moves[trial * kShufflesAtOnce + k] = shuffles.donors(k)[trial];
    }
  }
  return moves;
}

// The target's scores sum to 0 in every cell, so the bins at the source's
// commonest level can be left out.
template <int kSource, int kTarget>
void TargetShuffles::add_events(const Source& source, int lag,
                                const std::vector<int>& moves, int count,
                                Matrix& by_stratum, Matrix& pooled) const {
  const int trials = static_cast<int>(grid_.trials()),
            from = (grid_.settings.first - lag) * trials;
  const auto event_at = [&](Index bin) {
    return std::lower_bound(source.events.begin(), source.events.end(), bin) -
           source.events.begin();
  };
  const Index last = event_at(from + target_.present.size());
  double* const linear = by_stratum.data();
  double* const curved = pooled.data();
  for (Index event = event_at(from); event < last; ++event) {
    if (event % 4096 == 0) grid_.context.checkpoint();
    const int bin = source.events[event] - from, trial = bin % trials;
    int start = bin - trial, mover = trial;
    if (!place_.empty()) {
      start = place_[bin];
      mover = plan_.group[trial];
      if (start < 0) continue;
    }
    const Bin* const bins = &bins_[start];
    const int* const move = &moves[Index{mover} * kShufflesAtOnce];
    // The moves of all trials are too many for the cache.
    if (place_.empty() && event + 2 < last) {
      const Index next = source.events[event + 2] % trials;
      for (int k = 0; k < count; k += 16) {
        __builtin_prefetch(&moves[next * kShufflesAtOnce + k]);
      }
    }
    double x[kSource];
    for (int a = 0; a < kSource; ++a) x[a] = source.event_scores(a, event);
#pragma GCC unroll 4
    for (int k = 0; k < count; ++k) {
      const Bin own = bins[move[k]];
      linear[Index{own.stratum} * count + k] += x[0] * own.score;
#pragma GCC unroll 8
      for (int term = 1; term < kSource * kTarget; ++term) {
        const int b = term % kTarget;
        curved[term * kShufflesAtOnce + k] +=
            x[term / kTarget] *
            (b == 0 ? own.score : curved_[start + move[k]][b - 1]);
      }
    }
  }
}

Matrix TargetShuffles::sums(const Source& source, int lag, const Terms& terms,
                            int batch, int count) const {
  using Self = TargetShuffles;
  static constexpr decltype(&Self::add_events<1, 1>)
      kAdders[kMostScores][kMostScores] = {
          {&Self::add_events<1, 1>, &Self::add_events<1, 2>,
           &Self::add_events<1, 3>},
          {&Self::add_events<2, 1>, &Self::add_events<2, 2>,
           &Self::add_events<2, 3>},
          {&Self::add_events<3, 1>, &Self::add_events<3, 2>,
           &Self::add_events<3, 3>}};
  const bool kept = batch < static_cast<int>(drawn_.size());
  const std::vector<int> fresh = kept ? std::vector<int>() : draw(batch);
  Matrix by_stratum = Matrix::Zero(count, target_.free_bins.size()),
         pooled = Matrix::Zero(kShufflesAtOnce, terms.pooled()),
         result(count, terms.size());
  (this->*kAdders[source.scores.cols() - 1][target_.scores.cols() - 1])(
      source, lag, kept ? drawn_[batch] : fresh, count, by_stratum, pooled);
  result.leftCols(terms.pooled()) = pooled.topRows(count);
  result.col(0) = by_stratum.rowwise().sum();
  terms.add_parts(by_stratum, result);
  return result;
}

}  // namespace infobound
