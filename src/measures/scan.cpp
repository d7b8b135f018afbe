#include "measures/scan.h"

#include <algorithm>
#include <functional>
#include <mutex>
#include <numeric>
#include <optional>
#include <utility>

#include "analysis/design.h"
#include "analysis/shared_errors.h"
#include "analysis/tasks.h"
#include "information/shuffle_statistic.h"

namespace infobound {
namespace {

// An estimate costs about as much as this many shuffles.
constexpr std::size_t kWorkPerEstimate = 2000;
constexpr std::size_t kWindowsAtOnce = 64;
constexpr std::size_t kMostNullEstimates = 8;

// What all units add to, from any thread.
struct Totals {
  Scan& scan;
  std::mutex guard = {};
};

class UnitScanner {
 public:
  UnitScanner(const ScanUnit& unit, const ScanSettings& settings,
              const Estimator& estimator, Totals& totals, Context& context)
      : unit_(unit),
        settings_(settings),
        estimator_(estimator),
        totals_(totals),
        context_(context),
        estimated_(unit.design, context),
        strata_(tally(unit.tested_stratum)),
        stimuli_(tally(strata_, unit.design.stimulus)) {
    if (!settings.within_groups) return;
    Sample grouped = unit.design;
    for (std::size_t k = 0; k < grouped.rows(); ++k) {
      grouped.stratum[k] = unit.plan.group[unit.plan.trials[k]];
    }
    tested_.emplace(std::move(grouped), context);
  }

  UnitScan run() {
    result_.cells.resize(settings_.windows.size());
    context_.parallel_for(result_.cells.size(), [&](std::size_t window, int) {
      const Observed recorded = recorded_in(window);
      estimate(recorded, result_.cells[window]);
      add_errors(recorded, window);
      context_.finish_work(kWorkPerEstimate);
    });
    if (settings_.permutations > 0) test();
    return std::move(result_);
  }

 private:
  Observed recorded_in(std::size_t window) const {
    return estimated_.observe(unit_.responses->in(settings_.windows[window]),
                              unit_.responses->period());
  }

  void estimate(const Observed& recorded, ScanCell& cell) const {
    const Sample& sample = recorded.sample;
    cell.trials = static_cast<int>(sample.rows());
    if (!can_be_estimated(sample)) return;
    cell.drift = estimated_.drift_in(recorded);
    Request request = {cell.drift};
    request.by_scale = settings_.by_scale;
    Estimate fit = estimator_.estimate(sample, request, context_);
    cell.summary = fit.summary;
    cell.by_scale = fit.by_scale;
    if (fit.parts.empty()) {
      fit.parts = {{1, fit.summary.estimate, std::pow(fit.summary.sd, 2)}};
    }
    cell.interval =
        mixture_interval(fit.parts, fit.summary.log_odds, settings_.level);
    if (unit_.part.empty()) return;
    const int last = *std::max_element(unit_.part.begin(), unit_.part.end());
    for (int part = 0; part <= last; ++part) {
      std::vector<std::size_t> rows;
      for (std::size_t k = 0; k < sample.rows(); ++k) {
        if (unit_.part[recorded.kept[k]] != part) rows.push_back(k);
      }
      const Sample rest = sample.select(rows);
      cell.without.push_back(
          rows.size() < sample.rows() && can_be_estimated(rest)
              ? estimator_.estimate(rest, {cell.drift}, context_)
                    .summary.estimate
              : NAN);
    }
  }

  bool has_estimate(std::size_t window) const {
    return !std::isnan(result_.cells[window].summary.estimate);
  }

  void add_errors(const Observed& recorded, std::size_t window) {
    const int column = settings_.error_column[window];
    if (column < 0 || unit_.error_row.empty() || !has_estimate(window)) return;
    const std::vector<double> terms = error_terms(recorded, strata_, stimuli_);
    result_.cells[window].error_squares =
        std::inner_product(terms.begin(), terms.end(), terms.begin(), 0.0);
    const std::lock_guard<std::mutex> lock(totals_.guard);
    double* const sums =
        &totals_.scan.errors[std::size_t{1} * column * settings_.error_rows];
    for (std::size_t k = 0; k < terms.size(); ++k) {
      sums[unit_.error_row[recorded.kept[k]]] += terms[k];
    }
  }

  void keep_largest(int first, const std::vector<double>& own) {
    const std::lock_guard<std::mutex> lock(totals_.guard);
    for (std::size_t k = 0; k < own.size(); ++k) {
      double& largest = totals_.scan.largest[first + k];
      largest = std::max(largest, own[k]);
    }
  }

  Labellings relabel(const Shuffles& all, const std::vector<int>& labels,
                     const std::vector<int>& kept) const {
    ShufflesOfSome shuffles(all, kept);
    Labellings labellings(labels, all.count());
    for (int k = 0; k < all.count(); ++k) {
      if (k % kTile == 0) context_.checkpoint();
      labellings.set(k, labels, shuffles.donors(k));
    }
    return labellings;
  }

