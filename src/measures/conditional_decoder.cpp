#include "measures/conditional_decoder.h"

#include <algorithm>
#include <cmath>

#include "support/special.h"

namespace infobound {
namespace {

// Each decoder pays for its gain and lapse, by Schwarz's criterion.
double evidence(const Decoder& decoder, double trials) {
  return trials * decoder.inner_information - std::log(trials + 1);
}

Matrix class_counts(const DecoderDesign& design, const std::vector<int>& rows) {
  Matrix counts = Matrix::Zero(design.classes, count_strata(design));
  for (const int row : rows) ++counts(design.y[row], design.stratum[row]);
  return counts;
}

Matrix as_shares(const Matrix& counts) {
  return counts.array().rowwise() / counts.colwise().sum().array().max(1);
}

}  // namespace

std::vector<Matrix> ConditionalDecoder::decode(const Algebra& algebra, Matrix x,
                                               int stratum,
                                               const Matrix& priors) const {
  std::vector<Matrix> q(priors.cols(), Matrix::Zero(x.rows(), priors.rows()));
  const auto add = [&](const Decoder& decoder, double weight) {
    const Matrix scores = decoder_scores(algebra, decoder, x, priors.rows());
    for (Index k = 0; k < priors.cols(); ++k) {
      q[k] += weight *
              calibrated(algebra, scores, priors.col(k), decoder.calibration);
    }
  };
  if (!separate.empty()) {
    add(separate[stratum], on_separate);
    x.rowwise() -= means.col(stratum).transpose();
  }
  add(shared, 1 - on_separate);
  return q;
}

ConditionalDecoder fit_conditional(const Algebra& algebra, View x,
                                   const DecoderDesign& design,
                                   const std::vector<int>& rows) {
  ConditionalDecoder out;
  const int strata = count_strata(design);
  if (strata == 1 || rows.empty()) {
    out.shared = fit_decoder(algebra, x, design, rows);
    return out;
  }
  std::vector<std::vector<int>> members(strata);
  for (const int row : rows) members[design.stratum[row]].push_back(row);
  // Cells of a measured stimulus need no trials of their own.
  const Index fewest = design.measured ? kFewTrials : 2 * design.classes;
  Matrix centred = x.map();
  out.means.resize(x.cols, strata);
  double log_odds = 0;
  for (int z = 0; z < strata; ++z) {
    std::vector<int>& own = members[z];
    Matrix some = take_rows(x, own.empty() ? rows : own);
    out.means.col(z) = centre_columns(some);
    for (const int row : own) centred.row(row) -= out.means.col(z).transpose();
    if (static_cast<Index>(own.size()) < fewest) own.clear();
    out.separate.push_back(fit_decoder(algebra, x, design, own));
    log_odds += evidence(out.separate.back(), own.size());
  }
  out.shared = fit_decoder(algebra, centred, design, rows, true);
  out.on_separate = logistic(log_odds - evidence(out.shared, rows.size()));
  return out;
}

int count_strata(const DecoderDesign& design) {
  return *std::max_element(design.stratum.begin(), design.stratum.end()) + 1;
}

Matrix class_shares(const DecoderDesign& design, const std::vector<int>& rows) {
  return as_shares(class_counts(design, rows));
}

Matrix expected_shares(const DecoderDesign& design,
                       const std::vector<int>& rows) {
  const Matrix counts = class_counts(design, rows);
  const Vector overall = as_shares(counts.rowwise().sum());
  return as_shares(counts.colwise() + overall);
}

}  // namespace infobound
