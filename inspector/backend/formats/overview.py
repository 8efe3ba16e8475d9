"""The formats in a sentence. It stands apart from the registry, which the window does not import to start."""

WHAT_WE_READ = (
    "the output of Whisper and its relatives, wav2vec2, NeMo, sherpa-onnx, Vosk, pocketsphinx and seven cloud "
    "services, noScribe, aTrain, Allosaurus, token ids, logits, TextGrid, EAF, CHAT, Transcriber, EXMARaLDA, FLEx, "
    "Pangloss, Audacity labels, JSON lists of timed text, subtitles, CTM, STM, TRN, CSV and .txt"
)
