site_name: ascendviz
site_description: See what Ascend (CANN) operators do and how they are tiled, with no CANN install and no NPU.

# The hook adds the generated pages to their sections: the frameworks', the operators' and the lessons.
# A page of docs/ that is not listed here joins the end of the manual.
nav:
  - Home: index.md
  - Operators:
      - op_list.md
      - which_operator.md
      - frameworks/elementwise.md
      - frameworks/broadcast.md
      - frameworks/reduce.md
  - Playground: playground.md
  - Profiles: profiles.md
  - Course:
      - course/index.md
  - Manual:
      - getting_started.md
      - concepts.md
      - views.md
      - own_tiling.md
      - check_tiling.md
      - debugging.md
      - audit.md
      - speed.md
      - reference.md
      - adding_an_operator.md
      - architecture.md
      - limits.md

hooks:
  - ascendviz/site/docs/hook.py

# No web font and no repo_url: both make requests to other hosts.
theme:
  name: material
  font: false
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features:
    - content.code.copy
    - navigation.footer
    - navigation.prune
    - navigation.tabs
    - navigation.tabs.sticky
    - toc.integrate
  palette:
    - scheme: default
      media: "(prefers-color-scheme: light)"
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night}
    - scheme: slate
      media: "(prefers-color-scheme: dark)"
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny}

extra:
  generator: false

# The hook adds the search.
plugins:
  - i18n:
      languages:
        - {locale: en, name: English, default: true}
        - locale: zh
          name: 中文
          site_description: 无需 CANN 和 NPU，看清昇腾算子做了什么、如何切分。
          nav_translations: {Home: 首页, Operators: 算子, Other operators: 其他算子, Playground: 在线试验, Profiles: 性能分析, Course: 课程, Manual: 手册}

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 2
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
