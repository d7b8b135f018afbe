#include <utility>

#include "glue_analysis.h"
#include "measures/spike_metric.h"
#include "measures/word_entropy.h"

// `trains` holds each trial's times in order. `donors` is trials by
// relabellings, with the observed order first. `information` has a column for
// each of those; `scores` and `chosen` are for the first.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_metric_information(Rcpp::List trains, std::vector<double> costs,
                                  Rcpp::List plan, Rcpp::IntegerMatrix donors,
                                  Rcpp::List control) {
  using namespace infobound;
  const SEXP y = plan["y"];
  const MetricDesign design{Rf_nlevels(y), from_zero(y),
                            from_zero(plan["fold"]), from_zero(plan["group"])};
  const std::vector<int> donor = from_zero(donors);
  const std::size_t n = trains.size(), columns = costs.size() + 1;
  Rcpp::NumericMatrix information(columns, donors.ncol()), scores(n, columns);
  double* const means = information.begin();
  Context context = make_context(control);
  context.expect_work(n + donors.ncol());
  const Nearness nearness(context, Rcpp::as<std::vector<Train>>(trains), costs);
  MetricInformation observed;
  context.parallel_for(donors.ncol(), [&](std::size_t k, int) {
    MetricDesign own = design;
    for (std::size_t i = 0; i < n; ++i) {
      own.y[i] = design.y[donor[k * n + i]];
      own.fold[i] = design.fold[donor[k * n + i]];
    }
    MetricInformation found = classify_trains(context, nearness, own);
    for (std::size_t c = 0; c < columns; ++c) {
      means[k * columns + c] = found.scores.col(c).mean();
    }
    if (k == 0) observed = std::move(found);
    context.finish_work();
  });
  std::copy_n(observed.scores.data(), n * columns, scores.begin());
  for (int& cost : observed.chosen) ++cost;
  return Rcpp::List::create(Rcpp::Named("information") = information,
                            Rcpp::Named("scores") = scores,
                            Rcpp::Named("chosen") = observed.chosen);
}

// `counts` is trials by bins, and `resamplings` a data frame. The result has
// matrices of resamplings by lengths.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_word_entropies(Rcpp::IntegerMatrix counts, Rcpp::List plan,
                              std::vector<int> lengths, Rcpp::List resamplings,
                              Rcpp::List control) {
  using namespace infobound;
  const Raster raster{counts.nrow(), counts.ncol(), counts.begin(),
                      Rcpp::as<std::vector<int>>(plan["stimulus_edges"]),
                      Rcpp::as<std::vector<int>>(plan["pool_edges"])};
  const std::vector<int> without = from_zero(resamplings["without"]);
  const Rcpp::LogicalVector turn = resamplings["turn"],
                            relabel = resamplings["relabel"],
                            whole = resamplings["whole"];
  std::vector<Resampling> each;
  for (std::size_t k = 0; k < without.size(); ++k) {
    each.push_back({without[k], turn[k] != 0, relabel[k] != 0, whole[k] != 0});
  }
  Context context = make_context(control);
  const std::vector<WordEntropy> found =
      word_entropies(context, raster, lengths, from_zero(plan["block"]), each,
                     as_seed(plan["seed"]));
  Rcpp::List result;
  const auto add = [&](const char* name, double WordEntropy::*field) {
    Rcpp::NumericMatrix values(each.size(), lengths.size());
    for (std::size_t k = 0; k < found.size(); ++k) values[k] = found[k].*field;
    result[name] = values;
  };
  add("total", &WordEntropy::total);
  add("total_unseen", &WordEntropy::total_unseen);
  add("singletons", &WordEntropy::singletons);
  add("noise_seen", &WordEntropy::noise_seen);
  add("noise", &WordEntropy::noise);
  add("doubt", &WordEntropy::doubt);
  return result;
}
