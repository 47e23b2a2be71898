mqtt:
  host: 127.0.0.1
  port: $port
  topic_prefix: mqtt-io
gpio_modules:
  - name: header
    module: gpiozero
digital_inputs:
  - name: crank
    module: header
    pin: 5
    pullup: true
    interrupt: both
digital_outputs:
  - name: release
    module: header
    pin: 17
logging:  # by default it writes a line for every edge and command, and propd writes none
  version: 1
  root:
    level: WARNING
