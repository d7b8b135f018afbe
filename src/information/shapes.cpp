#include "information/shapes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "binning/adaptive.h"
#include "information/separate_codes.h"
#include "information/smooth_code.h"
#include "smooth/regression.h"

namespace infobound {
namespace {

// Limits on a table's rows, so that the cost does not grow with the trials.
constexpr int kMostRows = 2048, kCellsOfLine = 128, kCellsOfMap = 32;
constexpr Index kMostWaves = 400;
// The narrowest spectrum holds the trend alone.
constexpr double kWidths[] = {0.25, 1, 2, 4, 8, 16, 32};
constexpr int kCellsPerWidth = 4;

using Tables = std::vector<std::shared_ptr<const StratumTable>>;
// By stratum.
using AllAxes = std::vector<std::vector<Axis>>;
using CutsOf = std::function<std::vector<Cut>(const Stratum&)>;

// What scores the rows or the classes of a table take, on which of its axes.
struct Side {
  enum Kind { kLabels, kResponses, kWaves, kReady };

  std::optional<Basis> basis(std::size_t stratum, const Grid& grid,
                             const ResponseShape& shape, double width) const {
    if (kind == kLabels) return Basis();
    if (kind == kReady) return (*ready)[stratum];
    std::vector<const Axis*> used;
    for (const int axis : axes) used.push_back(&axes_of(stratum, grid)[axis]);
    if (kind == kResponses) return response_basis(shape, used, grid.trials);
    Basis waves = wave_basis(width, used, kMostWaves);
    if (waves.scores.cols() == 0) return std::nullopt;
    return waves;
  }

  const std::vector<Axis>& axes_of(std::size_t stratum,
                                   const Grid& grid) const {
    return common ? (*common)[stratum] : grid.axes;
  }

