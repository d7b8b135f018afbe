#include "glue_analysis.h"

#include <cmath>

#include "support/special.h"

namespace infobound {

namespace {

Trace as_trace(const Rcpp::List& source) {
  const SEXP values = source["values"], clock = source["clock"];
  const Rcpp::NumericVector first = source["first"], zero = source["zero"];
  const std::vector<Window> spans = as_windows(source["recorded"]);
  Trace trace = {REAL(values),
                 REAL(clock),
                 static_cast<std::size_t>(Rf_xlength(clock)),
                 Rcpp::as<std::size_t>(source["stride"]),
                 Rcpp::as<double>(source["slack"]),
                 Rcpp::as<double>(source["period"]),
                 {}};
  for (std::size_t k = 0; k < spans.size(); ++k) {
    const double last = first.at(k) + (trace.samples - 1.0) * trace.stride;
    if (!(first[k] >= 0 && last < Rf_xlength(values))) {
      Rcpp::stop("The recording's samples have been altered.");
    }
    trace.trials.push_back(
        {static_cast<std::size_t>(first[k]), zero.at(k), spans[k]});
  }
  return trace;
}

}  // namespace

std::unique_ptr<Responses> as_responses(const Rcpp::List& source) {
  const SEXP baseline = source["baseline"];
  ResponseRule rule;
  rule.latency = Rcpp::as<bool>(source["latency"]);
  if (!Rf_isNull(baseline)) rule.baseline = as_windows(baseline).at(0);
  if (source.containsElementNamed("values")) {
    return trace_responses(as_trace(source), rule);
  }
  const SEXP trial = source["spike_trial"], time = source["spike_time"];
  const Rcpp::List recorded = source["recorded"];
  return spike_responses(
      {Rcpp::as<int>(source["n_trials"]), INTEGER(trial), REAL(time),
       static_cast<std::size_t>(Rf_xlength(time)), from_zero(recorded["trial"]),
       as_windows(recorded)},
      from_zero(source["trials"]), rule);
}

}  // namespace infobound

// Trials by windows.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_responses(Rcpp::List source, Rcpp::List windows) {
  using namespace infobound;
  const std::vector<Window> edges = as_windows(windows);
  const auto responses = as_responses(source);
  Rcpp::NumericMatrix values(Rf_length(source["trials"]), edges.size());
  double* out = values.begin();
  for (std::size_t k = 0; k < edges.size(); ++k) {
    if (k % 16 == 0) Rcpp::checkUserInterrupt();
    for (const double value : responses->in(edges[k])) {
      *out++ = std::isnan(value) ? NA_REAL : value;
    }
  }
  return values;
}

// Trials by shuffles, from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerMatrix cpp_shuffles(Rcpp::List plan, int first, int count,
                                 Rcpp::List control) {
  using namespace infobound;
  const ShufflePlan own = as_plan(plan);
  Context context = make_context(control);
  const Shuffles shuffles(own, first, count, context);
  Rcpp::IntegerMatrix donors(own.trials.size(), count);
  for (int k = 0; k < count; ++k) {
    for (int trial = 0; trial < donors.nrow(); ++trial) {
      donors(trial, k) = shuffles.donors(k)[trial] + 1;
    }
  }
  return donors;
}

// `statistics` is shuffles by windows, the observed order first.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_p_values(Rcpp::NumericMatrix statistics,
                        std::string correction) {
  using namespace infobound;
  PermutationTest test(statistics.ncol(), as_correction(correction));
  test.start_batch(statistics.nrow());
  for (int window = 0; window < statistics.ncol(); ++window) {
    std::vector<double> column;
    for (int k = 0; k < statistics.nrow(); ++k) {
      const double value = statistics(k, window);
      if (k == 0 && std::isnan(value)) break;
      column.push_back(std::isnan(value) ? -kInfinity : value);
    }
    test.add_window(window, column);
  }
  test.end_batch();
  const PValues p = test.p_values();
  return Rcpp::List::create(Rcpp::Named("p_value") = p.alone,
                            Rcpp::Named("p_adjusted") = p.adjusted);
}
