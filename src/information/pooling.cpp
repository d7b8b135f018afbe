#include "information/pooling.h"

#include <algorithm>
#include <cmath>

#include "information/mixture.h"
#include "support/eigen.h"

namespace infobound {
namespace {

// The share with no information, and its prior.
constexpr int kShares = 9;
constexpr double kShare[kShares] = {0.002, 0.02, 0.1,  0.3,  0.5,
                                    0.7,   0.9,  0.98, 0.998};
constexpr double kOfShare[kShares] = {8, 10, 12, 13, 14, 13, 12, 10, 8};
// The share of exceptions, which keep the estimator's own prior, so that one
// tuned unit among many is not flattened.
constexpr double kExceptions[] = {0.02, 0.1, 0.5};
constexpr int kMixes = 3 * kShares;
// The centre of log2 tau goes in halves, under a normal prior.
constexpr int kCentres = 19;
constexpr double kLowestCentre = -6, kMeanCentre = -1, kSdOfCentre = 2;
constexpr double kSpread[] = {0.4, 0.8, 1.6};
constexpr int kLaws = 3 * kCentres;
// Likelihoods are multiplied in runs too short to underflow, to spare the logs.
constexpr std::size_t kMostInProduct = 16;
constexpr double kLeastWeight = 1e-5;

using Scales = Eigen::Matrix<double, kScales, 1>;
using Laws = Eigen::Array<double, kLaws, 1>;
using Populations = Eigen::Array<double, kLaws, kMixes>;

// The chances of no information, of dependence under the estimator's own prior,
// and of the population's law.
struct Mix {
  double none, own, law;
};

struct Grid {
  Grid() {
    Laws of_law;
    for (int law = 0; law < kLaws; ++law) {
      const double centre = kLowestCentre + 0.5 * (law % kCentres);
      for (int place = 0; place < kScales; ++place) {
        const double z =
            (kLowestScale + place - centre) / kSpread[law / kCentres];
        of_scale(law, place) = std::exp(-z * z / 2);
      }
      of_scale.row(law) /= of_scale.row(law).sum();
      of_law[law] = -std::pow((centre - kMeanCentre) / kSdOfCentre, 2) / 2;
    }
    for (int k = 0; k < kMixes; ++k) {
      const double share = kShare[k % kShares], odd = kExceptions[k / kShares];
      mixes[k] = {odd / 2 + (1 - odd) * share, odd / 2,
                  (1 - odd) * (1 - share)};
      log_prior.col(k) = of_law + std::log(kOfShare[k % kShares]);
    }
  }

  // By law of log2 tau, the probability of each scale.
  Eigen::Matrix<double, kLaws, kScales> of_scale;
  std::array<Mix, kMixes> mixes;
  Populations log_prior;
};

// A unit's likelihoods, relative to the largest.
struct Likelihood {
  explicit Likelihood(const ByScale& unit) {
    double top = std::max<double>(0, unit.own.log_bf);
    for (const AtScale& one : unit.at) top = std::max<double>(top, one.log_bf);
    none = std::exp(-top);
    own = std::exp(unit.own.log_bf - top);
    for (int place = 0; place < kScales; ++place) {
      at[place] = std::exp(unit.at[place].log_bf - top);
      mean[place] = unit.at[place].mean;
    }
  }

  // Of independence, of dependence under the own prior, and of each scale.
  double none, own;
  Scales at, mean;
};

// The mean over each population's prior of what has these values.
Populations expected(const Grid& grid, double none, double own,
                     const Scales& at) {
  const Laws of_law = grid.of_scale.lazyProduct(at);
  Populations result;
  for (int k = 0; k < kMixes; ++k) {
    const Mix& mix = grid.mixes[k];
    result.col(k) = mix.none * none + mix.own * own + mix.law * of_law;
  }
  return result;
}

Populations posterior_of(const Grid& grid, const std::vector<Member>& members,
                         Context& context) {
  Populations total = grid.log_prior, product = Populations::Ones();
  for (std::size_t k = 0; k < members.size(); ++k) {
    const Likelihood unit(*members[k].by_scale);
    product *= expected(grid, unit.none, unit.own, unit.at);
    if (k + 1 == members.size() || (k + 1) % kMostInProduct == 0 ||
        members[k + 1].copies != members[k].copies) {
      context.checkpoint();
      total += product.log() / members[k].copies;
      product.setOnes();
    }
  }
  total = (total - total.maxCoeff()).exp();
  return total / total.sum();
}

Pooled pooled_with(const Grid& grid, const Populations& posterior,
                   const Member& member, double level) {
  const ByScale& by_scale = *member.by_scale;
  const Likelihood unit(by_scale);
  const Populations inverse =
      expected(grid, unit.none, unit.own, unit.at).inverse();
  double none = (1 - member.worth) / (unit.none + unit.own), own = none;
  Laws of_law = Laws::Zero();
  for (int k = 0; k < kMixes; ++k) {
    const Laws weights = member.worth * posterior.col(k) * inverse.col(k);
    const double total = weights.sum();
    none += grid.mixes[k].none * total;
    own += grid.mixes[k].own * total;
    of_law += grid.mixes[k].law * weights;
  }
  none *= unit.none;

  std::vector<Part> parts(
      kScales + 1, {own * unit.own, by_scale.own.mean, by_scale.own.variance});
  for (int place = 0; place < kScales; ++place) {
    const AtScale& at = by_scale.at[place];
    parts[place] = {
        unit.at[place] * grid.of_scale.col(place).dot(of_law.matrix()), at.mean,
        at.variance};
  }
  double dependent = 0;
  for (const Part& part : parts) dependent += part.weight;
  if (dependent == 0) return {};
  for (Part& part : parts) part.weight /= dependent;
  const double log_odds = std::log(dependent) - std::log(none);
  const Moments whole = with_independence(mixture_moments(parts), log_odds);
  const auto is_slight = [](const Part& part) {
    return part.weight < kLeastWeight;
  };
  parts.erase(std::remove_if(parts.begin(), parts.end(), is_slight),
              parts.end());

  const Populations means =
      inverse * expected(grid, 0, unit.own * by_scale.own.mean,
                         unit.at.cwiseProduct(unit.mean));
  const double mean = (posterior * means).sum();
  return {
      whole.mean, std::sqrt(whole.variance),
      mixture_interval(parts, log_odds, level),
      member.worth * std::sqrt((posterior * (means - mean).square()).sum())};
}

}  // namespace

std::vector<Pooled> pool(const std::vector<Member>& members, double level,
                         Context& context) {
  static const Grid grid;
  const Populations posterior = posterior_of(grid, members, context);
  std::vector<Pooled> result(members.size());
  context.parallel_for(members.size(), [&](std::size_t k, int) {
    context.checkpoint();
    result[k] = pooled_with(grid, posterior, members[k], level);
  });
  return result;
}

}  // namespace infobound
