import pytest

from inspector.backend.audio.samples import Recording, probe
from inspector.backend.model.listening import Listener, ModelChoice
from inspector.backend.model.sentence import Sentence
from tests.backend.model.made import model_in, noise_in


@pytest.fixture(autouse=True)
def with_library():
    pytest.importorskip("ctranslate2", reason="needs the extra [model]")


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    return model_in(tmp_path_factory.mktemp("models") / "tuned")


@pytest.fixture(scope="session")
def recording(tmp_path_factory):
    path = noise_in(tmp_path_factory.mktemp("sound") / "talk.wav", 70)
    return Recording(path, probe(path))


@pytest.fixture
def scores_of(recording):
    """What a model gives the words of one sentence."""

    def scores_of(source, words=("good", "morning"), language="en", may_fetch=False):
        with Listener(ModelChoice(source, language, may_fetch), recording) as listener:
            return [word.probability for word in listener.hear(Sentence(words, 0, 1_000_000))]

    return scores_of
