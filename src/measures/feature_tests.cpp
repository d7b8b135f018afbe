#include "measures/feature_tests.h"

#include <algorithm>
#include <numeric>

#include "information/quick_table.h"
#include "information/redundancy.h"
#include "support/random.h"

namespace infobound {
namespace {

ShufflePlan with_groups(ShufflePlan plan, const std::vector<int>& groups) {
  plan.group = groups;
  return plan;
}

Vector says(const QuickVariable& source, const QuickVariable& target,
            const int* donors = nullptr) {
  return information_by_class(quick_table(target, source, donors));
}

double beyond(const Vector& first, const Vector& second) {
  return (first - second).cwiseMax(0).sum();
}

// Each one's mid-ranks, end to end, so that their scales do not matter.
Measure joined_ranks(const Measure& first, const Measure& second) {
  Measure ranks;
  for (const Measure* own : {&first, &second}) {
    const Tallied values = tally(own->values);
    const std::vector<double> ties =
        values.totals(std::vector<double>(own->values.size(), 1));
    std::vector<double> up_to(ties.size());
    std::partial_sum(ties.begin(), ties.end(), up_to.begin());
    for (const int k : values.group) {
      ranks.values.push_back(up_to[k] - ties[k] / 2);
    }
  }
  return ranks;
}

// Two responses that change places in some trials.
class Exchange {
 public:
  Exchange(const Measure& one, const Measure& another)
      : first(joined_ranks(one, another)), second(first), cells_(first.cell) {
    first.cell.resize(one.values.size());
    second.cell.resize(one.values.size());
  }

  void set(const std::vector<bool>& exchanged, const std::vector<int>& kept) {
    const std::size_t n = kept.size();
    const double each = 1.0 / n;
    first.shares.setZero();
    second.shares.setZero();
    for (std::size_t k = 0; k < n; ++k) {
      const std::size_t offset = n * exchanged[kept[k]];
      first.shares[first.cell[k] = cells_[k + offset]] += each;
      second.shares[second.cell[k] = cells_[k + n - offset]] += each;
    }
  }

  QuickVariable first, second;

 private:
  const std::vector<int> cells_;
};

class Scorer {
 public:
  Scorer(const FeatureTrials& trials, const FeatureShuffles& shuffles,
         Context& context)
      : trials_(trials),
        shuffles_(shuffles),
        context_(context),
        stimulus_(trials.stimulus) {}

  std::vector<double> sender_tuned() const {
    const QuickVariable sender = variable(kSender);
    ShufflesOfSome free(shuffles_.free, trials_.kept);
    return each(
        [&](int k) { return says(sender, stimulus_, free.donors(k)).sum(); });
  }

  std::vector<double> linked(const Shuffles& shuffles) const {
    const QuickVariable sender = variable(kSender),
                        receiver = variable(kReceiver);
    const Vector past = says(variable(kPast), receiver);
    // The receiver's classes in which a link can add to the transfer. The cap
    // that the stimulus sets there is left off, or a strong link's shuffles
    // would tie.
    const Vector open =
        (says(stimulus_, receiver).array() > past.array()).cast<double>();
    ShufflesOfSome within(shuffles, trials_.kept);
    return each([&](int k) {
      const Vector link = says(sender, receiver, within.donors(k));
      return beyond(link.cwiseProduct(open), past);
    });
  }

  std::vector<double> beyond_gain() const {
    const Matrix excess = excess_over_gain(trials_.for_gain, trials_.stimulus);
    Vector signs(excess.rows());
    return each([&](int k) {
      for (Index row = 0; row < signs.size(); ++row) {
        signs[row] = 1 - 2 * shuffles_.exchanged[k][trials_.kept[row]];
      }
      return std::max(signs.dot(excess.col(0)), signs.dot(excess.col(1)));
    });
  }

  std::vector<double> beyond_past(Role role) const {
    Exchange pair(trials_.responses[role], trials_.responses[kPast]);
    return each([&](int k) {
      pair.set(shuffles_.exchanged[k], trials_.kept);
      return beyond(says(pair.first, stimulus_), says(pair.second, stimulus_));
    });
  }

  std::vector<double> beyond_given() const {
    if (trials_.responses[kGiven].values.empty()) return {};
    const QuickVariable receiver = variable(kReceiver), past = variable(kPast);
    Sources of_stimulus = {
        {}, says(receiver, stimulus_), says(past, stimulus_), {}};
    Sources of_receiver = {
        {}, says(stimulus_, receiver), says(past, receiver), {}};
    Exchange pair(trials_.responses[kSender], trials_.responses[kGiven]);
    return each([&](int k) {
      pair.set(shuffles_.exchanged[k], trials_.kept);
      of_stimulus.sender = says(pair.first, stimulus_);
      of_stimulus.given = says(pair.second, stimulus_);
      of_receiver.sender = says(pair.first, receiver);
      of_receiver.given = says(pair.second, receiver);
      return feature_transfer(of_stimulus, of_receiver);
    });
  }

 private:
  QuickVariable variable(Role role) const {
    return QuickVariable(trials_.responses[role]);
  }

  template <typename Score>
  std::vector<double> each(const Score& score) const {
    std::vector<double> scores(shuffles_.free.count());
    for (int k = 0; k < shuffles_.free.count(); ++k) {
      context_.checkpoint();
      scores[k] = score(k);
    }
    return scores;
  }

  const FeatureTrials& trials_;
  const FeatureShuffles& shuffles_;
  Context& context_;
  const QuickVariable stimulus_;
};

}  // namespace

FeatureShuffles::FeatureShuffles(const ShufflePlan& plan,
                                 const std::vector<int>& neighbours, int count,
                                 Context& context)
    : free(with_groups(plan, std::vector<int>(plan.group.size())), 0, count,
           context),
      within(plan, 0, count, context),
      exchanged(count, std::vector<bool>(plan.trials.size())) {
  if (!neighbours.empty()) {
    among_neighbours.emplace(with_groups(plan, neighbours), 0, count, context);
  }
  for (int k = 1; k < count; ++k) {
    context.checkpoint();
    Random random(~plan.seed, k);
    for (auto&& flag : exchanged[k]) flag = random.bits() & 1;
  }
}

std::vector<double> score_feature_test(FeatureTest test,
                                       const FeatureTrials& trials,
                                       const FeatureShuffles& shuffles,
                                       Context& context) {
  const Scorer scorer(trials, shuffles, context);
  switch (test) {
    case kSenderTuned:
      return scorer.sender_tuned();
    case kLinked:
      return scorer.linked(shuffles.within);
    case kLinkedAmongNeighbours:
      if (!shuffles.among_neighbours) return {};
      return scorer.linked(*shuffles.among_neighbours);
    case kBeyondGain:
      return scorer.beyond_gain();
    case kSenderBeyondPast:
      return scorer.beyond_past(kSender);
    case kReceiverBeyondPast:
      return scorer.beyond_past(kReceiver);
    default:
      return scorer.beyond_given();
  }
}

}  // namespace infobound
