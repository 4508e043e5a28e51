"""MkDocs hooks. The README becomes the home page, and source files that the manual links to come along."""

import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parents[2]
SOURCE_LINK = re.compile(r"(?<=\]\()\.\./([^)]+)(?=\))")


def on_files(files: Files, config: MkDocsConfig) -> None:
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    readme = readme.replace("](docs/", "](").replace("](LICENSE)", "](../LICENSE)")
    files.append(File.generated(config, "index.md", content=readme))
    pages = files.documentation_pages()
    for name in {name for page in pages for name in SOURCE_LINK.findall(page.content_string)}:
        path = ROOT / name
        text = (
            "\n".join(sorted(each.name for each in path.glob("[!_]*")))
            if path.is_dir()
            else path.read_bytes()
        )
        files.append(File.generated(config, f"source/{name}.txt", content=text))


def on_page_markdown(markdown: str, **_: object) -> str:
    return SOURCE_LINK.sub(r"source/\1.txt", markdown)
