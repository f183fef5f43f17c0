"""File objects and buffers, as users really pass them."""

import codecs
import http.client
import io
import mmap
import tarfile
import tempfile
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from running import Trickle

from dungeon_fast import Dungeon, InputError, parse_text, solve_file, solve_text
from dungeon_fast._text import reader

ONE = b"1 1 3\nS.E\n\n"  # with no closing line, so it is read to its end


class KeepAlive(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", str(len(ONE)))
        self.end_headers()
        self.wfile.write(ONE)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def port():
    with ThreadingHTTPServer(("127.0.0.1", 0), KeepAlive) as server:
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        yield server.server_port
        server.shutdown()
        thread.join()


def test_a_response_on_a_connection_that_stays_open(port):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", "/")
    assert list(solve_file(connection.getresponse())) == [2]
    connection.close()


def test_urlopen(port):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}/") as response:
        assert list(solve_file(response)) == [2]


@pytest.mark.parametrize(
    ("mode", "text"), [("w+", ONE.decode()), ("w+b", ONE)], ids=["text", "binary"]
)
def test_a_spooled_file(mode, text):
    with tempfile.SpooledTemporaryFile(1000, mode) as file:
        file.write(text)
        file.seek(0)
        assert list(solve_file(file)) == [2]


def test_a_member_of_a_streamed_tar():
    Path("one.in").write_bytes(ONE)
    with tarfile.open("all.tgz", "w:gz") as archive:
        archive.add("one.in")
    with tarfile.open("all.tgz", "r|gz") as archive:
        assert list(solve_file(archive.extractfile(archive.next()))) == [2]


@pytest.mark.parametrize("base", [object, io.BufferedIOBase, io.RawIOBase, io.BytesIO])
def test_a_file_is_something_with_read(base):
    class OnlyRead(base):
        def read(self, size=-1):
            return data.read(size)

    data = io.BytesIO(ONE)
    assert list(solve_file(OnlyRead())) == [2]


def test_a_file_with_no_data_yet_is_not_taken_for_ended():
    class NotYet:
        def read(self, size):
            return None

    with pytest.raises(BlockingIOError, match="make it blocking"):
        list(solve_file(NotYet()))


def test_a_codecs_reader_that_has_read_ahead():
    file = codecs.getreader("utf-8")(io.BytesIO(b"1 case\n" + ONE))
    file.readline()
    assert list(solve_file(file)) == [2]


@pytest.mark.parametrize("read", [solve_text, parse_text])
def test_an_mmap_of_bad_text_can_be_closed(read):
    """Closing raises BufferError if the traceback keeps a view of the memory alive."""
    with pytest.raises(InputError, match="'x' is not a cell"), mmap.mmap(-1, len(ONE)) as memory:
        memory.write(ONE.replace(b".", b"x"))
        read(memory)


LETTERS = np.array([list("S.#"), list("#.E")], "S1")
WITHOUT_LINE_ENDS = {
    "bytes": LETTERS,
    "characters": LETTERS.astype("U1"),
    "codes": LETTERS.view(np.uint8),
    "levels": LETTERS[:, None],
    "columns first": np.asfortranarray(LETTERS),
    "rows of bytes": np.array([b"S.#", b"#.E"]),
    "rows of characters": np.array(["S.#", "#.E"]),
    "objects": LETTERS.astype(object),
}


@pytest.mark.parametrize("name", WITHOUT_LINE_ENDS)
@pytest.mark.parametrize("read", [solve_text, parse_text])
def test_an_array_of_letters_is_not_flattened(read, name):
    with pytest.raises(TypeError, match=r"no line ends.*Dungeon\(a != '#', a == 'S', a == 'E'\)"):
        read(WITHOUT_LINE_ENDS[name])


def test_the_hint_for_an_array_of_letters_works():
    a = LETTERS.astype(str)
    assert Dungeon(a != "#", a == "S", a == "E").escape_time() == 3


def test_an_array_whose_rows_have_line_ends():
    assert solve_text(np.array([list("S.#\n"), list("#.E\n")], "S1")) == [3]
    assert solve_text(np.array([b"S.#\n", b"#.E\n"])) == [3]
    assert solve_text(np.array(list("S.E"), "S1")) == [2]


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["LF", "CRLF"])
def test_plain_text_is_not_tidied_wherever_a_read_cuts_it(line_end, monkeypatch):
    """Tidying gives the same answers, but tens of times more slowly."""
    monkeypatch.setattr(reader, "packed", Mock(wraps=reader.packed))
    dungeon = b"3 2 2\nS.\n..\n\n#.\n##\n\n#.\n#E\n\n".replace(b"\n", line_end)
    for cut in range(1, 3 * len(dungeon)):
        sizes = chain([cut], repeat(1000))
        assert list(solve_file(Trickle(dungeon * 9, sizes.__next__))) == [4] * 9
        assert reader.packed.call_count == 0, cut
    assert solve_text(dungeon.replace(b"S.", b"S .")) == [4]
    assert reader.packed.call_count == 1
