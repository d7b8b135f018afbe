// Decoding when a condition is known.
#ifndef INFOBOUND_MEASURES_CONDITIONAL_DECODER_H_
#define INFOBOUND_MEASURES_CONDITIONAL_DECODER_H_

#include <vector>

#include "measures/decoder.h"

namespace infobound {

// Strata may share a code, which shifts with each one's mean response, or have
// a code each. The two accounts are weighed within the training trials.
struct ConditionalDecoder {
  // For trials of one stratum: their probabilities under each prior, which is a
  // column.
  std::vector<Matrix> decode(const Algebra& algebra, Matrix x, int stratum,
                             const Matrix& priors) const;

  Decoder shared;
  // By stratum; empty if there is only one.
  Matrix means;
  std::vector<Decoder> separate;
  double on_separate = 0;
};

ConditionalDecoder fit_conditional(const Algebra& algebra, View x,
                                   const DecoderDesign& design,
                                   const std::vector<int>& rows);

int count_strata(const DecoderDesign& design);

// The rows' shares of the classes, with a column for each stratum.
Matrix class_shares(const DecoderDesign& design, const std::vector<int>& rows);

// The same as a forecast for other trials: each stratum has one more trial,
// which is shared out like those of all strata.
Matrix expected_shares(const DecoderDesign& design,
                       const std::vector<int>& rows);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_CONDITIONAL_DECODER_H_
