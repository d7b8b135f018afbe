#include "smooth/scores.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace infobound {
namespace {

using Shape = ResponseShape;

// Waves beyond this many widths are left out.
constexpr double kWaveReach = 2.5;

Vector by_row(const Axis& axis, const Scores& scores) {
  Vector result(axis.cell.size());
  for (Index r = 0; r < result.size(); ++r) result[r] = scores[axis.cell[r]];
  return result;
}

Vector base_score(Shape::Base base, const Axis& axis) {
  const Ranks& ranks = axis.ranks;
  return by_row(axis, base == Shape::kNormal        ? ranks.normal()
                      : base == Shape::kRightSkewed ? ranks.right_skewed()
                      : base == Shape::kLeftSkewed  ? ranks.left_skewed()
                                                    : ranks.middle());
}

// Under the trials, and orthogonal to 1. A second pass undoes cancellation.
void orthonormalise(Matrix& scores, const Vector& trials) {
  const Vector share = trials / trials.sum();
  for (Index j = 0; j < scores.cols(); ++j) {
    auto own = scores.col(j);
    const double before = share.dot(own.cwiseAbs2());
    for (int pass = 0; pass < 2; ++pass) {
      own.array() -= share.dot(own);
      for (Index k = 0; k < j; ++k) {
        own -= share.dot(own.cwiseProduct(scores.col(k))) * scores.col(k);
      }
    }
    const double after = share.dot(own.cwiseAbs2());
    own *= after > 1e-16 * before ? 1 / std::sqrt(after) : 0;
  }
}

// Even powers come first, since the normal score is nearly the first power.
Basis learned_basis(const Axis& axis, const Vector& trials) {
  constexpr int kPowers[] = {2, 1, 4, 3, 6, 5};
  const Vector rank = base_score(Shape::kRank, axis);
  Matrix scores(rank.size(), 7);
  scores.col(0) = base_score(Shape::kNormal, axis);
  for (int j = 0; j < 6; ++j) {
    scores.col(j + 1).setOnes();
    for (int d = 0; d < kPowers[j]; ++d)
      scores.col(j + 1).array() *= rank.array();
  }
  orthonormalise(scores, trials);
  Basis basis = {scores.col(0), {Matrix(rank.size(), 0), Vector(), true}};
  for (Index j = 1; j < scores.cols(); ++j) {
    if (scores.col(j).isZero(0)) continue;
    const Index at = basis.bends.size();
    basis.bends.scores.conservativeResize(rank.size(), at + 1);
    basis.bends.precision.conservativeResize(at + 1);
    basis.bends.scores.col(at) = scores.col(j);
    basis.bends.precision[at] = static_cast<double>(j * j);
  }
  return basis;
}

struct Term {
  Vector score;
  // A monomial's degree, or a wave's squared frequency.
  double order;
  // A monomial's last factor.
  std::size_t axis;
};

std::vector<Term> monomials(const Shape& shape,
                            const std::vector<Vector>& bases) {
  std::vector<Term> terms;
  for (std::size_t k = 0; k < bases.size(); ++k) {
    terms.push_back({bases[k], 1, k});
  }
  for (std::size_t at = 0; terms[at].order < shape.degree; ++at) {
    const Term lower = terms[at];
    const std::size_t end =
        shape.terms == Shape::kMixed ? bases.size() : lower.axis + 1;
    for (std::size_t k = lower.axis; k < end; ++k) {
      terms.push_back({lower.score.cwiseProduct(bases[k]), lower.order + 1, k});
    }
  }
  return terms;
}

// An angle has no ends, so its harmonics take the place of its powers.
std::vector<Term> harmonics(const Shape& shape, const Axis& axis) {
  std::vector<Term> terms;
  const Eigen::ArrayXd angles = by_row(axis, axis.angles);
  for (double order = 1; order <= shape.degree; ++order) {
    terms.push_back({(order * angles).cos(), order, 0});
    terms.push_back({(order * angles).sin(), order, 0});
  }
  return terms;
}

std::vector<Term> waves_along(const Axis& axis, double reach) {
  std::vector<Term> waves = {{Vector::Ones(axis.cell.size()), 0, 0}};
  if (axis.angles.empty()) {
    waves.push_back({by_row(axis, axis.ranks.normal()), 0.25, 0});
    for (int order = 1; order <= reach; ++order) {
      waves.push_back({by_row(axis, axis.ranks.cosine(order)),
                       static_cast<double>(order * order), 0});
      if (order >= axis.ranks.cells()) waves.back().score.setZero();
    }
    return waves;
  }
  const Eigen::ArrayXd angles = by_row(axis, axis.angles);
  for (int cycles = 1; 2 * cycles <= reach; ++cycles) {
    const double order = 4.0 * cycles * cycles;
    waves.push_back({std::sqrt(2.0) * (cycles * angles).cos(), order, 0});
    waves.push_back({std::sqrt(2.0) * (cycles * angles).sin(), order, 0});
  }
  return waves;
}

Matrix side_by_side(const std::vector<Term>& terms, Index rows) {
  Matrix scores(rows, terms.size());
  for (Index j = 0; j < scores.cols(); ++j) scores.col(j) = terms[j].score;
  return scores;
}

}  // namespace

