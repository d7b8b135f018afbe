// The redundancy of Bertschinger, Rauh, Olbrich, Jost and Ay (2014): the two
// sources' informations less U, the least information that they could have
// together, given their tables. See redundancy.h.
#ifndef INFOBOUND_INFORMATION_BROJA_H_
#define INFOBOUND_INFORMATION_BROJA_H_

#include "support/algebra.h"

namespace infobound {

// Midway between two bounds, which the search brings within `gap`.
double broja_redundancy(const Matrix& first, const Matrix& second, double gap,
                        Context& context);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_BROJA_H_
