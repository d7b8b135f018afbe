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
// A share of a sum that is lost in its rounding.
constexpr double kNegligible = 1e-16;

// The sum over j >= n of (1 - p)^(j - n) / j, by a series in p where n p is
// small, and otherwise by its continued fraction.
double scaled_tail(double n, double p) {
  const double q = 1 - p;
  if (n * p < 1) {
    double sum = digamma(1) - digamma(n) - std::log(p);
    for (double j = 1, term = -1; std::abs(term) > kNegligible; ++j) {
      term *= (j - n) * p / j;
      sum += term / j;
    }
    return sum * std::exp(-n * std::log1p(-p));
  }
  // The error falls as exp(-4 sqrt(depth n p)).
  const double depth = std::ceil(8 + 100 / (n * p));
  double fraction = n + 2 * depth;
  for (double k = depth; k >= 1; --k) {
    const double below = (n + 2 * k - 1) * fraction - k * k * q;
    fraction = n + 2 * k - 2 - (n + k - 1) * (n + k - 1) * q * fraction / below;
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
  void lay_grid(const Samples& samples);
  Weights beta(double log_shape) const;
  Weights two_states(double rise) const;
  template <typename Family>
  Weights likeliest(const Family& family, double near, double far) const;

  // By kind, over the points of the grid from `first` up to `end`.
  void mix(const Matrix& values, const Weights& weights, Index first, Index end,
           Vector& out) const;

  const Algebra algebra_;
  std::vector<double> log_p_, log_q_;
  std::size_t centre_ = 0;
  // Samples of one size and count are of one kind. These are the grid by kinds;
  // the second is the first times the unseen entropy.
  Matrix likelihood_, unseen_;
  Vector copies_;
  // Every kind is likeliest between these points of the grid.
  Index lowest_peak_, highest_peak_ = 0;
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
    const double log_likelier = -log_add(0, -std::abs(odds));
    log_p_.push_back(log_likelier + std::min(odds, 0.0));
    log_q_.push_back(log_likelier - std::max(odds, 0.0));
  }
}

Mixture::Mixture(Context& context, const Samples& samples) : algebra_(context) {
  lay_grid(samples);
  const Index points = lowest_peak_ = log_p_.size();
  Index kinds = 0;
  for (const auto& [size, copies] : samples) {
    kinds += copies.size() - std::count(copies.begin(), copies.end(), 0.0);
  }
  likelihood_.resize(points, kinds);
  unseen_.resize(points, kinds);
  copies_.resize(kinds);
  Vector unseen(points);
  Index kind = 0;
  for (const auto& [size, copies] : samples) {
    context.checkpoint();
    for (Index g = 0; g < points; ++g) {
      const double chance = log_p_[g] + size * log_q_[g];
      unseen[g] = chance < -40 ? 0
                               : size * std::exp(chance) *
                                     scaled_tail(size, std::exp(log_p_[g]));
    }
    for (int k = 0; k <= size; ++k) {
      if (copies[k] == 0) continue;
      auto own = likelihood_.col(kind);
      own = k * Vector::Map(log_p_.data(), points) +
            (size - k) * Vector::Map(log_q_.data(), points);
      Index peak = 0;
      const double top = own.maxCoeff(&peak);
      lowest_peak_ = std::min(lowest_peak_, peak);
      highest_peak_ = std::max(highest_peak_, peak);
      own = (own.array() - top).max(kLeastLogLikelihood);
      algebra_.exp(own);
      unseen_.col(kind) = own.cwiseProduct(unseen);
      copies_[kind++] = copies[k];
    }
  }
}

// The kernels are called directly, because these products are tiny and many.
void Mixture::mix(const Matrix& values, const Weights& weights, Index first,
                  Index end, Vector& out) const {
  out.setZero(values.cols());
  algebra_.kernels().multiply_transposed(
      {&values(first, 0), values.rows(), &weights[first], 0, out.data(), 0,
       static_cast<int>(values.cols()), static_cast<int>(end - first), 1});
}

// The shape is ab / (a + b). The ends take the weight of all beyond them.
Weights Mixture::beta(double log_shape) const {
  const double a = std::exp(log_shape - log_q_[centre_]);
  const double b = std::exp(log_shape - log_p_[centre_]);
  const Index points = log_p_.size();
  Weights weights = a * Vector::Map(log_p_.data(), points) +
                    b * Vector::Map(log_q_.data(), points);
  weights[0] -= std::log(-std::expm1(-a * kGridStep));
  weights[points - 1] -= std::log(-std::expm1(-b * kGridStep));
  weights.array() -= weights.maxCoeff();
  algebra_.exp(weights);
  return (weights * (1 / weights.sum())).cwiseMax(kLeastWeight);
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
  algebra_.context().checkpoint();
  Vector chances;
  const auto fit = [&](double parameter) {
    mix(likelihood_, family(parameter), 0, likelihood_.rows(), chances);
    algebra_.log(chances);
    return copies_.dot(chances);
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

// Beyond the peaks a weight can only lose ground, so the ends of the grid are
// given up, a few points at a time, once they are negligible.
Weights Mixture::refined(Weights weights) const {
  constexpr Index kRun = 4;
  const Vector shares = copies_ / copies_.sum();
  Vector pull(weights.size()), factors;
  Index first = 0, end = weights.size();
  const auto give_up = [&](Index from, Index peak) {
    auto run = weights.segment<kRun>(from);
    if (run.maxCoeff() > kNegligible * weights[peak]) return false;
    run.setZero();
    return true;
  };
  for (int step = 0; step < kSteps; ++step) {
    if (step % 16 == 0) algebra_.context().checkpoint();
    mix(likelihood_, weights, first, end, factors);
    factors = shares.cwiseQuotient(factors);
    const Index points = end - first;
    pull.head(points).setZero();
    algebra_.kernels().multiply_vector(
        {&likelihood_(first, 0), likelihood_.rows(), factors.data(), 0,
         pull.data(), 0, static_cast<int>(points),
         static_cast<int>(factors.size()), 1});
    auto own = weights.segment(first, points);
    own = own.cwiseProduct(pull.head(points)).cwiseMax(kLeastWeight);
    while (first + kRun <= lowest_peak_ && give_up(first, lowest_peak_)) {
      first += kRun;
    }
    while (end - kRun > highest_peak_ && give_up(end - kRun, highest_peak_)) {
      end -= kRun;
    }
  }
  return weights;
}

double Mixture::unseen_entropy(const Weights& weights) const {
  Vector chances, unseen;
  mix(likelihood_, weights, 0, weights.size(), chances);
  mix(unseen_, weights, 0, weights.size(), unseen);
  return copies_.dot(unseen.cwiseQuotient(chances));
}

}  // namespace

double unseen_entropy(double n, double once, double twice) {
  if (once == 0) return 0;
  const double p = twice > 0 ? 2 * twice / ((n - 1) * once + 2 * twice)
                             : 2 / ((n - 1) * (once - 1) + 2);
  return once / n * (1 - p) * scaled_tail(n, p);
}

UnseenEntropy unseen_entropies(Context& context, const Samples& samples,
                               bool with_doubt) {
  const Mixture mixture(context, samples);
  const Weights beta = mixture.likeliest_beta();
  const Weights either = (beta + mixture.likeliest_two_states()) / 2;
  const double sum = mixture.unseen_entropy(mixture.refined(either));
  if (!with_doubt) return {sum, 0};
  return {sum, sum - mixture.unseen_entropy(mixture.refined(beta))};
}

}  // namespace infobound
