"""Sharing out the time for listening among the agendas of one or many transcripts."""

from collections.abc import Sequence

import numpy as np

from inspector.backend.analysis.agenda.model import MINUTE, Agenda
from inspector.backend.analysis.plan.across import best_across
from inspector.backend.analysis.plan.model import ROW, errors_per_second


class Shares:
    """What fits in some time: serious findings first, and then the best stretches of any of the agendas.

    A serious finding is in if it can be begun, or one long skipped passage would keep out all that follow it.
    The window makes this anew at every step, so it does little for each of a thousand agendas until asked for one.
    """

    def __init__(self, agendas: Sequence[Agenda], time_us: int) -> None:
        self._agendas = agendas
        serious = np.concatenate([np.zeros(0, ROW), *(each.serious.rows for each in agendas if len(each.serious))])
        owner = np.arange(len(agendas)).repeat([len(each.serious) for each in agendas])
        order = np.argsort(-errors_per_second(serious), kind="stable")
        costs = serious["cost"][order]
        order = order[np.cumsum(costs) - costs < time_us]
        self._serious_owner = owner
        self._is_in = np.isin(np.arange(len(serious)), order)
        self.cost_us = int(serious["cost"][order].sum())
        self.expected_errors = float(serious["expected_errors"][order].sum(dtype=float))

        rest_us = time_us - self.cost_us
        picks = best_across([each.stretches for each in agendas], rest_us / MINUTE)
        picked = picks.plan[:0]
        if picks.cost_us <= rest_us:  # any time at all is given one stretch, even if that is too long
            picked = picks.plan
            self.cost_us += picks.cost_us
            self.expected_errors += picks.expected_errors
        self._counts = np.bincount(picked, minlength=len(agendas))
        owners = np.concatenate((owner[order], picked))
        self.best = int(owners[0]) if len(owners) else None  # the agenda with the best stop of all

    def of(self, number: int) -> Agenda:
        """One agenda, with only the stops that there is time for."""
        agenda = self._agendas[number]
        first, stop = self._serious_owner.searchsorted([number, number + 1])
        serious = agenda.serious.take(self._is_in[first:stop])
        return agenda.narrowed(serious, agenda.stretches.take(slice(self._counts[number])))

    def share_of_errors(self, errors_heard: float = 0) -> float:
        """The part of all expected errors that lies at these stops, or at those that were heard before them."""
        total = errors_heard + sum(each.all_errors for each in self._agendas)
        return min((errors_heard + self.expected_errors) / total, 1) if total > 0 else 1


def within(agendas: Sequence[Agenda], time_us: int) -> list[Agenda]:
    """Each agenda with its share of the time."""
    shares = Shares(agendas, time_us)
    return [shares.of(number) for number in range(len(agendas))]
