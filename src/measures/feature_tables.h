// Feature-specific information transfer (Celotto and others 2023), from the
// two-way tables of one time and one lag. Amounts are in nats.
#ifndef INFOBOUND_MEASURES_FEATURE_TABLES_H_
#define INFOBOUND_MEASURES_FEATURE_TABLES_H_

#include <functional>
#include <vector>

#include "analysis/design.h"
#include "information/drawn_interval.h"
#include "information/posterior_table.h"

namespace infobound {

// What each source says about each class of one target, as from
// information_by_class(). The targets are the stimulus and the receiver's
// present, and each is the `other` source of the other.
struct Sources {
  Vector sender, other, past;
  // Empty if no third unit is given.
  Vector given;
};

double feature_transfer(const Sources& of_stimulus, const Sources& of_receiver);

// All but the receiver are at the earlier time.
enum Role { kSender, kReceiver, kPast, kGiven, kRoles };

// A response's table with the stimulus. Its informations have a row for each
// class, and a column for the estimate and then for each posterior draw.
struct StimulusTable {
  StimulusTable(const Design& design, const Measure& response, Role role,
                const Estimator& estimator, Context& context);

  Matrix table, about_stimulus;
  Summary summary;
  // Only for the receiver: each trial's class of the response, and the fit with
  // those classes as its target.
  std::vector<int> cells;
  TableFit reversed;
  Matrix about_response;
};

// `given` is null if there is no third unit.
struct StimulusTables {
  const StimulusTable *sender, *receiver, *past, *given;
};

struct FeatureTransfer {
  double estimate = NAN;
  DrawnInterval error;
  // The estimate if the sender and the receiver shared only the stimulus.
  double null = NAN;
  double n_effective = NAN;
};

// What a source says about the receiver's classes, in the form of a
// StimulusTable's informations.
Matrix about_receiver(const StimulusTable& receiver, const Measure& source,
                      Role role, const Estimator& estimator, Context& context);

// `of_receiver` gives about_receiver() for a role. It is costly, so it is
// called only if there can be any transfer.
FeatureTransfer estimate_feature_transfer(
    const StimulusTables& tuning,
    const std::function<Matrix(Role)>& of_receiver, double level);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_FEATURE_TABLES_H_
