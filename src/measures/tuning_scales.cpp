#include "measures/tuning_scales.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/special.h"

namespace infobound::tuning {
namespace {

// A node this many nats behind the best has no weight to speak of.
constexpr double kOutOfContention = 4;
constexpr double kMedianScale = 2, kHighestScale = 128;
constexpr int kTypicalNodes = 4;
// A level with more waves is tried only if the one before it is the best yet.
constexpr Index kCostlyWaves = 600;

// Finer waves could not be told apart by so few windows.
int usable_levels(const Rows& rows) {
  const double most = std::max(32.0, rows.of_window.size() / 4.0);
  int levels = 1;
  while (levels < rows.waves.levels() &&
         rows.waves.spectrum(levels).size() <= most) {
    ++levels;
  }
  return levels;
}

// Levels are equally likely, and the scale has a half-Cauchy prior.
class Search {
 public:
  Search(const TuningModel& model, double spacing)
      : model_(model),
        spacing_(spacing),
        levels_(usable_levels(model.rows())) {}

  int levels() const { return levels_; }
  bool contends(double log_weight) const {
    return log_weight > best_ - kOutOfContention;
  }

  // Returns the level's best node. Each way, it goes on while the nodes rise or
  // contend. If the first is far behind and under `to_beat`, it stops there.
  ScaleNode climb(int level, const ScaleNode& from, double to_beat) {
    const double lowest = lowest_log_scale(level, from.parameters);
    const int first = std::max(
        static_cast<int>(std::lround((from.log_scale - lowest) / spacing_)), 0);
    const ScaleNode start = evaluate(level, first, from.parameters);
    ScaleNode peak = start;
    if (start.log_weight < std::min(to_beat, best_ - 10 * kOutOfContention)) {
      return peak;
    }
    for (const int way : {1, -1}) {
      ScaleNode last = start;
      if (peak.log_weight > start.log_weight && !contends(start.log_weight)) {
        break;
      }
      for (int step = first + way;
           step >= 0 && lowest + step * spacing_ < std::log(kHighestScale);
           step += way) {
        ScaleNode next = evaluate(level, step, last.parameters);
        if (next.log_weight > peak.log_weight) peak = next;
        if (next.log_weight < last.log_weight && !contends(next.log_weight)) {
          break;
        }
        last = std::move(next);
      }
    }
    return peak;
  }

  ScaleNodeSet found;

 private:
  // Under this, the data cannot tell the scale from 0, or a bounded curve is
  // all but a free one.
  double lowest_log_scale(int level, const Parameters& kind) const {
    if (kind.bounds.size() > 0) return 0;
    const double waves = model_.rows().waves.spectrum(level).size();
    return std::min(
        std::log(0.25 * std::sqrt(waves) / model_.level_information()) / 2,
        0.0);
  }

  ScaleNode evaluate(int level, int step, const Parameters& start) {
    ScaleNode node = {
        level, lowest_log_scale(level, start) + step * spacing_, 0, {}};
    const auto below = [&](double side) {
      return std::atan(std::exp(node.log_scale + side * spacing_ / 2) /
                       kMedianScale);
    };
    const double log_prior =
        std::log((below(1) - (step > 0 ? below(-1) : 0)) / (kPi / 2) / levels_);
    Fitted fitted = model_.fit(start, node.spectrum(model_.rows().waves),
                               best_ - kOutOfContention - log_prior);
    node.log_weight = fitted.log_evidence + log_prior;
    node.parameters = std::move(fitted.parameters);
    best_ = std::max(best_, node.log_weight);
    found.nodes.push_back(node);
    return node;
  }

