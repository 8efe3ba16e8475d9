"""One short conversation in each of the field's formats."""


def chat(body):
    """A CHAT file around these lines, in which ~ stands for a bullet's control character."""
    head = "@UTF8\n@Begin\n@Languages:\tfra, eng\n@Participants:\tAna Adult,\n\tBo Child\n@Media:\tday 1, audio\n"
    return head + body.replace("~", "\x15") + "@End\n"


def trs(turns, encoding="UTF-8"):
    return f"""<?xml version="1.0" encoding="{encoding}"?>
<!DOCTYPE Trans SYSTEM "trans-14.dtd">
<Trans audio_filename="day 1"><Topics><Topic id="to1" desc="the flood"/></Topics>
<Speakers><Speaker id="s1" name="Ana"/><Speaker id="s2" name="Bo"/></Speakers>
<Episode><Section type="report" topic="to1" startTime="0" endTime="9">
{turns}
</Section></Episode></Trans>
"""


def exb(times, *tiers):
    """Each tier is its speaker, category and type, and then its events as first point, last point and text."""
    points = "".join(
        f'<tli id="T{at}"' + ("/>\n" if time is None else f' time="{time}"/>\n') for at, time in enumerate(times)
    )
    body = ""
    for speaker, category, kind, *events in tiers:
        body += f'<tier speaker="{speaker}" category="{category}" type="{kind}">\n'
        body += "".join(f'<event start="T{a}" end="T{b}">{text}</event>\n' for a, b, text in events) + "</tier>\n"
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!-- a comment -->
<basic-transcription><head><meta-information><referenced-file url="file:///C:/Field/day%201.wav"/></meta-information>
<speakertable><speaker id="A"><abbreviation>Ana</abbreviation></speaker>
<speaker id="B"><abbreviation>Bo</abbreviation></speaker></speakertable></head>
<basic-body><common-timeline>{points}</common-timeline>{body}</basic-body></basic-transcription>
"""


def item(kind, text, lang="qaa"):
    return f'<item type="{kind}" lang="{lang}">{text}</item>'


def flex_words(*words):
    """Each word is its form, or its form and further XML."""
    parts = [(word, "") if isinstance(word, str) else word for word in words]
    kinds = ["txt" if form[0].isalpha() else "punct" for form, _ in parts]
    inside = (f"<word>{item(kind, form)}{rest}</word>\n" for kind, (form, rest) in zip(kinds, parts, strict=True))
    return f"<words>{''.join(inside)}</words>"


def flextext(*texts):
    body = "".join(
        f"<interlinear-text>{item('title', 'Flood')}<paragraphs><paragraph><phrases>\n{phrases}\n"
        '</phrases></paragraph></paragraphs><media-files><media guid="m" location="D:\\Field\\day 1.wav"/>'
        "</media-files></interlinear-text>"
        for phrases in texts
    )
    return f'<?xml version="1.0" encoding="utf-8"?>\n<document version="2">{body}</document>\n'


def pangloss(body, root="TEXT"):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE {root} [<!ATTLIST S who CDATA #IMPLIED>]>
<{root} xmlns="http://example.org/annotation" xml:lang="lif"><HEADER><SOUNDFILE href="Nepal/day 1.mp3"/></HEADER>
{body}</{root}>
"""


MEDIA_LINE = '"#file:///Field/day 1.wav -- offset: 0, duration: 00:00:09.000 / 9.000 / 9000"\n\n'
SAID = [("ha tʰé", 0.5, 1.4), ("kʷa", 3.0, 3.5)]  # by Ana and Bo; the first is translated as "the river"
FIELDWORK = {
    "talk.cha": chat(
        "*Ana:\t&-ha (.) tʰé ~500_1400~\n%eng:\tthe river\n*Bo:\tkʷa [!] ~3000_3500~\n%wor:\tkʷa ~3000_3500~\n"
    ),
    "talk.trs": trs(
        '<Turn speaker="s1" startTime="0" endTime="1.4">\n<Sync time="0"/>\n<Sync time="0.5"/>\nha\n<Event desc="b"/>\n'
        'tʰé\n</Turn>\n<Turn speaker="s1 s2" startTime="3" endTime="3.5">\n'
        '<Sync time="3"/>\n<Who nb="2"/>\nkʷa\n</Turn>'
    ),
    "talk.exb": exb(
        [0.5, None, 1.4, 3, 3.5],
        ("A", "v", "t", (0, 1, "ha "), (1, 2, "tʰé ")),
        ("A", "en", "a", (0, 2, "the river")),
        ("B", "v", "t", (3, 4, "((laughs)) kʷa ")),
    ),
    "talk.flextext": flextext(
        '<phrase speaker="Ana" begin-time-offset="500" end-time-offset="1400" media-file="m">'
        f"{flex_words('ha', ('tʰé', item('gls', 'river', 'en')))}{item('gls', 'the river', 'en')}</phrase>\n"
        f'<phrase speaker="Bo" begin-time-offset="3000" end-time-offset="3500">{item("txt", "kʷa")}</phrase>'
    ),
    "pangloss.xml": pangloss(
        '<S who="Ana"><AUDIO start="0.5" end="1.4"/>\n<FORM>ha tʰé</FORM>\n'
        '<TRANSL xml:lang="en">the river</TRANSL></S>\n'
        '<S who="Bo"><AUDIO start="3" end="3.5"/>\n<W><M><FORM>kʷa</FORM><TRANSL>yes</TRANSL></M></W></S>\n'
    ),
    "elan.txt": MEDIA_LINE + "tx@Ana\tAna\t00:00:00.500\t0.5\t00:00:01.400\t1.4\t00:00:00.900\t0.9\tha tʰé\n"
    "ft@Ana\tAna\t00:00:00.500\t0.5\t00:00:01.400\t1.4\t00:00:00.900\t0.9\tthe river\n"
    "tx@Bo\tBo\t00:00:03.000\t3.0\t00:00:03.500\t3.5\t00:00:00.500\t0.5\tkʷa\n",
    "mfa.csv": "Begin,End,Label,Type,Speaker\n0.5,0.9,ha,words,Ana\n1.0,1.4,tʰé,words,Ana\n0.5,0.7,h,phones,Ana\n"
    "3.0,3.5,kʷa,words,Bo\n",
}
