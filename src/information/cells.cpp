#include "information/cells.h"

#include <algorithm>

#include "support/special.h"

namespace infobound {

Cells::Cells(const Tallied& values, const std::vector<double>& count, int most,
             Spacing spacing)
    : of_row(values.group) {
  const std::vector<int> cell =
      merge_values(values.totals(count), most, spacing);
  trials.resize(cell.back() + 1);
  for (std::size_t row = 0; row < of_row.size(); ++row) {
    trials[of_row[row] = cell[of_row[row]]] += count[row];
  }
}

Grid::Grid(std::vector<Cut> cuts, const std::vector<double>& count, int most) {
  std::vector<Cells> along;
  for (bool fits = false; !fits;) {
    along.clear();
    for (Cut& cut : cuts) {
      const Cells& own =
          along.emplace_back(*cut.values, count, cut.most, cut.spacing);
      cells = along.size() == 1 ? tally(own.of_row) : tally(cells, own.of_row);
      cut.most = std::max(cut.most / 2, 2);
    }
    const std::vector<double> totals = cells.totals(count);
    trials = Eigen::Map<const Vector>(totals.data(), cells.size());
    fits = (trials.array() > 0).count() <= most;
  }
  for (std::size_t k = 0; k < cuts.size(); ++k) {
    const Measure& measure = *cuts[k].measure;
    std::vector<double> mean(along[k].size());
    for (std::size_t row = 0; row < count.size(); ++row) {
      const int cell = along[k].of_row[row];
      mean[cell] += count[row] / along[k].trials[cell] * measure.values[row];
    }
    Axis& axis = axes.emplace_back(Axis{Ranks(along[k].trials), {}, {}});
    for (const std::size_t row : cells.first_row) {
      axis.cell.push_back(along[k].of_row[row]);
    }
    for (std::size_t cell = 0; measure.period > 0 && cell < mean.size();
         ++cell) {
      axis.angles.push_back(2 * kPi * mean[cell] / measure.period);
    }
  }
}

Tallies tallies_of(const std::vector<int>& value, int values,
                   const Tallied& labels, const std::vector<double>& count) {
  const Tallied cells = tally(tally(value), labels.group);
  const std::vector<double> totals = cells.totals(count);
  Tallies result = {values, labels.size(), {}};
  for (int k = 0; k < cells.size(); ++k) {
    const std::size_t row = cells.first_row[k];
    if (totals[k] > 0) {
      result.entries.push_back({value[row], labels.group[row], totals[k]});
    }
  }
  return result;
}

std::vector<int> cells_between(const Binning& edges,
                               const std::vector<int>& value) {
  std::vector<int> of_value(edges.back());
  for (std::size_t cell = 0; cell + 1 < edges.size(); ++cell) {
    std::fill(of_value.begin() + edges[cell],
              of_value.begin() + edges[cell + 1], static_cast<int>(cell));
  }
  std::vector<int> cells(value.size());
  for (std::size_t row = 0; row < value.size(); ++row) {
    cells[row] = of_value[value[row]];
  }
  return cells;
}

}  // namespace infobound
