// What transfer needs of a source alone and of a target alone, worked out once
// for all the pairs that each is in.
#ifndef INFOBOUND_MEASURES_TRANSFER_UNITS_H_
#define INFOBOUND_MEASURES_TRANSFER_UNITS_H_

#include <vector>

#include "measures/transfer.h"
#include "measures/transfer_levels.h"

namespace infobound {

// The bins of a session.
struct BinGrid {
  Index trials() const { return static_cast<Index>(stimulus.size()); }
  Index times() const { return static_cast<Index>(settings.bins.size()); }
  // The target's bins are the last of all.
  Index target_times() const { return times() - settings.first; }
  // Of an array over all bins, the part that is `lag` bins before the target's.
  Span lagged(Span all, int lag) const {
    return all.segment((settings.first - lag) * trials(),
                       target_times() * trials());
  }
  // By bin, `offset` earlier; not a number where the unit was not recorded.
  Vector read(const TransferUnit& unit, double offset) const;
  // For the bins of `count` times, a number for the trial's label and, if that
  // is given, the time.
  std::vector<int> alike(const std::vector<int>& label, Index count) const;

  const TransferSettings& settings;
  const std::vector<int>& stimulus;
  Context& context;
};

// Over all bins.
struct Source {
  Source(const BinGrid& grid, const TransferUnit& unit, double offset);

  // Both are empty for counts that have no gap.
  Vector values, present;
  Levels levels;
  // Bins by scores, less their means over the stimulus and time, and at right
  // angles to each other. They are 0 in gaps.
  Matrix scores;
  // Lags by scores.
  Matrix autocorrelation;
  // The bins that are not at the commonest level, and in columns their scores
  // less that level's. Shuffles need move only these.
  std::vector<int> events;
  Matrix event_scores;
};

// A way to split the bins into parts that may each have their own coupling.
struct Partition {
  int parts;
  std::vector<int> of_stratum;
};

// Over the target's bins.
class Target {
 public:
  // `allowed` is 1 for the bins that the source allows, or empty for all.
  Target(const BinGrid& grid, const TransferJob& job, const TransferTask& task,
         const Vector& allowed);

  const Algebra& algebra() const { return algebra_; }
  // What the conditions leave of the values.
  Vector residual(Span values) const;
  // The share of their variance that this leaves, from 0 to 1, of values that
  // are centred on the stimulus and the time.
  double unexplained(Span values, Span rest) const;
  // The levels of a residual, which a signal is read in.
  Levels residual_levels(Span values) const;

  // 1 where the target, its past and the given units were all recorded.
  Vector present;
  // Bins with the same group, time, and range of the past.
  Matching matching;
  // The rest of the conditions act linearly. This is their orthonormal basis.
  Matrix basis;
  // By bin, 1 over the number of others in its cell, or 0.
  Vector per_other;

  Levels levels;
  // Bins by scores: the residuals, at right angles to each other.
  Matrix scores;
  // The same shape: each one's variance, judged from the others in its cell, so
  // that a coupling does not add to it.
  Matrix variances;
  // In columns: those summed over each time, and skews_of() each score.
  Matrix variances_by_time, skews;

  // By bin. A stratum is a set of whole cells.
  std::vector<int> stratum;
  // By stratum, the bins used less one for each cell.
  Vector free_bins;
  // Strata by scores: the sums of their squares.
  Matrix squares;
  double bins_used;
  // unexplained() of its own response.
  double own_unexplained;
  std::vector<Partition> partitions;

  // Bins may depend on each other within a cluster, such as a trial.
  std::vector<int> cluster, stimulus_of_cluster;
  // Clusters by scores: the sums of their variances.
  Matrix variances_by_cluster;

 private:
  void set_basis(const Matrix& linear);
  Vector forecast_of(Span response, const Matrix& linear) const;
  void set_scores(Span response);
  void set_strata(const std::vector<std::vector<int>>& factors);
  void set_clusters();

  const BinGrid& grid_;
  const Algebra algebra_;
  // The share of the squares that a residual keeps, if the values have nothing
  // to do with the conditions.
  double kept_by_chance_;
};

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_TRANSFER_UNITS_H_
