#' Glossary
#'
#' The terms that the help pages and printed results use.
#'
#' @section Measuring information:
#' \describe{
#'   \item{Mutual information}{How much seeing the response reduces the
#'     uncertainty about the stimulus. One bit halves the number of equally
#'     likely candidates. A nat is 1.44 bits; `base = exp(1)` gives nats.}
#'   \item{Entropy}{The uncertainty about one variable.}
#'   \item{Ceiling}{The most that an estimate or bound could be: for [bbmi()],
#'     the entropy of the stimulus.}
#'   \item{Binning}{A division of the ordered responses, or of time, into runs
#'     called bins.}
#'   \item{Support}{The values that a distribution is spread over, observed or
#'     not.}
#'   \item{Evidence}{The probability of the data under a model, averaged over
#'     its unknowns. `log_evidence` is always a natural log.}
#'   \item{Bayes factor}{The evidence for dependence over that for
#'     independence. `log_bf` is its natural log: 2.3 is a factor of 10.}
#'   \item{Credible interval}{A range that holds the value with a stated
#'     probability, given the data and the model. It is the field `conf_int`.}
#'   \item{Specific information}{How far one stimulus's responses differ from
#'     those to all stimuli. See [specific_information()].}
#'   \item{Conditional information}{What the response still tells when another
#'     label or measured quantity, the condition, is known.}
#'   \item{Shape}{One form of the stimulus's probability given the response:
#'     steps, or a smooth curve. [bbmi()] averages over seven.}
#'   \item{Design effect}{The factor by which drift makes trials worth less than
#'     their number, when the stimulus changes slowly. See
#'     [infobound-experiment].}
#'   \item{Plug-in estimate}{The information of the observed frequencies. It is
#'     too high when trials are few. See [mi_classic()].}
#' }
#'
#' @section Spikes:
#' \describe{
#'   \item{Unit}{A recorded neuron, or a cluster of spikes.}
#'   \item{Onset}{A trial's time zero. In the summary of a scan, the time by
#'     which information has arrived.}
#'   \item{Span}{The time around the onset in which a trial was recorded.}
#'   \item{Window}{A stretch of time that includes its start and not its end.}
#'   \item{Label}{Anything known about each trial, such as its stimulus.}
#'   \item{Adjusted p-value}{One that allows for testing many windows, and
#'     perhaps many units. See [bbmi_scan()].}
#'   \item{Pseudo-population}{Units recorded apart, joined by matching trials of
#'     the same stimulus. See [mi_decode()].}
#'   \item{Synergy}{What two units tell together, less the sum of what each
#'     tells alone. Below zero it is redundancy. See [mi_pairs()].}
#'   \item{Transfer entropy}{What one unit's past tells about another's present,
#'     beyond that unit's own past. See [mi_transfer()].}
#'   \item{Intersection information}{The part of a response's information about
#'     the stimulus that bears on the animal's choice. See [mi_choice()].}
#'   \item{Gain of timing}{What a spike train tells beyond its count. See
#'     [mi_timing()].}
#' }
#'
#' @section Maximising information:
#' \describe{
#'   \item{Encoder, decoder}{The noisy map from an input to its code, and a
#'     guess at the input's distribution given the code.}
#'   \item{Energy}{The decoder's mean log probability of the true input. The IM
#'     algorithm maximises it. It depends on the input's units.}
#'   \item{Gain}{The energy less that of a decoder that ignores the code. It is
#'     not a bound, and can exceed the information.}
#'   \item{Bound}{A true lower bound on the information. For data points it is
#'     the point bound, which cannot pass the log of their number.}
#'   \item{Filter}{Weights whose sum over a stimulus gives one number, the
#'     projection. See [im_dimensions()].}
#'   \item{Capacity}{The most information that any frequencies of the stimuli
#'     would give. See [mi_capacity()].}
#'   \item{CDMA}{Code division multiple access: several users send a bit at
#'     once, each multiplied by their own code of several chips.}
#'   \item{MPM, MAP}{Deciding each bit by its own posterior, or all bits by
#'     their most probable combination.}
#' }
#'
#' @name infobound-glossary
#' @aliases glossary
NULL