  const TuningModel& model_;
  const double spacing_;
  const int levels_;
  double best_ = -kInfinity;
};

std::vector<double> log_weights(const std::vector<ScaleNode>& nodes) {
  std::vector<double> weights;
  for (const ScaleNode& node : nodes) weights.push_back(node.log_weight);
  return weights;
}

}  // namespace

Vector ScaleNode::spectrum(const Waves& waves) const {
  return std::exp(2 * log_scale) * waves.spectrum(level);
}

double ScaleNodeSet::log_evidence() const {
  std::vector<double> weights = log_weights(nodes);
  return normalise_logs(weights);
}

const ScaleNode& ScaleNodeSet::best() const {
  const std::vector<double> weights = log_weights(nodes);
  return nodes[std::max_element(weights.begin(), weights.end()) -
               weights.begin()];
}

const ScaleNode& ScaleNodeSet::simplest(const Waves& waves, Index most) const {
  const ScaleNode* chosen = &nodes[0];
  for (const ScaleNode& node : nodes) {
    if (node.log_weight > chosen->log_weight &&
        waves.spectrum(node.level).size() <= most) {
      chosen = &node;
    }
  }
  const double least = chosen->log_weight - 1;
  for (const ScaleNode& node : nodes) {
    if (node.log_weight > least &&
        std::pair(-node.level, node.log_weight) >
            std::pair(-chosen->level, chosen->log_weight)) {
      chosen = &node;
    }
  }
  return *chosen;
}

// The nodes are taken in order of kind and scale, in groups of about equal
// weight. Each group is stood for by the node at its middle.
std::vector<std::pair<double, const ScaleNode*>> ScaleNodeSet::typical() const {
  std::vector<double> weights = log_weights(nodes);
  normalise_logs(weights);
  std::vector<std::pair<double, const ScaleNode*>> all, chosen;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    all.emplace_back(weights[k], &nodes[k]);
  }
  std::stable_sort(all.begin(), all.end(), [](const auto& a, const auto& b) {
    return std::pair(a.second->is_bounded(), a.second->log_scale) <
           std::pair(b.second->is_bounded(), b.second->log_scale);
  });
  double below = 0;
  for (const auto& [weight, node] : all) {
    const double groups = std::round((below + weight) * kTypicalNodes) -
                          std::round(below * kTypicalNodes);
    if (groups > 0) chosen.emplace_back(groups / kTypicalNodes, node);
    below += weight;
  }
  return chosen;
}

ScaleNodeSet survey_scales(const TuningModel& model,
                           const Parameters& untuned) {
  Search search(model, kLog2);
  ScaleNode last = {0, -std::log(model.level_information()) / 2, -kInfinity,
                    untuned};
  for (int level = 0; level < search.levels(); ++level) {
    if (model.rows().waves.spectrum(level).size() > kCostlyWaves &&
        search.found.best().level < level - 1) {
      break;
    }
    last = search.climb(level, last, last.log_weight);
  }
  return std::move(search.found);
}

ScaleNodeSet refine_scales(const TuningModel& model, const ScaleNode& start) {
  Search search(model, kLog2 / 2);
  const ScaleNode first = search.climb(start.level, start, -kInfinity);
  for (const int way : {-1, 1}) {
    ScaleNode last = first;
    for (int level = start.level + way; level >= 0 && level < search.levels() &&
                                        search.contends(last.log_weight);
         level += way) {
      last = search.climb(level, last, -kInfinity);
    }
  }
  return std::move(search.found);
}

void add_bounded_curves(const TuningModel& model, ScaleNodeSet& scales) {
  ScaleNode start = scales.best();
  const Vector f = model.curve(start.parameters).values();
  double low = kInfinity, high = -kInfinity;
  for (const int cell : model.rows().cell) {
    low = std::min(low, f[cell]);
    high = std::max(high, f[cell]);
  }
  const double middle = (low + high) / 2, depth = (high - low) / 2;
  if (!(depth > 1e-6)) return;
  start.parameters.bounds = Eigen::Vector2d(middle, depth);
  start.parameters.f[0] -= middle;
  start.parameters.f *= kMedianScale / depth;
  start.log_scale = std::log(kMedianScale);
  // Bounds make a curve steep with fewer waves than a free one needs. Each
  // level starts afresh, since one that is too coarse can end far from the
  // truth.
  Search search(model, kLog2);
  for (int level = 0; level <= start.level; ++level) {
    if (!search.contends(search.climb(level, start, -kInfinity).log_weight))
      break;
  }
  const std::vector<ScaleNode>& more = search.found.nodes;
  scales.nodes.insert(scales.nodes.end(), more.begin(), more.end());
}

}  // namespace infobound::tuning
