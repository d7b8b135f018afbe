// Linear discriminants, at every setting that a decoder chooses among.
#ifndef INFOBOUND_MEASURES_DISCRIMINANTS_H_
#define INFOBOUND_MEASURES_DISCRIMINANTS_H_

#include <vector>

#include "measures/shrunk_solver.h"
#include "support/algebra.h"

namespace infobound {

// The scores of a trial x are weights x + offset, with a block of a row for
// each class for each candidate.
//
// Each shrinkage of the noise covariance towards its diagonal is tried with the
// class means as they are, and then with each feature's means pulled together
// as far as noise could explain their spread, which silences untuned ones.
// Means that were smoothed are tried only as they are.
struct Discriminants {
  Matrix weights;
  Vector offset;
};

// Centred trials in parts. Each part is summed once, so that leaving one out
// costs no pass over the trials.
class TrainingSet {
 public:
  // Both edges run from 0: over the rows of x for parts, and over its columns
  // for sessions, between which the noise is known to be uncorrelated. With
  // only the last edge, there are no sessions, and only the diagonal is tried.
  // If few features are likely to be tuned, `sparse` silences all that the
  // largest noise among them could explain.
  TrainingSet(const Algebra& algebra, View x, const std::vector<int>& y,
              int classes, const std::vector<Index>& part_edges,
              const std::vector<Index>& session_edges, bool sparse);

  // -1 leaves out none. `smoothed` is empty, or the means of classes by
  // features.
  Discriminants without_part(int left_out, const Matrix& smoothed);

 private:
  struct Part {
    View x;
    const int* y;
    Vector sizes, squares;
    // Classes by features.
    Matrix sums;
    // By session; empty for one with too many features.
    std::vector<Matrix> grams;
    // The transpose of x, if there is such a session.
    Matrix turned;
  };
  struct Moments;
  // Kept from one solution to the next, since sessions may be thousands, and
  // fresh memory is slow.
  struct Scratch {
    // `rows` has a column for each of the covariance's, and `block` rows for
    // each shrinkage.
    void solve(const Algebra& algebra, const Matrix& covariance, double* rows,
               Index block);

    Matrix noise;
    std::vector<double> residuals, solver;
  };

  Moments moments(const std::vector<const Part*>& parts,
                  const Matrix& smoothed) const;
  void form_noise(const std::vector<const Part*>& parts, std::size_t session,
                  const Moments& moments, Matrix& noise) const;
  Matrix times_noise(const std::vector<const Part*>& parts, std::size_t session,
                     const Moments& moments, View rows) const;
  void solve_by_trials(const std::vector<const Part*>& parts,
                       std::size_t session, const Moments& moments,
                       Scratch& scratch, Matrix& solved) const;
  void solve_session(const std::vector<const Part*>& parts, std::size_t session,
                     const Moments& moments, Scratch& scratch,
                     Matrix& solved) const;

  const Algebra& algebra_;
  const int classes_;
  const Index trials_;
  const bool sparse_;
  const std::vector<Index>& session_edges_;
  std::vector<Part> parts_;
  Scratch scratch_;
};

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_DISCRIMINANTS_H_
