#include "measures/decoder_test.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "measures/conditional_decoder.h"
#include "support/decompositions.h"
#include "support/special.h"

namespace infobound {
namespace {

// Relabellings are drawn this many at a time.
constexpr int kBatch = 32;
// So many further ones find each feature's mean agreement by chance.
constexpr int kPilots = 16;
// In sds. Most codes are linear, and their test should lose little power.
constexpr double kKernelHandicap = 0.5;

// Features by all the trials, less each stratum's mean; 0 where not in the set.
Matrix centred_features(const Algebra& algebra, const DecoderDesign& design,
                        const Expansion& expansion, const Matrix& x,
                        const std::vector<int>& rows) {
  const Matrix features = expansion(algebra, x);
  Matrix out = Matrix::Zero(features.cols(), design.y.size());
  std::vector<std::vector<int>> members(count_strata(design));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    members[design.stratum[rows[k]]].push_back(k);
  }
  for (const std::vector<int>& own : members) {
    if (own.empty()) continue;
    Matrix some = take_rows(features, own);
    centre_columns(some);
    for (Index i = 0; i < some.rows(); ++i) {
      out.col(rows[own[i]]) = some.row(i).transpose();
    }
  }
  return out;
}

// The set's rows less their strata's means, as the shared decoder takes them.
Matrix centred_rows(const Algebra& algebra, const DecoderDesign& design,
                    const FeatureSet& set) {
  const Matrix all =
      centred_features(algebra, design, {}, take_rows(set.x, set.rows), set.rows)
          .transpose();
  return take_rows(all, set.rows);
}

// Standard features by trials, divided by their correlation at each shrinkage.
// Writes the results to the given rows of successive blocks of `out`.
void divide(const Algebra& algebra, const Matrix& z, double trials,
            const std::vector<double>& shrinkages, const int* rows,
            Index features, Matrix& out) {
  const Matrix turned = z.transpose();
  // With more features than trials, the trials' system is the smaller.
  const bool by_trials = z.rows() > z.cols();
  Matrix gram;
  for (std::size_t k = 0; k < shrinkages.size(); ++k) {
    Matrix divided = z;
    if (shrinkages[k] < 1) {
      if (gram.size() == 0) gram = algebra.gram(by_trials ? z : turned);
      Matrix shrunk = (1 - shrinkages[k]) / trials * gram;
      shrunk.diagonal().array() += shrinkages[k];
      const Cholesky root(algebra, std::move(shrunk));
      divided = by_trials ? root.solve(turned).transpose() : root.solve(z);
    }
    for (Index i = 0; i < z.cols(); ++i) {
      for (Index j = 0; j < z.rows(); ++j) {
        out(k * features + rows[j], i) = divided(j, i);
      }
    }
  }
}

// One kind of features, with the training trials ready for any labels.
struct Family {
  Expansion expansion;
  Vector scale;
  // A block of features for each shrinkage, by trials.
  Matrix divided;
};

Family make_family(const Algebra& algebra, const DecoderDesign& design,
                   Expansion expansion, const Matrix& x,
                   const std::vector<int>& rows) {
  Matrix z = centred_features(algebra, design, expansion, x, rows);
  const Index features = z.rows();
  const Vector scale =
      inverse_sds(z.transpose()) * std::sqrt(1.0 * rows.size() / z.cols());
  z = scale.asDiagonal() * z;
  std::vector<int> order(features);
  std::iota(order.begin(), order.end(), 0);
  std::vector<Index> blocks = {0, features};
  std::vector<double> shrinkages = {1};
  if (expansion.kind == Expansion::Kind::kPlain) {
    blocks = sort_by(order, design.session);
    shrinkages = {1, 0.5, 0.02};
  } else if (kernel_blocks(features).size() == 2) {
    shrinkages = {0.2};
  }
  Matrix divided(shrinkages.size() * features, z.cols());
  for (std::size_t b = 0; b + 1 < blocks.size(); ++b) {
    algebra.context().checkpoint();
    const std::vector<int> own(order.begin() + blocks[b],
                               order.begin() + blocks[b + 1]);
    divide(algebra, take_rows(z, own), rows.size(), shrinkages, own.data(),
           features, divided);
  }
  return {std::move(expansion), scale, std::move(divided)};
}

// A stable counting sort of trials by a key from 0.
std::vector<int> sorted_by(const std::vector<int>& trials,
                           const std::vector<int>& key) {
  std::vector<int> start(*std::max_element(key.begin(), key.end()) + 2);
  for (const int own : key) ++start[own + 1];
  std::partial_sum(start.begin(), start.end(), start.begin());
  std::vector<int> out(trials.size());
  for (const int trial : trials) out[start[key[trial]]++] = trial;
  return out;
}

// By feature and shrinkage: the sum over pairs of trials of one class and
// different folds, of one's `divided` times the other's `tested`, over the
// class's size.
Matrix agreement(const Matrix& divided, const Matrix& tested,
                 const std::vector<int>& y, const std::vector<int>& fold) {
  std::vector<int> order(y.size());
  std::iota(order.begin(), order.end(), 0);
  order = sorted_by(sorted_by(order, fold), y);
  const Index features = tested.rows(), blocks = divided.rows() / features;
  Matrix out = Matrix::Zero(features, blocks);
  Matrix class_trained(features, blocks), fold_trained(features, blocks);
  Vector class_tested(features), fold_tested(features);
  for (std::size_t at = 0, end = 0; at < order.size();) {
    while (end < order.size() && y[order[end]] == y[order[at]]) ++end;
    const double weight = 1.0 / (end - at);
    class_trained.setZero();
    class_tested.setZero();
    while (at < end) {
      fold_trained.setZero();
      fold_tested.setZero();
      for (const int own = fold[order[at]]; at < end && fold[order[at]] == own;
           ++at) {
        Vector::Map(fold_trained.data(), divided.rows()) +=
            divided.col(order[at]);
        fold_tested += tested.col(order[at]);
      }
      // Each fold meets those before it, both ways round.
      for (Index k = 0; k < blocks; ++k) {
        out.col(k) += weight * (class_trained.col(k).cwiseProduct(fold_tested) +
                                fold_trained.col(k).cwiseProduct(class_tested));
      }
      class_trained += fold_trained;
      class_tested += fold_tested;
    }
  }
  return out;
}

// Calls use(k, agreement) for the relabellings first + k, on any thread.
template <typename Use>
void each_agreement(Context& context, const DecoderShuffles& shuffles,
                    const std::vector<int>& labels, const Matrix& divided,
                    const Matrix& tested, int first, int count, const Use& use) {
  context.parallel_for((count + kBatch - 1) / kBatch, [&](std::size_t batch,
                                                          int) {
    const int from = batch * kBatch;
    const Shuffles drawn(shuffles.plan, first + from,
                         std::min(kBatch, count - from), context);
    std::vector<int> y = labels, fold = shuffles.fold;
    for (int k = 0; k < drawn.count(); ++k) {
      context.checkpoint();
      for (std::size_t i = 0; i < y.size(); ++i) {
        const int donor = shuffles.first[drawn.donors(k)[shuffles.item[i]]];
        y[i] = labels[donor];
        if (!shuffles.plan.shift) fold[i] = shuffles.fold[donor];
      }
      use(from + k, agreement(divided, tested, y, fold));
    }
  });
}

// Relabellings by statistics: for each shrinkage, one that adds the features
// up, and one that a few of them can rule.
Matrix statistics_of(Context& context, const DecoderShuffles& shuffles,
                     const std::vector<int>& labels, const Matrix& divided,
                     const Matrix& tested) {
  const Index blocks = divided.rows() / tested.rows();
  // The pilots are one batch, so they are added in order.
  Matrix chance = Matrix::Zero(tested.rows(), blocks);
  each_agreement(context, shuffles, labels, divided, tested, shuffles.count,
                 kPilots,
                 [&](int, const Matrix& own) { chance += own / kPilots; });
  Matrix out(shuffles.count, 2 * blocks);
  each_agreement(context, shuffles, labels, divided, tested, 0, shuffles.count,
                 [&](int row, const Matrix& own) {
                   for (Index k = 0; k < blocks; ++k) {
                     const Eigen::ArrayXd excess = own.col(k) - chance.col(k);
                     const double squares = (excess * excess.abs()).sum();
                     out(row, 2 * k) = excess.sum();
                     out(row, 2 * k + 1) = squares;
                   }
                   context.finish_work();
                 });
  return out;
}

}  // namespace

