#include "measures/pair_fits.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "information/posterior_table.h"
#include "smooth/ranks.h"

namespace infobound {
namespace {

constexpr int kDraws = 20;
// The blur is from a pair in every four draws, each to this share of the sd.
constexpr std::size_t kDrawsPerBlur = 4;
constexpr double kGapOfBlur = 0.2;

Vector shuffled(const Vector& values, const int* donors) {
  Vector result(values.size());
  for (Index k = 0; k < result.size(); ++k) result[k] = values[donors[k]];
  return result;
}

// By trial: what dependence makes of the score's ratio.
Eigen::ArrayXd ratios_given_dependence(const Vector& scores, double log_odds) {
  return (scores.array().exp() - logistic(-log_odds)).max(0.0) /
         std::max(logistic(log_odds), 1e-10);
}

Vector normal_scores(const Sample& sample) {
  const Tallied values = tally(with_natural_zeros(sample).responses[0].values);
  const Scores by_value = Ranks(values.totals(sample.count)).normal();
  Vector scores(sample.rows());
  for (Index k = 0; k < scores.size(); ++k)
    scores[k] = by_value[values.group[k]];
  return scores;
}

}  // namespace

PairTrials::PairTrials(Sample trials, const std::vector<int>& shuffle_group)
    : design(std::move(trials)),
      labels(tally(design.stimulus)),
      groups(tally(shuffle_group)),
      label_trials(labels.totals(design.count)),
      group_trials(groups.totals(design.count)) {}

Vector PairTrials::label_means(const Vector& scores) const {
  Vector means = Vector::Zero(labels.size());
  for (Index row = 0; row < size(); ++row) {
    means[labels.group[row]] += scores[row] / label_trials[labels.group[row]];
  }
  return means;
}

double PairTrials::variance_of_mean(const Vector& scores) const {
  const Vector means = label_means(scores);
  double squares = 0;
  for (Index row = 0; row < size(); ++row) {
    squares += std::pow(scores[row] - means[labels.group[row]], 2);
  }
  const double n = static_cast<double>(size());
  return squares / std::max(n - labels.size(), 1.0) / n;
}

UnitFit PairFitter::alone(Measure response, const Drift& drift) const {
  Sample sample = trials_.design;
  sample.responses = {response};
  const TableFit fit = fit_table(sample, {drift}, estimator_, context_);
  UnitFit out;
  static_cast<Estimate&>(out) = fit.estimate;
  out.high =
      mixture_interval(out.parts, out.summary.log_odds, settings_.level)[1];
  out.response = std::move(response);
  out.drift = drift;
  out.normal = normal_scores(sample);

  const double dependent = logistic(out.summary.log_odds);
  std::vector<Vector> ratios;
  std::vector<int> cell_of_value;
  for (Index value = 0; value < fit.joint.cols(); ++value) {
    const auto own = fit.joint.col(value).array();
    const Vector ratio =
        1 - dependent + dependent / own.sum() * own / fit.classes.array();
    if (value == 0 || !ratio.isApprox(ratios.back())) ratios.push_back(ratio);
    cell_of_value.push_back(static_cast<int>(ratios.size()) - 1);
  }
  out.ratio.resize(ratios.size(), fit.classes.size());
  for (Index k = 0; k < out.ratio.rows(); ++k) out.ratio.row(k) = ratios[k];
  out.scores.resize(trials_.size());
  for (Index row = 0; row < trials_.size(); ++row) {
    out.cell.push_back(cell_of_value[fit.column[row]]);
    out.scores[row] = out.ratio(out.cell[row], trials_.labels.group[row]);
  }
  Algebra(context_).log(out.scores);

  const PosteriorTable posterior(fit);
  out.table = posterior.table();
  for (const Matrix& table : posterior.draws(kDraws, 0, context_)) {
    out.tables.push_back({table, table_information(table)});
  }
  out.blur = blur_of(out);
  return out;
}

double PairFitter::blur_of(const UnitFit& unit) const {
  // Neighbours in order of information differ mostly in what they tell.
  std::vector<const UnitTable*> draws;
  for (const UnitTable& draw : unit.tables) draws.push_back(&draw);
  std::stable_sort(draws.begin(), draws.end(), [](auto a, auto b) {
    return a->information > b->information;
  });
  const double gap = std::max(kGapOfBlur * unit.summary.sd, kBrojaGap);
  double whole = 0, shared = 0;
  for (std::size_t k = 1; k + 1 < draws.size(); k += kDrawsPerBlur) {
    const UnitTable &a = *draws[k], &b = *draws[k + 1];
    whole += std::sqrt(a.information * b.information);
    shared +=
        redundancy(settings_.redundancy, {&a.table, &b.table}, context_, gap);
  }
  return whole > kBrojaGap ? std::max(1 - shared / whole, 0.0) : 0;
}

ScoredFit PairFitter::fit_both(const Sample& sample, const Drift& drift) const {
  const Tallied values = tally(tally(sample.responses[0].values),
                               tally(sample.responses[1].values).group);
  const Sample asked = with_asked_rows(sample, values);
  Request request = {drift};
  request.by_stimulus = true;
  Estimate fit = estimator_.estimate(asked, request, context_);

  const View decoded(fit.by_stimulus.decoded.data(), trials_.labels.size(),
                     values.size());
  Vector scores(trials_.size());
  for (Index row = 0; row < scores.size(); ++row) {
    const int y = trials_.labels.group[row];
    scores[row] = decoded.map()(y, values.group[row]) * trials_.size() /
                  trials_.label_trials[y];
  }
  Algebra(context_).log(scores);
  return {std::move(fit), std::move(scores)};
}

ScoredFit PairFitter::together(const UnitFit& first, const UnitFit& second,
                               const int* donors) const {
  Sample both = trials_.design;
  both.responses = {first.response, second.response};
  for (Index row = 0; row < trials_.size(); ++row) {
    both.responses[1].values[row] = second.response.values[donors[row]];
  }
  // A unit alone is decoded from a measured stimulus, and not the other way, so
  // its own fit is then no part of the pair's.
  both.only_together = both.is_labelled();
  ScoredFit fit = fit_both(both, first.drift);
  if (!both.only_together) return fit;

  std::vector<double> weights;
  Estimate whole =
      average_of_sets({&first, &second, &fit}, first.drift, weights);
  const Eigen::ArrayXd ratios =
      weights[0] *
          ratios_given_dependence(first.scores, first.summary.log_odds) +
      weights[1] * ratios_given_dependence(shuffled(second.scores, donors),
                                           second.summary.log_odds) +
      weights[2] * ratios_given_dependence(fit.scores, fit.summary.log_odds);
  const double log_odds = whole.summary.log_odds;
  return {std::move(whole),
          (logistic(-log_odds) + logistic(log_odds) * ratios).log()};
}

}  // namespace infobound
