# Add to .gitlab-ci.yml. It expects an image with ulpgate and nvcc, and your cases in tests/ports.
default:
  image: $CI_REGISTRY_IMAGE/ulpgate

ulpgate:
  stage: test
  parallel: 4
  variables:
    ULPGATE_CACHE: $CI_PROJECT_DIR/.ulpgate-cache
  cache:
    key: ulpgate-$CI_NODE_INDEX
    paths: [.ulpgate-cache]
    when: always
  script:
    - ulpgate check tests/ports --shard $CI_NODE_INDEX/$CI_NODE_TOTAL
      --json out/$CI_NODE_INDEX.json --junit out/$CI_NODE_INDEX.xml
  artifacts:
    when: always
    paths: [out]
    reports:
      junit: out/*.xml

ulpgate-report:
  stage: .post
  when: always
  script:
    - ulpgate report out/*.json --html report.html
  artifacts:
    when: always
    expose_as: ulpgate report
    paths: [report.html]
