#include <cmath>
#include <cstring>

#include "glue_analysis.h"
#include "glue_information.h"
#include "information/pooling.h"

// `by_scale` has a column for each estimate, from put_by_scale(). Each of the
// `pools` lists its columns, and `copies` and `worth` are by column. Gives a
// row for each column: the estimate, its sd and interval, and the part of the
// sd that is shared. It is NA for a column in no pool.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_pool(Rcpp::RawMatrix by_scale, Rcpp::List pools,
                             std::vector<double> copies,
                             std::vector<double> worth, double level,
                             Rcpp::List control) {
  using namespace infobound;
  std::vector<std::vector<int>> columns;
  for (const Rcpp::IntegerVector own : pools) columns.push_back(from_zero(own));
  Rcpp::NumericMatrix result(by_scale.ncol(), 5);
  result.fill(NA_REAL);
  const unsigned char* const bytes = by_scale.begin();
  double* const values = result.begin();
  Context context = make_context(control);
  context.expect_work(columns.size());
  context.parallel_for(columns.size(), [&](std::size_t index, int) {
    const std::vector<int>& own = columns[index];
    std::vector<ByScale> units(own.size());
    std::vector<Member> members;
    for (std::size_t k = 0; k < own.size(); ++k) {
      std::memcpy(&units[k], bytes + own[k] * sizeof(ByScale), sizeof(ByScale));
      members.push_back({&units[k], copies[own[k]], worth[own[k]]});
    }
    const std::vector<Pooled> pooled = pool(members, level, context);
    for (std::size_t k = 0; k < own.size(); ++k) {
      const Pooled& one = pooled[k];
      std::size_t at = own[k];
      for (const double value : {one.estimate, one.sd, one.interval[0],
                                 one.interval[1], one.shared}) {
        values[at] = value;
        at += copies.size();
      }
    }
    context.finish_work();
  });
  return result;
}

// For tests: the evidence and moments by scale, when tau has this prior.
// [[Rcpp::export(rng = false)]]
Rcpp::RawVector cpp_by_scale(Rcpp::List sample, double median, double spread,
                             Rcpp::List control) {
  using namespace infobound;
  Context context = make_context(control);
  Request request;
  request.by_scale = true;
  Rcpp::RawVector result(sizeof(ByScale));
  put_by_scale(make_average({{median, spread}, {}})
                   ->estimate(as_sample(sample), request, context)
                   .by_scale,
               result.begin());
  return result;
}
