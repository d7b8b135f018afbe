#include "measures/transfer_background.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/decompositions.h"
#include "support/special.h"

namespace infobound {
namespace {

// Curves are polynomials in exp(-lag / kDecay), of up to kShapes terms.
constexpr int kShapes = 5;
constexpr double kDecay = 8;
// No curve is taken to be truer than this share of the largest covariance.
constexpr double kMisfit = 0.01;
// Another lag is taken to have a link of its own above this squared z-score,
// which one of a side's lags passes by chance about once in 50.
constexpr double kLinkScore = 10;
constexpr int kMostLinks = 3;
// With a very smooth source, a background can hardly be told from a link, and
// its reading is mostly noise. One that would multiply the variance by more
// than this needs more evidence.
constexpr double kBearable = 4;

// A fit to one side by generalised least squares, one term at a time. A vector
// holds a term's whitened values, then the background that it stands for at
// each lag, and last the same at the lag that is tested.
class SideFit {
 public:
  SideFit(const Side& side, int lag, const Vector& autocorrelation,
          double misfit, const Algebra& algebra)
      : n_(static_cast<Index>(side.lags.size())),
        side_(side),
        links_(n_, n_),
        spill_(n_) {
    Matrix noise(n_, n_);
    for (Index i = 0; i < n_; ++i) {
      const int apart =
          std::min(std::abs(side.lags[i] - lag), kBackgroundReach);
      spill_[i] = apart > 0 ? autocorrelation[apart] : 0;
      for (Index j = 0; j < n_; ++j) {
        links_(i, j) = autocorrelation[std::abs(side.lags[i] - side.lags[j])];
        noise(i, j) = links_(i, j) / std::sqrt(side.shares[i] * side.shares[j]);
      }
    }
    // Correlations from different sets of bins need not fit together.
    for (double extra = misfit * misfit;; extra *= 4) {
      noise_ = noise + extra * Matrix::Identity(n_, n_);
      const Cholesky root(algebra, noise_);
      if (!root.positive()) continue;
      whitener_ = root.whitener();
      break;
    }
    data_ = whitened(Eigen::Map<const Vector>(side.covariances.data(), n_));
    links_ = whitener_.transpose().lazyProduct(links_).eval();
  }

  // `curve` has each shape at each lag, and in its last row at the tested one.
  // Any lag that is `linked` may have a covariance of its own, which the
  // source's autocorrelation spreads to its neighbours.
  void fit(const Matrix& curve, std::vector<bool> linked) {
    std::vector<Vector> shapes;
    for (Index d = 0; d < kShapes; ++d) {
      Vector& shape = shapes.emplace_back(2 * n_ + 1);
      shape << whitened(curve.col(d).head(n_)), curve.col(d);
    }
    for (Index k = 0; k < n_; ++k) {
      if (linked[k]) add(link(k), terms_);
    }
    for (int found = 0; found < kMostLinks; ++found) {
      const Index next = next_link(shapes);
      if (next < 0) break;
      add(link(next), terms_);
      linked[next] = true;
    }
    first_shape_ = terms_.size();
    for (const Vector& shape : shapes) add(shape, terms_);
    double squares = 0, shares = 0;
    for (Index k = 0; k < n_; ++k) {
      if (linked[k]) continue;
      squares += std::pow(side_.covariances[k], 2) * side_.shares[k];
      shares += side_.shares[k];
    }
    if (shares > 0) usual = std::sqrt(squares / shares);
  }

  // Of a shape, whose height over the lags has the prior sd `height`.
  struct Reading {
    double log_bf, value, variance;
    Vector weights, curve;
  };
  Reading read(int shape, double height) const {
    const Vector& term = terms_[first_shape_ + shape];
    const double size = term.tail(n_ + 1).squaredNorm() / (n_ + 1);
    if (size == 0) return {0, 0, 0, Vector::Zero(n_), Vector::Zero(n_)};
    const double prior = height * height / size, kept = prior / (1 + prior),
                 z = term.head(n_).dot(data_), at_lag = term[2 * n_];
    return {(kept * z * z - std::log1p(prior)) / 2, kept * at_lag * z,
            kept * at_lag * at_lag,
            kept * at_lag * whitener_.lazyProduct(term.head(n_)),
            kept * z * term.segment(n_, n_)};
  }

