title: Graph Neural Networks for Text
author: the gnntext-course authors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", _build, build, runs, instructor, autograders, grades]

execute:
  execute_notebooks: "off"  # notebooks are committed with their outputs, and nbval checks them

repository:
  # The repository's address, set here and nowhere else. After changing it, run `make notebooks`
  # to write it into each set-up cell. A GitHub address also turns the Colab buttons on.
  url: ""
  branch: main

launch_buttons:
  colab_url: https://colab.research.google.com

parse:
  myst_enable_extensions: [dollarmath, amsmath, colon_fence]

sphinx:
  extra_extensions: [sphinx-mathjax-offline]
  local_extensions: {book_ext: book/_ext}
  recursive_update: true
  config:
    nb_render_markdown_format: myst
    myst_heading_anchors: 3
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    html_static_path: [book/_static]
    html_css_files: [course.css]
    html_theme_options: {navbar_persistent: []}  # or else two search boxes show
