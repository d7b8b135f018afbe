#include <cmath>
#include <memory>

#include "glue_analysis.h"
#include "glue_information.h"
#include "measures/transfer.h"

namespace infobound {
namespace {

// `job` is from measure_pairs() in R, and must outlive this.
class PairJob {
 public:
  explicit PairJob(const Rcpp::List& job) {
    const Rcpp::List sources = job["sources"], each = job["pairs"];
    for (const Rcpp::List source : sources) {
      responses_.push_back(as_responses(source));
    }
    for (const Rcpp::List pair : each) {
      const std::vector<int> own = from_zero(pair["units"]);
      pairs.push_back(
          {{responses_.at(own[0]).get(), responses_.at(own[1]).get()},
           {from_zero(pair["first"]), from_zero(pair["second"])},
           as_plan(pair["plan"]),
           as_sample(pair["design"])});
    }
  }

  std::vector<UnitPair> pairs;

 private:
  std::vector<std::unique_ptr<Responses>> responses_;
};

void append(std::vector<double>& to, const std::vector<double>& values) {
  for (const double value : values) to.push_back(or_missing(value));
}

}  // namespace
}  // namespace infobound

// For each pair and lag in turn, the transfer_columns of R.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_transfer(Rcpp::List job, Rcpp::List settings,
                                 Rcpp::List control) {
  using namespace infobound;
  const PairJob work(job);
  const TransferSettings transfer = {
      as_windows(settings["bins"]),
      Rcpp::as<std::vector<double>>(settings["lags"]),
      Rcpp::as<double>(settings["width"]),
      Rcpp::as<double>(settings["history"]),
      Rcpp::as<bool>(settings["counts"]),
      Rcpp::as<bool>(settings["given_time"]),
      Rcpp::as<int>(settings["permutations"])};
  const bool tested = transfer.permutations > 0;
  Context context = make_context(control);
  std::vector<double> values;
  for (const Transfer& result :
       transfer_entropy(work.pairs, transfer, *make_average(), context)) {
    for (std::size_t k = 0; k < result.lags.size(); ++k) {
      const TransferAtLag& own = result.lags[k];
      append(values,
             {own.estimate, own.sd, own.log_bf, own.correlation, own.bins,
              own.effective_bins, tested ? result.p.alone[k] : NAN,
              tested ? result.p.adjusted[k] : NAN, result.null});
    }
  }
  return values;
}
