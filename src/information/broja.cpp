// The best table has the form q(t, a, b) = r(a, b) u(t, a) v(t, b). The search
// scales u and v towards the given margins, and moves r towards the sum of q
// over t, with momentum. It crawls near the boundary, where optima lie, so a
// small step proves nothing: it stops on bounds from both sides.
#include "information/broja.h"

#include <algorithm>
#include <cmath>

#include "information/redundancy.h"

namespace infobound {
namespace {

constexpr int kLeastScalings = 2, kMostScalings = 16, kRoundsPerBound = 6;
// Only a gap far below the default comes near this.
constexpr int kMostRounds = 200000;
// Keeps every logarithm finite, and lets a cell of r grow back in time.
constexpr double kLeastProbability = 1e-30, kLeastShare = 1e-10;

class Search {
 public:
  Search(const Matrix& first, const Matrix& second, Context& context)
      : algebra_(context),
        first_(first.cwiseMax(kLeastProbability)),
        second_(second.cwiseMax(kLeastProbability)),
        of_a_(first_.colwise().sum()),
        of_b_(second_.colwise().sum()),
        classes_(first_.rowwise().sum()),
        r_(of_a_.lazyProduct(of_b_.transpose())),
        least_r_(kLeastShare * r_),
        step_(Matrix::Zero(r_.rows(), r_.cols())),
        u_(first_),
        v_(second_ * of_b_.cwiseInverse().asDiagonal()),
        entropy_(-sum_of_logs(classes_, classes_)) {}

  // Leaves q with the second margin exactly, and the first nearly.
  void scale() {
    turned_ = r_.transpose();
    for (int k = 0; k < scalings_; ++k) {
      multiply(v_, turned_, u_);
      u_ = first_.cwiseQuotient(u_);
      multiply(u_, r_, v_);
      v_ = second_.cwiseQuotient(v_);
    }
    scratch_ = u_.transpose();
    multiply(scratch_, v_, growth_);
  }

  // Momentum starts again when it points uphill.
  void move() {
    growth_.array() -= 1;
    if (r_.cwiseProduct(growth_).cwiseProduct(step_).sum() < 0) run_ = 0;
    step_ = (growth_ + run_ / (run_ + 3) * step_).cwiseMax(-0.5).cwiseMin(1);
    r_ = (r_ + r_.cwiseProduct(step_)).cwiseMax(least_r_);
    r_ /= r_.sum();
    ++run_;
  }

  // For when r has outrun the scaling.
  void slow_down() {
    run_ = 0;
    scalings_ = std::min(scalings_ + 1, kMostScalings);
  }

  // By duality, from any u and v whose products sum over t to at most 1.
  double lower_bound() const {
    const double excess =
        std::min(sum_of_logs(of_a_, growth_.rowwise().maxCoeff()),
                 sum_of_logs(of_b_, growth_.colwise().maxCoeff().transpose()));
    return entropy_ + sum_of_logs(first_, u_) + sum_of_logs(second_, v_) -
           excess;
  }

  // The information of q, once it is mended to have both margins: what is too
  // much is scaled down, and what is then lacking is added independently.
  double upper_bound() const {
    Matrix sums;
    multiply(v_, turned_, sums);
    const Matrix u = u_.cwiseMin(first_.cwiseQuotient(sums));
    Matrix lack_a = (first_ - u.cwiseProduct(sums)).cwiseMax(0);
    multiply(u, r_, sums);
    const Matrix lack_b = (second_ - v_.cwiseProduct(sums)).cwiseMax(0);
    lack_a.array().colwise() /=
        lack_a.rowwise().sum().array() + kLeastProbability;
    double total = entropy_;
    Matrix q;
    for (Index b = 0; b < r_.cols(); ++b) {
      q = v_.col(b).asDiagonal() * u * r_.col(b).asDiagonal();
      q += lack_b.col(b).asDiagonal() * lack_a;
      q = q.cwiseMax(kLeastProbability);
      total += sum_of_logs(q, q.array().rowwise() / q.array().colwise().sum());
    }
    return total;
  }

 private:
  void multiply(const Matrix& a, const Matrix& b, Matrix& out) const {
    out.setZero(a.rows(), b.cols());
    algebra_.add_product(a, false, b, out.data());
  }

  double sum_of_logs(View weights, Matrix values) const {
    algebra_.log(values);
    return weights.map().cwiseProduct(values).sum();
  }

  const Algebra algebra_;
  const Matrix first_, second_;
  const Vector of_a_, of_b_, classes_;
  Matrix r_;
  const Matrix least_r_;
  Matrix step_, u_, v_;
  // r transposed, and the sum of u v over t.
  Matrix turned_, growth_, scratch_;
  const double entropy_;
  int scalings_ = kLeastScalings;
  double run_ = 0;
};

// The information of the table that pairs the sources' cells in order within
// each class. No table has less if one source is a copy of the other.
double information_in_order(const Matrix& first, const Matrix& second) {
  const Index classes = first.rows(), cells = first.cols();
  Matrix together = Matrix::Zero(cells, second.cols());
  double total = 0;
  for (Index t = 0; t < classes; ++t) {
    const double share = first.row(t).sum();
    double left_a = first(t, 0), left_b = second(t, 0);
    for (Index a = 0, b = 0; a < cells && b < second.cols();) {
      const double p = std::min(left_a, left_b);
      if (p > 0) total += p * std::log(p / share);
      together(a, b) += p;
      left_a -= p;
      left_b -= p;
      if (left_a <= left_b) {
        if (++a < cells) left_a = first(t, a);
      } else if (++b < second.cols()) {
        left_b = second(t, b);
      }
    }
  }
  for (Index k = 0; k < together.size(); ++k) {
    if (together(k) > 0) total -= together(k) * std::log(together(k));
  }
  return total;
}

}  // namespace

double broja_redundancy(const Matrix& first, const Matrix& second, double gap,
                        Context& context) {
  const Vector of_first = information_by_class(first);
  const Vector of_second = information_by_class(second);
  // Together they say of each class no less than either does.
  double low = of_first.cwiseMax(of_second).sum();
  const double both = of_first.sum() + of_second.sum();
  double high =
      std::min({both, information_in_order(first, second),
                information_in_order(first, second.rowwise().reverse())});
  const auto midway = [&] { return std::max(both - (low + high) / 2, 0.0); };
  if (high - low <= gap) return midway();
  double last = both;
  Search search(first, second, context);
  for (int round = 1; high - low > gap && round <= kMostRounds; ++round) {
    search.scale();
    if (round % kRoundsPerBound == 0) {
      context.checkpoint();
      const double reached = search.upper_bound();
      if (reached > last) search.slow_down();
      high = std::min(high, last = reached);
      low = std::max(low, search.lower_bound());
    }
    search.move();
  }
  return midway();
}

}  // namespace infobound
