// Of the entropy sum_p sum_j p (1 - p)^j / j, a sample of n shows the terms
// j < n without bias (Zhang, 2012). These estimate the rest, in nats.
#ifndef INFOBOUND_MEASURES_UNSEEN_ENTROPY_H_
#define INFOBOUND_MEASURES_UNSEEN_ENTROPY_H_

#include <map>
#include <vector>

#include "support/context.h"

namespace infobound {

// For one large sample, from the numbers of values that it holds once and twice
// (Chao, Wang and Jost, 2013).
double unseen_entropy(double n, double once, double twice);

// By sample size, and then by the times that an event occurred in a sample: how
// many such samples there are.
using Samples = std::map<int, std::vector<double>>;

// For an event whose probability varies among many small samples: the sum over
// all their draws. A beta distribution and one of two states are fitted to
// that probability, and their mixture is set free to follow the samples. A rare
// event cannot tell the two apart: `doubt` is what the second changes.
struct UnseenEntropy {
  double sum, doubt;
};

UnseenEntropy unseen_entropies(Context& context, const Samples& samples,
                               bool with_doubt);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_UNSEEN_ENTROPY_H_
