#include "measures/choice.h"

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

#include "analysis/tasks.h"

namespace infobound {
namespace {

// A window's estimates cost about as much as this many shuffles.
constexpr std::size_t kWorkPerEstimate = 10000;
constexpr std::size_t kWindowsAtOnce = 64;

// Pairs within a group, with ties as halves.
double choice_probability(const std::vector<int>& group,
                          const std::vector<int>& choice,
                          const std::vector<double>& response) {
  double greater = 0, pairs = 0;
  std::array<double, 2> below = {0, 0};
  int current = -1;
  for (const std::vector<std::size_t>& tied :
       tally(tally(group), tally(response).group).members()) {
    if (std::exchange(current, group[tied[0]]) != group[tied[0]]) {
      below = {0, 0};
    }
    std::array<double, 2> here = {0, 0};
    for (const std::size_t row : tied) ++here[choice[row] > 0];
    greater += here[1] * (below[0] + here[0] / 2);
    pairs += here[1] * (below[0] + here[0]) + here[0] * below[1];
    below = {below[0] + here[0], below[1] + here[1]};
  }
  return greater / pairs;
}

class UnitScanner {
 public:
  UnitScanner(const ChoiceUnit& unit, const Task& task,
              const ChoiceSettings& settings, const Estimator& estimator,
              Context& context)
      : unit_(unit),
        task_(task),
        settings_(settings),
        estimator_(estimator),
        context_(context),
        counts_(settings.windows.size(), settings.correction) {}

  UnitChoice run() {
    const std::size_t windows = settings_.windows.size();
    UnitChoice result = {std::vector<ChoiceCell>(windows), {}, {}};
    counts_.start_batch(settings_.permutations + 1);
    for (std::size_t from = 0; from < windows; from += kWindowsAtOnce) {
      std::vector<Tested> some(std::min(kWindowsAtOnce, windows - from));
      context_.parallel_for(some.size(), [&](std::size_t k, int) {
        some[k] = estimate(settings_.windows[from + k], result.cells[from + k]);
        context_.finish_work(kWorkPerEstimate);
      });
      if (settings_.permutations == 0) continue;
      shuffle(some);
      for (std::size_t k = 0; k < some.size(); ++k) {
        counts_.add_window(from + k, some[k].scores);
      }
    }
    if (settings_.permutations == 0) return result;
    counts_.end_batch();
    result.p = counts_.p_values();
    result.observed = counts_.observed();
    return result;
  }

  const std::vector<double>& largest() const { return counts_.largest(); }

 private:
  struct Tested {
    // Empty if the window has no estimate.
    std::vector<int> kept;
    IntersectionFit fit;
    std::vector<double> scores;
  };

  Tested estimate(Window window, ChoiceCell& cell) const {
    const Observed recorded = task_.of_stimulus.observe(
        unit_.responses->in(window), unit_.responses->period());
    const Sample& sample = recorded.sample;
    cell.trials = static_cast<int>(sample.rows());
    if (!can_be_estimated(sample)) return {};
    std::vector<int> choice, group;
    for (const int row : recorded.kept) {
      choice.push_back(unit_.choice[row]);
      group.push_back(unit_.group[row]);
    }
    std::optional<Task> of_some;
    if (sample.rows() < unit_.design.rows()) {
      of_some.emplace(sample, choice, group, estimator_, context_);
    }
    const Measure& response = sample.responses[0];
    IntersectionFit fit =
        fit_intersection(of_some ? *of_some : task_, response, settings_.level,
                         estimator_, context_);
    cell.amounts = fit.amounts;
    cell.probability = choice_probability(group, choice, response.values);
    return {recorded.kept, std::move(fit), {}};
  }

  void shuffle(std::vector<Tested>& some) const {
    const int total = settings_.permutations + 1;
    for (int first = 0; first < total; first += settings_.batch) {
      const Shuffles all(unit_.plan, first,
                         std::min(settings_.batch, total - first), context_);
      context_.parallel_for(some.size(), [&](std::size_t window, int) {
        Tested& own = some[window];
        ShufflesOfSome shuffles(all, own.kept);
        for (int k = 0; !own.kept.empty() && k < all.count(); ++k) {
          context_.checkpoint();
          own.scores.push_back(own.fit.readout.score(shuffles.donors(k)));
        }
        context_.finish_work(all.count());
      });
    }
    for (Tested& own : some) {
      if (!own.scores.empty()) own.scores[0] /= own.fit.drift_on_score;
    }
  }

  const ChoiceUnit& unit_;
  const Task& task_;
  const ChoiceSettings& settings_;
  const Estimator& estimator_;
  Context& context_;
  PermutationTest counts_;
};

// The first of each run of units that have the same trials, and then the end.
std::vector<std::size_t> shared_tasks(const std::vector<ChoiceUnit>& units) {
  const auto same = [](const ChoiceUnit& a, const ChoiceUnit& b) {
    return a.design.stimulus == b.design.stimulus && a.choice == b.choice &&
           a.group == b.group && a.design.timed == b.design.timed &&
           (a.design.is_labelled() || a.design.measured_stimulus[0].values ==
                                          b.design.measured_stimulus[0].values);
  };
  std::vector<std::size_t> starts;
  for (std::size_t k = 0; k < units.size(); ++k) {
    if (k == 0 || !same(units[k - 1], units[k])) starts.push_back(k);
  }
  starts.push_back(units.size());
  return starts;
}

}  // namespace

ChoiceScan scan_choices(const std::vector<ChoiceUnit>& units,
                        const ChoiceSettings& settings, Context& context) {
  context.expect_work(units.size() * settings.windows.size() *
                      (kWorkPerEstimate + settings.permutations));
  const std::unique_ptr<Estimator> estimator = make_average();
  ChoiceScan result = {
      std::vector<UnitChoice>(units.size()),
      std::vector<double>(settings.permutations + 1, -kInfinity)};
  std::mutex guard;
  const std::vector<std::size_t> starts = shared_tasks(units);
  for_each_task(starts.size() - 1, context, [&](std::size_t run) {
    const ChoiceUnit& first = units[starts[run]];
    const Task task(first.design, first.choice, first.group, *estimator,
                    context);
    for_each_task(starts[run + 1] - starts[run], context, [&](std::size_t k) {
      const std::size_t index = starts[run] + k;
      UnitScanner scanner(units[index], task, settings, *estimator, context);
      result.units[index] = scanner.run();
      const std::lock_guard<std::mutex> lock(guard);
      for (std::size_t j = 0; j < result.largest.size(); ++j) {
        result.largest[j] = std::max(result.largest[j], scanner.largest()[j]);
      }
    });
  });
  return result;
}

}  // namespace infobound
