// Included once for each vector path by small_fit_kernels.cpp, so it has no
// guard. Each lane is a scale. Flags are vectors of 0 and 1.

constexpr int kMostSteps = 16, kMostHalvings = 10, kLinesAtOnce = 8;

INFOBOUND_KERNEL Vec dot(const Vec* a, const Vec* b, int n) {
  Vec even = {}, odd = {};
  int k = 0;
  for (; k + 1 < n; k += 2) {
    even += a[k] * b[k];
    odd += a[k + 1] * b[k + 1];
  }
  return k < n ? even + odd + a[k] * b[k] : even + odd;
}

// Hands out the scratch.
struct Room {
  INFOBOUND_KERNEL Vec* take(int n) { return (free += n) - n; }

  Vec* free;
};

// The sums of MomentSums in fit.cpp, and the log determinants.
struct Sums {
  Vec log_ratio, freedom, spread, contingency, log_det, intercept_log_det;
};

// Q is a matrix with a block for each class, less U N U', where U has the mean
// gradient of each table row's log weights and N their trials. Each parameter
// has a line, which holds its row of U and then its row of Q, so that one inner
// product takes off both U N U' and the earlier columns of Q = L D L'. A line
// below those is a right side b, and becomes D^-1 L^-1 b.
struct Lines {
  INFOBOUND_KERNEL Lines(int rows, int size, const double* trials, Room& room)
      : rows_(rows),
        size_(size),
        width_(rows + size),
        trials_(trials),
        lines_(room.take((2 * size + 1) * width_)),
        work_(room.take(width_)),
        pivots_(room.take(size)),
        at_(room.take(size)),
        start_(room.take(size)),
        step_(room.take(size)) {}

  INFOBOUND_KERNEL Vec* line(int a) const { return lines_ + a * width_; }
  INFOBOUND_KERNEL Vec& entry(int a, int b) const { return line(a)[rows_ + b]; }

  // In a column of `count` lines, up to kMost, takes off their products with
  // work_ between `from` and `end`.
  template <int kMost>
  __attribute__((always_inline)) INFOBOUND_KERNEL void reduce(Vec* first,
                                                              int count,
                                                              int from, int end,
                                                              int column) {
    if constexpr (kMost > 1) {
      if (count < kMost)
        return reduce<kMost - 1>(first, count, from, end, column);
    }
    Vec sums[kMost] = {};
    for (int k = from; k < end; ++k) {
#pragma GCC unroll 8
      for (int b = 0; b < kMost; ++b)
        sums[b] += work_[k] * first[b * width_ + k];
    }
#pragma GCC unroll 8
    for (int b = 0; b < kMost; ++b) first[b * width_ + column] -= sums[b];
  }

  // Eliminates the first `count` parameters, which leaves the others' Q and
  // right side given those. Flags the lanes where the pivots are positive. For
  // the `inverse`, the unit vectors follow the first right side.
  INFOBOUND_KERNEL Vec factorise(int count, bool inverse) {
    Vec positive = splat(1);
    for (int i = 0; inverse && i < size_; ++i) {
      for (int a = i - i % kLinesAtOnce; a < size_; ++a)
        entry(size_ + 1 + i, a) = splat(a == i);
    }
    for (int a = 0; a < size_; ++a) {
      const Vec* const own = line(a);
      const int column = rows_ + a, end = a < count ? column : rows_ + count;
      for (int r = 0; r < rows_; ++r) work_[r] = own[r] * trials_[r];
      for (int k = rows_; k < end; ++k) work_[k] = own[k] * pivots_[k - rows_];
      for (int b = a; b <= size_; b += kLinesAtOnce) {
        reduce<kLinesAtOnce>(line(b), size_ + 1 - b, 0, end, column);
      }
      if (a >= count) continue;
      const int units = inverse ? a + 1 : 0;
      for (int i = 0; i < units; i += kLinesAtOnce) {
        reduce<kLinesAtOnce>(line(size_ + 1 + i), units - i, rows_ + i, end,
                             end);
      }
      const Vec pivot = own[end];
      positive = pivot > 1e-100 ? positive : Vec{};
      // A lane that has failed goes on with zeros.
      pivots_[a] = positive > 0.0 ? pivot : splat(1);
      const Vec factor = positive / pivots_[a];
      for (int b = a + 1; b <= size_ + units; ++b) entry(b, a) *= factor;
    }
    return positive;
  }

