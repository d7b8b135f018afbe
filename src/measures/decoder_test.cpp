#include "measures/decoder_test.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <utility>

#include "measures/agreement.h"
#include "measures/conditional_decoder.h"
#include "support/decompositions.h"
#include "support/special.h"

namespace infobound {
namespace {

// Relabellings are worked on this many at a time, or fewer if each would hold
// very many numbers.
constexpr Index kBatch = 64, kMostHeld = 2000000;
// So many further ones find what each feature does by chance.
constexpr int kPilots = 16;
// Trials enough to find the skew of a statistic.
constexpr Index kSkewTrials = 128;
// The effect that is looked for, in sds of a statistic: one that is just clear.
constexpr double kEffect = 3;
// Against the linear statistics. Most codes are linear.
constexpr double kKernelPrior = 0.25;
// The features are standard, so a smaller sd is rounding error.
constexpr double kLeastSd = 1e-6;

// The log Bayes factor that a chi-square, which lies z sds above its mean, has
// been scaled up by `effect` sds. It puts skewed and normal ones on one scale.
struct Evidence {
  Evidence(double freedom, double effect) {
    const double rise = effect * std::sqrt(2 / freedom);
    slope = effect / (1 + rise);
    intercept = freedom / 2 * (rise / (1 + rise) - std::log1p(rise));
  }

