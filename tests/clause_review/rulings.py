from fieldmark.extraction.clauses.findings import Finding, Kind
from fieldmark.extraction.geometry import Box, Place
from fieldmark.review.clauses.points import Point


def finding(text="It shall pay.", page=0, top=0.2, kind=Kind.REWORDED, score=0.9, key=None, **more):
    return Finding(kind, score, key or text, text, (Place(page, Box(0.125, top, 0.5, top + 0.02)),), "Why.", **more)


def rule(project, document, one, verdict="accepted", note="", name=None):
    project.rulings.give(document, Point(one).ruled(verdict, note), project.rulings.of(document), name)


def verdicts(project, document):
    return [(one.text, one.verdict, one.places[0].page) for one in project.rulings.of(document).values()]