  // What the parameters from `first` up to `end` add to b' Q^-1 b.
  INFOBOUND_KERNEL Vec quadratic(int side, int first, int end) const {
    Vec sum = {};
    for (int a = first; a < end; ++a) {
      sum += entry(size_ + side, a) * entry(size_ + side, a) * pivots_[a];
    }
    return sum;
  }

  // Sets step_ for the `count` that were eliminated, given it for the others.
  INFOBOUND_KERNEL void substitute(int count, Vec positive) {
    for (int a = 0; a < count; ++a)
      step_[a] = positive > 0.0 ? entry(size_, a) : Vec{};
    for (int a = size_ - 1; a > 0; --a) {
      const Vec own = step_[a];
      for (int b = 0; b < a && b < count; ++b) step_[b] -= entry(a, b) * own;
    }
  }

  INFOBOUND_KERNEL void stay() {
    for (int a = 0; a < size_; ++a) start_[a] = at_[a];
  }
  INFOBOUND_KERNEL void advance(Vec length) {
    for (int a = 0; a < size_; ++a) at_[a] = start_[a] + length * step_[a];
  }

  INFOBOUND_KERNEL Vec log_pivots(int first, int end) const {
    Vec sum = {};
    for (int a = first; a < end; ++a) sum += vlog(pivots_[a]);
    return sum;
  }

  // After the inverse, for a parameter with this prior precision.
  INFOBOUND_KERNEL void add_freedom(int a, Vec prior, Sums& sums) const {
    const Vec own = vmax(1.0 - prior * quadratic(1 + a, a, size_), Vec{});
    sums.freedom += own;
    sums.spread += 0.5 * own * own;
  }

  const int rows_, size_, width_;
  const double* const trials_;
  Vec *const lines_, *const work_;
  // By parameter.
  Vec *const pivots_, *const at_, *const start_, *const step_;
};

// One layer, alone or as a part of a SharedFit.
class Fit : public Lines {
 public:
  INFOBOUND_KERNEL Fit(const SmallProblem& problem, const SmallLayer& table,
                       Room& room)
      : Lines(table.rows, problem.parameters(table), table.row_trials, room),
        in_(problem),
        table_(table),
        classes_(table.classes),
        linear_(size_ - in_.bends),
        prior_(room.take(size_)),
        gradient_(room.take(size_)),
        probability_(room.take(rows_ * classes_)),
        ratio_(room.take(rows_ * classes_)),
        residuals_(room.take(rows_ * classes_)),
        scores_(room.take(rows_ * (1 + in_.scores))),
        bent_(room.take(rows_ * in_.bends)) {
    for (int r = 0; r < rows_; ++r) scores_[r] = splat(1);
    for (int k = 0; k < rows_ * in_.scores; ++k)
      scores_[rows_ + k] = splat(table_.row_scores[k]);
    for (int a = 0; a < size_; ++a)
      prior_[a] = a < linear_ ? Vec{} : splat(in_.bend_precision[a - linear_]);
  }

  INFOBOUND_KERNEL void begin(const SmallFits& fits, int lane) {
    for (int a = 0; a < size_; ++a)
      at_[a] = load(fits.parameters + a * kMaxLanes + lane);
    for (int a = classes_; a < linear_; ++a)
      prior_[a] = load(fits.slope_precision + lane);
    set();
  }

  // Finds Newton's step and what it promises, and flags where there is one.
  INFOBOUND_KERNEL Vec find_step(Vec* promised) {
    assemble_for_step();
    const Vec positive = factorise(size_, false);
    substitute(size_, positive);
    *promised = 0.5 * quadratic(0, 0, size_);
    return positive;
  }

  INFOBOUND_KERNEL void move(Vec length) {
    advance(length);
    set();
  }

  // Flags the lanes where Q is positive definite.
  INFOBOUND_KERNEL Vec finish(SmallFits& fits, int lane, Sums& sums) {
    assemble_for_moments();
    const Vec positive = factorise(size_, true);
    for (int a = 0; a < size_; ++a)
      store(fits.parameters + a * kMaxLanes + lane, at_[a]);
    sums.log_det += log_pivots(classes_, size_);
    sums.spread += quadratic(0, 0, size_);
    for (int a = classes_; a < size_; ++a) add_freedom(a, prior_[a], sums);
    add_own_sums(sums);
    return positive;
  }

