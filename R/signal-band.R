#' The power or phase of a signal in a band of frequencies
#'
#' Use this to ask whether a rhythm, such as gamma in a field potential, carries
#' information. It filters every channel to a band of frequencies, and replaces
#' each sample by the rhythm's power or phase at that moment. The result is a
#' recording, which you analyse like any other.
#'
#' @details
#' The filter passes all of the power at the band's centre, which is the
#' geometric mean of its two ends, and half of the power at those ends. It falls
#' away smoothly, as a Gaussian curve does. So it does not ring after a sudden
#' change, and it shifts nothing in time.
#'
#' @section How far an onset is smeared:
#' Any filter mixes each sample with its neighbours on both sides, and a
#' narrower band mixes in more of them. The filter's *reach* is the time on each
#' side that holds 95% of its weight. For a narrow band, the reach is 0.52 s
#' divided by the band's width in Hz. It is somewhat more for a band that is
#' wide for its frequency: 0.16 s from 8 to 12 Hz. `print()` gives the reach for
#' your band.
#'
#' So information can seem to come that much before its cause, and even earlier
#' if the response is very strong.
#'
#' @section Edges and missing samples:
#' The filter cannot see past the ends of a trial or a session, so samples
#' within its reach of an end are marked as not recorded. If you have the whole
#' session, filter that and not its trials.
#'
#' Missing samples and dropped frames make gaps. If the samples on the two sides
#' of a gap are less than half a cycle of the band's highest frequency apart,
#' they are joined by a straight line. Such a gap spoils only the part of the
#' wave that the line misses. The result is `NA` wherever gaps spoil more than
#' 2.5% of the filter's weight. In what is kept, the amplitude of a wave in the
#' band is seldom off by more than 5%, and usually by less than 1%. A few
#' scattered missing samples cost almost nothing if a cycle has ten samples or
#' more. A long gap costs the reach on each side, as an end does.
#'
#' The line also repeats the noise of the two samples that it joins. With 3% of
#' samples missing, the power of white noise in the band rises by up to 4%. So
#' be careful of a small difference in power between stimuli if one of them has
#' many more missing samples.
#'
#' @param x A [signal_trials] object.
#' @param band Two numbers: the lowest and highest frequency, in Hz. They must
#'   be above 0, and below half the sample rate.
#' @param measure String. `"power"` is the mean square of the filtered signal,
#'   in the square of the signal's unit. `"phase"` is in radians, from `-pi` to
#'   `pi`, and is 0 at a peak. Measures take it as a [circular()] response.
#' @return A [signal_trials] object.
#' @examples
#' # One of two stimuli starts a rhythm of 40 Hz.
#' set.seed(1)
#' time <- seq(-0.3, 0.5, by = 0.002)
#' rhythm <- t(replicate(40, sin(2 * pi * (40 * time + runif(1))) * (time > 0)))
#' field <- rhythm * 0:1 + rnorm(length(rhythm))
#' x <- signal_trials(field, rep(c("blank", "grating"), 20), time = time)
#' gamma <- signal_band(x, c(35, 45))
#' gamma
#' plot(bbmi_scan(gamma, width = 0.05))
#' @export
signal_band <- function(x, band, measure = c("power", "phase")) {
  call <- environment()
  x <- check_signal_trials(x)
  measure <- check_choice(measure)
  signal <- x$signal
  if (signal$period > 0) abort_infobound("{.arg x} holds phases already.")
  check_given(band)
  limit <- 0.5 / signal$interval
  if (length(band) != 2 || !is_numbers_within(band, 1e-9, limit) ||
    band[1] >= band[2]) {
    wanted <- paste(
      "two rising frequencies above 0 and up to", signif(limit, 6), "Hz"
    )
    abort_argument(band, wanted, "band", call)
  }
  cycles <- band * signal$interval
  reach <- filter_reach(cycles, length(signal$clock))
  stretches <- clock_stretches(signal, reach, call)
  signal$values <- filter_channels(signal, stretches, cycles, reach, measure)
  signal[c("measure", "period")] <- list(measure, 2 * pi * (measure == "phase"))

  ends <- signal$clock[c(1 + reach, length(signal$clock) + 1 - reach)]
  start <- pmax(x$trials$t_start, from_ns(to_ns(ends[1] - signal$zero)))
  x$trials$t_stop <- pmax(
    start, pmin(x$trials$t_stop, from_ns(to_ns(ends[2] - signal$zero)))
  )
  x$trials$t_start <- start
  note <- sprintf(
    "The %s from %g to %g Hz. The filter smears an onset by %.2g s each way.",
    measure, band[1], band[2], reach * signal$interval
  )
  new_signal_trials(x$units, x$trials, signal, x$timing, c(x$notes, note))
}

