// The course of a tracked variable: its visits, and the cells that it passes.
#ifndef INFOBOUND_MEASURES_TUNING_PATH_H_
#define INFOBOUND_MEASURES_TUNING_PATH_H_

#include <cstddef>
#include <vector>

#include "information/sample.h"
#include "measures/tuning_waves.h"

namespace infobound::tuning {

// The measures have a value for each window, in order of time. They are scaled
// so that their range, or their period, is about 1.
class Path {
 public:
  Path(const std::vector<Measure>& measures, Context& context);

  // A visit lasts until the variable is some way from where the visit began.
  struct Visit {
    std::size_t start, end;
    // The share of it that goes beyond the length of an ordinary visit.
    double waiting;
    // Where its middle is, on a grid whose cells are about a visit wide.
    int place;
  };
  static constexpr int kPlacesOfSide = 16,
                       kPlaces = kPlacesOfSide * kPlacesOfSide;

  const std::vector<Visit>& visits() const { return visits_; }
  // By window, the number of its visit.
  const std::vector<int>& visit() const { return visit_; }
  // The windows that are left when every visit is cut to the ordinary length.
  std::vector<std::size_t> without_waiting() const;

  const Waves& waves() const { return waves_; }
  // By window, its cell of the waves' grid.
  const std::vector<int>& cell() const { return cell_; }
  // By window, its cell when each axis is cut into `side` parts.
  std::vector<int> cells_of_side(int side) const;
  bool is_map() const { return shares_.size() > 1; }

 private:
  std::vector<double> spread_out(const Measure& measure) const;

  std::vector<Visit> visits_;
  const Waves waves_;
  // By axis and window, how far along the axis it lies, from 0 to 1.
  std::vector<std::vector<double>> shares_;
  std::vector<int> cell_, visit_;
};

}  // namespace infobound::tuning

#endif  // INFOBOUND_MEASURES_TUNING_PATH_H_
