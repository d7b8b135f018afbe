// What is computed from the points alone: their axes, features and mixtures.
#include "glue_infomax.h"
#include "infomax/axes.h"
#include "infomax/features.h"
#include "infomax/population_information.h"

using namespace infobound;
using namespace infobound::infomax;
using Rcpp::List;
using Rcpp::Named;

// The means and variances of the columns, with no copy of them.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_im_columns(SEXP x) {
  const View points = as_view(x);
  const Vector means = column_means(points);
  Vector variances(points.cols);
  for (Index j = 0; j < points.cols; ++j) {
    variances[j] = (points.map().col(j).array() - means[j]).square().mean();
  }
  return List::create(Named("mean") = to_r(means),
                      Named("variance") = to_r(variances));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_im_medians(SEXP x) {
  return to_r(column_medians(as_view(x)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_im_affine(SEXP x, SEXP from, SEXP weights, SEXP to,
                                  Rcpp::List control) {
  Core core(control);
  const View points = as_view(x), map = as_view(weights);
  const auto suits = [](SEXP v, Index n) {
    return Rf_isNull(v) || Rf_xlength(v) == n;
  };
  if (points.cols != map.rows || !suits(from, map.rows) ||
      !suits(to, map.cols)) {
    Rcpp::stop("The matrices do not conform.");
  }
  return to_r(affine(core.algebra, points, as_view(from), map, as_view(to)));
}

// With k = 0, all the axes that are not null.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_im_axes(SEXP x, int k, Rcpp::List control) {
  Core core(control);
  const Axes axes = k == 0 ? span_of(core.algebra, as_view(x))
                           : principal_axes(core.algebra, as_view(x), k);
  return List::create(Named("vectors") = to_r(axes.vectors),
                      Named("scores") = to_r(axes.scores),
                      Named("values") = to_r(axes.values));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_im_cells(SEXP points, int most, double norm,
                        Rcpp::List control) {
  Core core(control);
  const Cells cells = group_points(core.context, as_view(points), most, norm);
  return List::create(Named("input") = to_r(cells.means),
                      Named("mass") = to_r(cells.mass));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_im_fit_mixture(SEXP points, int components, double ridge,
                              double seed, Rcpp::List control) {
  Core core(control);
  List result;
  for (const Component& part : fit_mixture(core.algebra, as_view(points),
                                           components, ridge, as_seed(seed))) {
    result.push_back(List::create(Named("weight") = part.weight,
                                  Named("mean") = to_r(part.mean),
                                  Named("covariance") = to_r(part.covariance)));
  }
  return result;
}

// Squared distances or, given a `walk`, the chances of its steps.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_im_distances(SEXP a, SEXP b, SEXP walk,
                                     Rcpp::List control) {
  Core core(control);
  Matrix distances = squared_distances(core.algebra, as_view(a), as_view(b));
  if (Rf_isNull(walk)) return to_r(distances);
  const Fields steps(walk);
  return to_r(
      step_chances(core.algebra,
                   {static_cast<Index>(steps.number("neighbours")),
                    steps.number("sharpness"), steps.view("scales").map()},
                   std::move(distances)));
}

// From each point to its neighbour of this rank.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_im_neighbours(SEXP x, int rank, Rcpp::List control) {
  Context context = make_context(control);
  return to_r(nearest_distances(context, as_view(x), rank));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_im_factor_gram(SEXP gram, Rcpp::List control) {
  Core core(control);
  const FeatureMap map = factor_gram(core.algebra, as_view(gram).map());
  Rcpp::IntegerVector pivots(map.pivots.begin(), map.pivots.end());
  for (int& pivot : pivots) ++pivot;
  return List::create(Named("pivots") = pivots,
                      Named("offsets") = to_r(map.offsets),
                      Named("projection") = to_r(map.projection));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_im_slowest_modes(SEXP landmarks, int k, Rcpp::List control) {
  Core core(control);
  const View points = as_view(landmarks);
  Walk walk;
  const Matrix modes = slowest_modes(
      core.algebra, squared_distances(core.algebra, points, points), k, walk);
  return List::create(
      Named("projection") = to_r(modes),
      Named("walk") =
          List::create(Named("neighbours") = static_cast<int>(walk.neighbours),
                       Named("sharpness") = walk.sharpness,
                       Named("scales") = to_r(walk.scales)));
}
