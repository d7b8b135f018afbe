#include "smooth/learned_score.h"

#include <cmath>

namespace infobound {
namespace {

Matrix stack(const Matrix& top, const Matrix& bottom) {
  Matrix result(top.rows() + bottom.rows(), top.cols());
  result << top, bottom;
  return result;
}

}  // namespace

LearnedScore::LearnedScore(const Algebra& algebra, Problem& problem)
    : algebra_(algebra),
      bends_(problem.bends),
      row_trials_(problem.layers[0].table->row_trials),
      score_(bends_.of_rows ? problem.layers[0].row_scores
                            : problem.layers[0].class_scores),
      other_scores_(bends_.of_rows ? problem.layers[0].class_scores
                                   : problem.layers[0].row_scores),
      unbent_(score_) {}

void LearnedScore::set(const Vector& penalised) {
  w_ = penalised.tail(bends_.size());
  partner_ = penalised.head(penalised.size() - w_.size());
  if (other_scores_.size() > 0) {
    partner_ = algebra_.times(other_scores_, partner_);
  }
  const double shrink = 1 / std::sqrt(1 + w_.squaredNorm());
  score_ = (unbent_ + algebra_.times(bends_.scores, w_)) * shrink;
  bent_ = bends_.scores * shrink;
  for (Index j = 0; j < w_.size(); ++j) {
    bent_.col(j) -= w_[j] * shrink * shrink * score_.col(0);
  }
}

Matrix LearnedScore::by_own(const Matrix& weights, View by_other) const {
  return bends_.of_rows ? algebra_.times(weights, by_other)
                        : algebra_.cross(weights, by_other);
}

Matrix LearnedScore::by_other(const Matrix& weights, View by_own) const {
  return bends_.of_rows ? algebra_.cross(weights, by_own)
                        : algebra_.times(weights, by_own);
}

Matrix LearnedScore::by_slope(const Matrix& by_other) const {
  if (other_scores_.size() == 0) return by_other;
  return algebra_.cross(other_scores_, by_other);
}

Vector LearnedScore::gradient(const Matrix& weights) const {
  return algebra_.cross(bent_, by_own(weights, partner_));
}

BendBlocks LearnedScore::expected_of_rows(const Matrix& probability) const {
  const Vector means = algebra_.times(probability, partner_);
  Matrix weights = scale_rows(row_trials_, probability);
  for (Index y = 0; y < weights.cols(); ++y) {
    weights.col(y).array() *= partner_[y] - means.array();
  }
  return {stack(algebra_.cross(weights, bent_),
                by_slope(algebra_.cross(weights, scale_rows(score_, bent_)))),
          algebra_.cross(bent_, scale_rows(by_own(weights, partner_), bent_))};
}

BendBlocks LearnedScore::expected_of_classes(const Matrix& probability) const {
  const Vector once = row_trials_.cwiseProduct(partner_);
  const Vector twice = once.cwiseProduct(partner_);
  const Matrix means = algebra_.times(probability, bent_);
  const Matrix covariances =
      algebra_.times(probability, scale_rows(score_, bent_)) -
      scale_rows(algebra_.times(probability, score_), means);
  const auto weighted = [&](const Vector& by_row) {
    return scale_rows(algebra_.cross(probability, by_row), bent_);
  };
  return {stack(weighted(once) -
                    algebra_.cross(probability, scale_rows(once, means)),
                by_slope(scale_rows(once, covariances))),
          algebra_.cross(bent_, weighted(twice)) -
              algebra_.cross(means, scale_rows(twice, means))};
}

BendBlocks LearnedScore::expected(const Matrix& probability) const {
  BendBlocks blocks = bends_.of_rows ? expected_of_rows(probability)
                                     : expected_of_classes(probability);
  blocks.own.diagonal() += bends_.precision;
  return blocks;
}

BendBlocks LearnedScore::observed(BendBlocks blocks,
                                  const Matrix& residuals) const {
  const Matrix with_slopes = by_slope(by_other(residuals, bent_));
  blocks.cross.bottomRows(with_slopes.rows()) -= with_slopes;
  const double inverse = 1 / (1 + w_.squaredNorm());
  const Matrix pull = inverse * by_own(residuals, partner_);
  const Vector across = algebra_.cross(bent_, pull);
  const double along = inner(score_, pull);
  for (Index j = 0; j < w_.size(); ++j) {
    blocks.own.col(j) +=
        w_[j] * across + (across[j] - along * inverse * w_[j]) * w_;
    blocks.own(j, j) += along;
  }
  return blocks;
}

}  // namespace infobound
