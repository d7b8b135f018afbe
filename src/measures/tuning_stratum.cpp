#include "measures/tuning_stratum.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "information/cells.h"
#include "support/special.h"

namespace infobound::tuning {
namespace {

constexpr int kMostClasses = 32;
// The cells of a condition's grid are merged to this many along a line, or the
// rows would be nearly as many as the windows.
constexpr int kCellsOfCondition = 64;
constexpr Index kMostWavesOfCondition = 256;
// Below these odds of tuning, its amount hardly counts and needs no more work.
constexpr double kLeastLogOdds = -2;
// A second weighing of the evidence would change nothing that counts if its log
// is over the first, or if the effects of drift differ by less than the second.
constexpr double kCertain = 7, kAlike = 1.1;

std::optional<Path> path_of(const std::vector<Measure>& measures,
                            Context& context) {
  if (measures.empty()) return std::nullopt;
  return Path(measures, context);
}

std::vector<int> condition_cells(const std::optional<Path>& condition,
                                 std::size_t windows) {
  if (!condition) return std::vector<int>(windows);
  std::vector<int> cells = condition->cell();
  const int merged =
      condition->is_map() ? 1 : condition->waves().side() / kCellsOfCondition;
  for (int& cell : cells) cell += merged / 2 - cell % merged;
  return cells;
}

std::optional<Rows> rows_of(const std::optional<Path>& condition) {
  if (!condition) return std::nullopt;
  const std::size_t windows = condition->cell().size();
  return Rows(condition->waves(), condition_cells(condition, windows),
              std::vector<int>(windows));
}

}  // namespace

Tracking::Tracking(const Sample& windows, Context& context)
    : path(windows.measured_stimulus, context),
      condition(path_of(windows.measured_conditions, context)),
      rows(path.waves(), path.cell(),
           condition_cells(condition, windows.rows())),
      condition_rows(rows_of(condition)),
      steady(!windows.timed) {}

ResponseClasses::ResponseClasses(const std::vector<double>& responses,
                                 const std::vector<std::size_t>& chosen,
                                 bool are_counts)
    : counts(are_counts) {
  std::vector<double> known;
  known.reserve(chosen.size());
  used.reserve(chosen.size());
  for (const std::size_t window : chosen) {
    if (std::isnan(responses[window])) continue;
    known.push_back(responses[window]);
    used.push_back({static_cast<int>(window), 0});
  }
  if (known.empty()) return;
  const Cells cells(tally(known), std::vector<double>(known.size(), 1),
                    kMostClasses, Spacing::kFinerInTails);
  windows = Eigen::Map<const Vector>(cells.trials.data(), cells.size());
  values.setZero(cells.size());
  for (std::size_t k = 0; k < used.size(); ++k) {
    values[used[k].own = cells.of_row[k]] += known[k];
  }
  values = values.cwiseQuotient(windows);
  const Scores normal = Ranks(cells.trials).normal();
  score = counts ? values : Eigen::Map<const Vector>(normal.data(), size());
  score.array() -= score.dot(windows) / windows.sum();
}

Vector ResponseClasses::step_variances() const {
  Vector steps = score.tail(size() - 1) - score.head(size() - 1);
  if (!counts) return steps;
  // A burst is one event, so the step from silence may be worth all its spikes.
  // The Fano factor is about their number.
  const double fano = windows.dot(score.cwiseAbs2()) / windows.dot(values);
  steps[0] = std::max(steps[0], fano * fano);
  return steps;
}

// A model with one choice of the score.
struct StratumTuning::Candidate {
  TuningModel model;
  // Without tuning.
  Parameters start;
  Matrix probability, counts;
  ScaleNodeSet scales = {};
  double log_bf = 0;
  bool is_of_spread = false;
};

StratumTuning::StratumTuning(const Tracking& tracking,
                             const ResponseClasses& classes, const Drift& drift,
                             Context& context)
    : tracking_(tracking),
      classes_(classes),
      drift_(drift),
      context_(context),
      plain_(count(tracking.rows, {})),
      of_condition_(tracking.condition ? count(*tracking.condition_rows, {})
                                       : Matrix()) {
  std::vector<Candidate> candidates;
  candidates.push_back(candidate(classes.score));
  untuned_ = std::move(candidates[0].probability);
  // A signal may also have rare events, or change its spread and not its level.
  if (!classes.counts && classes.size() > 2) {
    const double* const windows = classes.windows.data();
    const Scores skewed =
        Ranks({windows, windows + classes.size()}).right_skewed();
    candidates.push_back(
        candidate(Eigen::Map<const Vector>(skewed.data(), classes.size())));
    candidates.push_back(candidate(classes.score.cwiseAbs2() / 2));
    candidates.back().is_of_spread = true;
  }
  log_odds_ = log_bf_ = weigh_evidence(candidates, drift.effect);
  if (log_bf_ < kCertain && drift.effect > kAlike * drift.effect_on_error) {
    log_odds_ = weigh_evidence(candidates, drift.effect_on_error);
  }
  Candidate& best =
      *std::max_element(candidates.begin(), candidates.end(),
                        [](const Candidate& a, const Candidate& b) {
                          return a.log_bf < b.log_bf;
                        });
  worth_ = best.model.counts().sum();
  measure(best);
}

Matrix StratumTuning::count(const Rows& rows,
                            const std::vector<double>& by_visit) const {
  Matrix counts = Matrix::Zero(rows.size(), classes_.size());
  for (const auto [window, own] : classes_.used) {
    counts(rows.of_window[window], own) +=
        by_visit.empty() ? 1 : by_visit[tracking_.path.visit()[window]];
  }
  return counts;
}

Matrix StratumTuning::table(const VisitWeights& visits) const {
  if (visits.weights.empty()) return plain_ / visits.dispersion;
  return count(tracking_.rows, visits.weights) / visits.dispersion;
}

VisitWeights StratumTuning::weigh(const TuningModel& model,
                                  const Parameters& at, bool tuned) const {
  if (tracking_.steady) return {};
  const VisitResiduals residuals(tracking_.path, classes_.used, model.rows(),
                                 model.predict(at));
  return tuned ? residuals.weights() : residuals.untuned_weights();
}

// Returns g's waves, at the level and scale that suit the condition alone.
Matrix StratumTuning::fit_condition(const Vector& score,
                                    Parameters& start) const {
  const Rows& rows = *tracking_.condition_rows;
  const TuningModel alone(rows, {}, score,
                          of_condition_ / drift_.effect_on_error, context_);
  const ScaleNode best = survey_scales(alone, alone.untuned())
                             .simplest(rows.waves, kMostWavesOfCondition);
  const Vector sds = best.spectrum(rows.waves).cwiseSqrt();
  Matrix waves(rows.waves.cells(), sds.size());
  for (Index k = 0; k < sds.size(); ++k) {
    waves.col(k) = rows.waves.sum(sds[k] * Vector::Unit(k + 2, k + 1));
  }
  start = best.parameters;
  start.g = start.f.tail(sds.size()).cwiseQuotient(sds);
  // The model takes g's mean away.
  const Vector trials = alone.counts().rowwise().sum();
  start.f = Vector::Constant(
      1, trials.dot(alone.predict(best.parameters).drive) / trials.sum());
  return waves;
}

// The visits are weighed as if there were no tuning. Their dispersion would
// then hold the tuning itself, so the verdict on drift is to take its place.
StratumTuning::Candidate StratumTuning::candidate(const Vector& score) const {
  Parameters start;
  TuningModel model(
      tracking_.rows,
      tracking_.condition ? fit_condition(score, start) : Matrix(), score,
      plain_, context_);
  if (!tracking_.condition) start = model.untuned();
  Matrix untuned = model.predict(start).probability;
  // The stops rule the first level, and no longer the second.
  model.set_counts(table(weigh(model, start, false)));
  start = model.fit(start, Vector(), -kInfinity).parameters;
  Matrix counts = table(weigh(model, start, false));
  return {std::move(model), std::move(start), std::move(untuned),
          std::move(counts)};
}

// The log of their mean Bayes factor, with the counts divided by `effect`.
double StratumTuning::weigh_evidence(std::vector<Candidate>& candidates,
                                     double effect) const {
  std::vector<double> log_bfs;
  for (Candidate& own : candidates) {
    own.model.set_counts(own.counts / effect);
    const Fitted none = own.model.fit(own.start, Vector(), -kInfinity);
    own.scales = survey_scales(own.model, none.parameters);
    log_bfs.push_back(own.log_bf =
                          own.scales.log_evidence() - none.log_evidence);
  }
  return normalise_logs(log_bfs) - std::log(candidates.size());
}

// Given tuning, the visits are weighed by what the curve leaves unexplained.
void StratumTuning::measure(Candidate& best) {
  TuningModel& model = best.model;
  double dispersion = drift_.effect_on_error;
  if (log_odds_ > kLeastLogOdds) {
    ScaleNode node = best.scales.best();
    const Vector spectrum = node.spectrum(tracking_.rows.waves);
    model.set_counts(table(weigh(model, node.parameters, true)));
    node.parameters =
        model.learn_score(node.parameters, spectrum, classes_.step_variances());
    VisitWeights visits = weigh(model, node.parameters, true);
    // As far as the tuning is in doubt, the curve may have fitted a drift,
    // which its residuals then hide.
    dispersion = visits.dispersion =
        std::max(visits.dispersion,
                 std::pow(drift_.effect_on_error, logistic(-log_odds_)));
    model.set_counts(table(visits));
    best.scales = refine_scales(model, node);
    add_bounded_curves(model, best.scales);
  }
  const Vector time = plain_.rowwise().sum();
  double weight = 0;
  for (const auto& [probability, node] : best.scales.typical()) {
    weight += probability;
    amounts_.mix(tuning_amounts(model, *node, time, classes_.values,
                                classes_.counts, context_),
                 probability / weight);
  }
  if (log_odds_ > kLeastLogOdds && !classes_.counts && classes_.size() > 2) {
    measure_remainder(best, time);
  }
  // Drift that outlasts a visit adds to the errors too.
  const double more = std::max(drift_.effect_on_error / dispersion, 1.0);
  amounts_.information.variance *= more;
  amounts_.per_spike.variance *= more;
  for (Moments& rate : amounts_.curve) rate.variance *= more;
}

// A count follows one rate, but a signal's level and its shape can each have a
// curve of their own.
void StratumTuning::measure_remainder(const Candidate& best,
                                      const Vector& time) {
  TuningModel rest = best.model.remainder(
      best.scales.best().parameters,
      best.is_of_spread ? classes_.score
                        : Vector(classes_.score.cwiseAbs2() / 2));
  const Fitted none = rest.fit(rest.untuned(), Vector(), -kInfinity);
  const ScaleNodeSet scales = survey_scales(rest, none.parameters);
  ScaleNode node = scales.best();
  node.parameters =
      rest.learn_score(node.parameters, node.spectrum(tracking_.rows.waves),
                       classes_.step_variances());
  add_remainder(rest, refine_scales(rest, node).best(),
                logistic(scales.log_evidence() - none.log_evidence), time,
                classes_.values, context_, amounts_);
}

}  // namespace infobound::tuning
