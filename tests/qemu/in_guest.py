"""Runs as root in the guest: real lgpio, a kernel's GPIO chip, and Mosquitto."""

import signal
import subprocess
import time
from itertools import pairwise
from statistics import median

import pytest

from propd.hal.gpio import GpioPort, open_factory
from propd.wire.ports import is_listening
from tests.firmware.hal import test_contract
from tests.qemu.chip import Chip
from tests.qemu.jack import BENCH, LINES, RELEASE, SLOW_S, Host, long_pulse
from tests.support.backends import Bench
from tests.support.header import GRIP, MOTOR
from tests.support.live import Listener
from tests.support.programs import Program, until

PROPD = "/opt/springtable/bin/propd"

# The whole contract runs here too, on this module's `bench`.
globals().update({k: v for k, v in vars(test_contract).items() if k.startswith("test_")})


class KernelBench(Bench):
    now = staticmethod(time.monotonic)

    def __init__(self, chip):
        super().__init__(GpioPort(list(LINES.values()), lambda: open_factory("lgpio")))
        self._chip = chip

    def set_switch(self, high):
        self._chip.set(self.switch, high)

    def coil_history(self):
        return self._chip.history(self.coil)


@pytest.fixture
def chip():
    return Chip()


@pytest.fixture
def bench(chip):
    bench = KernelBench(chip)
    yield bench
    bench.port.close()


@pytest.fixture
def claw(chip):
    port = GpioPort([GRIP, MOTOR], lambda: open_factory("lgpio"))
    port.open()
    yield port
    port.close()


@pytest.fixture
def launch():
    programs = []

    def start(*argv, **options):
        programs.append(Program(argv, **options))
        return programs[-1].ready()

    yield start
    for program in programs:
        program.kill()
        print(*program.lines[-10:], sep="\n")


@pytest.fixture
def start_host(launch, chip):
    hosts = []

    def start():
        launch("/usr/sbin/mosquitto", is_ready=lambda: is_listening(1883))
        hosts.append(Host(chip, Listener(1883)))
        return hosts[-1]

    yield start
    for host in hosts:
        host.mqtt.close()


def propd(*args, **options):
    return subprocess.run([PROPD, *args], capture_output=True, text=True, timeout=SLOW_S, **options)


def duty(chip, line):
    """The median of 200 cycles of 1 ms. When the emulator stalls, cycles come late and bunched."""
    duties = []

    def gathered():
        chip.forget()
        time.sleep(0.2)  # the length of a recording
        changes = chip.changes(line)
        for (rise, again), fall in zip(pairwise(changes[::2]), changes[1::2], strict=False):
            if again.t - rise.t == pytest.approx(0.001, rel=0.05):
                duties.append((fall.t - rise.t) / (again.t - rise.t))
        return len(duties) >= 200

    until(gathered, what=f"PWM at 1 kHz on {line.name}")
    return median(duties)


def test_a_permit_fires_jack_once_and_nothing_else_does(chip, launch, start_host, tmp_path):
    host = start_host()
    daemon = launch(PROPD, "run", "--table", BENCH, "--run-dir", tmp_path)
    assert host.wait_online()["simulated"] is False
    host.turn()
    host.outlast(1)
    assert chip.writes(RELEASE), "the pin was never lowered"
    assert chip.history(RELEASE) == []

    outcome = host.spring()
    host.turn()
    host.outlast(1)
    daemon.process.terminate()
    assert daemon.wait() == 0
    rise, fall = chip.changes(RELEASE)
    print(f"{outcome}, with a pulse of {(fall.t - rise.t) * 1000:.1f} ms")
    if outcome["status"] == "done":
        assert fall.t - rise.t < 0.030 + 0.100  # any later, and the permit must have failed
    assert not chip.is_high(RELEASE)


def test_kill_9_leaves_the_pin_high_and_safe_lowers_it(chip, launch, start_host, tmp_path):
    table = ("--table", long_pulse())
    host = start_host()
    daemon = launch(PROPD, "run", *table, "--run-dir", tmp_path)
    host.wait_online()
    refused = propd("safe", *table)
    assert refused.returncode == 1
    assert "props.jack.release: GPIO17 is busy" in refused.stderr

    host.signal_in_mid_pulse(daemon.process.pid, signal.SIGKILL)
    daemon.wait()
    refused = propd("safe", *table, user="nobody", group="nogroup", extra_groups=[])
    assert refused.returncode == 1
    assert "no permission to open /dev/gpiochip" in refused.stderr
    assert chip.is_high(RELEASE)

    chip.forget()
    lowered = propd("safe", *table, cwd="/usr")  # where lgpio cannot write
    assert lowered.returncode == 0, lowered.stderr
    assert not chip.is_high(RELEASE)
    assert chip.history(RELEASE) == []


def test_pwm_has_the_duty_asked_for_and_always_ends_low(chip, claw):
    claw.write(GRIP, 1, 1)
    assert chip.is_high(GRIP)
    claw.write(GRIP, 0.3, 30)
    claw.write(MOTOR, 0.7, 30)
    for line, power in ((GRIP, 0.3), (MOTOR, 0.7)):
        measured = duty(chip, line)
        print(f"asked for {power}, measured {measured:.2f}")
        assert measured == pytest.approx(power, abs=0.1)
    claw.write(GRIP, 0, 0)
    for _ in range(10):
        claw.write(MOTOR, 0.95, 30)
        until(lambda: chip.is_high(MOTOR))
        claw.write(MOTOR, 0, 0)
        assert not chip.is_high(MOTOR)
    claw.write(GRIP, 0.95, 30)
    until(lambda: chip.is_high(GRIP))
    claw.close()
    assert not chip.is_high(GRIP)


def test_a_hold_goes_on_while_a_motor_starts_and_stops(chip, claw):
    claw.write(GRIP, 0.3, 30)
    for _ in range(200):
        claw.write(MOTOR, 0.9, 30)
        until(lambda: chip.is_high(MOTOR))
        claw.write(MOTOR, 0, 0)
        until(lambda: not chip.is_high(MOTOR))
    assert duty(chip, GRIP) == pytest.approx(0.3, abs=0.1)
