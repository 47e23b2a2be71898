"""TCP ports on this machine, for a server that another process is about to start."""

import os
import socket

LOOPBACK = "127.0.0.1"
TRIES = 20  # for one that is free on every address. Failing that, loopback alone must do


def free_port(wish: int = 0) -> int:
    """The port wished for if it is free, or else any that is."""
    port = wish or _reserve()
    for _ in range(TRIES):
        if is_free(port):
            break
        port = _reserve()
    return port


def _reserve() -> int:
    """A port that is left in TIME_WAIT.

    Linux then picks it for nobody else for a minute, yet a server that asks for it by number, with
    SO_REUSEADDR, gets it.
    """
    with socket.create_server((LOOPBACK, 0)) as server:
        port = int(server.getsockname()[1])
        with socket.create_connection((LOOPBACK, port)) as caller:
            server.accept()[0].close()  # the end that closes first is the one that waits
            caller.recv(1)
    return port


def is_free(port: int) -> bool:
    """macOS lets one server have a port on loopback while another has it on every address."""
    for address in (LOOPBACK, "0.0.0.0"):
        with socket.socket() as probe:
            if os.name == "posix":  # or a port that has only just been closed would seem taken
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((address, port))
            except OSError:
                return False
    return True


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
