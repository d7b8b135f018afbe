#include "recording/loop.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <vector>

#include "support/special.h"

namespace infobound {
namespace {

struct Run {
  std::size_t begin, end;
  std::size_t size() const { return end - begin; }
};

std::vector<Run> known_runs(const double* series, std::size_t n) {
  std::vector<Run> runs;
  for (std::size_t k = 0; k < n; ++k) {
    const std::size_t begin = k;
    while (k < n && !std::isnan(series[k])) ++k;
    if (k > begin) runs.push_back({begin, k});
  }
  return runs;
}

void remove_trend(const double* series, const std::vector<Run>& runs,
                  double* rest) {
  const auto each = [&](auto visit) {
    for (const Run run : runs) {
      for (std::size_t k = run.begin; k < run.end; ++k) visit(k);
    }
  };
  double n = 0, middle = 0, mean = 0, products = 0, squares = 0;
  each([&](std::size_t k) {
    n += 1;
    middle += k;
    mean += series[k];
  });
  middle /= n;
  mean /= n;
  each([&](std::size_t k) {
    products += (k - middle) * (series[k] - mean);
    squares += (k - middle) * (k - middle);
  });
  const double slope = squares > 0 ? products / squares : 0;
  each([&](std::size_t k) {
    rest[k] = series[k] - mean - slope * (k - middle);
  });
}

// Joins the samples on the two sides of each gap that is under half a cycle,
// and returns the runs that this leaves.
std::vector<Run> bridge_short_gaps(const std::vector<Run>& runs,
                                   double frequency, double* loop,
                                   double* missed) {
  const double turn = 2 * kPi * frequency;
  std::vector<Run> joined{runs.front()};
  for (auto next = runs.begin() + 1; next != runs.end(); ++next) {
    const std::size_t before = joined.back().end - 1, after = next->begin;
    const double steps = after - before;
    if (steps * frequency >= 0.5) {
      joined.push_back(*next);
      continue;
    }
    for (std::size_t k = before + 1; k < after; ++k) {
      const double share = (k - before) / steps;
      loop[k] = (1 - share) * loop[before] + share * loop[after];
      missed[k] = std::abs(1.0 - std::polar(1 - share, -turn * (k - before)) -
                           std::polar(share, turn * (after - k)));
    }
    joined.back().end = next->end;
  }
  return joined;
}

// Joins each run to the next, and the last to the first. The level at the end
// of a run is the mean of one cycle, so that no wave in the band shifts it.
void join_levels(const std::vector<Run>& runs, std::size_t cycle,
                 std::size_t size, double* loop) {
  const auto mean = [](const double* first, std::size_t n) {
    return std::accumulate(first, first + n, 0.0) / n;
  };
  for (std::size_t r = 0; r < runs.size(); ++r) {
    const Run run = runs[r], next = runs[(r + 1) % runs.size()];
    const std::size_t last = std::min(cycle, run.size());
    const double from = mean(loop + run.end - last, last);
    const double to = mean(loop + next.begin, std::min(cycle, next.size()));
    const std::size_t gap = (next.begin + size - run.end) % size;
    for (std::size_t k = 0; k < gap; ++k) {
      loop[(run.end + k) % size] = from + (k + 1) * (to - from) / (gap + 1);
    }
  }
}

}  // namespace

void close_loop(const double* series, std::size_t n, Band band,
                std::size_t size, double* loop, double* missed) {
  std::fill_n(loop, size, 0.0);
  std::fill_n(missed, size, 1.0);
  const std::vector<Run> runs = known_runs(series, n);
  if (runs.empty()) return;
  for (const Run run : runs) std::fill_n(missed + run.begin, run.size(), 0.0);
  remove_trend(series, runs, loop);
  const double cycle = std::nearbyint(1 / std::sqrt(band.low * band.high));
  join_levels(bridge_short_gaps(runs, band.high, loop, missed),
              static_cast<std::size_t>(cycle), size, loop);
}

}  // namespace infobound
