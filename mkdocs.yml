site_name: Pyramid solitaire for RL
use_directory_urls: false  # so that a picture's path is the same here as in plain Markdown
exclude_docs: |
  site_hooks.py
  __pycache__/
hooks: [docs/site_hooks.py]
watch: [README.md, CONTRIBUTING.md, pyramid_env, agents, experiments/pyramid_experiments]

nav:
  - Home: index.md
  - getting-started.md
  - The game:
      - rules.md
      - environment.md
      - solver.md
  - Learning:
      - agents.md
      - networks.md
      - experiments.md
      - research.md
      - benchmark.md
      - results.md
  - Playing:
      - window.md
      - terminal.md
      - deals.md
  - Reference:
      - reference/config.md
      - reference/networks.md
      - reference/files.md
      - reference/studies.md
      - reference/deal-files.md
      - reference/window.md
  - API:
      - reference/api.md
      - reference/api-game.md
      - reference/api-env.md
      - reference/api-solver.md
      - reference/api-agents.md
      - reference/api-experiments.md
      - reference/api-play.md
  - Development:
      - architecture.md
      - contributing.md

theme:
  name: material
  font: false  # the reader's own fonts: the site loads nothing from other hosts
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      primary: teal
    - media: "(prefers-color-scheme: dark)"
      primary: teal
      scheme: slate

extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., agents, experiments]
          options:
            docstring_style: google
            docstring_section_style: list
            filters: public  # of a module, its __all__
            members_order: [__all__, source]
            merge_init_into_class: true
            separate_signature: true
            show_signature_annotations: true
            show_root_heading: true
            show_source: false
            line_length: 80

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
