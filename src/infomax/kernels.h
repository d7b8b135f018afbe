// The inner loops, on raw pointers so that each vector path can have its own.
#ifndef INFOBOUND_INFOMAX_KERNELS_H_
#define INFOBOUND_INFOMAX_KERNELS_H_

#include <cstddef>

#include "support/vector_path.h"

namespace infobound::infomax {

// For scores g, with weights exp(beta (g - peak)): the sums of the weights, and
// of their products with g - peak and with its square.
struct Weighing {
  double peak, total, first, second;
};

// The most scores for one call of weigh_roughly().
constexpr std::size_t kMostScores = 768;

// Sums over drives u, with v = 1 - tanh(u / 2)^2.
struct Squashing {
  double log_density = 0;  // of the logistic distribution
  double v = 0, square = 0, v_square = 0;
};

struct Kernels {
  // The mean and variance of a unit that is +1 with probability sig(u), else
  // -1.
  void (*logistic)(const double* u, double* mean, double* variance,
                   std::size_t n);
  // log(1 + exp(u)), and the derivative of its logarithm.
  void (*softplus)(const double* u, double* value, double* log_slope,
                   std::size_t n);
  // Each weight is also multiplied by its `mass`, unless that is null.
  Weighing (*weigh)(const double* scores, const double* mass, double beta,
                    double* weights, std::size_t n);
  // The sums alone, to 8 digits, which is ample for a sampled response. It is
  // quickest if the scores that matter lie together.
  Weighing (*weigh_roughly)(const double* scores, double beta, std::size_t n);
  // Overwrites up to 1,000 drives with tanh(u / 2), and adds to the sums.
  void (*squash)(double* u, std::size_t n, Squashing& sums);
};

const Kernels& kernels_for(VectorPath path);

}  // namespace infobound::infomax

#endif  // INFOBOUND_INFOMAX_KERNELS_H_
