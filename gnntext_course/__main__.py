from gnntext_course.tools.cli import main

main()
