#include "measures/feature_tests.h"

#include <algorithm>
#include <numeric>

#include "information/quick_table.h"
#include "information/redundancy.h"
#include "support/random.h"

namespace infobound {
namespace {

ShufflePlan without_groups(ShufflePlan plan) {
  std::fill(plan.group.begin(), plan.group.end(), 0);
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

}  // namespace

FeatureShuffles::FeatureShuffles(const ShufflePlan& plan, int count,
                                 Context& context)
    : free(without_groups(plan), 0, count, context),
      within(plan, 0, count, context),
      exchanged(count, std::vector<bool>(plan.trials.size())) {
  for (int k = 1; k < count; ++k) {
    context.checkpoint();
    Random random(~plan.seed, k);
    for (auto&& flag : exchanged[k]) flag = random.bits() & 1;
  }
}

FeatureScores score_feature_transfer(const FeatureTrials& trials,
                                     const FeatureShuffles& shuffles,
                                     const std::vector<int>& kept,
                                     Context& context) {
  const QuickVariable stimulus(trials.stimulus), sender(trials.sender),
      receiver(trials.receiver), past(trials.past);
  Sources of_stimulus = {says(sender, stimulus),
                         says(receiver, stimulus),
                         says(past, stimulus),
                         {}};
  Sources of_receiver = {
      {}, says(stimulus, receiver), says(past, receiver), {}};
  std::optional<Exchange> with_given;
  if (trials.given) {
    const QuickVariable given(*trials.given);
    of_stimulus.given = says(given, stimulus);
    of_receiver.given = says(given, receiver);
    with_given.emplace(trials.sender, *trials.given);
  }
  Exchange sender_past(trials.sender, trials.past);
  Exchange receiver_past(trials.receiver, trials.past);
  ShufflesOfSome free(shuffles.free, kept), within(shuffles.within, kept);

  // The receiver's classes in which a link can add to the transfer. The cap
  // that the stimulus sets there is left off, or a strong link's shuffles would
  // tie.
  const Vector open =
      (of_receiver.other.array() > of_receiver.past.array()).cast<double>();

  FeatureScores scores;
  for (int k = 0; k < shuffles.free.count(); ++k) {
    context.checkpoint();
    const auto knows_more = [&](Exchange& pair) {
      pair.set(shuffles.exchanged[k], kept);
      return beyond(says(pair.first, stimulus), says(pair.second, stimulus));
    };
    scores[kSenderTuned].push_back(
        says(sender, stimulus, free.donors(k)).sum());
    const Vector link = says(sender, receiver, within.donors(k));
    scores[kLinked].push_back(
        beyond(link.cwiseProduct(open), of_receiver.past));
    scores[kSenderBeyondPast].push_back(knows_more(sender_past));
    scores[kReceiverBeyondPast].push_back(knows_more(receiver_past));
    if (!with_given) continue;
    with_given->set(shuffles.exchanged[k], kept);
    const auto exchanged = [&](Sources own, const QuickVariable& target) {
      own.sender = says(with_given->first, target);
      own.given = says(with_given->second, target);
      return own;
    };
    scores[kSenderBeyondGiven].push_back(feature_transfer(
        exchanged(of_stimulus, stimulus), exchanged(of_receiver, receiver)));
  }
  return scores;
}

}  // namespace infobound
