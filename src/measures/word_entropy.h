// The entropies of the words that a repeated stimulus evokes: in all, and at
// one time (Strong and others, 1998).
#ifndef INFOBOUND_MEASURES_WORD_ENTROPY_H_
#define INFOBOUND_MEASURES_WORD_ENTROPY_H_

#include <cstdint>
#include <vector>

#include "support/context.h"

namespace infobound {

struct Raster {
  int trials, bins;
  // Counts, bin after bin. The array belongs to the host.
  const int* letters;
  // From 0 to `trials`: where each stimulus's repeats start, and each pool of
  // stimuli within which the total entropy is taken.
  std::vector<int> stimulus_edges, pool_edges;
};

// In nats for each word.
struct WordEntropy {
  // With the part of it that was extrapolated to words never seen, and the
  // share of words that were seen only once in their pool.
  double total = 0, total_unseen = 0, singletons = 0;
  // With the part of it that the repeats show without bias, and how far the
  // rest depends on its model, which is found only for the words as observed.
  double noise = 0, noise_seen = 0, doubt = 0;
};

// Another reading of the same words. Turning a trial round in time keeps its
// spike history, but unlocks it from the stimulus.
struct Resampling {
  // The group of trials to leave out, or -1.
  int without = -1;
  bool turn = false;
  // Do trials change stimulus, within their pool?
  bool relabel = false;
  // If not, only `noise_seen` is found.
  bool whole = true;
};

// By length, in rising numbers of bins, and then by resampling. `group` is by
// trial.
std::vector<WordEntropy> word_entropies(
    Context& context, const Raster& raster, const std::vector<int>& lengths,
    const std::vector<int>& group, const std::vector<Resampling>& resamplings,
    std::uint64_t seed);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_WORD_ENTROPY_H_
