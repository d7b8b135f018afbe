#include "measures/transfer_coupling.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "measures/transfer_table.h"
#include "support/special.h"

namespace infobound {
namespace {

// The prior variances of a z-score rise by this factor, from the least that the
// data could show to that of a correlation of 1.
constexpr double kEffectStep = 3;
// Half the squared correlation is close enough to the information for a model
// that adds less than this to the chi-square.
constexpr double kSlight = 0.2;

// The information in a weak coupling follows from the sum's variance, and in a
// tight one from what it leaves of the squares.
Vector correlations_of(const Matrix& sums, const Margins& margins) {
  Vector result = Vector::Zero(sums.cols());
  for (Index k = 0; k < result.size(); ++k) {
    if (!(margins.most[k] > 0 && margins.most_by_variance[k] > 0)) continue;
    const double plain = std::clamp(sums(0, k) / margins.most[k], -1.0, 1.0),
                 ratio = margins.most[k] / margins.most_by_variance[k];
    result[k] =
        std::clamp(plain * std::pow(ratio, 1 - plain * plain), -1.0, 1.0);
  }
  return result;
}

}  // namespace

Terms::Terms(Index source_scores, const Target& target)
    : target_(target),
      pooled_(source_scores * target.scores.cols()),
      first_{0, pooled_} {
  for (const Partition& partition : target.partitions) {
    first_.push_back(first_.back() + partition.parts);
  }
}

void Terms::add_parts(const Matrix& by_stratum, Matrix& by_term) const {
  by_term.rightCols(size() - pooled_).setZero();
  for (Index model = 2; model < models(); ++model) {
    const std::vector<int>& part = target_.partitions[model - 2].of_stratum;
    for (Index k = 0; k < by_stratum.cols(); ++k) {
      by_term.col(first(model) + part[k]) += by_stratum.col(k);
    }
  }
}

Coupling::Coupling(const Terms& terms, const Target& target, Noise noise)
    : terms_(terms), target_(target), noise_(std::move(noise)) {
  for (Index model = 0; model < terms.models(); ++model) {
    const auto own =
        noise_.variance.segment(terms.first(model), terms.count(model));
    freedom_.push_back(static_cast<double>((own.array() > 0).count()));
  }
  // The plainest model has half the prior, and the others share the rest.
  const auto others = std::count_if(freedom_.begin(), freedom_.end(),
                                    [](double own) { return own > 1; });
  for (Index model = 0; model < terms.models(); ++model) {
    const double freedom = std::max(freedom_[model], 1.0);
    if (model > 0 && freedom == 1) continue;
    const double share = model > 0    ? 0.5 / others
                         : others > 0 ? 0.5
                                      : 1,
                 least = 2 / std::sqrt(freedom),
                 range =
                     std::max(target.free_bins.sum() / freedom / least, 1.0);
    const int sizes =
        1 + static_cast<int>(std::log(range) / std::log(kEffectStep));
    double prior = least;
    for (int k = 0; k < sizes; ++k, prior *= kEffectStep) {
      effects_.push_back(
          {model, prior / (1 + prior),
           std::log(share / sizes) - freedom * std::log1p(prior) / 2});
    }
  }
}

// Each term's is that of Bernstein's bound, which for a count of coincidences
// is close to its deviance.
Matrix Coupling::chi_squares(const Matrix& sums) const {
  Matrix result = Matrix::Zero(sums.rows(), terms_.models());
  for (Index model = 0; model < terms_.models(); ++model) {
    const Index first = terms_.first(model);
    for (Index k = first; k < first + terms_.count(model); ++k) {
      if (!(noise_.variance[k] > 0)) continue;
      const auto sum = sums.col(k).array();
      result.col(model).array() +=
          sum.square() /
          (noise_.variance[k] + (sum * (noise_.step_up[k] / 3))
                                    .max(sum * (-noise_.step_down[k] / 3)));
    }
  }
  return result;
}

Vector Coupling::statistics(const Matrix& sums) const {
  const Matrix squares = chi_squares(sums);
  Vector most = Vector::Constant(sums.rows(), -kInfinity);
  for (const Effect& effect : effects_) {
    most =
        most.array().max(effect.log_weight +
                         effect.kept / 2 * squares.col(effect.model).array());
  }
  return most;
}

double Coupling::amount(Index model, const Vector& correlations,
                        const Margins& margins) const {
  const auto implied = [&](const Vector& source, const Vector& target,
                           const Matrix& own) {
    return implied_information({margins.source_levels->means, source},
                               {target_.levels.means, target}, own,
                               target_.algebra());
  };
  if (model < 2) {
    const Index scores = model == 0 ? 1 : target_.scores.cols();
    return implied(margins.source.rowwise().sum(),
                   margins.target.rowwise().sum(),
                   Eigen::Map<const Matrix>(correlations.data(), scores,
                                            correlations.size() / scores)
                       .transpose());
  }
  const Partition& partition = target_.partitions[model - 2];
  Matrix source = Matrix::Zero(margins.source.rows(), partition.parts),
         target = Matrix::Zero(margins.target.rows(), partition.parts);
  Vector bins = Vector::Zero(partition.parts);
  for (Index k = 0; k < target_.free_bins.size(); ++k) {
    source.col(partition.of_stratum[k]) += margins.source.col(k);
    target.col(partition.of_stratum[k]) += margins.target.col(k);
    bins[partition.of_stratum[k]] += target_.free_bins[k];
  }
  double total = 0;
  for (Index k = 0; k < partition.parts; ++k) {
    target_.algebra().context().checkpoint();
    total += bins[k] *
             implied(source.col(k), target.col(k), correlations.segment(k, 1));
  }
  return total / bins.sum();
}

TransferAtLag Coupling::estimate(const Matrix& sums,
                                 const Margins& margins) const {
  const Matrix squares = chi_squares(sums);
  std::vector<double> chances;
  for (const Effect& effect : effects_) {
    chances.push_back(effect.log_weight +
                      effect.kept / 2 * squares(0, effect.model));
  }
  TransferAtLag result;
  result.log_bf = normalise_logs(chances);
  // By model, the posterior moments of the part of its chi-square that is real,
  // and how much of its mean is only the posterior's width.
  Matrix moments = Matrix::Zero(4, terms_.models());
  for (std::size_t k = 0; k < effects_.size(); ++k) {
    const auto [model, kept, log_weight] = effects_[k];
    const double seen = kept * kept * squares(0, model),
                 mean = seen + kept * freedom_[model],
                 variance = 2 * kept * (seen + mean);
    moments.col(model) +=
        logistic(result.log_bf) * chances[k] *
        Eigen::Vector4d(1, mean, mean * mean + variance, mean - seen);
  }
  const Vector correlations = correlations_of(sums, margins);
  double mean = 0, square = 0, unseen = 0;
  for (Index model = 0; model < terms_.models(); ++model) {
    const double chance = moments(0, model), real = moments(1, model);
    if (real == 0) continue;
    // Nats for each unit of chi-square, first as they are for a weak effect.
    const Index first = terms_.first(model), count = terms_.count(model);
    double rate = 0.5 / margins.effective_bins;
    if (real > kSlight && squares(0, model) > freedom_[model]) {
      const double scale = std::sqrt(real / chance / squares(0, model));
      rate =
          amount(model, scale * correlations.segment(first, count), margins) *
          chance / real;
    }
    mean += rate * real;
    unseen += rate * moments(3, model);
    square += rate * rate * moments(2, model);
  }
  // Data that are worth less widen the interval, but do not raise the estimate.
  const double worth = margins.effective_bins / target_.free_bins.sum();
  result.estimate = mean - (1 - worth) * unseen;
  result.sd = std::sqrt(std::max(square - mean * mean, 0.0));
  result.correlation = correlations[0];
  return result;
}

}  // namespace infobound
