// One unit's spikes, placed in its trials and timed in whole nanoseconds.
#ifndef INFOBOUND_RECORDING_ALIGN_H_
#define INFOBOUND_RECORDING_ALIGN_H_

#include <cmath>
#include <cstddef>
#include <vector>

#include "recording/timeline.h"

namespace infobound {

// Rounds seconds to multiples of `resolution` ns, upwards from 1 - `offset`.
class Rounding {
 public:
  Rounding(double resolution, double offset)
      : resolution_(resolution), scale_(1e9 / resolution), offset_(offset) {}
  double operator()(double seconds) const {
    return std::floor(seconds * scale_ + offset_) * resolution_;
  }

 private:
  double resolution_, scale_, offset_;
};

// Sorted by trial, then time. Trials are numbered from 1.
struct AlignedSpikes {
  std::vector<int> trial;
  std::vector<double> time;
};

struct SessionTrial {
  double onset;    // in ticks of the session's clock
  Stretch search;  // in ticks, ends included: a little more than the span
  Stretch span;    // in ns from the onset
};

// How many spikes are searched, counting each once for every trial.
double count_candidates(const SpikeTrain& train,
                        const std::vector<SessionTrial>& trials);

// Cuts a train on a clock of `rate` ticks a second. Latencies that differ by no
// more than `error` seconds are not parted by their rounding.
AlignedSpikes cut_into_trials(const SpikeTrain& train,
                              const std::vector<SessionTrial>& trials,
                              double rate, double error, const Rounding& round);

// Sorts spikes that already have their trials and rounded times.
AlignedSpikes sort_by_trial(AlignedSpikes spikes);

}  // namespace infobound

#endif  // INFOBOUND_RECORDING_ALIGN_H_
