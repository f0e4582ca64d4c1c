wtex_add_tests(rules NO_DEVICE LIBRARIES wtex::validation)
target_compile_definitions(test_rules PRIVATE RULES_PAGE="${PROJECT_SOURCE_DIR}/docs/rules.md")
