// Included once for each vector path by small_steps_kernels.cpp, so it has no
// guard. Each lane is a beta. With w a bin's weight and r its log likelihood
// ratio, and sums over the ways to make m bins of the first j cells,
//   F[j, m] sums the products of w, and R[j, m] those times the sum of r;
//   G[j, m] sums the ways to go on from there, over the sum of all binnings.

struct Work {
  const SmallStepsInput& in;
  SmallStepsSums& out;
  const int lane;
  // For each bin, w and w r. The backward pass turns w into its probability.
  double* const bins;
  double *const forward, *const ratios, *const backward, *const by_end;
};

INFOBOUND_KERNEL double* bin_at(const Work& work, int i, int j) {
  return work.bins + (j * (j - 1) + 2 * i) * kLanes;
}

INFOBOUND_KERNEL int state_at(const Work& work, int j, int m) {
  return (j * (work.in.most_bins + 1) + m) * kLanes;
}

INFOBOUND_KERNEL Vec term_at(const double* rows, int row, int term) {
  return load(rows + row + term * kMaxLanes);
}

// Visits every bin, with its terms. The compiler drops those that go unused.
template <typename Visitor>
__attribute__((always_inline)) INFOBOUND_KERNEL void each_bin(
    const Work& work, Visitor& visitor) {
  constexpr int kTerms = StimulusTerm::kCount + 1;
  const double* const rows = work.in.stimulus_rows + work.lane;
  const double* const size_rows = work.in.size_rows + work.lane;
  // Only the model's term is not 0 without trials.
  Vec empty = {};
  for (int y = 0; y < work.in.stimuli; ++y) {
    empty += term_at(rows, work.in.empty_rows[y], StimulusTerm::kModel);
  }
  const WidenedBin* bin = work.in.bins;
  const TermChange* change = work.in.changes;
  for (int j = 1; j <= work.in.cells; ++j) {
    Vec sums[kTerms] = {}, size[SizeTerm::kCount + 1];
    sums[StimulusTerm::kModel] = empty;
    for (int i = j - 1; i >= 0; --i, ++bin) {
      for (const TermChange* end = change + bin->changes; change < end;
           ++change) {
#pragma GCC unroll 8
        for (int k = 0; k < kTerms; ++k) {
          sums[k] +=
              term_at(rows, change->to, k) - term_at(rows, change->from, k);
        }
      }
#pragma GCC unroll 8
      for (int k = 0; k <= SizeTerm::kCount; ++k) {
        size[k] = term_at(size_rows, bin->size_row, k);
      }
      visitor.visit(bin_at(work, i, j), sums, size, j);
    }
  }
}

struct Weigher {
  __attribute__((always_inline)) INFOBOUND_KERNEL void visit(double* bin,
                                                             const Vec* sums,
                                                             const Vec* size,
                                                             int j) {
    store(bin,
          sums[StimulusTerm::kCount] + size[SizeTerm::kCount] + log_cuts[j]);
    Vec ratio;
    bin_ratio(sums, size, &ratio);
    store(bin + kLanes, ratio);
  }

  const double* log_cuts;
};

struct Averager {
  __attribute__((always_inline)) INFOBOUND_KERNEL void visit(double* bin,
                                                             const Vec* sums,
                                                             const Vec* size,
                                                             int) {
    const Vec probability = load(bin);
    Vec own_ratio, own[BinAmount::kCount];
    bin_ratio(sums, size, &own_ratio);
    bin_amounts(sums, size, own);
    ratio += probability * own_ratio;
    square += probability * own_ratio * own_ratio;
#pragma GCC unroll 8
    for (int k = 0; k < BinAmount::kCount; ++k)
      amounts[k] += probability * own[k];
  }

  Vec ratio, square, amounts[BinAmount::kCount];
};

// These three return the sum of what they found, for the extent.
INFOBOUND_KERNEL Vec weigh_bins(const Work& work) {
  Weigher weigher = {work.in.log_cuts};
  each_bin(work, weigher);
  Vec extent = {};
  const double* const end = bin_at(work, 0, work.in.cells + 1);
  for (double* bin = work.bins; bin < end; bin += 2 * kLanes) {
    const Vec weight = vexp(vmin(load(bin), splat(700)));
    extent += weight;
    store(bin, weight);
    store(bin + kLanes, weight * load(bin + kLanes));
  }
  return extent;
}

