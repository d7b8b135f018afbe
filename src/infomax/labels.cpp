#include "infomax/labels.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "infomax/axes.h"
#include "infomax/constraints.h"
#include "infomax/optimisers.h"
#include "support/krylov.h"

namespace infobound::infomax {
namespace {

constexpr int kFolds = 5;
constexpr Index kLeastNoiseAxes = 160;
// Added to the correlations of the noise, from trusting them to ignoring them.
constexpr double kRidges[] = {1e-6, 1e-4, 1e-3, 0.01, 0.03, 0.1,
                              0.3,  1,    2,    4,    10,   100};

using Rows = std::vector<Index>;

// Points with their labels' counts and means, and what those leave.
struct Groups {
  Groups(Matrix points, std::vector<int> point_labels, int n_labels)
      : labels(std::move(point_labels)),
        counts(Vector::Zero(n_labels)),
        centre(column_means(points)),
        means(Matrix::Zero(n_labels, points.cols())),
        residuals(std::move(points)) {
    // Labels come in runs, and whole runs are quicker to add than rows.
    std::vector<std::pair<Index, Index>> runs;
    for (Index i = 0; i < residuals.rows(); ++i) {
      ++counts[labels[i]];
      if (i == 0 || labels[i] != labels[i - 1]) runs.emplace_back(i, 0);
      ++runs.back().second;
    }
    for (Index j = 0; j < residuals.cols(); ++j) {
      auto column = residuals.col(j).array() -= centre[j];
      for (const auto& [first, size] : runs)
        means(labels[first], j) += column.segment(first, size).sum();
      means.col(j).array() /= counts.array();
      for (const auto& [first, size] : runs)
        column.segment(first, size) -= means(labels[first], j);
    }
  }

  double freedom() const { return std::max(counts.sum() - counts.size(), 1.0); }

  std::vector<int> labels;
  Vector counts, centre;
  Matrix means;  // less the centre
  Matrix residuals;
};

// Linear discriminants, a column for each label but one, at any ridge.
class Discriminants {
 public:
  Discriminants(const Algebra& algebra, const Groups& groups, double noise_sd)
      : centre(groups.centre), algebra_(algebra) {
    const Matrix& r = groups.residuals;
    // An input that seems free of noise is trusted only so far.
    const Vector scale = (r.colwise().squaredNorm().array() / groups.freedom() +
                          noise_sd * noise_sd +
                          groups.means.colwise().squaredNorm().array() /
                              (groups.counts.size() * r.rows()))
                             .rsqrt();
    const Vector added = (noise_sd * scale).cwiseAbs2();
    // These sum to zero, so the last would say nothing more.
    const Matrix targets =
        scale.asDiagonal() *
        centred(groups.means).topRows(groups.means.rows() - 1).transpose();
    const Index size = std::max(kLeastNoiseAxes, 4 * targets.cols());
    // Forming r'r costs as much as applying it to a quarter of its columns.
    const bool formed = r.cols() <= std::min(r.rows(), 4 * size);
    const Matrix gram = formed ? algebra.gram(r) : Matrix();
    const auto apply = [&](View v) -> Matrix {
      const Matrix scaled = scale.asDiagonal() * v.map();
      const Matrix image = formed ? algebra.cross(gram, scaled)
                                  : algebra.cross(r, algebra.times(r, scaled));
      return scale.asDiagonal() * image / groups.freedom() +
             added.asDiagonal() * v.map();
    };
    noise_ = krylov_spectrum(algebra, apply, targets, size);
    along_ = algebra.cross(noise_.vectors, targets);
    noise_.vectors = scale.asDiagonal() * noise_.vectors;
  }

  Matrix at(double ridge) const {
    const Vector shrink = (noise_.values.array() + ridge).inverse();
    return algebra_.times(noise_.vectors, Matrix(shrink.asDiagonal() * along_));
  }

  const Vector centre;

