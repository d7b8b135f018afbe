// The uncertainty of the least of several amounts, from posterior tables.
#ifndef INFOBOUND_INFORMATION_DRAWN_INTERVAL_H_
#define INFOBOUND_INFORMATION_DRAWN_INTERVAL_H_

#include <array>
#include <cmath>

#include "support/algebra.h"

namespace infobound {

struct DrawnInterval {
  double sd = NAN;
  std::array<double, 2> ends = {NAN, NAN};
};

// The draws are given that there is any such amount, whose chance is `some`.
DrawnInterval drawn_interval(double estimate, const Eigen::ArrayXd& draws,
                             double some, double level);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_DRAWN_INTERVAL_H_
