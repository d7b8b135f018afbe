# Checks the installed package in child processes (Linux, with processx):
# - under a 2 GB cap, input past each stated limit is refused within a second;
# - SIGINT stops each long call within a second, and leaves no thread behind.
# Times are CPU seconds over all threads, so a busy machine does not fail them.
#
# Usage: Rscript tools/stress.R [pattern]
# The pattern chooses rows of the table, such as "limit" or "cdma_".

source("tools/stress-cases.R")

allowed_seconds <- 1
memory_cap_kb <- 2 * 1024^2
# Each call is interrupted once at each of these times, to meet several stages.
interrupt_after <- c(0.2, 1, 3)
patience_seconds <- 10

cases <- c(limit_cases, interrupt_cases)
is_limit <- seq_along(cases) <= length(limit_cases)

statements <- function(case) {
  if (identical(case[[1]], as.name("{"))) as.list(case)[-1] else list(case)
}
last_call <- function(case) rev(statements(case))[[1]]
own_seconds <- function() sum(proc.time()[1:2])
count_threads <- function() length(list.files("/proc/self/task"))
tell_parent <- function(...) cat(gsub("\\s+", " ", paste(...)), "\n", sep = "")

# A function that makes the call, with its arguments evaluated beforehand.
prepare <- function(case) {
  frame <- new.env()
  lapply(utils::head(statements(case), -1), eval, frame)
  call <- last_call(case)
  for (i in seq_along(call)[-1]) {
    name <- paste0("argument", i - 1)
    frame[[name]] <- eval(call[[i]], frame)
    call[[i]] <- as.name(name)
  }
  function() suppressWarnings(eval(call, frame))
}

child_limit <- function(run, pattern) {
  start <- own_seconds()
  error <- tryCatch(run(), error = identity)
  seconds <- own_seconds() - start
  verdict <- if (!inherits(error, "error")) {
    "not refused"
  } else if (!inherits(error, "infobound_error")) {
    paste("plain error:", conditionMessage(error))
  } else if (!grepl(pattern, conditionMessage(error))) {
    paste("other cause:", conditionMessage(error))
  } else {
    "ok"
  }
  tell_parent(seconds, verdict)
}

child_interrupt <- function(run) {
  probe <- function() bbmi(c(1, 2, 2, 5, 6, 6), rep(1:2, each = 3))$estimate
  expected <- probe()
  threads <- count_threads()
  for (round in interrupt_after) {
    # Repeating the call means that the signal always finds it running.
    tryCatch(
      {
        tell_parent(own_seconds(), "started")
        repeat run()
      },
      interrupt = function(condition) NULL
    )
    stopped <- own_seconds()
    tell_parent(stopped, if (count_threads() > threads) {
      "a thread was left"
    } else if (!identical(probe(), expected)) {
      "the session gives other results"
    } else {
      "ok"
    })
  }
}

start_child <- function(index) {
  cap <- if (is_limit[index]) memory_cap_kb else "hard"
  processx::process$new("bash", c(
    "-c", 'ulimit -v "$0" && exec "$@"', cap,
    file.path(R.home("bin"), "Rscript"), "tools/stress.R", "--child", index
  ), stdout = "|", stderr = tempfile())
}

# `NA` once the child has ended, which it may do at any moment.
child_seconds <- function(child) {
  tryCatch(sum(child$get_cpu_times()[1:2]), error = function(error) NA)
}

# The child's next report, unless it dies or its CPU time passes the deadline.
next_report <- function(child, deadline) {
  repeat {
    line <- child$read_output_lines(1)
    if (length(line) == 1) {
      seconds <- as.numeric(sub(" .*", "", line))
      return(list(seconds = seconds, verdict = sub("^\\S+ ", "", line)))
    }
    if (!child$is_incomplete_output()) {
      said <- readLines(child$get_error_file(), warn = FALSE)
      verdict <- paste(c("died:", utils::tail(said, 8)), collapse = "\n  ")
      return(list(seconds = NA, verdict = verdict))
    }
    if (isTRUE(child_seconds(child) > deadline)) {
      return(list(seconds = Inf, verdict = "did not stop"))
    }
    child$poll_io(50)
  }
}

watch_interrupts <- function(child) {
  worst <- 0
  for (delay in interrupt_after) {
    report <- next_report(child, Inf)
    if (report$verdict != "started") {
      return(report)
    }
    while (isTRUE(child_seconds(child) < report$seconds + delay) &&
      child$is_alive()) {
      Sys.sleep(0.02)
    }
    sent <- child_seconds(child)
    child$interrupt()
    report <- next_report(child, sent + patience_seconds)
    report$seconds <- worst <- max(worst, report$seconds - sent)
    if (report$verdict != "ok") break
  }
  report
}

run_case <- function(index) {
  child <- start_child(index)
  on.exit(child$kill())
  report <- if (is_limit[index]) {
    next_report(child, patience_seconds)
  } else {
    watch_interrupts(child)
  }
  if (report$verdict == "ok" && report$seconds > allowed_seconds) {
    report$verdict <- "too slow"
  }
  report
}

arguments <- commandArgs(trailingOnly = TRUE)
if (identical(arguments[1], "--child")) {
  library(infobound)
  set.seed(1)
  index <- as.integer(arguments[2])
  run <- prepare(cases[[index]])
  if (is_limit[index]) {
    child_limit(run, names(cases)[index])
  } else {
    child_interrupt(run)
  }
  quit()
}

labels <- paste(
  format(ifelse(is_limit, "limit", "interrupt")),
  gsub(" +", " ", vapply(lapply(cases, last_call), deparse1, ""))
)
chosen <- grep(c(arguments, "")[1], labels)
if (length(chosen) == 0) stop("No case matches the pattern.")
row_format <- "%-70.70s %7s  %s\n"
cat(sprintf(row_format, "Check     Call", "Seconds", "Result"))
passed <- vapply(chosen, function(index) {
  report <- run_case(index)
  seconds <- sprintf("%.2f", report$seconds)
  cat(sprintf(row_format, labels[index], seconds, report$verdict))
  report$verdict == "ok"
}, TRUE)
cat(sum(passed), "of", length(passed), "passed.\n")
quit(status = as.integer(!all(passed)))
