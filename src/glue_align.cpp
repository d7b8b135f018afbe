#include <utility>

#include "glue.h"
#include "recording/align.h"

namespace infobound {
namespace {

SpikeTrain as_train(const Rcpp::NumericVector& times) {
  return {times.begin(), times.end(), {}};
}

// From a row for each trial: its onset, and the ends of its search and span.
std::vector<SessionTrial> as_trials(const Rcpp::NumericMatrix& table) {
  std::vector<SessionTrial> trials(table.nrow());
  for (int k = 0; k < table.nrow(); ++k) {
    trials[k] = {
        table(k, 0), {table(k, 1), table(k, 2)}, {table(k, 3), table(k, 4)}};
  }
  return trials;
}

Rcpp::List as_list(const AlignedSpikes& spikes) {
  return Rcpp::List::create(Rcpp::Named("trial") = spikes.trial,
                            Rcpp::Named("time") = spikes.time);
}

// All groups take from one block before the next, which keeps it in the cache.
template <typename Vector>
Rcpp::List split(const Vector& values, const Rcpp::List& groups) {
  struct Cursor {
    const int *place, *end;
    typename Vector::iterator to;
  };
  Rcpp::List parts(groups.size());
  std::vector<Cursor> cursors;
  for (R_xlen_t k = 0; k < groups.size(); ++k) {
    const SEXP own = groups[k];
    Vector part(Rcpp::no_init(XLENGTH(own)));
    parts[k] = part;
    cursors.push_back(
        {INTEGER(own), INTEGER(own) + XLENGTH(own), part.begin()});
  }
  const auto from = values.begin();
  const R_xlen_t block = 1 << 16;
  for (R_xlen_t last = block; last < values.size() + block; last += block) {
    for (Cursor& own : cursors) {
      for (; own.place != own.end && *own.place <= last; ++own.place)
        *own.to++ = from[*own.place - 1];
    }
  }
  return parts;
}

}  // namespace
}  // namespace infobound

// [[Rcpp::export(rng = false)]]
double cpp_count_in_trials(Rcpp::NumericVector times,
                           Rcpp::NumericMatrix trials) {
  using namespace infobound;
  return count_candidates(as_train(times), as_trials(trials));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_cut_into_trials(Rcpp::NumericVector times,
                               Rcpp::NumericMatrix trials, double rate,
                               double error, double resolution, double offset) {
  using namespace infobound;
  return as_list(cut_into_trials(as_train(times), as_trials(trials), rate,
                                 error, Rounding(resolution, offset)));
}

// The positions, from 1, that hold each of the indices 1 to `n`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_positions(Rcpp::IntegerVector index, int n) {
  const auto known = [n](int group) { return group >= 1 && group <= n; };
  std::vector<R_xlen_t> sizes(n);
  for (const int group : index) {
    if (known(group)) ++sizes[group - 1];
  }
  Rcpp::List groups(n);
  std::vector<int*> next(n);
  for (int k = 0; k < n; ++k) {
    Rcpp::IntegerVector own(Rcpp::no_init(sizes[k]));
    groups[k] = own;
    next[k] = own.begin();
  }
  int position = 0;
  for (const int group : index) {
    ++position;
    if (known(group)) *next[group - 1]++ = position;
  }
  return groups;
}

// Each group's elements of an integer or double vector. `groups` has their
// positions from 1, each in increasing order.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_split(SEXP values, Rcpp::List groups) {
  using namespace infobound;
  return TYPEOF(values) == INTSXP ? split<Rcpp::IntegerVector>(values, groups)
                                  : split<Rcpp::NumericVector>(values, groups);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_sort_by_trial(std::vector<int> trial,
                             std::vector<double> seconds, double offset) {
  using namespace infobound;
  const Rounding round(1, offset);
  for (double& time : seconds) time = round(time);
  return as_list(sort_by_trial({std::move(trial), std::move(seconds)}));
}

// How many spikes lie in each interval. Spikes and intervals are both sorted by
// trial, then time, and the intervals do not overlap.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_count_in_intervals(Rcpp::IntegerVector spike_trial,
                                           Rcpp::NumericVector spike_time,
                                           Rcpp::IntegerVector trial,
                                           Rcpp::NumericVector start,
                                           Rcpp::NumericVector end) {
  const R_xlen_t n = spike_time.size();
  R_xlen_t spike = 0;
  const auto pass = [&](std::pair<int, double> edge) {
    while (spike < n &&
           std::pair<int, double>(spike_trial[spike], spike_time[spike]) < edge)
      ++spike;
    return spike;
  };
  std::vector<double> counts(trial.size());
  for (std::size_t k = 0; k < counts.size(); ++k) {
    const R_xlen_t before = pass({trial[k], start[k]});
    counts[k] = pass({trial[k], end[k]}) - before;
  }
  return counts;
}
