SMOOTH = smooth/curvature_by_label.o smooth/curvature_dense.o smooth/decoder.o \
  smooth/first_step.o smooth/first_step_kernels.o smooth/fit.o \
  smooth/learned_score.o smooth/problem.o smooth/ranks.o smooth/regression.o \
  smooth/scores.o smooth/small_fit_kernels.o

SMOOTH_HEADERS = $(SUPPORT_HEADERS) $(ALGEBRA_HEADERS) \
  smooth/curvature.h smooth/decoder.h smooth/first_step.h \
  smooth/first_step_kernels.h smooth/first_step_kernels_body.h \
  smooth/fit.h smooth/learned_score.h smooth/problem.h \
  smooth/ranks.h smooth/regression.h smooth/scores.h \
  smooth/small_fit_kernels.h smooth/small_fit_kernels_body.h

$(SMOOTH): $(SMOOTH_HEADERS)
