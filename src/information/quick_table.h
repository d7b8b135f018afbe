// Cheap stand-ins for the posterior's tables, for what permutation tests
// compare. A table costs one pass over the trials. Its counts are smoothed by a
// few polynomials in a response's ranks, each shrunk by how far it stands above
// noise, as in the smooth shapes' first step.
//
// Amounts from these are not estimates. Compare a shuffle's only with the same
// amount of the observed order, and take the level of a null from posterior
// tables of a few shuffles.
#ifndef INFOBOUND_INFORMATION_QUICK_TABLE_H_
#define INFOBOUND_INFORMATION_QUICK_TABLE_H_

#include <vector>

#include "information/sample.h"
#include "support/algebra.h"

namespace infobound {

// A target or a source, with one trial a row. Make it once for all shuffles.
struct QuickVariable {
  explicit QuickVariable(const std::vector<int>& labels);
  explicit QuickVariable(const Measure& response);

  // By trial.
  std::vector<int> cell;
  // By cell.
  Vector shares;
  // Cells by orthonormal scores. Labels have none.
  Matrix scores;
};

// Trial k of the target goes with trial donors[k] of the source, or with its
// own if there are no donors. Any thread may call it.
Matrix quick_table(const QuickVariable& target, const QuickVariable& source,
                   const int* donors = nullptr);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_QUICK_TABLE_H_
