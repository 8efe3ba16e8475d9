"""What recognisers learnt from subtitles and write when they hear nothing. People say these things too."""

import re
from collections.abc import Iterator

import numpy as np

from inspector.backend.analysis.findings.evidence import Evidence
from inspector.backend.analysis.findings.labels import duration
from inspector.backend.analysis.findings.model import Finding, Fix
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
_ALONE = 3 * SECOND


def _listed(phrases: str) -> list[str]:
    return [key for each in re.split(r"[|\n]", phrases) if (key := letters(each))]


_CREDIT = re.compile("|".join(_listed(_CREDITS)))
_COURTESY = frozenset(_listed(_COURTESIES))


def _key(evidence: Evidence, words: range) -> str:
    return letters("".join(map(evidence.transcript.words.text, words))) if evidence.length(words) <= _LONGEST else ""


def is_stock(evidence: Evidence, words: range) -> bool:
    return (key := _key(evidence, words)) in _COURTESY or bool(_CREDIT.search(key))


def stock_phrases(evidence: Evidence) -> Iterator[Finding]:
    phrases = evidence.phrases
    pauses = np.append(phrases.start, 1 << 61) - np.append(0, phrases.end)
    before, after = pauses[:-1], pauses[1:]
    free = phrases.count(evidence.explained | evidence.vouched) == 0
    slow = phrases.end - phrases.start > _ALONE + phrases.letters * SECOND / 4
    fast = phrases.letters * SECOND > 35 * (phrases.end - phrases.start)
    unsure = phrases.count(evidence.transcript.certainty < 0.3) > 0
    # Only a phrase with something against it is read, which spares nearly all of a long file.
    suspect = (before >= _ALONE) | slow | fast | unsure | (evidence.heard[phrases.first] & (phrases.speech == 0))
    for at in np.flatnonzero(free & suspect & (phrases.letters <= _LONGEST)).tolist():
        words = phrases.words(at)
        length = int(phrases.end[at] - phrases.start[at])
        is_credit = bool(_CREDIT.search(key := _key(evidence, words)))
        if not is_credit and key not in _COURTESY:
            continue
        # Speech of about the right length speaks for it.
        fits = 0.4 < phrases.speech[at] / SECOND * evidence.pace / phrases.letters[at] < 3
        signs = {
            "there is no speech under it": evidence.heard[words.start] and not phrases.speech[at],
            "the recogniser thought that there was no speech": evidence.chance_of_silence(words) >= 0.6,
            "the recogniser was unsure of it": evidence.is_doubtful(words) or evidence.certainty(words) < 0.3,
            f"it lasts {duration(length)}": slow[at] or fast[at],
            "it stands alone": min(before[at], after[at]) >= _ALONE and not fits,
        }
        clues = [text for text, holds in signs.items() if holds]
        if len(clues) >= 2 - is_credit + (fits and not is_credit):
            evidence.explain(words)
            reason = f"Recognisers often invent {evidence.quote(words)}, and here {' and '.join(clues[:2])}."
            is_high = not fits or len(clues) > 1
            yield evidence.finding(
                "stock_phrase", "high" if is_high else "medium", reason, words, fix=Fix("delete", words)
            )
