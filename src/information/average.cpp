#include "information/average.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "support/special.h"

namespace infobound {
namespace {

// A variant this many nats behind the best needs no more work.
constexpr double kOutOfContention = 15;
// Scales with less of the posterior are left out of the moments.
constexpr double kLeastProbability = 1e-4;

// Shares a node between the two nearest of the kScales.
template <typename Use>
void between_scales(double strength, const Use& use) {
  const double place = std::clamp(strength - kLowestScale, 0.0, kScales - 1.0);
  const int below = static_cast<int>(place);
  use(below, below + 1 - place);
  if (place > below) use(below + 1, place - below);
}

}  // namespace

double Average::Fitted::most_log_bf() const {
  return nodes ? nodes->log_bf() + nodes->hidden_peak() : -kInfinity;
}

CodeMoments Average::Fitted::moments(double scale) {
  CodeMoments found = code->moments(scale);
  known.reserve(nodes->size());
  Sums& sums = known.emplace_back(Sums{scale});
  for (Part& part : found.parts) {
    // A bound on the sample can be negative, and then says that there is none.
    if (part.mean <= 0) part.mean = part.variance = 0;
    sums.mean += part.weight * part.mean;
    sums.square_of_mean += part.weight * part.mean * part.mean;
    sums.variance += part.weight * part.variance;
  }
  return found;
}

const Average::Sums& Average::Fitted::sums(double scale) {
  for (const Sums& own : known) {
    if (own.scale == scale) return own;
  }
  moments(scale);
  return known.back();
}

Average::Average(const Strata& strata, Catalogue catalogue, Context& context)
    : strata_(strata),
      catalogue_(std::move(catalogue)),
      context_(context),
      fitted_(catalogue_.variants.size()) {
  find_evidences();
  weigh();
}

void Average::fit(const std::vector<std::size_t>& variants) {
  context_.expect_work(variants.size());
  context_.parallel_for(variants.size(), [&](std::size_t k, int) {
    const Variant& variant = catalogue_.variants[variants[k]];
    Fitted& own = fitted_[variants[k]];
    own.code = variant.make();
    own.affordable = own.code != nullptr;
    if (own.code) {
      own.nodes = std::make_unique<ScaleNodes>(*own.code, variant.scales);
    }
    context_.finish_work();
  });
}

void Average::find_evidences() {
  const std::vector<Variant>& variants = catalogue_.variants;
  std::vector<std::size_t> leaders, followers, contenders;
  for (std::size_t k = 0; k < variants.size(); ++k) {
    if (variants[k].guide < 0) leaders.push_back(k);
  }
  fit(leaders);

  double best = -kInfinity;
  for (const Variant& variant : variants) {
    if (variant.guide < 0 || !fitted_[variant.guide].nodes) continue;
    best = std::max(best, fitted_[variant.guide].nodes->log_bf());
  }
  for (std::size_t k = 0; k < variants.size(); ++k) {
    if (variants[k].guide < 0) continue;
    const Fitted& guide = fitted_[variants[k].guide];
    fitted_[k].affordable = guide.affordable;
    if (guide.most_log_bf() > best - kOutOfContention) followers.push_back(k);
  }
  fit(followers);

  for (const Fitted& own : fitted_) {
    if (own.nodes) best = std::max(best, own.nodes->log_bf());
  }
  for (std::size_t k = 0; k < variants.size(); ++k) {
    if (fitted_[k].most_log_bf() > best - kOutOfContention)
      contenders.push_back(k);
  }
  context_.parallel_for(contenders.size(), [&](std::size_t k, int) {
    fitted_[contenders[k]].nodes->refine();
  });
}

// By variant. What is not affordable has no part in the prior.
std::vector<double> Average::log_priors() const {
  const std::vector<Variant>& variants = catalogue_.variants;
  std::vector<double> variants_of(catalogue_.shapes.size());
  std::map<unsigned, double> shapes_of;
  for (std::size_t k = 0; k < variants.size(); ++k) {
    if (fitted_[k].affordable && ++variants_of[variants[k].shape] == 1) {
      ++shapes_of[catalogue_.shapes[variants[k].shape].uses];
    }
  }
  std::vector<double> result(variants.size(), -kInfinity);
  for (std::size_t k = 0; k < variants.size(); ++k) {
    if (!fitted_[k].affordable) continue;
    const std::size_t shape = variants[k].shape;
    result[k] = -std::log(static_cast<double>(shapes_of.size()) *
                          shapes_of.at(catalogue_.shapes[shape].uses) *
                          variants_of[shape]);
  }
  return result;
}

void Average::weigh() {
  const std::vector<double> priors = log_priors();
  std::vector<ShapeEvidence>& shapes = catalogue_.shapes;
  std::vector<double> weights = priors, shape_priors(shapes.size());
  for (std::size_t k = 0; k < fitted_.size(); ++k) {
    weights[k] += fitted_[k].nodes ? fitted_[k].nodes->log_bf() : -kInfinity;
    const std::size_t shape = catalogue_.variants[k].shape;
    shapes[shape].log_bf = log_add(shapes[shape].log_bf, weights[k]);
    shape_priors[shape] += std::exp(priors[k]);
  }
  for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
    if (shape_priors[shape] > 0)
      shapes[shape].log_bf -= std::log(shape_priors[shape]);
  }
  log_bf_ = normalise_logs(weights);

