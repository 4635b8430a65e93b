"""resize-run. Most tests call it in this process, which saves starting Python."""

import functools
import io
import struct
import zlib
from pathlib import Path

import numpy as np
import onnx
import pytest
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

import graphs
import shell
from resize_mlir import _run
from support import Case, build_model, check, random_input

RGB = np.random.default_rng(0).integers(0, 256, (5, 6, 3), np.uint8)
GREY = RGB[..., 0]
RGBA = np.dstack([RGB, GREY])
DEEP = GREY.astype(np.uint16) * 256 + 77
TWO_BY_TWO = """
    g (float[N] x, int64[1] sizes) => (float[?] y, float[?] z) {
      [first] y = Resize(x, , , sizes)
      z = Resize<mode = "linear">(x, , , sizes)
    }"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_run, "compile", compile_once)


def compile_once(path, shapes, input_values, **options):
    assert not input_values
    pinned = tuple((name, tuple(shape)) for name, shape in shapes.items())
    return _compile(Path(path).read_bytes(), pinned, **options)


@functools.cache
def _compile(model, pinned, compile=_run.compile, **options):
    return compile(model, dict(pinned), **options)


def save_model(graph):
    onnx.save(graphs.parse(graph), "model.onnx")


def save_doubler(element, shape, axes):
    """Saves a model that repeats each sample along two axes."""
    result = ",".join("?" for _ in shape.split(","))
    save_model(f"""
        g ({element}[{shape}] x) => ({element}[{result}] y) <float[2] s = {{2, 2}}> {{
          y = Resize<axes = {axes}>(x, , s)
        }}""")


def doubled(pixels):
    return np.asarray(pixels).repeat(2, 0).repeat(2, 1)


def run(arguments):
    assert _run.run(["model.onnx", *arguments.split()]) == 0


@pytest.fixture
def refusal(capsys):
    def refuse(arguments):
        before = {path: path.read_bytes() for path in Path().iterdir()}
        assert _run.run(["model.onnx", *arguments.split()]) == 1
        assert {path: path.read_bytes() for path in Path().iterdir()} == before
        return capsys.readouterr().err

    return refuse


@pytest.fixture
def two_by_two():
    save_model(TWO_BY_TWO)
    np.save("x.npy", np.float32([0, 4]))
    np.save("sizes.npy", np.int64([4]))


@pytest.mark.parametrize(
    "arguments",
    [
        "--input x.npy --input sizes.npy --output y.npy --output z.npy",
        "--input sizes=sizes.npy --input x=x.npy --output z=z.npy --output y.npy",
        "--input x.npy --input sizes.npy -o y.npy -o z.npy --target cuda-emulated",
    ],
)
def test_several_inputs_and_outputs(two_by_two, arguments):
    run(arguments)
    assert np.load("y.npy").tolist() == [0, 0, 4, 4]
    assert np.load("z.npy").tolist() == [0, 1, 3, 4]


def test_one_node(two_by_two):
    run("--node first --threads 1 --input x.npy --input sizes.npy --output y.npy")
    assert np.load("y.npy").tolist() == [0, 0, 4, 4]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o y=old.npy", "inputs are 'x', 'sizes'"),
        ("--input size=sizes.npy -o y=old.npy", "'size' is not an input"),
        ("--input absent.npy -o y=old.npy", "absent.npy: No such file"),
        ("--input model.onnx -o y=old.npy", "neither an .npy file nor a picture"),
        ("--input cut.npy -o y=old.npy", "cut.npy: the array can't be read"),
        ("--input objects.npy -o y=old.npy", "objects.npy: the array can't be read"),
        ("--input x.npy -o y=old.npy", "float32; the model needs int64"),
        ("--input sizes.npy -o old.npy", "outputs are 'y', 'z'"),
        ("--input sizes.npy -o old.npy -o ./old.npy", "same file"),
        ("--input sizes.npy -o old.npy -o z.doc", "can't write 'doc'"),
        ("--input sizes.npy -o old.npy -o z.png", "is not one picture"),
        ("--input sizes.npy -o old.npy -o absent/z.npy", "absent/z.npy': No such"),
        ("--input sizes.npy -o y=old.npy --input-shape x=3", "the model needs 3"),
    ],
)
def test_a_failure_changes_no_file(two_by_two, refusal, arguments, message):
    Path("old.npy").write_text("before")
    Path("cut.npy").write_bytes(Path("sizes.npy").read_bytes()[:-1])
    np.save("objects.npy", np.array([{}]))
    assert message in refusal("--input x=x.npy " + arguments)


def test_an_output_keeps_its_link_and_mode(two_by_two):
    Path("real.npy").touch(0o600)
    Path("link.npy").symlink_to("real.npy")
    run("--input x.npy --input sizes.npy -o y=link.npy -o z=/dev/null")
    assert np.load("real.npy").size == 4
    assert Path("real.npy").stat().st_mode & 0o777 == 0o600


def test_align_corners_and_bfloat16(rng):
    attributes = {"mode": "linear", "coordinate_transformation_mode": "align_corners"}
    case = Case([4], "bfloat16", attributes, scales=[0.6], align_corners="fractional")
    onnx.save(build_model(case), "model.onnx")
    x = random_input(case.shape, case.dtype, rng)
    np.save("x.npy", x)
    run("--input x.npy --output y.npy --align-corners fractional")
    check(case, x, np.load("y.npy").view(case.dtype))


def test_pipes_and_awkward_paths():
    save_doubler("uint8", "H,W", [0, 1])
    Image.fromarray(GREY).save("un été.png")
    model, picture = Path("model.onnx").read_bytes(), Path("un été.png").read_bytes()
    data = shell.output("resize-run", "-", "--input=x=un été.png", "-o-", input=model)
    np.testing.assert_array_equal(np.load(io.BytesIO(data)), doubled(GREY))
    options = ("--input", "x=-", "--output", "-", "--format", "png")
    data = shell.output("resize-run", "model.onnx", *options, input=picture)
    np.testing.assert_array_equal(Image.open(io.BytesIO(data)), doubled(GREY))


@pytest.mark.parametrize(
    ("element", "shape", "axes", "options", "pixels", "expected"),
    [
        ("float", "N,3,H,W", [2, 3], "", RGB, RGB),
        ("float", "N,3,H,W", [2, 3], "", RGB[:3, :3], RGB[:3, :3]),
        ("float", "N,3,H,W", [2, 3], "", GREY, np.dstack([GREY] * 3)),
        ("float", "N,3,H,W", [2, 3], "", np.dstack([RGB, GREY | 255]), RGB),
        ("uint8", "1,5,6,3", [1, 2], "", RGB, RGB),
        ("uint8", "H,W,4", [0, 1], "", RGBA, RGBA),
        ("uint8", "H,W,4", [0, 1], "", RGB, np.dstack([RGB, GREY | 255])),
        ("uint8", "H,W,C", [0, 1], "--layout hwc", RGBA[..., :2], RGBA[..., :2]),
        ("uint8", "H,W", [0, 1], "", np.dstack([GREY] * 3), GREY),
        ("uint8", "H,W", [0, 1], "", GREY > 99, (GREY > 99) * 255),
        ("uint8", "H,W", [0, 1], "", DEEP, np.rint(DEEP / 257)),
        ("float", "1,1,H,W", [2, 3], "", DEEP, DEEP),
    ],
)
def test_pictures(element, shape, axes, options, pixels, expected):
    save_doubler(element, shape, axes)
    Image.fromarray(pixels).save("x.png")
    run(f"--input x.png --output y.png {options}")
    np.testing.assert_array_equal(Image.open("y.png"), doubled(expected))


def test_palette_with_transparency():
    save_doubler("uint8", "H,W,4", [0, 1])
    image = Image.fromarray(np.uint8([[0, 1]]))
    image.putpalette([9, 8, 7, 6, 5, 4])
    image.save("x.png", transparency=1)
    run("--input x.png --output y.npy")
    assert np.load("y.npy")[0, ::2].tolist() == [[9, 8, 7, 255], [6, 5, 4, 0]]


def test_16_bit_colour_comes_with_a_warning(capsys):
    def chunk(data):
        return (len(data) - 4).to_bytes(4) + data + zlib.crc32(data).to_bytes(4)

    # Pillow can't write this: one pixel, 16 bits, RGB.
    header = chunk(b"IHDR" + struct.pack(">2I5B", 1, 1, 16, 2, 0, 0, 0))
    row = chunk(b"IDAT" + zlib.compress(struct.pack(">B3H", 0, 0x1234, 0x8000, 0xFFFF)))
    Path("x.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + row + chunk(b"IEND"))
    save_doubler("float", "N,3,H,W", [2, 3])
    run("--input x.png --output y.png")
    assert Image.open("y.png").getcolors() == [(4, (0x12, 0x80, 0xFF))]
    assert "at 8 bits" in capsys.readouterr().err


def test_exif_rotation():
    save_doubler("float", "N,3,H,W", [2, 3])
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(RGB).save("x.jpg", exif=exif)
    run("--input x.jpg --output y.png")
    upright = np.rot90(Image.open("x.jpg"), -1)
    np.testing.assert_array_equal(Image.open("y.png"), doubled(upright))


def test_floats_are_rounded_and_clipped(capsys):
    save_doubler("float", "H,W", [0, 1])
    np.save("x.npy", np.float32([[-9, 1.6, 300]]))
    run("--input x.npy --output y.png")
    assert np.asarray(Image.open("y.png"))[0, ::2].tolist() == [0, 2, 255]
    assert not capsys.readouterr().err
    np.save("x.npy", np.float32([[0, 1]]))
    run("--input x.npy --output y.png")
    assert "nearly black" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("element", "shape", "axes", "pixels", "message"),
    [
        ("uint8", "H,W,C", [0, 1], RGB, "give --layout"),
        ("uint8", "H,W", [0, 1], RGB, "in colour"),
        ("float", "N,3,H,W", [2, 3], RGBA, "transparent"),
        ("uint8", "1,5,6,3", [1, 2], RGB[:4], "4 high and 6 wide"),
        ("uint8", "2,5,6,3", [1, 2], RGB, "not one picture"),
        ("float16", "5,6", [0, 1], DEEP, "float16 can't hold"),
        ("float", "H,W", [0, 1], np.float32(GREY), "no agreed white"),
        ("uint8", "H,W,4", [0, 1], RGBA, "JPEG would lose its alpha"),
    ],
)
def test_pictures_that_are_refused(element, shape, axes, pixels, message, refusal):
    save_doubler(element, shape, axes)
    Image.fromarray(pixels).save("x.tiff")
    assert message in refusal("--input x.tiff --output y.jpg")


def test_animated_and_damaged_pictures(refusal):
    save_doubler("float", "N,3,H,W", [2, 3])
    image = Image.fromarray(RGB)
    image.save("x.gif", save_all=True, append_images=[image.rotate(180)])
    assert "several frames" in refusal("--input x.gif --output y.png")
    image.save("x.png")
    Path("x.png").write_bytes(Path("x.png").read_bytes()[:70])
    assert "can't be decoded" in refusal("--input x.png --output y.png")


@pytest.mark.parametrize("name", ["y.bmp", "y.ppm", "y.jpg", "y.gif"])
def test_alpha_is_not_dropped(name, refusal):
    save_doubler("uint8", "H,W,4", [0, 1])
    pixels = np.full([2, 3, 4], 255, np.uint8)
    Image.fromarray(pixels).save("opaque.png")
    pixels[0, 0, 3] = 128
    Image.fromarray(pixels).save("x.png")
    assert "would lose its alpha channel" in refusal(f"--input x.png -o {name}")
    run(f"--input opaque.png -o {name}")
    assert Image.open(name).convert("RGB").getextrema() == ((255, 255),) * 3


@pytest.fixture
def swapped_profile():
    """A picture whose profile says that its first channel is blue."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for old, new in [(b"rXYZ", b"...."), (b"bXYZ", b"rXYZ"), (b"....", b"bXYZ")]:
        profile = profile.replace(old, new, 1)
    Image.new("RGB", (3, 2), (255, 0, 0)).save("x.png", icc_profile=profile)
    save_doubler("uint8", "H,W,3", [0, 1])
    return profile


