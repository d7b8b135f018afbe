#include "glue_algebra.h"
#include "glue_analysis.h"
#include "glue_information.h"
#include "information/redundancy.h"
#include "measures/feature_transfer.h"

// `job` is from feature_job() in R. Gives a row for each pair, lag and time,
// with the feature_fields of R.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_feature_transfer(Rcpp::List job, Rcpp::List settings,
                                         Rcpp::List control) {
  using namespace infobound;
  FeatureUnits units = {as_sample(job["design"]),
                        from_zero(job["neighbours"]),
                        {},
                        {},
                        nullptr,
                        {},
                        Rcpp::as<bool>(job["counts"])};
  for (const Rcpp::List sender : Rcpp::List(job["senders"])) {
    units.senders.push_back(
        {as_responses(sender["source"]), as_plan(sender["plan"])});
  }
  for (const Rcpp::List source : Rcpp::List(job["receivers"])) {
    units.receivers.push_back(as_responses(source));
  }
  if (!Rf_isNull(job["given"])) units.given = as_responses(job["given"]);
  const std::vector<int> from = from_zero(job["from"]),
                         to = from_zero(job["to"]);
  for (std::size_t k = 0; k < from.size(); ++k) {
    units.pairs.push_back({from[k], to.at(k)});
  }
  Context context = make_context(control);
  const std::vector<FeatureCell> cells = scan_feature_transfer(
      units,
      {as_windows(settings["windows"]), from_zero(settings["present"]),
       from_zero(settings["past"]), from_zero(settings["series"]),
       Rcpp::as<double>(settings["level"]),
       Rcpp::as<int>(settings["permutations"])},
      context);
  Rcpp::NumericMatrix values(cells.size(), 9);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const FeatureCell& cell = cells[row];
    const FeatureTransfer& own = cell.amounts;
    int column = 0;
    for (const double value :
         {own.estimate, own.error.sd, own.error.ends[0], own.error.ends[1],
          own.null, cell.p, cell.p_adjusted, static_cast<double>(cell.trials),
          own.n_effective}) {
      values(row, column++) = or_missing(value);
    }
  }
  return values;
}

// For tests. Each list has a target's tables, in the order of Sources.
// [[Rcpp::export(rng = false)]]
double cpp_feature_amount(Rcpp::List of_stimulus, Rcpp::List of_receiver) {
  using namespace infobound;
  const auto as_sources = [](const Rcpp::List& tables) {
    const auto own = [&](int k) {
      return k < tables.size() ? information_by_class(as_view(tables[k]).map())
                               : Vector();
    };
    return Sources{own(0), own(1), own(2), own(3)};
  };
  return feature_transfer(as_sources(of_stimulus), as_sources(of_receiver));
}
