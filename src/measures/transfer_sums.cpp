#include "measures/transfer_sums.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace infobound {
namespace {

// A background that is less likely than this is too small to be worth finding.
constexpr double kUnlikely = 0.02;

// So many bins stay in the processor's cache while all the lags pass over them.
constexpr Index kBinsAtOnce = 1024;

// Fixed lengths let the compiler unroll this.
void add_multiple(double weight, const double* values, Index n, double* sums) {
  using Some = Eigen::Array<double, 16, 1>;
  Index k = 0;
  for (; k + 16 <= n; k += 16) {
    Some::Map(sums + k) += weight * Some::Map(values + k);
  }
  for (; k < n; ++k) sums[k] += weight * values[k];
}

}  // namespace

Correlogram::Overlap Correlogram::overlap(int lag) const {
  const Index first = grid.settings.first, from = std::max<Index>(first, lag),
              to = grid.times() + std::min(lag, 0);
  if (to <= from) return {0, 0, 0};
  return {(from - first) * grid.trials(), (from - lag) * grid.trials(),
          (to - from) * grid.trials()};
}

const Correlogram::AtLag& Correlogram::at(int lag) {
  const auto [entry, is_new] = known_.try_emplace(lag);
  AtLag& own = entry->second;
  if (!is_new) return own;
  grid.context.checkpoint();
  const auto [to, from, size] = overlap(lag);
  own.sums = Matrix::Zero(source.scores.cols(), target.scores.cols());
  for (Index done = 0; done < size; done += kBinsAtOnce) {
    const Index count = std::min(kBinsAtOnce, size - done);
    own.sums += source.scores.middleRows(from + done, count)
                    .transpose()
                    .lazyProduct(target.scores.middleRows(to + done, count));
  }
  if (source.present.size() == 0) {
    own.weights = target.variances_by_time
                      .middleCols(to / grid.trials(), size / grid.trials())
                      .rowwise()
                      .sum();
  } else {
    own.weights = target.variances.middleRows(to, size).transpose().lazyProduct(
        source.present.segment(from, size));
  }
  return own;
}

ObservedTerms::ObservedTerms(Correlogram& correlogram, int lag)
    : terms(correlogram.source.scores.cols(), correlogram.target),
      sums(Matrix::Zero(1, terms.size())),
      correlogram_(correlogram),
      source_(correlogram.source),
      target_(correlogram.target),
      lag_(lag) {
  const Vector zeros = Vector::Zero(terms.size());
  noise = plain = {zeros, zeros, zeros};
  margins.most = margins.most_by_variance = zeros;
  if (terms.pooled() == 0) return;
  read_source();
  skews_ = skews_of(scores_);
  add_margins();
  for (Index a = 0; a < scores_.cols(); ++a) {
    for (Index b = 0; b < target_.scores.cols(); ++b) add_term(a, b);
  }
}

void ObservedTerms::read_source() {
  const BinGrid& grid = correlogram_.grid;
  scores_.resize(target_.present.size(), source_.scores.cols());
  rescale_ = unexplained_ = Vector::Ones(scores_.cols());
  for (Index a = 0; a < scores_.cols(); ++a) {
    grid.context.checkpoint();
    const Span own = grid.lagged(source_.scores.col(a), lag_);
    scores_.col(a) = target_.residual(own);
    unexplained_[a] = target_.unexplained(own, scores_.col(a));
  }
  margins.source_levels = &source_.levels;
  level_ = &source_.levels.of_bin[correlogram_.overlap(lag_).source];
  if (grid.settings.counts) return;

  signal_levels_ = target_.residual_levels(grid.lagged(source_.values, lag_));
  margins.source_levels = &signal_levels_;
  level_ = signal_levels_.of_bin.data();
  const Matrix own = signal_levels_.scores_by_bin();
  for (Index a = 0; a < scores_.cols(); ++a) {
    grid.context.checkpoint();
    const double before = scores_.col(a).norm();
    scores_.col(a).setZero();
    if (a < own.cols()) scores_.col(a) = target_.residual(own.col(a));
    rescale_[a] = before > 0 ? scores_.col(a).norm() / before : 0;
  }
}

