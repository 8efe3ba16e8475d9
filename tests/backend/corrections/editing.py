"""Making edits in a document."""


def edit(document, function, *arguments, **options):
    return document.edit("step", lambda transcript: function(transcript, *arguments), **options)


def column(document, name):
    return [segment.get(name) for segment in document.transcript.to_dict()["segments"]]