  Vec log_likelihood = {}, log_posterior = {};

 private:
  friend class SharedFit;

  // Of class y's intercept, for j = 0, or of its j-th slope.
  INFOBOUND_KERNEL int place(int y, int j) const {
    return j == 0 ? y : classes_ + y * in_.scores + j - 1;
  }

  INFOBOUND_KERNEL void bend() {
    const Vec* const w = at_ + linear_;
    bend_share_ = 1.0 / (1.0 + dot(w, w, in_.bends));
    Vec shrink = {};
    for (int lane = 0; lane < kLanes; ++lane)
      shrink[lane] = std::sqrt(bend_share_[lane]);
    for (int r = 0; r < rows_; ++r) {
      Vec score = splat(table_.row_scores[r]);
      for (int k = 0; k < in_.bends; ++k)
        score += w[k] * in_.bend_scores[k * rows_ + r];
      scores_[rows_ + r] = score *= shrink;
      for (int k = 0; k < in_.bends; ++k) {
        bent_[k * rows_ + r] = shrink * in_.bend_scores[k * rows_ + r] -
                               w[k] * bend_share_ * score;
      }
    }
  }

  // Moves to the parameters in at_.
  INFOBOUND_KERNEL void set() {
    if (in_.bends > 0) bend();
    Vec *const top = work_, *const total = line(0);
    for (int y = 0; y < classes_; ++y) {
      const Vec* const slopes = at_ + place(y, 1);
      for (int r = 0, k = y * rows_; r < rows_; ++r, ++k) {
        Vec drive = at_[y];
        for (int j = 0; j < in_.scores; ++j)
          drive += slopes[j] * scores_[(j + 1) * rows_ + r];
        ratio_[k] = drive;
        drive += table_.log_baseline[k];
        top[r] = y == 0 ? drive : vmax(top[r], drive);
      }
    }
    for (int y = 0; y < classes_; ++y) {
      for (int r = 0, k = y * rows_; r < rows_; ++r, ++k) {
        probability_[k] =
            vexp(ratio_[k] + table_.log_baseline[k] - top[r], -200);
        total[r] = y == 0 ? probability_[k] : total[r] + probability_[k];
      }
    }
    for (int r = 0; r < rows_; ++r) {
      top[r] += vlog(total[r]);
      total[r] = 1.0 / total[r];
    }
    Vec sum = {};
    for (int y = 0; y < classes_; ++y) {
      Vec own = {};
      for (int r = 0, k = y * rows_; r < rows_; ++r, ++k) {
        own += table_.counts[k] * (ratio_[k] -= top[r]);
        probability_[k] *= total[r];
        residuals_[k] =
            table_.counts[k] - table_.row_trials[r] * probability_[k];
      }
      sum += own;
    }
    log_likelihood = sum;
    for (int a = classes_; a < size_; ++a)
      sum -= 0.5 * prior_[a] * at_[a] * at_[a];
    log_posterior = sum;
  }

  // The likelihood's gradient, and the lines of Fisher's information plus the
  // prior's precision.
  INFOBOUND_KERNEL void assemble() {
    for (int a = 0; a < size_; ++a) {
      for (int b = 0; b < a; ++b) entry(a, b) = Vec{};
      entry(a, a) = prior_[a];
    }
    for (int r = 0; r < rows_; ++r) line(size_)[r] = Vec{};
    for (int y = 0; y < classes_; ++y) {
      for (int j = 0; j <= in_.scores; ++j) {
        const int a = place(y, j);
        const Vec* const score = scores_ + j * rows_;
        Vec* const own = line(a);
        for (int r = 0; r < rows_; ++r) {
          own[r] = probability_[y * rows_ + r] * score[r];
          work_[r] = own[r] * table_.row_trials[r];
        }
        gradient_[a] = dot(residuals_ + y * rows_, score, rows_);
        for (int k = 0; k <= j; ++k) {
          entry(a, place(y, k)) += dot(work_, scores_ + k * rows_, rows_);
        }
        for (int k = 0; k < in_.bends; ++k) {
          entry(linear_ + k, a) =
              at_[classes_ + y] * dot(work_, bent_ + k * rows_, rows_);
        }
      }
    }
    if (in_.bends > 0) assemble_bends();
  }

