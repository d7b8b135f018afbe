#include "information/posterior_table.h"

#include <algorithm>
#include <cmath>

#include "information/cells.h"
#include "information/redundancy.h"
#include "support/decompositions.h"

namespace infobound {
namespace {

constexpr int kCellsOfTarget = 12;
// Merging columns may lose this share of the information.
constexpr double kMostLoss = 0.01;
constexpr int kMostScalings = 40, kMostPowers = 30;
// A table is sharpened until its information is within this share of its aim.
constexpr double kPrecision = 1e-4;
// Each drawn amount is the middle of this many, which spreads them evenly.
constexpr int kAmountsPerDraw = 9;
constexpr double kLeastProbability = 1e-100;

// The column's share of the target's entropy given the source.
double doubt(const Vector& column) {
  const double sum = column.sum();
  double total = 0;
  for (Index t = 0; t < column.size(); ++t) {
    total -= column[t] * std::log(column[t] / sum);
  }
  return total;
}

// Joins the neighbours that lose least, for as long as little is lost.
Matrix merge_columns(const Matrix& joint) {
  std::vector<Vector> columns;
  for (Index a = 0; a < joint.cols(); ++a) {
    const Vector own = joint.col(a).cwiseMax(kLeastProbability);
    if (a > 0 && (own / own.sum())
                     .isApprox(columns.back() / columns.back().sum(), 1e-9)) {
      columns.back() += own;
    } else {
      columns.push_back(own);
    }
  }
  const auto loss_after = [&](std::size_t a) {
    return doubt(columns[a] + columns[a + 1]) - doubt(columns[a]) -
           doubt(columns[a + 1]);
  };
  std::vector<double> losses(columns.size() - 1);
  for (std::size_t a = 0; a < losses.size(); ++a) losses[a] = loss_after(a);
  for (double spare = kMostLoss * table_information(joint); !losses.empty();) {
    const auto least = std::min_element(losses.begin(), losses.end());
    if ((spare -= *least) < 0) break;
    const std::size_t a = least - losses.begin();
    columns[a] += columns[a + 1];
    columns.erase(columns.begin() + a + 1);
    losses.erase(least);
    if (a > 0) losses[a - 1] = loss_after(a - 1);
    if (a < losses.size()) losses[a] = loss_after(a);
  }
  Matrix result(joint.rows(), columns.size());
  for (Index a = 0; a < result.cols(); ++a) result.col(a) = columns[a];
  return result;
}

// The rows get their sums exactly, which is what redundancy needs.
void scale_to(const Vector& classes, const Vector& cells, Matrix& table) {
  for (int k = 0; k < kMostScalings; ++k) {
    double error = 0;
    for (Index a = 0; a < table.cols(); ++a) {
      const double sum = table.col(a).sum();
      error += std::abs(sum - cells[a]);
      table.col(a) *= cells[a] / sum;
    }
    const Vector factors = classes.cwiseQuotient(table.rowwise().sum());
    table.array().colwise() *= factors.array();
    if (k > 0 && error < kPrecision) break;
  }
}

// A power of the table, with these margins, that has the given information.
// That grows at most as the power's square, which gives the first step.
Matrix with_information(Matrix table, const Vector& classes,
                        const Vector& cells, double aim) {
  if (!(aim > 0)) return classes.lazyProduct(cells.transpose());
  scale_to(classes, cells, table);
  double reached = table_information(table), slope = 2;
  for (int k = 0; k < kMostPowers && reached > 1e-14; ++k) {
    const double lacking = std::log(aim / reached);
    if (std::abs(lacking) < kPrecision) break;
    const double step = std::min(lacking / slope, 1.0);
    for (Index a = 0; a < table.cols(); ++a) {
      auto own = table.col(a).array();
      own /= classes.array();
      own = ((own / own.maxCoeff()).log() * std::exp(step)).exp();
      own = own.max(kLeastProbability) * classes.array();
    }
    scale_to(classes, cells, table);
    const double before = reached;
    reached = table_information(table);
    slope = std::min(std::log(reached / before) / step, 2.0);
    // No power can part classes that the decoder does not tell apart.
    if (!(slope > kPrecision)) break;
  }
  return table;
}

// A direction in which the classes differ: a score of the columns, and by class
// the posterior sd of its slope.
struct Direction {
  Vector score, sd;
};

// These are the table's singular vectors. A normal prior that shrinks slopes by
// w leaves w of their sampling variance, and w^2 / (1 - w) of chi-squared for
// each degree of freedom, from which w is found.
std::vector<Direction> directions(const Matrix& table, const Vector& classes,
                                  const Vector& cells, double trials,
                                  Context& context) {
  const Matrix given = classes.cwiseInverse().asDiagonal() * table;
  const Vector roots = cells.cwiseSqrt();
  const Matrix residuals = classes.cwiseSqrt().asDiagonal() *
                           (given.rowwise() - cells.transpose()) *
                           roots.cwiseInverse().asDiagonal();
  const Spectrum spectrum =
      decompose_symmetric(Algebra(context).gram(residuals));
  std::vector<Direction> result;
  for (Index j = 0; j + 1 < std::min(table.rows(), table.cols()); ++j) {
    const double signal = trials * spectrum.values[j] / (table.rows() - 1);
    if (!(signal > 1e-8)) break;
    const double kept = 2 / (1 + std::sqrt(1 + 4 / signal));
    Vector score = spectrum.vectors.col(j).cwiseQuotient(roots);
    if (score[0] > 0) score = -score;
    const Vector means = given.lazyProduct(score);
    const Vector spread =
        given.lazyProduct(score.cwiseAbs2()) - means.cwiseAbs2();
    // One trial more, spread as all are, keeps a class's slope finite.
    const Eigen::ArrayXd precision =
        trials * classes.array() * spread.array() + 1;
    result.push_back({score, (kept / precision).sqrt()});
  }
  return result;
}

}  // namespace

TableFit fit_table(const Sample& sample, Request request,
                   const Estimator& estimator, Context& context) {
  const Tallied values = tally(sample.responses[0].values);
  const Sample asked = with_asked_rows(sample, values);
  request.by_stimulus = true;

  TableFit fit = {
      estimator.estimate(asked, request, context), {}, {}, values.group};
  const std::vector<double> of_class =
      tally(sample.stimulus).totals(sample.count);
  const std::vector<double> of_value = values.totals(sample.count);
  const double trials = sample.trials();
  fit.classes =
      Eigen::Map<const Vector>(of_class.data(), of_class.size()) / trials;
  fit.joint = Eigen::Map<const Matrix>(fit.estimate.by_stimulus.decoded.data(),
                                       of_class.size(), values.size());
  fit.estimate.by_stimulus.decoded.clear();
  // The chance of none is taken out again, since draws have all or nothing.
  const double dependent =
      std::max(logistic(fit.estimate.summary.log_odds), 1e-6);
  for (int a = 0; a < values.size(); ++a) {
    auto own = fit.joint.col(a);
    own = (fit.classes + (own - fit.classes) / dependent).cwiseMax(1e-12) *
          (of_value[a] / trials);
  }
  return fit;
}

std::vector<int> target_cells(const Measure& response) {
  return Cells(tally(response.values),
               std::vector<double>(response.values.size(), 1), kCellsOfTarget,
               Spacing::kFinerInTails)
      .of_row;
}

void set_target(Sample& sample, const Measure& response,
                const std::vector<int>& cells) {
  sample.stimulus = cells;
  sample.measured_stimulus = {response};
}

TableFit turned(const TableFit& fit, const std::vector<int>& cells) {
  TableFit result = {fit.estimate, {}, {}, {}};
  result.estimate.by_stimulus = {};
  const int classes = *std::max_element(cells.begin(), cells.end()) + 1;
  result.classes.setZero(classes);
  std::vector<int> class_of(fit.joint.cols());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    class_of[fit.column[row]] = cells[row];
    ++result.classes[cells[row]];
  }
  result.classes /= static_cast<double>(cells.size());
  result.joint.setZero(classes, fit.joint.rows());
  for (Index a = 0; a < fit.joint.cols(); ++a) {
    result.joint.row(class_of[a]) += fit.joint.col(a).transpose();
  }
  return result;
}

