// How alike the errors of estimates are, among units recorded together.
#ifndef INFOBOUND_ANALYSIS_SHARED_ERRORS_H_
#define INFOBOUND_ANALYSIS_SHARED_ERRORS_H_

#include <vector>

#include "analysis/design.h"

namespace infobound {

// To first order, an estimate's error is the sum over trials of the noise times
// the stimulus's mean response. These are its terms, in ranks, for the trials
// that are kept. `strata` and their `stimuli` group the rows of the design.
//
// They are rounded so that their sums over units are exact, in any order.
std::vector<double> error_terms(const Observed& observed, const Tallied& strata,
                                const Tallied& stimuli);

}  // namespace infobound

#endif  // INFOBOUND_ANALYSIS_SHARED_ERRORS_H_
