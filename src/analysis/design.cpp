#include "analysis/design.h"

#include <cmath>
#include <utility>

namespace infobound {

bool can_be_estimated(const Sample& sample) {
  if (sample.rows() == 0) return false;
  if (!sample.is_labelled()) return true;
  const Tallied stimuli = tally(sample.stimulus);
  return stimuli.size() == 1 ||
         tally(stimuli, sample.stratum).first_row.size() < sample.rows();
}

Design::Design(Sample sample, Context& context)
    : sample_(std::move(sample)), context_(context) {
  sample_.responses.clear();
  if (can_drift(sample_)) model_.emplace(sample_, context);
}

Observed Design::observe(const std::vector<double>& responses,
                         double period) const {
  Observed result;
  Measure known = {{}, period};
  for (std::size_t row = 0; row < sample_.rows(); ++row) {
    if (std::isnan(responses.at(row))) continue;
    result.kept.push_back(static_cast<int>(row));
    known.values.push_back(responses[row]);
  }
  result.sample = sample_.select({result.kept.begin(), result.kept.end()});
  result.sample.responses = {std::move(known)};
  result.sample = with_natural_zeros(std::move(result.sample));
  return result;
}

Drift Design::drift_in(const Observed& observed) const {
  return model_ && observed.kept.size() == sample_.rows()
             ? model_->judge(observed.sample.responses)
             : find_drift(observed.sample, context_);
}

}  // namespace infobound
