// The information that some correlations between two units' scores imply.
#ifndef INFOBOUND_MEASURES_TRANSFER_TABLE_H_
#define INFOBOUND_MEASURES_TRANSFER_TABLE_H_

#include "support/algebra.h"

namespace infobound {

// One unit's levels.
struct Margin {
  const Vector& values;
  Vector weights;
};

// Of the table with the most entropy that has these correlations between the
// first scores of each: exact for counts of up to four levels, and for normal
// signals. Correlations that no table has give about the nearest table's.
double implied_information(const Margin& source, const Margin& target,
                           const Matrix& correlations, const Algebra& algebra);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_TRANSFER_TABLE_H_
