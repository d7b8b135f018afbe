#include "measures/pair_fits.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "information/posterior_table.h"
#include "information/redundancy.h"

namespace infobound {
namespace {

constexpr int kDraws = 20;

Vector shuffled(const Vector& values, const int* donors) {
  Vector result(values.size());
  for (Index k = 0; k < result.size(); ++k) result[k] = values[donors[k]];
  return result;
}

// The estimator gives equal chances to codes in the first response, in the
// second and in both, and as much to none as to all three. So its posterior is
// a mixture of the three fits, each with its own chance of no code.
ScoredFit mixture_of(const std::array<ScoredFit, 3>& fits) {
  std::vector<double> weights, log_bfs;
  for (const ScoredFit& fit : fits) {
    log_bfs.push_back(fit.summary.log_bf);
    weights.push_back(log_add(0, fit.summary.log_bf));
  }
  normalise_logs(weights);
  std::vector<Part> parts;
  Eigen::ArrayXd ratios = Eigen::ArrayXd::Zero(fits[0].scores.size());
  for (std::size_t k = 0; k < fits.size(); ++k) {
    const Summary& own = fits[k].summary;
    parts.push_back({weights[k], own.estimate, own.sd * own.sd});
    ratios += weights[k] * fits[k].scores.array().exp();
  }
  const Moments whole = mixture_moments(parts);
  const double log_bf = normalise_logs(log_bfs) - std::log(3.0);
  const Summary& any = fits[0].summary;
  return {{whole.mean, std::sqrt(whole.variance), log_bf, log_bf, any.ceiling,
           any.n_effective},
          ratios.log()};
}

}  // namespace

PairTrials::PairTrials(Sample trials, const std::vector<int>& shuffle_group)
    : design(std::move(trials)),
      labels(tally(design.stimulus)),
      groups(tally(shuffle_group)),
      label_trials(labels.totals(design.count)),
      group_trials(groups.totals(design.count)) {}

double PairTrials::variance_of_mean(const Vector& scores) const {
  Vector means = Vector::Zero(labels.size());
  for (Index row = 0; row < size(); ++row) {
    means[labels.group[row]] += scores[row] / label_trials[labels.group[row]];
  }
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
  out.summary = fit.estimate.summary;
  out.response = std::move(response);
  out.drift = drift;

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
  for (std::size_t set = 0; set < out.draws.size(); ++set) {
    for (const Matrix& table : posterior.draws(kDraws, set, context_)) {
      out.draws[set].push_back({table, table_information(table)});
    }
  }
  return out;
}

ScoredFit PairFitter::fit_both(const Sample& sample, const Drift& drift) const {
  // Each distinct response comes again, as a row that is only asked about.
  const Tallied values = tally(tally(sample.responses[0].values),
                               tally(sample.responses[1].values).group);
  std::vector<std::size_t> rows(sample.rows());
  std::iota(rows.begin(), rows.end(), 0);
  rows.insert(rows.end(), values.first_row.begin(), values.first_row.end());
  Sample asked = sample.select(rows);
  std::fill(asked.count.begin() + sample.rows(), asked.count.end(), 0);
  Request request = {drift};
  request.by_stimulus = true;
  const Estimate fit = estimator_.estimate(asked, request, context_);

  const View decoded(fit.by_stimulus.decoded.data(), trials_.labels.size(),
                     values.size());
  Vector scores(trials_.size());
  for (Index row = 0; row < scores.size(); ++row) {
    const int y = trials_.labels.group[row];
    scores[row] = decoded.map()(y, values.group[row]) * trials_.size() /
                  trials_.label_trials[y];
  }
  Algebra(context_).log(scores);
  return {fit.summary, std::move(scores)};
}

ScoredFit PairFitter::together(const UnitFit& first, const UnitFit& second,
                               const int* donors) const {
  Sample both = trials_.design;
  both.responses = {first.response, second.response};
  for (Index row = 0; row < trials_.size(); ++row) {
    both.responses[1].values[row] = second.response.values[donors[row]];
  }
  // Otherwise the codes in one response are not those of its own fit.
  both.only_together = both.is_labelled() && first.drift.effect == 1;
  const ScoredFit fit = fit_both(both, first.drift);
  if (!both.only_together) return fit;
  return mixture_of(
      {first, ScoredFit{second.summary, shuffled(second.scores, donors)}, fit});
}

}  // namespace infobound
