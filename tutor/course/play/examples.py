"""Puts any plugin to work: the pipeline that it belongs in, and its worked example."""

import re
from collections.abc import Callable

from msgspec import Struct

from tutor.engine.inputs import named_arguments
from tutor.engine.model.manifest import STEP_KINDS, Manifest, PluginInfo, ProbeInfo
from tutor.engine.model.pipeline import check_step, phase
from tutor.engine.model.records import Arm, Data, Experiment, Job
from tutor.engine.model.syntax import ProbeCall, Step, parse_call, parse_literal
from tutor.errors import TutorError

TEXTS, NUMBERS = "pros_cons", "adult"
"""Short texts as people typed them, capitals and all; and a table of numbers."""
RAW_NUMBERS, ONE_COLUMN = "numbers", ("age",)
PROBE_RIVAL, PROBE_DOCUMENTS = "count", 200
"""Arm b of a probe's example, and the size of its sample."""
SENTENCE = "The Dogs chased 2 cats"
_OTHER_DOCUMENTS = {"a good dog": "pos", "the bad cat": "neg", "a bad bad ball": "neg"}
# The pipeline without the step, and with it. Word lists expect lower case.
_PLACES = {
    "text step": ("count", "{} | count"),
    "tokenizer": ("count", "{} | count"),
    "word step": ("lowercase | count", "lowercase | {} | count"),
    "vectorizer": ("lowercase | count", "lowercase | {}"),
    "matrix step": ("lowercase | count", "lowercase | count | {}"),
    "model": ("lowercase | count", "lowercase | count(binary=True, max_features=300) | {}"),
}


class Specimen(Struct, frozen=True):
    """A plugin, with the options that someone asked for."""

    entry: PluginInfo
    options: dict[str, object] = {}
    probe: ProbeInfo | None = None
    """What the plugin declares, if it is a probe."""

    @property
    def sentence(self) -> str:
        return self.entry.example or SENTENCE

    @property
    def dataset(self) -> str:
        """The real data to try the plugin on."""
        return self.entry.lesson_data or (NUMBERS if self.entry.shape == "columns" else TEXTS)

    @property
    def model(self) -> str:
        """Numeric columns of very different sizes would keep the usual model from converging."""
        return "gaussian_nb" if self.entry.shape == "columns" else Experiment(Data()).model

    def step(self, toy: bool = False) -> Step:
        """The step for real data, or else with all of its example's options."""
        entry = self.entry
        required = [option.name for option in entry.options if option.default is None]
        options: dict[str, object] = {}
        if toy and entry.shape == "columns" and "columns" in (each.name for each in entry.options):
            options["columns"] = ONE_COLUMN
        options |= {
            name: parse_literal(text)
            for name, text in entry.example_options.items()
            if toy or name in required
        }
        options |= self.options
        if missing := [name for name in required if name not in options]:
            raise TutorError(
                f"{entry.name} needs its option {missing[0]}. Give it, as in "
                f"'{entry.name}({missing[0]}=...)', or register the plugin with "
                f'example_options={{"{missing[0]}": ...}}.'
            )
        return Step(entry.name, options)

    def baseline(self) -> str:
        """The usual pipeline, which the step is measured against."""
        numeric = self.entry.shape == "columns"
        usual = RAW_NUMBERS if numeric else _PLACES[phase(self.entry)][0]
        if usual != self.pipeline():
            return usual
        # The usual vectorizer itself is set against the next most usual.
        return "bins" if numeric else "lowercase | tfidf"

    def pipeline(self, toy: bool = False) -> str:
        place = "{}" if self.entry.shape == "columns" else _PLACES[phase(self.entry)][1]
        return place.format(self.step(toy))

    def example(self) -> Job | None:
        """The job whose answers are the worked example. A lesson pack has none."""
        entry, sentence = self.entry, self.sentence
        if entry.kind == "lessons":
            return None
        if self.probe:
            pair = (Arm(self.probe.example_pipeline), Arm(PROBE_RIVAL))
            data = Data(self.probe.example_data, sample=PROBE_DOCUMENTS)
            call = self.step(toy=True)
            return Job(Experiment(data, pair), (f"a.{call}" if self.probe.per_arm else str(call),))
        if entry.kind == "dataset":
            return Job(Experiment(Data(entry.name)), ("preview",))
        arms = (Arm(self.pipeline(toy=True), entry.name),)
        if entry.kind == "technique":
            return Job(Experiment(Data(texts=(sentence,)), arms), ("a.trace",))
        if entry.kind == "model":
            return Job(Experiment(Data(TEXTS, sample=1000), arms), ("splits",))
        if entry.shape == "columns":
            return Job(Experiment(Data(NUMBERS, sample=6), arms), ("a.matrix",))
        data = Data(texts=(sentence, *_OTHER_DOCUMENTS), labels=("pos", *_OTHER_DOCUMENTS.values()))
        return Job(Experiment(data, arms), ("a.matrix",))


def help_paragraphs(entry: PluginInfo, escape: Callable[[str], str]) -> str:
    """The plugin's help as Markdown, in which only simple `code` is markup."""
    # A library's class that is registered as it is goes on for pages of underlined sections.
    opening = re.split(r"(?m)^.+\n-{3,}$", entry.help)[0].strip()
    text = "\n\n".join(" ".join(part.split()) for part in opening.split("\n\n"))
    pieces = re.split(r"(`[\w ()=.,|]+`|\n)", text)
    return "".join(piece if index % 2 else escape(piece) for index, piece in enumerate(pieces))


def step_name(text: str) -> str:
    """The name in a step as someone typed it, perhaps with the hyphens of its package."""
    return text.partition("(")[0].strip().replace("-", "_")


def names_step(text: str, manifest: Manifest) -> bool:
    return any(entry.name == step_name(text) for entry in manifest.of_kind(*STEP_KINDS))


def specimen_of(entry: PluginInfo, manifest: Manifest) -> Specimen:
    return Specimen(entry, probe=manifest.probe(entry.name) if entry.kind == "probe" else None)


def specimens(text: str, manifest: Manifest) -> list[Specimen]:
    """The plugins of that name. A step may be written with options, as in a pipeline."""
    if "(" not in text:
        found = [entry for entry in manifest.registered if entry.name in (text, step_name(text))]
        found.sort(key=lambda entry: entry.kind not in STEP_KINDS)
        kinds = {entry.kind for entry in manifest.entries}
        found = found or [manifest.find(text, "plugin", *kinds)]
        return [specimen_of(entry, manifest) for entry in found]
    step = parse_call(text, "step", 'stem(algorithm="lancaster")')
    if not names_step(text, manifest) and (probe := manifest.probe(step.name)):
        return [Specimen(probe.entry, named_arguments(ProbeCall(step), probe).options, probe)]
    specimen = Specimen(manifest.step(step.name), step.options)
    check_step(Step(step.name, specimen.step().options, step.arguments), manifest)
    return [specimen]
