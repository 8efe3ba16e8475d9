import random
import subprocess
import sys
import time
from pathlib import Path

import inspector
from inspector.backend.storage.open_review import OpenRequest, open_review
from tests.end_to_end.types_until_killed import KEYS
from tests.support import written

KILLS = 6


def test_the_file_opens_whole_after_a_kill_at_any_moment(tmp_path):
    source = written(tmp_path, "talk.ctm", "a 1 0 1 0\n" + "".join(f"a 1 {at}0 1 word\n" for at in range(1, 200)))
    chance, before = random.Random(5), 1
    for _ in range(KILLS):
        command = [sys.executable, Path(__file__).with_name("types_until_killed.py"), source]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
            while int(program.stdout.readline()) <= before:
                pass
            time.sleep(chance.uniform(0, 0.3))
            program.kill()
            saved = max([before + 1, *map(int, program.stdout.read().split())])
        review = open_review(OpenRequest(source))
        text, *rest = review.transcript.segments.texts()
        assert review.warnings() == []
        assert rest == ["word"] * 199
        assert text == (KEYS * len(text))[: len(text)]
        assert len(text) >= saved
        assert inspector.open_transcript(tmp_path / "talk.review.json").segments.text(0) == text
        before = len(text)
