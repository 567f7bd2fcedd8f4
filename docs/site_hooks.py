"""MkDocs hooks that make a site of pages whose links are written for the repository.

The README and CONTRIBUTING.md join the site as pages. A link to any other file outside docs/, such as a notebook,
becomes its text and the file's path. A link to nothing is left as it is, so that the strict build reports it.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).parent.parent
ROOT_PAGES = {"README.md": "index.md", "CONTRIBUTING.md": "contributing.md"}  # in the repository: in the site
LINK = re.compile(r"\[(?P<text>[^\[\]]+)\]\((?P<path>[\w./-]+)(?P<anchor>#[\w-]+)?\)")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for source, name in ROOT_PAGES.items():
        files.append(File.generated(config, name, abs_src_path=str(ROOT / source)))
    return files


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    folder_in_repository = Path(page.file.abs_src_path).parent.relative_to(ROOT).as_posix()
    folder_in_site = posixpath.dirname(page.file.src_uri) or "."

    def for_site(link: re.Match[str]) -> str:
        text, anchor = link["text"], link["anchor"] or ""
        target = posixpath.normpath(posixpath.join(folder_in_repository, link["path"]))
        if target in ROOT_PAGES or target.startswith("docs/"):
            in_site = ROOT_PAGES.get(target, target.removeprefix("docs/"))
            return f"[{text}]({posixpath.relpath(in_site, folder_in_site)}{anchor})"
        if not (ROOT / target).exists():
            return link[0]
        text_is_its_name = target.endswith(text.strip("`"))
        return f"`{target}`" if text_is_its_name else f"{text} (`{target}`)"

    return LINK.sub(for_site, markdown).replace('<img src="docs/', '<img src="')
