#include <cmath>
#include <string>

#include "glue_algebra.h"
#include "glue_analysis.h"
#include "information/sample.h"
#include "measures/conditional_decoder.h"
#include "measures/cross_validation.h"
#include "measures/decoder_test.h"

namespace infobound {
namespace {

using Rcpp::Named;

// An element that the list lacks is empty.
Matrix matrix_in(const Rcpp::List& list, const char* name) {
  if (!list.containsElementNamed(name)) return {};
  return as_view(list[name]).map();
}

Vector vector_in(const Rcpp::List& list, const char* name) {
  const Matrix values = matrix_in(list, name);
  return Vector::Map(values.data(), values.size());
}

Rcpp::List list_in(const Rcpp::List& list, const char* name) {
  return list.containsElementNamed(name) ? Rcpp::List(list[name])
                                         : Rcpp::List();
}

// `plan` is from plan_decoding() in R.
DecoderDesign as_design(const Rcpp::List& plan) {
  const SEXP y = plan["y"];
  const std::string decoder = plan["decoder"];
  const Rcpp::List grid = list_in(plan, "grid");
  return {Rf_nlevels(y),
          from_zero(y),
          from_zero(plan["inner"]),
          from_zero(plan["session"]),
          from_zero(plan["stratum"]),
          decoder == "auto"     ? KernelUse::kWhereItHelps
          : decoder == "kernel" ? KernelUse::kAlways
                                : KernelUse::kNever,
          grid.size() > 0,
          CellSmoother(),
          plan["root_offset"]};
}

// With the smoother that a fit needs, and the permutation test does not.
DecoderDesign as_design_to_fit(const Rcpp::List& plan) {
  DecoderDesign design = as_design(plan);
  if (design.measured) {
    const Rcpp::List grid = plan["grid"];
    design.smoother = {matrix_in(grid, "places"), vector_in(grid, "periods")};
  }
  return design;
}

CellLocator as_locator(const Rcpp::List& grid) {
  return {matrix_in(grid, "centres"), vector_in(grid, "periods")};
}

// The wanted rows that have no missing value.
FeatureSet as_features(SEXP features, const Rcpp::LogicalVector& wanted) {
  FeatureSet set{as_view(features), {}};
  const Vector sums = set.x.map().rowwise().sum();
  for (int row = 0; row < set.x.rows; ++row) {
    if (wanted.at(row) && !std::isnan(sums[row])) set.rows.push_back(row);
  }
  return set;
}

std::vector<FeatureSet> as_tests(const Rcpp::List& tests,
                                 const Rcpp::List& plan) {
  std::vector<FeatureSet> sets;
  for (const SEXP test : tests) sets.push_back(as_features(test, plan["test"]));
  return sets;
}

double ceiling_of(const DecoderDesign& design, const std::vector<int>& rows) {
  if (rows.empty()) return 0;
  const Sample all(std::vector<double>(design.y.size()), design.y,
                   design.stratum);
  return stimulus_entropy(all.select({rows.begin(), rows.end()}));
}

std::vector<double> settings(const Decoder& decoder) {
  return {decoder.shrinkage,
          decoder.select,
          decoder.calibration.gain,
          decoder.calibration.lapse,
          std::isnan(decoder.kernel) ? NA_REAL : decoder.kernel,
          decoder.inner_information};
}

Rcpp::List saved_decoder(const Decoder& decoder) {
  Rcpp::List readouts;
  for (const Readout& own : decoder.readouts) {
    const Expansion& expansion = own.expansion;
    std::vector<int> pairs;
    for (const auto& [a, b] : expansion.pairs) {
      pairs.insert(pairs.end(), {a + 1, b + 1});
    }
    readouts.push_back(
        Rcpp::List::create(Named("centre") = to_r(own.centre),
                           Named("weights") = to_r(own.weights),
                           Named("offset") = to_r(own.offset),
                           Named("kind") = static_cast<int>(expansion.kind),
                           Named("origin") = to_r(expansion.centre),
                           Named("scale") = to_r(expansion.scale),
                           Named("axes") = to_r(expansion.axes),
                           Named("landmarks") = to_r(expansion.landmarks),
                           Named("pairs") = pairs));
  }
  return Rcpp::List::create(Named("readouts") = readouts,
                            Named("gain") = decoder.calibration.gain,
                            Named("lapse") = decoder.calibration.lapse);
}

void require_unaltered(bool fits) {
  if (!fits) Rcpp::stop("The fit's decoder has been altered.");
}

Expansion as_expansion(const Rcpp::List& saved, Index responses) {
  using Kind = Expansion::Kind;
  const int kind = saved["kind"];
  require_unaltered(kind >= 0 && kind <= static_cast<int>(Kind::kBumps));
  Expansion own{static_cast<Kind>(kind),       vector_in(saved, "origin"),
                vector_in(saved, "scale"),     matrix_in(saved, "axes"),
                matrix_in(saved, "landmarks"), {}};
  if (own.kind < Kind::kProducts) return own;
  const std::vector<int> pairs = from_zero(saved["pairs"]);
  for (const int unit : pairs) require_unaltered(unit >= 0 && unit < responses);
  for (std::size_t k = 1; k < pairs.size(); k += 2) {
    own.pairs.push_back({pairs[k - 1], pairs[k]});
  }
  const bool turned = own.axes.size() > 0;
  require_unaltered(own.centre.size() == responses &&
                    own.scale.size() == responses &&
                    (!turned || own.axes.rows() == responses) &&
                    (own.kind != Kind::kBumps ||
                     (turned && own.landmarks.rows() == own.axes.cols())));
  return own;
}

Decoder as_decoder(const Rcpp::List& saved, Index responses, Index classes) {
  Decoder decoder;
  decoder.calibration = {saved["gain"], saved["lapse"]};
  for (const Rcpp::List own : list_in(saved, "readouts")) {
    decoder.readouts.push_back(
        {as_expansion(own, responses), vector_in(own, "centre"),
         matrix_in(own, "weights"), vector_in(own, "offset")});
    const Readout& last = decoder.readouts.back();
    const Index width = last.expansion.width(responses);
    require_unaltered(width > 0 && last.centre.size() == width &&
                      last.weights.rows() == width &&
                      last.weights.cols() == classes &&
                      last.offset.size() == classes);
  }
  return decoder;
}

}  // namespace
}  // namespace infobound

