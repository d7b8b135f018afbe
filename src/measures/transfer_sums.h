// The terms of one source and one target at one lag, as they were observed.
#ifndef INFOBOUND_MEASURES_TRANSFER_SUMS_H_
#define INFOBOUND_MEASURES_TRANSFER_SUMS_H_

#include <map>

#include "measures/transfer_background.h"
#include "measures/transfer_coupling.h"

namespace infobound {

// A pair's mean products at whole lags, each found when first asked for.
class Correlogram {
 public:
  Correlogram(const BinGrid& bins, const Source& from, const Target& to)
      : grid(bins), source(from), target(to) {}

  // The target's bins that have a source's bin at some lag.
  struct Overlap {
    Index target, source, size;
  };
  Overlap overlap(int lag) const;

  struct AtLag {
    // The source's scores by the target's.
    Matrix sums;
    // By score of the target, its variances summed over the bins in those.
    Vector weights;
  };
  const AtLag& at(int lag);

  const BinGrid& grid;
  const Source& source;
  const Target& target;

 private:
  std::map<int, AtLag> known_;
};

class ObservedTerms {
 public:
  ObservedTerms(Correlogram& correlogram, int lag);
  ObservedTerms(const ObservedTerms&) = delete;

  const Terms terms;
  // One row, less any background.
  Matrix sums;
  Noise noise;
  Margins margins;
  // The noise if bins were independent, and there were no background.
  Noise plain;

 private:
  void read_source();
  void add_margins();
  void add_term(Index a, Index b);
  Background background_of(Index a, Index b, std::array<Side, 2>& sides) const;
  Vector background_by_bin(Index a, Index b, const Side& side,
                           const Vector& weights) const;
  Background remove_background(Index a, Index b, const Matrix& variance,
                               Vector& products, Matrix& row) const;
  double cluster_variance(const Vector& products, Index b) const;
  Matrix from_strata(const Matrix& by_stratum, bool parts) const;
  template <typename Products>
  Matrix by_term(const Products& products, bool parts) const;

  Correlogram& correlogram_;
  const Source& source_;
  const Target& target_;
  const int lag_;
  // A signal is read in levels once the conditions are taken out of it.
  Levels signal_levels_;
  const unsigned char* level_ = nullptr;
  // Bins by scores, less what the conditions explain.
  Matrix scores_, skews_;
  // Strata by scores: the sums of their squares.
  Matrix squares_;
  // By score: the size of that, over the same of the source's own score.
  Vector rescale_;
  // By score, the share of its variance that the conditions do not explain.
  Vector unexplained_;
};

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_TRANSFER_SUMS_H_
