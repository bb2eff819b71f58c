"""A pipeline's refusal to make a matrix, as an outcome that a learner can predict."""

from tutor import ArmView, Lines, Probe, TutorError, Value, hookimpl, yes_no


def _refusal(arm: ArmView) -> str:
    # Bad data and bad options stay errors: only the fitting may be refused.
    _ = arm.counter, arm.documents
    try:
        _ = arm.matrix
    except TutorError as error:
        return str(error)
    return ""


def vectorizes(arm: ArmView) -> Value:
    """`yes` if the pipeline makes a matrix of the data, and `no` if it stops with an error."""
    return yes_no(not _refusal(arm))


def refusal(arm: ArmView) -> Lines:
    """The error with which the pipeline stops, or else the shape of its matrix."""
    if message := _refusal(arm):
        return Lines((("error", message),))
    return Lines((("matrix", "{:,} x {:,}".format(*arm.matrix.shape)),))


def sklearn_refusal(arm: ArmView) -> Lines:
    """What scikit-learn's own vectorizer says of the same tokens: its error, or the shape."""
    from sklearn.base import clone

    if arm.counter is None:
        raise TutorError(f"{arm.pipeline} does not count with a scikit-learn vectorizer.")
    counter = clone(arm.counter)
    documents: list[list[str]] | list[str]
    if counter.analyzer == "word":
        counter.set_params(tokenizer=list, preprocessor=tuple, token_pattern=None)
        documents = list(arm.tokens)
    else:
        documents = [" ".join(tokens) for tokens in arm.tokens]
    title = f"What scikit-learn's {type(counter).__name__} says"
    try:
        shape = counter.fit_transform(documents).shape
    except ValueError as error:
        return Lines(((type(error).__name__, str(error)),), title=title)
    return Lines((("matrix", "{:,} x {:,}".format(*shape)),), title=title)


@hookimpl
def register_probes() -> list[Probe]:
    return [
        Probe(vectorizes, "features"),
        Probe(refusal, "features"),
        Probe(sklearn_refusal, "features"),
    ]
