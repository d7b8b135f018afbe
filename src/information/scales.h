// Integration over a code's scale, on a log axis.
#ifndef INFOBOUND_INFORMATION_SCALES_H_
#define INFOBOUND_INFORMATION_SCALES_H_

#include <vector>

#include "information/by_scale.h"
#include "information/code.h"

namespace infobound {

// Scales that double from the lowest.
struct ScaleGrid {
  double lowest;
  int size;
  // If so, the search upwards stops once the evidence has fallen well below it.
  bool has_one_peak;
  ScalePrior prior;
  // The log2 of the tau that is as strong as the lowest scale, and its change
  // with each doubling.
  double strength, strength_step;
};

class ScaleNodes {
 public:
  // A first, rough pass.
  ScaleNodes(Code& code, ScaleGrid grid);

  // Makes the nodes round the peak precise, and halves their spacing while the
  // posterior is narrower than it.
  void refine();
  // Takes the prior out of the weights, and adds the nodes that it had made
  // needless.
  void forget_prior(bool precise);

  std::size_t size() const { return nodes_.size(); }
  double scale(std::size_t k) const { return scale_at(nodes_[k].doublings); }
  double strength(std::size_t k) const {
    return grid_.strength + grid_.strength_step * nodes_[k].doublings;
  }
  // The log of each node's share of the prior times its Bayes factor.
  std::vector<double> log_weights() const;
  double log_bf() const;
  // What the peak between the nodes could add to that.
  double hidden_peak() const { return sharpness() / 8; }

 private:
  struct Node {
    double doublings, log_bf;
    // The log of the Bayes factor times the prior's density.
    double height;
    bool precise;
  };

  double scale_at(double doublings) const;
  Node evaluate(double doublings, bool precise) const;
  void climb();
  void polish();
  std::size_t peak() const;
  // The square of the spacing at the peak over the posterior's variance.
  double sharpness() const;

  Code& code_;
  ScaleGrid grid_;
  double prior_total_ = 0;
  std::vector<Node> nodes_;
};

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_SCALES_H_
