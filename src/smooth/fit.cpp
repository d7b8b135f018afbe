#include "smooth/fit.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <utility>

namespace infobound {
namespace {

// The search stops where the next step promises under this many nats.
constexpr double kPreciseGain = 1e-3, kRoughGain = 0.3;
constexpr int kMostSteps = 60, kMostHalvings = 30, kMostConjugates = 12;
// A step is good enough once the ridge costs it under this share of its gain.
constexpr double kRidgeShare = 0.03;
// The search for small problems makes no allowance for the rounding of more.
constexpr double kMostSmallTrials = 1e6;
// In doubles, over all layers. It keeps that search short, too.
constexpr std::size_t kMostSmallScratch = 1 << 20;

bool is_small(const SmallProblem& problem) {
  const auto fits = [&](const SmallLayer& layer) {
    return layer.rows <= kMostSmallRows &&
           problem.parameters(layer) <= kMostSmallParameters;
  };
  return problem.columns * problem.scores <= kMostSmallParameters &&
         std::all_of(problem.layers, problem.layers + problem.n_layers, fits) &&
         problem.scratch() <= kMostSmallScratch;
}

// Over the trials, under the decoder at its mode.
struct MomentSums {
  SmoothMoments by_trial(double trials) const {
    return {(log_ratio + freedom / 2) / trials, spread / (trials * trials),
            (log_likelihood - freedom - contingency / 2) / trials};
  }

