#include "measures/noise_effect.h"

#include <algorithm>
#include <cmath>

namespace infobound {
namespace {

// Cells by groups: each cell's share of the group's trials.
Matrix cell_shares(const PairTrials& trials, const UnitFit& unit) {
  Matrix shares = Matrix::Zero(unit.ratio.rows(), trials.groups.size());
  for (Index row = 0; row < trials.size(); ++row) {
    const int group = trials.groups.group[row];
    shares(unit.cell[row], group) += 1 / trials.group_trials[group];
  }
  return shares;
}

}  // namespace

NoiseScores::NoiseScores(const PairTrials& trials, const UnitFit& first,
                         const UnitFit& second, Context& context)
    : trials_(trials), first_(first), second_(second) {
  const Algebra algebra(context);
  Matrix decoded = second.ratio.transpose();
  for (Index y = 0; y < decoded.rows(); ++y) {
    decoded.row(y) *= trials.label_trials[y] / trials.size();
  }
  log_overlap_ = algebra.times(first.ratio, decoded);
  algebra.log(log_overlap_);
  const Matrix of_first = cell_shares(trials, first);
  by_first_ = algebra.times(log_overlap_, cell_shares(trials, second));
  by_second_ = algebra.cross(log_overlap_, of_first);
  by_group_ = by_first_.cwiseProduct(of_first).colwise().sum();
}

Vector NoiseScores::independent(const int* donors) const {
  Vector scores(trials_.size());
  for (Index row = 0; row < scores.size(); ++row) {
    const int a = first_.cell[row], b = second_.cell[donors[row]];
    const int group = trials_.groups.group[row];
    const double centred = log_overlap_(a, b) - by_first_(a, group) -
                           by_second_(b, group) + by_group_[group];
    // The pairings that break no trial apart keep its correlation.
    const double n = trials_.group_trials[group];
    scores[row] = -centred * n / std::max(n - 1, 1.0);
  }
  return scores;
}

Vector NoiseScores::dependent(const ScoredFit& joint, const int* donors) const {
  Vector scores = joint.scores - first_.scores;
  for (Index row = 0; row < scores.size(); ++row) {
    const int b = second_.cell[donors[row]];
    scores[row] += log_overlap_(first_.cell[row], b) -
                   std::log(second_.ratio(b, trials_.labels.group[row]));
  }
  return scores;
}

}  // namespace infobound