@pytest.mark.parametrize("name", ["y.png", "y.jpg", "y.tiff", "y.webp"])
def test_colour_profile_is_kept(name, swapped_profile):
    run(f"--input x.png -o {name}")
    assert Image.open(name).info["icc_profile"] == swapped_profile


@pytest.mark.parametrize("name", ["y.bmp", "y.ppm"])
def test_colour_profile_is_applied_where_it_has_no_place(name, swapped_profile, capsys):
    run(f"--input x.png -o {name}")
    assert "converted to sRGB" in capsys.readouterr().err
    assert Image.open(name).getpixel((0, 0)) == (0, 0, 255)


def test_gamma_is_kept(refusal):
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"gAMA", (100000).to_bytes(4))
    Image.new("RGB", (3, 2)).save("x.png", pnginfo=chunks)
    save_doubler("uint8", "H,W,3", [0, 1])
    run("--input x.png -o y.png")
    assert Image.open("y.png").info["gamma"] == 1
    assert "can't hold the picture's gamma" in refusal("--input x.png -o y.jpg")


def test_transparency_at_16_bits(refusal):
    Image.fromarray(np.uint16([[30000, 7]])).save("x.png", transparency=30000)
    save_doubler("uint16", "H,W,1", [0, 1])
    assert "partly transparent" in refusal("--input x.png -o y.png")


def test_profile_of_a_later_input(swapped_profile):
    save_model("""
        g (uint8[A,B,3] like, uint8[H,W,3] x) => (uint8[?,?,3] y) {
          sizes = Shape(like)
          y = Resize(x, , , sizes)
        }""")
    Image.new("RGB", (9, 8)).save("like.png")
    run("--input like.png --input x.png -o y.png")
    assert Image.open("y.png").info["icc_profile"] == swapped_profile
