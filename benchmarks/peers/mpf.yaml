#config_version=6
mpf:
  report_crashes: never
hardware:
  platform: virtual
playfields:
  playfield:
    tags: default
    default_source_device: None
switches:
  crank:
    number: 1
coils:
  release:
    number: 1
    default_pulse_ms: 30
    pulse_events: crank_active
custom_code:
  - benchmarks.inside.mpf_code.$code
