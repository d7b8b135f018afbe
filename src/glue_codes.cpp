// Parts of the default estimator on their own, for tests to check.
#include <map>
#include <numeric>
#include <string>

#include "binning/adaptive_moments.h"
#include "glue_binning.h"
#include "glue_information.h"
#include "information/shapes.h"
#include "information/shuffle_statistic.h"
#include "support/distributions.h"

// By the engine, and then by the sums for small tables if those apply.
// [[Rcpp::export(rng = false)]]
std::map<std::string, double> cpp_steps_at(Rcpp::List counts, double beta,
                                           double worth, Rcpp::List control) {
  using namespace infobound;
  Context context = make_context(control);
  const CountTable table(as_tallies(counts));
  const AdaptiveModel model(table, {beta}, context.vector_path(), worth);
  const BinLimit limit = {table.cells(), false};
  std::map<std::string, double> result;
  const auto add = [&](const std::string& route, double log_bf,
                       StepsMoments moments, const auto& posterior) {
    const std::vector<double> decoder = steps_decoder(model, posterior);
    // The mean probability that a trial's own stimulus gets.
    double hits = 0;
    for (const Tally& own : table.entries()) {
      hits += own.count * decoder[own.value * table.stimuli() + own.stimulus];
    }
    result.insert({{route + "log_bf", log_bf},
                   {route + "of_model", moments.of_model},
                   {route + "on_sample", moments.on_sample},
                   {route + "left_out", moments.left_out},
                   {route + "hits", hits / table.total()},
                   {route + "variance", moments.variance}});
  };
  const Posterior posterior(model, limit, context);
  add("", posterior.log_marginal(), steps_moments(model, posterior), posterior);
  TermsMemo memo;
  if (const auto small = small_steps(model, limit, memo, context, true)) {
    const SmallSteps::Point& own = small->points[0];
    add("small_", own.log_marginal, own.moments, own);
  }
  return result;
}

// [[Rcpp::export(rng = false)]]
double cpp_steps_evidence(Rcpp::List counts, std::vector<double> betas,
                          Rcpp::List control) {
  using namespace infobound;
  Context context = make_context(control);
  const CountTable table(as_tallies(counts));
  const AdaptiveModel model(table, betas, context.vector_path());
  return Posterior(model, BinLimit::choose(0, table.stimuli()), context)
      .log_marginal();
}

// A row for each affordable variant of the smooth shapes. With no `repeats`, a
// small table gets the search for small problems alone.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_smooth_at(Rcpp::List sample, double tau, int repeats,
                         Rcpp::List control) {
  using namespace infobound;
  Context context = make_context(control);
  const Strata strata(as_sample(sample), 1);
  TermsMemo memo;
  const Catalogue catalogue = shapes_of_dependence(strata, 0, memo, context);
  std::vector<std::string> names;
  std::vector<double> log_bf, mean, variance, bound;
  for (const Variant& variant : catalogue.variants) {
    const std::string& name = catalogue.shapes[variant.shape].name;
    const auto code = name == "steps" ? nullptr : variant.make();
    if (!code) continue;
    names.push_back(name);
    // Each search starts from the last, so the scales round it find the mode.
    for (int k = 0; k < repeats; ++k) code->log_bf(tau * (1 + k * 1e-9), true);
    const double last = tau * (1 + repeats * 1e-9);
    log_bf.push_back(code->log_bf(last, true));
    const CodeMoments moments = code->moments(last);
    const Moments whole = mixture_moments(moments.parts);
    mean.push_back(whole.mean);
    variance.push_back(whole.variance);
    bound.push_back(moments.bound);
  }
  return Rcpp::List::create(
      Rcpp::Named("shape") = names, Rcpp::Named("log_bf") = log_bf,
      Rcpp::Named("information") = mean, Rcpp::Named("variance") = variance,
      Rcpp::Named("bound") = bound);
}

// The statistic that a scan tests, under each column of labels.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_scan_statistic(std::vector<double> response,
                                       Rcpp::IntegerMatrix labels,
                                       std::vector<int> stratum,
                                       Rcpp::List control) {
  using namespace infobound;
  Context context = make_context(control);
  const int* own = labels.begin();
  const Sample sample(response, {own, own + labels.nrow()}, stratum);
  std::vector<int> rows(sample.rows());
  std::iota(rows.begin(), rows.end(), 0);
  Labellings labellings(sample.stimulus, labels.ncol());
  for (int k = 0; k < labels.ncol(); ++k, own += rows.size()) {
    labellings.set(k, {own, own + rows.size()}, rows.data());
  }
  return ShuffleStatistic(sample, context).scores(labellings);
}

// The log tails at x of Gamma(a) and of F(a, b), and the first one's inverse.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_tails(double x, double a, double b) {
  using namespace infobound;
  const double above = Gamma(a).log_above(x);
  return {above, log_f_above(x, a, b), Gamma(a).upper_quantile(above)};
}
