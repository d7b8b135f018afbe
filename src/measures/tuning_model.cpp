#include "measures/tuning_model.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "information/sample.h"

namespace infobound::tuning {
namespace {

// The prior precision of the intercepts and of f's constant. It only settles
// the directions in which they change nothing.
constexpr double kVague = 1e-4;
// The prior sd of a bounded curve's depth.
constexpr double kDepth = 2;
// A fit ends when a step promises fewer nats than this.
constexpr double kLeastGain = 0.02;
constexpr int kMostSteps = 60, kMostHalvings = 30;

Vector stacked(const Parameters& p) {
  Vector all(p.f.size() + p.bounds.size() + p.g.size() + p.intercepts.size() +
             p.bends.size());
  Index at = 0;
  for (const Vector* part : {&p.f, &p.bounds, &p.g, &p.intercepts, &p.bends}) {
    all.segment(at, part->size()) = *part;
    at += part->size();
  }
  return all;
}

Parameters moved(Parameters p, const Vector& step) {
  Index at = 0;
  for (Vector* part : {&p.f, &p.bounds, &p.g, &p.intercepts, &p.bends}) {
    *part += step.segment(at, part->size());
    at += part->size();
  }
  return p;
}

Vector prior_precisions(const Parameters& p, const Vector& spectrum) {
  Parameters own = {Vector(p.f.size()), Vector::Ones(p.g.size()),
                    Vector::Constant(p.intercepts.size(), kVague),
                    Vector::Ones(p.bends.size())};
  own.f[0] = kVague;
  own.f.tail(spectrum.size()) = spectrum.cwiseInverse();
  if (p.bounds.size() > 0) {
    // The middle sets the level. The constant now places the curve between its
    // bounds, and may vary as much as the other waves together.
    own.f[0] = 1 / spectrum.sum();
    own.bounds = Eigen::Vector2d(kVague, 1 / (kDepth * kDepth));
  }
  return stacked(own);
}

// Of the priors that differ between fits. A depth of either sign gives the same
// curves, so there are two modes, which is as if its prior sd were halved.
double log_prior_variances(const Parameters& p, const Vector& spectrum) {
  const double waves = spectrum.array().log().sum();
  if (p.bounds.size() == 0) return waves;
  return waves + std::log(spectrum.sum() * kDepth * kDepth / 4);
}

Cholesky factorise(const Algebra& algebra, Matrix information,
                   const Vector& precisions) {
  // The second term covers the rounding of the first's sums.
  information.diagonal() += precisions + 1e-12 * information.diagonal();
  Cholesky root(algebra, std::move(information));
  if (!root.positive()) throw std::runtime_error("A tuning fit broke down.");
  return root;
}

// The residuals of y's regression on x, under weights that sum to 1.
Vector without_line(Vector y, Vector x, const Vector& weights) {
  y.array() -= weights.dot(y);
  x.array() -= weights.dot(x);
  return y - weights.dot(x.cwiseProduct(y)) / weights.dot(x.cwiseAbs2()) * x;
}

Matrix sums_by(const std::vector<int>& group, Index groups, View by_row) {
  Matrix sums = Matrix::Zero(groups, by_row.cols);
  for (Index column = 0; column < by_row.cols; ++column) {
    const double* const own = by_row.data + column * by_row.step;
    for (Index row = 0; row < by_row.rows; ++row) {
      sums(group[row], column) += own[row];
    }
  }
  return sums;
}

}  // namespace

Rows::Rows(const Waves& own_waves, const std::vector<int>& cell_by_window,
           const std::vector<int>& condition_by_window)
    : waves(own_waves) {
  Tallied pairs = tally(tally(cell_by_window), condition_by_window);
  for (const std::size_t window : pairs.first_row) {
    cell.push_back(cell_by_window[window]);
    condition.push_back(condition_by_window[window]);
  }
  of_window = std::move(pairs.group);
}

Matrix Rows::by_cell(View by_row) const {
  return sums_by(cell, waves.cells(), by_row);
}

TuningModel::TuningModel(const Rows& rows, Matrix condition, Vector score,
                         Matrix counts, Context& context)
    : algebra_(context),
      rows_(rows),
      condition_(std::move(condition)),
      score_(std::move(score)) {
  set_counts(std::move(counts));
  if (condition_.size() == 0) return;
  // So that f's constant is the level of the whole.
  const Matrix level = algebra_.cross(
      sums_by(rows_.condition, condition_.rows(), trials_), condition_);
  condition_.rowwise() -= level.row(0) / trials_.sum();
}

void TuningModel::set_counts(Matrix counts) {
  counts_ = std::move(counts);
  trials_ = counts_.rowwise().sum();
  class_totals_ = counts_.colwise().sum();
}

double TuningModel::level_information() const {
  return class_totals_.dot(score_.cwiseAbs2()) -
         std::pow(class_totals_.dot(score_), 2) / class_totals_.sum();
}

Parameters TuningModel::untuned() const {
  Vector intercepts = (class_totals_ / class_totals_.sum()).array().log();
  if (offsets_.size() > 0) intercepts.setZero();
  return {Vector::Zero(1), Vector::Zero(condition_.cols()), intercepts, {}};
}

TuningModel TuningModel::remainder(const Parameters& parameters,
                                   Vector score) const {
  TuningModel rest = *this;
  rest.offsets_ = predict(parameters).probability.cwiseMax(1e-100);
  algebra_.log(rest.offsets_);
  const Vector shares = class_totals_ / class_totals_.sum();
  rest.score_ = without_line(std::move(score), score_, shares);
  return rest;
}

Prediction TuningModel::predict(const Parameters& parameters) const {
  Prediction out;
  out.score = score_;
  if (parameters.bends.size() > 0) {
    out.score += algebra_.times(bends_, parameters.bends);
  }
  const Vector f = curve(parameters).values();
  out.drive.resize(rows_.size());
  for (Index row = 0; row < rows_.size(); ++row) {
    out.drive[row] = f[rows_.cell[row]];
  }
  if (parameters.g.size() > 0) {
    const Vector g = algebra_.times(condition_, parameters.g);
    for (Index row = 0; row < rows_.size(); ++row) {
      out.drive[row] += g[rows_.condition[row]];
    }
  }
  out.probability.resize(rows_.size(), score_.size());
  for (Index c = 0; c < score_.size(); ++c) {
    out.probability.col(c) =
        parameters.intercepts[c] + out.score[c] * out.drive.array();
    if (offsets_.size() > 0) out.probability.col(c) += offsets_.col(c);
    out.log_likelihood += counts_.col(c).dot(out.probability.col(c));
  }
  out.log_likelihood -= trials_.dot(algebra_.normalise_rows(out.probability));
  out.mean = algebra_.times(out.probability, out.score);
  out.variance.setZero(rows_.size());
  for (Index c = 0; c < score_.size(); ++c) {
    out.variance.array() += out.probability.col(c).array() *
                            (out.score[c] - out.mean.array()).square();
  }
  return out;
}

// Cells by g's waves: the sums of their values, weighted by row.
Matrix TuningModel::condition_by_cell(const Vector& by_row) const {
  const Matrix turned = condition_.transpose();
  Matrix sums = Matrix::Zero(turned.rows(), rows_.waves.cells());
  for (Index row = 0; row < rows_.size(); ++row) {
    sums.col(rows_.cell[row]) += by_row[row] * turned.col(rows_.condition[row]);
  }
  return sums.transpose();
}

Vector TuningModel::gradient(const Parameters& at,
                             const Prediction& prediction) const {
  const Matrix excess = counts_ - trials_.asDiagonal() * prediction.probability;
  const Vector of_drive = algebra_.times(excess, prediction.score);
  // The slopes of f take in those of its bounds, which come next when stacked.
  Parameters slopes = {curve(at).project(rows_.by_cell(of_drive)), Vector(),
                       excess.colwise().sum(), Vector()};
  if (at.g.size() > 0) {
    slopes.g = algebra_.cross(
        condition_, sums_by(rows_.condition, condition_.rows(), of_drive));
  }
  if (at.bends.size() > 0) {
    slopes.bends =
        algebra_.cross(bends_, algebra_.cross(excess, prediction.drive));
  }
  return stacked(slopes);
}

// Fisher's, in the order of stacked().
Matrix TuningModel::information(const Parameters& at,
                                const Prediction& prediction) const {
  const Index f = at.f.size() + at.bounds.size(), g = at.g.size(),
              classes = score_.size();
  const Index bends = at.bends.size(), family = classes + bends;
  const Matrix& p = prediction.probability;
  const Vector weights = trials_.cwiseProduct(prediction.variance);

  // For each intercept and bend, what it adds to a class's log weight has this
  // mean in each row, and this covariance with the score.
  Matrix means(rows_.size(), family), with_score(rows_.size(), family);
  means.leftCols(classes) = p;
  for (Index c = 0; c < classes; ++c) {
    with_score.col(c) = trials_.array() * p.col(c).array() *
                        (prediction.score[c] - prediction.mean.array());
  }
  Matrix own = Matrix::Zero(family, family);
  own.diagonal().head(classes) = algebra_.cross(p, trials_);
  if (bends > 0) {
    const auto drive = prediction.drive.asDiagonal();
    means.rightCols(bends) = drive * algebra_.times(p, bends_);
    with_score.rightCols(bends) =
        drive *
        algebra_.times(View(with_score).middle_cols(0, classes), bends_);
    const Vector once = drive * trials_, twice = drive * once;
    const Vector first = algebra_.cross(p, once),
                 second = algebra_.cross(p, twice);
    own.topRightCorner(classes, bends) = first.asDiagonal() * bends_;
    own.bottomRightCorner(bends, bends) =
        algebra_.cross(bends_, Matrix(second.asDiagonal() * bends_));
  }
  means = trials_.cwiseSqrt().asDiagonal() * means;

  Matrix all = Matrix::Zero(f + g + family, f + g + family);
  const Curve slopes = curve(at);
  all.topLeftCorner(f, f) = slopes.products(rows_.by_cell(weights));
  all.topRightCorner(f, family) = slopes.project(rows_.by_cell(with_score));
  all.bottomRightCorner(family, family) = own - algebra_.gram(means);
  if (g > 0) {
    const Index cells = condition_.rows();
    const Vector by_condition = sums_by(rows_.condition, cells, weights);
    all.block(0, f, f, g) = slopes.project(condition_by_cell(weights));
    all.block(f, f, g, g) = algebra_.gram(
        Matrix(by_condition.cwiseSqrt().asDiagonal() * condition_));
    all.block(f, f + g, g, family) =
        algebra_.cross(condition_, sums_by(rows_.condition, cells, with_score));
  }
  for (Index j = f; j < all.cols(); ++j) {
    all.row(j).head(j) = all.col(j).head(j).transpose().eval();
  }
  return all;
}

Fitted TuningModel::fit(Parameters at, const Vector& spectrum,
                        double floor) const {
  const Index waves = spectrum.size() + 1, kept = std::min(waves, at.f.size());
  at.f.conservativeResize(waves);
  at.f.tail(waves - kept).setZero();
  const Vector precisions = prior_precisions(at, spectrum);
  const auto height_of = [&](const Parameters& own, const Prediction& made) {
    return made.log_likelihood - precisions.dot(stacked(own).cwiseAbs2()) / 2;
  };
  Prediction prediction = predict(at);
  for (int steps = 0;; ++steps) {
    algebra_.context().checkpoint();
    const double height = height_of(at, prediction);
    const Vector slopes =
        gradient(at, prediction) - precisions.cwiseProduct(stacked(at));
    const Cholesky root =
        factorise(algebra_, information(at, prediction), precisions);
    Vector step = root.solve(slopes);
    const double gain = step.dot(slopes) / 2;
    const double log_evidence =
        height + gain -
        (root.log_det() + log_prior_variances(at, spectrum)) / 2;
    if (gain < kLeastGain) return {moved(at, step), log_evidence};
    // A fit that is stuck has not earned what its next step promises.
    if (steps == kMostSteps) return {at, log_evidence - gain};
    if (log_evidence + 2 * gain < floor) return {at, log_evidence};
    for (int halvings = 0;; ++halvings, step /= 2) {
      if (halvings == kMostHalvings) return {at, log_evidence - gain};
      const Parameters next = moved(at, step);
      prediction = predict(next);
      if (!(height_of(next, prediction) > height)) continue;
      at = next;
      break;
    }
  }
}

Parameters TuningModel::learn_score(Parameters start, const Vector& spectrum,
                                    const Vector& steps) {
  const Index classes = score_.size();
  if (classes < 3) return start;
  // A shift or a stretch of the score would only trade with f.
  const Vector shares = class_totals_ / class_totals_.sum();
  bends_.setZero(classes, classes - 1);
  for (Index k = 0; k + 1 < classes; ++k) {
    bends_.col(k).tail(classes - 1 - k).setConstant(std::sqrt(steps[k]));
    bends_.col(k) = without_line(bends_.col(k), score_, shares);
  }
  start.bends.setZero(classes - 1);
  Parameters learned = fit(std::move(start), spectrum, -HUGE_VAL).parameters;
  score_ += algebra_.times(bends_, std::exchange(learned.bends, Vector()));
  return learned;
}

Matrix TuningModel::covariance(const Parameters& parameters,
                               const Vector& spectrum) const {
  const Index f = parameters.f.size() + parameters.bounds.size(),
              both = f + parameters.g.size();
  return factorise(algebra_,
                   information(parameters, predict(parameters))
                       .topLeftCorner(both, both),
                   prior_precisions(parameters, spectrum).head(both))
      .inverse()
      .topLeftCorner(f, f);
}

}  // namespace infobound::tuning
