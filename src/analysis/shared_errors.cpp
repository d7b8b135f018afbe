#include "analysis/shared_errors.h"

#include <cmath>

namespace infobound {
namespace {

constexpr double kSteps = 1 << 30;

std::vector<double> middle_ranks(const Sample& sample) {
  const Tallied values = tally(sample.responses[0].values);
  std::vector<double> of_value = values.totals(sample.count), ranks;
  double below = 0;
  for (double& own : of_value) {
    below += own;
    own = (below - own / 2) / static_cast<double>(sample.rows());
  }
  for (const int value : values.group) ranks.push_back(of_value[value]);
  return ranks;
}

std::vector<double> means_by(const Tallied& groups,
                             const std::vector<int>& kept,
                             const std::vector<double>& values) {
  std::vector<double> means(groups.size()), sizes(groups.size());
  for (std::size_t k = 0; k < kept.size(); ++k) {
    means[groups.group[kept[k]]] += values[k];
    ++sizes[groups.group[kept[k]]];
  }
  for (int group = 0; group < groups.size(); ++group) {
    if (sizes[group] > 0) means[group] /= sizes[group];
  }
  return means;
}

}  // namespace

std::vector<double> error_terms(const Observed& observed, const Tallied& strata,
                                const Tallied& stimuli) {
  std::vector<double> terms = middle_ranks(with_natural_zeros(observed.sample));
  const std::vector<int>& kept = observed.kept;
  const std::vector<double> level = means_by(strata, kept, terms);
  const std::vector<double> tuning = means_by(stimuli, kept, terms);
  for (std::size_t k = 0; k < kept.size(); ++k) {
    const double mean = tuning[stimuli.group[kept[k]]];
    const double term =
        (mean - level[strata.group[kept[k]]]) * (terms[k] - mean);
    terms[k] = std::round(term * kSteps) / kSteps;
  }
  return terms;
}

}  // namespace infobound
