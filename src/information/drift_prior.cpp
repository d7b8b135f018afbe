#include "information/drift_prior.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>

#include "support/special.h"

namespace infobound {
namespace {

// These were chosen on the spontaneous counts of inferior temporal neurons.
constexpr double kChanceOfNone = 0.25;
// The whole numbers that log2(strength) may be, and its normal weights.
constexpr int kWeakest = -7, kStrongest = 3;
constexpr double kTypical = -2.5, kSpread = 2;
// A signal that is sampled faster than it changes has hardly any noise of its
// own in each sample. So a short memory may also have these.
constexpr int kSmooth[] = {5, 7, 10};

}  // namespace

DriftPrior::DriftPrior(const TimeBands& whole, bool short_memory)
    : spectra_{[](double f) { return 1 / f; },
               [](double f) { return 1 / (f * std::sqrt(f)); },
               [](double f) { return 1 / (f * f); },
               [](double f) { return 1 / (f * f * f); }} {
  const double trials = whole.dimensions().sum();
  const std::size_t laws = spectra_.size();
  for (double length = 2; short_memory && length < trials; length *= 4) {
    spectra_.push_back([rho = std::exp(-1 / length)](double f) {
      return 1 /
             (std::pow(1 - rho, 2) + rho * std::pow(2 * std::sin(f / 2), 2));
    });
  }

  nodes_.push_back({0, 0, std::log(kChanceOfNone)});
  const double families = spectra_.size() > laws ? 2 : 1;
  for (std::size_t k = 0; k < spectra_.size(); ++k) {
    scales_.push_back(trials /
                      whole.variances(spectra_[k]).dot(whole.dimensions()));
    const double share = (1 - kChanceOfNone) / families /
                         (k < laws ? laws : spectra_.size() - laws);
    std::vector<int> powers(kStrongest - kWeakest + 1);
    std::iota(powers.begin(), powers.end(), kWeakest);
    if (k >= laws) powers.insert(powers.end(), kSmooth, std::end(kSmooth));
    std::vector<double> weights;
    for (const int power : powers) {
      weights.push_back(-std::pow((power - kTypical) / kSpread, 2) / 2);
    }
    normalise_logs(weights);
    for (std::size_t j = 0; j < powers.size(); ++j) {
      nodes_.push_back({static_cast<Index>(k), std::ldexp(1, powers[j]),
                        std::log(share * weights[j])});
    }
  }
}

Matrix DriftPrior::spectra(const TimeBands& bands) const {
  Matrix result(bands.size(), spectra_.size());
  for (Index k = 0; k < result.cols(); ++k) {
    result.col(k) = scales_[k] * bands.variances(spectra_[k]);
  }
  return result;
}

Matrix DriftPrior::variances(const Matrix& spectra) const {
  Matrix result(spectra.rows(), nodes_.size());
  for (Index k = 0; k < result.cols(); ++k) {
    result.col(k) =
        1 + nodes_[k].strength * spectra.col(nodes_[k].spectrum).array();
  }
  return result;
}

std::vector<double> DriftPrior::posterior(const Vector& log_likelihoods) const {
  std::vector<double> weights;
  for (const Node& node : nodes_) {
    weights.push_back(node.log_prior + log_likelihoods[weights.size()]);
  }
  normalise_logs(weights);
  return weights;
}

double DriftPrior::log_bf(const Vector& log_likelihoods) const {
  std::vector<double> weights;
  for (std::size_t k = 1; k < nodes_.size(); ++k) {
    weights.push_back(nodes_[k].log_prior + log_likelihoods[k]);
  }
  return normalise_logs(weights) - std::log(1 - kChanceOfNone) -
         log_likelihoods[0];
}

}  // namespace infobound
