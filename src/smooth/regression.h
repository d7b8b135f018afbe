// Bayesian linear regression with normal noise, averaged over several bases.
#ifndef INFOBOUND_SMOOTH_REGRESSION_H_
#define INFOBOUND_SMOOTH_REGRESSION_H_

#include <utility>
#include <vector>

#include "support/algebra.h"

namespace infobound {

// Some quantities, each with a mean of 0 over a stratum, tallied into its rows.
struct RowSums {
  Vector trials;
  // Rows by quantities.
  Matrix sums;
  // By quantity, over all trials.
  Vector squares;
};

// Half the prior is on a quantity's being 0 everywhere. The rest is shared
// evenly by the bases, by slopes that the strata share or do not, and by the
// ratios of the slopes' variance to the noise's. The strata choose among these
// together, since a small one alone would follow its own noise.
class Regression {
 public:
  Regression(Context& context, std::vector<RowSums> strata)
      : algebra_(context), strata_(std::move(strata)) {}

  // By stratum, with the same columns in each.
  void add_basis(std::vector<Matrix> basis);
  // By stratum, the posterior mean of each quantity in each row. Where strata
  // have their own slopes, each trial is left out of its own prediction.
  std::vector<Matrix> means() const;

 private:
  struct Fit {
    // By quantity.
    std::vector<double> log_bfs;
    std::vector<Matrix> means;
  };

  const Algebra algebra_;
  const std::vector<RowSums> strata_;
  std::vector<Fit> fits_;
};

}  // namespace infobound

#endif  // INFOBOUND_SMOOTH_REGRESSION_H_
