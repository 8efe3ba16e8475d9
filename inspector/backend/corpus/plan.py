"""The listening plan of a corpus: the best 30 minutes of these 20 hours."""

from inspector.backend.analysis.agenda.model import RESERVE, Agenda
from inspector.backend.analysis.agenda.sharing import within
from inspector.backend.analysis.agenda.sitting import Sitting
from inspector.backend.analysis.findings.settings import CheckSettings
from inspector.backend.base import progress
from inspector.backend.corpus.members import Corpus
from inspector.backend.corpus.same_sound import repeats
from inspector.backend.corpus.survey import agendas_of


def corpus_agendas(corpus: Corpus, settings: CheckSettings, sitting: Sitting) -> dict[str, Agenda]:
    """By each file's name, the stops that are not heard yet and have a chance of being reached in the sitting."""
    agendas = {}
    coverages = []
    names = [member.group.name for member in corpus.members]
    for place, (agenda, coverage) in enumerate(agendas_of(corpus.members, settings)):
        if place % 20 == 0:
            progress.report("Planning", place / len(names))
        agendas[names[place]] = agenda.without(sitting.heard_in(names[place])).shortlist(sitting.time_us)
        coverages.append(coverage)
    for place in repeats(coverages):
        agendas[names[place]] = Agenda()
    return dict(zip(agendas, within(list(agendas.values()), RESERVE * sitting.time_us), strict=True))
