import socket
from contextlib import ExitStack

from propd.wire.ports import free_port, is_free, is_listening


def test_no_port_is_given_twice_before_its_server_starts():
    """Left to the kernel's choice, 600 would all differ less than once in ten thousand runs."""
    assert len({free_port() for _ in range(600)}) == 600


def test_a_server_can_have_the_port_and_then_no_one_who_wishes_for_it_can():
    port = free_port()
    assert is_free(port) and not is_listening(port)
    assert free_port(port) == port
    with socket.create_server(("127.0.0.1", port)):
        assert is_listening(port) and not is_free(port)
        assert free_port(port) != port


def test_a_port_that_is_in_use_at_another_address_is_not_given():
    """A server that listens on every address could not have it."""
    with ExitStack() as held:
        others = [held.enter_context(socket.create_server(("127.0.0.2", 0))) for _ in range(200)]
        taken = {other.getsockname()[1] for other in others}
        assert taken.isdisjoint(free_port() for _ in range(600))
