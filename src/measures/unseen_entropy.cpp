#include "measures/unseen_entropy.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/algebra.h"
#include "support/special.h"

namespace infobound {
namespace {

// Between neighbouring log odds on the grid.
constexpr double kGridStep = 0.35;
// Only a smooth mean over the fitted distribution is needed, and it settles
// long before the distribution does.
constexpr int kSteps = 200;
// Floors keep products clear of subnormal numbers.
constexpr double kLeastWeight = 1e-100, kLeastLogLikelihood = -200;

// The sum over j >= n of (1 - p)^(j - n) / j, by its continued fraction where
// that is quick, and otherwise from the whole series, -log(p).
double scaled_tail(double n, double p) {
  const double q = 1 - p;
  if (n * p < 1) {
    double head = 0, power = 1;
    for (double j = 1; j < n; ++j) head += (power *= q) / j;
    return (-std::log(p) - head) / (power * q);
  }
  double fraction = n + 400;
  for (double k = 200; k >= 1; --k) {
    fraction = n + 2 * k - 1 - k * k * q / fraction;
    fraction = n + 2 * k - 2 - (n + k - 1) * (n + k - 1) * q / fraction;
  }
  return 1 / fraction;
}

using Weights = Vector;

// Distributions of the event's probability, as weights on a grid.
class Mixture {
 public:
  Mixture(Context& context, const Samples& samples);

  Weights likeliest_beta() const;
  Weights likeliest_two_states() const;
  // By expectation and maximisation.
  Weights refined(Weights weights) const;
  double unseen_entropy(const Weights& weights) const;

 private:
  // Samples of one size and count, with rows over the grid.
  struct Kind {
    double copies;
    Vector likelihood, unseen;
  };

  void lay_grid(const Samples& samples);
  Weights beta(double log_shape) const;
  Weights two_states(double rise) const;
  template <typename Family>
  Weights likeliest(const Family& family, double near, double far) const;

