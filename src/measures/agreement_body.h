// Included once for each vector path by agreement.cpp, so it has no guard.

template <int kBlocks>
INFOBOUND_KERNEL void agree_lanes(const double* values,
                                  const SortedTrials& trials, double* out) {
  constexpr std::ptrdiff_t kStep = (kBlocks + 1) * kAgreeing;
  const int* const order = trials.order.data();
  const int* fold_end = trials.fold_ends.data();
  Vec sums[kBlocks] = {};
  int at = 0;
  for (const int class_end : trials.class_ends) {
    const double weight = 1.0 / (class_end - at);
    Vec earlier[kBlocks + 1] = {};
    while (at < class_end) {
      Vec own[kBlocks + 1] = {};
      for (const int end = *fold_end++; at < end; ++at) {
#pragma GCC unroll 4
        for (int k = 0; k <= kBlocks; ++k) {
          own[k] += load(values + order[at] * kStep + k * kAgreeing);
        }
      }
      // Each fold meets those before it, both ways round.
#pragma GCC unroll 4
      for (int k = 0; k < kBlocks; ++k) {
        sums[k] +=
            weight * (earlier[k] * own[kBlocks] + own[k] * earlier[kBlocks]);
        earlier[k] += own[k];
      }
      earlier[kBlocks] += own[kBlocks];
    }
  }
#pragma GCC unroll 4
  for (int k = 0; k < kBlocks; ++k) store(out + k * kAgreeing, sums[k]);
}

INFOBOUND_KERNEL void agree(const double* values, int blocks,
                            const SortedTrials& trials, double* out) {
  for (int lane = 0; lane < kAgreeing; lane += kLanes) {
    (blocks == 1 ? agree_lanes<1> : agree_lanes<3>)(values + lane, trials,
                                                    out + lane);
  }
}