Matrix decoder_statistics(Context& context, const DecoderDesign& design,
                          const DecoderShuffles& shuffles,
                          const FeatureSet& training,
                          const std::vector<FeatureSet>& tests) {
  const Algebra algebra(context);
  const Matrix x = centred_rows(algebra, design, training);
  std::vector<Expansion> expansions(1);
  if (const Index most = design.kernel_features()) {
    for (Expansion& own : kernel_expansions(algebra, x, most)) {
      expansions.push_back(std::move(own));
    }
  }
  context.expect_work(expansions.size() * tests.size() *
                      shuffles.labellings.size() * shuffles.count);
  Matrix largest = Matrix::Constant(shuffles.count, tests.size(), -kInfinity);
  for (const Expansion& expansion : expansions) {
    const Family family =
        make_family(algebra, design, expansion, x, training.rows);
    const double handicap =
        expansion.kind == Expansion::Kind::kPlain ? 0 : kKernelHandicap;
    for (std::size_t t = 0; t < tests.size(); ++t) {
      const Matrix tested =
          family.scale.asDiagonal() *
          centred_features(algebra, design, expansion,
                           centred_rows(algebra, design, tests[t]),
                           tests[t].rows);
      for (const std::vector<int>& labels : shuffles.labellings) {
        Matrix own =
            statistics_of(context, shuffles, labels, family.divided, tested);
        centre_columns(own);
        // The features are standard, so a smaller spread is rounding error.
        const Eigen::ArrayXd inverse = inverse_sds(own);
        own = own * (inverse < 1e6).select(inverse, 0).matrix().asDiagonal();
        largest.col(t) = largest.col(t).array().max(
            own.rowwise().maxCoeff().array() - handicap);
      }
    }
  }
  return largest;
}

}  // namespace infobound
