#include "measures/word_entropy.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "measures/unseen_entropy.h"
#include "support/random.h"
#include "support/special.h"

namespace infobound {
namespace {

// Words are alike if their frequencies are within this ratio. Those seen less
// often than its square tell too little of their frequency to be told apart.
constexpr double kClassRatio = 3;

// Numbers the word that starts at each bin of each trial, alike if equal.
class Words {
 public:
  explicit Words(const Raster& raster)
      : raster_(raster), ids_(raster.trials * raster.bins) {}

  int length() const { return length_; }
  int starts() const { return raster_.bins - length_ + 1; }
  int distinct() const { return distinct_; }
  // By start. A trial's words lie together, since each is turned on its own.
  const int* of(int trial) const { return &ids_[trial * raster_.bins]; }

  // Each word keeps a list of the longer ones that it begins.
  void lengthen(Context& context) {
    struct Longer {
      int letter, next;
    };
    std::vector<int> first(distinct_, -1);
    std::vector<Longer> longer;
    const int* const letters = &raster_.letters[length_++ * raster_.trials];
    for (int k = 0; k < starts() * raster_.trials; ++k) {
      if (k % 65536 == 0) context.checkpoint();
      int& id = ids_[k % raster_.trials * raster_.bins + k / raster_.trials];
      int* link = &first[id];
      while (*link >= 0 && longer[*link].letter != letters[k]) {
        link = &longer[*link].next;
      }
      if (*link < 0) {
        id = *link = static_cast<int>(longer.size());
        longer.push_back({letters[k], -1});
      } else {
        id = *link;
      }
    }
    distinct_ = static_cast<int>(longer.size());
  }

 private:
  const Raster& raster_;
  std::vector<int> ids_;
  int length_ = 0, distinct_ = 1;
};

// Where the words of one repeat are read from.
struct Repeat {
  const int* words;
  int turn;
};
// The repeats of each stimulus of one pool.
using Stimuli = std::vector<std::vector<Repeat>>;

struct Pool {
  Stimuli stimuli;
  std::vector<Repeat> left_out;
};
// Each word of a pool's trials, with its count. No turn or shuffle changes it.
using Totals = std::vector<std::pair<int, int>>;

int trials_in(const Stimuli& stimuli) {
  std::size_t trials = 0;
  for (const auto& repeats : stimuli) trials += repeats.size();
  return static_cast<int>(trials);
}

std::vector<Pool> resampled(const Raster& raster, const Words& words,
                            const std::vector<int>& group,
                            const Resampling& how, Random random) {
  std::vector<int> donor(raster.trials);
  std::iota(donor.begin(), donor.end(), 0);
  std::vector<Pool> pools;
  auto edge = raster.stimulus_edges.begin();
  for (std::size_t p = 1; p < raster.pool_edges.size(); ++p) {
    const int end = raster.pool_edges[p];
    if (how.relabel) random.shuffle(&donor[*edge], end - *edge);
    for (Pool& pool = pools.emplace_back(); *edge < end; ++edge) {
      std::vector<Repeat>& repeats = pool.stimuli.emplace_back();
      for (int i = edge[0]; i < edge[1]; ++i) {
        const int turn =
            static_cast<int>(how.turn * random.uniform() * words.starts());
        (group[i] == how.without ? pool.left_out : repeats)
            .push_back({words.of(donor[i]), turn});
      }
    }
  }
  return pools;
}

// Counts the words of one pool after another.
class WordCounter {
 public:
  WordCounter(Context& context, const Words& words)
      : context_(context),
        words_(words),
        counts_(words.distinct()),
        class_(words.distinct()),
        found_(words.distinct() + 1) {}

  Totals totals(const Stimuli& stimuli) {
    for (int start = 0; start < words_.starts(); ++start) {
      if (start % 16 == 0) context_.checkpoint();
      for (const auto& repeats : stimuli) count(repeats, start);
    }
    Totals result;
    take_counts([&](int id, int k) { result.emplace_back(id, k); });
    return result;
  }

  // Adds the pool's entropies, times `share`.
  void add(const Pool& pool, const Totals& totals, bool whole, double share,
           WordEntropy& entropy) {
    members_.assign(1, 0);
    if (whole) add_total(pool, totals, share, entropy);
    add_noise(pool.stimuli, whole, share, entropy);
  }

 private:
  // Counts the repeats' words at one time. It has no branch, for speed.
  void count(const std::vector<Repeat>& repeats, int start) {
    const int starts = words_.starts();
    int* const counts = counts_.data();
    int* found = found_.data() + distinct_;
    for (const Repeat repeat : repeats) {
      int at = start + repeat.turn;
      at -= starts * (at >= starts);
      const int id = *found = repeat.words[at];
      found += counts[id]++ == 0;
    }
    distinct_ = found - found_.data();
  }

  // Calls visit(id, count) for each word counted, and starts afresh.
  template <typename Visit>
  void take_counts(const Visit& visit) {
    for (std::size_t k = 0; k < distinct_; ++k) {
      visit(found_[k], std::exchange(counts_[found_[k]], 0));
    }
    distinct_ = 0;
  }

