// What the steps say of the information, and of the stimulus in each cell. The
// model has one beta, and the posterior is that model's.
#ifndef INFOBOUND_BINNING_ADAPTIVE_MOMENTS_H_
#define INFOBOUND_BINNING_ADAPTIVE_MOMENTS_H_

#include <vector>

#include "binning/adaptive.h"
#include "binning/adaptive_terms.h"
#include "binning/posterior.h"

namespace infobound {

// Posterior means over binnings, in nats a trial.
struct StepsMoments {
  // The information of the posterior's model. It reads high when the prior
  // expects stimuli to differ more than they do.
  double of_model;
  // The bound that a posterior decoder gives on the sample, which errs low when
  // the prior is wrong. The two agree on average when it is right.
  double on_sample;
  // That bound with each trial left out.
  double left_out;
  // Of either of the first two.
  double variance;
};

// At any point of a model, for a bin with this count of stimulus y, or in all.
void stimulus_terms(const AdaptiveModel& model, int point, int y, double count,
                    double* out);
void size_terms(const AdaptiveModel& model, int point, double count,
                double* out);
// From the posterior means of the bins' summed amounts, and the moments of the
// log likelihood ratio.
StepsMoments steps_moments_from(const AdaptiveModel& model, const double* sums,
                                Moments ratio);

StepsMoments steps_moments(const AdaptiveModel& model,
                           const Posterior& posterior);

// For each cell in turn, each stimulus's probability.
std::vector<double> steps_decoder(const AdaptiveModel& model,
                                  const Posterior& posterior);
// The same for the one bin (i, j].
void bin_decoder(const AdaptiveModel& model, int i, int j, double* out);

}  // namespace infobound

#endif  // INFOBOUND_BINNING_ADAPTIVE_MOMENTS_H_