// The matrices by trial have a column for each test, and NA where not tested.
// The probabilities and located values are of the first test's own rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_cross_validate(SEXP features, Rcpp::List tests, Rcpp::List plan,
                              bool keep_probabilities, Rcpp::List control) {
  using namespace infobound;
  const FeatureSet training = as_features(features, plan["train"]);
  const std::vector<FeatureSet> sets = as_tests(tests, plan);
  Context context = make_context(control);
  const DecoderDesign design = as_design_to_fit(plan);
  const MeasuredValues measured{matrix_in(plan, "values"),
                                as_locator(list_in(plan, "grid"))};
  const CrossValidation result =
      cross_validate(context, design, measured, from_zero(plan["fold"]),
                     training, sets, keep_probabilities);

  const Index trials = training.x.rows;
  Matrix information = Matrix::Constant(trials, sets.size(), NA_REAL);
  Matrix error = information.topRows(measured.values.rows());
  Rcpp::IntegerMatrix guess(trials, sets.size());
  guess.fill(NA_INTEGER);
  std::vector<double> worst, ceiling, tuning;
  for (std::size_t t = 0; t < sets.size(); ++t) {
    const Decoded& own = result.tests[t];
    for (std::size_t k = 0; k < sets[t].rows.size(); ++k) {
      information(sets[t].rows[k], t) = own.information[k];
      guess(sets[t].rows[k], t) = own.guess[k] + 1;
      if (error.size() > 0) error(sets[t].rows[k], t) = own.error[k];
    }
    worst.push_back(own.worst.size() > 0 ? own.worst.minCoeff() : NA_REAL);
    ceiling.push_back(ceiling_of(design, sets[t].rows));
  }
  for (const Decoder& decoder : result.decoders) {
    for (const double value : settings(decoder)) tuning.push_back(value);
  }
  const Decoded& first = result.tests.at(0);
  return Rcpp::List::create(
      Named("information") = to_r(information), Named("guess") = guess,
      Named("error") = to_r(error), Named("worst") = worst,
      Named("ceiling") = ceiling, Named("tuning") = tuning,
      Named("probabilities") = to_r(first.probabilities),
      Named("located") = to_r(first.located),
      Named("blind_error") = to_r(first.blind_error));
}

