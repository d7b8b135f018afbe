// Numbers as binary files store them.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "glue.h"

namespace {

bool machine_is_big_endian() {
  const std::uint16_t one = 1;
  return *reinterpret_cast<const unsigned char*>(&one) == 0;
}

template <typename Integer>
Rcpp::NumericVector as_doubles(const Rcpp::RawVector& bytes, bool big_endian) {
  Rcpp::NumericVector values(Rcpp::no_init(bytes.size() / sizeof(Integer)));
  const bool turned = big_endian != machine_is_big_endian();
  const unsigned char* next = bytes.begin();
  for (double& value : values) {
    Integer integer;
    auto* own = reinterpret_cast<unsigned char*>(&integer);
    std::memcpy(own, next, sizeof integer);
    if (turned) std::reverse(own, own + sizeof integer);
    value = static_cast<double>(integer);
    next += sizeof integer;
  }
  return values;
}

template <typename Signed>
Rcpp::NumericVector as_doubles(const Rcpp::RawVector& bytes, bool is_signed,
                               bool big_endian) {
  return is_signed
             ? as_doubles<Signed>(bytes, big_endian)
             : as_doubles<std::make_unsigned_t<Signed>>(bytes, big_endian);
}

}  // namespace

// Integers of 1, 2, 4 or 8 bytes, as the nearest doubles. readBin() has no
// unsigned 32-bit or any 64-bit type, and takes the least integer for NA.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_read_integers(Rcpp::RawVector bytes, int size,
                                      bool is_signed, bool big_endian) {
  if (size == 1) return as_doubles<std::int8_t>(bytes, is_signed, big_endian);
  if (size == 2) return as_doubles<std::int16_t>(bytes, is_signed, big_endian);
  if (size == 4) return as_doubles<std::int32_t>(bytes, is_signed, big_endian);
  return as_doubles<std::int64_t>(bytes, is_signed, big_endian);
}

// Has none of these finite numbers a fraction? Nothing is copied.
// [[Rcpp::export(rng = false)]]
bool cpp_all_whole(Rcpp::NumericVector values) {
  return std::all_of(values.begin(), values.end(),
                     [](double value) { return value == std::floor(value); });
}