  double log_likelihood, log_ratio, freedom, spread, contingency;
};

}  // namespace

SmoothFit::SmoothFit(Problem problem, Context& context)
    : algebra_(context), decoder_(algebra_, std::move(problem)) {
  for (const Layer& layer : decoder_.problem().layers) {
    trials_ += layer.table->row_trials.sum();
  }
  const Problem& own = decoder_.problem();
  if (own.layers.size() > 1) {
    for (const Layer& layer : own.layers) {
      Matrix baseline = layer.table->log_baseline;
      algebra_.exp(baseline);
      baseline_design_ +=
          log_design_probability(algebra_, layer.table->row_trials, baseline);
    }
  }
  if (!own.labelled || trials_ > kMostSmallTrials) return;
  if (own.bends.size() > 0) unbent_scores_ = own.layers[0].row_scores;
  for (const Layer& layer : own.layers) {
    const Table& table = *layer.table;
    small_layers_.push_back(
        {static_cast<int>(table.rows()), static_cast<int>(table.classes()),
         table.counts.data(), table.log_baseline.data(),
         table.row_trials.data(), table.class_trials.data(),
         (own.bends.size() > 0 ? unbent_scores_ : layer.row_scores).data(),
         layer.columns.data()});
  }
  if (is_small(as_small())) offered_ = 0;
}

SmallProblem SmoothFit::as_small() const {
  const Problem& problem = decoder_.problem();
  return {small_layers_.data(),
          static_cast<int>(small_layers_.size()),
          static_cast<int>(problem.columns),
          static_cast<int>(problem.row_scores()),
          static_cast<int>(problem.bends.size()),
          problem.bends.scores.data(),
          problem.bends.precision.data(),
          kInterceptRidge,
          kPreciseGain};
}

Vector SmoothFit::precision(double tau) const {
  const Bends& bends = decoder_.problem().bends;
  Vector result = Vector::Constant(decoder_.penalised(), 1 / (tau * tau));
  result.tail(bends.size()) = bends.precision;
  return result;
}

double SmoothFit::log_posterior(const Vector& prior) const {
  const auto own = decoder_.parameters().tail(prior.size());
  return decoder_.log_likelihood() - own.cwiseAbs2().dot(prior) / 2;
}

// Q's ridge is no part of the posterior, and would slow the search where
// classes part. Conjugate gradients take it out again, with Q as their
// preconditioner.
Vector SmoothFit::newton_step(Vector gradient) const {
  const Index intercepts = decoder_.size() - decoder_.penalised();
  // Adding a number to all intercepts changes nothing, so some ridge must stay.
  const double excess = std::max(kInterceptRidge - 1e-6 - 1e-12 * trials_, 0.0);
  Vector step = Vector::Zero(gradient.size()), direction = step, image = step;
  double promised = 0, last = 1;
  for (int round = 0; round < kMostConjugates; ++round) {
    const Matrix solved = decoder_.solve(gradient);
    const double size = gradient.dot(solved.col(0));
    direction = solved.col(0) + size / last * direction;
    image = gradient + size / last * image;
    const double ridged = excess * direction.head(intercepts).squaredNorm();
    const double whole = direction.dot(image);
    if (!(whole > ridged)) break;
    const double length = size / (whole - ridged);
    step += length * direction;
    promised += length * size;
    if (length * size * ridged < kRidgeShare * promised * whole) break;
    gradient -= length * image;
    gradient.head(intercepts) += length * excess * direction.head(intercepts);
    last = size;
  }
  return step;
}

// It leaves Q factorised at the point reached.
std::optional<SmoothFit::Search> SmoothFit::find_mode(double tau,
                                                      double tolerance) {
  const Vector prior = precision(tau);
  for (int steps = 1;; ++steps) {
    algebra_.context().checkpoint();
    const Vector start = decoder_.parameters();
    Vector gradient = decoder_.gradient();
    gradient.tail(prior.size()) -= prior.cwiseProduct(start.tail(prior.size()));
    if (!decoder_.factorise(prior[0], true)) return std::nullopt;
    Vector step = newton_step(gradient);
    const double promised = gradient.dot(step) / 2;
    if (promised < tolerance || steps >= kMostSteps) {
      Search search = promised < tolerance
                          ? Search{start, start + step, promised}
                          : Search{start, start};
      add_tangent(prior[0], search);
      if (!decoder_.forget_observed()) return std::nullopt;
      return search;
    }
    const double least = log_posterior(prior) - 1e-13 * trials_;
    decoder_.set(start + step);
    for (int halvings = 0; !(log_posterior(prior) >= least); ++halvings) {
      if (halvings == kMostHalvings) return std::nullopt;
      decoder_.set(start + (step /= 2));
    }
  }
}

void SmoothFit::add_tangent(double slope_precision, Search& search) const {
  const Index first = decoder_.size() - decoder_.penalised();
  const Index slopes = decoder_.problem().slopes();
  Vector pull = Vector::Zero(decoder_.size());
  pull.segment(first, slopes) =
      slope_precision * search.mode.segment(first, slopes);
  search.tangent = newton_step(pull);
  const double whole = pull.dot(search.tangent);
  const double of_prior =
      slope_precision * search.tangent.segment(first, slopes).squaredNorm();
  search.shrinkage = whole > 0 ? std::min(of_prior / whole, 1.0) : 0;
  search.log_likelihood = decoder_.log_likelihood();
}

// Follows the mode from another scale as if the posterior were normal, unless
// that is worse than staying.
void SmoothFit::start_from(const Search& search, double its_tau, double tau) {
  const double lost = 1 - its_tau * its_tau / (tau * tau);
  decoder_.set(search.mode +
               lost / (1 - lost * search.shrinkage) * search.tangent);
  const Vector prior = precision(tau);
  const double staying =
      search.log_likelihood -
      search.reached.tail(prior.size()).cwiseAbs2().dot(prior) / 2;
  if (!(log_posterior(prior) >= staying)) decoder_.set(search.reached);
}

// The intercepts are integrated out under a flat prior, and dividing by the
// probability of the classes' trials conditions on them.
double SmoothFit::log_conditioning() const {
  const std::vector<Layer>& layers = decoder_.problem().layers;
  double total = 0;
  for (std::size_t z = 0; z < layers.size(); ++z) {
    const Table& table = *layers[z].table;
    const Matrix& probability = decoder_.probability()[z];
    const double log_det =
        intercept_log_det(algebra_, table.row_trials, probability);
    if (layers.size() == 1) return log_det - table.baseline_log_det / 2;
    // Strata may be tiny, and the normal approximation's errors would add up.
    total += log_det / 2 -
             log_design_probability(algebra_, table.row_trials, probability);
  }
  return total + baseline_design_;
}

// The same, from the search for small problems.
double SmoothFit::log_conditioning(const SmallFits& fits, int lane) const {
  const double log_det = fits.intercept_log_det[lane];
  if (small_layers_.size() == 1) {
    return log_det - decoder_.problem().layers[0].table->baseline_log_det / 2;
  }
  double total = log_det / 2;
  const double* from = fits.covariances + lane;
  Matrix covariance;
  for (const SmallLayer& layer : small_layers_) {
    covariance.resize(layer.classes, layer.classes);
    for (Index k = 0; k < covariance.size(); ++k, from += kMaxLanes)
      covariance(k) = *from;
    total -= log_design_probability(covariance);
  }
  return total + baseline_design_;
}

// Half the log determinant of the prior's precision.
double SmoothFit::log_prior_scale(double tau) const {
  const Problem& problem = decoder_.problem();
  double total = -static_cast<double>(problem.slopes()) * std::log(tau);
  for (Index j = 0; j < problem.bends.size(); ++j) {
    total += std::log(problem.bends.precision[j]) / 2;
  }
  return total;
}

// Scales are asked for in doublings, so it takes the next few with this one.
void SmoothFit::search_small(double lowest_tau) {
  const SmallProblem small = as_small();
  const Index size = decoder_.size();
  std::size_t results = size * kMaxLanes;
  for (const SmallLayer& layer : small_layers_)
    results += layer.classes * layer.classes * kMaxLanes;
  const std::unique_ptr<double[]> room(new double[results + small.scratch()]);
  SmallFits fits;
  fits.parameters = room.get();
  fits.covariances = fits.parameters + size * kMaxLanes;
  for (int lane = 0; lane < kMaxLanes; ++lane) {
    offered_ = std::ldexp(lowest_tau, lane);
    fits.slope_precision[lane] = 1 / (offered_ * offered_);
  }
  const Vector zero = Vector::Zero(size);
  const Vector& start =
      searches_.empty() ? zero : searches_.rbegin()->second.mode;
  for (Index a = 0; a < size; ++a)
    std::fill_n(fits.parameters + a * kMaxLanes, kMaxLanes, start[a]);
  algebra_.context().checkpoint();
  small_fit_kernel(algebra_.context().vector_path())(small, fits,
                                                     room.get() + results);

  for (int lane = 0; lane < kMaxLanes; ++lane) {
    if (fits.settled[lane] == 0) return;
    const double tau = std::ldexp(lowest_tau, lane);
    const double log_bf = fits.log_posterior[lane] - fits.log_det[lane] / 2 +
                          log_conditioning(fits, lane) + log_prior_scale(tau);
    if (!std::isfinite(log_bf)) return;
    Vector mode(size);
    for (Index a = 0; a < size; ++a)
      mode[a] = fits.parameters[a * kMaxLanes + lane];
    const MomentSums sums = {fits.log_likelihood[lane], fits.log_ratio[lane],
                             fits.freedom[lane], fits.spread[lane],
                             fits.contingency[lane]};
    searches_[tau] = {mode,
                      mode,
                      0,
                      log_bf,
                      sums.log_likelihood,
                      zero,
                      0,
                      sums.by_trial(trials_)};
  }
}

double SmoothFit::log_bf(double tau, bool precise) {
  if (tau > offered_) search_small(tau);
  const double tolerance = precise ? kPreciseGain : kRoughGain;
  auto nearest = searches_.upper_bound(tau);
  if (nearest != searches_.begin()) --nearest;
  if (searches_.empty()) {
    decoder_.set(Vector::Zero(decoder_.size()));
  } else if (nearest->first == tau && nearest->second.promised < tolerance) {
    return nearest->second.log_bf;
  } else {
    start_from(nearest->second, nearest->first, tau);
  }
  std::optional<Search> search = find_mode(tau, tolerance);
  if (!search) return -kInfinity;

  const double total = log_posterior(precision(tau)) + search->promised -
                       decoder_.log_det() / 2 + log_conditioning() +
                       log_prior_scale(tau);
  search->log_bf = std::isnan(total) ? -kInfinity : total;
  return (searches_[tau] = std::move(*search)).log_bf;
}

void SmoothFit::return_to(double tau) {
  const Search& search = searches_.at(tau);
  for (const Vector* parameters : {&search.mode, &search.reached}) {
    decoder_.set(*parameters);
    if (decoder_.factorise(1 / (tau * tau), false)) return;
  }
}

SmoothMoments SmoothFit::moments(double tau, bool designed) {
  const std::optional<SmoothMoments>& known = searches_.at(tau).moments;
  if (designed && known) return *known;
  return_to(tau);
  const Vector prior = precision(tau);
  const Eigen::ArrayXd freedom =
      (1 - prior.cwiseProduct(decoder_.variances()).array()).max(0.0);
  Vector pull = Vector::Zero(decoder_.size());
  pull.tail(prior.size()) =
      prior.cwiseProduct(decoder_.parameters().tail(prior.size()));
  double spread =
      inner(pull, decoder_.solve(pull)) + freedom.square().sum() / 2;

  double total = 0, contingency = 0;
  for (std::size_t z = 0; z < decoder_.probability().size(); ++z) {
    const Table& table = *decoder_.problem().layers[z].table;
    const Matrix& probability = decoder_.probability()[z];
    const Matrix& ratio = decoder_.log_ratio()[z];
    const Matrix expected = scale_rows(table.row_trials, probability);
    const Vector sums = expected.cwiseProduct(ratio).colwise().sum();
    Vector centres = sums.cwiseQuotient(table.class_trials);
    if (!designed) centres.setConstant(sums.sum() / table.class_trials.sum());
    spread +=
        inner(expected, (ratio.rowwise() - centres.transpose()).cwiseAbs2());
    total += sums.sum();
    const Vector squares = expected.cwiseProduct(probability).colwise().sum();
    contingency += squares.cwiseQuotient(table.class_trials).sum() - 1;
  }
  return MomentSums{decoder_.log_likelihood(), total, freedom.sum(), spread,
                    contingency}
      .by_trial(trials_);
}

const std::vector<Matrix>& SmoothFit::probability(double tau) {
  decoder_.set(searches_.at(tau).mode);
  return decoder_.probability();
}

}  // namespace infobound
