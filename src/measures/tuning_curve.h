// The curve f of a tuning model, at some values of its parameters.
//
// A free curve is a sum of waves, u. A bounded one is middle + depth * tanh(u),
// which can be flat at its top and bottom and steep between them. A sum of
// waves would overshoot there.
#ifndef INFOBOUND_MEASURES_TUNING_CURVE_H_
#define INFOBOUND_MEASURES_TUNING_CURVE_H_

#include "measures/tuning_waves.h"

namespace infobound::tuning {

// Its slopes are with respect to the waves' amounts, and then the bounds.
class Curve {
 public:
  // `bounds` has the middle and the depth, or is empty for a free curve.
  Curve(const Waves& waves, const Vector& amounts, const Vector& bounds);

  // By cell.
  const Vector& values() const { return values_; }
  // These three are as in Waves, with the curve's slopes for the waves.
  Matrix project(const Matrix& by_cell) const;
  Matrix products(const Vector& weights) const;
  Vector variances(const Matrix& covariance) const;

 private:
  bool is_free() const { return by_bounds_.size() == 0; }

  const Waves& waves_;
  const Index amounts_;
  // By cell: f, and its slopes with respect to u and to the bounds.
  Vector values_, by_sum_;
  Matrix by_bounds_;
};

}  // namespace infobound::tuning

#endif  // INFOBOUND_MEASURES_TUNING_CURVE_H_
