// What slow rates that two units share add to their covariance at one lag.
//
// Such rates give a covariance that is smooth in the lag, and that the source's
// future has as well as its past. A link acts from the past alone. So the
// background is read off other lags on each side, with a smooth curve, and
// counts only as far as both sides have it.
#ifndef INFOBOUND_MEASURES_TRANSFER_BACKGROUND_H_
#define INFOBOUND_MEASURES_TRANSFER_BACKGROUND_H_

#include <algorithm>
#include <array>
#include <vector>

#include "support/algebra.h"

namespace infobound {

// A side has a curve over some lags, and the future also has some nearer ones.
constexpr int kCurveLags = 12, kNearerLags = 6;
constexpr int kBackgroundReach = kCurveLags + kNearerLags;

// The covariances on one side. Lags are in bins, and negative in the future.
struct Side {
  // How far from 0 the background is to be read: on the past's side, the lag
  // that is tested. And how far from 0 the curve's lags start.
  int read_at, nearest;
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
  // In squared standard errors, if bins are independent: the variance of the
  // future's reading, that of the covariance less the past's, and the doubt
  // about the curve's shape.
  double noise = 0, variance = 1, doubt = 0;
  // In the same unit: the variance beyond noise that the curves leave on both
  // sides. A rate too quick for them leaves as much at the lag that is tested.
  double roughness = 0;
  // In standard errors: how far the future's curve moves away from 0 on its way
  // out. A rate that only fades gives none. A rhythm gives about its height,
  // which the past may have at any lag, since the units' phases may differ.
  double swing = 0;
};

// The past and the future, with the lags that bear on one lag, if the target
// has `times` bins in a trial.
std::array<Side, 2> sides_of(int lag, Index times);

// The sides may lack some of those lags, but the past has the one tested.
Background find_background(const std::array<Side, 2>& sides,
                           const Vector& autocorrelation,
                           const Algebra& algebra);

// The past's reading of the background, as far as the future's bears it out to
// within some leeway. A broad link may have swollen the former.
inline double borne_out(double past, double future, double leeway) {
  return std::clamp(past, std::min(future, 0.0) - leeway,
                    std::max(future, 0.0) + leeway);
}

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_TRANSFER_BACKGROUND_H_
