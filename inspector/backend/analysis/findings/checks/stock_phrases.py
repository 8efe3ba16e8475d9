"""What recognisers learnt from subtitles and write when they hear nothing. People say these things too."""

import re
from collections.abc import Iterator

import numpy as np

from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration
from inspector.backend.analysis.findings.model import Finding, Fix, Severity
from inspector.backend.transcript.build.words import letters
from inspector.backend.transcript.tiers import SECOND

# A phrase that holds one of these is a credit or a sign-off.
_CREDITS = """
amara.org | subtitles by | subs by | captions by | captioning by | transcribed by | transcription by | translated by
thanks for watching | thank you for watching | thank you so much for watching | please subscribe | like and subscribe
subscribe to my channel | forget to subscribe | see you in the next video | subtítulos realizados por | subtítulos por
gracias por ver | suscríbete | sous-titres réalisés | sous-titrage | merci d'avoir regardé | abonnez-vous
untertitel im auftrag | untertitel der | untertitelung | untertitel von | danke fürs zuschauen | sottotitoli creati
sottotitoli a cura | sottotitoli e revisione | legendas pela comunidade | obrigado por assistir | inscreva-se no canal
ondertitels ingediend | ondertiteld door | bedankt voor het kijken | napisy stworzone | dziękuję za oglądanie
titulky vytvořil | undertexter av | tekstet av | teksting av | takk for at du så på | tack för att du tittade
altyazı | izlediğiniz için teşekkür | υπότιτλοι | субтитры | редактор субтитров | спасибо за просмотр
продолжение следует | подписывайтесь на канал | дякую за перегляд | اشتركوا في القناة | شكرا على المشاهدة
شكرا للمشاهدة | ترجمة نانسي | تابعونا | תודה שצפיתם | सब्सक्राइब करें | देखने के लिए धन्यवाद | ご視聴ありがとう
チャンネル登録 | 字幕由 | 字幕提供 | 字幕志愿者 | 谢谢观看 | 感谢观看
謝謝觀看 | 请不吝点赞 | 請不吝點贊 | 시청해주셔서 감사합니다 | 구독과 좋아요
ขอบคุณที่รับชม | đăng ký kênh | hãy subscribe | terima kasih telah menonton
terima kasih sudah menonton
"""
# These count only when they are the whole phrase.
_COURTESIES = """
you | thank you | thank you very much | thanks | bye | bye bye | the end | gracias | merci | danke
vielen dank | grazie | obrigado | спасибо | شكرا | धन्यवाद | ありがとうございました | おわり
谢谢 | 謝謝 | 감사합니다 | terima kasih
"""
_LONGEST = 80  # letters
_ALONE = 3 * SECOND  # of pause on each side
_NEVER = 1 << 61  # a time after any other
_UNSURE = 0.3


def _listed(phrases: str) -> list[str]:
    return [key for each in re.split(r"[|\n]", phrases) if (key := letters(each))]


_CREDIT = re.compile("|".join(_listed(_CREDITS)))
_COURTESY = frozenset(_listed(_COURTESIES))


def _key(evidence: Evidence, words: range) -> str:
    """The letters of some words run together, or nothing if they are too many for a stock phrase."""
    if evidence.length(words) > _LONGEST:
        return ""
    return letters("".join(map(evidence.transcript.words.text, words)))


def is_stock(evidence: Evidence, words: range) -> bool:
    """Whether some words are a courtesy, or hold a credit."""
    key = _key(evidence, words)
    return key in _COURTESY or bool(_CREDIT.search(key))


def stock_phrases(evidence: Evidence) -> Iterator[Finding]:
    """Stock phrases that something else also speaks against."""
    phrases = evidence.phrases
    pauses = np.append(phrases.start, _NEVER) - np.append(0, phrases.end)
    before, after = pauses[:-1], pauses[1:]
    lengths = phrases.end - phrases.start
    unsettled = phrases.count(evidence.explained | evidence.vouched) == 0
    slow = lengths > _ALONE + phrases.letters * SECOND / 4
    fast = phrases.letters * SECOND > 35 * lengths
    unsure = phrases.count(evidence.transcript.certainty < _UNSURE) > 0
    silent = evidence.heard[phrases.first] & (evidence.possible_speech.within(phrases.start, phrases.end) == 0)
    # Only a phrase with something against it is read, which spares nearly all of a long file.
    suspect = (before >= _ALONE) | slow | fast | unsure | silent
    for at in np.flatnonzero(unsettled & suspect & (phrases.letters <= _LONGEST)).tolist():
        words = phrases.words(at)
        key = _key(evidence, words)
        is_credit = bool(_CREDIT.search(key))
        if not is_credit and key not in _COURTESY:
            continue
        # Speech of about the right length speaks for it.
        heard = evidence.possible_speech.within(phrases.start[at], phrases.end[at])
        fits = 0.4 < heard / SECOND * evidence.pace / phrases.letters[at] < 3
        clues = []
        if silent[at]:
            clues.append("there is no speech under it")
        if evidence.chance_of_silence(words) >= 0.6:
            clues.append("the recogniser thought that there was no speech")
        if evidence.is_doubtful(words) or evidence.certainty(words) < _UNSURE:
            clues.append("the recogniser was unsure of it")
        if slow[at] or fast[at]:
            clues.append(f"it lasts {duration(int(lengths[at]))}")
        if min(before[at], after[at]) >= _ALONE and not fits:
            clues.append("it stands alone")
        if len(clues) >= _clues_needed(is_credit, fits):
            evidence.explain(words)
            severity: Severity = "medium" if fits and (len(clues) == 1 or not is_credit) else "high"
            reason = f"Recognisers often invent {evidence.quote(words)}, and here {' and '.join(clues[:2])}."
            fix = Fix("delete", words) if severity == "high" else None
            yield evidence.finding("stock_phrase", severity, reason, words, fix=fix)


def _clues_needed(is_credit: bool, fits_speech: bool) -> int:
    """Few speakers read out a credit, but everyone says "thank you"."""
    if is_credit:
        return 1
    return 3 if fits_speech else 2
