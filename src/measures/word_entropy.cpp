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
  int trials() const { return raster_.trials; }
  int distinct() const { return distinct_; }
  const int* at(int start) const { return &ids_[start * raster_.trials]; }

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
      int* link = &first[ids_[k]];
      while (*link >= 0 && longer[*link].letter != letters[k]) {
        link = &longer[*link].next;
      }
      if (*link < 0) {
        ids_[k] = *link = static_cast<int>(longer.size());
        longer.push_back({letters[k], -1});
      } else {
        ids_[k] = *link;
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
  int trial, turn;
};
// The repeats of each stimulus of one pool.
using Stimuli = std::vector<std::vector<Repeat>>;

int trials_in(const Stimuli& stimuli) {
  std::size_t trials = 0;
  for (const auto& repeats : stimuli) trials += repeats.size();
  return static_cast<int>(trials);
}

std::vector<Stimuli> resampled(const Raster& raster,
                               const std::vector<int>& group,
                               const Resampling& how, int starts,
                               Random random) {
  std::vector<int> donor(raster.trials);
  std::iota(donor.begin(), donor.end(), 0);
  std::vector<Stimuli> pools;
  auto edge = raster.stimulus_edges.begin();
  for (std::size_t p = 1; p < raster.pool_edges.size(); ++p) {
    const int end = raster.pool_edges[p];
    if (how.relabel) random.shuffle(&donor[*edge], end - *edge);
    for (pools.emplace_back(); *edge < end; ++edge) {
      std::vector<Repeat>& repeats = pools.back().emplace_back();
      for (int i = edge[0]; i < edge[1]; ++i) {
        const int turn = static_cast<int>(how.turn * random.uniform() * starts);
        if (group[i] != how.without) repeats.push_back({donor[i], turn});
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

  // Adds the pool's entropies, times `share`.
  void add(const Stimuli& stimuli, bool whole, double share,
           WordEntropy& entropy) {
    members_.assign(1, 0);
    if (whole) add_total(stimuli, share, entropy);
    add_noise(stimuli, whole, share, entropy);
  }

 private:
  // Counts the repeats' words at one time. It has no branch, for speed.
  void count(const std::vector<Repeat>& repeats, int start, bool turned) {
    const int starts = words_.starts(), trials = words_.trials();
    const int* const ids = words_.at(0);
    int* const counts = counts_.data();
    int* found = found_.data() + distinct_;
    for (const Repeat repeat : repeats) {
      int at = start + turned * repeat.turn;
      at -= starts * (at >= starts);
      const int id = *found = ids[at * trials + repeat.trial];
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
  void add_total(const Stimuli& stimuli, double share, WordEntropy& entropy) {
    const double n = 1.0 * trials_in(stimuli) * words_.starts();
    for (int start = 0; start < words_.starts(); ++start) {
      if (start % 16 == 0) context_.checkpoint();
      for (const auto& repeats : stimuli) count(repeats, start, false);
    }
    const double psi = digamma(n);
    std::array<double, 3> rare = {};
    take_counts([&](int id, int k) {
      if (id % 65536 == 0) context_.checkpoint();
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
      count(repeats, start, true);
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
      entropy.misfit += each * own.misfit;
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
    context.parallel_for(resamplings.size(), [&](std::size_t k, int) {
      const std::vector<Stimuli> pools = resampled(
          raster, group, resamplings[k], words.starts(), Random(seed, k));
      double trials = 0;
      for (const Stimuli& pool : pools) trials += trials_in(pool);
      WordCounter counter(context, words);
      for (const Stimuli& pool : pools) {
        counter.add(pool, resamplings[k].whole, trials_in(pool) / trials,
                    result[l * resamplings.size() + k]);
      }
      context.finish_work();
    });
  }
  return result;
}

}  // namespace infobound
