"""The lessons use the field's terms, and the glossary links to where each is taught."""

import re
from urllib.parse import unquote

import pytest

from tools.build import make_editions
from tools.edition import load_edition

MARKDOWN_BY_FILENAME = {
    path.name: "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    for source in load_edition().sources
    for path, notebook in make_editions(source).items()
}
NONSTANDARD_TERM = re.compile(
    r"\b(hits?|tops|bottoms|flagged|bells?|(?:true|false) box(?:es)?|name tags)\b", re.IGNORECASE
)
GLOSSARY_ENTRY = re.compile(r"^- \*\*(.+?)\.\*\* .*\]\(([\w.-]+)#(.+)\)$", re.MULTILINE)


@pytest.mark.parametrize("filename", MARKDOWN_BY_FILENAME)
def test_prose_has_no_nonstandard_term(filename):
    assert NONSTANDARD_TERM.findall(MARKDOWN_BY_FILENAME[filename]) == []


@pytest.mark.skipif("recap.ipynb" not in MARKDOWN_BY_FILENAME, reason="This edition has no recap.")
def test_glossary_entries_link_to_a_section_that_uses_the_term():
    glossary = MARKDOWN_BY_FILENAME["recap.ipynb"].partition("## Glossary")[2]
    entries = GLOSSARY_ENTRY.findall(glossary)
    assert len(entries) == glossary.count("\n- ") > 0
    for term, filename, anchor in entries:
        heading = unquote(anchor).replace("-", "[- ]")
        heading = re.sub(r"[?().]", r"\\\g<0>", heading)
        section = re.search(rf"(?ms)^##+ {heading}$.*?(?=^## |\Z)", MARKDOWN_BY_FILENAME[filename])
        assert section, f"{filename} has no heading for {anchor}"
        first_name = re.split(r", | \(", term)[0]
        assert first_name.lower() in " ".join(section[0].lower().split()), term
