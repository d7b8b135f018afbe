#include "infomax/point_bound.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "infomax/axes.h"
#include "infomax/kernels.h"
#include "support/special.h"

namespace infobound::infomax {
namespace {

// Scores are made for this many points and responses at a time, to stay in
// cache.
constexpr Index kChunkPoints = kMostScores;
constexpr Index kChunkResponses = 48;
constexpr Index kTuningDraws = 2048;
// A Newton step that promises so little leaves about its square to be gained.
constexpr double kLastRise = 1e-4;

// Columns of terms: log q(sender|y), its first derivative in beta, minus its
// second, q(sender|y), and the mean of log q(n|y) under q.
enum Term {
  kLogCorrect,
  kSlope,
  kCurvature,
  kCorrect,
  kNegativeEntropy,
  kTerms
};

// Adds the sums of further points.
void merge(Weighing& sums, Weighing part, double beta) {
  if (sums.total == 0 || part.peak > sums.peak) std::swap(sums, part);
  if (part.total == 0) return;
  const double gap = part.peak - sums.peak, share = std::exp(beta * gap);
  if (share == 0) return;
  sums.total += share * part.total;
  sums.first += share * (part.first + gap * part.total);
  sums.second +=
      share * (part.second + gap * (2 * part.first + gap * part.total));
}

// Fills a row of terms. The senders have this total `mass`, and their scores,
// less the peak, and their weights have these totals.
void set_terms(Matrix& terms, Index row, const Weighing& q, double beta,
               double mass, double own_score, double own_weight) {
  const double mean = q.first / q.total, log_total = std::log(q.total);
  terms(row, kLogCorrect) = beta * own_score - mass * log_total;
  terms(row, kSlope) = own_score - mass * mean;
  terms(row, kCurvature) = mass * (q.second / q.total - mean * mean);
  terms(row, kCorrect) = own_weight / q.total;
  terms(row, kNegativeEntropy) = mass * (beta * mean - log_total);
}

// A row for each response. Response i came from point i modulo the points.
Matrix sampled_terms(const Algebra& algebra, View features, View responses,
                     double beta) {
  Context& context = algebra.context();
  const Kernels& kernels = kernels_for(context.vector_path());
  const Index n = features.rows;
  const Index chunks = (responses.cols + kChunkResponses - 1) / kChunkResponses;
  // In this order, the points that could have sent a response lie together.
  std::vector<Index> order(n), place(n);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
    return features.data[a] < features.data[b];
  });
  for (Index i = 0; i < n; ++i) place[order[i]] = i;
  const Matrix sorted = rows_of(features, order);
  Matrix terms(responses.cols, kTerms);
  context.expect_work(chunks);
  context.parallel_for(chunks, [&](std::size_t chunk, int) {
    const Index first = static_cast<Index>(chunk) * kChunkResponses;
    const Index width = std::min(kChunkResponses, responses.cols - first);
    std::vector<Weighing> sums(width, Weighing{});
    Vector own(width);
    Matrix scores;
    for (Index top = 0; top < n; top += kChunkPoints) {
      context.checkpoint();
      const Index height = std::min(kChunkPoints, n - top);
      scores.setZero(height, width);
      algebra.add_product(View(sorted).middle_rows(top, height), false,
                          responses.middle_cols(first, width), scores.data());
      for (Index j = 0; j < width; ++j) {
        merge(sums[j], kernels.weigh_roughly(&scores(0, j), beta, height),
              beta);
        const Index sender = place[(first + j) % n] - top;
        if (sender >= 0 && sender < height) own[j] = scores(sender, j);
      }
    }
    for (Index j = 0; j < width; ++j) {
      const double gap = own[j] - sums[j].peak;
      set_terms(terms, first + j, sums[j], beta, 1, gap, std::exp(beta * gap));
    }
    context.finish_work();
  });
  return terms;
}

// A row for each response, summed over senders with the weights p(y|n).
Matrix enumerated_terms(const Algebra& algebra, View features, View channel,
                        View responses, double beta) {
  const Kernels& kernels = kernels_for(algebra.context().vector_path());
  const Index n = features.rows;
  const Index width = std::max<Index>(1, kChunkPoints * kChunkResponses / n);
  Matrix terms(responses.cols, kTerms);
  const auto fill = [&](std::size_t chunk, int) {
    const Index first = static_cast<Index>(chunk) * width;
    const View part =
        responses.middle_cols(first, std::min(width, responses.cols - first));
    const Matrix scores = algebra.times(features, part);
    Matrix chances = algebra.times(channel, part);
    algebra.exp(chances);
    Vector weights(n);
    for (Index j = 0; j < part.cols; ++j) {
      const Weighing q =
          kernels.weigh(&scores(0, j), nullptr, beta, weights.data(), n);
      const auto chance = chances.col(j);
      set_terms(terms, first + j, q, beta, chance.sum(),
                (chance.array() * (scores.col(j).array() - q.peak)).sum(),
                chance.dot(weights));
    }
  };
  algebra.context().parallel_for((responses.cols + width - 1) / width, fill);
  return terms;
}