  // It also sorts the words into classes.
  void add_total(const Pool& pool, const Totals& totals, double share,
                 WordEntropy& entropy) {
    const double n = 1.0 * trials_in(pool.stimuli) * words_.starts();
    for (const auto& [id, k] : totals) counts_[found_[distinct_++] = id] = k;
    for (const Repeat repeat : pool.left_out) {
      context_.checkpoint();
      for (int at = 0; at < words_.starts(); ++at) --counts_[repeat.words[at]];
    }
    const double psi = digamma(n);
    std::array<double, 3> rare = {};
    take_counts([&](int id, int k) {
      if (id % 65536 == 0) context_.checkpoint();
      if (k == 0) return;
      if (k <= 2) ++rare[k];
      entropy.total += share * k / n * (psi - digamma(k));
      const double rank = std::log(k + 0.5) / std::log(kClassRatio);
      class_[id] = std::max(static_cast<int>(rank) - 1, 0);
      members_.resize(std::max<std::size_t>(members_.size(), class_[id] + 1));
      ++members_[class_[id]];
    });
    const double unseen = share * unseen_entropy(n, rare[1], rare[2]);
    entropy.total += unseen;
    entropy.total_unseen += unseen;
    entropy.singletons += share * rare[1] / n;
  }

  // By class and count: how many pairs of a word and a time have it.
  std::vector<std::vector<double>> tally(const std::vector<Repeat>& repeats) {
    const int starts = words_.starts();
    std::vector<std::vector<double>> pairs(
        members_.size(), std::vector<double>(repeats.size() + 1));
    for (int start = 0; start < starts; ++start) {
      if (start % 16 == 0) context_.checkpoint();
      count(repeats, start);
      take_counts([&](int id, int k) { ++pairs[class_[id]][k]; });
    }
    return pairs;
  }

  // Each word keeps its own frequency, and so the spike history. How that
  // varies with time is learnt from all the words of its class.
  void add_noise(const Stimuli& stimuli, bool whole, double share,
                 WordEntropy& entropy) {
    const double each = share / trials_in(stimuli) / words_.starts();
    std::vector<Samples> classes(members_.size());
    for (const auto& repeats : stimuli) {
      const int n = static_cast<int>(repeats.size());
      const double psi = digamma(n);
      const std::vector<std::vector<double>> pairs = tally(repeats);
      for (std::size_t c = 0; c < pairs.size(); ++c) {
        std::vector<double>& copies = classes[c][n];
        copies.resize(n + 1);
        copies[0] += 1.0 * members_[c] * words_.starts();
        for (int k = 1; k <= n; ++k) {
          if (pairs[c][k] == 0) continue;
          const double seen = each * pairs[c][k] * k * (psi - digamma(k));
          entropy.noise += seen;
          entropy.noise_seen += seen;
          copies[k] += pairs[c][k];
          copies[0] -= pairs[c][k];
        }
      }
    }
    for (std::size_t c = 0; whole && c < classes.size(); ++c) {
      if (members_[c] == 0) continue;
      const UnseenEntropy own = unseen_entropies(context_, classes[c]);
      entropy.noise += each * own.sum;
      entropy.doubt += each * own.doubt;
    }
  }

  Context& context_;
  const Words& words_;
  // By word.
  std::vector<int> counts_, class_;
  // The words counted so far are its first `distinct_`.
  std::vector<int> found_;
  std::size_t distinct_ = 0;
  // By class: its number of words.
  std::vector<int> members_;
};

std::vector<Totals> pool_totals(Context& context, const Raster& raster,
                                const Words& words,
                                const std::vector<int>& group) {
  WordCounter counter(context, words);
  std::vector<Totals> totals;
  for (const Pool& pool : resampled(raster, words, group, {}, Random(0, 0))) {
    totals.push_back(counter.totals(pool.stimuli));
  }
  return totals;
}

}  // namespace

std::vector<WordEntropy> word_entropies(
    Context& context, const Raster& raster, const std::vector<int>& lengths,
    const std::vector<int>& group, const std::vector<Resampling>& resamplings,
    std::uint64_t seed) {
  std::vector<WordEntropy> result(lengths.size() * resamplings.size());
  context.expect_work(result.size());
  Words words(raster);
  for (std::size_t l = 0; l < lengths.size(); ++l) {
    while (words.length() < lengths[l]) words.lengthen(context);
    const std::vector<Totals> totals =
        pool_totals(context, raster, words, group);
    context.parallel_for(resamplings.size(), [&](std::size_t k, int) {
      const std::vector<Pool> pools =
          resampled(raster, words, group, resamplings[k], Random(seed, k));
      double trials = 0;
      for (const Pool& pool : pools) trials += trials_in(pool.stimuli);
      WordCounter counter(context, words);
      for (std::size_t p = 0; p < pools.size(); ++p) {
        counter.add(pools[p], totals[p], resamplings[k].whole,
                    trials_in(pools[p].stimuli) / trials,
                    result[l * resamplings.size() + k]);
      }
      context.finish_work();
    });
  }
  return result;
}

}  // namespace infobound
