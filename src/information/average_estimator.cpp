// The default: independence, the steps and the smooth shapes, by evidence.
#include <algorithm>
#include <cmath>

#include "information/average.h"
#include "information/by_stimulus.h"
#include "information/estimator.h"

namespace infobound {
namespace {

// What these shapes decode becomes a part of the baseline.
void add_to_baseline(Catalogue shapes, Strata& strata, Context& context) {
  Average average(strata, std::move(shapes), context);
  const double dependent = logistic(average.log_bf());
  const std::vector<Description> given = average.describe();
  for (std::size_t z = 0; z < given.size(); ++z) {
    strata.each[z].baseline_groups = given[z].groups;
    strata.each[z].baseline =
        (1 - dependent) * given[z].baseline + dependent * given[z].probability;
  }
}

// Measured conditions are allowed for by decoding from them first. The shapes
// of dependence then have to do better than that. A smooth fit leaves some of
// their effect over, and a response that follows them could claim it. So what
// they predict of the response has its turn before the response itself.
Strata given_conditions(const Sample& sample, double worth, Context& context) {
  Strata strata(sample, worth);
  if (sample.measured_conditions.empty()) return strata;
  add_to_baseline(shapes_of_conditions(strata, context), strata, context);
  add_to_baseline(shapes_of_expected_scores(strata, context), strata, context);
  return strata;
}

struct Fit {
  Fit(const Sample& sample, double worth, int max_bins,
      const AveragePrior& prior, TermsMemo& memo, Context& context)
      : strata(given_conditions(sample, worth, context)),
        average(strata,
                shapes_of_dependence(strata, max_bins, memo, context, prior),
                context) {}

  const Strata strata;
  Average average;
};

void add_evidence(const Average& average, Estimate& out) {
  out.summary.log_bf = average.log_bf();
  out.shapes = average.catalogue().shapes;
  for (const auto& steps : average.catalogue().steps) {
    out.bins.push_back(steps ? steps->bins() : BinsTable{{0}, {1}});
  }
}

void add_descriptions(const Sample& sample, const Request& request, Fit& fit,
                      Random& random, Context& context, Estimate& out) {
  const Decoder decoder = {fit.strata, fit.average.describe(),
                           logistic(out.summary.log_odds)};
  const Tallied labels = tally(sample.stimulus);
  ByStimulus& own = out.by_stimulus;
  own.decoded = decode_asked_rows(decoder, sample, labels);
  own.draws.resize(request.draws * labels.size());
  for (const Moments& specific :
       specific_information(decoder, labels, mixture_moments(out.parts))) {
    std::size_t at = own.specific.size();
    own.specific.push_back(with_independence(specific, out.summary.log_odds));
    for (const double draw :
         mixture_draws({{1, specific.mean, specific.variance}}, request.draws,
                       random, context)) {
      own.draws[at] = draw;
      at += labels.size();
    }
  }
}

// Of the mean of two probabilities, which are given by their log odds, with
// these log odds on the second.
double mixed_log_odds(double first, double second, double on_second) {
  const auto log_chance = [&](double sign) {
    return log_add(-log_add(0, -sign * first),
                   on_second - log_add(0, -sign * second));
  };
  return log_chance(1) - log_chance(-1);
}

// From the evidences, the parts and the ceiling.
void summarise(const Drift& drift, Estimate& out) {
  Summary& summary = out.summary;
  summary.log_odds =
      drift.effect > 1
          ? mixed_log_odds(out.steady_log_bf, summary.log_bf, drift.log_bf)
          : summary.log_bf;
  const Moments whole =
      with_independence(mixture_moments(out.parts), summary.log_odds);
  summary.estimate = std::clamp(whole.mean, 0.0, summary.ceiling);
  summary.sd = std::sqrt(whole.variance);
}

// The Bayes factors by scale that give the mean of two posteriors.
OverScales mixed_evidence(OverScales first, double first_log_bf,
                          const OverScales& second, double second_log_bf,
                          double on_second) {
  // Its log odds given independence.
  on_second += log_add(0, first_log_bf) - log_add(0, second_log_bf);
  for (int place = 0; place < kScales; ++place) {
    first[place] = log_add(first[place] - log_add(0, on_second),
                           second[place] - log_add(0, -on_second));
  }
  return first;
}

AtScale at_scale(double log_bf, const Moments& moments) {
  return {static_cast<float>(log_bf), static_cast<float>(moments.mean),
          static_cast<float>(moments.variance)};
}

// A scale too unlikely to have moments takes those of the one below it or, if
// no lower one has any, those of the one above, in proportion to its square.
std::array<AtScale, kScales> scales_of(Average& average,
                                       const OverScales& log_bfs,
                                       const Drift& drift) {
  const auto parts = average.parts_by_scale(log_bfs, drift.effect_on_error);
  std::array<AtScale, kScales> result;
  Moments moments;
  int lowest = kScales - 1;
  for (int place = 0; place < kScales; ++place) {
    if (parts[place].weight > 0) {
      moments = {parts[place].mean, parts[place].variance};
      lowest = std::min(lowest, place);
    }
    result[place] = at_scale(log_bfs[place], moments);
  }
  for (int place = lowest - 1; place >= 0; --place) {
    result[place].mean = result[place + 1].mean / 4;
    result[place].variance = result[place + 1].variance / 16;
  }
  return result;
}

class AverageEstimator : public Estimator {
 public:
  explicit AverageEstimator(const AveragePrior& prior) : prior_(prior) {}

