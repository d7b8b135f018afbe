// One way in which the response may depend on the stimulus: a shape on some
// strata. It has one scale, which is integrated on a log axis.
#ifndef INFOBOUND_INFORMATION_CODE_H_
#define INFOBOUND_INFORMATION_CODE_H_

#include <vector>

#include "information/estimator.h"
#include "information/sample.h"
#include "support/algebra.h"

namespace infobound {

// What its strata add to the information of all trials, in nats.
struct CodeMoments {
  std::vector<Part> parts;
  double bound = 0;
};

// A stratum's decoder, on groups of rows that no code tells apart.
struct Description {
  Tallied groups;
  // Groups by classes.
  Matrix baseline, probability;
};

class Code {
 public:
  virtual ~Code() = default;

  // Against the baseline. Unless `precise`, it may be off by a few tenths.
  virtual double log_bf(double scale, bool precise) = 0;

  // The rest are for scales with a finite log_bf(), the likeliest first.
  virtual CodeMoments moments(double scale) = 0;
  // Splits the groups of each stratum as finely as this code needs.
  virtual void split(std::vector<Description>& strata) const = 0;
  // Adds `weight` times its departure from the baseline.
  virtual void describe(double scale, double weight,
                        std::vector<Description>& strata) = 0;
};

// For describe(). `probability` is by the code's own cells.
void add_decoder(const std::vector<int>& cell_of_row, const Matrix& probability,
                 double weight, Description& description);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_CODE_H_