  // The weights for what links at other lags add. A source's slow rate passes
  // through them too.
  Vector spill_weights() const {
    Vector sum = Vector::Zero(n_);
    for (std::size_t k = 0; k < first_shape_; ++k) {
      sum += terms_[k][2 * n_] * terms_[k].head(n_);
    }
    return whitener_.lazyProduct(sum);
  }

  // The variance beyond noise that is left by the links, and by each shape as
  // far as its chance goes.
  double roughness(const std::array<double, kShapes>& chances) const {
    double excess = data_.squaredNorm() - n_, freedom = n_;
    for (std::size_t k = 0; k < terms_.size(); ++k) {
      const auto term = terms_[k].head(n_);
      const double chance = k < first_shape_ ? 1 : chances[k - first_shape_];
      excess -= chance * (std::pow(term.dot(data_), 2) - term.squaredNorm());
      freedom -= chance * term.squaredNorm();
    }
    return std::max(excess, 0.0) / (freedom + 1);
  }

  double variance_of(const Vector& weights) const {
    return weights.dot(noise_.lazyProduct(weights));
  }

  // The root mean square of the covariances at lags with no link.
  double usual = 0;

 private:
  Vector whitened(const Vector& values) const {
    return whitener_.transpose().lazyProduct(values);
  }

  Vector link(Index k) const {
    Vector term = Vector::Zero(2 * n_ + 1);
    term.head(n_) = links_.col(k);
    term[2 * n_] = spill_[k];
    return term;
  }

  // Adds what is new in a term, or zeros. Returns its squared z-score.
  double add(Vector term, std::vector<Vector>& terms) const {
    const double before = term.head(n_).norm();
    for (const Vector& known : terms) {
      term -= known.head(n_).dot(term.head(n_)) * known;
    }
    const double after = term.head(n_).norm();
    term *= after > 1e-6 * before ? 1 / after : 0;
    terms.push_back(term);
    return std::pow(term.head(n_).dot(data_), 2);
  }

  // The lag that stands out most from a plain curve, unless a curve with more
  // shapes would do as well. Or else -1.
  Index next_link(const std::vector<Vector>& shapes) const {
    std::vector<Vector> terms = terms_;
    add(shapes[0], terms);
    add(shapes[1], terms);
    const std::size_t plain = terms.size();
    double best = add(shapes[2], terms);
    best = std::max(best + add(shapes[3], terms), kLinkScore);
    Index chosen = -1;
    for (Index k = 0; k < n_; ++k) {
      terms.resize(plain);
      const double score = add(link(k), terms);
      if (score > best * (1 + 1e-6)) {
        best = score;
        chosen = k;
      }
    }
    return chosen;
  }

