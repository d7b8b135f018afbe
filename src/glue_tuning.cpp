#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "glue_binning.h"
#include "glue_information.h"
#include "measures/tuning.h"

namespace infobound {
namespace {

Rcpp::List as_list(const tuning::Tuning& tuning, double level, double ceiling) {
  using Rcpp::Named;
  const Moments& given = tuning.information;
  const Moments whole = with_independence(given, tuning.log_odds);
  const std::array<double, 2> ends = mixture_interval(
      {{1, given.mean, given.variance}}, tuning.log_odds, level);
  return Rcpp::List::create(
      Named("estimate") = std::min(whole.mean, ceiling),
      Named("sd") = std::sqrt(whole.variance),
      Named("conf_low") = std::min(ends[0], ceiling),
      Named("conf_high") = std::min(ends[1], ceiling),
      Named("log_bf") = tuning.log_bf,
      Named("n_effective") = tuning.n_effective,
      Named("per_spike") = tuning.per_spike.mean,
      Named("per_spike_sd") = std::sqrt(tuning.per_spike.variance),
      Named("curve") = infobound::as_list(tuning.curve),
      Named("p_value") = tuning.p_value);
}

}  // namespace
}  // namespace infobound

// `windows` is a sample whose labels are places, from 0. `responses` has a
// vector for each unit, which is missing where the unit was not observed.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tuning(Rcpp::List windows, int places, Rcpp::List responses,
                      std::vector<double> shifts, bool are_counts, double level,
                      Rcpp::List control) {
  using namespace infobound;
  Context context = make_context(control);
  const tuning::TuningDesign design(as_sample(windows), places,
                                    std::move(shifts), context);
  std::vector<std::vector<double>> units;
  for (R_xlen_t k = 0; k < responses.size(); ++k) {
    units.push_back(Rcpp::as<std::vector<double>>(responses[k]));
  }
  std::vector<tuning::Tuning> tunings(units.size());
  context.expect_work(units.size());
  context.parallel_for(units.size(), [&](std::size_t unit, int) {
    tunings[unit] = design.fit(units[unit], are_counts);
    context.finish_work();
  });
  Rcpp::List result(units.size());
  for (std::size_t k = 0; k < units.size(); ++k) {
    result[k] = as_list(tunings[k], level, design.ceiling());
  }
  return result;
}
