// The loops that sweep_kernels.h declares. Included once for each vector path.

constexpr int kBlockVectors = kCellBlock / kLanes;

INFOBOUND_KERNEL void find_ends(const Columns& columns, const double* weights,
                                const double* peaks, const double* floors,
                                int* ends) {
  constexpr double kFirstEnds[] = {1, 2, 3, 4, 5, 6, 7, 8};
  const int lanes = columns.lanes, first = columns.first / kLanes * kLanes;
  for (int k = 0, count = columns.count; k < count; ++k) {
    const int from = columns.blocks[k];
    Vec largest = load(weights + from);
#pragma GCC unroll 8
    for (int v = 1; v < kBlockVectors; ++v) {
      largest = vmax(largest, load(weights + from + v * kLanes));
    }
    const double top = lane_max(largest);
    const double* const own =
        peaks + static_cast<std::size_t>(from / kCellBlock) * lanes;
    Vec end = {}, next = load(kFirstEnds) + static_cast<double>(first);
    for (int m = first; m < lanes;
         m += kLanes, next += static_cast<double>(kLanes)) {
      end = top * load(own + m) > load(floors + m) ? next : end;
    }
    ends[k] = static_cast<int>(lane_max(end));
  }
}

INFOBOUND_KERNEL void sum_columns(const Columns& columns, int first, int end,
                                  const double* weights, double* work,
                                  double* out) {
  std::fill(work + first * kLanes, work + end * kLanes, 0.0);
  for (int k = 0; k < columns.count; ++k) {
    const int from = columns.blocks[k];
    const double* const block = columns.data + entry_at(from, 0, columns.lanes);
    Vec own[kBlockVectors];
#pragma GCC unroll 8
    for (int v = 0; v < kBlockVectors; ++v)
      own[v] = load(weights + from + v * kLanes);
    for (int m = first, stop = std::min(end, columns.ends[k]); m < stop; ++m) {
      Vec sum = load(work + m * kLanes);
#pragma GCC unroll 8
      for (int v = 0; v < kBlockVectors; ++v) {
        sum += own[v] * load(block + m * kCellBlock + v * kLanes);
      }
      store(work + m * kLanes, sum);
    }
  }
  for (int m = first; m < end; ++m) out[m] = lane_sum(load(work + m * kLanes));
}

// The loops that multiply keep up to 12 sums in registers: three rows of this
// many vectors of cells.
constexpr int kTileVectors = std::min(kBlockVectors, 4);
constexpr int kTileCells = kTileVectors * kLanes;

template <int kReads>
INFOBOUND_KERNEL void read_some(const Columns columns, const double* weights,
                                const double* const* reads,
                                double* const* out) {
  for (int k = 0; k < columns.count; ++k) {
    const int from = columns.blocks[k], end = columns.ends[k];
    const double* const block = columns.data + entry_at(from, 0, columns.lanes);
    for (int part = 0; part < kCellBlock; part += kTileCells) {
      Vec sums[kReads][kTileVectors];
#pragma GCC unroll 12
      for (int at = 0; at < kReads * kTileVectors; ++at) {
        sums[at / kTileVectors][at % kTileVectors] = Vec{};
      }
      for (int m = columns.first; m < end; ++m) {
#pragma GCC unroll 4
        for (int v = 0; v < kTileVectors; ++v) {
          const Vec entry = load(block + m * kCellBlock + part + v * kLanes);
#pragma GCC unroll 3
          for (int r = 0; r < kReads; ++r) sums[r][v] += reads[r][m] * entry;
        }
      }
#pragma GCC unroll 3
      for (int r = 0; r < kReads; ++r) {
        double* const own = out[r] + k * kCellBlock + part;
#pragma GCC unroll 4
        for (int v = 0; v < kTileVectors; ++v) {
          store(own + v * kLanes,
                sums[r][v] * load(weights + from + part + v * kLanes));
        }
      }
    }
  }
}

INFOBOUND_KERNEL void read_columns(const Columns& columns,
                                   const double* weights,
                                   const double* const* reads, int count,
                                   double* const* out) {
  static constexpr decltype(&read_some<1>) kByReads[] = {
      read_some<1>, read_some<2>, read_some<3>};
  for (int r = 0; r < count; r += 3) {
    kByReads[std::min(count - r, 3) - 1](columns, weights, reads + r, out + r);
  }
}

