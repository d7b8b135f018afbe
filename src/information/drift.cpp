#include "information/drift.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "information/cells.h"
#include "support/distributions.h"
#include "support/special.h"

namespace infobound {
namespace {

// A smaller effect would move no figure by enough to pay for a second fit.
constexpr double kLeastEffect = 1.1;
// The Bayes factor up to which labels look shuffled.
constexpr double kLooksShuffled = 3;
// Enough responses to tell how much of their noise they share.
constexpr std::size_t kMostCorrelated = 128;

// Each row's stimulus within its stratum. A measured one is cut into cells.
Tallied design_cells(const Sample& sample, bool fine) {
  Tallied cells = tally(sample.stratum);
  if (sample.is_labelled()) return tally(cells, sample.stimulus);
  const bool is_map = sample.measured_stimulus.size() > 1;
  // A cell needs a few trials, or nothing is left to vary within it.
  const double room = std::pow(sample.rows() / 4.0, is_map ? 0.5 : 1);
  const int coarse = std::clamp(static_cast<int>(room), 2, is_map ? 3 : 6);
  // Tuning within a fine cell passes for drift, so a map has as many as the
  // likelihood can take whole.
  const int most = !is_map ? 5 : cells.size() == 1 ? 3 : 2;
  const int parts = std::clamp(static_cast<int>(room / coarse), 1, most);
  for (const Measure& measure : sample.measured_stimulus) {
    const Cells own(tally(measure.values), sample.count,
                    coarse * (fine ? parts : 1), Spacing::kEven);
    cells = tally(cells, own.of_row);
  }
  return cells;
}

// Of the mid-ranks. A missing value stays so.
std::vector<double> normal_scores(const Measure& response) {
  std::vector<double> scores = response.values, known = scores;
  known.erase(std::remove_if(known.begin(), known.end(),
                             [](double value) { return std::isnan(value); }),
              known.end());
  const Tallied values = tally(known);
  std::vector<double> of_value(values.size());
  for (const int value : values.group) ++of_value[value];
  const double n = static_cast<double>(known.size());
  double below = 0;
  for (double& own : of_value) {
    const double middle = below + own / 2;
    below += own;
    own = 2 * middle <= n ? lower_normal_quantile(middle / n)
                          : -lower_normal_quantile((n - middle) / n);
  }
  auto value = values.group.begin();
  for (double& score : scores) {
    if (!std::isnan(score)) score = of_value[*value++];
  }
  return scores;
}

struct Means {
  Means(const Tallied& groups, const std::vector<double>& series)
      : of_group(groups.size()) {
    std::vector<double> sizes(groups.size());
    for (std::size_t row = 0; row < series.size(); ++row) {
      if (std::isnan(series[row])) continue;
      of_group[groups.group[row]] += series[row];
      ++sizes[groups.group[row]];
    }
    for (int k = 0; k < groups.size(); ++k) {
      of_group[k] /= std::max(sizes[k], 1.0);
      explained += sizes[k] * of_group[k] * of_group[k];
    }
  }

  std::vector<double> of_group;
  // The sum of squares that they account for.
  double explained = 0;
};

// A missing value becomes 0.
std::vector<double> less_means(std::vector<double> series,
                               const Tallied& groups, const Means& means) {
  for (std::size_t row = 0; row < series.size(); ++row) {
    series[row] = std::isnan(series[row])
                      ? 0
                      : series[row] - means.of_group[groups.group[row]];
  }
  return series;
}

// The variance of a sum of the responses' squares, over that if they were
// independent. `residuals` has a column of length 1 for some of them.
double redundancy(const Algebra& algebra, const Matrix& residuals,
                  double responses, double freedom) {
  const double n = static_cast<double>(residuals.cols());
  if (n < 2) return 1;
  const double mean_square =
      (algebra.gram(residuals).squaredNorm() - n) / (n * (n - 1));
  return 1 + (responses - 1) * std::max(mean_square - 1 / freedom, 0.0);
}

// The trace of the projection on some groups' means, times a shift by one row.
double shifted_trace(const Tallied& groups) {
  std::vector<double> sizes(groups.size());
  for (const int group : groups.group) ++sizes[group];
  double trace = 0;
  for (std::size_t row = 1; row < groups.group.size(); ++row) {
    const int group = groups.group[row];
    if (group == groups.group[row - 1]) trace += 1 / sizes[group];
  }
  return trace;
}

// A smooth drift gives each run a band of responses of its own, which steps can
// find though the means are alike. Bartlett's formula gives what is added to
// the variance of the scores' squares, and higher powers have less.
double effect_on_shape(const std::vector<double>& residuals,
                       double persistence) {
  const auto correlation = [&](int lag) {
    return std::inner_product(residuals.begin() + lag, residuals.end(),
                              residuals.begin(), 0.0);
  };
  const double memory = correlation(1);
  if (memory <= 0 || persistence <= 0) return 1;
  // Noise lowers every lag's correlation alike, so it takes a second lag to
  // tell how long the drift lasts.
  const double decay = std::min(std::max(correlation(2) / memory, memory), 1.0);
  return 1 +
         2 * memory * memory * persistence / (1 - decay * decay * persistence);
}

}  // namespace

// Sums of squares are over that of the residuals, which have length 1.
struct DriftModel::Evidence {
  bool varies() const { return !residuals.empty(); }

