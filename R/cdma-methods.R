#' Methods for CDMA results
#'
#' Print, tabulate and plot the results of [cdma_decoder()], [cdma_bound()],
#' [cdma_information()] and [cdma_decode()]. A decoder is scored on the codes
#' and noise that it was built for.
#'
#' @param x,object A result of one of those functions.
#' @param newdata Received signals, as for `r` in [cdma_decode()].
#' @param type What to predict: the decisions, the probabilities of a 1, or
#'   their log odds.
#' @inheritParams cdma_bound
#' @param ... For `plot()`, graphical arguments such as `main`. For `print()`,
#'   ignored. Otherwise empty.
#' @return
#' `tidy()` gives a data frame with a row for each user. For a decoder or a
#' bound it has `power` (the code's squared length), `bound` and `error_rate`;
#' for an information, `power`, `estimate` and its standard error `sd`. For a
#' decoding it has a row for each transmission and user, with `bit` and
#' `probability`.
#'
#' `plot()` draws each user's bound or information (with two standard errors), a
#' histogram of a decoding's probabilities, or the sizes of the entries of a
#' decoder's `W %*% G`, relative to the largest in each row.
#'
#' `glance()` gives a data frame of one row, with the totals. `summary()` gives
#' a list that prints the result with a table of the users. For a decoding, both
#' have `claimed_error_rate`: the error rate to expect if its probabilities are
#' right.
#'
#' `predict()` gives a matrix, transmissions by users.
#' `print()` and `plot()` return `x` invisibly.
#' @family CDMA
#' @examples
#' set.seed(1)
#' G <- cdma_codes(5, type = "gaussian")
#' bound <- cdma_bound(G, sigma = 0.2)
#' summary(bound)
#' plot(bound)
#' plot(bound$decoder)
#' predict(bound$decoder, G[, 1] + G[, 4], type = "probability")
#' @name cdma-methods
NULL

#' A channel in words
#'
#' @param x A list with `G` and `sigma`.
#' @noRd
cdma_describe_channel <- function(x) {
  cli::pluralize(
    "{ncol(x$G)} user{?s}, {nrow(x$G)} chip{?s}, sigma = {format(x$sigma)}"
  )
}

#' The columns that start every `glance()`
#'
#' @inheritParams cdma_describe_channel
#' @noRd
cdma_glance_channel <- function(x) {
  data.frame(n_users = ncol(x$G), n_chips = nrow(x$G), sigma = x$sigma)
}

#' The users' names or numbers
#'
#' @param x Matrix with a column for each user.
#' @noRd
cdma_users <- function(x) {
  colnames(x) %||% seq_len(ncol(x))
}

#' A table of users, with their powers
#'
#' @param G Numeric matrix of codes.
#' @param ... Further columns.
#' @noRd
cdma_user_table <- function(G, ...) {
  columns <- lapply(list(power = colSums(G^2), ...), unname)
  data.frame(user = cdma_users(G), columns)
}

#' @rdname cdma-methods
#' @export
print.cdma_decoder <- function(x, ...) {
  check_format(x)
  print_report(
    paste0("Linear CDMA decoder (", x$method, ")"),
    cdma_describe_channel(x),
    if (x$method == "optimal") {
      cli::pluralize(
        "{if (x$converged) 'Converged' else 'Did not converge'} in at most ",
        "{max(x$iterations)} step{?s} for each user"
      )
    },
    "Score it with summary(), and decode with predict()."
  )
  invisible(x)
}

#' @rdname cdma-methods
#' @export
summary.cdma_decoder <- function(object, base = 2, ...) {
  check_format(object)
  check_dots_empty(...)
  summary(cdma_bound(object$G, object$sigma, object, base))
}

#' @rdname cdma-methods
#' @export
tidy.cdma_decoder <- function(x, base = 2, ...) {
  check_format(x)
  check_dots_empty(...)
  tidy(cdma_bound(x$G, x$sigma, x, base))
}

#' @rdname cdma-methods
#' @export
glance.cdma_decoder <- function(x, base = 2, ...) {
  check_format(x)
  check_dots_empty(...)
  glance(cdma_bound(x$G, x$sigma, x, base))
}

#' @rdname cdma-methods
#' @export
predict.cdma_decoder <- function(object, newdata,
                                 type = c("bits", "probability", "logit"),
                                 threads = getOption("infobound.threads", 2),
                                 ...) {
  check_format(object)
  check_dots_empty(...)
  type <- check_choice(type)
  newdata <- cdma_check_received(newdata, object$G, "newdata")
  cdma_decode(newdata, object$G, object$sigma, object, threads)[[type]]
}

