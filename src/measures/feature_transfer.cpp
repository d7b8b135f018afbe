#include "measures/feature_transfer.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "analysis/corrections.h"
#include "measures/feature_tests.h"

namespace infobound {
namespace {

// Their shuffles' scores are held together.
constexpr std::size_t kCellsAtOnce = 64;

class Scanner {
 public:
  Scanner(const FeatureUnits& units, const FeatureSettings& settings,
          Context& context)
      : units_(units),
        settings_(settings),
        context_(context),
        roles_(units.responses.size() > 2 ? kRoles : kGiven),
        design_(units.design, context),
        whole_(settings.windows.size() * kRoles) {
    if (settings.permutations > 0) {
      shuffles_.emplace(units.plan, settings.permutations + 1, context);
    }
  }

  // Any thread may call it.
  FeatureScores measure(std::size_t index, FeatureCell& cell) {
    std::array<Measure, kRoles> responses;
    const std::vector<int> kept = read(index, responses);
    const Sample sample = units_.design.select({kept.begin(), kept.end()});
    cell.trials = static_cast<int>(kept.size());
    if (!can_be_estimated(sample)) return {};

    std::optional<Design> of_some;
    if (kept.size() < units_.design.rows()) of_some.emplace(sample, context_);
    std::array<Shared, kRoles> tables;
    for (int role = 0; role < roles_; ++role) {
      tables[role] = of_some ? fit(*of_some, responses[role], role)
                             : fit_once(index, responses[role], role);
    }
    FeatureTrials trials = {sample.stimulus, responses[kSender],
                            responses[kReceiver], responses[kPast],
                            std::nullopt};
    if (roles_ > kGiven) trials.given = responses[kGiven];
    cell.amounts = estimate_feature_transfer(
        trials,
        {tables[kSender].get(), tables[kReceiver].get(), tables[kPast].get(),
         tables[kGiven].get()},
        settings_.level, *estimator_, context_);
    if (!shuffles_) return {};
    return score_feature_transfer(trials, *shuffles_, kept, context_);
  }

 private:
  using Shared = std::shared_ptr<const StimulusTable>;

  int window_of(std::size_t index, int role) const {
    return (role == kReceiver ? settings_.present : settings_.past)[index];
  }

  // Gives the trials that have every response.
  std::vector<int> read(std::size_t index,
                        std::array<Measure, kRoles>& responses) const {
    constexpr std::array<int, kRoles> kUnit = {0, 1, 1, 2};
    std::vector<std::vector<double>> all;
    for (int role = 0; role < roles_; ++role) {
      all.push_back(units_.responses[kUnit[role]]->in(
          settings_.windows[window_of(index, role)]));
    }
    std::vector<int> kept;
    for (std::size_t row = 0; row < units_.design.rows(); ++row) {
      const auto lacks = [&](const auto& own) { return std::isnan(own[row]); };
      if (std::any_of(all.begin(), all.end(), lacks)) continue;
      kept.push_back(static_cast<int>(row));
      for (int role = 0; role < roles_; ++role) {
        responses[role].values.push_back(all[role][row]);
      }
    }
    return kept;
  }

  Shared fit(const Design& design, const Measure& response, int role) const {
    return std::make_shared<const StimulusTable>(
        design, response, static_cast<Role>(role), *estimator_, context_);
  }

  // A window that lacks no trial serves every lag. Two threads may both fit it,
  // with the same result.
  Shared fit_once(std::size_t index, const Measure& response, int role) {
    Shared& kept = whole_[window_of(index, role) * kRoles + role];
    std::unique_lock<std::mutex> lock(guard_);
    if (kept) return kept;
    lock.unlock();
    const Shared own = fit(design_, response, role);
    lock.lock();
    return kept = own;
  }

  const FeatureUnits& units_;
  const FeatureSettings& settings_;
  Context& context_;
  const int roles_;
  const std::unique_ptr<Estimator> estimator_ = make_average();
  const Design design_;
  std::optional<FeatureShuffles> shuffles_;
  // By window and role.
  std::vector<Shared> whole_;
  std::mutex guard_;
};

}  // namespace

std::vector<FeatureCell> scan_feature_transfer(const FeatureUnits& units,
                                               const FeatureSettings& settings,
                                               Context& context) {
  std::vector<FeatureCell> cells(settings.series.size());
  context.expect_work(cells.size());
  Scanner scanner(units, settings, context);
  // An empty place between two series ends any cluster.
  const auto place = [&](std::size_t k) { return k + settings.series[k]; };
  std::vector<PermutationTest> tests(
      kFeatureTests, {place(cells.size() - 1) + 1, Correction::kCluster});
  for (auto& test : tests) test.start_batch(settings.permutations + 1);

  for (std::size_t from = 0, next = 0; from < cells.size();
       from += kCellsAtOnce) {
    std::vector<FeatureScores> scores(
        std::min(kCellsAtOnce, cells.size() - from));
    context.parallel_for(scores.size(), [&](std::size_t k, int) {
      scores[k] = scanner.measure(from + k, cells[from + k]);
      context.finish_work();
    });
    for (std::size_t k = 0; k < scores.size(); ++k) {
      context.checkpoint();
      const std::size_t own = place(from + k);
      for (int t = 0; t < kFeatureTests; ++t) {
        if (own > next) tests[t].add_window(next, {});
        tests[t].add_window(own, scores[k][t]);
      }
      next = own + 1;
    }
  }
  for (auto& test : tests) {
    test.end_batch();
    const PValues p = test.p_values();
    for (std::size_t k = 0; k < cells.size(); ++k) {
      cells[k].p = std::fmax(cells[k].p, p.alone[place(k)]);
      cells[k].p_adjusted =
          std::fmax(cells[k].p_adjusted, p.adjusted[place(k)]);
    }
  }
  return cells;
}

}  // namespace infobound
