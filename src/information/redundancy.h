// What several sources all say about one target, in nats.
//
// Every definition needs only the table of the target with one source at a
// time. A table has a row for each class of the target and a column for each
// cell of the source, and sums to 1. The tables of one target must have the
// same rows, with the same sums. A row or a column may be empty.
//
// Tables come from posterior_table.h for estimates and their uncertainty, and
// from quick_table.h for permutations.
#ifndef INFOBOUND_INFORMATION_REDUNDANCY_H_
#define INFOBOUND_INFORMATION_REDUNDANCY_H_

#include <vector>

#include "support/algebra.h"

namespace infobound {

enum class Redundancy { kWilliamsBeer, kMinimum, kBroja };

// Far below the sampling error of any experiment.
constexpr double kBrojaGap = 3e-4;

// By class t, p(t) times its specific information. Williams and Beer's
// redundancy sums the least of these, so a caller with many lists of the same
// sources can find them once.
Vector information_by_class(const Matrix& table);
double table_information(const Matrix& table);

// BROJA's takes exactly two sources, and is within half of `gap`. The others
// are exact, and take any number. Any thread may call it.
double redundancy(Redundancy definition,
                  const std::vector<const Matrix*>& sources, Context& context,
                  double gap = kBrojaGap);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_REDUNDANCY_H_