  INFOBOUND_KERNEL void assemble_bends() {
    // By row, in lines that are not yet in use.
    Vec *const pulls = line(size_ + 1), *const squares = line(size_ + 2);
    for (int r = 0; r < rows_; ++r) {
      Vec mean = {}, square = {}, pull = {};
      for (int y = 0; y < classes_; ++y) {
        const Vec slope = at_[classes_ + y],
                  own = probability_[y * rows_ + r] * slope;
        mean += own;
        square += own * slope;
        pull += residuals_[y * rows_ + r] * slope;
      }
      pulls[r] = pull;
      squares[r] = square * table_.row_trials[r];
      for (int k = 0; k < in_.bends; ++k)
        line(linear_ + k)[r] = mean * bent_[k * rows_ + r];
    }
    for (int k = 0; k < in_.bends; ++k) {
      gradient_[linear_ + k] = dot(pulls, bent_ + k * rows_, rows_);
      for (int r = 0; r < rows_; ++r)
        work_[r] = squares[r] * bent_[k * rows_ + r];
      for (int l = 0; l <= k; ++l) {
        entry(linear_ + k, linear_ + l) += dot(work_, bent_ + l * rows_, rows_);
      }
    }
  }

  // What the residuals add to the bends' curvature.
  INFOBOUND_KERNEL void add_observed() {
    const Vec *const w = at_ + linear_, *const across = gradient_ + linear_;
    const Vec along = dot(at_ + classes_, gradient_ + classes_, classes_);
    const Vec share = bend_share_;
    for (int k = 0; k < in_.bends; ++k) {
      for (int y = 0; y < classes_; ++y) {
        entry(linear_ + k, classes_ + y) -=
            dot(residuals_ + y * rows_, bent_ + k * rows_, rows_);
      }
      for (int l = 0; l <= k; ++l) {
        entry(linear_ + k, linear_ + l) +=
            share * (w[k] * across[l] +
                     (across[k] - along * bend_share_ * w[k]) * w[l]);
      }
      entry(linear_ + k, linear_ + k) += share * along;
    }
  }

  // Q's ridge is no part of the posterior: only the intercepts' sum, which
  // changes nothing, is held.
  INFOBOUND_KERNEL void assemble_for_step() {
    stay();
    assemble();
    // Until there are slopes, the bends change nothing.
    const Vec* const slopes = at_ + classes_;
    if (in_.bends > 0 && any_above(dot(slopes, slopes, classes_), 0))
      add_observed();
    for (int y = 0; y < classes_; ++y) {
      for (int x = 0; x <= y; ++x) entry(y, x) += x == y ? 1 + 1e-6 : 1;
    }
    for (int a = 0; a < size_; ++a) {
      entry(size_, a) = gradient_[a] - prior_[a] * at_[a];
    }
  }

  INFOBOUND_KERNEL void assemble_for_moments() {
    assemble();
    for (int y = 0; y < classes_; ++y) entry(y, y) += in_.intercept_ridge;
    for (int a = 0; a < size_; ++a) entry(size_, a) = prior_[a] * at_[a];
  }

  // Of the classes' numbers of trials. Returns the end of what it wrote.
  INFOBOUND_KERNEL double* store_covariance(double* out) const {
    for (int y = 0; y < classes_; ++y) {
      for (int r = 0; r < rows_; ++r)
        work_[r] = probability_[y * rows_ + r] * trials_[r];
      for (int x = 0; x < classes_; ++x, out += kMaxLanes) {
        const Vec all = x == y ? dot(work_, scores_, rows_) : Vec{};
        store(out, all - dot(work_, probability_ + x * rows_, rows_));
      }
    }
    return out;
  }

