#' How an experiment is read
#'
#' Every measure needs to know which trials there are, in what order, with what
#' labels, and how far they can be trusted to be independent. All of them work
#' that out in the one way that this page describes.
#'
#' @section Labels:
#' Where a measure of a recording asks for a `stimulus` or a `condition`, you
#' can give any of these:
#'
#' | Argument | Meaning |
#' |---|---|
#' | `"object"` | One column of `x$trials` |
#' | `c("object", "position")` | The combinations of several |
#' | `continuous(speed)`, `circular(direction)` | A measured quantity |
#' | `factor(image)` | Numbers that are only labels |
#' | `~ object + position` | The same, as a formula that a script can pass on |
#'
#' The decoders, [mi_timing()] and [mi_direct()] need a stimulus that is labels.
#' Elsewhere a plain number may be read either way: see [continuous()]. Labels
#' that differ by rounding error alone, such as 0.3 and `0.1 * 3`, are one.
#' [mi_choice()] compares repeats of a stimulus, so it too takes only labels.
#'
#' A label's name changes no result, unless it is one to which [spike_trials()]
#' gives a role. Even those have no role while they are the stimulus.
#'
#' A missing label is an error. With `na.rm = TRUE` its trial is left out.
#' `print()` says how many trials a result left out, and why.
#'
#' @section Time:
#' The order of the trials comes from the first of these that exists:
#'
#' 1. The argument `time`, of [bbmi()] or of [mi_decode()] for a matrix.
#' 2. The column `onset`, within each `session`.
#' 3. A column `trial` of distinct numbers, if you supplied it.
#' 4. The order of the rows.
#'
#' The columns may be in a recording, or in the data of a formula. With any of
#' the first three, which are called a *clock*, sorting the rows changes
#' nothing. Trials with the same `time` are taken in random order. Sessions
#' whose clocks start again are taken in the order of their numbers, names or
#' factor levels. In a formula's data, `trial` comes before an `onset` whose
#' values crowd together, since those are times within the trials. A column with
#' missing values gives way to a complete one, and is otherwise treated like a
#' missing label.
#'
#' Rows with no clock have most likely been sorted if each stimulus lies in a
#' single run of rows, or if the responses are in order. Their trials are then
#' taken as independent. If such rows really are in order of time, give them a
#' clock. [spike_counts()] always gives a `trial` column, so drop it, or pass
#' `independent = TRUE`, if the recording's trials were sorted and had no ids.
#'
#' @section Drift:
#' A neuron's rate often drifts over minutes. If the stimulus also changes
#' slowly, as in blocks or while an animal learns, the drift looks like tuning.
#' So each response gets one verdict: the *design effect*, by which its trials
#' are worth less than their number. `n_effective` is the number of trials
#' divided by it. For several units together, it is that of the unit that drift
#' costs most.
#'
#' The effect weakens the Bayes factor and the tests. The interval widens by as
#' much of it as the drift that was seen calls for. The amount that the response
#' carries, if it carries any, is left alone. Stimuli that were shuffled need no
#' allowance, and runs that repeat need little. But one run of each stimulus
#' gives little evidence however large the difference, because a slow ramp looks
#' just the same. You get a warning if the responses wander within such runs.
#'
#' `independent = TRUE` skips all this. `vignette("methods", package =
#' "infobound")` has the model.
#' @examples
#' cell <- subset(it_counts, unit == "bp1001spk_04A")
#' sorted <- cell[order(cell$stimulus), ]
#' # The column `trial` is a clock, so sorting changes nothing.
#' c(bbmi(count ~ stimulus, cell)$sd, bbmi(count ~ stimulus, sorted)$sd)
#'
#' bbmi_scan(it_cortex[1], c("stimulus", "position"), width = 0.5)
#' @name infobound-experiment
NULL