#' The filter's gain at each frequency of a transform
#'
#' It is 0 at the negative frequencies, which makes the result analytic, and so
#' twice as much at the others.
#'
#' @param n Whole number: the transform's length.
#' @param band Two numbers, in cycles a sample.
#' @noRd
band_gain <- function(n, band) {
  frequency <- (seq_len(n) - 1) / n
  # This runs from -1 to 1 across the band, and without limit on both sides.
  offset <- (frequency - prod(band) / frequency) / diff(band)
  2 * 2^(-offset^2 / 2) * (frequency < 0.5)
}

#' The share of the filter's weight that may fall on what was not recorded
#' @noRd
unknown_weight <- 0.025

#' The filter's weight on each lag round a loop, which sums to 1
#'
#' @param gain Numeric vector from `band_gain()`.
#' @noRd
filter_weights <- function(gain) {
  weights <- Mod(stats::fft(gain, inverse = TRUE))
  weights / sum(weights)
}

#' The samples on one side beyond which the filter has only `unknown_weight`
#'
#' @param samples Whole number of samples, which is returned for a filter that
#'   is far longer.
#' @inheritParams band_gain
#' @noRd
filter_reach <- function(band, samples) {
  slowest <- 1 / min(diff(band), 4 * band[1])
  if (slowest >= 4 * samples) {
    return(samples)
  }
  n <- stats::nextn(ceiling(32 * slowest))
  weights <- filter_weights(band_gain(n, band))
  within <- 2 * cumsum(weights[seq_len(n / 2)]) - weights[1]
  max(which.max(within >= 1 - 2 * unknown_weight) - 1, 1)
}

#' Cut a clock at the gaps that the filter does not reach across
#'
#' @param signal List, as in `new_signal_trials()`.
#' @param reach Whole number from `filter_reach()`.
#' @param call Environment of the user's call.
#' @return A list of the stretches that are long enough to filter. Each has its
#'   `samples` of the clock, and their `places` from 1 on an even one.
#' @noRd
clock_stretches <- function(signal, reach, call) {
  steps <- pmax(round(diff(signal$clock) / signal$interval), 1)
  places <- cumsum(c(1, steps))
  last <- c(which(steps - 1 > reach), length(places))
  first <- c(1, utils::head(last, -1) + 1)
  long <- last - first + 1 > 2 * reach
  if (!any(long)) {
    abort_infobound(c(
      "The filter for this {.arg band} reaches over all
       {max(last - first + 1)} samples, so none is clear of the edges.",
      i = "Use a wider or higher band, longer trials, or the whole session."
    ), call = call)
  }
  lapply(Map(`:`, first[long], last[long]), function(samples) {
    list(samples = samples, places = places[samples] - places[samples[1]] + 1)
  })
}

#' The power or phase of every channel, as a matrix with a column for each
#'
#' @param stretches List from `clock_stretches()`.
#' @inheritParams clock_stretches
#' @inheritParams band_gain
#' @inheritParams signal_band
#' @noRd
filter_channels <- function(signal, stretches, band, reach, measure) {
  size <- channel_size(signal)
  channels <- length(signal$values) / size
  result <- matrix(NA_real_, size, channels)
  # A series is one channel in one trial, or in the whole session.
  starts <- outer(seq_len(signal$stride), (seq_len(channels) - 1) * size, `+`)
  for (stretch in stretches) {
    n <- max(stretch$places)
    gain <- band_gain(stats::nextn(n + 4 * reach), band)
    clear <- stretch$places > reach & stretch$places <= n - reach
    steps <- (stretch$samples - 1) * signal$stride
    # A few series at a time stay in the processor's cache.
    for (block in split(starts, (seq_along(starts) - 1) %/% (1 + 2^14 %/% n))) {
      series <- matrix(NA_real_, n, length(block))
      at <- steps + rep.int(block, rep.int(length(steps), length(block)))
      series[stretch$places, ] <- signal$values[at]
      wave <- band_wave(series, band, gain)[stretch$places[clear], ]
      result[at[clear]] <- if (measure == "phase") {
        Arg(wave)
      } else {
        (Re(wave)^2 + Im(wave)^2) / 2
      }
    }
  }
  result
}

#' The analytic signal in a band, with a row for each element of `gain`
#'
#' It is `NA` where missing samples spoil too much of the filter's weight.
#'
#' @param series Numeric matrix of samples by series.
#' @inheritParams band_gain
#' @inheritParams filter_weights
#' @noRd
band_wave <- function(series, band, gain) {
  filtered <- function(loops, gain) {
    stats::mvfft(stats::mvfft(loops) * (gain / length(gain)), inverse = TRUE)
  }
  closed <- cpp_close_loops(series, band[1], band[2], length(gain))
  wave <- filtered(closed$loops, gain)
  if (anyNA(series)) {
    gapped <- colSums(is.na(series)) > 0
    spoilt <- filtered(
      closed$missed[, gapped, drop = FALSE], stats::fft(filter_weights(gain))
    )
    wave[, gapped][Re(spoilt) > unknown_weight] <- NA
  }
  wave
}
