// Transfer entropy from one unit to another, in nats a bin.
#ifndef INFOBOUND_MEASURES_TRANSFER_H_
#define INFOBOUND_MEASURES_TRANSFER_H_

#include <cmath>
#include <memory>
#include <vector>

#include "analysis/corrections.h"
#include "analysis/responses.h"
#include "analysis/shuffles.h"

namespace infobound {

// Times are whole nanoseconds.
struct TransferSettings {
  // They tile the window. Those before `first` serve only as the past.
  std::vector<Window> bins;
  int first;
  // Each lag is some whole bins, and an offset of less than a bin.
  std::vector<int> lag_bins;
  std::vector<double> lag_offsets;
  // The bins of the target's past that are given.
  int history;
  // Are the responses counts, or else on any scale?
  bool counts;
  // Is the time in the trial given, besides the trial's group?
  bool given_time;
  // Are slow rates that the units share to be allowed for?
  bool slow_rates;
  int permutations;
};

struct TransferUnit {
  std::unique_ptr<Responses> responses;
  // Of its trials, among the session's.
  std::vector<int> places;
};

// One target, and its sources. Units are places in the job's list.
struct TransferTask {
  int target;
  std::vector<int> sources, given;
  // Over all the session's trials, in groups that have a steady rate.
  ShufflePlan plan;
};

struct TransferJob {
  std::vector<TransferUnit> units;
  // By trial of the session, in order of time.
  std::vector<int> stimulus;
  std::vector<TransferTask> tasks;
};

struct TransferAtLag {
  double estimate = NAN, sd = NAN, log_bf = NAN;
  // Of the two responses, given the conditions.
  double correlation = NAN;
  // The bins that could be compared with another.
  double bins = 0, effective_bins = NAN;
};

struct Transfer {
  std::vector<TransferAtLag> lags;
  PValues p;
  // The mean estimate under a few shuffles.
  double null = NAN;
};

// By task and then source.
std::vector<std::vector<Transfer>> transfer_entropy(
    const TransferJob& job, const TransferSettings& settings, Context& context);

}  // namespace infobound

#endif  // INFOBOUND_MEASURES_TRANSFER_H_
