#include "information/smooth_code.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "smooth/fit.h"

namespace infobound {
namespace {

constexpr double kMostWorkPerStep = 5e8;

Matrix count_table(const Stratum& stratum, const Tallied& cells, double worth) {
  const Tallied& classes = stratum.classes.cells;
  Matrix counts = Matrix::Zero(cells.size(), classes.size());
  for (std::size_t row = 0; row < cells.group.size(); ++row) {
    counts(cells.group[row], classes.group[row]) += stratum.sample.count[row];
  }
  return worth * counts;
}

// Takes out the columns that are zero in every layer.
Index drop_empty_scores(std::vector<Layer>& layers, Matrix Layer::*scores) {
  Index kept = 0;
  for (Index j = 0; j < (layers[0].*scores).cols(); ++j) {
    const auto is_empty = [&](const Layer& layer) {
      return (layer.*scores).col(j).isZero(0);
    };
    if (std::all_of(layers.begin(), layers.end(), is_empty)) continue;
    for (Layer& layer : layers)
      (layer.*scores).col(kept) = (layer.*scores).col(j);
    ++kept;
  }
  for (Layer& layer : layers) {
    (layer.*scores).conservativeResize(Eigen::NoChange, kept);
  }
  return kept;
}

class SmoothCode : public Code {
 public:
  SmoothCode(const Strata& strata, const std::vector<ScoredTable>& tables,
             Problem problem, Context& context)
      : strata_(strata), fit_(std::move(problem), context) {
    for (const ScoredTable& one : tables) {
      tables_.push_back(one.table);
      share_ += strata.each[one.table->stratum].share;
    }
  }

  double log_bf(double tau, bool precise) override {
    return fit_.log_bf(tau, precise);
  }

  CodeMoments moments(double tau) override {
    const SmoothMoments own =
        fit_.moments(tau, strata_.decoded == Decoded::kLabels);
    return {{{1, share_ * own.information, share_ * share_ * own.variance}},
            share_ * own.bound};
  }

  void split(std::vector<Description>& strata) const override {
    for (const auto& table : tables_) {
      Tallied& groups = strata[table->stratum].groups;
      groups = tally(groups, table->grid.cells.group);
    }
  }

  void describe(double tau, double weight,
                std::vector<Description>& strata) override {
    const std::vector<Matrix> probability = fit_.probability(tau);
    for (std::size_t z = 0; z < tables_.size(); ++z) {
      add_decoder(tables_[z]->grid.cells.group, probability[z], weight,
                  strata[tables_[z]->stratum]);
    }
  }

 private:
  const Strata& strata_;
  std::vector<std::shared_ptr<const StratumTable>> tables_;
  double share_ = 0;
  SmoothFit fit_;
};

}  // namespace

StratumTable::StratumTable(const Strata& strata, std::size_t index, Grid cells,
                           Context& context)
    : stratum(index),
      grid(std::move(cells)),
      table(Algebra(context),
            count_table(strata.each[index], grid.cells, strata.worth),
            strata.each[index].baseline_of(grid.cells)) {}

double slopes_of(const Strata& strata, const std::vector<ScoredTable>& tables) {
  const Index columns = strata.decoded != Decoded::kLabels
                            ? tables[0].classes.scores.cols()
                        : tables.size() == 1 ? tables[0].table->table.classes()
                                             : strata.classes;
  return static_cast<double>(tables[0].rows.scores.cols() * columns);
}

bool is_affordable(const Strata& strata,
                   const std::vector<ScoredTable>& tables) {
  const bool labelled = strata.decoded == Decoded::kLabels;
  const double slopes = slopes_of(strata, tables);
  double rows = 0, classes = 0;
  for (const ScoredTable& one : tables) {
    rows += static_cast<double>((one.table->grid.trials.array() > 0).count());
    classes += static_cast<double>(one.table->table.classes());
  }
  if (labelled && tables.size() == 1 && rows < slopes + classes) {
    // The few cells of one measure suit any number of labels.
    return tables[0].table->grid.axes.size() == 1 ||
           rows * rows * (slopes + classes) < kMostWorkPerStep;
  }
  return slopes * slopes * (rows + classes + slopes) < kMostWorkPerStep;
}

std::unique_ptr<Code> make_smooth_code(const Strata& strata,
                                       const std::vector<ScoredTable>& tables,
                                       Context& context) {
  Problem problem;
  problem.labelled = strata.decoded == Decoded::kLabels;
  for (const ScoredTable& one : tables) {
    problem.layers.push_back({{one.table, &one.table->table},
                              one.rows.scores,
                              one.classes.scores,
                              strata.each[one.table->stratum].labels});
  }
  problem.columns = strata.classes;
  if (tables.size() == 1) {
    std::vector<int>& columns = problem.layers[0].columns;
    std::iota(columns.begin(), columns.end(), 0);
    problem.columns = static_cast<Index>(columns.size());
    const bool of_rows = tables[0].rows.bends.size() > 0;
    problem.bends = (of_rows ? tables[0].rows : tables[0].classes).bends;
    problem.bends.of_rows = of_rows;
  }
  if (!problem.labelled) {
    problem.columns = drop_empty_scores(problem.layers, &Layer::class_scores);
  }
  if (drop_empty_scores(problem.layers, &Layer::row_scores) == 0 ||
      problem.columns == 0) {
    return nullptr;
  }
  return std::make_unique<SmoothCode>(strata, tables, std::move(problem),
                                      context);
}

}  // namespace infobound
