#' How much information does a response carry about the stimulus?
#'
#' `bbmi()` estimates the mutual information between a stimulus and a response
#' that has an order, such as a spike count. That is how much, in bits, seeing
#' the response narrows down which stimulus was shown. You do not have to choose
#' bins for the response, and the estimate comes with its uncertainty. The name
#' stands for Bayesian binning of mutual information.
#'
#' @section Reading the result:
#' The method is Bayesian. It starts from a *prior*, which says what is
#' plausible before the data are seen, and ends with a *posterior*, which says
#' how probable each amount of information is afterwards.
#' * The `estimate` and its `sd` are the mean and the standard deviation of the
#'   posterior. Both allow for the chance that there is no information at all.
#' * The *credible interval* holds the true information with a probability of at
#'   least 95%, unless you change `level`. It starts at exactly 0 if the chance
#'   of no information is above 2.5%. Its top supposes that there is some
#'   information. [confint.bbmi()] has the details.
#' * The *ceiling* is the information that a perfect response would carry. Under
#'   the default prior, the estimate and the interval are never above it.
#' * The *Bayes factor* says how many times more probable the data are if the
#'   response depends on the stimulus than if it does not.
#'
#' Report the estimate, its interval and the Bayes factor. If there is no
#' evidence of information, the top of the interval says how much the unit could
#' still carry. The same input always gives the same result.
#'
#' @section Formulas:
#' | Formula | Gives the information |
#' |---|---|
#' | `count ~ stimulus` | about a label, such as an object's name |
#' | `count ~ stimulus + position` | about the combinations of two labels |
#' | `count ~ continuous(x, y)` | about a measured, [continuous()] quantity |
#' | `count ~ circular(direction)` | about an angle |
#' | `circular(phase) ~ stimulus` | in an angle, wherever its zero lies |
#' | `cbind(a, b) ~ stimulus` | in two to four responses together |
#'
#' A vertical bar adds a *condition*, which is something to take as already
#' known. So `count ~ stimulus | block` is what the count tells about the
#' stimulus to someone who knows the block. A condition may be measured, as in
#' `count ~ stimulus | continuous(speed)`, and several may be combined, as in
#' `block + continuous(speed)`.
#'
#' With a label as the condition, the result is the mean over its levels, each
#' weighted by its number of trials. The default prior learns from the data
#' whether the unit responds in the same way at every level and, if it does not,
#' at how many levels it carries information. [prior_dirichlet()] takes only one
#' response, and only labels as the stimulus and the condition.
#'
#' A data frame that holds several units is refused, because their rows would be
#' mixed as if they came from one neuron. Take one unit with [subset()], or add
#' `| unit` to the formula for their mean.
#'
#' @section Time and drift:
#' A neuron's rate often drifts. If the stimulus also changes slowly, the drift
#' looks like tuning, and the trials are worth less than their number. The
#' default prior allows for that, and `print()` says so when it matters. The
#' order of the trials comes from `time`, from an `onset` or `trial` column of
#' `data`, or else from the order of the rows. But rows that look sorted, as
#' when those of each stimulus all lie together, are taken as independent
#' trials. So are those in a table of counts, which has no order.
#' [infobound-experiment] has the rules.
#'
#' @section Method:
#' The default, [prior_adaptive()], gives a probability of 1/2 to independence,
#' which means no information. It shares the other half among seven *shapes*.
#' A shape is one way in which the probability of each stimulus could change as
#' the response grows. Six shapes are smooth curves. The seventh is a series of
#' steps, and covers every way to divide the responses into bins. The result is
#' the average over all of these, each weighted by how well it explains the
#' data. `vignette("methods", package = "infobound")` has the formulas.
#'
#' The default prior takes any number of distinct responses. For up to 100, the
#' sum over the ways to bin is exact. With more, a bin may end only at certain
#' cuts. These start as 64 to 512 quantiles, or up to four for each stimulus,
#' and more are added wherever a boundary is likely. Each cut is weighted by the
#' number of values that it stands for, so the result approximates the full sum.
#'
#' The smooth shapes are fitted by Laplace's approximation, which treats the
#' posterior of their coefficients as normal. Every shape allows, approximately,
#' for the fact that the experimenter chose how often to show each stimulus.
#' The shapes themselves were chosen on simulations.
#'
#' Responses that differ only by rounding error are taken as equal. Such errors
#' arise when equal latencies are found by subtracting different onsets. To be
#' merged, responses must agree to 8 digits, and be 100,000 times closer than
#' any other two.
#'
#' @section Where the estimate can mislead:
#' In simulations, the estimate is on average up to 0.2 bits too low in each of
#' three cases. One is a tuned unit with only 2 trials of each stimulus. Another
#' is a unit whose responses to each stimulus have a sharply limited range. The
#' third is a unit that switches between two states. The 95% interval held the
#' truth as seldom as 72% of the time in the second case, and 87% in the third.
#'
#' The estimate is up to 0.2 bits too high when many stimuli, with few trials
#' each, fall into a few sharply distinct classes. If you know the classes, use
#' them as the stimuli.
#'
#' A response that never varies, such as that of a unit with no spikes, gives 0
#' for the estimate and for both ends of the interval. That is no upper limit,
#' since more trials might have shown a spike.
#'
#' The effect of measured conditions is taken to be smooth. The fit allows for
#' what they predict of the stimulus, and also for what they predict of the
#' response. So a response that only follows the conditions seldom passes for
#' information, though it can if they drive both it and the stimulus in a very
#' sharp peak. The permutation tests of [bbmi_scan()] rely less on smoothness.
#' If a label is a condition too, and it has about ten trials or fewer in each
#' level, the estimate can be a third too low.
#'
#' A strong trend in the response, such as bleaching, can read as half a bit or
#' more about a slow measured stimulus that passes each value only a few times.
#' The response then tells the time, and the time tells the stimulus. Remove
#' such a trend first.
#'
#' @section Limits:
#' Input beyond these limits is refused at once.
#' * There may be 10,000 stimuli, and as many levels of a condition.
#' * There may be 4 responses and measured conditions in all. With more than one
#'   of them, there may be only 100 stimuli.
#' * A measured stimulus or condition may have 2 dimensions.
#' * Vectors may hold 100 million trials, and a table 1e12.
#' * The `support` of [prior_dirichlet()] may have 20,000 values.
#' * The number of response values that are kept apart, times the number of
#'   bins, may be 8 million.
#' * The number of those values, times the number of stimuli, may be 20 million.
#'   If no two responses are equal, these limits allow 1,000 stimuli with four
#'   or more trials each, or 1,400 with two. Such a fit can take minutes.
#'
#' @param x The response of each trial: a numeric or logical vector, an ordered
#'   factor, or a matrix with up to four responses in its columns. It may
#'   instead be a formula. It may also be a [table()] of counts, with responses
#'   in rows, stimuli in columns and any conditions in layers; row names that
#'   are numbers are then read as numbers.
#' @param y Vector or factor with the stimulus of each trial, or a result of
#'   [continuous()] or [circular()]. After a formula, it is the data frame.
#' @param prior A `bb_prior`: [prior_adaptive()] or [prior_dirichlet()].
#' @param max_bins Whole number: the most bins to allow. With `NULL`, the limit
#'   starts at 32, or at twice the number of stimuli if that is more. It is then
#'   doubled for as long as the data favour numbers of bins close to it.
#' @param support Vector of all the values that the response could take, in
#'   order. The Dirichlet and fixed priors spread their probability over these,
#'   and the adaptive prior does not depend on them. `NULL` means the whole
#'   numbers from the least response to the greatest, or the levels of an
#'   ordered factor. For other responses it means 256 equal bins over their
#'   range.
#' @param level Number between 0 and 1: the probability in the interval.
#' @param draws Whole number, from 100 to 10 million: how many random draws from
#'   the posterior give the interval under [prior_dirichlet()]. The default
#'   prior needs no draws. Under either prior, 0 skips the interval.
#' @param base Number: the base of the logarithm, 2 for bits or `exp(1)` for
#'   nats.
#' @param na.rm Flag: drop trials with a missing value, and record how many?
#' @param data Data frame in which a formula's names are looked up.
#' @param threads Whole number of threads. Results do not depend on it.
#' @param independent Flag: are the trials known to be independent? If so, the
#'   check for drift is skipped.
#' @param time Numbers or dates that put the trials in order, or `NULL`. With a
#'   formula, it may name a column of `data`.
#' @return A list of class `bbmi`, which has [methods][bbmi-methods] to print
#'   and tabulate it. These fields hold the result:
#' * `estimate`, `sd` and `conf_int` are the information, its standard deviation
#'   and its credible interval.
#' * `ceiling` is the entropy of the stimulus. With a label as the condition, it
#'   is the entropy that remains when the label is known. The Dirichlet prior
#'   treats that entropy as uncertain too, so its interval can pass the ceiling.
#' * `log_bf` is the natural log of the Bayes factor. `p_dependent` is the
#'   probability that there is any information, and `log_odds` is the natural
#'   log of its odds. Under drift, these two also allow for the chance that the
#'   response is steady after all. All three are `NA` under the Dirichlet prior,
#'   which does not consider independence.
#' * `bound`, under the default prior, is the information that the model shows
#'   when it predicts each trial's stimulus from the other trials. It is a
#'   cautious figure, and the interval never starts above it.
#'
#' These describe the model:
#' * `shapes`, under the default prior, is a data frame of each `shape`, its
#'   `log_evidence` against independence, and its `posterior` probability. With
#'   several responses or measured conditions, `uses` says which of them the
#'   shape depends on.
#' * `bins` is a data frame of each number of `bins`, with its `log_evidence`
#'   and `posterior`, for each `condition` if there is one. It is there when
#'   just one quantity is binned. Under the default prior it describes the
#'   steps, and one bin stands for independence.
#' * `entropy`, under the Dirichlet prior, is a data frame of `term`, `estimate`
#'   and `sd`. The terms are the entropies of the response (`"x"`), of the
#'   stimulus (`"y"`) and of both (`"xy"`).
#' * `predictive` and `boundaries`, under the Dirichlet prior with no condition,
#'   give the distribution of the response, as in [bb_density()].
#'
#' These describe the data:
#' * `n` counts the trials that were used, and `n_dropped` those that `na.rm`
#'   dropped.
#' * `n_effective` is how many independent trials they are worth, given drift.
#' * `n_rounded` counts the distinct responses that were merged as rounding
#'   errors.
#' * `quantile_cells` is the number of narrow bins into which the responses were
#'   cut if they were too many to keep apart, and otherwise `NA`.
#' * `counts`, `base`, `level` and `prior` are the data and the settings.
#' @seealso [plot.bbmi()], [specific_information()], [posterior_draws()] and
#'   [predict.bbmi()] take a fit further. [infobound-glossary] explains the
#'   terms.
#' @inherit priors references
#' @examples
#' neuron <- subset(it_counts, unit == "bp1001spk_04A")
#' bbmi(count ~ stimulus, neuron)
#'
#' # What the count tells about the object when its position is known.
#' bbmi(count ~ stimulus | position, neuron)
#'
#' # Two neurons that were recorded together.
#' neuron$other <- subset(it_counts, unit == "bp1001spk_01A")$count
#' summary(bbmi(cbind(count, other) ~ stimulus, neuron))
#'
#' # From a table of counts, in nats.
#' bbmi(table(neuron$count, neuron$stimulus), base = exp(1))$estimate
#' @export
bbmi <- function(x, y, prior = prior_adaptive(), max_bins = NULL,
                 support = NULL, level = 0.95, draws = 4000, base = 2,
                 na.rm = FALSE, # nolint: object_name_linter.
                 data = NULL, threads = getOption("infobound.threads", 2),
                 independent = FALSE, time = NULL) {
  check_given(x)
  settings <- bbmi_settings(prior, max_bins, support, level, draws, base)
  simple_for <- if (prior$kind == "dirichlet") "prior_dirichlet()"
  tally <- tally_trials(
    x, if (!missing(y)) y, data, na.rm, simple_for, rlang::enquo(time),
    ignores_drift(prior, independent)
  )
  fit_tally(tally, settings, threads)
}
