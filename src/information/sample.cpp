#include "information/sample.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <utility>

#include "support/special.h"

namespace infobound {
namespace {

template <typename T>
std::vector<T> pick(const std::vector<T>& values,
                    const std::vector<std::size_t>& chosen) {
  std::vector<T> result(chosen.size());
  for (std::size_t k = 0; k < chosen.size(); ++k) result[k] = values[chosen[k]];
  return result;
}

std::vector<Measure> pick_each(const std::vector<Measure>& measures,
                               const std::vector<std::size_t>& chosen) {
  std::vector<Measure> result;
  for (const Measure& one : measures) {
    result.push_back({pick(one.values, chosen), one.period});
  }
  return result;
}

bool suits_counting(double range, std::size_t rows) {
  return range <= 8.0 * rows;
}

// For whole keys in low..low+range-1.
template <typename Key>
Tallied tally_by_counting(const std::vector<Key>& key, Key low,
                          std::size_t range) {
  const std::size_t none = key.size();
  const auto slot = [&](std::size_t row) {
    return static_cast<std::size_t>(key[row] - low);
  };
  std::vector<std::size_t> slots(range, none);
  for (std::size_t row = key.size(); row-- > 0;) slots[slot(row)] = row;
  Tallied result;
  for (std::size_t& entry : slots) {
    if (entry == none) continue;
    result.first_row.push_back(entry);
    entry = result.first_row.size() - 1;
  }
  result.group.resize(key.size());
  for (std::size_t row = 0; row < key.size(); ++row) {
    result.group[row] = static_cast<int>(slots[slot(row)]);
  }
  return result;
}

// Bits that sort as the number does, and its row.
using Keyed = std::pair<std::uint64_t, std::size_t>;

std::uint64_t sortable_bits(double value) {
  value += 0.0;  // -0 ties with 0.
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return value < 0 ? ~bits : bits | (std::uint64_t{1} << 63);
}

constexpr std::size_t kFewRows = 16;

void sort_by_insertion(Keyed* rows, std::size_t n) {
  for (std::size_t k = 1; k < n; ++k) {
    const Keyed own = rows[k];
    std::size_t at = k;
    for (; at > 0 && rows[at - 1].first > own.first; --at)
      rows[at] = rows[at - 1];
    rows[at] = own;
  }
}

// A radix sort from the highest bit that varies; ties keep their order.
void sort_keyed(Keyed* rows, std::size_t n, Keyed* spare) {
  if (n <= kFewRows) return sort_by_insertion(rows, n);
  std::uint64_t low = rows[0].first, high = low;
  for (std::size_t at = 1; at < n; ++at) {
    low = std::min(low, rows[at].first);
    high = std::max(high, rows[at].first);
  }
  const std::uint64_t range = high - low;
  if (range == 0) return;
  int shift = 0;
  while ((range >> shift) >= std::min<std::size_t>(2 * n, 2048)) ++shift;
  const auto bucket = [&](Keyed row) { return (row.first - low) >> shift; };
  std::vector<std::size_t> ends((range >> shift) + 2);
  for (std::size_t at = 0; at < n; ++at) ++ends[bucket(rows[at]) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (std::size_t at = 0; at < n; ++at) {
    spare[ends[bucket(rows[at])]++] = rows[at];
  }
  std::copy_n(spare, n, rows);
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    if (end - start > kFewRows) sort_keyed(rows + start, end - start, spare);
    start = end;
  }
  // What is left to do lies within the small buckets.
  sort_by_insertion(rows, n);
}

Tallied tally_by_sorting(const std::vector<double>& key) {
  std::vector<Keyed> sorted(key.size()), spare(key.size());
  for (std::size_t row = 0; row < key.size(); ++row) {
    sorted[row] = {sortable_bits(key[row]), row};
  }
  sort_keyed(sorted.data(), sorted.size(), spare.data());
  Tallied result;
  result.group.resize(key.size());
  for (std::size_t at = 0; at < sorted.size(); ++at) {
    if (at == 0 || sorted[at].first != sorted[at - 1].first) {
      result.first_row.push_back(sorted[at].second);
    }
    result.group[sorted[at].second] = result.size() - 1;
  }
  return result;
}

}  // namespace

Sample::Sample(std::vector<double> response, std::vector<int> stimulus_labels,
               std::vector<int> strata)
    : responses{{std::move(response)}},
      stimulus(std::move(stimulus_labels)),
      stratum(std::move(strata)),
      count(stimulus.size(), 1) {}

double Sample::trials() const {
  return std::accumulate(count.begin(), count.end(), 0.0);
}

Sample Sample::select(const std::vector<std::size_t>& chosen) const {
  Sample result;
  result.responses = pick_each(responses, chosen);
  result.stimulus = pick(stimulus, chosen);
  result.measured_stimulus = pick_each(measured_stimulus, chosen);
  result.stratum = pick(stratum, chosen);
  result.measured_conditions = pick_each(measured_conditions, chosen);
  result.count = pick(count, chosen);
  result.timed = timed;
  result.only_together = only_together;
  return result;
}

Sample with_natural_zeros(Sample sample) {
  for (Measure& angle : sample.responses) {
    if (angle.period == 0) continue;
    std::complex<double> all, by_label;
    for (std::size_t row = 0; row < sample.rows(); ++row) {
      const std::complex<double> own = std::polar(
          sample.count[row], 2 * kPi * angle.values[row] / angle.period);
      all += own;
      by_label += own * std::sqrt(sample.stimulus[row] + 1.0);
    }
    // Evenly spread angles have no mean, but the stimuli may tell them apart.
    const bool even = std::abs(all) < 1e-8 * sample.trials();
    // Just off the opposite, where rounding could put a value on either side.
    const double zero = std::arg(even ? by_label : all) / (2 * kPi) + 0.5000001;
    for (double& value : angle.values) {
      const double turns = value / angle.period - zero;
      value = (turns - std::floor(turns)) * angle.period;
    }
  }
  return sample;
}

std::vector<double> Tallied::totals(const std::vector<double>& count) const {
  std::vector<double> sums(first_row.size());
  for (std::size_t row = 0; row < group.size(); ++row) {
    sums[group[row]] += count[row];
  }
  return sums;
}

Tallied tally(const std::vector<double>& key) {
  if (key.empty()) return {};
  double low = key[0], high = low;
  for (const double value : key) {
    // Most keys that are not whole show it at once.
    if (!(std::abs(value) < 0x1p52) ||
        value != static_cast<double>(static_cast<long long>(value))) {
      return tally_by_sorting(key);
    }
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const double range = high - low + 1;
  return suits_counting(range, key.size())
             ? tally_by_counting(key, low, static_cast<std::size_t>(range))
             : tally_by_sorting(key);
}

Tallied tally(const std::vector<int>& key) {
  if (key.empty()) return {};
  int low = key[0], high = low;
  for (const int value : key) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const double range = 1.0 + high - low;
  return suits_counting(range, key.size())
             ? tally_by_counting(key, low, static_cast<std::size_t>(range))
             : tally_by_sorting({key.begin(), key.end()});
}

Tallied tally(const Tallied& groups, const std::vector<int>& key) {
  if (key.empty()) return {};
  const double width = 1.0 + *std::max_element(key.begin(), key.end());
  std::vector<double> joint(key.size());
  for (std::size_t row = 0; row < key.size(); ++row) {
    joint[row] = groups.group[row] * width + key[row];
  }
  return tally(joint);
}

std::vector<std::vector<std::size_t>> Tallied::members() const {
  std::vector<std::vector<std::size_t>> rows(size());
  for (std::size_t row = 0; row < group.size(); ++row) {
    rows[group[row]].push_back(row);
  }
  return rows;
}

std::vector<std::vector<std::size_t>> rows_by_stratum(const Sample& sample) {
  return tally(sample.stratum).members();
}

Sample with_asked_rows(const Sample& sample, const Tallied& values) {
  std::vector<std::size_t> rows(sample.rows());
  std::iota(rows.begin(), rows.end(), 0);
  rows.insert(rows.end(), values.first_row.begin(), values.first_row.end());
  Sample asked = sample.select(rows);
  std::fill(asked.count.begin() + sample.rows(), asked.count.end(), 0);
  return asked;
}

std::vector<std::size_t> asked_places(const Sample& sample) {
  std::vector<std::size_t> places = {0};
  for (const double count : sample.count) {
    places.push_back(places.back() + (count == 0));
  }
  return places;
}

double stimulus_entropy(const Sample& sample) {
  const Tallied strata = tally(sample.stratum);
  Tallied cells =
      sample.is_labelled() ? tally(strata, sample.stimulus) : strata;
  for (const Measure& measure : sample.measured_stimulus) {
    cells = tally(cells, tally(measure.values).group);
  }
  const std::vector<double> of_stratum = strata.totals(sample.count);
  const std::vector<double> of_cell = cells.totals(sample.count);
  double sum = 0;
  for (int k = 0; k < cells.size(); ++k) {
    if (of_cell[k] == 0) continue;
    const double all = of_stratum[strata.group[cells.first_row[k]]];
    sum += of_cell[k] * std::log(all / of_cell[k]);
  }
  return sum / sample.trials();
}

}  // namespace infobound
