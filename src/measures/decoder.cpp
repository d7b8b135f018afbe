#include "measures/decoder.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "measures/discriminants.h"
#include "support/special.h"

namespace infobound {
namespace {

// A few thousand trials are enough to set a few numbers.
constexpr Index kMostTested = 3000;
// Features times trials that a kernel may cost: a second or so.
constexpr double kKernelWork = 1e7;
// All the products of 64 units. More would cost many times the linear decoder,
// and are made only if the kernel is asked for.
constexpr Index kMostUnasked = 64 * 67 / 2;
// A way of joining two accounts with less weight is not worth its time.
constexpr double kLeastShare = 0.02;

// One account of the responses.
struct Account {
  void scale(double factor) {
    held *= factor;
    for (Readout& own : readouts) {
      own.weights *= factor;
      own.offset *= factor;
    }
  }

  std::vector<Readout> readouts;
  // Its scores for trials that it was not made from, and about their best gain.
  Matrix held;
  double gain;
  // The weight of each candidate of which it is the average.
  Vector shares;
};

struct Average {
  Vector shares, weights;
  double gain;
};

// The weighted sum of the candidates' blocks of columns.
Matrix blend(View blocks, const Vector& weights) {
  const Index width = blocks.cols / weights.size();
  Matrix sum = Matrix::Zero(blocks.rows, width);
  for (Index k = 0; k < weights.size(); ++k) {
    sum += weights[k] * blocks.middle_cols(k * width, width).map();
  }
  return sum;
}

// Fits accounts to trials that are sorted by their inner fold.
class Trainer {
 public:
  Trainer(const Algebra& algebra, const DecoderDesign& design,
          std::vector<int> y, std::vector<Index> parts)
      : algebra_(algebra),
        design_(design),
        classes_(design.classes),
        y_(std::move(y)),
        parts_(std::move(parts)),
        tested_(tested_rows()),
        calibrator_(make_calibrator()) {}

  // Linear discriminants of features whose noise is fitted within blocks.
  Account gaussian(Matrix features, const std::vector<Index>& blocks,
                   bool sparse) {
    Vector centre = centre_columns(features);
    const std::vector<Matrix> smoothed =
        design_.measured
            ? design_.smoother.curves(algebra_, features, y_, parts_)
            : std::vector<Matrix>(parts_.size());
    TrainingSet training(algebra_, features, y_, classes_, parts_, blocks,
                         sparse);
    return average_of(features, std::move(centre), [&](int left_out) {
      return training.without_part(
          left_out, left_out < 0 ? smoothed.back() : smoothed[left_out]);
    });
  }

  // Independent Poisson counts, whose roots a discriminant reads poorly where
  // they are mostly 0.
  Account poisson(const Matrix& roots) {
    const Matrix counts =
        (roots.array().square() - design_.root_offset).round();
    const std::vector<Matrix> smoothed =
        design_.smoother.curves(algebra_, counts, y_, parts_);
    Account account =
        average_of(counts, Vector::Constant(counts.cols(), design_.root_offset),
                   [&](int left_out) {
                     // A unit that was silent in training may yet fire.
                     const Matrix rates =
                         (left_out < 0 ? smoothed.back() : smoothed[left_out])
                             .cwiseMax(0)
                             .array() +
                         0.5 / y_.size();
                     Discriminants fit{rates, -rates.rowwise().sum()};
                     algebra_.log(fit.weights);
                     return fit;
                   });
    account.readouts[0].expansion.kind = Expansion::Kind::kSquares;
    return account;
  }

  // The average of a alone, b alone, and both as independent evidence.
  Account join(Account a, Account b, const Eigen::Vector3d& log_prior) {
    Matrix held(a.held.rows(), 3 * classes_);
    held << a.held, b.held, a.gain * a.held + b.gain * b.held;
    const Average found = average(held, log_prior, kLeastShare);
    Account joined{
        {}, Matrix::Zero(held.rows(), classes_), found.gain, found.shares};
    for (const int k : {0, 1}) {
      Account& own = k == 0 ? a : b;
      const double weight = found.weights[k] + found.weights[2] * own.gain;
      if (weight == 0) continue;
      own.scale(weight);
      joined.held += own.held;
      for (Readout& readout : own.readouts) {
        joined.readouts.push_back(std::move(readout));
      }
    }
    return joined;
  }

