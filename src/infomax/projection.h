// What a few projections of a stimulus tell about a response, in nats.
//
// The projections pick a node of a grid at random, with the chances that
// quadratic B-splines give. The decoder is a table of q(class | node), so its
// best value is known, and the bound is a smooth function of the filters.
#ifndef INFOBOUND_INFOMAX_PROJECTION_H_
#define INFOBOUND_INFOMAX_PROJECTION_H_

#include <vector>

#include "support/lbfgs.h"

namespace infobound::infomax {

constexpr Index kMaxProjections = 4;

// Stimuli, and the class of the response to each.
struct Stimuli {
  View white;        // along their principal axes, each scaled to variance 1
  Vector variances;  // that those axes had
  std::vector<int> classes;  // from 0; none is empty
  Vector shares;             // of each class
};

// Consecutive rows.
struct Span {
  Index first, size;
};
using Spans = std::vector<Span>;
Index rows_in(const Spans& spans);

struct Smoothness {
  int intervals;  // of the grid, along each projection
  double ridge;   // the cost of the squared weights, before whitening
};

// The entries in the decoder's table.
double table_size(const Stimuli& stimuli, Index k, int intervals);

// Filters are orthonormal columns, so that projections are white too.
class ProjectionBound {
 public:
  ProjectionBound(const Algebra& algebra, const Stimuli& stimuli, Spans rows,
                  Index k, Smoothness smoothness);

  // Fits the decoder, and gives the bound less the cost of the weights.
  double evaluate(const Matrix& filters, Matrix& gradient);
  // Climbs that until the rise is far below the error of sampling.
  Ascent search(const Matrix& start, int max_iterations);

  // For the last evaluate(): the mean outer product of the slopes of log q in
  // the projections.
  Matrix sensitivity() const;
  // The sum of log(q / share) over other rows, for the decoder of `filters`.
  double score(const Matrix& filters, const Spans& held);
  // For other rows, how far the classes of these rows with like projections lie
  // above the mean class.
  Vector expect(const Matrix& filters, const Spans& held);

 private:
  // Where one projection lies among the three nodes that it may pick.
  struct Place {
    double offset, stretch;
  };

  Matrix tabulate(const Matrix& filters, const Spans& rows);
  double fit_decoder(Matrix counts);
  template <int k>
  void add_counts(Matrix& counts) const;
  template <int k>
  Matrix interpolate(const Matrix& table) const;
  // For the last tabulate(): each row's slopes in its projections, then its
  // value, by the column of the table for its class.
  Matrix read(const Matrix& table) const;

  const Algebra& algebra_;
  const Stimuli& stimuli_;
  const Spans rows_;
  const Index n_, k_;
  const Smoothness smoothness_;
  std::vector<Place> places_;   // k for each row
  std::vector<Index> corners_;  // each row's first entry in a table
  Matrix log_ratios_;           // nodes by classes
  Matrix readings_;             // of those
};

}  // namespace infobound::infomax

#endif  // INFOBOUND_INFOMAX_PROJECTION_H_
