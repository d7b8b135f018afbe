TRANSFER = glue_transfer.o measures/transfer.o \
  measures/transfer_background.o measures/transfer_coupling.o \
  measures/transfer_levels.o measures/transfer_shuffles.o \
  measures/transfer_sums.o measures/transfer_table.o measures/transfer_units.o

$(TRANSFER): $(ANALYSIS_HEADERS) measures/transfer.h \
  measures/transfer_background.h measures/transfer_coupling.h \
  measures/transfer_levels.h measures/transfer_shuffles.h \
  measures/transfer_sums.h measures/transfer_table.h \
  measures/transfer_units.h

MEASURES = glue_decode.o glue_pairs.o glue_scan.o glue_timing.o glue_tuning.o \
  measures/calibration.o measures/cell_grid.o measures/conditional_decoder.o \
  measures/agreement.o measures/decoder_test.o measures/expansion.o \
  measures/cross_validation.o measures/decoder.o \
  measures/discriminants.o measures/pairs.o \
  measures/noise_effect.o measures/pair_amounts.o measures/pair_fits.o \
  measures/scan.o measures/shrunk_solver.o measures/spike_metric.o \
  measures/tuning.o measures/tuning_shifts.o \
  measures/unseen_entropy.o measures/word_entropy.o $(TRANSFER)

MEASURES_HEADERS = $(ANALYSIS_HEADERS) measures/calibration.h \
  measures/cell_grid.h measures/conditional_decoder.h measures/decoder_test.h \
  measures/agreement.h measures/agreement_body.h measures/expansion.h \
  measures/cross_validation.h measures/decoder.h measures/discriminants.h \
  measures/noise_effect.h measures/pair_amounts.h measures/pair_fits.h \
  measures/pairs.h measures/scan.h \
  measures/shrunk_solver.h measures/shrunk_solver_body.h \
  measures/spike_metric.h measures/tuning.h \
  measures/tuning_shifts.h measures/unseen_entropy.h \
  measures/word_entropy.h

$(MEASURES): $(MEASURES_HEADERS)

CHOICE = glue_choice.o measures/choice.o measures/intersection.o

$(CHOICE): $(ANALYSIS_HEADERS) measures/choice.h measures/intersection.h

FEATURES = glue_feature_transfer.o measures/feature_gain.o \
  measures/feature_tables.o measures/feature_tests.o \
  measures/feature_transfer.o

$(FEATURES): $(ANALYSIS_HEADERS) measures/feature_gain.h \
  measures/feature_tables.h measures/feature_tests.h \
  measures/feature_transfer.h

TUNING = measures/tuning_amounts.o measures/tuning_curve.o \
  measures/tuning_model.o measures/tuning_path.o measures/tuning_scales.o \
  measures/tuning_stratum.o measures/tuning_visits.o measures/tuning_waves.o

$(TUNING) glue_tuning.o measures/tuning.o measures/tuning_shifts.o: \
  $(MEASURES_HEADERS) $(TUNING:.o=.h)
