INFORMATION = glue_codes.o glue_information.o glue_mixture.o \
  information/average.o information/average_estimator.o \
  information/by_stimulus.o information/cells.o information/code.o \
  information/dirichlet_estimator.o information/drift.o \
  information/drift_likelihood.o information/drift_prior.o \
  information/mixture.o information/pooling.o \
  information/sample.o information/scales.o \
  information/separate_codes.o information/shapes.o \
  information/shuffle_statistic.o information/smooth_code.o \
  information/steps_code.o information/strata.o information/time_bands.o

INFORMATION_HEADERS = $(BINNING_HEADERS) $(SMOOTH_HEADERS) glue_information.h \
  information/average.h information/by_scale.h information/pooling.h \
  information/by_stimulus.h information/cells.h \
  information/code.h information/drift.h information/drift_likelihood.h \
  information/drift_prior.h information/estimator.h information/mixture.h \
  information/sample.h information/scales.h information/separate_codes.h \
  information/shapes.h information/shuffle_statistic.h \
  information/smooth_code.h information/steps_code.h information/strata.h \
  information/time_bands.h

$(INFORMATION): $(INFORMATION_HEADERS)
