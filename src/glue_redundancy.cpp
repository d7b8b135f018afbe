// The core for redundancy on its own, for tests to check.
#include "glue_redundancy.h"

#include "glue_algebra.h"
#include "glue_information.h"
#include "information/posterior_table.h"
#include "information/quick_table.h"

// [[Rcpp::export(rng = false)]]
double cpp_redundancy(Rcpp::List tables, std::string definition, double gap,
                      Rcpp::List control) {
  using namespace infobound;
  Context context = make_context(control);
  std::vector<Matrix> own;
  for (const SEXP table : tables) own.emplace_back(as_view(table).map());
  std::vector<const Matrix*> sources;
  for (const Matrix& table : own) sources.push_back(&table);
  return redundancy(as_redundancy(definition), sources, context, gap);
}

// The target is the sample's measured stimulus if it has one, or else its
// labels. With `turn` it is the response, and the labels are the source.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tables(Rcpp::List sample, bool turn, int draws, int stream,
                      Rcpp::List control) {
  using namespace infobound;
  Context context = make_context(control);
  Sample own = as_sample(sample);
  const Measure& response = own.responses[0];
  QuickVariable target(own.stimulus), source(response);
  if (!own.is_labelled()) {
    const Measure measure = own.measured_stimulus[0];
    set_target(own, measure, target_cells(measure));
    target = QuickVariable(measure);
  }
  TableFit fit = fit_table(own, {}, *make_average(), context);
  if (turn) {
    fit = turned(fit, target_cells(response));
    std::swap(target, source);
  }
  const PosteriorTable posterior(fit);
  Rcpp::List drawn;
  for (const Matrix& table : posterior.draws(draws, stream, context)) {
    drawn.push_back(to_r(table));
  }
  return Rcpp::List::create(
      Rcpp::Named("estimate") = fit.estimate.summary.estimate,
      Rcpp::Named("sd") = fit.estimate.summary.sd,
      Rcpp::Named("table") = to_r(posterior.table()),
      Rcpp::Named("draws") = drawn,
      Rcpp::Named("quick") = to_r(quick_table(target, source)));
}
