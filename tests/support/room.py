"""Submissions that are written directly, for a class too large to play."""

from tutor.course.progress import logfile
from tutor.course.progress.journal import new_id
from tutor.course.progress.records import Predicted, Revealed


def answer(said, *, step="count", actual="40", at=1e9, lesson="81-first", **fields):
    """A prediction and its reveal."""
    common = {"lesson": lesson, "step": step, "at": at, "fingerprint": "f", "said": str(said)}
    made = Predicted(id=new_id(), kind="number", answer=str(said), **common)
    question = f"How many **{step}** features will the lowercased reviews have?"
    words = {"title": "Lowercasing", "question": question, "headline": "", "setup": "A: count"}
    mark = "right" if str(said) == actual else "wrong"
    results = {"actual": actual, "outcome": actual, "mark": mark}
    return [made, Revealed(id=new_id(), prediction=made.id, **common | words | results | fields)]


def put(site, profile, records):
    path = site / "submissions" / f"{profile.encode().hex()}.jsonl"
    path.write_bytes(logfile.header_line(profile) + logfile.encode(records))
    path.chmod(0o640)
    return path
