interactive_sources = files('prompting_source.cpp', 'session.cpp')
interactive_tests = files()
