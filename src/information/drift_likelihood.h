// The restricted likelihood of a series that has a mean for each label, at each
// node of the prior on drift. It sees only what varies within the labels.
#ifndef INFOBOUND_INFORMATION_DRIFT_LIKELIHOOD_H_
#define INFOBOUND_INFORMATION_DRIFT_LIKELIHOOD_H_

#include <cstddef>
#include <vector>

#include "information/drift_prior.h"

namespace infobound {

// Everything that depends on the labels alone is worked out once.
class DriftLikelihood {
 public:
  // The most labels that are taken whole: enough for a map of 9 by 9.
  static constexpr int kMostMeans = 81;

  DriftLikelihood(const Tallied& labels, const DriftPrior& prior,
                  Context& context);

  // By node, the generalised sum of squares that the means leave.
  Vector squares(const std::vector<double>& series) const;
  // From those, with the noise's variance at its best; 0 at the first node.
  Vector log_likelihoods(const Vector& squares) const;
  // Do the squares cover every trial? With many labels, a sample of stretches
  // is used, each with its own means, so that the cost stays bounded.
  bool is_whole() const { return whole_; }

 private:
  struct Stretch {
    std::size_t first;
    std::vector<int> labels;
    TimeBands bands;
    // The labels' coefficients, and by band and node 1 / variance.
    Matrix of_labels, precisions;
    // By node, the inverse root of the precision of the means.
    std::vector<Matrix> whiteners;
  };

  void add_stretch(std::size_t first, std::vector<int> labels,
                   const DriftPrior& prior);

  const Algebra algebra_;
  std::vector<Stretch> stretches_;
  bool whole_;
  double freedom_ = 0;
  Vector log_dets_;
};

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_DRIFT_LIKELIHOOD_H_
