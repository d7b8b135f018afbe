#include "information/drift_likelihood.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/decompositions.h"

namespace infobound {
namespace {

constexpr std::size_t kMostStretches = 8;

}  // namespace

DriftLikelihood::DriftLikelihood(const Tallied& labels, const DriftPrior& prior,
                                 Context& context)
    : algebra_(context), log_dets_(Vector::Zero(prior.nodes().size())) {
  // Labels are numbered afresh within each stretch.
  std::vector<std::size_t> starts = {0}, seen_in(labels.size(), 0);
  std::vector<int> own(labels.size()), renumbered;
  int means = 0;
  for (const int label : labels.group) {
    if (seen_in[label] != starts.size()) {
      if (means == kMostMeans) {
        starts.push_back(renumbered.size());
        means = 0;
      }
      seen_in[label] = starts.size();
      own[label] = means++;
    }
    renumbered.push_back(own[label]);
  }
  const std::size_t all = starts.size(), used = std::min(all, kMostStretches);
  whole_ = all == 1;
  starts.push_back(renumbered.size());
  for (std::size_t k = 0; k < used; ++k) {
    const std::size_t* const ends = &starts[k * all / used];
    add_stretch(ends[0],
                {renumbered.begin() + ends[0], renumbered.begin() + ends[1]},
                prior);
  }
}

void DriftLikelihood::add_stretch(std::size_t first, std::vector<int> labels,
                                  const DriftPrior& prior) {
  const std::size_t trials = labels.size();
  const Index means = *std::max_element(labels.begin(), labels.end()) + 1;
  if (static_cast<Index>(trials) == means) return;
  freedom_ += trials - means;
  const TimeBands bands(trials, algebra_.context());
  Matrix sums = Matrix::Zero(bands.blocks(), means);
  for (std::size_t t = 0; t < trials; ++t) ++sums(bands.block_of(t), labels[t]);
  const Matrix whole = sums.colwise().sum().asDiagonal();
  Matrix variances = prior.variances(prior.spectra(bands));
  Stretch own = {first,
                 std::move(labels),
                 bands,
                 bands.coefficients(std::move(sums)),
                 variances.cwiseInverse(),
                 {}};
  algebra_.log(variances);
  log_dets_ += algebra_.cross(variances, bands.dimensions());

  const Matrix of_means = algebra_.times(
      bands.products(own.of_labels, own.of_labels, whole), own.precisions);
  for (Index node = 0; node < of_means.cols(); ++node) {
    algebra_.context().checkpoint();
    const Cholesky root(algebra_,
                        View(of_means.col(node).data(), means, means).map());
    log_dets_[node] += root.log_det();
    own.whiteners.push_back(root.whitener());
  }
  stretches_.push_back(std::move(own));
}

Vector DriftLikelihood::squares(const std::vector<double>& series) const {
  Vector result = Vector::Zero(log_dets_.size());
  for (const Stretch& own : stretches_) {
    const Index means = own.of_labels.cols();
    Matrix sums = Matrix::Zero(own.bands.blocks(), 1),
           by_label = Matrix::Zero(means, 1), total = Matrix::Zero(1, 1);
    for (std::size_t t = 0; t < own.labels.size(); ++t) {
      const double value = series[own.first + t];
      sums(own.bands.block_of(t), 0) += value;
      by_label(own.labels[t], 0) += value;
      total(0, 0) += value * value;
    }
    const Matrix z = own.bands.coefficients(std::move(sums));
    const Matrix squares =
        algebra_.times(own.bands.products(z, z, total), own.precisions);
    const Matrix fitted = algebra_.times(
        own.bands.products(own.of_labels, z, by_label), own.precisions);
    for (Index node = 0; node < result.size(); ++node) {
      result[node] += squares(0, node);
      for (Index j = 0; j < means; ++j) {
        result[node] -= std::pow(own.whiteners[node].col(j).head(j + 1).dot(
                                     fitted.col(node).head(j + 1)),
                                 2);
      }
    }
  }
  return result;
}

Vector DriftLikelihood::log_likelihoods(const Vector& squares) const {
  if (!(squares.minCoeff() > 1e-10 * freedom_)) {
    return Vector::Zero(squares.size());
  }
  Vector logs = squares / squares[0];
  algebra_.log(logs);
  return (log_dets_[0] - log_dets_.array() - freedom_ * logs.array()) / 2;
}

}  // namespace infobound
