#include "infomax/projection.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <type_traits>
#include <utility>

#include "infomax/constraints.h"

namespace infobound::infomax {
namespace {

// Projections are squeezed smoothly into this many standard deviations, so
// that the grid is coarser in the tails and nothing falls off it.
constexpr double kReach = 4;
// Each node starts with this many rows, shared as all the responses are.
constexpr double kPriorRows = 1;
// In the log likelihood of all rows, where each weight's error costs a half.
constexpr double kNegligibleRise = 0.02;
constexpr Index kBlockRows = 4096;

using Three = std::array<double, 3>;

Three spline(double t) {
  return {0.5 * (1 - t) * (1 - t), 0.5 + t * (1 - t), 0.5 * t * t};
}

Three spline_slope(double t) { return {t - 1, 1 - 2 * t, t}; }

// Adds `weight` times the product of k splines to the nodes from `at`.
template <int k>
inline void spread(double* at, const Index* steps, const Three* splines,
                   double weight) {
  if constexpr (k == 0) {
    *at += weight;
  } else {
#pragma GCC unroll 3
    for (int j = 0; j < 3; ++j) {
      spread<k - 1>(at + j * steps[k - 1], steps, splines,
                    weight * splines[k - 1][j]);
    }
  }
}

// The slope of the table's interpolant along each of k axes, then its value.
template <int k>
inline std::array<double, k + 1> gather(const double* at, const Index* steps,
                                        const Three* splines,
                                        const Three* slopes) {
  std::array<double, k + 1> sums{};
  if constexpr (k == 0) {
    sums[0] = *at;
  } else {
#pragma GCC unroll 3
    for (int j = 0; j < 3; ++j) {
      const auto part =
          gather<k - 1>(at + j * steps[k - 1], steps, splines, slopes);
#pragma GCC unroll 4
      for (int a = 0; a < k - 1; ++a) sums[a] += splines[k - 1][j] * part[a];
      sums[k - 1] += slopes[k - 1][j] * part[k - 1];
      sums[k] += splines[k - 1][j] * part[k - 1];
    }
  }
  return sums;
}

// Calls `work` with k as a constant, so that its loops unroll.
template <int most = kMaxProjections, typename Work>
void with_constant(Index k, Work work) {
  if (k == most) return work(std::integral_constant<int, most>());
  if constexpr (most > 1) with_constant<most - 1>(k, work);
}

// From one node to the next along each axis, and last the number of nodes.
std::array<Index, kMaxProjections + 1> node_steps(int intervals) {
  std::array<Index, kMaxProjections + 1> steps{1};
  for (Index a = 0; a < kMaxProjections; ++a) {
    steps[a + 1] = steps[a] * (intervals + 2);
  }
  return steps;
}

// Calls visit(first row, rows, rows so far) for blocks that suit the cache.
template <typename Visit>
void each_block(Context& context, const Spans& spans, Visit visit) {
  Index done = 0;
  for (const Span& span : spans) {
    for (Index top = 0; top < span.size; top += kBlockRows) {
      context.checkpoint();
      const Index size = std::min(kBlockRows, span.size - top);
      visit(span.first + top, size, done);
      done += size;
    }
  }
}

// The bound as a function of filters that need not be orthonormal.
class FreeFilters : public Surface {
 public:
  FreeFilters(const Algebra& algebra, ProjectionBound& bound, Vector costs)
      : bound_(bound),
        constraint_(orthonormal_outputs(algebra)),
        costs_(std::move(costs)) {}

  Matrix filters(const Matrix& free) { return constraint_->weights(free); }

  void evaluate(Point& point) override {
    const Matrix weights = filters(point.position);
    point.value = -kInfinity;
    if (!weights.allFinite()) return;
    point.value = bound_.evaluate(weights, point.gradient);
    point.gradient = constraint_->pull_back(point.gradient);
    if (curvature_ > 0) return;
    curvature_ = std::max(bound_.sensitivity().diagonal().mean(), 1e-12);
  }

  // For white stimuli, the Fisher information is alike in all directions.
  Matrix precondition(const Point&, Matrix slope) const override {
    return (curvature_ + 2 * costs_.array()).inverse().matrix().asDiagonal() *
           slope;
  }
  double first_scale(const Point&) const override { return 1; }
  double reach(const Point& point) const override {
    return point.position.norm();
  }

 private:
  ProjectionBound& bound_;
  const std::unique_ptr<Constraint> constraint_;
  const Vector costs_;
  double curvature_ = 0;
};

}  // namespace

Index rows_in(const Spans& spans) {
  Index n = 0;
  for (const Span& span : spans) n += span.size;
  return n;
}

double table_size(const Stimuli& stimuli, Index k, int intervals) {
  return static_cast<double>(node_steps(intervals)[k] * stimuli.shares.size());
}

ProjectionBound::ProjectionBound(const Algebra& algebra, const Stimuli& stimuli,
                                 Spans rows, Index k, Smoothness smoothness)
    : algebra_(algebra),
      stimuli_(stimuli),
      rows_(std::move(rows)),
      n_(rows_in(rows_)),
      k_(k),
      smoothness_(smoothness) {}

template <int k>
void ProjectionBound::add_counts(Matrix& counts) const {
  const auto steps = node_steps(smoothness_.intervals);
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    Three splines[k];
    for (int a = 0; a < k; ++a) splines[a] = spline(places_[i * k + a].offset);
    spread<k>(counts.data() + corners_[i], steps.data(), splines, 1);
  }
}

