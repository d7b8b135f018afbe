// Conversions shared by the glue of the measures that split information.
#ifndef INFOBOUND_GLUE_REDUNDANCY_H_
#define INFOBOUND_GLUE_REDUNDANCY_H_

#include <string>

#include "information/redundancy.h"

namespace infobound {

inline Redundancy as_redundancy(const std::string& name) {
  if (name == "broja") return Redundancy::kBroja;
  return name == "minimum" ? Redundancy::kMinimum : Redundancy::kWilliamsBeer;
}

}  // namespace infobound

#endif  // INFOBOUND_GLUE_REDUNDANCY_H_
