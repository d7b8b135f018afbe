#include "measures/discriminants.h"

#include <algorithm>
#include <cmath>

#include "support/krylov.h"

namespace infobound {
namespace {

// With more features in a session, only a Krylov space of the class means is
// searched. It nearly holds the discriminants of every shrinkage, and keeps the
// work linear in the features. Any decoder gives a true bound.
constexpr Index kMostAxes = 160;
// Beyond this, or half the trials, products with the trials are cheaper.
constexpr Index kWidestGram = 1500;

// Is an exact solution in the space of the trials cheaper than that search?
bool has_few_trials(Index trials, Index features) {
  return trials <= std::clamp(features / 5, 2 * kMostAxes, 4 * kMostAxes);
}

}  // namespace

// Features are in columns, and are divided by their noise's sd.
struct TrainingSet::Moments {
  Vector centre, scale;
  double freedom;
  // Its cross product is the scatter that the class means explain, unscaled.
  Matrix explained;
  // The class means about the centre.
  Matrix means;
  // Those, and below them the same pulled together; or else the smoothed means.
  Matrix targets;
};

void TrainingSet::Scratch::solve(const Algebra& algebra,
                                 const Matrix& covariance, double* rows,
                                 Index block) {
  solve_shrunk(algebra.context().vector_path(), covariance.data(),
               {rows, static_cast<Index>(kShrinkages.size()) * block,
                static_cast<int>(block), static_cast<int>(covariance.rows())},
               solver);
}

TrainingSet::TrainingSet(const Algebra& algebra, View x,
                         const std::vector<int>& y, int classes,
                         const std::vector<Index>& part_edges,
                         const std::vector<Index>& session_edges, bool sparse)
    : algebra_(algebra),
      classes_(classes),
      trials_(x.rows),
      sparse_(sparse),
      session_edges_(session_edges) {
  const Index widest = std::clamp(x.rows / 2, kMostAxes, kWidestGram);
  for (std::size_t k = 0; k + 1 < part_edges.size(); ++k) {
    const View own =
        x.middle_rows(part_edges[k], part_edges[k + 1] - part_edges[k]);
    const int* const label = y.data() + part_edges[k];
    Part part{own,
              label,
              Vector::Zero(classes),
              own.map().colwise().squaredNorm().transpose(),
              Matrix::Zero(classes, x.cols),
              {},
              {}};
    for (Index i = 0; i < own.rows; ++i) ++part.sizes[label[i]];
    for (Index j = 0; j < own.cols; ++j) {
      const double* const values = own.data + j * own.step;
      for (Index i = 0; i < own.rows; ++i) part.sums(label[i], j) += values[i];
    }
    for (std::size_t s = 0; s + 1 < session_edges.size(); ++s) {
      const Index width = session_edges[s + 1] - session_edges[s];
      const View some = own.middle_cols(session_edges[s], width);
      part.grams.push_back(width > widest ? Matrix() : algebra.gram(some));
      if (width > widest && part.turned.size() == 0) {
        part.turned = own.map().transpose();
      }
    }
    parts_.push_back(std::move(part));
  }
}

TrainingSet::Moments TrainingSet::moments(const std::vector<const Part*>& parts,
                                          const Matrix& smoothed) const {
  const Index features = session_edges_.back();
  Vector sizes = Vector::Zero(classes_), squares = Vector::Zero(features);
  Matrix sums = Matrix::Zero(classes_, features);
  for (const Part* part : parts) {
    sizes += part->sizes;
    squares += part->squares;
    sums += part->sums;
  }
  const double trials = std::max(1.0, sizes.sum());
  const Vector present = sizes.cwiseMin(1);
  const Vector inverse = sizes.cwiseMax(1).cwiseInverse();
  const Vector inverse_root = inverse.cwiseSqrt();
  Moments m{sums.colwise().sum().transpose() / trials,
            Vector::Zero(features),
            std::max(1.0, trials - present.sum()),
            Matrix::Zero(classes_, features),
            Matrix::Zero(classes_, features),
            Matrix::Zero((smoothed.size() > 0 ? 1 : 2) * classes_, features)};
  // Laurent and Massart's bound on the largest of many chi-squares.
  const double contrasts = std::max(present.sum() - 1, 0.0);
  const double surprise = sparse_ ? std::log(features) : 0;
  const double chance =
      contrasts + 2 * std::sqrt(contrasts * surprise) + 2 * surprise;
  Vector means(classes_);
  for (Index j = 0; j < features; ++j) {
    means = sums.col(j).cwiseProduct(inverse) - m.centre[j] * present;
    const double between = sizes.dot(means.cwiseAbs2());
    const double total = squares[j] - trials * m.centre[j] * m.centre[j];
    // What is left of a constant feature is rounding error.
    if (!(total > 1e-10 * squares[j])) continue;
    // The second term keeps a feature with no noise from infinite weight.
    const double variance =
        std::max(0.0, total - between) / m.freedom + 0.01 * between / trials;
    const double scale = m.scale[j] = 1 / std::sqrt(variance);
    m.explained.col(j) = sums.col(j).cwiseProduct(inverse_root);
    m.means.col(j) = scale * means;
    if (smoothed.size() > 0) {
      m.targets.col(j) = scale * (smoothed.col(j).array() - m.centre[j]);
      continue;
    }
    const double tuned =
        std::max(0.0, 1 - chance / std::max(between / variance, 1e-9));
    m.targets.col(j).head(classes_) = scale * means;
    m.targets.col(j).tail(classes_) = scale * tuned * means;
  }
  return m;
}

void TrainingSet::form_noise(const std::vector<const Part*>& parts,
                             std::size_t session, const Moments& m,
                             Matrix& noise) const {
  const Index first = session_edges_[session];
  const Index width = session_edges_[session + 1] - first;
  const View explained = View(m.explained).middle_cols(first, width);
  noise.setZero(width, width);
  algebra_.add_product(explained, true, explained, noise.data());
  noise = -noise;
  for (const Part* part : parts) noise += part->grams[session];
  const auto scale = m.scale.segment(first, width);
  for (Index j = 0; j < width; ++j) {
    noise.col(j).array() *= scale.array() * (scale[j] / m.freedom);
  }
}

// Rows times the noise covariance, without forming it. With the few rows on the
// left, a product reads the trials once and copies none.
Matrix TrainingSet::times_noise(const std::vector<const Part*>& parts,
                                std::size_t session, const Moments& m,
                                View rows) const {
  const Index first = session_edges_[session], width = rows.cols;
  const auto scale = m.scale.segment(first, width).asDiagonal();
  const View explained = View(m.explained).middle_cols(first, width);
  const Matrix scaled = rows.map() * scale;
  const Matrix turned = explained.map().transpose();
  const Matrix along = -algebra_.times(scaled, turned);
  Matrix sum = algebra_.times(along, explained);
  for (const Part* part : parts) {
    algebra_.add_product(
        algebra_.times(scaled, View(part->turned).middle_rows(first, width)),
        false, part->x.middle_cols(first, width), sum.data());
  }
  return sum * scale / m.freedom;
}

// Woodbury's identity leaves a system with a row for each trial.
void TrainingSet::solve_by_trials(const std::vector<const Part*>& parts,
                                  std::size_t session, const Moments& m,
                                  Scratch& scratch, Matrix& solved) const {
  const Index first = session_edges_[session], block = m.targets.rows();
  const Index width = session_edges_[session + 1] - first;
  const View targets = View(m.targets).middle_cols(first, width);
  const auto scale = m.scale.segment(first, width);
  const Matrix means = m.means.middleCols(first, width).transpose().colwise() +
                       m.centre.segment(first, width).cwiseProduct(scale);
  Index trials = 0;
  for (const Part* part : parts) trials += part->x.rows;
  scratch.residuals.resize(
      std::max<std::size_t>(scratch.residuals.size(), width * trials));
  const View residuals(scratch.residuals.data(), width, trials);
  Index trial = 0;
  for (const Part* part : parts) {
    for (Index i = 0; i < part->x.rows; ++i) {
      Vector::Map(&scratch.residuals[width * trial++], width) =
          (part->turned.col(i).segment(first, width).cwiseProduct(scale) -
           means.col(part->y[i])) *
          (1 / std::sqrt(m.freedom));
    }
  }
  Matrix along(solved.rows(), trials);
  along.topRows(block) = algebra_.times(targets, residuals);
  scratch.solve(algebra_, algebra_.gram(residuals), along.data(), block);
  const Matrix mixtures = along.bottomRows(along.rows() - block).transpose();
  const Matrix shared = algebra_.times(residuals, mixtures);
  for (std::size_t k = 1; k < kShrinkages.size(); ++k) {
    solved.block(k * block, first, block, width) =
        (targets.map() -
         (1 - kShrinkages[k]) *
             shared.middleCols((k - 1) * block, block).transpose()) /
        kShrinkages[k];
  }
}

// Divides the session's targets by its noise covariance, at every shrinkage
// but the first.
void TrainingSet::solve_session(const std::vector<const Part*>& parts,
                                std::size_t session, const Moments& m,
                                Scratch& scratch, Matrix& solved) const {
  const Index first = session_edges_[session], block = m.targets.rows();
  const Index width = session_edges_[session + 1] - first;
  const bool formed = parts_[0].grams[session].size() > 0;
  if (formed) form_noise(parts, session, m, scratch.noise);
  const Index most_axes = std::max<Index>(kMostAxes, 2 * classes_);
  if (formed && width <= most_axes) {
    return scratch.solve(algebra_, scratch.noise, &solved(0, first), block);
  }
  if (!formed && has_few_trials(trials_, width)) {
    return solve_by_trials(parts, session, m, scratch, solved);
  }

  const Matrix targets = m.targets.middleCols(first, width).transpose();
  if (targets.isZero(0)) {
    solved.middleCols(first, width).setZero();
    return;
  }
  const auto apply = [&](View columns) -> Matrix {
    const Matrix rows = columns.map().transpose();
    return (formed ? algebra_.times(rows, scratch.noise)
                   : times_noise(parts, session, m, rows))
        .transpose();
  };
  const KrylovSpace space =
      krylov_space(algebra_, apply, targets, std::min(width, most_axes));
  Matrix along(solved.rows(), space.basis.cols());
  along.topRows(block) = algebra_.cross(targets, space.basis);
  scratch.solve(algebra_, space.projected, along.data(), block);
  const Matrix axes = space.basis.transpose();
  const Index rest = solved.rows() - block;
  solved.block(block, first, rest, width) =
      algebra_.times(View(along).middle_rows(block, rest), axes);
}

Discriminants TrainingSet::without_part(int left_out, const Matrix& smoothed) {
  std::vector<const Part*> parts;
  for (const Part& part : parts_) parts.push_back(&part);
  if (left_out >= 0) parts.erase(parts.begin() + left_out);
  const Moments m = moments(parts, smoothed);
  const Index block = m.targets.rows();
  const Index shrinkages = session_edges_.size() > 1 ? kShrinkages.size() : 1;
  Matrix solved(shrinkages * block, m.targets.cols());
  solved.topRows(block) = m.targets;
  for (std::size_t session = 0; session + 1 < session_edges_.size();
       ++session) {
    if (session % 16 == 0) algebra_.context().checkpoint();
    solve_session(parts, session, m, scratch_, solved);
  }
  const Matrix midway =
      (0.5 * m.targets).rowwise() + m.centre.cwiseProduct(m.scale).transpose();
  Discriminants fit{std::move(solved), Vector::Zero(shrinkages * block)};
  for (Index j = 0; j < midway.cols(); ++j) {
    double* weight = &fit.weights(0, j);
    double* offset = fit.offset.data();
    const double scale = m.scale[j];
    for (Index k = 0; k < shrinkages; ++k) {
      // Blocks are too short for Eigen's own loops.
      for (Index row = 0; row + 1 < block; row += 2, weight += 2, offset += 2) {
        using Pair = Eigen::Array2d;
        Pair::Map(offset) -= Pair::Map(weight) * Pair::Map(&midway(row, j));
        Pair::Map(weight) *= scale;
      }
      if (block % 2 == 1) {
        *offset++ -= *weight * midway(block - 1, j);
        *weight++ *= scale;
      }
    }
  }
  return fit;
}

}  // namespace infobound