  const Index n_;
  const Side& side_;
  Matrix links_, noise_, whitener_;
  // What a link at each lag adds at the lag that is tested, if that is another.
  Vector spill_;
  Vector data_;
  std::vector<Vector> terms_;
  std::size_t first_shape_ = 0;
};

Matrix curve_over(const Side& side) {
  std::vector<int> lags = side.lags;
  lags.push_back(side.read_at);
  Matrix curve = Matrix::Ones(lags.size(), kShapes);
  for (Index k = 0; k < curve.rows(); ++k) {
    const double fall = std::exp((side.read_at - std::abs(lags[k])) / kDecay);
    for (Index d = 1; d < kShapes; ++d) curve(k, d) = curve(k, d - 1) * fall;
  }
  return curve;
}

// By shape, the chance that both sides have a curve that goes as far as it.
using Readings = std::array<std::array<SideFit::Reading, kShapes>, 2>;
std::array<double, kShapes> chances_of(const Readings& readings) {
  // Beforehand both sides have one at odds of 4 to 1 against each other case,
  // since most units share something. The past alone has one from a broad link.
  std::vector<double> weights(3 * kShapes + 1, std::log(kShapes));
  double past = 0, future = 0, cost = 0;
  for (int d = 0; d < kShapes; ++d) {
    past += readings[0][d].log_bf;
    future += readings[1][d].log_bf;
    cost += (readings[0][d].variance + readings[1][d].variance) / 2;
    weights[d] = past + future + std::log(4) - 2 * std::log1p(cost / kBearable);
    weights[kShapes + d] = past;
    weights[2 * kShapes + d] = future;
  }
  normalise_logs(weights);
  std::array<double, kShapes> chances;
  for (int d = 0; d < kShapes; ++d) {
    chances[d] = std::accumulate(&weights[d], &weights[kShapes], 0.0);
  }
  return chances;
}

// Background::swing, of the future's curve at its lags.
double swing_of(const Side& future, const Vector& curve) {
  double swing = 0;
  for (Index k = 1; k < curve.size() && -future.lags[k] >= future.nearest;
       ++k) {
    const double far = curve[k - 1], near = curve[k];
    swing +=
        std::max(std::abs(far) - (far * near > 0 ? std::abs(near) : 0), 0.0);
  }
  // Noise alone bends a curve by about a standard error at each end.
  return std::sqrt(std::max(swing * swing - 2, 0.0));
}

}  // namespace

std::array<Side, 2> sides_of(int lag, Index times) {
  // The future mirrors the past, unless the trial ends too soon after the
  // target's bins. Then it is read nearer, where a background is no less.
  const int mirror = static_cast<int>(std::min<Index>(lag, times / 2));
  const auto side = [](int read_at, int count) {
    const int nearest =
        std::max(read_at - kCurveLags / 2, std::min(read_at, 1));
    return Side{read_at, nearest, std::vector<int>(count), {}, {}};
  };
  Side past = side(lag, kCurveLags), future = side(mirror, kBackgroundReach);
  std::iota(past.lags.begin(), past.lags.end(), past.nearest);
  std::iota(future.lags.begin(), future.lags.end(),
            1 - future.nearest - kCurveLags);
  return {past, future};
}

Background find_background(const std::array<Side, 2>& sides,
                           const Vector& autocorrelation,
                           const Algebra& algebra) {
  const int lag = sides[0].read_at;
  // Links in the nearer lags are what an autocorrelated source carries over
  // into its future.
  std::array<std::vector<bool>, 2> linked;
  for (const int own : sides[0].lags) linked[0].push_back(own == lag);
  for (const int own : sides[1].lags) {
    linked[1].push_back(own > -sides[1].nearest);
  }
  double tallest = 1;
  for (int s = 0; s < 2; ++s) {
    if (std::count(linked[s].begin(), linked[s].end(), false) == 0) return {};
    for (const double own : sides[s].covariances) {
      tallest = std::max(tallest, std::abs(own));
    }
  }
  std::vector<SideFit> fits;
  for (int s = 0; s < 2; ++s) {
    fits.emplace_back(sides[s], lag, autocorrelation, kMisfit * tallest,
                      algebra)
        .fit(curve_over(sides[s]), linked[s]);
  }
  // A background is about as tall as the covariances, and its finer shapes
  // less.
  double height = std::max({fits[0].usual, fits[1].usual, 1.0});
  Readings readings;
  for (int d = 0; d < kShapes; ++d, height /= 2) {
    for (int s = 0; s < 2; ++s) readings[s][d] = fits[s].read(d, height);
  }
  const std::array<double, kShapes> chances = chances_of(readings);

  Background result;
  result.probability = chances[0];
  for (int s = 0; s < 2; ++s) {
    // A link's spread is its own, unless a shared rate is the likelier cause.
    result.weights[s] =
        std::max(2 * chances[0] - 1, 0.0) * fits[s].spill_weights();
    for (int d = 0; d < kShapes; ++d) {
      const SideFit::Reading& own = readings[s][d];
      result.weights[s] += chances[d] * own.weights;
      result.doubt += chances[d] * (1 - chances[d]) *
                      (own.value * own.value + own.variance) / 2;
    }
  }
  Vector curve = Vector::Zero(sides[1].lags.size());
  for (int d = 0; d < kShapes; ++d) curve += chances[d] * readings[1][d].curve;
  result.swing = swing_of(sides[1], curve);
  result.roughness =
      std::min(fits[0].roughness(chances), fits[1].roughness(chances));
  result.noise = fits[1].variance_of(result.weights[1]);
  Vector contrast = -result.weights[0];
  contrast[std::find(linked[0].begin(), linked[0].end(), true) -
           linked[0].begin()] += 1;
  result.variance = fits[0].variance_of(contrast);
  return result;
}

}  // namespace infobound