void ObservedTerms::add_margins() {
  const Index strata = target_.free_bins.size();
  margins.source = Matrix::Zero(margins.source_levels->size(), strata);
  margins.target = Matrix::Zero(target_.levels.size(), strata);
  squares_ = Matrix::Zero(strata, scores_.cols());
  const Vector& used = target_.matching.used();
  const Vector squares = scores_.col(0).cwiseAbs2(),
               in_cell = target_.matching.totals(squares);
  for (Index k = 0; k < squares.size(); ++k) {
    const int stratum = target_.stratum[k];
    margins.source(level_[k], stratum) += used[k];
    margins.target(target_.levels.of_bin[k], stratum) +=
        std::max(in_cell[k] - squares[k], 0.0) * target_.per_other[k];
    for (Index a = 0; a < scores_.cols(); ++a) {
      squares_(stratum, a) += scores_(k, a) * scores_(k, a);
    }
  }
}

// A row with the sum first, and the sums of any parts in their own columns.
Matrix ObservedTerms::from_strata(const Matrix& by_stratum, bool parts) const {
  Matrix row = Matrix::Constant(1, parts ? terms.size() : 1, by_stratum.sum());
  if (parts) terms.add_parts(by_stratum, row);
  return row;
}

// The same, from a value for each bin.
template <typename Products>
Matrix ObservedTerms::by_term(const Products& products, bool parts) const {
  if (!parts) return Matrix::Constant(1, 1, products.sum());
  Matrix by_stratum = Matrix::Zero(1, target_.free_bins.size());
  for (Index k = 0; k < products.size(); ++k) {
    by_stratum(0, target_.stratum[k]) += products[k];
  }
  return from_strata(by_stratum, parts);
}

Background ObservedTerms::background_of(Index a, Index b,
                                        std::array<Side, 2>& sides) const {
  // The conditions explain little of the source at most other lags.
  const double error = std::sqrt(plain.variance[a * target_.scores.cols() + b] /
                                 unexplained_[a]),
               weight = correlogram_.at(lag_).weights[b];
  sides = sides_of(lag_, correlogram_.grid.target_times());
  for (int s = 0; s < 2; ++s) {
    for (const int lag : std::exchange(sides[s].lags, {})) {
      const Correlogram::AtLag& own = correlogram_.at(lag);
      const double share = own.weights[b] / weight;
      if (!(share > 1e-6)) continue;
      sides[s].lags.push_back(lag);
      sides[s].shares.push_back(share);
      sides[s].covariances.push_back(rescale_[a] * own.sums(a, b) / share /
                                     error);
    }
  }
  return find_background(sides, source_.autocorrelation.col(a),
                         target_.algebra());
}

// Each bin's part in one side's reading. A bin that lacks a lag, as near the
// ends of a trial, gets its share of the mean product there.
Vector ObservedTerms::background_by_bin(Index a, Index b, const Side& side,
                                        const Vector& weights) const {
  const Index n = scores_.rows();
  Vector means(weights.size()), result(n);
  for (Index k = 0; k < weights.size(); ++k) {
    const Correlogram::AtLag& own = correlogram_.at(side.lags[k]);
    means[k] = weights[k] * own.sums(a, b) / own.weights[b];
  }
  Eigen::Array<double, kBinsAtOnce, 1> smoothed, lacking;
  for (Index first = 0; first < n; first += kBinsAtOnce) {
    correlogram_.grid.context.checkpoint();
    const Index count = std::min(kBinsAtOnce, n - first);
    smoothed.setZero();
    lacking.setZero();
    for (Index k = 0; k < weights.size(); ++k) {
      const auto [to, from, size] = correlogram_.overlap(side.lags[k]);
      const Index start = std::clamp<Index>(to - first, 0, count),
                  end = std::clamp<Index>(to + size - first, start, count),
                  theirs = first + start - to + from, both = end - start;
      lacking.head(start) += means[k];
      lacking.segment(end, count - end) += means[k];
      if (both == 0) continue;
      add_multiple(weights[k], &source_.scores(theirs, a), both,
                   &smoothed[start]);
      if (source_.present.size() == 0) continue;
      lacking.segment(start, both) +=
          means[k] * (1 - source_.present.segment(theirs, both).array());
    }
    result.segment(first, count) =
        rescale_[a] *
        (smoothed.head(count) *
             target_.scores.col(b).segment(first, count).array() +
         lacking.head(count) *
             target_.variances.col(b).segment(first, count).array());
  }
  return result;
}

