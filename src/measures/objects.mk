MEASURES = glue_decode.o glue_pairs.o glue_scan.o glue_timing.o glue_tuning.o \
  measures/calibration.o measures/cross_validation.o measures/decoder.o \
  measures/discriminants.o measures/matched_bins.o measures/pairs.o \
  measures/scan.o measures/shrunk_solver.o measures/spike_metric.o \
  measures/transfer.o measures/tuning.o measures/tuning_shifts.o \
  measures/unseen_entropy.o measures/word_entropy.o

MEASURES_HEADERS = $(ANALYSIS_HEADERS) measures/calibration.h \
  measures/cross_validation.h measures/decoder.h measures/discriminants.h \
  measures/matched_bins.h measures/pairs.h measures/scan.h \
  measures/shrunk_solver.h measures/shrunk_solver_body.h \
  measures/spike_metric.h measures/transfer.h measures/tuning.h \
  measures/tuning_shifts.h measures/unit_pair.h measures/unseen_entropy.h \
  measures/word_entropy.h

$(MEASURES): $(MEASURES_HEADERS)

TUNING = measures/tuning_amounts.o measures/tuning_curve.o \
  measures/tuning_model.o measures/tuning_path.o measures/tuning_scales.o \
  measures/tuning_stratum.o measures/tuning_visits.o measures/tuning_waves.o

$(TUNING) glue_tuning.o measures/tuning.o measures/tuning_shifts.o: \
  $(MEASURES_HEADERS) $(TUNING:.o=.h)
