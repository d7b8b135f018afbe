TRANSFER = glue_transfer.o measures/transfer.o \
  measures/transfer_background.o measures/transfer_coupling.o \
  measures/transfer_levels.o measures/transfer_shuffles.o \
  measures/transfer_sums.o measures/transfer_table.o measures/transfer_units.o

$(TRANSFER): $(ANALYSIS_HEADERS) measures/transfer.h \
  measures/transfer_background.h measures/transfer_coupling.h \
  measures/transfer_levels.h measures/transfer_shuffles.h \
  measures/transfer_sums.h measures/transfer_table.h \
  measures/transfer_units.h measures/unit_pair.h

MEASURES = glue_decode.o glue_pairs.o glue_scan.o glue_timing.o glue_tuning.o \
  measures/calibration.o measures/cross_validation.o measures/decoder.o \
  measures/discriminants.o measures/pairs.o \
  measures/scan.o measures/shrunk_solver.o measures/spike_metric.o \
  measures/tuning.o measures/tuning_shifts.o \
  measures/unseen_entropy.o measures/word_entropy.o $(TRANSFER)

MEASURES_HEADERS = $(ANALYSIS_HEADERS) measures/calibration.h \
  measures/cross_validation.h measures/decoder.h measures/discriminants.h \
  measures/pairs.h measures/scan.h \
  measures/shrunk_solver.h measures/shrunk_solver_body.h \
  measures/spike_metric.h measures/tuning.h \
  measures/tuning_shifts.h measures/unit_pair.h measures/unseen_entropy.h \
  measures/word_entropy.h

$(MEASURES): $(MEASURES_HEADERS)
