#' The columns that a formula names
#'
#' @param formula Formula: `response ~ stimulus`, perhaps with `| condition`.
#' @param data Data frame, list or `NULL`.
#' @param call Environment of the user's call.
#' @noRd
columns_of_formula <- function(formula, data, call) {
  if (length(formula) != 3) {
    abort_infobound(
      "The formula needs a response, as in {.code count ~ stimulus}.",
      call = call
    )
  }
  if (!is.null(data) && !is.list(data)) {
    abort_argument(data, "a data frame", "data", call)
  }
  right <- formula[[3]]
  while (rlang::is_call(right, "(")) right <- right[[2]]
  terms <- if (rlang::is_call(right, "|")) {
    list(response = formula[[2]], stimulus = right[[2]], condition = right[[3]])
  } else {
    list(response = formula[[2]], stimulus = right)
  }
  variables <- vapply(terms, deparse1, "")
  env <- environment(formula) %||% baseenv()
  parts <- evaluate_terms(terms, data, env, call)
  check_one_unit(data, all.vars(formula), parts, call)
  list(parts = parts, variables = variables, terms = terms, data = data)
}

#' The named parts of each of a formula's terms
#'
#' @param terms List of expressions, named by their roles.
#' @inheritParams evaluate_term
#' @noRd
evaluate_terms <- function(terms, data, env, call) {
  # The markers work even where the package is not attached.
  env <- list2env(list(continuous = continuous, circular = circular), NULL, env)
  Map(function(term, role) {
    parts <- if (role != "response") {
      summands(term, call)
    } else if (rlang::is_call(term, "cbind")) {
      as.list(term[-1])
    } else {
      list(term)
    }
    shown <- rlang::names2(parts)
    shown[shown == ""] <- vapply(parts[shown == ""], deparse1, "")
    stats::setNames(lapply(parts, evaluate_term, data, env, call), shown)
  }, terms, names(terms))
}

#' Evaluate one expression of a formula
#'
#' @param term Language object or quosure.
#' @param data Data frame, list or `NULL`.
#' @param env Environment for names that the data lack.
#' @param call Environment of the user's call.
#' @noRd
evaluate_term <- function(term, data, env, call) {
  fail <- function(cause) {
    abort_infobound(c(
      "Cannot get {.code {deparse1(rlang::quo_squash(term))}} from the data:
       {cause}.",
      i = if (length(names(data)) > 0) "The columns are {.val {names(data)}}."
    ), call = call)
  }
  # As in lm(), the first of two columns with one name is the one that is read.
  readable <- rlang::have_name(data) & !duplicated(rlang::names2(data))
  columns <- if (any(readable)) as.list(data)[readable]
  value <- tryCatch(
    rlang::eval_tidy(term, columns, env),
    error = function(error) fail(conditionMessage(error))
  )
  if (is.function(value)) fail("there is no such column")
  value
}

#' The expressions that `a + b`, `a * b` and `a:b` combine
#'
#' @inheritParams evaluate_term
#' @noRd
summands <- function(term, call) {
  while (rlang::is_call(term, "(")) term <- term[[2]]
  if (rlang::is_call(term, c("|", "-", "/", "^", "%in%"))) {
    abort_infobound(c(
      "{.code {deparse1(term)}} has no meaning as labels in a formula.",
      i = "Combine labels with {.code +}, and put arithmetic in {.fn I}."
    ), call = call)
  }
  if (!rlang::is_call(term, c("+", "*", ":"), n = 2)) {
    return(list(term))
  }
  c(summands(term[[2]], call), summands(term[[3]], call))
}
