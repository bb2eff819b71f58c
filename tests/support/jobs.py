"""Short ways to put a question to the engine."""

from tutor.engine.model.records import Arm, Data, Experiment, Job


def job(data, pipelines, *probes, **settings):
    if not isinstance(data, Data):
        data = Data(str(data)) if not isinstance(data, list) else Data(texts=tuple(data))
    pipelines = [pipelines] if isinstance(pipelines, str) else pipelines
    return Job(Experiment(data, tuple(map(Arm, pipelines)), **settings), probes)


def answer(engine, data, pipelines, probe, **settings):
    """One probe's value or figure."""
    found = engine.run(job(data, pipelines, probe, **settings)).answers[probe]
    return getattr(found, "value", found)


def corpus(engine, data):
    found = answer(engine, data, [], "corpus")
    return found["texts"], found["labels"]


def values(engine, data, pipelines, *probes, **settings):
    result = engine.run(job(data, pipelines, *probes, **settings))
    return [result.value(probe) for probe in probes]


def drain(engine):
    """Closing a session in mid-job kills the worker, and the next test would wait for another."""
    engine.submit(job(["last"], []), background=True).result()
