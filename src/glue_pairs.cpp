#include <cmath>
#include <memory>

#include "glue_analysis.h"
#include "glue_information.h"
#include "glue_redundancy.h"
#include "measures/pairs.h"

// `job` is from pair_job() in R. It gives a row for each pair and window, with
// the pair_suffixes of each of R's pair_amounts, and then its pair_columns.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_pairs(Rcpp::List job, Rcpp::List settings,
                              Rcpp::List control) {
  using namespace infobound;
  PairSession session = {
      as_sample(job["design"]), as_plan(job["plan"]), {}, {}};
  std::vector<std::unique_ptr<Responses>> responses;
  for (const Rcpp::List unit : Rcpp::List(job["units"])) {
    responses.push_back(as_responses(unit["source"]));
    session.units.push_back({responses.back().get(), from_zero(unit["places"]),
                             Rcpp::as<bool>(unit["wanders"])});
  }
  const std::vector<int> first = from_zero(job["first"]),
                         second = from_zero(job["second"]);
  for (std::size_t k = 0; k < first.size(); ++k) {
    session.pairs.push_back({first[k], second.at(k)});
  }
  const PairSettings own = {
      as_redundancy(Rcpp::as<std::string>(settings["redundancy"])),
      Rcpp::as<int>(settings["permutations"]),
      Rcpp::as<double>(settings["level"])};
  const std::vector<Window> windows = as_windows(settings["windows"]);
  const auto estimator = make_average();
  Context context = make_context(control);
  context.expect_work(first.size() * windows.size() * pair_work(own));

  constexpr int kColumns = 48;
  Rcpp::NumericMatrix values(first.size() * windows.size(), kColumns);
  for (std::size_t window = 0; window < windows.size(); ++window) {
    std::size_t row = window;
    for (const PairAmounts& pair :
         pair_information(session, windows[window], own, *estimator, context)) {
      int column = 0;
      const auto put = [&](double value) {
        values(row, column++) = pair.trials > 0 ? or_missing(value) : NA_REAL;
      };
      for (const Amount& amount :
           {pair.first, pair.second, pair.joint, pair.shuffled, pair.synergy,
            pair.noise_effect, pair.noise_dependent, pair.redundant,
            pair.unique_first, pair.unique_second, pair.complementary}) {
        put(amount.mean);
        put(std::sqrt(amount.variance));
        for (const double end : amount.interval) put(end);
      }
      put(pair.log_bf);
      put(pair.n_effective);
      put(pair.noise_p);
      values(row, column) = static_cast<double>(pair.trials);
      row += windows.size();
    }
  }
  return values;
}