PosteriorTable::PosteriorTable(const TableFit& fit)
    : parts_(fit.estimate.parts),
      summary_(fit.estimate.summary),
      classes_(fit.classes),
      mean_(merge_columns(fit.joint)) {
  const Vector cells = mean_.colwise().sum() / mean_.sum();
  scale_to(classes_, cells, mean_);
  table_ = with_information(mean_, classes_, cells, summary_.estimate);
}

std::vector<Matrix> PosteriorTable::draws(int count, std::uint64_t stream,
                                          Context& context) const {
  Random random(0, stream);
  std::vector<Matrix> result =
      draw(count, logistic(-summary_.log_odds), random, context);
  Random(1, stream).shuffle(result.data(), result.size());
  return result;
}

std::vector<Matrix> PosteriorTable::rising_draws(int count,
                                                 std::uint64_t stream,
                                                 Context& context) const {
  Random random(0, stream);
  return draw(count, 0, random, context);
}

std::vector<Matrix> PosteriorTable::draw(int count, double chance_of_none,
                                         Random& random,
                                         Context& context) const {
  const int none = static_cast<int>(count * kAmountsPerDraw * chance_of_none);
  std::vector<double> amounts =
      mixture_draws(parts_, count * kAmountsPerDraw - none, random, context);
  amounts.resize(count * kAmountsPerDraw);
  std::sort(amounts.begin(), amounts.end());

  const Vector cells = mean_.colwise().sum();
  const std::vector<Direction> all =
      directions(mean_, classes_, cells, summary_.n_effective, context);
  std::vector<Matrix> result;
  for (int place = 0; place < count; ++place) {
    context.checkpoint();
    Matrix change = Matrix::Zero(mean_.rows(), mean_.cols());
    for (const Direction& own : all) {
      for (Index t = 0; t < change.rows(); ++t) {
        change.row(t) += random.normal() * own.sd[t] * own.score.transpose();
      }
    }
    const double amount =
        amounts[place * kAmountsPerDraw + kAmountsPerDraw / 2];
    result.push_back(with_information(mean_.array() * change.array().exp(),
                                      classes_, cells,
                                      std::min(amount, summary_.ceiling)));
  }
  return result;
}

}  // namespace infobound
