#include "smooth/decoder.h"

#include <cmath>
#include <utility>

namespace infobound {

SmoothDecoder::SmoothDecoder(const Algebra& algebra, Problem problem)
    : algebra_(algebra),
      problem_(std::move(problem)),
      intercepts_(problem_.intercepts()),
      probability_(problem_.layers.size()),
      log_ratio_(problem_.layers.size()) {
  if (problem_.bends.size() > 0) learned_.emplace(algebra, problem_);
}

void SmoothDecoder::set(const Vector& parameters) {
  parameters_ = parameters;
  if (learned_) learned_->set(parameters.tail(penalised()));
  const View slopes(parameters_.data() + intercepts_, problem_.row_scores(),
                    problem_.columns);
  log_likelihood_ = 0;
  const double* intercept = parameters_.data();
  for (std::size_t z = 0; z < problem_.layers.size(); ++z) {
    const Layer& layer = problem_.layers[z];
    const Table& table = *layer.table;
    Matrix drives = algebra_.times(layer.row_scores, slopes);
    if (!problem_.labelled) {
      drives = algebra_.times(drives, Matrix(layer.class_scores.transpose()));
    }
    Matrix& ratio = log_ratio_[z];
    ratio.resize(table.rows(), table.classes());
    for (Index y = 0; y < table.classes(); ++y) {
      ratio.col(y) =
          drives.col(problem_.labelled ? layer.columns[y] : y).array() +
          *intercept++;
    }
    probability_[z] = ratio + table.log_baseline;
    const Vector log_sums = algebra_.normalise_rows(probability_[z]);
    for (Index y = 0; y < table.classes(); ++y) ratio.col(y) -= log_sums;
    log_likelihood_ += inner(table.counts, ratio);
  }
}

Matrix SmoothDecoder::residuals(std::size_t layer) const {
  const Table& table = *problem_.layers[layer].table;
  Matrix left = scale_rows(table.row_trials, probability_[layer]);
  left = table.counts - left;
  return left;
}

Vector SmoothDecoder::gradient() const {
  Vector result = Vector::Zero(size());
  Eigen::Map<Matrix> of_slopes(&result[intercepts_], problem_.row_scores(),
                               problem_.columns);
  Index first = 0;
  for (std::size_t z = 0; z < problem_.layers.size(); ++z) {
    const Layer& layer = problem_.layers[z];
    const Matrix left = residuals(z);
    result.segment(first, left.cols()) = left.colwise().sum();
    first += left.cols();
    if (problem_.labelled) {
      const Matrix own = algebra_.cross(left, layer.row_scores);
      for (Index y = 0; y < left.cols(); ++y) {
        of_slopes.col(layer.columns[y]) += own.row(y);
      }
    } else {
      of_slopes += algebra_.cross(layer.row_scores,
                                  algebra_.times(left, layer.class_scores));
    }
    if (learned_) result.tail(problem_.bends.size()) = learned_->gradient(left);
  }
  return result;
}

bool SmoothDecoder::factorise(double slope_precision, bool observed) {
  const CurvaturePoint at = {problem_, probability_, slope_precision};
  const bool by_label =
      problem_.labelled && problem_.layers.size() == 1 &&
      intercepts_ + problem_.slopes() > problem_.layers[0].table->rows();
  linear_ = (by_label ? curvature_by_label : dense_curvature)(algebra_, at);
  if (!linear_ || !learned_) return linear_ != nullptr;
  expected_ = learned_->expected(probability_[0]);
  is_observed_ =
      observed && eliminate(learned_->observed(expected_, residuals(0)));
  return is_observed_ || eliminate(expected_);
}

bool SmoothDecoder::forget_observed() {
  return !std::exchange(is_observed_, false) || eliminate(expected_);
}

bool SmoothDecoder::eliminate(const BendBlocks& blocks) {
  responses_ = linear_->solve(blocks.cross);
  return bends_
      .emplace(algebra_, blocks.own - algebra_.cross(blocks.cross, responses_))
      .positive();
}

double SmoothDecoder::log_det() const {
  return linear_->log_det() + (bends_ ? bends_->log_det() : 0);
}

Matrix SmoothDecoder::solve(const Matrix& right) const {
  if (!bends_) return linear_->solve(right);
  const Index bends = problem_.bends.size();
  const Matrix linear = right.topRows(size() - bends);
  const Matrix bent = bends_->solve(right.bottomRows(bends) -
                                    algebra_.cross(responses_, linear));
  Matrix result(size(), right.cols());
  result << linear_->solve(linear) - algebra_.times(responses_, bent), bent;
  return result;
}

Vector SmoothDecoder::variances() const {
  if (!bends_) return linear_->slope_variances();
  const Matrix root = bends_->whitener();
  const View of_slopes =
      View(responses_).middle_rows(intercepts_, problem_.slopes());
  Vector result(penalised());
  result << linear_->slope_variances() +
                algebra_.times(of_slopes, root).rowwise().squaredNorm(),
      root.rowwise().squaredNorm();
  return result;
}

}  // namespace infobound
