#include "information/by_stimulus.h"

#include <algorithm>
#include <cmath>

namespace infobound {
namespace {

// Conditions are taken as equal within this many cells each, to find how often
// a measured stimulus goes with them.
constexpr int kCellsOfCondition = 8;

// Sums over a label's trials of the log ratio, and of its variance.
struct LabelSums {
  double trials = 0, information = 0, spread = 0;
};

void add_stratum(const Decoder& decoder, std::size_t z, const Tallied& labels,
                 std::vector<LabelSums>& sums) {
  const Stratum& stratum = decoder.strata.each[z];
  const Description& own = decoder.given[z];
  const Eigen::ArrayXXd p = own.probability, baseline = own.baseline;
  const Eigen::ArrayXXd ratio = (p / baseline).log();
  // The last two terms sum to nothing, and keep every entry from being
  // negative.
  Matrix first = p * ratio - p + baseline, second = p * ratio.square();
  const bool by_class = decoder.strata.decoded != Decoded::kResponse;
  if (by_class) {
    const std::vector<double> totals = own.groups.totals(stratum.sample.count);
    const Eigen::Map<const Vector> trials(totals.data(), own.groups.size());
    for (Matrix* moment : {&first, &second}) {
      *moment = Matrix(stratum.classes.trials.cwiseInverse().asDiagonal() *
                       moment->transpose() * trials.asDiagonal());
    }
  }
  const Vector means = first.rowwise().sum(), squares = second.rowwise().sum();
  const Tallied& index = by_class ? stratum.classes.cells : own.groups;
  for (std::size_t row = 0; row < stratum.rows.size(); ++row) {
    const double count = stratum.sample.count[row];
    const double mean = means[index.group[row]];
    LabelSums& sum = sums[labels.group[stratum.rows[row]]];
    sum.trials += count;
    sum.information += count * mean;
    sum.spread +=
        count * std::max(squares[index.group[row]] - mean * mean, 0.0);
  }
}

Matrix with_chance_of_none(const Decoder& decoder, std::size_t z) {
  const Description& own = decoder.given[z];
  return own.baseline + decoder.dependent * (own.probability - own.baseline);
}

// Classes by labels, in proportion to P(label | class) among the given rows.
Matrix labels_of_classes(const Decoder& decoder, std::size_t z,
                         const Matrix& probability, const Tallied& labels,
                         const std::vector<std::size_t>& rows) {
  const Stratum& stratum = decoder.strata.each[z];
  Matrix joint = Matrix::Zero(probability.cols(), labels.size());
  for (const std::size_t row : rows) {
    const int label = labels.group[stratum.rows[row]];
    const double count = stratum.sample.count[row];
    if (decoder.strata.decoded == Decoded::kResponse) {
      joint.col(label) +=
          count * probability.row(decoder.given[z].groups.group[row]);
    } else {
      joint(stratum.classes.cells.group[row], label) += count;
    }
  }
  return joint.rowwise().sum().cwiseInverse().asDiagonal() * joint;
}

// The rows that go together when a decoded response is turned round.
std::vector<std::vector<std::size_t>> alike_rows(const Strata& strata,
                                                 const Stratum& stratum) {
  Tallied alike = tally(stratum.sample.stratum);
  if (strata.decoded == Decoded::kResponse) {
    for (const Tallied& values : stratum.conditions) {
      alike = tally(alike, Cells(values, stratum.sample.count,
                                 kCellsOfCondition, Spacing::kEven)
                               .of_row);
    }
  }
  return alike.members();
}

}  // namespace

// The mean decoder accounts for less than the whole, because it averages out
// the posterior's uncertainty. Each label takes a share of the rest by its
// degrees of freedom, which grow with its trials towards one.
std::vector<Moments> specific_information(const Decoder& decoder,
                                          const Tallied& labels,
                                          const Moments& information) {
  std::vector<LabelSums> sums(labels.size());
  for (std::size_t z = 0; z < decoder.given.size(); ++z) {
    add_stratum(decoder, z, labels, sums);
  }
  const double trials = decoder.strata.trials, worth = decoder.strata.worth;
  std::vector<Moments> result(sums.size());
  if (!(information.mean > 0)) return result;
  const auto freedom = [&](const LabelSums& sum) {
    return 1 / (1 + 1 / (2 * information.mean * worth * sum.trials));
  };
  double plug_in = 0, all_freedom = 0;
  for (const LabelSums& sum : sums) {
    plug_in += sum.information / trials;
    all_freedom += freedom(sum);
  }
  const double rest = std::max(information.mean - plug_in, 0.0) * trials;
  const double shrink = rest > 0 ? 1 : information.mean / plug_in;
  double unexplained = information.variance;
  for (std::size_t y = 0; y < sums.size(); ++y) {
    const LabelSums& sum = sums[y];
    const double added = rest * freedom(sum) / all_freedom;
    const double variance = sum.spread / worth + 2 * added * added;
    result[y] = {(shrink * sum.information + added) / sum.trials,
                 variance / (sum.trials * sum.trials)};
    unexplained -= variance / (trials * trials);
  }
  for (Moments& own : result) {
    own.variance +=
        std::max(unexplained, 0.0) * std::pow(own.mean / information.mean, 2);
  }
  return result;
}

std::vector<double> decode_asked_rows(const Decoder& decoder,
                                      const Sample& sample,
                                      const Tallied& labels) {
  const std::vector<std::size_t> place = asked_places(sample);
  std::vector<double> result(place.back() * labels.size());
  for (std::size_t z = 0; !result.empty() && z < decoder.given.size(); ++z) {
    const Stratum& stratum = decoder.strata.each[z];
    const Matrix probability = with_chance_of_none(decoder, z);
    const Decoded decoded = decoder.strata.decoded;
    for (const auto& rows : alike_rows(decoder.strata, stratum)) {
      const Matrix turned =
          decoded == Decoded::kLabels
              ? Matrix()
              : labels_of_classes(decoder, z, probability, labels, rows);
      for (const std::size_t row : rows) {
        if (stratum.sample.count[row] > 0) continue;
        Eigen::Map<Vector> out(
            &result[place[stratum.rows[row]] * labels.size()], labels.size());
        if (decoded == Decoded::kResponse) {
          out = turned.row(stratum.classes.cells.group[row]);
          continue;
        }
        const auto own = probability.row(decoder.given[z].groups.group[row]);
        for (Index y = 0; y < own.size(); ++y) {
          if (decoded == Decoded::kLabels) {
            out[stratum.labels[y]] = own[y];
          } else {
            out += own[y] * turned.row(y);
          }
        }
      }
    }
  }
  return result;
}

}  // namespace infobound
