"""Uses a portable package's command as its users do.

    package_test.py COMMAND ORDINARY_COMMAND [UNITTEST_ARGUMENT...]

COMMAND is the package's, or a script that starts it under Wine. ORDINARY_COMMAND is the release build's.
"""

import functools
import http.server
import itertools
import json
import os
import shlex
import signal
import ssl
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path

PACKAGED, ORDINARY = sys.argv[1:3]
WINDOWS = "WINEPREFIX" in os.environ
FRAMES = 6
PSNR = "--no_prediction --feature psnr --as_is"

# Each is read by a decoder or a demuxer that no other needs.
ENCODES = {
    "h264.mp4": "-c:v libx264 -c:a aac",
    "h264.ts": "-c:v libx264 -c:a ac3",
    "h264.flv": "-an -c:v libx264",
    "h264.m3u8": "-c:v libx264 -c:a aac",
    "h264.mpd": "-an -c:v libx264",
    "bare.h264": "-an -c:v libx264",
    "hevc.mkv": "-c:v libx265 -x265-params log-level=none -pix_fmt yuv420p10le -c:a libopus",
    "bare.hevc": "-an -c:v libx265 -x265-params log-level=none",
    "av1.mp4": "-an -c:v libaom-av1 -cpu-used 8",
    "av1.ivf": "-an -c:v libaom-av1 -cpu-used 8",
    "av1.obu": "-an -c:v libaom-av1 -cpu-used 8",
    "vp9.webm": "-an -c:v libvpx-vp9",
    "vp8.webm": "-an -c:v libvpx",
    "mpeg2.mpg": "-c:v mpeg2video -c:a mp2",
    "mpeg2.mxf": "-an -c:v mpeg2video",
    "mpeg4.avi": "-an -c:v mpeg4",
    "wmv2.wmv": "-an -c:v wmv2",
    "theora.ogv": "-an -c:v libtheora",
    "prores.mov": "-c:v prores -pix_fmt yuv422p10le -c:a pcm_s16le",
    "dnxhr.mov": "-an -c:v dnxhd -profile:v dnxhr_hq -pix_fmt yuv422p",
    "cineform.mov": "-an -c:v cfhd -pix_fmt yuv422p10le",
    "v210.mov": "-an -c:v v210",
    "ffv1.nut": "-an -c:v ffv1",
    "huffyuv.avi": "-an -c:v huffyuv -pix_fmt yuv422p",
    "utvideo.avi": "-an -c:v utvideo",
    "jpeg2000.mkv": "-an -c:v jpeg2000",
    "mjpeg.avi": "-an -c:v mjpeg",
    "png/%d.png": "-an",
    "tiff/%d.tiff": "-an",
    "dpx/%d.dpx": "-an",
    "exr/%d.exr": "-an -compression zip1",
    "jpeg/%d.jpg": "-an",
    "webp/%d.webp": "-an -c:v libwebp",
}


def ffmpeg(arguments):
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *shlex.split(arguments)], check=True)


def run(arguments, command=PACKAGED, **options):
    options.setdefault("input", b"")
    return subprocess.run(
        [command, *shlex.split(arguments)], capture_output=True, timeout=300, check=False, **options
    )


def scores(arguments, command=PACKAGED, **options):
    done = run(f"{arguments} --backend cpu --precision max -q --json -o -", command, **options)
    assert done.returncode == 0, done.stderr.decode()
    assert b"\r" not in done.stdout
    frames = [frame["metrics"] for frame in json.loads(done.stdout)["frames"]]
    assert frames
    return frames


def setUpModule():
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    os.chdir(folder.name)
    os.environ["no_proxy"] = "127.0.0.1"
    source = "testsrc2=size=320x240:rate=25,noise=alls=9:allf=t,format=yuv420p"
    ffmpeg(f"-f lavfi -i {source} -frames:v {FRAMES} ref.y4m")
    ffmpeg("-i ref.y4m -c:v libx264 -crf 35 dis.mp4")
    ffmpeg("-i dis.mp4 dis.y4m")


