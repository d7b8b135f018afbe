#include "binning/adaptive_moments.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "support/special.h"

namespace infobound {
namespace {

using StimulusTerms = std::array<double, StimulusTerm::kCount>;
using SizeTerms = std::array<double, SizeTerm::kCount>;
constexpr int kProfiles = BinAmount::kCount;

void change_terms(StimulusTerms& sums, const StimulusTerms& now,
                  const StimulusTerms& before) {
#pragma GCC unroll 8
  for (int k = 0; k < StimulusTerm::kCount; ++k) sums[k] += now[k] - before[k];
}

// Its statistic is the log likelihood ratio, less `centre` for each trial.
class MomentFeatures : public BinFeatures {
 public:
  MomentFeatures(const AdaptiveModel& model, double centre)
      : model_(model),
        table_(model.table()),
        centre_(centre),
        sizes_(table_.total(), table_.intervals()),
        counts_(table_.stimuli()),
        own_(table_.stimuli()) {
    const double uses = std::min(table_.intervals() * table_.stimuli(),
                                 65536.0 / table_.group_totals().size());
    for (const double trials : table_.group_totals()) {
      memos_.emplace_back(trials, uses);
    }
    for (int y = 0; y < table_.stimuli(); ++y) {
      change_terms(all_empty_, empty_.emplace_back(terms_of(y, 0)), {});
    }
  }

  // Widens the bin a cell at a time, which changes only that cell's stimuli.
  void describe_all(const int* starts, int count, int j, const FeatureLayout&,
                    BinTerm* terms, double* profiles) override {
    if (count == 0) return;
    std::fill(counts_.begin(), counts_.end(), 0);
    own_ = empty_;
    StimulusTerms sums = all_empty_;
    const Tally* const entries = table_.entries().data();
    for (std::size_t at = table_.first_entry(j); count-- > 0;) {
      for (; at > table_.first_entry(starts[count]); --at) {
        const int y = entries[at - 1].stimulus;
        const StimulusTerms& now =
            terms_of(y, counts_[y] += entries[at - 1].count);
        change_terms(sums, now, own_[y]);
        own_[y] = now;
      }
      finish(sums, starts[count], j, terms[count],
             profiles + count * kProfiles);
    }
  }

 private:
  const StimulusTerms& terms_of(int y, double count) {
    return memos_[table_.group(y)].at(count, [&](double) {
      StimulusTerms terms;
      stimulus_terms(model_, 0, y, count, terms.data());
      return terms;
    });
  }

  // A profile goes to each of the bin's cells, so each takes its share.
  void finish(const StimulusTerms& sums, int i, int j, BinTerm& term,
              double* profiles) {
    const SizeTerms& size = sizes_.at(table_.trials(i, j), [&](double count) {
      SizeTerms terms;
      size_terms(model_, 0, count, terms.data());
      return terms;
    });
    double ratio, amounts[kProfiles];
    bin_ratio(sums.data(), size.data(), &ratio);
    bin_amounts(sums.data(), size.data(), amounts);
    term = {ratio - size[SizeTerm::kTrials] * centre_, 0};
    const double share = 1.0 / (j - i);
#pragma GCC unroll 8
    for (int k = 0; k < kProfiles; ++k) profiles[k] = share * amounts[k];
  }

  const AdaptiveModel& model_;
  const CountTable& table_;
  const double centre_;
  CountMemo<SizeTerms> sizes_;
  std::vector<CountMemo<StimulusTerms>> memos_;
  std::vector<double> counts_;
  std::vector<StimulusTerms> own_, empty_;
  StimulusTerms all_empty_ = {};
};

class DecoderFeatures : public BinFeatures {
 public:
  explicit DecoderFeatures(const AdaptiveModel& model) : model_(model) {}

  void describe(int i, int j, BinTerm*, double* profiles) override {
    bin_decoder(model_, i, j, profiles);
  }

