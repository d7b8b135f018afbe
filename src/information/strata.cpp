#include "information/strata.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace infobound {
namespace {

// A decoded measure gets a class for this many trials, within the limits.
constexpr double kTrialsPerClass = 6;
constexpr int kFewestClasses = 8, kMostClasses = 64, kMostClassesOfMap = 144;

std::vector<Tallied> tally_each(const std::vector<Measure>& measures) {
  std::vector<Tallied> result;
  for (const Measure& one : measures) result.push_back(tally(one.values));
  return result;
}

Grid measured_classes(const std::vector<Measure>& measures,
                      const std::vector<Tallied>& values, const Sample& sample,
                      Spacing spacing) {
  const bool is_map = measures.size() > 1;
  const double wanted =
      std::clamp<double>(sample.trials() / kTrialsPerClass, kFewestClasses,
                         is_map ? kMostClassesOfMap : kMostClasses);
  const int most = static_cast<int>(is_map ? std::sqrt(wanted) + 0.5 : wanted);
  std::vector<Cut> cuts;
  for (std::size_t k = 0; k < measures.size(); ++k) {
    cuts.push_back({&measures[k], &values[k], most, spacing});
  }
  return Grid(cuts, sample.count, 2 * kMostClassesOfMap);
}

void set_classes(Decoded decoded, const Tallied& all_labels, Stratum& own) {
  const Sample& sample = own.sample;
  Grid& classes = own.classes;
  if (decoded == Decoded::kLabels) {
    classes.cells = tally(sample.stimulus);
    const std::vector<double> trials = classes.cells.totals(sample.count);
    classes.trials = Eigen::Map<const Vector>(trials.data(), trials.size());
    for (const std::size_t row : classes.cells.first_row) {
      own.labels.push_back(all_labels.group[own.rows[row]]);
    }
  } else if (decoded == Decoded::kResponse) {
    classes = measured_classes(sample.responses, own.responses, sample,
                               Spacing::kFinerInTails);
  } else {
    classes = measured_classes(sample.measured_stimulus, own.stimuli, sample,
                               Spacing::kEven);
  }
  own.baseline_groups = {std::vector<int>(sample.rows()), {0}};
  own.baseline = classes.trials.transpose() / sample.trials();
}

}  // namespace

Matrix Stratum::baseline_of(const Tallied& groups) const {
  if (baseline.rows() == 1) return baseline.replicate(groups.size(), 1);
  const Tallied pairs = tally(groups, baseline_groups.group);
  const std::vector<double> trials = pairs.totals(sample.count);
  Matrix sums = Matrix::Zero(groups.size(), baseline.cols());
  for (int k = 0; k < pairs.size(); ++k) {
    const std::size_t row = pairs.first_row[k];
    // A group may hold only rows that are asked about.
    sums.row(groups.group[row]) +=
        std::max(trials[k], 1e-30) * baseline.row(baseline_groups.group[row]);
  }
  return sums.rowwise().sum().cwiseInverse().asDiagonal() * sums;
}

Strata::Strata(const Sample& sample, double trial_worth)
    : decoded(sample.is_labelled()           ? Decoded::kLabels
              : sample.responses.size() == 1 ? Decoded::kResponse
                                             : Decoded::kMeasuredStimulus),
      worth(trial_worth),
      trials(sample.trials()) {
  const Tallied labels = tally(sample.stimulus);
  for (std::vector<std::size_t>& rows : rows_by_stratum(sample)) {
    Stratum& own = each.emplace_back();
    own.sample = sample.select(rows);
    own.rows = std::move(rows);
    own.share = own.sample.trials() / trials;
    own.responses = tally_each(own.sample.responses);
    own.stimuli = tally_each(own.sample.measured_stimulus);
    own.conditions = tally_each(own.sample.measured_conditions);
    set_classes(decoded, labels, own);
    classes = std::max(classes, own.classes.cells.size());
  }
  if (decoded == Decoded::kLabels) classes = labels.size();
}

}  // namespace infobound