// Takes it from the `products` by bin and the `row` of sums. The variances in
// the result are over that of the sum.
Background ObservedTerms::remove_background(Index a, Index b,
                                            const Matrix& variance,
                                            Vector& products,
                                            Matrix& row) const {
  if (!correlogram_.grid.settings.slow_rates) return {};
  std::array<Side, 2> sides;
  Background background = background_of(a, b, sides);
  if (background.probability < kUnlikely) {
    Background none;
    none.roughness = background.roughness;
    return none;
  }
  const double left = unexplained_[a];
  background.noise /= left;
  background.doubt /= left;
  background.variance = 1 + std::max(background.variance - 1, 0.0) / left;

  const bool parts = row.cols() > 1;
  const Vector own = background_by_bin(a, b, sides[0], background.weights[0]);
  const Matrix past = by_term(own, parts),
               future = by_term(
                   background_by_bin(a, b, sides[1], background.weights[1]),
                   parts);
  products -= own;
  // Giving the target's past may already have taken the background out of this
  // lag, as far as that past is correlated with either unit. To take it out
  // again would make transfer out of nothing.
  const double sure = std::max(
      1 - std::sqrt(1 - left) - std::sqrt(1 - target_.own_unexplained), 0.0);
  for (Index k = 0; k < row.cols(); ++k) {
    const double leeway = std::sqrt(background.noise * variance(k)) +
                          background.swing * variance(k) /
                              std::sqrt(variance(0) * left),
                 most = borne_out(past(k), future(k), leeway),
                 least = sure * most;
    row(k) -= std::clamp(row(k), std::min(least, most), std::max(least, most));
  }
  return background;
}

// Of the sum, judged by how clusters differ within each stimulus.
double ObservedTerms::cluster_variance(const Vector& products, Index b) const {
  const std::vector<int>& stimulus = target_.stimulus_of_cluster;
  Matrix clusters = Matrix::Zero(2, stimulus.size()),
         stimuli = Matrix::Zero(3, stimulus.size());
  for (Index k = 0; k < products.size(); ++k) {
    clusters(0, target_.cluster[k]) += products[k];
  }
  clusters.row(1) = target_.variances_by_cluster.col(b).transpose();
  for (Index k = 0; k < clusters.cols(); ++k) {
    stimuli.col(stimulus[k]).head(2) += clusters.col(k);
    stimuli(2, stimulus[k]) += clusters(1, k) > 0;
  }
  double variance = 0;
  for (Index k = 0; k < clusters.cols(); ++k) {
    const auto all = stimuli.col(stimulus[k]);
    if (all[2] < 2) continue;
    variance += std::pow(clusters(0, k) - clusters(1, k) * all[0] / all[1], 2) *
                all[2] / (all[2] - 1);
  }
  return variance;
}

void ObservedTerms::add_term(Index a, Index b) {
  correlogram_.grid.context.checkpoint();
  const Index term = a * target_.scores.cols() + b;
  const bool parts = term == 0;
  const auto put = [&](auto& to, const Matrix& row) {
    to(term) = row(0, 0);
    for (Index k = terms.pooled(); k < row.cols(); ++k) to(k) = row(0, k);
  };
  Matrix variance = by_term(
      scores_.col(a).cwiseAbs2().cwiseProduct(target_.variances.col(b)), parts);
  const double pooled = variance(0, 0);
  if (!(pooled > 1e-12)) return;
  // What is left of a part that cannot vary is rounding error.
  variance = (variance.array() > 1e-12 * pooled).select(variance, 0);
  put(plain.variance, variance);
  const double up = skews_.col(a).dot(target_.skews.col(b)),
               down = skews_.col(a).reverse().dot(target_.skews.col(b));

  Vector products = scores_.col(a).cwiseProduct(target_.scores.col(b));
  Matrix row = by_term(products, parts);
  const Background background =
      remove_background(a, b, variance, products, row);
  put(sums, row);

  // A coupling's own coincidences are no part of the variance without it.
  const double seen = cluster_variance(products, b) - (up - down) * row(0, 0);
  const double bins = target_.free_bins.sum(),
               fitted = bins / std::max(bins - target_.basis.cols(), 1.0),
               inflation =
                   fitted * (background.doubt + background.roughness +
                             std::max(seen / pooled, background.variance));
  const Matrix ones = Matrix::Ones(1, row.cols()),
               sizes = from_strata(target_.free_bins.transpose(), parts);
  put(margins.most,
      from_strata(squares_.col(a).transpose(), parts)
          .cwiseProduct(from_strata(target_.squares.col(b).transpose(), parts))
          .cwiseSqrt());
  put(margins.most_by_variance, sizes.cwiseProduct(variance).cwiseSqrt());
  put(plain.step_up, up * ones);
  put(plain.step_down, down * ones);
  put(noise.step_up, inflation * up * ones);
  put(noise.step_down, inflation * down * ones);
  put(noise.variance, inflation * variance);
  if (parts) margins.effective_bins = bins / inflation;
}

}  // namespace infobound