  std::vector<double> residuals;
  double between = 0;
  // By node. The last is the second test's sum of squares, if there is one.
  Vector log_likelihoods, noise, generalised;
};

DriftModel::DriftModel(const Sample& design, Context& context)
    : context_(context),
      strata_(tally(design.stratum)),
      fine_(design_cells(design, true)),
      coarse_(design_cells(design, false)),
      contrasts_(coarse_.size() - strata_.size()),
      freedom_(static_cast<double>(design.rows()) - fine_.size()),
      bands_(design.rows(), context),
      prior_(bands_, !design.is_labelled()),
      likelihood_(fine_, prior_, context) {
  weigh_contrasts();
  if (design.is_labelled() || contrasts_ == 0) return;
  if (coarse_.size() <= DriftLikelihood::kMostMeans) {
    of_coarse_.emplace(coarse_, prior_, context);
    of_strata_.emplace(strata_, prior_, context);
  }
}

void DriftModel::weigh_contrasts() {
  const Algebra algebra(context_);
  const Matrix spectra = prior_.spectra(bands_);
  Matrix variances = prior_.variances(spectra);
  if (!likelihood_.is_whole()) {
    within_ = algebra.cross(
        variances, Vector(bands_.dimensions() - bands_.loads(fine_).by_band));
  }
  if (contrasts_ == 0) return;
  persistence_ = (shifted_trace(coarse_) - shifted_trace(strata_)) / contrasts_;
  const Loads of_strata = bands_.loads(strata_);
  Loads own = bands_.loads(coarse_);
  own.by_band -= of_strata.by_band;
  own.of_cosines = (own.of_cosines - of_strata.of_cosines).cwiseAbs2();

  // The traces of P R and of its square, where P projects on the contrasts. The
  // wavelets are taken to add alike to every contrast.
  const Index n = bands_.cosines();
  const Matrix slow = spectra.topRows(n);
  const Vector trace = algebra.cross(spectra, own.by_band),
               slow_trace = algebra.cross(slow, Vector(own.by_band.head(n)));
  const Vector square_trace =
      slow.cwiseProduct(algebra.times(own.of_cosines, slow))
          .colwise()
          .sum()
          .transpose() +
      (trace.cwiseAbs2() - slow_trace.cwiseAbs2()) / contrasts_;
  between_ = algebra.cross(variances, own.by_band);
  between_freedom_ = between_.cwiseAbs2();
  for (Index k = 0; k < between_.size(); ++k) {
    const auto& [spectrum, strength, log_prior] = prior_.nodes()[k];
    between_freedom_[k] /= contrasts_ + 2 * strength * trace[spectrum] +
                           strength * strength * square_trace[spectrum];
  }

  // Whittle's likelihood of the contrasts themselves, as drifting series.
  const Vector free = bands_.dimensions() - of_strata.by_band;
  Vector scales =
      algebra.cross(Matrix(variances.cwiseInverse()), own.by_band) / contrasts_;
  algebra.log(scales);
  algebra.log(variances);
  slow_log_bf_ = prior_.log_bf(
      -contrasts_ / 2 * (algebra.cross(variances, free) + free.sum() * scales));
}

DriftModel::Evidence DriftModel::examine(const Measure& response) const {
  context_.checkpoint();
  std::vector<double> scores = normal_scores(response);
  const Means levels(strata_, scores);
  const double between = Means(coarse_, scores).explained - levels.explained;
  std::vector<double> series = less_means(scores, fine_, Means(fine_, scores));
  const double squares =
      std::inner_product(series.begin(), series.end(), series.begin(), 0.0);
  if (!(squares > 1e-10 * series.size())) return {};
  Vector generalised;
  if (of_strata_) {
    scores = less_means(std::move(scores), strata_, levels);
    generalised =
        (of_strata_->squares(scores) - of_coarse_->squares(scores)) / squares;
  }
  const Vector left = likelihood_.squares(series);
  for (double& value : series) value /= std::sqrt(squares);
  return {std::move(series), between / squares,
          likelihood_.log_likelihoods(left),
          likelihood_.is_whole() ? Vector(left / squares / freedom_)
                                 : Vector(within_.cwiseInverse()),
          generalised.cwiseMax(0)};
}

Drift DriftModel::verdict(const Evidence& evidence, double copies) const {
  if (!evidence.varies()) return {};
  const Vector log_likelihoods = copies * evidence.log_likelihoods;
  Drift drift = {1, 0, prior_.log_bf(log_likelihoods)};
  if (contrasts_ == 0) return drift;
  const auto log_p_at = [&](Index k) {
    return log_f_above(evidence.between / between_[k] / evidence.noise[k],
                       copies * between_freedom_[k], copies * freedom_);
  };
  const double plain = log_p_at(0);
  drift.p = std::exp(plain);
  // Neither alone can decide: a gentle trend passes for shuffled labels.
  if (drift.log_bf < 0 && slow_log_bf_ < std::log(kLooksShuffled)) return drift;

  const std::vector<double> weights = prior_.posterior(log_likelihoods);
  const auto log_mean = [&](const auto& log_at) {
    std::vector<double> terms = weights;
    for (std::size_t k = 0; k < terms.size(); ++k) {
      terms[k] = terms[k] > 0 ? std::log(terms[k]) + log_at(k) : -kInfinity;
    }
    return normalise_logs(terms);
  };
  double inflation = 0;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    inflation += weights[k] * between_[k] * evidence.noise[k] /
                 (between_[0] * evidence.noise[0]);
  }
  const double allowed = log_mean(log_p_at);
  drift.p = std::min(std::exp(allowed), 1.0);
  const Gamma chi(copies * contrasts_ / 2);
  const auto quantile = [&](double log_p) {
    return chi.upper_quantile(std::min(log_p, -1e-9));
  };
  // Labels that were shuffled need no allowance, whatever the responses do. So
  // it counts by the chance that they were not, under the responses' prior.
  const double slow = logistic(
      slow_log_bf_ + std::log(1 / std::exp(prior_.nodes()[0].log_prior) - 1));
  const double unshrunk = quantile(plain);
  double shrunk = quantile(allowed);
  if (evidence.generalised.size() > 0 && shrunk < unshrunk / inflation) {
    const double second = log_mean([&](Index k) {
      return log_f_above(
          evidence.generalised[k] / contrasts_ / evidence.noise[k],
          copies * contrasts_, copies * freedom_);
    });
    shrunk = std::clamp(quantile(second), shrunk, unshrunk / inflation);
    drift.p = std::exp(chi.log_above(shrunk));
  }
  const double on_shape = effect_on_shape(evidence.residuals, persistence_);
  const auto allowance = [&](double on_means) {
    return std::pow(std::max(on_means, on_shape), slow);
  };
  const double effect = allowance(unshrunk / shrunk);
  if (!(effect >= kLeastEffect)) return drift;
  drift.effect = std::min(effect, bands_.dimensions().sum());
  drift.effect_on_error = std::min(allowance(inflation), drift.effect);
  const double half_score =
      (freedom_ + contrasts_) / 2 * evidence.between / (1 + evidence.between);
  drift.effect_on_score = std::min(allowance(half_score / shrunk), effect);
  return drift;
}

