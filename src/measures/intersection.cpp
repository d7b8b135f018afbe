#include "measures/intersection.h"

#include <algorithm>
#include <map>
#include <utility>

#include "information/drawn_interval.h"
#include "information/redundancy.h"

namespace infobound {
namespace {

constexpr int kDraws = 16;
// A draw need only be precise beside the spread of the draws.
constexpr double kGapPerSd = 0.2;
enum Stream { kBehaviour, kTuning, kChoice };

std::vector<int> by_appearance(std::vector<int> labels) {
  std::map<int, int> numbers;
  for (int& label : labels) {
    label = numbers.emplace(label, numbers.size()).first->second;
  }
  return labels;
}

Sample labelled(Sample sample, const std::vector<int>& labels) {
  sample.stimulus = labels;
  return sample;
}

Sample about_choice(Sample sample, const std::vector<int>& choice) {
  sample.measured_stimulus.clear();
  return labelled(std::move(sample), choice);
}

Sample given_stimulus(Sample sample) {
  if (sample.is_labelled()) sample.stratum = by_appearance(sample.stimulus);
  sample.measured_conditions = sample.measured_stimulus;
  return sample;
}

struct Judged {
  Judged(const Design& design, const Measure& response)
      : observed(design.observe(response.values, response.period)),
        drift(design.drift_in(observed)) {}

  TableFit table(const Estimator& estimator, Context& context) const {
    return fit_table(observed.sample, {drift}, estimator, context);
  }

