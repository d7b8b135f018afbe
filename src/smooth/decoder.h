// A smooth decoder at one value of its parameters.
#ifndef INFOBOUND_SMOOTH_DECODER_H_
#define INFOBOUND_SMOOTH_DECODER_H_

#include <memory>
#include <optional>
#include <vector>

#include "smooth/curvature.h"
#include "smooth/learned_score.h"
#include "smooth/problem.h"
#include "support/decompositions.h"

namespace infobound {

class SmoothDecoder {
 public:
  SmoothDecoder(const Algebra& algebra, Problem problem);
  SmoothDecoder(const SmoothDecoder&) = delete;

  // A learned score is as the parameters have bent it.
  const Problem& problem() const { return problem_; }
  Index size() const { return intercepts_ + penalised(); }
  // The slopes and bends, which come last.
  Index penalised() const { return problem_.slopes() + problem_.bends.size(); }

  void set(const Vector& parameters);
  const Vector& parameters() const { return parameters_; }
  // Both by layer. Ratios are to the baseline.
  const std::vector<Matrix>& probability() const { return probability_; }
  const std::vector<Matrix>& log_ratio() const { return log_ratio_; }
  double log_likelihood() const { return log_likelihood_; }

  // Of the log likelihood.
  Vector gradient() const;

  // Factorises Q here, for the three functions below. False if that fails.
  // Fisher's information misjudges the bends, so a search asks for their
  // `observed` curvature, and gets it wherever that is positive.
  bool factorise(double slope_precision, bool observed);
  // Back to Fisher's information, at the same point.
  bool forget_observed();
  double log_det() const;
  Matrix solve(const Matrix& right) const;
  // The diagonal of Q^-1, for the penalised parameters.
  Vector variances() const;

 private:
  Matrix residuals(std::size_t layer) const;
  bool eliminate(const BendBlocks& blocks);

  const Algebra& algebra_;
  Problem problem_;
  const Index intercepts_;
  std::optional<LearnedScore> learned_;
  Vector parameters_;
  std::vector<Matrix> probability_, log_ratio_;
  double log_likelihood_ = 0;

  std::unique_ptr<Curvature> linear_;
  BendBlocks expected_;
  bool is_observed_ = false;
  // The linear parameters' response to each bend, and the bends' precision
  // when those are left free.
  Matrix responses_;
  std::optional<Cholesky> bends_;
};

}  // namespace infobound

#endif  // INFOBOUND_SMOOTH_DECODER_H_
