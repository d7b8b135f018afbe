#include "information/redundancy.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "information/broja.h"
#include "support/special.h"

namespace infobound {

Vector information_by_class(const Matrix& table) {
  const Vector classes = table.rowwise().sum();
  Vector result = Vector::Zero(table.rows());
  for (Index a = 0; a < table.cols(); ++a) {
    const double cell = table.col(a).sum();
    for (Index t = 0; t < table.rows(); ++t) {
      const double p = table(t, a);
      if (p > 0) result[t] += p * std::log(p / cell / classes[t]);
    }
  }
  return result.cwiseMax(0);
}

double table_information(const Matrix& table) {
  return information_by_class(table).sum();
}

double redundancy(Redundancy definition,
                  const std::vector<const Matrix*>& sources, Context& context,
                  double gap) {
  if (definition == Redundancy::kBroja) {
    if (sources.size() != 2) {
      throw std::invalid_argument("BROJA's redundancy takes two sources.");
    }
    return broja_redundancy(*sources[0], *sources[1], gap, context);
  }
  Vector least = Vector::Constant(sources[0]->rows(), kInfinity);
  double least_sum = kInfinity;
  for (const Matrix* source : sources) {
    const Vector own = information_by_class(*source);
    least = least.cwiseMin(own);
    least_sum = std::min(least_sum, own.sum());
  }
  return definition == Redundancy::kMinimum ? least_sum : least.sum();
}

}  // namespace infobound