 private:
  const Algebra& algebra_;
  Spectrum noise_;
  Matrix along_;
};

// The bound when the scores, whitened within labels, are projected by the
// weights and decoded as normal about each label's mean.
class LabelBound : public Objective {
 public:
  LabelBound(const Algebra& algebra, const Matrix& scores,
             const std::vector<int>& labels, int n_labels)
      : algebra_(algebra), groups_(scores, labels, n_labels) {
    const Matrix within = algebra.gram(groups_.residuals) / groups_.freedom();
    // The floor serves labels that have no spread at all.
    const double floor = 1e-12 * centred(scores).squaredNorm() / scores.rows();
    const Spectrum parts = decompose_symmetric(within);
    whitener = parts.vectors * (parts.values.array().max(0) + floor + 1e-200)
                                   .rsqrt()
                                   .matrix()
                                   .asDiagonal();
    white_ = algebra.times(shifted(scores, groups_.centre), whitener);
    means = algebra.times(groups_.means, whitener);
    log_prior = (groups_.counts / scores.rows()).array().log();
  }

  double evaluate(const Matrix& weights, Decoding, Matrix& gradient) override {
    const Matrix codes = algebra_.times(white_, weights);
    const Matrix prototypes = algebra_.times(means, weights);
    const Vector offsets = log_prior - row_squares(prototypes) / 2;
    Matrix q = affine(algebra_, codes, Vector(), Matrix(prototypes.transpose()),
                      offsets);
    const Index n = codes.rows();
    double total = -groups_.counts.dot(log_prior);
    for (Index i = 0; i < n; ++i) total += q(i, groups_.labels[i]);
    total -= algebra_.normalise_rows(q).sum();
    for (Index i = 0; i < n; ++i) q(i, groups_.labels[i]) -= 1;
    const Matrix by_prototype =
        q.colwise().sum().asDiagonal() * prototypes - algebra_.cross(q, codes);
    gradient = (algebra_.cross(means, by_prototype) -
                algebra_.cross(white_, algebra_.times(q, prototypes))) /
               n;
    return total / n;
  }

  // With nothing projected out.
  double full_bound() {
    Matrix unused;
    return evaluate(Matrix::Identity(means.cols(), means.cols()),
                    Decoding::kRefit, unused);
  }

  Matrix whitener, means;
  Vector log_prior;

 private:
  const Algebra& algebra_;
  const Groups groups_;
  Matrix white_;
};

class Search {
 public:
  Search(const Algebra& algebra, const LabelProblem& problem)
      : algebra_(algebra), problem_(problem), noisy_(problem.x.map()) {
    for (Index i = 0; i < noisy_.rows(); ++i) {
      Random random(1, i);
      for (Index j = 0; j < noisy_.cols(); ++j)
        noisy_(i, j) += problem.noise_sd * random.normal();
    }
  }

  // Each label is dealt evenly among the folds, if the rows are in their order.
  static void split(const Rows& rows, int fold, Rows& kept, Rows& held) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      (static_cast<int>(i % kFolds) == fold ? held : kept).push_back(rows[i]);
    }
  }

  // With the channel's noise, which orthonormal filters pass on unchanged.
  Matrix noisy_rows(const Rows& rows) const { return rows_of(noisy_, rows); }

  // Discriminants flatter their own points. So the ridge, the projection and
  // the decoder are all fitted to scores of points that the discriminants never
  // saw.
  LabelCode fit(const Rows& rows) const {
    const int n_labels = problem_.n_labels;
    std::vector<Matrix> scores(std::size(kRidges),
                               Matrix(rows.size(), n_labels - 1));
    Rows order;
    for (int fold = 0; fold < kFolds; ++fold) {
      Rows kept, held;
      split(rows, fold, kept, held);
      const Discriminants part = discriminants(kept);
      const Matrix points = shifted(noisy_rows(held), part.centre);
      const Index width = n_labels - 1;
      Matrix directions(points.cols(), scores.size() * width);
      for (std::size_t r = 0; r < scores.size(); ++r)
        directions.middleCols(r * width, width) = part.at(kRidges[r]);
      const Matrix all = algebra_.times(points, directions);
      for (std::size_t r = 0; r < scores.size(); ++r) {
        scores[r].middleRows(order.size(), held.size()) =
            all.middleCols(r * width, width);
      }
      order.insert(order.end(), held.begin(), held.end());
    }
    std::vector<double> bounds;
    for (const Matrix& score : scores) {
      bounds.push_back(
          LabelBound(algebra_, score, labels_of(order), n_labels).full_bound());
    }
    const auto best =
        std::max_element(bounds.begin(), bounds.end()) - bounds.begin();
    LabelBound bound(algebra_, scores[best], labels_of(order), n_labels);

    LabelCode code;
    const Matrix projection = project(bound, code.ascents);
    const Discriminants whole = discriminants(rows);
    const Matrix directions = algebra_.times(
        whole.at(kRidges[best]), algebra_.times(bound.whitener, projection));
    const Matrix prototypes = algebra_.times(bound.means, projection);
    code.filters = directions;
    code.slopes = algebra_.times(directions, Matrix(prototypes.transpose()));
    code.offsets = bound.log_prior - row_squares(prototypes) / 2 -
                   algebra_.cross(code.slopes, whole.centre);
    return code;
  }

