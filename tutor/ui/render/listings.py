"""A lesson's line in the course, in the words that the app and plain mode share."""

from tutor.course.pages import LessonListing


def progress_text(listing: LessonListing) -> str:
    if listing.problem:
        return "unavailable"
    started = f"{listing.answered} of {listing.questions}"
    return {"new": "", "started": started, "done": "done"}[listing.status]


def about(listing: LessonListing) -> str:
    builds = f" Builds on {', '.join(listing.builds_on)}." if listing.builds_on else ""
    core = " On the core path." if listing.core else ""
    return listing.problem or f"{listing.summary}{core}{builds}"
