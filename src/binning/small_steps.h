// The steps on a small table, at every beta at once. Its weights fit the range
// of doubles, so the sums need none of the engine's scaling or pruning, and
// agree with the engine's to rounding.
#ifndef INFOBOUND_BINNING_SMALL_STEPS_H_
#define INFOBOUND_BINNING_SMALL_STEPS_H_

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "binning/adaptive_moments.h"

namespace infobound {

class DesignTerms;

// A bin's terms depend only on its counts and the design, so tables with one
// design share them. No result depends on what it holds. For any thread.
class TermsMemo {
 public:
  TermsMemo();
  ~TermsMemo();

  std::unique_ptr<DesignTerms> take(const AdaptiveModel& model);
  void give_back(std::unique_ptr<DesignTerms> terms);

 private:
  std::mutex guard_;
  // The latest first.
  std::list<std::unique_ptr<DesignTerms>> spare_;
  double trials_ = 0;
};

struct SmallSteps {
  struct Point {
    double log_marginal;
    StepsMoments moments;
    // By gap between cells, the probability of a boundary.
    std::vector<double> boundaries;
    // If they were kept, every kMaxLanes-th of these is a bin's probability,
    // with bins in order of end and then of start.
    const double* bins;
  };

  std::vector<Point> points;
  int max_bins;
  BinsTable bins;
  std::unique_ptr<double[]> kept;
};

// Nothing if the table is large, its evidence is out of range, or the limit on
// bins should grow.
std::optional<SmallSteps> small_steps(const AdaptiveModel& model,
                                      BinLimit limit, TermsMemo& memo,
                                      Context& context, bool keep_bins = false);

// As steps_decoder() in adaptive_moments.h, at the model's one beta.
std::vector<double> steps_decoder(const AdaptiveModel& model,
                                  const SmallSteps::Point& point);

}  // namespace infobound

#endif  // INFOBOUND_BINNING_SMALL_STEPS_H_
