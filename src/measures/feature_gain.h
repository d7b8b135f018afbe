// Whether a gain that two units share could give their covariance at one lag.
//
// A gain's part in the covariance can only fade as two times move apart, in
// either direction. So for the size of its response, the sender's past goes
// with the receiver's present no more than the sender's nearer windows do, and
// no less than its farther ones. A link breaks one of these bounds.
#ifndef INFOBOUND_MEASURES_FEATURE_GAIN_H_
#define INFOBOUND_MEASURES_FEATURE_GAIN_H_

#include <vector>

#include "analysis/responses.h"
#include "support/algebra.h"

namespace infobound {

// A unit's responses, summed over some windows of a scan. All are by trial, and
// about their means. A window that a trial lacks adds nothing.
class SummedResponses {
 public:
  // The windows are in order, and equally wide and far apart.
  SummedResponses(const Responses& responses, std::vector<Window> windows,
                  Context& context);

  Vector whole() const { return sums_.rightCols(1); }
  // The windows that are no farther from the present than the past is, and the
  // others. Neither has any that overlap the past.
  Vector nearer(Window past, Window present) const;
  Vector farther(Window past, Window present) const;

 private:
  // Over the windows that start by this time.
  Vector up_to(double start) const;

  const std::vector<Window> windows_;
  // Trials by the number of windows summed.
  Matrix sums_;
};

// By trial.
struct GainResponses {
  Vector sender, nearer, farther;
  Vector receiver, receiver_whole;
  bool counts;
};

// Trials by the two bounds. Each column has a length of 1 or 0, and a gain
// leaves its expected sum at 0 or below.
Matrix excess_over_gain(const GainResponses& responses,
                        const std::vector<int>& stimulus);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_FEATURE_GAIN_H_
