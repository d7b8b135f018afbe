#include "information/scales.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/special.h"

namespace infobound {
namespace {

// In nats below the peak.
constexpr double kNegligible = 10;
// Nodes two sds apart integrate a Gaussian to about 1%.
constexpr double kMostSharpness = 4;
constexpr int kMostRefinements = 8;

}  // namespace

ScaleNodes::ScaleNodes(Code& code, ScaleGrid grid) : code_(code), grid_(grid) {
  for (int k = 0; k < grid.size; ++k)
    prior_total_ += grid.prior.density(scale_at(k));
  nodes_.reserve(grid.size);
  climb();
}

void ScaleNodes::climb() {
  for (int k = size() > 0 ? static_cast<int>(nodes_.back().doublings) + 1 : 0;
       k < grid_.size; ++k) {
    if (grid_.has_one_peak && k >= 3 &&
        nodes_.back().height < nodes_[peak()].height - kNegligible) {
      return;
    }
    nodes_.push_back(evaluate(k, false));
  }
}

void ScaleNodes::forget_prior(bool precise) {
  grid_.prior = {};
  prior_total_ = grid_.size * grid_.prior.density(1);
  const double log_prior = -std::log(grid_.size);
  for (Node& node : nodes_) node.height = node.log_bf + log_prior;
  climb();
  if (precise) polish();
}

double ScaleNodes::scale_at(double doublings) const {
  const double whole = std::floor(doublings);
  return std::ldexp(grid_.lowest, static_cast<int>(whole)) *
         std::exp2(doublings - whole);
}

ScaleNodes::Node ScaleNodes::evaluate(double doublings, bool precise) const {
  const double scale = scale_at(doublings),
               log_bf = code_.log_bf(scale, precise);
  return {doublings, log_bf,
          log_bf + std::log(grid_.prior.density(scale) / prior_total_),
          precise};
}

void ScaleNodes::polish() {
  const double least = nodes_[peak()].height - kNegligible / 2;
  for (Node& node : nodes_) {
    if (node.height > least && !node.precise)
      node = evaluate(node.doublings, true);
  }
}

std::size_t ScaleNodes::peak() const {
  const auto lower = [](Node a, Node b) { return a.height < b.height; };
  return std::max_element(nodes_.begin(), nodes_.end(), lower) - nodes_.begin();
}

double ScaleNodes::sharpness() const {
  const Node* const at =
      &nodes_[std::clamp<std::size_t>(peak(), 1, size() - 2)];
  const double left = at->doublings - at[-1].doublings;
  const double right = at[1].doublings - at->doublings;
  const double bend =
      (at->height - at[-1].height) / left - (at[1].height - at->height) / right;
  const double spacing = std::min(left, right);
  const double result = 2 * bend / (left + right) * spacing * spacing;
  return std::isfinite(result) ? std::max(result, 0.0) : 0;
}

void ScaleNodes::refine() {
  for (int round = 0; round < kMostRefinements && sharpness() > kMostSharpness;
       ++round) {
    const double least = nodes_[peak()].height - kNegligible / 2;
    std::vector<Node> finer = {nodes_[0]};
    for (std::size_t k = 1; k < size(); ++k) {
      const Node before = nodes_[k - 1], after = nodes_[k];
      if (std::max(before.height, after.height) > least) {
        finer.push_back(
            evaluate((before.doublings + after.doublings) / 2, false));
      }
      finer.push_back(after);
    }
    nodes_ = std::move(finer);
  }
  polish();
}

// Each node stands for the stretch of the axis that is nearest to it.
std::vector<double> ScaleNodes::log_weights() const {
  std::vector<double> weights(size());
  for (std::size_t k = 0; k < size(); ++k) {
    const double here = nodes_[k].doublings;
    const double before = k > 0 ? nodes_[k - 1].doublings : here - 1;
    const double after = k + 1 < size() ? nodes_[k + 1].doublings : here + 1;
    const double stretch = (after - before) / 2;
    weights[k] = nodes_[k].height + (stretch == 1 ? 0 : std::log(stretch));
  }
  return weights;
}

double ScaleNodes::log_bf() const {
  std::vector<double> weights = log_weights();
  return normalise_logs(weights);
}

}  // namespace infobound