template <int k>
Matrix ProjectionBound::interpolate(const Matrix& table) const {
  const auto steps = node_steps(smoothness_.intervals);
  Matrix found(corners_.size(), k + 1);
  for (Index i = 0; i < found.rows(); ++i) {
    const Place* places = &places_[i * k];
    Three splines[k], slopes[k];
    for (int a = 0; a < k; ++a) {
      splines[a] = spline(places[a].offset);
      slopes[a] = spline_slope(places[a].offset);
    }
    const auto sums =
        gather<k>(table.data() + corners_[i], steps.data(), splines, slopes);
    for (int a = 0; a < k; ++a) found(i, a) = sums[a] * places[a].stretch;
    found(i, k) = sums[k];
  }
  return found;
}

Matrix ProjectionBound::read(const Matrix& table) const {
  Matrix found;
  with_constant(
      k_, [&](auto k) { found = interpolate<decltype(k)::value>(table); });
  return found;
}

Matrix ProjectionBound::tabulate(const Matrix& filters, const Spans& rows) {
  const auto steps = node_steps(smoothness_.intervals);
  const double half = smoothness_.intervals / 2.0;
  corners_.resize(rows_in(rows));
  places_.resize(corners_.size() * k_);
  each_block(algebra_.context(), rows, [&](Index first, Index n, Index done) {
    const Matrix z =
        algebra_.times(stimuli_.white.middle_rows(first, n), filters);
    const Matrix squeeze = (z.array().square() + kReach * kReach).rsqrt();
    for (Index i = 0; i < n; ++i) {
      Index corner = stimuli_.classes[first + i] * steps[k_];
      for (Index a = 0; a < k_; ++a) {
        const double s = squeeze(i, a), at = half * (1 + z(i, a) * s);
        const int node =
            std::min(static_cast<int>(at), smoothness_.intervals - 1);
        corner += node * steps[a];
        places_[(done + i) * k_ + a] = {at - node,
                                        half * kReach * kReach * s * s * s};
      }
      corners_[done + i] = corner;
    }
  });
  Matrix counts = Matrix::Zero(steps[k_], stimuli_.shares.size());
  with_constant(k_, [&](auto k) { add_counts<decltype(k)::value>(counts); });
  return counts;
}

double ProjectionBound::fit_decoder(Matrix counts) {
  const Vector totals = counts.rowwise().sum().array() + kPriorRows;
  log_ratios_.resizeLike(counts);
  for (Index c = 0; c < counts.cols(); ++c) {
    const double share = stimuli_.shares[c];
    counts.col(c).array() += kPriorRows * share;
    log_ratios_.col(c) = counts.col(c).cwiseQuotient(share * totals);
  }
  algebra_.log(log_ratios_);
  return inner(counts, log_ratios_);
}

// The decoder is the best for these filters, so the gradient may hold it fixed.
double ProjectionBound::evaluate(const Matrix& filters, Matrix& gradient) {
  const double sum = fit_decoder(tabulate(filters, rows_));
  readings_ = read(log_ratios_);
  gradient.setZero(filters.rows(), k_);
  each_block(algebra_.context(), rows_, [&](Index first, Index n, Index done) {
    algebra_.add_product(stimuli_.white.middle_rows(first, n), true,
                         View(readings_).block(done, 0, n, k_),
                         gradient.data());
  });
  const Matrix pull =
      smoothness_.ridge *
      (stimuli_.variances.cwiseInverse().asDiagonal() * filters);
  gradient = gradient / n_ - 2 * pull;
  return sum / n_ - inner(pull, filters);
}

Ascent ProjectionBound::search(const Matrix& start, int max_iterations) {
  FreeFilters surface(algebra_, *this,
                      smoothness_.ridge * stimuli_.variances.cwiseInverse());
  Lbfgs lbfgs(surface, algebra_.context());
  bool level = false;
  Ascent ascent = climb(lbfgs.visit(start), {max_iterations, 0},
                        algebra_.context(), [&](Point& point) {
                          if (level || !lbfgs.step(point)) return false;
                          level = lbfgs.promise() * n_ < kNegligibleRise;
                          return true;
                        });
  ascent.position = surface.filters(ascent.position);
  return ascent;
}

Matrix ProjectionBound::sensitivity() const {
  return algebra_.gram(View(readings_).middle_cols(0, k_)) / n_;
}

double ProjectionBound::score(const Matrix& filters, const Spans& held) {
  fit_decoder(tabulate(filters, rows_));
  return inner(tabulate(filters, held), log_ratios_);
}

Vector ProjectionBound::expect(const Matrix& filters, const Spans& held) {
  const Matrix counts = tabulate(filters, rows_);
  const Index classes = counts.cols();
  Vector values = Vector::LinSpaced(classes, 1, classes);
  values.array() -= algebra_.times(counts, values).sum() / n_;
  tabulate(filters, held);
  const auto near = [&](const Vector& by_class) -> Eigen::ArrayXd {
    return read(algebra_.times(counts, by_class).replicate(1, classes)).col(k_);
  };
  // The rare rows of the tails say most, so they are hardly shrunk.
  return near(values) / (near(Vector::Ones(classes)) + 0.01 * kPriorRows);
}

}  // namespace infobound::infomax
