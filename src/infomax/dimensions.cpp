#include "infomax/dimensions.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "infomax/axes.h"
#include "support/krylov.h"

namespace infobound::infomax {
namespace {

// One interval for each standard deviation.
constexpr int kFirstIntervals = 8;
constexpr double kGridStep = 1.5, kRidgeStep = 4;
constexpr int kFewestIntervals = 3, kMostIntervals = 64, kMostSteps = 10;
constexpr double kLargestTable = 2e6;
// Each start has this many iterations to show its promise.
constexpr int kTrialIterations = 4;
constexpr Index kBlockRows = 512;
// Enough to find any direction that stands out from the noise.
constexpr Index kKrylovSteps = 24;
// A search among noise gains a few nats for each weight. In place of a filter
// that gains no more, some directions of each contrast are tried.
constexpr double kChanceRise = 4;
constexpr Index kFurtherStarts = 4;

// How the means and the second moments of the stimuli differ among groups. For
// spikes and silence, their leading eigenvectors are the spike-triggered mean
// and the axes of the spike-triggered covariance. If each stimulus is weighted
// `by_length`, they show the third and fourth moments instead.
struct Contrasts {
  Matrix means, squares;
};

Contrasts find_contrasts(const Algebra& algebra, View white,
                         const std::vector<int>& groups, const Spans& spans,
                         bool by_length) {
  const Index d = white.cols;
  // Long stimuli are shortened, or a few would decide the moments.
  const Vector lengths = row_squares(white) / d;
  const Vector shrink = lengths.array().max(1).rsqrt();
  Vector weights;
  if (by_length) weights = lengths.array().min(2) - column_medians(lengths)[0];
  std::vector<std::vector<Index>> members(
      1 + *std::max_element(groups.begin(), groups.end()));
  const double n = static_cast<double>(rows_in(spans));
  for (const Span& span : spans) {
    for (Index i = span.first; i < span.first + span.size; ++i) {
      members[groups[i]].push_back(i);
    }
  }
  Contrasts found{Matrix::Zero(d, d), Matrix::Zero(d, d)};
  Matrix all_sum = Matrix::Zero(1, d), all_squares = Matrix::Zero(d, d);
  for (const std::vector<Index>& rows : members) {
    if (rows.empty()) continue;
    Matrix sum = Matrix::Zero(1, d), squares = Matrix::Zero(d, d);
    for (std::size_t top = 0; top < rows.size(); top += kBlockRows) {
      algebra.context().checkpoint();
      const std::size_t end =
          std::min<std::size_t>(top + kBlockRows, rows.size());
      const std::vector<Index> some(rows.begin() + top, rows.begin() + end);
      const Matrix block =
          rows_of(shrink, some).col(0).asDiagonal() * rows_of(white, some);
      if (by_length) {
        const Matrix weighted =
            rows_of(weights, some).col(0).asDiagonal() * block;
        sum += weighted.colwise().sum();
        squares += algebra.cross(weighted, block);
      } else {
        sum += block.colwise().sum();
        squares += algebra.gram(block);
      }
    }
    found.means += algebra.gram(sum) / rows.size();
    found.squares += algebra.gram(squares) / rows.size();
    all_sum += sum;
    all_squares += squares;
  }
  found.means -= algebra.gram(all_sum) / n;
  found.squares -= algebra.gram(all_squares) / n;
  return found;
}

// The k leading directions, with each axis weighted by `trust`.
Matrix leading_directions(const Algebra& algebra, const Matrix& contrast,
                          const Vector& trust, Index k) {
  const Matrix weighted = trust.asDiagonal() * contrast * trust.asDiagonal();
  const auto apply = [&](View v) { return algebra.cross(weighted, v); };
  Random random(0, 0);
  const Index d = trust.size();
  return krylov_spectrum(algebra, apply, normals(d, k, random),
                         std::min(d, kKrylovSteps * k))
      .vectors.leftCols(k);
}

// Every split of the k filters between means and second moments. Whitening
// magnifies the noise along weak axes, so each is also tried with those damped.
std::vector<Matrix> starting_filters(const Algebra& algebra,
                                     const Stimuli& stimuli,
                                     const DimensionsPlan& plan,
                                     const Contrasts& contrasts) {
  const Vector& variances = stimuli.variances;
  const Index k = plan.k, d = variances.size();
  const Index n_means = std::min<Index>(
      k, *std::max_element(plan.groups.begin(), plan.groups.end()));
  std::vector<Matrix> starts;
  for (const double damping : {0.0, variances.mean()}) {
    const Vector trust = variances.array() / (variances.array() + damping);
    const Matrix means = leading_directions(algebra, contrasts.means, trust, k);
    const Matrix squares =
        leading_directions(algebra, contrasts.squares, trust, k);
    for (Index j = 0; j <= n_means; ++j) {
      Matrix start;
      extend_basis(algebra, start, View(means).middle_cols(0, j));
      // The second moments may show the same direction again.
      extend_basis(algebra, start, squares, 0.5);
      start.conservativeResize(d, std::min(k, start.cols()));
      if (start.cols() == k) starts.push_back(std::move(start));
    }
  }
  return starts;
}

// Where the best of the starts has got to after some iterations.
Matrix likeliest(ProjectionBound& bound, const std::vector<Matrix>& starts,
                 int iterations) {
  Ascent best;
  for (const Matrix& start : starts) {
    Ascent ascent = bound.search(start, iterations);
    if (best.trace.empty() || ascent.trace.back() > best.trace.back()) {
      best = std::move(ascent);
    }
  }
  return best.position;
}

// Turns filters into the order of their effect on the response, and returns
// their bound.
double order_by_effect(const Algebra& algebra, ProjectionBound& bound,
                       Matrix& filters) {
  Matrix gradient;
  const double value = bound.evaluate(filters, gradient);
  filters =
      algebra.times(filters, decompose_symmetric(bound.sensitivity()).vectors);
  return value;
}

// The most promising start for a search on these rows. A filter that moves
// neither mean nor variance shows only in higher moments, or among directions
// that noise has put behind the first.
Matrix find_start(const Algebra& algebra, const Stimuli& stimuli,
                  const DimensionsPlan& plan, const Spans& rows,
                  Smoothness smoothness) {
  ProjectionBound bound(algebra, stimuli, rows, plan.k, smoothness);
  const int iterations = std::min(kTrialIterations, plan.max_iterations);
  const View white = stimuli.white;
  const Contrasts plain =
      find_contrasts(algebra, white, plan.groups, rows, false);
  std::vector<Matrix> starts{likeliest(
      bound, starting_filters(algebra, stimuli, plan, plain), iterations)};
  Matrix ordered = starts[0];
  double rise = order_by_effect(algebra, bound, ordered);
  const Matrix others = ordered.leftCols(plan.k - 1);
  if (plan.k > 1) {
    Matrix gradient;
    rise -= ProjectionBound(algebra, stimuli, rows, plan.k - 1, smoothness)
                .evaluate(others, gradient);
  }
  const double by_chance =
      kChanceRise * white.cols +
      table_size(stimuli, plan.k, smoothness.intervals) / 2;
  if (white.cols == plan.k || rise * rows_in(rows) > by_chance)
    return starts[0];

  const Contrasts higher =
      find_contrasts(algebra, white, plan.groups, rows, true);
  for (const Matrix* contrast :
       {&plain.squares, &higher.means, &higher.squares}) {
    const Index wanted = contrast == &higher.means ? 1 : kFurtherStarts;
    const Matrix directions =
        leading_directions(algebra, *contrast, Vector::Ones(white.cols),
                           std::min(plan.k - 1 + wanted, white.cols));
    for (Index j = 0; j < directions.cols(); ++j) {
      Matrix start = others;
      extend_basis(algebra, start, View(directions).middle_cols(j, 1), 0.5);
      if (start.cols() == plan.k) starts.push_back(std::move(start));
    }
  }
  return likeliest(bound, starts, iterations);
}

Smoothness regrid(Smoothness smoothness, int way) {
  smoothness.intervals =
      std::lround(smoothness.intervals * std::pow(kGridStep, way));
  return smoothness;
}

// One smoothness, tried on every fold.
struct Trial {
  Smoothness smoothness;
  std::vector<Matrix> filters;
  std::vector<double> scores;

