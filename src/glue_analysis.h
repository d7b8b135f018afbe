// Conversions shared by the glue of the measures that use the analysis layer.
#ifndef INFOBOUND_GLUE_ANALYSIS_H_
#define INFOBOUND_GLUE_ANALYSIS_H_

#include <memory>
#include <string>
#include <vector>

#include "analysis/corrections.h"
#include "analysis/responses.h"
#include "analysis/shuffles.h"
#include "glue.h"

namespace infobound {

inline std::vector<int> from_zero(const Rcpp::IntegerVector& indices) {
  std::vector<int> result(indices.begin(), indices.end());
  for (int& index : result) --index;
  return result;
}

inline std::vector<Window> as_windows(const Rcpp::List& windows) {
  const Rcpp::NumericVector start = windows["start"], end = windows["end"];
  std::vector<Window> result;
  for (R_xlen_t k = 0; k < start.size(); ++k) {
    result.push_back({start[k], end[k]});
  }
  return result;
}

// `source` is from unit_source() in R, and must outlive the result. This is the
// one place where the kind of recording is chosen.
std::unique_ptr<Responses> as_responses(const Rcpp::List& source);

// `plan` is from shuffle_plan() in R.
inline ShufflePlan as_plan(const Rcpp::List& plan) {
  return {from_zero(plan["group"]), from_zero(plan["trials"]),
          Rcpp::as<bool>(plan["shift"]), from_zero(plan["label"]),
          as_seed(plan["seed"])};
}

inline Correction as_correction(const std::string& name) {
  return name == "cluster" ? Correction::kCluster : Correction::kMaximum;
}

}  // namespace infobound

#endif  // INFOBOUND_GLUE_ANALYSIS_H_