  Context& context_;
  std::vector<double> log_p_, log_q_;
  std::size_t centre_ = 0;
  std::vector<Kind> kinds_;
  double copies_ = 0;
};

// It passes through the mean, so that it can fit a constant probability, and
// reaches to where the whole record would hold under one event, or one miss.
void Mixture::lay_grid(const Samples& samples) {
  double events = 0, misses = 0;
  for (const auto& [size, copies] : samples) {
    for (std::size_t k = 0; k < copies.size(); ++k) {
      events += copies[k] * k;
      misses += copies[k] * (size - k);
    }
  }
  const double middle = std::log(events / std::max(misses, 1e-9));
  const double reach = std::log(10 * (events + misses));
  centre_ = static_cast<std::size_t>((middle + reach) / kGridStep);
  for (double odds = middle - centre_ * kGridStep;
       odds < reach || log_p_.size() <= centre_; odds += kGridStep) {
    log_p_.push_back(-log_add(0, -odds));
    log_q_.push_back(-log_add(0, odds));
  }
}

Mixture::Mixture(Context& context, const Samples& samples) : context_(context) {
  lay_grid(samples);
  const std::size_t points = log_p_.size();
  std::vector<double> unseen(points);
  for (const auto& [size, copies] : samples) {
    context.checkpoint();
    for (std::size_t g = 0; g < points; ++g) {
      const double chance = log_p_[g] + size * log_q_[g];
      unseen[g] = chance < -40 ? 0
                               : size * std::exp(chance) *
                                     scaled_tail(size, std::exp(log_p_[g]));
    }
    for (std::size_t k = 0; k < copies.size(); ++k) {
      if (copies[k] == 0) continue;
      Vector row(points), weighted(points);
      for (std::size_t g = 0; g < points; ++g) {
        row[g] = k * log_p_[g] + (size - k) * log_q_[g];
      }
      const double top = row.maxCoeff();
      for (std::size_t g = 0; g < points; ++g) {
        row[g] = std::exp(std::max(row[g] - top, kLeastLogLikelihood));
        weighted[g] = row[g] * unseen[g];
      }
      kinds_.push_back({copies[k], row, weighted});
      copies_ += copies[k];
    }
  }
}

// The shape is ab / (a + b). The ends take the weight of all beyond them.
Weights Mixture::beta(double log_shape) const {
  const double a = std::exp(log_shape - log_q_[centre_]);
  const double b = std::exp(log_shape - log_p_[centre_]);
  std::vector<double> weights(log_p_.size());
  for (std::size_t g = 0; g < weights.size(); ++g) {
    weights[g] = a * log_p_[g] + b * log_q_[g];
  }
  weights.front() -= std::log(-std::expm1(-a * kGridStep));
  weights.back() -= std::log(-std::expm1(-b * kGridStep));
  normalise_logs(weights);
  return Weights::Map(weights.data(), weights.size()).cwiseMax(kLeastWeight);
}

// The high state is exp(rise) times the mean. The low one is as far below the
// mean, or else at the foot of the grid.
Weights Mixture::two_states(double rise) const {
  Weights weights = Weights::Constant(log_p_.size(), kLeastWeight);
  const auto place = [&](double p, double weight) {
    const auto above =
        std::lower_bound(log_p_.begin() + 1, log_p_.end() - 1, std::log(p));
    const double from = std::exp(above[-1]), to = std::exp(*above);
    const double share = std::clamp((p - from) / (to - from), 0.0, 1.0);
    weights[above - log_p_.begin()] += weight * share;
    weights[above - log_p_.begin() - 1] += weight * (1 - share);
  };
  const double mean = std::exp(log_p_[centre_]), high = mean * std::exp(rise);
  const double often = std::min(0.5, mean / high);
  place(high, often);
  place(std::max((mean - often * high) / (1 - often), kLeastWeight), 1 - often);
  return weights;
}

// From an event that is constant to one that is all or none.
Weights Mixture::likeliest_beta() const {
  return likeliest([&](double log_shape) { return beta(log_shape); },
                   std::log(100.0), log_p_[centre_] + log_q_[centre_] - 9);
}

Weights Mixture::likeliest_two_states() const {
  return likeliest([&](double rise) { return two_states(rise); }, 0,
                   -log_p_[centre_]);
}

// By golden section, between two values of a family's parameter.
template <typename Family>
Weights Mixture::likeliest(const Family& family, double near,
                           double far) const {
  const auto fit = [&](double parameter) {
    context_.checkpoint();
    const Weights weights = family(parameter);
    double sum = 0;
    for (const Kind& kind : kinds_) {
      sum += kind.copies * std::log(kind.likelihood.dot(weights));
    }
    return sum;
  };
  const double golden = (3 - std::sqrt(5.0)) / 2;
  double best = near + golden * (far - near), at_best = fit(best);
  while (std::abs(far - near) > 1e-3) {
    const double next = best + golden * (far - best), at_next = fit(next);
    if (at_next > at_best) {
      near = std::exchange(best, next);
      at_best = at_next;
    } else {
      far = std::exchange(near, next);
    }
  }
  return family(best);
}

Weights Mixture::refined(Weights weights) const {
  Vector pull(weights.size());
  for (int step = 0; step < kSteps; ++step) {
    context_.checkpoint();
    pull.setZero();
    for (const Kind& kind : kinds_) {
      pull += kind.copies / (copies_ * kind.likelihood.dot(weights)) *
              kind.likelihood;
    }
    weights = weights.cwiseProduct(pull).cwiseMax(kLeastWeight);
  }
  return weights;
}

double Mixture::unseen_entropy(const Weights& weights) const {
  double sum = 0;
  for (const Kind& kind : kinds_) {
    sum +=
        kind.copies * kind.unseen.dot(weights) / kind.likelihood.dot(weights);
  }
  return sum;
}

}  // namespace

double unseen_entropy(double n, double once, double twice) {
  if (once == 0) return 0;
  const double p = twice > 0 ? 2 * twice / ((n - 1) * once + 2 * twice)
                             : 2 / ((n - 1) * (once - 1) + 2);
  return once / n * (1 - p) * scaled_tail(n, p);
}

UnseenEntropy unseen_entropies(Context& context, const Samples& samples) {
  const Mixture mixture(context, samples);
  const Weights beta = mixture.likeliest_beta();
  const Weights either = (beta + mixture.likeliest_two_states()) / 2;
  const double sum = mixture.unseen_entropy(mixture.refined(either));
  return {sum, sum - mixture.unseen_entropy(mixture.refined(beta))};
}

}  // namespace infobound
