// The score that a problem learns, and the derivatives by its bends. It belongs
// to the rows or to the classes, and each log weight is that score times a
// "partner" on the other side.
#ifndef INFOBOUND_SMOOTH_LEARNED_SCORE_H_
#define INFOBOUND_SMOOTH_LEARNED_SCORE_H_

#include "smooth/problem.h"

namespace infobound {

// The bends' parts of Q: with the intercepts and slopes, and with each other.
struct BendBlocks {
  Matrix cross, own;
};

class LearnedScore {
 public:
  // It changes the score in the problem, which must outlive it.
  LearnedScore(const Algebra& algebra, Problem& problem);

  // Takes the slopes and then the bends.
  void set(const Vector& penalised);

  // The gradient of the log weights, summed with `weights` of rows by classes.
  Vector gradient(const Matrix& weights) const;

  // Fisher's information, with the prior's precision.
  BendBlocks expected(const Matrix& probability) const;
  // That, with what the residuals add to the curvature.
  BendBlocks observed(BendBlocks blocks, const Matrix& residuals) const;

 private:
  BendBlocks expected_of_rows(const Matrix& probability) const;
  BendBlocks expected_of_classes(const Matrix& probability) const;
  // Sums over the other side, and over the learned score's own.
  Matrix by_own(const Matrix& weights, View by_other) const;
  Matrix by_other(const Matrix& weights, View by_own) const;
  // From sums by row or class of the other side, to sums by slope.
  Matrix by_slope(const Matrix& by_other) const;

  const Algebra& algebra_;
  const Bends& bends_;
  const Vector& row_trials_;
  Matrix& score_;
  // Empty for labels.
  const Matrix& other_scores_;
  const Vector unbent_;
  Vector w_, partner_;
  // The score's derivative by each bend.
  Matrix bent_;
};

}  // namespace infobound

#endif  // INFOBOUND_SMOOTH_LEARNED_SCORE_H_
