#config_version=6
mpf:
  report_crashes: never
bcp:
  servers:
    url_style:
      port: $port
logging:  # by default it writes four lines for every pulse, and propd writes none
  console: {event_manager: none, switch_controller: none}
  file: {event_manager: none, switch_controller: none}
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
    console_log: none
    file_log: none
custom_code:
  - benchmarks.inside.mpf_code.$code
