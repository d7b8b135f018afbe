// A sampled series made ready for a filter that works by Fourier transform.
//
// A step has power in every band. So the series loses its trend, and its gaps
// and its two ends are joined by lines: with a constant there, a slow wave
// would show in the band beside them.
#ifndef INFOBOUND_RECORDING_LOOP_H_
#define INFOBOUND_RECORDING_LOOP_H_

#include <cstddef>

namespace infobound {

struct Band {
  double low, high;  // cycles a sample
};

// `series` has `n` samples, of which the missing ones are NaN. The two results
// have `size`, which is greater. `missed` is the share of a wave at the top of
// the band that `loop` gets wrong: 0 at a known sample, little in a gap of much
// under half a cycle, and 1 in a longer gap or beyond the ends.
void close_loop(const double* series, std::size_t n, Band band,
                std::size_t size, double* loop, double* missed);

}  // namespace infobound

#endif  // INFOBOUND_RECORDING_LOOP_H_