// `moves` is one of plan_relabellings() in R. The first row is the observed.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_decoder_statistics(SEXP features, Rcpp::List tests,
                                           Rcpp::List plan, Rcpp::List moves,
                                           Rcpp::List labellings,
                                           int permutations,
                                           Rcpp::List control) {
  using namespace infobound;
  DecoderShuffles shuffles{
      as_plan(moves["shuffles"]), from_zero(moves["first"]),
      from_zero(moves["item"]),   {},
      from_zero(plan["fold"]),    permutations + 1};
  for (const Rcpp::List own : labellings) {
    shuffles.labellings.push_back(
        {from_zero(own["y"]), from_zero(own["level"]), own["contrasts"]});
  }
  Context context = make_context(control);
  return to_r(decoder_statistics(context, as_design(plan), shuffles,
                                 as_features(features, plan["train"]),
                                 as_tests(tests, plan)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_fit_decoder(SEXP features, Rcpp::List plan, Rcpp::List control) {
  using namespace infobound;
  const FeatureSet training = as_features(features, plan["train"]);
  Context context = make_context(control);
  const DecoderDesign design = as_design_to_fit(plan);
  const ConditionalDecoder decoder =
      fit_conditional(Algebra(context), training.x, design, training.rows);
  Rcpp::List separate(decoder.separate.size());
  for (R_xlen_t z = 0; z < separate.size(); ++z) {
    separate[z] = saved_decoder(decoder.separate[z]);
  }
  return Rcpp::List::create(
      Named("shared") = saved_decoder(decoder.shared),
      Named("means") = to_r(decoder.means), Named("separate") = separate,
      Named("on_separate") = decoder.on_separate,
      Named("prior") = to_r(expected_shares(design, training.rows)));
}

// For trials of one stratum, which is numbered from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_decode(Rcpp::List saved, SEXP features, int stratum,
                               Rcpp::List control) {
  using namespace infobound;
  const View x = as_view(features);
  const Matrix priors = matrix_in(saved, "prior");
  ConditionalDecoder decoder{as_decoder(saved["shared"], x.cols, priors.rows()),
                             matrix_in(saved, "means"),
                             {},
                             saved["on_separate"]};
  // Only the stratum's own is read, since there may be thousands.
  const Rcpp::List separate = list_in(saved, "separate");
  require_unaltered(stratum >= 1 && stratum <= priors.cols());
  if (separate.size() > 0) {
    require_unaltered(separate.size() == priors.cols() &&
                      decoder.means.cols() == priors.cols() &&
                      decoder.means.rows() == x.cols);
    decoder.separate.resize(separate.size());
    decoder.separate[stratum - 1] =
        as_decoder(separate[stratum - 1], x.cols, priors.rows());
  }
  Context context = make_context(control);
  return to_r(decoder.decode(Algebra(context), x.map(), stratum - 1,
                             priors.col(stratum - 1))[0]);
}

// `grid` is from stimulus_grid() in R.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_locate(Rcpp::List grid, SEXP probabilities,
                               Rcpp::List control) {
  using namespace infobound;
  const View q = as_view(probabilities);
  const Matrix centres = matrix_in(grid, "centres");
  require_unaltered(centres.rows() == q.cols &&
                    centres.cols() == vector_in(grid, "periods").size());
  Context context = make_context(control);
  return to_r(as_locator(grid).locate(Algebra(context), q.map()));
}
