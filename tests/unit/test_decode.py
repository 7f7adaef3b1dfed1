import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.recordings import encoded
from wordracer.audio.decode import AudioError, decode
from wordracer.audio.resample import RATE, resample

TONE = (0.3 * np.sin(2 * np.pi * 440 * np.arange(3 * RATE) / RATE)).astype(np.float32)
FORMS = [
    ("wav", "pcm_s16le", 8000, "mono"),
    ("wav", "pcm_s24le", 96000, "5.1"),
    ("wav", "pcm_f32le", 44100, "stereo"),
    ("flac", "flac", 22050, "stereo"),
    ("mp3", "libmp3lame", 44100, "stereo"),
    ("ogg", "libopus", 48000, "mono"),
    ("webm", "libopus", 48000, "stereo"),
    ("ipod", "aac", 44100, "mono"),
    ("mp4", "aac", 48000, "mono"),
]


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def reason(source, **limits):
    with pytest.raises(AudioError) as caught:
        decode(source, **limits)
    return caught.value.reason


@pytest.mark.parametrize("form", FORMS)
def test_every_format_gives_the_same_sound_whatever_the_file_is_called(form, tmp_path):
    file = tmp_path / "recording.mp3"
    file.write_bytes(encoded(TONE, *form))
    samples = decode(file)
    assert samples.dtype == np.float32
    assert len(samples) / RATE == pytest.approx(3, abs=0.1)
    assert pitch(samples) == pytest.approx(440, abs=1)


@pytest.mark.parametrize("form", FORMS[:-1])
def test_half_a_file_is_unreadable(form):
    whole = encoded(TONE, *form)
    assert reason(whole[: len(whole) // 2]) == "unreadable"


def test_a_wav_written_to_a_pipe_is_whole_though_its_header_has_no_length():
    wav = bytearray(encoded(TONE))
    length = wav.index(b"data") + 4
    wav[4:8] = wav[length : length + 4] = b"\xff" * 4
    assert len(decode(bytes(wav))) == len(TONE)


def test_a_missing_file_a_folder_and_samples_that_are_not_numbers_are_unreadable(tmp_path):
    not_numbers = encoded(TONE * np.nan, "wav", "pcm_f32le")
    for source in (tmp_path / "gone.wav", tmp_path, b"", not_numbers):
        assert reason(source) == "unreadable"


def test_a_playlist_does_not_open_the_file_that_it_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tone.wav").write_bytes(encoded(TONE))
    assert reason(b"ffconcat version 1.0\nfile tone.wav\n") == "unreadable"


@given(st.binary(max_size=300), st.sampled_from([b"", b"RIFF", b"fLaC", b"OggS", b"ID3"]))
def test_arbitrary_bytes_are_unreadable(data, magic):
    assert reason(magic + data) == "unreadable"


def test_a_recording_past_the_limit_is_too_long():
    assert reason(encoded(TONE), max_s=2) == "too_long"
    assert len(decode(encoded(TONE), max_s=3)) == len(TONE)


@pytest.mark.parametrize("rate", [16000, 44100, 48000])
def test_a_microphones_pcm_keeps_its_pitch_level_and_length(rate):
    pcm = (0.5 * 32768 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)).astype("<i2").tobytes()
    samples = resample(pcm, rate)
    assert (len(samples), pitch(samples)) == (RATE, 440)
    assert samples.std() == pytest.approx(0.5 / 2**0.5, rel=0.01)