  double slope, intercept;
};

// Takes from each row of x, which holds the given trials, its stratum's mean.
Matrix centred(const DecoderDesign& design, Matrix x,
               const std::vector<int>& rows) {
  std::vector<std::vector<int>> members(count_strata(design));
  if (members.size() == 1) {
    centre_columns(x);
    return x;
  }
  for (std::size_t k = 0; k < rows.size(); ++k) {
    members[design.stratum[rows[k]]].push_back(k);
  }
  for (const std::vector<int>& own : members) {
    if (own.empty()) continue;
    Matrix some = take_rows(x, own);
    centre_columns(some);
    for (Index i = 0; i < some.rows(); ++i) x.row(own[i]) = some.row(i);
  }
  return x;
}

// The set's rows, as the shared decoder takes them.
Matrix centred_rows(const DecoderDesign& design, const FeatureSet& set) {
  return centred(design, take_rows(set.x, set.rows), set.rows);
}

// From centred rows: centred features by all the trials, 0 for other trials.
Matrix features_of(const Algebra& algebra, const DecoderDesign& design,
                   const Expansion& expansion, Matrix x,
                   const std::vector<int>& rows) {
  if (expansion.kind != Expansion::Kind::kPlain) {
    x = centred(design, expansion(algebra, std::move(x)), rows);
  }
  Matrix out = Matrix::Zero(x.cols(), design.y.size());
  for (Index i = 0; i < x.rows(); ++i) out.col(rows[i]) = x.row(i).transpose();
  return out;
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
  // By shrinkage: the degrees of freedom of each contrast between classes.
  std::vector<double> freedom;
};

// That of the chi-square with the skew of a quadratic form in the trials.
double freedom_of(const Algebra& algebra, View divided, const Matrix& z,
                  const std::vector<int>& rows) {
  const Index all = rows.size(), some = std::min(all, kSkewTrials);
  Matrix left(z.rows(), some), right(z.rows(), some);
  for (Index k = 0; k < some; ++k) {
    left.col(k) = divided.map().col(rows[k * all / some]);
    right.col(k) = z.col(rows[k * all / some]);
  }
  Matrix form = algebra.cross(left, right);
  form.diagonal().setZero();
  const double second = form.squaredNorm();
  const double third = inner(algebra.times(form, form), form);
  const double most = z.rows();
  if (!(third > 0)) return most;
  return std::clamp(second * std::pow(second / third, 2), 1.0, most);
}

Family make_family(const Algebra& algebra, const DecoderDesign& design,
                   Expansion expansion, const Matrix& x,
                   const std::vector<int>& rows) {
  Matrix z = features_of(algebra, design, expansion, x, rows);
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
  } else if (fits_correlations(features)) {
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
  std::vector<double> freedom;
  for (Index at = 0; at < divided.rows(); at += features) {
    freedom.push_back(
        freedom_of(algebra, View(divided).middle_rows(at, features), z, rows));
  }
  return {std::move(expansion), scale, std::move(divided), freedom};
}

// The sums of agreement.h, by relabelling.
struct Agreements {
  // Features by relabellings, at the first shrinkage.
  Matrix each;
  // Shrinkages by relabellings, over all the features.
  Matrix total;
};

Agreements agreements_of(Context& context, const Matrix& divided,
                         const Matrix& tested,
                         const std::vector<SortedTrials>& relabellings) {
  const Index features = tested.rows(), blocks = divided.rows() / features;
  const Index count = relabellings.size();
  Agreements out{Matrix(features, count), Matrix::Zero(blocks, count)};
  using Columns = Eigen::Matrix<double, kAgreeing, Eigen::Dynamic>;
  Columns values(kAgreeing, (blocks + 1) * tested.cols());
  Columns sums(kAgreeing, blocks);
  for (Index first = 0; first < features; first += kAgreeing) {
    context.checkpoint();
    const Index some = std::min<Index>(kAgreeing, features - first);
    if (some < kAgreeing) values.setZero();
    const auto copy = [some](const double* from, double* to) {
      // A length that is known beforehand needs no call.
      some == kAgreeing ? std::memcpy(to, from, sizeof(double) * kAgreeing)
                        : std::memcpy(to, from, sizeof(double) * some);
    };
    for (Index i = 0, at = 0; i < tested.cols(); ++i) {
      for (Index k = 0; k < blocks; ++k) {
        copy(&divided(k * features + first, i), &values(0, at++));
      }
      copy(&tested(first, i), &values(0, at++));
    }
    for (Index k = 0; k < count; ++k) {
      agreements(context.vector_path(), values.data(), blocks, relabellings[k],
                 sums.data());
      copy(sums.data(), &out.each(first, k));
      for (Index b = 0; b < blocks; ++b) out.total(b, k) += sums.col(b).sum();
    }
  }
  return out;
}

// Calls use(k, each, total) for the relabellings first + k, on any thread.
template <typename Use>
void each_agreement(Context& context, const DecoderShuffles& shuffles,
                    const Labelling& labelling, const Matrix& divided,
                    const Matrix& tested, int first, int count,
                    const Use& use) {
  const std::vector<int>& labels = labelling.y;
  const int kinds = *std::max_element(labels.begin(), labels.end()) + 1;
  const int size =
      std::clamp<Index>(kMostHeld / (tested.rows() + tested.cols()), 1, kBatch);
  context.parallel_for((count + size - 1) / size, [&](std::size_t batch, int) {
    const int from = batch * size;
    const Shuffles drawn(shuffles.plan, first + from,
                         std::min(size, count - from), context);
    std::vector<int> y = labels, fold = shuffles.fold;
    std::vector<SortedTrials> relabellings;
    for (int k = 0; k < drawn.count(); ++k) {
      context.checkpoint();
      for (std::size_t i = 0; i < y.size(); ++i) {
        const int donor = shuffles.first[drawn.donors(k)[shuffles.item[i]]];
        y[i] = labelling.level[i] * kinds + labels[donor];
        if (!shuffles.plan.shift) fold[i] = shuffles.fold[donor];
      }
      relabellings.emplace_back(y, fold);
    }
    const Agreements found =
        agreements_of(context, divided, tested, relabellings);
    for (int k = 0; k < drawn.count(); ++k) {
      use(from + k, found.each.col(k), found.total.col(k));
    }
  });
}

// Log Bayes factors, as relabellings by accounts: that many features are tuned,
// at each shrinkage, and that one is.
Matrix evidence_of(const Algebra& algebra, const DecoderShuffles& shuffles,
                   const Labelling& labelling, const Family& family,
                   const Matrix& tested) {
  const double contrasts = labelling.contrasts;
  Context& context = algebra.context();
  const Index features = tested.rows(), blocks = family.freedom.size();
  Matrix pilots(kPilots, features);
  each_agreement(
      context, shuffles, labelling, family.divided, tested, shuffles.count,
      kPilots,
      [&](int k, const auto& own, const auto&) { pilots.row(k) = own; });
  const Eigen::ArrayXd chance = centre_columns(pilots);
  // Silent features would make the others' sd seem smaller.
  const double active = (family.scale.array() > 0).count();
  const double sd =
      std::sqrt(pilots.squaredNorm() / (kPilots - 1) / std::max(active, 1.0));
  // To stand out among many, a feature needs a larger effect.
  const Evidence one(contrasts, kEffect + std::log(features));
  const double slope = sd > kLeastSd ? one.slope / sd : 0;

  Matrix out(shuffles.count, blocks + 1);
  each_agreement(
      context, shuffles, labelling, family.divided, tested, 0, shuffles.count,
      [&](int row, const auto& own, const auto& total) {
        out.row(row).head(blocks) = total;
        Matrix each = slope * (own.array() - chance);
        const double best = each.maxCoeff();
        each.array() -= best;
        algebra.exp(each);
        out(row, blocks) = one.intercept + best + std::log(each.mean());
        context.finish_work();
      });
  for (Index k = 0; k < blocks; ++k) {
    const Eigen::ArrayXd sums = out.col(k).array() - out.col(k).mean();
    const double spread = std::sqrt(sums.square().mean());
    const Evidence many(contrasts * family.freedom[k], kEffect);
    out.col(k) =
        many.intercept + (spread > kLeastSd ? many.slope / spread : 0) * sums;
  }
  return out;
}

}  // namespace

Matrix decoder_statistics(Context& context, const DecoderDesign& design,
                          const DecoderShuffles& shuffles,
                          const FeatureSet& training,
                          const std::vector<FeatureSet>& tests) {
  const Algebra algebra(context);
  const Matrix x = centred_rows(design, training);
  std::vector<Expansion> expansions(1);
  if (const Index most = design.kernel_features()) {
    for (Expansion& own : kernel_expansions(algebra, x, design.session, most)) {
      expansions.push_back(std::move(own));
    }
  }
  context.expect_work(expansions.size() * tests.size() *
                      shuffles.labellings.size() * shuffles.count);
  std::vector<Family> families;
  for (Expansion& own : expansions) {
    families.push_back(
        make_family(algebra, design, std::move(own), x, training.rows));
  }
  Matrix total = Matrix::Constant(shuffles.count, tests.size(), -kInfinity);
  for (std::size_t t = 0; t < tests.size(); ++t) {
    const Matrix rows = centred_rows(design, tests[t]);
    for (const Family& family : families) {
      const Matrix tested =
          family.scale.asDiagonal() *
          features_of(algebra, design, family.expansion, rows, tests[t].rows);
      const double prior =
          family.expansion.kind == Expansion::Kind::kPlain ? 1 : kKernelPrior;
      for (const Labelling& labelling : shuffles.labellings) {
        Matrix own = evidence_of(algebra, shuffles, labelling, family, tested);
        const Vector sums = algebra.normalise_rows(own);
        for (Index k = 0; k < sums.size(); ++k) {
          total(k, t) = log_add(total(k, t), sums[k] + std::log(prior));
        }
      }
    }
  }
  return total;
}

}  // namespace infobound