  const Observed observed;
  const Drift drift;
};

// Choices by the response's cells, if they share only the stimulus.
Matrix without_readout(const Matrix& stimulus_choice,
                       const Matrix& stimulus_response) {
  const Matrix given =
      stimulus_choice.rowwise().sum().cwiseInverse().asDiagonal() *
      stimulus_choice;
  return given.transpose().lazyProduct(stimulus_response);
}

// A table over the product of its margins.
Matrix ratios_of(const Matrix& table) {
  const Vector rows = table.rowwise().sum(), columns = table.colwise().sum();
  return table.cwiseQuotient(rows.lazyProduct(columns.transpose()));
}

// What the response says of the choice after shuffles within stimuli. Both fits
// are shrunk, the more so with many stimuli, so their table's own information
// is too low. Its log ratios are therefore scaled to suit the shuffled trials,
// by one step of Newton's method.
double shuffled_information(const Task& task, const TableFit& tuning) {
  const Matrix table = without_readout(task.behaviour.joint, tuning.joint);
  const Matrix logs = ratios_of(table).array().log();
  const double own = inner(table, logs);
  if (!(own > 0)) return 0;
  double shown = 0;
  for (const std::vector<std::size_t>& rows : task.alike) {
    Vector shares = Vector::Zero(logs.rows()), sums = shares;
    double unbroken = 0;
    for (const std::size_t row : rows) {
      ++shares[task.choice[row]];
      sums += logs.col(tuning.column[row]);
      unbroken += logs(task.choice[row], tuning.column[row]);
    }
    // A trial that keeps its own choice would keep its readout.
    const double others = static_cast<double>(rows.size()) - 1;
    shown += others > 0 ? (shares.dot(sums) - unbroken) / others : unbroken;
  }
  shown /= static_cast<double>(task.choice.size());
  return std::pow(std::max(shown + own, 0.0), 2) / (4 * own);
}

// The tables of the stimulus and then of the choice, each with the response
// and with the other.
double intersection(const Matrix& stimulus_response,
                    const Matrix& stimulus_choice,
                    const Matrix& choice_response,
                    const Matrix& choice_stimulus, double gap,
                    Context& context) {
  return std::min(
      redundancy(Redundancy::kBroja, {&stimulus_response, &stimulus_choice},
                 context, gap),
      redundancy(Redundancy::kBroja, {&choice_response, &choice_stimulus},
                 context, gap));
}

}  // namespace

Task::Task(const Sample& trials, const std::vector<int>& choices,
           const std::vector<int>& groups, const Estimator& estimator,
           Context& context)
    : stimulus(by_appearance(trials.stimulus)),
      choice(by_appearance(choices)),
      alike(tally(by_appearance(groups)).members()),
      of_stimulus(labelled(trials, stimulus), context),
      of_choice(about_choice(trials, choice), context),
      within(about_choice(given_stimulus(trials), choice), context),
      behaviour(Judged(of_stimulus, {{choice.begin(), choice.end()}})
                    .table(estimator, context)),
      stimulus_by_choice(behaviour),
      choice_by_stimulus(turned(behaviour, choice)),
      stimulus_draws(
          stimulus_by_choice.rising_draws(kDraws, kBehaviour, context)),
      choice_draws(
          choice_by_stimulus.rising_draws(kDraws, kBehaviour, context)) {}

Readout::Readout(const Task& task, const TableFit& tuning)
    : choice_(task.choice),
      column_(tuning.column),
      weights_(ratios_of(without_readout(task.behaviour.joint, tuning.joint))) {
  // The moments of a sum over a random matching (Hoeffding 1951).
  double variance = 0;
  for (const std::vector<std::size_t>& rows : task.alike) {
    const double n = static_cast<double>(rows.size());
    Vector shares = Vector::Zero(weights_.rows()), means = shares;
    for (const std::size_t row : rows) {
      shares[choice_[row]] += 1 / n;
      means += weights_.col(column_[row]) / n;
    }
    mean_ += n * shares.dot(means);
    for (std::size_t k = 0; n > 1 && k < rows.size(); ++k) {
      const auto own = weights_.col(column_[rows[k]]) - means;
      variance += n / (n - 1) *
                  shares.dot((own.array() - shares.dot(own)).square().matrix());
    }
  }
  sd_ = std::sqrt(variance);
}

double Readout::score(const int* donors) const {
  // No shuffle changes the sum, but for rounding.
  if (sd_ < 1e-9 * mean_) return 0;
  double total = 0;
  for (std::size_t k = 0; k < column_.size(); ++k) {
    total += weights_(choice_[donors[k]], column_[k]);
  }
  return (total - mean_) / sd_;
}

IntersectionFit fit_intersection(const Task& task, const Measure& response,
                                 double level, const Estimator& estimator,
                                 Context& context) {
  const Judged tuned(task.of_stimulus, response);
  const Judged chosen(task.of_choice, response);
  const Judged within(task.within, response);
  const TableFit tuning = tuned.table(estimator, context);
  const TableFit choosing = chosen.table(estimator, context);
  const Summary &of_stimulus = tuning.estimate.summary,
                &of_choice = choosing.estimate.summary,
                &of_behaviour = task.behaviour.estimate.summary;

  Intersection out;
  out.about_stimulus = of_stimulus.estimate;
  out.about_choice = of_choice.estimate;
  out.choice_given_stimulus =
      estimator.estimate(within.observed.sample, {within.drift}, context)
          .summary.estimate;
  out.bound =
      std::min({of_stimulus.bound, of_choice.bound, of_behaviour.bound});
  out.ceiling = std::min(of_stimulus.ceiling, of_choice.ceiling);
  out.n_effective = std::min(of_stimulus.n_effective, of_choice.n_effective);
  out.drift_p = std::max(tuned.drift.reported_p(), chosen.drift.reported_p());
  out.tuning_log_bf = of_stimulus.log_bf;
  out.behaviour_log_bf = of_behaviour.log_bf;

  const PosteriorTable stimulus(tuning), choice(choosing);
  const Matrix& behaviour = task.stimulus_by_choice.table();
  const double of_target =
      redundancy(Redundancy::kBroja, {&stimulus.table(), &behaviour}, context);
  out.estimate =
      std::min({of_target, out.about_stimulus, out.about_choice,
                redundancy(Redundancy::kBroja,
                           {&choice.table(), &task.choice_by_stimulus.table()},
                           context)});
  // All that the response then says of the choice, the stimulus says too.
  out.null = std::min(of_target, shuffled_information(task, tuning));

  const double gap = std::max(
      kBrojaGap,
      kGapPerSd * std::min({of_stimulus.sd, of_choice.sd, of_behaviour.sd}));
  const std::vector<Matrix> stimuli =
      stimulus.rising_draws(kDraws, kTuning, context);
  const std::vector<Matrix> choices =
      choice.rising_draws(kDraws, kChoice, context);
  Eigen::ArrayXd draws(kDraws);
  for (int k = 0; k < kDraws; ++k) {
    draws[k] = intersection(stimuli[k], task.stimulus_draws[k], choices[k],
                            task.choice_draws[k], gap, context);
  }
  // Any two of the dependences nearly imply the third, so the least likely one
  // decides.
  const double some = logistic(std::min(
      {of_stimulus.log_odds, of_choice.log_odds, of_behaviour.log_odds}));
  const DrawnInterval drawn = drawn_interval(out.estimate, draws, some, level);
  out.sd = drawn.sd;
  out.interval = drawn.ends;
  return {out, Readout(task, tuning), std::sqrt(within.drift.effect_on_score)};
}

}  // namespace infobound
