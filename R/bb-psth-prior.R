#' The prior of a firing rate
#'
#' This prior says what rates, and how many changes of rate, [bb_psth()] expects
#' before it sees the spikes. The default suits itself to each unit, so you need
#' this function only to reproduce the published model or to fix the prior
#' yourself.
#'
#' @section The rate in a bin:
#' The prior is on the probability that a trial has a spike in one time step.
#' That probability has a beta distribution with the parameters `shape1` and
#' `shape2`, independently in each bin.
#'
#' By default, `shape2` is set so that the mean of the distribution is the
#' unit's own mean rate. `shape1` then says how far the rate strays from that
#' mean: its coefficient of variation is about `1 / sqrt(shape1)`. The fit
#' averages `shape1` over the powers of two from 1/4 to 128, each weighted by
#' how well it explains the spikes. It leaves out those above both 1 and an
#' eighth of the number of spikes, since they would claim to know the mean rate
#' better than the spikes do.
#'
#' If a trial has several spikes in one step, the counts are modelled as
#' Poisson. The prior of their mean is then the gamma distribution with shape
#' `shape1` and the same mean as the beta.
#'
#' @section The number of bins:
#' By default, a constant rate has about half of the prior probability. Each
#' other number of bins `M` up to 32 has 1/32 as much, and beyond 32 the
#' probability falls like `1 / M^2`. Many bins are allowed because many small
#' changes follow a smooth rate best.
#'
#' [bb_latency()] asks instead whether there is one clear change, so it prefers
#' few bins. It weighs two bins by 1/3, and any other number by
#' `min(1, (4 / M)^4)`. It also gives each bin a `shape1` of its own, from 1 up
#' to 1/16 of the number of spikes, so that one large change does not hide a
#' small one.
#'
#' @section The published model:
#' If you give both shapes, you get the model of Endres and others (2008), in
#' which every number of bins is equally likely. Their choice for steps of 1 ms
#' is `prior_rate(1, 32)`.
#'
#' @param shape1,shape2 Numbers from 1e-6 to 1e9, or `NULL` to suit the unit.
#'   `shape2` needs `shape1`.
#' @return A list of class `bb_prior`.
#' @references Endres D, Oram M, Schindelin J, Foldiak P (2008). Bayesian
#'   binning beats approximate alternatives: estimating peri-stimulus time
#'   histograms. *Advances in Neural Information Processing Systems* 20.
#' @examples
#' prior_rate()
#' bb_psth(it_cortex, "bp1001spk_04A", step = 0.005, prior = prior_rate(1, 32))
#' @export
prior_rate <- function(shape1 = NULL, shape2 = NULL) {
  shape1 <- check_number(shape1, 1e-6, 1e9, null_ok = TRUE)
  shape2 <- check_number(shape2, 1e-6, 1e9, null_ok = TRUE)
  if (is.null(shape1) && !is.null(shape2)) {
    abort_infobound(c(
      "{.arg shape2} was given without {.arg shape1}.",
      i = "Give both, or {.arg shape1} alone, or neither."
    ))
  }
  label <- if (is.null(shape2)) {
    shape <- if (is.null(shape1)) "averaged" else signif(shape1, 4)
    paste("centred on the mean rate, shape", shape)
  } else {
    paste0("Beta(", signif(shape1, 4), ", ", signif(shape2, 4), ")")
  }
  new_prior("rate", label, shape1 = shape1, shape2 = shape2)
}

#' One group's data and prior, as the core takes them
#'
#' @param steps Data frame with the `spikes` and the trials, `n`, of each step.
#' @param dispersion Number that divides the counts.
#' @param settings List with `prior`, `likelihood` and `max_bins`.
#' @param broadest,share Numbers: the least default shape, and the greatest as a
#'   share of the spikes.
#' @noRd
rate_problem <- function(steps, dispersion, settings, broadest = 1 / 4,
                         share = 1 / 8) {
  prior <- settings$prior
  poisson <- settings$likelihood == "poisson"
  spikes <- as.double(steps$spikes)
  trials <- as.double(steps$n)
  shapes <- 2^(-2:7)
  sharpest <- max(1, share * sum(spikes) / dispersion)
  a <- prior$shape1 %||% shapes[shapes >= broadest & shapes <= sharpest]
  centred <- is.null(prior$shape2)
  # Half a spike keeps the centre of a silent unit above zero.
  centre <- (sum(spikes) + 0.5) / (sum(trials) + 1)
  b <- if (centred) {
    a * (if (poisson) 1 else 1 - centre) / centre
  } else {
    prior$shape2 + if (poisson) a else 0
  }
  list(
    spikes = spikes, trials = trials, poisson = poisson, a = a, b = b,
    dispersion = dispersion, flat = !centred,
    max_bins = settings$max_bins %||% 0L
  )
}