  double kept = 0;
  for (std::size_t k = 0; k < fitted_.size(); ++k) {
    Fitted& own = fitted_[k];
    shapes[catalogue_.variants[k].shape].probability += weights[k];
    if (weights[k] < kLeastProbability) continue;
    std::vector<double> of_nodes = own.nodes->log_weights();
    normalise_logs(of_nodes);
    for (std::size_t node = 0; node < of_nodes.size(); ++node) {
      const double probability = weights[k] * of_nodes[node];
      if (probability < kLeastProbability) continue;
      own.likely.emplace_back(probability, own.nodes->scale(node));
      kept += probability;
    }
    std::sort(own.likely.begin(), own.likely.end(), std::greater<>());
  }
  for (Fitted& own : fitted_) {
    for (auto& likely : own.likely) likely.first /= kept;
  }
}

CodeMoments Average::moments() {
  std::vector<CodeMoments> each(fitted_.size());
  context_.parallel_for(fitted_.size(), [&](std::size_t k, int) {
    for (const auto& [probability, scale] : fitted_[k].likely) {
      const CodeMoments own = fitted_[k].moments(scale);
      each[k].bound += probability * own.bound;
      for (const Part& part : own.parts) {
        each[k].parts.push_back(
            {probability * part.weight, part.mean, part.variance});
      }
    }
  });
  CodeMoments total;
  for (const CodeMoments& own : each) {
    total.bound += own.bound;
    total.parts.insert(total.parts.end(), own.parts.begin(), own.parts.end());
  }
  return total;
}

OverScales Average::weigh_scales() {
  context_.parallel_for(fitted_.size(), [&](std::size_t k, int) {
    Fitted& own = fitted_[k];
    if (!own.nodes) return;
    own.nodes->forget_prior(own.most_log_bf() > log_bf_ - kOutOfContention);
  });
  const std::vector<double> priors = log_priors();
  OverScales prior = {}, evidence = {}, log_bfs;
  shares_.reserve(fitted_.size() * kScales);
  for (std::size_t k = 0; k < fitted_.size(); ++k) {
    const ScaleGrid& grid = catalogue_.variants[k].scales;
    // What makes an even prior on its grid the same on the common axis.
    const double of_node = std::exp(priors[k]) * std::abs(grid.strength_step);
    for (int node = 0; node < grid.size; ++node) {
      between_scales(
          grid.strength + node * grid.strength_step,
          [&](int place, double share) { prior[place] += share * of_node; });
    }
    const ScaleNodes* const nodes = fitted_[k].nodes.get();
    if (!nodes) continue;
    const std::vector<double> weights = nodes->log_weights();
    for (std::size_t node = 0; node < weights.size(); ++node) {
      const double weight =
          std::exp(weights[node] - log_bf_) * of_node * grid.size;
      if (weight == 0) continue;
      between_scales(nodes->strength(node), [&](int place, double share) {
        shares_.push_back({k, node, place, share * weight});
        evidence[place] += share * weight;
      });
    }
  }
  for (Share& share : shares_) share.weight /= evidence[share.place];
  double above = -kInfinity;
  for (int place = kScales - 1; place >= 0; --place) {
    // Below the grids, the evidence goes as the square of the scale.
    above = log_bfs[place] =
        prior[place] > 0 ? log_bf_ + std::log(evidence[place] / prior[place])
                         : above / 4;
  }
  return log_bfs;
}

std::array<Part, kScales> Average::parts_by_scale(const OverScales& log_bfs,
                                                  double inflation) {
  std::vector<double> of_scales(log_bfs.begin(), log_bfs.end());
  normalise_logs(of_scales);
  std::array<Part, kScales> sums;
  for (const Share& share : shares_) {
    if (!(share.weight * of_scales[share.place] >= kLeastProbability)) continue;
    context_.checkpoint();
    Fitted& fitted = fitted_[share.variant];
    const Sums& own = fitted.sums(fitted.nodes->scale(share.node));
    Part& sum = sums[share.place];
    sum.weight += share.weight;
    sum.mean += share.weight * own.mean;
    sum.variance +=
        share.weight * (inflation * own.variance + own.square_of_mean);
  }
  for (Part& sum : sums) {
    if (sum.weight == 0) continue;
    sum.mean /= sum.weight;
    sum.variance =
        std::max(sum.variance / sum.weight - sum.mean * sum.mean, 0.0);
  }
  return sums;
}

std::vector<Description> Average::describe() {
  std::vector<Description> strata;
  for (const Stratum& own : strata_.each) {
    strata.push_back({own.baseline_groups, {}, {}});
  }
  for (const Fitted& own : fitted_) {
    if (!own.likely.empty()) own.code->split(strata);
  }
  for (std::size_t z = 0; z < strata.size(); ++z) {
    Description& own = strata[z];
    own.probability = own.baseline = strata_.each[z].baseline_of(own.groups);
  }
  for (const Fitted& own : fitted_) {
    for (const auto& [probability, scale] : own.likely) {
      own.code->describe(scale, probability, strata);
    }
  }
  // A code's cells can be coarser than the baseline's.
  for (Description& own : strata) {
    own.probability = own.probability.cwiseMax(1e-100);
  }
  return strata;
}

}  // namespace infobound
