"""Amazon Transcribe."""

from inspector.backend.formats.cloud.punctuation import PunctuatedWords
from inspector.backend.formats.cloud.word_choices import with_word_choices, word_of
from inspector.backend.formats.engines.speakers import segments_by_channel
from inspector.backend.formats.json_tree import Json
from inspector.backend.formats.source_file import SourceFile
from inspector.backend.transcript.build.draft import Draft, Segment
from inspector.backend.transcript.build.readings import end_to_end, with_readings


def recognises(source: SourceFile) -> bool:
    return source.json["results"].has("transcripts")


def read(source: SourceFile) -> Draft:
    results = source.json["results"]
    channels = list(results["channel_labels"]["channels"].items())
    # Older files name the speaker, and all name the channel, only in lists that repeat the items.
    by_channel = {
        _key(item): each["channel_label"].read(str)
        for each in channels
        if len(channels) > 1
        for item in each["items"].items()
    }
    by_start = {
        item["start_time"].number(): item["speaker_label"].read(str | None)
        for turn in results["speaker_labels"]["segments"].items()
        for item in turn["items"].items()
    }
    words = PunctuatedWords()
    word_channels = []
    for item in results["items"].items():
        start, end, text = key = _key(item)
        if item["type"].read(str | None) == "punctuation":
            words.add_mark(text)
        else:
            channel = (item["channel_label"].read(str | None) or by_channel.get(key)) if by_channel else None
            speaker = item["speaker_label"].read(str | None) or by_start.get(start) or channel
            word_channels.append(channel)
            words.add_word(word_of(item["alternatives"], start, end, speaker))
    segments = segments_by_channel(words.finish(), word_channels) or [
        Segment(each["transcript"].read(str)) for each in results["transcripts"].items()
    ]
    lists = [[each["transcript"].read(str) for each in part["alternatives"].items()] for part in results["segments"]]
    warnings = []
    if not any(lists):
        with_word_choices(segments)
    elif len(channels) > 1:
        warnings.append("The alternative transcriptions were left out, since they do not say which channel is theirs.")
    else:  # the first of its segments' texts may already differ from the transcript
        with_readings(segments, end_to_end([[texts[0], *texts] for texts in lists if texts]))
    return Draft.gather("amazon", segments, language=results["language_code"].read(str | None), warnings=warnings)


def _key(item: Json) -> tuple[float | None, float | None, str]:
    return item["start_time"].number(), item["end_time"].number(), item["alternatives"][0]["content"].read(str)
