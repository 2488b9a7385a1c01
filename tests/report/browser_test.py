"""Makes reports with the built program, and works them in headless Chromium."""

import csv
import itertools
import json
import math
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

ACUITY = Path(__file__).resolve().parents[2] / "build/bin/acuity"
ODD_NAME = "<img src=x onerror=alert(1)><!--<script>\"'&amp; @SCRIPT@ 映像.mp4"
FILM_FRAMES = 2 * 3600 * 24
BAD_FRAME = 123_457

# The largest difference between the channels of two pictures of the page, left and right of the middle.
PICTURE_DIFFERENCE = """
const pixels = (id) => {
  const image = document.getElementById(id);
  const pen = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
  pen.drawImage(image, 0, 0);
  return pen.getImageData(0, 0, image.naturalWidth, image.naturalHeight);
};
const [a, b] = [pixels('reference-picture'), pixels('encode-picture')];
const largest = [0, 0];
a.data.forEach((value, i) => {
  const side = +((i >> 2) % a.width >= a.width / 2);
  largest[side] = Math.max(largest[side], Math.abs(value - b.data[i]));
});
return [...largest, ...a.data.slice(0, 3)];
"""

# How many pixels of a canvas have a strong colour, left and right of the middle.
COLOURED_PIXELS = """
const canvas = document.getElementById(arguments[0]);
const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
const counts = [0, 0];
for (let i = 0; i < data.length; i += 4) {
  const [red, green, blue, opacity] = data.subarray(i, i + 4);
  const strong = opacity > 100 && Math.max(red, green, blue) - Math.min(red, green, blue) > 60;
  counts[+(i / 4 % canvas.width >= canvas.width / 2)] += strong;
}
return counts;
"""

# The colour of the timeline at a frame, and at a score or a height in pixels. The strongest of three rows.
TIMELINE_COLOUR = """
const [frame, score, height] = arguments;
const pen = document.getElementById('timeline').getContext('2d');
const {data} = pen.getImageData(timelineX(frame), (height ?? timelineY(score)) - 1, 1, 3);
const opaque = [0, 4, 8].map((i) => data.subarray(i, i + 4)).filter((pixel) => pixel[3] > 140);
const near = (name) => opaque.some((pixel) => themeColour(name).match(/\\w\\w/g).every(
    (digits, channel) => Math.abs(parseInt(digits, 16) - pixel[channel]) < 30));
return ['--series-0', '--bad', '--good', '--warn', '--muted'].find(near) ?? null;
"""
LINE, BAD, GOOD, ALLOWED, HARMLESS = "--series-0", "--bad", "--good", "--warn", "--muted"
RETIME = "setpts=N/FRAME_RATE/TB"
# Greys a part of the right side in one frame.
SPOT = "drawbox=x=iw*5/8:y=ih/4:w=iw/4:h=ih/2:c=gray:t=fill:enable='eq(n,17)'"


class ReportTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        options = webdriver.ChromeOptions()
        for flag in ("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"):
            options.add_argument(flag)
        options.add_argument("--window-size=1300,1800")
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

        cls.ffmpeg("-f", "lavfi", "-i", "testsrc2=s=320x180:r=24:d=2", "-pix_fmt", "yuv420p", "ref.y4m")
        cls.ffmpeg("-i", "ref.y4m", "-preset", "ultrafast", "-crf", "24", "good.mp4")
        cls.ffmpeg("-i", "ref.y4m", "-preset", "ultrafast", "-crf", "38", "-s", "160x90", ODD_NAME)
        cls.ffmpeg("-i", "ref.y4m", "-vf", SPOT, "spot.y4m")
        # It has bars, and lacks frames 0 to 3, 20 to 25, and those from 40 on.
        kept = "select='between(n,4,19)+between(n,26,39)'"
        cls.ffmpeg("-i", "ref.y4m", "-vf", f"{kept},{RETIME},pad=320:220:0:20", "holes.y4m")

    @classmethod
    def ffmpeg(cls, *arguments):
        subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *arguments], cwd=cls.folder, check=True)

    def open_report(self, *arguments, code=0):
        page = self.folder / f"{self.id()}.html"
        done = subprocess.run([ACUITY, *arguments, "--report", page], cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, code, done.stderr)
        self.browser.get(page.as_uri())
        return page

    def score(self, *arguments, code=0):
        return self.open_report(
            "--backend", "cpu", "-n", "--feature", "psnr", "ref.y4m", *arguments, code=code
        )

    def tearDown(self):
        # A script's error, or a load that the page's policy blocked.
        self.assertEqual([line for line in self.browser.get_log("browser") if line["level"] == "SEVERE"], [])
        self.assertEqual(self.browser.execute_script("return performance.getEntriesByType('resource')"), [])

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [" ".join(node.text.split()) for node in self.browser.find_elements(By.CSS_SELECTOR, selector)]

    def colour_at(self, frame, score=None, height=None):
        return self.browser.execute_script(TIMELINE_COLOUR, frame, score, height)

    def log(self, name):
        return json.loads((self.folder / name).read_text())

    def coloured(self, canvas):
        return self.browser.execute_script(COLOURED_PIXELS, canvas)

    def shown_frames(self):
        first, last = self.find("#timeline-span").text.split("frames ")[1].replace(",", "").split(" to ")
        return int(first), int(last)

    def test_ladder(self):
        self.score("good.mp4", ODD_NAME, "missing.mp4", "-o", "{name}.json", code=255)
        mean = self.log("good.json")["pooled_metrics"]["psnr_y"]["mean"]
        self.assertEqual(self.find("#ladder tr.chosen td:nth-child(4)").text, f"{mean:.2f}")
        self.assertIn("missing.mp4", self.find(".notice.error").text)
        for canvas in ("timeline", "rate", "distribution"):
            self.assertGreater(min(self.coloured(canvas)), 20, canvas)

        row = self.find("#ladder tbody tr:nth-child(2)")
        self.assertEqual(row.find_element(By.TAG_NAME, "bdi").text, ODD_NAME)
        row.click()
        self.assertIn(ODD_NAME, self.find("#viewer-note").text)
        self.assertIn("160x90 → 320x180", self.find("#facts").text)
        self.assertEqual(len(self.browser.find_elements(By.CSS_SELECTOR, "img, script")), 8)
        self.find("#metric option:nth-child(2)").click()
        self.assertIn("psnr_cb", self.find("#timeline-span").text)

    def download(self, button, name):
        folder = self.folder / "downloads"
        self.browser.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(folder)}
        )
        self.find(button).click()
        deadline = time.monotonic() + 20
        while (
            not ((folder / name).exists() and (folder / name).stat().st_size) and time.monotonic() < deadline
        ):
            time.sleep(0.05)
        return (folder / name).read_bytes()

    def test_sets(self):
        outputs = []
        for preset, height, crf in itertools.product(
            ("ultrafast", "fast"), (180, 144, 108), (20, 27, 34, 41)
        ):
            (self.folder / preset).mkdir(exist_ok=True)
            outputs += [
                "-preset",
                preset,
                "-vf",
                f"scale=-2:{height}",
                "-crf",
                str(crf),
                f"{preset}/{height}-{crf}.mp4",
            ]
        self.ffmpeg("-t", "0.5", "-i", "ref.y4m", "short.y4m", *outputs)
        sets = ["--set", "old=ultrafast/*", "--set", "<b>new=fast/*"]
        self.open_report("bdrate", "short.y4m", "-n", "--feature", "psnr", *sets, "-o", "sets.json")
        found = self.log("sets.json")
        script = self.browser.execute_script

        chart = self.find("main > :first-child #rate").rect
        self.assertGreater(chart["width"], 0.95 * self.find("main").rect["width"])
        labels = script(
            "return rateLabels.map(({text, left, right, top, bottom}) => ({text, left, right, top, bottom}))"
        )
        self.assertEqual(
            sorted(label["text"] for label in labels), ["108p", "108p", "144p", "144p", "180p", "180p"]
        )
        for a, b in itertools.combinations(labels, 2):
            self.assertTrue(
                a["right"] <= b["left"]
                or b["right"] <= a["left"]
                or a["bottom"] <= b["top"]
                or b["bottom"] <= a["top"]
            )
        percent = found["bd_rates"][0]["percent"]
        self.assertEqual(self.texts("#bd-rates td")[:3], ["<b>new", "psnr_y", f"\u2212{-percent:.2f}%"])

        # The table sorts, and exports what it shows.
        by_bitrate = sorted(found["encodes"], key=lambda encode: encode["bitrate"])
        for expected in (by_bitrate, by_bitrate[::-1]):
            self.find("#ladder th:nth-child(3) button").click()
            self.assertEqual(self.texts("#ladder td:first-child"), [encode["file"] for encode in expected])
        rows = csv.DictReader(
            self.download("#ladder-export", "encodes-psnr_y.csv").decode("utf-8-sig").splitlines()
        )
        self.assertEqual(
            [(row["Encode"], float(row["Mean"]), row["Hull"] == "true") for row in rows],
            [(one["file"], one["scores"]["psnr_y"], one["on_hull"]["psnr_y"]) for one in by_bitrate[::-1]],
        )
        self.assertIn(f",{percent},", self.download("#bd-rates button", "bd-rates-psnr_y.csv").decode())
        for name in ("rate", "timeline"):
            picture = self.download(f"#{name}-export", f"{name}-psnr_y.png")
            self.assertEqual(int.from_bytes(picture[16:20], "big"), round(chart["width"]))

        # The timeline has one encode of each set, then those that are ticked, and the chosen one.
        self.assertEqual(
            [name.split("/")[0] for name in self.texts("#timeline-legend bdi")], ["ultrafast", "fast"]
        )
        drawn = set(self.texts("#timeline-legend bdi"))
        ticked, passed, last = [one["file"] for one in by_bitrate if one["file"] not in drawn][:3]
        row_of = {one["file"]: f"#ladder tbody tr:nth-child({24 - i})" for i, one in enumerate(by_bitrate)}
        self.find(f"{row_of[ticked]} input").click()
        self.find(f"{row_of[passed]} button").click()
        self.find(f"{row_of[last]} button").click()
        self.assertEqual(set(self.texts("#timeline-legend bdi")), {*drawn, ticked, last})

        seen = []
        for key in ("", "n", "f", "r", "r", "p"):
            ActionChains(self.browser).send_keys(key).perform()
            (image,) = self.browser.find_elements(By.CSS_SELECTOR, "#flip-stage img.shown")
            seen.append(image.get_attribute("alt"))
            self.assertIn(seen[-1].replace("The r", "R"), self.find("#flip-label").text)
        order = [one["file"] for one in by_bitrate[::-1]]
        place = order.index(last)
        self.assertEqual(seen, [last, order[place + 1], last, "The reference", last, order[place - 1]])

    def test_flipping_shows_the_damaged_part(self):
        # Noise takes the most bytes, and the second encode differs only at its right edge.
        noise = "color=gray:s=1280x720:r=24:d=0.04,format=yuv420p,noise=alls=100"
        self.ffmpeg("-f", "lavfi", "-i", noise, "noise.y4m")
        self.ffmpeg("-i", "noise.y4m", "-vf", "drawbox=x=iw-64:y=ih-64:c=black:t=fill", "corner.y4m")
        page = self.open_report(
            "-n", "--feature", "psnr", "--as_is", "noise.y4m", "corner.y4m", *["noise.y4m"] * 23
        )
        self.assertLess(page.stat().st_size, 10_000_000)
        flip = self.browser.execute_script(
            "const {width, pictures} = report.flip;"
            "return {width, pictures: pictures.map(({address}) => address === pictures[0].address)};"
        )
        self.assertEqual(flip["pictures"], [True, False, *[True] * 23])
        self.assertGreater(flip["width"], 256)

    def test_many_long_encodes(self):
        rows = "".join(f"{frame},{31.25 if frame == 12_345 else 90 + frame % 9}\n" for frame in range(90_000))
        (self.folder / "long.csv").write_text(f"Frame,vmaf\n{rows}")
        page = self.open_report("report", *["long.csv"] * 5)
        self.assertLess(page.stat().st_size, 1_500_000)
        self.assertIn("90,000 frames", self.find("#subtitle").text)
        self.assertIn("the worst of 2 frames", self.find("#timeline-hint").text)
        self.browser.execute_script("showHover(12345)")
        self.assertIn("31.25", self.find("#tooltip").text)

    def test_worst_frame(self):
        self.score("spot.y4m", "--fail_below", "psnr_y.min=50", code=3)
        self.assertEqual(self.texts(".verdict"), ["FAIL"])
        self.assertRegex(self.find("#frame-choice [aria-pressed=true]").text, r"Frame 17\s+00:00\.708")
        left, right = self.browser.execute_script(PICTURE_DIFFERENCE)[:2]
        self.assertEqual(left, 0)
        self.assertGreater(right, 50)
        left, right = self.coloured("damage-map")
        self.assertEqual(left, 0)
        self.assertGreater(right, 20)

        self.find("#wipe").send_keys(Keys.END)
        self.assertIn("100%", self.find(".pane.encode").value_of_css_property("clip-path"))
        self.find("#damage-map").click()
        self.assertAlmostEqual(
            self.find("#encode-picture").rect["x"], self.find("#reference-picture").rect["x"]
        )
        self.assertIn("matrix(4,", self.find("#encode-picture").value_of_css_property("transform"))
        self.find("#viewer-modes button:last-child").click()
        reference = self.find(".pane.reference").rect
        self.assertGreaterEqual(self.find(".pane.encode").rect["x"], reference["x"] + reference["width"])

    def test_verdicts(self):
        self.score(
            "good.mp4",
            "holes.y4m",
            "--fail_below",
            "psnr_y=25",
            "--allow",
            "late",
            "-o",
            "{name}.json",
            code=3,
        )
        good, holes = self.log("good.json"), self.log("holes.json")["acuity"]
        for source in ("run", "logs"):
            if source == "logs":
                self.open_report("report", "good.json", "holes.json")
            self.assertEqual(self.texts("#outcomes .verdict"), ["FAIL", "PASS"])
            self.assertEqual(self.texts(".outcome h2"), ["holes.y4m", "good.mp4"])
            self.assertEqual(self.texts(".coverage"), ["30 of 48 frames scored", "48 of 48 frames scored"])
            mean = good["pooled_metrics"]["psnr_y"]["mean"]
            self.assertEqual(self.texts(".score b"), ["60.00", f"{mean:.2f}"])
            words = ["passed", "passed", "failed", "failed", "passed"]
            checks = holes["checks"] + good["acuity"]["checks"]
            self.assertEqual(
                self.texts(".check"), [f"{w} {c['text']}" for w, c in zip(words, checks, strict=True)]
            )
            said = {finding["code"]: finding["text"] for finding in holes["findings"]}
            self.assertEqual(
                self.texts(".defects li"),
                [
                    f"lateallowed frames 0\u20133 {said.pop('late')}",
                    f"dropped frames 20\u201325 {said.pop('dropped')}",
                    f"short frames 40\u201347 {said.pop('short')}",
                ],
            )
            self.assertEqual(
                self.texts(".outcome li.corrected"), [f"bars frames 0\u201339 {said.pop('bars')}"]
            )
            self.assertEqual(said, {})
            self.assertEqual(self.texts(".notice"), [])
            self.assertNotIn("missing", self.find("#facts").text)

    def test_findings_without_checks(self):
        self.score("good.mp4")
        self.assertEqual(self.texts(".outcome"), [])
        self.assertIn("48 of 48 frames scored", self.find("#facts").text)
        self.score("holes.y4m", "--allow", "short")
        self.assertEqual(self.texts(".verdict, .check"), [])
        self.assertEqual(self.texts(".finding.defect b"), ["late", "dropped"])
        self.assertEqual(self.texts(".finding.allowed b"), ["short"])
        self.assertEqual(self.texts(".score"), ["psnr_y 60.00"])

    def test_gaps_and_marks(self):
        self.score("holes.y4m", "--allow", "late", "-o", "holes.csv")
        self.assertEqual(self.shown_frames(), (0, 47))
        between = (1.5, 10.5, 19.5, 22.5, 25.5, 30.5, 43.5)
        line = [None, LINE, None, None, None, LINE, None]
        self.assertEqual([self.colour_at(frame, 60) for frame in between], line)
        # The bars have the first row of marks, and the other findings the second.
        self.assertEqual([self.colour_at(frame, height=19) for frame in (10, 45)], [HARMLESS, None])
        marks = [self.colour_at(frame, height=36) for frame in (2, 4, 19, 20, 25, 26, 39, 40)]
        self.assertEqual(marks, [ALLOWED, None, None, BAD, BAD, None, None, BAD])
        self.browser.execute_script("showHover(frameUnder(timelineX(22)))")
        self.assertRegex(self.find("#tooltip").text, r"(?s)frame 22 .*defect: dropped")

        self.open_report("report", "holes.csv")
        self.assertEqual([self.colour_at(frame, 60) for frame in between[1:-1]], line[1:-1])
        self.score("holes.y4m", "--subsample", "3")
        self.assertEqual([self.colour_at(frame, 60) for frame in (10.5, 22.5, 31.5)], [LINE, None, LINE])
        self.ffmpeg("-i", "ref.y4m", "-vf", "fps=12", "half.y4m")
        self.score("half.y4m")
        self.assertEqual({self.colour_at(frame + 0.5, 60) for frame in range(2, 44)}, {LINE})

    def test_pairs_kept_as_given(self):
        self.ffmpeg("-i", "ref.y4m", "-vf", f"select=n-20,{RETIME}", "drop.y4m")
        self.score("drop.y4m", "--align", "warn")
        self.assertIn("dropped frame 20 reference frame 20 is missing", self.texts(".finding"))
        self.assertIn("wrong frames are compared", self.find("#notices").text)
        self.assertEqual(self.browser.execute_script("return chosen.encode.gaps"), [{"first": 47, "end": 48}])

    def test_limits(self):
        limits = ["--fail_below", "psnr_y.p1=20", "--fail_above", "psnr_y=25", "--fail_below", "psnr_cb=10"]
        self.score("good.mp4", *limits, code=3)

        def colours(score):
            return {self.colour_at(10 + i / 10, score) for i in range(10)} - {None}

        self.assertEqual([colours(score) for score in (20, 22, 25, 10)], [{GOOD}, set(), {BAD}, set()])
        self.find("#metric option:nth-child(2)").click()
        self.assertEqual([colours(score) for score in (20, 25, 10)], [set(), set(), {GOOD}])

    def expect_the_spot(self, frame):
        self.assertRegex(self.find("#frame-choice [aria-pressed=true]").text, rf"Frame {frame}\b")
        left, right = self.browser.execute_script(PICTURE_DIFFERENCE)[:2]
        self.assertEqual(left, 0)
        self.assertGreater(right, 50)

    def test_pictures_are_those_that_were_compared(self):
        self.ffmpeg("-i", "ref.y4m", "-c:v", "libx264", "-qp", "0", "-preset", "ultrafast", "stored.mp4")
        self.ffmpeg("-i", "stored.mp4", "-c", "copy", "-metadata:s:v", "rotate=180", "turned.mp4")
        self.ffmpeg("-i", "ref.y4m", "-vf", "interlace=lowpass=0", "fields.y4m")
        late = f"{SPOT},trim=start_frame=5,{RETIME}"
        for reference, source, filters, flags in (
            ("ref.y4m", "ref.y4m", late, []),
            ("ref.y4m", "ref.y4m", late, ["--as_is", "--offset", "5"]),
            ("ref.y4m", "ref.y4m", f"{SPOT},tpad=start=30", []),
            ("ref.y4m", "ref.y4m", f"{SPOT},select=n-9,{RETIME}", ["--frames", "12:30"]),
            ("ref.y4m", "ref.y4m", f"{SPOT},pad=320:220:0:20", []),
            ("ref.y4m", "ref.y4m", f"{SPOT},crop=304:172:8:4", []),
            ("turned.mp4", "ref.y4m", f"hflip,vflip,{SPOT},hflip,vflip", []),
            ("fields.y4m", "fields.y4m", f"yadif=1,{SPOT}", []),
        ):
            with self.subTest(filters=filters, flags=flags):
                self.ffmpeg("-y", "-i", source, "-vf", filters, "made.y4m")
                self.open_report(
                    "--backend",
                    "cpu",
                    "-n",
                    "--feature",
                    "psnr",
                    reference,
                    "made.y4m",
                    *flags,
                    "-o",
                    "made.xml",
                )
                self.expect_the_spot(17)
                self.open_report("report", "made.xml")
                self.expect_the_spot(17)

    def test_logs_from_before_findings(self):
        self.ffmpeg("-i", "ref.y4m", "-vf", f"{SPOT},select=n-9,{RETIME}", "early.y4m")
        self.score("early.y4m", "-o", "early.json")
        log = self.log("early.json")
        for key in ("inspection", "findings", "coverage", "libraries"):
            log["acuity"].pop(key, None)
        (self.folder / "early.json").write_text(json.dumps(log))
        self.open_report("report", "early.json")
        self.assertEqual(self.texts(".finding"), ["dropped frame 9 reference frame 9 is missing"])
        self.expect_the_spot(17)
        # A run that missed the drop compared wrong pictures, and those are shown.
        log["acuity"]["pairing"]["faults"] = []
        (self.folder / "early.json").write_text(json.dumps(log))
        self.open_report("report", "early.json")
        self.assertGreater(self.browser.execute_script(PICTURE_DIFFERENCE)[0], 50)
        self.assertNotIn("Coverage", self.find("#facts").text)

    def test_secrets_of_an_address(self):
        self.score("good.mp4", "-o", "secret.json", "--frame_cnt", "3")
        log = self.log("secret.json")
        address = "none://me:hunter2@host/c.mp4?key=hunter2"
        log["acuity"]["reference"]["path"] = address
        log["acuity"]["warnings"] = [f"'{address}' is interlaced"]
        (self.folder / "secret.json").write_text(json.dumps(log))
        self.assertNotIn("hunter2", self.open_report("report", "secret.json").read_text())
        for part in ("#subtitle", "#notices", "#viewer-note", "#facts"):
            self.assertIn("c.mp4", self.find(part).text)

    def test_colours_of_large_pictures(self):
        # Red 0x20, green 0x60 and blue 0xc0 in BT.709, which untagged video of this size is taken for.
        source = "color=s=1280x720:r=24:d=0.1,format=yuv420p,lutyuv=y=93:u=177:v=96"
        self.ffmpeg("-f", "lavfi", "-i", source, "-pix_fmt", "yuv420p", "blue.y4m")
        for pictures, kind in (("1", "png"), ("20", "jpeg")):
            self.open_report("-n", "--feature", "psnr", "blue.y4m", "blue.y4m", "--pictures", pictures)
            self.assertIn(f"image/{kind}", self.find("#encode-picture").get_attribute("src")[:20])
            for shown, true in zip(
                self.browser.execute_script(PICTURE_DIFFERENCE)[2:], b"\x20\x60\xc0", strict=True
            ):
                self.assertAlmostEqual(shown, true, delta=3)

    def test_saved_logs(self):
        self.score("good.mp4", "-o", "saved.xml", "--frames", "5:6")
        self.open_report("report", "saved.xml")
        self.assertIn("Frame 5", self.find("#frame-choice").text)
        self.open_report("report", "saved.xml", "-d", "spot.y4m")
        self.assertIn("is not the file that was scored", self.find("#viewer-note").text)
        (self.folder / "bare.csv").write_text("Frame,</script>,\n0,inf,\n1,nan,\n2,7,\n")
        self.open_report("report", "bare.csv")
        self.assertIn("</script> is not finite in 2 frames", self.find("#notices").text)

    def test_film(self):
        scores = [90 + 5 * math.sin(frame / 3000) + frame % 7 / 3 for frame in range(FILM_FRAMES)]
        scores[BAD_FRAME] = 31.25
        rows = "".join(f"{frame},{score:.3f}\n" for frame, score in enumerate(scores))
        (self.folder / "film.csv").write_text(f"Frame,vmaf\n{rows}")
        page = self.open_report("report", "film.csv", "--frame_rate", "24")
        self.assertLess(page.stat().st_size, 1_100_000)

        # The one bad frame is found under its pixel, among some 150 others.
        timeline = self.find("#timeline")
        x = (
            self.browser.execute_script("return timelineX(arguments[0])", BAD_FRAME)
            - timeline.rect["width"] / 2
        )
        ActionChains(self.browser, duration=0).move_to_element_with_offset(timeline, round(x), 0).perform()
        self.assertRegex(self.find("#tooltip").text, r"frame 123,457 · 1:25:44\.042\s+vmaf\s+31\.25")

        ActionChains(self.browser, duration=0).click_and_hold().move_by_offset(100, 0).release().perform()
        first, last = self.shown_frames()
        self.assertAlmostEqual(first, BAD_FRAME, delta=300)
        self.assertLess(last - first, FILM_FRAMES / 10)
        timeline.send_keys(Keys.ARROW_LEFT)
        self.assertLess(self.shown_frames()[0], first - 1000)
        timeline.send_keys(Keys.ESCAPE)
        self.assertEqual(self.shown_frames(), (0, FILM_FRAMES - 1))
        self.find("#worst table:last-child button").click()
        self.assertEqual(self.shown_frames(), (BAD_FRAME - 48, BAD_FRAME + 48))

    def test_themes_and_a_narrow_screen(self):
        backgrounds = []
        for scheme in ("dark", "light"):
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            self.score("good.mp4", ODD_NAME, "--frame_cnt", "3")
            backgrounds.append(self.find("body").value_of_css_property("background-color"))
        self.assertNotEqual(*backgrounds)
        self.find("#theme").click()
        self.assertEqual(self.find("body").value_of_css_property("background-color"), backgrounds[0])

        screen = {"width": 380, "height": 800, "deviceScaleFactor": 2, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        self.assertLessEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), 380)


if __name__ == "__main__":
    unittest.main()
