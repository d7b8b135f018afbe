#include "measures/pair_amounts.h"

#include <algorithm>
#include <vector>

namespace infobound {
namespace {

// Enough to know a standard deviation to a tenth.
constexpr int kShifts = 50;
// Estimates that differ by rounding alone are ties.
constexpr double kTie = 1e-10;

ShufflePlan with_shift(ShufflePlan plan, bool shift) {
  plan.shift = shift;
  return plan;
}

Moments moments_of(const Summary& summary) {
  return {summary.estimate, summary.sd * summary.sd};
}

double noise_effect_of(const Vector& independent, const Vector& dependent) {
  return independent.mean() + std::max(dependent.mean(), 0.0);
}

// If a unit is untuned after all, its whole estimate is an error.
double variance_if_untuned(const Summary& unit) {
  return logistic(-unit.log_bf) * unit.estimate * unit.estimate;
}

}  // namespace

PairMeasure::PairMeasure(const PairTrials& trials, const PairFitter& fitter,
                         const ShufflePlan& plan, const PairSettings& settings,
                         Context& context)
    : trials_(trials),
      fitter_(fitter),
      plan_(plan),
      settings_(settings),
      context_(context),
      shifts_(with_shift(plan, true), 0, 1 + kShifts, context) {}

PairAmounts PairMeasure::amounts(const UnitFit& first, const UnitFit& second,
                                 bool shift) const {
  // One allowance for drift serves every fit, or it would show as redundancy.
  if (first.drift.effect < second.drift.effect) {
    return amounts(fitter_.alone(first.response, second.drift), second, shift);
  }
  if (second.drift.effect < first.drift.effect) {
    return amounts(first, fitter_.alone(second.response, first.drift), shift);
  }
  const int* const observed = shifts_.donors(0);
  const ScoredFit joint = fitter_.together(first, second, observed);
  const NoiseScores noise(trials_, first, second, context_);
  const Vector independent = noise.independent(observed),
               dependent = noise.dependent(joint, observed);

  const auto sampling = [&](const Vector& scores) {
    return first.drift.effect_on_error * trials_.variance_of_mean(scores);
  };
  // What a posterior's variance has beyond sampling is doubt about the decoder.
  const auto doubt = [&](const ScoredFit& fit) {
    return std::max(std::pow(fit.summary.sd, 2) - sampling(fit.scores), 0.0);
  };
  // The joint fit's doubt about how the units combine is not shared.
  const double combining =
      std::max(doubt(joint) - doubt(first) - doubt(second), 0.0);
  // Two wandering units go together by chance more than their trials show.
  const double wandering =
      shift ? std::max(variance_under_shifts(noise) - sampling(independent), 0.0)
            : 0;

  PairAmounts out = {};
  out.first = moments_of(first.summary);
  out.second = moments_of(second.summary);
  out.joint = moments_of(joint.summary);
  const double better = std::max(out.first.mean, out.second.mean);
  const double both = out.joint.mean = std::max(out.joint.mean, better);
  const double effect = noise_effect_of(independent, dependent);
  out.shuffled = {
      std::clamp(both - effect, better, joint.summary.ceiling),
      sampling(joint.scores - independent - dependent) + doubt(joint)};
  out.noise_effect = {both - out.shuffled.mean,
                      sampling(independent + dependent) + combining + wandering};
  out.noise_dependent = {std::clamp(dependent.mean(), 0.0, both),
                         sampling(dependent) + combining};
  out.synergy = {both - out.first.mean - out.second.mean,
                 sampling(joint.scores - first.scores - second.scores) +
                     std::max(combining, sampling(independent)) + wandering +
                     variance_if_untuned(first.summary) +
                     variance_if_untuned(second.summary)};

  double redundant = std::min(out.first.mean, out.second.mean);
  if (!settings_.minimum) {
    double least = 0;
    for (int y = 0; y < trials_.labels.size(); ++y) {
      least += trials_.label_trials[y] / trials_.size() *
               std::min(first.specific[y].mean, second.specific[y].mean);
    }
    redundant = std::min(redundant, std::max(least, -out.synergy.mean));
  }
  out.redundant.mean = redundant;
  out.unique_first.mean = out.first.mean - redundant;
  out.unique_second.mean = out.second.mean - redundant;
  out.complementary.mean = std::max(out.synergy.mean + redundant, 0.0);

  out.log_bf = joint.summary.log_bf;
  out.n_effective = joint.summary.n_effective;
  out.noise_p = noise_p(first, second, noise, effect, shift);
  out.trials = trials_.size();
  return out;
}

double PairMeasure::variance_under_shifts(const NoiseScores& noise) const {
  double squares = 0;
  for (int k = 1; k <= kShifts; ++k) {
    squares += std::pow(noise.independent(shifts_.donors(k)).mean(), 2);
  }
  return squares / kShifts;
}

double PairMeasure::noise_p(const UnitFit& first, const UnitFit& second,
                            const NoiseScores& noise, double observed,
                            bool shift) const {
  if (settings_.permutations == 0) return NAN;
  const ShufflePlan plan = with_shift(plan_, shift);
  std::vector<double> effects(settings_.permutations);
  context_.parallel_for(effects.size(), [&](std::size_t k, int) {
    const Shuffles shuffle(plan, static_cast<int>(k) + 1, 1, context_);
    const int* const donors = shuffle.donors(0);
    effects[k] = noise_effect_of(
        noise.independent(donors),
        noise.dependent(fitter_.together(first, second, donors), donors));
  });
  double above = 1, below = 1;
  for (const double effect : effects) {
    above += effect >= observed - kTie;
    below += effect <= observed + kTie;
  }
  return std::min(2 * std::min(above, below) / (1 + settings_.permutations), 1.0);
}

}  // namespace infobound