  // Those that do not involve the slopes' Q.
  INFOBOUND_KERNEL void add_own_sums(Sums& sums) const {
    const Vec log_det = log_pivots(0, classes_);
    sums.log_det += log_det;
    sums.intercept_log_det += log_det;
    sums.contingency -= 1.0;
    Vec spread = {};
    for (int y = 0; y < classes_; ++y) {
      const Vec* const chance = probability_ + y * rows_;
      const Vec* const ratio = ratio_ + y * rows_;
      for (int r = 0; r < rows_; ++r) work_[r] = chance[r] * trials_[r];
      const Vec sum = dot(work_, ratio, rows_),
                centre = sum / table_.class_trials[y];
      sums.log_ratio += sum;
      sums.contingency += dot(work_, chance, rows_) / table_.class_trials[y];
      for (int r = 0; r < rows_; ++r) {
        spread += work_[r] * (ratio[r] - centre) * (ratio[r] - centre);
      }
    }
    sums.spread += spread;
  }

  const SmallProblem& in_;
  const SmallLayer table_;
  const int classes_, linear_;
  // By parameter.
  Vec *const prior_, *const gradient_;
  // Rows by classes; by 1 and the scores; and by the score's derivatives.
  Vec *const probability_, *const ratio_, *const residuals_, *const scores_,
                                                                 *const bent_;
  // 1 / (1 + w'w).
  Vec bend_share_ = {};
};

// Layers that share their slopes, which are its own parameters. Each layer
// eliminates its intercepts, and adds what is left to the slopes' Q.
class SharedFit : public Lines {
 public:
  INFOBOUND_KERNEL SharedFit(const SmallProblem& problem, Room& room)
      : Lines(0, problem.columns * problem.scores, nullptr, room),
        scores_(problem.scores),
        first_(reinterpret_cast<Fit*>(
            room.take(problem.n_layers * SmallProblem::kLayerRecord))),
        end_(first_ + problem.n_layers) {
    static_assert(sizeof(Fit) <= SmallProblem::kLayerRecord * sizeof(Vec));
    for (int z = 0; z < problem.n_layers; ++z) {
      new (first_ + z) Fit(problem, problem.layers[z], room);
    }
  }

  INFOBOUND_KERNEL void begin(const SmallFits& fits, int lane) {
    prior_ = load(fits.slope_precision + lane);
    const double* from = fits.parameters + lane;
    for (Fit* own = first_; own < end_; ++own) {
      for (int y = 0; y < own->classes_; ++y, from += kMaxLanes)
        own->at_[y] = load(from);
    }
    for (int a = 0; a < size_; ++a) at_[a] = load(from + a * kMaxLanes);
    for (Fit* own = first_; own < end_; ++own) {
      hand_down(at_, *own, own->at_);
      own->set();
    }
    add_likelihoods();
  }

  INFOBOUND_KERNEL Vec find_step(Vec* promised) {
    stay();
    clear(-prior_);
    Vec positive = splat(1);
    for (Fit* own = first_; own < end_; ++own) {
      own->assemble_for_step();
      positive *= take_up(*own);
    }
    positive *= factorise(size_, false);
    substitute(size_, positive);
    Vec sum = quadratic(0, 0, size_);
    for (Fit* own = first_; own < end_; ++own) {
      hand_down(step_, *own, own->step_);
      own->substitute(own->classes_, positive);
      sum += own->quadratic(0, 0, own->classes_);
    }
    *promised = 0.5 * sum;
    return positive;
  }

  INFOBOUND_KERNEL void move(Vec length) {
    advance(length);
    for (Fit* own = first_; own < end_; ++own) own->move(length);
    add_likelihoods();
  }

  INFOBOUND_KERNEL Vec finish(SmallFits& fits, int lane, Sums& sums) {
    clear(prior_);
    Vec positive = splat(1);
    double *to = fits.parameters + lane, *covariance = fits.covariances + lane;
    for (Fit* own = first_; own < end_; ++own) {
      own->assemble_for_moments();
      positive *= take_up(*own);
      own->add_own_sums(sums);
      covariance = own->store_covariance(covariance);
      for (int y = 0; y < own->classes_; ++y, to += kMaxLanes)
        store(to, own->at_[y]);
    }
    positive *= factorise(size_, true);
    sums.log_det += log_pivots(0, size_);
    sums.spread += quadratic(0, 0, size_);
    for (int a = 0; a < size_; ++a) {
      store(to + a * kMaxLanes, at_[a]);
      add_freedom(a, prior_, sums);
    }
    return positive;
  }

  Vec log_likelihood = {}, log_posterior = {};

 private:
  // Among all slopes, the place of a layer's k-th.
  INFOBOUND_KERNEL int place(const Fit& layer, int k) const {
    return layer.table_.columns[k / scores_] * scores_ + k % scores_;
  }

