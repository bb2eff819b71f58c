"""The plugin browser in plain mode."""

from tutor.course.play.examples import specimens
from tutor.ui.plain.dialogue import Dialogue
from tutor.ui.render import plugins


def browse(talk: Dialogue, name: str) -> None:
    """Lists the plugins or, given a name, describes that one and runs its example."""
    engine = talk.course.engine
    manifest = engine.manifest()
    if not name:
        talk.write(plugins.listing_lines(manifest, talk.width, whole=True))
        talk.say("Type plugins and a name to see one at work.")
        return
    for specimen in specimens(name, manifest):
        talk.write(plugins.heading_lines(specimen.entry, talk.width))
        talk.write(plugins.help_lines(specimen.entry, talk.width))
        if job := specimen.example():
            talk.write(plugins.example_heading(job, talk.width))
            if not talk.wait(work := plugins.start_example(engine, job)):
                work.cancel()
                return
            talk.figures(work.result())
        if lesson := plugins.lesson_name(specimen.entry, manifest):
            talk.say(f"Type {lesson} for its lesson.")
