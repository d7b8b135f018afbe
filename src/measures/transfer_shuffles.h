// The terms of a source and a target once the source has been moved: whole
// trials change places if the time in the trial is given, and otherwise each
// group's trials, end to end, turn as a circle. Each unit keeps its dynamics.
#ifndef INFOBOUND_MEASURES_TRANSFER_SHUFFLES_H_
#define INFOBOUND_MEASURES_TRANSFER_SHUFFLES_H_

#include <array>
#include <vector>

#include "measures/transfer_coupling.h"

namespace infobound {

constexpr int kShufflesAtOnce = 128;

// For one target, and any source. Any thread may use it.
class TargetShuffles {
 public:
  TargetShuffles(const BinGrid& grid, const Target& target,
                 const ShufflePlan& plan);

  // The first `count` shuffles of a batch, by terms.
  Matrix sums(const Source& source, int lag, const Terms& terms, int batch,
              int count) const;

 private:
  // A target's bin, packed so that a source's event needs one look.
  struct Bin {
    float score;
    int stratum;
  };
  using Curved = std::array<float, kMostScores - 1>;

  // By trial and then shuffle, where its source goes; or by group and then
  // shuffle, how far its circle turns.
  std::vector<int> draw(int batch) const;
  std::vector<std::size_t> make_circles();
  template <int kSource, int kTarget>
  void add_events(const Source& source, int lag, const std::vector<int>& moves,
                  int count, Matrix& by_stratum, Matrix& pooled) const;

  const BinGrid& grid_;
  const Target& target_;
  const ShufflePlan& plan_;
  // For circles, each group's bins twice over in their order.
  std::vector<Bin> bins_;
  // Their further scores.
  std::vector<Curved> curved_;
  // For circles: by bin its place in those or -1, and by group its size.
  std::vector<int> place_, circle_sizes_;
  // The first batches.
  std::vector<std::vector<int>> drawn_;
};

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_TRANSFER_SHUFFLES_H_
