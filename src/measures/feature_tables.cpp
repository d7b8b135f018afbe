#include "measures/feature_tables.h"

#include <algorithm>

#include "information/redundancy.h"

namespace infobound {
namespace {

constexpr int kDraws = 32;
// Those below are for the tables with the stimulus.
enum Stream { kSender = 4, kPast, kGiven };

// Williams and Beer's redundancy of the sender, the other source and perhaps
// the given unit, less that of the same with the receiver's past.
double new_and_shared(const Sources& sources, bool with_given) {
  Vector shared = sources.sender.cwiseMin(sources.other);
  if (with_given) shared = shared.cwiseMin(sources.given);
  return (shared - shared.cwiseMin(sources.past)).sum();
}

Matrix informations(const PosteriorTable& posterior, std::uint64_t stream,
                    Context& context) {
  Matrix result(posterior.table().rows(), 1 + kDraws);
  result.col(0) = information_by_class(posterior.table());
  Index column = 0;
  for (const Matrix& table : posterior.draws(kDraws, stream, context)) {
    result.col(++column) = information_by_class(table);
  }
  return result;
}

// The receiver's classes by the sender's cells, if they share only the stimulus.
// The receiver's table gives the amount, and its mean decoder the classes.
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
  return least(false) - (of_stimulus.given.size() > 0 ? least(true) : 0);
}

StimulusTable::StimulusTable(const Design& design, const Measure& response,
                             std::uint64_t stream, bool as_target,
                             const Estimator& estimator, Context& context) {
  const Observed observed = design.observe(response.values);
  const TableFit fit = fit_table(observed.sample, {design.drift_in(observed)},
                                 estimator, context);
  const PosteriorTable posterior(fit);
  table = posterior.table();
  about_stimulus = informations(posterior, stream, context);
  n_effective = fit.estimate.summary.n_effective;
  if (!as_target) return;
  cells = target_cells(response);
  reversed = turned(fit, cells);
  about_response = informations(PosteriorTable(reversed), stream, context);
}

FeatureTransfer estimate_feature_transfer(const FeatureTrials& trials,
                                          const StimulusTables& tuning,
                                          const Estimator& estimator,
                                          Context& context) {
  const StimulusTable& receiver = *tuning.receiver;
  const auto about_receiver = [&](const Measure& source, Stream stream) {
    Sample sample(source.values, receiver.cells,
                  std::vector<int>(receiver.cells.size()));
    set_target(sample, trials.receiver, receiver.cells);
    return informations(
        PosteriorTable(fit_table(sample, {}, estimator, context)), stream,
        context);
  };
  const Matrix sender = about_receiver(trials.sender, kSender);
  const Matrix past = about_receiver(trials.past, kPast);
  const Matrix given =
      trials.given ? about_receiver(*trials.given, kGiven) : Matrix();
  const auto amount = [&](Index k, const Vector& link) {
    Sources of_stimulus = {tuning.sender->about_stimulus.col(k),
                           receiver.about_stimulus.col(k),
                           tuning.past->about_stimulus.col(k),
                           {}};
    Sources of_receiver = {
        link, receiver.about_response.col(k), past.col(k), {}};
    if (trials.given) {
      of_stimulus.given = tuning.given->about_stimulus.col(k);
      of_receiver.given = given.col(k);
    }
    return feature_transfer(of_stimulus, of_receiver);
  };

  FeatureTransfer result;
  result.estimate = amount(0, sender.col(0));
  result.null = amount(0, information_by_class(without_link(tuning)));
  // The least of several noisy amounts is biased, so the draws' distance from
  // the estimate counts, and not only their spread.
  double squares = 0;
  for (Index k = 1; k <= kDraws; ++k) {
    squares += std::pow(amount(k, sender.col(k)) - result.estimate, 2);
  }
  result.sd = std::sqrt(squares / kDraws);
  result.n_effective =
      std::min(tuning.sender->n_effective, receiver.n_effective);
  return result;
}

}  // namespace infobound
