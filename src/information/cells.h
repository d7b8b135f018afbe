// Measures, merged into a limited number of cells.
#ifndef INFOBOUND_INFORMATION_CELLS_H_
#define INFOBOUND_INFORMATION_CELLS_H_

#include <vector>

#include "binning/counts.h"
#include "information/sample.h"
#include "smooth/ranks.h"
#include "smooth/scores.h"

namespace infobound {

struct Cells {
  // `values` is the measure's tally, and `count` the trials of each row.
  Cells(const Tallied& values, const std::vector<double>& count, int most,
        Spacing spacing);

  int size() const { return static_cast<int>(trials.size()); }

  std::vector<int> of_row;
  std::vector<double> trials;
};

// A measure, and how finely to cut it.
struct Cut {
  const Measure* measure;
  const Tallied* values;
  int most;
  Spacing spacing;
};

// The occupied cells of one or more measures together.
struct Grid {
  Grid() = default;
  // The cuts are halved until at most `most` cells have trials.
  Grid(std::vector<Cut> cuts, const std::vector<double>& count, int most);

  Tallied cells;
  Vector trials;
  std::vector<Axis> axes;
};

// The trials by ordered value, of which there are `values`, and by label.
Tallies tallies_of(const std::vector<int>& value, int values,
                   const Tallied& labels, const std::vector<double>& count);

// The cell of `edges` that each of the values falls in.
std::vector<int> cells_between(const Binning& edges,
                               const std::vector<int>& value);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_CELLS_H_
