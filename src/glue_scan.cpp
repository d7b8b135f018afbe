#include <algorithm>
#include <cmath>

#include "glue_analysis.h"
#include "glue_information.h"
#include "measures/scan.h"

// `jobs` are from scan_job() in R. For each job and window in turn, gives a row
// of `cells`, with the scan_fields of R; a column of the shuffles' `ranks`; and
// a column each of the estimates `without` each part and of the evidence
// `by_scale`. Also gives each shuffle's `largest` statistic, and the summed
// `errors`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_scan(Rcpp::List jobs, Rcpp::List settings, Rcpp::List control) {
  using namespace infobound;
  std::vector<ScanUnit> units;
  for (const Rcpp::List job : jobs) {
    units.push_back({as_responses(job["source"]), as_sample(job["design"]),
                     as_plan(job["plan"]), from_zero(job["tested_stratum"]),
                     from_zero(job["part"]), from_zero(job["error_row"])});
  }
  const ScanSettings scan = {
      as_windows(settings["windows"]),
      Rcpp::as<double>(settings["level"]),
      Rcpp::as<bool>(settings["tests_allow"]),
      Rcpp::as<bool>(settings["within_groups"]),
      Rcpp::as<int>(settings["permutations"]),
      as_correction(Rcpp::as<std::string>(settings["correction"])),
      Rcpp::as<int>(settings["batch"]),
      Rcpp::as<int>(settings["ranked"]),
      Rcpp::as<bool>(settings["together"]),
      Rcpp::as<bool>(settings["by_scale"]),
      from_zero(settings["error_column"]),
      Rcpp::as<int>(settings["error_rows"]),
      Rcpp::as<int>(settings["error_columns"])};
  const auto estimator = as_estimator(settings["prior"]);
  Context context = make_context(control);
  const Scan results = scan_units(units, scan, *estimator, context);

  const bool tested = scan.permutations > 0;
  Rcpp::NumericMatrix cells(units.size() * scan.windows.size(), 15);
  Rcpp::RawMatrix ranks(tested ? scan.ranked : 0, cells.nrow());
  Rcpp::NumericMatrix without(Rcpp::as<int>(settings["parts"]), cells.nrow());
  without.fill(NA_REAL);
  Rcpp::RawMatrix by_scale(scan.by_scale ? sizeof(ByScale) : 0, cells.nrow());
  unsigned char* bytes = by_scale.begin();
  unsigned char* rank = ranks.begin();
  int row = 0;
  for (const UnitScan& result : results.units) {
    rank = std::copy(result.ranks.begin(), result.ranks.end(), rank);
    for (std::size_t k = 0; k < result.cells.size(); ++k, ++row) {
      const ScanCell& cell = result.cells[k];
      const Summary& own = cell.summary;
      int column = 0;
      for (const double value :
           {own.estimate, own.sd, cell.interval[0], cell.interval[1], own.bound,
            own.ceiling, own.log_bf, tested ? result.p.alone[k] : NAN,
            tested ? result.p.adjusted[k] : NAN,
            static_cast<double>(cell.trials), own.n_effective, result.null,
            cell.drift.reported_p(), tested ? result.observed[k] : NAN,
            cell.error_squares}) {
        cells(row, column++) = or_missing(value);
      }
      if (scan.by_scale) bytes = put_by_scale(cell.by_scale, bytes);
      std::transform(cell.without.begin(), cell.without.end(),
                     without.column(row).begin(), or_missing);
    }
  }
  return Rcpp::List::create(
      Rcpp::Named("cells") = cells, Rcpp::Named("ranks") = ranks,
      Rcpp::Named("without") = without, Rcpp::Named("by_scale") = by_scale,
      Rcpp::Named("largest") = results.largest,
      Rcpp::Named("errors") = Rcpp::NumericMatrix(
          scan.error_rows, scan.error_columns, results.errors.begin()));
}