#' @rdname cdma-methods
#' @export
print.cdma_bound <- function(x, ...) {
  check_format(x)
  negative <- sum(x$per_user < 0)
  print_report(
    paste0("CDMA information bound (", x$decoder$method, " decoder)"),
    cdma_describe_channel(x),
    paste(
      "At least", format_amount(x$bound), "of the",
      format(x$ceiling, digits = 4), unit_name(x$base), "sent"
    ),
    paste(
      "Per user:", format_amount(min(x$per_user)), "to",
      format_amount(max(x$per_user)), unit_name(x$base)
    ),
    if (negative > 0) {
      cli::pluralize(
        "Negative for {negative} user{?s}: the decoder does worse there than ",
        "answering 1/2."
      )
    }
  )
  invisible(x)
}

#' @rdname cdma-methods
#' @export
summary.cdma_bound <- function(object, ...) {
  check_format(object)
  check_dots_empty(...)
  new_summary(object, "Users" = tidy(object))
}

#' @rdname cdma-methods
#' @export
tidy.cdma_bound <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  cdma_user_table(
    x$G,
    bound = x$per_user, error_rate = cdma_error_rate(x$G, x$sigma, x$decoder)
  )
}

#' @rdname cdma-methods
#' @export
glance.cdma_bound <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  data.frame(
    method = x$decoder$method, cdma_glance_channel(x), x[c("bound", "ceiling")],
    error_rate = mean(tidy(x)$error_rate), converged = x$decoder$converged,
    base = x$base
  )
}

#' @rdname cdma-methods
#' @export
print.cdma_information <- function(x, ...) {
  check_format(x)
  print_report(
    paste("CDMA information, from", format_count(x$n), "transmissions"),
    cdma_describe_channel(x),
    paste0(
      c("All bits together: ", "Sum over users:    "),
      format_amount(c(x$joint, x$marginal)), " ", unit_name(x$base),
      " (standard error ", format_amount(c(x$joint_se, x$marginal_se)), ")"
    )
  )
  invisible(x)
}

#' @rdname cdma-methods
#' @export
summary.cdma_information <- function(object, ...) {
  check_format(object)
  check_dots_empty(...)
  new_summary(object, "Users" = tidy(object))
}

#' @rdname cdma-methods
#' @export
tidy.cdma_information <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  cdma_user_table(x$G, estimate = x$per_user, sd = x$per_user_se)
}

#' @rdname cdma-methods
#' @export
glance.cdma_information <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  data.frame(
    cdma_glance_channel(x),
    x[c("n", "joint", "joint_se", "marginal", "marginal_se")],
    x[c("ceiling", "base")]
  )
}

#' @rdname cdma-methods
#' @export
print.cdma_decoding <- function(x, ...) {
  check_format(x)
  shown <- pmin(dim(x$bits), c(6, 24))
  writeLines(cli::pluralize(
    "CDMA decoding ({x$method}): {nrow(x$bits)} transmission{?s} of ",
    "{ncol(x$bits)} user{?s}"
  ))
  print(x$bits[seq_len(shown[1]), seq_len(shown[2]), drop = FALSE])
  writeLines("All decisions are in $bits, and probabilities in $probability.")
  invisible(x)
}

#' @rdname cdma-methods
#' @export
summary.cdma_decoding <- function(object, ...) {
  check_format(object)
  check_dots_empty(...)
  new_summary(object, "Users" = data.frame(
    user = cdma_users(object$bits),
    share_of_ones = unname(colMeans(object$bits)),
    claimed_error_rate = unname(colMeans(cdma_doubt(object$bits, object$logit)))
  ))
}

#' @rdname cdma-methods
#' @export
tidy.cdma_decoding <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  data.frame(
    transmission = rep(seq_len(nrow(x$bits)), each = ncol(x$bits)),
    user = cdma_users(x$bits), bit = as.vector(t(x$bits)),
    probability = as.vector(t(x$probability))
  )
}

#' @rdname cdma-methods
#' @export
glance.cdma_decoding <- function(x, ...) {
  check_format(x)
  check_dots_empty(...)
  data.frame(
    method = x$method, n_users = ncol(x$bits), sigma = x$sigma,
    n = nrow(x$bits), claimed_error_rate = mean(cdma_doubt(x$bits, x$logit))
  )
}