  double total() const {
    return std::accumulate(scores.begin(), scores.end(), 0.0);
  }
};

class CrossValidation {
 public:
  CrossValidation(const Algebra& algebra, const Stimuli& stimuli,
                  const DimensionsPlan& plan)
      : algebra_(algebra), stimuli_(stimuli), plan_(plan) {
    // This is a normal prior under which a filter has norm 1. The walk starts
    // well below it: a weak ridge only adds noise, which the walk removes, but
    // a strong one can lose a filter for good.
    const double natural = 0.5 * stimuli.white.cols / stimuli.white.rows;
    add_trial({kFirstIntervals, natural / (kRidgeStep * kRidgeStep)});
    refine_judge();
    walk([](Smoothness s, int way) {
      s.ridge *= std::pow(kRidgeStep, way);
      return s;
    });
    walk(regrid);
  }

  const std::vector<Trial>& trials() const { return trials_; }

  // The best trial, judged without the fold `ignored`, if there is one.
  std::size_t best(int ignored = -1) const {
    const auto score = [&](const Trial& trial) {
      return trial.total() - (ignored < 0 ? 0 : trial.scores[ignored]);
    };
    const auto lower = [&](const Trial& a, const Trial& b) {
      return score(a) < score(b);
    };
    return std::max_element(trials_.begin(), trials_.end(), lower) -
           trials_.begin();
  }

