#include "measures/pairs.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "analysis/design.h"
#include "analysis/tasks.h"

namespace infobound {
namespace {

// By trial of the session: is there a response?
using Known = std::vector<bool>;

class WindowOfPairs {
 public:
  WindowOfPairs(const PairSession& session, Window window,
                const PairSettings& settings, const Estimator& estimator,
                Context& context)
      : session_(session),
        settings_(settings),
        estimator_(estimator),
        context_(context),
        results_(session.pairs.size()) {
    for (const PairSession::Unit& unit : session.units) {
      context.checkpoint();
      const std::vector<double> own = unit.responses->in(window);
      std::vector<double>& all =
          responses_.emplace_back(session.design.rows(), NAN);
      for (std::size_t k = 0; k < own.size(); ++k) {
        all.at(unit.places.at(k)) = own[k];
      }
    }
  }

  std::vector<PairAmounts> run() {
    // Threads share the work of a large group, and take small ones whole.
    std::vector<std::vector<std::size_t>> small;
    for (std::vector<std::size_t>& pairs : group_pairs()) {
      if (!fills_threads(pairs.size(), context_)) {
        small.push_back(std::move(pairs));
      } else {
        measure(pairs);
      }
    }
    for_each_task(small.size(), context_,
                  [&](std::size_t k) { measure(small[k]); });
    return std::move(results_);
  }

 private:
  bool wanders(std::size_t pair) const {
    const auto [first, second] = session_.pairs[pair];
    return session_.units[first].wanders && session_.units[second].wanders;
  }

  Known shared_by(std::array<int, 2> pair) const {
    Known known(session_.design.rows());
    for (std::size_t k = 0; k < known.size(); ++k) {
      known[k] = !std::isnan(responses_[pair[0]][k]) &&
                 !std::isnan(responses_[pair[1]][k]);
    }
    return known;
  }

  // Pairs that have the same trials can share the fits of their units.
  std::vector<std::vector<std::size_t>> group_pairs() const {
    std::map<Known, int> kinds;
    std::vector<int> kind;
    for (int unit = 0; unit < static_cast<int>(responses_.size()); ++unit) {
      kind.push_back(
          kinds.emplace(shared_by({unit, unit}), kinds.size()).first->second);
    }
    std::vector<int> lower, higher;
    for (const auto& [first, second] : session_.pairs) {
      lower.push_back(std::min(kind.at(first), kind.at(second)));
      higher.push_back(std::max(kind[first], kind[second]));
    }
    return tally(tally(lower), higher).members();
  }

  void measure(const std::vector<std::size_t>& pairs) {
    const Known known = shared_by(session_.pairs[pairs[0]]);
    ShufflePlan plan = session_.plan;
    plan.trials.clear();
    plan.shift = std::any_of(pairs.begin(), pairs.end(),
                             [&](std::size_t pair) { return wanders(pair); });
    std::vector<int> groups;
    for (std::size_t k = 0; k < known.size(); ++k) {
      if (!known[k]) continue;
      plan.trials.push_back(static_cast<int>(k));
      groups.push_back(plan.group.at(k));
    }
    // Some stimulus must repeat.
    if (static_cast<std::size_t>(tally(groups).size()) == groups.size()) {
      context_.finish_work(pairs.size() * pair_work(settings_));
      return;
    }
    const PairTrials trials(
        session_.design.select({plan.trials.begin(), plan.trials.end()}),
        groups);
    const PairFitter fitter(trials, settings_, estimator_, context_);
    const std::map<int, UnitFit> fits = fit_units(pairs, plan, trials, fitter);
    const PairMeasure measure(trials, fitter, plan, settings_, context_);
    for_each_task(pairs.size(), context_, [&](std::size_t k) {
      const auto [first, second] = session_.pairs[pairs[k]];
      results_[pairs[k]] =
          measure.amounts(fits.at(first), fits.at(second), wanders(pairs[k]));
      context_.finish_work(pair_work(settings_));
    });
  }

  std::map<int, UnitFit> fit_units(const std::vector<std::size_t>& pairs,
                                   const ShufflePlan& plan,
                                   const PairTrials& trials,
                                   const PairFitter& fitter) const {
    std::map<int, UnitFit> fits;
    std::vector<int> units;
    for (const std::size_t pair : pairs) {
      for (const int unit : session_.pairs[pair]) {
        if (fits.try_emplace(unit).second) units.push_back(unit);
      }
    }
    const Design design(trials.design, context_);
    for_each_task(units.size(), context_, [&](std::size_t k) {
      const int unit = units[k];
      Measure own = {{}, session_.units[unit].responses->period()};
      for (const int trial : plan.trials) {
        own.values.push_back(responses_[unit][trial]);
      }
      const Drift drift =
          design.drift_in(design.observe(own.values, own.period));
      fits.at(unit) = fitter.alone(std::move(own), drift);
    });
    return fits;
  }

  const PairSession& session_;
  const PairSettings& settings_;
  const Estimator& estimator_;
  Context& context_;
  // By unit and trial of the session.
  std::vector<std::vector<double>> responses_;
  std::vector<PairAmounts> results_;
};

}  // namespace

std::vector<PairAmounts> pair_information(const PairSession& session,
                                          Window window,
                                          const PairSettings& settings,
                                          const Estimator& estimator,
                                          Context& context) {
  return WindowOfPairs(session, window, settings, estimator, context).run();
}

// Each fit announces a little work of its own, which this must outweigh.
std::size_t pair_work(const PairSettings& settings) {
  return std::size_t{1000} * (1 + settings.permutations);
}

}  // namespace infobound
