#include "glue.h"
#include "recording/dropouts.h"
#include "recording/loop.h"

namespace infobound {
namespace {

// From the two columns of a matrix, or two vectors end to end.
std::vector<Stretch> as_stretches(const Rcpp::NumericVector& ends) {
  const R_xlen_t n = ends.size() / 2;
  std::vector<Stretch> stretches(n);
  for (R_xlen_t k = 0; k < n; ++k) stretches[k] = {ends[k], ends[n + k]};
  return stretches;
}

}  // namespace
}  // namespace infobound

// `times` must hold doubles, which are read in place. Returns for each unit the
// start, end, rate and flag `lost` of one dropout after another.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_dropouts(Rcpp::List times, Rcpp::List observed,
                             Rcpp::NumericVector trials,
                             std::vector<double> onsets,
                             std::vector<double> stops, Rcpp::List labels,
                             bool continuous, double false_alarm,
                             Rcpp::List control) {
  using namespace infobound;
  Context context = make_context(control);
  std::vector<SpikeTrain> trains;
  for (R_xlen_t unit = 0; unit < times.size(); ++unit) {
    const SEXP own = times[unit];
    trains.push_back(
        {REAL(own), REAL(own) + XLENGTH(own), as_stretches(observed[unit])});
  }
  std::vector<Grouping> groupings;
  for (const SEXP label : labels)
    groupings.push_back(Rcpp::as<Grouping>(label));
  const auto lost =
      find_dropouts(Timeline(as_stretches(trials), onsets, stops), groupings,
                    trains, continuous, false_alarm, context);
  Rcpp::List result(times.size());
  for (R_xlen_t unit = 0; unit < times.size(); ++unit) {
    std::vector<double> ends;
    for (const Dropout& dropout : lost[unit]) {
      ends.insert(ends.end(), {dropout.time.from, dropout.time.to, dropout.rate,
                               1.0 * dropout.lost});
    }
    result[unit] = ends;
  }
  return result;
}

// The `loops` and what they `missed`, with a column for each series.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_close_loops(Rcpp::NumericMatrix series, double low, double high,
                           int size) {
  Rcpp::NumericMatrix loops(Rcpp::no_init(size, series.ncol()));
  Rcpp::NumericMatrix missed(Rcpp::no_init(size, series.ncol()));
  for (int k = 0; k < series.ncol(); ++k) {
    infobound::close_loop(&series(0, k), series.nrow(), {low, high}, size,
                          &loops(0, k), &missed(0, k));
  }
  return Rcpp::List::create(Rcpp::Named("loops") = loops,
                            Rcpp::Named("missed") = missed);
}
