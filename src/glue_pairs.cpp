#include <cmath>
#include <memory>

#include "glue_analysis.h"
#include "glue_information.h"
#include "measures/pairs.h"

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

// For each pair in turn, the pair_columns of R and then each shuffle's
// estimate.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_pairs(Rcpp::List job, Rcpp::List settings,
                              Rcpp::List control) {
  using namespace infobound;
  const PairJob work(job);
  const auto estimator = make_average();
  Context context = make_context(control);
  std::vector<double> values;
  for (const PairInformation& own : pair_information(
           work.pairs, as_windows(settings["window"]).at(0),
           Rcpp::as<int>(settings["shuffles"]), *estimator, context)) {
    append(values,
           {own.first.estimate, own.second.estimate, own.joint.estimate,
            own.first.sd, own.second.sd, own.joint.sd, own.first_variance,
            own.second_variance, own.joint_variance, own.synergy_variance,
            own.least_specific, own.joint.log_bf, own.joint.n_effective,
            own.first.log_bf, own.second.log_bf});
    append(values, own.shuffled);
  }
  return values;
}
