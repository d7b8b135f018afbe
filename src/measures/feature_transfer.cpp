#include "measures/feature_transfer.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "analysis/corrections.h"
#include "measures/feature_tests.h"

namespace infobound {
namespace {

// Their shuffles' scores are held together.
constexpr std::size_t kCellsAtOnce = 64;
// Each fit announces a little work of its own, which this must outweigh.
constexpr std::size_t kWorkPerCell = 1000;
// Scores by shuffle, or classes by trial, beyond this many are not kept.
constexpr std::size_t kMostKept = 5000000;

using Scored = std::vector<double>;
// By test and shuffle; empty for a test that does not apply.
using FeatureScores = std::array<Scored, kFeatureTests>;

// Where a result is kept, and the trials that it is for.
struct Key {
  std::size_t slot;
  const std::vector<bool>& known;
};

// Results that other lags or partners need too. Two threads may both make one,
// with the same result.
template <typename Value>
class Memo {
 public:
  // What has a later slot is not kept.
  Memo(std::size_t slots = SIZE_MAX) : slots_(slots) {}

  template <typename Make>
  std::shared_ptr<const Value> get(Key key, const Make& make) {
    std::unique_lock<std::mutex> lock(guard_);
    const auto found = kept_.find(key.slot);
    if (found != kept_.end() && found->second.first == key.known) {
      return found->second.second;
    }
    lock.unlock();
    const auto value = std::make_shared<const Value>(make());
    lock.lock();
    if (key.slot < slots_) kept_[key.slot] = {key.known, value};
    return value;
  }

  void clear() { kept_.clear(); }

 private:
  const std::size_t slots_;
  std::map<std::size_t,
           std::pair<std::vector<bool>, std::shared_ptr<const Value>>>
      kept_;
  std::mutex guard_;
};

class Scanner {
 public:
  Scanner(const FeatureUnits& units, const FeatureSettings& settings,
          Context& context)
      : units_(units),
        settings_(settings),
        context_(context),
        roles_(units.given ? kRoles : kGiven),
        design_(units.design, context),
        tables_{
            {{},
             {settings.windows.size() + kMostKept / (units.design.rows() + 1)},
             {},
             {}}},
        of_pair_(kMostKept / (settings.permutations + 1)),
        of_receiver_(kMostKept / (settings.permutations + 1)) {}

  void start_pair(std::array<int, 2> pair) {
    const bool new_receiver = pair[1] != receiver_;
    if (new_receiver) {
      tables_[kReceiver].clear();
      tables_[kPast].clear();
      links_.clear();
      of_receiver_.clear();
    }
    of_pair_.clear();
    sender_ = pair[0];
    receiver_ = pair[1];
    if (settings_.permutations == 0) return;
    shuffles_.emplace(units_.senders.at(sender_).plan, units_.neighbours,
                      settings_.permutations + 1, context_);
    const auto first = settings_.windows.begin();
    const std::vector<Window> scanned(first,
                                      first + settings_.present.back() + 1);
    sender_sums_.reset();
    if (new_receiver) {
      receiver_whole_ =
          SummedResponses(*units_.receivers.at(receiver_), scanned, context_)
              .whole();
    }
    sender_sums_.emplace(*units_.senders[sender_].responses, scanned, context_);
  }

  // Any thread may call it.
  FeatureScores measure(std::size_t index, FeatureCell& cell) {
    std::vector<bool> known;
    FeatureTrials trials = read(index, known);
    const Sample sample =
        units_.design.select({trials.kept.begin(), trials.kept.end()});
    cell.trials = static_cast<int>(sample.rows());
    if (!can_be_estimated(sample)) return {};
    trials.stimulus = sample.stimulus;
    cell.amounts = estimate(index, known, sample, trials);
    if (!shuffles_) return {};
    trials.for_gain = for_gain(index, trials);
    return score(index, known, trials);
  }

 private:
  int window_of(std::size_t index, int role) const {
    return (role == kReceiver ? settings_.present : settings_.past)[index];
  }

  // A window that lacks no trial serves every lag.
  std::size_t slot_of(std::size_t index, int role,
                      const FeatureTrials& trials) const {
    return trials.kept.size() == units_.design.rows()
               ? window_of(index, role)
               : settings_.windows.size() + index;
  }

  // `known` gets, by trial of the design, whether it has every response.
  FeatureTrials read(std::size_t index, std::vector<bool>& known) const {
    const Responses* const receiver = units_.receivers.at(receiver_).get();
    const std::array<const Responses*, kRoles> sources = {
        units_.senders.at(sender_).responses.get(), receiver, receiver,
        units_.given.get()};
    std::vector<std::vector<double>> all;
    for (int role = 0; role < roles_; ++role) {
      all.push_back(
          sources[role]->in(settings_.windows[window_of(index, role)]));
    }
    FeatureTrials trials;
    for (std::size_t row = 0; row < units_.design.rows(); ++row) {
      const auto lacks = [&](const auto& own) { return std::isnan(own[row]); };
      known.push_back(std::none_of(all.begin(), all.end(), lacks));
      if (!known.back()) continue;
      trials.kept.push_back(static_cast<int>(row));
      for (int role = 0; role < roles_; ++role) {
        trials.responses[role].values.push_back(all[role][row]);
      }
    }
    return trials;
  }