 private:
  std::vector<int> labels_of(const Rows& rows) const {
    std::vector<int> labels;
    for (const Index row : rows) labels.push_back(problem_.labels[row]);
    return labels;
  }

  Discriminants discriminants(const Rows& rows) const {
    return {
        algebra_,
        Groups(rows_of(problem_.x, rows), labels_of(rows), problem_.n_labels),
        problem_.noise_sd};
  }

  // Starts from Fisher's choice, which spreads the means but may pile some up.
  Matrix project(LabelBound& bound, std::vector<Ascent>& ascents) const {
    const Matrix spread =
        (bound.log_prior / 2).array().exp().matrix().asDiagonal() * bound.means;
    const Index k = std::min({problem_.k, problem_.x.cols, spread.cols()});
    const auto constraint = orthonormal_outputs(algebra_);
    Constrained constrained(bound, *constraint);
    Random random(0, 0);
    std::size_t best = 0;
    for (int i = 0; i < (k < spread.cols() ? problem_.starts : 1); ++i) {
      const Matrix start = i == 0 ? principal_axes(algebra_, spread, k).vectors
                                  : random_filters(algebra_, spread, k, random);
      ascents.push_back(
          maximise_objective(constrained, constraint->start(start), false,
                             problem_.stopping, algebra_.context()));
      if (ascents[i].trace.back() > ascents[best].trace.back()) best = i;
    }
    const Matrix found = constraint->weights(ascents[best].position);
    return algebra_.times(
        found,
        principal_axes(algebra_, algebra_.times(spread, found), k).vectors);
  }

  const Algebra& algebra_;
  const LabelProblem& problem_;
  Matrix noisy_;
};

}  // namespace

LabelCode find_label_code(const Algebra& algebra, const LabelProblem& problem) {
  Rows rows = shuffled_rows(problem.x.rows);
  std::stable_sort(rows.begin(), rows.end(), [&](Index a, Index b) {
    return problem.labels[a] < problem.labels[b];
  });
  const Search search(algebra, problem);
  LabelCode code;
  Vector held_out(problem.x.rows);
  // The last fold holds nothing out, and gives the code itself.
  algebra.context().parallel_for(kFolds + 1, [&](std::size_t fold, int) {
    Rows kept, held;
    Search::split(rows, static_cast<int>(fold), kept, held);
    LabelCode found = search.fit(kept);
    if (fold == kFolds) code = std::move(found);
    if (held.empty()) return;
    const Matrix logits = affine(algebra, search.noisy_rows(held), Vector(),
                                 found.slopes, found.offsets);
    Matrix q = logits;
    const Vector totals = algebra.normalise_rows(q);
    for (Index i = 0; i < q.rows(); ++i) {
      held_out[held[i]] = logits(i, problem.labels[held[i]]) - totals[i];
    }
  });
  // Until here, the slopes were on the inputs.
  code.filters = fill_with_axes(algebra, code.filters, problem.x, problem.k);
  code.slopes = algebra.cross(code.filters, code.slopes);
  code.held_out = std::move(held_out);
  return code;
}

}  // namespace infobound::infomax
