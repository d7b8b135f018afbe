// Laplace's approximation for small tables of labels, at several scales at
// once, for each vector path. It finds what fit.h does, with a dense Q and no
// allocation, and leaves to that any scale at which its search does not settle.
#ifndef INFOBOUND_SMOOTH_SMALL_FIT_KERNELS_H_
#define INFOBOUND_SMOOTH_SMALL_FIT_KERNELS_H_

#include <cstddef>

#include "support/vector_path.h"

namespace infobound {

// Of one layer; the slopes that layers share have the first limit too.
constexpr int kMostSmallParameters = 48, kMostSmallRows = 128;

// One layer of problem.h. Matrices are column-major, with the table's rows.
struct SmallLayer {
  int rows, classes;
  const double *counts, *log_baseline, *row_trials, *class_trials;
  // A learned score is given unbent.
  const double* row_scores;
  const int* columns;
};

struct SmallProblem {
  int parameters(const SmallLayer& layer) const {
    return layer.classes * (1 + scores) + bends;
  }
  // In doubles. Each layer has some room for the kernel's own record of it.
  std::size_t scratch() const {
    const std::size_t slopes = columns * scores;
    std::size_t total = 1 + (2 * slopes + 6) * slopes;
    for (int z = 0; z < n_layers; ++z) {
      const std::size_t n = parameters(layers[z]), rows = layers[z].rows;
      total += (2 * n + 2) * (rows + n) + 6 * n + kLayerRecord +
               rows * (3 * layers[z].classes + 1 + scores + bends);
    }
    return kMaxLanes * total;
  }
  static constexpr int kLayerRecord = 32;

  const SmallLayer* layers;
  int n_layers, columns, scores, bends;
  const double *bend_scores, *bend_precision;
  double intercept_ridge;
  // The search takes one more step once that promises under this many nats.
  double tolerance;
};

struct SmallFits {
  using Lanes = double[kMaxLanes];

  // Given.
  Lanes slope_precision;
  // [parameter][lane]: where the searches start, and then their modes.
  double* parameters;
  // With several layers, [layer][class][class][lane]: the covariance of the
  // classes' numbers of trials.
  double* covariances;

  // 1 or 0. The rest mean nothing for 0.
  Lanes settled;
  Lanes log_likelihood, log_posterior, log_det, intercept_log_det;
  // As in MomentSums of fit.cpp.
  Lanes log_ratio, freedom, spread, contingency;
};

using SmallFitKernel = void (*)(const SmallProblem& problem, SmallFits& fits,
                                double* scratch);
SmallFitKernel small_fit_kernel(VectorPath path);

}  // namespace infobound

#endif  // INFOBOUND_SMOOTH_SMALL_FIT_KERNELS_H_