INFOBOUND_KERNEL Vec go_forward(const Work& work) {
  const int stride = state_at(work, 1, 0);
  Vec extent = {};
  store(work.forward, splat(1));
  for (int j = 1; j <= work.in.cells; ++j) {
    for (int m = 0; m < std::min(j, work.in.most_bins); m += kBinsAtOnce) {
      Vec weights[kBinsAtOnce] = {}, ratios[kBinsAtOnce] = {};
      const double* bin = bin_at(work, m, j);
      int at = state_at(work, m, m);
      for (int i = m; i < j; ++i, bin += 2 * kLanes, at += stride) {
        const Vec weight = load(bin), with_ratio = load(bin + kLanes);
#pragma GCC unroll 4
        for (int k = 0; k < kBinsAtOnce; ++k) {
          const Vec before = load(work.forward + at + k * kLanes);
          weights[k] += weight * before;
          ratios[k] += with_ratio * before;
          ratios[k] += weight * load(work.ratios + at + k * kLanes);
        }
      }
#pragma GCC unroll 4
      for (int k = 0; k < kBinsAtOnce; ++k) {
        store(work.forward + at + (k + 1) * kLanes, weights[k]);
        store(work.ratios + at + (k + 1) * kLanes, ratios[k]);
        extent += weights[k];
      }
    }
  }
  return extent;
}

// `pairs` gets the mean of the products of r over pairs of bins.
INFOBOUND_KERNEL Vec go_backward(const Work& work, Vec* pairs) {
  const int cells = work.in.cells, stride = state_at(work, 1, 0);
  Vec extent = {};
  for (int i = cells - 1; i >= 0; --i) {
    for (int j = i + 1; j <= cells; ++j) store(work.by_end + j * kLanes, Vec{});
    for (int m = 0; m < std::min(i + 1, work.in.most_bins); m += kBinsAtOnce) {
      Vec weights[kBinsAtOnce] = {}, ratios[kBinsAtOnce] = {};
      const int at = state_at(work, i, m);
      const double* const before = work.forward + at;
      const double* after = work.backward + at + stride + kLanes;
      const double* bin = bin_at(work, i, i + 1);
      for (int j = i + 1; j <= cells;
           bin += 2 * kLanes * j++, after += stride) {
        const Vec weight = load(bin), with_ratio = load(bin + kLanes);
        Vec through = load(work.by_end + j * kLanes);
#pragma GCC unroll 4
        for (int k = 0; k < kBinsAtOnce; ++k) {
          const Vec rest = load(after + k * kLanes);
          weights[k] += weight * rest;
          ratios[k] += with_ratio * rest;
          through += load(before + k * kLanes) * rest;
        }
        store(work.by_end + j * kLanes, through);
      }
#pragma GCC unroll 4
      for (int k = 0; k < kBinsAtOnce; ++k) {
        store(work.backward + at + k * kLanes, weights[k]);
        *pairs += load(work.ratios + at + k * kLanes) * ratios[k];
        extent += weights[k];
      }
    }
    Vec boundary = {};
    for (int j = i + 1; j <= cells; ++j) {
      double* const bin = bin_at(work, i, j);
      store(bin, load(bin) * load(work.by_end + j * kLanes));
      boundary += load(bin);
    }
    store(work.out.boundaries + i * kMaxLanes + work.lane, boundary);
  }
  return extent;
}

INFOBOUND_KERNEL void sum_binnings(const SmallStepsInput& in,
                                   SmallStepsSums& out, double* scratch) {
  const int states = (in.cells + 1) * (in.most_bins + 1) * kLanes;
  double* const forward = scratch + in.cells * (in.cells + 1) * kLanes;
  for (int lane = 0; lane < kMaxLanes; lane += kLanes) {
    const Work work = {in,
                       out,
                       lane,
                       scratch,
                       forward,
                       forward + states,
                       forward + 2 * states,
                       forward + 3 * states};
    std::fill_n(forward, 3 * states, 0.0);
    Vec extent = weigh_bins(work);
    extent += go_forward(work);
    Vec marginal = {}, pairs = {};
    for (int m = 1; m <= in.most_bins; ++m) {
      const Vec weight = load(forward + state_at(work, in.cells, m));
      store(out.weights + m * kMaxLanes + lane, weight);
      marginal += weight * in.priors[m];
    }
    for (int m = 1; m <= in.most_bins; ++m) {
      store(work.backward + state_at(work, in.cells, m),
            in.priors[m] / marginal);
    }
    extent += 1.0 / marginal + go_backward(work, &pairs);
    for (int k = 0; out.bins && k < in.cells * (in.cells + 1) / 2; ++k) {
      store(out.bins + k * kMaxLanes + lane, load(scratch + 2 * k * kLanes));
    }
    Averager means = {};
    each_bin(work, means);
    store(out.marginal + lane, marginal);
    store(out.extent + lane, extent);
    store(out.ratio + lane, means.ratio);
    store(out.ratio_square + lane, means.square + 2.0 * pairs);
#pragma GCC unroll 8
    for (int k = 0; k < BinAmount::kCount; ++k) {
      store(out.amounts[k] + lane, means.amounts[k]);
    }
  }
}
