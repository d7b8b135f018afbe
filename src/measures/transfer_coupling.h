// From the covariances of two units' scores to evidence and an amount.
//
// The estimate averages over models of the coupling: a straight line that is
// the same in all bins, any curve that is the same in all bins, and for each of
// the target's partitions a straight line for each part.
#ifndef INFOBOUND_MEASURES_TRANSFER_COUPLING_H_
#define INFOBOUND_MEASURES_TRANSFER_COUPLING_H_

#include <vector>

#include "measures/transfer_units.h"

namespace infobound {

// A term is a sum over bins of a score of the source times one of the target.
// First come all the pairs of scores over all bins, with the target's changing
// fastest. Then comes the first pair in each part of each partition.
class Terms {
 public:
  Terms(Index source_scores, const Target& target);

  Index pooled() const { return pooled_; }
  Index size() const { return first_.back(); }
  // Model m has count(m) terms, from first(m).
  Index models() const { return static_cast<Index>(first_.size()); }
  Index first(Index model) const { return model == 0 ? 0 : first_[model - 1]; }
  Index count(Index model) const {
    return model == 0 ? 1 : first_[model] - first(model);
  }
  // Fills the columns of the parts, from a column for each stratum.
  void add_parts(const Matrix& by_stratum, Matrix& by_term) const;

 private:
  const Target& target_;
  const Index pooled_;
  // From the second model on, and then the end.
  std::vector<Index> first_;
};

// How the terms vary with no coupling. All by term.
struct Noise {
  Vector variance;
  // The usual size of what one bin adds to a sum, and of what it takes away.
  // Rare coincidences give a long tail, which these allow for.
  Vector step_up, step_down;
};

// What turns sums into an amount.
struct Margins {
  // By term, the sum that a correlation of 1 would give: from the two sums of
  // squares, and from the sum's variance. They differ where both units vary
  // most in the same cells.
  Vector most, most_by_variance;
  // Levels by strata: the source's bins, and the target's weighted by how much
  // the source varies in their cells.
  Matrix source, target;
  const Levels* source_levels;
  double effective_bins;
};

class Coupling {
 public:
  Coupling(const Terms& terms, const Target& target, Noise noise);

  // For each row of sums, the evidence for the model that has most.
  Vector statistics(const Matrix& sums) const;
  // The estimate, its sd and the Bayes factor, from one row of sums.
  TransferAtLag estimate(const Matrix& sums, const Margins& margins) const;

 private:
  // One size of effect in one model. The evidence is linear in its chi-square.
  struct Effect {
    Index model;
    double kept, log_weight;
  };

  Matrix chi_squares(const Matrix& sums) const;
  double amount(Index model, const Vector& correlations,
                const Margins& margins) const;

  const Terms& terms_;
  const Target& target_;
  const Noise noise_;
  // By model, its terms that can vary.
  std::vector<double> freedom_;
  std::vector<Effect> effects_;
};

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_TRANSFER_COUPLING_H_
