#include "measures/feature_gain.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace infobound {
namespace {

// Edges are rounded one by one, so they may be this many nanoseconds out.
constexpr double kSlack = 2;

// What varies among the trials of each stimulus.
class WithinStimuli {
 public:
  explicit WithinStimuli(const std::vector<int>& stimulus)
      : stimulus_(stimulus),
        stimuli_(*std::max_element(stimulus.begin(), stimulus.end()) + 1) {}

  // From the mean of the earlier trials. Unlike deviations from the mean of
  // all, these are uncorrelated, however few the repeats.
  Vector deviations(const Vector& values) const {
    Vector result(values.size());
    std::vector<double> mean(stimuli_), count(stimuli_);
    for (Index k = 0; k < values.size(); ++k) {
      const int s = stimulus_[k];
      const double step = values[k] - mean[s];
      result[k] = step * std::sqrt(count[s] / (count[s] + 1));
      mean[s] += step / ++count[s];
    }
    return result;
  }

  // The deviations of a part, less its usual share of those of the whole. Each
  // stimulus has its own share, with one trial's worth of that of all.
  Vector beyond_share(const Vector& part, const Vector& whole) const {
    Vector own = deviations(part);
    const Vector all = deviations(whole);
    // Sums that cancel leave rounding error.
    if (all.norm() <= 1e-9 * own.norm()) return own;
    std::vector<double> products(stimuli_, own.dot(all) / own.size()),
        squares(stimuli_, all.dot(all) / own.size());
    for (Index k = 0; k < own.size(); ++k) {
      products[stimulus_[k]] += own[k] * all[k];
      squares[stimulus_[k]] += all[k] * all[k];
    }
    for (Index k = 0; k < own.size(); ++k) {
      own[k] -= products[stimulus_[k]] / squares[stimulus_[k]] * all[k];
    }
    return own;
  }

 private:
  const std::vector<int>& stimulus_;
  const int stimuli_;
};

}  // namespace

SummedResponses::SummedResponses(const Responses& responses,
                                 std::vector<Window> windows, Context& context)
    : windows_(std::move(windows)) {
  // Windows that overlap must not count a spike more than once.
  const double width = windows_[0].end - windows_[0].start;
  const double step =
      windows_.size() > 1 ? windows_[1].start - windows_[0].start : width;
  const double weight = std::min(step / width, 1.0);
  for (std::size_t w = 0; w < windows_.size(); ++w) {
    context.checkpoint();
    const std::vector<double> values = responses.in(windows_[w]);
    const Eigen::Map<const Eigen::ArrayXd> own(values.data(), values.size());
    if (w == 0) sums_.setZero(own.size(), windows_.size() + 1);
    const double mean = own.isNaN().select(0, own).sum() / (own == own).count();
    sums_.col(w + 1) =
        sums_.col(w).array() + weight * own.isNaN().select(0, own - mean);
  }
}

Vector SummedResponses::up_to(double start) const {
  const auto after = std::partition_point(
      windows_.begin(), windows_.end(),
      [&](const Window& own) { return own.start <= start; });
  return sums_.col(after - windows_.begin());
}

Vector SummedResponses::nearer(Window past, Window present) const {
  return up_to(2 * present.start - past.start + kSlack) -
         up_to(past.end - kSlack);
}

Vector SummedResponses::farther(Window past, Window present) const {
  return whole() - up_to(2 * present.start - past.start + kSlack) +
         up_to(2 * past.start - past.end + kSlack);
}

Matrix excess_over_gain(const GainResponses& responses,
                        const std::vector<int>& stimulus) {
  const WithinStimuli within(stimulus);
  const Vector& sender = responses.sender;
  // A gain may move two signals in opposite ways.
  const double sign = std::copysign(
      1.0,
      within.deviations(sender).dot(within.deviations(responses.receiver)));
  // A signal's noise blurs its share, which then leaves some of the gain. So
  // the receiver loses its share too, and only the product of what is left in
  // each can pass for a link. A count's share is free of the gain, so its
  // receiver loses only what other windows predict, which spares a brief
  // response.
  Vector whole = responses.receiver_whole;
  if (responses.counts) whole -= responses.receiver;
  const Vector receiver = sign * within.beyond_share(responses.receiver, whole);
  const auto excess_over = [&](const Vector& others) -> Vector {
    return within.beyond_share(sender, sender + others)
        .cwiseProduct(receiver)
        .normalized();
  };
  Matrix excess(sender.size(), 2);
  excess << excess_over(responses.nearer), -excess_over(responses.farther);
  return excess;
}

}  // namespace infobound
