import pytest
from hypothesis import given

from gaze_dynamics.core.errors import InputError
from gaze_dynamics.io.settings import MAX_BYTES, read_yaml
from gaze_dynamics.pipeline.config import Config, load_config
from support.damage import EDITS, damaged, read_or_refused


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_read_the_same_however_they_were_saved(tmp_path, encoding):
    path = tmp_path / "car.yaml"
    path.write_text("# Büs\r\ndrive_side: Right\r\n\r\ncalibration: front.yaml\r\n", encoding)
    config = load_config(path)
    assert (config.drive_side, config.calibration) == ("right", tmp_path / "front.yaml")


def test_an_empty_file_or_block_gives_the_defaults(tmp_path):
    path = tmp_path / "car.yaml"
    for text in ("", "face:\n  # nothing\ncameras:\n  cabin:\n"):
        path.write_text(text)
        assert load_config(path) == Config()


def test_a_stray_tilde_is_part_of_the_name(tmp_path):
    (tmp_path / "car.yaml").write_text("layout: ~cabin.yaml")
    assert load_config(tmp_path / "car.yaml").layout == tmp_path / "~cabin.yaml"


def test_only_a_source_that_is_a_file_is_found_beside_the_settings(tmp_path):
    path = tmp_path / "car.yaml"
    path.write_text(
        "cameras: {a: {source: 0}, b: {source: 'rtsp://localhost/b'}, c: {source: c.mp4}}"
    )
    sources = [camera.source for camera in load_config(path).cameras.values()]
    assert sources == ["0", "rtsp://localhost/b", str(tmp_path / "c.mp4")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("drive_sid: left", "drive_sid: unknown key"),
        ("zone_classifier: {timeout_s: -1}", "zone_classifier.timeout_s: .* greater"),
        ("zone_classifier: {timeout_s: .nan}", "zone_classifier.timeout_s"),
        ("zone_classifier:\n  timeout_s: 0,5", "timeout_s: .*number; it is '0,5'"),
        ("cameras: {2 left: {}}", "2 left"),
        ("cameras: {cabin: {mount: {}}}", "mount.azimuth_deg: missing"),
        ("drive_side: left\ndrive_side: right", "line 2: .*duplicate"),
        ("face:\n\tx: 1", "line 2"),
        ("- left", "expected `key: value`"),
        ("drive_side: !!python/object/apply:os.getcwd []", "not valid YAML"),
        pytest.param("[" * 5000, "not valid YAML", id="nested"),
        pytest.param("#" * (MAX_BYTES + 1), "larger than", id="large"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(tmp_path, text, cause):
    path = tmp_path / "car.yaml"
    path.write_text(text)
    with pytest.raises(InputError, match=f"car.yaml: .*{cause}") as error:
        load_config(path)
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("password", ["31415", "31415" * 50], ids=["short", "long"])
@pytest.mark.parametrize(
    "camera",
    ["{source: URL, source: URL}", "{source:URL}", "{loop: URL}", "{URL: 1, URL: 2}"],
)
def test_no_refusal_repeats_a_password(tmp_path, camera, password):
    camera = camera.replace("URL", f"rtsp://u:{password}@127.0.0.1/x")
    (tmp_path / "car.yaml").write_text(f"cameras:\n  a: {camera}")
    with pytest.raises(InputError) as refusal:
        load_config(tmp_path / "car.yaml")
    assert "31415" not in str(refusal.value).removeprefix(str(tmp_path))


def read(folder, text):
    (folder / "a.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_yaml(folder / "a.yaml", 100_000)


def chain(count, link):
    """Each line uses the one before."""
    lines = (f"a{n + 1}: &a{n + 1} {link.replace('*', f'*a{n}')}\n" for n in range(count))
    return "a0: &a0 {k: v}\n" + "".join(lines)


def test_a_number_that_would_lose_its_spelling_stays_text(tmp_path):
    found = read(tmp_path, "[7, 1.5, 0x10, 007, 1.10, 1e3, 2024_05_01, 2024-05-01]")
    assert found == [7, 1.5, 16, "007", "1.10", "1e3", "2024_05_01", "2024-05-01"]


def test_aliases_merges_and_no_break_spaces_are_read(tmp_path):
    found = read(tmp_path, "a: &a {x: 1}\nb:\n\xa0\xa0<<: *a\n\xa0\xa0y:\xa02")
    assert found["b"] == {"x": 1, "y": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (chain(12, "[*, *, *, *, *, *, *, *, *]"), "aliases expand"),
        (chain(12, "{<<: [*, *, *, *, *, *, *, *, *]}"), "aliases expand"),
        (chain(40, "[*]"), "nested over 32 deep"),
        ("&a [*a]", "nested over 32 deep"),
        ("[" * 40 + "]" * 40, "nested over 32 deep"),
        ("{{name}: 1, [[a]]: 2}", "not valid YAML"),
        ("a: !!bool maybe", "not valid YAML"),
        ("a:\n\tb: 1", "line 2: .*indent with spaces"),
        ("a: Köln".encode("cp1252"), "not UTF-8"),
    ],
    ids=lambda text: repr(text[-20:]),
)
def test_faults_are_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"a.yaml: .*{cause}"):
        read(tmp_path, text)


@given(EDITS)
def test_damage_gives_values_or_one_line(tmp_path_factory, edits):
    text = b'%YAML 1.2\n---\na: &a [1, !!float .5, "\\x41"]\nb: {<<: {c: *a}, d: 2024-01-01}\n'
    path = tmp_path_factory.getbasetemp() / "damaged.yaml"
    found = read_or_refused(lambda path: read_yaml(path, 1000), path, damaged(text, edits))
    assert isinstance(found, dict | list | str | float | int | None)
