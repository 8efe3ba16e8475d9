import numpy as np
import pytest
import soundfile

import inspector
from inspector.backend.analysis.agenda.model import MINUTE
from inspector.backend.analysis.agenda.sitting import Sitting
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.corpus.check_all import check_all, plan_across
from inspector.backend.corpus.inputs import Inputs
from inspector.backend.corpus.members import open_corpus
from inspector.backend.corpus.plan import corpus_agendas
from inspector.backend.corpus.survey import survey
from inspector.backend.storage.open_review import OpenRequest
from tests.support import written

WHOLE = [(0, 0.4), (0.5, 0.9)]


def corpus_of(folder, **transcripts):
    soundfile.write(folder / "talk.wav", np.zeros(16_000), 16_000)
    for name, times in transcripts.items():
        written(folder, f"{name}.json", {"segments": [{"start": a, "end": b, "text": "ha"} for a, b in times]})


def planned(folder):
    """The transcripts with stops in the window's plan, which must be those in the command's."""
    corpus = open_corpus(OpenRequest(folder))
    survey(corpus.members, CheckSettings(), listen=False)
    agendas = corpus_agendas(corpus, CheckSettings(), Sitting(str(folder), MINUTE))
    names = {name for name, agenda in agendas.items() if len(agenda)}
    inputs = Inputs([folder])
    plan = plan_across(list(check_all(inputs.files, inputs.read, CheckSettings(), plan_us=MINUTE)), MINUTE)
    assert {name for name, _ in plan.stops} == {str(inputs.by_name[name]) for name in names}
    return names


@pytest.mark.parametrize(
    ("transcripts", "expected"),
    [
        ({"talk_a": WHOLE, "talk_b": WHOLE}, {"talk_a"}),
        ({"mms": WHOLE, "whisper": WHOLE}, {"mms"}),
        ({"talk_ana": WHOLE[:1], "talk_bo": WHOLE[1:]}, {"talk_ana", "talk_bo"}),
        ({"talk": WHOLE, "talk2": WHOLE}, {"talk", "talk2"}),  # the second's own recording is missing
    ],
)
def test_a_plan_plays_one_sound_once(tmp_path, transcripts, expected):
    corpus_of(tmp_path, **transcripts)
    assert planned(tmp_path) == expected


def test_the_plan_stays_with_the_transcript_that_is_being_checked(tmp_path):
    corpus_of(tmp_path, talk_a=WHOLE, talk_b=WHOLE)
    with inspector.open_review(tmp_path / "talk_b.json") as review:
        review.mark(0, "checked")
    assert planned(tmp_path) == {"talk_b"}
