checks:
  test: node --test --test-reporter=tap
