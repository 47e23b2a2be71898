import math
import socket
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from propd.wire.pipe import PINGRESP, Pipe

# The sizes at which a remaining length grows by a byte, from MQTT 3.1.1's table 2.4.
LENGTHS = {
    0: b"\x00",
    127: b"\x7f",
    128: b"\x80\x01",
    16_383: b"\xff\x7f",
    16_384: b"\x80\x80\x01",
}


def packet(size, fill=b"x"):
    return b"\x30" + LENGTHS[size] + fill * size


class Trickle:
    def __init__(self, *pieces):
        self.pieces = list(pieces)

    def recv(self, _):
        return self.pieces.pop(0)


@given(
    st.lists(st.sampled_from(list(LENGTHS)), min_size=1, max_size=5),
    st.sampled_from(list(LENGTHS)),
    st.lists(st.floats(0, 1) | st.floats(0, 0.001), max_size=8),
)
def test_long_packets_are_cut_and_the_rest_pass_however_the_bytes_arrive(sizes, longest, cuts):
    stream = b"".join(packet(size, bytes([200 + n])) for n, size in enumerate(sizes))
    ends = sorted({0, len(stream), *(int(cut * len(stream)) for cut in cuts)})
    sock = Trickle(*(stream[a:b] for a, b in pairwise(ends)))
    pipe = Pipe(sock, longest)
    while sock.pieces:
        pipe.fill()
    wanted = b"".join(packet(min(size, longest), bytes([200 + n])) for n, size in enumerate(sizes))
    assert pipe.recv(10**6).replace(PINGRESP, b"") == wanted


def test_a_tail_that_is_slow_to_pass_shows_that_the_broker_is_alive():
    pipe = Pipe(Trickle(packet(16_384)[:200], b"x"), 127)
    pipe.fill()
    pipe.recv(1000)
    pipe.fill()
    assert pipe.recv(1000) == PINGRESP


def test_acknowledgements_wait_and_later_ones_do_not_put_off_the_first():
    first, second = b"\x40\x02\x00\x01", b"\x40\x02\x00\x02"
    pipe = Pipe(Trickle(first + packet(127), second), 1000)
    pipe.fill()
    due = pipe.acks_due
    pipe.fill()
    assert pipe.recv(1000) == packet(127)
    assert pipe.acks_due == due < math.inf
    pipe.let_acks_in()
    assert pipe.recv(1000) == first + second
    assert pipe.acks_due == math.inf


def test_half_a_packet_is_kept_back():
    pipe = Pipe(Trickle(packet(127)[:-1]), 1000)
    pipe.fill()
    with pytest.raises(BlockingIOError):
        pipe.recv(1)


@pytest.mark.parametrize("data", [b"", b"\x30\xff\xff\xff\xff"])
def test_an_end_or_an_endless_length_breaks_the_link(data):
    with pytest.raises(ConnectionError):
        Pipe(Trickle(data), 1000).fill()


def test_a_reader_that_stops_holds_nobody_up_and_loses_nothing():
    near, far = socket.socketpair()
    with near, far:
        near.setblocking(False)
        pipe, data, heard = Pipe(near, 1000), bytes(range(256)) * 20_000, b""
        pipe.send(data)
        pipe.flush()
        assert pipe.unsent
        while len(heard) < len(data):
            heard += far.recv(10**6)
            pipe.flush()
    assert heard == data
