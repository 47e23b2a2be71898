import pytest

from tests.support.claw import aim, dig_until, fault
from tests.support.fields import ending, fired
from tests.support.tables import virtual_table


@pytest.fixture
def table():
    return virtual_table("claw")


@pytest.mark.parametrize(
    ("axis", "phase", "named"),
    [
        ("winch", "dropping", "claw.winch.forward ran for 2 s and did not reach claw.winch.end"),
        ("winch", "gripping", "winch.reverse ran for 0.5 s and did not leave claw.winch.end"),
        ("x", "carrying", "claw.x.reverse ran for 4 s and did not reach claw.x.home"),
        ("y", "carrying", "claw.y.reverse ran for 4 s and did not reach claw.y.home"),
    ],
)
def test_a_jam_is_a_fault_until_it_is_reset(table, axis, phase, named):
    permit = dig_until(table, phase)
    table.hand("claw", "jam", axis=axis)
    assert ending(table, permit) == ("failed", True)
    assert named in fault(table)
    assert table.loads_on == []
    table.hand("claw", "jam", axis=axis, jammed=False)
    assert table.ask("claw", "dig")["reason"].startswith("fault: stall")
    assert table.ask("claw", "reset")["status"] == "done"
    assert ending(table, dig_until(table, "dropping")) == ("done", True)


@pytest.mark.parametrize("axis", ["x", "y", "winch"])
def test_a_cut_end_switch_is_an_impossible_pair_and_a_reset_alone_does_not_mend_it(table, axis):
    table.tamper("cut", line=f"claw.{axis}.end")
    table.wait(0.1)
    assert fault(table).startswith(f"claw.{axis}.home and claw.{axis}.end both")
    table.ask("claw", "reset")
    assert ending(table, table.permit("claw", "dig")) == ("failed", False)
    assert fault(table) and fired(table) == []


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("x.home", "did not leave claw.x.home"),
        ("winch.home", "did not leave claw.winch.home"),
        ("y.forward", "stall: claw.y.forward"),
    ],
)
def test_a_cut_home_switch_or_motor_wire_is_named_when_that_motor_runs(table, line, named):
    table.tamper("cut", line=f"claw.{line}")
    permit = aim(table)
    table.hand("claw", "drop")
    assert table.outcome(permit)["status"] == "failed"
    assert named in fault(table)


def test_a_top_switch_cut_as_the_claw_leaves_the_pile_does_not_start_the_gantry(table):
    permit = dig_until(table, "lifting")
    table.wait(0.2)
    since = table.now
    table.tamper("cut", line="claw.winch.home")
    assert ending(table, permit) == ("failed", True)
    assert fault(table).startswith("claw.winch.home read as reached before")
    assert fired(table, since) == []


def test_a_limit_switch_that_never_opens_is_named(table):
    table.tamper("set", line="claw.x.end", level=0, hold=True)
    assert ending(table, aim(table, seconds=5)) == ("failed", False)
    assert "did not reach claw.x.end" in fault(table)


def test_a_stick_pushed_both_ways_is_an_impossible_pair(table):
    table.tamper("set", line="claw.stick.left", level=0, hold=True)
    assert ending(table, aim(table)) == ("failed", False)
    assert fault(table).startswith("claw.stick.left and claw.stick.right are both pressed")


@pytest.mark.parametrize(
    ("line", "level", "after_s"), [("stick.back", 0, 90), ("drop", 0, 30), ("chute", 1, 5)]
)
def test_a_stuck_switch_is_named_and_bars_a_dig_until_it_is_free(table, line, level, after_s):
    table.tamper("set", line=f"claw.{line}", level=level, hold=True)
    table.wait(after_s + 0.1)
    assert table.ask("claw", "dig")["reason"].startswith(f"claw.{line} is stuck")
    table.tamper("mend", line=f"claw.{line}")
    table.wait(0.1)
    table.permit("claw", "dig")


@pytest.mark.parametrize("line", ["door", "chute"])
def test_a_cut_door_or_chute_wire_is_named(table, line):
    table.tamper("cut", line=f"claw.{line}")
    table.wait(6)
    assert f"claw.{line}" in table.ask("claw", "dig")["reason"]


@pytest.mark.parametrize("line", ["x.home", "winch.end", "stick.left", "drop", "chute", "door"])
def test_a_chattering_switch_is_named_and_ends_the_dig(table, line):
    permit = aim(table)
    table.tamper("chatter", line=f"claw.{line}")
    outcome = table.outcome(permit, within_s=1)
    assert outcome["status"] == "failed" and f"claw.{line}" in outcome["reason"]
    table.wait(1)
    assert table.state("claw")["troubles"][f"claw.{line}"].startswith("chatters")
    assert table.loads_on == []