// `factors` and `state` point at the entry of cell i and lane `first`.
template <int kColumns>
INFOBOUND_KERNEL void deliver_tile(const OuterProducts& products, int i,
                                   int first, const double* factors,
                                   double* state) {
  Vec sums[kColumns][kTileVectors];
#pragma GCC unroll 12
  for (int at = 0; at < kColumns * kTileVectors; ++at) {
    sums[at / kTileVectors][at % kTileVectors] = Vec{};
  }
  for (int r = 0; r < products.count; ++r) {
    const double* const weights = products.weights[r] + i;
    const double* const values = products.values[r] + first;
#pragma GCC unroll 4
    for (int v = 0; v < kTileVectors; ++v) {
      const Vec weight = load(weights + v * kLanes);
#pragma GCC unroll 3
      for (int m = 0; m < kColumns; ++m) sums[m][v] += values[m] * weight;
    }
  }
#pragma GCC unroll 3
  for (int m = 0; m < kColumns; ++m) {
#pragma GCC unroll 4
    for (int v = 0; v < kTileVectors; ++v) {
      const int at = m * kCellBlock + v * kLanes;
      store(state + at, load(state + at) + sums[m][v] * load(factors + at));
    }
  }
}

INFOBOUND_KERNEL void deliver(const Columns& columns,
                              const OuterProducts& products, double* state) {
  static constexpr decltype(&deliver_tile<1>) kByColumns[] = {
      deliver_tile<1>, deliver_tile<2>, deliver_tile<3>};
  for (int k = 0; k < columns.count; ++k) {
    const int from = columns.blocks[k], end = columns.ends[k];
    for (int i = from; i < from + kCellBlock; i += kTileCells) {
      for (int m = columns.first; m < end; m += 3) {
        const std::size_t at = entry_at(i, m, columns.lanes);
        kByColumns[std::min(end - m, 3) - 1](products, i, m, columns.data + at,
                                             state + at);
      }
    }
  }
}

INFOBOUND_KERNEL void product_row(const OuterProducts& products, int i,
                                  int lanes, double* out) {
  for (int m = 0; m < lanes; m += kRowBlock) {
    Vec sums[kRowBlock / kLanes] = {};
    for (int r = 0; r < products.count; ++r) {
#pragma GCC unroll 4
      for (int v = 0; v < kRowBlock / kLanes; ++v) {
        sums[v] +=
            products.weights[r][i] * load(products.values[r] + m + v * kLanes);
      }
    }
#pragma GCC unroll 4
    for (int v = 0; v < kRowBlock / kLanes; ++v)
      store(out + m + v * kLanes, sums[v]);
  }
}

INFOBOUND_KERNEL void add_terms(const TermInputs& inputs, int n,
                                double* amounts, double* moments) {
  const TermInputs bins = inputs;
  Vec mean = {}, square = {};
  for (int i = 0; i < n; i += kLanes) {
    const Vec linear = load(bins.linear + i), second = load(bins.second + i);
    mean += load(bins.first + i) * linear;
    square += (second * linear + 2.0 * load(bins.so_far + i)) * linear +
              second * load(bins.square + i);
    store(amounts + i, load(bins.steps + i) * linear);
  }
  moments[0] = lane_sum(mean);
  moments[1] = lane_sum(square);
}

INFOBOUND_KERNEL void add_products(const double* a, const double* b, int n,
                                   double* out) {
  for (int i = 0; i < n; i += kLanes) {
    store(out + i, load(out + i) + load(a + i) * load(b + i));
  }
}

INFOBOUND_KERNEL double sum_of(const double* x, int n) {
  Vec sums[kBlockVectors] = {};
  for (int i = 0; i < n; i += kCellBlock) {
#pragma GCC unroll 8
    for (int v = 0; v < kBlockVectors; ++v) sums[v] += load(x + i + v * kLanes);
  }
#pragma GCC unroll 8
  for (int v = 1; v < kBlockVectors; ++v) sums[0] += sums[v];
  return lane_sum(sums[0]);
}

constexpr SweepKernels kKernels = {find_ends,    sum_columns, read_columns,
                                   deliver,      product_row, add_terms,
                                   add_products, sum_of};
