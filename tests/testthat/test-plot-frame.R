in_inches <- function(code, ...) {
  withr::local_pdf(NULL, ...)
  local_panels()
  force(code)
  list(
    plot = graphics::par("plt") * rep(graphics::par("fin"), each = 2),
    usr = graphics::par("usr")
  )
}
blank <- list(x = 0:1, y = 0:1)

# The height of each text on a page, in points, by the text.
text_heights <- function(code, ...) {
  lines <- grep(" Tm .* Tj$", pdf_lines(code, ...), value = TRUE)
  heights <- as.numeric(sub(".* (\\S+) Tm .*", "\\1", lines))
  stats::setNames(heights, sub(".*\\((.*)\\) Tj$", "\\1", lines))
}
keyed <- function(n, ...) {
  local_panels()
  key <- series_key(paste("Condition", letters[1:n]), plot_colours(n))
  open_plot(c(blank, main = "Title", key = list(key)), ...)
  graphics::text(0, graphics::par("usr")[4], "Top", adj = 0:1)
}

test_that("a key lies between the plot and its title, whatever the limits", {
  for (n in c(1, 4, 12)) {
    heights <- text_heights(keyed(n, ylim = c(0, 0.5)), width = 4)
    key <- heights[paste("Condition", letters[1:n])]
    expect_gt(min(key), heights[["Top"]] + 12)
    expect_lt(max(key), heights[["Title"]] - 12)
    expect_lt(heights[["Title"]], 7 * 72 - 10)
  }
})

test_that("a title is level with that of a base plot beside it", {
  for (top in c(2, 4.1)) {
    heights <- text_heights({
      graphics::par(mfrow = c(1, 2), mar = c(4, 4, top, 1))
      graphics::par(font.main = 1, cex.main = 1.1)
      plot(0:1, main = "Base")
      open_plot(c(blank, main = "Own"))
    })
    expect_equal(heights[["Own"]], heights[["Base"]])
  }
})

test_that("a plot that is redrawn at another size keeps its spacing", {
  withr::local_pdf(NULL, width = 4, height = 9)
  grDevices::dev.control("enable")
  keyed(12)
  recorded <- grDevices::recordPlot()
  redrawn <- text_heights(print(recorded), width = 4, height = 5)
  expect_equal(redrawn, text_heights(keyed(12), width = 4, height = 5))
})

test_that("the entries of a key neither touch nor leave the figure", {
  withr::local_pdf(NULL)
  key <- fit_key(key_entry(strrep("word ", c(1, 6, 2, 30, 3, 1)), lty = 1), 3)
  left <- key_edges(key)$left
  right <- left + key$symbol + strwidth(key$label, "inches", key_size)
  expect_true(all(right <= 3))
  same_row <- diff(key$row) == 0
  expect_true(any(same_row))
  expect_true(all((left[-1] - right[-6])[same_row] > 0.1))
})

test_that("margins widen for their text alone, and are given back", {
  usual <- in_inches(plot(0:1, 0:1))
  expect_equal(in_inches(open_plot(c(blank, xlab = "x", ylab = "y"))), usual)
  labels <- axis_labels(c("the first long label", "another long label"), 0:1)
  wide <- in_inches(open_plot(c(blank, y_axis = list(labels))))
  expect_gt(wide$plot[1], usual$plot[1] + 0.2)
  expect_equal(wide$plot[-1], usual$plot[-1])

  withr::local_pdf(NULL)
  before <- par("mar", "mgp", "mfrow", "cex", "plt")
  plot(mi_classic(rep(1:4, 5), rep(1:2, 10)))
  plot(bb_density(1:9))
  expect_equal(par(names(before)), before)
})

test_that("what a user adds lines up with a plot whose margins were widened", {
  withr::local_pdf(NULL)
  place <- function() c(grconvertX(1, to = "ndc"), grconvertY(1, to = "ndc"))
  draw <- function() {
    local_panels()
    open_plot(c(blank, y_axis = list(axis_labels(strrep("m", 12), 1))))
    place()
  }
  inside <- draw()
  expect_equal(place(), inside)
})

test_that("long names stay apart when they are shortened", {
  units <- paste0("monkey_2021-03-04_probe_cluster", c(1, 12, 2))
  expect_identical(brief_names(units), paste0("..cluster", c(1, 12, 2)))
  expect_identical(
    brief_names(paste0("a_very_long_image_", 1:2)), c("..image_1", "..image_2")
  )
  expect_identical(brief_names(c("unit_a", "unit_b")), c("unit_a", "unit_b"))
  expect_identical(brief_names(strrep(1:2, 20)), strrep(1:2, 20))
  withr::local_pdf(NULL)
  cut <- shorten(c(units, "short"), 1, 1)
  expect_identical(anyDuplicated(cut), 0L)
  expect_identical(cut[4], "short")
  expect_lt(text_width(cut, 1), 1.1)
})

test_that("a user's settings overrule the frame's", {
  frame <- c(blank, xlab = "Ours", x_axis = list(axis_labels(c("p", "q"), 0:1)))
  expect_contains_text(open_plot(frame, sub = "Below"), c("Ours", "p", "Below"))
  hidden <- plotted_text(open_plot(frame, ann = FALSE, xaxt = "n"))
  expect_false(any(c("Ours", "p") %in% hidden))
  expect_contains_text(open_plot(frame, xlab = quote(w[7])), c("w", "7"))
  expect_equal(in_inches(open_plot(frame, ylim = c(0, 50)))$usr[3:4], c(-2, 52))
})