const std::vector<ResponseShape>& response_shapes(std::size_t responses) {
  static const std::vector<Shape> single = {
      {"normal", Shape::kNormal, Shape::kSeparate, 1, 1},
      {"right_skewed", Shape::kRightSkewed, Shape::kSeparate, 1, 1},
      {"left_skewed", Shape::kLeftSkewed, Shape::kSeparate, 1, 1},
      {"curved", Shape::kRank, Shape::kSeparate, 4, 1.0 / 3},
      {"flexible", Shape::kRank, Shape::kSeparate, 4, 2.0 / 3},
      {"learned", Shape::kNormal, Shape::kLearned, 1, 1}};
  static const std::vector<Shape> joint = {
      single[0],
      single[1],
      single[2],
      single[3],
      {"quadratic", Shape::kNormal, Shape::kMixed, 2, 1.0 / 3},
      {"flexible", Shape::kRank, Shape::kMixed, 4, 2.0 / 3},
      {"product", Shape::kNormal, Shape::kProduct, 1, 1}};
  return responses == 1 ? single : joint;
}

const std::vector<ResponseShape>& correlation_shapes() {
  static const std::vector<Shape> shapes = {
      {"sum", Shape::kNormal, Shape::kSum, 1, 1},
      {"difference", Shape::kNormal, Shape::kDifference, 1, 1}};
  return shapes;
}

Basis response_basis(const ResponseShape& shape,
                     const std::vector<const Axis*>& axes,
                     const Vector& trials) {
  if (shape.terms == Shape::kLearned) return learned_basis(*axes[0], trials);
  std::vector<Vector> bases;
  for (const Axis* axis : axes) bases.push_back(base_score(shape.base, *axis));
  if (shape.terms == Shape::kProduct) {
    for (; bases.size() > 1; bases.pop_back()) {
      bases[0].array() *= bases.back().array();
    }
  }
  if (shape.terms == Shape::kSum || shape.terms == Shape::kDifference) {
    const double sign = shape.terms == Shape::kSum ? 1 : -1;
    bases = {(bases[0] + sign * bases[1]).cwiseAbs2()};
  }
  std::vector<Term> terms = monomials(shape, bases);
  const bool symmetric =
      shape.base == Shape::kNormal || shape.base == Shape::kRank;
  for (std::size_t k = 0; k < axes.size(); ++k) {
    if (shape.terms != Shape::kSeparate || !symmetric) break;
    if (axes[k]->angles.empty()) continue;
    terms.erase(std::remove_if(terms.begin(), terms.end(),
                               [&](const Term& own) { return own.axis == k; }),
                terms.end());
    for (Term& own : harmonics(shape, *axes[k])) {
      own.axis = k;
      terms.push_back(std::move(own));
    }
  }
  Matrix scores = side_by_side(terms, trials.size());
  orthonormalise(scores, trials);
  for (Index j = 0; j < scores.cols(); ++j) {
    scores.col(j) *= std::pow(shape.decay, terms[j].order - 1);
  }
  return {scores, {}};
}

Basis wave_basis(double width, const std::vector<const Axis*>& axes,
                 Index most) {
  const double reach = kWaveReach * width;
  const Index rows = static_cast<Index>(axes[0]->cell.size());
  std::vector<Term> terms = {{Vector::Ones(rows), 0, 0}};
  for (const Axis* axis : axes) {
    std::vector<Term> products;
    for (const Term& wave : waves_along(*axis, reach)) {
      for (const Term& term : terms) {
        if (term.order + wave.order > reach * reach) continue;
        if (static_cast<Index>(products.size()) > most) return {};
        products.push_back(
            {term.score.cwiseProduct(wave.score), term.order + wave.order, 0});
      }
    }
    terms = std::move(products);
  }
  terms.erase(terms.begin());
  double total = 0;
  for (Term& term : terms) {
    const double variance = std::exp(-term.order / (2 * width * width));
    term.score *= std::sqrt(variance);
    total += variance;
  }
  return {side_by_side(terms, rows) / std::sqrt(total), {}};
}

}  // namespace infobound
