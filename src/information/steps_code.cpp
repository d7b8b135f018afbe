#include "information/steps_code.h"

#include <algorithm>

#include "binning/adaptive_moments.h"
#include "binning/cuts.h"

namespace infobound {
namespace {

constexpr int kMostCutRefinements = 12;

}  // namespace

StepsCode::StepsCode(const Strata& strata, std::size_t stratum,
                     const Tallied& values, int max_bins, TermsMemo& memo,
                     Context& context)
    : stratum_(strata.each[stratum]),
      index_(stratum),
      values_(values),
      worth_(strata.worth),
      alone_(strata.each.size() == 1),
      context_(context),
      betas_(beta_grid(strata.classes)),
      tallies_(tallies_of(values.group, values.size(), stratum_.classes.cells,
                          stratum_.sample.count)),
      edges_(CutChooser(tallies_).first_cuts()),
      table_(tallies_, edges_),
      cuts_(edges_) {
  fit_grid(max_bins, memo);
  if (refine_cuts()) fit_grid(max_bins, memo);
  if (!alone_) grid_.reset();
}

void StepsCode::fit_grid(int max_bins, TermsMemo& memo) {
  grid_model_.emplace(table_, betas_, context_.vector_path(), worth_, cuts_);
  const BinLimit limit = BinLimit::choose(max_bins, table_.stimuli());
  small_ = small_steps(*grid_model_, limit, memo, context_, alone_);
  if (!small_) grid_.emplace(*grid_model_, limit, context_);
  max_bins_ = small_ ? small_->max_bins : grid_->max_bins();
  bins_ = small_ ? small_->bins : grid_->bins_table();
  for (int point = 0; point < grid_model_->grid_size(); ++point) {
    log_bfs_[betas_[point]] = small_ ? small_->points[point].log_marginal
                                     : grid_->log_marginal(point);
  }
}

const SmallSteps::Point* StepsCode::small_at(double beta) const {
  const auto known = std::find(betas_.begin(), betas_.end(), beta);
  if (!small_ || known == betas_.end()) return nullptr;
  return &small_->points[known - betas_.begin()];
}

AdaptiveModel StepsCode::model_at(double beta) const {
  return {table_, {beta}, context_.vector_path(), worth_, cuts_};
}

template <typename Use>
auto StepsCode::with_posterior(double beta, const Use& use) {
  const AdaptiveModel model = model_at(beta);
  const auto known = std::find(betas_.begin(), betas_.end(), beta);
  if (grid_ && known != betas_.end()) {
    return use(model, Posterior(model, *grid_,
                                static_cast<int>(known - betas_.begin())));
  }
  return use(model, Posterior(model, {max_bins_, false}, context_));
}

// Fixed quantiles would blur a sharp code, and miss much of a rare stimulus.
// Returns whether the cuts changed.
bool StepsCode::refine_cuts() {
  const double beta =
      std::max_element(log_bfs_.begin(), log_bfs_.end(), [](auto a, auto b) {
        return a.second < b.second;
      })->first;
  for (int round = 0; round < kMostCutRefinements && merged_cells() > 0;
       ++round) {
    const auto boundaries = [](const auto&, const Posterior& own) {
      return own.average_boundaries().boundaries;
    };
    const Binning finer = CutChooser(tallies_).refine(
        edges_,
        small_ ? small_at(beta)->boundaries : with_posterior(beta, boundaries));
    const int cells = static_cast<int>(finer.size()) - 1;
    if (finer == edges_ || !fits_in_memory(cells, max_bins_)) break;
    grid_.reset();
    small_.reset();
    table_ = CountTable(tallies_, edges_ = finer);
    cuts_ = CutWeights(edges_);
  }
  return !grid_ && !small_;
}

double StepsCode::log_bf(double beta, bool) {
  const auto known = log_bfs_.find(beta);
  if (known != log_bfs_.end()) return known->second;
  return log_bfs_[beta] =
             with_posterior(beta, [](const auto&, const Posterior& own) {
               return own.log_marginal();
             });
}

int StepsCode::merged_cells() const {
  const int cells = static_cast<int>(edges_.size()) - 1;
  return cells < tallies_.values ? cells : 0;
}

// The two readings have equal weight, which widens the posterior by itself
// where they disagree.
CodeMoments StepsCode::moments(double beta) {
  const SmallSteps::Point* const small = small_at(beta);
  const StepsMoments own =
      small ? small->moments : with_posterior(beta, steps_moments);
  const double share = stratum_.share;
  const double variance = share * share * own.variance;
  return {{{0.5, share * own.of_model, variance},
           {0.5, share * own.on_sample, variance}},
          share * own.left_out};
}

void StepsCode::split(std::vector<Description>& strata) const {
  Tallied& groups = strata[index_].groups;
  groups = tally(groups, cells_between(edges_, values_.group));
}

void StepsCode::describe(double beta, double weight,
                         std::vector<Description>& strata) {
  const auto decoder = [&](const AdaptiveModel& model, const auto& posterior) {
    return steps_decoder(model, posterior);
  };
  const SmallSteps::Point* const small = small_at(beta);
  const std::vector<double> profiles = small && small->bins
                                           ? decoder(model_at(beta), *small)
                                           : with_posterior(beta, decoder);
  const Eigen::Map<const Matrix> by_cell(profiles.data(), table_.stimuli(),
                                         table_.cells());
  add_decoder(cells_between(edges_, values_.group), by_cell.transpose(), weight,
              strata[index_]);
}

}  // namespace infobound
