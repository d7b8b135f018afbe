// Trials as they were observed: what every estimator starts from.
#ifndef INFOBOUND_INFORMATION_SAMPLE_H_
#define INFOBOUND_INFORMATION_SAMPLE_H_

#include <cstddef>
#include <vector>

namespace infobound {

// A quantity that was measured on each row. Only the order of its values
// counts, unless it is an angle.
struct Measure {
  std::vector<double> values;
  // Above 0 for an angle.
  double period = 0;
};

// Labels are any whole numbers from 0.
struct Sample {
  Sample() = default;
  // One trial a row, with one response and a label as the stimulus.
  Sample(std::vector<double> response, std::vector<int> stimulus_labels,
         std::vector<int> strata);

  std::size_t rows() const { return count.size(); }
  double trials() const;
  bool is_labelled() const { return measured_stimulus.empty(); }
  Sample select(const std::vector<std::size_t>& chosen) const;

  std::vector<Measure> responses;
  // Where the stimulus was measured, labels only say how to group results.
  std::vector<int> stimulus;
  std::vector<Measure> measured_stimulus;
  std::vector<int> stratum;
  std::vector<Measure> measured_conditions;
  // The trials that each row stands for. A row of none is only asked about.
  std::vector<double> count;
  // Is each row a trial, in order of time, so that drift is to be allowed for?
  bool timed = false;
  // Leave out the codes that read only some of the responses?
  bool only_together = false;
};

// Turns each response that is an angle so that its ends meet opposite its mean
// direction. Its ranks then do not depend on where its zero was.
Sample with_natural_zeros(Sample sample);

// Rows that are equal in every key, numbered in the order of the keys.
struct Tallied {
  int size() const { return static_cast<int>(first_row.size()); }
  // The sum of `count` over each group's rows.
  std::vector<double> totals(const std::vector<double>& count) const;
  // The rows of each group, in order.
  std::vector<std::vector<std::size_t>> members() const;

  // By row.
  std::vector<int> group;
  // By group.
  std::vector<std::size_t> first_row;
};

Tallied tally(const std::vector<double>& key);
Tallied tally(const std::vector<int>& key);
// Splits each group by a further key.
Tallied tally(const Tallied& groups, const std::vector<int>& key);

// The rows of each stratum, in order of time.
std::vector<std::vector<std::size_t>> rows_by_stratum(const Sample& sample);

// Each group's first row comes again, as a row that is only asked about.
Sample with_asked_rows(const Sample& sample, const Tallied& values);

// For each row and then the end, how many earlier rows are only asked about.
std::vector<std::size_t> asked_places(const Sample& sample);

// The ceiling on information: the entropy of the stimulus within strata, in
// nats.
double stimulus_entropy(const Sample& sample);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_SAMPLE_H_
