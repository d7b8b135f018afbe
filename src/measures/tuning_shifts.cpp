#include "measures/tuning_shifts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "support/special.h"

namespace infobound::tuning {
namespace {

using Numbers = std::vector<double>;

// So many trains share one walk along the path.
constexpr int kTrainsAtOnce = 8;
using Trains = Eigen::Array<double, kTrainsAtOnce, 1>;
using TrainsBy = Eigen::Array<double, kTrainsAtOnce, Eigen::Dynamic>;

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

// For each train, its largest standard score. `spreads` is trains by grids.
Eigen::ArrayXd largest_scores(const Eigen::ArrayXXd& spreads) {
  Eigen::ArrayXd scores = Eigen::ArrayXd::Constant(spreads.rows(), -kInfinity);
  for (Index grid = 0; grid < spreads.cols(); ++grid) {
    const Eigen::ArrayXd own = spreads.col(grid) - spreads.col(grid).mean();
    const double variance = own.square().mean();
    // Such a grid differs between shifts by rounding alone.
    if (variance >= 1e-12) scores = scores.max(own / std::sqrt(variance));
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
      stays = halved(stays, coarse, 0.0);
    }
  }

  Index grids() const { return static_cast<Index>(weights_.size()); }

  // By grid. Each of `running` holds the sums of a train before each row.
  TrainsBy spreads(
      const std::array<const double*, kTrainsAtOnce>& running) const {
    const auto sums_before = [&](int row) {
      Trains own;
#pragma GCC unroll 8
      for (int k = 0; k < kTrainsAtOnce; ++k) own[k] = running[k][row];
      return own;
    };
    const Trains zeros = Trains::Zero();
    std::vector<Trains> sums(stays_.size(), zeros);
    Trains before = sums_before(0), scatter = zeros, with_stay = zeros;
    for (const Pass& pass : passes_) {
      const Trains after = sums_before(pass.end),
                   sum = pass.weight * (after - before);
      before = after;
      sums[pass.cell] += sum;
      scatter += sum * sum;
      with_stay += sum * pass.stay;
    }
    Trains mean = zeros;
    for (const Trains& sum : sums) mean += sum / time_;
    scatter += mean * (mean * stay_squares_ - 2 * with_stay);
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] -= mean * stays_[k];
    TrainsBy result(kTrainsAtOnce, grids());
    for (Index grid = 0; grid < grids(); ++grid) {
      Trains squares = zeros;
      for (std::size_t k = 0; k < sums.size(); ++k) {
        squares += weights_[grid][k] * sums[k].square();
      }
      // The cube root of a sum of squares is close to normal.
      result.col(grid) =
          (squares / (scatter / time_).max(1e-9)).unaryExpr([](double x) {
            return std::cbrt(x);
          });
      sums = halved(sums, coarser_[grid], zeros);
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

  template <typename Sum>
  static std::vector<Sum> halved(const std::vector<Sum>& sums,
                                 const std::vector<int>& coarser,
                                 const Sum& zero) {
    std::vector<Sum> coarse(coarser.back() + 1, zero);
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
  std::sort(shifts_.begin(), shifts_.end());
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
  // The first train is the observed one, which also fills the last batch.
  const Index trains = static_cast<Index>(shifts_.size()) + 1;
  Eigen::ArrayXXd spreads(trains + kTrainsAtOnce, passes.grids());
  for (Index first = 0; first < trains; first += kTrainsAtOnce) {
    context_.checkpoint();
    std::array<const double*, kTrainsAtOnce> starts;
    for (Index k = first; k < first + kTrainsAtOnce; ++k) {
      const double shift = k > 0 && k < trains ? shifts_[k - 1] : 0;
      starts[k - first] = &running[static_cast<std::size_t>(shift * n)];
    }
    spreads.middleRows<kTrainsAtOnce>(first) = passes.spreads(starts);
  }
  const Eigen::ArrayXd scores = largest_scores(spreads.topRows(trains));
  return static_cast<double>((scores >= scores[0] - 1e-7).count()) /
         static_cast<double>(trains);
}

}  // namespace infobound::tuning
