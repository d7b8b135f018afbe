#include "measures/tuning_path.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace infobound::tuning {
namespace {

// How far the variable may go within a visit.
constexpr double kReachOfVisit = 1.0 / Path::kPlacesOfSide;
// An ordinary visit lasts at most this many times the median.
constexpr double kLongestOrdinary = 2;
// The part of an axis that is shared out by visits. The rest goes by distance.
constexpr double kByVisits = 1.0 / 3;

double distance(const std::vector<Measure>& measures, std::size_t from,
                std::size_t to) {
  double squares = 0;
  for (const Measure& measure : measures) {
    double step = std::abs(measure.values[to] - measure.values[from]);
    if (measure.period > 0) step = std::min(step, measure.period - step);
    squares += step * step;
  }
  return std::sqrt(squares);
}

std::vector<Path::Visit> find_visits(const std::vector<Measure>& measures) {
  std::vector<Path::Visit> visits;
  for (std::size_t window = 0; window < measures[0].values.size(); ++window) {
    if (window == 0 ||
        distance(measures, visits.back().start, window) > kReachOfVisit) {
      visits.push_back({window, window, 0, 0});
    }
    ++visits.back().end;
  }
  std::vector<double> lengths;
  for (const Path::Visit& visit : visits) {
    lengths.push_back(static_cast<double>(visit.end - visit.start));
  }
  const auto median = lengths.begin() + lengths.size() / 2;
  std::nth_element(lengths.begin(), median, lengths.end());
  for (Path::Visit& visit : visits) {
    visit.waiting = std::max(
        1 - kLongestOrdinary * *median / (visit.end - visit.start), 0.0);
  }
  return visits;
}

std::vector<bool> are_angles(const std::vector<Measure>& measures) {
  std::vector<bool> result;
  for (const Measure& measure : measures) result.push_back(measure.period > 0);
  return result;
}

}  // namespace

Path::Path(const std::vector<Measure>& measures, Context& context)
    : visits_(find_visits(measures)), waves_(are_angles(measures), context) {
  for (const Measure& measure : measures) {
    context.checkpoint();
    shares_.push_back(measure.period > 0 ? measure.values
                                         : spread_out(measure));
  }
  cell_ = cells_of_side(waves_.side());
  const std::vector<int> places = cells_of_side(kPlacesOfSide);
  for (std::size_t k = 0; k < visits_.size(); ++k) {
    visits_[k].place = places[(visits_[k].start + visits_[k].end) / 2];
    visit_.resize(visits_[k].end, static_cast<int>(k));
  }
}

std::vector<double> Path::spread_out(const Measure& measure) const {
  const Tallied values = tally(measure.values);
  std::vector<double> stays(values.size());
  for (const Visit& visit : visits_) {
    for (std::size_t window = visit.start; window < visit.end; ++window) {
      stays[values.group[window]] += 1 - visit.waiting;
    }
  }
  const auto value_of = [&](int k) {
    return measure.values[values.first_row[k]];
  };
  const double time = std::accumulate(stays.begin(), stays.end(), 0.0);
  const double length =
      std::max(value_of(values.size() - 1) - value_of(0), 1e-300);
  std::vector<double> of_value, result;
  double stayed = 0;
  for (int k = 0; k < values.size(); ++k) {
    of_value.push_back(kByVisits * (stayed + stays[k] / 2) / time +
                       (1 - kByVisits) * (value_of(k) - value_of(0)) / length);
    stayed += stays[k];
  }
  for (const int value : values.group) result.push_back(of_value[value]);
  return result;
}

std::vector<int> Path::cells_of_side(int side) const {
  std::vector<int> cells(shares_[0].size());
  for (auto axis = shares_.rbegin(); axis != shares_.rend(); ++axis) {
    for (std::size_t window = 0; window < cells.size(); ++window) {
      cells[window] =
          cells[window] * side +
          std::clamp(static_cast<int>((*axis)[window] * side), 0, side - 1);
    }
  }
  return cells;
}

std::vector<std::size_t> Path::without_waiting() const {
  std::vector<std::size_t> kept;
  for (const Visit& visit : visits_) {
    const std::size_t length =
        std::lround((1 - visit.waiting) * (visit.end - visit.start));
    for (std::size_t k = 0; k < length; ++k) kept.push_back(visit.start + k);
  }
  return kept;
}

}  // namespace infobound::tuning