  GainResponses for_gain(std::size_t index, const FeatureTrials& trials) const {
    const Window past = settings_.windows[window_of(index, kSender)],
                 present = settings_.windows[window_of(index, kReceiver)];
    const Index count = trials.kept.size();
    const auto own = [&](Role role) -> Vector {
      return Vector::Map(trials.responses[role].values.data(), count);
    };
    const auto kept = [&](const Vector& all) {
      Vector some(count);
      for (Index k = 0; k < count; ++k) some[k] = all[trials.kept[k]];
      return some;
    };
    return {own(kSender),
            kept(sender_sums_->nearer(past, present)),
            kept(sender_sums_->farther(past, present)),
            own(kReceiver),
            kept(receiver_whole_),
            units_.counts};
  }

  FeatureTransfer estimate(std::size_t index, const std::vector<bool>& known,
                           const Sample& sample, const FeatureTrials& trials) {
    const std::size_t slots = settings_.windows.size() + settings_.past.size();
    std::optional<Design> of_some;
    std::array<std::shared_ptr<const StimulusTable>, kRoles> tables;
    for (int role = 0; role < roles_; ++role) {
      const std::size_t first = role == kSender ? sender_ * slots : 0;
      tables[role] =
          tables_[role].get({first + slot_of(index, role, trials), known}, [&] {
            if (!of_some && sample.rows() < units_.design.rows()) {
              of_some.emplace(sample, context_);
            }
            return StimulusTable(
                of_some ? *of_some : design_, trials.responses[role],
                static_cast<Role>(role), *estimator_, context_);
          });
    }
    const auto of_receiver = [&](Role role) -> Matrix {
      const auto fit = [&] {
        return about_receiver(*tables[kReceiver], trials.responses[role], role,
                              *estimator_, context_);
      };
      if (role == kSender) return fit();
      return *links_.get({index * kRoles + role, known}, fit);
    };
    return estimate_feature_transfer(
        {tables[kSender].get(), tables[kReceiver].get(), tables[kPast].get(),
         tables[kGiven].get()},
        of_receiver, settings_.level);
  }

  FeatureScores score(std::size_t index, const std::vector<bool>& known,
                      const FeatureTrials& trials) {
    const std::size_t past = 2 * slot_of(index, kPast, trials);
    const auto of = [&](FeatureTest test) {
      return [&, test] {
        return score_feature_test(test, trials, *shuffles_, context_);
      };
    };
    FeatureScores scores;
    scores[kSenderTuned] = *of_pair_.get({past, known}, of(kSenderTuned));
    scores[kSenderBeyondPast] =
        *of_pair_.get({past + 1, known}, of(kSenderBeyondPast));
    scores[kReceiverBeyondPast] =
        *of_receiver_.get({index, known}, of(kReceiverBeyondPast));
    for (const FeatureTest test :
         {kLinked, kLinkedAmongNeighbours, kBeyondGain, kSenderBeyondGiven}) {
      scores[test] = of(test)();
    }
    return scores;
  }

  const FeatureUnits& units_;
  const FeatureSettings& settings_;
  Context& context_;
  const int roles_;
  const std::unique_ptr<Estimator> estimator_ = make_average();
  const Design design_;
  int sender_ = -1, receiver_ = -1;
  std::optional<FeatureShuffles> shuffles_;
  std::optional<SummedResponses> sender_sums_;
  Vector receiver_whole_;
  // By role.
  std::array<Memo<StimulusTable>, kRoles> tables_;
  // What the receiver's past, and the given unit, say about its present.
  Memo<Matrix> links_;
  // The tests that read only the earlier time, and only the receiver.
  Memo<Scored> of_pair_, of_receiver_;
};

// Fills the cells of the scanner's pair.
void scan_pair(Scanner& scanner, const FeatureSettings& settings,
               FeatureCell* cells, Context& context) {
  const std::size_t count = settings.series.size();
  // An empty place between two series ends any cluster.
  const auto place = [&](std::size_t k) { return k + settings.series[k]; };
  std::vector<PermutationTest> tests(
      kFeatureTests, {place(count - 1) + 1, Correction::kCluster});
  for (auto& test : tests) test.start_batch(settings.permutations + 1);

  for (std::size_t from = 0, next = 0; from < count; from += kCellsAtOnce) {
    std::vector<FeatureScores> scores(std::min(kCellsAtOnce, count - from));
    context.parallel_for(scores.size(), [&](std::size_t k, int) {
      scores[k] = scanner.measure(from + k, cells[from + k]);
      context.finish_work(kWorkPerCell);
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
    for (std::size_t k = 0; k < count; ++k) {
      cells[k].p = std::fmax(cells[k].p, p.alone[place(k)]);
      cells[k].p_adjusted =
          std::fmax(cells[k].p_adjusted, p.adjusted[place(k)]);
    }
  }
}

}  // namespace

std::vector<FeatureCell> scan_feature_transfer(const FeatureUnits& units,
                                               const FeatureSettings& settings,
                                               Context& context) {
  const std::size_t count = settings.series.size();
  std::vector<FeatureCell> cells(units.pairs.size() * count);
  context.expect_work(cells.size() * kWorkPerCell);
  Scanner scanner(units, settings, context);
  for (std::size_t k = 0; k < units.pairs.size(); ++k) {
    scanner.start_pair(units.pairs[k]);
    scan_pair(scanner, settings, &cells[k * count], context);
  }
  return cells;
}

}  // namespace infobound
