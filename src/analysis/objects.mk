ANALYSIS = glue_analysis.o glue_pooling.o analysis/corrections.o \
  analysis/design.o analysis/responses.o analysis/shared_errors.o \
  analysis/shuffles.o \
  analysis/trace_responses.o

ANALYSIS_HEADERS = $(REDUNDANCY_HEADERS) glue_analysis.h \
  analysis/corrections.h analysis/design.h analysis/responses.h \
  analysis/shared_errors.h analysis/shuffles.h analysis/tasks.h

$(ANALYSIS): $(ANALYSIS_HEADERS)
