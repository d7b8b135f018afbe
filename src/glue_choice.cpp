#include "glue_analysis.h"
#include "glue_information.h"
#include "measures/choice.h"

// `jobs` are from choice_job() in R. For each job and window in turn, gives a
// row of `cells`, with the choice_fields of R. Also gives each shuffle's
// `largest` statistic.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_choice(Rcpp::List jobs, Rcpp::List settings,
                      Rcpp::List control) {
  using namespace infobound;
  std::vector<ChoiceUnit> units;
  for (const Rcpp::List job : jobs) {
    units.push_back({as_responses(job["source"]), as_sample(job["design"]),
                     from_zero(job["choice"]), from_zero(job["group"]),
                     as_plan(job["plan"])});
  }
  const ChoiceSettings scan = {
      as_windows(settings["windows"]), Rcpp::as<double>(settings["level"]),
      Rcpp::as<int>(settings["permutations"]),
      as_correction(Rcpp::as<std::string>(settings["correction"])),
      Rcpp::as<int>(settings["batch"])};
  Context context = make_context(control);
  const ChoiceScan results = scan_choices(units, scan, context);

  const bool tested = scan.permutations > 0;
  Rcpp::NumericMatrix cells(units.size() * scan.windows.size(), 19);
  int row = 0;
  for (const UnitChoice& result : results.units) {
    for (std::size_t k = 0; k < result.cells.size(); ++k, ++row) {
      const ChoiceCell& cell = result.cells[k];
      const Intersection& own = cell.amounts;
      int column = 0;
      for (const double value :
           {own.about_stimulus, own.about_choice, own.choice_given_stimulus,
            cell.probability, own.estimate, own.sd, own.interval[0],
            own.interval[1], own.null, tested ? result.p.alone[k] : NAN,
            tested ? result.p.adjusted[k] : NAN,
            static_cast<double>(cell.trials), own.n_effective, own.bound,
            own.ceiling, own.drift_p, own.tuning_log_bf, own.behaviour_log_bf,
            tested ? result.observed[k] : NAN}) {
        cells(row, column++) = or_missing(value);
      }
    }
  }
  return Rcpp::List::create(Rcpp::Named("cells") = cells,
                            Rcpp::Named("largest") = results.largest);
}
