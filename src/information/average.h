// The posterior over a catalogue's shapes and their scales, given dependence.
#ifndef INFOBOUND_INFORMATION_AVERAGE_H_
#define INFOBOUND_INFORMATION_AVERAGE_H_

#include <memory>
#include <utility>
#include <vector>

#include "information/shapes.h"

namespace infobound {

// It refers to the strata and the context, which must outlive it.
class Average {
 public:
  Average(const Strata& strata, Catalogue catalogue, Context& context);

  double log_bf() const { return log_bf_; }
  // With the shapes' evidences and probabilities filled in.
  const Catalogue& catalogue() const { return catalogue_; }

  CodeMoments moments();
  // By stratum.
  std::vector<Description> describe();

  // The log Bayes factor at each scale, over all shapes. Call it after the
  // above, whose results it may refine.
  OverScales weigh_scales();
  // After that, the posterior at each scale that has weight under `log_bfs`,
  // with each part's variance times `inflation`. Others have no weight.
  std::array<Part, kScales> parts_by_scale(const OverScales& log_bfs,
                                           double inflation);

 private:
  // Over the parts at a scale, the means of these.
  struct Sums {
    double scale, mean = 0, square_of_mean = 0, variance = 0;
  };
  struct Fitted {
    std::shared_ptr<Code> code;
    std::unique_ptr<ScaleNodes> nodes;
    bool affordable = true;
    // Its scales that carry weight, and their probabilities, likeliest first.
    std::vector<std::pair<double, double>> likely;

    std::vector<Sums> known;

    double most_log_bf() const;
    CodeMoments moments(double scale);
    const Sums& sums(double scale);
  };
  // A node's part in the evidence at one of the kScales.
  struct Share {
    std::size_t variant, node;
    int place;
    double weight;
  };

  void fit(const std::vector<std::size_t>& variants);
  void find_evidences();
  std::vector<double> log_priors() const;
  void weigh();

  const Strata& strata_;
  Catalogue catalogue_;
  Context& context_;
  std::vector<Fitted> fitted_;
  double log_bf_ = 0;
  std::vector<Share> shares_;
};

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_AVERAGE_H_
