// Bayesian linear regression with normal noise, averaged over several bases.
#ifndef INFOBOUND_SMOOTH_REGRESSION_H_
#define INFOBOUND_SMOOTH_REGRESSION_H_

#include <vector>

#include "support/algebra.h"

namespace infobound {

// Some quantities, each with a mean of 0 over all trials, tallied into rows.
struct RowSums {
  Vector trials;
  // Rows by quantities.
  Matrix sums;
  // By quantity, over all trials.
  Vector squares;
};

// The posterior mean of each quantity in each row. Half the prior is on its
// being 0 everywhere. The rest is shared evenly by the bases, and by the ratios
// of their slopes' variance to the noise's.
Matrix regress(const Algebra& algebra, const RowSums& data,
               const std::vector<Matrix>& bases);

}  // namespace infobound

#endif  // INFOBOUND_SMOOTH_REGRESSION_H_
