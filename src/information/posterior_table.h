// The table of a target with one source, from an estimator's posterior, so that
// no bins are chosen. For redundancy.h.
//
// An amount is a function of some tables. Its estimate is that function of
// each table(), and its uncertainty is its spread over each one's k-th draw:
//
//   PosteriorTable a(fit_table(first, request, estimator, context));
//   PosteriorTable b(fit_table(second, request, estimator, context));
//   estimate = redundancy(definition, {&a.table(), &b.table()}, context);
//   draws_a = a.draws(32, 0, context), draws_b = b.draws(32, 1, context);
//
// The sample says what the target is:
// - Labels, such as the stimulus, with a response as the source: the usual
//   sample.
// - A response Y, with another response as the source: the same, after
//   set_target(sample, Y, cells), where cells = target_cells(Y).
// - A response Y, with labels as the source: turned(fit, cells), from the
//   usual fit of Y to those labels, which so serves twice.
#ifndef INFOBOUND_INFORMATION_POSTERIOR_TABLE_H_
#define INFOBOUND_INFORMATION_POSTERIOR_TABLE_H_

#include <cstdint>
#include <vector>

#include "information/estimator.h"
#include "support/algebra.h"

namespace infobound {

struct TableFit {
  // With the specific informations, if the estimator made it.
  Estimate estimate;
  // Classes by the source's distinct values, in order: the mean decoder's
  // P(class | value) given dependence, times the value's share of the trials.
  Matrix joint;
  // By class, in the order of their numbers, its share of the trials.
  Vector classes;
  // By row of the sample, its column.
  std::vector<int> column;
};

// The sample has one response, one stratum, no measured condition and no row
// that is only asked about.
TableFit fit_table(const Sample& sample, Request request,
                   const Estimator& estimator, Context& context);

// By trial, the class of a response that is to be a target.
std::vector<int> target_cells(const Measure& response);
void set_target(Sample& sample, const Measure& response,
                const std::vector<int>& cells);
// The source's cells become the classes, and the classes become the columns.
TableFit turned(const TableFit& fit, const std::vector<int>& cells);

// Any thread may use it.
class PosteriorTable {
 public:
  explicit PosteriorTable(const TableFit& fit);

  // The mean decoder's table, made sharper or flatter until its information is
  // the estimate. Neighbouring columns that say the same are merged.
  const Matrix& table() const { return table_; }

  // Tables whose classes vary about the mean by their sampling error, and whose
  // informations spread evenly over the posterior, the chance of none included.
  // They depend on `stream` alone. Give different fits different streams, and a
  // fit and its turned() the same, so that those two keep equal informations.
  std::vector<Matrix> draws(int count, std::uint64_t stream,
                            Context& context) const;
  // The same given dependence, and in order of information. The k-th draws of
  // several fits then err together, as fits to the same trials do.
  std::vector<Matrix> rising_draws(int count, std::uint64_t stream,
                                   Context& context) const;

 private:
  std::vector<Matrix> draw(int count, double chance_of_none, Random& random,
                           Context& context) const;

  std::vector<Part> parts_;
  Summary summary_;
  Vector classes_;
  Matrix mean_, table_;
};

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_POSTERIOR_TABLE_H_