  // Each trial takes its donor's stimulus.
  double estimate_shuffled(Sample sample, const int* donors) const {
    const Sample given = sample.select({donors, donors + sample.rows()});
    sample.stimulus = given.stimulus;
    sample.measured_stimulus = given.measured_stimulus;
    return estimator_.estimate(sample, {}, context_).summary.estimate;
  }

  double effect_on_test(std::size_t window) const {
    if (!settings_.tests_allow) return 1;
    if (!tested_) return result_.cells[window].drift.effect_on_score;
    const Window own = settings_.windows[window];
    return tested_
        ->drift_in(tested_->observe(unit_.responses->in(own),
                                    unit_.responses->period()))
        .effect_on_score;
  }

  // `of_all` serves the windows that lack no trial.
  std::vector<double> score(std::size_t window, const Shuffles& all,
                            const Labellings& of_all, int first) const {
    if (!has_estimate(window)) return {};
    Observed recorded = recorded_in(window);
    for (std::size_t k = 0; k < recorded.kept.size(); ++k) {
      recorded.sample.stratum[k] = unit_.tested_stratum[recorded.kept[k]];
    }
    ShuffleStatistic statistic(recorded.sample, context_);
    const double effect = first == 0 ? effect_on_test(window) : 1;
    if (recorded.kept.size() == unit_.design.rows()) {
      return statistic.scores(of_all, effect);
    }
    return statistic.scores(
        relabel(all, recorded.sample.stimulus, recorded.kept), effect);
  }

  // Each shuffle is tried in another window, since the level differs little.
  double null_level(const Shuffles& all) const {
    std::vector<std::size_t> windows;
    for (std::size_t window = 0; window < result_.cells.size(); ++window) {
      if (has_estimate(window)) windows.push_back(window);
    }
    if (windows.empty()) return NAN;
    std::vector<double> estimates(std::min<std::size_t>(
        {kMostNullEstimates, windows.size(), all.count() - std::size_t{1}}));
    const std::size_t n = estimates.size();
    context_.parallel_for(n, [&](std::size_t k, int) {
      const Observed recorded =
          recorded_in(windows[(2 * k + 1) * windows.size() / (2 * n)]);
      ShufflesOfSome shuffles(all, recorded.kept);
      estimates[k] = estimate_shuffled(recorded.sample, shuffles.donors(k + 1));
    });
    return std::accumulate(estimates.begin(), estimates.end(), 0.0) / n;
  }

  void keep_ranks(std::size_t window, const std::vector<double>& scores) {
    if (scores.empty()) return;
    const std::vector<unsigned char> ranks =
        rank_bytes({scores.begin(), scores.begin() + settings_.ranked});
    std::copy(ranks.begin(), ranks.end(),
              result_.ranks.begin() + window * settings_.ranked);
  }

  void test() {
    const std::size_t windows = result_.cells.size();
    PermutationTest counts(windows, settings_.correction);
    result_.ranks.resize(windows * settings_.ranked);
    std::vector<int> every(unit_.design.rows());
    std::iota(every.begin(), every.end(), 0);
    for (int first = 0; first <= settings_.permutations;
         first += settings_.batch) {
      const int size =
          std::min(settings_.batch, settings_.permutations + 1 - first);
      const Shuffles shuffles(unit_.plan, first, size, context_);
      if (first == 0) result_.null = null_level(shuffles);
      const Labellings of_all = relabel(shuffles, unit_.design.stimulus, every);
      counts.start_batch(size);
      for (std::size_t from = 0; from < windows; from += kWindowsAtOnce) {
        std::vector<std::vector<double>> scores(
            std::min(kWindowsAtOnce, windows - from));
        context_.parallel_for(scores.size(), [&](std::size_t k, int) {
          scores[k] = score(from + k, shuffles, of_all, first);
          if (first == 0) keep_ranks(from + k, scores[k]);
          context_.finish_work(size);
        });
        for (std::size_t k = 0; k < scores.size(); ++k) {
          counts.add_window(from + k, scores[k]);
        }
      }
      counts.end_batch();
      if (settings_.together) keep_largest(first, counts.largest());
    }
    result_.p = counts.p_values();
    result_.observed = counts.observed();
  }

  const ScanUnit& unit_;
  const ScanSettings& settings_;
  const Estimator& estimator_;
  Totals& totals_;
  Context& context_;
  const Design estimated_;
  const Tallied strata_, stimuli_;
  std::optional<Design> tested_;
  UnitScan result_;
};

}  // namespace

Scan scan_units(const std::vector<ScanUnit>& units,
                const ScanSettings& settings, const Estimator& estimator,
                Context& context) {
  context.expect_work(units.size() * settings.windows.size() *
                      (kWorkPerEstimate + settings.permutations));
  Scan results = {std::vector<UnitScan>(units.size()), {}, {}};
  results.errors.resize(std::size_t{1} * settings.error_rows *
                        settings.error_columns);
  if (settings.together) {
    results.largest.assign(settings.permutations + 1, -kInfinity);
  }
  Totals totals = {results};
  for_each_task(units.size(), context, [&](std::size_t index) {
    results.units[index] =
        UnitScanner(units[index], settings, estimator, totals, context).run();
  });
  return results;
}

}  // namespace infobound
