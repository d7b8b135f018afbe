// What slow rates that two units share add to their covariance at one lag.
//
// Such rates give a covariance that is smooth in the lag, and that the source's
// future has as well as its past. A link acts from the past alone. So the
// background is read off other lags on each side, with a smooth curve, and
// counts only as far as both sides have it.
#ifndef INFOBOUND_MEASURES_TRANSFER_BACKGROUND_H_
#define INFOBOUND_MEASURES_TRANSFER_BACKGROUND_H_

#include <array>
#include <vector>

#include "support/algebra.h"

namespace infobound {

// A side has a curve over some lags, and the future also has some nearer ones.
constexpr int kCurveLags = 12, kNearerLags = 6;
constexpr int kBackgroundReach = kCurveLags + kNearerLags;

// The covariances on one side. Lags are in bins, and negative in the future.
struct Side {
  std::vector<int> lags;
  // In standard errors of the covariance at the lag that is tested.
  std::vector<double> covariances;
  // The data at each lag, as a share of those at the lag that is tested.
  std::vector<double> shares;
};

struct Background {
  // The chance that both sides have one.
  double probability = 0;
  // For the past and the future: the weight of each covariance in the
  // background at the lag that is tested.
  std::array<Vector, 2> weights;
  // In squared standard errors: the variance of the covariance less the
  // background if bins are independent, and the doubt about the curve's shape.
  double variance = 1, doubt = 0;
};

// The lags of the past and of the future that bear on one lag. The source's
// bins are a further `offset`, from 0 to 1, earlier.
std::array<std::vector<int>, 2> lags_beside(int lag, double offset);

// The sides may lack some of those lags, but the past has the one tested.
Background find_background(const std::array<Side, 2>& sides, int lag,
                           double offset, const Vector& autocorrelation,
                           const Algebra& algebra);

// What two readings of the background agree on.
inline double agreed(double past, double future) {
  if (past * future <= 0) return 0;
  return std::abs(past) < std::abs(future) ? past : future;
}

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_TRANSFER_BACKGROUND_H_
