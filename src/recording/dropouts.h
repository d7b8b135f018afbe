// The test of whether a stretch without spikes is possible at the rates seen
// elsewhere. One that is not possible was not recorded.
//
// Let the rate depend on the phase and on one label. Given the N spikes in each
// bin of those two, a Poisson process leaves a gap empty with probability
//   product over bins of (1 - the gap's share of the bin's time)^N.
// The label that makes this largest is used, so a silence that any label
// explains is kept. Bursts and drift make gaps likelier: with a Fano factor F
// in other stretches of the gap's length, the negative binomial raises the
// probability to the power log(F) / (F - 1). Lastly, a run of empty trials is
// at least as likely as the share of silent trials elsewhere makes it.
//
// A loss is a few long stretches. Silences that keep coming back are the unit's
// or the network's own states, and among those only a far longer one is a loss.
#ifndef INFOBOUND_RECORDING_DROPOUTS_H_
#define INFOBOUND_RECORDING_DROPOUTS_H_

#include <vector>

#include "recording/timeline.h"
#include "support/context.h"

namespace infobound {

// Each trial's value of one label, numbered from 0.
using Grouping = std::vector<int>;

struct Dropout {
  Stretch time;
  double rate;  // of the spikes that stopped
  bool lost;    // or else one of many such silences
};

// For each unit, the stretches in which it was lost, alone or with all others.
// They may overlap. On a `continuous` clock each runs from one spike to the
// next; otherwise the data came in trials, and so does their loss. A unit that
// fits the model loses anything with a chance below `false_alarm`.
std::vector<std::vector<Dropout>> find_dropouts(
    const Timeline& timeline, const std::vector<Grouping>& labels,
    const std::vector<SpikeTrain>& trains, bool continuous, double false_alarm,
    Context& context);

}  // namespace infobound

#endif  // INFOBOUND_RECORDING_DROPOUTS_H_
