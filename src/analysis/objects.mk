ANALYSIS = glue_analysis.o analysis/corrections.o analysis/design.o \
  analysis/responses.o analysis/shuffles.o \
  analysis/trace_responses.o

ANALYSIS_HEADERS = $(REDUNDANCY_HEADERS) glue_analysis.h \
  analysis/corrections.h analysis/design.h analysis/responses.h \
  analysis/shuffles.h

$(ANALYSIS): $(ANALYSIS_HEADERS)
