// A prior for the scale, learned from several units at once.
//
// A population has a share of units with no information, and a share of
// exceptions. The others' log2 tau are normal. Both shares, the centre and the
// spread are averaged over a grid.
#ifndef INFOBOUND_INFORMATION_POOLING_H_
#define INFOBOUND_INFORMATION_POOLING_H_

#include <array>
#include <vector>

#include "information/by_scale.h"
#include "support/context.h"

namespace infobound {

struct Member {
  const ByScale* by_scale;
  // How many of the units its evidence repeats, itself included, because they
  // share their noise.
  double copies;
  // What its trials are worth, given drift. The allowance for drift is made for
  // a test, and reads the scale poorly. So only this share of its posterior is
  // pooled, and the rest stays its own.
  double worth;
};

// In nats.
struct Pooled {
  double estimate, sd;
  std::array<double, 2> interval;
  // The part of `sd` that it has in common with the other members.
  double shared;
};

std::vector<Pooled> pool(const std::vector<Member>& members, double level,
                         Context& context);

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_POOLING_H_
