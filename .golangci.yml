version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forcetypeassert
    - gocritic
    - intrange
    - makezero
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - predeclared
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        no-sdk:
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-sdk
              desc: use terraform-plugin-framework and terraform-plugin-testing
        leaf-packages:
          files: ["**/internal/connect/**", "**/internal/connectorconfig/**", "!$test"]
          deny:
            - pkg: terraform-provider-kafka-connect/internal
              desc: connect and connectorconfig import nothing internal
        reconcile:
          list-mode: lax
          files: ["**/internal/reconcile/**", "!$test"]
          allow:
            - terraform-provider-kafka-connect/internal/connect$
            - terraform-provider-kafka-connect/internal/connectorconfig$
          deny:
            - pkg: terraform-provider-kafka-connect/internal
              desc: reconcile imports nothing internal but connect and connectorconfig
        framework:
          files: ["**/internal/**", "**/cmd/**", "!**/internal/provider/**"]
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-framework
              desc: only internal/provider and main know the plugin framework
        shipped-code:
          files: ["$all", "!$test", "!**/internal/testcluster/**", "!**/cmd/**"]
          deny:
            - pkg: terraform-provider-kafka-connect/internal/testcluster
              desc: the provider binary must not contain the test cluster
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test reads better when it names its connector, even if all tests use the same name.
      - { path: _test\.go, linters: [unparam], text: always receives }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [terraform-provider-kafka-connect]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
