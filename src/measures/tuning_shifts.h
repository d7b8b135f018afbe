// The circular-shift test of tuning to a tracked variable.
//
// The statistic is the spread of the mean residual over cells of the variable,
// against its spread over passes through them, on whichever of several grids
// stands out most from the other shifts. A long stop weighs no more than an
// ordinary visit. The observed train is treated just as the shifted ones are.
#ifndef INFOBOUND_MEASURES_TUNING_SHIFTS_H_
#define INFOBOUND_MEASURES_TUNING_SHIFTS_H_

#include <cstddef>
#include <vector>

#include "measures/tuning_path.h"

namespace infobound::tuning {

// Any thread may use it.
class ShiftTest {
 public:
  // `shifts` are shares of the windows, in [0, 1). A shift joins the session's
  // ends, so a trend that the rate shares with the variable would single out
  // the observed train: unless units are `steady`, their slowest changes are
  // taken out first.
  ShiftTest(const Path& path, std::vector<double> shifts, bool steady,
            Context& context);

  // `residuals` is by window, and is not a number where there is none. The
  // result is not a number if there are no shifts.
  double p_value(const std::vector<double>& residuals) const;

 private:
  class Passes;

  Context& context_;
  // In order, so that those taken together read memory that is close.
  std::vector<double> shifts_;
  const int cosines_, side_;
  const bool is_map_;
  // By window, its cell of the finest grid, and its weight.
  std::vector<int> cell_;
  std::vector<double> weight_;
};

}  // namespace infobound::tuning

#endif  // INFOBOUND_MEASURES_TUNING_SHIFTS_H_
