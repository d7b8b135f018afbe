#include "measures/tuning_waves.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "support/special.h"

namespace infobound::tuning {
namespace {

constexpr int kCellsOfLine = 512, kCellsOfMap = 48;
// The highest frequency of each level.
constexpr double kLevelsOfLine[] = {2, 4, 7, 11, 17, 26, 40, 60, 90, 140};
constexpr double kLevelsOfMap[] = {2, 4, 7, 10, 14, 20, 28};
// Cosines are flat at their ends, which therefore lie this far outside a line.
constexpr double kMargin = 0.1;
// By how many nats the prior variance falls to a level's highest frequency.
constexpr double kFall = 5;

// Round a circle, functions 2k - 1 and 2k are the sine and cosine of order k.
int order_of(int function, bool periodic) {
  return periodic ? (function + 1) / 2 : function;
}
bool is_sine(int function, bool periodic) { return periodic && function % 2; }
int function_of(int order, bool sine, bool periodic) {
  return periodic ? std::max(2 * order - sine, 0) : order;
}

}  // namespace

Waves::Axis::Axis(int cells, bool periodic, double highest) {
  const double step = periodic ? 2 : 1 / (1 + 2 * kMargin);
  const int top = static_cast<int>(highest / step + 1e-9);
  const int used = function_of(top, false, periodic) + 1;
  values.resize(cells, function_of(2 * top, false, periodic) + 1);
  for (int f = 0; f < values.cols(); ++f) {
    const double frequency = step * order_of(f, periodic);
    if (f < used) frequencies.push_back(frequency);
    for (int cell = 0; cell < cells; ++cell) {
      const double angle =
          kPi * frequency * ((cell + 0.5) / cells + (periodic ? 0 : kMargin));
      values(cell, f) =
          is_sine(f, periodic) ? std::sin(angle) : std::cos(angle);
    }
  }
  for (int f = 0; f < used; ++f) {
    for (int g = 0; g < used; ++g) {
      const int a = order_of(f, periodic), b = order_of(g, periodic);
      const bool first = is_sine(f, periodic), second = is_sine(g, periodic);
      const bool sine = first != second;
      const int lead = first ? a - b : b - a;
      products.push_back({{function_of(a + b, sine, periodic),
                           function_of(std::abs(lead), sine, periodic)},
                          {first && second ? -0.5 : 0.5,
                           sine ? 0.5 * ((lead > 0) - (lead < 0)) : 0.5}});
    }
  }
}

Waves::Waves(const std::vector<bool>& periodic, Context& context)
    : algebra_(context) {
  const bool is_map = periodic.size() > 1;
  const std::vector<double> tops(
      is_map ? std::begin(kLevelsOfMap) : std::begin(kLevelsOfLine),
      is_map ? std::end(kLevelsOfMap) : std::end(kLevelsOfLine));
  for (const bool own : periodic) {
    axes_.emplace_back(is_map ? kCellsOfMap : kCellsOfLine, own, tops.back());
  }
  if (!is_map) axes_.emplace_back(1, false, 0);

  const auto frequency = [&](const std::array<int, 2>& wave) {
    return std::hypot(axes_[0].frequencies[wave[0]],
                      axes_[1].frequencies[wave[1]]);
  };
  for (int f = 0; f < static_cast<int>(axes_[0].frequencies.size()); ++f) {
    for (int g = 0; g < static_cast<int>(axes_[1].frequencies.size()); ++g) {
      waves_.push_back({f, g});
    }
  }
  std::stable_sort(waves_.begin(), waves_.end(),
                   [&](auto a, auto b) { return frequency(a) < frequency(b); });
  for (const double top : tops) {
    std::vector<double> spectrum;
    double total = 0;
    for (std::size_t k = 1;
         k < waves_.size() && frequency(waves_[k]) < top + 1e-9; ++k) {
      const double power =
          std::exp(-kFall * std::pow(frequency(waves_[k]) / top, 2));
      // A wave's mean square is a half for each axis along which it varies.
      spectrum.push_back(power * (waves_[k][0] ? 2 : 1) *
                         (waves_[k][1] ? 2 : 1));
      total += power;
    }
    spectra_.push_back(
        Eigen::Map<const Vector>(spectrum.data(), spectrum.size()) / total);
  }
}

Waves::Reach Waves::reach(Index n, bool of_products) const {
  Reach result = {0, 0};
  for (int axis = 0; axis < 2; ++axis) {
    int last = 0;
    for (Index k = 0; k < n; ++k) last = std::max(last, waves_[k][axis]);
    const Axis& own = axes_[axis];
    result[axis] =
        1 + (of_products
                 ? own.products[last * (own.frequencies.size() + 1)].function[0]
                 : last);
  }
  return result;
}

Matrix Waves::analyse(const double* by_cell, Reach functions) const {
  const Matrix along =
      algebra_.cross(View(axes_[0].values).middle_cols(0, functions[0]),
                     View(by_cell, side(), axes_[1].values.rows()));
  return algebra_.times(along,
                        View(axes_[1].values).middle_cols(0, functions[1]));
}

Vector Waves::synthesise(const Matrix& amounts) const {
  const Matrix across =
      algebra_
          .times(View(axes_[1].values).middle_cols(0, amounts.cols()),
                 Matrix(amounts.transpose()))
          .transpose();
  Vector result = Vector::Zero(cells());
  algebra_.add_product(View(axes_[0].values).middle_cols(0, amounts.rows()),
                       false, across, result.data());
  return result;
}

template <typename Visit>
void Waves::each_pair(Index n, const Visit& visit) const {
  for (Index j = 0; j < n; ++j) {
    const auto with_j = [&](int axis) {
      return &axes_[axis]
                  .products[waves_[j][axis] * axes_[axis].frequencies.size()];
    };
    const Product *const first = with_j(0), *const second = with_j(1);
    for (Index i = 0; i <= j; ++i) {
      visit(i, j, first[waves_[i][0]], second[waves_[i][1]]);
    }
  }
}

Vector Waves::sum(const Vector& amounts) const {
  const Reach functions = reach(amounts.size(), false);
  Matrix paired = Matrix::Zero(functions[0], functions[1]);
  for (Index k = 0; k < amounts.size(); ++k) {
    paired(waves_[k][0], waves_[k][1]) = amounts[k];
  }
  return synthesise(paired);
}

Matrix Waves::project(View by_cell, Index n) const {
  const Reach functions = reach(n, false);
  Matrix result(n, by_cell.cols);
  for (Index column = 0; column < by_cell.cols; ++column) {
    const Matrix paired =
        analyse(by_cell.data + column * by_cell.step, functions);
    for (Index k = 0; k < n; ++k) {
      result(k, column) = paired(waves_[k][0], waves_[k][1]);
    }
  }
  return result;
}

Matrix Waves::products(const Vector& weights, Index n) const {
  const Matrix paired = analyse(weights.data(), reach(n, true));
  Matrix result(n, n);
  each_pair(n, [&](Index i, Index j, const Product& x, const Product& y) {
    const auto along = [&](int k) {
      const double* const column = &paired(0, y.function[k]);
      return y.amount[k] * (x.amount[0] * column[x.function[0]] +
                            x.amount[1] * column[x.function[1]]);
    };
    result(i, j) = result(j, i) = along(0) + along(1);
  });
  return result;
}

Vector Waves::variances(const Matrix& covariance) const {
  const Reach functions = reach(covariance.rows(), true);
  Matrix paired = Matrix::Zero(functions[0], functions[1]);
  each_pair(covariance.rows(),
            [&](Index i, Index j, const Product& x, const Product& y) {
              const double both = (i == j ? 1 : 2) * covariance(i, j);
              for (int k = 0; k < 4; ++k) {
                paired(x.function[k % 2], y.function[k / 2]) +=
                    both * x.amount[k % 2] * y.amount[k / 2];
              }
            });
  return synthesise(paired).cwiseMax(0);
}

}  // namespace infobound::tuning
