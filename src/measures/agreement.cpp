#include "measures/agreement.h"

#include <algorithm>
#include <numeric>

#define INFOBOUND_KERNEL_BODY "measures/agreement_body.h"
#include "support/each_vector_path.h"

namespace infobound {
namespace {

// A stable counting sort of trials by a key from 0.
std::vector<int> sorted_by(const std::vector<int>& trials,
                           const std::vector<int>& key) {
  std::vector<int> start(*std::max_element(key.begin(), key.end()) + 2);
  for (const int own : key) ++start[own + 1];
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<int> out(trials.size());
  for (const int trial : trials) out[start[key[trial]]++] = trial;
  return out;
}

}  // namespace

SortedTrials::SortedTrials(const std::vector<int>& y,
                           const std::vector<int>& fold)
    : order(y.size()) {
  std::iota(order.begin(), order.end(), 0);
  order = sorted_by(sorted_by(order, fold), y);
  for (int end = 1, n = static_cast<int>(y.size()); end <= n; ++end) {
    const int last = order[end - 1];
    const bool class_is_over = end == n || y[order[end]] != y[last];
    if (class_is_over) class_ends.push_back(end);
    if (class_is_over || fold[order[end]] != fold[last])
      fold_ends.push_back(end);
  }
}

void agreements(VectorPath path, const double* values, int blocks,
                const SortedTrials& trials, double* out) {
  INFOBOUND_ON_PATH(path, agree)(values, blocks, trials, out);
}

}  // namespace infobound
