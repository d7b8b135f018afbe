# The estimators of the accuracy benchmark. Each is a function of the responses
# and the stimuli that returns a matrix in bits, with a row for each variant.

#' The rows that an estimator returns
#'
#' @param estimate Named numeric vector, in bits.
#' @param low,high Numeric vectors: the ends of a 95% interval.
#' @param log_bf Number: the log Bayes factor against independence.
estimates <- function(estimate, low = NA, high = NA, log_bf = NA) {
  cbind(estimate, low, high, log_bf)
}

estimators <- list(
  bbmi = function(x, y) {
    fit <- infobound::bbmi(x, y, threads = 1)
    estimates(
      c(bbmi = fit$estimate), fit$conf_int[1], fit$conf_int[2], fit$log_bf
    )
  },
  infotheo = function(x, y) {
    nats <- infotheo::mutinformation(infotheo::discretize(x), y, method = "mm")
    estimates(c(infotheo = nats / log(2)))
  },
  mpmi = function(x, y) {
    # It warns when it takes the standard deviation for a quartile range of 0.
    nats <- suppressWarnings(mpmi::mmi.pw(x, y)$bcmi)
    estimates(c(mpmi = nats / log(2)))
  },
  miic = function(x, y) {
    # Its results are nats times trials.
    fit <- miic::computeMutualInfo(x, factor(y))
    nats <- c(miic = fit$info, miic_penalised = fit$infok) / length(x)
    estimates(nats / log(2))
  },
  classic = function(x, y) {
    fit <- infobound::mi_classic(x, y)
    estimate <- setNames(fit$estimate, fit$method)
    margin <- qnorm(0.975) * fit$sd
    estimates(estimate, estimate - margin, estimate + margin)
  },
  panzeri_treves_4 = function(x, y) {
    fit <- infobound::mi_classic(x, y, "panzeri_treves", bins = 4)
    estimates(c(panzeri_treves_4 = fit$estimate))
  }
)

#' Run an estimator on every data set of a setting
#'
#' @param estimator One of `estimators`.
#' @param data_sets List of data sets from `draw_data_set()`.
#' @return A data frame with a row for each variant and data set that gave no
#'   error, and the mean CPU `seconds` of a call.
run_estimator <- function(estimator, data_sets) {
  attempt <- function(one) {
    tryCatch(estimator(one$x, one$y), error = function(error) NULL)
  }
  # Loading a package is not part of its time.
  attempt(data_sets[[1]])
  used <- system.time(rows <- lapply(data_sets, attempt), gcFirst = FALSE)
  rows <- do.call(rbind, rows)
  if (is.null(rows)) estimator(data_sets[[1]]$x, data_sets[[1]]$y)
  data.frame(
    estimator = rownames(rows), rows, row.names = NULL,
    seconds = (used[["user.self"]] + used[["sys.self"]]) / length(data_sets)
  )
}