  Kind kind;
  std::vector<int> axes;
  // For kReady, by stratum.
  std::shared_ptr<const std::vector<Basis>> ready = {};
  // If set, these take the place of each table's own axes.
  std::shared_ptr<const AllAxes> common = {};
};

std::vector<int> first_axes(std::size_t count) {
  std::vector<int> axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

void add_wave_cuts(const std::vector<Measure>& measures,
                   const std::vector<Tallied>& values, std::vector<Cut>& cuts) {
  for (std::size_t k = 0; k < measures.size(); ++k) {
    cuts.push_back({&measures[k], &values[k],
                    measures.size() == 1 ? kCellsOfLine : kCellsOfMap,
                    Spacing::kEven});
  }
}

// Finer waves could not be told apart by the trials that each of `codes` has.
double most_wave_slopes(const Strata& strata, std::size_t codes) {
  return std::max(32.0, strata.trials / (4.0 * static_cast<double>(codes)));
}

const ResponseShape& curved_shape() {
  const std::vector<ResponseShape>& all = response_shapes(1);
  return *std::find_if(all.begin(), all.end(), [](const ResponseShape& own) {
    return own.base == ResponseShape::kRank;
  });
}

// The curved shape's scores of each measure that is to decode the classes.
RowSums sums_of_scores(const Stratum& own, Decoded decoded, const Grid& rows) {
  const Sample& sample = own.sample;
  const bool of_stimulus = decoded == Decoded::kResponse;
  const auto& measures =
      of_stimulus ? sample.measured_stimulus : sample.responses;
  const auto& values = of_stimulus ? own.stimuli : own.responses;
  RowSums result = {rows.trials, Matrix(rows.trials.size(), 0), {}};
  for (std::size_t k = 0; k < measures.size(); ++k) {
    const Grid line({{&measures[k], &values[k], kCellsOfLine, Spacing::kEven}},
                    sample.count, kMostRows);
    const Matrix scores =
        response_basis(curved_shape(), {&line.axes[0]}, line.trials).scores;
    for (Index j = 0, at = result.sums.cols(); j < scores.cols(); ++j, ++at) {
      result.sums.conservativeResize(Eigen::NoChange, at + 1);
      result.sums.col(at).setZero();
      for (std::size_t row = 0; row < sample.rows(); ++row) {
        result.sums(rows.cells.group[row], at) +=
            sample.count[row] * scores(line.cells.group[row], j);
      }
      result.squares.conservativeResize(at + 1);
      result.squares[at] = line.trials.dot(scores.col(j).cwiseAbs2());
    }
  }
  return result;
}

// The axes of tables of the measured conditions, ranked over all the strata. A
// trial's rank among a few others would say little of where it lies.
AllAxes common_axes(const Strata& strata, const Tables& tables) {
  const auto joined = [&](const auto& values_of) {
    std::vector<double> all;
    for (const auto& table : tables) {
      const std::vector<double>& own =
          values_of(strata.each[table->stratum].sample);
      all.insert(all.end(), own.begin(), own.end());
    }
    return all;
  };
  const std::vector<double> count =
      joined([](const Sample& own) { return own.count; });
  const auto& conditions = strata.each[0].sample.measured_conditions;
  AllAxes result(strata.each.size());
  for (std::size_t k = 0; k < conditions.size(); ++k) {
    const Measure all = {joined([k](const Sample& own) {
                           return own.measured_conditions[k].values;
                         }),
                         conditions[k].period};
    const Tallied values = tally(all.values);
    const Grid line({{&all, &values, kCellsOfLine, Spacing::kEven}}, count,
                    kMostRows);
    const Axis& whole = line.axes[0];
    std::size_t at = 0;
    for (const auto& table : tables) {
      // A table's row may span several of these cells, and takes the middle
      // one.
      const Tallied& rows = table->grid.cells;
      std::vector<int> least(rows.size(), whole.ranks.cells()),
          most(rows.size());
      for (const int row : rows.group) {
        const int cell = whole.cell[line.cells.group[at++]];
        least[row] = std::min(least[row], cell);
        most[row] = std::max(most[row], cell);
      }
      for (int row = 0; row < rows.size(); ++row)
        least[row] = (least[row] + most[row]) / 2;
      result[table->stratum].push_back({whole.ranks, least, whole.angles});
    }
  }
  return result;
}

class Cataloguer {
 public:
  Cataloguer(const Strata& strata, const AveragePrior& prior, Context& context)
      : strata_(strata),
        first_(strata.each[0].sample),
        prior_(prior),
        context_(context) {}

  // The responses decode the stimulus: each set of them in turn, with each set
  // of the measured conditions.
  void add_sets_of_responses(int max_bins, TermsMemo& memo) {
    const std::size_t responses = first_.responses.size();
    const std::size_t conditions = first_.measured_conditions.size();
    const unsigned all = (1u << responses) - 1;
    for (unsigned set = first_.only_together ? all : 1; set <= all; ++set) {
      std::vector<std::size_t> members;
      for (std::size_t k = 0; k < responses; ++k) {
        if (set >> k & 1) members.push_back(k);
      }
      const bool alone = members.size() + conditions == 1;
      const Tables tables = tables_of([&](const Stratum& own) {
        const int most =
            alone ? std::clamp(8 * own.classes.cells.size(), 32, kCellsOfLine)
                  : kCellsOfLine;
        std::vector<Cut> cuts;
        for (const std::size_t k : members) {
          cuts.push_back({&own.sample.responses[k], &own.responses[k], most,
                          Spacing::kFinerInTails});
        }
        return cuts;
      });
      if (alone && strata_.decoded == Decoded::kLabels) {
        add_steps(&Stratum::responses, members[0], set, max_bins, memo);
      }
      for (unsigned given = 0; given < 1u << conditions; ++given) {
        Side rows = {Side::kResponses, first_axes(members.size())};
        for (std::size_t k = 0; k < conditions; ++k) {
          if (given >> k & 1)
            rows.axes.push_back(static_cast<int>(members.size() + k));
        }
        add_smooth(tables, rows, set | given << responses);
      }
    }
    if (responses > 1) catalogue.steps.clear();
  }

  // A measured stimulus decodes the response, alone or with the conditions.
  void add_measured_stimulus(int max_bins, TermsMemo& memo) {
    const std::size_t dimensions = first_.measured_stimulus.size();
    const std::size_t conditions = first_.measured_conditions.size();
    const Tables tables = tables_of([](const Stratum& own) {
      std::vector<Cut> cuts;
      add_wave_cuts(own.sample.measured_stimulus, own.stimuli, cuts);
      return cuts;
    });
    if (dimensions + conditions == 1)
      add_steps(&Stratum::stimuli, 0, 1, max_bins, memo);
    add_smooth(tables, {Side::kWaves, first_axes(dimensions)}, 1);
    if (conditions == 0) return;
    add_smooth(tables, {Side::kWaves, first_axes(dimensions + conditions)},
               (2u << conditions) - 1);
  }

  void add_conditions() {
    const Tables tables = tables_of_conditions();
    for (const Side& waves : waves_of_conditions(tables))
      add_smooth(tables, waves, 0);
  }

  void add_expected_scores() {
    const Tables tables = tables_of_conditions();
    std::vector<RowSums> sums;
    for (const auto& table : tables) {
      context_.checkpoint();
      sums.push_back(sums_of_scores(strata_.each[table->stratum],
                                    strata_.decoded, table->grid));
    }
    Regression regression(context_, std::move(sums));
    for (const Side& waves : waves_of_conditions(tables))
      add_bases(tables, waves, regression);
    std::vector<Matrix> means = regression.means();
    const auto expected =
        std::make_shared<std::vector<Basis>>(strata_.each.size());
    for (std::size_t k = 0; k < tables.size(); ++k)
      (*expected)[tables[k]->stratum].scores = std::move(means[k]);
    add_smooth(tables, {Side::kReady, {}, expected}, 0);
  }

  Catalogue catalogue;

 private:
  Tables tables_of_conditions() const {
    return tables_of([](const Stratum&) { return std::vector<Cut>(); });
  }

  // On each stratum's own ranks and, if there are several, on those of all.
  std::vector<Side> waves_of_conditions(const Tables& tables) const {
    Side own = {Side::kWaves, first_axes(first_.measured_conditions.size())},
         all = own;
    if (tables.size() < 2) return {own};
    all.common = std::make_shared<AllAxes>(common_axes(strata_, tables));
    return {own, all};
  }

  void add_bases(const Tables& tables, const Side& waves,
                 Regression& regression) const {
    const double most = most_wave_slopes(strata_, tables.size());
    for (const double width : widths(tables, waves, waves)) {
      std::vector<Matrix> basis;
      for (const auto& table : tables) {
        context_.checkpoint();
        auto own =
            waves.basis(table->stratum, table->grid, curved_shape(), width);
        if (!own || (width > 1 && own->scores.cols() > most)) return;
        basis.push_back(std::move(own->scores));
      }
      if (!basis.empty()) regression.add_basis(std::move(basis));
    }
  }

  // The measured conditions follow the given cuts, since the baseline is
  // by their cells.
  Tables tables_of(const CutsOf& cuts_of) const {
    Tables tables;
    for (std::size_t z = 0; z < strata_.each.size(); ++z) {
      context_.checkpoint();
      const Stratum& own = strata_.each[z];
      if (own.classes.cells.size() == 1) continue;
      std::vector<Cut> cuts = cuts_of(own);
      const auto varies = [](const Cut& cut) { return cut.values->size() > 1; };
      if (!cuts.empty() && std::none_of(cuts.begin(), cuts.end(), varies))
        continue;
      add_wave_cuts(own.sample.measured_conditions, own.conditions, cuts);
      Grid grid(cuts, own.sample.count, kMostRows);
      if (grid.cells.size() == 1) continue;
      tables.push_back(std::make_shared<StratumTable>(
          strata_, z, std::move(grid), context_));
    }
    return tables;
  }

  void add_steps(std::vector<Tallied> Stratum::*measures, std::size_t which,
                 unsigned uses, int max_bins, TermsMemo& memo) {
    std::vector<std::shared_ptr<Code>> codes;
    catalogue.steps.assign(strata_.each.size(), nullptr);
    for (std::size_t z = 0; z < strata_.each.size(); ++z) {
      const Tallied& values = (strata_.each[z].*measures)[which];
      if (values.size() == 1 || strata_.each[z].classes.cells.size() == 1)
        continue;
      const auto code = std::make_shared<StepsCode>(strata_, z, values,
                                                    max_bins, memo, context_);
      catalogue.steps[z] = code;
      codes.push_back(code);
    }
    const std::vector<double> betas = beta_grid(strata_.classes);
    // A bin's log odds of a class have a variance of about classes / beta.
    const double strength = std::log2(strata_.classes / betas.back()) / 2;
    catalogue.variants.push_back({catalogue.shapes.size(),
                                  {betas.back(), static_cast<int>(betas.size()),
                                   false, prior_.steps, strength, -0.5},
                                  [codes] { return separate_codes(codes); }});
    catalogue.shapes.push_back({"steps", uses});
  }

  Side class_side() const {
    if (strata_.decoded == Decoded::kLabels) return {Side::kLabels, {}};
    if (strata_.decoded == Decoded::kResponse) return {Side::kResponses, {0}};
    return {Side::kWaves, first_axes(first_.measured_stimulus.size())};
  }

  // Those that the cells of the side with waves can resolve.
  std::vector<double> widths(const Tables& tables, const Side& rows,
                             const Side& classes) const {
    if (rows.kind != Side::kWaves && classes.kind != Side::kWaves) return {0};
    int cells = kCellsPerWidth;
    for (const auto& table : tables) {
      const bool of_rows = rows.kind == Side::kWaves;
      const Grid& grid =
          of_rows ? table->grid : strata_.each[table->stratum].classes;
      const Side& side = of_rows ? rows : classes;
      for (const int axis : side.axes) {
        cells = std::max(
            cells, side.axes_of(table->stratum, grid)[axis].ranks.cells());
      }
    }
    std::vector<double> result;
    for (const double width : kWidths) {
      if (width * kCellsPerWidth < 2 * cells) result.push_back(width);
    }
    return result;
  }

  void add_smooth(const Tables& tables, const Side& rows, unsigned uses) {
    const Side classes = class_side();
    const std::vector<double> all_widths = widths(tables, rows, classes);
    const bool labelled = classes.kind == Side::kLabels;
    const ScaleGrid scales = tau_grid(
        strata_.worth * strata_.trials / (labelled ? strata_.classes : 1),
        prior_.smooth);
    std::vector<ResponseShape> shapes =
        response_shapes(rows.kind == Side::kResponses ? rows.axes.size() : 1);
    if (rows.kind != Side::kResponses && classes.kind != Side::kResponses) {
      shapes.resize(1);
    }
    if (rows.kind == Side::kResponses && rows.axes.size() == 2 &&
        first_.measured_conditions.empty()) {
      const std::vector<ResponseShape>& more = correlation_shapes();
      shapes.insert(shapes.end(), more.begin(), more.end());
    }
    const int first = static_cast<int>(catalogue.variants.size());
    for (const ResponseShape& shape : shapes) {
      int guide = first;
      for (const double width : all_widths) {
        // Common axes are there for the strata to share their slopes.
        for (int shared = rows.common != nullptr;
             shared < (tables.size() > 1 ? 2 : 1); ++shared) {
          const bool follows = all_widths.size() > 1 && &shape != &shapes[0];
          catalogue.variants.push_back(
              {catalogue.shapes.size(), scales,
               maker(tables, rows, classes, shape, width, shared),
               follows ? guide : -1});
          ++guide;
        }
      }
      catalogue.shapes.push_back({shape.name, uses});
    }
  }

  std::function<std::shared_ptr<Code>()> maker(
      const Tables& tables, const Side& rows, const Side& classes,
      const ResponseShape& shape, double width, bool shared) const {
    return [=, &strata = strata_,
            &context = context_]() -> std::shared_ptr<Code> {
      // Each stratum has its own cells, so they cannot share a learned score.
      if (shared && shape.terms == ResponseShape::kLearned) return nullptr;
      std::vector<std::vector<ScoredTable>> groups;
      for (const auto& table : tables) {
        context.checkpoint();
        auto of_rows = rows.basis(table->stratum, table->grid, shape, width);
        auto of_classes = classes.basis(
            table->stratum, strata.each[table->stratum].classes, shape, width);
        if (!of_rows || !of_classes) return nullptr;
        if (!shared || groups.empty()) groups.emplace_back();
        groups.back().push_back(
            {table, std::move(*of_rows), std::move(*of_classes)});
      }
      std::vector<std::shared_ptr<Code>> codes;
      for (const std::vector<ScoredTable>& group : groups) {
        const bool too_fine =
            width > 1 &&
            slopes_of(strata, group) > most_wave_slopes(strata, groups.size());
        if (too_fine || !is_affordable(strata, group)) return nullptr;
        auto code = make_smooth_code(strata, group, context);
        if (code) codes.push_back(std::move(code));
      }
      return separate_codes(std::move(codes));
    };
  }

  const Strata& strata_;
  const Sample& first_;
  const AveragePrior prior_;
  Context& context_;
};

}  // namespace

ScaleGrid tau_grid(double repeats, ScalePrior prior) {
  const int lowest =
      std::min(-3, static_cast<int>(std::ceil(-std::log2(repeats) / 2)));
  return {std::ldexp(1, lowest),
          11 - lowest,
          true,
          prior,
          static_cast<double>(lowest),
          1};
}

Catalogue shapes_of_dependence(const Strata& strata, int max_bins,
                               TermsMemo& memo, Context& context,
                               const AveragePrior& prior) {
  Cataloguer cataloguer(strata, prior, context);
  if (strata.decoded == Decoded::kResponse) {
    cataloguer.add_measured_stimulus(max_bins, memo);
  } else {
    cataloguer.add_sets_of_responses(max_bins, memo);
  }
  return std::move(cataloguer.catalogue);
}

Catalogue shapes_of_conditions(const Strata& strata, Context& context) {
  Cataloguer cataloguer(strata, {}, context);
  cataloguer.add_conditions();
  return std::move(cataloguer.catalogue);
}

Catalogue shapes_of_expected_scores(const Strata& strata, Context& context) {
  // Where the conditions predict next to nothing, what is left is an echo of
  // the responses' noise. The usual long tail of tau would blow that up again.
  Cataloguer cataloguer(strata, {{1, 0.25}, {}}, context);
  cataloguer.add_expected_scores();
  return std::move(cataloguer.catalogue);
}

}  // namespace infobound
