#include "measures/transfer_units.h"

#include <algorithm>
#include <cmath>

#include "information/sample.h"
#include "measures/transfer_background.h"
#include "support/decompositions.h"

namespace infobound {
namespace {

constexpr int kRangesOfPast = 4, kRangesOfRate = 3;
// Cells are split into ranges while that leaves about this many bins in each.
// The mean of a smaller one takes up much of a strong or curved coupling.
constexpr int kBinsInCell = 12;
// With fewer trials than this, each is cut into stretches.
constexpr Index kFewestClusters = 64;

// Puts each column at right angles to those before it. Returns the matrix that
// does the same to others, by multiplying them on the right.
Matrix make_orthogonal(Matrix& columns) {
  Matrix change = Matrix::Identity(columns.cols(), columns.cols());
  for (Index j = 1; j < columns.cols(); ++j) {
    Vector own = columns.col(j);
    for (Index lower = 0; lower < j; ++lower) {
      const double squares = columns.col(lower).squaredNorm();
      if (squares == 0) continue;
      const double slope = columns.col(lower).dot(own) / squares;
      own -= slope * columns.col(lower);
      change.col(j) -= slope * change.col(lower);
    }
    if (vanished(own, columns.col(j))) {
      own.setZero();
      change.col(j).setZero();
    }
    columns.col(j) = own;
  }
  return change;
}

Matrix autocorrelations(const Matrix& scores, const Vector& present,
                        Index trials) {
  const Index n = scores.rows();
  Matrix result = Matrix::Zero(kBackgroundReach + 1, scores.cols());
  for (Index lag = 0; lag <= kBackgroundReach && lag * trials < n; ++lag) {
    const Index both = n - lag * trials;
    for (Index j = 0; j < scores.cols(); ++j) {
      const auto early = scores.col(j).head(both),
                 late = scores.col(j).tail(both);
      const double size = std::sqrt(early.cwiseAbs2().dot(present.tail(both)) *
                                    late.cwiseAbs2().dot(present.head(both)));
      if (size > 0) result(lag, j) = early.dot(late) / size;
    }
  }
  return result;
}

// The target's past in spans, which are single bins at first and then grow.
std::vector<Vector> spans_of_past(const BinGrid& grid, const Vector& own) {
  std::vector<Vector> spans;
  for (int lag = 1; lag <= grid.settings.history;) {
    const int last = std::min(lag + lag / 8, grid.settings.history);
    Vector& sum = spans.emplace_back(grid.lagged(own, lag));
    while (++lag <= last) {
      grid.context.checkpoint();
      sum += grid.lagged(own, lag);
    }
  }
  return spans;
}

// By target's bin, its stimulus's mean response just before and after it.
Vector rates_beside(const BinGrid& grid, const Vector& usual) {
  const Index n = grid.target_times() * grid.trials();
  Vector sums = grid.lagged(usual, 1);
  sums.head(n - grid.trials()) += usual.tail(n - grid.trials());
  sums.tail(grid.trials()) *= 2;
  return sums;
}

// Ranges of equal width, which keep a rare spike of a given unit apart.
std::vector<int> forecast_ranges(Vector forecast, const Vector& present) {
  const double bins = std::max(present.sum(), 1.0);
  forecast = where(present, forecast.array() - forecast.sum() / bins, 0);
  const double width = 2 * std::sqrt(forecast.squaredNorm() / bins);
  std::vector<int> range(forecast.size());
  for (Index k = 0; width > 0 && k < forecast.size(); ++k) {
    range[k] = static_cast<int>(std::clamp(forecast[k] / width + 2, 0.0, 3.0));
  }
  return range;
}

}  // namespace

Vector BinGrid::read(const TransferUnit& unit, double offset) const {
  Vector values = Vector::Constant(times() * trials(), NAN);
  for (Index t = 0; t < times(); ++t) {
    context.checkpoint();
    const Window bin = settings.bins[t];
    const std::vector<double> own =
        unit.responses->in({bin.start - offset, bin.end - offset});
    for (std::size_t k = 0; k < own.size(); ++k) {
      values[t * trials() + unit.places[k]] = own[k];
    }
  }
  return values;
}

std::vector<int> BinGrid::alike(const std::vector<int>& label,
                                Index count) const {
  const Tallied labels = tally(label);
  std::vector<int> numbers;
  numbers.reserve(count * trials());
  for (int t = 0; t < count; ++t) {
    const int base = settings.given_time ? t * labels.size() : 0;
    for (const int own : labels.group) numbers.push_back(base + own);
  }
  return numbers;
}

Source::Source(const BinGrid& grid, const TransferUnit& unit, double offset)
    : values(grid.read(unit, offset)), present(presence(values)) {
  const Matching alike(grid.alike(grid.stimulus, grid.times()), present);
  values = where(present, values, 0);
  if (!grid.settings.counts) values = alike.centred(values);
  levels = Levels(where(present, values, NAN));
  Matrix raw = scores = levels.scores_by_bin();
  for (Index j = 0; j < raw.cols(); ++j) {
    grid.context.checkpoint();
    // A gap gets the mean, which adds nothing wherever a shuffle puts it.
    raw.col(j).array() -= levels.scores(levels.commonest, j);
    raw.col(j) +=
        (1 - present.array()).matrix().cwiseProduct(alike.means(raw.col(j)));
    scores.col(j) = alike.centred(scores.col(j));
  }
  const Matrix change = make_orthogonal(scores);
  autocorrelation = autocorrelations(scores, present, grid.trials());
  for (int k = 0; k < raw.rows(); ++k) {
    if (!raw.row(k).isZero(0)) events.push_back(k);
  }
  event_scores.resize(raw.cols(), events.size());
  for (std::size_t k = 0; k < events.size(); ++k) {
    event_scores.col(k) = raw.row(events[k]).lazyProduct(change).transpose();
  }
  if (present.minCoeff() > 0) present.resize(0);
  if (grid.settings.counts) values.resize(0);
}

Target::Target(const BinGrid& grid, const TransferJob& job,
               const TransferTask& task, const Vector& allowed)
    : grid_(grid), algebra_(grid.context) {
  const Vector own = grid.read(job.units[task.target], 0);
  std::vector<Vector> pasts = spans_of_past(grid, own);
  for (const int unit : task.given) {
    const Vector other = grid.read(job.units[unit], 0);
    for (int lag = 1; lag <= grid.settings.first; ++lag) {
      pasts.emplace_back(grid.lagged(other, lag));
    }
  }
  present = presence(grid.lagged(own, 0));
  if (allowed.size() > 0) present.array() *= allowed.array();
  for (const Vector& past : pasts) present.array() *= presence(past).array();
  const Vector response = where(present, grid.lagged(own, 0), 0);

  const Vector recorded = presence(own);
  const Vector usual =
      Matching(grid.alike(grid.stimulus, grid.times()), recorded)
          .means(where(recorded, own, 0));
  const Vector read = grid.settings.counts ? own : Vector(own - usual);
  Tallied cells = tally(grid.alike(task.plan.group, grid.target_times()));
  const int splits =
      static_cast<int>(present.sum() / cells.size() / kBinsInCell);
  // A spike changes what a unit can do next, so counts always have two ranges.
  std::vector<int> last(present.size());
  if (grid.settings.counts || splits > 1) {
    last =
        ranges_of(where(present, grid.lagged(read, 1), NAN),
                  std::clamp(splits, 2, kRangesOfPast), Spacing::kFinerInTails);
  }
  // The ranges of the last bin are coarse, so the value and its scores are
  // given too. Then a source that copies the target has nothing left.
  const Matrix curved = Levels(read).scores_by_bin();
  Matrix linear(present.size(), pasts.size() + curved.cols());
  Index column = 0;
  for (Vector& past : pasts) {
    linear.col(column++) = where(present, past, 0);
    past.resize(0);
  }
  for (Index j = 0; j < curved.cols(); ++j) {
    linear.col(column++) = grid.lagged(curved.col(j), 1);
  }
  cells = tally(cells, last);
  matching = Matching(cells.group, present);
  std::vector<int> forecast(present.size());
  if (pasts.size() > 1) {
    const Vector foretold =
        forecast_of(response, linear.middleCols(1, pasts.size() - 1));
    // The variance of a count follows its mean, which regression cannot undo.
    if (grid.settings.counts || splits >= 2 * kRangesOfPast) {
      forecast = forecast_ranges(foretold, present);
      matching = Matching(tally(cells, forecast).group, present);
    }
    // The conditions may act through a threshold, or saturate.
    const Matrix bent = Levels(where(present, foretold, NAN)).scores_by_bin();
    linear.conservativeResize(Eigen::NoChange, column + bent.cols());
    linear.rightCols(bent.cols()) = bent;
  }
  set_basis(linear);
  set_scores(response);

  std::vector<int> stimulus(present.size());
  for (Index k = 0; k < present.size(); ++k) {
    stimulus[k] = grid.stimulus[k % grid.trials()];
  }
  std::vector<int> rate(present.size());
  if (grid.settings.given_time) {
    rate = ranges_of(rates_beside(grid, usual), kRangesOfRate, Spacing::kEven);
  }
  set_strata(
      {stimulus, last, tally(tally(stimulus), last).group, rate, forecast});
  set_clusters();
  const Matching alike(grid.alike(grid.stimulus, grid.target_times()), present);
  kept_by_chance_ =
      (free_bins.sum() - basis.cols()) /
      matching.used().dot((1 - 1 / alike.sizes().array().max(1)).matrix());
  own_unexplained = unexplained(alike.centred(response), residual(response));
}

double Target::unexplained(Span values, Span rest) const {
  const double left = rest.squaredNorm(),
               whole =
                   kept_by_chance_ * values.cwiseAbs2().dot(matching.used());
  return left > 0 && left < whole ? left / whole : 1;
}

// Matching on every further condition would leave each bin alone in its cell.
// So bins are matched on what those conditions together foretell of the target.
Vector Target::forecast_of(Span response, const Matrix& linear) const {
  Matrix centred(linear.rows(), linear.cols());
  for (Index j = 0; j < linear.cols(); ++j) {
    grid_.context.checkpoint();
    centred.col(j) = matching.centred(linear.col(j));
  }
  Matrix gram = algebra_.gram(centred);
  for (Index j = 0; j < gram.rows(); ++j) {
    gram(j, j) = gram(j, j) > 0 ? gram(j, j) * (1 + 1e-6) : 1;
  }
  const Matrix slopes =
      Cholesky(algebra_, gram)
          .solve(algebra_.cross(centred, matching.centred(response)));
  return algebra_.times(linear, slopes);
}

void Target::set_basis(const Matrix& linear) {
  basis.resize(linear.rows(), 0);
  Matrix centred(linear.rows(), linear.cols());
  Index kept = 0;
  for (Index j = 0; j < linear.cols(); ++j) {
    grid_.context.checkpoint();
    centred.col(kept) = matching.centred(linear.col(j));
    kept += !centred.col(kept).isZero(0);
  }
  extend_basis(algebra_, basis, View(centred).middle_cols(0, kept), 1e-7);
}

Vector Target::residual(Span values) const {
  Vector rest = matching.centred(values);
  for (Index j = 0; j < basis.cols(); ++j) {
    rest -= basis.col(j).dot(rest) * basis.col(j);
  }
  // The basis leaves out whatever is within a ten-millionth of it.
  if (vanished(1e-3 * rest, values)) rest.setZero();
  return rest;
}

Levels Target::residual_levels(Span values) const {
  // Centring narrows the values more in a small cell.
  const Vector widened =
      residual(values).array() * (1 + per_other.array()).sqrt();
  return Levels(where(matching.used(), widened, NAN));
}

void Target::set_scores(Span response) {
  per_other = matching.used().array() / (matching.sizes().array() - 1).max(1);
  levels = grid_.settings.counts ? Levels(where(present, response, NAN))
                                 : residual_levels(response);
  scores = levels.scores_by_bin();
  for (Index j = 0; j < scores.cols(); ++j) {
    grid_.context.checkpoint();
    scores.col(j) = residual(scores.col(j));
  }
  make_orthogonal(scores);
  variances = scores.cwiseAbs2();
  for (Index j = 0; j < scores.cols(); ++j) {
    variances.col(j) =
        (matching.totals(variances.col(j)) - variances.col(j)).array().max(0) *
        per_other.array() * (1 + per_other.array());
  }
  skews = skews_of(scores);
  variances_by_time.resize(scores.cols(), grid_.target_times());
  for (Index t = 0; t < grid_.target_times(); ++t) {
    variances_by_time.col(t) =
        variances.middleRows(t * grid_.trials(), grid_.trials())
            .colwise()
            .sum();
  }
}

void Target::set_strata(const std::vector<std::vector<int>>& factors) {
  Tallied strata = tally(factors[0]);
  for (const std::vector<int>& factor : factors) strata = tally(strata, factor);
  stratum = strata.group;
  free_bins = Vector::Zero(strata.size());
  squares = Matrix::Zero(strata.size(), scores.cols());
  for (Index k = 0; k < present.size(); ++k) {
    free_bins[stratum[k]] += matching.used()[k] / (1 + per_other[k]);
    squares.row(stratum[k]) += scores.row(k).cwiseAbs2();
  }
  bins_used = matching.used().sum();
  for (const std::vector<int>& factor : factors) {
    std::vector<int> own;
    for (const std::size_t bin : strata.first_row) own.push_back(factor[bin]);
    const Tallied parts = tally(own);
    if (parts.size() > 1) partitions.push_back({parts.size(), parts.group});
  }
}

void Target::set_clusters() {
  const Index trials = grid_.trials(), times = grid_.target_times(),
              stretches = std::min((kFewestClusters - 1) / trials + 1, times);
  for (Index t = 0; t < times; ++t) {
    const Index base = t * stretches / times * trials;
    for (Index k = 0; k < trials; ++k) {
      cluster.push_back(static_cast<int>(base + k));
    }
  }
  const std::vector<int> stimulus = tally(grid_.stimulus).group;
  for (Index k = 0; k < stretches * trials; ++k) {
    stimulus_of_cluster.push_back(stimulus[k % trials]);
  }
  variances_by_cluster = Matrix::Zero(stretches * trials, scores.cols());
  for (Index k = 0; k < variances.rows(); ++k) {
    variances_by_cluster.row(cluster[k]) += variances.row(k);
  }
}

}  // namespace infobound
