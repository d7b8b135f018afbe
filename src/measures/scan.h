// The information of every unit in every window, with permutation tests.
#ifndef INFOBOUND_MEASURES_SCAN_H_
#define INFOBOUND_MEASURES_SCAN_H_

#include <array>
#include <cmath>
#include <memory>
#include <vector>

#include "analysis/corrections.h"
#include "analysis/responses.h"
#include "analysis/shuffles.h"
#include "information/estimator.h"
#include "support/context.h"

namespace infobound {

struct ScanUnit {
  std::unique_ptr<Responses> responses;
  // The trials in use, with no response. A measured stimulus's labels are
  // coarse cells of it, which the shuffles compare.
  Sample design;
  ShufflePlan plan;
  // By trial: the strata of the shuffles' statistic, which include cells of any
  // measured condition.
  std::vector<int> tested_stratum;
  // By trial, or empty: parts, from 0, to estimate without in turn.
  std::vector<int> part;
  // By trial, or empty: the row of Scan::errors to add its error terms to.
  std::vector<int> error_row;
};

struct ScanSettings {
  std::vector<Window> windows;
  double level;
  // Is the observed statistic to allow for drift? Is that within the plan's
  // groups, where these are finer than the strata?
  bool tests_allow, within_groups;
  int permutations;
  Correction correction;
  // Counting the observed order: the shuffles held at once, and how many of
  // the first batch are ranked for tests of a population.
  int batch, ranked;
  // Is the largest statistic over all units wanted?
  bool together;
  // Is the evidence by scale wanted, for pooling?
  bool by_scale;
  // By window: its column of Scan::errors, or -1.
  std::vector<int> error_column;
  int error_rows, error_columns;
};

struct ScanCell {
  int trials = 0;
  // Not numbers if there is no trial, or if several stimuli all lack repeats.
  Summary summary = {NAN, NAN, NAN, NAN, NAN, NAN};
  std::array<double, 2> interval = {NAN, NAN};
  Drift drift;
  ByScale by_scale;
  // The sum of the squares of its error terms.
  double error_squares = 0;
  // By part.
  std::vector<double> without;
};

struct UnitScan {
  std::vector<ScanCell> cells;
  // The rest need permutations.
  PValues p;
  // By window, as from PermutationTest::observed().
  std::vector<double> observed;
  // [window * ranked + shuffle], as from rank_bytes().
  std::vector<unsigned char> ranks;
  // The mean estimate of a few shuffles.
  double null = NAN;
};

struct Scan {
  std::vector<UnitScan> units;
  // By shuffle, the largest statistic of any unit.
  std::vector<double> largest;
  // Sums over units of error_terms(), column after column.
  std::vector<double> errors;
};

Scan scan_units(const std::vector<ScanUnit>& units,
                const ScanSettings& settings, const Estimator& estimator,
                Context& context);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_SCAN_H_
