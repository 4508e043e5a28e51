# The manual as a site. ci/docs builds it into build/site.
site_name: inarow
site_dir: build/site
strict: true
use_directory_urls: false  # so that the site opens from a folder, too
theme: {name: readthedocs, highlightjs: false}
validation: {omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn}
hooks: [docs/site/files.py]
exclude_docs: site/

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            allow_inspection: false  # It would import kernels that this processor cannot run.
            extensions: [docs/site/compiled.py]
            filters: ["!^_"]
            heading_level: 2
            inherited_members: true
            members_order: __all__
            merge_init_into_class: true
            show_bases: false
            show_if_no_docstring: true
            show_root_heading: true
            show_source: false

nav:
  - Home: index.md
  - Basics: [api.md, cli.md, rules.md, files.md]
  - Analysis: [advice.md, web.md, bulk.md]
  - Bots: [bots.md, own-bot.md, learn.md]
  - Search and solving: [algorithms.md, long-solves.md, results.md]
  - About inarow: [performance.md, architecture.md, reference.md]