 private:
  const AdaptiveModel& model_;
};

}  // namespace

void stimulus_terms(const AdaptiveModel& model, int point, int y, double count,
                    double* out) {
  const double trials = model.table().stimulus_total(y);
  const double beta = model.beta(point), q = trials / model.table().total();
  const double k = model.worth() * count, a = k + beta * q;
  const double level = digamma(a) - std::log(q);
  out[StimulusTerm::kModel] = a * level + 1;
  out[StimulusTerm::kFirst] = k * level;
  out[StimulusTerm::kSecond] = k * (level * level + k * trigamma(a));
  out[StimulusTerm::kContingency] = count * a / trials;
  out[StimulusTerm::kLeftOut] = k * std::log(std::max(k - 1, 0.0) / q + beta);
}

void size_terms(const AdaptiveModel& model, int point, double count,
                double* out) {
  const double beta = model.beta(point), t = model.worth() * count;
  out[SizeTerm::kTrials] = t;
  out[SizeTerm::kInverse] = 1 / (t + beta);
  out[SizeTerm::kPsi] = digamma(t + beta);
  out[SizeTerm::kLeftOut] = -t * std::log(std::max(t - 1, 0.0) + beta);
  out[SizeTerm::kSpread] = -t * t * trigamma(t + beta);
  out[SizeTerm::kDesign] = 0;
  if (t <= 1) return;
  const double matched = model.matched_beta(point, t);
  const double total = model.worth() * model.table().total();
  const double psi = digamma(total + matched);
  out[SizeTerm::kDesign] =
      -t / total * model.sum_over_design([&](double n, double q) {
        return n * (digamma(n + matched * q) - psi - std::log(q));
      });
  const double spread = model.sum_over_design([&](double n, double q) {
    return n * n * trigamma(n + matched * q);
  }) - total * total * trigamma(total + matched);
  out[SizeTerm::kSpread] -= beta / (beta + 1) * t / total * spread;
}

StepsMoments steps_moments_from(const AdaptiveModel& model, const double* sums,
                                Moments ratio) {
  const double trials = model.worth() * model.table().total();
  // A fixed design removes degrees of freedom, as far as the decoder is unsure.
  const double sure =
      (sums[BinAmount::kContingency] - 1) / (model.table().stimuli() - 1);
  const double freed = sums[BinAmount::kDesign] * std::max(1 - sure, 0.0);
  const double spread = sums[BinAmount::kSpread] -
                        ratio.mean * ratio.mean / trials + ratio.variance;
  return {sums[BinAmount::kModel] / trials, (ratio.mean + freed) / trials,
          (sums[BinAmount::kLeftOut] + 2 * freed) / trials,
          std::max(spread, 0.0) / (trials * trials)};
}

StepsMoments steps_moments(const AdaptiveModel& model,
                           const Posterior& posterior) {
  const CountTable& table = model.table();
  // The plug-in value is a fair centre only where trials are many, which is
  // also the only place where a centre is needed.
  const double centre = table.total() > 100.0 * table.cells() * table.stimuli()
                            ? table.plug_in_information()
                            : 0;
  const Averages averages = posterior.average({1, kProfiles}, [&](int, int) {
    return std::make_unique<MomentFeatures>(model, centre);
  });
  double sums[kProfiles] = {};
  for (std::size_t at = 0; at < averages.profiles.size(); ++at) {
    sums[at % kProfiles] += averages.profiles[at];
  }
  const double trials = model.worth() * table.total();
  return steps_moments_from(model, sums, averages.moments(0, centre * trials));
}

void bin_decoder(const AdaptiveModel& model, int i, int j, double* out) {
  const CountTable& table = model.table();
  const double beta = model.beta(0);
  const double total = model.worth() * table.trials(i, j) + beta;
  const double of_count = model.worth() / total;
  const double of_design = beta / table.total() / total;
  for (int y = 0; y < table.stimuli(); ++y) {
    out[y] =
        of_count * table.count(i, j, y) + of_design * table.stimulus_total(y);
  }
}

std::vector<double> steps_decoder(const AdaptiveModel& model,
                                  const Posterior& posterior) {
  const auto make = [&](int, int) {
    return std::make_unique<DecoderFeatures>(model);
  };
  return posterior.average({0, model.table().stimuli()}, make).profiles;
}

}  // namespace infobound
