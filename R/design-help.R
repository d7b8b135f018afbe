#' How an experiment is read
#'
#' Every analysis needs to know what was shown in each trial, in what order the
#' trials came, and whether they can be treated as independent. All the
#' functions that measure information in a recording work that out in the same
#' way, which this page describes.
#'
#' @section Labels:
#' A *label* is something that is known about each trial, such as the object
#' that was shown. The labels of a recording `x` are columns of `x$trials`.
#' Where a function asks for a `stimulus` (what the information is about) or a
#' `condition` (what to take as already known), you can give any of these:
#'
#' | Argument | Meaning |
#' |---|---|
#' | `"object"` | One label |
#' | `c("object", "position")` | The combinations of several labels |
#' | `continuous(speed)`, `circular(direction)` | A measured quantity |
#' | `factor(image)` | Numbers that are only names |
#' | `~ object + position` | Any of these, as a formula that you can store |
#'
#' [mi_timing()], [mi_direct()] and [mi_choice()] compare repeats of the same
#' stimulus, so they do not take a measured one. Other functions may read a
#' column of plain numbers as either names or measurements, by the rules in
#' [continuous()]. Numbers that differ only by rounding error, such as 0.3 and
#' `0.1 * 3`, count as the same label.
#'
#' What you call a label changes no result. The exceptions are the names to
#' which [spike_trials()] gives a role, such as `trial`, `onset` and `session`.
#' Even those lose their role while they are the stimulus.
#'
#' A missing label is an error, unless you pass `na.rm = TRUE` to leave its
#' trial out. `print()` says how many trials a result left out, and why.
#'
#' @section Time:
#' The order of the trials comes from the first of these that exists:
#'
#' 1. The argument `time`, which [bbmi()] has, and [mi_decode()] for a matrix.
#' 2. The column `onset`, within each `session`.
#' 3. A column `trial` of distinct numbers, if you supplied it.
#' 4. The order of the rows.
#'
#' The columns may be in a recording, or in the data frame of a formula. Each of
#' the first three is called a *clock*. If there is a clock, sorting the rows
#' changes nothing. A few rules settle the unclear cases:
#' * Trials with the same `time` are taken in random order.
#' * If the clock starts again in each session, the sessions are taken in the
#'   order of their numbers, names or factor levels.
#' * Real trials cannot start at almost the same moment. So if the values of
#'   `onset` in a formula's data lie that close together, they are taken to be
#'   times within the trials, and `trial` is used if there is one.
#' * A clock with missing values gives way to a complete one. If there is no
#'   complete one, a missing time is treated like a missing label.
#'
#' With no clock, the rows may have been sorted, so that their order is not the
#' order in time. That is assumed if all the rows of each stimulus lie together,
#' or if the responses are in order of size. The trials are then taken as
#' independent. If such rows really are in order of time, give them a clock.
#'
#' [spike_counts()] always adds a `trial` column, which then acts as a clock. If
#' your recording's trials were sorted and had no numbers of their own, drop
#' that column or pass `independent = TRUE`.
#'
#' @section Drift:
#' A neuron's rate often drifts over minutes. That does no harm if the stimuli
#' came in random order. But if the stimulus also changes slowly, as it does in
#' blocks or while an animal learns, the drift looks like tuning.
#'
#' So each response is checked for drift. The outcome is the *design effect*,
#' the factor by which the trials are worth less than their number. If it is 4,
#' then 200 trials give as much evidence as 50 independent ones, and results
#' report 50 as `n_effective`. When several units are analysed together, the
#' largest of their design effects is used.
#'
#' The design effect changes a result in three ways:
#' * The Bayes factor and the tests become weaker.
#' * The interval becomes wider, by as much as the drift that was seen calls
#'   for. Its variance grows by at most the design effect.
#' * The estimate moves towards 0, but only because it is less sure that there
#'   is any information. How much there is, supposing that there is some, is
#'   still worked out from all the trials.
#'
#' A *run* is a series of consecutive trials with the same stimulus. If each
#' stimulus has several runs, little evidence is lost. If each has only one, a
#' slow ramp in the rate would look just like tuning, so even a large difference
#' gives much less evidence than it otherwise would. You also get a warning if
#' the responses drift within such runs.
#'
#' `independent = TRUE` skips the check for drift.
#' `vignette("methods", package = "infobound")` has the model.
#' @examples
#' neuron <- subset(it_counts, unit == "bp1001spk_04A")
#' sorted <- neuron[order(neuron$stimulus), ]
#' # The column `trial` is a clock, so sorting changes nothing.
#' c(bbmi(count ~ stimulus, neuron)$sd, bbmi(count ~ stimulus, sorted)$sd)
#'
#' # The information about the 21 combinations of object and position.
#' bbmi_scan(it_cortex[1], c("stimulus", "position"), width = 0.5)
#' @name infobound-experiment
NULL
