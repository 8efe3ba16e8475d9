"""A small file of each format that tests/data has no recording of."""

import json

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

SAID = [("Ha", 0.5, 0.9), ("tʰa", 1.0, 1.4), ("kʷa", 3.0, 3.5)]


def _each(make):
    return [make(*word) for word in SAID]


_PAIRS = _each(lambda _, start, end: [round(start * 1000), round(end * 1000)])
TIMED_JSON = {
    "vibe": _each(lambda t, a, b: {"text": t, "start": round(a * 100), "stop": round(b * 100), "speaker": 0}),
    "elevenlabs": {
        "language_code": "eng",
        "language_probability": 0.9,
        "text": "Ha tʰa, kʷa.",
        "words": [
            {"text": each, "start": start, "end": end, "type": kind, "speaker_id": text, "logprob": -0.1}
            for text, start, end in SAID
            for each, kind in ((text, "word"), (" ", "spacing"))
        ],
    },
    "parakeet-mlx": {
        "text": "Ha tʰa kʷa",
        "sentences": _each(
            lambda t, a, b: {"text": t, "start": a, "end": b, "tokens": [{"text": " " + t, "start": a, "end": b}]}
        ),
    },
    "parakeet-cpp": {"text": "Ha tʰa kʷa", "words": _each(lambda t, a, b: {"w": t, "start": a, "end": b, "conf": 1})},
    "funasr": [{"key": "a", "text": "Ha tʰa, kʷa.", "timestamp": _PAIRS}],
    "funasr-sentences": {
        "sentence_info": [{"text": "Ha tʰa kʷa", "start": 500, "end": 3500, "timestamp": _PAIRS, "spk": 0}]
    },
    "qwen3": {
        "language": "English",
        "text": "Ha tʰa, kʷa.",
        "time_stamps": {"items": _each(lambda t, a, b: {"text": t, "start_time": a, "end_time": b})},
    },
    "json3": {
        "events": [
            {"tStartMs": 500, "dDurationMs": 4000, "segs": [{"utf8": "Ha"}, {"utf8": " tʰa", "tOffsetMs": 500}]},
            {"tStartMs": 3000, "dDurationMs": 500, "segs": [{"utf8": "kʷa"}]},
        ]
    },
    "clock-strings": _each(lambda t, a, b: {"text": t, "start": f"00:0{a}", "end": f"00:0{b}"}),
    "watson": {
        "results": [{"alternatives": [{"transcript": "Ha tʰa kʷa ", "timestamps": SAID}]}],
        "speaker_labels": _each(lambda t, a, b: {"from": a, "to": b, "speaker": t}),
    },
    "insanely-fast": {
        "text": "Ha tʰa kʷa",
        "chunks": _each(lambda t, a, b: {"text": " " + t, "timestamp": [a, b]}),
        "speakers": _each(lambda t, a, b: {"text": " " + t, "timestamp": [a, b], "speaker": t}),
    },
    "word-speakers": {
        "segments": [
            {
                "text": "Ha tʰa kʷa",
                "start": 0.5,
                "end": 3.5,
                "words": _each(lambda t, a, b: {"word": t, "start": a, "end": b, "score": 1, "speaker": t}),
            }
        ]
    },
}
_JSON = TIMED_JSON | {
    "amazon": {
        "results": {
            "transcripts": [{"transcript": "Ha tʰa kʷa"}],
            "items": _each(
                lambda text, start, end: {
                    "start_time": str(start),
                    "end_time": str(end),
                    "type": "pronunciation",
                    "speaker_label": "spk_0",
                    "alternatives": [{"content": text, "confidence": "0.9"}],
                }
            ),
        }
    },
    "assemblyai": {
        "audio_url": "",
        "status": "completed",
        "audio_duration": 4,
        "words": _each(lambda text, start, end: {"text": text, "start": start * 1000, "end": end * 1000}),
    },
    "azure": {
        "recognizedPhrases": _each(
            lambda text, start, end: {
                "offset": f"PT{start}S",
                "durationInTicks": 4e6,
                "channel": 0,
                "nBest": [{"display": text, "words": [{"word": text, "offsetInTicks": start * 1e7, "duration": 4e6}]}],
            }
        )
    },
    "deepgram": {
        "results": {
            "channels": [{"alternatives": [{"words": _each(lambda t, a, b: {"word": t, "start": a, "end": b})}]}] * 2
        }
    },
    "google": {
        "results": _each(
            lambda text, start, end: {
                "alternatives": [
                    {"transcript": text, "words": [{"word": text, "startTime": f"{start}s", "endTime": f"{end}s"}]}
                ]
            }
        )
    },
    "rev": {
        "monologues": [
            {"speaker": 1, "elements": _each(lambda t, a, b: {"type": "text", "value": t, "ts": a, "end_ts": b})}
        ]
    },
    "speechmatics": {
        "job": {"duration": 4},
        "results": _each(lambda t, a, b: {"start_time": a, "end_time": b, "alternatives": [{"content": t}]}),
    },
    "vosk": {"text": "Ha tʰa kʷa", "result": _each(lambda t, a, b: {"word": t, "start": a, "end": b, "conf": 1})},
    "nemo": {
        "audio_filepath": "a.wav",
        "duration": 4,
        "pred_text": "Ha tʰa kʷa",
        "word": _each(lambda t, a, b: {"word": t, "start_offset": a * 10, "end_offset": b * 10}),
    },
    "sherpa": {"text": "Ha tʰa", "tokens": [" Ha", " t", "ʰa"], "timestamps": [0.5, 1, 1.2], "ys_probs": [-1, -2, 0]},
}
SAMPLES = {f"{name}.json": json.dumps(content) for name, content in _JSON.items()} | {
    "a.stm": "day1 1 Ana 0.5 1.4 <o,f0> Ha tʰa\nday1 1 Bo 3 3.5 { kʷa / @ }\n",
    "a.trn": "Ha tʰa (day_1)\nkʷa (day_2)\n",
    "a.lrc": "[by:whisper.cpp]\n[00:00.50] Ha tʰa\n[00:03.00] kʷa\n",
    "console.txt": "[00:00.500 --> 00:01.400]  Ha tʰa\n[00:03.000 --> 00:03.500]  kʷa\n",
    "scores.txt": "[_BEG_]\t0.9\n Ha\t0.5\n t\t0.25\n[_TT_70]\t0.1\n",
    "labels.txt": "0.500000\t1.400000\t[[Ana]]Ha tʰa\n\\\t100.0\t900.0\n3.000000\t3.000000\tkʷa\n",
    "allosaurus.txt": "a.wav 0.500 0.045 h (0.9) x (0.1)\n0.560 0.045 a (0.8) ə (0.1)\n",
    "atrain.txt": "Transcription for a\n\nSPEAKER_00\n[00:00:00] - Ha tʰa\n\nSPEAKER_01\n[00:00:03] - kʷa\n",
    "noscribe.txt": "a\n\nTranscribed with noScribe vers. 0.7\n\nS00: [00:00:00] Ha (..) //S01: tʰa // kʷa\n",
    "noscribe.vtt": "WEBVTT a\n\nNOTE\nnoScribe vers. 0.7\n\n1\n00:00.500 --> 00:03.500\n<v S00>Ha //S01: tʰa // kʷa\n",
    "noscribe.html": '<html><body><p>a</p><p><a name="ts_500_1400_S00">S00: <span>[00:00:00]</span> Ha tʰa</a>'
    '<a name="ts_3000_3500_//S01"> //S01: kʷa//</a></p></body></html>',
    "a.sbv": "0:00:00.500,0:00:01.400\nAna: Ha[br]tʰa\n\n0:00:03.000,0:00:03.500\nBo: kʷa\n",
    "ids.txt": "tensor([[50258, 50259, 50359, 50364, 400, 370, 50464, 50257]])\n",
    "clocked.vtt": "WEBVTT\n\n00:00.500 --> 00:01.400\n<v Ana>Ha <00:01.000>tʰa\n\n00:03.000 --> 00:03.500\ntʰa\nkʷa\n",
}


def library_tokenizers():
    """`tokenizer.json` files of the kinds that Whisper's is not, with the parts that XLM-R, BERT and Llama have."""
    pieces = ["<s>", "</s>", "<unk>", "▁", "a", "▁t", "##a", "t", "<0xCA>", "<0xB0>"]
    numbered = {piece: id for id, piece in enumerate(pieces)}
    unigram = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 2))
    unigram.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Replace("  ", " ")])
    unigram.pre_tokenizer, unigram.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    wordpiece = Tokenizer(models.WordPiece(numbered, unk_token="<unk>"))
    wordpiece.normalizer, wordpiece.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    wordpiece.decoder = decoders.WordPiece()
    bpe = Tokenizer(models.BPE(numbered, [("▁", "t")], unk_token="<unk>", byte_fallback=True))
    bpe.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    bpe.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse(), decoders.Strip("▁", 1)])
    for each in (unigram, wordpiece, bpe):
        each.add_special_tokens(pieces[:3])
        each.post_processor = processors.TemplateProcessing("<s> $A </s>", "<s> $A </s> $B", [("<s>", 0), ("</s>", 1)])
        yield type(each.model).__name__, each.to_str()
