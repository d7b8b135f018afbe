#include <cmath>

#include "glue_analysis.h"
#include "glue_information.h"
#include "measures/transfer.h"

namespace infobound {
namespace {

// `job` is from transfer_job() in R, and must outlive the result.
TransferJob as_transfer_job(const Rcpp::List& job) {
  const Rcpp::List units = job["units"], tasks = job["tasks"];
  TransferJob result;
  for (const Rcpp::List unit : units) {
    result.units.push_back(
        {as_responses(unit["source"]), from_zero(unit["places"])});
  }
  result.stimulus = from_zero(job["stimulus"]);
  for (const Rcpp::List task : tasks) {
    result.tasks.push_back({Rcpp::as<int>(task["target"]) - 1,
                            from_zero(task["sources"]),
                            from_zero(task["given"]), as_plan(task["plan"])});
  }
  return result;
}

}  // namespace
}  // namespace infobound

// For each task, source and lag in turn, the transfer_columns of R.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_transfer(Rcpp::List job, Rcpp::List settings,
                                 Rcpp::List control) {
  using namespace infobound;
  const TransferSettings transfer = {
      as_windows(settings["bins"]),
      Rcpp::as<int>(settings["first"]),
      Rcpp::as<std::vector<int>>(settings["lag_bins"]),
      Rcpp::as<std::vector<double>>(settings["lag_offsets"]),
      Rcpp::as<int>(settings["history"]),
      Rcpp::as<bool>(settings["counts"]),
      Rcpp::as<bool>(settings["given_time"]),
      Rcpp::as<bool>(settings["slow_rates"]),
      Rcpp::as<int>(settings["permutations"])};
  const bool tested = transfer.permutations > 0;
  Context context = make_context(control);
  std::vector<double> values;
  for (const std::vector<Transfer>& task :
       transfer_entropy(as_transfer_job(job), transfer, context)) {
    for (const Transfer& pair : task) {
      for (std::size_t k = 0; k < pair.lags.size(); ++k) {
        const TransferAtLag& own = pair.lags[k];
        for (const double value :
             {own.estimate, own.sd, own.log_bf, own.correlation, own.bins,
              own.effective_bins, tested ? pair.p.alone[k] : NAN,
              tested ? pair.p.adjusted[k] : NAN, pair.null}) {
          values.push_back(or_missing(value));
        }
      }
    }
  }
  return values;
}
