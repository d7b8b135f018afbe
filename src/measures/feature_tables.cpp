#include "measures/feature_tables.h"

#include <algorithm>

#include "information/redundancy.h"

namespace infobound {
namespace {

constexpr int kDraws = 32;

// Williams and Beer's redundancy of the sender, the other source and perhaps
// the given unit, less that of the same with the receiver's past.
double new_and_shared(const Sources& sources, bool with_given) {
  Vector shared = sources.sender.cwiseMin(sources.other);
  if (with_given) shared = shared.cwiseMin(sources.given);
  return (shared - shared.cwiseMin(sources.past)).sum();
}

// What adds to the transfer is drawn given that there is some, and errs
// together. What takes from it varies on its own, and may be nothing.
Matrix informations(const PosteriorTable& posterior, Role role,
                    std::uint64_t stream, Context& context) {
  Matrix result(posterior.table().rows(), 1 + kDraws);
  result.col(0) = information_by_class(posterior.table());
  Index column = 0;
  for (const Matrix& table :
       role < kPast ? posterior.rising_draws(kDraws, stream, context)
                    : posterior.draws(kDraws, stream, context)) {
    result.col(++column) = information_by_class(table);
  }
  return result;
}

// The receiver's classes by the sender's cells, if they share only the
// stimulus. The receiver's table gives the amount, and its mean decoder the
// classes.
Matrix without_link(const StimulusTables& tuning) {
  const Matrix& sender = tuning.sender->table;
  const Matrix given =
      sender.rowwise().sum().cwiseInverse().asDiagonal() * sender;
  TableFit fit = tuning.receiver->reversed;
  fit.joint = fit.joint.lazyProduct(given).eval();
  fit.estimate.summary.estimate =
      table_information(tuning.receiver->table.transpose().lazyProduct(given));
  return PosteriorTable(fit).table();
}

}  // namespace

double feature_transfer(const Sources& of_stimulus,
                        const Sources& of_receiver) {
  const auto least = [&](bool with_given) {
    return std::min(new_and_shared(of_stimulus, with_given),
                    new_and_shared(of_receiver, with_given));
  };
  const double passed_by = of_stimulus.given.size() > 0 ? least(true) : 0;
  return std::max(least(false) - passed_by, 0.0);
}

StimulusTable::StimulusTable(const Design& design, const Measure& response,
                             Role role, const Estimator& estimator,
                             Context& context) {
  const Observed observed = design.observe(response.values);
  const TableFit fit = fit_table(observed.sample, {design.drift_in(observed)},
                                 estimator, context);
  const PosteriorTable posterior(fit);
  table = posterior.table();
  about_stimulus = informations(posterior, role, role, context);
  summary = fit.estimate.summary;
  if (role != kReceiver) return;
  cells = target_cells(response);
  reversed = turned(fit, cells);
  about_response = informations(PosteriorTable(reversed), role, role, context);
}

Matrix about_receiver(const StimulusTable& receiver, const Measure& source,
                      Role role, const Estimator& estimator, Context& context) {
  const std::vector<int>& cells = receiver.cells;
  Sample sample(source.values, cells, std::vector<int>(cells.size()));
  set_target(sample, {{cells.begin(), cells.end()}}, cells);
  return informations(PosteriorTable(fit_table(sample, {}, estimator, context)),
                      role, kRoles + role, context);
}

FeatureTransfer estimate_feature_transfer(
    const StimulusTables& tuning,
    const std::function<Matrix(Role)>& of_receiver, double level) {
  const StimulusTable& receiver = *tuning.receiver;
  const auto about_stimulus = [&](Index k) {
    return Sources{
        tuning.sender->about_stimulus.col(k), receiver.about_stimulus.col(k),
        tuning.past->about_stimulus.col(k),
        tuning.given ? tuning.given->about_stimulus.col(k) : Vector()};
  };
  const Summary &sent = tuning.sender->summary, &received = receiver.summary;
  const double some = logistic(std::min(sent.log_odds, received.log_odds));
  const double n_effective = std::min(sent.n_effective, received.n_effective);
  const auto error = [&](double estimate, const auto& amount) {
    Eigen::ArrayXd draws(kDraws);
    for (Index k = 0; k < kDraws; ++k) draws[k] = amount(k + 1);
    return drawn_interval(estimate, draws, some, level);
  };
  // The stimulus's tables set a ceiling. Where that is less than one degree of
  // freedom gives by chance, the costly fits could show nothing.
  const auto ceiling = [&](Index k) {
    return new_and_shared(about_stimulus(k), false);
  };
  if (ceiling(0) < 0.5 / receiver.cells.size()) {
    return {0, error(0, ceiling), 0, n_effective};
  }

  const Matrix sender = of_receiver(kSender), past = of_receiver(kPast);
  const Matrix given = tuning.given ? of_receiver(kGiven) : Matrix();
  const auto amount = [&](Index k, const Vector& link) {
    return feature_transfer(about_stimulus(k),
                            {link, receiver.about_response.col(k), past.col(k),
                             tuning.given ? given.col(k) : Vector()});
  };
  const auto linked = [&](Index k) { return amount(k, sender.col(k)); };
  return {linked(0), error(linked(0), linked),
          amount(0, information_by_class(without_link(tuning))), n_effective};
}

}  // namespace infobound
