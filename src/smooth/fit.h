// Laplace's approximation to a smooth decoder's posterior, at each scale tau.
#ifndef INFOBOUND_SMOOTH_FIT_H_
#define INFOBOUND_SMOOTH_FIT_H_

#include <map>
#include <optional>
#include <vector>

#include "smooth/decoder.h"
#include "smooth/small_fit_kernels.h"
#include "support/special.h"

namespace infobound {

// In nats a trial.
struct SmoothMoments {
  double information, variance;
  // The information that the decoder would show on trials left out.
  double bound;
};

class SmoothFit {
 public:
  SmoothFit(Problem problem, Context& context);
  SmoothFit(const SmoothFit&) = delete;

  // Against the baseline, given each class's trials: to about 0.01 nats if
  // `precise`, and otherwise to a few tenths. It starts from the nearest scale
  // so far, and is minus infinity where rounding defeats it.
  double log_bf(double tau, bool precise);

  // The rest are for scales that log_bf() has seen and found finite.
  //
  // Unless the classes' trials were `designed`, their sampling adds variance.
  SmoothMoments moments(double tau, bool designed);
  const std::vector<Matrix>& probability(double tau);

 private:
  // Newton's method stopped at `reached`, and its next step leads to `mode`.
  struct Search {
    Vector reached, mode;
    double promised = 0, log_bf = 0, log_likelihood = 0;
    // The mode's response to losing the slopes' prior, to first order; and the
    // prior's share of the precision in that direction.
    Vector tangent = {};
    double shrinkage = 0;
    // For designed classes, if they came with the search.
    std::optional<SmoothMoments> moments = {};
  };

  Vector precision(double tau) const;
  double log_posterior(const Vector& prior) const;
  Vector newton_step(Vector gradient) const;
  void add_tangent(double slope_precision, Search& search) const;
  void start_from(const Search& search, double its_tau, double tau);
  std::optional<Search> find_mode(double tau, double tolerance);
  double log_conditioning() const;
  double log_conditioning(const SmallFits& fits, int lane) const;
  double log_prior_scale(double tau) const;
  SmallProblem as_small() const;
  void search_small(double lowest_tau);
  void return_to(double tau);

  const Algebra algebra_;
  SmoothDecoder decoder_;
  double trials_ = 0;
  // With several layers, the log probability of their designs at the baseline.
  double baseline_design_ = 0;
  std::map<double, Search> searches_;
  // The scales up to this have been offered to search_small(). It is infinite
  // unless the problem is small.
  double offered_ = kInfinity;
  std::vector<SmallLayer> small_layers_;
  Matrix unbent_scores_;
};

}  // namespace infobound

#endif  // INFOBOUND_SMOOTH_FIT_H_
