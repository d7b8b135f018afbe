// The steps, as a code on one stratum. Its scale is beta.
#ifndef INFOBOUND_INFORMATION_STEPS_CODE_H_
#define INFOBOUND_INFORMATION_STEPS_CODE_H_

#include <map>
#include <optional>
#include <vector>

#include "binning/adaptive.h"
#include "binning/posterior.h"
#include "binning/small_steps.h"
#include "information/code.h"
#include "information/strata.h"

namespace infobound {

class StepsCode : public Code {
 public:
  // It bins `values`, of which there are two or more, as there are of classes.
  StepsCode(const Strata& strata, std::size_t stratum, const Tallied& values,
            int max_bins, TermsMemo& memo, Context& context);

  double log_bf(double beta, bool precise) override;
  CodeMoments moments(double beta) override;
  void split(std::vector<Description>& strata) const override;
  void describe(double beta, double weight,
                std::vector<Description>& strata) override;

  // Over the grid of beta_grid().
  const BinsTable& bins() const { return bins_; }
  // The cells that values were merged into, or 0 if none were.
  int merged_cells() const;

 private:
  void fit_grid(int max_bins, TermsMemo& memo);
  // Where small_ has this beta, or null.
  const SmallSteps::Point* small_at(double beta) const;
  bool refine_cuts();
  AdaptiveModel model_at(double beta) const;
  template <typename Use>
  auto with_posterior(double beta, const Use& use);

  const Stratum& stratum_;
  const std::size_t index_;
  const Tallied& values_;
  const double worth_;
  // Is it the only stratum?
  const bool alone_;
  Context& context_;
  const std::vector<double> betas_;
  const Tallies tallies_;
  Binning edges_;
  CountTable table_;
  CutWeights cuts_;
  // The posterior over all betas is kept for the moments and the decoder,
  // unless many strata would each hold one.
  std::optional<AdaptiveModel> grid_model_;
  std::optional<Posterior> grid_;
  // In its place, for a small table.
  std::optional<SmallSteps> small_;
  int max_bins_ = 0;
  BinsTable bins_;
  std::map<double, double> log_bfs_;
};

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_STEPS_CODE_H_