  INFOBOUND_KERNEL void hand_down(const Vec* slopes, const Fit& layer,
                                  Vec* to) const {
    for (int a = layer.classes_; a < layer.size_; ++a)
      to[a] = slopes[place(layer, a - layer.classes_)];
  }

  // Q becomes the prior's precision, and the right side a multiple of at_.
  INFOBOUND_KERNEL void clear(Vec multiple) {
    for (int a = 0; a < size_; ++a) {
      for (int b = 0; b < a; ++b) entry(a, b) = Vec{};
      entry(a, a) = prior_;
      entry(size_, a) = multiple * at_[a];
    }
  }

  // A layer's columns rise, so its lower triangle falls in this one's.
  INFOBOUND_KERNEL Vec take_up(Fit& layer) {
    const int first = layer.classes_;
    const Vec positive = layer.factorise(first, false);
    int places[kMostSmallParameters];
    for (int a = first; a < layer.size_; ++a) {
      places[a] = place(layer, a - first);
      for (int b = first; b <= a; ++b)
        entry(places[a], places[b]) += layer.entry(a, b);
      entry(size_, places[a]) += layer.entry(layer.size_, a);
    }
    return positive;
  }

  INFOBOUND_KERNEL void add_likelihoods() {
    log_likelihood = Vec{};
    for (Fit* own = first_; own < end_; ++own)
      log_likelihood += own->log_likelihood;
    log_posterior = log_likelihood - 0.5 * prior_ * dot(at_, at_, size_);
  }

  const int scores_;
  Fit *const first_, *const end_;
  Vec prior_ = {};
};

// Flags the lanes that reach their mode. A learned score can have several, so
// where its posterior is not concave the mode must be followed up from the
// scale below, and the lane gives up.
template <typename AnyFit>
INFOBOUND_KERNEL Vec search(AnyFit& fit, double tolerance) {
  Vec alive = splat(1), settled = {};
  for (int steps = 0; steps < kMostSteps; ++steps) {
    Vec promised;
    alive *= fit.find_step(&promised);
    // Rounding must not pass for a loss.
    const Vec least = fit.log_posterior - 1e-3 * tolerance;
    Vec length = alive, worse = {};
    for (int halvings = 0; halvings <= kMostHalvings; ++halvings) {
      fit.move(length);
      worse = fit.log_posterior >= least ? Vec{} : alive;
      if (lane_sum(worse) == 0) break;
      length *= 1.0 - 0.5 * worse;
    }
    alive -= worse;
    // A lane stops for itself, so that no result depends on their number.
    const Vec arrived = promised < tolerance ? alive : Vec{};
    settled += arrived;
    alive -= arrived;
    if (lane_sum(alive) == 0) break;
  }
  return settled;
}

template <typename AnyFit>
INFOBOUND_KERNEL void run(AnyFit& fit, double tolerance, SmallFits& fits) {
  for (int lane = 0; lane < kMaxLanes; lane += kLanes) {
    fit.begin(fits, lane);
    const Vec settled = search(fit, tolerance);
    Sums sums = {};
    store(fits.settled + lane, settled * fit.finish(fits, lane, sums));
    store(fits.log_likelihood + lane, fit.log_likelihood);
    store(fits.log_posterior + lane, fit.log_posterior);
    store(fits.log_det + lane, sums.log_det);
    store(fits.intercept_log_det + lane, sums.intercept_log_det);
    store(fits.log_ratio + lane, sums.log_ratio);
    store(fits.freedom + lane, sums.freedom);
    store(fits.spread + lane, sums.spread);
    store(fits.contingency + lane, sums.contingency);
  }
}

INFOBOUND_KERNEL void fit_scales(const SmallProblem& problem, SmallFits& fits,
                                 double* scratch) {
  const std::size_t skip =
      (0 - reinterpret_cast<std::uintptr_t>(scratch)) % sizeof(Vec);
  Room room = {reinterpret_cast<Vec*>(scratch + skip / sizeof(double))};
  if (problem.n_layers == 1) {
    Fit fit(problem, problem.layers[0], room);
    return run(fit, problem.tolerance, fits);
  }
  SharedFit fit(problem, room);
  run(fit, problem.tolerance, fits);
}