class Scores(unittest.TestCase):
    def expect_ordinary(self, arguments):
        self.assertEqual(scores(arguments), scores(arguments, ORDINARY))

    def test_formats(self):
        for name, options in ENCODES.items():
            with self.subTest(name):
                Path(name).parent.mkdir(exist_ok=True)
                ffmpeg(
                    f"-i ref.y4m -f lavfi -i sine=duration={FRAMES / 25}:sample_rate=48000 {options} {name}"
                )
                self.expect_ordinary(f"ref.y4m {name} {PSNR}")

    def test_hevc_that_starts_without_a_key_frame(self):
        """The checksums make the pictures before it fail."""
        for groups in ("bframes=0:open-gop=0", "bframes=3:open-gop=1", "bframes=3:open-gop=0"):
            x265 = f"-c:v libx265 -x265-params log-level=none:keyint=12:min-keyint=12:hash=1:{groups}"
            ffmpeg(f"-stream_loop 7 -i ref.y4m {x265} whole.ts")
            ffmpeg("-i whole.ts -vf trim=start_frame=12,setpts=PTS-STARTPTS rest.y4m")
            ffmpeg("-i whole.ts -c copy -copyinkf -bsf:v 'noise=drop=lt(n\\,4)' cut.mkv")
            expected = scores(f"rest.y4m rest.y4m {PSNR}", ORDINARY)
            for command, threads in itertools.product((PACKAGED, ORDINARY), (1, 4)):
                with self.subTest(groups, command=command, threads=threads):
                    actual = scores(f"rest.y4m cut.mkv {PSNR} --threads {threads}", command)
                    self.assertEqual(actual, expected)

    def test_metrics(self):
        features = "psnr,psnr_hvs,float_ssim,float_ms_ssim,ciede,cambi,float_vif,float_adm"
        features += ",xpsnr,ssimulacra2,butteraugli"
        self.expect_ordinary(f"ref.y4m dis.mp4 -m vmaf_v0.6.1 -m vmaf_v1.0.16_3d0h --feature {features}")

    def test_hdr(self):
        for curve in ("smpte2084", "arib-std-b67"):
            tags = f"-pix_fmt yuv420p10le -color_trc {curve} -color_primaries bt2020 -colorspace bt2020nc"
            for side in ("ref", "dis"):
                ffmpeg(f"-i {side}.y4m -frames:v 2 {tags} -c:v ffv1 {side}.mkv")
            self.expect_ordinary("ref.mkv dis.mkv")

    def test_scaling_and_deinterlacing(self):
        ffmpeg("-i ref.y4m -s 160x120 small.mp4")
        self.expect_ordinary(f"ref.y4m small.mp4 {PSNR} --scaler lanczos")
        ffmpeg("-i ref.y4m -pix_fmt yuv420p10le -strict -1 deep.y4m")
        # bwdif's first frame depends on the version of FFmpeg.
        for mode in ("yadif", "bwdif --frames 1:", "telecine"):
            self.expect_ordinary(f"deep.y4m dis.mp4 {PSNR} --deinterlace {mode}")

    def test_addresses(self):
        certificate = (
            "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -keyout key.pem -out cert.pem"
        )
        subprocess.run(certificate.split(), check=True, capture_output=True)
        ffmpeg("-i dis.mp4 -c copy dis.ts")
        quiet = type("Quiet", (http.server.SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
        for scheme in ("http", "https"):
            with self.subTest(scheme), http.server.ThreadingHTTPServer(("127.0.0.1", 0), quiet) as server:
                if scheme == "https":
                    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                    context.load_cert_chain("cert.pem", "key.pem")
                    server.socket = context.wrap_socket(server.socket, server_side=True)
                threading.Thread(target=server.serve_forever, daemon=True).start()
                try:
                    address = f"{scheme}://127.0.0.1:{server.server_port}/dis.ts"
                    self.expect_ordinary(f"ref.y4m {address} {PSNR} --allow_protocols {scheme},tls,tcp")
                finally:
                    server.shutdown()

    def test_a_report_has_pictures(self):
        self.assertEqual(run("ref.y4m dis.mp4 --backend cpu --report report.html").returncode, 0)
        self.assertRegex(Path("report.html").read_text(), "image/(png|jpeg)")


class Files(unittest.TestCase):
    @functools.cached_property
    def expected(self):
        return scores("ref.y4m dis.y4m", ORDINARY)

    def test_names_in_any_script(self):
        os.link("dis.mp4", "größe 视频 😀.mp4")
        self.assertEqual(run("ref.y4m 'größe 视频 😀.mp4' --json -o '{name}.json'").returncode, 0)
        self.assertIn("größe 视频 😀.mp4", str(json.loads(Path("größe 视频 😀.json").read_text())))

    def test_standard_input_is_binary(self):
        self.assertEqual(scores("ref.y4m -", input=Path("dis.y4m").read_bytes()), self.expected)
        with open("dis.mp4", "rb") as file:
            self.assertEqual(scores("ref.y4m -", input=None, stdin=file), self.expected)

    def test_an_input_is_not_overwritten(self):
        before = Path("dis.y4m").read_bytes()
        done = run(f"ref.y4m dis.y4m --json -o {'DIS.Y4M' if WINDOWS else './dis.y4m'}")
        self.assertIn(b"it is the input", done.stderr)
        self.assertEqual(Path("dis.y4m").read_bytes(), before)

    @unittest.skipUnless(WINDOWS, "only Windows ignores case")
    def test_outputs_that_differ_in_case_are_refused(self):
        self.assertIn(b"two outputs would go to", run("ref.y4m dis.y4m --json -o same --jsonl SAME").stderr)

    @unittest.skipUnless(WINDOWS, "only Windows has drives")
    def test_drive_letters(self):
        def on_drive(path):
            return "Z:" + os.path.abspath(path).replace("/", "\\")

        model = on_drive(Path(ORDINARY).parent.parent / "models/vmaf_v0.6.1.json")
        expected = [frame["vmaf"] for frame in self.expected]
        for text in (f"path={model}:name=own", f"{model}:name=own"):
            frames = scores(f"'{on_drive('ref.y4m')}' '{on_drive('dis.mp4')}' -m '{text}'")
            self.assertEqual([frame["own"] for frame in frames], expected)
        scores(f"ref.y4m dis.y4m --feature 'cambi=heatmaps_path={on_drive('maps')}:topk=0.5'")
        self.assertTrue(os.listdir("maps"))

    def stop_halfway(self, name, number):
        """Feeds frames until some are in the JSON Lines, then sends the signal, and feeds on."""
        header, _, frames = Path("dis.y4m").read_bytes().partition(b"\n")
        ffmpeg("-stream_loop 49 -i ref.y4m long.y4m")
        Path("long_dis.y4m").write_bytes(header + b"\n" + frames * 50)
        flags = (
            f"long.y4m - --as_is --backend cpu -q --precision max --jsonl {name}.jsonl --json -o {name}.json"
        )
        with subprocess.Popen([PACKAGED, *flags.split()], stdin=subprocess.PIPE, bufsize=0) as process:
            process.stdin.write(header + b"\n" + frames * 25)
            deadline = time.monotonic() + 60
            while not Path(f"{name}.jsonl").exists() or Path(f"{name}.jsonl").read_bytes().count(b"\n") < 5:
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.05)
            self.assertIn(b"another run is writing it", run(f"ref.y4m dis.y4m --jsonl {name}.jsonl").stderr)
            process.send_signal(number)
            time.sleep(1)
        self.assertNotEqual(process.returncode, 0)
        return flags, scores("long.y4m long_dis.y4m --as_is", ORDINARY)

    def test_ctrl_c_keeps_the_scores(self):
        _, expected = self.stop_halfway("interrupted", signal.SIGINT)
        log = json.loads(Path("interrupted.json").read_text())
        self.assertIn("interrupted", str(log["acuity"]))
        kept = [frame["metrics"] for frame in log["frames"]]
        self.assertGreater(len(kept), 3)
        # The last frame's motion has no successor.
        self.assertEqual(kept[:-1], expected[: len(kept) - 1])

    def test_a_killed_run_resumes(self):
        flags, expected = self.stop_halfway("killed", signal.SIGKILL)
        done = run(f"{flags} --resume", input=Path("long_dis.y4m").read_bytes())
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(
            [frame["metrics"] for frame in json.loads(Path("killed.json").read_text())["frames"]], expected
        )
        self.assertEqual([name for name in os.listdir() if name.endswith((".tmp", ".old"))], [])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
