// The shapes that the default averages over, for each kind of sample.
#ifndef INFOBOUND_INFORMATION_SHAPES_H_
#define INFOBOUND_INFORMATION_SHAPES_H_

#include <functional>
#include <memory>
#include <vector>

#include "information/code.h"
#include "information/scales.h"
#include "information/steps_code.h"
#include "information/strata.h"

namespace infobound {

// A shape at one width of its waves, with slopes shared by the strata or not.
struct Variant {
  std::size_t shape;
  ScaleGrid scales;
  // Null if it would cost too much. Any thread may call it.
  std::function<std::shared_ptr<Code>()> make;
  // The simplest variant with these waves, if that is another: it shows cheaply
  // whether their width is worth trying.
  int guide = -1;
};

// Sets of measures are equally likely beforehand, then each set's shapes, and
// then each shape's variants.
struct Catalogue {
  std::vector<ShapeEvidence> shapes;
  std::vector<Variant> variants;
  // By stratum, null where nothing varies. Empty unless one measure is binned.
  std::vector<std::shared_ptr<const StepsCode>> steps;
};

// The ways in which response and stimulus may depend on each other.
Catalogue shapes_of_dependence(const Strata& strata, int max_bins,
                               TermsMemo& memo, Context& context,
                               const AveragePrior& prior = {});
// The ways in which the classes may depend on the measured conditions alone.
Catalogue shapes_of_conditions(const Strata& strata, Context& context);
// The same, through what the conditions predict of the measures that are to
// decode the classes.
Catalogue shapes_of_expected_scores(const Strata& strata, Context& context);

// From where this many trials for each slope can hardly tell a code from none,
// and at most 1/8, up to 1024.
ScaleGrid tau_grid(double repeats, ScalePrior prior = {});

}  // namespace infobound

#endif  // INFOBOUND_INFORMATION_SHAPES_H_
