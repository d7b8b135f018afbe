// A measured stimulus is decoded as one of many small cells. Its neighbours
// help to estimate a cell's mean response, and to place a guess between cells.
#ifndef INFOBOUND_MEASURES_CELL_GRID_H_
#define INFOBOUND_MEASURES_CELL_GRID_H_

#include <vector>

#include "support/algebra.h"

namespace infobound {

// Estimates each feature's mean in each cell, by Gaussian smoothing.
class CellSmoother {
 public:
  CellSmoother() = default;
  // `places` is cells by dimensions, from 0 to 1, which wrap where the period
  // is not 0.
  CellSmoother(const Matrix& places, const Vector& periods);

  // Cells by features, from all the parts of x but one, for each part in turn,
  // and then from all. A feature's widths are weighed by how well they predict
  // each of the parts in use from the rest of them.
  std::vector<Matrix> curves(const Algebra& algebra, View x,
                             const std::vector<int>& y,
                             const std::vector<Index>& part_edges) const;

 private:
  // Cells by cells, for each width.
  std::vector<Matrix> windows_;
};

// Turns the cells' probabilities into values of the stimulus.
class CellLocator {
 public:
  CellLocator() = default;
  // `values` is cells by dimensions.
  CellLocator(Matrix values, Vector periods);

  // For each row of q, the cell that is nearest on average, moved to the mean
  // of the probability around it. Trials by dimensions.
  Matrix locate(const Algebra& algebra, const Matrix& q) const;
  // Between a row of each.
  double distance(const Matrix& a, Index i, const Matrix& b, Index k) const;

 private:
  Matrix values_;
  Vector periods_;
  Matrix distances_;
};

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_CELL_GRID_H_
