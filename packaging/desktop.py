"""How the program and its file types are declared to each system's desktop."""

from typing import NamedTuple

from layout import COMMAND, SUMMARY, TITLE

IDENTIFIER = "app.token-inspector"


class FileType(NamedTuple):
    suffix: str
    title: str
    mime: str
    parent: str = ""  # for a type that Linux does not know by itself


# The program is offered under "Open with". It does not take these files over from ELAN, Praat or an editor.
FILE_TYPES = (
    FileType("review.json", "Corrected transcript", "application/x-token-inspector-review+json", "application/json"),
    FileType("json", "Speech-recogniser output", "application/json"),
    FileType("jsonl", "Speech-recogniser output, by line", "application/jsonl", "text/plain"),
    FileType("eaf", "ELAN annotations", "text/x-eaf+xml", "application/xml"),
    FileType("TextGrid", "Praat TextGrid", "text/praat-textgrid", "text/plain"),
    FileType("cha", "CHAT transcript", "text/x-chat", "text/plain"),
    FileType("trs", "Transcriber transcript", "text/x-trs+xml", "application/xml"),
    FileType("exb", "EXMARaLDA transcription", "text/x-exb+xml", "application/xml"),
    FileType("flextext", "FLEx interlinear text", "text/x-flextext+xml", "application/xml"),
    FileType("ctm", "Time-marked words", "text/x-ctm", "text/plain"),
    FileType("srt", "SubRip subtitles", "application/x-subrip"),
    FileType("vtt", "WebVTT subtitles", "text/vtt"),
)
# Windows and macOS look only at a name's last suffix.
SIMPLE_TYPES = tuple(each for each in FILE_TYPES if "." not in each.suffix)


def menu_entry() -> str:
    return f"""\
[Desktop Entry]
Type=Application
Name={TITLE}
Comment={SUMMARY}
Exec={COMMAND} open %F
Icon={COMMAND}
Terminal=false
Categories=Science;Languages;
Keywords=transcript;Whisper;tokenizer;ELAN;Praat;
MimeType={"".join(f"{each.mime};" for each in FILE_TYPES)}
"""


def mime_types() -> str:
    types = "".join(
        f'  <mime-type type="{each.mime}">\n'
        f"    <comment>{each.title}</comment>\n"
        f'    <sub-class-of type="{each.parent}"/>\n'
        f'    <glob pattern="*.{each.suffix}"/>\n'
        "  </mime-type>\n"
        for each in FILE_TYPES
        if each.parent
    )
    namespace = "http://www.freedesktop.org/standards/shared-mime-info"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<mime-info xmlns="{namespace}">\n{types}</mime-info>\n'


def registry_lines() -> str:
    """For the [Registry] section of the Inno Setup script, which defines the class that they name."""
    return "".join(
        f'Root: HKA; Subkey: "Software\\Classes\\.{each.suffix}\\OpenWithProgids"; ValueType: string; '
        'ValueName: "TokenInspector.Transcript"; ValueData: ""; Flags: uninsdeletevalue\n'
        for each in SIMPLE_TYPES
    )


def info_plist() -> dict[str, object]:
    named = [{"CFBundleTypeName": each.title, "CFBundleTypeExtensions": [each.suffix]} for each in SIMPLE_TYPES]
    # So that the icon in the Dock takes whatever the window takes.
    dropped = {"CFBundleTypeName": "Recording or folder", "LSItemContentTypes": ["public.data", "public.folder"]}
    return {
        "CFBundleDocumentTypes": [
            {**each, "CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate"} for each in (*named, dropped)
        ],
        "LSApplicationCategoryType": "public.app-category.education",
        "LSMinimumSystemVersion": "14.0",  # that of PySide6's wheels
        "NSHighResolutionCapable": True,
    }
