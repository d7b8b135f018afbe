template:
  bootstrap: 5

reference:
  - title: Information in one response
    contents:
      - bbmi
      - continuous
      - priors
      - specific_information
      - posterior_draws
      - mi_classic
  - title: Recordings
    desc: Read spikes and trials, look at them, and count.
    contents:
      - read_spikes
      - read_nwb
      - read_phy
      - read_mat
      - spike_trials
      - as_spike_trials
      - subset.spike_trials
      - plot.spike_trials
      - realign
      - spike_counts
  - title: Calcium, field potentials and EEG
    contents:
      - signal_trials
      - read_suite2p
      - read_nwb_signals
      - infobound-fieldtrip
      - signal_band
      - signal_values
      - plot.signal_trials
  - title: Information over time and in populations
    contents:
      - bbmi_scan
      - scan_mean
      - mi_test
      - mi_decode
      - mi_decode_scan
      - mi_decode_curve
  - title: Spike timing and pairs of units
    contents:
      - mi_timing
      - mi_direct
      - mi_pairs
      - mi_transfer
  - title: Recordings without trials
    contents:
      - read_spike_times
      - read_nwb_series
      - mi_tuning
      - tuning_curves
  - title: Rates, latencies and distributions
    contents:
      - bb_psth
      - bb_latency
      - prior_rate
      - bb_density
      - expectation
      - best_binning
  - title: What a neuron encodes, and its capacity
    contents:
      - im_dimensions
      - mi_capacity
  - title: Maximising information
    desc: Find the code that carries the most, and evaluate it.
    contents:
      - im_linear
      - im_kernel
      - im_population
      - im_ica
      - im_fit
      - im_evaluate
      - im_information
      - im_fisher
      - predict.im_fit
      - plot.im_fit
  - title: Code division multiple access
    contents:
      - cdma_bound
      - cdma_decoder
      - cdma_decode
      - cdma_compare
      - cdma_error_rate
      - cdma_information
      - cdma_codes
      - cdma_simulate
  - title: Printing, plotting and tabulating results
    contents:
      - infobound_table
      - bbmi-methods
      - ends_with(".bbmi")
      - ends_with("-methods")
      - print.spike_trials
      - predict.mi_decode
      - summary.mi_timing
      - summary.mi_direct
  - title: Data, terms and options
    contents:
      - has_keyword("datasets")
      - infobound-experiment
      - infobound-glossary
      - infobound-package

articles:
  - title: Start here
    navbar: ~
    contents: [infobound, spikes, signals, questions, methods]
  - title: Bayesian binning
    navbar: Bayesian binning
    contents: [binning-model, binning-information, binning-rsvp]
  - title: The IM algorithm
    navbar: The IM algorithm
    contents: [im-dimensions, efficient-coding, im-bound, im-linear, im-kernel, im-population, cdma]
