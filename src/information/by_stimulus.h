// What the average's decoder says of each stimulus, and of each row.
#ifndef INFOBOUND_INFORMATION_BY_STIMULUS_H_
#define INFOBOUND_INFORMATION_BY_STIMULUS_H_

#include <vector>

#include "information/code.h"
#include "information/strata.h"

namespace infobound {

// The decoder given dependence, by stratum, and the probability of dependence.
struct Decoder {
  const Strata& strata;
  std::vector<Description> given;
  double dependent;
};

// By label, given dependence. Their mean over trials is that of `information`.
std::vector<Moments> specific_information(const Decoder& decoder,
                                          const Tallied& labels,
                                          const Moments& information);

// As ByStimulus::decoded.
std::vector<double> decode_asked_rows(const Decoder& decoder,
                                      const Sample& sample,
                                      const Tallied& labels);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_BY_STIMULUS_H_
