RECORDING = glue_align.o glue_numbers.o glue_recording.o recording/align.o \
  recording/dropouts.o recording/loop.o recording/timeline.o

$(RECORDING): $(SUPPORT_HEADERS) recording/align.h recording/dropouts.h \
  recording/loop.h recording/timeline.h
