#' Glossary
#'
#' This page explains the terms that the help pages and printed results use.
#' Within each section, later terms build on earlier ones.
#'
#' @section Recordings:
#' \describe{
#'   \item{Unit:}{One recorded neuron, cluster of spikes or channel.}
#'   \item{Trial:}{One presentation of a stimulus, with what was recorded.}
#'   \item{Label:}{Something that is known about each trial, such as the object
#'     that was shown. Its values are names, with no order.}
#'   \item{Measured quantity:}{Something known about each trial whose values
#'     have an order, such as speed. See [continuous()].}
#'   \item{Stimulus:}{The label or measured quantity that the information is
#'     about. It need not be sensory: it may be a choice or a place.}
#'   \item{Onset:}{A trial's time zero. In the summary of a scan, it is instead
#'     the time by which information has arrived.}
#'   \item{Span:}{The time around the onset in which a trial was recorded.}
#'   \item{Window:}{A stretch of time that includes its start but not its end.}
#'   \item{Response:}{One number for a unit in a trial, such as its count of
#'     spikes in a window.}
#'   \item{Tuning:}{The way in which a unit's response depends on the stimulus.
#'     A unit is *tuned* if it does.}
#'   \item{Scan:}{The same analysis, repeated in a series of windows.}
#'   \item{Drift:}{A slow change in a unit's responses during a session.}
#'   \item{Gain:}{A factor that multiplies something, such as a trial's firing
#'     rate in [bb_psth()] or a decoder's scores in [mi_decode()]. Two other
#'     results are named `gain`; see "What timing adds" and "Energy above
#'     baseline" below.}
#' }
#'
#' @section Information:
#' \describe{
#'   \item{Entropy:}{How uncertain a variable is, written H. A choice among 2, 4
#'     or 8 equally likely stimuli has an entropy of 1, 2 or 3 bits.}
#'   \item{Mutual information:}{How much the entropy of the stimulus falls, on
#'     average, once you see the response. It is often called just the
#'     information. It is 0 if the two are *independent*, which means that every
#'     stimulus gives the same distribution of responses.}
#'   \item{Bit, nat:}{The measures of entropy and information. One bit halves
#'     the number of equally likely candidates. A nat is 1.44 bits, and
#'     `base = exp(1)` gives results in nats.}
#'   \item{Ceiling:}{The most that an estimate or a bound could be. For
#'     [bbmi()], it is the entropy of the stimulus.}
#'   \item{Specific information:}{The information about one stimulus: how far
#'     the responses to it differ from the responses to all stimuli. See
#'     [specific_information()].}
#'   \item{Condition:}{A label or measured quantity that is taken as already
#'     known. The *conditional information* is what the response tells about the
#'     stimulus beyond it. To compare the conditions of an experiment, such as
#'     with and without a drug, use `by` in [bbmi_scan()] instead.}
#'   \item{Plug-in estimate:}{The information that you get by treating the
#'     observed frequencies as the true probabilities. It is too high when
#'     trials are few. See [mi_classic()].}
#' }
#'
#' @section Estimates and tests:
#' \describe{
#'   \item{Prior, posterior:}{How probable each possibility is before the data
#'     are seen, and after. The `estimate` of [bbmi()] is the mean of the
#'     posterior of the information.}
#'   \item{Credible interval:}{A range that holds the true value with at least a
#'     stated probability, given the data and the model. It is `conf_int` in a
#'     fit, and runs from `conf_low` to `conf_high` in a table.}
#'   \item{Confidence interval:}{A range that would hold the true value in a
#'     stated share of repeated experiments. Results that have no posterior,
#'     such as a decoder's, give one in the same fields.}
#'   \item{Evidence:}{The probability of the data under a model, averaged over
#'     the model's unknowns. `log_evidence` is always its natural log.}
#'   \item{Bayes factor:}{The evidence that the response depends on the
#'     stimulus, divided by the evidence that it does not. `log_bf` is its
#'     natural log, so a `log_bf` of 2.3 is a factor of 10.}
#'   \item{Upper limit:}{The top of the credible interval. It is the most
#'     information that a unit is likely to carry, if it carries any.}
#'   \item{Bin, binning:}{A bin is a range of neighbouring responses or times. A
#'     binning is one way to divide all of them into bins.}
#'   \item{Support:}{All the values that a response could take, whether or not
#'     they were observed.}
#'   \item{Shape:}{One way in which the probability of each stimulus could
#'     change as the response grows: in steps, or along a smooth curve. [bbmi()]
#'     averages over seven shapes.}
#'   \item{Pooled estimate:}{A unit's estimate under a prior that is learned
#'     from all the units of a scan. See [bbmi_scan()].}
#'   \item{Design effect:}{The factor by which drift makes trials worth less
#'     than their number, when the stimulus changes slowly. See
#'     [infobound-experiment].}
#'   \item{Permutation test:}{A test that repeats an analysis many times with
#'     the labels shuffled among the trials. Its p-value is the share of
#'     shuffles that do at least as well as the real labels. A large Bayes
#'     factor can lower it further; see [infobound_table].}
#'   \item{Adjusted p-value:}{A p-value that allows for having tested many
#'     windows, and perhaps many units. See [bbmi_scan()].}
#'   \item{Decoder:}{A rule that takes the responses and gives a probability to
#'     each stimulus. See [mi_decode()].}
#'   \item{Fold, held-out trial:}{To score a decoder fairly, the trials are
#'     split into groups called folds. Each fold in turn is held out of the
#'     training, and then decoded. This is called cross-validation.}
#'   \item{Lower bound:}{An amount that the true information is at least, apart
#'     from sampling error. A decoder's score on held-out trials gives one,
#'     since a better decoder might find more.}
#' }
#'
#' @section Populations, pairs and timing:
#' \describe{
#'   \item{Pseudo-population:}{Units that were recorded at different times, and
#'     are joined by matching trials of the same stimulus. See [mi_decode()].}
#'   \item{Synergy:}{What two units tell together, less the sum of what each
#'     tells alone. If it is negative, the pair is called *redundant*. See
#'     [mi_pairs()].}
#'   \item{Transfer entropy:}{What one unit's past tells about another's
#'     present, beyond what the second unit's own past tells. See
#'     [mi_transfer()].}
#'   \item{Feature transfer:}{The part of that transfer which is about the
#'     stimulus. See [mi_feature_transfer()].}
#'   \item{Intersection information:}{The part of a response's information about
#'     the stimulus that also bears on the animal's choice. See [mi_choice()].}
#'   \item{What timing adds:}{What a spike train tells beyond its count of
#'     spikes. It is the column `gain` of [mi_timing()].}
#' }
#'
#' @section Maximising information:
#' \describe{
#'   \item{Encoder:}{A noisy map from an input to its code, such as from an
#'     image to the responses of model neurons. Here a decoder goes back from
#'     the code to a distribution over inputs.}
#'   \item{Energy:}{The mean log probability that the decoder gives to the true
#'     input. It changes with the scale on which the input is measured.}
#'   \item{IM algorithm:}{Information maximisation, which raises the energy by
#'     improving the encoder and the decoder in turn.}
#'   \item{Energy above baseline:}{The energy, less that of a decoder that
#'     ignores the code. It is the field `gain` of an `im_` fit. It can be far
#'     above the information or below it, so do not report it as an amount of
#'     information. It is a lower bound only if the inputs really have the
#'     distribution that the baseline assumes. In two cases it is never below
#'     the fit's `information`: for [im_linear()] with the mixture decoder, and
#'     with the full decoder and no `ridge`. See [im_fit].}
#'   \item{Point bound:}{A true lower bound on what the code tells about which
#'     of the data points was sent. It is the field `bound` of an `im_` fit, and
#'     cannot exceed the log of the number of points.}
#'   \item{Filter, projection:}{A filter has a weight for each part of a
#'     stimulus, such as each pixel. The weighted sum is one number, called the
#'     projection. See [im_dimensions()].}
#'   \item{Capacity:}{The most information that a unit could carry about its
#'     stimuli, if you were free to choose how often each is shown. See
#'     [mi_capacity()].}
#'   \item{CDMA:}{Code division multiple access, in which several users each
#'     send a bit over one channel at the same time. Each bit is multiplied by
#'     its user's own code, a short series of numbers called chips.}
#'   \item{MPM, MAP:}{Two ways to decide which bits were sent. MPM (maximum
#'     posterior marginal) takes each bit's most probable value. MAP (maximum a
#'     posteriori) takes the most probable combination of all the bits.}
#' }
#'
#' @name infobound-glossary
#' @aliases glossary
NULL
