# Copy to .github/workflows/. Each run applies all that is on the default
# branch, so use it where a merge is meant to deploy.
name: Connector watchdog

on:
  schedule:
    - cron: "*/15 * * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: terraform

jobs:
  apply:
    # It must reach the Connect cluster, and have Terraform and the provider installed.
    runs-on: self-hosted
    timeout-minutes: 14
    env:
      TF_INPUT: "0"
      KAFKA_CONNECT_URL: ${{ vars.KAFKA_CONNECT_URL }}
      KAFKA_CONNECT_BASIC_AUTH_USERNAME: ${{ vars.KAFKA_CONNECT_USERNAME }}
      KAFKA_CONNECT_BASIC_AUTH_PASSWORD: ${{ secrets.KAFKA_CONNECT_PASSWORD }}
    steps:
      - uses: actions/checkout@v5
      - run: terraform init
      # Apply even if the plan is empty: only an apply saves that a connector is healthy again.
      - run: terraform apply -auto-approve -no-color -lock-timeout=5m | tee apply.log
        shell: bash
      - name: Fail when restarts no longer help
        run: "! grep 'has a persistent failure' apply.log"
