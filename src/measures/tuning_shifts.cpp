#include "measures/tuning_shifts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/special.h"

namespace infobound::tuning {
namespace {

using Numbers = std::vector<double>;

// Shifts hold their level for what comes round at least three times.
constexpr int kSlowCosines = 6;
// Along each side of the finest grid.
constexpr int kCellsOfLine = 64, kCellsOfMap = 16;

// A series less its first cosines, of which number 0 is the mean.
Numbers fast_part(Numbers series, int cosines) {
  const std::size_t n = series.size();
  // Each cosine follows from the two before it, as does each step of the first.
  Numbers first(n), wave(n, 1);
  const double turn_cos = std::cos(kPi / n), turn_sin = std::sin(kPi / n);
  double along = std::cos(kPi / 2 / n), across = std::sin(kPi / 2 / n);
  for (double& value : first) {
    value = along;
    along = value * turn_cos - across * turn_sin;
    across = value * turn_sin + across * turn_cos;
  }
  Numbers before = first;
  Eigen::Map<Vector> rest(series.data(), n), own(wave.data(), n);
  for (int order = 0; order <= cosines; ++order) {
    rest -= own.dot(rest) / own.squaredNorm() * own;
    for (std::size_t row = 0; row < n; ++row) {
      before[row] =
          std::exchange(wave[row], 2 * first[row] * wave[row] - before[row]);
    }
  }
  return series;
}

// For each train, its largest standard score over the grids.
Numbers largest_scores(const std::vector<Numbers>& spreads, std::size_t grids) {
  const double trains = static_cast<double>(spreads.size());
  Numbers scores(spreads.size(), -kInfinity);
  for (std::size_t grid = 0; grid < grids; ++grid) {
    double mean = 0, variance = 0;
    for (const Numbers& own : spreads) mean += own[grid] / trains;
    for (const Numbers& own : spreads) {
      variance += std::pow(own[grid] - mean, 2) / trains;
    }
    // Such a grid differs between shifts by rounding alone.
    if (variance < 1e-12) continue;
    for (std::size_t k = 0; k < spreads.size(); ++k) {
      scores[k] =
          std::max(scores[k], (spreads[k][grid] - mean) / std::sqrt(variance));
    }
  }
  return scores;
}

}  // namespace

// The path through nested grids, as passes through the cells of the finest.
class ShiftTest::Passes {
 public:
  Passes(const ShiftTest& test, const std::vector<std::size_t>& windows)
      : is_map_(test.is_map_), side_(test.side_), stays_(cells(side_)) {
    for (std::size_t row = 0; row < windows.size(); ++row) {
      const int cell = test.cell_[windows[row]];
      const double weight = test.weight_[windows[row]];
      if (row == 0 || cell != passes_.back().cell ||
          weight != passes_.back().weight) {
        passes_.push_back({cell, 0, weight, 0});
      }
      passes_.back().end = static_cast<int>(row) + 1;
      passes_.back().stay += weight;
      stays_[cell] += weight;
      time_ += weight;
    }
    for (const Pass& pass : passes_) stay_squares_ += pass.stay * pass.stay;
    Numbers stays = stays_;
    for (int side = side_; side > 1; side /= 2) {
      // Adding the mean stay keeps a spike in a rare cell from ruling the sum.
      Numbers& weights = weights_.emplace_back(stays);
      for (double& weight : weights)
        weight = 1 / (weight + time_ / cells(side));
      std::vector<int>& coarse = coarser_.emplace_back();
      for (int k = 0; k < cells(side); ++k) {
        coarse.push_back(k / side / 2 * (side / 2) + k % side / 2);
      }
      stays = halved(stays, coarse);
    }
  }

  std::size_t grids() const { return weights_.size(); }

  // By grid. `running` holds the sums of the series before each row.
  Numbers spreads(const double* running) const {
    Numbers sums(stays_.size()), result;
    double before = *running, total = 0, scatter = 0, with_stay = 0;
    for (const Pass& pass : passes_) {
      const double sum = pass.weight * (running[pass.end] - before);
      before = running[pass.end];
      sums[pass.cell] += sum;
      total += sum;
      scatter += sum * sum;
      with_stay += sum * pass.stay;
    }
    const double mean = total / time_;
    scatter += mean * (mean * stay_squares_ - 2 * with_stay);
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] -= mean * stays_[k];
    for (std::size_t grid = 0; grid < grids(); ++grid) {
      double squares = 0;
      for (std::size_t k = 0; k < sums.size(); ++k) {
        squares += weights_[grid][k] * sums[k] * sums[k];
      }
      // The cube root of a sum of squares is close to normal.
      result.push_back(std::cbrt(squares / std::max(scatter / time_, 1e-9)));
      sums = halved(sums, coarser_[grid]);
    }
    return result;
  }

 private:
  struct Pass {
    int cell, end;
    // That of each of its windows, and their sum.
    double weight, stay;
  };

  int cells(int side) const { return is_map_ ? side * side : side; }

  static Numbers halved(const Numbers& sums, const std::vector<int>& coarser) {
    Numbers coarse(coarser.back() + 1);
    for (std::size_t k = 0; k < sums.size(); ++k) coarse[coarser[k]] += sums[k];
    return coarse;
  }

  const bool is_map_;
  const int side_;
  std::vector<Pass> passes_;
  Numbers stays_;
  double time_ = 0, stay_squares_ = 0;
  // By grid and cell: its weight, and its cell in the next grid.
  std::vector<Numbers> weights_;
  std::vector<std::vector<int>> coarser_;
};

ShiftTest::ShiftTest(const Path& path, Numbers shifts, bool steady,
                     Context& context)
    : context_(context),
      shifts_(std::move(shifts)),
      cosines_(steady ? 0 : kSlowCosines),
      side_(path.is_map() ? kCellsOfMap : kCellsOfLine),
      is_map_(path.is_map()),
      cell_(path.cells_of_side(side_)) {
  for (const Path::Visit& visit : path.visits()) {
    weight_.resize(visit.end, steady ? 1 : 1 - visit.waiting);
  }
}

double ShiftTest::p_value(const Numbers& residuals) const {
  if (shifts_.empty()) return NAN;
  std::vector<std::size_t> windows;
  Numbers series;
  windows.reserve(residuals.size());
  series.reserve(residuals.size());
  for (std::size_t window = 0; window < residuals.size(); ++window) {
    if (std::isnan(residuals[window])) continue;
    windows.push_back(window);
    series.push_back(residuals[window]);
  }
  const std::size_t n = series.size();
  if (n <= static_cast<std::size_t>(cosines_) + 1) return 1;
  series = fast_part(std::move(series), cosines_);
  // Twice round, so that a shift is only a later start.
  Numbers running(2 * n + 1);
  for (std::size_t k = 0; k < 2 * n; ++k) {
    running[k + 1] = running[k] + series[k < n ? k : k - n];
  }
  const Passes passes(*this, windows);
  std::vector<Numbers> spreads = {passes.spreads(running.data())};
  for (const double shift : shifts_) {
    context_.checkpoint();
    spreads.push_back(
        passes.spreads(&running[static_cast<std::size_t>(shift * n)]));
  }
  const Numbers scores = largest_scores(spreads, passes.grids());
  const auto reaches = [&](double score) { return score >= scores[0] - 1e-7; };
  return static_cast<double>(
             std::count_if(scores.begin(), scores.end(), reaches)) /
         static_cast<double>(scores.size());
}

}  // namespace infobound::tuning
