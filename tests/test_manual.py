"""The manual keeps up with the product."""

import re

import pytest
from conftest import REPOSITORY

from rootknot.assays import ASSAYS
from rootknot.traits.flags import CULTIVAR_FLAGS

PAGES = {
    path: path.read_text("utf-8")
    for path in [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")]
}


def _anchors(page):
    headings = re.findall(r"^#+ (.+)", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), name
        assert not anchor or anchor in _anchors(target), anchor


def test_every_flag_is_explained_under_the_name_that_she_sees():
    manual = "".join(PAGES.values()).replace('"', "")
    flags = [flag for assay in ASSAYS.values() for flag in assay.flag_named.values()]
    for flag in [*flags, *CULTIVAR_FLAGS]:
        assert f"{flag.label} (`{flag.name}`)" in manual, flag.name
