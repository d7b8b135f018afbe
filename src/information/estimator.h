// The estimators of information, behind one interface. Amounts are in nats.
#ifndef INFOBOUND_INFORMATION_ESTIMATOR_H_
#define INFOBOUND_INFORMATION_ESTIMATOR_H_

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "binning/density.h"
#include "binning/posterior.h"
#include "information/by_scale.h"
#include "information/drift.h"
#include "information/mixture.h"
#include "information/sample.h"
#include "support/context.h"
#include "support/special.h"

namespace infobound {

// The posterior of the information, with the chance of none mixed in and the
// estimate clipped at the ceiling.
struct Summary {
  double estimate, sd;
  // Not a number if the estimator has no hypothesis of independence.
  double log_bf;
  // Of dependence. They differ from the Bayes factor only under drift, where
  // they also weigh the chance that the responses are steady after all.
  double log_odds;
  double ceiling, n_effective;
  // What a decoder would show on trials left out, from 0 up to the estimate.
  double bound = NAN;
};

struct Request {
  // It weakens the evidence and widens the posterior, but leaves the amount
  // given dependence, or every steady recording in runs would read low.
  Drift drift;
  // What each trial counts as, in the amount too.
  double worth = 1;
  // 0 lets the limit grow as needed.
  int max_bins = 0;
  std::size_t draws = 0;
  std::uint64_t seed = 0;
  // Also find a density's entropies and predictive distribution.
  bool density = false;
  // Also describe each stimulus, and decode the rows that are asked about.
  bool by_stimulus = false;
  // Also give the evidence and the moments at each scale.
  bool by_scale = false;
};

struct ShapeEvidence {
  std::string name;
  // A bit for each response and then each measured condition that it reads.
  unsigned uses;
  double log_bf = -kInfinity;
  // Given dependence.
  double probability = 0;
};

// Labels go in the order of their numbers.
struct ByStimulus {
  // The specific information, with the chance of none mixed in.
  std::vector<Moments> specific;
  // [draw][label]: that given dependence.
  std::vector<double> draws;
  // [row that is asked about][label]: P(label | that row's responses).
  std::vector<double> decoded;
};

struct Estimate {
  Summary summary;
  // Given dependence: the posterior, if it has this form, and draws from it.
  std::vector<Part> parts;
  std::vector<double> draws;
  // The default's log Bayes factor with no allowance for drift.
  double steady_log_bf = NAN;

  ByScale by_scale;
  std::vector<ShapeEvidence> shapes;
  // By stratum, where one measure is binned.
  std::vector<BinsTable> bins;
  std::vector<DensitySummary> densities;
  // The most cells that values were merged into for binning, or 0.
  int merged_cells = 0;

  ByStimulus by_stimulus;
};

// Every stratum of a sample has a trial.
class Estimator {
 public:
  virtual ~Estimator() = default;

  virtual Estimate estimate(const Sample& sample, const Request& request,
                            Context& context) const = 0;
};

// The default. A row that is asked about repeats values that have trials in its
// stratum.
std::unique_ptr<Estimator> make_average(const AveragePrior& prior = {});
// The default's summary and parts for several responses, from its fit to each
// set of them (see `only_together`), all with this drift. `weights` gets the
// sets' probabilities given dependence.
Estimate average_of_sets(const std::vector<const Estimate*>& sets,
                         const Drift& drift, std::vector<double>& weights);
// For one response and labels. Responses are whole numbers, and the support
// runs from the least to the greatest, in rows that are asked about too.
std::unique_ptr<Estimator> make_dirichlet(std::vector<double> thetas);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_ESTIMATOR_H_
