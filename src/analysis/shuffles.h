// Relabellings of trials, the same for all that one session recorded.
#ifndef INFOBOUND_ANALYSIS_SHUFFLES_H_
#define INFOBOUND_ANALYSIS_SHUFFLES_H_

#include <cstdint>
#include <vector>

#include "support/context.h"

namespace infobound {

struct ShufflePlan {
  // By trial of the session. Labels move only within a group.
  std::vector<int> group;
  // Which of the session's trials are in use, in order of time.
  std::vector<int> trials;
  // Circular shifts, which keep the labels' runs, in place of shuffles?
  bool shift = false;
  // By trial in use, or empty. Where these come in evenly spread runs, as in a
  // fixed cycle, many shifts only rename them: so the runs are reordered too.
  std::vector<int> label;
  std::uint64_t seed = 0;
};

// The relabellings first..first+count-1 of a plan; number 0 changes nothing.
class Shuffles {
 public:
  Shuffles(const ShufflePlan& plan, int first, int count, Context& context);

  int count() const { return count_; }
  // For each trial in use, the one whose label it takes.
  const int* donors(int k) const { return &donors_[k * by_group_.size()]; }

 private:
  friend class ShufflesOfSome;

  void shuffle(const ShufflePlan& plan, int first, Context& context);
  void shift(const ShufflePlan& plan, int first, Context& context);

  const int count_;
  const bool shifted_;
  std::vector<int> by_group_, donors_;
};

// The same relabellings, closed over the trials that a window lacks. They
// change little from one window to the next.
class ShufflesOfSome {
 public:
  // `kept` are increasing positions among the trials in use.
  ShufflesOfSome(const Shuffles& shuffles, const std::vector<int>& kept);

  // As positions in `kept`. Valid until the next call.
  const int* donors(int k);

 private:
  const Shuffles& shuffles_;
  const std::vector<int>& kept_;
  std::vector<int> position_, donors_;
};

}  // namespace infobound

#endif  // INFOBOUND_ANALYSIS_SHUFFLES_H_