Drift DriftModel::judge(const std::vector<Measure>& responses) const {
  Drift worst = verdict(examine(responses[0]), 1);
  for (std::size_t k = 1; k < responses.size(); ++k) {
    const Drift own = verdict(examine(responses[k]), 1);
    if (own.effect > worst.effect) worst = own;
  }
  return worst;
}

Drift DriftModel::judge_together(const std::vector<Measure>& responses) const {
  const std::size_t every = (responses.size() - 1) / kMostCorrelated + 1;
  Matrix residuals(fine_.group.size(), (responses.size() - 1) / every + 1);
  Index kept = 0;
  Evidence sum;
  std::vector<double> log_bfs;
  double effect = 1;
  for (const Measure& response : responses) {
    const Evidence own = examine(response);
    if (!own.varies()) continue;
    if (log_bfs.size() % every == 0) {
      std::copy(own.residuals.begin(), own.residuals.end(),
                residuals.col(kept++).data());
    }
    const Drift alone = verdict(own, 1);
    effect = std::max(effect, alone.effect);
    log_bfs.push_back(alone.log_bf);
    if (sum.varies()) {
      sum.between += own.between;
      sum.log_likelihoods += own.log_likelihoods;
      sum.noise += own.noise;
      sum.generalised += own.generalised;
    } else {
      sum = own;
    }
  }
  if (!sum.varies()) return {};
  const double n = static_cast<double>(log_bfs.size());
  sum.log_likelihoods /= n;
  Drift drift = verdict(
      sum,
      n / redundancy(Algebra(context_), residuals.leftCols(kept), n, freedom_));
  // Either they all drift alike, or one does.
  drift.log_bf =
      log_add(drift.log_bf, normalise_logs(log_bfs) - std::log(n)) - kLog2;
  drift.effect = effect;
  return drift;
}

bool can_drift(const Sample& sample) {
  return sample.timed && sample.rows() > 2;
}

Drift find_drift(const Sample& sample, Context& context) {
  if (!can_drift(sample)) return {};
  return DriftModel(sample, context)
      .judge(with_natural_zeros(sample).responses);
}

}  // namespace infobound
