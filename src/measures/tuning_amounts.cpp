#include "measures/tuning_amounts.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "support/special.h"

namespace infobound::tuning {
namespace {

// The curve is averaged over this many values of g, with equal time at each.
constexpr int kGains = 16;

Moments mixed(const Moments& first, const Moments& second, double share) {
  const double step = second.mean - first.mean;
  return {first.mean + share * step,
          (1 - share) * (first.variance + share * step * step) +
              share * second.variance};
}

// The mean of rate * log(rate), for a gamma distribution with these moments.
double mean_rate_log_rate(const Moments& rate) {
  if (!(rate.mean > 0)) return 0;
  const double shape = rate.mean * rate.mean / rate.variance;
  const double excess =
      shape > 0 && shape < 1e12 ? digamma(shape + 1) - std::log(shape) : 0;
  return rate.mean * (std::log(rate.mean) + excess);
}

class Describer {
 public:
  Describer(const TuningModel& model, Parameters at, const Vector& spectrum,
            const Vector& time, Context& context)
      : algebra_(context),
        model_(model),
        rows_(model.rows()),
        at_(std::move(at)),
        time_(time),
        curve_(model.curve(at_)),
        prediction_(model.predict(at_)),
        covariance_(model.covariance(at_, spectrum)) {
    const Eigen::ArrayXd learned =
        1 - covariance_.diagonal().segment(1, spectrum.size()).array() /
                spectrum.array();
    freedom_ = learned.sum() + at_.bounds.size();
  }

  // The best curve is smoother than the curves of the posterior, and has less
  // information: half a nat in all for each degree of freedom.
  Moments information() const {
    const Matrix& p = prediction_.probability;
    const Index conditions = std::max<Index>(model_.condition().rows(), 1);
    Matrix given = Matrix::Constant(conditions, p.cols(), 1e-100);
    for (Index c = 0; c < p.cols(); ++c) {
      for (Index row = 0; row < p.rows(); ++row) {
        given(rows_.condition[row], c) += time_[row] * p(row, c);
      }
    }
    const Vector of_condition = given.rowwise().sum();
    given = of_condition.cwiseInverse().asDiagonal() * given;
    double total = 0;
    Vector slopes = Vector::Zero(p.rows()), terms(p.rows());
    for (Index c = 0; c < p.cols(); ++c) {
      for (Index row = 0; row < p.rows(); ++row) {
        terms[row] =
            std::max(p(row, c), 1e-100) / given(rows_.condition[row], c);
      }
      algebra_.log(terms);
      terms.array() *= p.col(c).array() * time_.array() / time_.sum();
      total += terms.sum();
      slopes.array() +=
          terms.array() * (prediction_.score[c] - prediction_.mean.array());
    }
    const double unseen = freedom_ / 2 / model_.counts().sum();
    return with_errors(total + unseen, unseen, rows_.by_cell(slopes));
  }

  // The mean log likelihood of the true curve, which the best curve exceeds by
  // half a nat in all for each degree of freedom.
  double fit_of_truth() const {
    return (prediction_.log_likelihood - freedom_ / 2) / model_.counts().sum();
  }

  // By cell, the mean response under the conditions that came there.
  Vector mean_responses(const Vector& values) const {
    const Vector means = algebra_.times(prediction_.probability, values);
    return rows_.by_cell(Vector(means.cwiseProduct(time_)))
        .cwiseQuotient(rows_.by_cell(time_).cwiseMax(1));
  }

  void describe_curve(const Vector& values, bool counts, Amounts& out) const {
    const Vector& f = curve_.values();
    const std::vector<double> all = gains();
    Vector rate = Vector::Zero(f.size()), slope = rate;
    for (const double gain : all) {
      Matrix p(f.size(), values.size());
      for (Index c = 0; c < p.cols(); ++c) {
        p.col(c) =
            at_.intercepts[c] + prediction_.score[c] * (f.array() + gain);
      }
      algebra_.normalise_rows(p);
      const Vector mean = algebra_.times(p, values),
                   score = algebra_.times(p, prediction_.score);
      rate += mean / all.size();
      for (Index c = 0; c < p.cols(); ++c) {
        slope.array() += p.col(c).array() * (values[c] - mean.array()) *
                         (prediction_.score[c] - score.array()) / all.size();
      }
    }
    const Vector variance =
        slope.cwiseAbs2().cwiseProduct(curve_.variances(covariance_));
    for (Index cell = 0; cell < f.size(); ++cell) {
      out.curve.push_back({rate[cell], variance[cell]});
    }
    if (counts) out.per_spike = skaggs(out.curve, slope);
  }

