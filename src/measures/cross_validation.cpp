#include "measures/cross_validation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "measures/conditional_decoder.h"

namespace infobound {
namespace {

void record(const Matrix& q, Index i, int y, const Vector& prior, int at,
            Decoded& out) {
  double least = 1;
  for (Index c = 0; c < q.cols(); ++c) {
    if (prior[c] > 0) least = std::min(least, q(i, c) / prior[c]);
  }
  out.information[at] = std::log(q(i, y) / prior[y]);
  out.worst[at] = std::log(least);
  q.row(i).maxCoeff(&out.guess[at]);
  if (out.probabilities.rows() > 0) out.probabilities.row(at) = q.row(i);
}

void record_values(const Algebra& algebra, const MeasuredValues& measured,
                   const Matrix& q, const Vector& prior,
                   const std::vector<int>& rows, const std::vector<int>& places,
                   Decoded& out) {
  const CellLocator& locator = measured.locator;
  const Matrix located = locator.locate(algebra, q);
  const Matrix blind = locator.locate(algebra, prior.transpose());
  for (Index i = 0; i < q.rows(); ++i) {
    const int at = places[i];
    out.located.row(at) = located.row(i);
    out.error[at] = locator.distance(measured.values, rows[i], located, i);
    out.blind_error[at] = locator.distance(measured.values, rows[i], blind, 0);
  }
}

}  // namespace

CrossValidation cross_validate(Context& context, const DecoderDesign& design,
                               const MeasuredValues& measured,
                               const std::vector<int>& fold,
                               const FeatureSet& training,
                               const std::vector<FeatureSet>& tests,
                               bool keep_probabilities) {
  CrossValidation result;
  result.decoders.resize(*std::max_element(fold.begin(), fold.end()) + 1);
  const int strata = count_strata(design);
  const Index dimensions = measured.values.cols();
  std::vector<Matrix> shares;
  for (const FeatureSet& test : tests) {
    const Index n = test.rows.size(), located = dimensions > 0 ? n : 0;
    shares.push_back(class_shares(design, test.rows));
    result.tests.push_back({Vector(n), Vector(n), std::vector<int>(n),
                            Matrix(keep_probabilities ? n : 0, design.classes),
                            Matrix(located, dimensions), Vector(located),
                            Vector(located)});
  }

  const Algebra algebra(context);
  context.expect_work(result.decoders.size());
  context.parallel_for(result.decoders.size(), [&](std::size_t own, int) {
    const auto held_out = [&](int row) {
      return fold[row] == static_cast<int>(own);
    };
    std::vector<int> rows = training.rows;
    rows.erase(std::remove_if(rows.begin(), rows.end(), held_out), rows.end());
    ConditionalDecoder decoder =
        fit_conditional(algebra, training.x, design, rows);
    const Matrix expected = expected_shares(design, rows);
    const bool trained = !rows.empty();
    Matrix priors(design.classes, dimensions > 0 ? 2 : 1);
    for (std::size_t t = 0; t < tests.size(); ++t) {
      context.checkpoint();
      const std::vector<int>& all = tests[t].rows;
      std::vector<std::vector<int>> places(strata);
      for (std::size_t k = 0; k < all.size(); ++k) {
        if (held_out(all[k])) places[design.stratum[all[k]]].push_back(k);
      }
      for (int z = 0; z < strata; ++z) {
        if (places[z].empty()) continue;
        rows.clear();
        for (const int place : places[z]) rows.push_back(all[place]);
        const Vector prior = shares[t].col(z);
        priors.col(0) = prior;
        if (dimensions > 0)
          priors.col(1) = (trained ? expected : shares[t]).col(z);
        const std::vector<Matrix> q =
            decoder.decode(algebra, take_rows(tests[t].x, rows), z, priors);
        for (Index i = 0; i < q[0].rows(); ++i) {
          record(q[0], i, design.y[rows[i]], prior, places[z][i],
                 result.tests[t]);
        }
        if (dimensions > 0) {
          record_values(algebra, measured, q[1], priors.col(1), rows, places[z],
                        result.tests[t]);
        }
      }
    }
    decoder.shared.readouts.clear();
    result.decoders[own] = std::move(decoder.shared);
    context.finish_work();
  });
  return result;
}

}  // namespace infobound
