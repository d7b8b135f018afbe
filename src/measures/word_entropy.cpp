#include "measures/word_entropy.h"

#include <array>
#include <map>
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
constexpr int kCheckEvery = 65536;

// Numbers the word that starts at each bin of each trial, alike if equal.
class Words {
 public:
  explicit Words(const Raster& raster)
      : raster_(raster), ids_(raster.trials * raster.bins) {}

  int length() const { return length_; }
  int starts() const { return raster_.bins - length_ + 1; }
  int distinct() const { return distinct_; }
  // By trial.
  const int* at(int start) const { return &ids_[start * raster_.trials]; }

  // Each word keeps a list of the longer ones that it begins.
  void lengthen(Context& context) {
    struct Longer {
      int letter, next;
    };
    std::vector<int> first(distinct_, -1);
    std::vector<Longer> longer;
    const int* const letters = &raster_.letters[length_++ * raster_.trials];
    for (int k = 0, n = starts() * raster_.trials; k < n; ++k) {
      if (k % kCheckEvery == 0) context.checkpoint();
      int& id = ids_[k];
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

// Counts keys from 0, in a time that does not depend on their range.
class Counter {
 public:
  explicit Counter(std::size_t keys) : counts_(keys), found_(keys + 1) {}

  // It has no branch, for speed.
  void add(int key) {
    found_[distinct_] = key;
    distinct_ += counts_[key]++ == 0;
  }

  // Calls visit(key, count) for each key added, and starts afresh.
  template <typename Visit>
  void take(const Visit& visit) {
    for (std::size_t k = 0, n = std::exchange(distinct_, 0); k < n; ++k) {
      visit(found_[k], std::exchange(counts_[found_[k]], 0));
    }
  }

 private:
  std::vector<int> counts_, found_;
  std::size_t distinct_ = 0;
};

// Where each word occurs in the trials of one pool. The commonest, which is
// usually silence, is not listed: it is wherever no other is.
struct Concordance {
  struct Place {
    int trial, start;
  };

  std::vector<Place> places;
  // From 0: where each word's places start.
  std::vector<int> edges = {0};
};

std::vector<Concordance> concordances(Context& context, const Raster& raster,
                                      const Words& words) {
  std::vector<Concordance> pools(raster.pool_edges.size() - 1);
  Counter counter(words.distinct());
  std::vector<int> next(words.distinct());
  for (std::size_t p = 0; p < pools.size(); ++p) {
    const int first = raster.pool_edges[p], end = raster.pool_edges[p + 1];
    const auto each_word = [&](const auto& visit) {
      for (int start = 0, done = 0; start < words.starts(); ++start) {
        const int* const ids = words.at(start);
        for (int trial = first; trial < end; ++trial) {
          if (++done % kCheckEvery == 0) context.checkpoint();
          visit(ids[trial], Concordance::Place{trial, start});
        }
      }
    };
    each_word([&](int id, Concordance::Place) { counter.add(id); });
    Concordance& own = pools[p];
    int commonest = -1, most = 0;
    counter.take([&](int id, int count) {
      if (count > most) {
        std::swap(id, commonest);
        std::swap(count, most);
      }
      if (count == 0) return;
      next[id] = own.edges.back();
      own.edges.push_back(next[id] + count);
    });
    own.places.resize(own.edges.back());
    each_word([&](int id, Concordance::Place place) {
      if (id != commonest) own.places[next[id]++] = place;
    });
  }
  return pools;
}

// How one resampling reads the trials.
struct Reading {
  struct Trial {
    // Its stimulus within its pool, or -1 if it is left out.
    int stimulus, turn;
  };

  std::vector<Trial> trials;
  // By pool and stimulus.
  std::vector<std::vector<int>> repeats;
  int kept = 0;
};

Reading resampled(const Raster& raster, int starts,
                  const std::vector<int>& group, const Resampling& how,
                  Random random) {
  std::vector<int> donor(raster.trials);
  std::iota(donor.begin(), donor.end(), 0);
  Reading reading;
  reading.trials.resize(raster.trials);
  auto edge = raster.stimulus_edges.begin();
  for (std::size_t p = 1; p < raster.pool_edges.size(); ++p) {
    const int end = raster.pool_edges[p];
    if (how.relabel) random.shuffle(&donor[*edge], end - *edge);
    for (auto& repeats = reading.repeats.emplace_back(); *edge < end; ++edge) {
      const int stimulus = static_cast<int>(repeats.size());
      int kept = 0;
      for (int i = edge[0]; i < edge[1]; ++i) {
        const int turn = static_cast<int>(how.turn * random.uniform() * starts);
        const bool used = group[i] != how.without;
        reading.trials[donor[i]] = {used ? stimulus : -1, turn};
        kept += used;
      }
      repeats.push_back(kept);
      reading.kept += kept;
    }
  }
  return reading;
}

// Sums up the words of one pool. A moment is one time in one stimulus.
class PoolTally {
 public:
  PoolTally(Context& context, const std::vector<int>& repeats, int starts,
            bool whole)
      : context_(context),
        repeats_(repeats),
        starts_(starts),
        whole_(whole),
        words_(std::accumulate(repeats.begin(), repeats.end(), 0.0) * starts) {
    for (const int size : repeats) {
      const auto [own, is_new] = rows_.try_emplace(size, width_);
      if (is_new) width_ += size + 1;
      moments_.insert(moments_.end(), starts, {own->second, size});
    }
  }

  void count(const Concordance& pool, const Reading& reading) {
    Counter counter(moments_.size());
    int unlisted = static_cast<int>(words_);
    for (std::size_t word = 1; word < pool.edges.size(); ++word) {
      int total = 0;
      for (int k = pool.edges[word - 1]; k < pool.edges[word]; ++k) {
        if (k % kCheckEvery == 0) context_.checkpoint();
        const auto [trial, start] = pool.places[k];
        const auto [stimulus, turn] = reading.trials[trial];
        if (stimulus < 0) continue;
        counter.add((stimulus + (start < turn)) * starts_ + start - turn);
        ++total;
      }
      if (total == 0) continue;
      int* const pairs = add_word(total);
      counter.take([&](int at, int k) {
        ++pairs[moments_[at].row + k];
        moments_[at].unlisted -= k;
      });
      unlisted -= total;
    }
    if (unlisted == 0) return;
    int* const pairs = add_word(unlisted);
    for (const Moment own : moments_) ++pairs[own.row + own.unlisted];
  }

  // Adds the pool's part of entropies that are over so many words in all.
  void add_to(WordEntropy& entropy, double all, bool with_doubt) const {
    for (const Class& own : classes_) {
      if (own.members == 0) continue;
      const Samples samples = samples_of(own);
      const double seen = seen_noise(samples) / all;
      entropy.noise_seen += seen;
      if (!whole_) continue;
      const UnseenEntropy rest =
          unseen_entropies(context_, samples, with_doubt);
      entropy.noise += seen + rest.sum / all;
      entropy.doubt += rest.doubt / all;
    }
    if (!whole_) return;
    const double unseen = words_ * unseen_entropy(words_, rare_[1], rare_[2]);
    entropy.total += (seen_total_ + unseen) / all;
    entropy.total_unseen += unseen / all;
    entropy.singletons += rare_[1] / all;
  }

 private:
  struct Moment {
    // Where its stimulus's row of a class's `pairs` starts, and how many of
    // its repeats have none of the words counted so far.
    int row, unlisted;
  };

  // Each word keeps its own frequency, and so the spike history. How that
  // varies with time is learnt from all the words of its class.
  struct Class {
    double members = 0;
    // A row for each number of repeats, by count from 0: how many pairs of a
    // word and a moment have that count. Those for 0 are incomplete.
    std::vector<int> pairs;
  };

  // For a word with that count in the pool. Returns its class's `pairs`.
  int* add_word(int total) {
    std::size_t rank = 0;
    if (whole_) {
      if (total <= 2) ++rare_[total];
      seen_total_ += total * (psi_ - digamma(total));
      for (double top = kClassRatio * kClassRatio; total >= top;
           top *= kClassRatio) {
        ++rank;
      }
    }
    if (rank >= classes_.size()) classes_.resize(rank + 1);
    Class& own = classes_[rank];
    if (own.members++ == 0) own.pairs.resize(width_);
    return own.pairs.data();
  }

  Samples samples_of(const Class& own) const {
    Samples samples;
    for (const auto& [size, row] : rows_) {
      std::vector<double>& copies = samples[size];
      copies.assign(&own.pairs[row], &own.pairs[row] + size + 1);
      copies[0] = -std::accumulate(copies.begin() + 1, copies.end(), 0.0);
    }
    for (const int size : repeats_) samples[size][0] += own.members * starts_;
    return samples;
  }

  static double seen_noise(const Samples& samples) {
    double sum = 0;
    for (const auto& [size, copies] : samples) {
      const double psi = digamma(size);
      for (int k = 1; k < size; ++k) {
        if (copies[k] > 0) sum += copies[k] * k * (psi - digamma(k));
      }
    }
    return sum;
  }

  Context& context_;
  const std::vector<int>& repeats_;
  const int starts_;
  const bool whole_;
  const double words_, psi_ = digamma(words_);
  // By number of repeats: where its row starts.
  std::map<int, int> rows_;
  int width_ = 0;
  std::vector<Moment> moments_;
  std::vector<Class> classes_;
  // The words seen once and twice, from element 1.
  std::array<double, 3> rare_ = {};
  double seen_total_ = 0;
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
    const std::vector<Concordance> pools = concordances(context, raster, words);
    const int starts = words.starts();
    context.parallel_for(resamplings.size(), [&](std::size_t k, int) {
      const Resampling& how = resamplings[k];
      const Reading reading =
          resampled(raster, starts, group, how, Random(seed, k));
      const bool observed = how.without < 0 && !how.turn && !how.relabel;
      for (std::size_t p = 0; p < pools.size(); ++p) {
        PoolTally tally(context, reading.repeats[p], starts, how.whole);
        tally.count(pools[p], reading);
        tally.add_to(result[l * resamplings.size() + k],
                     1.0 * reading.kept * starts, observed);
      }
      context.finish_work();
    });
  }
  return result;
}

}  // namespace infobound