// The bound is concave in beta. `count` turns the sums of terms into means.
double best_beta(const std::function<Matrix(double)>& terms_at, double count,
                 double beta) {
  double low = 0, high = 1e300;
  for (int iteration = 0; iteration < 100; ++iteration) {
    const Vector means = terms_at(beta).colwise().sum() / count;
    if (!(std::abs(means[kSlope]) * beta >= 1e-5)) break;
    (means[kSlope] > 0 ? low : high) = beta;
    // Newton's step in 1 / beta, which is exact for a log(beta) - b beta.
    const double newton =
        beta / (1 - means[kSlope] / (beta * means[kCurvature]));
    const bool safe =
        newton > std::max(low, beta / 8) && newton < std::min(high, beta * 8);
    if (safe && means[kSlope] * (newton - beta) / 2 < kLastRise) return newton;
    beta =
        safe ? newton : std::clamp(std::sqrt(low * high), beta / 8, beta * 8);
  }
  return beta;
}

}  // namespace

std::vector<std::vector<Index>> split_into_batches(Index n, Index batch_size) {
  std::vector<std::vector<Index>> batches((n + batch_size - 1) / batch_size);
  const std::vector<Index> rows = shuffled_rows(n);
  for (Index i = 0; i < n; ++i) batches[i % batches.size()].push_back(rows[i]);
  return batches;
}

Matrix draw_responses(const Channel& channel, Matrix means, Random& random) {
  Matrix responses = Matrix::Ones(means.cols() + 1, means.rows());
  const Index k = means.cols();
  responses.topRows(k) = channel.draw(std::move(means), 1, random).transpose();
  return responses;
}

Matrix all_responses(Units::Responses each, Index k) {
  const Index count = static_cast<Index>(each.count);
  Matrix responses = Matrix::Ones(k + 1, std::lround(std::pow(count, k)));
  for (Index word = 0; word < responses.cols(); ++word) {
    for (Index i = 0, rest = word; i < k; ++i, rest /= count) {
      responses(i, word) = each.first + each.step * (rest % count);
    }
  }
  return responses;
}

Vector negative_entropies(const Algebra& algebra, View features,
                          View responses) {
  return sampled_terms(algebra, features, responses, 1).col(kNegativeEntropy);
}

PointBound sampled_bound(const Algebra& algebra, const Channel& channel,
                         const Activity& activity, Scoring scoring,
                         Sampling sampling) {
  const bool exact_posterior = scoring.features.size() == 0;
  Activity canonical;
  if (exact_posterior) {
    canonical = channel.activity(channel.canonical(activity.drive));
    scoring.features = channel.score(canonical);
  }
  const Matrix& means = exact_posterior ? canonical.mean : activity.mean;
  const Index n = means.rows();
  const auto batches = split_into_batches(n, sampling.batch_size);
  const auto terms_of = [&](const std::vector<Index>& rows, Index each,
                            std::uint64_t part) {
    Random random(sampling.stream, part);
    return [&algebra, features = rows_of(scoring.features, rows),
            responses =
                draw_responses(channel, rows_of(means, rows).replicate(each, 1),
                               random)](double beta) {
      return sampled_terms(algebra, features, responses, beta);
    };
  };

  PointBound result{};
  result.batch_size = batches[0].size();
  result.beta = scoring.beta;
  if (scoring.tune) {
    // Responses of its own, so that choosing beta cannot flatter the bound.
    const Index each = (kTuningDraws - 1) / result.batch_size + 1;
    result.beta = best_beta(terms_of(batches[0], each, 0),
                            each * result.batch_size, scoring.beta);
  }
  const Index each = std::max<Index>(2, (sampling.draws - 1) / n + 1);
  Matrix logs(n, each);
  for (std::size_t b = 0; b < batches.size(); ++b) {
    const Index size = batches[b].size();
    const Matrix terms = terms_of(batches[b], each, b + 1)(result.beta);
    // The exact posterior averages over the sender itself, with less error.
    const Index term = exact_posterior ? kNegativeEntropy : kLogCorrect;
    for (Index i = 0; i < terms.rows(); ++i) {
      logs(batches[b][i % size], i / size) = terms(i, term) + std::log(size);
    }
    result.ceiling += size * std::log(size) / n;
    result.p_correct += terms.col(kCorrect).sum() / logs.size();
  }
  const Vector by_point = logs.rowwise().mean();
  result.bound = by_point.mean();
  result.noise_se =
      (logs.colwise() - by_point).norm() / (n * std::sqrt(each * (each - 1.0)));
  result.point_se =
      n > 1 ? centred(by_point).norm() / std::sqrt(n * (n - 1.0)) : 0;
  return result;
}

PointBound enumerated_bound(const Algebra& algebra, const Channel& channel,
                            const Activity& activity, Scoring scoring) {
  const Matrix chances = channel.score(activity);
  const Matrix responses = all_responses({-1, 2, 2}, activity.drive.cols());
  const View features =
      scoring.features.size() > 0 ? scoring.features : chances;
  const auto terms_at = [&](double beta) {
    return enumerated_terms(algebra, features, chances, responses, beta);
  };
  const Index n = features.rows;
  const double beta =
      scoring.tune ? best_beta(terms_at, n, scoring.beta) : scoring.beta;
  const Vector means = terms_at(beta).colwise().sum() / n;
  const double ceiling = std::log(n);
  return {
      ceiling + means[kLogCorrect], ceiling, means[kCorrect], beta, n, 0, 0};
}

}  // namespace infobound::infomax
