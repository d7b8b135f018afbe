#include "information/code.h"

namespace infobound {

void add_decoder(const std::vector<int>& cell_of_row, const Matrix& probability,
                 double weight, Description& description) {
  for (int group = 0; group < description.groups.size(); ++group) {
    const int cell = cell_of_row[description.groups.first_row[group]];
    const auto baseline = description.baseline.row(group);
    description.probability.row(group) +=
        weight * (probability.row(cell) - baseline);
  }
}

}  // namespace infobound