  Vector expect(const Matrix& filters, const Span& held) const {
    return without(held, judge_).expect(filters, {{0, stimuli_.white.rows}});
  }

 private:
  ProjectionBound without(const Span& held, Smoothness smoothness) const {
    return {algebra_, stimuli_, training_rows(held), plan_.k, smoothness};
  }

  Spans training_rows(const Span& held) const {
    const Index n = stimuli_.white.rows;
    const Index after = std::min(held.first + held.size + plan_.gap, n);
    return {{0, std::max<Index>(held.first - plan_.gap, 0)},
            {after, n - after}};
  }

  // Steps one way while that helps by a nat in all, or else the other way.
  template <typename Step>
  void walk(Step step) {
    const std::size_t origin = best();
    for (const int way : {1, -1}) {
      for (int steps = 0; steps < kMostSteps; ++steps) {
        const Trial& from = trials_[best()];
        const double to_beat = from.total() + 1;
        const Smoothness next = step(from.smoothness, way);
        if (!allowed(next)) break;
        add_trial(next);
        if (!(trials_.back().total() > to_beat)) break;
      }
      if (best() != origin) return;
    }
  }

  bool allowed(Smoothness s) const {
    return s.intervals >= kFewestIntervals && s.intervals <= kMostIntervals &&
           table_size(stimuli_, plan_.k, s.intervals) <= kLargestTable;
  }

  // No fold's filters ever start from another's, which have seen its rows.
  void add_trial(Smoothness smoothness) {
    const std::size_t folds = plan_.folds.size();
    const Trial* last = trials_.empty() ? nullptr : &trials_[best()];
    Trial trial{smoothness, std::vector<Matrix>(folds), {}};
    algebra_.context().parallel_for(folds, [&](std::size_t f, int) {
      const Spans rows = training_rows(plan_.folds[f]);
      ProjectionBound bound(algebra_, stimuli_, rows, plan_.k, smoothness);
      const Matrix start =
          last ? last->filters[f]
               : find_start(algebra_, stimuli_, plan_, rows, smoothness);
      trial.filters[f] = bound.search(start, plan_.max_iterations).position;
    });
    trials_.push_back(judged(std::move(trial), judge_));
  }

  Trial judged(Trial trial, Smoothness judge) const {
    trial.scores.resize(plan_.folds.size());
    algebra_.context().parallel_for(plan_.folds.size(), [&](std::size_t f,
                                                            int) {
      const Span held = plan_.folds[f];
      trial.scores[f] = without(held, judge).score(trial.filters[f], {held});
    });
    return trial;
  }

  // A fine grid blurs least and so scores best, but its slopes are noisy, and a
  // coarser one may find better filters. So one grid judges all the trials.
  void refine_judge() {
    for (Smoothness finer; allowed(finer = regrid(judge_, 1)); judge_ = finer) {
      Trial again = judged(trials_[0], finer);
      if (!(again.total() > trials_[0].total())) return;
      trials_[0] = std::move(again);
    }
  }

  const Algebra& algebra_;
  const Stimuli& stimuli_;
  const DimensionsPlan& plan_;
  Smoothness judge_{kFirstIntervals, 0};
  std::vector<Trial> trials_;
};

}  // namespace

Dimensions find_dimensions(const Algebra& algebra, const Stimuli& stimuli,
                           const DimensionsPlan& plan) {
  const CrossValidation validation(algebra, stimuli, plan);
  const std::vector<Trial>& trials = validation.trials();
  const Index n = stimuli.white.rows;
  Dimensions found;
  found.chosen = validation.best();
  for (const Trial& trial : trials) {
    found.tried.push_back(trial.smoothness);
    found.held_out.push_back(trial.total() / n);
  }
  found.expected.resize(n, plan.folds.size());
  for (int f = 0; f < static_cast<int>(plan.folds.size()); ++f) {
    found.of_folds.push_back(trials[validation.best(f)].filters[f]);
    found.expected.col(f) = validation.expect(found.of_folds[f], plan.folds[f]);
  }

  const Trial& chosen = trials[found.chosen];
  ProjectionBound bound(algebra, stimuli, {{0, n}}, plan.k, chosen.smoothness);
  found.whole =
      bound.search(likeliest(bound, chosen.filters, 0), plan.max_iterations);
  order_by_effect(algebra, bound, found.whole.position);
  return found;
}

}  // namespace infobound::infomax
