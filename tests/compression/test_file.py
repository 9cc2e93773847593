"""The arithmetic coder, and the file that it writes."""

import zlib
from fractions import Fraction
from itertools import islice, product
from math import log2, prod
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_code import _progress, code_length, compress, data, decompress
from course_code.compression._coder import decode, encode

PACKED = compress(b"the cat sat on the mat")


class Scripted:
    def __init__(self, chances):
        self.chances = list(chances)

    def probability(self):
        return self.chances[0]

    def update(self, bit):
        del self.chances[0]


@given(st.lists(st.tuples(st.booleans(), st.floats(1e-6, 1 - 1e-6)), max_size=200))
def test_any_forecaster_gives_a_code_that_decodes_and_is_as_long_as_its_log_loss(rounds):
    bits, chances = [bit for bit, _ in rounds], [p for _, p in rounds]
    digits = encode(bits, Scripted(chances))
    assert list(islice(decode(digits, Scripted(chances)), len(bits))) == bits
    loss = -sum(log2(p if bit else 1 - p) for bit, p in rounds)
    assert loss - 1e-6 <= 8 * len(digits) <= loss + 8 + 1e-6


def test_two_spare_bits_make_a_prefix_code_and_no_spare_bit_does_not():
    """The chapter's construction, in exact fractions."""

    def words(spare):
        low = Fraction(0)
        for y in product((Fraction(4, 5), Fraction(1, 5)), repeat=5):
            m = next(m for m in range(99) if prod(y) * 2**m >= 1) + spare
            yield f"{-(-low * 2**m // 1):0{m}b}", prod(y)
            low += prod(y)

    def is_prefix_code(code):
        return sum(a.startswith(b) for a, _ in code for b, _ in code) == len(code)

    assert is_prefix_code(code := list(words(1))) and not is_prefix_code(list(words(0)))
    assert all(2 ** len(word) * chance < 4 for word, chance in code)
    assert sum(Fraction(1, 2 ** len(word)) for word, _ in code) <= 1


@given(st.binary(max_size=120) | st.text("ab", max_size=200).map(str.encode), st.integers(0, 6))
def test_round_trip_is_exact_and_within_19_bytes_of_the_code_length(text, depth):
    packed = compress(text, depth)
    assert decompress(packed) == text
    assert 0 < len(packed) - code_length(text, depth) / 8 <= 19


def test_a_file_of_format_1_opens_and_is_written_as_it_was():
    stored, text = Path(__file__).with_name("format_1.ctw").read_bytes(), data.alice()[:3000]
    assert decompress(stored) == text and compress(bytearray(text)) == stored


def test_every_flipped_bit_every_cut_and_any_addition_is_refused():
    number, size = int.from_bytes(PACKED), len(PACKED)
    flipped = [(number ^ 1 << place).to_bytes(size) for place in range(8 * size)]
    for damaged in [*flipped, *(PACKED[:end] for end in range(size)), PACKED + b"\n"]:
        with pytest.raises(ValueError, match="damaged"):
            decompress(damaged)


def resealed(place, new):
    body = PACKED[:place] + new + PACKED[place + len(new) : -4]
    return body + zlib.crc32(body).to_bytes(4)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: decompress(resealed(3, b"\2")), "version 2.*later release"),
        (lambda: decompress(resealed(4, b"\xff")), "at depth 255"),
        (lambda: decompress(resealed(5, b"\xff\xff\xff\xff")), "claims 4,294,967,295 bytes"),
        (lambda: decompress(resealed(14, b"\0\0")), "what it decodes to"),
        (lambda: decompress(zlib.compress(b"abc")), "not made by compress"),
        (lambda: decompress("book.ctw"), "read_bytes"),
        (lambda: compress("text"), r"text\.encode\(\)"),
        (lambda: code_length(5), "must be bytes, not int"),
        (lambda: code_length(b"a", -1), "depth"),
        (lambda: compress(b"a", 33), "limit is 32"),
        (lambda: compress(bytes(2**20 + 1)), "limit is 1,048,576"),
        (lambda: code_length(bytes(10**7 + 1)), "limit is 10,000,000"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_long_work_shows_progress_and_short_work_does_not(capsys, monkeypatch):
    monkeypatch.setattr(_progress, "_PATIENCE", float("inf"))
    decompress(compress(b"abc"))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(_progress, "_PATIENCE", 0)
    decompress(compress(b"abc"))
    shown = capsys.readouterr().err
    assert "\rcompress" in shown and "\rdecompress" in shown and "3/3" in shown