  Estimate estimate(const Sample& given_sample, const Request& request,
                    Context& context) const override {
    const Sample sample = with_natural_zeros(given_sample);
    const double effect = request.drift.effect;
    Estimate out;
    auto fit = std::make_unique<Fit>(sample, request.worth / effect,
                                     request.max_bins, prior_, memo_, context);
    add_evidence(fit->average, out);
    OverScales weakened = {};
    if (effect > 1) {
      if (request.by_scale) weakened = fit->average.weigh_scales();
      fit.reset();
      fit = std::make_unique<Fit>(sample, request.worth, request.max_bins,
                                  prior_, memo_, context);
    }
    out.steady_log_bf = fit->average.log_bf();
    const CodeMoments given = fit->average.moments();
    out.parts = given.parts;
    for (Part& part : out.parts) part.variance *= request.drift.effect_on_error;
    for (const auto& steps : fit->average.catalogue().steps) {
      if (steps)
        out.merged_cells = std::max(out.merged_cells, steps->merged_cells());
    }

    Summary& summary = out.summary;
    summary.ceiling = stimulus_entropy(sample);
    summarise(request.drift, out);
    summary.n_effective = sample.trials() * request.worth / effect;
    summary.bound = std::clamp(logistic(summary.log_odds) * given.bound, 0.0,
                               summary.estimate);

    Random random(request.seed, 0);
    out.draws = mixture_draws(out.parts, request.draws, random, context);
    if (request.by_stimulus) {
      add_descriptions(sample, request, *fit, random, context, out);
    }
    if (request.by_scale) {
      OverScales log_bfs = fit->average.weigh_scales();
      if (effect > 1) {
        log_bfs = mixed_evidence(log_bfs, fit->average.log_bf(), weakened,
                                 summary.log_bf, request.drift.log_bf);
      }
      out.by_scale = {at_scale(summary.log_odds, mixture_moments(out.parts)),
                      scales_of(fit->average, log_bfs, request.drift)};
    }
    return out;
  }

 private:
  const AveragePrior prior_;
  mutable TermsMemo memo_;
};

}  // namespace

std::unique_ptr<Estimator> make_average(const AveragePrior& prior) {
  return std::make_unique<AverageEstimator>(prior);
}

// Sets are equally likely beforehand, as in a Catalogue.
Estimate average_of_sets(const std::vector<const Estimate*>& sets,
                         const Drift& drift, std::vector<double>& weights) {
  std::vector<double> weakened;
  weights.clear();
  for (const Estimate* set : sets) {
    weights.push_back(set->steady_log_bf);
    weakened.push_back(set->summary.log_bf);
  }
  const double log_prior = -std::log(static_cast<double>(sets.size()));
  Estimate out;
  out.steady_log_bf = log_prior + normalise_logs(weights);
  out.summary.log_bf = log_prior + normalise_logs(weakened);
  out.summary.ceiling = sets[0]->summary.ceiling;
  out.summary.n_effective = sets[0]->summary.n_effective;
  for (std::size_t k = 0; k < sets.size(); ++k) {
    for (Part part : sets[k]->parts) {
      if ((part.weight *= weights[k]) > 0) out.parts.push_back(part);
    }
  }
  summarise(drift, out);
  return out;
}

}  // namespace infobound