 private:
  // Each rate's uncertainty is taken into the mean, as in information().
  Moments skaggs(const std::vector<Moments>& curve, const Vector& slope) const {
    const Vector time = rows_.by_cell(time_) / time_.sum();
    double level = 0, terms = 0, plain = 0;
    for (Index cell = 0; cell < time.size(); ++cell) {
      if (time[cell] == 0) continue;
      level += time[cell] * curve[cell].mean;
      terms += time[cell] * mean_rate_log_rate(curve[cell]);
      plain += time[cell] * mean_rate_log_rate({curve[cell].mean, 0});
    }
    plain = plain / level - std::log(level);
    Vector slopes = time.cwiseProduct(slope);
    terms -= mean_rate_log_rate({level, variance_along(slopes)});
    for (Index cell = 0; cell < time.size(); ++cell) {
      const double ratio = std::max(curve[cell].mean / level, 1e-100);
      slopes[cell] *= (std::log(ratio) - plain) / level;
    }
    const double mean = std::max(terms / level, plain);
    return with_errors(mean, mean - plain, slopes);
  }

  // The delta method, and a chi-squared's variance for the `unseen` part.
  Moments with_errors(double mean, double unseen, const Vector& slopes) const {
    return {mean, variance_along(slopes) +
                      2 * unseen * unseen / std::max(freedom_, 1.0)};
  }

  // Of the sum of f times these slopes, over the cells.
  double variance_along(const Vector& slopes) const {
    const Matrix along = curve_.project(slopes);
    return inner(along, algebra_.times(covariance_, along));
  }

  std::vector<double> gains() const {
    if (at_.g.size() == 0) return {0};
    const Vector g = algebra_.times(model_.condition(), at_.g);
    std::vector<double> time(g.size()), means(kGains);
    for (Index row = 0; row < rows_.size(); ++row) {
      time[rows_.condition[row]] += time_[row];
    }
    std::vector<Index> order(g.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](Index a, Index b) { return g[a] < g[b]; });
    const double each = time_.sum() / kGains;
    double from = 0;
    for (const Index cell : order) {
      const double to = from + time[cell] / each;
      for (int k = static_cast<int>(from); k < kGains && k < to; ++k) {
        means[k] +=
            g[cell] * (std::min(to, k + 1.0) - std::max<double>(from, k));
      }
      from = to;
    }
    return means;
  }

  const Algebra algebra_;
  const TuningModel& model_;
  const Rows& rows_;
  const Parameters at_;
  const Vector& time_;
  const Curve curve_;
  const Prediction prediction_;
  const Matrix covariance_;
  double freedom_ = 0;
};

}  // namespace

void Amounts::mix(const Amounts& other, double share) {
  information = mixed(information, other.information, share);
  per_spike = mixed(per_spike, other.per_spike, share);
  curve.resize(other.curve.size());
  for (std::size_t cell = 0; cell < curve.size(); ++cell) {
    curve[cell] = mixed(curve[cell], other.curve[cell], share);
  }
}

Amounts tuning_amounts(const TuningModel& model, const ScaleNode& node,
                       const Vector& time, const Vector& values, bool counts,
                       Context& context) {
  const Describer describer(model, node.parameters,
                            node.spectrum(model.rows().waves), time, context);
  Amounts out;
  out.information = describer.information();
  describer.describe_curve(values, counts, out);
  return out;
}

void add_remainder(const TuningModel& rest, const ScaleNode& node,
                   double probability, const Vector& time, const Vector& values,
                   Context& context, Amounts& amounts) {
  const Parameters none = rest.fit(rest.untuned(), {}, -kInfinity).parameters;
  const Describer with(rest, node.parameters, node.spectrum(rest.rows().waves),
                       time, context),
      without(rest, none, {}, time, context);
  const Moments more = with.information();
  const double gain =
      std::max(with.fit_of_truth() - without.fit_of_truth(), 0.0);
  amounts.information.mean += probability * gain;
  amounts.information.variance +=
      probability * (more.variance + (1 - probability) * gain * gain);
  const Vector change =
      with.mean_responses(values) - without.mean_responses(values);
  for (Index cell = 0; cell < change.size(); ++cell) {
    amounts.curve[cell].mean += probability * change[cell];
  }
}

}  // namespace infobound::tuning
