// Included once for each vector path by kernels.cpp, so it has no guard.
#include "support/vector_tails.h"

INFOBOUND_KERNEL void logistic(const double* u, double* mean, double* variance,
                               std::size_t n) {
  for (std::size_t i = 0; i < n; i += kLanes) {
    const Vec drive = load_some(u + i, n - i);
    const Vec odds = vexp(vmin(drive, -drive), kLeastExponent);
    const Vec likelier = 1.0 / (1.0 + odds);
    const Vec size = (1.0 - odds) * likelier;
    store_some(mean + i, drive < Vec{} ? -size : size, n - i);
    store_some(variance + i, 4.0 * odds * likelier * likelier, n - i);
  }
}

INFOBOUND_KERNEL void softplus(const double* u, double* value,
                               double* log_slope, std::size_t n) {
  for (std::size_t i = 0; i < n; i += kLanes) {
    const Vec drive = load_some(u + i, n - i);
    const Vec odds = vexp(vmax(vmin(drive, -drive), splat(kLeastExponent)));
    const Vec sum = 1.0 + odds, likelier = 1.0 / sum;
    // The last term puts back what rounding took from the sum.
    const Vec result =
        vmax(drive, Vec{}) + vlog(sum) + (odds - (sum - 1.0)) * likelier;
    const Vec slope = drive < Vec{} ? odds * likelier : likelier;
    store_some(value + i, result, n - i);
    store_some(log_slope + i, slope / result, n - i);
  }
}

INFOBOUND_KERNEL infomax::Weighing weigh(const double* scores,
                                         const double* mass, double beta,
                                         double* weights, std::size_t n) {
  Vec peaks = splat(scores[0]);
  for (std::size_t i = 0; i < n; i += kLanes) {
    peaks = vmax(peaks, load_some(scores + i, n - i, scores[0]));
  }
  const double peak = lane_max(peaks);
  const double ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
  static_assert(kLanes <= 8);
  Vec total{}, first{}, second{};
  for (std::size_t i = 0; i < n; i += kLanes) {
    const Vec gap = load_some(scores + i, n - i, peak) - peak;
    const Vec weight = vexp(beta * gap, kLeastExponent) *
                       load_some(mass ? mass + i : ones, n - i, 0);
    store_some(weights + i, weight, n - i);
    total += weight;
    first += weight * gap;
    second += weight * gap * gap;
  }
  return {peak, lane_sum(total), lane_sum(first), lane_sum(second)};
}

// exp(x) to 8 digits for x <= 0, in half the time of vexp(). It is 0 below
// kLeastExponent.
INFOBOUND_KERNEL Vec rough_exp(Vec x) {
  const double shifter = 6755399441055744.0;  // 1.5 * 2^52 rounds to whole
  const Vec shifted = x * 1.4426950408889634 + shifter;
  const Vec r = x - (shifted - shifter) * 0.6931471805599453, r2 = r * r;
  const Vec high =
      (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
  const Vec series = (1.0 + r) + r2 * ((0.5 + r * (1.0 / 6)) + r2 * high);
  const Vec value = (Vec)((Bits)series + ((Bits)shifted << 52));
  return x >= splat(kLeastExponent) ? value : Vec{};
}

INFOBOUND_KERNEL infomax::Weighing weigh_roughly(const double* scores,
                                                 double beta, std::size_t n) {
  // A run of scores is skipped if all its weights are below exp(kNegligible).
  constexpr std::size_t kRun = 4 * kLanes;
  constexpr double kNegligible = -30;
  const std::size_t runs = n / kRun;
  Vec run_peaks[infomax::kMostScores / kRun];
  Vec peaks = splat(scores[0]);
  for (std::size_t run = 0; run < runs; ++run) {
    const double* at = scores + run * kRun;
    run_peaks[run] = vmax(vmax(load(at), load(at + kLanes)),
                          vmax(load(at + 2 * kLanes), load(at + 3 * kLanes)));
    peaks = vmax(peaks, run_peaks[run]);
  }
  for (std::size_t i = runs * kRun; i < n; ++i) {
    peaks = vmax(peaks, splat(scores[i]));
  }
  const double peak = lane_max(peaks);

  Vec total{}, first{}, second{};
  for (std::size_t run = 0; run < runs; ++run) {
    if (!any_above(beta * (run_peaks[run] - peak), kNegligible)) continue;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kRun; i += kLanes) {
      const Vec gap = load(scores + run * kRun + i) - peak;
      const Vec weight = rough_exp(beta * gap);
      total += weight;
      first += weight * gap;
      second += weight * gap * gap;
    }
  }
  infomax::Weighing sums{peak, lane_sum(total), lane_sum(first),
                         lane_sum(second)};
  for (std::size_t i = runs * kRun; i < n; ++i) {
    const double gap = scores[i] - peak;
    if (!(beta * gap > kNegligible)) continue;
    const double weight = rough_exp(splat(beta * gap))[0];
    sums.total += weight;
    sums.first += weight * gap;
    sums.second += weight * gap * gap;
  }
  return sums;
}

INFOBOUND_KERNEL void squash(double* u, std::size_t n,
                             infomax::Squashing& sums) {
  Vec sizes{}, vs{}, squares{}, v_squares{}, product = splat(1);
  for (std::size_t i = 0; i < n; i += kLanes) {
    const Vec drive = load_some(u + i, n - i, 0), size = vmax(drive, -drive);
    const Vec odds = vexp(-size, kLeastExponent);
    const Vec t = (1.0 - odds) / (1.0 + odds), v = 1.0 - t * t;
    store_some(u + i, drive < Vec{} ? -t : t, n - i);
    sizes += size;
    product *= 1.0 + odds;
    vs += v;
    squares += size * size;
    v_squares += v * size * size;
  }
  const double padding = static_cast<double>((kLanes - n % kLanes) % kLanes);
  sums.log_density +=
      padding * std::log(4.0) - lane_sum(sizes + 2.0 * vlog(product));
  sums.v += lane_sum(vs) - padding;
  sums.square += lane_sum(squares);
  sums.v_square += lane_sum(v_squares);
}

constexpr infomax::Kernels kKernels = {logistic, softplus, weigh, weigh_roughly,
                                       squash};
