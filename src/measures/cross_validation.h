// Decoding each fold of trials with a decoder made from the others.
#ifndef INFOBOUND_MEASURES_CROSS_VALIDATION_H_
#define INFOBOUND_MEASURES_CROSS_VALIDATION_H_

#include <vector>

#include "measures/decoder.h"

namespace infobound {

// Features of all the trials, of which only `rows` are to be used.
struct FeatureSet {
  View x;
  std::vector<int> rows;
};

// The values of a measured stimulus: trials by dimensions, or empty for labels.
struct MeasuredValues {
  Matrix values;
  CellLocator locator;
};

// By row of a test set.
struct Decoded {
  // log q(y | x) / share(y), and the least that any class would have scored.
  Vector information, worst;
  std::vector<int> guess;
  // Rows by classes, if asked for.
  Matrix probabilities;
  // For a measured stimulus: the value decoded, its distance from the truth,
  // and that of a guess made without the responses.
  Matrix located;
  Vector error, blind_error;
};

struct CrossValidation {
  std::vector<Decoded> tests;
  // By fold, without their readouts. With strata, those that they share.
  std::vector<Decoder> decoders;
};

// A test set's decoder takes as its prior that set's shares of the classes,
// within each trial's stratum. A value is located with the training trials'
// shares, since a small cell's own would give it away.
// Reports one unit of work for each fold.
CrossValidation cross_validate(Context& context, const DecoderDesign& design,
                               const MeasuredValues& measured,
                               const std::vector<int>& fold,
                               const FeatureSet& training,
                               const std::vector<FeatureSet>& tests,
                               bool keep_probabilities);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_CROSS_VALIDATION_H_
