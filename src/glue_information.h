// Conversions shared by the glue of everything that estimates information.
#ifndef INFOBOUND_GLUE_INFORMATION_H_
#define INFOBOUND_GLUE_INFORMATION_H_

#include <cmath>
#include <cstring>
#include <memory>

#include "glue.h"
#include "information/estimator.h"

namespace infobound {

// The one place where a `bb_prior` of R chooses the estimator.
std::unique_ptr<Estimator> as_estimator(const Rcpp::List& prior);

// `sample` is the list that core_sample() makes in R.
Sample as_sample(const Rcpp::List& sample);

// For R, whose missing value is a particular one of those that are not numbers.
inline double or_missing(double value) {
  return std::isnan(value) ? NA_REAL : value;
}

// R only carries these bytes to cpp_pool(). Returns their end.
inline unsigned char* put_by_scale(const ByScale& by_scale, unsigned char* to) {
  std::memcpy(to, &by_scale, sizeof by_scale);
  return to + sizeof by_scale;
}

}  // namespace infobound

#endif  // INFOBOUND_GLUE_INFORMATION_H_
