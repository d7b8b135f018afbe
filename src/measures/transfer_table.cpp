#include "measures/transfer_table.h"

#include <algorithm>
#include <cmath>

#include "measures/transfer_levels.h"
#include "support/decompositions.h"

namespace infobound {
namespace {

constexpr int kMostSteps = 50, kMostHalvings = 20;
// The target's margin is held by this many of its scores.
constexpr int kMarginScores = 7;
// Ridges keep the parameters finite where a table needs an empty cell. All but
// the largest correlation have a larger one, since their noise would otherwise
// pass for a tight coupling where that one is strong.
constexpr double kRidge = 1e-5, kLesserRidge = 0.01;

// P(y | x) is Q(y) exp(u(x)' theta v(y)), normalised. The first of u is 1, and
// holds the target's margin.
class Table {
 public:
  Table(const Margin& source, const Margin& target, const Matrix& correlations)
      : p_(source.weights / source.weights.sum()),
        q_(target.weights / target.weights.sum()),
        v_(polynomials(target.values, q_, kMarginScores)) {
    const Matrix scores = polynomials(source.values, p_, correlations.rows());
    u_ = Matrix::Ones(p_.size(), scores.cols() + 1);
    u_.rightCols(scores.cols()) = scores;
    Index row = 0, column = 0;
    correlations.cwiseAbs().maxCoeff(&row, &column);
    for (Index a = 0; a < u_.cols(); ++a) {
      for (Index b = 0; b < v_.cols(); ++b) {
        if (a > 0 && b >= correlations.cols()) break;
        const bool lesser = a > 0 && (a - 1 != row || b != column);
        terms_.push_back({a, b, a > 0 ? correlations(a - 1, b) : 0,
                          lesser ? kLesserRidge : kRidge});
      }
    }
  }

  Index size() const { return static_cast<Index>(terms_.size()); }

  struct Fit {
    double objective, information;
    Vector slope;
    Matrix curvature;
  };

  Fit at(const Vector& theta) const {
    Fit fit = {0, 0, Vector(size()), Matrix::Zero(size(), size())};
    for (Index k = 0; k < size(); ++k) {
      const Term& term = terms_[k];
      fit.objective += theta[k] * (term.wanted - term.ridge * theta[k] / 2);
      fit.slope[k] = term.wanted - term.ridge * theta[k];
      fit.curvature(k, k) = term.ridge;
    }
    Vector margin = Vector::Zero(q_.size());
    for (Index x = 0; x < p_.size(); ++x) {
      if (p_[x] > 0) margin += p_[x] * add_row(x, theta, fit);
    }
    for (Index y = 0; y < q_.size(); ++y) {
      if (margin[y] > 0) {
        fit.information -= margin[y] * std::log(margin[y] / q_[y]);
      }
    }
    return fit;
  }

 private:
  struct Term {
    Index a, b;
    double wanted, ridge;
  };

  // Returns P(y | x).
  Vector add_row(Index x, const Vector& theta, Fit& fit) const {
    Vector logs = Vector::Zero(q_.size());
    for (Index k = 0; k < size(); ++k) {
      logs += theta[k] * u_(x, terms_[k].a) * v_.col(terms_[k].b);
    }
    logs = where(q_, logs, -1e300);
    const double top = logs.maxCoeff();
    Vector row = q_.array() * (logs.array() - top).max(-700).exp();
    const double log_sum = top + std::log(row.sum());
    row /= row.sum();
    fit.objective -= p_[x] * log_sum;
    fit.information += p_[x] * (row.dot(logs) - log_sum);
    const Vector mean = v_.transpose().lazyProduct(row);
    const Matrix spread = v_.transpose().lazyProduct(row.asDiagonal() * v_) -
                          mean.lazyProduct(mean.transpose());
    for (Index k = 0; k < size(); ++k) {
      const double weight = p_[x] * u_(x, terms_[k].a);
      fit.slope[k] -= weight * mean[terms_[k].b];
      for (Index j = 0; j < size(); ++j) {
        fit.curvature(j, k) +=
            weight * u_(x, terms_[j].a) * spread(terms_[j].b, terms_[k].b);
      }
    }
    return row;
  }

  const Vector p_, q_;
  const Matrix v_;
  Matrix u_;
  std::vector<Term> terms_;
};

}  // namespace

double implied_information(const Margin& source, const Margin& target,
                           const Matrix& correlations, const Algebra& algebra) {
  const auto varies = [](const Margin& own) {
    return (own.weights.array() > 0).count() > 1;
  };
  if (!varies(source) || !varies(target)) return 0;
  const Table table(source, target, correlations);
  Vector theta = Vector::Zero(table.size());
  Table::Fit fit = table.at(theta);
  for (int steps = 0; steps < kMostSteps; ++steps) {
    const Cholesky root(algebra, fit.curvature);
    if (!root.positive()) break;
    Vector step = root.solve(fit.slope);
    if (step.dot(fit.slope) <= 1e-8 * fit.objective) break;
    Table::Fit next = table.at(theta + step);
    for (int k = 0; k < kMostHalvings && next.objective < fit.objective; ++k) {
      step /= 2;
      next = table.at(theta + step);
    }
    if (!(next.objective > fit.objective)) break;
    theta += step;
    fit = next;
  }
  return std::max(fit.information, 0.0);
}

}  // namespace infobound