  void finish(Account account, Decoder& decoder) {
    const CalibrationFit fit = calibrator_.fit_gain_and_lapse(account.held);
    decoder.readouts = std::move(account.readouts);
    decoder.calibration = fit;
    decoder.inner_information = fit.information / tested_.size();
  }

 private:
  std::vector<Index> tested_rows() const {
    const Index all = y_.size(), tested = std::min(all, kMostTested);
    std::vector<Index> rows(tested);
    for (Index k = 0; k < tested; ++k) rows[k] = k * all / tested;
    return rows;
  }

  Calibrator make_calibrator() const {
    std::vector<int> y;
    Vector prior = Vector::Constant(classes_, 0.5);
    for (const Index row : tested_) ++prior[y.emplace_back(y_[row])];
    return {algebra_, std::move(y), prior / prior.sum()};
  }

  // Averages candidates by their likelihood, which is steadier than picking the
  // best.
  Average average(View held, Vector log_weights, double least_share) {
    Vector gains(log_weights.size());
    for (Index k = 0; k < gains.size(); ++k) {
      algebra_.context().checkpoint();
      const CalibrationFit fit =
          calibrator_.fit_gain(held.middle_cols(k * classes_, classes_));
      log_weights[k] += fit.information;
      gains[k] = fit.gain;
    }
    Vector shares = log_weights.array() - log_weights.maxCoeff();
    algebra_.exp(shares);
    shares = (shares.array() < least_share * shares.sum()).select(0, shares);
    shares /= shares.sum();
    const double gain = shares.dot(gains);
    return {shares, shares.cwiseProduct(gains) / gain, gain};
  }

  // `fit(part)` gives every candidate without that part, or with all for -1.
  template <typename Fit>
  Account average_of(const Matrix& x, Vector centre, const Fit& fit) {
    const Discriminants whole = fit(-1);
    const Index tested = tested_.size();
    Matrix held(tested, whole.offset.size());
    for (Index part = 0, from = 0, to = 0; from < tested; ++part, from = to) {
      while (to < tested && tested_[to] < parts_[part + 1]) ++to;
      Matrix own(x.cols(), to - from);
      for (Index j = 0; j < x.cols(); ++j) {
        for (Index k = 0; k < own.cols(); ++k) {
          own(j, k) = x(tested_[from + k], j);
        }
      }
      const Discriminants rest = fit(part);
      held.middleRows(from, to - from) =
          (algebra_.times(rest.weights, own).colwise() + rest.offset)
              .transpose();
    }
    const Average found =
        average(held, Vector::Zero(held.cols() / classes_), 0);
    Matrix weights = Matrix::Zero(classes_, x.cols());
    Vector offset = Vector::Zero(classes_);
    for (Index k = 0; k < found.weights.size(); ++k) {
      weights +=
          found.weights[k] * whole.weights.middleRows(k * classes_, classes_);
      offset += found.weights[k] * whole.offset.segment(k * classes_, classes_);
    }
    return {{{{}, std::move(centre), weights.transpose(), offset}},
            blend(held, found.weights),
            found.gain,
            found.shares};
  }

