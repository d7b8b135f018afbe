#include "measures/pair_amounts.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace infobound {
namespace {

// Enough to know a standard deviation to a tenth.
constexpr int kShifts = 50;
// Estimates that differ by rounding alone are ties.
constexpr double kTie = 1e-10;
// A draw's redundancy need only be known to this share of the units' lesser sd.
constexpr double kGapOfDraws = 0.5;

Amount amount_of(const Summary& summary) {
  return {summary.estimate, summary.sd * summary.sd};
}

// Sampling blurs two units apart, so some of their redundancy looks unique:
// this much. The unique share is taken for the sine of an angle between their
// codes, whose cosine is attenuated as a correlation is by unreliable measures.
double hidden_redundancy(double redundant, double most, double blur) {
  if (!(most > 0)) return 0;
  const double unique = 1 - redundant / most;
  if (unique <= blur) return most - redundant;
  return most * (unique - std::sqrt((unique * unique - blur * blur) /
                                    (1 - blur * blur)));
}

double noise_effect_of(const Vector& independent, const Vector& dependent) {
  return independent.mean() + std::max(dependent.mean(), 0.0);
}

// Scores that were centred within a group go together: two trials have just
// one.
double covariance_in_groups(const PairTrials& trials, const Vector& scores) {
  double total = 0;
  for (Index row = 0; row < trials.size(); ++row) {
    const double others = trials.group_trials[trials.groups.group[row]] - 1;
    total += scores[row] * scores[row] / std::max(others, 1.0);
  }
  return total / std::pow(trials.size(), 2);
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
      reach_(-lower_normal_quantile((1 - settings.level) / 2)),
      shifts_(plan, 0, plan.shift ? 1 + kShifts : 1, context) {}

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
               dependent = noise.dependent(joint, observed),
               synergy = joint.scores - first.scores - second.scores;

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
  // The joint decoder also gains whatever the units' own decoders get wrong.
  const double gain = std::max(dependent.mean(), 0.0);
  const double of_gain =
      combining + std::min(doubt(first) + doubt(second), gain * gain);
  // What the pairing of the trials adds to the variance, beyond their spread.
  const double pairing =
      shift
          ? std::max(variance_under_shifts(noise) - sampling(independent), 0.0)
          : covariance_in_groups(trials_, independent);

  PairAmounts out = {};
  out.first = amount_of(first.summary);
  out.second = amount_of(second.summary);
  out.joint = amount_of(joint.summary);
  const double better = std::max(out.first.mean, out.second.mean);
  const double both = out.joint.mean = std::max(out.joint.mean, better);
  const double effect = noise_effect_of(independent, dependent);
  out.shuffled = {
      std::clamp(both - effect, better, joint.summary.ceiling),
      sampling(joint.scores - independent - dependent) + doubt(joint)};
  out.noise_effect = {both - out.shuffled.mean,
                      sampling(independent + dependent) + of_gain + pairing};
  out.noise_dependent = {std::min(gain, both), sampling(dependent) + of_gain};
  out.synergy = {both - out.first.mean - out.second.mean,
                 sampling(synergy) +
                     std::max(combining, sampling(independent)) + pairing +
                     variance_if_untuned(first.summary) +
                     variance_if_untuned(second.summary)};

  set_interval(out.first, 0, first.high);
  set_interval(out.second, 0, second.high);
  set_interval(out.joint, 0,
               mixture_interval(joint.parts, joint.summary.log_odds,
                                settings_.level)[1]);
  set_interval(out.shuffled, 0);
  set_interval(out.noise_dependent, 0);
  set_interval(out.synergy, -kInfinity);
  set_interval(out.noise_effect, -kInfinity);
  decompose(first, second, synergy, out);

  // Whatever holds the dependent part may be higher by what the fit left out.
  const Vector gaussian = gaussian_dependent(trials_, first, second, context_);
  const double missed = gaussian.mean() - gain;
  const auto reach_up = [&](Amount& amount, const Vector& scores) {
    const double sd = std::sqrt(sampling(scores - dependent + gaussian));
    amount.interval[1] =
        std::max(amount.interval[1], amount.mean + missed + reach_ * sd);
  };
  const double high_synergy = out.synergy.interval[1];
  reach_up(out.joint, joint.scores);
  reach_up(out.noise_dependent, dependent);
  reach_up(out.noise_effect, independent + dependent);
  reach_up(out.synergy, synergy);
  out.complementary.interval[1] += out.synergy.interval[1] - high_synergy;
  // An sd counts only as much of that as is beyond chance.
  const double bias_squared = std::max(
      std::pow(std::max(missed, 0.0), 2) - sampling(gaussian - dependent), 0.0);
  for (Amount* own : {&out.noise_dependent, &out.noise_effect, &out.synergy,
                      &out.complementary}) {
    own->variance += bias_squared;
  }
  for (Amount* own :
       {&out.first, &out.second, &out.joint, &out.shuffled, &out.redundant,
        &out.unique_first, &out.unique_second, &out.complementary}) {
    own->interval[1] = std::min(own->interval[1], joint.summary.ceiling);
  }

  out.log_bf = joint.summary.log_bf;
  out.n_effective = joint.summary.n_effective;
  out.noise_p = noise_p(first, second, noise, effect, shift);
  out.trials = trials_.size();
  return out;
}

void PairMeasure::decompose(const UnitFit& first, const UnitFit& second,
                            const Vector& synergy, PairAmounts& out) const {
  // So that the order of the two changes nothing.
  if (first.summary.estimate < second.summary.estimate) {
    std::swap(out.first, out.second);
    decompose(second, first, synergy, out);
    std::swap(out.first, out.second);
    return std::swap(out.unique_first, out.unique_second);
  }
  // A table's information is only near the estimate, so it gives the share.
  const double most = table_information(second.table);
  const double found =
      most > 0 ? out.second.mean / most *
                     redundancy(settings_.redundancy,
                                {&first.table, &second.table}, context_)
               : 0;
  // The pair tells no less than the least that its two tables allow.
  const double redundant =
      std::min(std::max(found, -out.synergy.mean), out.second.mean);

  // Each draw's errors: of the two informations, and of the redundancy.
  const double gap = std::max(
      kGapOfDraws * std::min(first.summary.sd, second.summary.sd), kBrojaGap);
  Eigen::MatrixX3d errors(first.tables.size(), 3);
  for (Index k = 0; k < errors.rows(); ++k) {
    const UnitTable &a = first.tables[k],
                    &b = second.tables[(k + 1) % errors.rows()];
    errors.row(k) << a.information - out.first.mean,
        b.information - out.second.mean,
        redundancy(settings_.redundancy, {&a.table, &b.table}, context_, gap) -
            redundant;
  }
  const auto variance = [](const Vector& own) {
    return own.squaredNorm() / static_cast<double>(own.size());
  };
  out.redundant = {redundant, variance(errors.col(2))};
  out.unique_first = {out.first.mean - redundant,
                      variance(errors.col(0) - errors.col(2))};
  out.unique_second = {out.second.mean - redundant,
                       variance(errors.col(1) - errors.col(2))};

  // As far as redundancy follows the units' informations, its error goes with
  // that of synergy, trial by trial.
  const auto slope = [&](Index unit) {
    const double square = errors.col(unit).squaredNorm();
    return square > 0 ? std::clamp(errors.col(unit).dot(errors.col(2)) / square,
                                   0.0, 1.0)
                      : 0;
  };
  const Vector following = slope(0) * first.scores + slope(1) * second.scores;
  const double twice_covariance =
      first.drift.effect_on_error *
      (trials_.variance_of_mean(synergy + following) -
       trials_.variance_of_mean(synergy) - trials_.variance_of_mean(following));
  const double apart =
      std::sqrt(out.synergy.variance) - std::sqrt(out.redundant.variance);
  out.complementary = {
      std::max(out.synergy.mean + redundant, 0.0),
      std::max(out.synergy.variance + out.redundant.variance + twice_covariance,
               apart * apart)};

  const double hidden =
      hidden_redundancy(redundant, out.second.mean,
                        std::hypot(first.blur, second.blur) / std::sqrt(2.0));
  for (Amount* own : {&out.redundant, &out.unique_first, &out.unique_second,
                      &out.complementary}) {
    set_interval(*own, 0);
    // An sd has no side, so there it counts as one more error.
    own->variance += hidden * hidden;
  }
  out.complementary.interval[1] += hidden;
  // A small redundancy has a small sd, but that of its square root is steady.
  const Vector roots = (errors.col(2).array() + redundant).max(0.0).sqrt() -
                       std::sqrt(redundant);
  out.redundant.interval[1] = std::pow(
      std::sqrt(redundant + hidden) + reach_ * std::sqrt(variance(roots)), 2);
  const auto widen = [&](Amount& unique, const Amount& unit) {
    const double usual = unit.mean + reach_ * std::sqrt(unit.variance);
    unique.interval = {std::max(unique.interval[0] - hidden, 0.0),
                       unique.interval[1] + unit.interval[1] - usual};
  };
  widen(out.unique_first, out.first);
  widen(out.unique_second, out.second);
}

// The posterior of a weak code reaches further up than its sd says.
void PairMeasure::set_interval(Amount& amount, double least,
                               double high) const {
  const double reach = reach_ * std::sqrt(amount.variance);
  amount.interval = {std::max(amount.mean - reach, least),
                     std::max(amount.mean + reach, high)};
}

// Two wandering units go together by chance more than steady ones do.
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
  ShufflePlan plan = plan_;
  plan.shift = shift;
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
  return std::min(2 * std::min(above, below) / (1 + settings_.permutations),
                  1.0);
}

}  // namespace infobound