  const Algebra& algebra_;
  const DecoderDesign& design_;
  const Index classes_;
  const std::vector<int> y_;
  const std::vector<Index> parts_, tested_;
  Calibrator calibrator_;
};

// The discriminant of the responses themselves, with noise fitted by session.
Account fit_linear(Trainer& trainer, View x, const std::vector<int>& rows,
                   const DecoderDesign& design, Decoder& decoder) {
  std::vector<int> columns(x.cols);
  std::iota(columns.begin(), columns.end(), 0);
  const std::vector<Index> sessions = sort_by(columns, design.session);
  Matrix sorted(rows.size(), x.cols);
  for (Index j = 0; j < x.cols; ++j) {
    const double* const from = x.data + columns[j] * x.step;
    for (Index i = 0; i < sorted.rows(); ++i) sorted(i, j) = from[rows[i]];
  }
  Account account = trainer.gaussian(std::move(sorted), sessions, false);
  const Readout found = account.readouts[0];
  for (Index j = 0; j < x.cols; ++j) {
    account.readouts[0].centre[columns[j]] = found.centre[j];
    account.readouts[0].weights.row(columns[j]) = found.weights.row(j);
  }
  const Index each = account.shares.size() / kShrinkages.size();
  decoder.shrinkage = 0;
  for (Index k = 0; k < account.shares.size(); ++k) {
    decoder.shrinkage += account.shares[k] * kShrinkages[k / each];
    decoder.select += account.shares[k] * (k % each);
  }
  return account;
}

Account fit_kernels(const Algebra& algebra, Trainer& trainer, const Matrix& x,
                    const std::vector<int>& session, Index most) {
  std::vector<Account> accounts;
  for (const Expansion& expansion :
       kernel_expansions(algebra, x, session, most)) {
    std::vector<Index> blocks = {expansion.width(x.cols())};
    if (fits_correlations(blocks[0])) blocks.insert(blocks.begin(), 0);
    accounts.push_back(trainer.gaussian(expansion(algebra, x), blocks, true));
    accounts.back().readouts[0].expansion = expansion;
  }
  return trainer.join(std::move(accounts[0]), std::move(accounts[1]),
                      {0, 0, 0});
}

}  // namespace

Index DecoderDesign::kernel_features() const {
  const Index trials = y.size();
  if (kernel == KernelUse::kNever) return 0;
  // Scoring a trial for eight classes, or for two cells with their smoothing,
  // costs about as much as learning from it.
  const double each = measured ? classes / 2.0 : classes / 8.0;
  const Index most =
      kKernelWork / (trials + std::min(trials, kMostTested) * each);
  if (kernel == KernelUse::kAlways) return std::max(2 * most, kLandmarks);
  if (most < kLandmarks || trials < kFewTrials) return 0;
  return std::min(most, kMostUnasked);
}

std::vector<Index> sort_by(std::vector<int>& items,
                           const std::vector<int>& keys) {
  std::stable_sort(items.begin(), items.end(),
                   [&](int a, int b) { return keys[a] < keys[b]; });
  std::vector<Index> edges = {0};
  for (std::size_t k = 1; k <= items.size(); ++k) {
    if (k == items.size() || keys[items[k]] != keys[items[k - 1]]) {
      edges.push_back(k);
    }
  }
  return edges;
}

Decoder fit_decoder(const Algebra& algebra, View x, const DecoderDesign& design,
                    std::vector<int> rows, bool shifted) {
  Decoder decoder;
  if (rows.empty()) return decoder;
  std::vector<Index> parts = sort_by(rows, design.inner_fold);
  std::vector<int> y;
  for (const int row : rows) y.push_back(design.y[row]);
  Trainer trainer(algebra, design, std::move(y), std::move(parts));
  Account account = fit_linear(trainer, x, rows, design, decoder);
  if (design.measured && !std::isnan(design.root_offset) && !shifted) {
    account = trainer.join(std::move(account),
                           trainer.poisson(take_rows(x, rows)), {0, 0, 0});
  }
  const Index most = design.kernel_features();
  const bool asked = design.kernel == KernelUse::kAlways;
  if (most > 0 && (asked || static_cast<Index>(rows.size()) >= kFewTrials)) {
    // The kernels pay by Schwarz's criterion for four settings: their kind,
    // shrinkage, silencing and gain.
    const double cost = 2 * std::log(account.held.rows() + 1.0);
    account = trainer.join(
        std::move(account),
        fit_kernels(algebra, trainer, take_rows(x, rows), design.session, most),
        {asked ? -kInfinity : 0, -cost, -cost});
    decoder.kernel = 1 - account.shares[0];
  }
  trainer.finish(std::move(account), decoder);
  return decoder;
}

Matrix decoder_scores(const Algebra& algebra, const Decoder& decoder,
                      const Matrix& x, Index classes) {
  Matrix scores = Matrix::Zero(x.rows(), classes);
  for (const Readout& own : decoder.readouts) {
    // A kernel's features for all the trials might not fit in memory.
    const Index step = std::max<Index>(1e6 / own.centre.size(), 1);
    for (Index at = 0; at < x.rows(); at += step) {
      algebra.context().checkpoint();
      const Index rows = std::min(step, x.rows() - at);
      Matrix features = own.expansion(algebra, x.middleRows(at, rows));
      features.rowwise() -= own.centre.transpose();
      scores.middleRows(at, rows) +=
          algebra.times(features, own.weights).rowwise() +
          own.offset.transpose();
    }
  }
  return scores;
}

}  // namespace infobound
